"""Paths as arrays of headings: their positions, and packing them."""

import zlib

import numpy as np
from numpy.typing import NDArray

from wormery.search.worms.grid import MOVES
from wormery.search.worms.packing import Damaged, inflate

LONGEST_WHOLE_PATH = 10_000_000
PARTIAL_PATH = 100_000

Headings = NDArray[np.uint8]
Integers = NDArray[np.int64]


def stored_extent(steps: int, died: bool) -> tuple[int, bool]:
    """How many steps of a worm's path are stored, and whether that is its whole life."""
    whole = died and steps <= LONGEST_WHOLE_PATH
    return steps if whole else min(steps, PARTIAL_PATH), whole


def positions_of(headings: Headings) -> Integers:
    """(x, y) of the origin, then of the head after each step."""
    positions = np.zeros((len(headings) + 1, 2), np.int64)
    np.cumsum(np.array(MOVES).take(headings, axis=0), axis=0, out=positions[1:])
    return positions


def pack(headings: Headings) -> bytes:
    """Two steps a byte, the earlier in the high half, compressed with zlib."""
    even = np.append(headings, np.zeros(len(headings) % 2, np.uint8))
    return zlib.compress((even[::2] << 4 | even[1::2]).tobytes())


def unpack(packed: bytes, steps: int) -> Headings:
    """Raises Damaged unless the bytes hold that many steps."""
    if type(steps) is not int or not 0 <= steps <= LONGEST_WHOLE_PATH:
        raise Damaged(f"no stored path has {steps!r} steps")
    pairs = np.frombuffer(inflate(packed, steps), np.uint8)
    headings = np.column_stack([pairs >> 4, pairs & 15]).ravel()
    padding = headings[steps:]
    if len(pairs) != (steps + 1) // 2 or padding.any() or headings.max(initial=0) >= len(MOVES):
        raise Damaged(f"it is not {steps:,} directions")
    return headings[:steps].astype(np.uint8, copy=False)


def as_digits(headings: Headings) -> str:
    return (headings + ord("0")).tobytes().decode()
