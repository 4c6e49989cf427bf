"""A database like one after months of work. Its worms are short ones, with invented step counts."""

from tests.certificates import certificate_of
from wormery.search.worms.catalogue import MAX_STEPS, Entry, Finding, StoredPath
from wormery.search.worms.engines.checkpoint import Checkpoint
from wormery.search.worms.engines.stepper import Stepper
from wormery.search.worms.paths import pack
from wormery.search.worms.proofs import certificates
from wormery.search.worms.rules import Rule
from wormery.search.worms.tasks import Snapshot
from wormery.store.database import open_database
from wormery.store.runs import records
from wormery.store.worms.checkpoints import Checkpoints
from wormery.store.worms.saving import save_findings

# From the longest. A double cannot tell the neighbours apart, and ties would fall to the rules.
DEEP_WORMS = {
    "1010001": ("capped", 10**40),
    "1010002": ("died", 10**30 + 7),
    "1010052": ("died", 2**63 + 1),
    "1010005": ("died", 2**63),
    "1010251": ("capped", 2**63 - 1),
    "1010401": ("died", 2**53 + 1),
    "1010255": ("died", 2**53),
    "1010252": ("capped", 10**15 - 1),  # the widest caption
}
WITH_CHECKPOINTS = ("1010001", "1010002", "1010401")
SCALE_RULE = "1252121"
REAL_STEPS = 2000


def write_deep_database(path):
    with open_database(path, create=True) as database:
        run_id = records.begin(database, "worms", {})
        checkpoints = Checkpoints(database)
        certificate = certificates.pack(certificate_of(SCALE_RULE))
        proved = {"fate": "infinite", "kind": "self-similar"}
        findings = [_finding(_run(SCALE_RULE), certificate, run_id=run_id, **proved)]
        for rule, (fate, steps) in DEEP_WORMS.items():
            worm = _run(rule)
            sizes = {"x": -steps // 7, "y": steps // 9, "vertices": steps // 2, "radius": steps}
            reason = MAX_STEPS if fate == "capped" else None
            findings.append(
                _finding(worm, None, fate=fate, steps=steps, reason=reason, run_id=run_id, **sizes)
            )
            if rule in WITH_CHECKPOINTS:
                checkpoint = Checkpoint(steps, worm.decisions, worm.tree())
                checkpoints.add(Snapshot(rule, steps, checkpoint.encode()))
        database.write(lambda session: save_findings(session, findings))
        database.write(checkpoints.save)


def _run(rule):
    worm = Stepper(REAL_STEPS, noting=True)
    worm.follow(Rule(rule), REAL_STEPS)
    return worm


def _finding(worm, certificate, **columns):
    path = StoredPath(worm.steps, False, pack(worm.take_headings()))
    return Finding(Entry(worm.decisions, **columns), path, certificate)
