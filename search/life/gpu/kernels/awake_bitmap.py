"""The tiles that are awake, on a warp's plane. It mirrors awake_tiles.py.

The plane has 32 by 32 tiles, so they are one `Rows`: tile (x, y) is bit y of lane x.
"""

from typing import Any

from wormery.search.kernels import helper
from wormery.search.life.gpu.kernels.warp_rows import (
    add_where_live,
    as_rows,
    bits_below,
    kept,
    lane,
    own_row,
    rotated,
    row_of,
    shifted_down,
    where_live,
)
from wormery.search.life.simulation.awake_tiles import LEFT, RIGHT
from wormery.search.life.simulation.bit_rows import (
    TILE,
    digest,
    full_rows,
    highest_bit,
    live_columns,
    live_rows,
    population,
    signed,
    unsigned,
)
from wormery.search.life.simulation.plane import SIDE, Plane, use

# The tiles; the lanes not yet begun; and the first tile of the lane in hand, with its other bits.
Waiting = tuple[Any, int, int, int]
# The tiles, each one bit too high, and a signature of the changes to each row.
Woken = tuple[Any, Any]


@helper
def put_all_to_sleep(plane: Plane) -> None:
    plane.awake = plane.ever_awake = plane.awake_count = 0


@helper
def begin_taking(plane: Plane) -> Waiting:
    waiting = _all_of(as_rows(plane.awake & ~plane.ever_awake))
    while any_waiting(waiting):
        tile, waiting = take_tile(plane, waiting)
        use(plane, tile)
    plane.ever_awake |= plane.awake
    return _all_of(as_rows(plane.awake))


@helper
def _all_of(tiles: Any) -> Waiting:
    return tiles, signed(live_rows(tiles)), signed(0), signed(0)


@helper
def any_waiting(waiting: Waiting) -> bool:
    return signed(waiting[1] | waiting[3]) != 0


@helper
def take_tile(plane: Plane, waiting: Waiting) -> tuple[int, Waiting]:
    tiles, xs, top, ys = waiting
    if not ys:
        x = highest_bit(xs)
        xs, top, ys = bits_below(xs, x), signed(x * SIDE), row_of(tiles, x)
    y = highest_bit(ys)
    return signed(top + y), (tiles, xs, top, bits_below(ys, y))


@helper
def end_taking(plane: Plane, waiting: Waiting) -> None:
    plane.awake = 0


@helper
def begin_waking(plane: Plane) -> Woken:
    return full_rows(0), full_rows(0)


@helper
def wake_around(plane: Plane, tile: int, change: Any, woken: Woken) -> Woken:
    """Each row says which of the nine tiles see it: three bits for each column of them."""
    sees = as_rows(2 | signed(lane() < 2) | signed(lane() >= TILE - 2) << 2)
    seen = where_live(change, kept(sees << 3))
    seen = add_where_live(seen, change & LEFT, kept(sees))
    nine = live_columns(add_where_live(seen, change & RIGHT, kept(sees << 6)))
    place = own_row(kept(as_rows(3 * lane() + 3))) - 3 * (unsigned(tile) // SIDE)
    own = shifted_down(nine, place) & 7
    return woken[0] | rotated(own, tile), woken[1] + change * tile


@helper
def end_waking(plane: Plane, woken: Woken) -> int:
    plane.awake |= own_row(woken[0] >> 1)
    plane.awake_count = population(as_rows(plane.awake))
    return signed(digest(woken[1]))
