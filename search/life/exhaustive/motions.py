"""Patterns as numbers, and the motions of a box, which do not change what becomes of a pattern.

A pattern's number has a bit for each cell, row by row, with the top left cell highest:

    32 16  8
     4  2  1

A motion is a column of a table. Row b of the table holds what bit b becomes, so the sum of a
pattern's rows holds all of its images. A cell that leaves the box becomes OUTSIDE.
"""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from wormery.search.life.board import Grids
from wormery.search.life.patterns.cells import ORIENTATIONS, orientations

Numbers = NDArray[np.int64]

MAX_CELLS = 49  # 7x7. The totals must fit in 64 bits.
OUTSIDE = 1 << 56  # Larger than any pattern, and MAX_CELLS of them do not overflow.


def grids_of(numbers: Numbers, rows: int, cols: int) -> Grids:
    bits = np.unpackbits(numbers.astype(">i8").view(np.uint8)).reshape(-1, 64)
    return bits[:, 64 - rows * cols :].reshape(-1, rows, cols)


@lru_cache(maxsize=16)
def motions_of(board: str, rows: int, cols: int) -> Numbers:
    """Those of a finite board, or all on the plane that leave some cell in the box.

    Motions that move the cells alike are all listed, so each image comes equally often.
    """
    size = np.array([cols, rows])
    cells = np.array([(x, y) for y, x in product(range(rows), range(cols))])
    images = []
    for turn, turned in zip(ORIENTATIONS, orientations(cells), strict=True):
        turned -= turned.min(axis=0)
        width, height = turned.max(axis=0) + 1
        if board == "plane":
            shifts = product(range(1 - width, cols), range(1 - height, rows))
            images += [turned + shift for shift in shifts]
        elif turn[0, 0] or rows == cols:
            images += list((turned + cells[:, None]) % size) if board == "torus" else [turned]
    places = np.array(images).transpose(1, 0, 2)
    inside = ((places >= 0) & (places < size)).all(axis=2)
    return np.ascontiguousarray(np.where(inside, 1 << inside * (places @ (1, cols)), OUTSIDE))
