"""What the commands and the report say about a worm."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from wormery.search.worms.catalogue import MAX_STEPS, MEMORY, PAUSED, Entry, Escape
from wormery.search.worms.rules import Rule

log = logging.getLogger(__name__)

MOST_NAMED = 8
HARD_TO_READ = 10**12
WORM_COLUMNS = ["rule", "fate", "steps", "decisions", "x", "y", "shape"]
WORM_COLUMNS += ["gardner", "vertices", "radius", "decision_steps", *Escape._fields, "symmetry"]
SYMMETRY_NAMES = {
    "C1": "C1: none",
    "C2": "C2: a half turn",
    "C3": "C3: a third of a turn",
    "C6": "C6: a sixth of a turn",
    "D1": "D1: one mirror",
    "D2": "D2: two mirrors",
    "D3": "D3: three mirrors",
    "D6": "D6: six mirrors",
}


class Reason(NamedTuple):
    cause: str
    remedy: str


REASONS = {
    MAX_STEPS: Reason("it reached --max-steps", "a higher --max-steps"),
    MEMORY: Reason("its trail filled --memory", "a larger --memory"),
    PAUSED: Reason("the search stopped", "another search"),
}


def facts_of(entry: Entry) -> dict[str, object]:
    """None for one that the worm lacks."""
    from wormery.search.worms.chaffin import chaffin  # Loads Numba.

    mirror = Rule(entry.rule).mirrored().digits
    cause = f": {REASONS[entry.reason].cause}" if entry.reason in REASONS else ""
    return {
        "rule": entry.rule,
        "Pegg": "{" + ",".join(entry.rule) + "}",
        "Golly": f"Worm-{entry.rule}",
        "Gardner": entry.gardner,
        "Chaffin": chaffin(entry.decisions),
        "mirror": mirror if mirror != entry.rule else None,
        "fate": entry.fate + cause,
        "steps": entry.steps,
        "decisions": len(entry.decisions),
        "head": None if entry.steps is None else f"({entry.x}, {entry.y})",
        "vertices": entry.vertices,
        "radius": entry.radius,
        "kind": entry.kind,
        "period": entry.period,
        "shift": shift_of(entry),
        "sides": entry.sides,
        "symmetry": entry.symmetry,
        "shape": entry.shape,
    }


def shift_of(entry: Entry) -> str | None:
    return None if entry.shift_x is None else f"({entry.shift_x}, {entry.shift_y})"


def escape_in_brief(entry: Entry) -> str | None:
    if entry.period:
        return f"{entry.kind}, period {entry.period:,}"
    return f"{entry.kind}, {entry.sides} sides" if entry.sides else entry.kind


def record_of(entry: Entry) -> dict[str, Any]:
    """The columns of the export, which are also the keys of the JSON."""
    steps = [each.step for each in entry.decisions]
    values = vars(entry) | {"decisions": len(steps), "decision_steps": steps}
    return {column: values[column] for column in WORM_COLUMNS}


def same_shape(entry: Entry, entries: Iterable[Entry]) -> list[str]:
    return [o.rule for o in entries if entry.shape and o.shape == entry.shape and o != entry]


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
        depth = f" ({steps:.1e})" if steps >= HARD_TO_READ else ""
        yield f"{who} alive at step {steps:,}{depth}{advice}."


def note_leftovers(rule: Rule, used: str, steps: int) -> None:
    """For a worm that has died."""
    if leftover := rule.digits[len(used) :]:
        log.info(
            "Note: the worm dies at step %s after %d decisions. Left over: %s.",
            f"{steps:,}",
            len(used),
            ", ".join(leftover),
        )


def note_unused_digits(rule: Rule, entry: Entry) -> None:
    """Explain why a stored worm with a shorter rule stands for the one that was asked for."""
    unused = ", ".join(rule.digits[len(entry.rule) :])
    if entry.fate == "died":
        note_leftovers(rule, entry.rule, entry.steps or 0)
    elif unused and entry.fate == "infinite":
        log.info(
            "Note: worm %s never needs the end of rule %s: %s.", entry.rule, rule.digits, unused
        )
    elif unused:
        log.info(
            "Note: %s is stored as %s, which has not needed the rest of that rule by step %s.",
            rule.digits,
            entry.rule,
            f"{entry.steps:,}",
        )
