"""Checking and adding the visits of a stretch, block by block and in their order.

A block is played once for each view. A wide stretch is played half by half; a narrow one, in each
child of the block.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uintp
from numpy.typing import NDArray

from wormery.search.kernels import helper, kernel, lazy_zeros
from wormery.search.worms.engines.base import LEFT_BEHIND, ROWS_PER_HEADING
from wormery.search.worms.engines.deep.arena.blocks import (
    AS_BRANCH,
    AS_LEAF,
    FREE,
    FULL,
    OTHER_FIGURES,
    ROW_WORDS,
    Words,
    intern,
    keep_draft,
)
from wormery.search.worms.engines.deep.arena.plane import Plane
from wormery.search.worms.engines.deep.replays import records, views
from wormery.search.worms.engines.deep.replays.records import HEAD, HIGH, LOW, SLACK, Records
from wormery.search.worms.engines.deep.replays.stretches import Cursors, Stretch
from wormery.search.worms.engines.deep.replays.views import BLOCK, HEIGHT, PLAYED, STRETCH, Views
from wormery.search.worms.engines.tree import BRANCH, CHILDREN, LEAF, origin_in

BLOCKS_A_CALL = 1 << 19
BYTES_A_WORD, MOST_WORDS = 10, 1 << 30
KNOWN_PROBES, MOST_KNOWN = 32, 1 << 21
DEEPEST = 1000
FAULT, TOO_LONG, UNKNOWN = -3, -2, -1
WORK_LEFT = OTHER_FIGURES
# A row of `stack`: an open view, where its block lies, and what its halves or children have made.
VIEW, X, Y, DONE, DRAFT = range(5)


class Stage(NamedTuple):
    """The plane's own table forgets, and a second id for a block would be played afresh. So
    `known` is another.
    """

    table: NDArray[np.int16]
    ids: NDArray[np.uint32]
    arena: Words
    known: Words
    stretches: Words
    cursors: Words
    figures: Words
    stack: Words


@helper
def _keep_draft(s: Stage, kind: int, block: int) -> int:
    """The id of the draft in the first free row, which `block` has become."""
    intern(s.arena, block >> 1, kind, s.known, KNOWN_PROBES)
    return keep_draft(s.arena, s.figures, kind, s.known, KNOWN_PROBES)


@helper
def _copies_near(s: Stage, route: Words, x: int, y: int) -> tuple[int, int]:
    """The range of a link's copies that may reach the leaf at (x, y) from the link's start."""
    start, end = s.cursors[route[records.FROM]], s.cursors[route[records.TO]]
    wx, wy = route[records.WX], route[records.WY]
    length = wx * (end[0] - start[0] + route[SLACK]) + wy * (end[1] - start[1] + route[SLACK + 1])
    low, high = views.over_block(wx * x + wy * y, wx, wy, LEAF)
    word = wx * wx + wy * wy
    first, last = (low - route[HEAD + HIGH]) // word, (high - route[HEAD + LOW]) // word
    return max(0, first), min(length // word, last + 1)


@helper
def _play_leaf(s: Stage, stretch: int, block: int, left: int, top: int) -> int:
    """A list or a link. Returns the new leaf, or FAULT."""
    record, draft = s.stretches[stretch:], s.figures[FREE] * ROW_WORDS
    for word in range(ROW_WORDS):
        old = s.arena[uintp((block >> 1) * ROW_WORDS + word)]
        s.arena[uintp(draft + word)] = old if word < LEAF else 0
    start = s.cursors[record[records.SITE]]
    left, top, first, end = left - start[0], top - start[1], 0, 1
    # A link's last place is its route. A list's is its site, whose w is zero.
    place = s.stretches[record[records.MOVES] - records.PLACE_COLUMNS :]
    if place[records.FROM] != place[records.TO]:
        first, end = _copies_near(s, place, left, top)
    for copy in range(first, end):
        for i in range(record[records.VISITS], record[records.END], records.VISIT_COLUMNS):
            x = s.stretches[uintp(i)] + copy * place[records.WX] - left
            y = s.stretches[uintp(i + 1)] + copy * place[records.WY] - top
            if 0 <= x < LEAF and 0 <= y < LEAF:
                visit, line = s.stretches[uintp(i + 2)], uintp(draft + y)
                if s.arena[line] >> 8 * x & 0xFF != visit % ROWS_PER_HEADING:
                    return FAULT
                s.arena[line] |= int64(s.table[uintp(LEFT_BEHIND + visit)]) << 8 * x
    return _keep_draft(s, AS_LEAF, block)


@helper
def _goes_by_halves(s: Stage, stretch: int, height: int) -> bool:
    is_wide = not height or s.stretches[uintp(stretch + records.GRAIN)] > LEAF << 2 * height
    return bool(is_wide and s.stretches[uintp(stretch + records.FIRST_HALF)] > 0)


@helper
def _move_cursors(s: Stage, stretch: int, sign: int) -> None:
    record = s.stretches[stretch:]
    for i in range(record[records.MOVES], record[records.VISITS], records.MOVE_COLUMNS):
        cursor = s.cursors[uintp(s.stretches[uintp(i)])]
        cursor[0] += sign * s.stretches[uintp(i + 1)]
        cursor[1] += sign * s.stretches[uintp(i + 2)]


@helper
def _take_part(s: Stage, frame: Words, view: Words, played: int) -> int:
    """Note what the frame's next part has made. After the last, returns the frame's new block."""
    frame[uintp(DRAFT + frame[DONE])] = played
    frame[DONE] += 1
    if _goes_by_halves(s, view[STRETCH], view[HEIGHT]):
        first_half = s.stretches[uintp(view[STRETCH] + records.FIRST_HALF)]
        _move_cursors(s, first_half, 1 if frame[DONE] == 1 else -1)
        return played if frame[DONE] == 2 else UNKNOWN
    if frame[DONE] < CHILDREN:
        return UNKNOWN
    for child in range(CHILDREN):
        s.ids[uintp(s.figures[FREE]), child] = frame[DRAFT + child]
    return _keep_draft(s, AS_BRANCH, view[BLOCK])


@kernel
def _play(s: Stage, v: Views, stretch: int, block: int, height: int, corner: int) -> int:
    x, y, wider, depth = corner, corner, 0, 0
    while True:
        if not views.has_room(v, s.stretches, stretch):
            return TOO_LONG
        view = views.view_of(v, s.stretches, s.cursors, stretch, block, height, x, y, wider)
        played = v.words[uintp(view + PLAYED)] - 1 if view else block
        if played == UNKNOWN:
            s.figures[WORK_LEFT] -= 1
            if s.figures[WORK_LEFT] < 0 or s.figures[FREE] > s.figures[FULL] or depth == DEEPEST:
                return TOO_LONG
            if height or _goes_by_halves(s, stretch, height):
                frame, depth = s.stack[uintp(depth)], depth + 1
                frame[VIEW], frame[X], frame[Y], frame[DONE] = view, x, y, 0
            else:
                played = _play_leaf(s, stretch, block, x, y)
                if played == FAULT:
                    return FAULT
                v.words[uintp(view + PLAYED)] = played + 1
        while played != UNKNOWN:
            if not depth:
                return played
            frame = s.stack[uintp(depth - 1)]
            played = _take_part(s, frame, v.words[frame[VIEW] :], played)
            v.words[uintp(frame[VIEW] + PLAYED)] = played + 1
            depth -= played != UNKNOWN

        frame = s.stack[uintp(depth - 1)]
        view, x, y, part = frame[VIEW], frame[X], frame[Y], frame[DONE]
        stretch, block = v.words[uintp(view + STRETCH)], v.words[uintp(view + BLOCK)]
        height, wider = v.words[uintp(view + HEIGHT)], 0
        if _goes_by_halves(s, stretch, height):
            stretch = s.stretches[uintp(stretch + records.FIRST_HALF + part)]
            block = frame[DRAFT] if part else block
        else:
            block, height, wider = int64(s.ids[uintp(block >> 1), uintp(part)]), height - 1, view
            x += part % BRANCH * LEAF << 2 * height
            y += part // BRANCH * LEAF << 2 * height


class Player:
    """What it remembers, in about `memory` bytes, holds until the plane is swept."""

    def __init__(self, plane: Plane, table: NDArray[np.int16], memory: int) -> None:
        self._plane, self._table = plane, table
        self._words = min(memory // BYTES_A_WORD, MOST_WORDS)
        self._records = Records()
        self._stack = np.empty((DEEPEST, DRAFT + CHILDREN), np.int64)
        self._tables: tuple[Views, Words] | None = None
        self.work = 0

    def forget(self) -> None:
        self._tables = None

    def _new_tables(self) -> tuple[Views, Words]:
        words = lazy_zeros(self._words, np.int64, dense=True)
        slots = lazy_zeros(2 * self._words // views.FEWEST_WORDS, np.int32, dense=True)
        words[0], entries = 1, min(self._words // 8, MOST_KNOWN) + KNOWN_PROBES
        return Views(words, slots), lazy_zeros(entries, np.int64, dense=True)

    def play(self, stretch: Stretch, cursors: Cursors, root: int, height: int) -> int:
        """The root with the visits added and no head, or FAULT, or TOO_LONG if it would take more
        than a moment. What was worked out is remembered even so.

        The links must join up, and the root hold them all.
        """
        plane, first = self._plane, self._records.start_of(stretch)
        if self._tables and self._tables[0].words[0] > 0.9 * self._words:
            self.forget()
        seen, known = self._tables = self._tables or self._new_tables()
        stage = Stage(
            self._table,
            plane.ids,
            plane.words,
            known,
            self._records.words,
            np.array([cursors[site] for site in range(len(cursors))]),
            np.array([plane.free, plane.room - height, BLOCKS_A_CALL]),
            self._stack,
        )
        played: int = _play(stage, seen, first, root, height, -origin_in(height))
        plane.free, _, work_left = stage.figures.tolist()
        self.work += BLOCKS_A_CALL - work_left
        return played
