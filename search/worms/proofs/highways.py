"""Showing exactly that a simulated trail goes on as a highway. docs/catalogue.md has the proof."""

import numpy as np

from wormery.search.worms.paths import Headings, Integers, positions_of

ROW = 1 << 32  # a vertex is packed as x + y * ROW


def endless_cycle(headings: Headings) -> Headings | None:
    """The last steps of a worm's trail, if it is certain to repeat them for ever."""
    text = headings.tobytes()
    ending = text[-max(1, len(text) // 4) :]
    earlier = text.rfind(ending, 0, -1)
    period = len(text) - len(ending) - earlier
    return headings[-period:] if earlier >= 0 and repeats_for_ever(headings, period) else None


def repeats_for_ever(headings: Headings, period: int) -> bool:
    """Whether the head has the same ground ahead of it now as it had `period` steps ago.

    That ground is the vertices that it has read since, and all their forward shifts.
    """
    then = len(headings) - period
    positions = positions_of(headings)
    shift = positions[-1] - positions[then]
    if not shift.any() or headings[then - 1] != headings[-1]:
        return False
    keys = positions @ (1, ROW)
    vertices, path = np.unique(keys, return_inverse=True)

    def masks_after(steps: int) -> Integers:
        """With a last entry for any vertex that is not on the trail."""
        masks = np.zeros(len(vertices) + 1, np.int64)
        taken = headings[:steps].astype(np.int64)
        np.bitwise_or.at(masks, path[:steps], 1 << taken)
        np.bitwise_or.at(masks, path[1 : steps + 1], 1 << (taken + 3) % 6)
        return masks

    def find(points: Integers) -> Integers:
        wanted = points @ (1, ROW)
        found = np.searchsorted(vertices, wanted) % len(vertices)
        return np.where(vertices[found] == wanted, found, -1)

    before, now = masks_after(then), masks_after(len(headings))
    ahead, front = positions[then:-1], (positions @ shift).max()
    # Past the front of the trail, every mask is blank at both times.
    while len(ahead := ahead[ahead @ shift <= front]):
        if not np.array_equal(before[find(ahead)], now[find(ahead + shift)]):
            return False
        ahead = ahead + shift
    return True
