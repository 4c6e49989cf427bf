"""Whether a family's rows answer a question in full, when only its notable soups have one."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from wormery.search.life.family import Family
from wormery.store import soups
from wormery.store.soup_ranges import without
from wormery.store.soups import Selection


def is_complete(session: Session, family: Family, selection: Selection) -> bool:
    """Whether every soup that the selection would choose is known to have a row."""
    coverage = soups.coverage_of(session, family)
    unlisted = without(coverage.counted, coverage.listed)
    return not unlisted or any(_proofs(session, family, selection, unlisted))


def _proofs(
    session: Session, family: Family, wanted: Selection, unlisted: list[range]
) -> Iterator[bool]:
    """It is enough that one condition has rows for all of its soups, which the totals tell."""

    def rows(selection: Selection) -> Iterator[soups.Soup]:
        return soups.read_soups(session, family, selection)

    def has_all_from(lifespan: int) -> bool:
        counts = (
            count for each, count in soups.read_lifespans(session, family) if each >= lifespan
        )
        return sum(counts) == sum(1 for _ in rows(Selection(min_lifespan=lifespan)))

    if wanted.seeds:
        numbers = set(map(family.number_of, wanted.seeds))
        numbers -= {None, *(soup.number for soup in rows(Selection(seeds=wanted.seeds)))}
        yield not any(number in span for number in numbers for span in unlisted)
    if wanted.fate:
        total = soups.read_fates(session, family)[0][wanted.fate]
        yield total == sum(1 for _ in rows(Selection(fate=wanted.fate)))
    if code := wanted.apgcode:
        total = sum(
            each.count for each in soups.read_census(session, family) if each.apgcode == code
        )
        yield total == sum(soup.count_of(code) for soup in rows(Selection(apgcode=code)))
    if wanted.min_lifespan is not None:
        yield has_all_from(wanted.min_lifespan)
    if wanted.longest is not None:
        last = None
        for rank, soup in enumerate(rows(wanted), start=1):
            last = soup if rank == wanted.longest else None
        # Whatever outranks one of the longest-lived soups is one of them too.
        yield last in soups.read_longest(session, family)
        yield has_all_from((last.lifespan or 0) if last else 0)
