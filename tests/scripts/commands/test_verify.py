import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from tests.catalogues import default_catalogue
from tests.certificates import certificate_of
from tests.command_line import call, refused, wormery

TABLES = "certificates", "paths", "decisions", "worms"


def change(script):
    with closing(sqlite3.connect("wormery.db")) as connection:
        connection.executescript(script)


def failures(*options):
    lines = call("verify", *options, status=1).stdout.splitlines()
    return [line.removeprefix("FAILED: ") for line in lines if line.startswith("FAILED: ")]


@pytest.fixture(scope="module")
def cap_10(tmp_path_factory):
    path = tmp_path_factory.mktemp("verify") / "10.db"
    wormery("search", "--max-steps", 10, "--workers", 1, "--db", path)
    return path


def test_files():
    Path("true.json").write_text(json.dumps(certificate_of("1202")))
    Path("false.json").write_text(json.dumps(certificate_of("0") | {"rule": "200"}))
    Path("empty.json").touch()
    accepted = "true.json: accepted: worm 1202 never dies. It makes a spiral with 6 sides."
    assert call("verify", "true.json").stdout == accepted + "\n"
    result = call("verify", "false.json", "empty.json", "true.json", status=1)
    false, empty, true = result.stdout.splitlines()
    assert false.startswith("false.json: rejected: rule: ")
    assert empty.startswith("empty.json: rejected: format: not JSON")
    assert true == accepted
    assert "2 of 3" in result.stderr
    assert not Path("wormery.db").exists()


def test_bad_input():
    Path("a.json").touch()
    assert "does not exist" in refused("verify", "missing.json")
    assert "not both" in refused("verify", "a.json", "--db", "other.db")
    assert "wormery.db" in refused("verify")


def test_the_default_catalogue_is_sound():
    assert call("verify", "--strict", "--db", default_catalogue()).stdout.splitlines() == [
        "Certificates accepted: 75 of 75",
        "Deaths run again to the end: 329 of 329",
        "Capped worms run again as far as stored: 7 of 7",
        "Paths that follow their rules: 411 of 411",
        "Coverage: the 411 rules cover the decision tree exactly once.",
        "The 7 capped may yet die, or split into more rules.",
    ]


@pytest.mark.parametrize(("cap", "rules"), [(1, 1), (9, 24)])
def test_a_shallow_search_is_sound(location, cap, rules):
    wormery("search", "--max-steps", cap, "--workers", 1, "--db", location)
    assert f"the {rules} rules cover" in call("verify", "--db", location).stdout


def test_it_says_what_it_did_not_recheck(cap_10):
    said = call("verify", "--db", cap_10, "--max-steps", 8).stdout
    assert "Not rechecked past step 8: worm 200, stored as died at step 9" in said
    assert "Deaths run again to the end: 0 of 2" in said
    assert "exactly once, if the decisions not rechecked in " in said


def test_strict_fails_unless_every_death_is_rechecked(cap_10):
    strict = "verify", "--strict", "--db", cap_10, "--max-steps"
    assert "Deaths not rechecked" in call(*strict, 8, status=1).stderr
    assert "Capped worms run again as far as stored: 0 of 23" in call(*strict, 9).stdout


def keep_only(*rules):
    """The rest would only slow a test."""
    shutil.copy(default_catalogue(), "wormery.db")
    kept = ", ".join(map(repr, rules))
    change("".join(f"DELETE FROM {each} WHERE rule NOT IN ({kept});" for each in TABLES))


def the_fault():
    (found,) = [line for line in failures() if not line.startswith("gap: ")]
    return found


def packed(certificate):
    return f"x'{zlib.compress(json.dumps(certificate).encode()).hex()}'"


@pytest.mark.parametrize(
    ("rule", "table", "setting", "fault"),
    [
        ("200", "worms", "steps = 8", "fate: stored as dying at step 8, but it is alive"),
        ("200", "worms", "steps = 10", "steps: stored as 10, but should be 9"),
        ("200", "worms", "steps = NULL", "steps: None is not"),
        ("200", "worms", "fate = 'capped'", "fate: stored as 'capped', but should be 'died'"),
        ("200", "worms", "fate = 'asleep'", "fate: 'asleep' is not"),
        ("200", "worms", "decisions = 4", "decisions: stored as 4"),
        ("200", "worms", "shape = 'round'", "shape: "),
        ("200", "worms", "symmetry = 'D6'", "symmetry: stored as 'D6', but should be 'D3'"),
        ("200", "worms", "symmetry = NULL", "symmetry: stored as None"),
        ("200", "worms", "kind = 'spiral'", "kind: stored as 'spiral', but should be None"),
        ("2015", "worms", "kind = 'spiral'", "kind: stored as 'spiral', but should be 'highway'"),
        ("2015", "worms", "period = 10", "period: stored as 10, but should be 5"),
        ("2015", "worms", "shift_x = 1", "shift_x: "),
        ("2015", "worms", "symmetry = 'C1'", "symmetry: "),
        ("1505115", "worms", "shift_y = 128", "shift_y: "),
        ("1202", "worms", "sides = 5", "sides: stored as 5, but should be 6"),
        ("1420224", "worms", "shape = 'round'", "shape: "),
        ("200", "worms", "vertices = 99", "vertices: "),
        ("200", "worms", "radius = 99", "radius: "),
        ("200", "worms", "gardner = '1a'", "gardner: "),
        ("200", "decisions", "step = step + 1", "decisions: "),
        ("200", "decisions", "situation = 999", "decisions: "),
        ("200", "worms", "reason = 'memory'", "reason: "),
        ("200", "decisions", "number = number + 10", "decisions: "),
        ("200", "decisions", "turn = 1", "rule: "),
        ("200", "paths", "steps = 8", "path length: "),
        ("200", "paths", "whole = 0", "path is whole: "),
        ("200", "paths", "packed = x'00ff'", "path: its bytes are damaged"),
        ("200", "paths", "packed = substr(packed, 1, length(packed) - 2)", "path: its bytes"),
        ("200", "paths", None, "path: none is stored"),
        ("2015", "paths", "packed = (SELECT packed FROM paths WHERE rule = '215')", "path: it is"),
        ("2015", "worms", "steps = 5", "steps: stored as 5, but should be None"),
        ("2015", "worms", "fate = 'capped', steps = 100000", "fate: stored as 'capped'"),
        ("2015", "decisions", "step = step + 100000", "decisions: "),
        ("2015", "certificates", None, "certificate: the worm is stored as infinite"),
        ("2015", "certificates", "packed = 'text'", "certificate: its bytes are damaged"),
        ("2015", "certificates", f"packed = {packed({})}", "format: "),
        (
            "2015",
            "certificates",
            "packed = (SELECT packed FROM certificates WHERE rule = '215')",
            "certificate: it is for another rule, 215",
        ),
        ("1420224", "worms", "x = x + 1", "position: "),
        ("1420224", "worms", "fate = 'died', steps = 9999999", "fate: stored as dying"),
    ],
)
def test_a_changed_value_fails(rule, table, setting, fault):
    keep_only(rule, "215")
    edit = f"UPDATE {table} SET {setting}" if setting else f"DELETE FROM {table}"
    change(f"{edit} WHERE rule = '{rule}'")
    assert the_fault().startswith(f"worm {rule}: {fault}")


@pytest.mark.parametrize(
    ("setting", "fault"),
    [
        ("fate = 'died', steps = 10000001", "position: stored as dying at ("),
        ("fate = 'died', steps = 10000001, x = 0, y = 0", "position: it is at ("),
        ("steps = 10000001, x = x + 2", "position: it is at ("),
        ("steps = 10000001, radius = radius - 1", "radius: "),
        ("steps = 10000001, radius = radius + 2", "radius: "),
        ("steps = 10000001, vertices = vertices - 1", "vertices: "),
        ("steps = 100000000", "vertices: "),
        ("steps = 10000001, vertices = NULL", "vertices: "),
        ("steps = 10000001, reason = 'tired'", "reason: "),
    ],
)
def test_an_end_too_deep_to_recheck_fails_if_it_cannot_be_true(setting, fault):
    keep_only("1042015")
    change(f"UPDATE worms SET {setting}")
    assert the_fault().startswith(f"worm 1042015: {fault}")


def split_104202(*branches):
    """Make up a decision past the steps that are rechecked."""
    keep_only("104202")
    for turn, step, situation in branches:
        rule = f"104202{turn}"
        change(f"""
            INSERT INTO worms SELECT '{rule}', fate, steps + 10, 7, x, y, shape, vertices, radius,
                gardner, reason, proof_tried, run_id, kind, period, shift_x, shift_y, sides,
                symmetry FROM worms WHERE rule = '104202';
            INSERT INTO paths SELECT '{rule}', steps, whole, packed FROM paths
                WHERE rule = '104202';
            INSERT INTO decisions SELECT '{rule}', number, step, situation, turn FROM decisions
                WHERE rule = '104202' UNION SELECT '{rule}', 7, {step}, {situation}, {turn};
        """)
    change("".join(f"DELETE FROM {table} WHERE rule = '104202';" for table in TABLES))


@pytest.mark.parametrize(
    ("step", "situation", "fault"),
    [
        (10**7 + 1, 0b111110, "no worm has a choice"),
        (10**7 + 1, 0b110010, "no worm has a choice"),  # with no tail
        (10**7 + 1, 0b001000, "repeats a situation"),
        (10**7 + 1, 0b111001, "takes an eaten edge"),
        (10**7 + 1, 0b101000, "two returns to the origin"),
        (10**7 + 10, 0b111010, "not before the last step"),
    ],
)
def test_a_decision_too_deep_to_recheck_fails_if_it_cannot_be_true(step, situation, fault):
    split_104202((0, step, situation))
    assert fault in the_fault()


def test_branches_must_agree_on_their_split():
    split_104202((0, 10**7 + 1, 0b111010), (2, 10**7 + 2, 0b111010))
    change("UPDATE worms SET gardner = '1a2c3aaca4b' WHERE rule = '1042022'")
    assert the_fault() == "worm 1042022: decisions: a worm that starts alike has another number 7"


@pytest.mark.parametrize("table", ["certificates", "paths", "decisions"])
def test_a_row_of_no_worm_fails(table):
    keep_only("215", "2015")
    change("".join(f"DELETE FROM {t} WHERE rule = '215';" for t in TABLES if t != table))
    assert the_fault() == f"orphan: {table} has a row for 215, which is no stored worm"


@pytest.mark.parametrize(
    "edit",
    [
        *(f"worms SET steps = {value}" for value in ["'many'", "9.9", "9.0", "'9'", "x'39'"]),
        "worms SET x = x + 0.5",
        "decisions SET step = step + 0.5",
        "decisions SET situation = 'odd'",
    ],
)
def test_anything_but_a_whole_number_fails(cap_10, edit):
    shutil.copy(cap_10, "wormery.db")
    change(f"UPDATE {edit}")
    assert "wrong type" in call("verify", status=1).stderr


@pytest.mark.parametrize(
    ("rules", "gap"),
    [("200", "no rule starts with 200;"), ("2%", "no rule starts with 2;"), ("%", "there are no")],
)
def test_a_gap_fails(cap_10, rules, gap):
    shutil.copy(cap_10, "wormery.db")
    change("".join(f"DELETE FROM {table} WHERE rule LIKE '{rules}';" for table in TABLES))
    (found,) = failures()
    assert found.startswith(f"gap: {gap}")


def test_an_overlap_fails(cap_10):
    shutil.copy(cap_10, "wormery.db")
    wormery("search", "--max-steps", 2, "--workers", 1, "--db", "2.db")
    copies = (f"INSERT INTO {t} SELECT * FROM shallow.{t} WHERE rule = '2';" for t in TABLES)
    change("ATTACH '2.db' AS shallow;" + "".join(copies))
    found = failures()
    assert "overlap: 2 is a prefix of 200" in found
    assert all(line.startswith("overlap: 2 is a prefix of 2") for line in found)


def test_a_mirror_image_is_an_overlap(cap_10):
    shutil.copy(cap_10, "wormery.db")
    change("UPDATE worms SET rule = '400' WHERE rule = '200'")
    assert "overlap: 400 is the mirror image of another branch" in failures()
