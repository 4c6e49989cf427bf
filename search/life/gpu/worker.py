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
from wormery.search.life.engine import Figures, settle_batch, settle_with_help
from wormery.search.life.gpu.driver import DeviceError
from wormery.search.life.gpu.launcher import Launcher, free_seat
from wormery.search.life.gpu.orders import figures_of, most_soups, order_for_grids, order_for_soups
from wormery.search.life.results import UNKNOWN, Batch
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.soups.family import Family
from wormery.search.pools.shelf import Shelf

log = logging.getLogger(__name__)

Stopping = Callable[[], bool]

# At first a worker knows no clusters, and so has to finish every soup itself. A stop would lose
# the launch, so the size follows the time that its soups take on the CPU.
FIRST_LAUNCH = 512
QUICK, SLOW = 1.0, 3.0  # seconds
IDLE_SECONDS = 30  # after which a cluster's worker gives up its seat


@dataclass
class GpuHelp:
    launcher: Launcher | None  # None if this worker has no seat
    settled: int = 0  # soups, on the card
    _sizes: dict[Family, int] = field(default_factory=dict)
    _launched_at: float = 0.0

    def settle_soups(self, family: Family, numbers: range, stopping: Stopping) -> Batch:
        """The first few."""
        size = self._sizes.get(family, FIRST_LAUNCH)
        numbers = numbers[:size]

        def soups_at(places: Any) -> Grids:
            return family.grids(family.seeds((numbers.start + places).tolist()))

        fields = {"order": order_for_soups(family, numbers)}
        batch = self._settle(fields, soups_at, family.world, stopping)
        if (seconds := time.perf_counter() - self._launched_at) > SLOW:
            self._sizes[family] = max(1, len(numbers) // 2)
        elif seconds < QUICK:
            growth = 4 if seconds < QUICK / 2 else 2
            self._sizes[family] = min(max(size, growth * len(numbers)), most_soups(family))
        return batch

    def settle_grids(self, grids: Grids, board: Board, stopping: Stopping) -> Batch:
        """As `settle_batch` does, for up to a launch of small patterns."""
        if len(grids) < FIRST_LAUNCH:
            return settle_batch(grids, board, stopping)
        order, bits = order_for_grids(grids, board.rule)
        return self._settle({"order": order, "bits": bits}, grids.__getitem__, board, stopping)

    def _settle(
        self,
        fields: dict[str, Any],
        soups_at: Callable[..., Grids],
        board: Board,
        stopping: Stopping,
    ) -> Batch:
        def first_try(clusters: Any, ships: Any) -> Figures:
            assert self.launcher
            tables = {"clusters": clusters, "ships": ships}
            figures = figures_of(self.launcher.launch(board.rule, fields | tables, stopping))
            self.settled += int(np.count_nonzero(figures[0][:, 0] != UNKNOWN))
            self._launched_at = time.perf_counter()
            return figures

        return settle_with_help(first_try, soups_at, board, stopping)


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
