from collections.abc import Iterator

import click
from sqlalchemy.orm import Session

from wormery.scripts.capped_worms import REASONS
from wormery.scripts.options import db_option
from wormery.scripts.output import table
from wormery.scripts.selection import matching, note_unused_digits
from wormery.scripts.worm_job import PROVE_AT
from wormery.scripts.worm_options import rule_argument
from wormery.search.errors import BadInput
from wormery.search.worms import notation
from wormery.search.worms.catalogue import Entry
from wormery.search.worms.grid import TAIL, free_turns
from wormery.search.worms.proofs.words import describe
from wormery.search.worms.rules import Rule, ran_out
from wormery.store import worms
from wormery.store.database import open_database
from wormery.store.run_models import Run


@click.command("show")
@rule_argument
@db_option
def command(text: str, db: str) -> None:
    """Show one worm of the catalogue in full. A mirror image is shown as its canonical rule."""
    rule = notation.parse_rule(text)
    with open_database(db) as database, database.read() as session:
        entries = worms.read_worms(session)
        entry = _the_one(entries, rule, text, database.name)
        facts = [*_names(entry), *_figures(entry, entries), *_evidence(session, entry)]
    note_unused_digits(rule, entry)
    for label, value in facts:
        if value is not None:
            click.echo(f"{label:<12}{value:,}" if type(value) is int else f"{label:<12}{value}")
    click.echo("\n" + table(("decision", "after step", "eaten", "free", "turn"), _decisions(entry)))


def _the_one(entries: list[Entry], rule: Rule, text: str, database_name: str) -> Entry:
    found = matching(entries, text)
    if len(found) == 1 and (rule.later or len(found[0].rule) <= len(rule.digits)):
        return found[0]
    from wormery.search.worms.trail import follow

    follow(rule, PROVE_AT).require_whole_rule()
    if not found:
        raise BadInput(f"Worm {text} is not in {database_name}. Run `wormery search`.")
    step, situation, _ = found[0].decisions[len(rule.digits)]
    raise ran_out(rule.canonical().digits, step, situation)


def _names(entry: Entry) -> Iterator[tuple[str, object]]:
    from wormery.search.worms.numbering import chaffin

    mirror = Rule(entry.rule).mirrored().digits
    yield "rule", entry.rule
    yield "Pegg", notation.pegg(entry.rule)
    yield "Golly", notation.golly(entry.rule)
    yield "Gardner", notation.gardner(entry.decisions)
    yield "Chaffin", chaffin(entry.decisions)
    yield "mirror", mirror if mirror != entry.rule else None


def _figures(entry: Entry, entries: list[Entry]) -> Iterator[tuple[str, object]]:
    yield (
        "fate",
        entry.fate + (f": {REASONS[entry.reason].cause}" if entry.reason in REASONS else ""),
    )
    yield "steps", entry.steps
    yield "decisions", len(entry.decisions)
    yield "head", None if entry.steps is None else f"({entry.x}, {entry.y})"
    yield "vertices", entry.vertices
    yield "radius", entry.radius
    if entry.shape:
        alike = [other.rule for other in entries if other.shape == entry.shape and other != entry]
        yield "shape", entry.shape
        yield "same shape", ", ".join(alike) or "no other worm"


def _evidence(session: Session, entry: Entry) -> Iterator[tuple[str, object]]:
    if certificate := worms.read_certificate(session, entry.rule):
        yield "proof", describe(certificate)
    path, _ = worms.read_path(session, entry.rule)
    yield "path", "stored whole" if path.whole else f"the first {path.steps:,} steps are stored"
    if run := session.get(Run, entry.run_id):
        yield "run", f"{run.id}, {run.started_at:%Y-%m-%d %H:%M} UTC, wormery {run.version}"


def _decisions(entry: Entry) -> Iterator[tuple[object, ...]]:
    for number, (step, situation, turn) in enumerate(entry.decisions, start=1):
        free = free_turns(situation)
        eaten = [edge for edge in range(6) if edge != TAIL and edge not in free]
        yield number, step, " ".join(map(str, eaten)) or "-", " ".join(map(str, free)), turn
