"""Checking and adding the visits of a stretch, block by block and in their order.

A block is played once for each stretch and each way of meeting it. A wide stretch is played half by
half; a narrow one, in each child of the block.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from wormery.search.worms.engines.base import LEFT_BEHIND, ROWS_PER_HEADING
from wormery.search.worms.engines.deep.arena.blocks import AS_BRANCH, AS_LEAF
from wormery.search.worms.engines.deep.arena.plane import Plane
from wormery.search.worms.engines.deep.jumps.points import Point, cross, dot, minus, plus
from wormery.search.worms.engines.deep.replays.stretches import Band, Cursors, Route, Span, Stretch
from wormery.search.worms.engines.tree import BRANCH, LEAF, origin_in, side_of

BLOCKS_A_CALL = 1 << 14

# For each site and route that may reach a block, all that matters of where it lies.
View = dict[int | Route, object]


class Fault(Exception):
    """A visit would not find the mask that it expects."""


class TooLong(Exception):
    """Playing it would take more than a moment. What was worked out is remembered."""


class Player:
    """What it remembers holds until the plane is swept. It remembers about `room` blocks."""

    def __init__(self, plane: Plane, table: list[int], room: int) -> None:
        self._plane, self._table, self._room = plane, table, room
        self._played: dict[object, int] = {}
        self._ids: dict[object, int] = {}
        self.work = self._most_work = 0

    def forget(self) -> None:
        self._played.clear()
        self._ids.clear()

    def _id_of(self, content: object, row: ArrayLike, kind: int) -> int:
        """The plane's own table forgets, and a second id for a block would be played afresh."""
        if content not in self._ids:
            self._ids[content] = self._plane.add(row, kind)
        return self._ids[content]

    def play(self, stretch: Stretch, cursors: Cursors, root: int, height: int) -> int:
        """The root with the visits added and no head. Raises Fault or TooLong.

        The links must join up, and the root hold them all.
        """
        if len(self._played) > self._room:
            self.forget()
        self._most_work = self.work + min(BLOCKS_A_CALL, self._plane.room - self._plane.free)
        everything: View = dict.fromkeys([*stretch.boxes, *stretch.bands])
        return self._play(stretch, cursors, everything, root, height, (-origin_in(height),) * 2)

    def _play(
        self, stretch: Stretch, cursors: Cursors, wider: View, block: int, height: int, at: Point
    ) -> int:
        view = _view(stretch, cursors, wider, at, side_of(height))
        if not view:
            return block
        key = stretch, block, height, *view.items()
        if key not in self._played:
            if self.work >= self._most_work:
                raise TooLong
            self.work += 1
            if stretch.halves and (not height or stretch.grain > side_of(height)):
                a, b = stretch.halves
                new = self._play(a, cursors, view, block, height, at)
                new = self._play(b, a.after(cursors), view, new, height, at)
            elif height:
                new = self._play_children(stretch, cursors, view, block, height, at)
            else:
                new = self._play_leaf(stretch, cursors, block, at)
            self._played[key] = new
        return self._played[key]

    def _play_children(
        self, stretch: Stretch, cursors: Cursors, view: View, block: int, height: int, at: Point
    ) -> int:
        side, old = side_of(height - 1), self._plane.ids[block >> 1].tolist()
        corners = product(*(range(low, low + BRANCH * side, side) for low in reversed(at)))
        new = [
            self._play(stretch, cursors, view, child, height - 1, (x, y))
            for child, (y, x) in zip(old, corners, strict=True)
        ]
        self._ids.setdefault(tuple(old), block)
        return self._id_of(tuple(new), new, AS_BRANCH)

    def _play_leaf(self, stretch: Stretch, cursors: Cursors, block: int, at: Point) -> int:
        old = self._plane.ids[block >> 1].tobytes()[: 8 * LEAF]
        masks = bytearray(old)
        for x, y, visit in _visits_near(stretch, cursors, at):
            if 0 <= x < LEAF and 0 <= y < LEAF:
                if masks[8 * y + x] != visit % ROWS_PER_HEADING:
                    raise Fault
                masks[8 * y + x] = self._table[LEFT_BEHIND + visit]
        row = np.frombuffer(masks + bytes(16), np.uint32)
        if block % 2 == 0:
            self._ids.setdefault(old, block)
        return self._id_of(bytes(masks), row, AS_LEAF)


def _visits_near(stretch: Stretch, cursors: Cursors, at: Point) -> Iterator[tuple[int, int, int]]:
    """Of a list or a link, in order and relative to `at`: at least those in the leaf there."""
    starts = [minus(cursors[stretch.first[0]], at)]
    for (start, end, w), band in stretch.bands.items():
        copies = dot(w, plus(minus(cursors[end], cursors[start]), band.slack)) // dot(w, w)
        along = _over_block(dot(w, minus(at, cursors[start])), w, LEAF)
        first = max(0, (along.low - band.head.high) // dot(w, w))
        last = min(copies - 1, (along.high - band.head.low) // dot(w, w))
        starts = [plus(starts[0], (m * w[0], m * w[1])) for m in range(first, last + 1)]
    for x, y in starts:
        for dx, dy, visit in stretch.visits:
            yield x + dx, y + dy, visit


def _over_block(value: int, slope: Point, side: int) -> Span:
    """The values of a linear form that has this one at the block's first vertex."""
    x, y = slope[0] * (side - 1), slope[1] * (side - 1)
    return Span(value + min(x, 0) + min(y, 0), value + max(x, 0) + max(y, 0))


def _view(stretch: Stretch, cursors: Cursors, wider: View, at: Point, side: int) -> View:
    view: View = {}
    for place in wider:
        if isinstance(place, int):
            if box := stretch.boxes.get(place):
                x, y = at[0] - cursors[place][0], at[1] - cursors[place][1]
                if box[0][0] - side < x <= box[0][1] and box[1][0] - side < y <= box[1][1]:
                    view[place] = x, y
        elif (band := stretch.bands.get(place)) and (met := _met(place, band, cursors, at, side)):
            view[place] = met
    return view


def _met(route: Route, band: Band, cursors: Cursors, at: Point, side: int) -> object:
    """None if the route misses the block. An end that lies well away is left out."""
    w, from_start = route.w, minus(at, cursors[route.start])
    aside = _over_block(cross(w, from_start), (-w[1], w[0]), side)
    if aside.high < band.side.low or aside.low > band.side.high:
        return None
    head = _over_block(dot(w, from_start), w, side)
    tail = _over_block(dot(w, minus(cursors[route.end], at)), (-w[0], -w[1]), side)
    if head.high < band.head.low or tail.high < band.tail.low:
        return None
    ends = min(head.low, band.head.high), min(tail.low, band.tail.high)
    return aside.low, head.low % dot(w, w), ends
