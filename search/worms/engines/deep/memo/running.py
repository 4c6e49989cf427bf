"""Running a plane's root as a window, and counting the steps exactly."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wormery.search.kernels import lazy_zeros
from wormery.search.worms.engines.deep.arena.plane import TALLEST, Plane
from wormery.search.worms.engines.deep.memo import leaves, windows
from wormery.search.worms.engines.deep.memo.entries import ENTRY_IDS
from wormery.search.worms.engines.deep.memo.machine import AROUND, FRAME, STRIDE, Machine
from wormery.search.worms.engines.deep.memo.pieces import Watch

EXACT_FLOAT = 2**53
ROUNDING_MARGIN = 1 - 2**-16


class Progress(NamedTuple):
    """`work` is counted in windows. `stuck` means stopped by a blank row of the step table."""

    steps: int
    work: int
    stuck: bool


class Memo:
    def __init__(self, plane: Plane, table: NDArray[np.int16], entries: int, probes: int) -> None:
        memo = lazy_zeros(entries * ENTRY_IDS, np.uint32, dense=True)
        frames = lazy_zeros(TALLEST * FRAME, np.uint32)
        self._plane = plane
        self._machine = Machine(
            table=table,
            arena=plane.words,
            known=plane.known,
            probes=plane.probes,
            memo_probes=probes,
            memo=memo,
            memo_floats=memo.view(np.float64),
            tags=lazy_zeros(entries, np.uint16),
            moves=lazy_zeros(entries, np.int8),
            frames=frames,
            field=leaves.empty_field(),
            places=np.zeros(TALLEST, np.int64),
            slots=np.zeros(TALLEST, np.int64),
            slot_tags=np.zeros(TALLEST, np.int64),
            spent=np.zeros(TALLEST),
            after=np.zeros(9, np.uint32),
        )

    def forget(self) -> None:
        self._machine.tags[:] = 0

    def run(
        self,
        most_steps: int,
        work: int,
        tallest: int,
        headings: NDArray[np.uint8] | None = None,
        watch: Watch | None = None,
    ) -> Progress:
        """It also stops once the root is higher than `tallest`, or the plane is full."""
        plane, frames = self._plane, self._machine.frames
        root, height = plane.root, plane.height
        if plane.has_frozen:  # Edges may be eaten unmarked, so they cannot be counted.
            most_steps = min(most_steps, EXACT_FLOAT - 1)
        # Steps are counted in floats. Where those round, aim short and count the edges instead.
        budget = float(most_steps) if most_steps < EXACT_FLOAT else most_steps * ROUNDING_MARGIN
        state, counted, work_left = leaves.RUNNING, 0.0, work
        while state == leaves.RUNNING and plane.height <= tallest:
            top = plane.height * FRAME + STRIDE + 1
            around = top + AROUND
            frames[around] = 0
            frames[top] = plane.root
            state, more, plane.free, work_left = windows.run_window(
                self._machine,
                top,
                max(0.0, budget - counted),
                work_left,
                plane.free,
                plane.full,
                headings,
                watch,
            )
            plane.take_window(frames[around].reshape(3, 3))
            counted += more
        steps = int(counted) if counted < EXACT_FLOAT else plane.steps_since(root, height)
        return Progress(steps, max(1, work - work_left), state == leaves.STUCK)
