"""Settling many small patterns through a table of what became of their descendants.

A pattern ends as its descendant does. If the descendant has a lifespan above 0, the pattern's is
longer by the generations between them. If not, the pattern is run itself, unless the descendant is
known to be the first generation of its ash. No result depends on what the table holds.
"""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from wormery.search.kernels import helper, kernel, new_record
from wormery.search.life.board import Board
from wormery.search.life.engine import settle_batch
from wormery.search.life.exhaustive.descendants import NONE, WINDOW, descendants_of
from wormery.search.life.exhaustive.motions import Numbers, grids_of, motions_of
from wormery.search.life.results import UNKNOWN, Batch, in_code_order
from wormery.search.life.simulation.bit_rows import lowest_bit, signed, unsigned

Table = Any  # a record of TABLE_LAYOUT

SLOT_BITS = 21
MAX_KEYS = 1 << SLOT_BITS - 1
MAX_ENTRIES = 8 * MAX_KEYS  # of censuses
BOARDS_KEPT = 4  # in a sweep
SPREAD = 0x9E3779B97F4A7C15
FIRST_COLUMN = 0x0101010101010101  # of the window
FATE, LIFESPAN, POPULATION, PERIOD, LIMIT, FIRST_ENTRY, ENTRY_COUNT = COLUMNS = range(7)

TABLE_LAYOUT = np.dtype(
    [
        ("slots", np.int64, (1 << SLOT_BITS, 2)),  # open addressing: a key, and 1 + its row or 0
        ("key_count", np.int64),
        ("row_count", np.int64),  # with those that wait for their end
    ]
)


class KnownEnds:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._shape = (board.rows, board.cols) if board.finite else (WINDOW, WINDOW)
        self._motions = motions_of(board.kind if board.finite else "bounded", *self._shape)
        self._ends = np.empty((0, len(COLUMNS)), np.int64)
        self._entries = np.empty((0, 2), np.int32)  # an object's number, and its count
        self._forget()

    def _forget(self) -> None:
        self._table = new_record(TABLE_LAYOUT)
        self._end_count = self._entry_count = 0
        self._codes: dict[str, int] = {}

    def settle(self, numbers: Numbers, rows: int, cols: int, stopping: Callable[[], bool]) -> Batch:
        """All the patterns, or none if it is stopped."""
        full = max(self._table.key_count, self._end_count) + 2 * len(numbers) > MAX_KEYS
        if full or self._entry_count > MAX_ENTRIES or self._table.row_count != self._end_count:
            self._forget()
        descendants, ages, exact = descendants_of(numbers, rows, cols, self._board)
        places, new = np.empty((2, len(numbers)), np.int64)
        images = np.empty(self._motions.shape[1], np.int64)
        count = _look_up(
            self._table, self._motions, self._board.finite, images, descendants, places, new
        )
        if not self._learn(grids_of(new[:count], *self._shape), stopping):
            return Batch.of([])

        unsure = places == NONE
        doubtful = np.flatnonzero(~unsure & (exact == 0) & (ages > 0))
        unsure[doubtful] = self._ends[places[doubtful], LIFESPAN] == 0
        places[unsure], ages[unsure] = self._end_count + np.arange(unsure.sum()), 0
        self._table.row_count += unsure.sum()
        if not self._learn(grids_of(numbers[unsure], rows, cols), stopping):
            return Batch.of([])
        return self._batch(places, ages, np.bitwise_count(numbers).astype(np.int64))

    def _learn(self, grids: Any, stopping: Callable[[], bool]) -> bool:
        """Add a row for each. False if it was stopped first."""
        if not len(grids):
            return True
        batch = settle_batch(grids, self._board, stopping)
        ends = batch.fates, batch.lifespans, batch.final_populations, batch.periods, batch.limits
        spans = self._entry_count + batch.starts[:-1], np.diff(batch.starts)
        numbers = [self._codes.setdefault(code, len(self._codes)) for code in batch.codes]
        entries = np.array(numbers, np.int32)[batch.objects], batch.counts
        self._ends = _extended(self._ends, self._end_count, np.column_stack([*ends, *spans]))
        self._entries = _extended(self._entries, self._entry_count, np.column_stack(entries))
        self._end_count += len(batch)
        self._entry_count += len(batch.objects)
        return len(batch) == len(grids)

    def _batch(self, places: Numbers, ages: Numbers, initial: Numbers) -> Batch:
        ends = np.ascontiguousarray(self._ends.take(places, axis=0).T)
        starts = np.concatenate([[0], ends[ENTRY_COUNT].cumsum()])
        wanted = (ends[FIRST_ENTRY] - starts[:-1]).repeat(ends[ENTRY_COUNT]) + np.arange(starts[-1])
        numbers, counts = self._entries.take(wanted, axis=0).T
        codes, objects = in_code_order(numbers, list(self._codes))
        lifespans = np.where(ends[LIFESPAN] == UNKNOWN, UNKNOWN, ends[LIFESPAN] + ages)
        figures = ends[FATE], lifespans, initial, ends[POPULATION], ends[PERIOD], ends[LIMIT]
        return Batch(*figures, codes, starts, objects, counts)


class _Recent(threading.local):
    """Each thread has its own, since a Dask worker may run several tasks at once."""

    def __init__(self) -> None:
        self.ends_on = lru_cache(BOARDS_KEPT)(KnownEnds)


_recent = _Recent()


def known_ends(board: Board) -> KnownEnds:
    return _recent.ends_on(board)


def _extended(array: Any, used: int, rows: Any) -> Any:
    if used + len(rows) > len(array):
        array, old = np.empty((2 * (used + len(rows)), array.shape[1]), array.dtype), array
        array[:used] = old[:used]
    array[used : used + len(rows)] = rows
    return array


@kernel
def _look_up(
    table: Table, motions: Any, finite: bool, images: Any, keys: Any, rows: Any, new: Any
) -> int:
    """Find each key's row. The least images of the keys that get a new row go to `new`."""
    first_new = table.row_count
    for i in range(len(keys)):
        key = keys[i]
        if key == NONE:
            rows[i] = NONE
            continue
        # A torus has many images to try, so there each of them is remembered.
        slot = _slot(table, key) if finite else 0
        if not finite or not table.slots[slot, 1]:
            least = _least_image(motions, finite, images, key)
            slot = _slot(table, least)
            if not table.slots[slot, 1]:
                new[table.row_count - first_new] = least
                table.row_count += 1
                _fill(table, slot, least, table.row_count)
            if finite and least != key:
                _fill(table, _slot(table, key), key, table.slots[slot, 1])
        rows[i] = table.slots[slot, 1] - 1
    return table.row_count - first_new


@helper
def _slot(table: Table, key: int) -> int:
    """The one that holds the key, or else the empty one where it belongs."""
    slot = signed(unsigned(key) * unsigned(SPREAD) >> unsigned(64 - SLOT_BITS))
    while table.slots[slot, 1] and table.slots[slot, 0] != key:
        slot = (slot + 1) % (1 << SLOT_BITS)
    return slot


@helper
def _fill(table: Table, slot: int, key: int, value: int) -> None:
    table.slots[slot, 0], table.slots[slot, 1] = key, value
    table.key_count += 1


@helper
def _least_image(motions: Any, finite: bool, images: Any, key: int) -> int:
    images[:] = 0
    left = key
    while left:
        for motion in range(len(images)):
            images[motion] |= motions[lowest_bit(left), motion]
        left &= left - 1
    for image in images:
        key = min(key, image if finite else _in_corner(image))
    return key


@helper
def _in_corner(number: int) -> int:
    cells = unsigned(number)
    if cells:
        cells >>= unsigned(lowest_bit(number) // WINDOW * WINDOW)
        while not cells & unsigned(FIRST_COLUMN):
            cells >>= unsigned(1)
    return signed(cells)
