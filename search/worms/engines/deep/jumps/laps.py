"""A guess at how the worm goes on: laps of corners and legs, numbered from 0.

Each corner has its own cycle of shapes, after which it has moved by its own `shift`. A leg joins
it to the next corner, and so is as long as the gap between them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wormery.search.worms.engines.base import ROWS_PER_HEADING
from wormery.search.worms.engines.deep.arena.plane import Head
from wormery.search.worms.engines.deep.jumps.points import Point
from wormery.search.worms.engines.deep.memo import pieces
from wormery.search.worms.engines.deep.memo.pieces import HEIGHTS_A_LIMB, LIMBS, Watch
from wormery.search.worms.engines.deep.memo.watching import DUE_BITS
from wormery.search.worms.engines.stepper import DX, DY


class Corner(NamedTuple):
    """From `start`, the lap's `visits[first:end]`. The leg before ends `overrun` into its word."""

    start: Point
    first: int
    end: int
    overrun: int


class Piece(NamedTuple):
    """The corners of laps 0, 1, 2..., and the leg after them, whose word is `visits[first:end]`."""

    corners: list[Corner]
    shift: Point
    first: int
    end: int

    def corner(self, lap: int) -> Corner:
        cycles, lap = divmod(lap, len(self.corners))
        (x, y), first, end, overrun = self.corners[lap]
        start = x + cycles * self.shift[0], y + cycles * self.shift[1]
        return Corner(start, first, end, overrun)


class Lap(NamedTuple):
    visits: NDArray[np.uint16]
    pieces: list[Piece]


def watched_lap(watch: Watch) -> Lap:
    """The lap that the watch has just found, carried on from the head."""
    count, size = int(watch.state["piece"]), int(watch.state["lap"])
    found = []
    for last in range(count - size, count):
        cycle = int(watch.pieces[last, pieces.CYCLE])
        rows = watch.pieces[last - cycle * size : last + 1 : size].tolist()
        starts = [start_of(row) for row in rows]
        dx, dy = starts[-1][0] - starts[0][0], starts[-1][1] - starts[0][1]
        corners = [
            Corner((x + dx, y + dy), row[pieces.FIRST], row[pieces.END], row[pieces.OVERRUN])
            for (x, y), row in zip(starts[1:], rows[1:], strict=True)
        ]
        end = rows[-1][pieces.END]
        found.append(Piece(corners, (dx, dy), end - rows[-1][pieces.PERIOD], end))
    return Lap(watch.visits, found)


def highway_lap(watch: Watch, head: Head) -> Lap | None:
    """The leg that the head is on, if any, as a lap of one corner that goes on for ever."""
    row = watch.pieces[watch.state["piece"]].tolist()
    end, period = row[pieces.END], row[pieces.PERIOD]
    if not period:
        return None
    visits = np.roll(watch.visits[end - period : end], -(head.mark % (1 << DUE_BITS)))
    headings = visits // ROWS_PER_HEADING
    shift = int(DX[headings].sum()), int(DY[headings].sum())
    return Lap(visits, [Piece([Corner(head.position, 0, period, 0)], shift, 0, period)])


def start_of(row: list[int]) -> Point:
    """Of a watched piece, but not the first."""
    return _joined(row, pieces.X), _joined(row, pieces.Y)


def _joined(row: list[int], axis: int) -> int:
    if not any(row[axis + 1 : axis + LIMBS]):
        return row[axis]
    return sum(row[axis + limb] << 2 * HEIGHTS_A_LIMB * limb for limb in range(LIMBS))
