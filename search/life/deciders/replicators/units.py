"""Finding a replicator: a *unit* that becomes two of itself, one on each side.

Units lie in *slots* along a line. Where two copies meet they cancel, so a row of units is a
one-dimensional automaton (Wolfram's rule 90):

    . . . o . . .
     . . o o . .
    . . o . o . .
     . o o o o .
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wormery.search.life.board import Board, Cells
from wormery.search.life.census.grouping import clusters
from wormery.search.life.deciders.trials import run_alone, run_each
from wormery.search.life.patterns.cells import (
    among,
    from_bytes,
    generations,
    in_order,
    modulo,
    neighbourhoods,
    pack,
    shape_of,
    shift_between,
    unpack,
)
from wormery.search.life.polling import poll, polled
from wormery.search.life.rules.neighbourhoods import CENTRE_BIT
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.plane import CENTRE
from wormery.search.life.simulation.universe import Universe

MAX_PERIOD = 64
SHAPES_TRIED = 4
MAX_IN_SIGHT = 11  # units within light's reach of one cell
CLUMP_REACH = 3
MAX_CELLS_GRAZED = 1 << 22


@dataclass(frozen=True, eq=False)
class Replicator:
    """After `period` generations a unit has moved by both `shift` and its opposite."""

    unit: Cells
    shift: Cells
    period: int
    # Each neighbourhood that a row ever gives a place, as (x, y, number), but for moves by `shift`.
    views: Cells

    @property
    def slot(self) -> Cells:
        return 2 * self.shift

    @cached_property
    def envelope(self) -> Cells:
        return np.unique(self.views[self.views[:, 2] & CENTRE_BIT > 0, :2], axis=0)

    def coarser(self, scale: int) -> "Replicator":
        """For a power of two, units that many slots apart follow the rule in that many steps."""
        moves = np.arange(scale)[:, None, None] * np.append(self.shift, 0)
        views = (self.views + moves).reshape(-1, 3)
        return Replicator(self.unit, scale * self.shift, scale * self.period, views)

    def ignores(self, phases: Iterable[Cells], rule: LifeRule) -> bool:
        """Whether any row, and a pattern with these phases, each do as they would alone."""
        places, ours = pack(modulo(self.views[:, :2], self.shift)), self.views[:, 2]
        for cells in polled(phases):
            keys, numbers = neighbourhoods(cells)
            keys = pack(modulo(unpack(keys), self.shift))
            shared = np.isin(keys, places)
            row, column = np.nonzero(keys[shared, None] == places)
            a, b = numbers[shared][row], ours[column]
            if (a & b).any() or (rule.table[a | b] != rule.table[a] | rule.table[b]).any():
                return False
        return True

    @property
    def in_sight(self) -> int:
        """The most slots that can affect one cell in a step."""
        axis = abs(self.slot).argmax()
        return int((np.ptp(self.unit[:, axis]) + 2 * self.period) // abs(self.slot[axis]) + 1)

    def graze(self, phases: list[Cells], scratch: Universe) -> Cells | None:
        """All that comes alive near ash as rows pass. None unless each step ends with no harm done.

        The ash is in its first phase as a step begins.
        """
        length, shift = self.in_sight, np.append(self.shift, 0)
        rows = np.arange(1, 1 << length, 2)[:, None] >> np.arange(length) & 1
        later = np.pad(rows, ((0, 0), (0, 1))) ^ np.pad(rows, ((0, 0), (1, 0)))
        reach = (2 * self.period + self.unit.max()) * abs(shift).sum()
        along = np.concatenate(phases) @ self.shift
        first, last = (
            (along.min() - reach) // (shift @ shift),
            (along.max() + reach) // (shift @ shift),
        )
        if (last - first) * len(rows) * len(along) > MAX_CELLS_GRAZED:
            return None

        def with_each_row(cells: Cells) -> Cells:
            return np.column_stack(
                [np.tile(cells, (len(rows), 1)), np.arange(len(rows)).repeat(len(cells))]
            )

        envelopes, times = [], range(0, len(phases), math.gcd(self.period, len(phases)))
        for time, place in product(times, range(first, last + 1)):
            start = np.concatenate([with_each_row(phases[time]), self.rows(rows) + place * shift])
            ash = with_each_row(phases[(time + self.period) % len(phases)])
            expected = pack(np.concatenate([ash, self.rows(later) + (place + 1) * shift]))
            trial = run_each(scratch, start, self.period)
            if not trial or not np.array_equal(pack(trial.end), np.sort(expected)):
                return None
            envelopes.append(trial.envelope)
        return np.concatenate(envelopes)

    def row(self, slots: NDArray[np.int64]) -> Cells:
        """The units in these slots, which count backwards from the origin."""
        return (self.unit - slots[:, None, None] * self.slot).reshape(-1, 2)

    def filled(self, cells: Cells) -> NDArray[np.int64]:
        """The slots whose units are among these cells, which are in reading order."""
        slots = np.arange(int(-(cells @ self.slot).min() // (self.slot @ self.slot)) + 2)
        found = among(pack(self.row(slots)), pack(cells))
        return slots[found.reshape(len(slots), -1).all(axis=1)]

    def rows(self, filled: NDArray[Any]) -> Cells:
        """For each row of a matrix, the cells of its units as (x, y, the row's number)."""
        numbers, slots = np.nonzero(filled)
        return np.column_stack([self.row(slots), numbers.repeat(len(self.unit))])


def find_replicator(cells: Cells, scratch: Universe) -> Replicator | None:
    """Every few steps, the foremost unit of a row stands alone."""
    front = cells[((cells - CENTRE) ** 2).sum(axis=1).argmax()]
    near = cells[abs(cells - front).max(axis=1) <= MAX_PERIOD] - front
    shapes = set()
    for later in islice(generations(near, scratch.board), 1, MAX_PERIOD):
        poll()
        if shift_between(near, later):  # only ash, or a ship
            return None
        if len(later):
            labels = clusters(later, reach=CLUMP_REACH)
            clump = later[labels == labels[(later @ (front - CENTRE)).argmax()]]
            shapes.add(shape_of(clump))
    for shape in sorted(shapes, key=lambda shape: (len(shape), shape))[:SHAPES_TRIED]:
        if found := _as_replicator(from_bytes(shape), scratch):
            return found
    return None


def _as_replicator(unit: Cells, scratch: Universe) -> Replicator | None:
    counts = scratch.populations(unit, MAX_PERIOD + 1)[::2]
    for period in (2 * np.flatnonzero(counts == 2 * len(unit))).tolist():
        trial = run_alone(scratch, unit, period)
        if trial and (shift := trial.end[-1] - unit[-1]).any():
            twins = in_order(np.concatenate([unit - shift, unit + shift]))
            if np.array_equal(trial.end, twins):
                return _checked(Replicator(unit, shift, period, trial.end), scratch.board)
    return None


def _checked(guess: Replicator, board: Board) -> Replicator | None:
    """None unless every row follows the rule. One long row has every part that a cell can see."""
    length = guess.in_sight
    if (
        length > MAX_IN_SIGHT
        or among(pack(guess.row(np.arange(1, length))), pack(guess.unit)).any()
    ):
        return None
    slots = np.flatnonzero(np.arange(1 << length)[:, None] >> np.arange(length) & 1)
    expected = in_order(guess.row(np.setxor1d(slots, slots + 1)) + guess.shift)
    phases, views = generations(guess.row(slots), board), []
    for cells in islice(phases, guess.period):
        poll()
        keys, numbers = neighbourhoods(cells)
        seen = np.column_stack([modulo(unpack(keys), guess.shift), numbers])
        views.append(seen[np.unique(pack(seen), return_index=True)[1]])
    if not np.array_equal(next(phases), expected):
        return None
    return replace(guess, views=np.unique(np.concatenate(views), axis=0))
