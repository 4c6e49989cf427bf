from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from wormery.scripts.options.common import count_type, db_option
from wormery.scripts.options.pictures import PIXELS, picture_option, style_options
from wormery.scripts.options.worm_selection import WormSelection, selection_options
from wormery.scripts.output.files import check_writable
from wormery.scripts.output.progress import progress_bar
from wormery.scripts.output.wording import counted, fate_in_brief
from wormery.scripts.output.worm_facts import escape_in_brief
from wormery.scripts.pictures.picture import picture_format
from wormery.scripts.pictures.style import Size, Style
from wormery.search.errors import BadInput
from wormery.store.database import open_database
from wormery.store.worms.queries import read_worms


@click.command("sheet")
@picture_option
@selection_options
@click.option("--columns", type=count_type(1, 1000), metavar="N", help="[default: a square sheet]")
@click.option("--size", type=PIXELS, default="240", show_default=True, help="Of each, in pixels.")
@style_options
@db_option
def command(
    output: Path,
    selection: WormSelection,
    columns: int | None,
    size: Size,
    look: dict[str, Any],
    db: str | None,
) -> None:
    """Draw worms of the catalogue on one PNG or SVG. They are chosen and ordered as by `list`.

    An SVG is for print, and has a key to its colours.
    """
    extension = picture_format(output, formats=("png", "svg"))
    style = Style(size, marks=False, **look)
    with open_database(db) as database, database.read() as session:
        check_writable(output, database)
        entries = selection.apply(read_worms(session))
        if not entries:
            raise BadInput(f"No worm in {database.name} matches. `wormery list` shows them all.")
        from wormery.scripts.pictures.worms.portraits import portrait
        from wormery.scripts.pictures.worms.sheet import Tile, contact_sheet

        def tiles() -> Iterator[Tile]:
            for entry in progress_bar(entries, unit=" worms"):
                subject = portrait(database, session, entry)
                note = escape_in_brief(entry) or fate_in_brief(entry.fate, entry.steps)
                yield Tile(subject, entry.rule, note)

        sheet = contact_sheet(tiles(), len(entries), columns, style, extension)
    sheet.save(output)
    click.echo(f"Drew {counted(len(entries), 'worm')} in {output}.")
