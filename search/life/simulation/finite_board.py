"""The kernel for a torus or a bounded board: step the whole board until it repeats.

A frame is one state of the board, in vertical strips of 30 columns held in bits 1 to 30. Row y
is word y + 1 of its strip. The words just above and below hold what lies beyond the edge.
"""

from typing import Any

import numpy as np

from wormery.search.kernels import helper, kernel
from wormery.search.life.board import GENERATION_LIMIT, MAX_BOARD_SIDE, Board, Cells
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import (
    LANES,
    full_rows,
    live_rows,
    load,
    lowest_bit,
    population,
    signed,
    store,
)
from wormery.search.life.simulation.compiled_rule import next_generation
from wormery.search.life.simulation.plane import CENTRE, Plane, toggle
from wormery.search.life.simulation.repeats import PAUSED, REACHED, REPEATS
from wormery.search.life.simulation.stepping import clear

Frames = Any  # a record of FRAMES_LAYOUT

WIDTH = 30
FRAMES = ("start", "hare", "tortoise", "spare", "envelope")  # each field is an offset in `words`
MAX_FRAME = (MAX_BOARD_SIDE // WIDTH + 1) * (MAX_BOARD_SIDE + 2 * LANES)
_NUMBERS = ("rows", "cols", "wraps", "strips", "stride", "span", "clock", "mark", "period", "fuel")
FRAMES_LAYOUT = np.dtype(
    [
        ("words", np.uint32, len(FRAMES) * MAX_FRAME),
        *((name, np.int64) for name in (*FRAMES, *_NUMBERS)),
    ]
)


def lay_out(frames: Frames, board: Board) -> None:
    frames.rows, frames.cols, frames.wraps = board.rows, board.cols, board.kind == "torus"
    frames.strips = -(-board.cols // WIDTH)
    frames.stride = (board.rows // LANES + 2) * LANES  # room for the last store to overhang
    frames.span = frames.strips * frames.stride
    for number, name in enumerate(FRAMES):
        frames[name] = number * frames.span
    frames.words[: len(FRAMES) * frames.span] = 0


@kernel
def fill_board(frames: Frames, soup: Any) -> int:
    """Start afresh from a board of zeros and ones. Returns its population."""
    for strip in range(frames.strips):
        top = frames.start + strip * frames.stride
        for y in range(frames.rows):
            word = 0
            for x in range(_width(frames, strip)):
                word |= signed(soup[y, strip * WIDTH + x] != 0) << (x + 1)
            frames.words[top + y + 1] = word
        _wrap_rows(frames, top)
    _restart(frames)
    frames.period = frames.mark = 0
    _copy(frames, frames.start, frames.envelope)
    return board_population(frames)


@kernel
def find_cycle(frames: Frames, rule: LifeRule) -> int:
    """Brent's method, which can pause and resume.

    At the end the tortoise is at the first generation of the cycle, `clock - period`.
    """
    while frames.fuel > 0:
        if not frames.period and frames.clock == 2 * GENERATION_LIMIT:
            return REACHED
        frames.fuel -= frames.span // LANES
        if frames.period and frames.clock >= frames.period:
            if _same(frames, frames.hare, frames.tortoise):
                return REPEATS
            frames.tortoise = _step(frames, rule, frames.tortoise)
        frames.hare = _step(frames, rule, frames.hare)
        frames.clock += 1
        if frames.period:
            continue
        if _same(frames, frames.hare, frames.tortoise):
            frames.period = frames.clock - frames.mark
            _restart(frames)
        elif frames.clock >= 2 * frames.mark:
            frames.mark = frames.clock
            _copy(frames, frames.hare, frames.tortoise)
            _copy(frames, frames.hare, frames.envelope)
        else:
            for i in range(0, frames.span, LANES):
                both = load(frames.words, frames.hare + i) | load(frames.words, frames.envelope + i)
                store(frames.words, frames.envelope + i, both)
    return PAUSED


@kernel
def play(frames: Frames, rule: LifeRule, generations: int) -> None:
    """Move the tortoise on."""
    for _ in range(generations):
        frames.tortoise = _step(frames, rule, frames.tortoise)


def board_cells(frames: Frames) -> Cells:
    """Of the tortoise, in reading order."""
    words = frames.words[frames.tortoise :][: frames.span].reshape(frames.strips, -1)
    bits = words.T[1 : frames.rows + 1, :, None] >> np.arange(1, WIDTH + 1, dtype=np.uint32) & 1
    return np.argwhere(bits.reshape(frames.rows, -1))[:, ::-1]


@kernel
def board_population(frames: Frames) -> int:
    """Of the tortoise."""
    total = 0
    for strip in range(frames.strips):
        for y in range(0, frames.rows, WIDTH):
            rows = load(frames.words, frames.tortoise + strip * frames.stride + y + 1)
            total += population(rows & _rows_from(frames, y))
    return total


@kernel
def unroll(frames: Frames, plane: Plane) -> bool:
    """Copy the cycle's first generation and its envelope to the plane, with a corner at CENTRE.

    A torus is cut along an empty column and an empty row. Returns False if it has none.
    """
    clear(plane)
    left, top = (_empty_column(frames), _empty_row(frames)) if frames.wraps else (0, 0)
    for strip in range(frames.strips):
        for row in range(frames.rows):
            word = strip * frames.stride + row + 1
            remaining = signed(frames.words[frames.envelope + word])
            while remaining:
                bit = lowest_bit(remaining)
                remaining &= remaining - 1
                x = CENTRE + (strip * WIDTH + bit - 1 - left) % frames.cols
                y = CENTRE + (row - top) % frames.rows
                toggle(plane, plane.marks, x, y)
                if frames.words[frames.tortoise + word] >> bit & 1:
                    toggle(plane, plane.cells, x, y)
    return left >= 0 and top >= 0


@helper
def _empty_column(frames: Frames) -> int:
    for strip in range(frames.strips):
        empty = (1 << _width(frames, strip)) - 1
        for row in range(frames.rows):
            empty &= ~signed(frames.words[frames.envelope + strip * frames.stride + row + 1] >> 1)
        if empty:
            return strip * WIDTH + lowest_bit(empty)
    return -1


@helper
def _empty_row(frames: Frames) -> int:
    for row in range(frames.rows):
        alive = 0
        for strip in range(frames.strips):
            alive |= frames.words[frames.envelope + strip * frames.stride + row + 1]
        if not alive:
            return row
    return -1


@helper
def _step(frames: Frames, rule: LifeRule, source: int) -> int:
    """Write the next generation to the spare frame, swap the two, and return the new one."""
    target, frames.spare = frames.spare, source
    last = frames.strips - 1
    for strip in range(frames.strips):
        before, after = strip - 1 if strip else last, strip + 1 if strip < last else 0
        sees_left, sees_right = frames.wraps | (strip > 0), frames.wraps | (strip < last)
        width, top = _width(frames, strip), strip * frames.stride
        for y in range(0, frames.rows, WIDTH):
            left = load(frames.words, source + before * frames.stride + y) >> _width(frames, before)
            right = load(frames.words, source + after * frames.stride + y) & (sees_right << 1)
            rows = load(frames.words, source + top + y) | (left & sees_left) | (right << width)
            inside = _rows_from(frames, y) & (((1 << width) - 1) << 1)
            store(frames.words, target + top + y + 1, next_generation(rule, rows) & inside)
        _wrap_rows(frames, target + top)
    return target


@helper
def _width(frames: Frames, strip: int) -> int:
    return min(WIDTH, frames.cols - strip * WIDTH)


@helper
def _rows_from(frames: Frames, y: int) -> Any:
    return full_rows((1 << min(WIDTH, frames.rows - y)) - 1)


@helper
def _wrap_rows(frames: Frames, top: int) -> None:
    if frames.wraps:
        frames.words[top] = frames.words[top + frames.rows]
        frames.words[top + frames.rows + 1] = frames.words[top + 1]


@helper
def _restart(frames: Frames) -> None:
    frames.clock = 0
    _copy(frames, frames.start, frames.hare)
    _copy(frames, frames.start, frames.tortoise)


@helper
def _copy(frames: Frames, source: int, target: int) -> None:
    for i in range(0, frames.span, LANES):
        store(frames.words, target + i, load(frames.words, source + i))


@helper
def _same(frames: Frames, one: int, other: int) -> bool:
    for i in range(0, frames.span, LANES):
        if live_rows(load(frames.words, one + i) ^ load(frames.words, other + i)):
            return False
    return True
