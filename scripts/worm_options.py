"""Options and notes that the worm commands share."""

import logging
from collections.abc import Callable
from typing import Any

import click

from wormery.scripts.options import COUNT, SIZE
from wormery.search.errors import BadInput
from wormery.search.machine import address_limit
from wormery.search.memory import LEAST, default_memory, most_memory
from wormery.search.worms.rules import Rule

log = logging.getLogger(__name__)

DEFAULT_CAP = 10**7

# A shell splits `1 0 4 2`, and expands `{1,0,4,2}`, into several words.
rule_argument: Callable[..., Any] = click.argument(
    "text", metavar="RULE", nargs=-1, required=True, callback=lambda _, __, words: " ".join(words)
)
max_steps_option: Callable[..., Any] = click.option(
    "--max-steps", "cap", type=COUNT, default="1e7", show_default=True, help="Stop a worm here."
)
memory_option: Callable[..., Any] = click.option(
    "--memory",
    type=SIZE,
    help="The most memory for each process.  [default: 4G, or less if the machine has less]",
)


def memory_for(workers: int, asked: int | None, *, on_cluster: bool = False) -> int:
    """A cluster's workers have their own `ulimit`, and keep within it by themselves."""
    if asked is not None and asked < LEAST:
        raise BadInput(
            f"--memory must be at least {LEAST >> 20}M: Python and Numba need most of it."
        )
    if asked and asked > most_memory() and not on_cluster:
        raise BadInput(
            f"Under `{address_limit()}`, --memory can be at most {most_memory() >> 20}M."
        )
    return asked or default_memory(workers)


def note_leftovers(rule: Rule, used: str, steps: int) -> None:
    """For a worm that has died."""
    if leftover := rule.digits[len(used) :]:
        log.info(
            "Note: the worm dies at step %s after %d decisions. Left over: %s.",
            f"{steps:,}",
            len(used),
            ", ".join(leftover),
        )
