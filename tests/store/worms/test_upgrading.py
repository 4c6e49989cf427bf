"""Worms stored under schema 0006 get their kinds, symmetries and deep shapes."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import text

from tests.catalogues import default_catalogue
from tests.command_line import call, refused
from wormery.store.database import connect

ADDED = "kind", "period", "shift_x", "shift_y", "sides", "symmetry"
DEEP, DEEP_STEPS = "2145142", 87_996_218


def run_sql(location, *statements):
    with connect(location) as database:
        database.write(lambda session: [session.execute(text(each)) for each in statements])


def make_old(location, *more):
    run_sql(
        location,
        *(f"ALTER TABLE worms DROP COLUMN {name}" for name in ADDED),
        "UPDATE worms SET shape = NULL WHERE steps > 10000000",
        "UPDATE alembic_version SET version_num = '0006'",
        *more,
    )


def export(location):
    return call("export", "worms", "--db", location).stdout


def shown(rule, location):
    return json.loads(call("show", rule, "--json", "--db", location).stdout)


def search(location, *rules, cap="1e8"):
    only = [word for rule in rules for word in ("--only", rule)]
    call("search", *only, "--max-steps", cap, "--workers", 1, "--db", location)


def test_the_default_catalogue_is_filled_in_as_a_new_search_is():
    shutil.copy(default_catalogue(), "old.db")
    make_old("old.db")
    assert export("old.db") == export(default_catalogue())


@pytest.fixture(scope="module")
def deep_search(tmp_path_factory):
    path = tmp_path_factory.mktemp("upgrading") / "deep.db"
    search(path, DEEP)
    assert shown(DEEP, path)["symmetry"] == "C1"
    return path


def test_a_deep_death_is_filled_in_from_its_checkpoint(location, deep_search):
    call("merge", deep_search, "--db", location)
    make_old(location)
    assert export(location) == export(deep_search)


def test_the_alembic_command_fills_it_in_too(deep_search):
    call("merge", deep_search, "--db", "old.db")
    make_old("old.db")
    subprocess.run(
        [Path(sys.executable).with_name("alembic"), "upgrade", "head"],
        cwd=Path(__file__).parents[3],
        env={**os.environ, "WORMERY_DB": os.path.abspath("old.db")},
        check=True,
    )
    assert export("old.db") == export(deep_search)


@pytest.fixture
def treeless(deep_search):
    shutil.copy(deep_search, "old.db")
    make_old("old.db")
    assert f"--only {DEEP} --max-steps {DEEP_STEPS}" in call("list", "--db", "old.db").stderr
    return "old.db"


def test_without_its_checkpoint_a_deep_death_waits_for_a_search(treeless, deep_search):
    search(treeless, DEEP, cap=DEEP_STEPS - 1)
    assert shown(DEEP, treeless) == shown(DEEP, deep_search) | {"shape": None, "symmetry": None}
    assert "not stored; a search with" in call("show", DEEP, "--db", treeless).stdout
    assert f"worm {DEEP}:" not in call("verify", "--db", treeless, status=1).stdout
    search(treeless, DEEP, cap=DEEP_STEPS)
    assert export(treeless) == export(deep_search)


@pytest.mark.parametrize("order", [1, -1])
def test_a_merge_keeps_the_row_with_a_shape(treeless, deep_search, order):
    shutil.copy(deep_search, "new.db")
    source, target = [treeless, "new.db"][::order]
    call("merge", source, "--db", target)
    assert export(target) == export(deep_search)


@pytest.mark.parametrize(
    ("setting", "cap", "fault"),
    [
        ("symmetry = 'D1'", "1e8", "symmetry: stored as 'D1', but should be 'C1'"),
        (f"shape = '{'0' * 64}'", "1e8", "shape: stored as '000"),
        ("symmetry = 'D4'", "1e7", "symmetry: 'D4' is not one of"),
        ("shape = NULL", "1e7", "shape: None is not"),
    ],
    ids=["symmetry", "shape", "no group", "no shape"],
)
def test_verify_finds_a_wrong_deep_figure(deep_search, setting, cap, fault):
    shutil.copy(deep_search, "wormery.db")
    run_sql("wormery.db", f"UPDATE worms SET {setting} WHERE rule = '{DEEP}'")
    assert f"worm {DEEP}: {fault}" in call("verify", "--max-steps", cap, status=1).stdout


def test_damaged_evidence_and_a_users_own_column_do_not_stop_the_upgrade():
    search("old.db", "200", "244", "215", "2015")
    make_old(
        "old.db",
        "UPDATE paths SET packed = x'00' WHERE rule = '200'",
        "UPDATE certificates SET packed = x'00' WHERE rule = '215'",
        "ALTER TABLE worms ADD COLUMN Kind DEFAULT 'mine'",
    )
    sql = "SELECT rule, kind, symmetry, my_kind FROM worms ORDER BY rule"
    rows = call("query", sql, "--format", "csv", "--db", "old.db").stdout.split()[1:]
    assert rows == ["200,,,mine", "2015,highway,,mine", "215,,,mine", "244,,D3,mine"]
    assert "worm 215 is damaged" in refused("show", "215", "--db", "old.db")
