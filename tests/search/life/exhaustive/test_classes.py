"""The search for classes, against sets of cells turned and moved by hand."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wormery.search.life.board import KINDS
from wormery.search.life.exhaustive.classes import list_classes
from wormery.search.life.exhaustive.motions import MAX_CELLS, grids_of


def class_of(number, board, rows, cols):
    grid = np.array(list(f"{number:0{rows * cols}b}"), int).reshape(rows, cols)
    if board == "plane" and number:
        ys, xs = np.nonzero(grid)
        grid = grid[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1]
    images = [np.rot90(each, turn) for each in (grid, grid.T) for turn in range(4)]
    placed = []
    for image in images:
        spare_rows, spare_cols = rows - image.shape[0], cols - image.shape[1]
        for y, x in product(range(spare_rows + 1), range(spare_cols + 1)):
            placed.append(np.pad(image, [(y, spare_rows - y), (x, spare_cols - x)]))
    if board == "torus":
        shifts = list(product(range(rows), range(cols)))
        placed = [np.roll(image, shift, (0, 1)) for image in placed for shift in shifts]
    return {int("".join(map(str, image.flat)), 2) for image in placed}


def classes(board, rows, cols, numbers, most=1 << 12):
    found = {}
    while numbers:
        least, sizes, stop = list_classes(board, rows, cols, numbers, most)
        found |= zip(least.tolist(), sizes.tolist(), strict=True)
        numbers = range(stop, numbers.stop)
    return found


def slow_classes(board, rows, cols, numbers):
    every = {number: class_of(number, board, rows, cols) for number in numbers}
    return {number: len(mates) for number, mates in every.items() if number == min(mates)}


@pytest.mark.parametrize("board", KINDS)
@pytest.mark.parametrize("size", [(1, 1), (1, 7), (2, 2), (4, 2), (2, 5), (3, 3)])
def test_every_class_of_a_small_size(board, size):
    numbers = range(1 << size[0] * size[1])
    assert classes(board, *size, numbers, most=7) == slow_classes(board, *size, numbers)


@settings(max_examples=60)
@given(st.sampled_from(KINDS), st.integers(1, 7), st.data())
def test_any_stretch_of_any_size(board, side, data):
    rows, cols = data.draw(st.permutations([side, data.draw(st.integers(1, MAX_CELLS // side))]))
    somewhere = data.draw(st.integers(0, (1 << rows * cols) - 1))
    least = min(class_of(somewhere, board, rows, cols))
    numbers = range(max(0, least - 10), min(least + 10, 1 << rows * cols))
    assert classes(board, rows, cols, numbers) == slow_classes(board, rows, cols, numbers)


@pytest.mark.parametrize(
    ("board", "side", "count"),
    [("torus", 4, 805), ("torus", 5, 172_112), ("bounded", 4, 8548), ("bounded", 5, 4_211_744)],
)
def test_the_number_of_classes(board, side, count):
    """OEIS A255016 for the torus, and A054247 for the square."""
    found = classes(board, side, side, range(1 << side**2), most=1 << 16)
    assert (len(found), sum(found.values())) == (count, 1 << side**2)


def test_the_top_left_cell_is_the_highest_bit():
    assert grids_of(np.array([0b100_011]), 2, 3).tolist() == [[[1, 0, 0], [0, 1, 1]]]
