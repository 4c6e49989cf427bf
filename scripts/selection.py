"""Choosing and ordering worms from the catalogue."""

import functools
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import Any

import click

from wormery.scripts.options import COUNT
from wormery.scripts.worm_options import note_leftovers
from wormery.search.errors import BadInput
from wormery.search.worms.catalogue import Entry
from wormery.search.worms.notation import parse_rule
from wormery.search.worms.rules import Rule

log = logging.getLogger(__name__)

SORT_KEYS: dict[str, Callable[[Entry], Any]] = {
    "rule": lambda entry: entry.rule,
    "steps": lambda entry: _or_endless(entry.steps),
    "decisions": lambda entry: len(entry.decisions),
    "vertices": lambda entry: _or_endless(entry.vertices),
    "radius": lambda entry: _or_endless(entry.radius),
}


def _or_endless(figure: int | None) -> float:
    return float("inf") if figure is None else figure


def matching(entries: Iterable[Entry], text: str) -> list[Entry]:
    """The worms that follow a rule, or its mirror image, as far as both go."""
    rule = parse_rule(text).canonical()
    return [entry for entry in entries if rule.allows(entry.decisions)]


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


@dataclass(frozen=True)
class Selection:
    only: tuple[str, ...] = ()
    fate: tuple[str, ...] = ()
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
            named = {entry: text for text in self.only for entry in matching(chosen, text)}
            for entry, text in named.items():
                note_unused_digits(parse_rule(text), entry)
            chosen = [entry for entry in chosen if entry in named]
        if self.distinct:
            first = {entry.shape or entry.rule: entry for entry in reversed(chosen)}
            chosen = sorted(first.values(), key=SORT_KEYS["rule"])
        return sorted(chosen, key=SORT_KEYS[self.sort], reverse=self.reverse)[: self.limit]

    def _admits(self, entry: Entry) -> bool:
        in_range = (self.at_least or 0) <= _or_endless(entry.steps) <= _or_endless(self.at_most)
        return in_range and (not self.fate or entry.fate in self.fate)


_OPTIONS = [
    click.option(
        "--only", multiple=True, metavar="RULE", help="This rule, or those that start with it."
    ),
    click.option(
        "--fate",
        multiple=True,
        type=click.Choice(["died", "capped", "infinite"], case_sensitive=False),
        help="Worms with this fate.",
    ),
    click.option("--at-least", type=COUNT, metavar="STEPS", help="Worms this long or longer."),
    click.option("--at-most", type=COUNT, metavar="STEPS", help="Worms this long or shorter."),
    click.option("--distinct", is_flag=True, help="Only the first worm of each shape."),
    click.option(
        "--sort",
        type=click.Choice(list(SORT_KEYS), case_sensitive=False),
        default="rule",
        show_default=True,
        help="The order, least first.",
    ),
    click.option("--reverse", is_flag=True, help="Greatest first."),
    click.option("--limit", type=COUNT, metavar="N", help="Only the first N."),
]


def selection_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose worms. The command receives them as `selection`."""

    @functools.wraps(command)
    def with_selection(**arguments: Any) -> None:
        given = {option.name: arguments.pop(option.name) for option in fields(Selection)}
        command(selection=Selection(**given), **arguments)

    for option in reversed(_OPTIONS):
        option(with_selection)
    return with_selection
