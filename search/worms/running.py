"""What a worker does with a worm's task."""

import logging
import time

from wormery.search.task import Context
from wormery.search.worms import paths
from wormery.search.worms.catalogue import MAX_STEPS, MEMORY, PAUSED, Entry, Finding, StoredPath
from wormery.search.worms.checkpoint import Checkpoint, decode
from wormery.search.worms.engine import OutOfMemory
from wormery.search.worms.proofs import certificates
from wormery.search.worms.proofs.prover import find_certificate
from wormery.search.worms.rules import Rule
from wormery.search.worms.tasks import (
    ProofResult,
    ProofTask,
    Snapshot,
    Split,
    WormResult,
    WormTask,
)
from wormery.search.worms.trail import follow
from wormery.search.worms.worm import Worm, resident_memory

log = logging.getLogger(__name__)

# A shorter run takes a fraction of a second to repeat.
FEWEST_STEPS_TO_CHECKPOINT = 1 << 25


def run_worm(task: WormTask, context: Context) -> WormResult:
    worm = Worm(
        Rule(task.digits), task.memory, decode(task.checkpoint) if task.checkpoint else None
    )
    first_step = worm.steps
    if task.checkpoint:
        log.debug("%s: going on from step %d", task, first_step)
    reason = _advance(worm, task, context)
    log.debug("%s: %s, from step %d to %d", task, worm.fate, first_step, worm.steps)

    fate, situation = worm.fate, worm.engine.situation
    if fate == "undecided" and worm.steps < FEWEST_STEPS_TO_CHECKPOINT:
        return WormResult(Split(worm.decisions, worm.steps, situation), 0, None)
    end = Checkpoint(worm.steps, worm.decisions, worm.tree())
    del worm  # The checkpoint needs its memory.
    outcome: Finding | Split
    if fate == "undecided":
        outcome = Split(end.decisions, end.steps, situation)
    else:
        outcome = _finding(end, None if fate == "died" else reason)
    snapshot = None
    if end.steps >= FEWEST_STEPS_TO_CHECKPOINT:
        snapshot = Snapshot(end.rule, end.steps, end.encode())
    return WormResult(outcome, end.steps - first_step, snapshot)


def _advance(worm: Worm, task: WormTask, context: Context) -> str:
    """Returns why the worm, if it is still alive, went no further."""
    first_step, deadline = worm.steps, time.monotonic() + task.seconds

    def keep_going() -> bool:
        if worm.steps >= FEWEST_STEPS_TO_CHECKPOINT:
            note = f"{task.digits} at {worm.steps:.4g}, {resident_memory()}"
            context.report(worm.steps - first_step, note)
            if time.monotonic() > deadline:
                return False
        return not context.stopping()

    try:
        worm.advance(task.cap, keep_going)
    except OutOfMemory:
        return MEMORY
    return MAX_STEPS if worm.steps == task.cap else PAUSED


def _finding(end: Checkpoint, reason: str | None) -> Finding:
    whole = reason is None and end.steps <= paths.LONGEST_WHOLE_PATH
    kept = end.steps if whole else min(end.steps, paths.PARTIAL_PATH)
    headings = follow(Rule(end.rule), kept).headings
    entry = Entry(
        end.decisions,
        "capped" if reason else "died",
        end.steps,
        *end.tree.position,
        vertices=end.tree.vertices(),
        radius=end.tree.radius(),
        shape=paths.shape_digest(headings) if whole else None,
        reason=reason,
    )
    return Finding(entry, StoredPath(kept, whole, paths.pack(headings)))


def prove_worm(task: ProofTask, context: Context) -> ProofResult:
    certificate = find_certificate(task.digits, context.stopping)
    log.debug("%s: %s", task, certificate["kind"] if certificate else "none found")
    if certificate is None:
        return ProofResult(None, finished=not context.stopping())
    trail = follow(Rule(task.digits), paths.PARTIAL_PATH)
    path = StoredPath(paths.PARTIAL_PATH, False, paths.pack(trail.headings))
    entry = Entry(trail.decisions, "infinite", proof_tried=True)
    return ProofResult(Finding(entry, path, certificates.pack(certificate)), finished=True)
