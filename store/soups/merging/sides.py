"""A family as each of two databases has it, and the steps that every merge takes."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from wormery.search.errors import BadInput
from wormery.search.life.results import METHOD
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.ranges import Ranges, size, union, without
from wormery.search.life.soups.task import Soup
from wormery.store.soups import models as tables
from wormery.store.soups.coverage import Coverage, read_coverage
from wormery.store.soups.queries import (
    has_ash_figures,
    id_of,
)
from wormery.store.soups.retrying import read_capped, read_method, write_method
from wormery.store.soups.rows import KEYS_AT_ONCE, in_parts, insert_rows


class Side(NamedTuple):
    """A family in one database, as it was before the merge."""

    session: Session
    family_id: int
    coverage: Coverage
    capped: set[int]
    method: int
    has_ash: bool

    def rows(self, numbers: set[int] | list[int]) -> Iterator[Soup]:
        column = tables.soups.c
        query = select(*(column[name] for name in Soup._fields)).filter_by(family_id=self.family_id)
        for part in in_parts(numbers):
            yield from map(
                Soup._make, self.session.execute(query.where(column.number.in_(part))).all()
            )


def side_of(session: Session, family: Family) -> Side:
    family_id = id_of(session, family)
    return Side(
        session,
        family_id,
        read_coverage(session, family_id),
        read_capped(session, family_id),
        read_method(session, family_id),
        has_ash_figures(session, family),
    )


def leader(*sides: Side) -> Side:
    return max(
        sides, key=lambda side: (side.coverage.reach, size(side.coverage.counted), side.has_ash)
    )


def holes_of(our: Side, their: Side) -> Ranges:
    """The soups that the leader's totals lack."""
    both = union(our.coverage.counted + their.coverage.counted)
    return without(both, leader(our, their).coverage.counted)


def is_in(number: int, spans: Ranges) -> bool:
    return not without([range(number, number + 1)], spans)


def copy_rows(family: Family, our: Side, theirs: Iterator[Soup]) -> None:
    while part := {soup.number: soup for soup in islice(theirs, KEYS_AT_ONCE)}:
        for ours in our.rows(list(part)):
            _check_same(family, ours, part.pop(ours.number))
        insert_rows(our.session, tables.soups, our.family_id, list(part.values()))


def _check_same(family: Family, ours: Soup, theirs: Soup) -> None:
    if "capped" in (ours.fate, theirs.fate):
        return
    for name, here, there in zip(ours._fields, ours, theirs, strict=True):
        if here != there:
            raise contradiction(family, f"{ours.seed} has {name} {here} here and {there} there")


def write_oldest_method(our: Side, their: Side, still_capped: set[int]) -> None:
    latest = (max(side.method for side in (our, their) if n in side.capped) for n in still_capped)
    write_method(our.session, our.family_id, min(latest, default=METHOD))


def contradiction(family: Family, cause: str) -> BadInput:
    return BadInput(f"the databases contradict each other on the soups of {family}: {cause}")
