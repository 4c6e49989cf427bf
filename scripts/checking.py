"""Rechecking the worms of a database, taking nothing in it on trust."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from wormery.search.errors import BadInput
from wormery.search.worms import paths, plausibility
from wormery.search.worms.catalogue import Catalogue, Entry, StoredPath, prefixes
from wormery.search.worms.engine import OutOfMemory
from wormery.search.worms.notation import gardner
from wormery.search.worms.packing import Damaged
from wormery.search.worms.proofs.certificates import unpack_checked
from wormery.search.worms.proofs.verifier import Rejected
from wormery.search.worms.rules import Rule, digits_of
from wormery.search.worms.trail import follow
from wormery.search.worms.worm import Worm
from wormery.store import worms
from wormery.store.worm_models import CertificateRow, DecisionRow, PathRow, WormRow


class Fault(Exception):
    """The message starts with the name of the condition that failed."""


@dataclass(frozen=True)
class StoredWorm:
    row: WormRow
    entry: Entry
    numbers: list[int]  # of its decisions
    path: StoredPath | None
    certificate: bytes | None


class Unchecked(NamedTuple):
    """A worm whose row ends too deep to be run again."""

    entry: Entry
    reached: int

    @property
    def decides_later(self) -> bool:
        return any(decision.step >= self.reached for decision in self.entry.decisions)


@dataclass
class Report:
    """`stored` counts the rows of each fate, and `confirmed` those that passed every check."""

    stored: Counter[str] = field(default_factory=Counter)
    confirmed: Counter[str] = field(default_factory=Counter)
    paths: int = 0
    unchecked: list[Unchecked] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def read_stored_worms(session: Session) -> list[StoredWorm]:
    rows = {str(row.rule): row for row in session.scalars(select(WormRow))}
    numbers = select(DecisionRow.number).order_by(DecisionRow.number)
    return [
        StoredWorm(
            rows[rule],
            entry,
            list(session.scalars(numbers.filter_by(rule=rule))),
            worms.read_packed_path(session, rule),
            worms.read_packed_certificate(session, rule),
        )
        for rule, entry in worms.read_unchecked_worms(session).items()
    ]


def orphan_faults(session: Session) -> Iterator[str]:
    for model in CertificateRow, PathRow, DecisionRow:
        orphans = select(model.rule).except_(select(WormRow.rule))
        for rule in sorted(map(_printable, session.scalars(orphans))):
            yield f"orphan: {model.__tablename__} has a row for {rule}, which is no stored worm"


def check_worm(stored: StoredWorm, cap: int, memory: int, report: Report) -> None:
    """Add to the report the first fault in this worm, or else what was checked."""
    row, entry = stored.row, stored.entry
    report.stored[entry.fate] += 1
    try:
        _check_columns(stored)
        if entry.fate == "infinite" or stored.certificate is not None:
            _check_certificate(entry, stored.certificate)
        _check_path(entry, stored.path)
        report.paths += 1
        reached = _replay(entry, cap, memory)
        _expect_none(plausibility.impossible_decisions(entry))
        _expect_none(plausibility.impossible_reason(entry))
        _expect("gardner", row.gardner, gardner(entry.decisions))
    except (Fault, Rejected, BadInput) as fault:
        report.faults.append(f"worm {_printable(row.rule)}: {fault}")
        return
    if entry.steps in (None, reached):
        report.confirmed[entry.fate] += 1
    else:
        report.unchecked.append(Unchecked(entry, reached))


def coverage_faults(stored: list[StoredWorm], report: Report) -> Iterator[str]:
    """Overlaps and gaps in the decision tree. `check_worm` vouches for the decisions it reached."""
    rules = {str(worm.row.rule) for worm in stored}
    for rule in sorted(rules):
        if rule.startswith(("4", "5")):
            yield f"overlap: {_printable(rule)} is the mirror image of another branch"
        for prefix in sorted(rules.intersection(prefixes(rule)[:-1])):
            yield f"overlap: {_printable(prefix)} is a prefix of {_printable(rule)}"
    for rule, number in plausibility.disagreements(each.entry for each in report.unchecked):
        yield f"worm {rule}: decisions: a worm that starts alike has another number {number}"
    gaps = [digits_of(gap) for gap in Catalogue(worm.entry for worm in stored).gaps()]
    if gaps == [""]:
        yield "gap: there are no worms; run `wormery search`"
    elif gaps:
        more = f" and {len(gaps) - 10} more" if len(gaps) > 10 else ""
        yield f"gap: no rule starts with {', '.join(gaps[:10])}{more}; run `wormery search`"


def _printable(rule: object) -> str:
    return str(rule) if str(rule).isdecimal() else repr(rule)


def _expect(name: str, stored: Any, true: Any) -> None:
    if stored != true:
        raise Fault(f"{name}: stored as {stored!r}, but should be {true!r}")


def _expect_none(faults: Iterator[str]) -> None:
    for fault in faults:
        raise Fault(fault)


def _check_columns(stored: StoredWorm) -> None:
    row, entry = stored.row, stored.entry
    _expect("rule", row.rule, entry.rule)  # the latter comes from the table of decisions
    _expect("decisions", row.decisions, len(row.rule))
    _expect("decisions", stored.numbers, list(range(1, len(row.rule) + 1)))
    if not re.fullmatch("[01245]*", row.rule):
        raise Fault("rule: it is not made of the turns 0, 1, 2, 4 and 5")
    _expect_none(plausibility.impossible_columns(entry))


def _check_certificate(entry: Entry, packed: bytes | None) -> None:
    if packed is None:
        raise Fault("certificate: the worm is stored as infinite, but has none")
    unpack_checked(packed, entry.rule)
    _expect("fate", entry.fate, "infinite")


def _check_path(entry: Entry, path: StoredPath | None) -> None:
    if path is None:
        raise Fault("path: none is stored")
    last = entry.steps or paths.PARTIAL_PATH
    whole = entry.fate == "died" and last <= paths.LONGEST_WHOLE_PATH
    steps = last if whole else min(last, paths.PARTIAL_PATH)
    trail = follow(Rule(entry.rule), steps).require_whole_rule()
    if trail.fate == "died":
        _expect("fate", entry.fate, "died")
        _expect("steps", entry.steps, len(trail.headings))
    elif whole:
        raise Fault(f"fate: stored as dying at step {steps:,}, but it is alive then")
    _expect("path length", path.steps, steps)
    _expect("path is whole", path.whole, whole)
    try:
        headings = paths.unpack(path.packed, steps)
    except Damaged as fault:
        raise Fault(f"path: {fault}") from None
    if not np.array_equal(headings, trail.headings):
        raise Fault("path: it is not the one that the rule makes")
    _expect("shape", entry.shape, paths.shape_digest(trail.headings) if whole else None)


def _replay(entry: Entry, cap: int, memory: int) -> int:
    """Run the worm again and compare it with its row. Returns the step reached."""
    worm = Worm(Rule(entry.rule), memory)
    # A proved worm has no last step, but its decisions can be checked.
    goal = paths.PARTIAL_PATH if entry.steps is None else min(entry.steps, cap)
    with suppress(OutOfMemory):
        worm.advance(goal)
    finished = worm.steps == entry.steps or worm.fate != "capped"
    shown = finished or entry.fate == "infinite"
    made = [tuple(each) for each in entry.decisions if shown or each.step < worm.steps]
    _expect("decisions", made, [tuple(each) for each in worm.decisions])
    if finished:
        _expect("fate", entry.fate, worm.fate)
        _expect("steps", entry.steps, worm.steps)
    if entry.fate != "infinite":
        tree = worm.tree()
        true = Entry((), "capped", worm.steps, *tree.position, tree.vertices(), tree.radius())
        if finished:
            _expect("position", (entry.x, entry.y), tree.position)
            _expect("vertices", entry.vertices, true.vertices)
            _expect("radius", entry.radius, true.radius)
        _expect_none(plausibility.impossible_end(entry, true))
    return worm.steps
