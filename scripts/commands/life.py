import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from wormery.scripts.jobs.patterns.reporting import print_csv, print_json, print_text
from wormery.scripts.jobs.patterns.results import (
    USUAL_SIDE,
    LifeResult,
    rle_of,
    settle_start,
    settle_starts,
)
from wormery.scripts.jobs.patterns.starts import Start, only_start, starts_of
from wormery.scripts.options.common import count_type, path_option, single_option
from wormery.scripts.options.families import soup_options
from wormery.scripts.options.pictures import PIXELS
from wormery.scripts.output.files import check_writable, stdout_as_utf8, whole_file
from wormery.scripts.output.logs import complaints
from wormery.scripts.output.watch import screen_size, watch
from wormery.scripts.pictures.picture import FORMATS, picture_format
from wormery.search.errors import BadInput
from wormery.search.life.board import GENERATION_LIMIT, MAX_BOARD_SIDE


@click.command("life")
@click.argument("sources", nargs=-1, metavar="[FILE]...")
@single_option("--seed", help="The soup with this seed, such as ref-0.")
@soup_options
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each pattern.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a row of CSV for each pattern.")
@click.option("--watch", "watching", is_flag=True, help="Animate it in the terminal instead.")
@click.option(
    "--speed",
    type=count_type(1, 10_000),
    default="15",
    show_default=True,
    metavar="N",
    help="Generations a second, with --watch.",
)
@path_option("Also save it as .png, .svg or .rle, or animated as .gif. With -, only print RLE.")
@click.option("--ash", is_flag=True, help="Save, or watch up to, the generation of its lifespan.")
@click.option(
    "--generation",
    type=count_type(0, GENERATION_LIMIT),
    metavar="N",
    help="Save, or watch up to, this generation.  [default: 0; for a GIF, the lifespan]",
)
@click.option(
    "--size", type=PIXELS, default=USUAL_SIDE, show_default=True, help="Of the picture, in pixels."
)
def command(
    sources: tuple[str, ...],
    seed: str | None,
    traits: dict[str, Any],
    as_json: bool,
    as_csv: bool,
    watching: bool,
    speed: int,
    output: Path | None,
    ash: bool,
    generation: int | None,
    size: tuple[int, int],
) -> None:
    """Report the lifespan, final population and census of Life patterns.

    FILE holds one pattern or several, as RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or a
    matrix of 0s and 1s, and may be gzipped; - is standard input. An apgcode, an object's name
    or a line of RLE can stand in its place. With no FILE and no --seed, the pattern is a random
    soup, which --watch makes a torus the size of the terminal.

    A folder stands for all the files under it. A bad file or pattern is reported, the rest go on,
    and the status is 2.
    """
    if as_json and as_csv:
        raise BadInput("Give --json or --csv, not both.")
    if watching and (as_json or as_csv or output):
        raise BadInput("--watch only animates: leave out --json, --csv and -o.")
    if ash and generation is not None:
        raise BadInput("Give --ash or --generation, not both.")
    if (ash or generation is not None) and not (output or watching):
        raise BadInput("--ash and --generation say what to save or show: add -o FILE or --watch.")
    if watching and not sources and seed is None and traits.get("symmetry", "C1") == "C1":
        rows, cols = (min(side, MAX_BOARD_SIDE) for side in screen_size())
        traits = {"rows": rows, "cols": cols, "board": "torus", **traits}
    starts = starts_of(sources, seed, traits)
    if watching:
        start = only_start(starts, "--watch shows")
        last = settle_start(start).generation(generation, ash) if ash else generation
        watch(start.cells, start.board, speed, last)
        return

    if str(output) == "-":
        if as_json or as_csv:
            raise BadInput("-o - prints only RLE: leave out --json and --csv.")
        start = only_start(starts, "-o prints")
        shown = settle_start(start).generation(generation, ash) if ash else generation
        stdout_as_utf8().write(rle_of(start, shown or 0))
        return

    show = print_json if as_json else print_csv if as_csv else print_text
    if output:
        show([_saved(starts, output, generation, ash, size)])
    else:
        with complaints() as complain:
            show(settle_starts(starts_of(sources, seed, traits, complain)))


def _saved(
    starts: Iterator[Start], output: Path, generation: int | None, ash: bool, size: tuple[int, int]
) -> tuple[Start, LifeResult]:
    extension = picture_format(output, size, (*FORMATS, "rle"))
    check_writable(output)
    start = only_start(starts, "-o saves")
    if start.source and os.path.realpath(start.source) == os.path.realpath(output):
        raise BadInput(f"Refusing to overwrite {output}: it is the pattern being read.")
    result = settle_start(start)
    shown = result.generation(generation, ash)
    if extension == "rle":
        with whole_file(output) as file:
            file.write(rle_of(start, shown or 0))
    else:
        result.picture(extension, shown, size).save(output)
    return start, result
