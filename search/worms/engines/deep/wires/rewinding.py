"""Going through a stall again from its start, with its crossings frozen.

That is a test of the zone, and it also drops the crossings that the stall has marked so far. Every
later line would have to pick its way through those.
"""

from typing import NamedTuple

from wormery.search.worms.engines.deep.arena.plane import Plane
from wormery.search.worms.engines.deep.jumps.families import Refused
from wormery.search.worms.engines.deep.jumps.points import Point
from wormery.search.worms.engines.deep.memo import pieces
from wormery.search.worms.engines.deep.memo.pieces import Watch
from wormery.search.worms.engines.deep.memo.running import Memo
from wormery.search.worms.engines.deep.pacing import Thresholds
from wormery.search.worms.engines.deep.wires.freezing import freeze_zone
from wormery.search.worms.engines.deep.wires.passages import (
    Passages,
    Table,
    is_crossing,
    passages_of,
)
from wormery.search.worms.engines.deep.wires.zones import watched_zone, width_of

WATCH_BYTES = 1 << 26


class Rewinder(NamedTuple):
    """The plane has just been swept, so its root outlasts other sweeps. `memo` must be empty."""

    plane: Plane
    table: Table
    memo: Memo
    garbage_rows: int
    thresholds: Thresholds

    def freeze(self, steps: int, blocks: int) -> bool:
        """The stall began at the plane's bookmark, and has had so many steps and new blocks.

        The plane ends at the step that it is at now. False if it is left just as it was.
        """
        plane, thresholds, passages = self.plane, self.thresholds, passages_of(self.table)
        if not any(map(is_crossing, passages)):
            return False
        before = plane.root, plane.height, plane.bookmark, plane.has_frozen
        try:
            zone = self._survey(steps, passages)
            plane.root, plane.height = plane.bookmark
            freeze_zone(plane, self.table, zone, thresholds.margin_of_zone)
            self._sweep()
            self._catch_up(steps, plane.old + blocks * thresholds.share_of_blocks_remade)
            return True
        except Refused:
            plane.root, plane.height, plane.bookmark, plane.has_frozen = before
            return False
        finally:
            self._sweep()

    def _survey(self, most_steps: int, passages: Passages) -> list[Point]:
        watch = pieces.new_watch(WATCH_BYTES)
        pieces.restart(watch, self.thresholds.shortest_legs[0], pieces.NEVER)
        self.plane.root, self.plane.height = self.plane.bookmark
        self._run(most_steps, self.thresholds.survey, self.plane.room, watch)
        zone = watched_zone(watch, passages)
        if len(zone) < 3 or width_of(zone) < self.thresholds.narrowest_zone:
            raise Refused("no wide zone is crossed")
        return zone

    def _catch_up(self, steps: int, most_blocks: float) -> None:
        if self._run(steps, self.thresholds.longest_catching_up, most_blocks, None) < steps:
            raise Refused("freezing does not help")

    def _run(self, most_steps: int, work: int, most_blocks: float, watch: Watch | None) -> int:
        """Returns the steps taken."""
        plane, steps = self.plane, 0
        most_blocks = min(most_blocks, plane.room - 1)
        while steps < most_steps and work > 0 and plane.old <= most_blocks:
            progress = self.memo.run(most_steps - steps, work, plane.height, watch=watch)
            steps, work = steps + progress.steps, work - progress.work
            self._sweep()
            if progress.stuck or (watch and pieces.is_full(watch)):
                break
        return steps

    def _sweep(self) -> None:
        self.plane.sweep(self.garbage_rows)
        self.memo.forget()
