"""A trail as a tree of 4x4 blocks, each distinct block stored once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wormery.search.worms.grid import ALL_EATEN

LEAF = 6
BRANCH = 4
CHILDREN = BRANCH * BRANCH
WIDEST_INT64_SIDE = 2**30
FROZEN = 64  # is added to the mask of a vertex that the worm passes without marking


def side_of(height: int) -> int:
    """Vertices along one side of a block. Leaves have height 0."""
    return int(LEAF * BRANCH**height)


def origin_in(height: int) -> int:
    """How far along each side of the root the origin is: in child (1, 1) at every height."""
    return (side_of(height) - LEAF) // (BRANCH - 1)


def way_to(position: tuple[int, int], height: int) -> tuple[list[int], int, int]:
    """Which child holds a vertex, from a root of that height down, and its (x, y) in its leaf."""
    (column, x), (row, y) = (divmod(at + origin_in(height), LEAF) for at in position)
    shifts = range(2 * height - 2, -1, -2)
    return [BRANCH * (row >> shift & 3) + (column >> shift & 3) for shift in shifts], x, y


@dataclass(frozen=True)
class Tree:
    """`leaves[i, y, x]` is a vertex's eaten edges. `levels[0][i]` lists 16 leaves, row by row,
    `levels[1][i]` 16 blocks of `levels[0]`, and so on up.

    Block 0 of every height is the empty one, and the root is the last block of the last level.
    The edge that the head arrived by is marked only at its other end.

    A FROZEN vertex has the mask that it had when it was frozen. Each visit since is one of the
    `unmarked` steps.
    """

    leaves: NDArray[np.uint8]
    levels: list[NDArray[np.uint32]]
    position: tuple[int, int]
    heading: int
    unmarked: int = 0

    @property
    def blocks(self) -> int:
        return len(self.leaves) + sum(map(len, self.levels))

    @property
    def nbytes(self) -> int:
        return self.leaves.nbytes + sum(level.nbytes for level in self.levels)

    @property
    def side(self) -> int:
        return side_of(len(self.levels))

    @property
    def origin(self) -> tuple[int, int]:
        """Where the plane's (0, 0) lies in the root."""
        return (origin_in(len(self.levels)),) * 2

    @property
    def has_frozen(self) -> bool:
        return bool(self.leaves.max() >= FROZEN)

    def eaten_at_head(self) -> int:
        children, x, y = way_to(self.position, len(self.levels))
        block = -1
        for level, child in zip(reversed(self.levels), children, strict=True):
            block = level[block, child]
        return int(self.leaves[block, y, x]) % FROZEN

    def steps(self) -> int:
        ends = np.bitwise_count(self.leaves & ALL_EATEN).sum(axis=(1, 2), dtype=np.uint8)
        return (self._total(ends) + 1) // 2 + self.unmarked

    def vertices(self) -> int:
        return self._total(np.count_nonzero(self.leaves, axis=(1, 2))) + (not self.eaten_at_head())

    def _total(self, by_leaf: NDArray[np.integer]) -> int:
        totals = by_leaf.astype(np.int64)
        for height, level in enumerate(self.levels, start=1):
            if side_of(height) > WIDEST_INT64_SIDE:
                totals = totals.astype(object)
            totals = sum((totals[children] for children in level.T[1:]), totals[level[:, 0]])
        return int(totals[-1])

    def radius(self) -> int:
        """The greatest distance from the origin, in steps, that the worm has reached."""
        across_sides = [(1, 0), (0, 1), (1, -1), (-1, 0), (0, -1), (-1, 1)]
        return max(self.reach(a, b) for a, b in across_sides)

    def reach(self, a: int, b: int) -> int:
        """The greatest a*x + b*y on the trail. Only blocks that might hold it are opened."""
        spread = abs(a) + abs(b)
        by_corner = {0: np.array([len(self.levels[-1]) - 1])}
        for level in reversed(self.levels):
            found: dict[int, list[NDArray[np.uint32]]] = {}
            for corner, blocks in by_corner.items():
                for child, ids in enumerate(level[blocks].T):
                    if ids.any():
                        place = BRANCH * corner + a * (child % BRANCH) + b * (child // BRANCH)
                        found.setdefault(place, []).append(ids[ids > 0])
            by_corner = {
                corner: np.unique(np.concatenate(ids))
                for corner, ids in found.items()
                if corner > max(found) - spread
            }
        y, x = np.mgrid[:LEAF, :LEAF]
        furthest = max(
            LEAF * corner + int((a * x + b * y)[self.leaves[blocks].any(axis=0)].max())
            for corner, blocks in by_corner.items()
        )
        head_x, head_y = self.position
        return max(furthest - (a + b) * self.origin[0], a * head_x + b * head_y)
