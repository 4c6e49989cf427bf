"""Listing the least number of each class of patterns, and the size of the class.

The search fixes a number's bits from the highest down, and follows only the *rivals*: the motions
for which the bits so far do not say whether the image is in the box, and larger. Once an image is
sure to be smaller, all the numbers that start with those bits are skipped.

With every bit fixed, the rivals are the motions that leave the pattern as it is. The size of its
class is the number of motions that keep it in the box, divided by the number of those.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from wormery.search.kernels import helper, kernel
from wormery.search.life.exhaustive.motions import OUTSIDE, Numbers, motions_of

BEATEN = -1
BITS_A_CALL = 1 << 20  # fixed, so that a stretch with no class does not delay a stop


def list_classes(
    board: str, rows: int, cols: int, numbers: range, most: int
) -> tuple[Numbers, Numbers, int]:
    """Up to `most` least numbers, their classes' sizes, and the first number not looked at."""
    motions, unfixed = _tables(board, rows, cols)
    rivals, images = np.empty((2, *unfixed.shape), np.int64)
    counts, larger = np.zeros((2, len(unfixed)), np.int64)
    rivals[-1], images[-1], counts[-1] = np.arange(motions.shape[1]), 0, motions.shape[1]
    least, sizes = np.empty((2, most), np.int64)
    levels = rivals, images, counts, larger
    found, stop = _search(motions, unfixed, levels, numbers.start, numbers.stop, least, sizes)
    return least[:found], sizes[:found], stop


@lru_cache(maxsize=16)
def _tables(board: str, rows: int, cols: int) -> tuple[Numbers, Numbers]:
    """Row b of the second holds the images of all the bits below b."""
    motions = motions_of(board, rows, cols)
    return motions, np.pad(motions.cumsum(axis=0), [(1, 0), (0, 0)])


@kernel
def _search(
    motions: Any, unfixed: Any, levels: Any, number: int, stop: int, least: Any, sizes: Any
) -> tuple[int, int]:
    """Row b of each of `levels` is for the bits from b up.

    They are the rivals, their images of those bits, their count, and the count of the motions
    whose image is sure to be in the box, and larger.
    """
    _, _, counts, larger = levels
    found, bit = 0, len(motions) - 1
    for _ in range(BITS_A_CALL):
        counts[bit] = _fix_bit(motions, unfixed, levels, number, bit)
        if counts[bit] != BEATEN:
            if bit:
                bit -= 1
                continue
            least[found], sizes[found] = number, 1 + larger[0] // counts[0]
            found += 1
        number = (number >> bit) + 1 << bit
        if number >= stop or found == len(least):
            break
        while not number >> bit & 1:
            bit += 1
    return found, min(number, stop)


@helper
def _fix_bit(motions: Any, unfixed: Any, levels: Any, number: int, bit: int) -> int:
    """Returns how many rivals are left, or BEATEN."""
    rivals, images, counts, larger = levels
    lowest = number >> bit << bit
    highest = lowest + (1 << bit) - 1
    alive, left, settled = -(number >> bit & 1), np.uint64(0), larger[bit + 1]
    for i in range(np.uint64(counts[bit + 1])):
        motion = np.uint64(rivals[bit + 1, i])
        image = images[bit + 1, i] + (motions[bit, motion] & alive)
        fullest = image + unfixed[bit, motion]
        if fullest < lowest:
            return BEATEN
        is_larger = (image > highest) & (fullest < OUTSIDE)
        rivals[bit, left], images[bit, left] = motion, image
        left += np.uint64((image < OUTSIDE) & ~is_larger)
        settled += is_larger
    larger[bit] = settled
    return int(np.int64(left))
