from contextlib import ExitStack

import click
from sqlalchemy.orm import Session

from wormery.scripts.options import db_option
from wormery.search.worms.catalogue import Catalogue
from wormery.store import runs
from wormery.store.backend import JOBS
from wormery.store.checkpoints import take_stock
from wormery.store.database import Database, open_database
from wormery.store.soup_merging import merge_soups
from wormery.store.worm_merging import merge_worms
from wormery.store.worms import read_worms


@click.command("merge")
@click.argument("other")
@db_option
def command(other: str, db: str) -> None:
    """Fold in the results of another database.

    OTHER is a path or a URL. For a worm the deeper result wins, and soups in both count once.
    If the two contradict each other, nothing is changed.
    """
    with open_database(other) as source, open_database(db, create=True) as target:
        worms, soups = merge(target, source)
    click.echo(
        f"Merged {source.name} into {target.name}: "
        f"{worms:,} worms new or deeper, {soups:,} soups new."
    )


def merge(target: Database, source: Database) -> tuple[int, int]:
    def fold_in(session: Session) -> tuple[int, int]:
        with source.read() as other:
            for job in JOBS:
                runs.mark_killed(session, job)
            run_ids = runs.merge_runs(session, other)
            return merge_worms(session, other, run_ids), merge_soups(session, other)

    with ExitStack() as locks:
        for job in JOBS:  # A running job would not notice the new results.
            locks.enter_context(target.lock(job))
        gains = target.write(fold_in)
        with target.read() as session:
            catalogue = Catalogue(read_worms(session))
        take_stock(target, catalogue, source)
    return gains
