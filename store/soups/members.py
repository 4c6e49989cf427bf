"""Reading the patterns of a collection."""

from collections.abc import Collection, Iterator

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from wormery.search.life.soups.collection import Member
from wormery.store.soups.models import patterns
from wormery.store.soups.rows import in_parts


def count_members(session: Session, family_id: int) -> int:
    """They are numbered from 0, with no gap."""
    last = session.scalar(select(func.max(patterns.c.number)).filter_by(family_id=family_id))
    return 0 if last is None else last + 1


def read_members(
    session: Session, family_id: int, numbers: Collection[int] | None = None
) -> dict[int, Member]:
    """All of them, or those with these numbers."""
    if numbers is None:
        return dict(_members(session, family_id))
    chosen = (patterns.c.number.in_(part) for part in in_parts(numbers))
    return dict(pair for part in chosen for pair in _members(session, family_id, part))


def member_named(session: Session, family_id: int, name: str) -> Member:
    return next(_members(session, family_id, patterns.c.name == name))[1]


def _members(
    session: Session, family_id: int, *conditions: ColumnElement[bool]
) -> Iterator[tuple[int, Member]]:
    query = select(patterns).filter_by(family_id=family_id).where(*conditions)
    rows = session.execute(query.order_by(patterns.c.number)).all()
    return ((number, Member(*member)) for _, number, *member in rows)
