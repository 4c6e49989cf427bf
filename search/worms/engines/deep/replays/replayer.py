"""Watching a few pieces and replaying many, by turns, for as long as the replays keep growing.

This is for trails that repeat themselves without a period, such as a counter's.
"""

import numpy as np
from numpy.typing import NDArray

from wormery.search.worms.engines.deep.arena.plane import Plane
from wormery.search.worms.engines.deep.jumps.families import Refused
from wormery.search.worms.engines.deep.memo import pieces
from wormery.search.worms.engines.deep.memo.pieces import Watch
from wormery.search.worms.engines.deep.memo.running import Memo, Progress
from wormery.search.worms.engines.deep.pacing import (
    WINDOWS_A_NOTED_PIECE,
    WINDOWS_A_PLAYED_BLOCK,
    WINDOWS_A_REPLAY,
    WINDOWS_A_REPLAYED_PIECE,
    Pace,
)
from wormery.search.worms.engines.deep.replays.history import History
from wormery.search.worms.engines.deep.replays.playing import FAULT, TOO_LONG, Player
from wormery.search.worms.engines.deep.replays.stretches import Cursors, Stretch
from wormery.search.worms.engines.tree import side_of

# The kernel works in 64 bits, and adds a few products of a word's move and the root's side.
LARGEST_PRODUCT = 1 << 59
MOST_TRIES, MOST_POOR_TRIES = 1000, 48


class TooLong(Exception):
    """Playing it would take more than a moment."""


def replay(
    plane: Plane, player: Player, stretch: Stretch, cursors: Cursors, most_steps: int
) -> int:
    """Take all of it, if that can be done exactly. Returns the steps, or 0. Raises TooLong."""
    head, (site, heading) = plane.head(), stretch.first
    if (cursors[site], heading) != (head.position, head.heading) or not stretch.joins_up(cursors):
        return 0
    old_root, old_height = plane.root, plane.height
    height = plane.height_for(_radius(stretch, cursors))
    widest = max((abs(x) + abs(y) for _, _, (x, y) in stretch.bands), default=1)
    if plane.free + 3 * height > plane.room or widest * side_of(height) > LARGEST_PRODUCT:
        return 0
    root = player.play(stretch, cursors, plane.raised(old_root, old_height, height), height)
    if root == TOO_LONG:
        raise TooLong
    if root == FAULT:
        return 0
    site, heading = stretch.last
    plane.replace(root, height, stretch.after(cursors)[site], heading)
    steps = plane.steps_since(old_root, old_height)
    if steps > most_steps:
        plane.root, plane.height = old_root, old_height
    return steps * (steps <= most_steps)


def _radius(stretch: Stretch, cursors: Cursors) -> int:
    """A link lies between the boxes of its ends."""
    return 1 + max(
        abs(at + end)
        for site, box in stretch.boxes.items()
        for at, span in zip(cursors[site], box, strict=True)
        for end in span
    )


class Replayer:
    def __init__(
        self,
        plane: Plane,
        table: NDArray[np.int16],
        memo: Memo,
        watch: Watch,
        pace: Pace,
        memory: int,
    ) -> None:
        self._thresholds = thresholds = pace.thresholds
        self._plane, self._memo, self._budget = plane, memo, pace.budget_for_replaying
        self._gain = 0  # The work saved, less the work done.
        self._whole_watch = watch
        self._history = History(table.tolist(), thresholds.site_radius)
        self.player = Player(plane, table, memory)
        self._guess: list[Stretch] = []  # Its next part is last.
        self._tries = self._poor_tries = self._longest = self._length = 0
        self.pieces_replayed = 0
        self.vain_work = 0  # since the longest replay
        self.finished = False
        self._begin_watch(thresholds.pieces_before_replaying)

    def _begin_watch(self, count: int) -> None:
        self._watch = self._whole_watch._replace(pieces=self._whole_watch.pieces[: count + 1])
        self._start, self._watched = self._plane.head().position, 0
        pieces.restart(self._watch, self._thresholds.shortest_legs[0], pieces.NEVER)

    def run(self, most_steps: int, work: int) -> Progress:
        progress = (
            self._replay_next(most_steps) if self._guess else self._watch_on(most_steps, work)
        )
        self.vain_work += progress.work
        self._gain -= progress.work
        self.finished |= self._budget + self._gain < 0
        return progress

    @property
    def has_paid(self) -> bool:
        """For itself, and for the watch that would come before another."""
        return self._gain > self._thresholds.longest_watch

    def _watch_on(self, most_steps: int, work: int) -> Progress:
        watch, history, thresholds = self._watch, self._history, self._thresholds
        steps, work, stuck = self._memo.run(most_steps, work, self._plane.height, watch=watch)
        self._watched += work
        if watch.state["piece"] + 1 < len(watch.pieces):
            self.finished = (
                stuck or pieces.is_full(watch) or self._watched > thresholds.longest_watch
            )
            return Progress(steps, work, stuck)
        try:
            history.add_watched(watch, self._start, thresholds.most_kinds_of_piece)
            self._guess = history.guess()[::-1]
            if not self._guess:
                self._end_try()
        except Refused:
            self.finished = True
        return Progress(steps, work + WINDOWS_A_NOTED_PIECE * len(watch.pieces), stuck)

    def _replay_next(self, most_steps: int) -> Progress:
        stretch, steps, before = self._guess.pop(), 0, self.player.work
        halves = stretch.halves[::-1] if stretch.halves and stretch.pieces > 1 else ()
        try:
            steps = replay(self._plane, self.player, stretch, self._history.cursors, most_steps)
            if not steps:
                self._guess = [*halves]
        except TooLong:
            self._guess = [*self._guess, *halves] if halves else []
        if steps:
            self._history.add(stretch)
            self._length += stretch.pieces
            self._gain += WINDOWS_A_REPLAYED_PIECE * stretch.pieces
        if not self._guess:
            self._end_try()
        work = WINDOWS_A_REPLAY + WINDOWS_A_PLAYED_BLOCK * (self.player.work - before)
        return Progress(steps, work, False)

    def _end_try(self) -> None:
        self._tries, self._poor_tries = self._tries + 1, self._poor_tries + 1
        if self._length > self._longest:
            self._longest, self._poor_tries, self.vain_work = self._length, 0, 0
        self.pieces_replayed, self._length = self.pieces_replayed + self._length, 0
        self.finished = self._tries == MOST_TRIES or self._poor_tries == MOST_POOR_TRIES
        self._begin_watch(self._thresholds.pieces_between_replays)
