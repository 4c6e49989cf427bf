"""The soup run: which soups to hand out next, and saving what comes back."""

import shlex
from collections import deque
from dataclasses import asdict, replace
from math import prod

from sqlalchemy.orm import Session

from wormery.scripts.job import Progress
from wormery.search.errors import BadInput
from wormery.search.life.family import MAX_ROOT_LENGTH, MAX_SOUPS, Family
from wormery.search.soup_task import SoupResult, SoupTask
from wormery.store.database import Database
from wormery.store.soup_ranges import Coverage, read_coverage, size, without
from wormery.store.soup_saving import claim_family, save_results
from wormery.store.soups import families

FIRST_BATCH_CELLS = 1 << 16  # before the speed is known: 256 soups of 16x16
GROWTH = 16  # the most that a batch exceeds the largest one timed so far
SHORTEST_BATCH = 0.03  # seconds, at the end of a run
USUAL_BATCH = 0.5
LONGEST_BATCH = 10.0
BATCHES_A_SECOND = 100  # with `--keep notable`, batches lengthen so that no more arrive
MAX_ROWS = 20_000  # in one result


class SoupJob:
    name = unit = "soups"

    def __init__(self, database: Database, family: Family, count: int | None, keep: str) -> None:
        """With no `count`, the job runs soups that are not yet counted until it is stopped."""
        self.database = database
        self.family = family
        self.count = count
        self.listed = keep == "all"
        self.parameters = {**asdict(family), "count": count, "keep": keep}
        self.done = 0
        self._total = 0
        self._to_do: deque[range] = deque()
        self._unsaved: list[SoupResult] = []
        self._in_flight = 0
        self._largest = 0
        self._seconds_a_soup = 0.0

    def start(self) -> None:
        def coverage_of_family(session: Session) -> Coverage:
            _refuse_overlap(self.family, families(session))
            return read_coverage(session, claim_family(session, self.family))

        coverage = self.database.write(coverage_of_family)
        if self.count is None:
            self._to_do.extend(without([range(MAX_SOUPS)], coverage.counted))
        else:
            self._to_do.extend(coverage.to_do(range(self.count), self.listed))
        self._total = size(self._to_do)

    def next_task(self) -> SoupTask | None:
        if not self._to_do:
            return None
        soups = self._batch_size()
        span = self._to_do.popleft()
        self._put_back([span[soups:]])
        self._in_flight += 1
        return SoupTask(self.family, span[:soups], self.listed)

    def _batch_size(self) -> int:
        if not self._largest:
            return max(1, FIRST_BATCH_CELLS // prod(self.family.shape))
        seconds = USUAL_BATCH
        if not self.listed:
            seconds = min(max(2 * USUAL_BATCH, self._in_flight / BATCHES_A_SECOND), LONGEST_BATCH)
        fair_share = size(self._to_do) * self._seconds_a_soup / (self._in_flight + 1)
        soups = max(SHORTEST_BATCH, min(seconds, fair_share)) / self._seconds_a_soup
        return max(1, int(min(soups, GROWTH * self._largest, MAX_ROWS if self.listed else soups)))

    def accept(self, task: SoupTask, result: SoupResult) -> None:
        self._in_flight -= 1
        self._put_back([task.numbers[len(result.numbers) :]])
        if not result.numbers:
            return
        self._unsaved.append(result)
        self.done += len(result.numbers)
        self._largest = max(self._largest, len(result.numbers))
        self._seconds_a_soup = result.tally.seconds / len(result.numbers)

    def skip(self, task: SoupTask) -> None:
        self._in_flight -= 1

    def flush(self, run_id: int) -> None:
        if not self._unsaved:
            return
        saved = self.database.write(
            lambda session: save_results(session, self.family, self._unsaved)
        )
        for result in self._unsaved:
            left_out = saved.to_do(result.numbers, self.listed)
            self._put_back(left_out)
            self.done -= size(left_out)
        self._unsaved = []

    def _put_back(self, spans: list[range]) -> None:
        self._to_do.extendleft(filter(None, reversed(spans)))

    def progress(self) -> Progress:
        return Progress(self.done, None if self.count is None else self._total, self.done)


def _refuse_overlap(family: Family, stored: list[Family]) -> None:
    """A family that is stored already carries on, whatever it overlaps."""
    if family in stored or not (other := next(filter(family.overlaps, stored), None)):
        return
    # A root that ends in no digit overlaps only those that add digits to it.
    start = family.root[: MAX_ROOT_LENGTH - 10]
    endings = ["-", *(f"-{number}-" for number in range(len(stored)))]
    offers = (replace(family, root=start + ending) for ending in endings)
    free = next(offer for offer in offers if not any(map(offer.overlaps, stored)))
    shared = max(family.root, other.root, key=len) + "0"
    raise BadInput(
        f"Root {family.root!r} shares seeds, such as {shared}, with the stored root "
        f"{other.root!r}, so their soups would repeat. Use --root {shlex.quote(free.root)}"
    )
