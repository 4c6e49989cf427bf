from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from sqlalchemy.orm import Session

from wormery.scripts.options.common import db_option
from wormery.scripts.options.families import filter_options
from wormery.scripts.options.soup_selection import soup_selection_options
from wormery.scripts.output import exports
from wormery.scripts.output.files import check_writable, make_folder, whole_file
from wormery.scripts.output.soup_files import write_soup_files
from wormery.scripts.output.tables import write_csv
from wormery.scripts.output.wording import counted
from wormery.search.errors import BadInput
from wormery.search.worms.proofs.certificates import as_text
from wormery.store.database import open_database
from wormery.store.soups.queries import SoupSelection
from wormery.store.worms.queries import read_certificates

output_option = click.option(
    "-o", "--output", metavar="FILE", help="Write the CSV here.  [default: stdout]"
)


@click.group("export")
def command() -> None:
    """Write results as CSV, or certificates as JSON.

    Two databases with the same results give the same bytes.
    """


@command.command()
@click.option("--paths", is_flag=True, help="Add the stored paths.")
@output_option
@db_option
def worms(paths: bool, output: str | None, db: str | None) -> None:
    """The catalogue, a worm a row."""

    def export(session: Session) -> exports.Export:
        columns, rows = exports.worms_export(session, paths)
        return columns, (tuple(str(v).lower() if type(v) is bool else v for v in r) for r in rows)

    _write(export, output, db)


@command.command()
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    required=True,
    metavar="DIR",
    help="The folder, which is made if need be.",
)
@db_option
def certificates(folder: Path, db: str | None) -> None:
    """Each proved worm's certificate, as DIR/RULE.json. All are checked first."""
    with open_database(db) as database:
        with database.read() as session:
            files = {folder / f"{each['rule']}.json": each for each in read_certificates(session)}
        if not files:
            raise BadInput(f"No worm in {database.name} is proved. `wormery search` seeks proofs.")
        make_folder(folder)
        for path in files:
            check_writable(path, database)
        for path, certificate in files.items():
            with whole_file(path, database=database) as file:
                file.write(as_text(certificate))
    click.echo(f"Wrote {counted(len(files), 'certificate')} in {click.format_filename(folder)}.")


@command.command()
@output_option
@click.option(
    "--rle",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write an RLE file for each soup into this folder, instead of CSV.",
)
@soup_selection_options
@filter_options
@db_option
def soups(
    output: str | None,
    rle: Path | None,
    selection: SoupSelection,
    traits: dict[str, Any],
    db: str | None,
) -> None:
    """The soups that have a row, of every family unless options choose some.

    If soups that the options would choose have no row, because of --keep notable, nothing is
    written and the status is 2.
    """
    if rle and output:
        raise BadInput("--rle writes a folder of patterns and -o writes CSV: give one of them.")
    if rle:
        write_soup_files(rle, selection, traits, db)
    else:
        _write(lambda session: exports.soups_export(session, traits, selection), output, db)


@command.command()
@output_option
@filter_options
@db_option
def census(output: str | None, traits: dict[str, Any], db: str | None) -> None:
    """Each family's objects, commonest first, with sample seeds."""
    _write(lambda session: exports.census_export(session, traits), output, db)


@command.command()
@output_option
@filter_options
@db_option
def families(output: str | None, traits: dict[str, Any], db: str | None) -> None:
    """Each family's fates and lifespans, a family a row."""
    _write(lambda session: exports.families_export(session, traits), output, db)


def _add_histogram(name: str, of: str) -> None:
    @command.command(name, help=f"Each family's histogram of {of}.")
    @output_option
    @filter_options
    @db_option
    def histogram(output: str | None, traits: dict[str, Any], db: str | None) -> None:
        _write(lambda session: exports.histogram_export(session, traits, name), output, db)


_add_histogram("lifespans", "lifespans")
_add_histogram("periods", "final periods")
_add_histogram("populations", "final populations")


def _write(export: Callable[[Session], exports.Export], output: str | None, db: str | None) -> None:
    with (
        open_database(db) as database,
        whole_file(output, database=database) as stream,
        database.read() as session,
    ):
        write_csv(*export(session), stream)
