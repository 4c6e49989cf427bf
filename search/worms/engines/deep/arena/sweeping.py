"""Keeping the young blocks that a root uses, and dropping the others.

The old blocks' table is far larger than the processor's caches. So a whole height is looked up at
a time, and each block's slot is asked for well before it is needed.
"""

import numpy as np
from numba import int64, uintp

from wormery.search.kernels import kernel, prefetch
from wormery.search.worms.engines.deep.arena.blocks import (
    AS_BRANCH,
    AS_LEAF,
    ROW_WORDS,
    Words,
    hash_of,
    intern,
    slot_for,
)
from wormery.search.worms.engines.tree_building import Ids

LOOK_AHEAD = 8


@kernel
def _list_young(children: Ids, first: int, notes: Ids, rows: Ids) -> int:
    """List the rows from `first` that are not yet noted, and note them. Returns how many."""
    count = 0
    for child in children:
        row = int64(child) >> 1
        note = uintp(max(row - first + 1, 0))
        rows[uintp(count)] = row
        count += notes[note] == 0
        notes[note] = 1
    return count


@kernel
def _renumber(children: Ids, first: int, notes: Ids) -> None:
    for i in range(len(children)):
        child = int64(children[i])
        new = 2 * notes[uintp(max((child >> 1) - first + 1, 0))] + (child & 1)
        children[i] = new if child >> 1 >= first else child


@kernel
def _make_old(
    blocks: Words, kind: int, arena: Words, free: int, known: Words, probes: int, rows: Ids
) -> int:
    """Add them from row `free` but for repeats, and give each one's row. Returns the next free."""
    last = len(rows) - 1
    for block in range(len(rows)):
        later, soon = min(block + 2 * LOOK_AHEAD, last), min(block + LOOK_AHEAD, last)
        prefetch(known, slot_for(hash_of(blocks, later), len(known) - probes))
        entry = known[uintp(slot_for(hash_of(blocks, soon), len(known) - probes))]
        prefetch(arena, (entry & 0xFFFFFFFF) * ROW_WORDS)
        for i in range(ROW_WORDS):
            arena[uintp(free * ROW_WORDS + i)] = blocks[uintp(block * ROW_WORDS + i)]
        rows[block] = row = intern(arena, free, kind, known, probes)
        free += row == free
    return free


def keep_reachable(ids: Ids, first: int, roots: Ids, height: int, known: Words, probes: int) -> int:
    """Of the rows from `first`, move down those that `roots` use, and merge repeats.

    Renumbers `roots`, and returns the first free row.
    """
    # For each young row: whether it is listed, and later its new row. Old rows share the first.
    notes = np.zeros(len(ids) - first + 1, np.uint32)
    notes[0] = 1
    children, levels = roots, []
    for _ in range(height + 1):
        rows = np.empty(len(children) + 1, np.uint32)
        rows = rows[: _list_young(children, first, notes, rows)]
        levels.append((rows, ids.take(rows, axis=0)))
        children = levels[-1][1].ravel()
    free, kind, arena = first, AS_LEAF, ids.ravel().view(np.int64)
    for rows, blocks in reversed(levels):
        if kind == AS_BRANCH:
            _renumber(blocks.ravel(), first, notes)
        kept = np.empty(len(rows), np.uint32)
        free = _make_old(blocks.ravel().view(np.int64), kind, arena, free, known, probes, kept)
        notes[rows - first + 1], kind = kept, AS_BRANCH
    _renumber(roots, first, notes)
    return free
