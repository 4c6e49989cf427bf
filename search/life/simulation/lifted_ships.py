"""Ships lifted off the grid, which fly on by arithmetic alone.

The invariant: the whole future path of a lifted ship stays CLEARANCE cells from every occupied
tile, and three cells from every other lifted ship. When a tile on a ship's path becomes occupied
the ship lands, long before anything can touch it. So lifting a ship is never a guess.
"""

import math
from typing import Any

from wormery.search.kernels import helper, kernel
from wormery.search.life.simulation.bit_rows import (
    TILE,
    signed,
)
from wormery.search.life.simulation.plane import (
    BORDER,
    MAX_SHIPS,
    OCCUPIED,
    SIDE,
    STRIP,
    Plane,
    is_empty,
    locate,
    ship_table,
    tile_at,
)
from wormery.search.life.simulation.stepping import commit, log_cell

CLEARANCE = 6  # cells spread two in a round, and feel each other at a distance of two
MAX_PAIRS = 10_000  # of cells, for comparing two ships cell by cell
MAX_PASSES = 8  # a ship put back may block the next, and so on all down a gun's stream
MIDDLE = TILE // 2

Box = tuple[float, float, float, float]  # left, top, right, bottom


@helper
def pose(plane: Plane, ship: Any, generation: int) -> tuple[int, int, int, int]:
    """A ship's cells are kind_cells[first:end], moved by (x, y). Returns first, end, x, y."""
    phase, x, y = phase_of(plane, ship, generation)
    starts = ship_table(plane).phase_starts
    return signed(starts[phase]), signed(starts[phase + 1]), x, y


@helper
def phase_of(plane: Plane, ship: Any, generation: int) -> tuple[int, int, int]:
    """Its place in the table of phases, and how far that is moved."""
    kind = ship_table(plane).kinds[ship.kind]
    periods, phase = divmod(generation - ship.since, kind.period)
    return kind.phases + phase, ship.x + periods * kind.dx, ship.y + periods * kind.dy


@helper
def box_of(plane: Plane, ship: Any, generation: float, margin: int) -> Box:
    kind = ship_table(plane).kinds[ship.kind]
    x = ship.x + kind.vx * (generation - ship.since)
    y = ship.y + kind.vy * (generation - ship.since)
    slack = margin + 0.01  # for rounding errors
    return (
        x + kind.left - slack,
        y + kind.top - slack,
        x + kind.right + slack,
        y + kind.bottom + slack,
    )


@kernel
def propose(plane: Plane, kind: int, phase: int, x: int, y: int) -> bool:
    """Take a ship off the grid on trial, so that ships in convoy do not block each other."""
    if plane.ship_count + plane.landed_count >= MAX_SHIPS:
        return False
    ship = plane.ships[plane.ship_count]
    ship.kind, ship.x, ship.y, ship.lifted = kind, x, y, plane.generation
    ship.since = plane.generation - phase
    plane.ship_count += 1
    _toggle_unlogged(plane, ship, 0)
    return True


@kernel
def confirm(plane: Plane, flying: int) -> None:
    """Of the ships proposed since there were `flying`, lift those that keep the invariant."""
    for attempt in range(MAX_PASSES + 1):
        before = plane.ship_count
        for i in range(before - 1, flying - 1, -1):
            giving_up = attempt == MAX_PASSES
            if giving_up or _is_blocked(plane, plane.ships[i]) or _meets_earlier_ship(plane, i):
                _toggle_unlogged(plane, plane.ships[i], OCCUPIED)
                _remove(plane, i)
        if plane.ship_count == before:
            break
    lift_proposed(plane, flying)


@kernel
def lift_proposed(plane: Plane, flying: int) -> None:
    for i in range(flying, plane.ship_count):
        # Committing makes the ship's tiles fresh, so they are vacated at the next check.
        _toggle_unlogged(plane, plane.ships[i], 0)
        _toggle_logged(plane, plane.ships[i])


@kernel
def check_fresh_tiles(plane: Plane) -> None:
    """Land every ship whose path meets a newly occupied tile."""
    while plane.fresh_count:
        plane.fresh_count -= 1
        tile = signed(plane.fresh[plane.fresh_count])
        if _vacate(plane, tile):
            continue
        x, y = divmod(tile, SIDE)
        plane.min_x, plane.max_x = min(plane.min_x, x), max(plane.max_x, x)
        plane.min_y, plane.max_y = min(plane.min_y, y), max(plane.max_y, y)
        if min(x, y) < BORDER or max(x, y) >= SIDE - BORDER:
            plane.overflowed = True
            return
        plane.fuel -= plane.ship_count
        for i in range(plane.ship_count - 1, -1, -1):
            ship = plane.ships[i]
            if _meets_tile(plane, ship, x, y):
                left, top, right, bottom = box_of(plane, ship, plane.generation, 2 * TILE)
                if min(left, top) < 0 or max(right, bottom) > STRIP:
                    plane.overflowed = True  # A very wide ship may be partly off the plane.
                    return
                ship.landed = plane.generation
                plane.landed[plane.landed_count] = ship
                plane.landed_count += 1
                _toggle_logged(plane, ship)
                _remove(plane, i)


@helper
def _remove(plane: Plane, index: int) -> None:
    plane.ship_count -= 1
    plane.ships[index] = plane.ships[plane.ship_count]


@helper
def _toggle_unlogged(plane: Plane, ship: Any, flags: int) -> None:
    first, end, left, top = pose(plane, ship, plane.generation)
    for i in range(first, end):
        x, y = left + ship_table(plane).kind_cells[i, 0], top + ship_table(plane).kind_cells[i, 1]
        word, bit = locate(x, y)
        plane.cells[word] ^= bit
        plane.flags[tile_at(x, y)] |= flags


@kernel
def _toggle_logged(plane: Plane, ship: Any) -> None:
    start = plane.log_end
    first, end, left, top = pose(plane, ship, plane.generation)
    for i in range(first, end):
        log_cell(
            plane,
            left + ship_table(plane).kind_cells[i, 0],
            top + ship_table(plane).kind_cells[i, 1],
        )
    commit(plane, start)
    # A grid that repeats while it sends out ships is a gun, and has not settled.
    plane.mark, plane.next_mark = 0, plane.generation // 2 + 1


@helper
def _vacate(plane: Plane, tile: int) -> bool:
    """Whether a tile is empty, in which case it stops counting as occupied."""
    if not is_empty(plane.cells, tile):
        return False
    plane.flags[tile] &= ~OCCUPIED
    return True


@helper
def _is_blocked(plane: Plane, ship: Any) -> bool:
    """Walk the ship's path, half a tile at a time, until it leaves all the tiles behind."""
    kind = ship_table(plane).kinds[ship.kind]
    stride = MIDDLE / max(abs(kind.vx), abs(kind.vy))
    generation = plane.generation + stride / 2
    while True:
        left, top, right, bottom = box_of(plane, ship, generation, CLEARANCE + MIDDLE // 2)
        first_x, first_y = max(plane.min_x, _tile_of(left)), max(plane.min_y, _tile_of(top))
        last_x, last_y = min(plane.max_x, _tile_of(right)), min(plane.max_y, _tile_of(bottom))
        if first_x > last_x or first_y > last_y:
            return False
        for x in range(first_x, last_x + 1):
            for y in range(first_y, last_y + 1):
                tile = x * SIDE + y
                occupied = plane.flags[tile] & OCCUPIED and not _vacate(plane, tile)
                if occupied and _meets_tile(plane, ship, x, y):
                    return True
        generation += stride
        plane.fuel -= 1


@helper
def _tile_of(place: float) -> int:
    return divmod(int(place), TILE)[0]


@helper
def _meets_tile(plane: Plane, ship: Any, x: int, y: int) -> bool:
    kind = ship_table(plane).kinds[ship.kind]
    tile = (x * TILE + 0.0, y * TILE + 0.0, (x + 1) * TILE - 1.0, (y + 1) * TILE - 1.0)
    begin, end = _overlap(box_of(plane, ship, plane.generation, CLEARANCE), kind.vx, kind.vy, tile)
    return begin <= end


@helper
def _meets_earlier_ship(plane: Plane, index: int) -> bool:
    ship, now = plane.ships[index], plane.generation
    kind, box = ship_table(plane).kinds[ship.kind], box_of(plane, ship, now, 2)
    plane.fuel -= index
    for i in range(index):
        other = plane.ships[i]
        its = ship_table(plane).kinds[other.kind]
        begin, end = _overlap(box, kind.vx - its.vx, kind.vy - its.vy, box_of(plane, other, now, 0))
        if begin <= end:
            if end == math.inf:  # side by side for ever
                end = kind.period * its.period
            for generation in range(now + int(begin), now + int(end) + 1):
                if _are_close(plane, ship, other, generation):
                    return True
    return False


@helper
def _are_close(plane: Plane, ship: Any, other: Any, generation: int) -> bool:
    first, end, x, y = pose(plane, ship, generation)
    other_first, other_end, other_x, other_y = pose(plane, other, generation)
    if (end - first) * (other_end - other_first) > MAX_PAIRS:
        return True
    for i in range(first, end):
        for j in range(other_first, other_end):
            dx = (
                x
                + ship_table(plane).kind_cells[i, 0]
                - other_x
                - ship_table(plane).kind_cells[j, 0]
            )
            dy = (
                y
                + ship_table(plane).kind_cells[i, 1]
                - other_y
                - ship_table(plane).kind_cells[j, 1]
            )
            if max(abs(dx), abs(dy)) <= 2:
                return True
    return False


@helper
def _overlap(moving: Box, vx: float, vy: float, still: Box) -> tuple[float, float]:
    """From when until when, counting from now, two boxes overlap. Never, if begin > end."""
    x_begin, x_end = _crossing(still[0] - moving[2], still[2] - moving[0], vx)
    y_begin, y_end = _crossing(still[1] - moving[3], still[3] - moving[1], vy)
    return max(0.0, x_begin, y_begin), min(x_end, y_end)


@helper
def _crossing(low: float, high: float, speed: float) -> tuple[float, float]:
    """The times t at which low <= speed * t <= high."""
    if speed == 0:
        return 0.0, math.inf if low <= 0 <= high else -1.0
    pace = 1 / speed
    return min(low * pace, high * pace), max(low * pace, high * pace)
