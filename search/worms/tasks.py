"""The tasks of a worm search, and what they return. Only running one loads Numba."""

import logging
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from wormery.search.machine import resident_memory
from wormery.search.pools.shelf import Shelf
from wormery.search.pools.task import Context
from wormery.search.worms import paths
from wormery.search.worms.catalogue import MAX_STEPS, MEMORY, PAUSED, Entry, Finding, StoredPath
from wormery.search.worms.engines.base import OutOfMemory
from wormery.search.worms.engines.checkpoint import DIGEST_BYTES, Checkpoint, decode
from wormery.search.worms.proofs import certificates
from wormery.search.worms.proofs.escapes import escape_of
from wormery.search.worms.rules import Decision, Rule
from wormery.search.worms.shapes.of_paths import path_shape

if TYPE_CHECKING:
    from wormery.search.worms.engines.choosing import Worm

log = logging.getLogger(__name__)

# A worm still alive at this step is worth trying to prove infinite.
PROVE_AT = paths.PARTIAL_PATH
# A shorter run takes a fraction of a second to repeat.
FEWEST_STEPS_TO_CHECKPOINT = 1 << 25

# A worm stays in its worker between turns, if that leaves room for four copies of its checkpoint.
RESTING: "Shelf[Worm]" = Shelf(seconds=120)
RESTING_SHARE = 1 / 6


class Snapshot(NamedTuple):
    """An encoded checkpoint, labelled."""

    rule: str
    steps: int
    data: bytes


class Split(NamedTuple):
    """The worm met a situation for which its rule has no digit."""

    decisions: tuple[Decision, ...]
    step: int
    situation: int


@dataclass(frozen=True)
class WormResult:
    outcome: Finding | Split
    steps_run: int
    snapshot: Snapshot | None


@dataclass(frozen=True)
class WormTask:
    """Run a rule to its death, a split or step `cap`, but for no longer than `seconds`."""

    digits: str
    cap: int
    memory: int
    seconds: float
    bulky: bool = False
    checkpoint: bytes | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"worm {self.digits or 'with no decisions'}"

    def run(self, context: Context) -> WormResult:
        worm = self._worm()
        first_step, deadline = worm.steps, time.monotonic() + self.seconds
        if self.checkpoint:
            log.debug("%s: going on from step %d", self, first_step)

        def keep_going(steps: int) -> bool:
            if steps >= FEWEST_STEPS_TO_CHECKPOINT:
                note = f"{self.digits} at {steps:.4g}, {resident_memory()}"
                context.report(steps - first_step, note)
                if time.monotonic() > deadline:
                    return False
            return not context.stopping()

        try:
            worm.advance(self.cap, keep_going)
            reason = MAX_STEPS if worm.steps == self.cap else PAUSED
        except OutOfMemory:
            reason = MEMORY
        log.debug("%s: %s, from step %d to %d", self, worm.state, first_step, worm.steps)

        state, split = worm.state, Split(worm.decisions, worm.steps, worm.engine.situation)
        if state == "undecided" and worm.steps < FEWEST_STEPS_TO_CHECKPOINT:
            return WormResult(split, 0, None)
        end = Checkpoint(worm.steps, worm.decisions, worm.tree())
        may_rest = state == "alive" and reason == PAUSED and not context.stopping()
        resting = worm if may_rest and end.tree.nbytes < RESTING_SHARE * self.memory else None
        del worm  # Or else the checkpoint needs its memory.
        outcome = (
            split if state == "undecided" else _finding(end, None if state == "died" else reason)
        )
        snapshot = None
        if end.steps >= FEWEST_STEPS_TO_CHECKPOINT:
            snapshot = Snapshot(end.rule, end.steps, end.encode())
            if resting:
                RESTING.keep(self._key(snapshot.data), resting)
        return WormResult(outcome, end.steps - first_step, snapshot)

    def _key(self, checkpoint: bytes) -> object:
        return self.digits, self.memory, checkpoint[-DIGEST_BYTES:]

    def _worm(self) -> "Worm":
        from wormery.search.worms.engines.choosing import Worm

        if worm := RESTING.take(self._key(self.checkpoint or b"")):
            log.debug("%s: its engine is as the last turn left it", self)
            return worm
        start = decode(self.checkpoint) if self.checkpoint else None
        return Worm(Rule(self.digits), self.memory, start)


def _finding(end: Checkpoint, reason: str | None) -> Finding:
    from wormery.search.worms.engines.tracing import follow
    from wormery.search.worms.shapes.of_trees import tree_shape

    kept, whole = paths.stored_extent(end.steps, died=reason is None)
    headings = follow(Rule(end.rule), kept).headings
    shape = None
    if not reason and not end.tree.has_frozen:
        shape = path_shape(headings) if whole else tree_shape(end.tree)
    entry = Entry(
        end.decisions,
        "capped" if reason else "died",
        end.steps,
        *end.tree.position,
        vertices=end.tree.vertices(),
        radius=end.tree.radius(),
        shape=shape.digest if shape else None,
        symmetry=shape.symmetry if shape else None,
        reason=reason,
    )
    return Finding(entry, StoredPath(kept, whole, paths.pack(headings)))


@dataclass(frozen=True)
class ProofResult:
    """`finding` is None if there is no proof, or if the search for one was not `finished`."""

    finding: Finding | None
    finished: bool


@dataclass(frozen=True)
class ProofTask:
    digits: str

    def __str__(self) -> str:
        return f"proof of worm {self.digits}"

    def run(self, context: Context) -> ProofResult:
        from wormery.search.worms.engines.tracing import follow
        from wormery.search.worms.proofs.prover import find_certificate

        certificate = find_certificate(self.digits, context.stopping)
        log.debug("%s: %s", self, certificate["kind"] if certificate else "none found")
        if certificate is None:
            return ProofResult(None, finished=not context.stopping())
        trail = follow(Rule(self.digits), paths.PARTIAL_PATH)
        path = StoredPath(paths.PARTIAL_PATH, False, paths.pack(trail.headings))
        escape = escape_of(certificate)._asdict()
        entry = Entry(trail.decisions, "infinite", proof_tried=True, **escape)
        return ProofResult(Finding(entry, path, certificates.pack(certificate)), finished=True)
