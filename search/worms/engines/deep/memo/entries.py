"""The memo's hash table: for recent windows, the nine blocks left behind and the steps taken.

An entry is 20 ids: the window before, the window after, and the steps as a float. Entries do not
fit the processor's nearest cache, but their tags do, so a miss seldom reads one. Tag 0 is none.
"""

from numba import int64, uintp

from wormery.search.kernels import helper
from wormery.search.worms.engines.deep.arena.blocks import MIXERS, slot_for
from wormery.search.worms.engines.deep.memo.machine import AROUND, Machine
from wormery.search.worms.engines.tree_building import Ids

BEFORE, AFTER, ENTRY_IDS = 0, 9, 20
STEPS, ENTRY_FLOATS = 9, 10
ENTRY_BYTES = 4 * ENTRY_IDS + 3


@helper
def block_at(m: Machine, place: int, block: int) -> int:
    """One of the nine of a window."""
    return int64(m.frames[uintp(place + AROUND[block])])


@helper
def look_up(m: Machine, place: int) -> tuple[int, int, bool]:
    """The window's slot and tag, and whether the slot holds that window."""
    mixed = 0
    for block in range(9):
        mixed += block_at(m, place, block) * MIXERS[block]
    slot = first = slot_for(mixed, len(m.tags) - m.memo_probes)
    tag = mixed >> 24 & 0xFFFF | 1
    while True:
        if m.tags[uintp(slot)] == tag:
            entry, difference = slot * ENTRY_IDS + BEFORE, 0
            for block in range(9):
                difference |= m.memo[uintp(entry + block)] ^ block_at(m, place, block)
            if not difference:
                return slot, tag, True
        if slot == first + m.memo_probes - 1 or not m.tags[uintp(slot)]:
            return slot, tag, False
        slot += 1


@helper
def steps_in(m: Machine, slot: int) -> float:
    return m.memo_floats[uintp(slot * ENTRY_FLOATS + STEPS)]


@helper
def overwrite(m: Machine, place: int, ids: Ids, start: int) -> None:
    for block in range(9):
        m.frames[uintp(place + AROUND[block])] = ids[uintp(start + block)]


@helper
def recall(m: Machine, place: int, slot: int) -> int:
    """Overwrite the window with what became of it. Returns the head's new place."""
    overwrite(m, place, m.memo, slot * ENTRY_IDS + AFTER)
    return place + m.moves[uintp(slot)]


@helper
def remember(m: Machine, place: int, slot: int, tag: int, steps: float, move: int) -> None:
    """That the window becomes `after`."""
    for block in range(9):
        m.memo[uintp(slot * ENTRY_IDS + BEFORE + block)] = block_at(m, place, block)
        m.memo[uintp(slot * ENTRY_IDS + AFTER + block)] = m.after[block]
    m.memo_floats[uintp(slot * ENTRY_FLOATS + STEPS)] = steps
    m.tags[uintp(slot)], m.moves[uintp(slot)] = tag, move
