"""What `run_batch` needs from a job."""

from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class Progress:
    """How far this run has come, counting accepted results only."""

    done: int  # Worms or soups.
    total: int | None  # None if there is no end in sight. It may grow.
    work: int  # Steps or soups, counted as tasks count them in `Context.report`.
    before: int = 0  # What earlier runs did of the same job.


class Job(Protocol):
    """Runs in the parent. It is built with its Database, and holds what is not yet saved."""

    name: str  # "worms" or "soups": what is counted, and which lock is held.
    unit: str  # "steps" or "soups": the unit of `Progress.work`.
    parameters: dict[str, Any]  # Recorded with the run, as JSON.

    def start(self) -> None:
        """Read what is left to do. Called once, when no other run of this job can write."""

    def next_task(self) -> Any:
        """A Task, or None if there is none now. The run ends when none is in flight either.

        A task with `bulky = True` is never queued behind another: it waits for an idle worker.
        """

    def accept(self, task: Any, result: Any) -> None:
        """Take a result, which is partial if the task saw `Context.stopping()`."""

    def skip(self, task: Any) -> None:
        """The task failed again and again. Do not offer it again in this run."""

    def flush(self, run_id: int) -> None:
        """Save all that was accepted since the last flush, in one idempotent transaction."""

    def progress(self) -> Progress: ...
