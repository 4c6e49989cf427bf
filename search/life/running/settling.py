"""How the CPU runs each kind of source: a part at a time, in order, until it is stopped."""

import time
from collections.abc import Callable, Iterator
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wormery.search.life.board import CELLS_AT_ONCE
from wormery.search.life.engine import settle_batch, settle_in_batches
from wormery.search.life.exhaustive.classes import list_classes
from wormery.search.life.exhaustive.known_ends import known_ends
from wormery.search.life.results import Batch
from wormery.search.life.soups.collection import Members
from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.task import Source

Stopping = Callable[[], bool]
Report = Callable[[int], None]  # may be told how many patterns of the next part are done

SOUPS_AT_ONCE = 1 << 13
# A stop loses the classes in hand, and one may take nanoseconds or seconds. So parts start small.
FEWEST_CLASSES, MOST_CLASSES = 64, 1 << 15
QUICK = 0.1  # seconds, for a part after which the next is larger


class Settled(NamedTuple):
    """A pattern counts `weight` times in the totals, so it may stand for numbers left out."""

    batch: Batch
    numbers: NDArray[np.int64]  # rising
    weights: NDArray[np.int64]
    stop: int  # the first number that is not dealt with

    @classmethod
    def in_turn(cls, batch: Batch, start: int) -> "Settled":
        """Consecutive numbers, each of which counts once."""
        stop = start + len(batch)
        return cls(batch, np.arange(start, stop), np.ones(len(batch), np.int64), stop)


def settle_parts(
    source: Source, numbers: range, stopping: Stopping, report: Report
) -> Iterator[Settled]:
    if isinstance(source, Members):
        return _members(source, numbers, stopping, report)
    if isinstance(source, EveryPattern):
        return _classes(source, numbers, stopping)
    return _random_soups(source, numbers, stopping, report)


def _random_soups(
    family: Family, numbers: range, stopping: Stopping, report: Report
) -> Iterator[Settled]:
    at_once = max(1, min(SOUPS_AT_ONCE, CELLS_AT_ONCE // prod(family.shape)))
    while numbers and not stopping():
        grids = family.grids(family.seeds(numbers[:at_once]))
        batch = settle_batch(grids, family.world, stopping, report)
        yield Settled.in_turn(batch, numbers.start)
        numbers = numbers[len(batch) :]


def _classes(family: EveryPattern, numbers: range, stopping: Stopping) -> Iterator[Settled]:
    size, at_once = (family.rows, family.cols), FEWEST_CLASSES
    while numbers:
        started = time.perf_counter()
        least, sizes, stop = list_classes(family.board, *size, numbers, at_once)
        batch = known_ends(family.world).settle(least, *size, stopping)
        if len(batch) < len(least):
            return
        is_quick = time.perf_counter() - started < QUICK
        at_once = min(4 * at_once, MOST_CLASSES) if is_quick else max(1, at_once // 2)
        numbers = range(stop, numbers.stop)
        yield Settled(batch, least, sizes, stop)


def _members(
    source: Members, numbers: range, stopping: Stopping, report: Report
) -> Iterator[Settled]:
    start = numbers.start
    patterns = (source.members[number - source.first].cells() for number in numbers)
    for batch in settle_in_batches(patterns, source.family.world, stopping, report):
        yield Settled.in_turn(batch, start)
        start += len(batch)
