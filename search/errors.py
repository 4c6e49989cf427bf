"""Errors that reach the user as a message, without a traceback."""

from collections.abc import Callable


class WormeryError(Exception):
    """Something failed. The message names the cause."""

    exit_status = 1


class BadInput(WormeryError, ValueError):
    """What the user typed or supplied cannot be used."""

    exit_status = 2


Complain = Callable[[BadInput], None]  # Takes one bad input among many. If it returns, they go on.


def raise_it(error: BadInput) -> None:
    raise error from None
