"""Stored soups as a folder of RLE files."""

import hashlib
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import click
from sqlalchemy.orm import Session

from wormery.scripts.output.exports import selected_soups
from wormery.scripts.output.files import make_folder, whole_file
from wormery.search.errors import BadInput
from wormery.search.life.patterns.files.writing import to_rle
from wormery.search.life.soups.collection import Collection
from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.task import Soup
from wormery.store.database import open_database
from wormery.store.location import Location
from wormery.store.soups.queries import SoupSelection, cells_of, read_families

MAX_RLE_FILES = 10_000


def write_soup_files(
    folder: Path, selection: SoupSelection, traits: dict[str, Any], db: Location
) -> None:
    with open_database(db) as database, database.read() as session:
        selected = (
            (family, soup)
            for family in read_families(session, **traits)
            for soup in selected_soups(session, family, selection)
        )
        chosen = list(islice(selected, MAX_RLE_FILES + 1))
        _write(session, chosen, folder)


def _write(session: Session, chosen: list[tuple[Family, Soup]], folder: Path) -> None:
    if not chosen:
        raise BadInput("No stored soup matches. `wormery life --seed SEED -o FILE.rle` saves any.")
    if len(chosen) > MAX_RLE_FILES:
        raise BadInput(
            f"That is more than {MAX_RLE_FILES:,} files. "
            "Choose fewer soups with --seed, --fate, --object, --min-lifespan or --longest."
        )
    make_folder(folder)
    for family, soup in chosen:
        fate = soup.fate + ("" if soup.lifespan is None else f", lifespan {soup.lifespan}")
        path = folder / _file_name(family, soup)
        with whole_file(path) as file:
            file.write(
                to_rle(
                    cells_of(session, family, soup.seed),
                    family.world,
                    soup.seed,
                    [str(family), fate],
                )
            )
        click.echo(path)


def _file_name(family: Family, soup: Soup) -> str:
    """`ref-0.rle`, with what is unusual about the family added. A root cannot name a folder."""
    rule = "" if family.rule == Family.rule else f"_{family.world.rule.catagolue_name}"
    if isinstance(family, EveryPattern):
        return f"{soup.seed}{rule}.rle"
    root = re.sub(r"^-|[^\w-]", "_", family.root, flags=re.ASCII)[:100]
    if root != family.root:
        root += f"{hashlib.sha256(family.root.encode()).hexdigest()[:8]}-"
    size = f"{family.rows}x{family.cols}"
    if isinstance(family, Collection):
        board = f"_{size}_{family.board}" if family.world.finite else ""
        return f"{root}_pattern_{soup.number}{board}{rule}.rle"
    if replace(family, root=Family.root) == Family():
        return f"{root}{soup.number}.rle"
    return f"{root}{soup.number}_{family.symmetry}_{size}_{family.density}_{family.board}{rule}.rle"
