"""Checking and adding all the visits of a jump, in one pass down the tree. Exactness rests here.

A *fault* is a visit that would not find the mask that it expects, given the trail so far and the
jump's earlier visits to the same vertex. A block is painted once for each stencil that meets it.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uintp
from numpy.typing import NDArray

from wormery.search.kernels import helper, kernel
from wormery.search.worms.engines.base import LEFT_BEHIND, ROWS_PER_HEADING
from wormery.search.worms.engines.deep.arena.blocks import (
    AS_BRANCH,
    AS_LEAF,
    FREE,
    FULL,
    MIXERS,
    OTHER_FIGURES,
    ROW_WORDS,
    Words,
    keep_draft,
    same_rows,
    slot_for,
)
from wormery.search.worms.engines.deep.jumps import members, stencils
from wormery.search.worms.engines.deep.jumps.members import (
    BOUND,
    FROM,
    SINCE,
    TO,
    UNTIL,
    Members,
    slope,
)
from wormery.search.worms.engines.deep.jumps.stencils import Stencils
from wormery.search.worms.engines.tree import CHILDREN, LEAF

FAULT, NO_ROOM = -1, -2
PAIRS_MADE = OTHER_FIGURES
# A row of `pairs`: a block with a stencil, and what became of it, or 0.
KEY, PAINTED = range(2)
# `arrivals` has `counts` rows for each vertex of a leaf, sorted by the first three columns.
TIME, TURN, ORDER, VISIT, ENTRY, TIME_IN_LEAF, ARRIVAL_COLUMNS = range(7)
# A vertex has room for three visits, so the first fault is among the first four.
MOST_ARRIVALS = 4
# A row of `stack`: an open block, and the ids that its children have become.
BLOCK, STENCIL, PAIR, DONE, DRAFT = range(5)


class Canvas(NamedTuple):
    table: NDArray[np.int16]
    ids: NDArray[np.uint32]
    words: Words
    known: Words
    probes: int
    figures: Words
    pairs: Words
    arrivals: Words
    counts: Words
    stack: Words


@helper
def pair_of(c: Canvas, block: int, stencil: int) -> int:
    """Its row in `pairs`, made if it is new."""
    key = stencil << 32 | block
    row = slot_for((key ^ key >> 23) * MIXERS[0], len(c.pairs))
    while c.pairs[uintp(row), KEY] != key:
        if not c.pairs[uintp(row), KEY]:
            c.pairs[uintp(row), KEY] = key
            c.figures[PAIRS_MADE] += 1
            break
        row = row + 1 if row + 1 < len(c.pairs) else 0
    return row


@helper
def has_room(c: Canvas) -> bool:
    pairs = c.figures[PAIRS_MADE] + CHILDREN
    return bool(2 * pairs < len(c.pairs) and c.figures[FREE] <= c.figures[FULL])


@helper
def _keep_draft(c: Canvas, kind: int, block: int) -> int:
    """The id of the draft in the first free row, which `block` has become."""
    if same_rows(c.words, c.figures[FREE], block >> 1):
        return block
    return keep_draft(c.words, c.figures, kind, c.known, c.probes)


@helper
def _add_arrival(
    c: Canvas, vertex: int, time: int, entry: int, member: Words, in_leaf: int
) -> None:
    arrivals, count = c.arrivals[uintp(vertex)], c.counts[uintp(vertex)]
    at, when = count, (time, member[members.TURN], member[members.ORDER])
    while at:
        before = arrivals[uintp(at - 1)]
        if (before[TIME], before[TURN], before[ORDER]) < when:
            break
        for column in range(ARRIVAL_COLUMNS):
            arrivals[uintp(at), column] = before[column]
        at -= 1
    new = arrivals[uintp(at)]
    new[TIME], new[TURN], new[ORDER] = when
    new[VISIT], new[ENTRY], new[TIME_IN_LEAF] = member[members.VISIT], entry, in_leaf
    c.counts[uintp(vertex)] = min(count + 1, MOST_ARRIVALS)


@helper
def _value(entry: Words, family: Words, form: int, y: int) -> int:
    return int(entry[stencils.VALUE + form] + slope(family, form, 0, y))


@helper
def _add_arrivals(c: Canvas, m: Members, entry: Words, number: int) -> None:
    """Those of one family, at each vertex of a leaf."""
    family = m.families[uintp(entry[stencils.FAMILY])]
    width, by_x = family[members.WIDTH], family[members.ACROSS :]
    for y in range(LEAF):
        across, down = members.reduced(family, entry[stencils.X], entry[stencils.Y] + y)
        first_class = members.class_of(family, 0, down)
        since, until = _value(entry, family, SINCE, y), _value(entry, family, UNTIL, y)
        start, end = _value(entry, family, FROM, y), _value(entry, family, TO, y)
        for x in range(LEAF):
            bucket = members.bucket_of(m, first_class + across)
            for row in range(m.buckets[bucket], m.buckets[bucket + uintp(1)]):
                member = m.members[uintp(row)]
                # One test, since each part alone is hard to predict.
                shortfall = (since - member[BOUND + SINCE]) | (until - member[BOUND + UNTIL])
                shortfall |= (start - member[BOUND + FROM]) | (end - member[BOUND + TO])
                if shortfall >= 0 and member[members.CLASS] == first_class + across:
                    in_leaf = slope(family, SINCE, x, y) - member[BOUND + SINCE]
                    time = entry[stencils.TIME] + in_leaf
                    _add_arrival(c, y * LEAF + x, time, number, member, in_leaf)
            across = across + 1 if across + 1 < width else 0
            since, until = since + by_x[SINCE], until + by_x[UNTIL]
            start, end = start + by_x[FROM], end + by_x[TO]


@helper
def paint_leaf(
    c: Canvas, s: Stencils, m: Members, block: int, stencil: int, times: NDArray[np.float64] | None
) -> tuple[int, float]:
    """The new leaf, or FAULT and the time of the first fault, given each entry's `times`."""
    for vertex in range(LEAF * LEAF):
        c.counts[vertex] = 0
    first = s.rows[uintp(stencil), stencils.FIRST]
    for number in range(s.rows[uintp(stencil), stencils.END] - first):
        _add_arrivals(c, m, s.entries[uintp(first + number)], number)
    draft, earliest = c.figures[FREE] * ROW_WORDS, np.inf
    for y in range(LEAF):
        line = c.words[uintp((block >> 1) * ROW_WORDS + y)]
        for x in range(LEAF):
            mask = line >> 8 * x & 0xFF
            for n in range(c.counts[y * LEAF + x]):
                arrival = c.arrivals[y * LEAF + x, uintp(n)]
                if arrival[VISIT] % ROWS_PER_HEADING != mask:
                    start = 0.0 if times is None else times[arrival[ENTRY]]
                    earliest = min(earliest, start + arrival[TIME_IN_LEAF])
                    break
                mask = int64(c.table[uintp(LEFT_BEHIND + arrival[VISIT])])
            line |= mask << 8 * x
        c.words[uintp(draft + y)] = line
    for word in range(LEAF, ROW_WORDS):
        c.words[uintp(draft + word)] = 0
    return FAULT if earliest < np.inf else _keep_draft(c, AS_LEAF, block), earliest


@kernel
def paint(c: Canvas, s: Stencils, m: Members, root: int, stencil: int) -> int:
    """The root with all visits added and no head, or FAULT, or NO_ROOM."""
    top = height = len(s.levels)
    frame = c.stack[top]
    frame[BLOCK], frame[STENCIL], frame[DONE] = root, stencil, 0
    while True:
        frame = c.stack[uintp(height)]
        if not has_room(c) or not stencils.split(s, m, frame[STENCIL]):
            return NO_ROOM
        child = frame[DONE]
        if child == CHILDREN:
            for i in range(CHILDREN):
                c.ids[uintp(c.figures[FREE]), i] = frame[DRAFT + i]
            painted = _keep_draft(c, AS_BRANCH, frame[BLOCK])
            if height == top:
                return painted
            c.pairs[uintp(frame[PAIR]), PAINTED] = painted + 1
            height += 1
            continue
        block = int64(c.ids[uintp(frame[BLOCK] >> 1), uintp(child)])
        stencil = int64(s.rows[uintp(frame[STENCIL]), uintp(stencils.CHILD + child)])
        if stencil:
            pair = pair_of(c, block, stencil)
            if not c.pairs[uintp(pair), PAINTED]:
                if height > 1:
                    height -= 1
                    frame = c.stack[uintp(height)]
                    frame[BLOCK], frame[STENCIL], frame[PAIR], frame[DONE] = block, stencil, pair, 0
                    continue
                painted, _ = paint_leaf(c, s, m, block, stencil, None)
                if painted == FAULT:
                    return FAULT
                c.pairs[uintp(pair), PAINTED] = painted + 1
            block = c.pairs[uintp(pair), PAINTED] - 1
        frame[DRAFT + child], frame[DONE] = block, child + 1
