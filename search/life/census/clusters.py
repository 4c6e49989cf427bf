"""Counting the objects of settled ash in compiled code, through a table of known clusters.

The envelope is every cell alive at some time in the period. A cluster's
key is its envelope and its cells, moved to the corner of 32 rows each. A new key waits in the
table until Python has worked out its objects.
"""

from typing import Any

import numpy as np

from wormery.search.kernels import helper, kernel
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import (
    LANES,
    SHARING_A_NEIGHBOUR,
    TILE,
    TOUCHING,
    digest,
    flood,
    full_rows,
    highest_bit,
    live_columns,
    live_rows,
    load,
    load_tile,
    lowest_bit,
    signed,
    store,
    store_tile,
)
from wormery.search.life.simulation.plane import (
    MAX_FOUND,
    ROW,
    Plane,
    copy_grid,
    first_cell,
    is_empty,
    logged,
    odd_generation,
    round_span,
    ship_table,
    toggle_tile,
    toggle_window,
    window,
)

Table = Any  # a record of TABLE_LAYOUT

MAX_KEYS = 1 << 16
SLOT_BITS = 17
KEY = 2 * LANES
MAX_PARTS = 64  # objects in a cluster
NOT_ALONE = -1  # the size of a cluster that depends on cells outside it, or has too many parts

# Cells of a window whose neighbours within a distance of two are all in it.
INNER_COLUMNS, INNER_ROWS = (ROW >> 4) << 2, ((1 << (LANES - 4)) - 1) << 2

COUNTED, NEW_KEYS, DEPENDENT, TOO_HARD = range(4)

TABLE_LAYOUT = np.dtype(
    [
        ("keys", np.uint32, MAX_KEYS * KEY),
        ("key_count", np.int64),
        ("known_count", np.int64),  # keys that Python has dealt with
        ("slots", np.int32, 1 << SLOT_BITS),  # open addressing: 1 + the number of a key, or 0
        ("sizes", np.int32, MAX_KEYS),
        ("parts", np.int32, (MAX_KEYS, MAX_PARTS)),  # the objects that a key stands for
    ],
    align=True,
)


@kernel
def trace_envelope(plane: Plane, rule: LifeRule, rounds: int) -> None:
    """Gather the envelope of the latest rounds, by undoing them in a copy of the grid."""
    copy_grid(plane, plane.cells, plane.ash)
    now = plane.generation // 2
    for number in range(now - 1, now - rounds - 1, -1):
        start, end = round_span(plane, number)
        for position in range(start, end):
            tile, change = logged(plane, position)
            toggle_tile(plane.ash, tile, change)
        for i in range(plane.used_count):
            tile = plane.used[i]
            alive = load_tile(plane.ash, tile * TILE) | odd_generation(plane.ash, rule, tile)
            store_tile(plane.marks, tile * TILE, load_tile(plane.marks, tile * TILE) | alive)


@kernel
def count_objects(plane: Plane, table: Table) -> int:
    """Tally the objects on the grid, and the common ships in flight, in `plane.found`.

    Touching cells make the fewest distinct clusters. Only if one of those cannot live alone is
    the ash cut again, into wider clusters. The widest always can.
    """
    status = DEPENDENT
    for joined_by in range(TOUCHING, SHARING_A_NEIGHBOUR + 1):
        if status == DEPENDENT:
            status = _count_clusters(plane, table, joined_by)
    for i in range(plane.ship_count):
        _tally(plane, ship_table(plane).kinds[plane.ships[i].kind].object)
    return TOO_HARD if plane.found_count == MAX_FOUND else status


@helper
def _count_clusters(plane: Plane, table: Table, joined_by: int) -> int:
    plane.found_count = 0
    status = COUNTED
    copy_grid(plane, plane.marks, plane.ash)
    for i in range(plane.used_count):
        tile = signed(plane.used[i])
        while not is_empty(plane.ash, tile):
            envelope, x, y = _cut_cluster(plane, tile, joined_by)
            if x < 0 or table.key_count == MAX_KEYS:
                return TOO_HARD
            key = _look_up(table, envelope, envelope & window(plane.cells, x, y))
            if key >= table.known_count:
                status = NEW_KEYS
            elif table.sizes[key] == NOT_ALONE:
                return DEPENDENT
            else:
                for part in range(table.sizes[key]):
                    _tally(plane, table.parts[key, part])
    return status


@helper
def _cut_cluster(plane: Plane, tile: int, joined_by: int) -> tuple[Any, int, int]:
    """Remove an uncounted cluster. Returns it and its corner, or x = -1 if no window holds it."""
    seed_x, seed_y = first_cell(plane.ash, tile)
    x, y = seed_x - TILE // 2, seed_y - LANES // 2
    for _ in range(3):
        seed = full_rows(1 << seed_y - y) & (1 << seed_x - x)
        cluster = flood(seed, window(plane.ash, x, y), joined_by)
        rows, columns = live_rows(cluster), live_columns(cluster)
        left, top = lowest_bit(columns), lowest_bit(rows)
        if not (columns & ~INNER_COLUMNS or rows & ~INNER_ROWS):
            toggle_window(plane.ash, x, y, cluster)
            store(plane.buffer, 0, cluster >> left)  # the rest of the buffer is always empty
            return load(plane.buffer, top), x + left, y + top
        x += (left + highest_bit(columns) + 1 - TILE) // 2
        y += (top + highest_bit(rows) + 1 - LANES) // 2
    return full_rows(0), -1, -1


@helper
def _look_up(table: Table, envelope: Any, cells: Any) -> int:
    """The number of a key, which is added if it is new."""
    slot = digest(envelope ^ (cells << 4)) >> (32 - SLOT_BITS)
    while table.slots[slot]:
        key = table.slots[slot] - 1
        start = key * KEY
        differing = (load(table.keys, start) ^ envelope) | (load(table.keys, start + LANES) ^ cells)
        if not live_rows(differing):
            return key
        slot = (slot + 1) % (1 << SLOT_BITS)
    return add_key(table, slot, envelope, cells)


@helper
def add_key(table: Table, slot: int, envelope: Any, cells: Any) -> int:
    key = table.key_count
    store(table.keys, key * KEY, envelope)
    store(table.keys, key * KEY + LANES, cells)
    table.key_count = table.slots[slot] = key + 1
    return key


@helper
def _tally(plane: Plane, number: int) -> None:
    place = 0
    while place < plane.found_count and plane.found[place, 0] != number:
        place += 1
    if place == plane.found_count:
        plane.found[place, 0], plane.found[place, 1] = number, 0
        plane.found_count = min(place + 1, MAX_FOUND)
    plane.found[place, 1] += 1
