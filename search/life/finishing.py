"""Seeing one pattern through to its outcome, with Python's help where the kernels need it."""

import math
from collections import Counter
from functools import cached_property

import numpy as np

from wormery.search.life import finite, switch_engines
from wormery.search.life.apgcodes import period_of
from wormery.search.life.batch_kernels import FIRST_STALL
from wormery.search.life.board import GENERATION_LIMIT, Board, Cells
from wormery.search.life.census import trace_envelope
from wormery.search.life.fleet import MAX_PERIOD, Fleet
from wormery.search.life.ledger import Ledger, count_slowly, objects_in
from wormery.search.life.lifespan import find_lifespan
from wormery.search.life.objects import Pattern, TooIntricate, array_of, clusters, pattern_of
from wormery.search.life.plane import LAYOUT, LOG_SIZE, MAX_SHIPS, Plane, live_cells, new_record
from wormery.search.life.polling import poll
from wormery.search.life.results import UNKNOWN, Limit, Outcome
from wormery.search.life.rounds import place_cells
from wormery.search.life.settling import PAUSED, REACHED, REPEATS, advance

FUEL = 2_000_000  # tile updates between turns for Python: some hundredths of a second
STALL_GAP = 8192
QUICK_PERIOD = 4  # of ships sought at the first stall, when most of what moves is still chaos
GRACE = 128  # generations in which to settle after a stall, before the search for engines
MAX_GROWING_TILES = 20_000  # a larger pattern is not searched for switch engines
ASH_WATCH = 4096  # generations in which the ash behind switch engines must be seen to repeat


class Finisher:
    """Owns the memory that the kernels work in."""

    def __init__(self) -> None:
        self.plane = new_record(LAYOUT)
        self.frames = new_record(finite.LAYOUT)
        self.fleet = Fleet(self.plane)
        self.ledger = Ledger()

    def finish(self, board: Board, population: int) -> Outcome:
        """Carry on with the pattern in hand, whose population was `population` at first."""
        try:
            return self._on_board(board, population) if board.finite else self._on_plane(population)
        except TooIntricate:
            return _capped(population, "cluster")
        finally:
            self.fleet.forget_rare_kinds()

    def _on_board(self, board: Board, initial: int) -> Outcome:
        frames = self.frames
        while (status := finite.find_cycle(frames)) == PAUSED:
            poll()
            frames.fuel = FUEL
        if status != REPEATS:
            return _capped(initial, "generations")
        census = self.ledger.count(self.plane) if finite.unroll(frames, self.plane) else None
        if census is None:
            census = count_slowly(self.plane, board)
        lifespan, period = int(frames.clock - frames.period), int(frames.period)
        return _settled(lifespan, initial, finite.board_population(frames), period, census)

    def _on_plane(self, initial: int) -> Outcome:
        plane, stall = self.plane, FIRST_STALL
        while (status := self._advance(plane, stall)) == REACHED and stall < GENERATION_LIMIT:
            longest = QUICK_PERIOD if stall == FIRST_STALL else MAX_PERIOD
            self.fleet.lift_rare_ships(longest)
            if census := self._census_with_engines():
                return Outcome("grows", None, initial, None, None, dict(sorted(census.items())))
            stall += STALL_GAP
        if status != REPEATS:
            return _capped(initial, _limit_met(plane, status))
        trace_envelope(plane)
        poll()
        census = None if self.fleet.has_rare_kinds else self.ledger.count(plane)
        if census is None:
            census = count_slowly(plane) + self.fleet.census()
        poll()
        lifespan, final = find_lifespan(plane)
        if lifespan == UNKNOWN:
            return _capped(initial, "history")
        return _settled(lifespan, initial, final, math.lcm(*map(period_of, census)), census)

    def _advance(self, plane: Plane, until: int) -> int:
        while (status := advance(plane, until)) == PAUSED:
            poll()
            plane.fuel = FUEL
        return status

    def _census_with_engines(self) -> Counter[str] | None:
        """Run on for one period of a switch engine, and see whether engines are all that moves."""
        plane = self.plane
        status = self._advance(plane, int(plane.generation) + GRACE)
        if status != REACHED or plane.used_count > MAX_GROWING_TILES:
            return None
        before, start = self._everything(), int(plane.log_end)
        status = self._advance(plane, int(plane.generation) + switch_engines.PERIOD)
        if status != REACHED or plane.log_end - start >= LOG_SIZE:
            return None
        changed = np.unique(plane.log_tiles[np.arange(start, plane.log_end) % LOG_SIZE])
        engines = switch_engines.find_engines(before, self._everything(), changed.tolist())
        return self._census_behind(engines) if engines else None

    def _census_behind(self, engines: list[switch_engines.Engines]) -> Counter[str] | None:
        """The whole census, or None if anything else is unsettled or may meet an engine."""
        poll()
        behind = switch_engines.without_heads(engines, live_cells(self.plane))
        census = switch_engines.other_ships(engines, self.fleet.in_flight())
        envelope = None if behind is None else self._envelope_if_ash(behind)
        if behind is None or census is None or envelope is None:
            return None
        for cluster in clusters(envelope):
            cells = behind.intersection(cluster)
            if not any(engine.laid(cells) for engine in engines):
                census.update(objects_in(cells, cluster))
        return sum((engine.codes for engine in engines), census)

    def _everything(self) -> Cells:
        ships = (cells for cells, _, _ in self.fleet.in_flight())
        return np.concatenate([live_cells(self.plane), *map(array_of, ships)])

    def _envelope_if_ash(self, cells: Pattern) -> Pattern | None:
        """The envelope of cells that are still lifes and oscillators already."""
        plane = self._second_plane
        place_cells(plane, array_of(cells))
        if self._advance(plane, ASH_WATCH) != REPEATS or plane.ship_count:
            return None
        trace_envelope(plane)
        envelope = pattern_of(live_cells(plane, "marks"))
        return envelope if find_lifespan(plane)[0] == 0 else None

    @cached_property
    def _second_plane(self) -> Plane:
        return Fleet(new_record(LAYOUT)).plane


def _limit_met(plane: Plane, status: int) -> Limit:
    """Why a plane was not seen to repeat."""
    if plane.ship_count + plane.landed_count >= MAX_SHIPS:
        return "ships"  # later ones stayed on the grid, until they met some other limit
    if status == REACHED:
        return "history" if plane.repeat_unconfirmed else "generations"
    return "edge" if plane.overflowed else "activity"


def _capped(initial: int, limit: Limit) -> Outcome:
    return Outcome("capped", None, initial, None, None, {}, limit)


def _settled(lifespan: int, initial: int, final: int, period: int, census: Counter[str]) -> Outcome:
    fate = "settled" if final else "died"
    return Outcome(fate, lifespan, initial, final, period, dict(sorted(census.items())))
