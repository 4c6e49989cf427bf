"""How families meet a block. Blocks that have the same *stencil* are met in the same way.

A stencil has an entry for each family that may reach the block. At height h, an entry holds, for
the block's first vertex, its class and each form's value without the last h base-4 digits. Those
digits are the same for all blocks of that height. What cannot matter is blurred:

    a form that passes all its bounds throughout the block becomes INSIDE;
    of the families' times, only the gaps are kept, and a gap that settles their order is cut.

So all numbers are small, and a polygon of any size has only so many stencils at each height.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uintp
from numpy.typing import NDArray

from wormery.search.kernels import helper, kernel
from wormery.search.worms.engines.deep.arena.blocks import MIXERS, Words, slot_for
from wormery.search.worms.engines.deep.jumps.families import Family
from wormery.search.worms.engines.deep.jumps.members import (
    ACROSS,
    AREA,
    DOWN,
    FORMS,
    HUGE,
    LEAST,
    MOST,
    SINCE,
    UNTIL,
    Members,
    constants,
    reduced,
    slope,
)
from wormery.search.worms.engines.tree import BRANCH, CHILDREN, LEAF, origin_in

INSIDE = HUGE
VALUE, FAMILY, TIME, X, Y, ENTRY_COLUMNS = 0, *range(FORMS, FORMS + 5)
# A stencil's row. Stencil 0 meets no family.
FIRST, END, HEIGHT, IS_SPLIT, CHILD = range(5)
STENCIL_COLUMNS = CHILD + CHILDREN
# What is constant for a family at one height: below OUT a form misses, and from IN it is INSIDE.
DIGIT, OUT, IN, SIDE, LEVEL_COLUMNS = 0, FORMS, 2 * FORMS, 3 * FORMS, 3 * FORMS + 1
STENCILS_MADE, ENTRIES_MADE = range(2)


class Stencils(NamedTuple):
    rows: NDArray[np.int32]
    entries: Words
    slots: NDArray[np.int32]
    levels: Words
    by_time: Words
    figures: Words


def empty_stencils(members: Members, height: int, room: int, entries: int) -> Stencils:
    count = len(members.families)
    return Stencils(
        np.empty((room, STENCIL_COLUMNS), np.int32),
        np.empty((entries + 2 * count, ENTRY_COLUMNS), np.int64),
        np.zeros(2 * room, np.int32),
        np.empty((height, count, LEVEL_COLUMNS), np.int64),
        np.empty(count, np.int64),
        np.array([1, 0]),
    )


def root_stencil(s: Stencils, members: Members, families: list[Family], laps: int | None) -> int:
    """For that many laps, or for no end. Only one call on the same `s` may give a number."""
    height, roots, digits = len(s.levels), [], []
    corner, size, low = -origin_in(height), height // 4 + 1, (1 << 2 * height) - 1
    last_time = ((laps or 0) - 1) * members.lap_time
    for number, (family, row) in enumerate(zip(families, members.families.tolist(), strict=True)):
        values = constants(family, row, corner, last_time)
        digits += [(value & low).to_bytes(size, "little") for value in values]
        values = [value >> 2 * height for value in values]
        if laps is None:
            values[UNTIL] = INSIDE
        x, y = ((corner - at) % row[AREA] for at in family.runs[0].start)
        roots.append([*values, number, values[SINCE], x, y])
    as_array = np.frombuffer(b"".join(digits), np.uint8).reshape(-1, FORMS, size)
    stencil: int = _begin(s, members, np.array(roots), as_array)
    return stencil


@kernel
def _begin(s: Stencils, m: Members, roots: Words, digits: NDArray[np.uint8]) -> int:
    first = s.figures[ENTRIES_MADE]
    for number in range(len(roots)):
        for column in range(ENTRY_COLUMNS):
            s.entries[first + number, column] = roots[number, column]
        family = m.families[number]
        side = LEAF % family[AREA]
        for height in range(len(s.levels)):
            level, bits = s.levels[height, number], min(2 * height, 62)
            level[SIDE], side = side, BRANCH * side % family[AREA]
            for form in range(FORMS):
                across, down = LEAF * family[ACROSS + form], LEAF * family[DOWN + form]
                level[DIGIT + form] = digits[number, form, height // 4] >> height % 4 * 2 & 3
                level[OUT + form] = (family[LEAST + form] >> bits) - max(across, 0) - max(down, 0)
                level[IN + form] = -(-family[MOST + form] >> bits) - min(across, 0) - min(down, 0)
    return _add(s, first, first + len(roots), len(s.levels))


@helper
def _spread(s: Stencils, m: Members, first: int, end: int, low: int, high: int) -> int:
    """Over these entries' families, the greatest of column `high` less the least of `low`."""
    least, most = HUGE, -HUGE
    for i in range(first, end):
        family = m.families[uintp(s.entries[uintp(i), FAMILY])]
        least, most = min(least, family[low + SINCE]), max(most, family[high + SINCE])
    return most - least


@helper
def _add(s: Stencils, first: int, end: int, height: int) -> int:
    stencil = s.figures[STENCILS_MADE]
    row = s.rows[uintp(stencil)]
    row[FIRST], row[END], row[HEIGHT], row[IS_SPLIT] = first, end, height, 0
    s.figures[STENCILS_MADE], s.figures[ENTRIES_MADE] = stencil + 1, end
    return int(stencil)


@helper
def _intern(s: Stencils, first: int, end: int, height: int) -> int:
    """The stencil with these drafted entries."""
    mixed = height
    for i in range(first, end):
        for column in range(ENTRY_COLUMNS):
            word = s.entries[uintp(i), column]
            mixed += (word ^ word >> 40) * MIXERS[column]
        mixed = (mixed ^ mixed >> 29) * MIXERS[8]
    slot = slot_for(mixed, len(s.slots))
    while s.slots[uintp(slot)]:
        stencil = int64(s.slots[uintp(slot)])
        row = s.rows[uintp(stencil)]
        if row[HEIGHT] == height and row[END] - row[FIRST] == end - first:
            difference = 0
            for i in range(end - first):
                for column in range(ENTRY_COLUMNS):
                    theirs = s.entries[uintp(row[FIRST] + i), column]
                    difference |= theirs ^ s.entries[uintp(first + i), column]
            if not difference:
                return int(stencil)
        slot = slot + 1 if slot + 1 < len(s.slots) else 0
    s.slots[uintp(slot)] = stencil = _add(s, first, end, height)
    return int(stencil)


@helper
def in_child(value: float, family: Words, level: Words, form: int, child: int) -> float:
    return BRANCH * value + (
        level[DIGIT + form] + LEAF * slope(family, form, child % BRANCH, child // BRANCH)
    )


@helper
def _draft_entry(parent: Words, family: Words, level: Words, child: int, entry: Words) -> bool:
    """False if the family misses the child."""
    for form in range(FORMS):
        value = parent[VALUE + form]
        if value != INSIDE:
            value = in_child(value, family, level, form, child)
            if value < level[OUT + form]:
                return False
        entry[VALUE + form] = INSIDE if value >= level[IN + form] else value
    entry[FAMILY], entry[TIME] = parent[FAMILY], in_child(parent[TIME], family, level, SINCE, child)
    x, y = parent[X] + child % BRANCH * level[SIDE], parent[Y] + child // BRANCH * level[SIDE]
    entry[X], entry[Y] = reduced(family, x, y)
    return True


@helper
def _cut_time_gaps(s: Stencils, m: Members, first: int, end: int, height: int) -> None:
    slopes = _spread(s, m, first, end, ACROSS, ACROSS) + _spread(s, m, first, end, DOWN, DOWN)
    widest = LEAF * slopes + (_spread(s, m, first, end, LEAST, MOST) >> min(2 * height, 62)) + 2
    for n in range(end - first):
        at, time = n, s.entries[uintp(first + n), TIME]
        while at and s.entries[uintp(s.by_time[uintp(at - 1)]), TIME] > time:
            s.by_time[uintp(at)] = s.by_time[uintp(at - 1)]
            at -= 1
        s.by_time[uintp(at)] = first + n
    before, time = s.entries[uintp(s.by_time[0]), TIME], 0
    for n in range(end - first):
        entry = s.entries[uintp(s.by_time[uintp(n)])]
        time += min(entry[TIME] - before, widest)
        before, entry[TIME] = entry[TIME], time


@helper
def split(s: Stencils, m: Members, stencil: int) -> bool:
    """Make sure that the stencil's children are known. False if there is no room for them."""
    row = s.rows[uintp(stencil)]
    if row[IS_SPLIT]:
        return True
    most_entries = s.figures[ENTRIES_MADE] + CHILDREN * (row[END] - row[FIRST]) + len(m.families)
    if s.figures[STENCILS_MADE] + CHILDREN >= len(s.rows) or most_entries > len(s.entries):
        return False
    height = row[HEIGHT] - 1
    for child in range(CHILDREN):
        first = end = s.figures[ENTRIES_MADE]
        for i in range(row[FIRST], row[END]):
            parent = s.entries[uintp(i)]
            number = uintp(parent[FAMILY])
            level = s.levels[uintp(height), number]
            end += _draft_entry(parent, m.families[number], level, child, s.entries[uintp(end)])
        row[CHILD + child] = 0
        if end > first:
            _cut_time_gaps(s, m, first, end, height)
            row[CHILD + child] = _intern(s, first, end, height)
    row[IS_SPLIT] = 1
    return True
