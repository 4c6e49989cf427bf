"""A growing sequence of pieces, grouped so that equal parts become the very same stretch.

Pieces are grouped into chunks, those into chunks of the next level, and so on. A coin is tossed
once for each distinct stretch, to say whether it ends a chunk. So the groups depend on content and
not on position, and what has been played once is recognised when it comes again.
"""

import random
from collections import defaultdict
from functools import cache, reduce

from wormery.search.worms.engines.deep.replays.stretches import Stretch, joined

SHORTEST_CHUNK, LONGEST_CHUNK = 2, 12


class Chunks:
    def __init__(self) -> None:
        coin = random.Random(0)
        self.joined = cache(joined)
        self._ends_a_chunk = cache(lambda _: coin.random() < 0.5)
        self._levels: dict[Stretch, int] = {}
        self._open: defaultdict[int, list[Stretch]] = defaultdict(list)

    def balanced(self, parts: list[Stretch]) -> Stretch:
        half = len(parts) // 2
        if not half:
            return parts[0]
        return self.joined(self.balanced(parts[:half]), self.balanced(parts[half:]))

    def append(self, stretch: Stretch) -> None:
        level = 0 if stretch.pieces == 1 else self._levels.get(stretch)
        if level is None or any(self._open[below] for below in range(level)):
            for half in stretch.halves or ():
                self.append(half)
            return
        chunk = self._open[level]
        chunk.append(stretch)
        if len(chunk) == LONGEST_CHUNK or (
            len(chunk) >= SHORTEST_CHUNK and self._ends_a_chunk(stretch)
        ):
            closed = self.balanced(self._open.pop(level))
            self._levels[closed] = level + 1
            self.append(closed)

    def whole(self) -> Stretch:
        """There must be a piece."""
        latest_first = [one for level in sorted(self._open) for one in self._open[level][::-1]]
        return reduce(lambda later, earlier: joined(earlier, later), latest_first)
