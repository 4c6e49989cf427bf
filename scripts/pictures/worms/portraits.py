"""What to draw for a worm of the catalogue, from what the database holds."""

from typing import Any

from sqlalchemy.orm import Session

from wormery.scripts.pictures.worms.subjects import LONGEST_TRAIL, PathSubject, Subject, TreeSubject
from wormery.search.worms.catalogue import HIGHWAY, Entry
from wormery.search.worms.engines.tracing import follow
from wormery.search.worms.proofs.escapes import STEPS_TO_FIND_A_HIGHWAY
from wormery.search.worms.rules import Rule
from wormery.store.database import Database
from wormery.store.worms.checkpoints import read_checkpoint
from wormery.store.worms.queries import read_certificate, read_path

STEPS_OF_A_SPIRAL = 2500  # enough to show its shape, and few enough to show its weave
LONG_OPENING = 10_000
STEPS_OF_A_SCALE_PROOF = 1_000_000


def stored_path(session: Session, entry: Entry) -> PathSubject:
    _, headings = read_path(session, entry.rule)
    return PathSubject(headings, entry.decisions)


def portrait(database: Database, session: Session, entry: Entry) -> Subject:
    """The whole trail where that is at hand, and otherwise its beginning."""
    path = stored_path(session, entry)
    if entry.fate != "died" and (short := path.without_long_highway()).steps < path.steps:
        return short
    if entry.steps is None:
        return _followed(entry, _telling_steps(entry, read_certificate(session, entry.rule) or {}))
    if path.steps >= entry.steps:
        return path
    if entry.steps > LONGEST_TRAIL and (
        saved := read_checkpoint(database, entry.rule, entry.steps)
    ):
        return TreeSubject(saved.tree, saved.steps)
    return _followed(entry, min(entry.steps, LONGEST_TRAIL))


def _telling_steps(entry: Entry, certificate: dict[str, Any]) -> int:
    """Enough to show what became of a proved worm. Some spirals begin with long disorder."""
    if certificate.get("kind") != "fan":
        return STEPS_TO_FIND_A_HIGHWAY if entry.kind == HIGHWAY else STEPS_OF_A_SCALE_PROOF
    opening = certificate["opening"]
    return 3 * opening if opening > LONG_OPENING else STEPS_OF_A_SPIRAL


def _followed(entry: Entry, steps: int) -> PathSubject:
    return PathSubject(follow(Rule(entry.rule), steps).headings, entry.decisions)
