"""Naming the objects of a cluster that reaches the edge of a torus or a bounded board."""

from functools import lru_cache
from itertools import product

import numpy as np

from wormery.search.life.board import GENERATION_LIMIT, Board, Cells
from wormery.search.life.census.splitting import Codes, objects_of, split
from wormery.search.life.patterns.apgcodes import BOARD_MARKS, encode
from wormery.search.life.patterns.cells import (
    from_bytes,
    in_order,
    pack,
    shift_between,
    unpack,
    wrapped,
)
from wormery.search.life.patterns.orbits import STILL, Orbit, find_orbit, history
from wormery.search.life.polling import polled

# Tried along each axis, for an object that goes right round a torus. A small torus tries them all.
MAX_CUTS, SMALL_TORUS = 8, 49


def objects_on_board(cells: Cells, board: Board) -> Codes:
    """The codes of a cluster that is on its final cycle."""
    if board.kind == "torus":  # for the sake of the cache
        cells = in_order(wrapped(cells - cells[cells[:, 0].argmin()], board))
    return _objects(cells.tobytes(), board)


@lru_cache(maxsize=4096)
def _objects(cells: bytes, board: Board) -> Codes:
    cycle = find_orbit(from_bytes(cells), GENERATION_LIMIT, board)
    assert cycle
    return split(cycle, board, lambda group: _name(group.shortened(may_move=False), board))


def _name(cycle: Orbit, board: Board) -> Codes:
    """The usual codes if the group does the same on the plane, and a marked code if not."""
    if orbit := _on_the_plane(cycle, board):
        return objects_of(orbit, board.rule)
    distinct = {
        keys.tobytes(): keys
        for phase in polled(cycle.phases)
        for keys in np.sort(pack(wrapped(phase + np.array(_cuts(phase, board))[:, None], board)))
    }
    images = [unpack(keys) for keys in polled(distinct.values())]
    return (BOARD_MARKS[board.kind] + encode(images, period=cycle.period),)


def unwrapped(cells: Cells, board: Board) -> Cells:
    """Moved off the seams of a torus."""
    return in_order(wrapped(cells + _cuts(cells, board)[0], board))


def _on_the_plane(cycle: Orbit, board: Board) -> Orbit | None:
    cut = _cuts(cycle.phases[0], board)[0]
    phases = [unwrapped(cycle.phases[0], board)]
    for later in history(phases[0], board.unbounded):
        if not np.array_equal(in_order(wrapped(later - cut, board)), cycle.at(len(phases))):
            break
        shift = shift_between(phases[0], later)
        if shift == STILL or (shift and board.kind == "torus"):
            return Orbit(phases, shift)
        if len(phases) == cycle.period:
            break
        phases.append(later)
    return None


def _cuts(cells: Cells, board: Board) -> list[tuple[int, int]]:
    """Shifts that put the widest gaps of a pattern at the seams of a torus."""
    if board.kind != "torus":
        return [(0, 0)]
    xs, ys = (sorted(set(places)) for places in cells.T.tolist())
    most = None if board.rows * board.cols <= SMALL_TORUS else MAX_CUTS
    return list(product(_shifts(xs, board.cols)[:most], _shifts(ys, board.rows)[:most]))


def _shifts(places: list[int], length: int) -> list[int]:
    gaps = {place: (place - places[i - 1]) % length for i, place in enumerate(places)}
    widest = max(gaps.values())
    return [-place for place in places if gaps[place] == widest]
