"""What a released version stored opens whole, and can be carried on."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.command_line import call, exports, refused
from tests.released import RELEASED, released_exports, restore
from wormery.search.life.results import METHOD

TORUS = "--rows", 12, "--cols", 10, "--density", 0.4, "--board", "torus"


@pytest.fixture
def old(location):
    return restore(location)


def exported(location, *arguments):
    return list(csv.DictReader(io.StringIO(call("export", *arguments, "--db", location).stdout)))


def test_it_gives_the_same_exports(old):
    assert exports(old) == released_exports()
    assert len(json.loads(call("status", "--json", "--runs", 9, "--db", old).stdout)["runs"]) == 8
    assert "Certificates accepted: 3" in call("verify", "--db", old, status=None).stdout


def test_it_can_be_merged_with_its_checkpoint(old):
    call("merge", old, "--db", "new.db")
    assert exports("new.db") == released_exports()
    assert Path("new.db.checkpoints/2014142-40000000.checkpoint").exists()


def test_a_worm_goes_on_from_its_checkpoint(old):
    search = "search", "--only", "2014142", "--max-steps", "1e10", "--workers", 1
    call(*search, "--log-file", "log", "--db", old)
    assert "died, from step 40000000 to 3563608205" in Path("log").read_text()


@pytest.mark.parametrize(
    "family",
    [
        ("--root", "ref-", "--count", 60),
        ("--root", "few-", "--count", 400, "--keep", "notable"),
        ("--root", "ring-", "--count", 60, *TORUS),
    ],
    ids=["all", "notable", "torus"],
)
def test_a_family_goes_on_as_if_it_were_new(old, family):
    for location in old, "new.db":
        call("soups", *family, "--workers", 1, "--db", location)
    is_listed = "notable" not in family
    for what in "census", "lifespans", "families", *["soups", "periods", "populations"] * is_listed:
        assert exported(old, what, *family[:2]) == exported("new.db", what)
    longest = "soups", "--longest", 100, *family[:2]
    assert exported(old, *longest) == exported("new.db", *longest)


def test_an_older_family_lacks_the_figures_of_its_ash_until_every_soup_has_a_row(old):
    def summary(location):
        found = json.loads(call("soups", "--summary", *root, "--json", "--db", location).stdout)
        return [
            found[key] for key in ("periods", "final_population", "longest_dying", "largest_ashes")
        ]

    root = "--root", "few-"
    for location in old, "new.db":
        call("soups", *root, "--count", 400, "--keep", "notable", "--db", location)
    assert summary(old) == [None] * 4
    assert "This family lacks" in call("soups", "--summary", *root, "--db", old).stdout
    assert "Only the notable" in refused("export", "soups", *root, "--largest", 1, "--db", old)
    mixed = call("export", "periods", "--db", old)
    assert "No periods for root 'few-'" in mixed.stderr and "few-" not in mixed.stdout
    call("merge", old, "--db", "copy.db")
    assert summary("copy.db") == [None] * 4
    call("merge", "new.db", "--db", "copy.db")
    assert summary("copy.db") == summary("new.db")

    advice = refused("export", "periods", *root, "--db", old).partition("To add them: wormery")[2]
    call(*advice.split(), "--db", old)
    assert summary(old) == summary("new.db")


@pytest.mark.parametrize("kind", ["highway", "spiral", "scale"])
def test_its_certificates_are_accepted(kind):
    assert "accepted" in call("verify", RELEASED / f"{kind}.json").stdout


def test_old_c2_2_soups_stay_readable_and_apart_from_catagolues(old):
    call("soups", "--root", "l_rule-", "--symmetry", "C2_2", "--count", 2, "--db", old)
    call("soups", "--root", "l_rule-", "--symmetry", "c2_2_OLD", "--count", 6, "--db", old)
    found = [(r["symmetry"], r["lifespan"]) for r in exported(old, "soups", "--root", "l_rule-")]
    assert found[:3] == [("C2_2", "79"), ("C2_2", "77"), ("C2_2_old", "687")]
    assert len(found) == 8

    choice = "--seed", "l_rule-0", "--symmetry", "C2_2_old"
    path = Path(call("export", "soups", *choice, "--rle", "rle", "--db", old).stdout.strip())
    assert path.read_text().replace("_old", "") == (RELEASED / "l_rule-0.rle").read_text()
    assert json.loads(call("life", *choice, "--json").stdout)["lifespan"] == 687


def test_stored_roots_that_overlap_carry_on(old):
    call("soups", "--root", "node11", "--count", 4, "--workers", 1, "--db", old)
    assert len(exported(old, "soups", "--root", "node11")) == 4


def test_a_users_own_additions_outlive_the_migration():
    restore("old.db")
    with closing(sqlite3.connect("old.db")) as connection, connection:
        connection.executescript("""
            ALTER TABLE families ADD COLUMN "my note" DEFAULT 'none';
            UPDATE families SET "my note" = 'mine' WHERE root = 'ref-';
            CREATE VIEW noted AS SELECT root FROM families WHERE "my note" = 'mine';
            CREATE INDEX by_board ON families (board);
            CREATE TABLE favourites (id REFERENCES families ON DELETE CASCADE);
            INSERT INTO favourites VALUES (1);
        """)
    call("soups", "--root", "ref-", "--rule", "HighLife", "--count", 2, "--db", "old.db")
    with closing(sqlite3.connect("old.db")) as connection:
        assert connection.execute("SELECT * FROM noted, favourites").fetchall() == [("ref-", 1)]
        assert connection.execute("PRAGMA index_info(by_board)").fetchall()
        assert not connection.execute("PRAGMA foreign_key_check").fetchall()
        methods = connection.execute("SELECT rule, method FROM families WHERE root = 'ref-'")
        assert sorted(methods) == [("B3/S23", 1), ("B36/S23", METHOD)]
