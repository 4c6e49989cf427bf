"""Several families as one job. They take turns, so that a stop leaves them level."""

from collections.abc import Sequence
from statistics import fmean

from wormery.scripts.jobs.job import Progress
from wormery.scripts.jobs.soups.job import SoupJob
from wormery.search.life.soups.task import SoupResult, SoupTask

# A turn is the larger of these. Shorter ones would spend their time on saving.
TURN_SECONDS = 0.04  # for the average family
TURN_SHARE = 1 / 32  # of the soups so far
FIRST_TURN, EARLY_SHARE = 64, 1 / 4  # These bound the first few, for the sake of short runs.


class Sweep:
    name = unit = "soups"

    def __init__(self, jobs: Sequence[SoupJob]) -> None:
        self._jobs = jobs
        self._owners: dict[SoupTask, SoupJob] = {}
        self.parameters = {"families": [job.parameters for job in jobs]}

    def start(self) -> None:
        for job in self._jobs:
            job.start()

    def next_task(self) -> SoupTask | None:
        """Of the family that is furthest behind."""
        timed = [job.seconds_a_soup for job in self._jobs if job.seconds_a_soup]
        by_time = TURN_SECONDS / fmean(timed) if timed else 1
        for job in sorted(self._jobs, key=lambda job: job.next_number):
            early = min(by_time, max(FIRST_TURN, EARLY_SHARE * job.next_number))
            if task := job.next_task(int(max(1, early, TURN_SHARE * job.next_number))):
                self._owners[task] = job
                return task
        return None

    def accept(self, task: SoupTask, result: SoupResult) -> None:
        self._owners.pop(task).accept(task, result)

    def skip(self, task: SoupTask) -> None:
        self._owners.pop(task).skip(task)

    def flush(self, run_id: int) -> None:
        for job in self._jobs:
            job.flush(run_id)

    def progress(self) -> Progress:
        parts = [job.progress() for job in self._jobs]
        done = sum(part.done for part in parts)
        total = None if parts[0].total is None else sum(part.total or 0 for part in parts)
        return Progress(done, total, done, sum(part.before for part in parts))
