"""The back end that can finish any soup. It makes the rows too, to spare the single writer."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wormery.search.life.patterns.cells import among
from wormery.search.life.results import FATES, known, limit_names
from wormery.search.life.soups.ranges import union
from wormery.search.life.soups.tally import Tally
from wormery.search.life.soups.task import SoupResult, SoupTask, Source, notable_rows
from wormery.search.pools.task import Context

if TYPE_CHECKING:
    from wormery.search.life.running.settling import Settled


@dataclass(frozen=True)
class Cpu:
    def run(self, task: SoupTask, context: Context) -> SoupResult:
        from wormery.search.life.running.settling import (
            settle_parts,  # the parent does without Numba
        )

        started, source = time.perf_counter(), task.source
        tally, stop = Tally(), task.numbers.start
        rows: list[tuple[Any, ...]] = []

        def report(done_in_part: int) -> None:
            """A stop waits longer for a task that is known to hold finished soups."""
            context.report(tally.fates.total() + done_in_part)

        for part in settle_parts(source, task.numbers, context.stopping, report):
            tally.add(Tally.of(part.batch, part.numbers, part.weights))
            rows += _rows(part, source, None if task.listed else tally.notable())
            stop = part.stop
            report(0)
            if context.stopping() or time.perf_counter() - started > task.seconds:
                break
        if not task.listed:
            rows = notable_rows(rows, tally.notable(), source.kept_fates)
        tally.seconds = time.perf_counter() - started
        return SoupResult(union([range(task.numbers.start, stop)]), tally, rows, task.listed)


def _rows(part: "Settled", source: Source, notable: set[int] | None) -> Iterator[tuple[Any, ...]]:
    """With `notable`, only those that might be kept."""
    from wormery.search.life.census.text import census_texts

    batch = part.batch
    kept: NDArray[np.int64] = np.arange(len(batch))
    if notable is not None:
        by_fate = np.isin(FATES, source.kept_fates)[batch.fates]
        kept = np.flatnonzero(by_fate | among(part.numbers, np.array(sorted(notable), np.int64)))
    numbers = part.numbers[kept].tolist()
    return zip(
        numbers,
        source.seeds(numbers),
        np.array(FATES, object)[batch.fates[kept]].tolist(),
        known(batch.lifespans[kept]),
        batch.initial_populations[kept].tolist(),
        known(batch.final_populations[kept]),
        known(batch.periods[kept]),
        census_texts(batch, kept),
        limit_names(batch.limits[kept]),
        part.weights[kept].tolist(),
        strict=True,
    )
