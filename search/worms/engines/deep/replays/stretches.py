"""A stretch of trail, described so that it can be played again from other places.

The worm shuttles between a few *sites*, along legs so long that only their ends matter:

    site 0  :::.___________________________.:::  site 1
                          a link

Each site has a *cursor*, where the head last was there. A stretch gives everything relative to the
cursors at its start, so a link is as long as it needs to be. It is a list of visits, or a link, or
two stretches one after the other. Stretches share their parts, and so may be very long.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from wormery.search.worms.engines.base import NEXT_ROWS, ROWS_PER_HEADING, SHIFT
from wormery.search.worms.engines.deep.jumps.families import Refused
from wormery.search.worms.engines.deep.jumps.points import Point, copies_in, cross, dot, minus, plus
from wormery.search.worms.engines.tree import FROZEN
from wormery.search.worms.grid import MOVES

Cursors = dict[int, Point]
STILL = (0, 0)
MOST_BLOCKS_ACROSS = 4


class Span(NamedTuple):
    low: int
    high: int

    def moved(self, by: int) -> "Span":
        return Span(self.low + by, self.high + by)

    def including(self, other: "Span") -> "Span":
        return Span(min(self.low, other.low), max(self.high, other.high))


class Route(NamedTuple):
    """Of links from site `start` to site `end`, whose word moves by `w`."""

    start: int
    end: int
    w: Point


class Band(NamedTuple):
    """Bounds on the visits of a route's links. With cursors s and e, a visit comes to z only if
    w x (z - s) is in `side`, and w . (z - s) and w . (e - z) reach its bounds, which are in `head`
    and `tail`. The shortest link covers e - s + `slack`.
    """

    side: Span
    head: Span
    tail: Span
    slack: Point


@dataclass(frozen=True, eq=False)
class Stretch:
    """`first` and `last` are a site and a heading.

    Blocks that are narrower than `grain` see its halves as different things.
    """

    pieces: int
    first: tuple[int, int]
    last: tuple[int, int]
    moves: Cursors
    boxes: dict[int, tuple[Span, Span]]
    bands: dict[Route, Band]
    grain: int
    visits: list[tuple[int, int, int]] = field(default_factory=list)
    halves: "tuple[Stretch, Stretch] | None" = None

    def after(self, cursors: Cursors) -> Cursors:
        return cursors | {site: plus(cursors[site], move) for site, move in self.moves.items()}

    def joins_up(self, cursors: Cursors) -> bool:
        """Whether each link ends where it should, after no fewer than no copies of its word."""
        for (start, end, w), band in self.bands.items():
            copies = copies_in(plus(minus(cursors[end], cursors[start]), band.slack), w)
            if copies is None or copies < 0:
                return False
        return True


def _span(values: list[int]) -> Span:
    return Span(min(values), max(values))


def widest(boxes: dict[int, tuple[Span, Span]]) -> int:
    return max(span.high - span.low for box in boxes.values() for span in box)


def listed(site: int, visits: list[int], table: list[int]) -> Stretch:
    """Raises Refused unless the worm would go so."""
    at, first, placed = STILL, visits[0] // ROWS_PER_HEADING, []
    heading = first
    for visit in visits:
        if visit // ROWS_PER_HEADING != heading or not table[SHIFT + visit]:
            raise Refused("the headings do not join up")
        if visit & FROZEN:
            raise Refused("a replay counts its steps by the edges that it marks")
        placed.append((*at, visit))
        heading = table[NEXT_ROWS + visit] // ROWS_PER_HEADING
        at = plus(at, MOVES[heading])
    box = _span([x for x, _, _ in placed]), _span([y for _, y, _ in placed])
    return Stretch(0, (site, first), (site, heading), {site: at}, {site: box}, {}, 0, placed)


def link(word: Stretch, end: int, move: Point) -> Stretch:
    """Copies of a listed `word`, up to where the cursor of site `end` is after its `move`."""
    start, heading = word.first
    w, reach = word.moves[start], Span(-len(word.visits), len(word.visits))
    if word.last != word.first or w == STILL or start == end:
        raise Refused("the word does not repeat")
    along = _span([dot(w, (x, y)) for x, y, _ in word.visits])
    tail = Span(1 - along.high, 1 - along.low).moved(-dot(w, move))
    band = Band(_span([cross(w, (x, y)) for x, y, _ in word.visits]), along, tail, move)
    boxes = {start: (reach, reach), end: (reach.moved(move[0]), reach.moved(move[1]))}
    bands = {Route(start, end, w): band}
    return Stretch(0, word.first, (end, heading), {end: move}, boxes, bands, 0, word.visits)


def joined(a: Stretch, b: Stretch) -> Stretch:
    if a.last != b.first:
        raise Refused("the headings do not join up")
    boxes, bands, grain = dict(a.boxes), dict(a.bands), 0
    for site, (across, down) in b.boxes.items():
        x, y = a.moves.get(site, STILL)
        box = across.moved(x), down.moved(y)
        other = boxes.get(site, box)
        boxes[site] = box[0].including(other[0]), box[1].including(other[1])
        for one, two in zip(box, other, strict=True):
            grain = max(grain, abs(one.low - two.low), abs(one.high - two.high))
    for route, band in b.bands.items():
        band = _moved_band(band, route, a.moves)
        bands[route] = _united(band, bands.get(route, band), route.w)
    moves = b.after(dict.fromkeys(b.moves, STILL) | a.moves)
    grain = max(grain, widest(boxes) // MOST_BLOCKS_ACROSS)
    return Stretch(a.pieces + b.pieces, a.first, b.last, moves, boxes, bands, grain, halves=(a, b))


def _moved_band(band: Band, route: Route, moves: Cursors) -> Band:
    start, end, w = moves.get(route.start, STILL), moves.get(route.end, STILL), route.w
    return Band(
        band.side.moved(cross(w, start)),
        band.head.moved(dot(w, start)),
        band.tail.moved(-dot(w, end)),
        plus(band.slack, minus(end, start)),
    )


def _united(a: Band, b: Band, w: Point) -> Band:
    if copies_in(minus(a.slack, b.slack), w) is None:
        raise Refused("two links cannot both join up")
    slack = min(a.slack, b.slack, key=lambda slack: dot(w, slack))
    return Band(a.side.including(b.side), a.head.including(b.head), a.tail.including(b.tail), slack)


def parts(stretch: Stretch, start: int, stop: int) -> list[Stretch]:
    """The largest that together make up its pieces from `start` to `stop`."""
    if stop <= 0 or start >= stretch.pieces:
        return []
    if start <= 0 and stop >= stretch.pieces:
        return [stretch]
    assert stretch.halves
    a, b = stretch.halves
    return parts(a, start, stop) + parts(b, start - a.pieces, stop - a.pieces)
