"""Estimating when the first fault comes, by opening the blocks that the laps reach first.

Times are floats, and a block that has been met in the same way before is passed over. So the
estimate may be too late. Painting then finds the fault, and the jump is made shorter.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uintp
from numpy.typing import NDArray

from wormery.search.kernels import helper, kernel
from wormery.search.worms.engines.deep.arena.blocks import Words
from wormery.search.worms.engines.deep.jumps import painting, stencils
from wormery.search.worms.engines.deep.jumps.members import ACROSS, DOWN, MOST, SINCE, Members
from wormery.search.worms.engines.deep.jumps.painting import KEY, PAINTED, Canvas
from wormery.search.worms.engines.deep.jumps.stencils import END, FAMILY, FIRST, HEIGHT, Stencils
from wormery.search.worms.engines.tree import BRANCH, CHILDREN, LEAF

Floats = NDArray[np.float64]

# Times that differ by less than this share may differ only by rounding.
BLUR = 2.0**-42


class Scout(NamedTuple):
    """A heap of pairs, soonest first. An item is a pair, and where its entries' `times` begin."""

    heap_times: Floats
    heap_items: Words
    times: Floats
    met_at: Floats


@helper
def _push(scout: Scout, size: int, time: float, item: int) -> None:
    at = size
    while at:
        parent = (at - 1) // 2
        if scout.heap_times[uintp(parent)] <= time:
            break
        scout.heap_times[uintp(at)] = scout.heap_times[uintp(parent)]
        scout.heap_items[uintp(at)] = scout.heap_items[uintp(parent)]
        at = parent
    scout.heap_times[uintp(at)], scout.heap_items[uintp(at)] = time, item


@helper
def _drop_first(scout: Scout, last: int) -> None:
    at = 0
    while 2 * at + 1 < last:
        child = 2 * at + 1
        child += scout.heap_times[uintp(child + 1)] < scout.heap_times[uintp(child)]
        if scout.heap_times[uintp(child)] >= scout.heap_times[uintp(last)]:
            break
        scout.heap_times[uintp(at)] = scout.heap_times[uintp(child)]
        scout.heap_items[uintp(at)] = scout.heap_items[uintp(child)]
        at = child
    scout.heap_times[uintp(at)] = scout.heap_times[uintp(last)]
    scout.heap_items[uintp(at)] = scout.heap_items[uintp(last)]


@helper
def _draft_times(
    s: Stencils, m: Members, stencil: int, child: int, old: Floats, new: Floats, unit: float
) -> float:
    """Each entry's uncut time in a child. Returns a time before which no visit comes there."""
    row = s.rows[uintp(stencil)]
    inner = s.rows[uintp(row[stencils.CHILD + child])]
    soonest, parent = np.inf, 0
    for i in range(inner[END] - inner[FIRST]):
        number = s.entries[uintp(inner[FIRST] + i), FAMILY]
        while s.entries[uintp(row[FIRST] + parent), FAMILY] != number:
            parent += 1
        family, level = m.families[uintp(number)], s.levels[uintp(inner[HEIGHT]), uintp(number)]
        new[uintp(i)] = time = stencils.in_child(old[uintp(parent)], family, level, SINCE, child)
        time += LEAF * (min(family[ACROSS + SINCE], 0) + min(family[DOWN + SINCE], 0))
        soonest = min(soonest, time * unit - family[MOST + SINCE])
    return soonest


@kernel
def first_fault(
    c: Canvas, s: Stencils, m: Members, scout: Scout, root: int, stencil: int, limit: float
) -> tuple[float, bool]:
    """Its time, or `limit`, and whether there was room to finish. If not, how far it got."""
    used = len(m.families)
    for i in range(used):
        scout.times[i] = s.entries[s.rows[stencil, FIRST] + i, stencils.TIME]
    pair = painting.pair_of(c, root, stencil)
    scout.met_at[pair] = -np.inf
    scout.heap_times[0], scout.heap_items[0] = -np.inf, pair << 32
    size = 1
    while size and scout.heap_times[0] < limit * (1 - BLUR):
        time, (pair, start) = scout.heap_times[0], divmod(scout.heap_items[0], 1 << 32)
        size -= 1
        _drop_first(scout, size)
        if time > scout.met_at[uintp(pair)]:
            continue
        stencil, block = divmod(c.pairs[uintp(pair), KEY], 1 << 32)
        row, times = s.rows[uintp(stencil)], scout.times[start:]
        if not painting.has_room(c):
            return time, False
        if not row[HEIGHT]:
            painted, fault = painting.paint_leaf(c, s, m, block, stencil, times)
            c.pairs[uintp(pair), PAINTED], limit = painted + 1, min(limit, fault)
            continue
        if (
            size + CHILDREN >= len(scout.heap_times)
            or used + CHILDREN * (row[END] - row[FIRST]) > len(scout.times)
            or not stencils.split(s, m, stencil)
        ):
            return time, False
        unit = float(BRANCH) ** (row[HEIGHT] - 1)
        for child in range(CHILDREN):
            inner = int64(row[stencils.CHILD + child])
            if inner:
                time = _draft_times(s, m, stencil, child, times, scout.times[used:], unit)
                if time >= limit:
                    continue
                made = c.figures[painting.PAIRS_MADE]
                pair = painting.pair_of(c, int64(c.ids[uintp(block >> 1), child]), inner)
                if made < c.figures[painting.PAIRS_MADE] or time < scout.met_at[uintp(pair)]:
                    scout.met_at[uintp(pair)] = time
                    _push(scout, size, time, pair << 32 | used)
                    size += 1
                    used += s.rows[uintp(inner), END] - s.rows[uintp(inner), FIRST]
    return limit, True
