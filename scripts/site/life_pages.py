"""The report's page for each family of soups."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sqlalchemy.orm import Session

from wormery.scripts.output.soup_summary import why_no_ash_figures
from wormery.scripts.output.wording import counted, replay_command
from wormery.scripts.pictures.life import pattern_image
from wormery.scripts.site.charts import histogram
from wormery.scripts.site.writer import Site
from wormery.search.errors import BadInput
from wormery.search.life.patterns.apgcodes import BOARD_MARKS, decode
from wormery.search.life.patterns.description import kind_of
from wormery.search.life.patterns.files.writing import to_rle
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.summary import CensusEntry, SoupSummary
from wormery.search.life.soups.task import Soup
from wormery.store.soups.queries import cells_of, read_samples, summarise_family

SOUPS_SHOWN = 12
RECORDS_SHOWN = 4
PERIODS_SHOWN = 30
MOST_LISTED_CELLS = 256 * 256
OBJECT_SIZE = (216, 216)
SOUP_SIZE = (252, 252)
CATAGOLUE = "https://catagolue.hatsya.com/object"


class SoupCard(NamedTuple):
    seed: str
    replay: str
    note: str
    picture: str | None
    rle: str | None


def page_of(family: Family) -> str:
    return f"life/{_file_name(family)}.html"


def write_family(site: Site, session: Session, family: Family) -> None:
    def cards(soups: list[Soup] | None, most: int) -> list[SoupCard]:
        return [
            _card(site, session, family, each.seed, _life(each)) for each in (soups or [])[:most]
        ]

    summary = summarise_family(session, family)
    site.page(
        page_of(family),
        "family.html",
        summary=summary,
        lacks=why_no_ash_figures(session, family) if summary.periods is None else None,
        lifespans=summary.lifespans and histogram(summary.lifespans, "lifespan, in generations"),
        populations=summary.populations and histogram(summary.populations, "final population"),
        periods=sorted(Counter(dict(summary.periods or [])).most_common(PERIODS_SHOWN)),
        longest=cards(summary.longest, SOUPS_SHOWN),
        dying=cards(summary.dying, RECORDS_SHOWN),
        largest=cards(summary.largest, RECORDS_SHOWN),
        rarest=list(islice(_rarest(site, session, summary), SOUPS_SHOWN)),
        census=[
            (
                entry,
                _name(entry),
                _object_picture(site, entry.apgcode),
                _link(entry.apgcode, family),
            )
            for entry in summary.census
        ],
    )


def _life(soup: Soup) -> str:
    end = f"leaves {counted(soup.final_population, 'cell')}" if soup.final_population else "dies"
    return f"{counted(soup.lifespan or 0, 'generation')}, and {end}"


def _rarest(site: Site, session: Session, summary: SoupSummary) -> Iterator[SoupCard]:
    for entry in summary.rarest():
        seeds = read_samples(session, summary.family, [entry.apgcode]).get(entry.apgcode, [])
        for seed in seeds[:1]:
            note = f"Leaves {entry.name or entry.apgcode}: {entry.count:,} in the census"
            yield _card(
                site, session, summary.family, seed, note, _object_picture(site, entry.apgcode)
            )


def _card(
    site: Site, session: Session, family: Family, seed: str, note: str, picture: str | None = None
) -> SoupCard:
    """Without a picture of something else, it shows the soup."""
    replay = replay_command(family, seed)
    too_large = family.rows * family.cols > MOST_LISTED_CELLS
    if too_large or len(cells := cells_of(session, family, seed)) > 8 * MOST_LISTED_CELLS:
        return SoupCard(seed, replay, note, picture, None)
    name = f"life/{_file_name(f'{family} {seed}')}.png"
    picture = picture or site.picture(name, pattern_image(cells, SOUP_SIZE))
    return SoupCard(seed, replay, note, picture, to_rle(cells, family.world, seed, [replay]))


def _name(entry: CensusEntry) -> str:
    return entry.name or f"unnamed {kind_of(entry.apgcode)}"


def _link(apgcode: str, family: Family) -> str | None:
    """None for the codes that are wormery's own."""
    if apgcode.startswith(tuple(BOARD_MARKS.values())):
        return None
    return f"{CATAGOLUE}/{apgcode}/{family.world.rule.catagolue_name}"


def _object_picture(site: Site, apgcode: str) -> str | None:
    """None for a code that does not spell out its cells, such as a switch engine's."""
    name = f"life/{_file_name(apgcode)}.png"
    if site.path(name).exists():
        return name
    try:
        return site.picture(name, pattern_image(decode(apgcode), OBJECT_SIZE))
    except BadInput:
        return None


def _file_name(thing: object) -> str:
    """The same in every report, and safe whatever a root holds."""
    return hashlib.sha256(str(thing).encode()).hexdigest()[:16]
