"""The trail and its head, as a root among the blocks of an arena."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wormery.search.kernels import lazy_zeros
from wormery.search.worms.engines.deep.arena.blocks import (
    AS_BRANCH,
    AS_LEAF,
    HEAD_HERE,
    HEAD_WORD,
    MARK_WORD,
    Words,
    make_known,
    mark_head,
)
from wormery.search.worms.engines.deep.arena.sweeping import keep_reachable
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
# A stop closes every frame, and each may add nine blocks past the mark.
SPARE_ROWS = 12 * TALLEST
MIDDLE_CHILD = BRANCH + 1
YOUNG_PROBES = 2


class Head(NamedTuple):
    position: tuple[int, int]
    heading: int
    eaten: int
    mark: int


class Plane:
    """The rows: | old | young | unused |. Young ones end at `free`, and should be dropped once that
    is past `full`. Kernels stop soon after it has passed `full` or, for a jump, `room`.
    """

    root: int
    height: int
    has_frozen: bool  # vertices, which the worm passes without marking
    bookmark: tuple[int, int]  # an earlier root and its height, which sweeps keep too

    def __init__(self, room: int, least_rows: int) -> None:
        self.room, rows = room, max(room, least_rows) + SPARE_ROWS
        self.ids = lazy_zeros(rows * CHILDREN, np.uint32, dense=True).reshape(rows, CHILDREN)
        self.words: Words = self.ids.ravel().view(np.int64)

    def load(
        self, tree: Tree, garbage_rows: int, known_entries: int, probes: int, young_entries: int
    ) -> None:
        """Without `young_entries`, one table knows both old and young blocks."""
        self.probes = self._old_probes = probes
        self.known = self._known_old = lazy_zeros(known_entries + probes, np.int64, dense=True)
        self.has_frozen = tree.has_frozen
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
        self.bookmark = self.root, self.height
        self.old, self.full = tree.blocks, min(self.room, tree.blocks + garbage_rows)
        if young_entries:
            self.probes = YOUNG_PROBES
            self.known = lazy_zeros(young_entries + self.probes, np.int64, dense=True)

    def unload(self) -> Tree:
        del self.known, self._known_old
        return self.tree()

    def sweep(self, garbage_rows: int) -> None:
        """Drop the young blocks that are not in use. The others become old."""
        roots = np.array([self.root, self.raised(*self.bookmark, self.height)], np.uint32)
        self.old = keep_reachable(
            self.ids[: self.free], self.old, roots, self.height, self._known_old, self._old_probes
        )
        self.root, self.bookmark = int(roots[0]), (int(roots[1]), self.height)
        self.known[:] = 0
        self.free, self.full = self.old, min(self.room, self.old + garbage_rows)

    def replace(self, root: int, height: int, position: tuple[int, int], heading: int) -> None:
        """Take a root that has no head, and put one in."""
        children, x, y = way_to(position, height)
        head = HEAD_HERE | heading << 6 | y << 3 | x
        self.root = mark_head(self.ids, self.words, self.free, root, np.array(children), head)
        self.height, self.free = height, self.free + height + 1

    def add(self, row: ArrayLike) -> int:
        """The id of a new block, which has no head."""
        self.ids[self.free], self.free = row, self.free + 1
        return 2 * (self.free - 1)

    def headless(self, value: int | None = None) -> int:
        """A root with no head. The vertex that the head is at may be given a new value."""
        children, x, y = way_to(self.head().position, self.height)
        rows = [self.ids[self.root >> 1].copy()]
        for child in children:
            rows.append(self.ids[rows[-1][child] >> 1].copy())
        leaf = rows.pop().view(np.uint8).reshape(8, 8)
        leaf[LEAF:], leaf[y, x] = 0, leaf[y, x] if value is None else value
        block = self.add(leaf.ravel().view(np.uint32))
        for row, child in zip(rows[::-1], children[::-1], strict=True):
            row[child] = block
            block = self.add(row)
        return block

    def take_window(self, window: NDArray[np.uint32]) -> None:
        """Take the 3x3 blocks that have become of the root and the emptiness round it."""
        if np.count_nonzero(window) == 1:
            self.root = int(window[1, 1])
            return
        self.ids[self.free] = np.pad(window, (0, BRANCH - 3)).ravel()
        self.root, self.height, self.free = 2 * self.free + 1, self.height + 1, self.free + 1

    def height_for(self, radius: int) -> int:
        """Of a root that reaches this far along each axis, and is no lower than this one."""
        height = max(self.height, radius.bit_length() // 2 - 1)
        while origin_in(height) <= radius:
            height += 1
        return height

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
        descent = []
        for _ in range(self.height):
            old, new = self.ids[pairs.T >> 1]
            differ = old != new
            changes = np.stack([old[differ], new[differ]], axis=1)
            distinct, which = np.unique(changes.view(np.uint64).ravel(), return_inverse=True)
            pairs = distinct.view(np.uint32).reshape(-1, 2)
            descent.append((which, differ.sum(axis=1).cumsum()))
        old, new = np.bitwise_count(self.ids[pairs.T >> 1][..., : 2 * LEAF]).sum(axis=2)
        ends_added = (new - old).astype(object)
        for which, last_children in reversed(descent):
            running = np.append(0, ends_added[which]).cumsum()
            ends_added = np.diff(running[np.append(0, last_children)])
        return int(ends_added[0]) // 2

    def head(self) -> Head:
        x = y = -origin_in(self.height)
        block = self.ids[self.root >> 1]
        for height in reversed(range(self.height)):
            child = int((block & 1).argmax())
            x, y = x + child % BRANCH * side_of(height), y + child // BRANCH * side_of(height)
            block = self.ids[block[child] >> 1]
        words = block.view(np.int64).tolist()
        heading, vertex = divmod(words[HEAD_WORD] - HEAD_HERE, 64)
        eaten = int(block.view(np.uint8)[vertex])
        return Head((x + vertex % 8, y + vertex // 8), heading, eaten, words[MARK_WORD])

    def tree(self) -> Tree:
        position, heading, *_ = self.head()
        return from_arena(self.ids[: self.free], self.root, self.height, position, heading)
