"""The progress bar of a batch run."""

import time
from collections import deque

from tqdm import tqdm

from wormery.scripts.jobs.job import Job
from wormery.scripts.output.progress import progress_bar
from wormery.scripts.output.wording import duration
from wormery.search.pools.pool import Pool

REFRESH_SECONDS = 0.1
RATE_SAMPLES = 30
WITH_TOTAL = "{percentage:3.0f}%|{bar}| {n:,}/{total:,} {unit} [{elapsed}{postfix}]"
WITHOUT_TOTAL = "{n:,} {unit} [{elapsed}{postfix}]"


class ProgressBar:
    def __init__(self, job: Job, pool: Pool, quiet: bool) -> None:
        self._job, self._pool = job, pool
        self._samples = deque([(time.monotonic(), 0)], maxlen=RATE_SAMPLES)  # Times and work.
        self._first = self._samples[0]
        self._bar = progress_bar(
            quiet=quiet, unit=job.name, dynamic_ncols=True, bar_format=WITHOUT_TOTAL
        )

    def refresh(self) -> None:
        now = time.monotonic()
        if self._bar.disable or now - self._samples[-1][0] < REFRESH_SECONDS:
            return
        progress, activity = self._job.progress(), self._pool.activity()
        unfinished = sum(task.done for task in activity)
        work = progress.work + unfinished
        then, work_then = self._samples[0]
        self._samples.append((now, work))

        unit = self._job.unit
        notes = [f"{_short(max(0, work - work_then) / (now - then))} {unit}/s"]
        if unit == self._job.name:
            self._bar.n = progress.before + progress.done + unfinished
            notes += self._time_left(now, work, progress.total)
        else:
            self._bar.n = progress.done
            notes.insert(0, f"{_short(work)} {unit}")
        notes += [task.note for task in activity if task.note][:1]
        self._bar.total = progress.total and progress.before + progress.total
        self._bar.bar_format = WITH_TOTAL if progress.total else WITHOUT_TOTAL
        self._bar.set_postfix_str(", ".join(notes))

    def _time_left(self, now: float, done: int, total: int | None) -> list[str]:
        """At the speed since the first work was done, which leaves out the start-up."""
        if not self._first[1]:
            self._first = now, done
        since, done_then = self._first
        if not total or done <= done_then:
            return []
        return [f"{duration(max(0, total - done) * (now - since) / (done - done_then))} left"]

    def close(self) -> None:
        self._bar.close()


def _short(number: float) -> str:
    return tqdm.format_sizeof(number) if number < 1e15 else f"{number:.2e}"
