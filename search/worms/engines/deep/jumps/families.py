"""A lap's visits as families, each a lattice polygon, and the check that they join into a path.

A family takes `cycle` laps to move by v. Each of those laps has a `Run` of visits, at
p + k v + m w for k >= 0 and 0 <= m < count + k growth. A leg's w is the move of its word:

    k = 2        o-o-o-o-o-o-o-o         A corner is a family with a count of 1.
    k = 1      o-o-o-o-o-o               Any w that crosses v would do for it.
    k = 0    o-o-o-o   -> w
"""

from dataclasses import dataclass
from functools import cache
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wormery.search.kernels import kernel
from wormery.search.worms.engines.base import NEXT_ROWS, ROWS_PER_HEADING, SHIFT
from wormery.search.worms.engines.deep.jumps.laps import Lap, Piece, Point
from wormery.search.worms.engines.stepper import DX, DY

# Cycles, lengths and the like stay below this, so that nothing overflows in the kernels.
LARGEST = 1 << 20


class Refused(Exception):
    """These laps cannot be jumped."""


class Run(NamedTuple):
    """From `start`, `count` copies of `visits[first:end]`, and `overrun` visits of another."""

    start: Point
    first: int
    end: int
    count: int  # type: ignore[assignment]
    overrun: int


@dataclass(frozen=True)
class Family:
    runs: list[Run]
    v: Point
    w: Point
    growth: int

    def steps(self, laps: int) -> int:
        total = 0
        for lap, (_, first, end, count, overrun) in enumerate(self.runs):
            n = -((lap - laps) // len(self.runs))
            total += (n * count + self.growth * (n * (n - 1) // 2)) * (end - first) + n * overrun
        return total

    def most_laps(self, limit: int) -> int:
        """At most `limit`, and not so many that a count falls below zero."""
        for lap, run in enumerate(self.runs):
            if run.count < 0:
                limit = min(limit, lap)
            elif self.growth < 0:
                limit = min(limit, lap + len(self.runs) * (run.count // -self.growth + 1))
        return limit

    def radius(self, laps: int) -> int:
        """No run starts, or strays in its first copy, further than this along either axis."""
        cycles = laps // len(self.runs) + 1
        return max(
            max(abs(x), abs(y), abs(x + cycles * self.v[0]), abs(y + cycles * self.v[1]))
            + end
            - first
            for (x, y), first, end, _, _ in self.runs
        )


@kernel
def _trace(
    table: NDArray[np.int16], visits: NDArray[np.uint16], first: int, end: int, heading: int
) -> tuple[int, int, int]:
    """The move that the visits make and the heading after, or -1 if the worm would not go so."""
    x = y = 0
    for i in range(first, end):
        if visits[i] // ROWS_PER_HEADING != heading or not table[SHIFT + visits[i]]:
            return x, y, -1
        heading = table[NEXT_ROWS + visits[i]] // ROWS_PER_HEADING
        x, y = x + DX[heading], y + DY[heading]
    return x, y, heading


def heading_at(lap: Lap, visit: int) -> int:
    return int(lap.visits[visit]) // ROWS_PER_HEADING


def cross(a: Point, b: Point) -> int:
    return a[0] * b[1] - a[1] * b[0]


def families_of(lap: Lap, table: NDArray[np.int16]) -> list[Family]:
    """In the order of a lap. Raises Refused unless each run ends where and as the next begins."""

    @cache
    def move(first: int, end: int, before: int, after: int) -> Point:
        """Of `visits[first:end]`, which start as visit `before` does, and lead to visit `after`."""
        x, y, heading = _trace(table, lap.visits, first, end, heading_at(lap, before))
        if heading != heading_at(lap, after):
            raise Refused("the headings do not join up")
        return x, y

    families = []
    for number, piece in enumerate(lap.pieces, start=1):
        later, following = number // len(lap.pieces), lap.pieces[number % len(lap.pieces)]
        cycle = lcm(len(piece.corners), len(following.corners))
        w = move(piece.first, piece.end, piece.first, piece.first)
        if cycle >= LARGEST or w == (0, 0):
            raise Refused("a leg has no useful cycle")
        runs = []
        for leg in range(cycle):
            (x, y), first, end, _ = piece.corner(leg)
            (next_x, next_y), next_first, _, overrun = following.corner(leg + later)
            if overrun >= piece.end - piece.first:
                raise Refused("a leg overruns its word")
            dx, dy = move(first, end, first, piece.first)
            over_x, over_y = move(piece.first, piece.first + overrun, piece.first, next_first)
            count = _multiple((next_x - over_x - x - dx, next_y - over_y - y - dy), w)
            runs.append(Run((x + dx, y + dy), piece.first, piece.end, count, overrun))
        v, next_v = _shift(piece, cycle), _shift(following, cycle)
        growth = _multiple((next_v[0] - v[0], next_v[1] - v[1]), w)
        corners = [Run(start, first, end, 1, 0) for start, first, end, _ in piece.corners]
        if cross(v, w):
            families += [Family(corners, piece.shift, w, 0), Family(runs, v, w, growth)]
        elif v != (0, 0) and not growth and not any(run.count or run.overrun for run in runs):
            families.append(Family(corners, piece.shift, (0, 1) if v[0] else (1, 0), 0))
        else:
            raise Refused("a leg moves along itself")
    return families


def _shift(piece: Piece, laps: int) -> Point:
    cycles = laps // len(piece.corners)
    return cycles * piece.shift[0], cycles * piece.shift[1]


def _multiple(gap: Point, w: Point) -> int:
    times = gap[0] // w[0] if w[0] else gap[1] // w[1]
    if gap != (times * w[0], times * w[1]):
        raise Refused("a leg misses the next corner")
    return times
