import json
from dataclasses import asdict

import click

from wormery.scripts.jobs.one_worm import run_worm
from wormery.scripts.options.common import DURATION
from wormery.scripts.options.worms import (
    max_steps_option,
    memory_option,
    proofs_option,
    rule_argument,
)
from wormery.scripts.output.proof_wording import proved
from wormery.search.worms.notation import parse_rule


@click.command("run")
@rule_argument
@max_steps_option
@proofs_option
@memory_option
@click.option(
    "--time-limit", type=DURATION, help="Stop after this long, as in 50m, and say how far it got."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    text: str, cap: int, proofs: bool, memory: int | None, time_limit: float | None, as_json: bool
) -> None:
    """Simulate one worm to its death or to exactly the cap. This touches no database.

    If it is still alive, this also says whether it is proved never to die.
    """
    run = run_worm(parse_rule(text), cap, memory, time_limit, proofs)
    fate = "died" if run.fate == "died" else "is still alive (capped)"
    words = f"{fate} after {run.steps:,} steps and {run.decisions} decisions, at ({run.x}, {run.y})"
    click.echo(json.dumps(asdict(run)) if as_json else f"Worm {run.rule or text} {words}.")
    if run.proof and not as_json:
        click.echo(proved(run.proof))
