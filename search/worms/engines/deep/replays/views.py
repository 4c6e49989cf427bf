"""How a stretch meets a block: for each place that may reach it, all that matters of where it lies.

A *view* names the stretch and the block, and lists those places. Equal views are played alike, so
each is kept once, with what became of its block. They lie one after another, and 0 is none.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uintp
from numpy.typing import NDArray

from wormery.search.kernels import helper
from wormery.search.worms.engines.deep.arena.blocks import MIXERS, Words, slot_for
from wormery.search.worms.engines.deep.replays import records
from wormery.search.worms.engines.deep.replays.records import (
    FROM,
    HEAD,
    HIGH,
    LOW,
    PLACE_COLUMNS,
    SIDE,
    TAIL,
    TO,
    WX,
    WY,
)
from wormery.search.worms.engines.tree import LEAF

# The header. PLAYED is 0, or the new block's id plus 1.
PLAYED, STRETCH, BLOCK, HEIGHT, LENGTH, HEADER = range(6)
# Then for each place, where its row begins, and four numbers.
MEETING = 5
FEWEST_WORDS = HEADER + MEETING


class Views(NamedTuple):
    """`words[0]` is how many are in use."""

    words: Words
    slots: NDArray[np.int32]


@helper
def over_block(value: int, by_x: int, by_y: int, side: int) -> tuple[int, int]:
    """The least and greatest of a linear form that has this value at the block's first vertex."""
    x, y = by_x * (side - 1), by_y * (side - 1)
    return value + min(x, 0) + min(y, 0), value + max(x, 0) + max(y, 0)


@helper
def _meet(place: Words, cursors: Words, x: int, y: int, side: int, meeting: Words) -> bool:
    """False if the place misses the block. The end of a link that lies well away is left out."""
    start, end = cursors[uintp(place[FROM])], cursors[uintp(place[TO])]
    wx, wy = place[WX], place[WY]
    dx, dy = x - start[0], y - start[1]
    if place[FROM] == place[TO]:
        meeting[1], meeting[2], meeting[3], meeting[4] = dx, dy, 0, 0
        is_across = place[SIDE + LOW] - side < dx <= place[SIDE + HIGH]
        return bool(is_across and place[HEAD + LOW] - side < dy <= place[HEAD + HIGH])
    aside, furthest_aside = over_block(wx * dy - wy * dx, -wy, wx, side)
    if furthest_aside < place[SIDE + LOW] or aside > place[SIDE + HIGH]:
        return False
    head, furthest_head = over_block(wx * dx + wy * dy, wx, wy, side)
    tail, furthest_tail = over_block(wx * (end[0] - x) + wy * (end[1] - y), -wx, -wy, side)
    meeting[1], meeting[2] = aside, head % (wx * wx + wy * wy)
    meeting[3], meeting[4] = min(head, place[HEAD + HIGH]), min(tail, place[TAIL + HIGH])
    return bool(furthest_head >= place[HEAD + LOW] and furthest_tail >= place[TAIL + LOW])


@helper
def has_room(views: Views, stretches: Words, stretch: int) -> bool:
    return bool(views.words[0] + stretches[stretch + records.MOVES] - stretch < len(views.words))


@helper
def view_of(
    views: Views,
    stretches: Words,
    cursors: Words,
    stretch: int,
    block: int,
    height: int,
    x: int,
    y: int,
    wider: int,
) -> int:
    """Of the block at (x, y), or 0 if the stretch misses it. `wider` may be its parent's view."""
    words, first, places = views.words, views.words[0], stretch + records.PLACES
    count = (stretches[uintp(stretch + records.MOVES)] - places) // PLACE_COLUMNS
    if wider:
        count = (words[uintp(wider + LENGTH)] - HEADER) // MEETING
    end = first + HEADER
    for n in range(count):
        place = words[uintp(wider + HEADER + n * MEETING)] if wider else places + n * PLACE_COLUMNS
        words[uintp(end)] = place
        if _meet(stretches[place:], cursors, x, y, LEAF << 2 * height, words[end:]):
            end += MEETING
    if end == first + HEADER:
        return 0
    view = words[first:end]
    view[PLAYED], view[STRETCH], view[BLOCK] = 0, stretch, block
    view[HEIGHT], view[LENGTH] = height, end - first
    return _intern(views, view)


@helper
def _intern(views: Views, draft: Words) -> int:
    mixed = 0
    for i in range(STRETCH, len(draft)):
        mixed = ((mixed ^ mixed >> 32) + draft[uintp(i)]) * MIXERS[0]
    slot = slot_for(mixed, len(views.slots))
    while views.slots[uintp(slot)]:
        view, difference = int64(views.slots[uintp(slot)]), 0
        for i in range(STRETCH, len(draft)):
            difference |= views.words[uintp(view + i)] ^ draft[uintp(i)]
        if not difference:
            return int(view)
        slot = slot + 1 if slot + 1 < len(views.slots) else 0
    views.slots[uintp(slot)] = view = views.words[0]
    views.words[0] += len(draft)
    return int(view)
