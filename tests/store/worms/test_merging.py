import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.catalogues import default_catalogue
from tests.command_line import call, refused


def export(db):
    return call("export", "worms", "--paths", "--db", db).stdout


@pytest.fixture(scope="module")
def shallow(tmp_path_factory):
    path = tmp_path_factory.mktemp("shallow") / "shallow.db"
    call("search", "--max-steps", 20, "--workers", 1, "--db", path)
    return path


@pytest.mark.parametrize("order", [1, -1])
def test_the_deeper_result_wins(shallow, order):
    for source, name in zip([shallow, default_catalogue()], ["a.db", "b.db"][::order], strict=True):
        shutil.copy(source, name)
    call("merge", "b.db", "--db", "a.db")
    assert export("a.db") == export(default_catalogue())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("UPDATE worms SET steps = 10 WHERE rule = '200'", "contradict"),
        ("UPDATE worms SET fate = 'infinite', steps = NULL WHERE rule = '200'", "contradict"),
        ("UPDATE worms SET fate = 'died', steps = 15 WHERE rule = '0'", "contradict"),
        ("UPDATE decisions SET step = 4 WHERE rule = '200' AND number = 2", "contradict"),
        ("UPDATE worms SET symmetry = 'C1' WHERE rule = '200'", "on its symmetry"),
        ("UPDATE worms SET period = 2 WHERE rule = '0'", "not those of its certificate"),
        ("DELETE FROM certificates WHERE rule = '0'", "worm 0 fails"),
        (
            "UPDATE certificates SET packed = (SELECT packed FROM certificates WHERE rule = '0')",
            "another rule",
        ),
        ("UPDATE paths SET packed = x'00'", "path: its bytes"),
    ],
)
def test_a_contradiction_or_a_false_proof_changes_nothing(shallow, change, cause):
    shutil.copy(shallow, "wormery.db")
    shutil.copy(default_catalogue(), "other.db")
    with closing(sqlite3.connect("other.db")) as other, other:
        other.execute(change)
    assert cause in refused("merge", "other.db")
    assert export("wormery.db") == export(shallow)


def test_a_deeper_worm_brings_its_checkpoint():
    for db, cap in [("wormery.db", "1e8"), ("other.db", "2e8")]:
        call("search", "--only", "2014142", "--max-steps", cap, "--workers", 1, "--db", db)
    call("merge", "other.db")
    files = call("query", "SELECT file FROM checkpoints", "--format", "csv").stdout.split()[1:]
    assert files == ["2014142-200000000.checkpoint"] == os.listdir("wormery.db.checkpoints")
