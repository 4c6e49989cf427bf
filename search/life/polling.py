"""Stopping slow work in time: every long loop of the engine calls `poll`.

The question to ask is kept for the whole thread, since much of that work is in cached functions,
whose arguments are their keys.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

ITEMS_BETWEEN_POLLS = 256

_stopping: ContextVar[Callable[[], bool]] = ContextVar("stopping", default=lambda: False)


class _Stopped(Exception):
    pass


@contextmanager
def until(stopping: Callable[[], bool]) -> Iterator[None]:
    """Leave the block at the first poll at which `stopping` says so."""
    token = _stopping.set(stopping)
    try:
        with suppress(_Stopped):
            yield
    finally:
        _stopping.reset(token)


def poll() -> None:
    if _stopping.get()():
        raise _Stopped


def polled[Item](items: Iterable[Item]) -> Iterator[Item]:
    """For a loop that is long, though each turn of it is quick."""
    for number, item in enumerate(items):
        if number % ITEMS_BETWEEN_POLLS == 0:
            poll()
        yield item
