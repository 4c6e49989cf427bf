"""Running or proving one worm in this process, with no database. Numba is imported late."""

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from wormery.scripts.output.files import whole_file
from wormery.scripts.output.progress import run_with_progress
from wormery.scripts.output.proof_wording import describe
from wormery.scripts.output.worm_facts import note_leftovers
from wormery.search.errors import WormeryError
from wormery.search.memory import memory_for
from wormery.search.worms.proofs.certificates import Certificate, as_text
from wormery.search.worms.rules import Rule, ran_out
from wormery.search.worms.tasks import PROVE_AT

log = logging.getLogger(__name__)

STEPS_AFTER = 10**7  # run when no certificate is found, in case the worm dies


@dataclass(frozen=True)
class WormRun:
    """If a capped worm is proved never to die, `proof` says what it makes."""

    rule: str
    fate: Literal["died", "capped"]
    steps: int
    decisions: int
    x: int
    y: int
    proof: str | None = None


@dataclass(frozen=True)
class Proof:
    """A certificate that the verifier has accepted, and the trail that it shows."""

    rule: str
    description: str
    certificate: Certificate = field(repr=False)

    def save(self, path: str | Path) -> None:
        with whole_file(path) as file:
            file.write(as_text(self.certificate))


def run_worm(
    rule: Rule, cap: int, memory: int | None, time_limit: float | None, proofs: bool
) -> WormRun:
    run = _simulate(rule, cap, memory, time_limit)
    return replace(run, proof=proved_escape(rule)) if proofs and run.fate == "capped" else run


def _simulate(rule: Rule, cap: int, memory: int | None, time_limit: float | None) -> WormRun:
    from wormery.search.worms.engines.choosing import Worm

    worm = Worm(rule, memory_for(1, memory), tree_wanted=False)
    run_with_progress(worm, cap, time_limit)
    used = worm.engine.rule
    figures = worm.steps, len(used), *worm.engine.position
    if worm.state == "died":
        note_leftovers(rule, used, worm.steps)
        return WormRun(used, "died", *figures)
    return WormRun(max(used, rule.digits, key=len), "capped", *figures)  # It may yet use the rest.


def proved_escape(rule: Rule) -> str | None:
    """What the worm makes, if a certificate is found that it never dies."""
    from wormery.search.worms.proofs.prover import find_certificate

    try:
        certificate = find_certificate(_digits_while_alive(rule, PROVE_AT))
    except WormeryError:  # It dies, or its rule fails, later than the caller ran it.
        return None
    return describe(certificate) if certificate else None


def prove_worm(rule: Rule) -> Proof:
    """Raises WormeryError if the worm dies, or if no certificate is found."""
    from wormery.search.worms.proofs.prover import find_certificate

    digits = _digits_while_alive(rule, PROVE_AT)
    certificate = find_certificate(digits)
    if certificate is None:
        _digits_while_alive(rule, STEPS_AFTER)
        raise WormeryError(
            f"No certificate found for {rule.digits or digits}. The worm is alive after "
            f"{STEPS_AFTER:,} steps, and may yet die."
        )
    if len(digits) < len(rule.digits):
        log.warning("The worm never needs the end of its rule, %s.", rule.digits[len(digits) :])
    return Proof(digits, describe(certificate), certificate)


def _digits_while_alive(rule: Rule, steps: int) -> str:
    """The digits that the worm uses in these steps. Raises if it does not last them."""
    from wormery.search.worms.engines.stepper import Stepper

    worm = Stepper(steps)
    state = worm.follow(rule, steps)
    if state == "undecided":
        raise ran_out(worm.rule, worm.steps, worm.situation)
    if state == "died":
        raise WormeryError(f"No certificate exists: worm {worm.rule} dies at step {worm.steps:,}.")
    return worm.rule
