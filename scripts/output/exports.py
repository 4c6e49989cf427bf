"""The exports as columns and rows, for `wormery export` and `api.table`."""

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from operator import attrgetter, itemgetter
from typing import Any

from sqlalchemy.orm import Session

from wormery.scripts.output.family_table import FIGURES, figures_of
from wormery.scripts.output.soup_summary import why_no_ash_figures
from wormery.scripts.output.wording import listing_command, replay_command
from wormery.scripts.output.worm_facts import WORM_COLUMNS, record_of
from wormery.search.errors import BadInput
from wormery.search.life.patterns.files.writing import to_runs
from wormery.search.life.results import whole_period
from wormery.search.life.soups.family import FAMILY_LABELS, TRAITS, Family
from wormery.search.life.soups.task import Soup
from wormery.search.worms.catalogue import Entry
from wormery.search.worms.paths import as_digits
from wormery.store.soups.completeness import is_complete
from wormery.store.soups.members import read_members
from wormery.store.soups.models import histograms
from wormery.store.soups.queries import (
    ROWS_IN_MEMORY,
    SoupSelection,
    coverage_of,
    has_ash_figures,
    id_of,
    read_census,
    read_families,
    read_histogram,
    read_samples,
    read_soups,
    summarise_lifespans,
)
from wormery.store.worms.queries import read_path, read_worms

log = logging.getLogger(__name__)

SOUP_COLUMNS = ["seed", "fate", "lifespan", "final_population", "census"]
SOUP_COLUMNS += ["initial_population", "period"]
OPTIONS = ["root", *TRAITS]
# Letters, because a spreadsheet would round a long run of digits to a number.
DIRECTION_LETTERS = str.maketrans("012345", "abcdef")

Rows = Iterable[tuple[Any, ...]]
Export = tuple[list[str], Rows]  # The rows are streamed, while the session is open.


def worms_export(session: Session, paths: bool) -> Export:
    header = WORM_COLUMNS.copy()
    if paths:  # These are older than the columns from `kind` on, and keep their places.
        place = header.index("kind")
        header[place:place] = "path_is_whole", "path"

    def row(worm: Entry) -> tuple[Any, ...]:
        values = record_of(worm)
        values["decision_steps"] = " ".join(map(str, values["decision_steps"]))
        if paths:
            path, headings = read_path(session, worm.rule)
            values["path_is_whole"] = path.whole
            values["path"] = as_digits(headings).translate(DIRECTION_LETTERS)
        return tuple(values[column] for column in header)

    return header, map(row, read_worms(session))


def soups_export(session: Session, traits: dict[str, Any], selection: SoupSelection) -> Export:
    figures = attrgetter(*SOUP_COLUMNS, "limit_met", "weight")

    def rows(session: Session, family: Family) -> Rows:
        soups = selected_soups(session, family, selection)
        if family.kind == Family.kind:
            return ((*figures(soup), None, None) for soup in soups)
        return with_cells(family, soups)

    def with_cells(family: Family, soups: Iterator[Soup]) -> Rows:
        while part := list(islice(soups, ROWS_IN_MEMORY)):
            members = read_members(session, id_of(session, family), [soup.number for soup in part])
            for soup in part:
                if member := members.get(soup.number):
                    whole = soup._replace(period=whole_period(soup.period, soup.objects()))
                    yield *figures(whole), member.source, member.rle
                else:
                    yield *figures(soup), None, to_runs(family.cells(soup.seed))

    header = [*SOUP_COLUMNS, *OPTIONS, "limit_met", "kind", "weight", "source", "rle"]
    return _by_family(session, read_families(session, **traits), header, rows)


def census_export(session: Session, traits: dict[str, Any]) -> Export:
    def rows(session: Session, family: Family) -> Rows:
        entries = read_census(session, family)
        while part := list(islice(entries, ROWS_IN_MEMORY)):
            seeds = read_samples(session, family, [entry.apgcode for entry in part])
            yield from ((*entry, " ".join(seeds[entry.apgcode])) for entry in part)

    header = ["apgcode", "name", "count", "samples", *FAMILY_LABELS]
    return _by_family(session, read_families(session, **traits), header, rows)


def histogram_export(session: Session, traits: dict[str, Any], name: str) -> Export:
    """One of the HISTOGRAMS. A family that has only a part of it is left out."""
    families = read_families(session, **traits)
    lacking = [f for f in families if name != "lifespans" and not has_ash_figures(session, f)]
    for family in lacking:
        notice = f"No {name} for {family}. {why_no_ash_figures(session, family)}"
        if families == [family]:
            raise BadInput(notice)
        log.warning("Note: %s", notice)
    header = [*histograms[name].columns.keys()[1:], *FAMILY_LABELS]
    whole = [family for family in families if family not in lacking]
    return _by_family(session, whole, header, partial(read_histogram, name=name))


def families_export(session: Session, traits: dict[str, Any]) -> Export:
    def rows(session: Session, family: Family) -> Rows:
        return [figures_of(summarise_lifespans(session, family))]

    return _by_family(session, read_families(session, **traits), [*FAMILY_LABELS, *FIGURES], rows)


def _by_family(
    session: Session,
    families: list[Family],
    header: list[str],
    read: Callable[[Session, Family], Rows],
) -> Export:
    """`read` gives the columns of the header that are not a family's labels."""
    # Any refusal comes now, before a row is written.
    parts = [(tuple(each.labels().values()), read(session, each)) for each in families]
    given = [*FAMILY_LABELS, *(column for column in header if column not in FAMILY_LABELS)]
    in_order = itemgetter(*map(given.index, header))
    return header, (in_order(labels + row) for labels, part in parts for row in part)


def selected_soups(session: Session, family: Family, selection: SoupSelection) -> Iterator[Soup]:
    if not is_complete(session, family, selection):
        command = listing_command(family, coverage_of(session, family).reach)
        advice = f"This adds the rest, with the same --db: {command}"
        if selection.seeds:
            seed = next(seed for seed in selection.seeds if family.number_of(seed) is not None)
            advice += f"\nOr run one soup: {replay_command(family, seed)}"
        notice = f"Only the notable soups of {family} have a row"
        if selection != SoupSelection():
            raise BadInput(f"{notice}, so the answer could lack some. {advice}")
        log.warning("Note: %s. %s", notice, advice)
    return read_soups(session, family, selection)
