"""Folding another database into this one, in one transaction."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy.orm import Session

from wormery.scripts.jobs.batch_options import BatchOptions
from wormery.scripts.jobs.runner import run_batch
from wormery.scripts.jobs.soups.job import SoupJob
from wormery.scripts.output.wording import counted
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.ranges import Ranges, size
from wormery.search.worms.catalogue import Catalogue
from wormery.store.backends.base import JOBS
from wormery.store.database import Database, open_database
from wormery.store.runs.records import mark_killed, merge_runs
from wormery.store.soups.merging.families import merge_soups
from wormery.store.soups.merging.reruns import Reruns, soups_to_run_again
from wormery.store.soups.saving import claim_family
from wormery.store.worms.checkpoints import take_stock
from wormery.store.worms.merging import merge_worms
from wormery.store.worms.queries import read_worms

log = logging.getLogger(__name__)


def merge(target: Database, source: Database) -> tuple[int, int]:
    """Returns how many worms are new or deeper, and how many soups are new."""

    def fold_in(session: Session) -> tuple[int, int]:
        for job in JOBS:
            mark_killed(session, job)
        gains = (
            merge_worms(session, other, merge_runs(session, other)),
            merge_soups(session, other, reruns),
        )
        source.backend.check_snapshot()  # While the merge can still be undone.
        return gains

    with ExitStack() as locks:
        for job in JOBS:  # A running job would not notice the new results.
            locks.enter_context(target.lock(job))
        with source.read() as other:
            with target.read() as session:
                holes, capped = soups_to_run_again(session, other)
            with _run_again(holes, "notable") as filling, _run_again(capped, "all") as decided:
                reruns = Reruns(filling, decided)
                gains = target.write(fold_in)
        with target.read() as session:
            catalogue = Catalogue(read_worms(session))
        take_stock(target, catalogue, source)
    return gains


@contextmanager
def _run_again(holes: dict[Family, Ranges], keep: str) -> Iterator[Session | None]:
    """An ordinary soup job, into a database that is thrown away."""
    if not holes:
        yield None
        return
    log.info(
        "Running %s again: totals cannot be split.", counted(sum(map(size, holes.values())), "soup")
    )
    with (
        tempfile.TemporaryDirectory(prefix="wormery-") as folder,
        open_database(Path(folder, "reruns.db"), create=True) as scratch,
    ):
        # Stored first, so that none is refused for sharing seeds with another.
        scratch.write(lambda session: [claim_family(session, family) for family in holes])
        for family, numbers in holes.items():
            run_batch(SoupJob(scratch, family, numbers, keep), BatchOptions(), scratch)
        with scratch.read() as session:
            yield session
