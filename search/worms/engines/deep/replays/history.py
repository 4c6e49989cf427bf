"""The recent trail as one stretch, and a guess at which part of it comes next."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import cache
from itertools import pairwise

from wormery.search.worms.engines.deep.jumps.families import Refused
from wormery.search.worms.engines.deep.jumps.laps import start_of
from wormery.search.worms.engines.deep.jumps.points import Point, dot, minus
from wormery.search.worms.engines.deep.memo import pieces
from wormery.search.worms.engines.deep.memo.pieces import Watch
from wormery.search.worms.engines.deep.replays.chunks import Chunks
from wormery.search.worms.engines.deep.replays.stretches import (
    STILL,
    Cursors,
    Stretch,
    link,
    listed,
    parts,
    widest,
)

MOST_SITES = 24
STRAY = 4  # A counter's longest carry goes a few times as far as any before.
CONTEXT = 8  # pieces
MOST_PLACES_A_CONTEXT = 32


class History:
    """A piece that ends over `site_radius` from every cursor founds a site. That radius grows."""

    def __init__(self, table: list[int], site_radius: int) -> None:
        self._site_radius = site_radius
        self._listed = cache(lambda site, visits: listed(site, list(visits), table))
        self._chunks = Chunks()
        self._pieces: dict[Hashable, Stretch] = {}
        self._seen_at: defaultdict[tuple[Stretch, ...], list[int]] = defaultdict(list)
        self._latest: list[Stretch] = []
        self._novelties: list[int] = []  # Where each watch ended that had a new kind of piece.
        self._site = 0
        self.cursors: Cursors = {}

    def add_watched(self, watch: Watch, start: Point, most_kinds: int) -> None:
        """The pieces of a watch that began at `start`, and has stopped at the end of one."""
        rows = watch.pieces[: watch.state["piece"] + 1].tolist()
        self.cursors.setdefault(self._site, start)
        if self._latest:
            self._site_radius = max(self._site_radius, STRAY * widest(self._chunks.whole().boxes))
        self._latest, kinds = [], len(self._pieces)
        for row, following in pairwise(rows):
            corner = tuple(watch.visits[row[pieces.FIRST] : row[pieces.END]].tolist())
            word = corner[-row[pieces.PERIOD] :]
            piece = self._piece(corner, word, following[pieces.OVERRUN], start_of(following))
            self._latest.append(piece)
            self.add(piece)
            if len(self._pieces) > most_kinds:
                raise Refused("the trail is too varied")
        if len(self._pieces) > kinds:
            self._novelties.append(self._chunks.whole().pieces)

    def add(self, stretch: Stretch) -> None:
        self._chunks.append(stretch)
        self._site, self.cursors = stretch.last[0], stretch.after(self.cursors)

    def _site_of(self, at: Point) -> int:
        distances = {site: max(map(abs, minus(at, other))) for site, other in self.cursors.items()}
        site = min(distances, key=distances.__getitem__)
        if distances[site] <= self._site_radius:
            return site
        if len(distances) == MOST_SITES:
            raise Refused("there are too many sites")
        self.cursors[len(distances)] = at
        return len(distances)

    def _piece(
        self, corner: tuple[int, ...], word: tuple[int, ...], overrun: int, end: Point
    ) -> Stretch:
        site, end_site = self._site, self._site_of(end)
        move = minus(end, self.cursors[end_site])
        key = site, corner, word, overrun, end_site, move
        if key not in self._pieces:
            sections, unit = [self._listed(site, corner)], self._listed(site, word)
            tail = [self._listed(end_site, word[:overrun])] if overrun else []
            move = minus(move, tail[0].moves[end_site] if tail else STILL)
            if end_site == site:
                w = unit.moves[site]
                sections += self._copies(
                    unit, dot(w, minus(move, sections[0].moves[site])) // dot(w, w)
                )
            else:
                sections.append(link(unit, end_site, move))
            self._pieces[key] = replace(self._chunks.balanced(sections + tail), pieces=1)
        return self._pieces[key]

    def _copies(self, unit: Stretch, count: int) -> list[Stretch]:
        sections = []
        for bit in range(count.bit_length()):
            sections += [unit] * (count >> bit & 1)
            unit = self._chunks.joined(unit, unit)
        return sections

    def guess(self) -> list[Stretch]:
        """What followed when the pieces just watched were seen before."""
        whole = self._chunks.whole()
        for source in self._after_last_novelty(whole) + self._voted_for(whole.pieces):
            if self._overlap(whole, source) >= CONTEXT:
                return parts(whole, source, whole.pieces)
        return []

    def _after_last_novelty(self, whole: Stretch) -> list[int]:
        """A counter's longest carry yet is followed by all that followed the longest before it."""
        if len(self._novelties) < 2 or self._novelties[-1] != whole.pieces:
            return []
        last, reach = self._novelties[-2], len(self._latest)
        near = range(last - reach, min(last + reach, whole.pieces))
        return [max(near, key=lambda source: self._overlap(whole, source))]

    def _voted_for(self, now: int) -> list[int]:
        """Where the contexts just watched were seen before, best first. Rare ones count most."""
        votes = defaultdict[int, float](float)
        for back in range(len(self._latest) - CONTEXT, -1, -1):
            end = len(self._latest) - back
            places = self._seen_at[tuple(self._latest[end - CONTEXT : end])]
            if len(places) < MOST_PLACES_A_CONTEXT:
                for place in places:
                    votes[place + back] += 1 / len(places) ** 2
                places.append(now - back)
        return sorted(votes, key=lambda source: (-votes[source], source))

    def _overlap(self, whole: Stretch, source: int) -> int:
        """How many of the latest pieces also came just before `source`."""
        for back, piece in enumerate(reversed(self._latest)):
            if parts(whole, source - back - 1, source - back) != [piece]:
                return back
        return len(self._latest)
