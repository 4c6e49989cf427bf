"""Reading worms, their paths and their certificates."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from wormery.search.errors import BadInput
from wormery.search.worms import paths
from wormery.search.worms.catalogue import Entry, Escape, StoredPath
from wormery.search.worms.gardner import GARDNER_CHOICES
from wormery.search.worms.packing import Damaged
from wormery.search.worms.proofs.certificates import Certificate, unpack_checked
from wormery.search.worms.proofs.verifier import Rejected
from wormery.search.worms.rules import Decision
from wormery.store.base import wrong_type
from wormery.store.worms.models import CertificateRow, DecisionRow, PathRow, WormRow

SAME_IN_ENTRY_AND_ROW = (
    *("fate", "steps", "x", "y", "vertices", "radius", "shape"),
    *("reason", "proof_tried", "run_id", *Escape._fields, "symmetry"),
)


def read_worms(session: Session) -> list[Entry]:
    """Every worm, in the order of its rule. Raises BadInput if one cannot be made sense of."""
    entries = []
    for rule, entry in read_unchecked_worms(session).items():
        possible = all(made.situation in GARDNER_CHOICES for made in entry.decisions)
        if entry.rule != rule or not possible:
            raise DamagedWorm(rule, "its decisions are not those of a worm with that rule")
        entries.append(entry)
    return entries


def read_unchecked_worms(session: Session) -> dict[str, Entry]:
    """By the rule in each one's row."""
    decisions = defaultdict(list)
    for made in session.execute(select(DecisionRow.__table__).order_by(DecisionRow.number)):
        _require_integers(made.situation, made.turn)
        decisions[made.rule].append(Decision(made.step, made.situation, made.turn))
    rows = sorted(session.execute(select(WormRow.__table__)), key=lambda row: str(row.rule))
    for row in rows:
        figures = row.period, row.shift_x, row.shift_y, row.sides
        _require_integers(*(each for each in figures if each is not None))
    return {
        str(row.rule): Entry(
            tuple(decisions[row.rule]), **{c: getattr(row, c) for c in SAME_IN_ENTRY_AND_ROW}
        )
        for row in rows
    }


def _require_integers(*values: object) -> None:
    for value in values:
        if type(value) is not int:
            raise wrong_type(value)


def read_packed_path(session: Session, rule: str) -> StoredPath | None:
    row = session.execute(select(PathRow.__table__).where(PathRow.rule == rule)).first()
    return StoredPath(row.steps, row.whole, row.packed) if row else None


def read_path(session: Session, rule: str) -> tuple[StoredPath, paths.Headings]:
    """A stored worm's path, and its headings."""
    path = read_packed_path(session, rule)
    if path is None:
        raise DamagedWorm(rule, "path: none is stored")
    try:
        return path, paths.unpack(path.packed, path.steps)
    except Damaged as fault:
        raise DamagedWorm(rule, f"path: {fault}") from None


def read_packed_certificate(session: Session, rule: str) -> bytes | None:
    return session.scalar(select(CertificateRow.packed).where(CertificateRow.rule == rule))


def read_certificate(session: Session, rule: str) -> Certificate | None:
    """Only one that the verifier accepts is returned."""
    packed = read_packed_certificate(session, rule)
    try:
        return None if packed is None else unpack_checked(packed, rule)
    except Rejected as fault:
        raise DamagedWorm(rule, str(fault)) from None


def read_certificates(session: Session) -> Iterator[Certificate]:
    """That of each infinite worm, in the order of its rule."""
    for entry in read_worms(session):
        if entry.fate == "infinite":
            certificate = read_certificate(session, entry.rule)
            if certificate is None:
                raise DamagedWorm(entry.rule, "certificate: none is stored")
            yield certificate


class DamagedWorm(BadInput):
    def __init__(self, rule: str, cause: str) -> None:
        self.rule, self.cause = rule, cause
        super().__init__(
            f"What is stored of worm {rule} is damaged ({cause}). "
            "`wormery verify` lists every fault. Restore a backup, or search into a new database."
        )
