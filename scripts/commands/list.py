import json
import logging

import click

from wormery.scripts.options.common import db_option
from wormery.scripts.options.worm_selection import WormSelection, selection_options
from wormery.scripts.output.tables import table
from wormery.scripts.output.worm_facts import record_of, shift_of
from wormery.search.worms.catalogue import Entry
from wormery.store.database import open_database
from wormery.store.worms.queries import read_worms

log = logging.getLogger(__name__)

HEADER = ("rule", "fate", "steps", "decisions", "vertices", "radius", "gardner")
HEADER_OF_FIGURES = ("symmetry", "kind", "sides", "period", "shift")


@click.command("list")
@selection_options
@click.option("--json", "as_json", is_flag=True, help="Print each worm as a line of JSON.")
@db_option
def command(selection: WormSelection, as_json: bool, db: str | None) -> None:
    """List the catalogue of worms, filtered and sorted.

    The table leaves out any column that is blank for all of them.
    """
    with open_database(db) as database, database.read() as session:
        entries = read_worms(session)
    chosen = selection.apply(entries)
    if as_json:
        for entry in chosen:
            click.echo(json.dumps(record_of(entry)))
    else:
        click.echo(_table(chosen))
    if not entries:
        log.info("There are no worms in %s yet. Run `wormery search`.", database.name)


def _table(entries: list[Entry]) -> str:
    records = [record_of(entry) | {"shift": shift_of(entry)} for entry in entries]
    filled = [n for n in HEADER + HEADER_OF_FIGURES if any(r[n] is not None for r in records)]
    return table(filled or HEADER, ([record[name] for name in filled] for record in records))
