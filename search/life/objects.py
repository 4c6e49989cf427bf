"""Taking a cluster of ash apart into objects, and naming them. Slow, general and cached."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import TypeVar

import numpy as np

from wormery.search.life.apgcodes import Cell, encode, orientations
from wormery.search.life.board import PLANE, Board, Cells
from wormery.search.life.polling import poll, polled

Pattern = frozenset[Cell]
Node = TypeVar("Node", bound=Hashable)

AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
NEARBY = [(x, y) for x in range(-2, 3) for y in range(-2, 3) if 0 < x * x + y * y <= 5]
MAX_VOLUME = 1_000_000  # cells in all the phases of one cluster
MAX_TRIALS = 2000  # partitions tried for one cluster, once a good one is known


class TooIntricate(Exception):
    """A cluster is past MAX_VOLUME."""


@dataclass(frozen=True)
class Orbit:
    """One period of a pattern, after which it is the same again, moved by `shift`."""

    phases: list[Pattern]
    shift: Cell = (0, 0)

    def code(self) -> str:
        return encode(self.phases, moves=self.shift != (0, 0))


def pattern_of(cells: Cells) -> Pattern:
    return frozenset(polled(zip(*cells.T.tolist(), strict=True)))


def array_of(cells: Pattern) -> Cells:
    return np.array(list(cells), np.int64).reshape(-1, 2)


def moved(cells: Iterable[Cell], dx: int, dy: int) -> Pattern:
    return frozenset([(x + dx, y + dy) for x, y in polled(cells)])


def corner(cells: Collection[Cell]) -> Cell:
    return min(x for x, _ in cells), min(y for _, y in cells)


def at_origin(cells: Collection[Cell]) -> Pattern:
    x, y = corner(cells)
    return moved(cells, -x, -y)


def offset_by(cells: Iterable[Cell], offsets: list[Cell], board: Board = PLANE) -> Iterator[Cell]:
    """Each cell plus each offset, as far as the board has such a place."""
    cols, rows = board.cols, board.rows
    if board.kind == "torus":
        return (((x + dx) % cols, (y + dy) % rows) for x, y in cells for dx, dy in offsets)
    places = ((x + dx, y + dy) for x, y in cells for dx, dy in offsets)
    if board.kind == "bounded":
        return (place for place in places if 0 <= place[0] < cols and 0 <= place[1] < rows)
    return places


def successor(cells: Pattern, board: Board = PLANE) -> Pattern:
    counts = Counter(offset_by(polled(cells), AROUND, board)).items()
    return frozenset([cell for cell, n in polled(counts) if n == 3 or (n == 2 and cell in cells)])


def components(
    nodes: Iterable[Node], links: Callable[[Node], Iterable[Node]]
) -> Iterator[list[Node]]:
    """The connected components of a graph. `links` may name nodes that are not in it."""
    unseen = set(polled(nodes))
    while unseen:
        component = [unseen.pop()]
        for node in polled(component):
            linked = unseen.intersection(links(node))
            unseen -= linked
            component += linked
        yield component


def clusters(envelope: Iterable[Cell], board: Board = PLANE) -> Iterator[list[Cell]]:
    """Groups joined by dx^2 + dy^2 <= 5. No such group can affect another."""
    return components(envelope, lambda cell: offset_by([cell], NEARBY, board))


def history(cells: Pattern, board: Board = PLANE) -> Iterator[Pattern]:
    """Generation 1, 2, 3 and so on."""
    volume = 0
    while (volume := volume + len(cells) + 1) <= MAX_VOLUME:
        cells = successor(cells, board)
        yield cells
    raise TooIntricate


def find_orbit(cells: Pattern, max_period: int) -> Orbit | None:
    """The orbit on the plane of a still life, oscillator or ship; None for anything else."""
    phases, (x, y) = [cells], min(cells)
    for later in history(cells):
        if len(later) == len(cells):
            dx, dy = min(later)[0] - x, min(later)[1] - y
            if later == moved(cells, dx, dy):
                return Orbit(phases, (dx, dy))
        if not later or len(phases) == max_period:
            break
        phases.append(later)
    return None


@lru_cache(maxsize=4096)
def objects_within(cells: Pattern, envelope: Pattern) -> tuple[str, ...] | None:
    """The codes of a piece of ash, or None if on its own it would leave its envelope."""
    if not cells:
        return None
    phases = {cells: None}
    for later in history(cells):
        if later in phases or not later <= envelope:
            break
        phases[later] = None
    return _objects_of_shape(_shape(cells), len(phases)) if later == cells else None


def _shape(cells: Pattern) -> Pattern:
    """The same for every position and orientation."""
    return min(map(at_origin, orientations(cells)), key=sorted)


@lru_cache(maxsize=4096)
def _objects_of_shape(cells: Pattern, period: int) -> tuple[str, ...]:
    return objects_of(Orbit([cells, *islice(history(cells), period - 1)]))


def objects_of(orbit: Orbit) -> tuple[str, ...]:
    """The codes of the smallest groups that evolve alone as they do together."""

    def name(group: Orbit) -> list[str]:
        whole = len(group.phases[0]) == len(orbit.phases[0])
        own = group if whole else find_orbit(group.phases[0], len(group.phases))
        assert own is not None
        return [own.code()]

    return split(orbit, PLANE, name)


def split(orbit: Orbit, board: Board, name: Callable[[Orbit], Iterable[str]]) -> tuple[str, ...]:
    """Name the groups of the finest partition. If several are as fine, the first codes win."""
    atoms = _atoms(orbit, board)

    def codes(partition: tuple[int, ...]) -> tuple[str, ...]:
        groups: dict[int, list[set[Cell]]] = {
            group: [set() for _ in orbit.phases] for group in set(partition)
        }
        for atom, group in zip(atoms, partition, strict=True):
            for time, cell in polled(atom):
                groups[group][time].add(cell)
        orbits = [Orbit(list(map(frozenset, phases)), orbit.shift) for phases in groups.values()]
        return tuple(sorted(code for group in orbits for code in name(group)))

    crowds = _crowds(orbit, atoms, board) if len(atoms) > 1 else []
    return min(map(codes, _finest_partitions(len(atoms), crowds)))


def _atoms(orbit: Orbit, board: Board) -> list[list[tuple[int, Cell]]]:
    """Live cells, joined to those they touch in space and time."""
    period, (dx, dy) = len(orbit.phases), orbit.shift

    def links(node: tuple[int, Cell]) -> Iterator[tuple[int, Cell]]:
        time, cell = node
        near = [cell, *offset_by([cell], AROUND, board)]
        for other in {time - 1, time, time + 1} if period > 1 else {time}:
            laps, phase = divmod(other, period)
            yield from [(phase, (x - laps * dx, y - laps * dy)) for x, y in near]

    nodes = ((time, cell) for time, phase in enumerate(orbit.phases) for cell in phase)
    return sorted(components(nodes, links), key=min)


def _crowds(orbit: Orbit, atoms: list[list[tuple[int, Cell]]], board: Board) -> list[list[int]]:
    """For each dead cell kept dead by the cells of several atoms, the atoms of those cells.

    This is the only way in which atoms affect each other.
    """
    crowds: dict[tuple[int, Cell], list[int]] = {}
    for number, atom in enumerate(atoms):
        for time, cell in polled(atom):
            for place in offset_by([cell], AROUND, board):
                if place not in orbit.phases[time]:
                    crowds.setdefault((time, place), []).append(number)
    overcrowded = (crowd for crowd in polled(crowds.values()) if len(crowd) > 3)
    shared = {tuple(crowd) for crowd in overcrowded if crowd[0] != crowd[-1]}
    return sorted(map(list, shared))


def _finest_partitions(count: int, crowds: list[list[int]]) -> list[tuple[int, ...]]:
    """Ways to give each atom a group, so that no group has exactly three cells of a crowd."""
    best: list[tuple[int, ...]] = []
    most = 0
    pending = [tuple(range(count))]
    seen = set(pending)
    while pending and not (best and len(seen) > MAX_TRIALS):
        poll()
        partition = pending.pop()
        size = len(set(partition))
        if size < most:
            continue
        remedies = min(_remedies(partition, crowds), key=len, default=None)
        if remedies is None:
            best, most = [*best, partition] if size == most else [partition], size
        for low, high in remedies or []:
            merged = tuple(low if group == high else group for group in partition)
            if merged not in seen:
                seen.add(merged)
                pending.append(merged)
    return best


def _remedies(partition: tuple[int, ...], crowds: list[list[int]]) -> Iterator[list[list[int]]]:
    """For each birth that a group would cause alone, the mergers that might prevent it."""
    for crowd in polled(crowds):
        counts = Counter(partition[atom] for atom in crowd)
        for group, count in counts.items():
            if count == 3:
                yield [sorted([group, other]) for other in counts if other != group]
