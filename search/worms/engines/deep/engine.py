"""The deep engine: the memo and the jumper take turns on one plane, which is tidied as it fills."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wormery.search.worms.engines.base import Engine, OutOfMemory
from wormery.search.worms.engines.deep import sizes
from wormery.search.worms.engines.deep.arena.plane import Plane
from wormery.search.worms.engines.deep.memo import leaves
from wormery.search.worms.engines.deep.memo.running import Memo, Progress
from wormery.search.worms.engines.deep.pacing import (
    USUAL,
    WINDOWS_A_THAWING,
    Pace,
    Thresholds,
)
from wormery.search.worms.engines.deep.wires.passages import open_passages, passages_of
from wormery.search.worms.engines.deep.wires.thawing import thaw_head
from wormery.search.worms.engines.tree import FROZEN, Tree, side_of
from wormery.search.worms.grid import situation_at
from wormery.search.worms.rules import Decision

if TYPE_CHECKING:
    from wormery.search.worms.engines.deep.jumper import Jumper

log = logging.getLogger(__name__)

WINDOWS_A_CALL = 1 << 18
NOTED_STEPS_A_CALL = 1 << 17


class Stall(NamedTuple):
    """How things stood at the plane's bookmark, after the last jump that paid."""

    gains: int
    steps: int
    blocks: int


class DeepEngine(Engine):
    """A worm that goes on from `tree`, in about `memory` bytes."""

    def __init__(
        self,
        tree: Tree,
        decisions: Iterable[Decision],
        memory: int,
        *,
        noting: bool = False,
        thresholds: Thresholds = USUAL,
    ) -> None:
        super().__init__(leaves.STRIDE, decisions, noting=noting)
        self.steps = tree.steps()
        self.collections = self.freezings = self.thawings = 0
        self.pace = Pace(thresholds)
        self._memory = memory
        self._plane = Plane(sizes.most_rows(memory), tree.blocks)
        self._load(tree)

    def _load(self, tree: Tree) -> None:
        plane = self._plane
        self._tallest = 2 * len(tree.levels) + 8
        self._tables = tables = sizes.tables_for(tree, self._tallest, self._memory, self._noting)
        self._crowded = tree.blocks > sizes.MOST_LIVE_SHARE * plane.room
        plane.load(
            tree, tables.garbage_rows, tables.known_entries, tables.probes, tables.young_entries
        )
        self._memo = Memo(plane, self._table, tables.memo_entries, tables.memo_probes)
        self._jumper: Jumper | None = None
        self._begin_stall()
        if plane.has_frozen:
            open_passages(self._table)

    def _run(self, cap: int) -> bool:
        work = WINDOWS_A_CALL
        if self._noting:
            cap = min(cap, self.steps + NOTED_STEPS_A_CALL)
        while work > 0 and self.steps < cap:
            self._tidy(cap)
            progress = self._take_turn(cap - self.steps, work)
            self.steps, work = self.steps + progress.steps, work - progress.work
            if self.pace.gains != self._stall.gains:
                self._begin_stall()
            if progress.stuck:
                if self._plane.head().eaten < FROZEN:
                    return True
                thaw_head(self._plane, passages_of(self._table))
                self.thawings, work = self.thawings + 1, work - WINDOWS_A_THAWING
        return False

    def _take_turn(self, most_steps: int, work: int) -> Progress:
        if self._noting:
            headings = np.empty(most_steps, np.uint8)
            progress = self._memo.run(most_steps, work, self._tallest, headings)
            self._note(headings[: progress.steps])
        elif self.pace.memo_due > 0:
            progress = self._memo.run(most_steps, min(work, self.pace.memo_due), self._tallest)
            self.pace.memo_due -= progress.work
        else:
            from wormery.search.worms.engines.deep.jumper import Jumper  # Short runs do without.

            self._jumper = self._jumper or Jumper(self._plane, self._table, self.pace, self._memory)
            progress = self._jumper.run(most_steps, work)
            self.endless |= self._jumper.endless
        return progress

    def _tidy(self, cap: int) -> None:
        plane = self._plane
        if plane.height > self._tallest:
            self._collect()
            is_a_line = self.steps**2 < side_of(plane.height) ** 3
            if is_a_line and cap > self.steps**3:  # Only then does a jump repay its loading.
                self.pace.memo_due = 0
        elif plane.free > plane.full and not self._sweep():
            self._collect()
        if self._crowded:
            raise OutOfMemory(f"the trail fills its memory after {self.steps:,} steps")

    def _sweep(self) -> bool:
        """False if sweeping is not enough."""
        plane, tables = self._plane, self._tables
        if not tables.young_entries:
            return False
        plane.sweep(tables.garbage_rows)
        self._memo.forget()
        if self._jumper:
            self._jumper.forget()
        if plane.old - self._stall.blocks >= self.pace.blocks_before_freezing:
            self._try_freezing()
        least_garbage = min(tables.garbage_rows, plane.room // 8)
        return plane.old < min(0.7 * tables.known_entries, plane.room - least_garbage)

    def _begin_stall(self) -> None:
        plane = self._plane
        plane.bookmark = plane.root, plane.height
        self._stall = Stall(self.pace.gains, self.steps, plane.old)

    def _try_freezing(self) -> None:
        from wormery.search.worms.engines.deep.wires.rewinding import Rewinder

        plane, stall, garbage_rows = self._plane, self._stall, self._tables.garbage_rows
        rewinder = Rewinder(plane, self._table, self._memo, garbage_rows, self.pace.thresholds)
        if rewinder.freeze(self.steps - stall.steps, plane.old - stall.blocks):
            log.debug("worm %s: froze a zone of wires at step %d", self.rule, self.steps)
            self.freezings, self._jumper = self.freezings + 1, None
            self._begin_stall()
        else:
            self.pace.blocks_before_freezing *= 2

    def _collect(self) -> None:
        del self._memo, self._jumper
        self._load(self._plane.unload())
        self.collections += 1

    @property
    def position(self) -> tuple[int, int]:
        return self._plane.head().position

    @property
    def situation(self) -> int:
        head = self._plane.head()
        return situation_at(head.eaten % FROZEN, head.heading)

    def tree(self) -> Tree:
        tree = self._plane.tree()
        if not self._plane.has_frozen:
            return tree
        return replace(tree, unmarked=self.steps - tree.steps())
