"""How far each family has come."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from wormery.search.life.soups.collection import Collection
from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.ranges import size
from wormery.store.soups.coverage import Coverage, read_coverage
from wormery.store.soups.members import count_members
from wormery.store.soups.models import soups
from wormery.store.soups.queries import family_ids, read_fates


@dataclass(frozen=True)
class FamilyProgress:
    family: Family
    soups: int
    listed: int  # soups stored with `--keep all`
    missing: int  # soups not yet done; of random ones, below the highest that is
    capped: int
    share: float | None  # that is done, if the family has an end
    worker_seconds_left: float | None  # at the speed so far


def read_progress(session: Session) -> list[FamilyProgress]:
    return [progress_of(session, *each) for each in family_ids(session).items()]


def progress_of(session: Session, family: Family, family_id: int) -> FamilyProgress:
    coverage = read_coverage(session, family_id)
    fates, seconds = read_fates(session, family)
    done, listed, end = sum(fates.values()), size(coverage.listed), None
    if isinstance(family, EveryPattern):
        end = family.size
        listed = (
            done if coverage.listed == coverage.counted else _weigh(session, family_id, coverage)
        )
    elif isinstance(family, Collection):
        end = count_members(session, family_id)
    missing = (end or coverage.reach) - done
    share, time_left = end and done / end, seconds * missing / done if end and done else None
    return FamilyProgress(family, done, listed, missing, fates["capped"], share, time_left)


def _weigh(session: Session, family_id: int, coverage: Coverage) -> int:
    """The patterns that the listed rows stand for."""
    total = select(func.sum(soups.c.weight)).filter_by(family_id=family_id)
    spans = (soups.c.number.between(span.start, span.stop - 1) for span in coverage.listed)
    return sum(session.scalar(total.where(span)) or 0 for span in spans)
