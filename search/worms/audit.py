"""Rechecking the worms of a database, taking nothing in it on trust."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from wormery.search.errors import BadInput
from wormery.search.worms import paths, plausibility
from wormery.search.worms.catalogue import Catalogue, Entry, StoredPath, prefixes
from wormery.search.worms.engines.base import OutOfMemory
from wormery.search.worms.engines.choosing import Worm
from wormery.search.worms.engines.tracing import follow
from wormery.search.worms.packing import Damaged
from wormery.search.worms.proofs.certificates import unpack_checked
from wormery.search.worms.proofs.escapes import escape_of
from wormery.search.worms.proofs.verifier import Rejected
from wormery.search.worms.rules import Rule, digits_of
from wormery.search.worms.shapes.of_paths import path_shape
from wormery.search.worms.shapes.of_trees import tree_shape
from wormery.search.worms.shapes.symmetries import Shape


class Failure(Exception):
    """The message starts with the name of the condition that failed."""


@dataclass(frozen=True)
class StoredWorm:
    """The first three are columns of its row. The entry has them from the table of decisions."""

    rule: str
    decisions: int
    gardner: str | None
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
class Audit:
    """`stored` counts the rows of each fate, and `confirmed` those that passed every check."""

    stored: Counter[str] = field(default_factory=Counter)
    confirmed: Counter[str] = field(default_factory=Counter)
    paths: int = 0
    unchecked: list[Unchecked] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def check_worm(stored: StoredWorm, cap: int, memory: int, audit: Audit) -> None:
    """Add to the audit the first fault in this worm, or else what was checked."""
    entry = stored.entry
    audit.stored[entry.fate] += 1
    try:
        _check_columns(stored)
        if entry.fate == "infinite" or stored.certificate is not None:
            _check_certificate(entry, stored.certificate)
        _check_path(entry, stored.path)
        audit.paths += 1
        reached = _replay(entry, cap, memory)
        _expect_none(plausibility.impossible_decisions(entry))
        _expect_none(plausibility.impossible_reason(entry))
        _expect_none(plausibility.impossible_figures(entry))
        _expect("gardner", stored.gardner, entry.gardner)
    except (Failure, Rejected, BadInput) as fault:
        audit.faults.append(f"worm {printable_rule(stored.rule)}: {fault}")
        return
    if entry.steps in (None, reached):
        audit.confirmed[entry.fate] += 1
    else:
        audit.unchecked.append(Unchecked(entry, reached))


def coverage_faults(stored: list[StoredWorm], audit: Audit) -> Iterator[str]:
    """Overlaps and gaps in the decision tree. `check_worm` vouches for the decisions it reached."""
    rules = {str(worm.rule) for worm in stored}
    for rule in sorted(rules):
        if rule.startswith(("4", "5")):
            yield f"overlap: {printable_rule(rule)} is the mirror image of another branch"
        for prefix in sorted(rules.intersection(prefixes(rule)[:-1])):
            yield f"overlap: {printable_rule(prefix)} is a prefix of {printable_rule(rule)}"
    for rule, number in plausibility.disagreements(each.entry for each in audit.unchecked):
        yield f"worm {rule}: decisions: a worm that starts alike has another number {number}"
    gaps = [digits_of(gap) for gap in Catalogue(worm.entry for worm in stored).gaps()]
    if gaps == [""]:
        yield "gap: there are no worms; run `wormery search`"
    elif gaps:
        more = f" and {len(gaps) - 10} more" if len(gaps) > 10 else ""
        yield f"gap: no rule starts with {', '.join(gaps[:10])}{more}; run `wormery search`"


def printable_rule(rule: object) -> str:
    return str(rule) if str(rule).isdecimal() else repr(rule)


def _expect(name: str, stored: Any, true: Any) -> None:
    if stored != true:
        raise Failure(f"{name}: stored as {stored!r}, but should be {true!r}")


def _expect_none(faults: Iterator[str]) -> None:
    for fault in faults:
        raise Failure(fault)


def _check_columns(stored: StoredWorm) -> None:
    entry = stored.entry
    _expect("rule", stored.rule, entry.rule)
    _expect("decisions", stored.decisions, len(stored.rule))
    _expect("decisions", stored.numbers, list(range(1, len(stored.rule) + 1)))
    if not re.fullmatch("[01245]*", stored.rule):
        raise Failure("rule: it is not made of the turns 0, 1, 2, 4 and 5")
    _expect_none(plausibility.impossible_columns(entry))


def _check_certificate(entry: Entry, packed: bytes | None) -> None:
    if packed is None:
        raise Failure("certificate: the worm is stored as infinite, but has none")
    certificate = unpack_checked(packed, entry.rule)
    _expect("fate", entry.fate, "infinite")
    for name, true in escape_of(certificate)._asdict().items():
        _expect(name, getattr(entry, name), true)


def _check_path(entry: Entry, path: StoredPath | None) -> None:
    if path is None:
        raise Failure("path: none is stored")
    steps, whole = paths.stored_extent(entry.steps or paths.PARTIAL_PATH, entry.fate == "died")
    trail = follow(Rule(entry.rule), steps).require_whole_rule()
    if trail.state == "died":
        _expect("fate", entry.fate, "died")
        _expect("steps", entry.steps, len(trail.headings))
    elif whole:
        raise Failure(f"fate: stored as dying at step {steps:,}, but it is alive then")
    _expect("path length", path.steps, steps)
    _expect("path is whole", path.whole, whole)
    try:
        headings = paths.unpack(path.packed, steps)
    except Damaged as fault:
        raise Failure(f"path: {fault}") from None
    if not np.array_equal(headings, trail.headings):
        raise Failure("path: it is not the one that the rule makes")
    if whole:
        _check_shape(entry, path_shape(trail.headings))


def _check_shape(entry: Entry, true: Shape) -> None:
    _expect("shape", entry.shape, true.digest)
    _expect("symmetry", entry.symmetry, true.symmetry)


def _replay(entry: Entry, cap: int, memory: int) -> int:
    """Run the worm again and compare it with its row. Returns the step reached."""
    worm = Worm(Rule(entry.rule), memory)
    # A proved worm has no last step, but its decisions can be checked.
    goal = paths.PARTIAL_PATH if entry.steps is None else min(entry.steps, cap)
    with suppress(OutOfMemory):
        worm.advance(goal)
    finished = worm.steps == entry.steps or worm.state != "alive"
    shown = finished or entry.fate == "infinite"
    made = [tuple(each) for each in entry.decisions if shown or each.step < worm.steps]
    _expect("decisions", made, [tuple(each) for each in worm.decisions])
    if finished:
        _expect("fate", entry.fate, "capped" if worm.state == "alive" else worm.state)
        _expect("steps", entry.steps, worm.steps)
    if entry.fate != "infinite":
        tree = worm.tree()
        true = Entry((), "capped", worm.steps, *tree.position, tree.vertices(), tree.radius())
        if finished:
            _expect("position", (entry.x, entry.y), tree.position)
            _expect("vertices", entry.vertices, true.vertices)
            _expect("radius", entry.radius, true.radius)
            if entry.shape and worm.steps > paths.LONGEST_WHOLE_PATH:
                _check_shape(entry, tree_shape(tree))
        _expect_none(plausibility.impossible_end(entry, true))
    return worm.steps
