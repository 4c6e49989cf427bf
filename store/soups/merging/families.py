"""Folding in another database's soups, so that those in both count once."""

import logging

from sqlalchemy.orm import Session

from wormery.search.life.soups.collection import Collection
from wormery.store.soups.merging.collected import merge_collection
from wormery.store.soups.merging.numbered import merge_family
from wormery.store.soups.merging.reruns import Reruns
from wormery.store.soups.merging.sides import (
    side_of,
)
from wormery.store.soups.queries import (
    id_of,
    read_families,
    read_fates,
)
from wormery.store.soups.recounting import recount_ash
from wormery.store.soups.saving import claim_family

log = logging.getLogger(__name__)


def merge_soups(session: Session, other: Session, reruns: Reruns) -> int:
    """Returns the number of soups gained. On BadInput the caller must roll back."""
    ours, theirs = read_families(session), read_families(other)
    gained = 0
    for family in theirs:
        for stored in [] if family in ours else filter(family.overlaps, ours):
            log.warning(
                "Roots %r and %r share seeds, so do not add up their totals.",
                family.root,
                stored.root,
            )
        claim_family(session, family)
        gained -= sum(read_fates(session, family)[0].values())
        if isinstance(family, Collection):
            merge_collection(family, side_of(session, family), side_of(other, family))
        else:
            merge_family(family, side_of(session, family), side_of(other, family), reruns)
        recount_ash(session, family, id_of(session, family))
        gained += sum(read_fates(session, family)[0].values())
    return gained
