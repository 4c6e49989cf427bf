"""Folding in another database's soups, so that those in both count once.

Totals cannot be taken apart. So for each family the side that reaches further keeps its totals,
and the few soups that only the other side has, in holes left by an interrupted run, are run again.
"""

import logging
from collections import Counter
from itertools import islice

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from wormery.search.errors import BadInput
from wormery.search.life.family import MAX_SOUPS, Family
from wormery.search.life.results import FATES
from wormery.search.soup_tally import Tally
from wormery.search.soup_task import SoupTask
from wormery.search.task import Context
from wormery.store import soup_models as tables
from wormery.store import soups
from wormery.store.soup_ranges import Coverage, read_coverage, size, union, without, write_coverage
from wormery.store.soup_saving import (
    KEYS_AT_ONCE,
    add_tally,
    claim_family,
    drop_unless_notable,
    insert_rows,
    save_results,
)

log = logging.getLogger(__name__)


def merge_soups(session: Session, other: Session) -> int:
    """Returns the number of soups gained. On BadInput the caller must roll back."""
    ours, theirs = soups.families(session), soups.family_ids(other)
    for family in theirs.keys() - set(ours):
        for stored in filter(family.overlaps, ours):
            log.warning(
                "Roots %r and %r share seeds, so do not add up their totals.",
                family.root,
                stored.root,
            )
    return sum(_merge_family(session, other, *each) for each in theirs.items())


def _merge_family(session: Session, other: Session, family: Family, other_id: int) -> int:
    family_id = claim_family(session, family)
    our, their = read_coverage(session, family_id), read_coverage(other, other_id)
    our_tally, their_tally = _read_tally(session, family), _read_tally(other, family)
    _copy_rows(session, other, family, family_id)

    leader = max(our, their, key=lambda side: (side.reach, size(side.counted)))
    if leader is their:
        _clear_totals(session, family_id)
        add_tally(session, family, family_id, their_tally)
    merged = Coverage(union(our.counted + their.counted), union(our.listed + their.listed))
    write_coverage(session, family_id, Coverage(leader.counted, merged.listed))
    holes = without(merged.counted, leader.counted)
    reruns = [SoupTask(family, hole, listed=False).run(Context()) for hole in holes]
    save_results(session, family, reruns)
    for unlisted in without([range(MAX_SOUPS)], merged.listed):
        numbers = tables.soups.c.number.between(unlisted.start, unlisted.stop - 1)
        drop_unless_notable(session, family_id, numbers)

    whole = _read_tally(session, family)
    for side, tally in (our, our_tally), (their, their_tally):
        _check_part(family, tally, whole, complete=side.counted == merged.counted)
    return size(merged.counted) - size(our.counted)


def _read_tally(session: Session, family: Family) -> Tally:
    summary = soups.summarise(session, family)
    return Tally(
        Counter(summary.fates),
        Counter(dict(summary.lifespans)),
        Counter({entry.apgcode: entry.count for entry in summary.census}),
        {
            code: [int(seed.removeprefix(family.root)) for seed in seeds]
            for code, seeds in soups.samples(session, family).items()
        },
        [(soup.number, soup.lifespan or 0) for soup in summary.longest],
        summary.seconds,
    )


def _clear_totals(session: Session, family_id: int) -> None:
    for table in tables.lifespans, tables.census, tables.samples, tables.longest_soups:
        session.execute(delete(table).where(table.c.family_id == family_id))
    this_family = update(tables.families).where(tables.families.c.id == family_id)
    session.execute(this_family.values(seconds=0, **dict.fromkeys(FATES, 0)))


def _copy_rows(session: Session, other: Session, family: Family, family_id: int) -> None:
    column = tables.soups.c
    query = select(*(column[name] for name in soups.Soup._fields))
    theirs = soups.read_soups(other, family)
    while part := {soup.number: soup for soup in islice(theirs, KEYS_AT_ONCE)}:
        in_both = query.where(column.family_id == family_id, column.number.in_(part))
        for ours in map(soups.Soup._make, session.execute(in_both).all()):
            _check_same(family, ours, part.pop(ours.number))
        insert_rows(session, tables.soups, family_id, list(part.values()))


def _check_same(family: Family, ours: soups.Soup, theirs: soups.Soup) -> None:
    for name, here, there in zip(ours._fields, ours, theirs, strict=True):
        if here != there:
            raise _contradiction(family, f"{ours.seed} has {name} {here} here and {there} there")


def _check_part(family: Family, part: Tally, whole: Tally, complete: bool) -> None:
    """No total of some of the soups can exceed the total of them all."""
    totals: list[tuple[str, Counter, Counter]] = [
        ("fate", part.fates, whole.fates),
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
