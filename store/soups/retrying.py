"""Correcting capped soups, once a better method has decided them.

A capped soup always has a row, and is in no total but that of its fate. So it can be taken out.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from wormery.search.life.soups.family import Family
from wormery.search.life.soups.task import Soup, tally_of
from wormery.store.soups.coverage import read_coverage
from wormery.store.soups.models import families, soups
from wormery.store.soups.rows import in_parts, insert_rows
from wormery.store.soups.saving import add_tally, drop_unless_listed


def read_method(session: Session, family_id: int) -> int:
    """The oldest by which any of its capped soups was last tried."""
    return session.execute(select(families.c.method).filter_by(id=family_id)).scalar_one()


def write_method(session: Session, family_id: int, method: int) -> None:
    session.execute(update(families).filter_by(id=family_id).values(method=method))


def read_capped(session: Session, family_id: int) -> set[int]:
    if not session.scalar(select(families.c.capped).filter_by(id=family_id)):
        return set()  # Spares reading every row.
    return set(
        session.scalars(select(soups.c.number).filter_by(family_id=family_id, fate="capped"))
    )


def save_retried(session: Session, family: Family, family_id: int, rows: Sequence[Soup]) -> None:
    """Saving them again changes nothing."""
    capped: set[int] = set()
    for part in in_parts([soup.number for soup in rows]):
        query = select(soups.c.number).filter_by(family_id=family_id, fate="capped")
        capped.update(session.scalars(query.where(soups.c.number.in_(part))))
    replace_rows(
        session, family, family_id, [soup for soup in rows if soup.number in capped], capped
    )


def replace_rows(
    session: Session, family: Family, family_id: int, rows: Sequence[Soup], capped: Collection[int]
) -> None:
    """`capped` are the soups that the totals have as capped. They have the others as in `rows`."""
    numbers = {soup.number for soup in rows}
    for part in in_parts(numbers):
        session.execute(
            delete(soups).filter_by(family_id=family_id).where(soups.c.number.in_(part))
        )
    insert_rows(session, soups, family_id, rows)
    tally = tally_of(soup for soup in rows if soup.number in capped)
    tally.fates["capped"] -= tally.fates.total()
    _, displaced = add_tally(session, family, family_id, tally)
    drop_unless_listed(
        session, family, family_id, numbers | displaced, read_coverage(session, family_id)
    )
