"""A worm of any length, drawn as density from the deep engine's tree.

Blocks are opened only until they are as small as a pixel, so the work depends on the image.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from wormery.scripts.pictures.style import TONES, Style, ramp
from wormery.scripts.pictures.worms.brushes import spray
from wormery.scripts.pictures.worms.canvas import FAINTEST, TINY, Shading, Sums, blank_sums, shade
from wormery.scripts.pictures.worms.frame import Y_AXIS, Frame, Points, on_plane
from wormery.search.worms.engines.tree import BRANCH, FROZEN, LEAF, Tree, side_of

BLOCKS_A_BATCH = 1 << 13
CHILD_CORNERS = on_plane(np.arange(BRANCH), np.arange(BRANCH)[:, None]).ravel()
WIDEST_PATCH = 1.2  # pixels
CONTRAST_SAMPLES = 500  # along each side of the picture
AXIS_CONTRAST = 12

# By a vertex's mask: whether it was visited, and its eaten edges on each of the three axes.
VERTEX_COUNTS = np.array(
    [
        [mask > 0, *((mask & 0b1001 << axis).bit_count() for axis in range(3))]
        for mask in range(2 * FROZEN)
    ],
    np.uint8,
)


def tree_image(tree: Tree, style: Style) -> Image.Image:
    frame = _frame_for(tree, style)
    sums = tree_sums(tree, frame)
    # A highway is far thinner than a pixel, so its fullest pixel counts as full.
    full = np.clip(sums[..., 0].max(), TINY, frame.vertices_a_pixel * frame.scale**2)
    stride = max(1, max(style.size) // CONTRAST_SAMPLES)
    sample = sums[::stride, ::stride]
    stretch = _contrast(_shares(sample[sample[..., 0] > full / 4], style).mean(axis=-1))

    def shader(sums: Sums) -> Shading:
        shares = _shares(sums, style)
        level = stretch(shares.mean(axis=-1))
        presence = np.minimum(1, 1.5 * sums[..., 0] / full)
        if style.colour == "time":  # which a tree does not keep
            return ramp(style.theme.densities)[(level * (TONES - 1)).astype(int)], presence
        cover = presence * (FAINTEST + (1 - FAINTEST) * level)
        if style.colour == "plain":
            return np.array(style.theme.ink), cover
        weights = ((shares + TINY) / (shares + TINY).max(axis=-1, keepdims=True)) ** AXIS_CONTRAST
        return weights / weights.sum(axis=-1, keepdims=True) @ style.palette, cover

    return shade(sums, shader, style.theme.ground)


def tree_sums(tree: Tree, frame: Frame) -> Sums:
    """VERTEX_COUNTS summed at each pixel, times the scale squared, so that float32 holds them."""
    sums = blank_sums(frame)
    for middles, counts in _patches(tree, max(1, WIDEST_PATCH / frame.scale)):
        spray(sums, frame.pixels(middles), (counts * frame.scale**2).astype(np.float32))
    return sums


def _frame_for(tree: Tree, style: Style) -> Frame:
    low = complex(-tree.reach(-2, 1) / 2, -tree.reach(0, -1) * Y_AXIS.imag)
    high = complex(tree.reach(2, -1) / 2, tree.reach(0, 1) * Y_AXIS.imag)
    return Frame.around(np.array([low, high]), style.size)


def _patches(tree: Tree, widest: float) -> Iterator[tuple[Points, NDArray[np.number]]]:
    """The middles and counts of patches that tile the trail, none over `widest` vertices a side."""
    if widest >= LEAF:
        height = max(h for h in range(len(tree.levels) + 1) if side_of(h) <= widest)
        totals = _totals(tree, height)
        for blocks, corners in _blocks(tree, height):
            yield corners + _middle(side_of(height)), totals.take(blocks, axis=0)
        return
    side = max(divisor for divisor in range(1, LEAF) if LEAF % divisor == 0 and divisor <= widest)
    y, x = np.mgrid[:LEAF:side, :LEAF:side].reshape(2, -1)
    for leaves, corners in _blocks(tree, 0):
        middles = corners[:, None] + on_plane(x, y) + _middle(side)
        yield middles.ravel(), _counts(tree.leaves[leaves], side)


def _blocks(tree: Tree, height: int) -> Iterator[tuple[NDArray[np.uint32], Points]]:
    """Batches of the blocks of one height that are not empty, and their first vertices."""
    if height == len(tree.levels):
        root = np.array([len(tree.levels[-1]) - 1], np.uint32)
        yield root, np.array([-on_plane(*map(float, tree.origin))])
        return
    for parents, corners in _blocks(tree, height + 1):
        children = tree.levels[height].take(parents, axis=0)
        places = (corners[:, None] + CHILD_CORNERS * float(side_of(height)))[children > 0]
        children = children[children > 0]
        for first in range(0, len(children), BLOCKS_A_BATCH):
            yield children[first:][:BLOCKS_A_BATCH], places[first:][:BLOCKS_A_BATCH]


def _totals(tree: Tree, height: int) -> NDArray[np.number]:
    """The counts in each block of one height."""
    batches = np.split(tree.leaves, range(BLOCKS_A_BATCH, len(tree.leaves), BLOCKS_A_BATCH))
    totals: NDArray[np.number] = np.concatenate([_counts(leaves, LEAF) for leaves in batches])
    for level in tree.levels[:height]:
        below, totals = totals, np.zeros((len(level), 4))
        for children in level.T:
            totals += below.take(children, axis=0)
    return totals


def _counts(leaves: NDArray[np.uint8], side: int) -> NDArray[np.uint8]:
    """The counts in each square of this side, row by row. A whole leaf's still fit in bytes."""
    four_at_once = VERTEX_COUNTS.view(np.uint32).take(leaves)
    squares = four_at_once.reshape(-1, side, LEAF // side, side)
    return np.einsum("ryxi->rx", squares).view(np.uint8).reshape(-1, 4)


def _middle(side: int) -> Points:
    return on_plane((side - 1) / 2, (side - 1) / 2)


def _shares(sums: Sums, style: Style) -> Sums:
    """On each axis, the share of the visited vertices' edges that the picture is to show."""
    eaten = np.minimum(1, sums[..., 1:] / np.maximum(2 * sums[..., :1], TINY))
    return 1 - eaten if style.uneaten else eaten


def _contrast(values: Sums) -> Callable[[Sums], NDArray[np.float64]]:
    """A rising map onto 0 to 1: halfway between a linear stretch and ranking the values."""
    ranks = np.linspace(0.002, 0.998, 65)
    quantiles = np.quantile(values, ranks).round(5) if len(values) else np.zeros(1)
    knots, first = np.unique(quantiles.astype(np.float64), return_index=True)
    if len(knots) < 2:
        return lambda shares: shares.astype(np.float64)
    levels = (first / first[-1] + (knots - knots[0]) / np.ptp(knots)) / 2
    return lambda shares: np.interp(shares, knots, levels)
