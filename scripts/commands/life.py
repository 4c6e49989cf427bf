import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click

from wormery.scripts import life_report
from wormery.scripts.family_options import family_options
from wormery.scripts.life_subjects import Subject, name_of_source, patterns, soup
from wormery.scripts.options import count_type, single_option
from wormery.scripts.output import check_writable, whole_file
from wormery.scripts.pictures.options import size_option
from wormery.scripts.watch import watch
from wormery.search.errors import BadInput
from wormery.search.life.board import GENERATION_LIMIT
from wormery.search.life.evolution import generations
from wormery.search.life.patterns.writing import to_rle
from wormery.search.life.results import Outcome

ANIMATED_WITHOUT_END = 2000  # generations in a GIF of a pattern that has no lifespan
SHORTEST_ANIMATION = 60


@click.command("life")
@click.argument("pattern", required=False, metavar="[FILE]")
@single_option("--seed", help="The soup with this seed, such as ref-0.")
@family_options(root=False)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each pattern.")
@click.option("--watch", "watching", is_flag=True, help="Animate it in the terminal instead.")
@click.option(
    "--speed",
    type=count_type(1, 10_000),
    default="15",
    show_default=True,
    metavar="N",
    help="Generations a second, with --watch.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also save it as .png, .svg or .rle, or animated as .gif.",
)
@click.option("--ash", is_flag=True, help="Save, or watch up to, the generation of its lifespan.")
@click.option(
    "--generation",
    type=count_type(0, GENERATION_LIMIT),
    metavar="N",
    help="Save, or watch up to, this generation.  [default: 0; for a GIF, the lifespan]",
)
@size_option
def command(
    pattern: str | None,
    seed: str | None,
    traits: dict[str, Any],
    as_json: bool,
    watching: bool,
    speed: int,
    output: Path | None,
    ash: bool,
    generation: int | None,
    size: tuple[int, int],
) -> None:
    """Report the lifespan, final population and census of a Life pattern.

    FILE holds one pattern or several, as RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or a
    matrix of 0s and 1s, and may be gzipped; - is standard input. An apgcode or a line of RLE can
    stand in its place. With no FILE and no --seed, the pattern is a random soup, which --watch
    makes a torus the size of the terminal.
    """
    if pattern is not None and seed is not None:
        raise BadInput("Give a pattern or --seed, not both.")
    if watching and (as_json or output):
        raise BadInput("--watch only animates: leave out --json and -o.")
    if ash and generation is not None:
        raise BadInput("Give --ash or --generation, not both.")
    if (ash or generation is not None) and not (output or watching):
        raise BadInput("--ash and --generation say what to save or show: add -o FILE or --watch.")
    if output:
        _check_output(output, size, pattern)

    subjects = (
        iter([soup(seed, traits, watching)]) if pattern is None else patterns(pattern, traits)
    )
    if watching:
        subject = _only(subjects, "--watch shows")
        last = _lifespan(_settle(subject)) if ash else generation
        watch(subject.cells, subject.board, speed, last)
        return
    for number, subject in enumerate([_only(subjects, "-o saves")] if output else subjects):
        outcome = _settle(subject)
        if output:
            _save(subject, outcome, output, _lifespan(outcome) if ash else generation, size)
        if as_json:
            click.echo(life_report.as_json(subject, outcome))
        else:
            click.echo(("\n\n" if number else "") + life_report.as_text(subject, outcome))


def _only(subjects: Iterator[Subject], option_does: str) -> Subject:
    first = next(subjects)
    if second := next(subjects, None):
        raise BadInput(
            f"{option_does} one pattern, and {name_of_source(second.source or '')} holds several: "
            f"the second starts on line {second.line}."
        )
    return first


def _settle(subject: Subject) -> Outcome:
    from wormery.search.life.engine import settle  # Numba is slow to import

    return settle(subject.cells, subject.board)


def _lifespan(outcome: Outcome) -> int:
    if outcome.lifespan is None:
        raise BadInput(f"A pattern whose fate is '{outcome.fate}' has no ash: give --generation.")
    return outcome.lifespan


def _check_output(path: Path, size: tuple[int, int], source: str | None) -> None:
    from wormery.scripts.pictures.files import picture_format

    if path.suffix.lower() != ".rle":
        picture_format(path, size)
    check_writable(path)
    if source and os.path.realpath(source) == os.path.realpath(path):
        raise BadInput(f"Refusing to overwrite {path}: it is the pattern being read.")


def _save(
    subject: Subject, outcome: Outcome, path: Path, generation: int | None, size: tuple[int, int]
) -> None:
    from wormery.scripts.pictures.life import draw_life

    if path.suffix.lower() == ".rle":
        cells = next(islice(generations(subject.cells, subject.board), generation or 0, None))
        comments = [f"generation {generation}"] if generation else []
        with whole_file(path) as file:
            file.write(to_rle(cells, subject.board, subject.seed or "", comments))
        return
    if generation is None and path.suffix.lower() == ".gif":
        end = ANIMATED_WITHOUT_END if outcome.lifespan is None else outcome.lifespan
        generation = max(end, SHORTEST_ANIMATION)
    draw_life(subject.cells, subject.board, path, generation or 0, size)
