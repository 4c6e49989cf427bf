"""The deep engine: it feeds the kernel, counts exactly, grows the plane and collects garbage."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wormery.search.kernels import lazy_zeros
from wormery.search.worms.engines.base import Engine, OutOfMemory
from wormery.search.worms.engines.deep.arena.blocks import (
    ROW_BYTES,
)
from wormery.search.worms.engines.deep.arena.plane import TALLEST, Plane
from wormery.search.worms.engines.deep.jumps.families import Refused
from wormery.search.worms.engines.deep.jumps.jumping import Jump
from wormery.search.worms.engines.deep.jumps.laps import Lap, watched_lap
from wormery.search.worms.engines.deep.memo import leaves, pieces, windows
from wormery.search.worms.engines.deep.memo.pieces import Watch
from wormery.search.worms.engines.deep.pacing import Pace, Thresholds
from wormery.search.worms.engines.tree import Tree
from wormery.search.worms.grid import situation_at
from wormery.search.worms.rules import Decision

# A stop closes every frame, and each may add nine blocks past the mark.
SPARE_ROWS = 12 * TALLEST
EXACT_FLOAT = 2**53
ROUNDING_MARGIN = 1 - 2**-16
WINDOWS_A_CALL = 1 << 18
NOTED_STEPS_A_CALL = 1 << 17
WINDOWS_A_TRY, WINDOWS_A_STENCIL = 1000, 10
LEG_MEMO_ENTRIES = 1 << 13
JUMP_SHARE = 0.25
GROWTH = 2

# Collecting needs room for a copy of the live blocks, and a checkpoint for another.
ARENA_SHARE, MEMO_SHARE, KNOWN_SHARE = 0.28, 0.3, 0.05
MOST_LIVE_SHARE = 0.75
MOST_ROWS = 1 << 30
GARBAGE_PER_LIVE_ROW = 8
MOST_ORDERLY_BLOCKS_A_LEVEL = 2000
MOST_YOUNG_BLOCKS = 2_000_000


YOUNG = (1 << 20, 1 << 13, 1 << 23, 4, 1 << 16)
OLD = (1 << 19, 1 << 13, 1 << 24, 4, 1 << 16)


class Tables(NamedTuple):
    garbage_rows: int
    memo_entries: int
    known_entries: int
    probes: int
    young_entries: int = 0


# Noting takes every step, so it has no use for a memo.
NOTING_TABLES = Tables(1 << 18, 2, 1 << 16, probes=1)


def tables_for(tree: Tree, tallest: int) -> Tables:
    """An orderly trail has few blocks, and goes ever faster only if nothing is forgotten. A
    chaotic one has many. While it is young they recur soon or never, so its tables should fit the
    processor's caches.
    """
    if tree.blocks < MOST_ORDERLY_BLOCKS_A_LEVEL * len(tree.levels):
        return Tables(1 << 20, tallest << 14, 1 << 21, probes=32)
    if tree.blocks < MOST_YOUNG_BLOCKS:
        return Tables(*YOUNG)
    return Tables(*OLD)


class DeepEngine(Engine):
    """A worm that goes on from `tree`, in about `memory` bytes."""

    def __init__(
        self,
        tree: Tree,
        decisions: Iterable[Decision],
        memory: int,
        *,
        noting: bool = False,
        thresholds: Thresholds = Thresholds(),
    ) -> None:
        super().__init__(leaves.STRIDE, decisions, noting=noting)
        self.steps = tree.steps()
        self.collections = self.jumps = 0
        self.stats = __import__("collections").Counter()
        self._memory = memory
        self._room = min(MOST_ROWS, int(memory * ARENA_SHARE) // ROW_BYTES)
        self._plane = Plane(max(tree.blocks, self._room) + SPARE_ROWS)
        self._plane.room = self._room
        self._pace = Pace(thresholds)
        self._watch = pieces.new_watch(1 << 24, 1 << 18)
        self._load(tree)

    def _load(self, tree: Tree) -> None:
        self._tallest = 2 * len(tree.levels) + 8
        tables = NOTING_TABLES if self._noting else tables_for(tree, self._tallest)
        full = min(self._room, tables.garbage_rows + GARBAGE_PER_LIVE_ROW * tree.blocks)
        known = min(tables.known_entries, self._memory * KNOWN_SHARE // 8)
        self._crowded = tree.blocks > MOST_LIVE_SHARE * self._room
        self._plane.load(tree, int(known), tables.probes, tables.young_entries)
        self._tables, self._loaded = tables, tree.blocks
        self._plane.full = (
            min(self._room, tree.blocks + tables.garbage_rows) if tables.young_entries else full
        )
        self._machine = self._machine_with(tables.memo_entries)
        self._watching_machine = self._machine_with(min(tables.memo_entries, LEG_MEMO_ENTRIES))
        self._watched = 0

    def _machine_with(self, entries: int) -> windows.Machine:
        entries = min(entries, int(self._memory * MEMO_SHARE) // (4 * windows.ENTRY_IDS))
        memo = lazy_zeros(entries * windows.ENTRY_IDS, np.uint32, dense=True)
        frames = lazy_zeros(TALLEST * windows.FRAME, np.uint32)
        return windows.Machine(
            table=self._table,
            arena=self._plane.words,
            known=self._plane.known,
            probes=self._plane.probes,
            memo=memo,
            memo_floats=memo.view(np.float64),
            frames=frames,
            frames_words=frames.view(np.int64),
            field=leaves.empty_field(),
            places=np.zeros(TALLEST, np.int64),
            slots=np.zeros(TALLEST, np.int64),
            spent=np.zeros(TALLEST),
            after=np.zeros(9, np.uint32),
        )

    def _run(self, cap: int) -> bool:
        plane, pace, work = self._plane, self._pace, WINDOWS_A_CALL
        while work > 0 and self.steps < cap:
            if plane.free > plane.full or plane.height > self._tallest:
                self._sweep()
            if self._crowded:
                raise OutOfMemory(f"the trail fills its memory after {self.steps:,} steps")
            if self._noting:
                cap = min(cap, self.steps + NOTED_STEPS_A_CALL)
                stuck, done = self._run_windows(cap, work, None)
                return stuck
            if pace.memo_due > 0:
                stuck, done = self._run_windows(cap, min(work, pace.memo_due), None)
                pace.memo_due -= done
            else:
                stuck, done = self._watch_for_laps(cap, work)
            if stuck:
                return True
            work -= done
        return False

    def _run_windows(self, cap: int, work: int, watch: Watch | None) -> tuple[bool, int]:
        """Returns whether the worm is stuck, and the work done."""
        plane, left = self._plane, cap - self.steps
        machine = self._watching_machine if watch else self._machine
        headings = np.empty(left, np.uint8) if self._noting else None
        # Steps are counted in floats. Where those round, aim short and count the edges instead.
        budget = float(left) if left < EXACT_FLOAT else left * ROUNDING_MARGIN
        root, height = plane.root, plane.height
        frames, top = machine.frames, height * windows.FRAME + windows.STRIDE + 1
        around = top + windows.AROUND
        frames[around] = 0
        frames[top] = root
        state, steps, plane.free, work_left = windows.run_window(
            machine, top, budget, work, plane.free, plane.full, headings, watch
        )
        if headings is not None:
            self._note(headings[: int(steps)])
        plane.take_window(frames[around].reshape(3, 3))
        self.steps += int(steps) if steps < EXACT_FLOAT else plane.steps_since(root, height)
        return state == leaves.STUCK, max(1, work - work_left)

    def _watch_for_laps(self, cap: int, work: int) -> tuple[bool, int]:
        watch, pace = self._watch, self._pace
        if not self._watched:
            pieces.restart(watch, pace.shortest_leg, pace.thresholds.fewest_pieces_seen)
        stuck, done = self._run_windows(cap, min(work, pace.watch_length - self._watched), watch)
        legs = 0
        if watch.state["lap"]:
            legs, cost = self._jump(watched_lap(watch), cap)
            watch.state["lap"] = 0
            watch.state["next_try"] = 3 * watch.state["piece"] // 2
            done += cost
        self._watched += done
        if legs or self._watched >= pace.watch_length or pieces.is_full(watch):
            pace.judge(self._watched, legs)
            self._watched = 0
        return stuck, done

    def _jump(self, lap: Lap, cap: int) -> tuple[int, int]:
        """Returns the legs jumped, and the work done."""
        try:
            head = self._plane.head()[:3]
            jump = Jump(self._plane, self._table, lap, head, int(self._memory * JUMP_SHARE))
        except Refused as e:
            self.stats[str(e)] += 1
            return 0, WINDOWS_A_TRY
        fewest = -(-self._pace.thresholds.fewest_legs_jumped // len(lap.pieces))
        laps = jump.make(cap - self.steps, fewest)
        self.steps += jump.steps(laps)
        self.jumps += laps > 0
        self.endless |= jump.endless
        return laps * len(lap.pieces), WINDOWS_A_TRY + WINDOWS_A_STENCIL * jump.stencils_made

    def _sweep(self):
        plane = self._plane
        if not self._tables.young_entries or plane.height > self._tallest:
            return self._collect()
        plane.sweep()
        self._machine.memo[:] = self._watching_machine.memo[:] = 0
        plane.full = min(self._room, plane.old + self._tables.garbage_rows)
        if plane.old > MOST_LIVE_SHARE * self._room or plane.old > GROWTH * self._loaded:
            self._collect()

    def _collect(self) -> None:
        tree = self.tree()
        del self._machine, self._watching_machine, self._plane.known
        self._load(tree)
        self.collections += 1

    @property
    def position(self) -> tuple[int, int]:
        return self._plane.head()[:2]

    @property
    def situation(self) -> int:
        _, _, heading, eaten = self._plane.head()
        return situation_at(eaten, heading)

    def tree(self) -> Tree:
        return self._plane.tree()
