"""Running the command line from tests."""

import io
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout

import psutil

from wormery.scripts import cli
from wormery.scripts.output import logs

COMMAND = [sys.executable, "-m", "wormery.scripts.cli"]
PATIENCE = 300


def wormery(*arguments, status=0, **options):
    """Run in a new process, and check the exit status unless `status` is None."""
    result = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        **options,
    )
    return _checked(result, status)


def call(*arguments, status=0):
    """Like `wormery`, but in this process, which saves the start-up."""
    stdout = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    stderr = io.StringIO()
    logs.log_to_stderr()
    with redirect_stdout(stdout), redirect_stderr(stderr):
        code = cli.run([*map(str, arguments)])
    output = stdout.buffer.getvalue().decode(errors="replace")
    return _checked(subprocess.CompletedProcess(arguments, code, output, stderr.getvalue()), status)


def refused(*arguments):
    """Check that this is treated as bad input, and return the message."""
    result = call(*arguments, status=2)
    assert 1 <= len(result.stderr.splitlines()) <= 2, result.stderr
    return result.stderr


def start(*arguments, **options):
    """Start in a new process group, and do not wait."""
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **options,
    )


def exports(location, *more):
    kinds = [("worms", "--paths"), ("soups",), ("census",), ("lifespans",), *zip(more)]
    return {kind[0]: call("export", *kind, "--db", location).stdout for kind in kinds}


def wait_until(condition, patience=PATIENCE):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.02)
    return value


def _checked(result, status):
    assert "Traceback" not in result.stderr, result.stderr
    assert status in (None, result.returncode), f"status {result.returncode}: {result.stderr}"
    return result


def is_gone(pid):
    """A container may never reap an orphan, so a zombie counts."""
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
