"""Saving soups exactly once: totals, rows and the record of what is done change together."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Table, delete, insert, select, tuple_, update
from sqlalchemy.orm import Session

from wormery.search.life.patterns.names import name_of, named_objects
from wormery.search.life.results import METHOD
from wormery.search.life.soups.collection import Collection
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.ranges import Ranges, union, without
from wormery.search.life.soups.tally import Ranking, Tally, best, first_samples
from wormery.search.life.soups.task import SoupResult, notable_rows
from wormery.store.soups.coverage import Coverage, read_coverage, write_coverage
from wormery.store.soups.members import read_members
from wormery.store.soups.models import census, families, histograms, rankings, samples, soups
from wormery.store.soups.queries import select_family_id
from wormery.store.soups.rows import in_parts, insert_rows


def claim_family(session: Session, family: Family) -> int:
    """The family's id, adding it if it is new. Writers take turns, so no other can add it too."""
    found = session.scalar(select_family_id(family))
    if found is not None:
        return found
    session.execute(insert(families).values(method=METHOD, **family.stored_labels()))
    return claim_family(session, family)


def save_results(session: Session, family: Family, results: Sequence[SoupResult]) -> Coverage:
    """Add what the database lacks of these results. Saving them again changes nothing.

    A result that is partly counted already cannot be split, and is left out: the coverage
    returned tells the caller what is still to do.
    """
    family_id = claim_family(session, family)
    before = read_coverage(session, family_id)
    new, unlisted = _unsaved(results, before)
    listing = [result for result in new + unlisted if result.listed]
    after = Coverage(
        union([*before.counted, *(span for result in new for span in result.done)]),
        union([*before.listed, *(span for result in listing for span in result.done)]),
    )
    write_coverage(session, family_id, after)
    insert_rows(session, soups, family_id, [row for result in listing for row in result.rows])

    tally = Tally()
    for result in new:
        tally.add(result.tally)
    admitted, displaced = add_tally(session, family, family_id, tally)
    candidates = (row for result in new if not result.listed for row in result.rows)
    insert_rows(session, soups, family_id, notable_rows(candidates, admitted, family.kept_fates))
    drop_unless_listed(session, family, family_id, displaced, after)
    return after


def name_objects(session: Session, family: Family, family_id: int) -> None:
    """Name those that had no name when they were stored."""
    ours = census.c.family_id == family_id
    nameless = select(census.c.apgcode).where(ours, census.c.name.is_(None))
    for code in session.scalars(nameless.where(census.c.apgcode.in_(named_objects()))).all():
        if name := name_of(code, family.world.rule):
            session.execute(update(census).where(ours, census.c.apgcode == code).values(name=name))


def drop_unless_listed(
    session: Session, family: Family, family_id: int, numbers: set[int], coverage: Coverage
) -> None:
    spare = [number for number in numbers if without([range(number, number + 1)], coverage.listed)]
    for part in in_parts(spare):
        drop_unless_notable(session, family, family_id, soups.c.number.in_(part))


def _unsaved(
    results: Sequence[SoupResult], coverage: Coverage
) -> tuple[list[SoupResult], list[SoupResult]]:
    """The results whose soups are all new, and those whose soups are counted but lack rows."""
    new, unlisted = [], []
    claimed: Ranges = []
    for result in results:
        uncounted = without(result.done, coverage.counted)
        if without(uncounted, claimed) == result.done:
            new.append(result)
            claimed = union(claimed + result.done)
        elif not uncounted and without(result.done, coverage.listed):
            unlisted.append(result)
    return new, unlisted


def add_tally(
    session: Session, family: Family, family_id: int, tally: Tally
) -> tuple[set[int], set[int]]:
    """Add to the totals. Returns the soups that gained a notable place, and those that lost one."""
    sums = {fate: families.c[fate] + count for fate, count in tally.fates.items()}
    this_family = update(families).where(families.c.id == family_id)
    session.execute(this_family.values(seconds=families.c.seconds + tally.seconds, **sums))
    for name, table in histograms.items():
        insert_rows(session, table, family_id, sorted(getattr(tally, name).items()), adding=True)
    rule = family.world.rule
    objects = [(code, name_of(code, rule), count) for code, count in sorted(tally.census.items())]
    insert_rows(session, census, family_id, objects, adding=True)
    admitted, displaced = _add_samples(session, family, family_id, tally.samples)
    for name, table in rankings.items():
        ranked, unranked = _add_ranked(session, table, family_id, getattr(tally, name))
        admitted, displaced = admitted | ranked, displaced | unranked
    return admitted, displaced


def _add_samples(
    session: Session, family: Family, family_id: int, offered: dict[str, list[int]]
) -> tuple[set[int], set[int]]:
    ours = samples.c.family_id == family_id
    held: dict[str, list[int]] = {code: [] for code in offered}
    for codes in in_parts(offered):
        query = select(samples.c.apgcode, samples.c.number).where(samples.c.apgcode.in_(codes))
        for code, number in session.execute(query.where(ours)).all():
            held[code].append(number)
    added, removed = [], []
    for code, numbers in held.items():
        first = first_samples(numbers + offered[code])
        added += [(number, code) for number in first if number not in numbers]
        removed += [(number, code) for number in numbers if number not in first]
    for pairs in in_parts(removed):
        by_key = samples.c.number.in_([number for number, _ in pairs])
        exactly = tuple_(samples.c.number, samples.c.apgcode).in_(pairs)
        session.execute(delete(samples).where(ours, by_key, exactly))
    seeds = _seeds(session, family, family_id, [number for number, _ in added])
    rows = [(*pair, seed) for pair, seed in zip(added, seeds, strict=True)]
    insert_rows(session, samples, family_id, rows)
    return {row[0] for row in added}, {row[0] for row in removed}


def _seeds(session: Session, family: Family, family_id: int, numbers: list[int]) -> list[str]:
    if not isinstance(family, Collection):
        return family.seeds(numbers)
    members = read_members(session, family_id, numbers)
    return [members[number].name for number in numbers]


def _add_ranked(
    session: Session, table: Table, family_id: int, offered: Ranking
) -> tuple[set[int], set[int]]:
    if not offered:
        return set(), set()
    ours = table.c.family_id == family_id
    held = {(number, score) for _, number, score in session.execute(select(table).where(ours))}
    ranked = set(best({*held, *offered}))
    if removed := {number for number, _ in held - ranked}:
        session.execute(delete(table).where(ours, table.c.number.in_(removed)))
    insert_rows(session, table, family_id, list(ranked - held))
    return {number for number, _ in ranked - held}, removed


def drop_unless_notable(
    session: Session, family: Family, family_id: int, which: ColumnElement[bool]
) -> None:
    """Delete the rows of these soups, except the `notable_rows`."""
    ours = soups.c.family_id == family_id
    query = select(soups.c.number, soups.c.seed, soups.c.fate).where(ours, which)
    for part in in_parts(session.execute(query).all()):
        numbers, notable = {row.number for row in part}, set[int]()
        for table in samples, *rankings.values():
            named = select(table.c.number).filter_by(family_id=family_id)
            notable.update(session.scalars(named.where(table.c.number.in_(numbers))))
        numbers -= {row[0] for row in notable_rows(part, notable, family.kept_fates)}
        session.execute(delete(soups).where(ours, soups.c.number.in_(numbers)))
