"""Sharing a card among the workers of a machine, through lock files.

A worker spends most of its time on the soups that the card leaves, so it takes several to keep a
card busy. Each has a *seat*. They launch one at a time, which is quicker than being time-sliced.
"""

import fcntl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from wormery.search.kernel_folders import kernel_folders

SEATS = 16
PAUSE = 0.002  # seconds between tries for a turn


def take_seat(card: str, number: int) -> IO[str] | None:
    """None if it is taken. Closing the file frees it, as does the worker's death."""
    file = _open(f"{card}-{number}")
    if _try_to_lock(file):
        return file
    file.close()
    return None


@contextmanager
def turn(card: str, stopping: Callable[[], bool]) -> Iterator[bool]:
    """Gives False if it was stopped while it waited."""
    with _open(card) as file:
        while not (locked := _try_to_lock(file)) and not stopping():
            time.sleep(PAUSE)
        yield locked


def _open(name: str) -> IO[str]:
    for folder in kernel_folders(create=True):
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            return (folder / f"gpu-{name}.lock").open("a")
    raise OSError("there is no folder to keep its lock files in")


def _try_to_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
