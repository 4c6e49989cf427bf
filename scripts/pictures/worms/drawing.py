"""One worm's picture, running it as far as needed."""

import logging
import os
from typing import NamedTuple

from wormery.scripts.output.progress import run_with_progress
from wormery.scripts.output.worm_facts import note_leftovers
from wormery.scripts.pictures.picture import Picture, as_gif, as_png
from wormery.scripts.pictures.style import Style
from wormery.scripts.pictures.worms.subjects import (
    LONGEST_TRAIL,
    LONGEST_UNEATEN_TRAIL,
    PathSubject,
    Subject,
    TreeSubject,
)
from wormery.scripts.pictures.worms.trails import trail_frames
from wormery.search.errors import BadInput
from wormery.search.worms.engines.checkpoint import Checkpoint
from wormery.search.worms.engines.choosing import Worm
from wormery.search.worms.engines.tracing import follow
from wormery.search.worms.grid import ALL_EATEN, situation_at
from wormery.search.worms.rules import Rule
from wormery.store.location import Location, locate_database

log = logging.getLogger(__name__)

LONGEST_SVG = 250_000


class Drawing(NamedTuple):
    picture: Picture
    steps: int
    died: bool


def draw_worm(
    rule: Rule, cap: int | None, extension: str, style: Style, db: Location, memory: int
) -> Drawing:
    trail = follow(rule, min(cap or LONGEST_TRAIL, LONGEST_TRAIL)).require_whole_rule()
    start, died = PathSubject(trail.headings, trail.decisions), trail.state == "died"
    if died:
        note_leftovers(rule, trail.rule, start.steps)
    elif cap is None:
        start = start.without_long_highway()
    steps = start.steps if died or cap is None else cap

    if extension == "svg":
        _check_length(steps, LONGEST_SVG, "An SVG", "would be too large to open")
        picture = Picture("svg", start.svg(style).encode())
    elif extension == "gif":
        longest = LONGEST_UNEATEN_TRAIL if style.uneaten else LONGEST_TRAIL
        _check_length(steps, longest, "A GIF in this view", "cannot be made")
        picture = as_gif(trail_frames(start.headings, start.decisions, style))
    else:
        subject: Subject = start
        if not died and steps >= LONGEST_TRAIL:
            saved, known = _in_database(rule.canonical(), cap, db)
            if (steps := cap or max(steps, known)) > LONGEST_TRAIL:
                subject, died = _deep(rule, steps, saved, memory)
        if style.colour == "time" and not subject.keeps_time(style):
            log.info("Note: times are not kept for so many steps. The colours show density.")
        picture, steps = as_png(subject.image(style)), subject.steps
    return Drawing(picture, steps, died)


def _check_length(steps: int, longest: int, what: str, why: str) -> None:
    if steps > longest:
        raise BadInput(
            f"{what} of more than {longest:,} steps {why}. "
            "Write a PNG (-o NAME.png), or lower --max-steps."
        )


def _in_database(rule: Rule, cap: int | None, db: Location) -> tuple[Checkpoint | None, int]:
    """The checkpoint to go on from, and how many steps the database knows of."""
    location = locate_database(db)
    if db is None and "://" not in location and not os.path.exists(location):
        return None, 0
    from wormery.store.database import open_database
    from wormery.store.worms.checkpoints import read_checkpoint
    from wormery.store.worms.queries import read_worms

    with open_database(location) as database:
        with database.read() as session:
            entries = read_worms(session)
        for entry in entries:
            turns = (
                rule.turn(n, made.situation) == made.turn for n, made in enumerate(entry.decisions)
            )
            if entry.steps and all(turns):
                return read_checkpoint(database, entry.rule, cap or entry.steps), entry.steps
    return None, 0


def _deep(rule: Rule, cap: int, saved: Checkpoint | None, memory: int) -> tuple[TreeSubject, bool]:
    mirrored = rule != rule.canonical()
    if saved and saved.steps == cap:
        seen = situation_at(saved.tree.eaten_at_head(), saved.tree.heading)
        return TreeSubject(saved.tree, cap, mirrored), seen == ALL_EATEN
    worm = Worm(rule.canonical(), memory, saved)
    run_with_progress(worm, cap)
    return TreeSubject(worm.tree(), worm.steps, mirrored), worm.state == "died"
