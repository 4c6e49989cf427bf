"""The tiles that are awake, as a list with a flag on each.

A round takes them in turn, and its changes wake those of the next. Both loops carry their state in
a tuple, which stays in registers.
"""

from typing import Any

from wormery.search.kernels import helper
from wormery.search.life.simulation.bit_rows import TILE, live_columns, row_of, signed, unsigned
from wormery.search.life.simulation.plane import AWAKE, SIDE, SPARE, USED, Plane

Waiting = tuple[int, int, int]  # the next place in the list, its length, and the tiles used
Woken = tuple[int, int]  # the length of the list, and a signature of the changes

LEFT, RIGHT = 3 << SPARE, 3 << TILE  # the columns of a tile that its neighbours see
WORD_MASK = 0xFFFFFFFF
MIXER = 0x2545F4914F6CDD1D


@helper
def put_all_to_sleep(plane: Plane) -> None:
    for i in range(plane.awake_count):
        plane.flags[plane.awake[i]] = 0
    plane.awake_count = 0


@helper
def begin_taking(plane: Plane) -> Waiting:
    return 0, plane.awake_count, plane.used_count


@helper
def any_waiting(waiting: Waiting) -> bool:
    return waiting[0] < waiting[1]


@helper
def take_tile(plane: Plane, waiting: Waiting) -> tuple[int, Waiting]:
    """The tile falls asleep, and counts as used."""
    place, count, used = waiting
    tile = plane.awake[unsigned(place)]
    flags = plane.flags[tile]
    plane.flags[tile] = (flags & ~AWAKE) | USED
    plane.used[unsigned(used)] = tile
    return signed(tile), (place + 1, count, used + ((flags & USED) == 0))


@helper
def end_taking(plane: Plane, waiting: Waiting) -> None:
    plane.used_count, plane.awake_count = waiting[2], 0


@helper
def begin_waking(plane: Plane) -> Woken:
    return plane.awake_count, 0


@helper
def wake_around(plane: Plane, tile: int, change: Any, woken: Woken) -> Woken:
    """Wake the tiles that see a change."""
    awake, signature = woken
    columns = live_columns(change)
    top, bottom = (
        row_of(change, 0) | row_of(change, 1),
        row_of(change, TILE - 2) | row_of(change, TILE - 1),
    )
    awake = _wake(plane, tile - SIDE, columns & LEFT, awake)
    awake = _wake(plane, tile - 1, top, awake)
    awake = _wake(plane, tile, 1, awake)
    awake = _wake(plane, tile + 1, bottom, awake)
    awake = _wake(plane, tile + SIDE, columns & RIGHT, awake)
    if (top | bottom) & (LEFT | RIGHT):
        awake = _wake(plane, tile - SIDE - 1, top & LEFT, awake)
        awake = _wake(plane, tile - SIDE + 1, bottom & LEFT, awake)
        awake = _wake(plane, tile + SIDE - 1, top & RIGHT, awake)
        awake = _wake(plane, tile + SIDE + 1, bottom & RIGHT, awake)
    return awake, signature + (((columns ^ (tile << 32)) * MIXER) >> 8)


@helper
def end_waking(plane: Plane, woken: Woken) -> int:
    """Returns the signature: equal changes have equal signatures."""
    plane.awake_count = woken[0]
    return woken[1]


@helper
def _wake(plane: Plane, tile: int, seen: int, awake: int) -> int:
    """No branch: the processor could not predict it."""
    flags = plane.flags[unsigned(tile)]
    wanted = (seen + WORD_MASK) >> 32  # It carries just when `seen` is not zero.
    plane.flags[unsigned(tile)] = flags | wanted
    plane.awake[unsigned(awake)] = tile
    return awake + (~signed(flags) & wanted)
