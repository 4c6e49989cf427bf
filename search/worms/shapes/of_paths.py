"""The shape of a path that is known step by step."""

import hashlib

import numpy as np

from wormery.search.worms.paths import Headings, Integers, positions_of
from wormery.search.worms.shapes.symmetries import Shape, images, least_image


def path_shape(headings: Headings) -> Shape:
    """Equal for two paths when they eat the same edges, up to the symmetries of the grid."""
    positions = positions_of(headings)
    # Twice its midpoint names an edge, and turns and reflects as a vertex does.
    x, y = (positions[:-1] + positions[1:]).T.copy()
    moved = list(images(x, y))
    # Sorting is the cost, so only the images that lead on a cheap invariant are sorted.
    keys = [(int(x.sum() - len(x) * x.min()), int(y.sum() - len(y) * y.min())) for x, y in moved]
    least, symmetry = least_image(
        (number, _listing(*moved[number])) for number, key in enumerate(keys) if key == min(keys)
    )
    return Shape(hashlib.sha256(least).hexdigest(), symmetry)


def _listing(x: Integers, y: Integers) -> bytes:
    """The edges, sorted, after a shift by whole vertices that brings them next to the axes."""
    x, y = x - (x.min() & ~1), y - (y.min() & ~1)
    return np.sort(x << 32 | y).astype(">i8").tobytes()
