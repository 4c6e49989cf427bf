import json
from datetime import datetime, timedelta
from typing import Any

import click

from wormery.scripts.options.common import COUNT, db_option
from wormery.scripts.output.tables import table
from wormery.scripts.output.wording import duration, percent
from wormery.scripts.output.worm_facts import how_far
from wormery.search.worms.catalogue import Entry, WormSummary, summarise_worms
from wormery.store.database import open_database
from wormery.store.runs import records
from wormery.store.runs.models import Run, SkippedTask
from wormery.store.soups.progress import read_progress
from wormery.store.worms.queries import read_worms

MAX_RUNS = 10**9


@click.command("status")
@click.option(
    "--runs",
    "limit",
    type=COUNT,
    default=5,
    show_default=True,
    metavar="N",
    help="How many of each job's latest runs to show.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@db_option
def command(limit: int, as_json: bool, db: str | None) -> None:
    """Show the runs, and what is left to do.

    A run is finished, running or interrupted. Times are UTC.
    """
    with open_database(db) as database:
        recent = records.recent(database, min(limit, MAX_RUNS))
        with database.read() as session:
            catalogue, families = summarise_worms(read_worms(session)), read_progress(session)
    status: dict[str, Any] = {
        "database": database.name,
        "runs": [_run_fields(run, skipped) for run, skipped in recent],
        "worms": _worm_fields(catalogue),
        "soups": [
            vars(f) | {"family": f.family.labels(), "title": str(f.family)} for f in families
        ],
    }
    if as_json:
        click.echo(json.dumps(status, indent=2))
    else:
        parts = [_runs_text(status["runs"]), _worms_text(status["worms"], catalogue.capped)]
        click.echo("\n\n".join([*parts, _soups_text(status["soups"])]))


def _worm_fields(catalogue: WormSummary) -> dict[str, Any]:
    return {
        "rules": catalogue.rules,
        "died": catalogue.died,
        "infinite": catalogue.infinite,
        "capped": len(catalogue.capped),
        "branches_left": catalogue.gaps,
        "undecided": [
            {"rule": entry.rule, "steps": entry.steps, "reason": entry.reason}
            for entry in catalogue.capped
        ],
    }


def _run_fields(run: Run, skipped: list[SkippedTask]) -> dict[str, Any]:
    fields = {column: getattr(run, column) for column in records.COLUMNS}
    times = {k: f"{v:%Y-%m-%dT%H:%M:%SZ}" for k, v in fields.items() if isinstance(v, datetime)}
    seconds = (run.updated_at - run.started_at).total_seconds()
    left = None if run.total is None else run.total - run.done
    # A worm may take any time, so the worms that are left say nothing of the time left.
    is_steady = run.job == "soups" and run.state == records.RUNNING and run.done
    return {
        **fields,
        **times,
        "seconds": seconds,
        "left": left,
        "seconds_left": seconds * left / run.done if left and is_steady else None,
        "skipped": [{"task": task.task, "reason": task.reason} for task in skipped],
    }


def _runs_text(recent: list[dict[str, Any]]) -> str:
    if not recent:
        return "No runs yet."
    rows = [
        (
            str(run["id"]),
            run["job"],
            run["state"] + (f" ({run['reason']})" if run["reason"] else ""),
            run["started_at"][:16].replace("T", " "),
            timedelta(seconds=round(run["seconds"])),
            run["done"],
            run["left"],
        )
        for run in recent
    ]
    forecasts = [
        f"Run {run['id']} has about {duration(run['seconds_left'])} left."
        for run in recent
        if run["seconds_left"]
    ]
    skipped = [
        f"Run {run['id']} skipped {task['task']}: {task['reason']}."
        for run in recent
        for task in run["skipped"]
    ]
    header = ["run", "job", "state", "started (UTC)", "time", "done", "left"]
    return "\n".join([table(header, rows), *forecasts, *skipped])


def _worms_text(found: dict[str, Any], capped: list[Entry]) -> str:
    if not found["rules"]:
        return "Worms: none yet. Run `wormery search`."
    lines = [
        f"Worms: {found['rules']} in all; {found['died']} died, "
        f"{found['infinite']} infinite, {found['capped']} capped."
    ]
    if found["branches_left"]:
        lines.append(f"Branches not yet run: {found['branches_left']}.")
    return "\n  ".join([*lines, *how_far(capped)])


def _soups_text(families: list[dict[str, Any]]) -> str:
    if not families:
        return "Soups: none yet. Run `wormery soups`."
    columns = ["soups", "missing", "capped"]
    rows = [[found["title"], *(found[column] for column in columns)] for found in families]
    if any(found["share"] is not None for found in families):
        columns += ["done", "time left, on one worker"]
        for row, found in zip(rows, families, strict=True):
            share, seconds = found["share"], found["worker_seconds_left"]
            row += [
                None if share is None else percent(share),
                duration(seconds) if seconds else None,
            ]
    return table(["family", *columns], rows)
