"""Each function gives what its command gives."""

import csv
import io
import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from tests.catalogues import default_catalogue, published
from tests.command_line import PATIENCE, call, exports
from tests.servers import require_module
from tests.soups import result, save
from wormery.scripts import api
from wormery.search.errors import BadInput, WormeryError

QUIET = api.BatchOptions(workers=1, quiet=True)
GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
ACORN = "bo$3bo$2o2b3o!"


@pytest.fixture
def pandas():
    require_module("pandas", "ci")
    import pandas

    return pandas


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    path = tmp_path_factory.mktemp("api") / "both.db"
    api.search(path, 1000, options=QUIET)
    api.soups(path, 200, root="ref-", options=QUIET)
    api.soups(path, 30, root="ref-", board="torus", options=QUIET)
    return path


def test_trace_search_and_catalogue():
    assert api.trace("2,0,0").tolist()[:3] == [[1, 0], [1, 1], [0, 0]]
    assert api.trace("0", max_steps=1e3).shape == (1000, 2)
    summary = api.search("mine.db", 100, options=api.BatchOptions(workers=1, quiet=True))
    assert (summary.rules, summary.died) == (373, 131)
    for entry in api.catalogue("mine.db"):
        assert entry.fate == "capped" or entry.steps == int(published()[entry.rule]["steps"])


@pytest.mark.parametrize(("rule", "cap"), [("104015", 1e7), ("1042015", 1e5), ("1252121", "10^30")])
def test_run(rule, cap):
    printed = json.loads(call("run", rule, "--max-steps", cap, "--json").stdout)
    assert asdict(api.run(rule, cap)) == printed


def test_prove():
    proof = api.prove("{2,1,5}")
    assert (proof.rule, proof.description) == ("215", "a highway with period 5 and shift (1, 0)")
    proof.save("215.json")
    assert Path("215.json").read_text() == call("prove", "215", "-o", "-").stdout
    assert json.loads(Path("215.json").read_text()) == json.loads(json.dumps(proof.certificate))
    with pytest.raises(WormeryError, match="dies at step 57"):
        api.prove("104015")


@pytest.mark.parametrize("extension", ["png", "svg", "gif"])
def test_pictures_are_the_commands(extension):
    file = Path(f"command.{extension}")
    call("draw", "104015", "--size", "90x60", "--background", "light", "--no-marks", "-o", file)
    look = {"size": (90, 60), "background": "Light", "marks": False}
    assert api.draw("104015", format=extension, **look).data == file.read_bytes()
    api.draw("104015", f"api.{extension}", **look)
    assert Path(f"api.{extension}").read_bytes() == file.read_bytes()

    call("life", "--seed", "ref-0", "--ash", "--size", 64, "-o", file)
    picture = api.draw_life(api.settle(seed="ref-0"), ash=True, size=64, format=extension)
    assert picture.data == file.read_bytes()
    with pytest.raises(BadInput, match=f"must end in .{extension}"):
        picture.save("picture.jpg")


def test_settle_has_the_keys_of_the_command():
    Path("acorn.rle").write_text(ACORN)
    acorn = api.settle(Path("acorn.rle"))
    assert (acorn.lifespan, acorn.final_population) == (5206, 633)
    assert asdict(acorn) == json.loads(call("life", "acorn.rle", "--json").stdout)
    options = ["--symmetry", "D2_x", "--density", "30%", "--board", "torus"]
    printed = json.loads(call("life", "--seed", "a-1", *options, "--json").stdout)
    assert asdict(api.settle(seed="a-1", symmetry="d2_X", density="30%", board="torus")) == printed
    assert api.settle(acorn.rle(5000)).lifespan == 206


@pytest.mark.parametrize(
    "glider",
    [
        "xq4_153",
        "bo$2bo$3o!",
        ".O.\n..O\nOOO\n",
        GLIDER,
        np.array(GLIDER, bool),
        np.array(GLIDER, float),
        {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)},
        [(-9, -10), (-8, -9), (-10, -8), (-9, -8), (-8, -8), (-8, -8)],
    ],
)
def test_a_pattern_in_any_form(glider):
    assert api.settle(glider).census == {"xq4_153": 1}
    assert api.settle(glider, board="torus", rows=8, cols=8).period == 32


def test_a_matrix_keeps_its_frame_and_its_orientation():
    found = api.settle([[0, 0, 0, 0, 0], [1, 1, 1, 0, 0], [0, 0, 0, 0, 0]], board="bounded")
    assert (found.rows, found.cols, found.rle().splitlines()[-1]) == (3, 5, "$3o!")
    assert api.settle(np.ones((2, 2), bool)).census == {"xs4_33": 1}
    assert api.settle(set()).fate == "died"


def test_soups():
    summary = api.soups("api.db", 300, root="ref-", keep="notable", density=0.4, options=QUIET)
    options = "--root", "ref-", "--keep", "notable", "--density", 0.4, "--workers", 1
    printed = json.loads(call("soups", "--count", 300, *options, "--json").stdout)
    assert exports("api.db") == exports("wormery.db")
    assert (summary.soups, summary.fates) == (300, printed["fates"])
    assert [summary.mean, summary.median] == [printed["lifespan"][k] for k in ("mean", "median")]
    assert summary.longest[0].seed == printed["longest"][0]["seed"]


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("worms", {}, []),
        ("soups", {}, []),
        ("soups", {"object": "Pond", "longest": 3}, ["--object", "pond", "--longest", 3]),
        ("soups", {"seed": "ref-7", "fate": "settled"}, ["--seed", "ref-7", "--fate", "settled"]),
        ("census", {"board": "torus"}, ["--board", "torus"]),
        ("lifespans", {"root": "ref-"}, ["--root", "ref-"]),
    ],
)
def test_a_table_is_its_export(both, name, options, words):
    header, *lines = csv.reader(io.StringIO(call("export", name, *words, "--db", both).stdout))
    rows = api.table(name, both, **options)
    assert lines and all(list(row) == header for row in rows)
    assert [["" if v is None else str(v) for v in row.values()] for row in rows] == lines


def test_frames_have_the_columns_with_numbers_as_numbers(pandas):
    worms = pandas.DataFrame(api.table("worms", default_catalogue(), paths=True)).set_index("rule")
    numeric = set(worms.select_dtypes("number"))
    assert numeric == {
        "steps",
        "decisions",
        "x",
        "y",
        "vertices",
        "radius",
        "period",
        "shift_x",
        "shift_y",
        "sides",
    }
    assert (worms.steps["104015"], worms.path_is_whole.sum()) == (57, 329)
    entries = pandas.DataFrame(api.catalogue(default_catalogue())).set_index("rule")
    assert entries.gardner["1042015"] == "1a2c3caca4a"
    assert entries.gardner.equals(worms.gardner)


def test_a_table_that_lacks_soups_says_so_unasked():
    save("wormery.db", result(0, 600, "notable"))
    program = "from wormery.scripts import api; api.table('soups')"
    noted = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "Only the notable soups" in noted.stderr


def test_importing_loads_nothing_optional_or_slow():
    program = "import sys; from wormery.scripts import api; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"numba", "sqlalchemy", "pandas", "IPython", "PIL", "distributed"}.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: api.run("200", 0), "max_steps: it must be at least 1"),
        (lambda: api.run("200", memory="lots"), "memory: 'lots' is not a size"),
        (lambda: api.run("13"), "tail"),
        (lambda: api.draw("200", "worm.jpg"), "must end in"),
        (lambda: api.draw("200", "missing/worm.png"), "no folder"),
        (lambda: api.draw("200", colour="red"), "colour: 'red' is not one of"),
        (lambda: api.draw("200", size=3000, format="gif"), "A GIF is at most"),
        (lambda: api.settle(ACORN, seed="ref-0"), "not both"),
        (lambda: api.settle("xs4_33\nxp2_7"), "holds several"),
        (lambda: api.settle([[1, 1], [1, 0]]), "ambiguous"),
        (lambda: api.settle([[1, 1, 1], [1]]), "a pattern is"),
        (lambda: api.settle([[0.5, 3]]), "a pattern is"),
        (lambda: api.settle([[1, 2, 3]]), "only 0s and 1s"),
        (lambda: api.settle({(0, 0), (10**6, 0)}), "past the limit"),
        (lambda: api.settle("absent.rle"), "Cannot read absent.rle"),
        (lambda: api.draw_life(api.settle(ACORN), ash=True, generation=1), "not both"),
        (lambda: api.soups(1000), "A database is"),
        (lambda: api.soups(count=10, keep="some"), "keep: 'some' is not one of"),
        (lambda: api.soups(count=10, symmetry="D3"), "unknown symmetry"),
        (
            lambda: api.soups(count=9, options=api.BatchOptions(log_file="wormery.db")),
            "is the data",
        ),
        (lambda: api.BatchOptions(time_limit="5m"), "number of seconds"),
        (lambda: api.table("wrms"), "'worms', 'soups'"),
        (lambda: api.table("worms", fate="died"), "only the options of"),
        (lambda: api.table("census", paths=True), "only the options of"),
        (lambda: api.table("worms"), "no database"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(attempt, cause):
    with pytest.raises(BadInput, match=cause):
        attempt()
    assert list(Path().iterdir()) == []


def test_a_misspelt_option_is_not_ignored():
    with pytest.raises(TypeError, match="symetry"):
        api.settle(seed="ref-0", symetry="D8_1")


def test_a_notebook_shows_progress_and_pictures(tmp_path, monkeypatch):
    require_module("ipykernel", "ci")
    from jupyter_client import KernelManager

    def cell(code):
        shown = []
        reply = client.execute_interactive(code, output_hook=shown.append, timeout=PATIENCE)
        assert reply["content"]["status"] == "ok", reply["content"]
        contents = [message["content"] for message in shown]
        formats = {name for content in contents for name in content.get("data", ())}
        return "".join(content.get("text", "") for content in contents), formats - {"text/plain"}

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    kernel = KernelManager(transport="ipc")
    kernel.start_kernel()
    client = kernel.client()
    try:
        client.start_channels()
        client.wait_for_ready(PATIENCE)
        cell("from wormery.scripts import api")
        assert "\r0 soups [" in cell("api.soups(count=50, options=api.BatchOptions(1))")[0]
        assert cell("api.soups(count=99, options=api.BatchOptions(1, quiet=True))")[0] == ""
        assert cell("api.draw('104015')")[1] == {"image/png"}
        assert cell("api.draw('104015', format='svg')")[1] == {"image/svg+xml"}
        assert cell("api.draw_life(api.settle('xp2_7'), format='gif')")[1] == {"text/html"}
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
