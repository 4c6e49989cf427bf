import csv
import io
import json
import shlex
import subprocess
import sys

import pytest

from tests.command_line import call, refused, start, wait_until, wormery
from tests.soups import contents, reference, result, save
from wormery.search.life.soups.family import Family


def exported(*arguments):
    return list(csv.DictReader(io.StringIO(call("export", *arguments).stdout)))


def test_a_run_stores_the_reference_results_once(location):
    command = "soups", "--root", "ref-", "--count", "500", "--workers", 2, "--db", location
    first = wormery(*command).stdout
    columns = "seed", "lifespan", "final_population", "census"
    assert [[row[column] for column in columns] for row in exported("soups", "--db", location)] == [
        [row[column] for column in columns] for row in reference("soups")
    ]
    stored = contents(location)
    assert wormery(*command).stdout.endswith("This run added no soups.\n")
    assert contents(location) == stored

    later = call("soups", "--summary", "--db", location).stdout
    assert first.startswith(later) and "This run: 500 soups" in first
    longest = max(reference("soups"), key=lambda row: int(row["lifespan"]))
    for expected in "500 soups: ", "median", "99%", longest["seed"], "block", "rarest":
        assert expected in later


def test_keeping_notable_soups_gives_the_same_totals():
    quiet = wormery("soups", "--root", "ref-", "--count", 600, "--keep", "notable", "--quiet")
    assert (quiet.stdout, quiet.stderr) == ("", "")
    save("all.db", result(0, 600))
    for what in "census", "lifespans":
        assert exported(what) == exported(what, "--db", "all.db")
    assert len(exported("soups")) == len(result(0, 600, "notable").rows)


def test_with_no_count_it_goes_on_from_where_it_stopped():
    def summary():
        return json.loads(call("soups", "--summary", "--json").stdout)

    save("wormery.db", result(0, 600, "notable"))
    run = start(
        "soups", "--root", "ref-", "--keep", "notable", "--time-limit", "1h", "--workers", 1
    )
    try:
        wait_until(lambda: run.poll() is not None or summary()["soups"] > 600)
    finally:
        run.terminate()
        run.communicate()
    assert run.returncode == 143
    save("undisturbed.db", result(0, summary()["soups"], "notable"))
    assert contents("wormery.db") == contents("undisturbed.db")


def test_a_density_however_written_names_one_family():
    options = "--rows", 6, "--cols", 9, "--board", "Torus", "--count", 40, "--workers", 1
    figures = json.loads(wormery("soups", "--ratio", "37.5%", "--json", *options).stdout)
    assert (figures["density"], figures["board"], figures["run"]["soups"]) == (0.375, "torus", 40)
    for density in "0.375", ".375", "3/8", "37,5 %":
        again = call("soups", "--summary", "--json", "--density", density).stdout
        assert {**json.loads(again), "run": figures["run"]} == figures
    assert "no soups with density 0.5" in refused("soups", "--summary", "--density", "0.5")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--density", "1.5"], "from 0 to 1"),
        (["--ratio", "-10%"], "from 0 to 1"),
        (["--density", "nan"], "not a density"),
        (["--symmetry", "d8_1", "--rows", "10"], "square"),
        (["--symmetry", "D2+1"], "Did you mean D2_+1?"),
        (["--rows", "1e12"], "at most 2,048"),
        (["--count", "1e30"], "at most"),
        (["--summary", "--count", "5"], "runs no soups"),
        (["--density", "0.1:0.9"], "FIRST:LAST:STEP"),
        (["--density", "0:1:0.002", "--rows", "3", "--rows", "4"], "1,002 families"),
        (["--size", "8", "--rows", "8"], "not both"),
        (["--size", "8x8x8"], "not a size"),
        (["--symmetry", "D8_1", "--size", "8", "--size", "8x9"], "square"),
        (["--exhaustive"], "up to 49 cells, and 16x16 has 256"),
        (["--exhaustive", "--size", "3", "--size", "5x10"], "up to 49 cells"),
        (["--exhaustive", "--size", "3", "--count", "5"], "leave out --count"),
        (["--exhaustive", "--root", "a-", "--density", "0.5"], "leave out --density and --root"),
        (["--exhaustive", "--patterns", "3o!"], "not both"),
        (["--patterns", "3o!", "--keep", "notable"], "a row for every pattern"),
        (["--patterns", "3o!", "--count", "1"], "leave out --count"),
        (["--patterns", "missing.rle"], "Cannot read missing.rle"),
        (["--root", "a-", "--root", "b-"], "--root takes one value"),
        (["--summary"], "no database"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(arguments, cause, tmp_path):
    assert cause in refused("soups", *arguments)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("stored", "new"), [("node1", "node11"), ("node11", "node1")])
def test_a_root_that_shares_seeds_with_a_stored_one_is_refused(stored, new):
    for family in Family(stored), Family(f"{new}-1"):
        save("wormery.db", family=family)
    before = contents("wormery.db")
    message = refused("soups", "--root", new, "--count", 1)
    assert "such as node110" in message
    assert contents("wormery.db") == before
    call("soups", *message.split()[-2:], "--count", 1)
    call("soups", "--root", new, "--symmetry", "C2_1", "--count", 1)


def test_a_merge_tells_of_roots_that_share_seeds():
    save("wormery.db", family=Family("node1"))
    save("other.db", family=Family("node11"))
    assert "'node11' and 'node1' share seeds" in call("merge", "other.db").stderr


@pytest.mark.parametrize(
    "family", [Family("sym-", "D8_1"), Family("l_it's ", "C2_2", 7, 9, 1 / 3, "torus")]
)
def test_the_summary_says_how_to_replay_a_seed(family):
    save("wormery.db", result(0, 20, "all", family), family=family)
    longest = json.loads(call("soups", "--summary", "--json").stdout)["longest"]
    assert f"To replay a seed: {longest[0]['replay']}" in call("soups", "--summary").stdout
    for soup in longest:
        replayed = json.loads(call(*shlex.split(soup["replay"])[1:], "--json").stdout)
        assert (replayed["seed"], replayed["lifespan"]) == (soup["seed"], soup["lifespan"])


def test_the_parent_does_without_numba():
    check = "import sys, wormery.scripts.commands.soups; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
