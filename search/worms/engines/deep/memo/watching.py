"""Stepping through a window of leaves while cutting the trail into pieces.

A corner is stepped and noted. On a leg, the head's leaf carries a *mark*: which leg, and which
visit of its word is due. So the memo, whose keys are ids, tells legs apart by itself. It is given
only windows that one leg crosses whole, and so skips along a leg but never past its end.
"""

from numba import int64, uintp

from wormery.search.kernels import helper
from wormery.search.worms.engines.base import FENCE, LEFT_BEHIND, NEXT_ROWS, SHIFT
from wormery.search.worms.engines.deep.memo import leaves
from wormery.search.worms.engines.deep.memo.machine import STRIDE, Machine
from wormery.search.worms.engines.deep.memo.pieces import (
    COLUMNS,
    END,
    FIRST,
    HEIGHTS_A_LIMB,
    LEG,
    OVERRUN,
    PERIOD,
    Watch,
    X,
    Y,
    begin_leg,
    find_lap,
)
from wormery.search.worms.engines.tree import LEAF

DUE_BITS = 24


@helper
def leg_number(watch: Watch) -> int:
    """0 on a corner."""
    return (watch.state.piece + 1) * (watch.pieces[uintp(watch.state.piece), PERIOD] > 0)


@helper
def _begin_piece(m: Machine, watch: Watch, overrun: int, place: int, cell: int, top: int) -> bool:
    """Returns whether to pause."""
    state = watch.state
    state.piece += 1
    piece = watch.pieces[state.piece]
    for column in range(COLUMNS):
        piece[column] = 0
    piece[FIRST], piece[OVERRUN] = state.noted, overrun
    piece[Y], piece[X] = divmod(cell - leaves.FIRST_CELL, leaves.STRIDE)
    for height in range(top + 1):
        y, x = divmod(m.places[height] if height else place, STRIDE)
        limb, power = divmod(height, HEIGHTS_A_LIMB)
        # A window starts one block before the head's, and the origin lies one block in.
        piece[X + limb] += (x - 2) * LEAF << 2 * power
        piece[Y + limb] += (y % STRIDE - 2) * LEAF << 2 * power
    if state.piece >= state.next_try:
        state.next_try = state.piece + 1 + state.piece // 8
        state.lap = find_lap(watch)
    return bool(state.lap > 0 or state.piece + 1 == len(watch.pieces))


@helper
def walk_watching(
    m: Machine, watch: Watch, head: int, mark: int, limit: int, place: int, top: int
) -> tuple[int, int, int, int, int, int]:
    """Like `leaves.walk`, in the window at `place` under a root of height `top`.

    Also returns the new mark.
    """
    state, table, field = watch.state, m.table, m.field
    piece = watch.pieces[uintp(state.piece)]
    cell, rows = leaves.cell_and_rows(head)
    period, word, due = piece[PERIOD], piece[END] - piece[PERIOD], mark & (1 << DUE_BITS) - 1
    steps, touched, outcome = 0, 0, leaves.RUNNING
    while True:
        visit = rows + field[uintp(cell)]
        shift = table[uintp(SHIFT + visit)]
        if not shift or steps == limit:
            outcome = leaves.AT_LIMIT if steps == limit else leaves.STUCK
            break
        if period and (due >= period or visit != watch.visits[uintp(word + due)]):
            pause = _begin_piece(m, watch, due, place, cell, top)
            piece, period = watch.pieces[uintp(state.piece)], 0
            if pause:
                outcome = leaves.PAUSED
                break
        if field[uintp(cell + shift)] == FENCE:
            break
        if period:
            due = due + 1 if due + 1 < period else 0
        elif state.noted == len(watch.visits):
            outcome = leaves.PAUSED
            break
        else:
            watch.visits[uintp(state.noted)] = visit
            state.noted += 1
            if not (state.noted - piece[FIRST]) & (state.shortest_leg // 2 - 1):
                due = begin_leg(watch)
                period, word = piece[PERIOD], piece[END] - piece[PERIOD]
        field[uintp(cell)] = table[uintp(LEFT_BEHIND + visit)]
        touched |= 1 << leaves.LEAF_AT[uintp(cell)]
        rows = int64(table[uintp(NEXT_ROWS + visit)])
        cell += shift
        steps += 1
    leaf, head = leaves.leaf_and_head(cell, rows)
    mark = piece[LEG] >> DUE_BITS << DUE_BITS | due if period else 0
    return outcome, steps, touched | 1 << leaf, leaf, head, mark
