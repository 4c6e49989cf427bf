"""The exact lifespan, by running the settled pattern and its ash backwards until they differ.

`cells` goes back through the log. `ash` goes back through the log's last period, again and again.
The ships in `marks` are those of the ash that were not yet in flight, and those then in
flight that landed later. So a generation matches when the three grids XOR to nothing.
"""

from typing import Any

from wormery.search.kernels import helper, kernel
from wormery.search.life.results import UNKNOWN
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import (
    LANES,
    TILE,
    down,
    full_rows,
    live_rows,
    load,
    load_tile,
    population,
    signed,
    store_tile,
)
from wormery.search.life.simulation.compiled_rule import next_generation
from wormery.search.life.simulation.lifted_ships import box_of, phase_of, pose
from wormery.search.life.simulation.plane import (
    UNKNOWN_SHAPE,
    Plane,
    copy_grid,
    interior,
    locate,
    logged,
    odd_generation,
    remembers,
    round_span,
    ship_table,
    surroundings,
    toggle,
    toggle_tile,
    window,
)


@kernel
def find_lifespan(plane: Plane, rule: LifeRule) -> tuple[int, int]:
    """Lifespan and final population, UNKNOWN if the log is too short. Spoils the grids."""
    copy_grid(plane, plane.cells, plane.ash)
    for i in range(plane.used_count):
        store_tile(plane.marks, plane.used[i] * TILE, full_rows(0))
    rounds, generation, later = plane.generation // 2, 0, 0
    differences = 0  # between cells and ash
    for number in range(rounds - 1, -1, -1):
        if not remembers(plane, number):
            return UNKNOWN, UNKNOWN
        differences += _undo(plane, number, plane.cells)
        differences += _undo(
            plane, rounds - 1 - divmod(rounds - 1 - number, plane.period)[1], plane.ash
        )
        generation = 2 * number
        if _only_lone_ships_differ(plane, generation, differences):
            continue
        matches = differences + _draw_ships(plane, generation) == 0
        _draw_ships(plane, generation)
        # Between two generations that match, only a ship passing close can make a spark.
        if matches and not _any_ship_grazes(plane, generation):
            continue
        later = 2 if not _next_generation_matches(plane, rule, generation) else int(not matches)
        if later:
            break
    return _ending(plane, rule, generation, later)


@helper
def _undo(plane: Plane, number: int, grid: Any) -> int:
    """Undo a round in one grid. Returns the growth in the number of differences."""
    growth = 0
    start, end = round_span(plane, number)
    for position in range(start, end):
        tile, change = logged(plane, position)
        differing = load_tile(plane.cells, tile * TILE) ^ load_tile(plane.ash, tile * TILE)
        growth += population(differing ^ change) - population(differing)
        toggle_tile(grid, tile, change)
    return growth


@helper
def _only_lone_ships_differ(plane: Plane, generation: int, differences: int) -> bool:
    """A quick way to see that this generation and the next match, which serves in most rounds."""
    if plane.landed_count and plane.landed[plane.landed_count - 1].landed > generation:
        return False
    table = ship_table(plane)
    for i in range(plane.ship_count):
        if plane.ships[i].lifted <= generation:
            continue
        phase, x, y = phase_of(plane, plane.ships[i], generation)
        slot = signed(table.phase_shapes[phase])
        if slot == UNKNOWN_SHAPE:
            return False
        shape = table.shapes[slot]
        left, top = x + shape.x - 2, y + shape.y - 2
        expected = down(down(load(table.shape_rows, slot * LANES))) << 2
        near = full_rows((1 << shape.height + 4) - 1) & (1 << shape.width + 4) - 1
        others = (window(plane.cells, left, top) ^ expected) | window(plane.ash, left, top)
        if live_rows(others & near):
            return False
        differences -= shape.cells
    return differences == 0


@kernel
def _draw_ships(plane: Plane, generation: int) -> int:
    """Toggle the ships in `marks`. Returns the growth in the number of differences."""
    growth = 0
    for i in range(plane.ship_count):
        if plane.ships[i].lifted > generation:
            growth += _draw(plane, plane.ships[i], generation)
    for i in range(plane.landed_count - 1, -1, -1):
        if plane.landed[i].landed <= generation:
            break
        if plane.landed[i].lifted <= generation:
            growth += _draw(plane, plane.landed[i], generation)
    return growth


@helper
def _draw(plane: Plane, ship: Any, generation: int) -> int:
    growth = 0
    first, end, left, top = pose(plane, ship, generation)
    for i in range(first, end):
        x, y = left + ship_table(plane).kind_cells[i, 0], top + ship_table(plane).kind_cells[i, 1]
        word, bit = locate(x, y)
        growth += -1 if (plane.cells[word] ^ plane.ash[word] ^ plane.marks[word]) & bit else 1
        toggle(plane, plane.marks, x, y)
    return growth


@helper
def _any_ship_grazes(plane: Plane, generation: int) -> bool:
    """Whether a ship on the grid may have another cell within a distance of two."""
    for i in range(plane.ship_count):
        ship = plane.ships[i]
        if ship.lifted > generation:
            left, top, right, bottom = box_of(plane, ship, generation, 2)
            width, height = int(right) - int(left), int(bottom) - int(top)
            if width > TILE or height > LANES:
                return True
            near = window(plane.cells, int(left) + 1, int(top) + 1)
            first, end, _, _ = pose(plane, ship, generation)
            if population(near & ((1 << width) - 1) & full_rows((1 << height) - 1)) > end - first:
                return True
    return False


@helper
def _next_generation_matches(plane: Plane, rule: LifeRule, generation: int) -> bool:
    _draw_ships(plane, generation + 1)
    differing = full_rows(0)
    for i in range(plane.used_count):
        tile = plane.used[i]
        expected = odd_generation(plane.ash, rule, tile) ^ load_tile(plane.marks, tile * TILE)
        differing = differing | (odd_generation(plane.cells, rule, tile) ^ expected)
    _draw_ships(plane, generation + 1)
    return live_rows(differing) == 0


@helper
def _ending(plane: Plane, rule: LifeRule, generation: int, later: int) -> tuple[int, int]:
    """Lifespan and final population, if the end is 0, 1 or 2 generations after `ash`."""
    total = 0
    for i in range(plane.used_count):
        rows = surroundings(plane.ash, plane.used[i], later)
        for _ in range(later):
            rows = next_generation(rule, rows)
        total += population(interior(rows))
    for i in range(plane.ship_count):
        first, end, _, _ = pose(plane, plane.ships[i], generation + later)
        total += end - first
    return generation + later, total
