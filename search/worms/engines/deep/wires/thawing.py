"""Finding the true mask of a frozen crossing, when the worm has come to it the wrong way."""

from functools import cache

import numpy as np

from wormery.search.worms.engines.deep.arena.plane import Plane
from wormery.search.worms.engines.deep.wires.passages import Passages
from wormery.search.worms.engines.tree import BRANCH, FROZEN, origin_in, side_of
from wormery.search.worms.grid import MOVES, opposite

Place = tuple[int, int, int]  # x and y within a block, and a heading


def thaw_head(plane: Plane, passages: Passages) -> None:
    """The passage whose way out the head came in by is unused. The other leads to a vertex that
    shows whether it was used.
    """
    position, heading, value, _ = plane.head()
    mask, tail = value - FROZEN, opposite(heading)
    ((arrival, out),) = (way for way in passages[mask].items() if way[1] != tail)
    root, origin = plane.headless(mask | 1 << tail), origin_in(plane.height)
    x, y = (origin + at + move for at, move in zip(position, MOVES[out], strict=True))
    if _is_eaten(plane, passages, root, (x, y, out)):
        mask |= 1 << opposite(arrival) | 1 << out
    plane.replace(plane.headless(mask), plane.height, position, heading)


def _is_eaten(plane: Plane, passages: Passages, root: int, start: Place) -> bool:
    """Whether the edge that leads to `start` is, as told by the end of its wire."""

    @cache
    def follow(block: int, height: int, place: Place) -> Place | bool:
        """Where the wire leaves a block; or if it ends there, the answer."""
        (x, y, heading), row = place, plane.ids[block >> 1]
        while 0 <= x < side_of(height) and 0 <= y < side_of(height):
            if height:
                (column, x), (line, y) = (divmod(at, size := side_of(height - 1)) for at in (x, y))
                found = follow(int(row[line * BRANCH + column]), height - 1, (x, y, heading))
                if isinstance(found, bool):
                    return found
                x, y, heading = column * size + found[0], line * size + found[1], found[2]
                continue
            value = int(row.view(np.uint8)[8 * y + x])
            if heading not in passages.get(value - FROZEN, ()):
                return bool(value >> opposite(heading) & 1)
            heading = passages[value - FROZEN][heading]
            x, y = x + MOVES[heading][0], y + MOVES[heading][1]
        return x, y, heading

    return follow(root, plane.height, start) is True
