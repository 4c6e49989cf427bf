"""The shape of a trail with too many edges to list. docs/catalogue.md gives the method.

A trail's *fingerprint* is the sum of a^X b^Y modulo a prime, over both ends of every edge, where
(X, Y) is twice the edge's midpoint. Moving a block multiplies its sum by a constant, so each
distinct block is summed once. Turning or mirroring the trail only changes a and b.
"""

import hashlib
from functools import cache

import numpy as np
from numpy.typing import NDArray

from wormery.search.kernels import helper, kernel
from wormery.search.worms.engines.tree import BRANCH, CHILDREN, LEAF, Tree, side_of
from wormery.search.worms.grid import ALL_EATEN, MOVES, opposite
from wormery.search.worms.paths import Integers
from wormery.search.worms.shapes.symmetries import Shape, images, least_image

BITS = 61
PRIME = (1 << BITS) - 1
HALF = 31
LOW_HALF = (1 << HALF) - 1
# Stored digests depend on these. Each is a primitive root, and otherwise arbitrary.
BASES = ((0x14A3ED7EF41BBEDA, 0x1C5D22D39E336333), (0x011A762B07AFA66A, 0x0EE83742B74CC164))


def tree_shape(tree: Tree) -> Shape:
    """Equal for two trees of the same edges, up to the symmetries of the grid."""
    assert not tree.has_frozen  # It would not show all of its edges.
    reach = cache(tree.reach)
    forms = []
    for (xx, xy), (yx, yy) in zip(images(1, 0), images(0, 1), strict=True):
        # The image of (x, y) is (xx x + yx y, xy x + yy y). It is shifted to touch both axes.
        over, down = reach(-xx, -yx), reach(-xy, -yy)
        prints = []
        for bases in BASES:
            turned = _power(bases, xx, xy), _power(bases, yx, yy)
            prints.append(_fingerprint(tree, turned) * _power(bases, 2 * over, 2 * down) % PRIME)
        forms.append(b"".join(each.to_bytes(8) for each in prints))
    least, symmetry = least_image(enumerate(forms))
    return Shape(hashlib.sha256(b"%d edges:%b" % (tree.steps(), least)).hexdigest(), symmetry)


def _power(bases: tuple[int, int], x: int, y: int) -> int:
    return pow(bases[0], x, PRIME) * pow(bases[1], y, PRIME) % PRIME


def _fingerprint(tree: Tree, bases: tuple[int, int]) -> int:
    def weights(across: int, spacing: int) -> list[int]:
        places = range(0, 2 * spacing * across, 2 * spacing)
        return [_power(bases, x, y) for y in places for x in places]

    ends = [_power(bases, *move) for move in MOVES]
    by_mask = [sum(ends[d] for d in range(6) if mask >> d & 1) for mask in range(ALL_EATEN + 1)]
    terms = np.array([[weight * each % PRIME for each in by_mask] for weight in weights(LEAF, 1)])
    sums = np.empty(len(tree.leaves), np.int64)
    _sum_leaves(_frozen(tree.leaves.reshape(len(sums), -1)), terms, sums)
    for height, level in enumerate(tree.levels):
        below, sums = sums, np.empty(len(level), np.int64)
        _sum_blocks(_frozen(level), below, np.array(weights(BRANCH, side_of(height))), sums)
    marked = int(sums[-1]) * _power(bases, *(-2 * at for at in tree.origin))
    unmarked = ends[opposite(tree.heading)] * _power(bases, *(2 * at for at in tree.position))
    return (marked + unmarked) % PRIME


def _frozen[T: np.generic](array: NDArray[T]) -> NDArray[T]:
    """A checkpoint's arrays are read-only. Making all so spares compiling the kernels twice."""
    view = array.view()
    view.flags.writeable = False
    return view


@helper
def _reduced(value: int) -> int:
    """Below 2^61 + 4, for any value from 0 to 2^63. Modulo the prime, 2^61 is 1."""
    return (value & PRIME) + (value >> BITS)


@helper
def _product(one: int, other: int) -> int:
    """Of two reduced values, by halves, so that nothing passes 2^63."""
    high, low, other_high, other_low = one >> HALF, one & LOW_HALF, other >> HALF, other & LOW_HALF
    middle = _reduced(high * other_low + low * other_high)
    turned = (middle >> BITS - HALF) + (middle << HALF & PRIME)  # middle * 2^31
    return _reduced(_reduced(2 * high * other_high + low * other_low) + turned)


@kernel
def _sum_leaves(leaves: NDArray[np.uint8], terms: Integers, sums: Integers) -> None:
    for leaf in range(len(leaves)):
        total = 0
        for vertex in range(LEAF * LEAF):
            total = _reduced(total + terms[vertex, leaves[leaf, vertex]])
        sums[leaf] = total


@kernel
def _sum_blocks(
    blocks: NDArray[np.uint32], below: Integers, weights: Integers, sums: Integers
) -> None:
    for block in range(len(blocks)):
        total = 0
        for child in range(CHILDREN):
            total = _reduced(total + _product(below[blocks[block, child]], weights[child]))
        sums[block] = total
