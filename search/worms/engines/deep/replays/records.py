"""Stretches in the form that the kernel reads: records, one after another in an array.

A record is a header, then a row for each *place* (a site's box or a route's band), for each cursor
that moves, and for each visit. A stretch is known by where its record begins, and 0 is none.
"""

import numpy as np

from wormery.search.worms.engines.deep.arena.blocks import Words
from wormery.search.worms.engines.deep.replays.stretches import Stretch

# The header. PLACES is also where the places begin, and the others are where those rows do.
FIRST_HALF, SECOND_HALF, GRAIN, SITE, MOVES, VISITS, END, PLACES = range(8)
# A place's row. A site's has FROM == TO, and its box in SIDE and HEAD. Each span is two columns.
FROM, TO, WX, WY, SIDE, HEAD, TAIL, SLACK, PLACE_COLUMNS = *range(4), *range(4, 13, 2)
LOW, HIGH = range(2)
# A move is a site, x and y. A visit is x, y and a row of the step table.
MOVE_COLUMNS = VISIT_COLUMNS = 3


class Records:
    def __init__(self) -> None:
        self.words: Words = np.zeros(1, np.int64)
        self._used = 1
        self._starts: dict[Stretch, int] = {}

    def start_of(self, stretch: Stretch) -> int:
        """This may replace `words`."""
        if stretch not in self._starts:
            halves = [self.start_of(half) for half in stretch.halves] if stretch.halves else [0, 0]
            self._starts[stretch] = self._append(stretch, halves)
        return self._starts[stretch]

    def _append(self, stretch: Stretch, halves: list[int]) -> int:
        places: list[int] = []
        for site, (across, down) in stretch.boxes.items():
            places += [site, site, 0, 0, *across, *down, 0, 0, 0, 0]
        for (start, end, w), (side, head, tail, slack) in stretch.bands.items():
            places += [start, end, *w, *side, *head, *tail, *slack]
        moves = [number for site, move in stretch.moves.items() for number in (site, *move)]
        visits = [number for visit in stretch.visits for number in visit]
        first = self._used
        first_move = first + PLACES + len(places)
        first_visit = first_move + len(moves)
        self._used = end = first_visit + len(visits)
        if end > len(self.words):
            self.words = np.resize(self.words, 2 * end)
        header = [*halves, stretch.grain, stretch.first[0], first_move, first_visit, end]
        self.words[first:end] = header + places + moves + visits
        return first
