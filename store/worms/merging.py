"""Folding another database's worms into this one."""

from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy.orm import Session

from wormery.search.errors import BadInput
from wormery.search.worms.catalogue import Catalogue, Entry, Finding
from wormery.search.worms.plausibility import disagreements
from wormery.search.worms.proofs.escapes import escape_of
from wormery.store.worms.queries import (
    DamagedWorm,
    read_certificate,
    read_packed_certificate,
    read_path,
    read_worms,
)
from wormery.store.worms.saving import save_findings


def merge_worms(session: Session, other: Session, run_ids: dict[int, int]) -> int:
    """The deeper result wins. Returns how many rows were added or improved."""
    ours = read_worms(session)
    catalogue = Catalogue(ours)
    try:
        theirs = read_worms(other)
        _refuse_contradictions(ours + theirs)
        findings = [_finding(other, entry, run_ids) for entry in theirs if catalogue.offer(entry)]
    except DamagedWorm as fault:
        raise BadInput(f"The other database's worm {fault.rule} fails: {fault.cause}") from None
    save_findings(session, findings)
    return len(findings)


def _finding(other: Session, entry: Entry, run_ids: dict[int, int]) -> Finding:
    if entry.run_id not in run_ids:
        raise DamagedWorm(entry.rule, "its run is not stored")
    path, _ = read_path(other, entry.rule)
    proof = read_certificate(other, entry.rule)
    if bool(proof) != (entry.fate == "infinite"):
        raise DamagedWorm(entry.rule, "an infinite worm has a certificate, and no other")
    if proof and entry.escape != escape_of(proof):
        raise DamagedWorm(entry.rule, "its kind or figures are not those of its certificate")
    certificate = read_packed_certificate(other, entry.rule)
    return Finding(replace(entry, run_id=run_ids[entry.run_id]), path, certificate)


def _refuse_contradictions(entries: list[Entry]) -> None:
    for rule, number in disagreements(entries):
        raise _contradiction(rule, f"on its decision {number}")
    splits: dict[str, int] = {}
    by_rule: dict[str, list[Entry]] = {}
    for entry in entries:
        by_rule.setdefault(entry.rule, []).append(entry)
        splits |= {entry.rule[:earlier]: made.step for earlier, made in enumerate(entry.decisions)}
    for rule, alike in by_rule.items():
        by_depth = sorted(alike, key=lambda entry: entry.depth)
        shallow, deep = by_depth[0], by_depth[-1]
        if columns := _differences(shallow, deep):
            same_end = not {"fate", "steps", "x", "y"}.intersection(columns)
            raise _contradiction(rule, f"on its {columns[0]}" if same_end else _results(alike))
        if rule in splits and (deep.fate != "capped" or (deep.steps or 0) > splits[rule]):
            raise _contradiction(rule, f"{_results([deep])}, or split at step {splits[rule]:,}")


def _differences(shallow: Entry, deep: Entry) -> list[str]:
    """The columns that show that the one result could not have become the other."""
    if shallow.fate == "capped" and (deep.steps is None or (shallow.steps or 0) < deep.steps):
        return []
    if shallow.lacks_shape:
        shallow = replace(shallow, shape=shallow.shape or deep.shape, symmetry=deep.symmetry)
    notes = "reason", "proof_tried", "run_id"
    return [n for n, value in vars(shallow).items() if n not in notes and value != getattr(deep, n)]


def _results(entries: Iterable[Entry]) -> str:
    return ", or ".join(
        entry.fate + (f" at step {entry.steps:,}, ({entry.x}, {entry.y})" if entry.steps else "")
        for entry in entries
    )


def _contradiction(rule: str, how: str) -> BadInput:
    return BadInput(f"The databases contradict each other about worm {rule}: {how}.")
