"""Showing that a pattern grows for ever, by the same amount in every period.

Such a pattern is *nodes*, each of which repeats with its own shift, and *wires* between them, each
of which gains a segment in every period. A rake, its ash and its stream of gliders:

    ash  o  o  o  o  o  o  rake ->
                         '
                      '
                   '
             first glider

All is guessed from two states a period apart, and then checked. docs/life-growth.md has the proof.
"""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from wormery.search.life.board import Cells
from wormery.search.life.census.grouping import NONE, find_near, within
from wormery.search.life.deciders.growth_census import Structure, Wire, census_of_growth
from wormery.search.life.deciders.separation import Part, stay_apart
from wormery.search.life.deciders.stall import Stall, Verdict
from wormery.search.life.deciders.trials import least_period
from wormery.search.life.patterns.cells import among, pack
from wormery.search.life.polling import poll
from wormery.search.life.simulation.plane import CENTRE, live_cells
from wormery.search.life.simulation.repeats import REACHED

PERIODS_SO_FAR = 8  # No wire could be long enough for the proof in fewer.
MOST_MULTIPLES = 12  # of the population's period, that the pattern's may be
MAX_PERIOD = 4096
MAX_NODES = 32
MAX_CELLS = 1 << 20

_SURROUNDINGS = np.concatenate([within(3), -within(3)])  # Each has a bit of a 64-bit number.


def find_linear_growth(stall: Stall) -> Verdict | None:
    universe = stall.universe
    periods, start = _likely_periods(stall), universe.generation
    if not periods or len(before := universe.cells()) > MAX_CELLS:
        return None
    looks = _looks(before)
    for period in periods:
        if universe.run_until(start + period) != REACHED:
            return None
        now = universe.cells()
        if found := _nodes(before, looks, now, period):
            shifts, carried = found
            places = CENTRE + shifts * (start / period)
            wires = list(_wires(before, shifts, places, carried))
            structure = Structure(
                period, _cells_of_nodes(before, wires, places, carried), shifts, wires
            )
            if grows_for_ever(before, now, structure):
                census = census_of_growth(stall, structure)
                return Verdict("grows", census) if census else None
    return None


def _likely_periods(stall: Stall) -> range:
    """The population repeats, but for a gain, with the pattern's period or a part of it."""
    universe = stall.universe
    longest = min(universe.generation // PERIODS_SO_FAR, MAX_PERIOD, stall.affordable)
    counts = stall.scratch.populations(live_cells(universe.plane), 3 * longest)
    period = least_period(counts, of_gains=True)
    if not period or counts[period:][-period:].sum() <= counts[:-period][-period:].sum():
        return range(0)
    period = math.lcm(2, period, *{ship.orbit.period for ship in universe.ship_kinds.in_flight()})
    return range(period, min(longest, MOST_MULTIPLES * period) + 1, period)


def _looks(cells: Cells) -> NDArray[np.int64]:
    """For each cell, a number that says which of the cells round it are alive."""
    return (1 << np.arange(len(_SURROUNDINGS))) @ (find_near(cells, _SURROUNDINGS, cells) != NONE)


def _nodes(
    before: Cells, looks: NDArray[np.int64], now: Cells, period: int
) -> tuple[Cells, NDArray[np.bool_]] | None:
    """Shifts that bring every cell from one that looked the same, and what each carries."""
    looks_now = _looks(now)
    kinds, counts = np.unique(looks, return_counts=True)
    if not among(looks_now, kinds).all():
        return None
    rarity = counts[kinds.searchsorted(looks_now)]

    def arrivals(shift: Cells) -> NDArray[np.int64]:
        """Where each cell is among those of `now`, or NONE."""
        [found] = find_near(before, shift[None], now)
        return np.where(looks_now[found] == looks, found, NONE)

    def merit(shift: Cells) -> tuple[int, int]:
        found = arrivals(shift)
        return np.append(unexplained, False)[found].sum(), (found != NONE).sum()

    shifts, carried, unexplained = [np.zeros(2, np.int64)], [], np.ones(len(now), bool)
    while len(shifts) <= MAX_NODES:
        found = arrivals(shifts[-1])
        carried.append(found != NONE)
        unexplained[found[found != NONE]] = False
        if not unexplained.any():
            return np.array(shifts), np.array(carried)
        cell = np.flatnonzero(unexplained)[rarity[unexplained].argmin()]
        choices = now[cell] - before[looks == looks_now[cell]]
        if not len(choices := choices[abs(choices).max(axis=1) <= period]):
            break
        shifts.append(max(choices, key=merit))
    return None


def _wires(
    cells: Cells, shifts: Cells, places: NDArray[np.float64], carried: NDArray[np.bool_]
) -> Iterator[Wire]:
    """A wire lies between its nodes. Both carry its cells, and no node between them does."""
    keys = pack(cells)
    for tail, head in combinations(range(len(shifts)), 2):
        poll()
        step, offsets = shifts[head] - shifts[tail], shifts - shifts[tail]
        on_the_way = (offsets @ step > 0) & (offsets @ step < step @ step)
        on_the_way &= offsets[:, 0] * step[1] == offsets[:, 1] * step[0]
        shared = cells[carried[tail] & carried[head] & ~carried[on_the_way].any(axis=0)]
        shared = shared[
            (shared @ step > places[tail] @ step) & (shared @ step < places[head] @ step)
        ]
        if not len(shared):
            continue
        along = shared @ step
        middle = shared[(along - np.sort(along)[len(along) // 2]) // (step @ step) == 0]
        copies = [0, 0]
        for end, sign in enumerate((-1, 1)):
            while among(pack(middle + sign * (copies[end] + 1) * step), keys).all():
                copies[end] += 1
        # Were few of its cells shared, it would be another wire, in line with some ash by chance.
        if sum(copies) >= 2 and 2 * len(shared) > sum(copies) * len(middle):
            half = sum(copies) // 2
            segment = middle + (half - copies[0]) * step
            yield Wire(tail, head, step, segment, half, sum(copies) - half)


def _cells_of_nodes(
    cells: Cells, wires: list[Wire], places: NDArray[np.float64], carried: NDArray[np.bool_]
) -> list[Cells]:
    """A cell that is in no wire goes to the nearest node that carries it."""
    wired = [wire.copies(-wire.behind, wire.ahead) for wire in wires]
    is_free = ~np.isin(pack(cells), pack(np.concatenate([cells[:0], *wired])))
    distances = abs(cells[is_free] - places[:, None]).sum(axis=2)
    owners = np.where(carried[:, is_free], distances, np.inf).argmin(axis=0)
    return [cells[is_free][owners == node] for node in range(len(places))]


def grows_for_ever(before: Cells, now: Cells, structure: Structure) -> bool:
    """The proof's conditions, given that `before` becomes `now` in one period."""
    period, nodes, shifts, wires = structure
    parts = [Part(cells, shifts[[node]], frozenset([node])) for node, cells in enumerate(nodes)]
    for number, wire in enumerate(wires, len(nodes)):
        if wire.reach() <= 2 * period:
            return False
        parts += [
            Part(
                wire.copies(-wire.behind, -1), shifts[[wire.tail]], frozenset([number, wire.tail])
            ),
            Part(wire.segment, shifts[[wire.tail, wire.head]], frozenset([number])),
            Part(wire.copies(1, wire.ahead), shifts[[wire.head]], frozenset([number, wire.head])),
        ]

    def keys_after(periods: int) -> NDArray[np.int64]:
        moved = [part.cells + periods * shift for part in parts for shift in part.shifts]
        return np.unique(pack(np.concatenate(moved)))

    return bool(
        wires
        and abs(shifts).max() <= period
        and np.array_equal(keys_after(0), pack(before))
        and np.array_equal(keys_after(1), pack(now))
        and stay_apart(parts, 2 * period)
    )
