"""What a launch is told."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wormery.search.life.board import Grids
from wormery.search.life.gpu.kernels import layouts
from wormery.search.life.gpu.kernels.layouts import NO_SOURCE, ORDER, SOURCES
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.plane import patience_with
from wormery.search.life.soups.family import Family

# Tile updates, after which a soup is left to the CPU, so that the launch can end.
FUEL = 60_000


class Order(NamedTuple):
    rule: LifeRule
    record: Any  # of ORDER
    bits: NDArray[np.uint32] | None = None  # of the soups, unless they are made from seeds
    listed: bool = True  # Every soup comes back. If not, only those that may be notable do.


def order_for_soups(family: Family, numbers: range, listed: bool) -> Order:
    order = _order(len(numbers), _sources(family), family.rows * family.cols, family.world.rule)
    root = np.frombuffer(family.root.encode(), np.uint8)
    order.first, order.root_length, order.root[: len(root)] = numbers.start, len(root), root
    order.hash = layouts.SHA_256 if family.is_catagolues else layouts.SHAKE_128
    order.threshold = family.threshold
    return Order(family.world.rule, order, listed=listed)


def order_for_grids(grids: Grids, rule: LifeRule) -> Order:
    count, rows, cols = grids.shape
    order = _order(count, np.arange(rows * cols).reshape(rows, cols, 1), rows * cols, rule)
    cells = np.pad(grids.reshape(count, -1), [(0, 0), (0, -rows * cols % 32)])
    return Order(rule, order, np.packbits(cells).view(">u4").astype(np.uint32))


def most_soups(family: Family) -> int:
    """In one launch."""
    return min(layouts.MAX_SOUPS, layouts.MAX_WORDS // _words(family.rows * family.cols))


def _words(cells: int) -> int:
    return -(-cells // 32)


def _order(count: int, sources: NDArray[Any], cells: int, rule: LifeRule) -> Any:
    order = np.zeros(1, ORDER).view(np.recarray)[0]
    order.rows, order.cols = rows, cols = sources.shape[:2]
    order.count, order.words_a_soup = count, _words(cells)
    order.fuel, order.patience = FUEL, patience_with(rule)
    order.sources[:] = NO_SOURCE
    order.sources[:rows, :cols] = sources
    return order


@lru_cache(maxsize=64)
def _sources(family: Family) -> NDArray[np.int16]:
    """For each cell of a soup, the random cells that make it alive. Each is tried alone."""
    cells = family.rows * family.cols
    alone = np.eye(cells, dtype=np.uint8).reshape(cells, family.rows, family.cols)
    sources = np.full((*family.shape, SOURCES), NO_SOURCE, np.int16)
    for source, y, x in np.argwhere(family.with_images(alone)).tolist():
        sources[y, x, sources[y, x].tolist().index(NO_SOURCE)] = source
    return sources
