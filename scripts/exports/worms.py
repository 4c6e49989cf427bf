"""`export worms`."""

from collections.abc import Iterator

import click
from sqlalchemy.orm import Session

from wormery.scripts.options import db_option
from wormery.scripts.output import whole_file, write_csv
from wormery.search.worms import paths
from wormery.search.worms.notation import gardner
from wormery.store.database import open_database
from wormery.store.worms import read_path, read_worms

HEADER = (
    *("rule", "fate", "steps", "decisions", "x", "y", "shape"),
    *("gardner", "vertices", "radius", "decision_steps"),
)
PATH_HEADER = ("path_is_whole", "path")
# Letters, because a spreadsheet would round a long run of digits to a number.
DIRECTION_LETTERS = str.maketrans("012345", "abcdef")


@click.command("worms")
@click.option("--paths", "with_paths", is_flag=True, help="Add the stored paths.")
@click.option("-o", "--output", metavar="FILE", help="Write here.  [default: stdout]")
@db_option
def export_worms(with_paths: bool, output: str | None, db: str) -> None:
    """The catalogue, a worm a row."""
    with (
        open_database(db) as database,
        whole_file(output, database=database) as stream,
        database.read() as session,
    ):
        write_csv(HEADER + PATH_HEADER * with_paths, _rows(session, with_paths), stream)


def _rows(session: Session, with_paths: bool) -> Iterator[list[object]]:
    for worm in read_worms(session):
        row: list[object] = [worm.rule, worm.fate, worm.steps, len(worm.decisions), worm.x, worm.y]
        row += [worm.shape, gardner(worm.decisions), worm.vertices, worm.radius]
        row.append(" ".join(str(decision.step) for decision in worm.decisions))
        if with_paths:
            path, headings = read_path(session, worm.rule)
            row += [str(path.whole).lower(), paths.as_digits(headings).translate(DIRECTION_LETTERS)]
        yield row


COMMANDS: list[click.Command] = [export_worms]
