"""Stepping through a window of 3x3 leaves, copied onto a small field that is fenced all round."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import int64, uintp
from numba.extending import intrinsic
from numpy.typing import NDArray

from wormery.search.kernels import address_of, helper
from wormery.search.worms.engines.base import FENCE, LEFT_BEHIND, NEXT_ROWS, ROWS_PER_HEADING, SHIFT
from wormery.search.worms.engines.deep.arena.blocks import (
    HEAD_HERE,
    HEAD_WORD,
    MARK_WORD,
    ROW_WORDS,
    Words,
)
from wormery.search.worms.engines.tree import LEAF

Bytes = NDArray[np.uint8]

STRIDE = 32
FIRST_CELL = 2 * STRIDE
FIELD_BYTES = FIRST_CELL + (3 * LEAF + 1) * STRIDE
LINE_MASK = (1 << 8 * LEAF) - 1
FENCE_AFTER_LINE = FENCE << 8 * LEAF

_Y, _X = np.divmod(np.arange(FIELD_BYTES) - FIRST_CELL, STRIDE)
LEAF_AT = (_Y // LEAF * 3 + _X // LEAF).astype(np.uint8)
VERTEX_AT = (_Y % LEAF * 8 + _X % LEAF).astype(np.uint8)
CORNER_OF = np.array([FIRST_CELL + (leaf // 3 * STRIDE + leaf % 3) * LEAF for leaf in range(9)])

RUNNING, STUCK, AT_LIMIT, PAUSED = range(4)


def empty_field() -> Bytes:
    return np.full(FIELD_BYTES, FENCE, np.uint8)


def _word_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    field, cell, *_ = arguments
    return address_of(context, builder, signature.args[0], field, cell, ir.IntType(64))


@intrinsic
def _read_word(_: Any, field: Any, cell: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_word_address(context, builder, signature, arguments), align=1)

    return numba.int64(field, numba.int64), generate


@intrinsic
def _write_word(_: Any, field: Any, cell: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _word_address(context, builder, signature, arguments), align=1)

    return numba.void(field, numba.int64, numba.int64), generate


@helper
def lay_leaf(field: Bytes, leaf: int, arena: Words, row: int) -> None:
    """Leaves go down left to right: each line spills a fence that the next leaf covers."""
    for line in range(LEAF):
        word = arena[uintp(row * ROW_WORDS + line)]
        _write_word(field, CORNER_OF[leaf] + line * STRIDE, word | FENCE_AFTER_LINE)


@helper
def draft_leaf(field: Bytes, leaf: int, head: int, mark: int, arena: Words, row: int) -> None:
    for line in range(LEAF):
        word = _read_word(field, CORNER_OF[uintp(leaf)] + line * STRIDE)
        arena[uintp(row * ROW_WORDS + line)] = word & LINE_MASK
    arena[uintp(row * ROW_WORDS + HEAD_WORD)] = head
    arena[uintp(row * ROW_WORDS + MARK_WORD)] = mark


@helper
def cell_and_rows(head: int) -> tuple[int, int]:
    """For the head word of the middle leaf: its cell, and its heading's rows in the step table."""
    return CORNER_OF[4] + (head >> 3 & 7) * STRIDE + (head & 7), (head >> 6 & 7) * ROWS_PER_HEADING


@helper
def leaf_and_head(cell: int, row: int) -> tuple[int, int]:
    head = HEAD_HERE | row // ROWS_PER_HEADING << 6 | VERTEX_AT[uintp(cell)]
    return int64(LEAF_AT[uintp(cell)]), head


@helper
def walk(
    table: NDArray[np.int16], field: Bytes, head: int, limit: int, headings: Bytes | None
) -> tuple[int, int, int, int, int]:
    """Step from the middle leaf until the next step would leave the field.

    Returns the state, the steps, a bit for each leaf touched, the head's leaf and its head word.
    `headings`, if given, has room for the steps that are left, so these go `limit` from its end.
    """
    cell, rows = cell_and_rows(head)
    steps, touched, last_cell, last_row = 0, 0, 0, 0
    while True:
        row = rows + field[uintp(cell)]
        shift = table[uintp(SHIFT + row)]
        if not shift or steps == limit:
            break
        field[uintp(cell)] = table[uintp(LEFT_BEHIND + row)]
        touched |= 1 << LEAF_AT[uintp(cell)]
        last_cell, last_row = cell, row
        rows = table[uintp(NEXT_ROWS + row)]
        cell += shift
        if headings is not None:
            headings[uintp(len(headings) - limit + steps)] = rows // ROWS_PER_HEADING
        steps += 1
    state = AT_LIMIT if steps == limit else STUCK
    if field[uintp(cell)] == FENCE:
        cell, row, steps, state = last_cell, last_row, steps - 1, RUNNING
        field[uintp(cell)] = row % ROWS_PER_HEADING
    leaf, head = leaf_and_head(cell, row)
    return state, steps, touched | 1 << leaf, leaf, head
