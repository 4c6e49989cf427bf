"""Life one generation at a time, in plain NumPy: for animation and for small patterns."""

from collections.abc import Iterator

import numpy as np

from wormery.search.life.board import PLANE, Board, Cells

AROUND = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y])
ROW = 1 << 32  # a cell is packed as y * ROW + x


def generations(cells: Cells, board: Board = PLANE) -> Iterator[Cells]:
    """Generation 0, 1, 2 and so on, for ever."""
    cells = np.asarray(cells, np.int64).reshape(-1, 2)
    cells = _unpack(np.unique(_pack(cells)))
    while True:
        yield cells
        cells = step(cells, board)


def step(cells: Cells, board: Board = PLANE) -> Cells:
    """The next generation of distinct cells, in reading order."""
    around = (cells[:, None] + AROUND).reshape(-1, 2)
    if board.kind == "torus":
        around %= (board.cols, board.rows)
    elif board.kind == "bounded":
        around = around[((around >= 0) & (around < (board.cols, board.rows))).all(axis=1)]
    places, neighbours = np.unique(_pack(around), return_counts=True)
    survives = (neighbours == 2) & np.isin(places, _pack(cells), assume_unique=True)
    return _unpack(places[survives | (neighbours == 3)])


def _pack(cells: Cells) -> Cells:
    return cells[:, 1] * ROW + cells[:, 0]


def _unpack(places: Cells) -> Cells:
    y, x = np.divmod(places + ROW // 2, ROW)
    return np.column_stack([x - ROW // 2, y])
