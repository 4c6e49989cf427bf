"""Advancing the grid two generations, a round, at a time.

A tile whose surroundings are as they were two generations ago sleeps, so ash of period 1 or 2
costs nothing. Every change goes through the log, from which it can be undone.
"""

from typing import Any

from wormery.search.kernels import helper, kernel
from wormery.search.life.board import Cells
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.awake_tiles import (
    any_waiting,
    begin_taking,
    begin_waking,
    end_taking,
    end_waking,
    put_all_to_sleep,
    take_tile,
    wake_around,
)
from wormery.search.life.simulation.bit_rows import (
    LANES,
    TILE,
    full_rows,
    live_rows,
    load,
    load_tile,
    population,
    signed,
    store,
    store_tile,
    unsigned,
)
from wormery.search.life.simulation.compiled_rule import next_generation
from wormery.search.life.simulation.plane import (
    AWAKE_A_TILE,
    CELLS_A_TILE,
    CENTRE,
    CHANGES_A_TILE,
    FEWEST_AWAKE,
    FEWEST_CELLS,
    FEWEST_CHANGES,
    LOG_SIZE,
    MAX_AWAKE,
    OCCUPIED,
    SIDE,
    SPARE,
    STRIP,
    Plane,
    interior,
    locate,
    logged,
    surroundings,
    tile_at,
    toggle,
    toggle_tile,
    use,
    wipe,
)


@kernel
def clear(plane: Plane) -> None:
    wipe(plane)
    put_all_to_sleep(plane)
    for i in range(plane.used_count):
        tile = plane.used[i]
        plane.flags[tile] = 0
        store_tile(plane.cells, tile * TILE, full_rows(0))
    plane.generation = plane.period = plane.overflowed = plane.log_end = plane.next_search = 0
    plane.used_count = plane.fresh_count = plane.repeat_unconfirmed = 0
    plane.ship_count = plane.landed_count = plane.mark = plane.next_mark = plane.ignores_repeats = 0
    plane.min_x = plane.min_y = SIDE
    plane.max_x = plane.max_y = 0


@kernel
def place_cells(plane: Plane, cells: Cells) -> None:
    """Start afresh from distinct cells, in the plane's own coordinates."""
    clear(plane)
    for i in range(len(cells)):
        toggle(plane, plane.cells, cells[i, 0], cells[i, 1])
    _begin(plane)


@kernel
def place_soup(plane: Plane, soup: Any) -> int:
    """Start afresh from a rectangle of zeros and ones. Returns its population."""
    clear(plane)
    rows, cols = soup.shape
    left, top = CENTRE - cols // 2, CENTRE - rows // 2
    for strip in range(left // TILE, (left + cols - 1) // TILE + 1):
        first, end = max(0, strip * TILE - left), min(cols, (strip + 1) * TILE - left)
        for y in range(rows):
            word = 0
            for x in range(first, end):
                word |= signed(soup[y, unsigned(x)] != 0) << (x - first)
            plane.cells[strip * STRIP + top + y] = word << ((left + first) % TILE + SPARE)
            use(plane, strip * SIDE + (top + y) // TILE)
    return _begin(plane)


@kernel
def _begin(plane: Plane) -> int:
    total = 0
    plane.most_awake = min(
        plane.patience * FEWEST_AWAKE + AWAKE_A_TILE * plane.used_count, MAX_AWAKE
    )
    plane.most_changes = plane.patience * FEWEST_CHANGES + CHANGES_A_TILE * plane.used_count
    plane.most_cells = plane.patience * FEWEST_CELLS + CELLS_A_TILE * plane.used_count
    woken = begin_waking(plane)
    for i in range(plane.used_count):
        tile = signed(plane.used[i])
        rows = load_tile(plane.cells, tile * TILE)
        total += population(rows)
        woken = _announce(plane, tile, rows, woken)
    end_waking(plane, woken)
    return total


@helper
def play_round(plane: Plane, rule: LifeRule) -> int:
    """Returns a signature of what changed: equal changes have equal signatures."""
    start = end = signed(plane.log_end)
    plane.round_starts[unsigned(plane.generation >> 1)] = start
    plane.fuel -= plane.awake_count + 1
    waiting = begin_taking(plane)
    while any_waiting(waiting):
        tile, waiting = take_tile(plane, waiting)
        later = next_generation(rule, next_generation(rule, surroundings(plane.cells, tile, 2)))
        change = interior(later ^ load(plane.cells, tile * TILE))
        _write_log(plane, end, tile, change)
        end = signed(end + (live_rows(change) != 0))
    end_taking(plane, waiting)
    plane.log_end = end
    plane.generation += 2
    return commit(plane, start)


@helper
def log_cell(plane: Plane, x: int, y: int) -> None:
    """Add the toggling of one cell to the log, to be committed."""
    change = full_rows(1 << divmod(y, TILE)[1]) & locate(x, y)[1]
    use(plane, tile_at(x, y))
    _write_log(plane, plane.log_end, tile_at(x, y), change)
    plane.log_end += 1


@helper
def _write_log(plane: Plane, position: int, tile: int, change: Any) -> None:
    slot = position & (LOG_SIZE - 1)
    plane.log_tiles[slot] = tile
    store(plane.log, slot * LANES, change)


@helper
def commit(plane: Plane, start: int) -> int:
    """Apply the log from `start` to the grid."""
    woken, position, end = begin_waking(plane), signed(start), signed(plane.log_end)
    while position < end:
        tile, change = logged(plane, position)
        toggle_tile(plane.cells, tile, change)
        woken = _announce(plane, tile, change, woken)
        position = signed(position + 1)
    return end_waking(plane, woken)


@helper
def _announce(plane: Plane, tile: int, change: Any, woken: Any) -> Any:
    if not plane.flags[unsigned(tile)] & OCCUPIED:
        plane.flags[unsigned(tile)] |= OCCUPIED
        plane.fresh[unsigned(plane.fresh_count)] = tile
        plane.fresh_count += 1
    return wake_around(plane, tile, change, woken)
