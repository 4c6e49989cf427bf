import click

from wormery.scripts.jobs.batch_options import BatchOptions
from wormery.scripts.jobs.worms import Searched, run_search
from wormery.scripts.options.batch import batch_options
from wormery.scripts.options.common import db_option
from wormery.scripts.options.worms import max_steps_option, memory_option, proofs_option
from wormery.scripts.output.worm_facts import how_far
from wormery.search.worms.catalogue import following
from wormery.search.worms.notation import parse_rule


@click.command("search")
@max_steps_option
@click.option(
    "--only", multiple=True, metavar="RULE", help="Only this rule, or those that start with it."
)
@proofs_option
@memory_option
@db_option
@batch_options
def command(
    cap: int,
    only: tuple[str, ...],
    proofs: bool,
    memory: int | None,
    db: str | None,
    options: BatchOptions,
) -> None:
    """Enumerate Paterson's worms into the database.

    Finished work is not done again. A higher cap runs only the capped worms, from their
    checkpoints.
    """
    searched = run_search(db, cap, only, proofs, memory, options)
    if not options.quiet:
        click.echo("\n".join(_summary(searched, only)))


def _summary(searched: Searched, only: tuple[str, ...]) -> list[str]:
    summary, report, database_name = searched
    noun = "rule" if summary.rules == 1 else "rules"
    lines = [
        f"{summary.rules} {noun}: {summary.died} died, {summary.infinite} proved infinite, "
        f"{len(summary.capped)} capped."
    ]
    if longest := summary.longest:
        lines.append(f"The longest to die is {longest.rule}, after {longest.steps:,} steps.")
    asked = {entry for text in only for entry in following(summary.capped, parse_rule(text))}
    lines += how_far(entry for entry in summary.capped if not only or entry in asked)
    if report.timed_out:
        lines.append("Stopped at the time limit. The same command carries on from here.")
    return [*lines, f"Took {report.seconds:.1f} s. The catalogue is in {database_name}."]
