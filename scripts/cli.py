"""The `wormery` command. Subcommand NAME is `command` in commands/NAME.py, imported when used."""

import difflib
import errno
import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from wormery.scripts.output import logs
from wormery.search.errors import BadInput, WormeryError
from wormery.search.machine import collect_garbage_seldom
from wormery.search.memory import check_address_limit
from wormery.store.backends.passwords import hide_passwords

COMMANDS = {
    "search": "Enumerate Paterson's worms into the database.",
    "trace": "Print the positions of a worm's head.",
    "run": "Simulate one worm, without the database.",
    "list": "List the catalogue of worms.",
    "show": "Show one worm of the catalogue in full.",
    "query": "Run read-only SQL on the database.",
    "export": "Write results as CSV, or certificates as JSON.",
    "soups": "Run Life soups into the database.",
    "life": "Run Life patterns, or one soup, without the database.",
    "prove": "Find a certificate that a worm never dies.",
    "verify": "Check certificates, or the database.",
    "coq": "Have Coq prove the certificates, and the catalogue.",
    "draw": "Draw a worm.",
    "sheet": "Draw many worms on one sheet.",
    "report": "Write the catalogue as a static web site.",
    "status": "Show the runs, and what is left to do.",
    "merge": "Fold in the results of another database.",
}
WITHOUT_KERNELS = ("list", "query", "export", "status")

_last_signal: int = signal.SIGINT


class LazyGroup(click.Group):
    """Lists its commands from a table, so that --help imports none of them."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            near = difflib.get_close_matches(cmd_name.lower(), COMMANDS, n=1)
            hint = f"Did you mean `{near[0]}`?" if near else "See `wormery --help`."
            raise BadInput(f"There is no command {cmd_name!r}. {hint}")
        if cmd_name not in WITHOUT_KERNELS:
            check_address_limit()  # Before Numba is imported, which would fail less clearly.
        return importlib.import_module(f"wormery.scripts.commands.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    "wormery",
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="wormery", prog_name="wormery")
def wormery() -> None:
    """Search Paterson's worms and Life soups, and keep the results in a database."""


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Unused, and slow to start on many cores.
    collect_garbage_seldom()
    _prepare_streams()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _exit_on_signal)
    logs.log_to_stderr()
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # Already reported. Python would report it again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # Spares the collections on the way out.
    sys.exit(status)


def _prepare_streams() -> None:
    """Stand in for closed ones, or the next file opened would take their place."""
    # Writing to a closed stdout must still fail, since the results would be lost.
    for number, mode in enumerate([os.O_RDONLY, os.O_RDONLY, os.O_WRONLY]):
        if (sys.stdin, sys.stdout, sys.stderr)[number] is None:
            os.set_inheritable(os.open(os.devnull, mode), True)
    sys.stdout = sys.stdout or os.fdopen(1, "w")
    sys.stderr = sys.stderr or os.fdopen(2, "w")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def run(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    try:
        with wormery.make_context("wormery", list(arguments)) as context:
            wormery.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BadInput.exit_status
    except click.ClickException as error:
        return _complain(" ".join(error.format_message().split()), error.exit_code)
    except WormeryError as error:
        return _complain(str(error), error.exit_status)
    except BrokenPipeError:
        return 0  # The reader, such as `head`, has all that it wants.
    except OSError as error:
        if error.errno == errno.EBADF and sys.__stdout__ is None:
            return _complain("Cannot print the result: standard output is closed.", 1)
        cause = error.strerror or str(error)
        return _complain(f"{error.filename}: {cause}" if error.filename else cause, 1)
    except MemoryError:
        return _complain("Out of memory.", 1)
    except KeyboardInterrupt:
        return 128 + _last_signal
    return 0


def _complain(message: str, status: int) -> int:
    click.echo(f"wormery: {hide_passwords(message)}", err=True)
    return status


def _exit_on_signal(number: int, _frame: Any) -> NoReturn:
    """Unwind, so that half-written files are removed. Both signals raise the same exception."""
    global _last_signal
    _last_signal = number
    raise KeyboardInterrupt


if __name__ == "__main__":
    main()
