"""Running a worm search, for the command line and the Python API."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from wormery.scripts.batch import RunReport, run_batch
from wormery.scripts.logs import batch_logging
from wormery.scripts.options import BatchOptions
from wormery.scripts.worm_job import PROVE_AT, WormJob
from wormery.scripts.worm_options import memory_for
from wormery.search.worms.notation import parse_rule
from wormery.search.worms.rules import Rule
from wormery.store.database import open_database
from wormery.store.worms import WormSummary, summarise


class Searched(NamedTuple):
    summary: WormSummary
    report: RunReport
    database_name: str


def run_search(
    location: str | os.PathLike[str],
    cap: int,
    only: Sequence[str],
    proofs: bool,
    memory: int | None,
    options: BatchOptions,
) -> Searched:
    with batch_logging(None, options.quiet):  # Reading a rule may compile the stepper.
        rules = [_legal_rule(text) for text in only]
    on_cluster = bool(options.scheduler)
    memory = memory_for(1 if on_cluster else options.workers, memory, on_cluster=on_cluster)
    with open_database(location, create=True) as database:
        job = WormJob(database, cap, memory, rules, proofs)
        job.parameters["only"] = list(only)
        report = run_batch(job, options, database)
        with database.read() as session:
            return Searched(summarise(session), report, database.name)


def _legal_rule(text: str) -> Rule:
    """Refuse a rule that takes an eaten edge before anything is written."""
    from wormery.search.worms.trail import follow

    rule = parse_rule(text)
    follow(rule, PROVE_AT)
    return rule
