"""A trail as a list of pieces, and finding a lap in that list. All of it is guesswork: a wrong
guess costs time, and the jump that it leads to is refused.

A *visit* is a row of the step table: a heading, and the mask found on arrival. A *piece* is a
corner, whose visits are listed, and then a leg, which repeats the corner's last `period` visits:

    x y z a b c | a b c  a b c  a b c  a | u v ...      The leg ends with a part of its word.
      corner    |   leg                  | next corner  That is the next piece's `overrun`.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64, uintp
from numpy.typing import NDArray

from wormery.search.kernels import helper, lazy_zeros, new_record
from wormery.search.worms.engines.deep.arena.blocks import MIXERS, Words
from wormery.search.worms.engines.deep.arena.plane import TALLEST

# A coordinate is the sum of limb[i] * 4 ** (i * HEIGHTS_A_LIMB).
HEIGHTS_A_LIMB = 24
LIMBS = TALLEST // HEIGHTS_A_LIMB + 1
# The columns of a piece. CORNER and LEG are hashes; CYCLE is set for the pieces of a lap.
FIRST, END, PERIOD, OVERRUN, CORNER, LEG, CYCLE, X = range(8)
Y, COLUMNS = X + LIMBS, X + 2 * LIMBS

REPEATS_OF_A_LEG = 3
# A wrong guess at a long lap costs as much as watching very many, so it needs more evidence,
# unless it is `familiar`: as long as the last lap that was jumped.
FEWEST_LAPS, PIECES_FOR_ANOTHER_LAP, MOST_LAPS_WANTED = 3, 8, 24
NEAR, NEAR_A_PIECE = 48, 8
NEVER = 1 << 62  # as the `first_try` of a watch that is not to look for laps

STATE = np.dtype(
    [(name, np.int64) for name in ("noted", "piece", "shortest_leg", "next_try", "lap", "familiar")]
)


class Watch(NamedTuple):
    """The kernel pauses when it finds a lap, or when `visits` or `pieces` is full."""

    state: Any
    visits: NDArray[np.uint16]
    pieces: Words
    symbols: Words
    periods: NDArray[np.int32]
    opened_in: Words


@helper
def _find_periods(items: NDArray[Any], end: int, count: int, periods: NDArray[np.int32]) -> None:
    """Set `periods[n]` to the least period of the n items before `end`: Knuth-Morris-Pratt."""
    border = 0
    periods[1] = 1
    for n in range(2, count + 1):
        item = items[uintp(end - n)]
        while border and item != items[uintp(end - 1 - border)]:
            border -= periods[uintp(border)]
        border += item == items[uintp(end - 1 - border)]
        periods[uintp(n)] = n - border


@helper
def _hash(visits: NDArray[np.uint16], first: int, end: int, mixed: int) -> int:
    for i in range(first, end):
        mixed = (mixed + visits[uintp(i)]) * MIXERS[0]
    return mixed


@helper
def _usual_start(visits: NDArray[np.uint16], first: int, period: int) -> int:
    """Where the rotation of a word that sorts first begins. The word is there twice over."""
    best = first
    for start in range(first + 1, first + period):
        same = 0
        while same < period - 1 and visits[start + same] == visits[best + same]:
            same += 1
        if visits[start + same] < visits[best + same]:
            best = start
    return best


@helper
def begin_leg(watch: Watch) -> int:
    """If the corner has become periodic, cut it short. Returns the next visit's place in the word.

    Call it after every half of `shortest_leg` visits. Each second call looks twice as far back.
    """
    visits, piece, end = watch.visits, watch.pieces[watch.state.piece], watch.state.noted
    shortest, length = watch.state.shortest_leg, end - piece[FIRST]
    count = min(length, 2 * (length & -length))
    _find_periods(visits, end, count, watch.periods)
    for n in range(shortest, count + 1):
        period = int64(watch.periods[uintp(n)])
        if n >= REPEATS_OF_A_LEG * period:
            first = end - n
            while first > piece[FIRST] and visits[first - 1] == visits[first - 1 + period]:
                first -= 1
            word = _usual_start(visits, first, period)
            piece[PERIOD] = period
            piece[END] = watch.state.noted = word + period
            piece[CORNER] = _hash(visits, piece[FIRST], piece[END], piece[OVERRUN])
            piece[LEG] = _hash(visits, word, piece[END], period)
            return (end - word) % period
    return 0


@helper
def _moved(pieces: Words, axis: int, later: int, earlier: int) -> int:
    """Modulo 2^64."""
    low = pieces[later, axis] - pieces[earlier, axis]
    return low + (pieces[later, axis + 1] - pieces[earlier, axis + 1] << 2 * HEIGHTS_A_LIMB)


@helper
def _stretch_with_lap(pieces: Words, count: int, lap: int) -> int:
    """How many of the latest pieces come in laps of `lap`: the same legs, close by."""
    i = count - 1
    while i > lap and pieces[i, LEG] == pieces[i - lap, LEG]:
        distance = abs(_moved(pieces, X, i, i - lap)) | abs(_moved(pieces, Y, i, i - lap))
        if not 0 < distance <= NEAR + NEAR_A_PIECE * lap:
            break
        i -= 1
    return count - 1 - i + lap


@helper
def _cycle(watch: Watch, last: int, lap: int, seen: int) -> int:
    """After how many laps the corner of piece `last` looks and moves the same again, or 0."""
    pieces = watch.pieces
    for back in range(seen):
        i = last - back * lap
        move = _moved(pieces, X, i, i - lap) * MIXERS[1] + _moved(pieces, Y, i, i - lap) * MIXERS[2]
        watch.symbols[seen - 1 - back] = pieces[i, CORNER] + move
    _find_periods(watch.symbols, seen, seen, watch.periods)
    for n in range(seen, seen // 2, -1):
        cycle = int64(watch.periods[n])
        if 2 * n >= 3 * cycle:
            return cycle
    return 0


@helper
def find_lap(watch: Watch) -> int:
    """How many pieces make a lap whose corners each have a cycle, or 0."""
    count, best, longest = watch.state.piece, 0, 0
    for lap in range(1, count // FEWEST_LAPS + 1):
        if not best or lap % best or lap > longest - best:
            stretch = _stretch_with_lap(watch.pieces, count, lap)
            if stretch >= FEWEST_LAPS * lap and stretch > longest:
                best, longest = lap, stretch
    wanted = min(best // PIECES_FOR_ANOTHER_LAP, MOST_LAPS_WANTED)
    if not best or (longest // best < wanted and best != watch.state.familiar):
        return 0
    for last in range(count - best, count):
        watch.pieces[last, CYCLE] = _cycle(watch, last, best, longest // best - 1)
        if not watch.pieces[last, CYCLE]:
            return 0
    return best


def new_watch(memory: int) -> Watch:
    most_visits, most_pieces = min(1 << 24, memory // 12), min(1 << 18, memory // (20 * COLUMNS))
    return Watch(
        new_record(STATE),
        lazy_zeros(most_visits, np.uint16),
        lazy_zeros(most_pieces * COLUMNS, np.int64).reshape(most_pieces, COLUMNS),
        lazy_zeros(most_pieces, np.int64),
        lazy_zeros(max(most_visits, most_pieces) + 1, np.int32),
        np.zeros(TALLEST, np.int64),
    )


def restart(watch: Watch, shortest_leg: int, first_try: int) -> None:
    state = watch.state
    state["noted"] = state["piece"] = state["lap"] = watch.pieces[0] = 0
    state["shortest_leg"], state["next_try"] = shortest_leg, first_try


def postpone(watch: Watch) -> None:
    """Go on watching after a lap was found, and guess again only on half as much again."""
    watch.state["lap"], watch.state["next_try"] = 0, 3 * watch.state["piece"] // 2


def is_full(watch: Watch) -> bool:
    state = watch.state
    return bool(state["noted"] == len(watch.visits) or state["piece"] + 1 == len(watch.pieces))
