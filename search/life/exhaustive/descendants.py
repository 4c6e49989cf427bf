"""Running small patterns a little way, to a descendant that many of them share.

A descendant is a number, as in motions.py. On a finite board it is the first generation of the
cycle. On the plane it is the latest that fits in a WINDOW, moved to the corner of its lowest bit.
The rule is isotropic, so the kernels may read every number upside down: bit 0 is their top left.
"""

from typing import Any

import numpy as np

from wormery.search.kernels import helper, kernel
from wormery.search.life.board import Board
from wormery.search.life.exhaustive.motions import Numbers
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import (
    LANES,
    down,
    highest_bit,
    live_columns,
    live_rows,
    load,
    lowest_bit,
    signed,
    store,
)
from wormery.search.life.simulation.compiled_rule import next_generation, next_small_board

WINDOW = 8  # cells a side
NONE = -1  # for a pattern that is too large for the window
GENERATIONS_ON_BOARD, GENERATIONS_ON_PLANE = 4096, 64
WIDEST = 20  # A pattern that spreads further seldom fits the window again.
INNER = (1 << LANES - 4) - 1 << 2  # the rows and columns of `Rows` that can be stepped


def descendants_of(numbers: Numbers, rows: int, cols: int, board: Board) -> Numbers:
    """Three arrays: each descendant, its generation, and whether that is the lifespan."""
    found = np.zeros((3, len(numbers)), np.int64)
    history = np.empty(GENERATIONS_ON_BOARD + 1, np.int64)
    if board.finite:
        _on_board(board.rule, rows, cols, board.kind == "torus", numbers, history, found)
    elif max(rows, cols) <= WIDEST:
        _on_plane(board.rule, rows, cols, np.zeros(2 * LANES, np.uint32), numbers, history, found)
    else:
        found[0] = NONE
    return found


@kernel
def _on_board(
    rule: LifeRule, rows: int, cols: int, wraps: bool, numbers: Any, history: Any, found: Any
) -> None:
    whole = (1 << rows * cols) - 1
    first_column = whole // ((1 << cols) - 1)
    layout = rows, cols, whole, first_column, -signed(wraps)
    for i in range(len(numbers)):
        history[0] = cells = numbers[i]
        mark, generation, exact = 0, 0, False
        while generation < GENERATIONS_ON_BOARD:
            generation += 1
            history[generation] = cells = next_small_board(rule, cells, layout)
            if cells == history[mark]:
                generation, exact = _start_of_cycle(history, mark, generation - mark)
                break
            mark = _next_mark(mark, generation)
        found[0, i], found[1, i], found[2, i] = history[generation], generation, exact


@kernel
def _on_plane(
    rule: LifeRule, rows: int, cols: int, words: Any, numbers: Any, history: Any, found: Any
) -> None:
    for i in range(len(numbers)):
        words[:LANES] = 0
        for y in range(rows):
            row = numbers[i] >> y * cols & (1 << cols) - 1
            words[(LANES - rows) // 2 + y] = row << (LANES - cols) // 2
        cells = load(words, 0)
        mark, latest, exact = 0, 0, False
        for generation in range(GENERATIONS_ON_PLANE):
            ys, xs = live_rows(cells), live_columns(cells)
            side = max(_extent(ys), _extent(xs))
            history[generation] = _in_window(cells, ys, xs, words) if side <= WINDOW else NONE
            if history[generation] != NONE:
                latest = generation
                if generation and history[generation] == history[mark]:
                    latest, exact = _start_of_cycle(history, mark, generation - mark)
                    break
            if side > WIDEST or (xs | ys) & ~INNER:
                break
            mark = _next_mark(mark, generation)
            cells = down(next_generation(rule, cells))
        found[0, i], found[1, i], found[2, i] = history[latest], latest, exact


@helper
def _next_mark(mark: int, generation: int) -> int:
    """Brent's method, with marks that are closer together: most cycles are short."""
    return generation if generation > mark + (mark >> 2) + 1 else mark


@helper
def _start_of_cycle(history: Any, start: int, period: int) -> tuple[int, bool]:
    """The earliest generation that is known to be in it, and whether the one before is not."""
    while start and history[start - 1] == history[start - 1 + period]:
        if history[start - 1] == NONE:
            return start, False
        start -= 1
    return start, True


@helper
def _extent(mask: int) -> int:
    return highest_bit(mask) - lowest_bit(mask) + 1 if mask else 0


@helper
def _in_window(cells: Any, ys: int, xs: int, words: Any) -> int:
    """A full window reads as NONE, which only loses a little sharing."""
    number = 0
    if ys:
        store(words, 0, cells >> lowest_bit(xs))
        for y in range(WINDOW):
            number |= signed(words[lowest_bit(ys) + y]) << WINDOW * y
    return number
