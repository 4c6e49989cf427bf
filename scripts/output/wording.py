"""Numbers in words, and commands for the user to copy."""

import shlex
from decimal import ROUND_DOWN, Context
from typing import Any

from wormery.search.life.soups.collection import Collection
from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.family import Family

LONGEST_IN_FULL = 10**15
UNITS_OF_TIME = {"years": 365.25 * 86400, "days": 86400, "h": 3600, "min": 60}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def briefly(count: int) -> str:
    """In full if it fits. Otherwise rounded down, because it may be a lower bound."""
    if count < LONGEST_IN_FULL:
        return f"{count:,}"
    return f"{Context(3, ROUND_DOWN).create_decimal(count).normalize():e}".replace("+", "")


def fate_in_brief(fate: str, steps: int | None) -> str:
    if steps is None:
        return "never dies"
    return f"{briefly(steps)} steps" if fate == "died" else f"alive at {briefly(steps)}"


def percent(share: float) -> str:
    """Rounded down, so that only the whole is 100%."""
    return f"{Context(3, ROUND_DOWN).create_decimal(str(share)).scaleb(2).normalize():f}%"


def duration(seconds: float) -> str:
    """Roughly."""
    units = (each for each in UNITS_OF_TIME.items() if seconds >= 2 * each[1])
    name, length = next(units, ("s", 1))
    return f"{seconds / length:,.0f} {name}"


def printable(text: str) -> str:
    """With escapes for control codes, and for the bytes of a file's name that are not text."""
    return text if text.isprintable() else repr(text)[1:-1]


def options_for(family: Family) -> list[str]:
    """The options that choose the family."""
    if isinstance(family, EveryPattern):
        return ["--exhaustive", *_unusual(family.traits())]
    first = "--patterns" if isinstance(family, Collection) else "--root"
    return [first, family.root, *_unusual(family.traits())]


def replay_command(family: Family, seed: str) -> str:
    """Only the database has the cells of a collection, so that command saves them as a file."""
    if isinstance(family, Collection):
        words = ["export", "soups", *options_for(family), "--seed", seed, "--rle", "."]
    else:
        traits = {"rule": family.rule} if isinstance(family, EveryPattern) else family.traits()
        words = ["life", "--seed", seed, *_unusual(traits)]
    return shlex.join(["wormery", *words])


def listing_command(family: Family, count: int) -> str:
    """It gives every soup a row."""
    end = ["--count", str(count)] if family.kind == Family.kind else []
    return shlex.join(["wormery", "soups", *options_for(family), *end, "--keep", "all"])


def _unusual(traits: dict[str, Any]) -> list[str]:
    unusual = [(name, value) for name, value in traits.items() if value != getattr(Family, name)]
    return [word for name, value in unusual for word in (f"--{name}", str(value))]


def steps_shown(steps: int, whole: bool) -> str:
    return f"{'all' if whole else 'the first'} {counted(steps, 'step')}"
