"""Certificates as the database holds them: compressed JSON."""

import json
import zlib
from functools import lru_cache
from typing import Any

from wormery.search.worms.packing import Damaged, inflate
from wormery.search.worms.proofs import verifier

Certificate = dict[str, Any]


def pack(certificate: Certificate) -> bytes:
    return zlib.compress(json.dumps(certificate, separators=(",", ":")).encode())


@lru_cache(maxsize=4)  # A page of the report asks twice.
def unpack_checked(packed: bytes, rule: str) -> Certificate:
    """Raises Rejected unless it proves that this rule's worm never dies."""
    try:
        certificate: Certificate = verifier.parse(inflate(packed, verifier.MAX_BYTES))
    except Damaged as fault:
        raise verifier.Rejected(f"certificate: {fault}") from None
    verifier.verify(certificate)
    if certificate["rule"] != rule:
        raise verifier.Rejected(f"certificate: it is for another rule, {certificate['rule']}")
    return certificate
