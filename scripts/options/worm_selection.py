"""Choosing and ordering worms from the catalogue."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import click

from wormery.scripts.options.common import COUNT, bundle, choice
from wormery.scripts.output.worm_facts import note_unused_digits
from wormery.search.errors import BadInput
from wormery.search.worms.catalogue import KINDS, Entry, following
from wormery.search.worms.notation import parse_rule
from wormery.search.worms.shapes.symmetries import SYMMETRIES

FILTERS = ("fate", "kind", "sides", "period", "symmetry")
SORT_KEYS: dict[str, Callable[[Entry], Any]] = {
    "rule": lambda entry: entry.rule,
    "steps": lambda entry: _or_endless(entry.steps),
    "decisions": lambda entry: len(entry.decisions),
    "vertices": lambda entry: _or_endless(entry.vertices),
    "radius": lambda entry: _or_endless(entry.radius),
    "period": lambda entry: entry.period or 0,
    "sides": lambda entry: entry.sides or 0,
}


def _or_endless(figure: int | None) -> float:
    return float("inf") if figure is None else figure


@dataclass(frozen=True)
class WormSelection:
    only: tuple[str, ...] = ()
    fate: tuple[str, ...] = ()
    kind: tuple[str, ...] = ()
    sides: tuple[int, ...] = ()
    period: tuple[int, ...] = ()
    symmetry: tuple[str, ...] = ()
    at_least: int | None = None
    at_most: int | None = None
    sort: str = "rule"
    reverse: bool = False
    distinct: bool = False
    limit: int | None = None

    def apply(self, entries: Iterable[Entry]) -> list[Entry]:
        if self.at_least and self.at_most and self.at_least > self.at_most:
            raise BadInput("--at-least is greater than --at-most, so no worm can match.")
        chosen = [entry for entry in entries if self._admits(entry)]
        if self.only:
            rules = map(parse_rule, self.only)
            named = {entry: rule for rule in rules for entry in following(chosen, rule)}
            for entry, rule in named.items():
                note_unused_digits(rule, entry)
            chosen = [entry for entry in chosen if entry in named]
        if self.distinct:
            first = {entry.shape or entry.rule: entry for entry in reversed(chosen)}
            chosen = sorted(first.values(), key=SORT_KEYS["rule"])
        return sorted(chosen, key=SORT_KEYS[self.sort], reverse=self.reverse)[: self.limit]

    def _admits(self, entry: Entry) -> bool:
        in_range = (self.at_least or 0) <= _or_endless(entry.steps) <= _or_endless(self.at_most)
        asked = {name: getattr(self, name) for name in FILTERS}
        return in_range and all(getattr(entry, n) in some for n, some in asked.items() if some)


selection_options = bundle(
    "selection",
    WormSelection,
    click.option(
        "--only", multiple=True, metavar="RULE", help="This rule, or those that start with it."
    ),
    click.option(
        "--fate",
        multiple=True,
        type=choice(["died", "capped", "infinite"]),
        help="Worms with this fate.",
    ),
    click.option("--kind", multiple=True, type=choice(KINDS), help="Worms that escape this way."),
    click.option(
        "--sides", multiple=True, type=COUNT, metavar="N", help="Spirals with this many sides."
    ),
    click.option(
        "--period", multiple=True, type=COUNT, metavar="STEPS", help="Highways with this period."
    ),
    click.option(
        "--symmetry", multiple=True, type=choice(SYMMETRIES), help="Dead worms with this symmetry."
    ),
    click.option("--at-least", type=COUNT, metavar="STEPS", help="Worms this long or longer."),
    click.option("--at-most", type=COUNT, metavar="STEPS", help="Worms this long or shorter."),
    click.option("--distinct", is_flag=True, help="Only the first worm of each shape."),
    click.option(
        "--sort",
        type=choice(SORT_KEYS),
        default="rule",
        show_default=True,
        help="The order, least first.",
    ),
    click.option("--reverse", is_flag=True, help="Greatest first."),
    click.option("--limit", type=COUNT, metavar="N", help="Only the first N."),
)
