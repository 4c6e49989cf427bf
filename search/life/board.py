"""Where a pattern lives: the plane, a torus or a rectangle with dead edges, and its rule."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wormery.search.errors import BadInput
from wormery.search.life.rules.rule import LIFE, LifeRule

Cells = NDArray[np.int64]  # shape (n, 2): x to the right, y downwards
Grids = NDArray[np.uint8]  # shape (patterns, rows, columns), 1 for a live cell

KINDS = ("plane", "torus", "bounded")
MAX_BOARD_SIDE = 2048  # of a torus, a bounded board or a soup
MAX_PATTERN_SIDE = 32_000  # of a bounding box at generation 0: the plane, less a small margin
MAX_CELLS = 1 << 22  # alive in a pattern that is read
CELLS_AT_ONCE = 1 << 21  # bounds a batch's memory: 8,192 soups of 16x16
GENERATION_LIMIT = 131_072  # what has not settled by then is `capped`


@dataclass(frozen=True)
class Board:
    """On a finite board 0 <= x < cols and 0 <= y < rows. The plane ignores its size."""

    kind: str = "plane"
    rows: int = 0
    cols: int = 0
    rule: LifeRule = LIFE

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise BadInput(f"unknown board {self.kind!r}: choose from {', '.join(KINDS)}")
        if self.finite and not all(1 <= side <= MAX_BOARD_SIDE for side in (self.rows, self.cols)):
            raise BadInput(
                f"a board has 1 to {MAX_BOARD_SIDE} rows and columns, "
                f"not {self.rows} rows and {self.cols} columns"
            )

    @property
    def finite(self) -> bool:
        return self.kind != "plane"

    @property
    def unbounded(self) -> "Board":
        """The plane with the same rule."""
        return Board(rule=self.rule)

    def holds(self, cells: Cells) -> bool:
        """Whether every cell is on this finite board."""
        return bool(((cells >= 0) & (cells < (self.cols, self.rows))).all())

    def check(self, cells: Cells) -> None:
        """Refuse a pattern that does not fit."""
        if not len(cells):
            return
        if not self.finite:
            check_size(side=max((cells.max(axis=0) - cells.min(axis=0)).tolist()) + 1)
        elif not self.holds(cells):
            raise BadInput(
                f"the pattern reaches outside the board of {self.rows} rows and {self.cols} columns"
            )


PLANE = Board()


def check_size(side: int, population: int = 0) -> None:
    if side > MAX_PATTERN_SIDE:
        raise BadInput(f"the pattern is past the limit of {MAX_PATTERN_SIDE:,} cells a side")
    if population > MAX_CELLS:
        raise BadInput(f"the pattern is past the limit of {MAX_CELLS:,} live cells")
