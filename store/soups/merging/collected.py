"""Merging a collection of patterns."""

from wormery.search.life.soups.family import Family
from wormery.search.life.soups.ranges import union
from wormery.search.life.soups.task import Soup, tally_of
from wormery.store.soups.collecting import add_members
from wormery.store.soups.coverage import Coverage, write_coverage
from wormery.store.soups.members import read_members
from wormery.store.soups.merging.sides import Side, copy_rows, is_in, write_oldest_method
from wormery.store.soups.queries import (
    read_soups,
)
from wormery.store.soups.retrying import read_capped, replace_rows
from wormery.store.soups.saving import add_tally


def merge_collection(family: Family, our: Side, their: Side) -> None:
    """Each side has its own numbers and names for the patterns, and a row for all that it ran."""
    session, family_id = our.session, our.family_id
    members = read_members(their.session, their.family_id).values()
    known_as = add_members(session, family_id, members)
    theirs = [
        Soup._make(known_as[soup.number] + soup[2:]) for soup in read_soups(their.session, family)
    ]
    copy_rows(family, our, iter(theirs))

    new = [soup for soup in theirs if not is_in(soup.number, our.coverage.counted)]
    counted = union([*our.coverage.counted, *(range(s.number, s.number + 1) for s in new)])
    write_coverage(session, family_id, Coverage(counted, counted))
    add_tally(session, family, family_id, tally_of(new))
    decided = [soup for soup in theirs if soup.number in our.capped and soup.fate != "capped"]
    replace_rows(session, family, family_id, decided, our.capped)
    their = their._replace(capped={known_as[number][0] for number in their.capped})
    write_oldest_method(our, their, read_capped(session, family_id))
