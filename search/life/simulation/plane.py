"""The plane as the kernels see it: one record, mapped lazily, so unused parts cost nothing.

A grid is a row of vertical strips. A strip is a column of 32-bit words, one a row of cells:

    bit   0 1 | 2 3 ... 28 29 | 30 31
          0 0 | x = 28 * strip + bit - 2 | 0 0

A tile is 28 words of a strip, so tile t starts at word 28 t, the tile below it is t + 1 and the
tile to its right is t + SIDE. The spare bits and two rows of the tiles above and below make up
the 32 by 32 cells that decide the tile two generations later.

Besides `cells` there are two grids, empty at first, which the later stages use in turn:

    stage      `ash` holds                          `marks` holds
    repeats    the log's net change, for a moment   nothing
    census     the clusters not yet counted         the envelope: all cells alive in the period
    lifespan   the ash, run backwards               the ships that are off the grid
    counting   nothing                              each tile's last populations, in its first word
"""

from typing import Any

import numpy as np

from wormery.search.kernels import helper, kernel
from wormery.search.life.board import GENERATION_LIMIT, Cells
from wormery.search.life.patterns.cells import pack, unpack
from wormery.search.life.rules.rule import LIFE, LifeRule
from wormery.search.life.simulation.bit_rows import (
    LANES,
    TILE,
    full_rows,
    live_rows,
    load,
    load_tile,
    lowest_bit,
    signed,
    store,
    store_tile,
    unsigned,
)
from wormery.search.life.simulation.compiled_rule import next_generation

Plane = Any  # a record of PLANE_LAYOUT

SIDE = 1180  # tiles; chosen so that neighbouring strips fall in different cache sets
TILES = SIDE * SIDE
STRIP = SIDE * TILE  # words in a strip, and cells along a side of the plane
CENTRE = SIDE // 2 * TILE + TILE // 2
BORDER = 16  # tiles along each edge that no pattern may enter
SPARE = 2
ROW = (1 << TILE) - 1
COLUMNS = ROW << SPARE

LOG_SIZE = 1 << 19  # changes remembered
# A pattern is capped past any of these. Each is a fixed amount, and more for each tile that it
# began with.
FEWEST_AWAKE, AWAKE_A_TILE, MAX_AWAKE = 4096, 16, LOG_SIZE // 2
FEWEST_CHANGES, CHANGES_A_TILE = 1 << 24, 2 * GENERATION_LIMIT  # of tiles, in all rounds
FEWEST_CELLS, CELLS_A_TILE = 1 << 18, TILE * TILE
PATIENCE_WITH_LIFE = 64  # Its soups do not explode, and its patterns are often built to last.
MAX_SHIPS = 1 << 17
MAX_KINDS = 1 << 12
MAX_KIND_CELLS = 1 << 20
SHAPE_BITS = 12
MAX_FOUND = 1 << 13  # kinds of object in a compiled census

# Flags of a tile. Every tile with a live cell is OCCUPIED; an emptied one may still be.
AWAKE, USED, OCCUPIED = 1, 2, 4

# A ship of some kind, whose phase 0 was at (x, y) in generation `since`.
SHIP = np.dtype([(name, np.int64) for name in ("kind", "x", "y", "since", "lifted", "landed")])
# A phase of a kind, by which it is recognised. The corner of its box is at (x, y).
SHAPE = np.dtype(
    [
        (name, np.int32)
        for name in ("is_known", "kind", "phase", "x", "y", "width", "height", "cells")
    ]
)
# A ship's shape and heading. Its phase p is kind_cells[phase_starts[phases + p]] onwards. In
# generation g it is inside the box, moved by (vx, vy) times g.
KIND = np.dtype(
    [(name, np.int64) for name in ("period", "dx", "dy", "phases", "object")]
    + [(name, np.float64) for name in ("vx", "vy", "left", "top", "right", "bottom")]
)
SHIP_TABLE = np.dtype(
    [
        ("kinds", KIND, MAX_KINDS),
        ("shapes", SHAPE, 1 << SHAPE_BITS),  # by a hash of their rows
        ("shape_rows", np.uint32, LANES << SHAPE_BITS),
        ("phase_starts", np.int32, MAX_KIND_CELLS),
        ("phase_shapes", np.int16, MAX_KIND_CELLS),  # places in `shapes`, or UNKNOWN_SHAPE
        ("kind_cells", np.int32, (MAX_KIND_CELLS, 2)),
    ],
    align=True,
)
UNKNOWN_SHAPE = -1

_COUNTERS = (
    "generation",  # always even: a round is two generations
    "period",  # in rounds, once the grid is known to repeat
    "ignores_repeats",
    "overflowed",
    "patience",  # multiplies the fixed part of the next three
    "most_awake",
    "most_changes",
    "most_cells",
    "repeat_unconfirmed",  # a round looked like the mark, which had dropped out of the log
    "fuel",  # work that may be done before Python gets a turn
    "log_end",
    "awake_count",
    "used_count",
    "fresh_count",
    "ship_count",
    "landed_count",
    "found_count",
    "mark",  # the round that later ones are compared with, or 0
    "mark_signature",
    "next_mark",
    "next_search",  # for ships, in generations
    "min_x",  # the box, in tiles, of all that were ever occupied
    "max_x",
    "min_y",
    "max_y",
)


def plane_fields(
    side: int, log_size: int, generations: int, ships: int, found: int, counter: type
) -> list[tuple[Any, ...]]:
    """All but the awake tiles and the table of ships, for a plane of any size."""
    return [
        ("log", np.uint32, log_size * LANES),  # a ring: each entry is XORed into one tile
        ("buffer", np.uint32, 2 * LANES),
        *((name, counter) for name in _COUNTERS),
        *((grid, np.uint32, side * side * TILE) for grid in ("cells", "ash", "marks")),
        ("log_tiles", np.uint32, log_size),
        ("round_starts", counter, generations // 2 + 1),  # positions in the log
        ("flags", np.uint8, side * side),
        ("used", np.uint32, side * side),  # every tile ever woken or written
        ("fresh", np.uint32, side * side),  # newly occupied, and not yet checked against the ships
        ("ships", SHIP, ships),  # in flight, off the grid
        ("landed", SHIP, ships),  # flights that ended back on the grid, in that order
        ("found", np.int32, (found + 1, 2)),  # the census: objects' numbers and counts, and a spare
    ]


PLANE_LAYOUT = np.dtype(
    [
        *plane_fields(SIDE, LOG_SIZE, GENERATION_LIMIT, MAX_SHIPS, MAX_FOUND, np.int64),
        ("awake", np.uint32, TILES),
        ("ship_table", SHIP_TABLE),
    ],
    align=True,
)


def patience_with(rule: LifeRule) -> int:
    return PATIENCE_WITH_LIFE if rule == LIFE else 1


def population_of(plane: Plane, grid: str = "cells", tiles: Any = None) -> int:
    tiles = plane.used[: plane.used_count] if tiles is None else tiles
    return int(np.bitwise_count(plane[grid].reshape(TILES, TILE)[tiles]).sum())


def live_cells(plane: Plane, grid: str = "cells", tiles: Any = None) -> Cells:
    """The cells of a grid, in the given tiles or in all, in reading order."""
    tiles = np.asarray(plane.used[: plane.used_count] if tiles is None else tiles, np.int64)
    keys = np.empty(population_of(plane, grid, tiles), np.int64)
    _list_cells(plane[grid], tiles, pack(np.array([0, 1])), keys)
    return unpack(np.sort(keys))


@kernel
def _list_cells(grid: Any, tiles: Any, row: int, keys: Any) -> None:
    count = 0
    for tile in tiles:
        for y in range(TILE):
            remaining = signed(grid[tile * TILE + y]) >> SPARE
            while remaining:
                keys[count] = (
                    (tile % SIDE * TILE + y) * row + tile // SIDE * TILE + lowest_bit(remaining)
                )
                remaining &= remaining - 1
                count += 1


def rounds_remembered(plane: Plane) -> int:
    starts = plane.round_starts[: plane.generation // 2]
    return int((plane.log_end - starts < LOG_SIZE).sum())


@kernel
def wipe(plane: Plane) -> None:
    """Empty `ash` and `marks`."""
    for i in range(plane.used_count):
        store_tile(plane.ash, plane.used[i] * TILE, full_rows(0))
        store_tile(plane.marks, plane.used[i] * TILE, full_rows(0))


@helper
def ship_table(plane: Plane) -> Any:
    return plane.ship_table


@helper
def use(plane: Plane, tile: int) -> None:
    flags = plane.flags[tile]
    if not flags & USED:
        plane.flags[tile] = flags | USED
        plane.used[plane.used_count] = tile
        plane.used_count += 1


@helper
def tile_at(x: int, y: int) -> int:
    return divmod(x, TILE)[0] * SIDE + divmod(y, TILE)[0]


@helper
def locate(x: int, y: int) -> tuple[int, int]:
    """A cell's word in a grid, and its bit in that word."""
    strip, offset = divmod(x, TILE)
    return strip * STRIP + y, 1 << (offset + SPARE)


@helper
def toggle(plane: Plane, grid: Any, x: int, y: int) -> None:
    word, bit = locate(x, y)
    grid[word] ^= bit
    use(plane, tile_at(x, y))


@helper
def first_cell(grid: Any, tile: int) -> tuple[int, int]:
    """The first cell, in reading order, of a tile that has one."""
    y = lowest_bit(live_rows(load_tile(grid, tile * TILE)))
    x = lowest_bit(signed(grid[tile * TILE + y])) - SPARE
    return tile // SIDE * TILE + x, tile % SIDE * TILE + y


@helper
def is_empty(grid: Any, tile: int) -> bool:
    return live_rows(load_tile(grid, tile * TILE)) == 0


@helper
def surroundings(grid: Any, tile: int, rows_above: int) -> Any:
    """A tile with two more columns on each side, and the rows above and below it."""
    top = tile * TILE - rows_above
    return load(grid, top) | (load(grid, top - STRIP) >> TILE) | (load(grid, top + STRIP) << TILE)


@helper
def interior(rows: Any) -> Any:
    return rows & COLUMNS & full_rows(ROW)


@helper
def odd_generation(grid: Any, rule: LifeRule, tile: int) -> Any:
    """A tile one generation on."""
    return interior(next_generation(rule, surroundings(grid, tile, 1)))


@helper
def window(grid: Any, x: int, y: int) -> Any:
    """28 columns and 32 rows from anywhere, with (x, y) at bit 0 of lane 0."""
    strip, offset = divmod(x, TILE)
    top = strip * STRIP + y
    left, right = load(grid, top) >> SPARE, load(grid, top + STRIP) >> SPARE
    return ((left >> offset) | (right << (TILE - offset))) & ROW


@helper
def toggle_window(grid: Any, x: int, y: int, rows: Any) -> None:
    strip, offset = divmod(x, TILE)
    top = strip * STRIP + y
    store(grid, top, load(grid, top) ^ (((rows << offset) & ROW) << SPARE))
    store(grid, top + STRIP, load(grid, top + STRIP) ^ ((rows >> (TILE - offset)) << SPARE))


@helper
def toggle_tile(grid: Any, tile: int, rows: Any) -> None:
    store_tile(grid, tile * TILE, load(grid, tile * TILE) ^ rows)


@helper
def copy_grid(plane: Plane, source: Any, target: Any) -> None:
    for i in range(plane.used_count):
        top = plane.used[i] * TILE
        store_tile(target, top, load_tile(source, top))


@helper
def logged(plane: Plane, position: int) -> tuple[int, Any]:
    """The tile and the change at a position in the log."""
    slot = unsigned(position & (LOG_SIZE - 1))
    return signed(plane.log_tiles[slot]), load(plane.log, signed(slot) * LANES)


@helper
def round_span(plane: Plane, number: int) -> tuple[int, int]:
    """The log positions that lead from generation 2 * number to the next even one."""
    last = 2 * number + 2 == plane.generation
    return plane.round_starts[number], plane.log_end if last else plane.round_starts[number + 1]


@helper
def remembers(plane: Plane, number: int) -> bool:
    """Whether the log still reaches back to a round."""
    return plane.log_end - plane.round_starts[number] < LOG_SIZE
