"""The trail and its head, as a root among the blocks of an arena."""

import numpy as np
from numpy.typing import NDArray

from wormery.search.kernels import lazy_zeros
from wormery.search.worms.engines.deep.arena.blocks import (
    AS_BRANCH,
    AS_LEAF,
    HEAD_HERE,
    HEAD_WORD,
    Words,
    keep_reachable,
    make_known,
    mark_head,
)
from wormery.search.worms.engines.tree import (
    BRANCH,
    CHILDREN,
    LEAF,
    Tree,
    origin_in,
    side_of,
    way_to,
)
from wormery.search.worms.engines.tree_building import from_arena
from wormery.search.worms.rules import MOST_STEPS

TALLEST = 3 + next(height for height in range(999) if origin_in(height) > MOST_STEPS)
MIDDLE_CHILD = BRANCH + 1


class Plane:
    """Rows below `free` are in use. Kernels stop soon after they have passed row `full`."""

    root: int
    height: int
    free: int
    full: int
    known: Words
    probes: int

    def __init__(self, rows: int) -> None:
        self.ids = lazy_zeros(rows * CHILDREN, np.uint32, dense=True).reshape(rows, CHILDREN)
        self.words = self.ids.ravel().view(np.int64)

    def load(self, tree: Tree, known_entries: int, probes: int, young_entries: int) -> None:
        self.probes = self._old_probes = probes
        self.known = self._known_old = lazy_zeros(known_entries + probes, np.int64, dense=True)
        self.ids[: tree.blocks] = 0
        self.free = len(tree.leaves)
        self.ids[: self.free].view(np.uint8).reshape(-1, 8, 8)[:, :LEAF, :LEAF] = tree.leaves
        first = 0
        for level in tree.levels:
            ids = self.ids[self.free : self.free + len(level)]
            np.add(level, first, out=ids, where=level > 0)
            ids <<= 1
            first, self.free = self.free, self.free + len(level)
        make_known(self.words, 1, len(tree.leaves), AS_LEAF, self.known, probes)
        make_known(self.words, len(tree.leaves), self.free, AS_BRANCH, self.known, probes)
        self.replace(2 * (self.free - 1), len(tree.levels), tree.position, tree.heading)
        self.old = tree.blocks
        if young_entries:
            self.known, self.probes = lazy_zeros(young_entries + 1, np.int64, dense=True), 1

    def sweep(self) -> None:
        """Drop the young blocks that are not in use. The others become old."""
        if self.root >> 1 >= self.old:
            notes = np.zeros((self.root >> 1) + 1 - self.old, np.uint32)
            self.root, self.old = keep_reachable(
                self.ids,
                self.words,
                self.old,
                self.root,
                self.height,
                notes,
                self._known_old,
                self._old_probes,
            )
        self.free, self.known[:] = self.old, 0

    def replace(self, root: int, height: int, position: tuple[int, int], heading: int) -> None:
        """Take a root that has no head, and put one in."""
        children, x, y = way_to(position, height)
        head = HEAD_HERE | heading << 6 | y << 3 | x
        self.root = mark_head(self.ids, self.words, self.free, root, np.array(children), head)
        self.height, self.free = height, self.free + height + 1

    def take_window(self, window: NDArray[np.uint32]) -> None:
        """Take the 3x3 blocks that have become of the root and the emptiness round it."""
        if np.count_nonzero(window) == 1:
            self.root = int(window[1, 1])
            return
        self.ids[self.free] = np.pad(window, (0, BRANCH - 3)).ravel()
        self.root, self.height, self.free = 2 * self.free + 1, self.height + 1, self.free + 1

    def raised(self, root: int, height: int, new_height: int) -> int:
        """A taller root for the same trail."""
        for _ in range(height, new_height):
            self.ids[self.free] = 0
            self.ids[self.free, MIDDLE_CHILD] = root
            root, self.free = 2 * self.free + root % 2, self.free + 1
        return root

    def steps_since(self, root: int, height: int) -> int:
        """The edges added since that was the root. Only blocks that differ are opened."""
        pairs = np.array([[self.raised(root, height, self.height), self.root]], np.uint32)
        copies = np.ones(1, object)
        for _ in range(self.height):
            old, new = self.ids[pairs.T >> 1]
            parents, children = np.nonzero(old != new)
            changes = np.stack([old[parents, children], new[parents, children]], axis=1)
            distinct, which = np.unique(changes.view(np.uint64).ravel(), return_inverse=True)
            pairs, inherited = distinct.view(np.uint32).reshape(-1, 2), copies[parents]
            copies = np.zeros(len(pairs), object)
            np.add.at(copies, which, inherited)
        old, new = np.bitwise_count(self.ids[pairs.T >> 1][..., : 2 * LEAF]).sum(axis=2)
        return int(copies.dot((new - old).astype(object))) // 2

    def head(self) -> tuple[int, int, int, int]:
        """The head's x, y and heading, and the eaten edges at its vertex."""
        x = y = -origin_in(self.height)
        block = self.ids[self.root >> 1]
        for height in reversed(range(self.height)):
            child = int((block & 1).argmax())
            x, y = x + child % BRANCH * side_of(height), y + child // BRANCH * side_of(height)
            block = self.ids[block[child] >> 1]
        heading, vertex = divmod(int(block.view(np.int64)[HEAD_WORD]) - HEAD_HERE, 64)
        return x + vertex % 8, y + vertex // 8, heading, int(block.view(np.uint8)[vertex])

    def tree(self) -> Tree:
        x, y, heading, _ = self.head()
        return from_arena(self.ids[: self.free], self.root, self.height, (x, y), heading)
