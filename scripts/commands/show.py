import json
from collections.abc import Iterator

import click
from sqlalchemy.orm import Session

from wormery.scripts.options.common import db_option
from wormery.scripts.options.worms import rule_argument
from wormery.scripts.output.proof_wording import describe
from wormery.scripts.output.tables import table
from wormery.scripts.output.worm_facts import facts_of, note_unused_digits, record_of, same_shape
from wormery.search.errors import BadInput
from wormery.search.worms.catalogue import Entry, following
from wormery.search.worms.grid import TAIL, free_turns
from wormery.search.worms.notation import parse_rule
from wormery.search.worms.rules import Rule, ran_out
from wormery.search.worms.tasks import PROVE_AT
from wormery.store.database import open_database
from wormery.store.runs.models import Run
from wormery.store.worms.queries import read_certificate, read_path, read_worms


@click.command("show")
@rule_argument
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@db_option
def command(text: str, as_json: bool, db: str | None) -> None:
    """Show one worm of the catalogue in full. A mirror image is shown as its canonical rule."""
    rule = parse_rule(text)
    with open_database(db) as database, database.read() as session:
        entries = read_worms(session)
        entry = _the_one(entries, rule, text, database.name)
        alike = same_shape(entry, entries)
        facts = facts_of(entry)
        facts["same shape"] = entry.shape and (", ".join(alike) or "no other worm")
        facts.update(_evidence(session, entry))
    note_unused_digits(rule, entry)
    if as_json:
        more = {"chaffin": facts["Chaffin"], "mirror": facts["mirror"], "reason": entry.reason}
        more |= {"same_shape": alike, "proof": facts.get("proof")}
        click.echo(json.dumps(record_of(entry) | more))
        return
    for label, value in facts.items():
        if value is not None:
            click.echo(f"{label:<12}{value:,}" if type(value) is int else f"{label:<12}{value}")
    click.echo("\n" + table(("decision", "after step", "eaten", "free", "turn"), _decisions(entry)))


def _the_one(entries: list[Entry], rule: Rule, text: str, database_name: str) -> Entry:
    found = following(entries, rule)
    if len(found) == 1 and (rule.later or len(found[0].rule) <= len(rule.digits)):
        return found[0]
    from wormery.search.worms.engines.tracing import follow

    follow(rule, PROVE_AT).require_whole_rule()
    if not found:
        raise BadInput(f"Worm {text} is not in {database_name}. Run `wormery search`.")
    step, situation, _ = found[0].decisions[len(rule.digits)]
    raise ran_out(rule.canonical().digits, step, situation)


def _evidence(session: Session, entry: Entry) -> Iterator[tuple[str, object]]:
    if certificate := read_certificate(session, entry.rule):
        yield "proof", describe(certificate)
    if entry.lacks_shape:
        yield "shape", f"not stored; a search with --max-steps {entry.steps} or more finds it"
    path, _ = read_path(session, entry.rule)
    yield "path", "stored whole" if path.whole else f"the first {path.steps:,} steps are stored"
    if run := session.get(Run, entry.run_id):
        yield "run", f"{run.id}, {run.started_at:%Y-%m-%d %H:%M} UTC, wormery {run.version}"


def _decisions(entry: Entry) -> Iterator[tuple[object, ...]]:
    for number, (step, situation, turn) in enumerate(entry.decisions, start=1):
        free = free_turns(situation)
        eaten = [edge for edge in range(6) if edge != TAIL and edge not in free]
        yield number, step, " ".join(map(str, eaten)) or "-", " ".join(map(str, free)), turn
