"""Where log records go: notes to stderr, and everything to --log-file."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click

from wormery.search.errors import BadInput, Complain
from wormery.store.backends.passwords import hide_passwords

FILE_FORMAT = "%(asctime)s %(levelname)-7s %(processName)s: %(message)s"

logger = logging.getLogger("wormery")


class Console(logging.Handler):
    """Writes to stderr, above any progress bar."""

    last_from_a_worker = ""

    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        message = self.format(record)
        if record.process != os.getpid():
            if message == self.last_from_a_worker:  # Each worker may have the same news.
                return
            self.last_from_a_worker = message
        if getattr(record, "for_console", True):
            with suppress(OSError):  # A run outlives its terminal.
                tqdm.write(message, file=sys.stderr)


class LogFile(logging.FileHandler):
    """Reports a failure to write once, and without a traceback."""

    def handleError(self, record: logging.LogRecord) -> None:
        self.setLevel(logging.CRITICAL)
        logger.error("Cannot write to %s: %s", self.baseFilename, sys.exception())

    def close(self) -> None:
        with suppress(OSError):
            super().close()


console = Console(logging.INFO)


def log_to_stderr() -> None:
    logger.setLevel(logging.INFO)
    logger.addHandler(console)


@contextmanager
def batch_logging(log_file: Path | None, quiet: bool) -> Iterator[None]:
    """Apply --log-file and --quiet for the length of a run."""
    with ExitStack() as undo:
        if quiet:
            undo.callback(console.setLevel, console.level)
            console.setLevel(logging.ERROR)
        if log_file:
            try:
                handler = LogFile(log_file, encoding="utf-8", errors="backslashreplace")
            except OSError as error:
                raise BadInput(f"Cannot write to {log_file}: {error.strerror}.") from None
            handler.setFormatter(logging.Formatter(FILE_FORMAT))
            undo.callback(handler.close)
            undo.callback(logger.removeHandler, handler)
            undo.callback(logger.setLevel, logger.level)
            logger.addHandler(handler)
            logger.setLevel(logging.DEBUG)
        yield


@contextmanager
def complaints() -> Iterator[Complain]:
    """Report each bad input at once, and let the rest go on. The status is then 2."""
    count = 0

    def complain(error: BadInput) -> None:
        nonlocal count
        count += 1
        click.echo(f"wormery: {hide_passwords(str(error))}", err=True)

    yield complain
    if count:
        raise click.exceptions.Exit(BadInput.exit_status)
