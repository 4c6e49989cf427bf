"""What the command line does, from Python. docs/python.md has examples.

Each argument is read as its option is, so 1e7, "10^7" and 10_000_000 are the same count.
Numba and SQLAlchemy are imported by the functions that need them: both are slow to load.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import click
import numpy as np
from numpy.typing import ArrayLike, NDArray

from wormery.scripts.jobs.batch_options import BatchOptions
from wormery.scripts.jobs.one_worm import Proof, WormRun, prove_worm, run_worm
from wormery.scripts.jobs.patterns.results import (
    USUAL_SIDE,
    LifeResult,
    settle_start,
    settle_starts,
)
from wormery.scripts.jobs.patterns.starts import only_start, starts_of
from wormery.scripts.options.common import COUNT, DURATION, SIZE, choice, count_type
from wormery.scripts.options.families import SWEEP_TYPES, TRAIT_TYPES, family_filter, sweep_choices
from wormery.scripts.options.pictures import BACKGROUND, COLOUR, PIXELS
from wormery.scripts.options.worms import DEFAULT_CAP
from wormery.scripts.output.files import check_writable
from wormery.scripts.pictures.picture import FORMATS, Picture, picture_format, usual_size
from wormery.scripts.pictures.style import THEMES, Size, Style
from wormery.search.errors import BadInput
from wormery.search.life.board import GENERATION_LIMIT
from wormery.search.life.patterns.files.pattern import Pattern
from wormery.search.life.soups.family import MAX_SOUPS
from wormery.search.life.soups.summary import SoupSummary
from wormery.search.life.soups.tally import HISTOGRAMS
from wormery.search.memory import memory_for
from wormery.search.worms.catalogue import Entry, WormSummary
from wormery.search.worms.notation import parse_rule
from wormery.store.location import Location

if TYPE_CHECKING:
    from wormery.scripts.jobs.soups.experiment import Plan

__all__ = [
    "BatchOptions",
    "Entry",
    "LifeResult",
    "Picture",
    "Proof",
    "SoupSummary",
    "WormRun",
    "WormSummary",
    "catalogue",
    "draw",
    "draw_life",
    "prove",
    "run",
    "search",
    "settle",
    "settle_all",
    "soups",
    "sweep",
    "table",
    "trace",
]

Count = float | str
Pixels = int | tuple[int, int] | str
File = str | os.PathLike[str]

LONGEST_TRACE = 10**8


class Traits(TypedDict, total=False):
    symmetry: str
    rows: int
    cols: int
    density: float | str
    board: str
    rule: str


def trace(rule: str, max_steps: Count = DEFAULT_CAP) -> NDArray[np.int64]:
    """The head's (x, y) after each step, as an array of shape (steps, 2)."""
    from wormery.search.worms.engines.tracing import follow

    cap = _read("max_steps", count_type(1, LONGEST_TRACE), max_steps)
    return follow(parse_rule(str(rule)), cap).require_whole_rule().positions()[1:]


def run(
    rule: str,
    max_steps: Count = DEFAULT_CAP,
    *,
    memory: Count | None = None,
    time_limit: float | str | None = None,
    proofs: bool = True,
) -> WormRun:
    """Simulate one worm to its death or to exactly `max_steps`, or until the time is up."""
    cap, room = _read("max_steps", COUNT, max_steps), _read("memory", SIZE, memory)
    seconds = _read("time_limit", DURATION, time_limit)
    return run_worm(parse_rule(str(rule)), cap, room, seconds, proofs)


def prove(rule: str) -> Proof:
    """A certificate that a worm never dies. Raises WormeryError if it dies, or none is found."""
    return prove_worm(parse_rule(str(rule)))


def draw(
    rule: str,
    output: File | None = None,
    *,
    max_steps: Count | None = None,
    size: Pixels | None = None,
    colour: str = "time",
    uneaten: bool = False,
    background: str = "dark",
    marks: bool = True,
    format: str = "png",
    memory: Count | None = None,
    db: Location = None,
) -> Picture:
    """A worm's picture. It is saved too if there is an `output`, whose ending sets the format."""
    from wormery.scripts.pictures.worms.drawing import draw_worm

    extension, pixels = _format_and_size(output, format, size)
    theme = THEMES[_read("background", BACKGROUND, background)]
    style = Style(pixels, _read("colour", COLOUR, colour), uneaten, theme, marks)
    cap, room = _read("max_steps", COUNT, max_steps), memory_for(1, _read("memory", SIZE, memory))
    drawing = draw_worm(parse_rule(str(rule)), cap, extension, style, db, room)
    return _saved(drawing.picture, output)


def search(
    db: Location = None,
    max_steps: Count = DEFAULT_CAP,
    *,
    only: Sequence[str] = (),
    proofs: bool = True,
    memory: Count | None = None,
    options: BatchOptions | None = None,
) -> WormSummary:
    """Enumerate the worms into a database, and summarise its whole catalogue."""
    from wormery.scripts.jobs.worms import run_search

    cap, room = _read("max_steps", COUNT, max_steps), _read("memory", SIZE, memory)
    return run_search(db, cap, _texts(only), proofs, room, options or BatchOptions()).summary


def catalogue(db: Location = None) -> list[Entry]:
    """Every stored worm, in the order of its rule."""
    from wormery.store.database import open_database
    from wormery.store.worms.queries import read_worms

    with open_database(db) as database, database.read() as session:
        return read_worms(session)


def settle(
    pattern: File | ArrayLike | Set[tuple[int, int]] | None = None,
    *,
    seed: str | None = None,
    **traits: Unpack[Traits],
) -> LifeResult:
    """What becomes of a Life pattern, or of the soup with this seed.

    A pattern is a file, its text, an apgcode or name, a matrix of 0s and 1s, or a set of (x, y).
    """
    if isinstance(pattern, str | os.PathLike):
        source: list[str] | Pattern = [os.fspath(pattern)]
    else:
        source = [] if pattern is None else Pattern.of_array(pattern)
    starts = starts_of(source, _read("seed", click.STRING, seed), _traits(traits))
    return settle_start(only_start(starts, "`settle` takes"))


def settle_all(patterns: File | Iterable[File], **traits: Unpack[Traits]) -> list[LifeResult]:
    """What becomes of every pattern in some files, folders or texts. A bad one raises BadInput."""
    sources = _paths(patterns)
    starts = starts_of(sources, None, _traits(traits)) if sources else []
    return [result for _, result in settle_starts(starts)]


def draw_life(
    result: LifeResult,
    output: File | None = None,
    *,
    generation: int | None = None,
    ash: bool = False,
    size: Pixels = USUAL_SIDE,
    format: str = "png",
) -> Picture:
    """A generation of a pattern that `settle` ran, or as a GIF all up to it."""
    if ash and generation is not None:
        raise BadInput("Give `ash` or `generation`, not both.")
    extension, pixels = _format_and_size(output, format, size)
    shown = result.generation(_read("generation", count_type(0, GENERATION_LIMIT), generation), ash)
    return _saved(result.picture(extension, shown, pixels), output)


def soups(
    db: Location = None,
    count: Count | None = None,
    *,
    root: str | None = None,
    keep: str | None = None,
    exhaustive: bool = False,
    patterns: File | Iterable[File] = (),
    options: BatchOptions | None = None,
    **traits: Unpack[Traits],
) -> SoupSummary:
    """Run one family into a database, and summarise all that it has of it.

    That is its first `count` random soups, every pattern of its size, or the given `patterns`.
    """
    plan = _plan(count, root, keep, exhaustive, patterns, traits)
    if len(plan.families) > 1:
        raise BadInput(f"That makes {len(plan.families)} families: call `sweep` for several.")
    return _run_plan(plan, db, options)[0]


def sweep(
    db: Location = None,
    count: Count | None = None,
    *,
    root: str | None = None,
    keep: str | None = None,
    exhaustive: bool = False,
    patterns: File | Iterable[File] = (),
    options: BatchOptions | None = None,
    **choices: Any,
) -> list[SoupSummary]:
    """Like `soups`, for every combination of lists of values, as `density=[0.3, 0.4]`.

    `size=["8x8", "16x16"]` sets rows and columns together.
    """
    return _run_plan(_plan(count, root, keep, exhaustive, patterns, choices), db, options)


def _plan(
    count: Count | None,
    root: str | None,
    keep: str | None,
    exhaustive: bool,
    patterns: File | Iterable[File],
    choices: Mapping[str, Any],
) -> "Plan":
    from wormery.scripts.jobs.soups.experiment import KEEP, Experiment

    _check_keywords(choices, SWEEP_TYPES)
    given = {
        name: [_read(name, SWEEP_TYPES[name], each) for each in _texts(values)]
        for name, values in {"root": root, **choices}.items()
        if values is not None
    }
    if empty := [name for name, values in given.items() if not values]:
        raise BadInput(f"{empty[0]}: give at least one value.")
    most, keep = _read("count", count_type(1, MAX_SOUPS), count), _read("keep", choice(KEEP), keep)
    return Experiment(sweep_choices(**given), most, keep, exhaustive, _paths(patterns)).prepare()


def _run_plan(plan: "Plan", db: Location, options: BatchOptions | None) -> list[SoupSummary]:
    from wormery.scripts.jobs.runner import open_for_job
    from wormery.store.soups.queries import summarise_family

    options = options or BatchOptions()
    with open_for_job(db, options) as database:
        plan.run(database, options)
        with database.read() as session:
            return [summarise_family(session, family) for family in plan.families]


def table(
    name: str,
    db: Location = None,
    *,
    paths: bool = False,
    seed: Sequence[str] = (),
    fate: str | None = None,
    object: str | None = None,
    min_lifespan: Count | None = None,
    longest: Count | None = None,
    largest: Count | None = None,
    root: str | None = None,
    exhaustive: bool = False,
    patterns: File | None = None,
    **traits: Unpack[Traits],
) -> list[dict[str, Any]]:
    """An export, such as `worms`, `soups` or `families`, as rows for `pandas.DataFrame`."""
    from wormery.scripts.options.soup_selection import CONDITION_TYPES
    from wormery.scripts.output import exports
    from wormery.store.database import open_database
    from wormery.store.soups.queries import SoupSelection

    family = family_filter(exhaustive, os.fspath(patterns or ""), **_traits(traits, root))
    asked = {"fate": fate, "object": object, "min_lifespan": min_lifespan}
    asked |= {"longest": longest, "largest": largest}
    conditions = [_read(key, CONDITION_TYPES[key], value) for key, value in asked.items()]
    selection = SoupSelection(tuple(_texts(seed)), *conditions)
    readers: dict[str, Callable[[Any], exports.Export]] = {
        "worms": lambda session: exports.worms_export(session, paths),
        "soups": lambda session: exports.soups_export(session, family, selection),
        "census": lambda session: exports.census_export(session, family),
        "families": lambda session: exports.families_export(session, family),
        **{
            each: partial(exports.histogram_export, traits=family, name=each) for each in HISTOGRAMS
        },
    }
    name = _read("name", choice(readers), name)
    if (family if name == "worms" else paths) or (name != "soups" and selection != SoupSelection()):
        raise BadInput(f"The table {name} takes only the options of `wormery export {name}`.")
    with open_database(db) as database, database.read() as session:
        columns, rows = readers[name](session)
        return [dict(zip(columns, row, strict=True)) for row in rows]


def _read(name: str, kind: click.ParamType, value: Any) -> Any:
    try:
        return None if value is None else kind.convert(str(value), None, None)
    except click.BadParameter as error:
        raise BadInput(f"{name}: {error.message}") from None


def _texts(values: Any) -> list[str]:
    is_one = isinstance(values, str) or not isinstance(values, Iterable)
    return [str(values)] if is_one else list(map(str, values))


def _paths(files: File | Iterable[File]) -> list[str]:
    return [
        os.fspath(each) for each in ([files] if isinstance(files, str | os.PathLike) else files)
    ]


def _check_keywords(given: Iterable[str], known: Iterable[str]) -> None:
    for name in set(given) - set(known):
        raise TypeError(f"unexpected keyword argument {name!r}")


def _traits(traits: Mapping[str, Any], root: str | None = None) -> dict[str, Any]:
    _check_keywords(traits, Traits.__annotations__)
    given = {name: value for name, value in {"root": root, **traits}.items() if value is not None}
    return {name: _read(name, TRAIT_TYPES[name], value) for name, value in given.items()}


def _format_and_size(output: File | None, format: str, size: Pixels | None) -> tuple[str, Size]:
    path = Path(output or f"picture.{_read('format', choice(FORMATS), format)}")
    if output:
        check_writable(path)
    typed = "x".join(map(str, size)) if isinstance(size, tuple | list) else size
    pixels = _read("size", PIXELS, typed) or usual_size(picture_format(path))
    return picture_format(path, pixels), pixels


def _saved(picture: Picture, output: File | None) -> Picture:
    if output:
        picture.save(Path(output))
    return picture
