"""Cutting the soups that are left into tasks of the right length."""

from collections import deque
from dataclasses import dataclass, field

from wormery.search.life.soups.ranges import Ranges, size

FIRST_BATCH_CELLS = 1 << 12  # before the speed is known: 16 soups of 16x16, which may all explode
GROWTH = 16  # the most that a batch exceeds the largest one timed so far
SHORTEST_BATCH = 0.03  # seconds, at the end of a run
USUAL_BATCH = 0.5
LONGEST_BATCH = 10.0
BATCHES_A_SECOND = 100  # with `--keep notable`, batches lengthen so that no more arrive
MAX_ROWS = 20_000  # in one result


@dataclass
class Lane:
    """The soups that wait, and how fast the workers have been."""

    to_do: deque[range] = field(default_factory=deque)
    in_flight: int = 0
    largest: int = 0
    seconds_a_soup: float = 0.0

    def put_back(self, spans: Ranges) -> None:
        self.to_do.extendleft(filter(None, reversed(spans)))

    def batch_size(self, cells: int, listed: bool) -> int:
        if not self.largest:
            return max(1, FIRST_BATCH_CELLS // cells)
        seconds = USUAL_BATCH
        if not listed:
            seconds = min(max(2 * USUAL_BATCH, self.in_flight / BATCHES_A_SECOND), LONGEST_BATCH)
        fair_share = size(self.to_do) * self.seconds_a_soup / (self.in_flight + 1)
        soups = max(SHORTEST_BATCH, min(seconds, fair_share)) / self.seconds_a_soup
        return max(1, int(min(soups, GROWTH * self.largest, MAX_ROWS if listed else soups)))
