r"""The ways through a frozen vertex. Each arrives by one free edge and leaves by another.

  in                 in     in
   \                   \   /
    o-- out             \ /         On a wire, the worm has no choice, and may go either way.
                         o          At a crossing, it takes each passage whether or not it has
a wire                  / \         taken the other. So neither needs to be marked.
                     out   out
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from wormery.search.worms.engines.base import LEFT_BEHIND, NEXT_ROWS, ROWS, ROWS_PER_HEADING, SHIFT
from wormery.search.worms.engines.tree import FROZEN
from wormery.search.worms.grid import ALL_EATEN, free_turns, opposite

Table = NDArray[np.int16]
Passages = dict[int, dict[int, int]]  # by mask and then heading: the way out


def passages_of(table: Table) -> Passages:
    """For each mask that may be frozen. A later decision adds masks, and changes none."""
    found = {}
    for mask in range(ALL_EATEN):
        rows = {
            opposite(edge): opposite(edge) * ROWS_PER_HEADING + mask for edge in free_turns(mask)
        }
        if len(rows) in (2, 4) and all(table[SHIFT + row] for row in rows.values()):
            ways = {at: int(table[NEXT_ROWS + row]) // ROWS_PER_HEADING for at, row in rows.items()}
            if chosen := ways if len(ways) == 2 else _two_apart(ways):
                found[mask] = chosen
    return found


def _two_apart(ways: dict[int, int]) -> dict[int, int]:
    """The first two that have no edge in common, if any."""
    for one, other in combinations(ways, 2):
        if len({opposite(one), ways[one], opposite(other), ways[other]}) == 4:
            return {one: ways[one], other: ways[other]}
    return {}


def open_passages(table: Table) -> None:
    """Fill in the rows of frozen vertices. Those of the wrong ways stay blank."""
    for mask, ways in passages_of(table).items():
        for heading in ways:
            row = heading * ROWS_PER_HEADING + mask
            table[row + FROZEN :: ROWS] = table[row::ROWS]
            table[LEFT_BEHIND + row + FROZEN] = mask + FROZEN


def is_crossing(mask: int) -> bool:
    """Of one that may be frozen."""
    return mask.bit_count() == 2
