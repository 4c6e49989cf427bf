"""The soups that must be run again, into a third database, before a merge begins.

They are those in holes left by an interrupted run, and those that one side capped and the other
decided, if it kept no row: a result is always preferred to `capped`.
"""

from typing import NamedTuple

from sqlalchemy.orm import Session

from wormery.search.life.soups.collection import Collection
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.ranges import Ranges, union
from wormery.store.soups.merging.sides import holes_of, is_in, side_of
from wormery.store.soups.queries import (
    family_ids,
)

ToRun = dict[Family, Ranges]


class Reruns(NamedTuple):
    """Databases of the `soups_to_run_again`."""

    holes: Session | None  # Only its totals and notable rows are needed.
    capped: Session | None  # Each soup has a row.


def soups_to_run_again(session: Session, other: Session) -> tuple[ToRun, ToRun]:
    """The holes in the leader's totals; and the capped soups whose fate the merge must know."""
    ours, theirs = family_ids(session), family_ids(other)
    holes, capped = {}, {}
    for family in ours:
        if family not in theirs or isinstance(family, Collection):
            continue
        our, their = side_of(session, family), side_of(other, family)
        holes[family] = holes_of(our, their)
        capped[family] = union(
            range(number, number + 1)
            for one, two in [(our, their), (their, our)]
            for number in one.capped - {soup.number for soup in two.rows(one.capped)}
            if is_in(number, two.coverage.counted) or is_in(number, holes[family])
        )
    return _without_empty(holes), _without_empty(capped)


def _without_empty(to_run: ToRun) -> ToRun:
    return {family: numbers for family, numbers in to_run.items() if numbers}
