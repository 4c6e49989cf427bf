import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from wormery.scripts.jobs.batch_options import MAX_WORKERS
from wormery.scripts.jobs.stopping import StopRequest
from wormery.scripts.options.common import count_type, db_option, path_option
from wormery.scripts.output.files import make_folder
from wormery.scripts.output.progress import progress_bar
from wormery.search.errors import BadInput, WormeryError
from wormery.search.machine import usable_cores, usable_memory
from wormery.search.worms.catalogue import Catalogue
from wormery.search.worms.proofs.certificates import Certificate, read_checked
from wormery.search.worms.proofs.formal import building
from wormery.search.worms.proofs.formal.translation import Theorem, by_running, never_dies
from wormery.search.worms.proofs.verifier import Rejected
from wormery.store.database import open_database
from wormery.store.worms.queries import read_certificates, read_worms

MOST_STEPS = 10**6  # The next death is after 8.8e7 steps, far more than Coq can hold.


@click.command("coq")
@click.argument(
    "files", metavar="[FILE]...", nargs=-1, type=click.Path(exists=True, dir_okay=False)
)
@path_option("Keep the Coq files in this folder, which must be new or empty.", "DIR")
@click.option(
    "--max-steps",
    "cap",
    type=count_type(1, MOST_STEPS),
    default="1e6",
    show_default=True,
    help="Run a worm with no certificate this far.",
)
@click.option(
    "--workers",
    type=count_type(1, MAX_WORKERS),
    metavar="N",
    help="Coq processes.  [default: the cores this process may use]",
)
@db_option
def command(
    files: tuple[str, ...], output: Path | None, cap: int, workers: int | None, db: str | None
) -> None:
    """Have Coq prove certificate files, or with no FILE the worms of the database.

    Each certificate becomes a theorem that its worm never dies. Coq runs the database's other
    worms as far as --max-steps, and proves that no rule is left out. The whole catalogue takes
    some minutes. This needs the program coqc. The status is 1 if anything fails.
    """
    if files and db is not None:
        raise BadInput("Give certificate files or --db, not both.")
    building.require_coq()
    theorems, whole_tree = (_from_files(files), False) if files else _from_database(db, cap)
    workers = workers or min(usable_cores(), usable_memory() // building.MEMORY_A_PROCESS or 1)
    with _empty_folder(output) as folder:
        _build(folder, building.write_project(folder, theorems, whole_tree), workers)
    click.echo("\n".join(_lines(theorems, whole_tree, bool(files))))
    if output:
        click.echo(
            f"The theorems are in {output / 'Catalogue.v'}, in the terms of Worm.v beside it."
        )


def _from_files(files: tuple[str, ...]) -> list[Theorem]:
    certificates: dict[str, Certificate] = {}
    for path in files:
        name = click.format_filename(path)
        try:
            certificate = read_checked(path)
        except Rejected as fault:
            raise WormeryError(f"{name}: rejected: {fault}") from None
        rule = certificate["rule"]
        if certificates.setdefault(rule, certificate) != certificate:
            raise BadInput(f"{name} is a second certificate for worm {rule}. Give one at a time.")
    return list(map(never_dies, certificates.values()))


def _from_database(location: str | None, cap: int) -> tuple[list[Theorem], bool]:
    """Also says whether its rules cover the decision tree."""
    with open_database(location) as database, database.read() as session:
        entries = read_worms(session)
        theorems = list(map(never_dies, read_certificates(session)))
    if not entries:
        raise BadInput(f"There are no worms in {database.name}. Run `wormery search`.")
    theorems += by_running((entry for entry in entries if entry.fate != "infinite"), cap)
    return sorted(theorems, key=lambda each: each.rule), not Catalogue(entries).gaps()


@contextmanager
def _empty_folder(output: Path | None) -> Iterator[Path]:
    if output is None:
        with tempfile.TemporaryDirectory(prefix="wormery-coq-") as folder:
            yield Path(folder)
    elif output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise BadInput(f"Cannot write to {output}: it is not a new or empty folder.")
    else:
        make_folder(output)
        yield output


def _build(folder: Path, rows: list[list[str]], workers: int) -> None:
    stop = StopRequest(time_limit=None)
    checked = building.build(folder, rows, workers, stop.__bool__)
    try:
        with stop.listening():
            list(progress_bar(checked, total=sum(map(len, rows)), unit="file"))
    finally:  # Ctrl-C reaches Coq too, which is no failure of a proof.
        stop.raise_signal()


def _lines(theorems: list[Theorem], whole_tree: bool, from_files: bool) -> Iterator[str]:
    counts = Counter(theorem.fate for theorem in theorems)
    yield "Coq has checked these, with no axiom but its machine integers."
    yield f"Worms that never die: {counts['NeverDies']}"
    if from_files:
        return
    yield f"Worms that die at their stored steps: {counts['DiesAt']}"
    alive = Counter(theorem.steps for theorem in theorems if theorem.fate == "AliveAt")
    yield from (f"Prefixes alive at step {steps:,}: {count}" for steps, count in alive.items())
    if whole_tree:
        yield "Every rule that starts with 0, 1 or 2 is one of those worms, or has such a prefix."
    else:
        yield "Not shown: that no rule is left out. `wormery search` fills the database's gaps."
