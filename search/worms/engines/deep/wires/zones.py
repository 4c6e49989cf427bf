"""Guessing where wires cross. Any zone is exact, but a wrong one is slow."""

from collections import defaultdict
from itertools import pairwise

from wormery.search.worms.engines.base import ROWS_PER_HEADING
from wormery.search.worms.engines.deep.jumps.laps import start_of
from wormery.search.worms.engines.deep.jumps.points import Point, cross, minus
from wormery.search.worms.engines.deep.memo import pieces
from wormery.search.worms.engines.deep.memo.pieces import Watch
from wormery.search.worms.engines.deep.wires.passages import Passages, is_crossing


def watched_zone(watch: Watch, passages: Passages) -> list[Point]:
    """The corners of the hull of the commonest kind of leg that goes through crossings."""
    ends = defaultdict[int, list[Point]](list)
    words = {}
    for row, following in pairwise(watch.pieces[1 : watch.state["piece"] + 1].tolist()):
        ends[row[pieces.LEG]] += start_of(row), start_of(following)
        words[row[pieces.LEG]] = slice(row[pieces.END] - row[pieces.PERIOD], row[pieces.END])
    crossing = [leg for leg in ends if _crosses(watch.visits[words[leg]].tolist(), passages)]
    return hull(max((ends[leg] for leg in crossing), key=len, default=[]))


def _crosses(word: list[int], passages: Passages) -> bool:
    visits = [divmod(visit, ROWS_PER_HEADING) for visit in word]
    return all(heading in passages.get(mask, ()) for heading, mask in visits) and any(
        is_crossing(mask) for _, mask in visits
    )


def hull(points: list[Point]) -> list[Point]:
    """In order: each side crossed with the way to an inner point is positive. Andrew's method."""
    corners, in_order = [], sorted(set(points))
    for half in in_order, in_order[::-1]:
        chain: list[Point] = []
        for point in half:
            while chain[1:] and cross(minus(chain[-1], chain[-2]), minus(point, chain[-2])) <= 0:
                chain.pop()
            chain.append(point)
        corners += chain[:-1]
    return corners


def width_of(zone: list[Point]) -> int:
    return max(max(axis) - min(axis) for axis in zip(*zone, strict=True))
