"""The kinds of ship that a plane can lift: the common ones, and those found when it stalls."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from wormery.search.life import flight
from wormery.search.life.apgcodes import Cell, decode, orientations
from wormery.search.life.objects import (
    Orbit,
    Pattern,
    at_origin,
    components,
    find_orbit,
    moved,
    objects_of,
    offset_by,
    pattern_of,
)
from wormery.search.life.plane import MAX_KIND_CELLS, MAX_KINDS, SIDE, Plane, live_cells
from wormery.search.life.polling import poll

COMMON_SHIPS = ("xq4_153", "xq4_6frc", "xq4_27dee6", "xq4_27deee6")  # objects 0 to 3
MAX_PERIOD = 200
MAX_POPULATION = 2000
MAX_SIDE = 256


class Fleet:
    """Keeps a plane's table of kinds, and knows each kind's orbit and apgcodes."""

    def __init__(self, plane: Plane) -> None:
        self.plane = plane
        self.kinds: list[tuple[Orbit, tuple[str, ...]]] = []
        for number, orbit in _common_orbits():
            key = sum(1 << flight.KEY_SIDE * y + x for x, y in orbit.phases[0])
            plane.kind_keys[len(self.kinds)] = key
            self._add(orbit, (COMMON_SHIPS[number],), number)

    @property
    def has_rare_kinds(self) -> bool:
        return len(self.kinds) > flight.COMMON_KINDS

    def forget_rare_kinds(self) -> None:
        del self.kinds[flight.COMMON_KINDS :]

    def lift_rare_ships(self, max_period: int) -> None:
        """Lift each group of awake tiles that is one ship, or a flotilla."""
        plane = self.plane
        flying = int(plane.ship_count)
        for tiles in tile_groups(plane.awake[: plane.awake_count].tolist(), reach=1):
            poll()
            cells = live_cells(plane, tiles=tiles)
            if not 0 < len(cells) <= MAX_POPULATION or np.ptp(cells, axis=0).max() > MAX_SIDE:
                continue
            x, y = cells.min(axis=0).tolist()
            orbit = find_orbit(pattern_of(cells - (x, y)), max_period)
            if orbit and orbit.shift != (0, 0) and self._add(orbit, objects_of(orbit)):
                flight.propose(plane, len(self.kinds) - 1, x, y)
        flight.confirm(plane, flying)

    def census(self) -> Counter[str]:
        """Of the ships in flight."""
        kinds = self.plane.ships[: self.plane.ship_count]["kind"].tolist()
        return Counter(code for kind in kinds for code in self.kinds[kind][1])

    def in_flight(self) -> Iterator[tuple[Pattern, Cell, tuple[str, ...]]]:
        """Each lifted ship's present cells, shift in one period, and codes."""
        for kind, x, y, lifted, _ in self.plane.ships[: self.plane.ship_count].tolist():
            orbit, codes = self.kinds[kind]
            laps, phase = divmod(int(self.plane.generation) - lifted, len(orbit.phases))
            dx, dy = orbit.shift
            yield moved(orbit.phases[phase], x + laps * dx, y + laps * dy), orbit.shift, codes

    def _add(self, orbit: Orbit, codes: tuple[str, ...], number: int = 0) -> bool:
        plane, period, sizes = self.plane, len(orbit.phases), list(map(len, orbit.phases))
        first_phase = sum(len(known.phases) for known, _ in self.kinds)
        start = plane.phase_starts[first_phase]
        if len(self.kinds) == MAX_KINDS or start + sum(sizes) > MAX_KIND_CELLS:
            return False
        cells = np.array([cell for phase in orbit.phases for cell in phase])
        plane.kind_cells[start : start + len(cells)] = cells
        plane.phase_starts[first_phase + 1 :][:period] = start + np.cumsum(sizes)
        velocity = np.array(orbit.shift) / period
        at_rest = cells - np.outer(np.repeat(np.arange(period), sizes), velocity)
        box = (*at_rest.min(axis=0), *at_rest.max(axis=0))
        plane.kinds[len(self.kinds)] = (period, *orbit.shift, first_phase, number, *velocity, *box)
        self.kinds.append((orbit, codes))
        return True


def tile_groups(tiles: Iterable[int], reach: int) -> list[list[int]]:
    """Tiles, joined when at most `reach` apart."""
    steps = range(-reach, reach + 1)
    offsets = [(x, y) for x in steps for y in steps]
    groups = components({divmod(tile, SIDE) for tile in tiles}, lambda t: offset_by([t], offsets))
    return sorted(sorted(x * SIDE + y for x, y in group) for group in groups)


@cache
def _common_orbits() -> list[tuple[int, Orbit]]:
    """An orbit from each phase and orientation of each common ship, with the ship's number."""

    def orbit_of(cells: Pattern) -> Orbit:
        orbit = find_orbit(cells, MAX_PERIOD)
        assert orbit is not None
        return orbit

    shapes = {
        at_origin(image): number
        for number, code in enumerate(COMMON_SHIPS)
        for phase in orbit_of(pattern_of(decode(code))).phases
        for image in orientations(phase)
    }
    assert len(shapes) == flight.COMMON_KINDS
    return [(number, orbit_of(shape)) for shape, number in shapes.items()]
