"""Watching the worm for laps, and jumping over those that it finds. Failing that, replaying."""

import numpy as np
from numpy.typing import NDArray

from wormery.search.worms.engines.deep.arena.plane import Plane
from wormery.search.worms.engines.deep.jumps.families import Refused
from wormery.search.worms.engines.deep.jumps.jumping import Jump
from wormery.search.worms.engines.deep.jumps.laps import Lap, highway_lap, watched_lap
from wormery.search.worms.engines.deep.memo import pieces
from wormery.search.worms.engines.deep.memo.running import Memo, Progress
from wormery.search.worms.engines.deep.pacing import (
    WINDOWS_A_REPLAYED_PIECE,
    WINDOWS_A_STENCIL,
    WINDOWS_A_TRY,
    Pace,
    memo_cost,
)
from wormery.search.worms.engines.deep.replays.replayer import Replayer
from wormery.search.worms.engines.deep.sizes import JUMP_SHARE, WATCH_SHARE

LEG_MEMO_ENTRIES = 1 << 12
CLEAR_RUNS_FOR_HOPE = 3


class Jumper:
    """It serves a plane until that is loaded anew."""

    def __init__(self, plane: Plane, table: NDArray[np.int16], pace: Pace, memory: int) -> None:
        self._plane, self._table, self._pace, self._memory = plane, table, pace, memory
        self._watch = pieces.new_watch(int(memory * WATCH_SHARE))
        self._watched = 0
        self.memo = Memo(plane, table, LEG_MEMO_ENTRIES, probes=1)
        self._replayer: Replayer | None = None
        # By a lap's pieces: how many jumps in a row have gone on until a leg ran out.
        self._clear_runs: dict[int, int] = {}
        self.endless = False

    def forget(self) -> None:
        """The plane has been swept."""
        self.memo.forget()
        if self._replayer:
            self._replayer.player.forget()

    def run(self, most_steps: int, work: int) -> Progress:
        if not self._replayer:
            return self._watch_for_laps(most_steps, work)
        replayer = self._replayer
        progress = replayer.run(most_steps, work)
        if replayer.finished:
            # A counter often starts again, so a replay that has paid leaves the stall as it is.
            if not replayer.has_paid:
                saved = WINDOWS_A_REPLAYED_PIECE * replayer.pieces_replayed
                self._pace.judge(self._watched + replayer.vain_work, saved)
            self._watched, self._replayer = 0, None
        return progress

    def _watch_for_laps(self, most_steps: int, work: int) -> Progress:
        watch, pace, height = self._watch, self._pace, self._plane.height
        if not self._watched:
            pieces.restart(watch, pace.shortest_leg, pace.thresholds.fewest_pieces_seen)
        work = min(work, pace.watch_length - self._watched)
        steps, work, stuck = self.memo.run(most_steps, work, height, watch=watch)
        lap, saved = None, 0
        if watch.state["lap"]:
            lap = watched_lap(watch)
            pieces.postpone(watch)
        elif self._plane.height > height:
            lap = highway_lap(watch, self._plane.head())
        if lap:
            jumped, cost, saved = self._jump(lap, most_steps - steps)
            steps, work = steps + jumped, work + cost
            watch.state["familiar"] = len(lap.pieces) if saved > cost else 0
        self._watched += work
        in_vain = not saved and (self._watched >= pace.watch_length or pieces.is_full(watch))
        if in_vain and pace.is_stalled:
            memory = int(self._memory * JUMP_SHARE)
            self._replayer = Replayer(self._plane, self._table, self.memo, watch, pace, memory)
        elif saved or in_vain:
            pace.judge(self._watched, saved)
            self._watched = 0
        return Progress(steps, work, stuck and not saved)

    def _jump(self, lap: Lap, most_steps: int) -> tuple[int, int, int]:
        """Returns the steps, the work done, and the work saved."""
        try:
            jump = Jump(self._plane, self._table, lap, int(self._memory * JUMP_SHARE))
        except Refused:
            return 0, WINDOWS_A_TRY, 0
        fewest_laps = -(-self._pace.thresholds.fewest_legs_jumped // len(lap.pieces))
        clear_runs = self._clear_runs.pop(len(lap.pieces), 0)
        laps = jump.make(most_steps, fewest_laps, hopeful=clear_runs >= CLEAR_RUNS_FOR_HOPE)
        if laps == jump.most_laps(most_steps):
            self._clear_runs[len(lap.pieces)] = clear_runs + 1
        self.endless |= jump.endless
        work = WINDOWS_A_TRY + WINDOWS_A_STENCIL * jump.stencils_made
        steps = jump.steps(laps)
        return steps, work, memo_cost(laps, laps * len(lap.pieces), steps)
