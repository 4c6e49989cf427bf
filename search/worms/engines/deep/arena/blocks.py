"""The deep engine's blocks: where they are kept, and how a repeat is recognised.

Blocks never change. They are appended to an arena whose rows are a cache line, eight words:

    branch   | 16 child ids of 4 bytes, row by row                       |
    leaf     | six words, each a line of six vertices | head word | mark |

An id is twice the row, plus one if the head is in the block. Id 0 is the empty block of every
height. A leaf's head word is 0, or HEAD_HERE + 64 * heading + 8 * y + x.
Its mark is 0, except while a leg is watched.

Repeats are found through a hash table that may forget: after `probes` tries a newcomer takes one
of those slots. Forgetting costs a second id for the same content, never a wrong result. The slot
is drawn by lot, or two blocks of a leg could oust each other for ever, and the memo never help.
"""

import numpy as np
from numba import uintp
from numpy.typing import NDArray

from wormery.search.kernels import helper, kernel

ROW_WORDS = 8
ROW_BYTES = 64
HEAD_WORD, MARK_WORD = 6, 7
HEAD_HERE = 1 << 9
AS_LEAF, AS_BRANCH = 1, 2
# A kernel's `figures` begin with the first free row, and the last that it may fill.
FREE, FULL, OTHER_FIGURES = range(3)
# Not a tuple: indexing one is a jump table, which keeps LLVM from unrolling a loop.
MIXERS = np.array([pow(0x2545F4914F6CDD1D, power, 1 << 63) for power in range(1, 10)])

Words = NDArray[np.int64]


@helper
def slot_for(mixed: int, size: int) -> int:
    """A number below `size`, from the best-mixed bits of a hash."""
    return (mixed >> 32 & 0xFFFFFFFF) * size >> 32


@helper
def same_rows(arena: Words, one: int, other: int) -> bool:
    difference = 0
    for i in range(ROW_WORDS):
        difference |= arena[uintp(one * ROW_WORDS + i)] ^ arena[uintp(other * ROW_WORDS + i)]
    return not difference


@helper
def hash_of(arena: Words, row: int) -> int:
    mixed = 0
    for i in range(ROW_WORDS):
        mixed += arena[uintp(row * ROW_WORDS + i)] * MIXERS[i]
    return mixed


@helper
def intern(arena: Words, free: int, kind: int, known: Words, probes: int) -> int:
    """The row of a block equal to the draft in row `free`; `free` itself if none is known."""
    mixed = hash_of(arena, free)
    first = slot_for(mixed, len(known) - probes)
    # An entry is a row, under a tag that rules out most strangers unread.
    tag = ((mixed ^ mixed >> 30) & 0x7FFFFFFC | kind) << 32
    slot = first
    while True:
        entry = known[uintp(slot)]
        row = entry ^ tag
        if row >> 32 == 0 and same_rows(arena, row, free):
            return row
        if slot == first + probes - 1 or not entry:
            any_slot = first + slot_for(free * free * MIXERS[1], probes)
            known[uintp(any_slot if entry else slot)] = tag | free
            return free
        slot += 1


@helper
def keep_draft(arena: Words, figures: Words, kind: int, known: Words, probes: int) -> int:
    """The id of the draft in row `figures[FREE]`, which has no head. If it is new, it stays."""
    row = intern(arena, figures[FREE], kind, known, probes)
    figures[FREE] += row == figures[FREE]
    return int(2 * row)


@kernel
def make_known(arena: Words, start: int, stop: int, kind: int, known: Words, probes: int) -> None:
    for row in range(start, stop):
        intern(arena, row, kind, known, probes)


@kernel
def mark_head(
    ids: NDArray[np.uint32], arena: Words, free: int, root: int, way: Words, head: int
) -> int:
    """Copy the blocks on a way down from `root` to the rows from `free`, the leaf first, and put
    the head in. Returns the new root.
    """
    block, top = root, free + len(way)
    for depth in range(len(way) + 1):
        row = top - depth
        for i in range(ROW_WORDS):
            arena[row * ROW_WORDS + i] = arena[(block >> 1) * ROW_WORDS + i]
        if depth < len(way):
            block, ids[row, way[depth]] = ids[row, way[depth]], 2 * (row - 1) + 1
    arena[free * ROW_WORDS + HEAD_WORD] = head
    return 2 * top + 1
