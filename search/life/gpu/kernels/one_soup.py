"""One soup on a small plane, from its bits to its row of results."""

from typing import Any

from wormery.search.kernels import helper
from wormery.search.life.batch_kernels import run_and_count
from wormery.search.life.gpu.kernels.layouts import (
    COUNT_BITS,
    FINAL_POPULATION,
    FIRST_ENTRY,
    INITIAL_POPULATION,
    KINDS_FOUND,
    LIFESPAN,
    NO_SOURCE,
    SOURCES,
)
from wormery.search.life.results import UNKNOWN
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import LANES, full_rows, store
from wormery.search.life.simulation.lifespan import find_lifespan
from wormery.search.life.simulation.plane import Plane
from wormery.search.life.simulation.stepping import place_soup


@helper
def settle_soup(launch: Any, plane: Plane, rule: LifeRule, index: int) -> None:
    """The lifespan is UNKNOWN if the soup is left to the CPU."""
    order, result = launch.order, launch.results[index]
    _spread_bits(launch, plane, index)
    soup = plane.soup[: order.rows, : order.cols]
    plane.fuel, plane.patience = order.fuel, order.patience
    result[INITIAL_POPULATION] = place_soup(plane, soup)
    result[LIFESPAN] = UNKNOWN
    if not run_and_count(plane, rule, launch.clusters, soup):
        return
    result[KINDS_FOUND] = plane.found_count
    for i in range(plane.found_count):
        if plane.found[i, 1] >> COUNT_BITS:
            return
        result[FIRST_ENTRY + i] = plane.found[i, 0] << COUNT_BITS | plane.found[i, 1]
    result[LIFESPAN], result[FINAL_POPULATION] = find_lifespan(plane, rule)


@helper
def _spread_bits(launch: Any, plane: Plane, index: int) -> None:
    order = launch.order
    first_word = index * order.words_a_soup
    for y in range(order.rows):
        for left in range(0, order.cols, LANES):
            for lane in own_lanes():
                x, alive = left + lane, 0
                for i in range(SOURCES):
                    source = order.sources[y, x, i]
                    word = launch.bits[first_word + (max(source, 0) >> 5)]
                    alive |= word >> (~source & 31) & (source != NO_SOURCE)
                plane.soup[y, x] = alive
    store(plane.buffer, 0, full_rows(0))  # After a store, the lanes see each other's writes.


@helper
def own_lanes() -> Any:
    """Where a CPU does the work of every lane, each thread of a warp does one."""
    return range(LANES)
