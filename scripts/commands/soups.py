import json
from typing import Any

import click
from sqlalchemy.orm import Session

from wormery.scripts.jobs.batch_options import BatchOptions
from wormery.scripts.jobs.runner import open_for_job
from wormery.scripts.jobs.soups.experiment import KEEP, Experiment
from wormery.scripts.options.batch import batch_options
from wormery.scripts.options.common import choice, count_type, db_option
from wormery.scripts.options.families import family_filter, sweep_options
from wormery.scripts.output.family_table import family_table
from wormery.scripts.output.logs import complaints
from wormery.scripts.output.soup_summary import describe, rate, statistics
from wormery.search.errors import BadInput
from wormery.search.life.soups.family import MAX_SOUPS, Family
from wormery.search.life.soups.kinds import in_family_order
from wormery.store.database import open_database
from wormery.store.soups.queries import read_families, summarise_lifespans


@click.command("soups")
@click.option(
    "--count",
    type=count_type(1, MAX_SOUPS),
    metavar="N",
    help="Stop when the first N soups are in the database.  [default: go on until stopped]",
)
@click.option("--exhaustive", is_flag=True, help="Run every pattern of the size, not random ones.")
@click.option(
    "--patterns",
    multiple=True,
    metavar="PATH",
    help="Run the patterns in this file or folder, as a collection that --root may name.",
)
@sweep_options
@click.option(
    "--keep",
    type=choice(KEEP),
    help="Which soups get a row. The totals are exact either way.  "
    "[default: all; with --exhaustive, notable]",
)
@click.option(
    "--summary", is_flag=True, help="Run nothing: summarise the stored families that match."
)
@click.option("--json", "as_json", is_flag=True, help="Print each summary as a line of JSON.")
@batch_options
@db_option
def command(
    count: int | None,
    exhaustive: bool,
    patterns: tuple[str, ...],
    choices: dict[str, Any],
    keep: str | None,
    summary: bool,
    as_json: bool,
    options: BatchOptions,
    db: str | None,
) -> None:
    """Run Life soups into the database, and summarise their lifespans and census.

    Soups that are there already are not run again, so a command can be repeated safely.
    Repeat any of the options from --symmetry to --rule to run every combination of them.
    """
    if summary and (count or options.time_limit):
        raise BadInput("--summary runs no soups: leave out --count and --time-limit.")
    experiment = Experiment(choices, count, keep, exhaustive, patterns)
    (_summarise if summary else _run)(experiment, as_json, options, db)


def _run(experiment: Experiment, as_json: bool, options: BatchOptions, db: str | None) -> None:
    with complaints() as complain:
        plan = experiment.prepare(complain)
        if not plan.families:
            return
        with open_for_job(db, options) as database:
            done, seconds = plan.run(database, options)
            if options.quiet:
                return
            with database.read() as session:
                families = sorted(plan.families, key=in_family_order)
                click.echo(_report(session, families, done, seconds, as_json))


def _report(
    session: Session, families: list[Family], done: int, seconds: float, as_json: bool
) -> str:
    if as_json:
        run = {"soups": done, "seconds": seconds, "soups_per_second": done / seconds}
        return "\n".join(json.dumps(statistics(session, each) | {"run": run}) for each in families)
    if len(families) == 1:
        found = describe(families[0], statistics(session, families[0]))
    else:
        found = family_table([summarise_lifespans(session, each) for each in families])
    if not done:
        return f"{found}\n\nThis run added no soups."
    speed = f"{rate(done / seconds)} soups a second"
    return f"{found}\n\nThis run: {done:,} soups in {seconds:,.1f} s, {speed}"


def _summarise(experiment: Experiment, as_json: bool, _: BatchOptions, db: str | None) -> None:
    with open_database(db) as database, database.read() as session:
        found = {
            family: statistics(session, family)
            for traits in experiment.combinations()
            for path in experiment.patterns or [""]
            for family in read_families(
                session, **family_filter(experiment.exhaustive, path, **traits)
            )
        }
    if not found:
        raise BadInput(f"{database.name} has no soups yet. Run `wormery soups --count 10000`.")
    if as_json:
        click.echo("\n".join(map(json.dumps, found.values())))
    else:
        click.echo("\n\n\n".join(describe(family, figures) for family, figures in found.items()))
