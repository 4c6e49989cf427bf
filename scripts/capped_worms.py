"""Saying how far the unfinished worms have come, and what would take them further."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wormery.search.worms.catalogue import MAX_STEPS, MEMORY, PAUSED, Entry

MOST_NAMED = 8


class Reason(NamedTuple):
    cause: str
    remedy: str


REASONS = {
    MAX_STEPS: Reason("it reached --max-steps", "a higher --max-steps"),
    MEMORY: Reason("its trail filled --memory", "a larger --memory"),
    PAUSED: Reason("the search stopped", "another search"),
}


def how_far(entries: Iterable[Entry]) -> Iterator[str]:
    """A line for each worm, except where several were stopped alike."""
    groups: dict[tuple[str | None, int], list[str]] = {}
    for entry in entries:
        groups.setdefault((entry.reason, entry.steps or 0), []).append(entry.rule)
    for (reason, steps), rules in sorted(groups.items(), key=lambda group: group[0][1]):
        if len(rules) == 1:
            who = f"Worm {rules[0] or 'with no decisions'} is"
        else:
            who = f"Worms {', '.join(rules)}" if len(rules) <= MOST_NAMED else f"{len(rules)} worms"
            who += " are"
        advice = f"; {REASONS[reason].remedy} goes further" if reason in REASONS else ""
        yield f"{who} alive at step {steps:,}{advice}."
