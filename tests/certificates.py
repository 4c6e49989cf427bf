"""Certificates for tests, each found once."""

from functools import cache

from tests.catalogues import published
from wormery.search.worms.engines.tracing import follow
from wormery.search.worms.proofs.prover import find_certificate
from wormery.search.worms.proofs.scales import fit_scale
from wormery.search.worms.rules import Rule

KINDS = {rule: row["kind"] for rule, row in published().items()}

SCALES = ["1252121", "1505115", "1525115"]  # 1505115 is a highway, but too late a one for a fan
FANS = [r for r, kind in KINDS.items() if kind in ("highway", "spiral") and r not in SCALES]

certificate_of = cache(find_certificate)  # shared between tests: copy one before changing it


def scale_certificate(rule):
    """For a worm that the prover would give a fan. These are small."""
    turns = {made.situation: made.turn for made in follow(Rule(rule), 1000).decisions}
    return {"version": 1, "kind": "scale", "rule": rule} | fit_scale(turns, lambda: False)
