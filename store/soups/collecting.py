"""Adding patterns to a collection, from files or from another database.

A pattern is known by its cells, so it is counted once whatever it is called and wherever it is.
"""

from collections import Counter
from collections.abc import Iterable

from sqlalchemy.orm import Session

from wormery.search.life.soups.collection import Member
from wormery.store.soups.members import read_members
from wormery.store.soups.models import patterns
from wormery.store.soups.rows import insert_rows


def add_members(
    session: Session, family_id: int, offered: Iterable[Member]
) -> list[tuple[int, str]]:
    """Returns the number and the stored name of each. A name that is taken gets a number."""
    stored = read_members(session, family_id)
    known = {member.rle: (number, member.name) for number, member in stored.items()}
    names = {member.name for member in stored.values()}
    uses: Counter[str] = Counter()
    new, found = [], []
    for member in offered:
        if member.rle not in known:
            name = member.name
            while name in names:
                uses[member.name] += 1
                name = f"{member.name} ({uses[member.name] + 1})"
            names.add(name)
            new.append((len(known), name, member.source, member.rle))
            known[member.rle] = len(known), name
        found.append(known[member.rle])
    insert_rows(session, patterns, family_id, new)
    return found
