"""Freezing the wires and crossings of the blocks that lie well inside a convex zone."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from wormery.search.worms.engines.deep.arena.plane import Plane
from wormery.search.worms.engines.deep.jumps.families import Refused
from wormery.search.worms.engines.deep.jumps.points import Point, cross, minus
from wormery.search.worms.engines.deep.wires.passages import (
    Passages,
    Table,
    open_passages,
    passages_of,
)
from wormery.search.worms.engines.deep.wires.zones import width_of
from wormery.search.worms.engines.tree import BRANCH, FROZEN, origin_in, side_of

# Blocks on the border are left as they are once about this many would fit across the zone.
MOST_BLOCKS_ACROSS = 1 << 16

Side = tuple[int, int, int]  # Inside it, a x + b y + c is not negative.


def freeze_zone(plane: Plane, table: Table, zone: list[Point], margin: int) -> None:
    """`table` gets the rows of frozen vertices. Raises Refused if the plane has no room."""
    head = plane.head()
    root = _frozen_root(plane, passages_of(table), zone, margin)
    plane.replace(root, plane.height, head.position, head.heading)
    plane.has_frozen = True
    open_passages(table)


def _frozen_root(plane: Plane, passages: Passages, zone: list[Point], margin: int) -> int:
    """It has no head."""
    values = np.arange(2 * FROZEN, dtype=np.uint8)
    values[list(passages)] += FROZEN
    finest = width_of(zone) // MOST_BLOCKS_ACROSS

    def keep(row: NDArray[np.uint32] | list[int]) -> int:
        if not np.any(row):
            return 0  # Under any other id, a sweep would let two heights share it.
        if plane.free >= plane.room:
            raise Refused("there is no room to freeze")
        return plane.add(row)

    @cache
    def whole(block: int, height: int) -> int:
        row = plane.ids[block >> 1]
        if not height:
            return keep(values[row.view(np.uint8)].view(np.uint32))
        return keep([whole(child, height - 1) for child in row.tolist()])

    def part(block: int, height: int, x: int, y: int, sides: list[Side]) -> int:
        cutting, size = [], side_of(height)
        for a, b, c in sides:
            least = a * x + b * y + c + (min(a, 0) + min(b, 0)) * size
            if least + (abs(a) + abs(b)) * size < 0:
                return block
            if least < 0:
                cutting.append((a, b, c))
        if not cutting:
            return whole(block, height)
        if not block or not height or size <= BRANCH * finest:
            return block
        size //= BRANCH
        return keep(
            [
                part(child, height - 1, x + n % BRANCH * size, y + n // BRANCH * size, cutting)
                for n, child in enumerate(plane.ids[block >> 1].tolist())
            ]
        )

    corner = -origin_in(plane.height)
    return part(plane.headless(), plane.height, corner, corner, _sides(zone, margin))


def _sides(zone: list[Point], margin: int) -> list[Side]:
    sides = []
    for start, end in zip(zone, zone[1:] + zone[:1], strict=True):
        dx, dy = along = minus(end, start)
        sides.append((-dy, dx, -cross(along, start) - margin * (abs(dx) + abs(dy))))
    return sides
