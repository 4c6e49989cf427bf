"""The deep engine's kernel: running the worm through windows of 3x3 blocks.

A window has the head in its middle block. Running it means going on until the head is about to
leave. A window of leaves is stepped through. Any other is opened into a frame, the 12x12 children
of its blocks, and the smaller window around the head is run until the head reaches the rim:

    r r r r r r r r r r r r      r  the rim
    r . . . . . . . . . . r      w  the smaller window, which follows the head H
    r . . w w w . . . . . r
    r . . w H w . . . . . r      Frames lie one after another, by the height of their blocks.
    r . . w w w . . . . . r      A `place` is an index into them all: here, H's.
    : : : : : : : : : : : :
"""

import numpy as np
from numba import int64, uintp
from numba.cpython.unsafe.numbers import trailing_zeros

from wormery.search.kernels import helper, kernel
from wormery.search.worms.engines.deep.arena.blocks import (
    AS_BRANCH,
    AS_LEAF,
    HEAD_WORD,
    MARK_WORD,
    ROW_WORDS,
    intern,
)
from wormery.search.worms.engines.deep.memo.entries import (
    block_at,
    look_up,
    overwrite,
    recall,
    remember,
    steps_in,
)
from wormery.search.worms.engines.deep.memo.frames import draft_branch, has_changed, lay_branch
from wormery.search.worms.engines.deep.memo.leaves import (
    PAUSED,
    RUNNING,
    Bytes,
    draft_leaf,
    lay_leaf,
    walk,
)
from wormery.search.worms.engines.deep.memo.machine import AROUND, FRAME, SIDE, STRIDE, Machine
from wormery.search.worms.engines.deep.memo.pieces import Watch
from wormery.search.worms.engines.deep.memo.watching import leg_number, walk_watching
from wormery.search.worms.engines.tree import BRANCH, CHILDREN

_Y, _X = np.divmod(np.arange(FRAME), STRIDE)
ON_RIM = (_X % (SIDE - 1) == 0) | (_Y % (SIDE - 1) == 0)
BLOCK_AT = (_Y // BRANCH * 3 + _X // BRANCH).astype(np.uint8)
CHILD_AT = np.array([child // BRANCH * STRIDE + child % BRANCH for child in range(CHILDREN)])
CORNER_OF = np.array([(block // 3 * STRIDE + block % 3) * BRANCH for block in range(9)])
# The low bits of a word's two ids. Shifted by the word's number, a bit names a child's place.
HEAD_BITS = 1 << 32 | 1
HEAD_AT = np.pad(CHILD_AT.reshape(ROW_WORDS, 2).T, [(0, 0), (0, 32 - ROW_WORDS)]).ravel()


@helper
def _step_through(
    m: Machine,
    place: int,
    top: int,
    limit: int,
    free: int,
    headings: Bytes | None,
    watch: Watch | None,
) -> tuple[int, int, int, int]:
    """Run a window of leaves into `after`.

    Returns the state, the steps, the head's block and the first free row.
    """
    for block in range(9):
        m.after[block] = block_at(m, place, block)
        lay_leaf(m.field, block, m.arena, block_at(m, place, block) >> 1)
    middle = (block_at(m, place, 4) >> 1) * ROW_WORDS
    head, mark = m.arena[uintp(middle + HEAD_WORD)], 0
    if watch is None:
        state, steps, touched, head_block, head = walk(m.table, m.field, head, limit, headings)
    else:
        state, steps, touched, head_block, head, mark = walk_watching(
            m, watch, head, m.arena[uintp(middle + MARK_WORD)], limit, place, top // FRAME
        )
    while touched:
        block = trailing_zeros(touched)
        touched &= touched - 1
        is_here = block == head_block
        draft_leaf(m.field, block, head * is_here, mark * is_here, m.arena, free)
        row = intern(m.arena, free, AS_LEAF, m.known, m.probes)
        m.after[uintp(block)] = 2 * row + is_here
        free += row == free
    return state, steps, head_block, free


@helper
def _open(m: Machine, place: int) -> int:
    """Open a window into the frame below. Returns the head's place there."""
    frame = (place // FRAME - 1) * FRAME
    for block in range(9):
        lay_branch(m.frames, frame + CORNER_OF[block], m.arena, block_at(m, place, block) >> 1)
    start, head = (block_at(m, place, 4) >> 1) * ROW_WORDS, 0
    for i in range(ROW_WORDS):
        head |= (m.arena[uintp(start + i)] & HEAD_BITS) << i
    return frame + CORNER_OF[4] + int64(HEAD_AT[trailing_zeros(head)])


@helper
def _close(m: Machine, place: int, head_block: int, free: int) -> int:
    """Pack the frame below a window into `after`. Returns the first free row."""
    frame, changed = (place // FRAME - 1) * FRAME, 0
    for block in range(9):
        m.after[block] = old = block_at(m, place, block)
        changed |= has_changed(m.frames, frame + CORNER_OF[block], m.arena, old >> 1) << block
    while changed:
        block = trailing_zeros(changed)
        changed &= changed - 1
        draft_branch(m.frames, frame + CORNER_OF[uintp(block)], m.arena, free)
        row = intern(m.arena, free, AS_BRANCH, m.known, m.probes)
        m.after[uintp(block)] = 2 * row + (block == head_block)
        free += row == free
    return free


@kernel
def run_window(
    m: Machine,
    top: int,
    left: float,
    work: int,
    free: int,
    full: int,
    headings: Bytes | None,
    watch: Watch | None,
) -> tuple[int, float, int, int]:
    """Run the window at place `top` for at most `left` steps.

    Pauses after working out `work` windows, or once the arena is filled past row `full`. However
    it stops, all frames are closed. Returns the state, the steps taken, the first free row and the
    work left.

    Given `left` bytes of `headings`, it skips no step and notes each. Given a `watch`, it skips
    only along legs. Numba compiles each case apart, so the others pay nothing for it.
    """
    state, place, spent = RUNNING, top, 0.0
    while True:
        if state != RUNNING or ON_RIM[uintp(place % FRAME)]:
            head_block, steps = int64(BLOCK_AT[uintp(place % FRAME)]), spent
            height = uintp(place // FRAME + 1)
            place, spent = m.places[height], m.spent[height]
            slot, tag = m.slots[height], m.slot_tags[height]
            free = _close(m, place, head_block, free)
        else:
            height, slot, tag, may_skip = uintp(place // FRAME), 0, 0, headings is None
            if watch is not None:
                watch.opened_in[height] = leg = leg_number(watch)
                may_skip = leg > 0
            if may_skip:
                slot, tag, found = look_up(m, place)
                if found and steps_in(m, slot) <= left and place != top:
                    place, steps = recall(m, place, slot), steps_in(m, slot)
                    spent, left = spent + steps, left - steps
                    continue
            if height:
                m.places[height], m.spent[height] = place, spent
                m.slots[height], m.slot_tags[height] = slot, tag
                place, spent = _open(m, place), 0.0
                continue
            limit = int(min(left, 1e9))
            state, taken, head_block, free = _step_through(
                m, place, top, limit, free, headings, watch
            )
            steps, left = float(taken), left - taken

        move = AROUND[uintp(head_block)]
        if state == RUNNING:
            may_remember = True
            if watch is not None:
                may_remember = 0 < watch.opened_in[height] == leg_number(watch)
            if may_remember:
                remember(m, place, slot, tag, steps, move)
            work -= 1
            if work == 0 or free > full:
                state = PAUSED
        overwrite(m, place, m.after, 0)
        if place == top:
            return state, steps, free, work
        place, spent = place + move, spent + steps
