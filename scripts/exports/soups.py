"""`wormery export soups`, `census` and `lifespans`."""

import hashlib
import logging
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, fields, replace
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any

import click
from sqlalchemy.orm import Session

from wormery.scripts.family_options import family_options, matching, options_for, replay_command
from wormery.scripts.options import count_type, db_option, single_option
from wormery.scripts.output import whole_file, write_csv
from wormery.search.errors import BadInput
from wormery.search.life.apgcodes import NAMES
from wormery.search.life.family import MAX_SOUPS, Family
from wormery.search.life.patterns.writing import to_rle
from wormery.search.life.results import FATES
from wormery.store import soups
from wormery.store.database import open_database
from wormery.store.soup_completeness import is_complete

log = logging.getLogger(__name__)

MAX_RLE_FILES = 10_000
FAMILY_COLUMNS = [column.name for column in fields(Family)]
SOUP_COLUMNS = ["seed", "fate", "lifespan", "final_population", "census"]
SOUP_COLUMNS += ["initial_population", "period"]

output_option = click.option(
    "-o", "--output", metavar="FILE", help="Write the CSV here.  [default: stdout]"
)


@click.command("soups")
@output_option
@click.option(
    "--rle",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write an RLE file for each soup into this folder, instead of CSV.",
)
@click.option("--seed", "seeds", multiple=True, help="Only this soup. May be repeated.")
@single_option("--fate", type=click.Choice(FATES, case_sensitive=False), help="Only this fate.")
@single_option("--object", "wanted", metavar="APGCODE-or-NAME", help="Only soups that leave it.")
@click.option(
    "--min-lifespan", type=count_type(0, MAX_SOUPS), metavar="N", help="Only lifespans from N up."
)
@click.option(
    "--longest",
    type=count_type(1, MAX_SOUPS),
    metavar="N",
    help="Only each family's N longest-lived, longest first.",
)
@family_options(show_defaults=False)
@db_option
def export_soups(
    output: str | None,
    folder: Path | None,
    wanted: str | None,
    traits: dict[str, Any],
    db: str,
    **conditions: Any,
) -> None:
    """The soups that have a row, of every family unless options choose some.

    If soups that the options would choose have no row, because of --keep notable, nothing is
    written and the status is 2.
    """
    selection = soups.Selection(apgcode=wanted and _apgcode(wanted), **conditions)
    if folder and output:
        raise BadInput("--rle writes a folder of patterns and -o writes CSV: give one of them.")
    if folder:
        _write_patterns(folder, selection, traits, db)
        return

    def rows(session: Session, family: Family) -> Iterable[tuple]:
        return map(attrgetter(*SOUP_COLUMNS), _selected(session, family, selection))

    _export(SOUP_COLUMNS, rows, output, traits, db)


@click.command("census")
@output_option
@family_options(show_defaults=False)
@db_option
def export_census(output: str | None, traits: dict[str, Any], db: str) -> None:
    """Each family's objects, commonest first, with sample seeds."""

    def rows(session: Session, family: Family) -> Iterator[tuple]:
        entries = soups.read_census(session, family)
        while part := list(islice(entries, soups.ROWS_IN_MEMORY)):
            samples = soups.samples(session, family, [entry.apgcode for entry in part])
            yield from ((*entry, " ".join(samples[entry.apgcode])) for entry in part)

    _export(["apgcode", "name", "count", "samples"], rows, output, traits, db)


@click.command("lifespans")
@output_option
@family_options(show_defaults=False)
@db_option
def export_lifespans(output: str | None, traits: dict[str, Any], db: str) -> None:
    """Each family's histogram of lifespans."""
    _export(["lifespan", "count"], soups.read_lifespans, output, traits, db)


COMMANDS: list[click.Command] = [export_soups, export_census, export_lifespans]


def _export(
    columns: Sequence[str],
    read: Callable[[Session, Family], Iterable[tuple]],
    output: str | None,
    traits: dict[str, Any],
    db: str,
) -> None:
    with (
        open_database(db) as database,
        whole_file(output, database=database) as stream,
        database.read() as session,
    ):
        families = matching(soups.families(session), traits)
        # Any refusal comes now, before a row is written. The rows themselves are streamed.
        parts = [(astuple(family), read(session, family)) for family in families]
        rows = (row + label for label, part in parts for row in part)
        write_csv([*columns, *FAMILY_COLUMNS], rows, stream)


def _selected(session: Session, family: Family, selection: soups.Selection) -> Iterator[soups.Soup]:
    if not is_complete(session, family, selection):
        count = str(soups.coverage_of(session, family).reach)
        options = ["--root", family.root, *options_for(family), "--count", count, "--keep", "all"]
        advice = f"This adds the rest, with the same --db: wormery soups {shlex.join(options)}"
        if selection.seeds:
            seed = next(seed for seed in selection.seeds if family.number_of(seed) is not None)
            advice += f"\nOr run one soup: {replay_command(family, seed)}"
        notice = f"Only the notable soups of {family} have a row"
        if selection != soups.Selection():
            raise BadInput(f"{notice}, so the answer could lack some. {advice}")
        log.info("Note: %s. %s", notice, advice)
    return soups.read_soups(session, family, selection)


def _apgcode(wanted: str) -> str:
    codes = {name.lower(): code for code, name in NAMES.items()}
    code = codes.get(wanted.strip().lower(), wanted.strip().lower())
    if not re.fullmatch(r"[a-z0-9]+(_[a-z0-9]+)+", code):
        raise BadInput(f"{wanted!r} is neither an apgcode nor a name in `wormery export census`.")
    return code


def _write_patterns(
    folder: Path, selection: soups.Selection, traits: dict[str, Any], db: str
) -> None:
    with open_database(db) as database, database.read() as session:
        selected = (
            (family, soup)
            for family in matching(soups.families(session), traits)
            for soup in _selected(session, family, selection)
        )
        chosen = list(islice(selected, MAX_RLE_FILES + 1))
    if not chosen:
        raise BadInput("No stored soup matches. `wormery life --seed SEED -o FILE.rle` saves any.")
    if len(chosen) > MAX_RLE_FILES:
        raise BadInput(
            f"That is more than {MAX_RLE_FILES:,} files. "
            "Choose fewer soups with --seed, --fate, --object, --min-lifespan or --longest."
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot make the folder {folder}: {error.strerror}.") from None
    for family, soup in chosen:
        fate = soup.fate + ("" if soup.lifespan is None else f", lifespan {soup.lifespan}")
        path = folder / _file_name(family, soup.number)
        with whole_file(path) as file:
            file.write(
                to_rle(family.cells(soup.seed), family.world, soup.seed, [str(family), fate])
            )
        click.echo(path)


def _file_name(family: Family, number: int) -> str:
    """`ref-0.rle`, with what is unusual about the family added. A root cannot name a folder."""
    root = re.sub(r"^-|[^\w-]", "_", family.root, flags=re.ASCII)[:100]
    if root != family.root:
        root += f"{hashlib.sha256(family.root.encode()).hexdigest()[:8]}-"
    if replace(family, root=Family.root) == Family():
        return f"{root}{number}.rle"
    size = f"{family.rows}x{family.cols}"
    return f"{root}{number}_{family.symmetry}_{size}_{family.density}_{family.board}.rle"
