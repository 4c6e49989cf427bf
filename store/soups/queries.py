"""Questions about stored soups. Only `read_soups` takes longer as more soups are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, Table, literal, select
from sqlalchemy.orm import Session

from wormery.search.errors import BadInput
from wormery.search.life.board import Cells
from wormery.search.life.patterns.names import name_of
from wormery.search.life.results import FATES
from wormery.search.life.soups.collection import Collection
from wormery.search.life.soups.family import FAMILY_LABELS, Family
from wormery.search.life.soups.kinds import family_of, in_family_order
from wormery.search.life.soups.summary import CensusEntry, Histogram, Lifespans, SoupSummary
from wormery.search.life.soups.tally import best
from wormery.search.life.soups.task import Soup
from wormery.store.soups import models as tables
from wormery.store.soups.coverage import Coverage, read_coverage
from wormery.store.soups.members import member_named

ROWS_IN_MEMORY = 2000  # while streaming


@dataclass(frozen=True)
class SoupSelection:
    """Which soups to read. Every condition that is given must hold."""

    seeds: tuple[str, ...] = ()
    fate: str | None = None
    apgcode: str | None = None
    min_lifespan: int | None = None
    longest: int | None = None  # only this many, longest-lived first
    largest: int | None = None  # only this many, by final population

    def __post_init__(self) -> None:
        if self.longest and self.largest:
            raise BadInput("Give --longest or --largest, not both.")


def family_ids(session: Session) -> dict[Family, int]:
    """In the order of the families, which is the same in every database."""
    rows = session.execute(select(tables.families)).mappings()
    ids = {family_of(**{name: row[name] for name in FAMILY_LABELS}): row["id"] for row in rows}
    return {family: ids[family] for family in sorted(ids, key=in_family_order)}


def read_families(session: Session, **traits: Any) -> list[Family]:
    """Those that have every trait given. It is an error if that rules them all out."""
    found = [family for family in family_ids(session) if traits.items() <= family.labels().items()]
    if traits and not found:
        wanted = ", ".join(f"{name} {value!r}" for name, value in traits.items())
        raise BadInput(f"The database has no soups with {wanted}. `wormery status` lists them.")
    return found


def coverage_of(session: Session, family: Family) -> Coverage:
    return read_coverage(session, id_of(session, family))


def id_of(session: Session, family: Family) -> int:
    return session.execute(select_family_id(family)).scalar_one()


def cells_of(session: Session, family: Family, seed: str) -> Cells:
    if isinstance(family, Collection):
        return member_named(session, id_of(session, family), seed).cells()
    return family.cells(seed)


def summarise_lifespans(session: Session, family: Family) -> Lifespans:
    return Lifespans(
        family, *read_fates(session, family), read_histogram(session, family, "lifespans")
    )


def summarise_family(session: Session, family: Family) -> SoupSummary:
    ash: dict[str, Any] = {}
    if has_ash_figures(session, family):
        ash |= {name: read_histogram(session, family, name) for name in ("populations", "periods")}
        ash |= {name: read_ranked(session, family, name) for name in ("dying", "largest")}
    return SoupSummary(
        **vars(summarise_lifespans(session, family)),
        census=list(read_census(session, family)),
        longest=read_ranked(session, family, "longest"),
        **ash,
    )


def has_ash_figures(session: Session, family: Family) -> bool:
    """Whether every soup that ended is in the totals and rankings that schema 0006 added."""
    fates, periods = read_fates(session, family)[0], read_histogram(session, family, "periods")
    return sum(count for _, count in periods) == fates["settled"] + fates["died"]


def read_ranked(session: Session, family: Family, ranking: str) -> list[Soup]:
    """The soups of one of the RANKINGS, which are always kept. The best comes first."""
    table = tables.rankings[ranking]
    ranked = best(row[1:] for row in session.execute(select(table).where(_of(table, family))))
    query = _soups(family).where(tables.soups.c.number.in_([number for number, _ in ranked]))
    found = {row.number: Soup._make(row) for row in session.execute(query)}
    return [found[number] for number, _ in ranked if number in found]


def read_fates(session: Session, family: Family) -> tuple[dict[str, int], float]:
    """How many soups met each fate, and the seconds that workers spent on them."""
    row = session.execute(select(tables.families).filter_by(**family.stored_labels())).one()
    return {fate: getattr(row, fate) for fate in FATES}, row.seconds


def read_histogram(session: Session, family: Family, name: str) -> Histogram:
    """One of the HISTOGRAMS."""
    table = tables.histograms[name]
    query = select(table).where(_of(table, family)).order_by(*table.primary_key)
    return [(value, count) for _, value, count in session.execute(query)]


def read_census(session: Session, family: Family) -> Iterator[CensusEntry]:
    table = tables.census
    query = select(table.c.apgcode, table.c["count"]).where(_of(table, family))
    commonest_first = query.order_by(table.c["count"].desc(), table.c.apgcode)
    rule, rows = family.world.rule, _stream(session, commonest_first)
    return (CensusEntry(code, name_of(code, rule), count) for code, count in rows)


def read_samples(
    session: Session, family: Family, apgcodes: Sequence[str] | None = None
) -> dict[str, list[str]]:
    """The seeds of the first few soups that left each object."""
    table = tables.samples
    query = select(table.c.apgcode, table.c.seed).where(_of(table, family))
    if apgcodes is not None and len(apgcodes) <= ROWS_IN_MEMORY:
        query = query.where(table.c.apgcode.in_(apgcodes))
    wanted = None if apgcodes is None else set(apgcodes)
    found: dict[str, list[str]] = {}
    for apgcode, seed in _stream(session, query.order_by(table.c.apgcode, table.c.number)):
        if wanted is None or apgcode in wanted:
            found.setdefault(apgcode, []).append(seed)
    return found


def read_soups(
    session: Session, family: Family, selection: SoupSelection | None = None
) -> Iterator[Soup]:
    """The soups that have a row, in order of number. Streams."""
    selection = selection or SoupSelection()
    column = tables.soups.c
    query = _soups(family)
    if selection.seeds and isinstance(family, Collection):
        query = query.where(column.seed.in_(selection.seeds))
    elif selection.seeds:
        numbers = [family.number_of(seed) for seed in selection.seeds]
        query = query.where(column.number.in_([each for each in numbers if each is not None]))
    if selection.fate:
        query = query.where(column.fate == selection.fate)
    if selection.apgcode:
        entry = f" {selection.apgcode}:"
        query = query.where((literal(" ") + column.census).contains(entry, autoescape=True))
    if selection.min_lifespan is not None:
        query = query.where(column.lifespan >= selection.min_lifespan)
    if most := selection.longest or selection.largest:
        score = column.lifespan if selection.longest else column.final_population
        query = query.where(score.is_not(None)).order_by(score.desc()).limit(most)
    return map(Soup._make, _stream(session, query.order_by(column.number)))


def _soups(family: Family) -> Select:
    return select(*(tables.soups.c[name] for name in Soup._fields)).where(_of(tables.soups, family))


def _of(table: Table, family: Family) -> ColumnElement[bool]:
    return table.c.family_id == select_family_id(family).scalar_subquery()


def select_family_id(family: Family) -> Select:
    return select(tables.families.c.id).filter_by(**family.stored_labels())


def _stream(session: Session, query: Select) -> Iterator[Row]:
    for rows in session.execute(query.execution_options(yield_per=ROWS_IN_MEMORY)).partitions():
        yield from rows
