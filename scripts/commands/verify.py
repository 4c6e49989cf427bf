"""`wormery verify`: check certificate files, or the worms of a database."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from wormery.scripts.options import db_option
from wormery.scripts.worm_options import max_steps_option, memory_for, memory_option
from wormery.search.errors import BadInput, WormeryError
from wormery.search.worms.proofs import verifier
from wormery.search.worms.proofs.words import describe

if TYPE_CHECKING:
    from wormery.scripts.checking import Report


@click.command("verify")
@click.argument(
    "files", metavar="[FILE]...", nargs=-1, type=click.Path(exists=True, dir_okay=False)
)
@click.option(
    "--strict", is_flag=True, help="Fail unless every death and every proof was rechecked."
)
@db_option
@max_steps_option
@memory_option
def command(files: tuple[str, ...], strict: bool, db: str, cap: int, memory: int | None) -> None:
    """Check certificate files, or with no FILE the worms of the database.

    In the database it checks every certificate and stored path, runs each worm again as far as
    --max-steps, and checks that the rules cover the decision tree with no gap or overlap.
    Of a row that lies deeper it checks only that it could be true. The status is 1 if anything
    fails.
    """
    source = click.get_current_context().get_parameter_source("db")
    if files and source == ParameterSource.COMMANDLINE:
        raise BadInput("Give certificate files or --db, not both.")
    if files:
        _verify_files(files)
    else:
        _verify_database(db, cap, memory_for(1, memory), strict)


def _verify_files(files: tuple[str, ...]) -> None:
    rejected = 0
    for path in files:
        name = click.format_filename(path)
        try:
            certificate = verifier.load(path)
            verifier.verify(certificate)
        except verifier.Rejected as fault:
            rejected += 1
            click.echo(f"{name}: rejected: {fault}")
        else:
            rule, shown = certificate["rule"], describe(certificate)
            click.echo(f"{name}: accepted: worm {rule} never dies. It makes {shown}.")
    if rejected:
        raise WormeryError(f"Certificates rejected: {rejected} of {len(files)}.")


def _verify_database(location: str, cap: int, memory: int, strict: bool) -> None:
    from tqdm import tqdm

    from wormery.scripts import checking
    from wormery.store.database import open_database

    report = checking.Report()
    with open_database(location) as database, database.read() as session:
        stored = checking.read_stored_worms(session)
        report.faults += checking.orphan_faults(session)
    for worm in tqdm(stored, unit="worm", leave=False, disable=None):
        checking.check_worm(worm, cap, memory, report)
    report.faults += checking.coverage_faults(stored, report)
    click.echo("\n".join(_lines(report)))
    if report.faults:
        raise WormeryError(f"Checks failed in {database.name}: {len(report.faults)}.")
    if strict and (deaths := report.stored["died"] - report.confirmed["died"]):
        raise WormeryError(f"Deaths not rechecked in {database.name}: {deaths}.")


def _lines(report: "Report") -> Iterator[str]:
    def share(fate: str) -> str:
        return f"{report.confirmed[fate]} of {report.stored[fate]}"

    rules = report.stored.total()
    yield f"Certificates accepted: {share('infinite')}"
    yield f"Deaths run again to the end: {share('died')}"
    yield f"Capped worms run again as far as stored: {share('capped')}"
    yield f"Paths that follow their rules: {report.paths} of {rules}"
    for entry, reached in report.unchecked:
        yield (
            f"Not rechecked past step {reached:,}: worm {entry.rule}, "
            f"stored as {entry.fate} at step {entry.steps:,}"
        )
    if report.unchecked:
        yield "A higher --max-steps or --memory rechecks more."
    yield from (f"FAILED: {fault}" for fault in report.faults)
    if not report.faults:
        assumed = ", ".join(each.entry.rule for each in report.unchecked if each.decides_later)
        proviso = f", if the decisions not rechecked in {assumed} are as stored" if assumed else ""
        yield f"Coverage: the {rules} rules cover the decision tree exactly once{proviso}."
        if capped := report.stored["capped"]:
            yield f"The {capped} capped may yet die, or split into more rules."
