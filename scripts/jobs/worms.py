"""The worm search as a job: which worm to run next, and what to do with each result."""

import logging
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy.orm import Session

from wormery.scripts.jobs.batch_options import BatchOptions
from wormery.scripts.jobs.job import Progress
from wormery.scripts.jobs.runner import RunReport, open_for_job, run_batch
from wormery.scripts.output.logs import batch_logging
from wormery.search.memory import memory_for
from wormery.search.worms.catalogue import (
    MEMORY,
    PAUSED,
    Catalogue,
    Entry,
    Finding,
    WormSummary,
    branches,
    summarise_worms,
)
from wormery.search.worms.notation import parse_rule
from wormery.search.worms.rules import Decision, Rule, digits_of
from wormery.search.worms.tasks import PROVE_AT, ProofResult, ProofTask, Split, WormResult, WormTask
from wormery.store.database import Database
from wormery.store.location import Location
from wormery.store.worms.checkpoints import take_stock
from wormery.store.worms.queries import read_worms
from wormery.store.worms.saving import save_findings, save_notes

log = logging.getLogger(__name__)

LONGEST_QUICK_RUN = 10**7

# Worms take turns, so that none starves the rest. Each turn ends with a checkpoint, and the next
# is twice as long. A first turn is long enough to be worth loading its checkpoint.
FIRST_TURN_SECONDS, LONGEST_TURN_SECONDS = 10.0, 300.0
CHECKPOINT_BYTES_A_SECOND = 2 << 20
LARGEST_CHECKPOINT_SHARE = 0.3


class WormJob:
    name = "worms"
    unit = "steps"

    def __init__(
        self, database: Database, cap: int, memory: int, only: Sequence[Rule], proofs: bool
    ) -> None:
        self.parameters: dict[str, Any] = {"max_steps": cap, "memory": memory, "proofs": proofs}
        self._database, self._cap, self._memory, self._proofs = database, cap, memory, proofs
        self._only = [rule.canonical() for rule in only]
        self._waiting: deque[str] = deque()
        self._turn_seconds: dict[str, float] = {}
        self._unsaved: dict[str, Finding] = {}
        self._done = self._running = self._steps = 0

    def start(self) -> None:
        with self._database.read() as session:
            self._catalogue = Catalogue(read_worms(session))
        self._checkpoints = take_stock(self._database, self._catalogue)
        for gap in self._catalogue.gaps():
            self._add_branch(gap)
        # The least advanced go first, so that short runs from cron serve each in turn.
        for entry in sorted(self._catalogue.entries.values(), key=lambda entry: entry.depth):
            if self._is_wanted(entry.decisions) and self._is_unfinished(entry):
                self._waiting.append(entry.rule)

    def _is_wanted(self, decisions: tuple[Decision, ...]) -> bool:
        return not self._only or any(rule.allows(decisions) for rule in self._only)

    def _add_branch(self, decisions: tuple[Decision, ...]) -> None:
        if self._is_wanted(decisions) and all(made.step < self._cap for made in decisions):
            self._waiting.appendleft(digits_of(decisions))

    def _is_unfinished(self, entry: Entry) -> bool:
        if entry.lacks_shape:
            return (entry.steps or 0) <= self._cap
        return entry.fate == "capped" and ((entry.steps or 0) < self._cap or self._may_prove(entry))

    def _may_prove(self, entry: Entry) -> bool:
        is_long = entry.fate == "capped" and (entry.steps or 0) >= PROVE_AT
        return self._proofs and not entry.proof_tried and is_long

    def next_task(self) -> WormTask | ProofTask | None:
        while self._waiting:
            if task := self._task_for(self._waiting.popleft()):
                self._running += 1
                return task
        return None

    def _task_for(self, digits: str) -> WormTask | ProofTask | None:
        entry = self._catalogue.entries.get(digits)
        if entry and self._may_prove(entry):
            return ProofTask(digits)
        snapshot = self._checkpoints.load(digits, self._cap)
        size = len(snapshot.data) if snapshot else 0
        if snapshot and size > LARGEST_CHECKPOINT_SHARE * self._memory:
            self._note_lack_of_memory(digits, snapshot.steps)
            return None
        is_new = digits not in self._turn_seconds and not (
            snapshot or (entry and entry.proof_tried)
        )
        cap = min(self._cap, PROVE_AT) if self._proofs and is_new else self._cap
        seconds = self._turn_seconds.get(digits, FIRST_TURN_SECONDS)
        seconds = min(LONGEST_TURN_SECONDS, max(seconds, size / CHECKPOINT_BYTES_A_SECOND))
        self._turn_seconds[digits] = 2 * seconds
        bulky = cap > LONGEST_QUICK_RUN
        data = snapshot.data if snapshot else None
        return WormTask(digits, cap, self._memory, seconds, bulky, data)

    def accept(self, task: WormTask | ProofTask, result: WormResult | ProofResult) -> None:
        self._running -= 1
        if isinstance(result, ProofResult):
            self._accept_proof(task.digits, result)
            return
        self._steps += result.steps_run
        if result.snapshot:
            self._checkpoints.add(result.snapshot)
        if isinstance(result.outcome, Split):
            for branch in branches(*result.outcome):
                self._add_branch(branch)
            return
        entry = result.outcome.entry
        known = self._catalogue.entries.get(entry.rule)
        entry = replace(entry, proof_tried=bool(known and known.proof_tried))
        self._offer(replace(result.outcome, entry=entry))
        if entry.reason == MEMORY:
            self._note_lack_of_memory(task.digits, entry.steps or 0)
        self._carry_on(
            task.digits,
            entry.reason == PAUSED or (entry.reason != MEMORY and self._is_unfinished(entry)),
        )

    def _accept_proof(self, digits: str, result: ProofResult) -> None:
        if result.finding:
            self._offer(result.finding)
        elif result.finished:
            self._note(digits, proof_tried=True)
        self._carry_on(digits, self._is_unfinished(self._catalogue.entries[digits]))

    def _note_lack_of_memory(self, digits: str, steps: int) -> None:
        """An error, so that cron sends mail: every later run would stop at the same step."""
        log.error("Worm %s needs a larger --memory to go on from step %s.", digits, f"{steps:,}")
        entry = self._catalogue.entries.get(digits)
        if entry and entry.fate == "capped":
            self._note(digits, reason=MEMORY)

    def _note(self, digits: str, **notes: Any) -> None:
        entry = self._catalogue.entries[digits] = replace(self._catalogue.entries[digits], **notes)
        self._database.write(lambda session: save_notes(session, entry))

    def _offer(self, finding: Finding) -> None:
        if self._catalogue.offer(finding.entry):
            self._unsaved[finding.entry.rule] = finding

    def _carry_on(self, digits: str, unfinished: bool) -> None:
        if unfinished:
            self._waiting.append(digits)
        else:
            self._done += 1

    def skip(self, task: WormTask | ProofTask) -> None:
        self._running -= 1

    def flush(self, run_id: int) -> None:
        entries = self._catalogue.entries
        findings = [
            replace(finding, entry=replace(entries[rule], run_id=run_id))
            for rule, finding in self._unsaved.items()
            if rule in entries
        ]
        self._checkpoints.drop_superseded(self._catalogue)

        def save(session: Session) -> None:
            save_findings(session, findings)
            self._checkpoints.save(session)

        self._database.write(save)
        self._unsaved = {}
        self._checkpoints.remove_dropped_files()

    def progress(self) -> Progress:
        return Progress(self._done, self._done + self._running + len(self._waiting), self._steps)


class Searched(NamedTuple):
    summary: WormSummary
    report: RunReport
    database_name: str


def run_search(
    location: Location,
    cap: int,
    only: Sequence[str],
    proofs: bool,
    memory: int | None,
    options: BatchOptions,
) -> Searched:
    with batch_logging(None, options.quiet):  # Reading a rule may compile the stepper.
        rules = [_legal_rule(text) for text in only]
    on_cluster = bool(options.scheduler)
    memory = memory_for(1 if on_cluster else options.workers, memory, on_cluster=on_cluster)
    with open_for_job(location, options) as database:
        job = WormJob(database, cap, memory, rules, proofs)
        job.parameters["only"] = list(only)
        report = run_batch(job, options, database)
        with database.read() as session:
            return Searched(summarise_worms(read_worms(session)), report, database.name)


def _legal_rule(text: str) -> Rule:
    """Refuse a rule that takes an eaten edge before anything is written."""
    from wormery.search.worms.engines.tracing import follow

    rule = parse_rule(text)
    follow(rule, PROVE_AT)
    return rule
