import json
import os
from pathlib import Path
from typing import get_args

import pytest
from PIL import Image

from tests.command_line import call, refused, wormery
from tests.soups import reference
from wormery.search.life.board import PLANE
from wormery.search.life.limits import explain
from wormery.search.life.results import Limit

R_PENTOMINO = "b2o$2o$bo!"
PATTERNS = Path(__file__).parents[2] / "data" / "patterns"
BLOCK = {"lifespan": 0, "census": {"xs4_33": 1}}
GLIDER = {"lifespan": 0, "census": {"xq4_153": 1}}


def facts(*arguments):
    lines = call("life", *arguments).stdout.split("\n\n")[0].splitlines()
    return {line[:20].strip(): line[20:] for line in lines}


def life(*arguments):
    return json.loads(call("life", *arguments, "--json").stdout)


def assert_matches(found, row):
    census = " ".join(f"{code}:{count}" for code, count in found["census"].items())
    assert [str(found["lifespan"]), str(found["final_population"]), census] == [
        row["lifespan"],
        row["final_population"],
        row["census"],
    ]


def test_a_file_is_reported_with_names():
    Path("r.cells").write_text("!R-pentomino\n.OO\nOO\n.O\n")
    lines = [line.split() for line in call("life", "r.cells").stdout.splitlines()]
    for expected in (
        ["lifespan", "1103"],
        ["final", "population", "116"],
        ["6", "xq4_153", "glider"],
    ):
        assert expected in lines


def test_a_pattern_may_be_typed_or_piped():
    assert life("xp15_4r4z4r4")["census"] == {"xp15_4r4z4r4": 1}
    assert life("6bo$2o$bo3b3o!")["fate"] == "died"
    piped = wormery("life", "-", "--json", input=R_PENTOMINO).stdout
    assert json.loads(piped) == life(R_PENTOMINO) | {"source": "-"}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("frame-glider-8x8.cells --board torus", {**GLIDER, "period": 32, "rows": 8, "cols": 8}),
        (
            "frame-corner-9x9.cells --board bounded --rows 9 --cols 9",
            {"fate": "died", "lifespan": 5},
        ),
        ("zero-header-blinker.rle", {"fate": "died", "lifespan": 2}),
        ("hash-block.txt", BLOCK),
        ("hash-glider.txt", GLIDER),
        ("letters-x.rle", BLOCK),
        ("block.mc", BLOCK),
        ("block.mcl", BLOCK),
        ("glider.rle.gz", GLIDER),
        ("count-before-end-1.rle", GLIDER),
        ("big-header-torus.rle", {**GLIDER, "board": "torus", "period": 40}),
        ("history-plain.rle", {"lifespan": 1103, "final_population": 116}),
        ("wide-blocks.rle", {"lifespan": 0, "census": {"xs4_33": 2}}),
    ],
    ids=lambda value: value.split()[0] if isinstance(value, str) else "",
)
def test_files_as_people_save_them(command, expected):
    name, *options = command.split()
    found = life(PATTERNS / name, *options)
    assert {key: found[key] for key in expected} == expected


def test_every_pattern_of_a_file_is_reported():
    Path("two.rle").write_text(f"{R_PENTOMINO}\nx = 3, y = 1, rule = B3/S23:T5,6\n3o! The end.\n")
    found = map(json.loads, call("life", "two.rle", "--json").stdout.splitlines())
    assert [(one["source"], one["line"], one["board"], one["lifespan"]) for one in found] == [
        ("two.rle", 1, "plane", 1103),
        ("two.rle", 2, "torus", 0),
    ]
    sources = [line for line in call("life", "two.rle").stdout.splitlines() if "source" in line]
    assert [line[20:] for line in sources] == ["two.rle, line 1", "two.rle, line 2"]


def test_closed_standard_input_is_refused():
    closed = wormery("life", "-", status=2, preexec_fn=lambda: os.close(0))
    assert "Cannot read standard input: it is closed." in closed.stderr


def test_the_report_says_what_was_run():
    assert facts("--seed", "ref-0").items() >= {
        ("soup", "16 rows, 16 columns, density 0.5"),
        ("symmetry", "C1"),
        ("board", "plane"),
    }
    assert facts("3o!").items() >= {("symmetry", "none added"), ("board", "plane")}
    setting = {"symmetry": "D2_+2", "rows": 3, "cols": 5, "density": 0.25, "board": "torus"}
    options = ["--seed=ref-0", *(f"--{name}={value}" for name, value in setting.items())]
    assert life(*options).items() >= setting.items()
    assert facts(*options).items() >= {("symmetry", "D2_+2"), ("board", "torus, 6 rows, 5 columns")}


def test_a_capped_pattern_names_the_limit_that_it_met():
    at_the_edge = "2o31992bo$2o31994bo$31993b2o2b3o!"
    assert life(at_the_edge)["limit"] == "edge"
    assert facts(at_the_edge)["fate"].startswith("capped (it reached the edge of the plane")
    on_a_torus = facts("xq4_153", "--board", "torus", "--rows", 200, "--cols", 201)["fate"]
    assert "131,072 generations to reach its cycle" in on_a_torus
    blamed = [limit for limit in get_args(Limit) if "generations" in explain(limit, PLANE)]
    assert blamed == ["generations"]


def test_seeds_give_the_reference_soups():
    assert_matches(life("--seed", "ref-0"), reference("soups")[0])
    for row in reference("symmetries"):
        assert_matches(life("--seed", row["seed"], "--symmetry", row["symmetry"]), row)


def test_a_switch_engine_has_no_lifespan_and_no_ash():
    found = life("--seed", "agg-107460")
    assert (found["fate"], found["lifespan"]) == ("grows", None)
    assert "no ash" in refused("life", "--seed", "agg-107460", "--ash", "-o", "ash.png")


def test_a_random_soup_can_be_had_again_from_its_seed():
    options = "--rows", 4, "--cols", 5, "--ratio", "30%", "--board", "torus"
    found = life(*options)
    assert life("--seed", found["seed"], *options) == found


def test_a_pattern_can_be_put_on_a_finite_board():
    assert life("xq4_153", "--board", "torus", "--rows", 8, "--cols", 8)["period"] == 32
    assert life("x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!")["period"] == 32
    assert life("xq4_153", "--board", "bounded", "--rows", 8, "--cols", 8)["census"] == {
        "xs4_33": 1
    }


def test_the_pattern_or_its_ash_can_be_saved():
    call("life", "--seed", "ref-1", "-o", "soup.rle")
    call("life", "soup.rle", "--ash", "-o", "ash.rle")
    assert [life(name)["lifespan"] for name in ("soup.rle", "ash.rle")] == [66, 0]
    call("life", "soup.rle", "--ash", "-o", "ash.png", "--size", "90x60")
    call("life", "soup.rle", "-o", "soup.gif", "--size", 64)
    with Image.open("ash.png") as still, Image.open("soup.gif") as animation:
        assert still.size == (90, 60)
        assert animation.n_frames > 30


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["high.rle"], "high.rle, line 2: the rule 'B03/S23' has B0"),
        ([PATTERNS / "bits-block.txt"], "ambiguous: for coordinates, make #Life 1.06"),
        (["3o!\n4o!", "-o", "a.png"], "-o saves one pattern, and the argument holds several"),
        (["3o!\n4o!", "--watch"], "the second starts on line 2"),
        (["missing.rle"], "Cannot read missing.rle"),
        (["empty"], "The folder empty has no files"),
        (["good.rle", "3o!", "-o", "a.png"], "one pattern, and the argument holds a second"),
        (["3o!", "--json", "--csv"], "not both"),
        (["--seed", "3x3-512-torus"], "must be below 512"),
        (["--seed", "3x3-5-torus", "--board", "plane"], "leave out --board"),
        (["999999999999o!"], "past the limit"),
        (["3o!", "--seed", "ref-0"], "not both"),
        (["3o!", "--rows", "9"], "--board"),
        (["3o!", "--density", "0.3"], "describe a soup"),
        (["3o!", "--board", "torus", "--cols", "2"], "outside the board"),
        (["3o!", "--ash"], "add -o"),
        (["3o!", "-o", "picture.bmp"], "picture.bmp"),
        (["good.rle", "-o", "good.rle"], "being read"),
        (["--watch", "--json"], "only animates"),
        (["--watch", "--rows", "999999999"], "at most 2,048"),
        (["--seed", "a\nb"], "cannot be printed"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    Path("high.rle").write_text("#N replicator\nx = 3, y = 1, rule = B03/S23\n3o!")
    Path("good.rle").write_text("3o!")
    Path("empty").mkdir()
    assert cause in refused("life", *arguments)


def test_a_single_object_is_described():
    assert (
        "object              pentadecathlon (oscillator of period 15)"
        in call("life", "PentaDecathlon").stdout
    )
    assert (
        "speed               c/4 diagonal, heading south-east" in call("life", "bo$2bo$3o!").stdout
    )
    found = json.loads(
        call("life", "LWSS", "--board", "torus", "--rows", 9, "--cols", 9, "--json").stdout
    )
    assert (found["name"], found["speed"]) == ("lightweight spaceship", "c/2 orthogonal")
    assert json.loads(call("life", "bomber", "--json").stdout)["rule"] == "B36/S23"
    assert json.loads(call("life", "b2o$2o$bo!", "--json").stdout)["apgcode"] is None
    assert "Did you mean 'pulsar'?" in refused("life", "pulser")


def test_a_file_keeps_its_rule_and_a_dash_prints_rle():
    printed = call("life", "3o$bo!", "--rule", "tlife", "--generation", 5, "-o", "-").stdout
    assert printed == "#C generation 5\nx = 3, y = 2, rule = B3/S2-i34q\n3o$bo!\n"
    Path("t.rle").write_text(printed)
    for same in (), ("--rule", "b3s2-i34q"):
        assert json.loads(call("life", "t.rle", *same, "--json").stdout)["census"] == {"xq5_27": 1}
    assert "rule is B3/S2-i34q, but --rule is B3/S23" in refused("life", "t.rle", "--rule", "Life")
    assert "leave out --json" in refused("life", "t.rle", "--json", "-o", "-")
