"""Certificates for tests, each found once."""

from functools import cache

from tests.catalogues import published
from wormery.search.worms.proofs.prover import find_certificate

KINDS = {rule: row["kind"] for rule, row in published().items()}

SCALES = ["1252121", "1505115", "1525115"]  # 1505115 is a highway, but too late a one for a fan
FANS = [r for r, kind in KINDS.items() if kind in ("highway", "spiral") and r not in SCALES]

certificate_of = cache(find_certificate)  # shared between tests: copy one before changing it
