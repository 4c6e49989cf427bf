"""One jump: how many laps to take, and whether anything could ever stop them."""

from math import isqrt, lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wormery.search.worms.engines.deep.arena.blocks import FREE
from wormery.search.worms.engines.deep.arena.plane import Plane
from wormery.search.worms.engines.deep.jumps import painting, scouting
from wormery.search.worms.engines.deep.jumps.families import Refused, families_of, heading_at
from wormery.search.worms.engines.deep.jumps.laps import Lap
from wormery.search.worms.engines.deep.jumps.members import AREA, members_of
from wormery.search.worms.engines.deep.jumps.painting import FAULT, NO_ROOM, Canvas
from wormery.search.worms.engines.deep.jumps.stencils import (
    STENCILS_MADE,
    Stencils,
    empty_stencils,
    root_stencil,
)
from wormery.search.worms.engines.tree import CHILDREN, LEAF, side_of

# Room is counted in stencils. Small tables stay in the processor's cache, so they are tried first.
FIRST_ROOM, FIRST_ROOM_A_FAMILY, MORE_ROOM, MOST_ROOM = 1 << 11, 1 << 8, 8, 1 << 24
PAIRS_A_STENCIL, BYTES_A_STENCIL, BYTES_AN_ENTRY, BYTES_A_MEMBER = 4, 250, 80, 1000
FEWEST_ENTRIES, MOST_ENTRIES = 4, 16  # for each stencil
STAGE = 8
# Laps that have no fault in this many times the root's side have none at all: docs/deep.md.
ENDLESS_FACTOR = 1 << 90
TALLEST_ENDLESS_CHECK = 300


class Workspace(NamedTuple):
    canvas: Canvas
    stencils: Stencils
    root: int


class Jump:
    """Raises Refused unless `lap` is a path that goes on from the head."""

    def __init__(self, plane: Plane, table: NDArray[np.int16], lap: Lap, memory: int) -> None:
        first, head = lap.pieces[0].corner(0), plane.head()
        if (first.start, heading_at(lap, first.first)) != (head.position, head.heading):
            raise Refused("the lap does not start at the head")
        self._plane, self._table, self._lap = plane, table, lap
        self._families = families_of(lap, table)
        self._members = members_of(self._families, table, lap.visits, memory // BYTES_A_MEMBER)
        self._entries = min(FEWEST_ENTRIES + len(self._families) // 16, MOST_ENTRIES)
        self._most_room = min(
            memory // (BYTES_A_STENCIL + BYTES_AN_ENTRY * self._entries), MOST_ROOM
        )
        self._room = min(FIRST_ROOM + FIRST_ROOM_A_FAMILY * len(self._families), self._most_room)
        self._scouted: Workspace | None = None
        self.stencils_made = 0
        self.endless = False

    def steps(self, laps: int) -> int:
        return sum(family.steps(laps) for family in self._families)

    def most_laps(self, limit: int) -> int:
        """At most `limit`, and not so many that a leg shrinks past nothing."""
        for family in self._families:
            limit = family.most_laps(limit)
        return limit

    def make(self, most_steps: int, fewest_laps: int, *, hopeful: bool = False) -> int:
        """Jump as far as can be done exactly. Returns the number of laps.

        If `hopeful`, it first tries all the laps that the legs allow, and so may save scouting.
        """
        limit = self.most_laps(most_steps)
        if (
            hopeful
            and limit >= fewest_laps
            and self.steps(limit) <= most_steps
            and self.take(limit)
        ):
            return limit
        laps = self._scout_ahead(limit, most_steps)
        if laps is None:
            laps = self._scout_by_stages(self._within(most_steps, limit))
        if limit == most_steps and self.steps(laps + 1) > most_steps:
            self.endless = self.is_endless()
        while laps >= fewest_laps:
            if self.take(laps):
                return laps
            # Half as many laps need nearly as much room.
            laps = isqrt(laps - 1) if self._room == self._most_room else laps // 2
        return 0

    def take(self, laps: int) -> bool:
        """Jump exactly that many laps, unless they have a fault or do not fit in memory."""
        if self.most_laps(laps) < laps:
            return False
        height = self._height_for(laps)
        root = self._paint(laps, height)
        if root >= 0:
            corner = self._lap.pieces[0].corner(laps)
            self._plane.replace(root, height, corner.start, heading_at(self._lap, corner.first))
        return root >= 0

    def is_endless(self) -> bool:
        """True only if no lap, however late, has a fault."""
        areas = lcm(*self._members.families[:, AREA].tolist())
        laps = ENDLESS_FACTOR * areas * side_of(self._height_for(1))
        height = self._height_for(laps)
        return (
            all(family.growth >= 0 for family in self._families)
            and self.most_laps(laps) == laps
            and height <= TALLEST_ENDLESS_CHECK
            and self._paint(laps, height) >= 0
        )

    def _within(self, most_steps: int, laps: int) -> int:
        low = laps if self.steps(laps) <= most_steps else 0
        while low < laps:
            middle = (low + laps + 1) // 2
            low, laps = (middle, laps) if self.steps(middle) <= most_steps else (low, middle - 1)
        return laps

    def _height_for(self, laps: int) -> int:
        """Of a root that holds them all. A leg lies between two corners, but for its word."""
        return self._plane.height_for(2 * max(family.radius(laps) for family in self._families))

    def _has_rows_for(self, height: int) -> bool:
        return self._plane.free + height <= self._plane.room

    def _workspace(self, height: int) -> Workspace:
        plane, room = self._plane, self._room
        root = plane.raised(plane.root, plane.height, height)
        canvas = Canvas(
            self._table,
            plane.ids,
            plane.words,
            plane.known,
            plane.probes,
            figures=np.array([plane.free, plane.room, 0]),
            pairs=np.zeros((PAIRS_A_STENCIL * room, 2), np.int64),
            arrivals=np.empty(
                (LEAF**2, painting.MOST_ARRIVALS + 1, painting.ARRIVAL_COLUMNS), np.int64
            ),
            counts=np.empty(LEAF**2, np.int64),
            stack=np.empty((height + 1, painting.DRAFT + CHILDREN), np.int64),
        )
        stencils = empty_stencils(self._members, height, room, self._entries * room)
        return Workspace(canvas, stencils, root)

    def _finish_with(self, space: Workspace, had_room: bool, most_room: int) -> bool:
        """Returns whether to try again, in more room."""
        self._plane.free = int(space.canvas.figures[FREE])
        self.stencils_made += int(space.stencils.figures[STENCILS_MADE])
        if had_room or self._room >= most_room or self._plane.free > self._plane.room:
            return False
        self._room = min(MORE_ROOM * self._room, most_room)
        return True

    def _scout_ahead(self, limit: int, most_steps: int) -> int | None:
        """About how many laps have no fault. None if finding out would take much room."""
        room = min(MORE_ROOM * self._room, self._most_room)
        laps = self._scout(limit, self._plane.height, room, has_end=False)
        if laps is None:
            return None
        laps = self._within(most_steps, laps)
        height = self._height_for(laps)
        if height > self._plane.height:
            return self._scout(laps, height, room, has_end=False)
        return laps

    def _scout_by_stages(self, limit: int) -> int:
        """Laps with no end overlap in ever more ways, mostly long after the first fault. Their
        stencils may not fit where those of a few times as many laps as the last stage's do.
        """
        laps = 0
        while laps < limit:
            stage = min(STAGE * max(laps, STAGE), limit)
            found = self._scout(stage, self._height_for(stage), self._most_room, has_end=True)
            if found != stage:
                return max(laps, found or 0)
            laps = stage
        return laps

    def _scout(self, laps: int, height: int, most_room: int, *, has_end: bool) -> int | None:
        """About how many of these laps have no fault inside a root of that height."""
        lap_time = self._members.lap_time
        while self._has_rows_for(height):
            self._scouted = None  # Or it would be held while the next is filled.
            canvas, stencils, root = space = self._workspace(height)
            pairs = len(canvas.pairs)
            scout = scouting.Scout(
                np.empty(pairs),
                np.empty(pairs, np.int64),
                np.empty(2 * len(stencils.entries)),
                np.empty(pairs),
            )
            stencil = self._root_stencil(stencils, laps if has_end else None)
            limit = float(laps * lap_time)
            time, had_room = scouting.first_fault(
                canvas, stencils, self._members, scout, root, stencil, limit
            )
            if self._finish_with(space, had_room, most_room):
                continue
            if not had_room:
                return None
            self._scouted = None if has_end else space
            if time >= limit:
                return laps
            time = max(time, 0)
            return min(laps, (int(time) - int(2 * scouting.BLUR * time)) // lap_time)
        return None

    def _paint(self, laps: int, height: int) -> int:
        """The first painting starts from the stencils and leaves that scouting has made."""
        space, self._scouted = self._scouted, None
        while self._has_rows_for(height):
            if not space or len(space.stencils.levels) != height:
                space = self._workspace(height)
            canvas, stencils, root = space
            stencil = self._root_stencil(stencils, laps)
            painted: int = painting.paint(canvas, stencils, self._members, root, stencil)
            if not self._finish_with(space, painted != NO_ROOM, self._most_room):
                return painted
            space = None
        return FAULT

    def _root_stencil(self, stencils: Stencils, laps: int | None) -> int:
        return root_stencil(stencils, self._members, self._families, laps)
