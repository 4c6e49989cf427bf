"""Recognising the ships that a plane has been taught, by their shapes."""

from typing import Any

import numpy as np

from wormery.search.kernels import helper, kernel
from wormery.search.life.board import Cells
from wormery.search.life.simulation.bit_rows import (
    LANES,
    NEAR,
    TILE,
    digest,
    flood,
    full_rows,
    live_columns,
    live_rows,
    load,
    load_tile,
    lowest_bit,
    population,
    signed,
    store,
)
from wormery.search.life.simulation.lifted_ships import MIDDLE, confirm, propose
from wormery.search.life.simulation.plane import (
    LOG_SIZE,
    SHAPE_BITS,
    UNKNOWN_SHAPE,
    Plane,
    first_cell,
    round_span,
    ship_table,
    window,
)

# Ships are sought in tiles with few cells. Later on, a search is worth more.
SPARSE, GENERATIONS_A_CELL = 12, 128


def teach_shape(table: Any, cells: Cells, kind: int, phase: int) -> bool:
    """False if the shape is too large or its slot is taken. A ship has other phases."""
    corner = cells.min(axis=0)
    x, y = (cells - corner).T
    if max(x.max(), y.max()) >= MIDDLE:
        return False
    rows = np.bincount(y, 1 << x, LANES).astype(np.uint32)
    slot = _slot_of(rows)
    if table.shapes[slot]["is_known"]:
        return False
    table.shapes[slot] = (True, kind, phase, *corner, x.max() + 1, y.max() + 1, len(cells))
    table.shape_rows[slot * LANES :][:LANES] = rows
    table.phase_shapes[table.kinds[kind]["phases"] + phase] = slot
    return True


@kernel
def lift_common_ships(plane: Plane) -> None:
    """Look for known shapes in the tiles that just changed."""
    flying, sparse = plane.ship_count, SPARSE + plane.generation // GENERATIONS_A_CELL
    start, end = round_span(plane, plane.generation // 2 - 1)
    for position in range(start, end):
        tile = signed(plane.log_tiles[position & (LOG_SIZE - 1)])
        while 0 < population(load_tile(plane.cells, tile * TILE)) <= sparse:
            slot, x, y = _recognise(plane, tile)
            if slot == UNKNOWN_SHAPE:
                break
            shape = ship_table(plane).shapes[slot]
            if not propose(
                plane, signed(shape.kind), signed(shape.phase), x - shape.x, y - shape.y
            ):
                break
    if plane.ship_count > flying:
        confirm(plane, flying)


@helper
def _recognise(plane: Plane, tile: int) -> tuple[int, int, int]:
    """The slot and the corner of the cluster that holds a tile's first cell.

    It may be only a part of a larger cluster. Then the rest blocks it, and it is put back.
    """
    x, y = first_cell(plane.cells, tile)
    x, y = x - MIDDLE, y - MIDDLE
    cluster = flood(full_rows(1 << MIDDLE) & (1 << MIDDLE), window(plane.cells, x, y), NEAR)
    left, top = lowest_bit(live_columns(cluster)), lowest_bit(live_rows(cluster))
    store(plane.buffer, 0, cluster >> left)
    rows = load(plane.buffer, top)
    slot = _slot(rows)
    if not ship_table(plane).shapes[slot].is_known or live_rows(
        rows ^ load(ship_table(plane).shape_rows, slot * LANES)
    ):
        return UNKNOWN_SHAPE, 0, 0
    return slot, x + left, y + top


@helper
def _slot(rows: Any) -> int:
    return digest(rows) >> (32 - SHAPE_BITS)


@kernel
def _slot_of(words: Any) -> int:
    return _slot(load(words, 0))
