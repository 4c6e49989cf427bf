"""The tiles that are awake, on a warp's plane. It mirrors awake_tiles.py.

The plane has 32 by 32 tiles, so they are one `Rows`: tile (x, y) is bit y of lane x.
"""

from typing import Any

from wormery.search.kernels import helper
from wormery.search.life.gpu.kernels.warp_rows import (
    as_rows,
    lane,
    own_row,
    row_of,
    shifted_down,
    word_where_live,
)
from wormery.search.life.simulation.awake_tiles import LEFT, RIGHT
from wormery.search.life.simulation.bit_rows import (
    DIGEST_BASE,
    TILE,
    digest,
    full_rows,
    highest_bit,
    live_columns,
    live_rows,
    load,
    population,
    signed,
    store,
    unsigned,
)
from wormery.search.life.simulation.plane import SIDE, Plane, use

# The tiles; the lanes not yet begun; and the first tile of the lane in hand, with its other bits.
Waiting = tuple[Any, int, int, int]
Woken = tuple[Any, Any]  # the tiles, and a signature of the changes to each row


@helper
def put_all_to_sleep(plane: Plane) -> None:
    store(plane.awake, 0, full_rows(0))
    store(plane.ever_awake, 0, full_rows(0))
    plane.awake_count = 0


@helper
def begin_taking(plane: Plane) -> Waiting:
    awake, before = load(plane.awake, 0), load(plane.ever_awake, 0)
    new = awake & (before ^ -1)
    waiting = _all_of(new)
    while any_waiting(waiting):
        tile, waiting = take_tile(plane, waiting)
        use(plane, tile)
        store(plane.ever_awake, 0, awake | before)
    return _all_of(awake)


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
        xs, top, ys = _without(xs, x), signed(x * SIDE), row_of(tiles, x)
    y = highest_bit(ys)
    return signed(top + y), (tiles, xs, top, _without(ys, y))


@helper
def _without(mask: int, bit: int) -> int:
    return own_row(as_rows(mask) ^ as_rows(1) << bit)


@helper
def end_taking(plane: Plane, waiting: Waiting) -> None:
    store(plane.awake, 0, full_rows(0))


@helper
def begin_waking(plane: Plane) -> Woken:
    return load(plane.awake, 0), full_rows(0)


@helper
def wake_around(plane: Plane, tile: int, change: Any, woken: Woken) -> Woken:
    """Each row says which of the nine tiles see it: three bits for each column of them."""
    sees = 2 | signed(lane() < 2) | signed(lane() >= TILE - 2) << 2
    nine = live_columns(
        word_where_live(change & LEFT, sees)
        | word_where_live(change, sees << 3)
        | word_where_live(change & RIGHT, sees << 6)
    )
    x, y = unsigned(tile) // SIDE, unsigned(tile) % SIDE
    own = (shifted_down(nine, 3 * (lane() + 1 - x)) & 7) << y - 1
    return woken[0] | own, woken[1] + change * (2 * tile + DIGEST_BASE)


@helper
def end_waking(plane: Plane, woken: Woken) -> int:
    store(plane.awake, 0, woken[0])
    plane.awake_count = population(woken[0])
    return signed(digest(woken[1]))
