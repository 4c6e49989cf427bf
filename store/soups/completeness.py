"""Whether a family's rows answer a question in full, when only its notable soups have one."""

from collections.abc import Iterator
from itertools import islice

from sqlalchemy.orm import Session

from wormery.search.life.soups.family import Family
from wormery.search.life.soups.ranges import without
from wormery.search.life.soups.task import Soup
from wormery.store.soups.queries import (
    SoupSelection,
    coverage_of,
    has_ash_figures,
    read_census,
    read_fates,
    read_histogram,
    read_ranked,
    read_soups,
)


def is_complete(session: Session, family: Family, selection: SoupSelection) -> bool:
    """Whether every soup that the selection would choose is known to have a row."""
    coverage = coverage_of(session, family)
    unlisted = without(coverage.counted, coverage.listed)
    return not unlisted or any(_proofs(session, family, selection, unlisted))


def _proofs(
    session: Session, family: Family, wanted: SoupSelection, unlisted: list[range]
) -> Iterator[bool]:
    """It is enough that one condition has rows for all of its soups, which the totals tell."""

    def rows(selection: SoupSelection) -> Iterator[Soup]:
        return read_soups(session, family, selection)

    def weight(selection: SoupSelection) -> int:
        return sum(soup.weight for soup in rows(selection))

    def has_all_from(lifespan: int) -> bool:
        histogram = read_histogram(session, family, "lifespans")
        total = sum(count for each, count in histogram if each >= lifespan)
        return total == weight(SoupSelection(min_lifespan=lifespan))

    if wanted.seeds:
        numbers = set(map(family.number_of, wanted.seeds))
        numbers -= {None, *(soup.number for soup in rows(SoupSelection(seeds=wanted.seeds)))}
        yield not any(number in span for number in numbers for span in unlisted)
    if wanted.fate:
        yield read_fates(session, family)[0][wanted.fate] == weight(SoupSelection(fate=wanted.fate))
    if code := wanted.apgcode:
        total = sum(each.count for each in read_census(session, family) if each.apgcode == code)
        leaving = rows(SoupSelection(apgcode=code))
        yield total == sum(soup.objects()[code] * soup.weight for soup in leaving)
    if wanted.min_lifespan is not None:
        yield has_all_from(wanted.min_lifespan)
    if most := wanted.longest or wanted.largest:
        last = next(islice(rows(wanted), most - 1, None), None)
        # Whatever outranks one of the soups in a ranking is in it too.
        if wanted.longest:
            yield last in read_ranked(session, family, "longest")
            yield has_all_from((last.lifespan or 0) if last else 0)
        if (wanted.largest or wanted.fate == "died") and has_ash_figures(session, family):
            yield last in read_ranked(session, family, "largest" if wanted.largest else "dying")
        yield has_all_from(0)
