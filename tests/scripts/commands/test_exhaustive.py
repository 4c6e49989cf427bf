import json
import shlex
from collections import Counter
from pathlib import Path

import pytest

from tests.command_line import call, refused
from tests.scripts.commands.test_soups import exported
from tests.soups import contents, result, save
from wormery.scripts import api
from wormery.search.life.patterns.cells import shape_of
from wormery.search.life.soups.every_pattern import EveryPattern

TORUS = EveryPattern(rows=4, cols=4, board="torus")
OPTIONS = "--exhaustive", "--rows", 4, "--cols", 4, "--board", "torus"


def status(*arguments):
    return json.loads(call("status", "--json", *arguments).stdout)


def test_a_run_is_exact_and_is_done_once(location):
    assert (
        "65,536 soups: 16,420 settled, 49,116 died"
        in call("soups", *OPTIONS, "--db", location).stdout
    )
    assert "added no soups" in call("soups", *OPTIONS, "--db", location).stdout
    save("whole.db", result(0, TORUS.size, "notable", TORUS), family=TORUS)
    assert contents(location) == contents("whole.db")
    [row] = exported("families", "--exhaustive", "--size", 4, "--db", location)
    assert [row[key] for key in ("kind", "density", "standard_error", "longest")] == [
        "exhaustive",
        "",
        "0.0",
        "9",
    ]
    periods = {row["period"]: row["count"] for row in exported("periods", "--db", location)}
    assert periods == {"1": "56328", "2": "3896", "4": "64", "8": "5248"}


@pytest.mark.parametrize(
    "options", [["--size", "3x4"], ["--size", "4x3", "--board", "bounded", "--rule", "HighLife"]]
)
def test_seeds_replay_and_the_longest_have_no_mirror_images(options):
    figures = json.loads(call("soups", "--exhaustive", *options, "--json").stdout)
    for soup in figures["longest"] + figures["longest_dying"] + figures["largest_ashes"]:
        replayed = json.loads(call(*shlex.split(soup["replay"])[1:], "--json").stdout)
        assert {
            key: replayed[key] for key in ("seed", "lifespan", "final_population")
        }.items() < soup.items()
    [path] = call("export", "soups", "--longest", 1, "--rle", "best").stdout.split()
    assert api.settle(Path(path)).lifespan == figures["longest"][0]["lifespan"]
    if "--board" not in options:
        best = exported("soups", "--longest", 100)
        assert len({shape_of(api.settle(row["rle"])._start.cells) for row in best}) == 100


def test_a_part_says_how_much_is_done_and_a_later_run_does_the_rest():
    part = result(0, 300, "notable", TORUS)
    save("wormery.db", part, family=TORUS)
    done = part.tally.fates.total()
    [found] = status()["soups"]
    assert (found["soups"], found["missing"], found["share"]) == (done, 65536 - done, done / 65536)
    assert found["worker_seconds_left"] == pytest.approx(part.tally.seconds * (65536 / done - 1))
    assert "time left" in call("status").stdout
    assert "no fair sample" in call("soups", "--summary", "--exhaustive").stdout
    assert exported("families")[0]["standard_error"] == ""

    call("soups", *OPTIONS)
    assert (status()["runs"][0]["total"], status()["runs"][0]["left"]) == (65536 - done, 0)
    assert status()["soups"][0]["share"] == 1


def test_the_advice_gives_every_class_a_row_and_its_weight():
    save(
        "wormery.db",
        result(0, 300, "all", TORUS),
        result(300, 65536, "notable", TORUS),
        family=TORUS,
    )
    advice = refused("export", "soups", "--fate", "died")
    call(*shlex.split(advice.partition("--db: wormery")[2]))
    assert status()["runs"][0]["left"] == 0
    weights = Counter()
    for row in exported("soups"):
        weights[row["fate"]] += int(row["weight"])
    assert (len(exported("soups")), weights) == (805, {"died": 49_116, "settled": 16_420})


def test_a_merge_fills_holes_with_the_right_weights(location):
    save(
        location,
        result(0, 200, "notable", TORUS),
        result(5000, 65536, "notable", TORUS),
        family=TORUS,
    )
    save("other.db", result(0, 5000, "notable", TORUS), family=TORUS)
    call("merge", "other.db", "--db", location)
    save("whole.db", result(0, TORUS.size, "notable", TORUS), family=TORUS)
    assert contents(location) == contents("whole.db")


def test_it_is_kept_apart_from_random_soups_of_the_same_size():
    random = api.soups(count=5, root="", rows=3, cols=3, density=0)
    every = api.soups(exhaustive=True, rows=3, cols=3)
    assert (random.soups, every.soups, every.mean) == (5, 512, 30_651 / 512)
    assert [row["kind"] for row in api.table("families")] == ["random", "exhaustive"]
    assert [row["soups"] for row in api.table("families", exhaustive=True)] == [512]
