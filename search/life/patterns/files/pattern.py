"""A pattern as its file gives it, and its place on a finite board."""

from collections.abc import Set
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from wormery.search.errors import BadInput
from wormery.search.life.board import MAX_PATTERN_SIDE, PLANE, Board, Cells, check_size
from wormery.search.life.rules.rule import LifeRule

MAX_TITLE = 200  # characters


@dataclass(frozen=True)
class Pattern:
    """Cells in a frame of `rows` by `cols`, whose top left cell is (0, 0)."""

    cells: Cells
    rows: int
    cols: int
    board: Board = PLANE  # the one that the file names
    line: int = 1  # where it starts in the file
    rule: LifeRule | None = None  # if the file names one
    title: str | None = None  # likewise

    @classmethod
    def around(cls, cells: Cells, board: Board = PLANE) -> "Pattern":
        """The cells in the smallest frame that holds them."""
        if not len(cells):
            return cls(cells, 1, 1, board)
        cells = cells - cells.min(axis=0)
        cols, rows = (cells.max(axis=0) + 1).tolist()
        return cls(cells, rows, cols, board)

    @classmethod
    def of_array(cls, values: ArrayLike | Set[tuple[int, int]]) -> "Pattern":
        """From a matrix of 0s and 1s, or from (x, y) pairs, which as a set are never a matrix."""
        try:
            array = np.array(list(values) if isinstance(values, Set) else values, ndmin=2)
            whole = (
                array.ndim == 2
                and array.dtype.kind in "biuf"
                and (abs(array * 1.0) < 2**53).all()
                and not (array % 1).any()
            )
        except ValueError:
            whole = False
        if not whole:
            raise BadInput(
                "a pattern is text, a file, a matrix of 0s and 1s, or whole (x, y) pairs"
            )
        pairs, binary = array.shape[1] == 2 and array.dtype != bool, np.isin(array, (0, 1)).all()
        if pairs and binary and not isinstance(values, Set):
            raise BadInput(
                "two columns of 0s and 1s are ambiguous: give a set of (x, y), or booleans"
            )
        check_size(0, len(array) if pairs else int(np.count_nonzero(array)))
        if pairs:
            return cls.around(array.astype(np.int64))
        if not binary:
            raise BadInput("a matrix holds only 0s and 1s, and (x, y) pairs have two columns")
        return cls(np.argwhere(array)[:, ::-1], *array.shape)

    @classmethod
    def at(cls, cells: Cells, x: int, y: int, board: Board) -> "Pattern":
        """The cells moved by (x, y) from the centre of a finite board, which is Golly's origin."""
        corner = np.array([x + board.cols // 2, y + board.rows // 2])
        return cls(cells + corner, board.rows, board.cols, board)

    def in_rule(self, rule: LifeRule | None) -> "Pattern":
        return replace(self, rule=rule)

    def centred_on(self, board: Board) -> Cells:
        """The frame is centred, or the cells alone if the board would cut them off.

        A pattern that its file has placed on this very board is never moved.
        """
        cells = self._frame_centred_on(board) if board.finite else self.cells
        size = board.rows, board.cols
        placed = self.board == Board(board.kind, *size) and (self.rows, self.cols) == size
        if board.finite and not placed and not board.holds(cells):
            cells = Pattern.around(cells)._frame_centred_on(board)
        if board.finite or max(self.rows, self.cols) > MAX_PATTERN_SIDE:
            board.check(cells)
        return cells

    def _frame_centred_on(self, board: Board) -> Cells:
        corner = board.cols // 2 - self.cols // 2, board.rows // 2 - self.rows // 2
        return self.cells + np.array(corner)
