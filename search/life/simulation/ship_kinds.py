"""The kinds of ship that a plane can lift: those it has learned, and those of one pattern."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from wormery.search.life.board import Cells
from wormery.search.life.patterns.cells import ORIENTATIONS, Cell, in_order
from wormery.search.life.patterns.orbits import Orbit
from wormery.search.life.simulation.plane import MAX_KIND_CELLS, MAX_KINDS, UNKNOWN_SHAPE, Plane
from wormery.search.life.simulation.recognising import teach_shape

LEARNED_SHARE = 4  # At most a quarter of each table is for learned kinds.


class Flight(NamedTuple):
    """A lifted ship, whose phase 0 was at `origin`, `age` generations ago."""

    orbit: Orbit
    codes: tuple[str, ...]
    origin: Cell
    age: int

    def cells(self, later: int = 0) -> Cells:
        return self.orbit.at(self.age + later) + self.origin


class ShipKinds:
    """Keeps a plane's table of kinds, and knows each kind's orbit and apgcodes."""

    def __init__(self, plane: Plane) -> None:
        self.plane, self.table = plane, plane.ship_table
        self.kinds: list[tuple[Orbit, tuple[str, ...]]] = []
        self._learned = 0
        self.table.shapes[:] = 0

    @property
    def has_rare_kinds(self) -> bool:
        return len(self.kinds) > self._learned

    def take_rare_kinds(self) -> list[tuple[Orbit, tuple[str, ...]]]:
        rare, self.kinds = self.kinds[self._learned :], self.kinds[: self._learned]
        return rare

    def learn(self, orbit: Orbit, code: str, number: int) -> None:
        """Have the kernels lift a ship from now on, whichever way it flies, as that object."""
        for turn in ORIENTATIONS:
            dx, dy = (orbit.shift @ turn).tolist()
            turned = Orbit([in_order(phase @ turn) for phase in orbit.phases], (dx, dy))
            if not self.add(turned, (code,), number, LEARNED_SHARE):
                return
            shapes = enumerate(turned.phases)
            taught = [
                teach_shape(self.table, cells, self._learned, phase) for phase, cells in shapes
            ]
            self._learned += any(taught)
            self.take_rare_kinds()

    def census(self) -> Counter[str]:
        """Of the ships in flight."""
        kinds = self.plane.ships[: self.plane.ship_count]["kind"].tolist()
        return Counter(code for kind in kinds for code in self.kinds[kind][1])

    def in_flight(self) -> list[Flight]:
        now = int(self.plane.generation)
        return [
            Flight(self.kinds[kind][0], self.kinds[kind][1], (x, y), now - since)
            for kind, x, y, since, _, _ in self.plane.ships[: self.plane.ship_count].tolist()
        ]

    def add(self, orbit: Orbit, codes: tuple[str, ...], number: int = 0, share: int = 1) -> bool:
        """False if the table is full."""
        table, period, sizes = self.table, orbit.period, list(map(len, orbit.phases))
        first_phase = sum(known.period for known, _ in self.kinds)
        start = table.phase_starts[first_phase]
        if len(self.kinds) >= MAX_KINDS // share or start + sum(sizes) >= MAX_KIND_CELLS // share:
            return False
        cells = np.concatenate(orbit.phases)
        table.kind_cells[start : start + len(cells)] = cells
        table.phase_starts[first_phase + 1 :][:period] = start + np.cumsum(sizes)
        table.phase_shapes[first_phase:][:period] = UNKNOWN_SHAPE
        velocity, times = np.array(orbit.shift) / period, np.repeat(np.arange(period), sizes)
        at_rest = [places - times * speed for places, speed in zip(cells.T, velocity, strict=True)]
        box = (*map(np.min, at_rest), *map(np.max, at_rest))
        table.kinds[len(self.kinds)] = (period, *orbit.shift, first_phase, number, *velocity, *box)
        self.kinds.append((orbit, codes))
        return True
