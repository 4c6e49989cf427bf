"""A lap's visits as families, each a lattice polygon, and the check that they join into a path.

A family takes `cycle` laps to move by v. Each visit of each of its `Run`s comes at
p + k v + m w for k >= 0 and 0 <= m < copies + k growth. A leg's w is the move of its word:

    k = 2        o-o-o-o-o-o-o-o         A corner is a family with one copy.
    k = 1      o-o-o-o-o-o               Any w that crosses v would do for it.
    k = 0    o-o-o-o   -> w
"""

from functools import cache
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wormery.search.kernels import kernel
from wormery.search.worms.engines.base import NEXT_ROWS, ROWS_PER_HEADING, SHIFT
from wormery.search.worms.engines.deep.jumps.laps import Lap, Piece
from wormery.search.worms.engines.deep.jumps.points import Point, copies_in, cross, minus
from wormery.search.worms.engines.stepper import DX, DY

# Cycles, lengths and the like stay below this, so that nothing overflows in the kernels.
LARGEST = 1 << 20
NEAR = 100


class Refused(Exception):
    """These laps cannot be jumped."""


class Run(NamedTuple):
    """From `start`, `copies` of `visits[first:end]`, and `overrun` visits of another.

    It comes in lap `lap`, after the runs of that lap with a lower `turn`.
    """

    start: Point
    first: int
    end: int
    copies: int
    overrun: int
    lap: int
    turn: int


class Family(NamedTuple):
    runs: list[Run]
    cycle: int
    v: Point
    w: Point
    growth: int

    def steps(self, laps: int) -> int:
        total = 0
        for _, first, end, copies, overrun, lap, _ in self.runs:
            n = -((lap - laps) // self.cycle)
            total += (n * copies + self.growth * (n * (n - 1) // 2)) * (end - first) + n * overrun
        return total

    def most_laps(self, limit: int) -> int:
        """At most `limit`, and not so many that a run has fewer than no copies."""
        for run in self.runs:
            if run.copies < 0:
                limit = min(limit, run.lap)
            elif self.growth < 0:
                limit = min(limit, run.lap + self.cycle * (run.copies // -self.growth + 1))
        return limit

    def radius(self, laps: int) -> int:
        """No run starts, or strays in its first copy, further than this along either axis."""
        starts = max(max(abs(x), abs(y)) + end - first for (x, y), first, end, *_ in self.runs)
        return starts + (laps // self.cycle + 1) * max(abs(self.v[0]), abs(self.v[1]))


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


def families_of(lap: Lap, table: NDArray[np.int16]) -> list[Family]:
    """Raises Refused unless each run ends where and as the next begins."""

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
            runs.append(
                Run((x + dx, y + dy), piece.first, piece.end, count, overrun, leg, 2 * number + 1)
            )
        v, next_v = _shift(piece, cycle), _shift(following, cycle)
        growth = _multiple(minus(next_v, v), w)
        corners = [
            Run(start, first, end, 1, 0, leg, 2 * number)
            for leg, (start, first, end, _) in enumerate(piece.corners)
        ]
        if cross(v, w):
            families += [
                Family(corners, len(corners), piece.shift, w, 0),
                Family(runs, cycle, v, w, growth),
            ]
        elif v != (0, 0) and not growth and not any(run.copies or run.overrun for run in runs):
            families.append(
                Family(corners, len(corners), piece.shift, (0, 1) if v[0] else (1, 0), 0)
            )
        else:
            raise Refused("a leg moves along itself")
    return _merged(families)


def _merged(families: list[Family]) -> list[Family]:
    """Families that move alike and lie side by side are cheaper as one."""
    alike: dict[object, list[Family]] = {}
    for family in families:
        others = alike.setdefault(family[1:], [])
        (x, y), copies = family.runs[0].start, family.runs[0].copies
        for other in others:
            first = other.runs[0]
            if (
                abs(first.start[0] - x) + abs(first.start[1] - y) + abs(first.copies - copies)
                < NEAR
            ):
                other.runs.extend(family.runs)
                break
        else:
            others.append(family)
    return [family for others in alike.values() for family in others]


def _shift(piece: Piece, laps: int) -> Point:
    cycles = laps // len(piece.corners)
    return cycles * piece.shift[0], cycles * piece.shift[1]


def _multiple(gap: Point, w: Point) -> int:
    times = copies_in(gap, w)
    if times is None:
        raise Refused("a leg misses the next corner")
    return times
