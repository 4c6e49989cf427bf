from pathlib import Path
from typing import Any

import click

from wormery.scripts.jobs.one_worm import proved_escape
from wormery.scripts.options.common import COUNT, db_option
from wormery.scripts.options.pictures import PIXELS, picture_option, style_options
from wormery.scripts.options.worms import memory_option, rule_argument
from wormery.scripts.output.files import check_writable
from wormery.scripts.output.proof_wording import proved
from wormery.scripts.output.wording import steps_shown
from wormery.scripts.pictures.picture import picture_format, usual_size
from wormery.scripts.pictures.style import Size, Style
from wormery.search.memory import memory_for
from wormery.search.worms.notation import parse_rule


@click.command("draw")
@rule_argument
@picture_option
@click.option(
    "--max-steps",
    "cap",
    type=COUNT,
    help="Stop the worm here.  [default: 1e7, or further if the database has gone further]",
)
@click.option("--size", type=PIXELS, help="In pixels.  [default: 1200, and 600 for a GIF]")
@style_options
@click.option("--no-marks", is_flag=True, help="Leave out the grid, the origin and the decisions.")
@memory_option
@db_option
def command(
    text: str,
    output: Path,
    cap: int | None,
    size: Size | None,
    look: dict[str, Any],
    no_marks: bool,
    memory: int | None,
    db: str | None,
) -> None:
    """Draw a worm as a PNG, an SVG or an animated GIF, by the ending of FILE.

    No database is needed. If there is one, a long worm is drawn from its checkpoint.
    """
    rule = parse_rule(text)
    size = size or usual_size(picture_format(output))
    extension = picture_format(output, size)
    check_writable(output)
    from wormery.scripts.pictures.worms.drawing import draw_worm

    style = Style(size, marks=not no_marks, **look)
    picture, steps, died = draw_worm(rule, cap, extension, style, db, memory_for(1, memory))
    picture.save(output)
    click.echo(f"Drew {steps_shown(steps, died)} in {output}.")
    if not died and (escape := proved_escape(rule)):
        click.echo(proved(escape))
