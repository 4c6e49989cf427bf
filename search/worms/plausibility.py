"""What must hold of a stored worm, even where it lies too deep to be run again."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from wormery.search.worms.catalogue import MAX_STEPS, MEMORY, PAUSED, Entry, Escape
from wormery.search.worms.gardner import GARDNER_CHOICES
from wormery.search.worms.grid import distance, free_turns
from wormery.search.worms.shapes.symmetries import SYMMETRIES

# A pass eats two edges of a vertex, and step 1 eats one of the origin's. So the worm has four
# free edges, and later two, only on its first and second return there. On its third it dies.
FREE_AT_THE_ORIGIN = [4, 2]


def impossible_columns(entry: Entry) -> Iterator[str]:
    """Each message starts with the name of the column."""
    if entry.fate not in ("died", "capped", "infinite"):
        yield f"fate: {entry.fate!r} is not died, capped or infinite"
    elif entry.fate == "infinite":
        yield from _not_blank(entry, ["steps", "x", "y", "vertices", "radius"])
    elif entry.steps is None or entry.steps < 1:
        yield f"steps: {entry.steps!r} is not a positive integer"


def impossible_decisions(entry: Entry) -> Iterator[str]:
    met = set()
    for number, (_, situation, turn) in enumerate(entry.decisions, start=1):
        if situation not in GARDNER_CHOICES:
            yield f"decisions: no worm has a choice in situation {situation} (decision {number})"
        elif situation in met or turn not in free_turns(situation):
            yield f"decisions: number {number} repeats a situation, or takes an eaten edge"
        met.add(situation)
    steps = [0, *(made.step for made in entry.decisions), *filter(None, [entry.steps])]
    if any(earlier >= later for earlier, later in pairwise(steps)):
        yield "decisions: their steps are out of order, or not before the last step"
    free = [len(free_turns(made.situation)) for made in entry.decisions]
    returns = [count for count in free if count in FREE_AT_THE_ORIGIN]
    if returns != FREE_AT_THE_ORIGIN[: None if entry.fate == "died" else len(returns)]:
        yield "decisions: a worm decides once on each of its two returns to the origin, then dies"


def impossible_end(entry: Entry, earlier: Entry) -> Iterator[str]:
    """`earlier` is the true state of the same worm, no later than its stored last step."""
    steps, x, y, vertices, radius = _figures(entry)
    steps_then, x_then, y_then, vertices_then, radius_then = _figures(earlier)
    left = steps - steps_then
    if entry.fate == "died" and (x, y) != (0, 0):
        yield f"position: stored as dying at ({x}, {y}), but a worm can die only at the origin"
    if distance(x - x_then, y - y_then) > left:
        yield (
            f"position: it is at ({x_then}, {y_then}) after step {steps_then:,}, "
            f"too far to be at ({x}, {y}) after step {steps:,}"
        )
    if not max(radius_then, distance(x, y)) <= radius <= radius_then + left:
        yield f"radius: it cannot be {radius:,}, being {radius_then:,} after step {steps_then:,}"
    hexagon = 3 * radius * (radius + 1) + 1
    if not vertices_then <= vertices <= min(vertices_then + left, hexagon) or steps > 3 * vertices:
        yield f"vertices: {vertices:,} cannot go with {steps:,} steps and a radius of {radius:,}"


def impossible_reason(entry: Entry) -> Iterator[str]:
    if entry.reason not in ((MAX_STEPS, MEMORY, PAUSED) if entry.fate == "capped" else (None,)):
        yield f"reason: {entry.reason!r} does not go with the fate {entry.fate}"


def impossible_figures(entry: Entry) -> Iterator[str]:
    """Only a proved worm has an escape, and only a dead one a shape and a symmetry."""
    blank = [] if entry.fate == "infinite" else [*Escape._fields]
    blank += [] if entry.fate == "died" else ["shape", "symmetry"]
    yield from _not_blank(entry, blank)
    if (entry.shape, entry.symmetry) != (None, None):
        if not re.fullmatch("[0-9a-f]{64}", str(entry.shape)):
            yield f"shape: {entry.shape!r} is not a SHA-256"
        if entry.symmetry not in SYMMETRIES:
            yield f"symmetry: {entry.symmetry!r} is not one of {', '.join(SYMMETRIES)}"


def _not_blank(entry: Entry, columns: Iterable[str]) -> Iterator[str]:
    for name in columns:
        if (value := getattr(entry, name)) is not None:
            yield f"{name}: stored as {value!r}, but should be None"


def disagreements(entries: Iterable[Entry]) -> Iterator[tuple[str, int]]:
    """The rules, and the decision, of worms that another with the same start contradicts."""
    splits: dict[str, tuple[int, int]] = {}
    for entry in entries:
        for earlier, (step, situation, _) in enumerate(entry.decisions):
            if splits.setdefault(entry.rule[:earlier], (step, situation)) != (step, situation):
                yield entry.rule, earlier + 1
                break


def _figures(entry: Entry) -> list[int]:
    return [each or 0 for each in (entry.steps, entry.x, entry.y, entry.vertices, entry.radius)]
