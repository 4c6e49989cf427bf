"""Merging a family whose soups have the same numbers everywhere.

Totals cannot be taken apart. So the *leader*, the side that reaches further, keeps its totals, and
the few soups that only the other side has are added from reruns.
"""

from collections import Counter
from typing import Any

from sqlalchemy import Table, delete, select, update
from sqlalchemy.orm import Session

from wormery.search.life.results import FATES
from wormery.search.life.soups.family import MAX_SOUPS, Family
from wormery.search.life.soups.ranges import union, without
from wormery.search.life.soups.tally import Tally
from wormery.store.soups import models as tables
from wormery.store.soups.coverage import Coverage, write_coverage
from wormery.store.soups.merging.reruns import Reruns
from wormery.store.soups.merging.sides import (
    Side,
    contradiction,
    copy_rows,
    holes_of,
    leader,
    side_of,
    write_oldest_method,
)
from wormery.store.soups.queries import (
    family_ids,
    read_fates,
    read_soups,
)
from wormery.store.soups.retrying import replace_rows
from wormery.store.soups.saving import add_tally, drop_unless_notable


def merge_family(family: Family, our: Side, their: Side, reruns: Reruns) -> None:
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
    copy_rows(family, our, read_soups(their.session, family))

    in_totals = leader(our, their).capped
    if leader(our, their) is their:
        _clear_totals(session, family_id)
        add_tally(session, family, family_id, their_tally)
    merged = Coverage(
        union(our.coverage.counted + their.coverage.counted),
        union(our.coverage.listed + their.coverage.listed),
    )
    write_coverage(session, family_id, merged)
    if holes := holes_of(our, their):
        assert reruns.holes
        filling = side_of(reruns.holes, family)
        assert filling.coverage.counted == holes
        add_tally(session, family, family_id, _read_tally(filling, family))
        copy_rows(family, our, read_soups(filling.session, family))
        in_totals = in_totals | filling.capped
    replace_rows(session, family, family_id, list(decided.values()), in_totals)
    write_oldest_method(our, their, doubtful - decided.keys() - {soup.number for soup in rerun})
    for unlisted in without([range(MAX_SOUPS)], merged.listed):
        numbers = tables.soups.c.number.between(unlisted.start, unlisted.stop - 1)
        drop_unless_notable(session, family, family_id, numbers)

    whole = _read_tally(our, family)
    for side, tally in (our, our_tally), (their, their_tally):
        complete = side.coverage.counted == merged.counted and not decided
        _check_part(family, tally, whole, complete)


def _read_tally(side: Side, family: Family) -> Tally:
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
            raise contradiction(family, cause)
