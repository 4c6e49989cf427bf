"""Folding in another database's soups, so that those in both count once.

Totals cannot be taken apart. So for each family the side that reaches further keeps its totals,
and the few soups that only the other side has, in holes left by an interrupted run, are run again
into a third database, before the merge begins. So are those that one side capped and the other
decided, if it kept no row: a result is always preferred to `capped`.
"""

import logging
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Table, delete, select, update
from sqlalchemy.orm import Session

from wormery.search.errors import BadInput
from wormery.search.life.results import FATES, METHOD
from wormery.search.life.soups.collection import Collection
from wormery.search.life.soups.family import MAX_SOUPS, Family
from wormery.search.life.soups.ranges import Ranges, size, union, without
from wormery.search.life.soups.tally import Tally
from wormery.search.life.soups.task import Soup, tally_of
from wormery.store.soups import models as tables
from wormery.store.soups.collecting import add_members
from wormery.store.soups.coverage import Coverage, read_coverage, write_coverage
from wormery.store.soups.members import read_members
from wormery.store.soups.queries import (
    family_ids,
    has_ash_figures,
    id_of,
    read_families,
    read_fates,
    read_soups,
)
from wormery.store.soups.recounting import recount_ash
from wormery.store.soups.retrying import read_capped, read_method, replace_rows, write_method
from wormery.store.soups.rows import KEYS_AT_ONCE, in_parts, insert_rows
from wormery.store.soups.saving import add_tally, claim_family, drop_unless_notable

log = logging.getLogger(__name__)


ToRun = dict[Family, Ranges]


class _Side(NamedTuple):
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


def _side(session: Session, family: Family) -> _Side:
    family_id = id_of(session, family)
    return _Side(
        session,
        family_id,
        read_coverage(session, family_id),
        read_capped(session, family_id),
        read_method(session, family_id),
        has_ash_figures(session, family),
    )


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
        our, their = _side(session, family), _side(other, family)
        holes[family] = _holes(our, their)
        capped[family] = union(
            range(number, number + 1)
            for one, two in [(our, their), (their, our)]
            for number in one.capped - {soup.number for soup in two.rows(one.capped)}
            if _is_in(number, two.coverage.counted) or _is_in(number, holes[family])
        )
    return _without_empty(holes), _without_empty(capped)


def _without_empty(to_run: ToRun) -> ToRun:
    return {family: numbers for family, numbers in to_run.items() if numbers}


def _is_in(number: int, spans: Ranges) -> bool:
    return not without([range(number, number + 1)], spans)


def _leader(*sides: _Side) -> _Side:
    return max(
        sides, key=lambda side: (side.coverage.reach, size(side.coverage.counted), side.has_ash)
    )


def _holes(our: _Side, their: _Side) -> Ranges:
    """The soups that the leader's totals lack."""
    both = union(our.coverage.counted + their.coverage.counted)
    return without(both, _leader(our, their).coverage.counted)


def merge_soups(session: Session, other: Session, reruns: Reruns) -> int:
    """Returns the number of soups gained. On BadInput the caller must roll back."""
    ours, theirs = read_families(session), read_families(other)
    gained = 0
    for family in theirs:
        for stored in [] if family in ours else filter(family.overlaps, ours):
            log.warning(
                "Roots %r and %r share seeds, so do not add up their totals.",
                family.root,
                stored.root,
            )
        claim_family(session, family)
        gained -= sum(read_fates(session, family)[0].values())
        if isinstance(family, Collection):
            _merge_collection(family, _side(session, family), _side(other, family))
        else:
            _merge_family(family, _side(session, family), _side(other, family), reruns)
        recount_ash(session, family, id_of(session, family))
        gained += sum(read_fates(session, family)[0].values())
    return gained


def _merge_family(family: Family, our: _Side, their: _Side, reruns: Reruns) -> None:
    session, family_id = our.session, our.family_id
    our_tally, their_tally = _read_tally(our, family), _read_tally(their, family)
    rerun = []
    if reruns.capped and family in family_ids(reruns.capped):
        rerun = list(read_soups(reruns.capped, family))
    doubtful = our.capped | their.capped
    known = [*rerun, *their.rows(doubtful), *our.rows(doubtful)]
    decided = {
        soup.number: soup for soup in known if soup.fate != "capped" and soup.number in doubtful
    }
    _copy_rows(family, our, read_soups(their.session, family))

    in_totals = _leader(our, their).capped
    if _leader(our, their) is their:
        _clear_totals(session, family_id)
        add_tally(session, family, family_id, their_tally)
    merged = Coverage(
        union(our.coverage.counted + their.coverage.counted),
        union(our.coverage.listed + their.coverage.listed),
    )
    write_coverage(session, family_id, merged)
    if holes := _holes(our, their):
        assert reruns.holes
        filling = _side(reruns.holes, family)
        assert filling.coverage.counted == holes
        add_tally(session, family, family_id, _read_tally(filling, family))
        _copy_rows(family, our, read_soups(filling.session, family))
        in_totals = in_totals | filling.capped
    replace_rows(session, family, family_id, list(decided.values()), in_totals)
    _write_oldest_method(our, their, doubtful - decided.keys() - {soup.number for soup in rerun})
    for unlisted in without([range(MAX_SOUPS)], merged.listed):
        numbers = tables.soups.c.number.between(unlisted.start, unlisted.stop - 1)
        drop_unless_notable(session, family, family_id, numbers)

    whole = _read_tally(our, family)
    for side, tally in (our, our_tally), (their, their_tally):
        complete = side.coverage.counted == merged.counted and not decided
        _check_part(family, tally, whole, complete)


def _merge_collection(family: Family, our: _Side, their: _Side) -> None:
    """Each side has its own numbers and names for the patterns, and a row for all that it ran."""
    session, family_id = our.session, our.family_id
    members = read_members(their.session, their.family_id).values()
    known_as = add_members(session, family_id, members)
    theirs = [
        Soup._make(known_as[soup.number] + soup[2:]) for soup in read_soups(their.session, family)
    ]
    _copy_rows(family, our, iter(theirs))

    new = [soup for soup in theirs if not _is_in(soup.number, our.coverage.counted)]
    counted = union([*our.coverage.counted, *(range(s.number, s.number + 1) for s in new)])
    write_coverage(session, family_id, Coverage(counted, counted))
    add_tally(session, family, family_id, tally_of(new))
    decided = [soup for soup in theirs if soup.number in our.capped and soup.fate != "capped"]
    replace_rows(session, family, family_id, decided, our.capped)
    their = their._replace(capped={known_as[number][0] for number in their.capped})
    _write_oldest_method(our, their, read_capped(session, family_id))


def _write_oldest_method(our: _Side, their: _Side, still_capped: set[int]) -> None:
    latest = (max(side.method for side in (our, their) if n in side.capped) for n in still_capped)
    write_method(our.session, our.family_id, min(latest, default=METHOD))


def _read_tally(side: _Side, family: Family) -> Tally:
    def rows(table: Table) -> list[tuple[Any, ...]]:
        query = select(table).filter_by(family_id=side.family_id)
        return [row[1:] for row in side.session.execute(query)]

    fates, seconds = read_fates(side.session, family)
    census = Counter({code: count for code, _, count in rows(tables.census)})
    tally = Tally(Counter(fates), census, seconds=seconds)
    for number, code, _ in rows(tables.samples):
        tally.samples.setdefault(code, []).append(number)
    for name, table in tables.histograms.items():
        setattr(tally, name, Counter(dict(rows(table))))
    for name, table in tables.rankings.items():
        setattr(tally, name, rows(table))
    return tally


def _clear_totals(session: Session, family_id: int) -> None:
    for table in (
        tables.census,
        tables.samples,
        *tables.histograms.values(),
        *tables.rankings.values(),
    ):
        session.execute(delete(table).where(table.c.family_id == family_id))
    this_family = update(tables.families).where(tables.families.c.id == family_id)
    session.execute(this_family.values(seconds=0, **dict.fromkeys(FATES, 0)))


def _copy_rows(family: Family, our: _Side, theirs: Iterator[Soup]) -> None:
    while part := {soup.number: soup for soup in islice(theirs, KEYS_AT_ONCE)}:
        for ours in our.rows(list(part)):
            _check_same(family, ours, part.pop(ours.number))
        insert_rows(our.session, tables.soups, our.family_id, list(part.values()))


def _check_same(family: Family, ours: Soup, theirs: Soup) -> None:
    if "capped" in (ours.fate, theirs.fate):
        return
    for name, here, there in zip(ours._fields, ours, theirs, strict=True):
        if here != there:
            raise _contradiction(family, f"{ours.seed} has {name} {here} here and {there} there")


def _check_part(family: Family, part: Tally, whole: Tally, complete: bool) -> None:
    """No total of some of the soups can exceed the total of them all."""
    totals: list[tuple[str, Counter, Counter]] = [
        (
            "fate",
            part.fates - Counter(capped=part.fates["capped"]),
            whole.fates - Counter(capped=whole.fates["capped"]),
        ),
        ("lifespan", part.lifespans, whole.lifespans),
        ("object", part.census, whole.census),
    ]
    for what, some, every in totals:
        for key in (some - every) or (every - some if complete else ()):
            cause = (
                f"the counts of {what} {key}, {some[key]} and {every[key]}, cannot both be right"
            )
            raise _contradiction(family, cause)


def _contradiction(family: Family, cause: str) -> BadInput:
    return BadInput(f"the databases contradict each other on the soups of {family}: {cause}")
