"""A worker's share of a soup run. Rows are made here, to spare the single writer."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from wormery.search.life.family import Family
from wormery.search.life.results import CAPPED, FATES, UNKNOWN, Batch
from wormery.search.soup_tally import Tally
from wormery.search.task import Context

CELLS_AT_ONCE = 1 << 21  # bounds a task's memory: 8,192 soups of 16x16
SOUPS_AT_ONCE = 1 << 13

# number, seed, fate, lifespan, initial population, final population, period, census
Row = tuple[int, str, str, int | None, int, int | None, int | None, str]


@dataclass(frozen=True)
class SoupResult:
    numbers: range  # the soups done: the start of the task's, if it was stopped
    tally: Tally
    rows: list[Row]
    listed: bool  # every soup has a row; otherwise only the notable and the capped


@dataclass(frozen=True)
class SoupTask:
    family: Family
    numbers: range
    listed: bool

    def __str__(self) -> str:
        return f"soups {self.family.seed(self.numbers[0])} to {self.family.seed(self.numbers[-1])}"

    def run(self, context: Context) -> SoupResult:
        from wormery.search.life.engine import settle_batch  # the parent does without Numba

        started = time.perf_counter()
        at_once = max(1, min(SOUPS_AT_ONCE, CELLS_AT_ONCE // prod(self.family.shape)))
        tally, done = Tally(), 0
        rows: list[Row] = []

        def report(done_in_batch: int) -> None:
            """A stop waits longer for a task that is known to hold finished soups."""
            context.report(done + done_in_batch)

        while done < len(self.numbers) and not context.stopping():
            numbers = self.numbers[done : done + at_once]
            seeds = self.family.seeds(numbers)
            grids = self.family.grids(seeds)
            batch = settle_batch(grids, self.family.world, context.stopping, report)
            tally.add(Tally.of(batch, numbers.start))
            rows += _rows(batch, numbers.start, seeds, self._kept(batch, numbers.start, tally))
            done += len(batch)
            context.report(done)
        if not self.listed:
            notable = tally.notable()
            rows = [row for row in rows if row[0] in notable or row[2] == FATES[CAPPED]]
        tally.seconds = time.perf_counter() - started
        return SoupResult(self.numbers[:done], tally, rows, self.listed)

    def _kept(self, batch: Batch, first: int, tally: Tally) -> np.ndarray:
        """The indices of the soups that may need a row."""
        if self.listed:
            return np.arange(len(batch))
        kept = batch.fates == CAPPED
        kept[[number - first for number in tally.notable() if number >= first]] = True
        return np.flatnonzero(kept)


def _rows(batch: Batch, first: int, seeds: Sequence[str], kept: np.ndarray) -> list[Row]:
    def known(values: np.ndarray) -> list[int | None]:
        return [None if value == UNKNOWN else value for value in values[kept].tolist()]

    censuses, indices = batch.census_texts(), kept.tolist()
    columns = zip(
        (kept + first).tolist(),
        [seeds[index] for index in indices],
        [FATES[fate] for fate in batch.fates[kept].tolist()],
        known(batch.lifespans),
        batch.initial_populations[kept].tolist(),
        known(batch.final_populations),
        known(batch.periods),
        [censuses[index] for index in indices],
        strict=True,
    )
    return list(columns)
