"""What `life` runs: a soup, or each pattern of its files, on its board."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from wormery.scripts.jobs.patterns.sources import name_of_source, patterns_in
from wormery.search.errors import BadInput, Complain, raise_it
from wormery.search.life.board import Board, Cells
from wormery.search.life.patterns.files.pattern import Pattern
from wormery.search.life.rules.rule import LIFE, LifeRule
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.kinds import family_with_seed


@dataclass(frozen=True)
class Start:
    """A soup has a seed and a family. A pattern has a source and a line, and perhaps a title."""

    cells: Cells
    board: Board
    seed: str | None = None
    family: Family | None = None
    source: str | None = None
    line: int | None = None
    title: str | None = None


def starts_of(
    sources: Sequence[str] | Pattern,
    seed: str | None,
    traits: dict[str, Any],
    complain: Complain = raise_it,
) -> Iterator[Start]:
    """With no source and no seed, a random soup."""
    if not sources:
        seed = f"random-{secrets.randbelow(10**12)}" if seed is None else seed
        return iter([_soup(seed, traits)])
    if seed is not None:
        raise BadInput("Give a pattern or --seed, not both.")
    if traits.keys() & {"symmetry", "density"}:
        raise BadInput("--symmetry and --density describe a soup, not a given pattern.")
    if isinstance(sources, Pattern):
        board = _board_for(sources, traits)
        return iter([Start(sources.centred_on(board), board)])
    return _patterns(sources, traits, complain)


def only_start(starts: Iterator[Start], caller_does: str) -> Start:
    first = next(starts)
    if not (second := next(starts, None)):
        return first
    name = name_of_source(second.source or "")
    if second.source != first.source:
        raise BadInput(f"{caller_does} one pattern, and {name} holds a second.")
    raise BadInput(
        f"{caller_does} one pattern, and {name} holds several: "
        f"the second starts on line {second.line}."
    )


def start_of(source: str, pattern: Pattern, traits: dict[str, Any]) -> Start:
    try:
        board = _board_for(pattern, traits)
        cells = pattern.centred_on(board)
    except BadInput as error:
        raise BadInput(f"{name_of_source(source)}, line {pattern.line}: {error}") from None
    return Start(cells, board, source=source, line=pattern.line, title=pattern.title)


def _soup(seed: str, traits: dict[str, Any]) -> Start:
    if not seed.isprintable():
        raise BadInput(f"The seed {seed!r} has characters that cannot be printed.")
    family = family_with_seed(seed, traits)
    return Start(family.cells(seed), family.world, seed, family)


def _patterns(
    sources: Sequence[str], traits: dict[str, Any], complain: Complain
) -> Iterator[Start]:
    for source, pattern in patterns_in(sources, complain):
        try:
            yield start_of(source, pattern, traits)
        except BadInput as error:
            complain(error)


def _board_for(pattern: Pattern, traits: dict[str, Any]) -> Board:
    rule = LifeRule(traits["rule"]) if "rule" in traits else pattern.rule or LIFE
    if pattern.rule not in (None, rule):
        raise BadInput(f"the pattern's rule is {pattern.rule}, but --rule is {rule}")
    kind = traits.get("board", pattern.board.kind)
    if kind == "plane":
        if traits.keys() & {"rows", "cols"}:
            raise BadInput("with a pattern, --rows and --cols need --board torus or bounded")
        return Board(rule=rule)
    usual = pattern.board if pattern.board.finite else pattern
    return Board(kind, traits.get("rows", usual.rows), traits.get("cols", usual.cols), rule)
