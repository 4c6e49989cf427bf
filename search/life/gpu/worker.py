"""A worker's use of a GPU: launch many soups, and finish on the CPU the few that it leaves."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wormery.search.life.board import Board, Grids
from wormery.search.life.census.text import census_texts
from wormery.search.life.engine import finish_batch, lessons_of, settle_batch
from wormery.search.life.gpu.driver import DeviceError
from wormery.search.life.gpu.kernels.layouts import CHECKED
from wormery.search.life.gpu.launcher import Launcher, free_seat
from wormery.search.life.gpu.launches import Answer, launch
from wormery.search.life.gpu.orders import Order, most_soups, order_for_grids, order_for_soups
from wormery.search.life.gpu.reach import SMALLEST_LAUNCH
from wormery.search.life.results import UNKNOWN, Batch
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.tally import Settled
from wormery.search.pools.shelf import Shelf

log = logging.getLogger(__name__)

Stopping = Callable[[], bool]

# At first a worker knows no clusters, and so has to finish every soup itself. A stop loses a
# launch that the card has added up, so the size follows the time that its soups take on the CPU.
QUICK, SLOW = 1.5, 4.0  # seconds
CARD_WEIGHT = 4  # Its time counts for more: it cannot be interrupted, and it may drive a screen.
FEWEST_ADDED_UP = 4096  # Of fewer soups, many would come back in any case.
IDLE_SECONDS = 30  # after which a cluster's worker gives up its seat


@dataclass
class GpuHelp:
    launcher: Launcher | None  # None if this worker has no seat
    settled: int = 0  # soups, on the card
    _sizes: dict[Family, int] = field(default_factory=dict)

    def settle_soups(
        self, family: Family, numbers: range, listed: bool, stopping: Stopping
    ) -> Settled | None:
        """The first few, or None if it was stopped too soon."""
        size = self._sizes.get(family, SMALLEST_LAUNCH)
        numbers = numbers[:size]
        order = order_for_soups(family, numbers, listed or len(numbers) < FEWEST_ADDED_UP)
        if not (answer := self._launch(order, family.world, stopping)):
            return None
        started, returned = time.perf_counter(), numbers.start + answer.places

        def soups_at(places: Any) -> Grids:
            return family.grids(family.seeds(returned[places].tolist()))

        batch = self._finish(answer, soups_at, family.world, stopping)
        seconds = max(time.perf_counter() - started, CARD_WEIGHT * answer.seconds)
        if seconds > SLOW:
            self._sizes[family] = max(SMALLEST_LAUNCH, len(numbers) // 2)
        elif seconds < QUICK:
            growth = 4 if seconds < QUICK / 2 else 2
            self._sizes[family] = min(max(size, growth * len(numbers)), most_soups(family))
        if not answer.others.fates:
            return Settled.in_turn(batch, numbers.start)
        if len(batch) < len(returned):
            return None  # The totals of a launch cannot be cut short.
        return Settled(batch, returned, np.ones_like(returned), numbers.stop, answer.others)

    def settle_grids(self, grids: Grids, board: Board, stopping: Stopping) -> Batch:
        """As `settle_batch` does, for up to a launch of small patterns."""
        if len(grids) < SMALLEST_LAUNCH:
            return settle_batch(grids, board, stopping)
        answer = self._launch(order_for_grids(grids, board.rule), board, stopping)
        return self._finish(answer, grids.__getitem__, board, stopping) if answer else Batch.of([])

    def _launch(self, order: Order, board: Board, stopping: Stopping) -> Answer | None:
        assert self.launcher
        return launch(self.launcher, order, lessons_of(board), stopping)

    def _finish(
        self, answer: Answer, soups_at: Callable[..., Grids], board: Board, stopping: Stopping
    ) -> Batch:
        on_card = np.flatnonzero(answer.figures[0][:, 0] != UNKNOWN)
        self.settled += len(on_card) + answer.others.fates.total()
        batch = finish_batch(answer.figures, soups_at, board, stopping)
        checked = on_card[on_card < len(batch)][:CHECKED]
        again = settle_batch(soups_at(checked), board)
        if _summary(batch, checked) != _summary(again, np.arange(len(again))):
            raise DeviceError("a result of its own differs from the CPU's")
        return batch


def _summary(batch: Batch, soups: Any) -> list[Any]:
    figures = batch.lifespans, batch.initial_populations, batch.final_populations
    return [census_texts(batch, soups), *(each[soups].tolist() for each in figures)]


class _Kept(threading.local):
    """Each thread has its own, since a Dask worker may run several tasks at once."""

    def __init__(self) -> None:
        self.shelf = Shelf[GpuHelp](IDLE_SECONDS)


_kept = _Kept()


@contextmanager
def gpu_help(rule: LifeRule, insisting: bool) -> Iterator[GpuHelp | None]:
    """None if this worker must do without. A fault of the card is logged, and ends the block."""
    kept = _kept.shelf.take("gpu") or GpuHelp(_take_seat(rule, insisting))
    try:
        kept.settled = 0
        yield kept if kept.launcher else None
    except DeviceError as error:
        log.warning("The GPU failed (%s), so this worker goes on without it.", error)
        kept.launcher = None
    finally:
        _kept.shelf.keep("gpu", kept)


def _take_seat(rule: LifeRule, insisting: bool) -> Launcher | None:
    is_first = insisting
    try:
        if not (found := free_seat()):
            return None
        card, seat, number = found
        is_first = number == 0
        launcher = Launcher(card, seat, rule)
    except (DeviceError, OSError) as error:
        level = logging.WARNING if is_first else logging.DEBUG
        log.log(level, "A worker cannot use a GPU (%s), so it uses its CPU.", error)
        return None
    if is_first:
        log.info("Using GPU %d, %s.", card.number, card.name)
    return launcher
