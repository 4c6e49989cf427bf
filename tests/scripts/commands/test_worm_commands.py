import csv
import io
import json
import shutil
import sqlite3
import subprocess
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from tests.catalogues import DATA, default_catalogue
from tests.command_line import COMMAND, call, refused
from tests.search.worms.twin import MOVES, slow_run


def ask(*arguments):
    return call(*arguments, "--db", default_catalogue()).stdout


def listed(*arguments):
    return [line.split()[0] for line in ask("list", *arguments).splitlines()[1:]]


@pytest.mark.parametrize("line", (DATA / "paths.txt").read_text().splitlines())
def test_trace_prints_the_published_paths(line):
    rule, path = line.split(": ")
    assert call("trace", rule).stdout == path + "\n"


def test_trace_joins_its_pieces():
    expected = ",".join(f"({x},0)" for x in range(1, 300_001))
    assert call("trace", "0", "--max-steps", "300,000").stdout == expected + "\n"


def test_trace_of_a_mirror_image_is_mirrored():
    assert call("trace", "4,0,0").stdout.startswith("(1,0),(0,-1),(0,0),(0,1),")


def test_trace_ends_quietly_when_its_reader_does():
    command = [*COMMAND, "trace", "0", "--max-steps", "1e50"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(11) == b"(1,0),(2,0)"
        process.stdout.close()
        assert process.wait() == 0
        assert b"Error" not in process.stderr.read()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["2", "0", "0"], ["200", "died", 9, 3, 0, 0]),
        (["200", "--max-steps", "9"], ["200", "died", 9, 3, 0, 0]),
        (["200", "--max-steps", "3"], ["200", "capped", 3, 1, 0, 0]),
        (["1042022"], ["1042022", "capped", 10**7, 6, 578, -1593]),
        (["0", "--max-steps", "1e30"], ["0", "capped", 10**30, 1, 10**30, 0]),
    ],
)
def test_run(arguments, expected):
    printed = json.loads(call("run", *arguments, "--json").stdout)
    assert (printed.pop("proof") is None) == (expected[0] != "0")
    assert printed == dict(
        zip(["rule", "fate", "steps", "decisions", "x", "y"], expected, strict=True)
    )
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command", [["run"], ["draw", "-o", "a.svg"]])
def test_a_proved_worm_is_said_to_be_and_no_other(command):
    def said(rule):
        return call(*command, rule, "--max-steps", 8).stdout.splitlines()[1:]

    proved = "The worm is proved never to die. It makes a highway with period 5 and shift "
    assert said("215") == [proved + "(1, 0)."]
    assert said("1b2c3aaab4b") == [proved + "(-1, -1)."]
    assert said("4051") == [proved + "(0, 1)."]
    # It dies later; it is open; its rule runs out later; its rule later takes an eaten edge.
    assert said("1042010") == said("1042015") == said("10") == said("100") == []


def test_run_can_do_without_the_proof():
    assert "proved" not in call("run", "215", "--no-proofs").stdout


def test_run_says_how_far_it_got_in_its_time():
    stopped = call("run", "1042015", "--max-steps", "1e100", "--time-limit", "0.01s", "--json")
    printed = json.loads(stopped.stdout)
    assert "time limit" in stopped.stderr
    assert printed == json.loads(
        call("run", "1042015", "--max-steps", printed["steps"], "--json").stdout
    )
    assert (
        "time limit" not in call("run", "1042015", "--max-steps", 99, "--time-limit", "1h").stderr
    )


def test_run_reports_endless_laps_but_not_the_fate_infinite():
    result = call("run", "1044001", "--max-steps", "1e40", "--json")
    assert result.stderr.count("laps that nothing can ever stop") == 1
    assert json.loads(result.stdout)["fate"] == "capped"


@pytest.mark.parametrize("command", ["run", "trace"])
def test_leftover_decisions_get_a_note(command):
    assert "Left over: 1, 5" in call(command, "20015").stderr


@pytest.mark.parametrize("command", [["run"], ["trace"], ["search", "--only"]])
def test_a_rule_that_takes_an_eaten_edge(command):
    message = refused(*command, "111")
    assert "decision 2" in message and "step 6" in message and "0, 2, 4, 5" in message
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command", ["run", "trace", "show"])
def test_a_rule_that_runs_out(command, monkeypatch):
    monkeypatch.setenv("WORMERY_DB", str(default_catalogue()))
    message = refused(command, "10")
    assert "decision 3" in message and "step 10" in message and "1, 4, 5" in message


def test_bad_limits():
    assert "--max-steps" in refused("run", "200", "--max-steps", "0")
    assert "--memory" in refused("search", "--memory", "1M")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command", [["list"], ["show", "200"], ["export", "worms"]])
def test_readers_create_no_database(command):
    assert "wormery search" in refused(*command)
    assert not list(Path().iterdir())


def test_list_filters_and_sorts():
    longest = listed("--fate", "DIED", "--sort", "steps", "--reverse", "--limit", "2")
    assert longest == ["1042010", "1040512"]
    assert listed("--at-most", "12") == ["200", "2104", "244", "2510", "2540"]
    assert listed("--only", "10420", "--at-least", "1e6") == ["1042015", "104202", "104205"]
    assert len(listed("--fate", "died", "--distinct")) == 247


def test_list_filters_by_escape_and_symmetry():
    assert listed("--kind", "Self-Similar") == ["1252121", "1525115"]
    assert listed("--sides", 5) == ["1044012"]
    assert listed("--period", 1, "--period", 148) == ["0", "1541521", "1541525"]
    assert listed("--sort", "period", "--reverse", "--limit", 1) == ["1505115"]
    assert listed("--symmetry", "d3", "--at-most", 9) == ["200", "244"]
    assert "not one of" in refused("list", "--symmetry", "D4")


def test_list_shows_an_escape_and_no_blank_column():
    header, row = ask("list", "--only", "2015").splitlines()
    assert header.split() == ["rule", "fate", "decisions", "gardner", "kind", "period", "shift"]
    assert row.endswith("highway       5  (-1, -1)")


def test_the_json_has_the_values_of_the_export():
    records = list(map(json.loads, ask("list", "--json").splitlines()))
    rows = list(csv.DictReader(io.StringIO(ask("export", "worms"))))
    for record, row in zip(records, rows, strict=True):
        assert record.pop("decision_steps") == list(map(int, row.pop("decision_steps").split()))
        assert {key: "" if value is None else str(value) for key, value in record.items()} == row
    highway, dead = (json.loads(ask("show", rule, "--json")) for rule in ("215", "400"))
    assert {"kind": "highway", "period": 5, "shift_x": 1, "shift_y": 0}.items() <= highway.items()
    assert {"rule": "200", "symmetry": "D3", "same_shape": ["244"]}.items() <= dead.items()


def test_certificates_are_written_to_a_folder():
    call("search", "--only", "200", "--workers", 1)
    assert "No worm" in refused("export", "certificates", "-o", "new/proofs")
    call("search", "--only", "215", "--only", "1202", "--workers", 1)
    Path("file").touch()
    assert "Cannot make" in refused("export", "certificates", "-o", "file/proofs")
    assert not Path("new").exists()
    assert "2 certificates" in call("export", "certificates", "-o", "new/proofs").stdout
    files = sorted(Path("new/proofs").iterdir())
    assert [file.name for file in files] == ["1202.json", "215.json"]
    for file in files:
        assert file.read_text() == call("prove", file.stem, "-o", "-").stdout


@pytest.mark.parametrize("text", ["200", "400", "#373", "1b2c3aaaa4a", "1B2C3CCCC4A"])
def test_show_finds_a_worm_in_any_notation(text):
    facts = {line[:12].strip(): line[12:] for line in ask("show", text).splitlines()}
    expected = {"rule": "200", "Pegg": "{2,0,0}", "Golly": "Worm-200", "Chaffin": "#373"}
    expected |= {"Gardner": "1b2c3aaaa4a", "steps": "9", "same shape": "244"}
    assert expected.items() <= facts.items()


def test_show_finds_a_capped_prefix_and_a_proof():
    assert "104202\n" in ask("show", "1042022")
    assert "highway" in ask("show", "2015")


@pytest.mark.parametrize("command", [["show"], ["list", "--only"]])
@pytest.mark.parametrize(
    ("rule", "note"),
    [
        (
            "1042022",
            "stored as 104202, which has not needed the rest of that rule by step 10,000,000",
        ),
        ("20150", "worm 2015 never needs the end of rule 20150: 0."),
        ("2001", "Left over: 1."),
    ],
)
def test_a_shorter_rule_is_shown_with_a_note(command, rule, note):
    assert note in call(*command, rule, "--db", default_catalogue()).stderr
    assert call(*command, rule[:-1], "--db", default_catalogue()).stderr == ""


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE paths SET packed = x'00ff'",
        "UPDATE paths SET packed = 'text'",
        "UPDATE paths SET packed = substr(packed, 1, length(packed) - 2)",
        f"UPDATE paths SET packed = x'{zlib.compress(bytes([255] * 50_000)).hex()}'",
        "UPDATE paths SET steps = steps + 2",
        "DELETE FROM paths",
        "UPDATE decisions SET situation = 1",
        "DELETE FROM decisions",
        "UPDATE certificates SET packed = x'00ff'",
        f"UPDATE certificates SET packed = x'{zlib.compress(b'{}').hex()}'",
        "UPDATE certificates SET packed = (SELECT packed FROM certificates WHERE rule = '215')",
    ],
    ids=lambda damage: damage[:40],
)
def test_damaged_evidence_is_named(damage):
    shutil.copy(default_catalogue(), "wormery.db")
    with closing(sqlite3.connect("wormery.db")) as connection, connection:
        connection.execute(f"{damage} WHERE rule = '1202'")
    commands = [("show", "1202"), ("sheet", "--only", "1202", "-o", "out.png")]
    if "certificates" not in damage:
        commands.append(("export", "worms", "--paths", "-o", "out.csv"))
    else:
        commands.append(("export", "certificates", "-o", "out.d"))
    for command in commands:
        assert "worm 1202 is damaged" in refused(*command)
    assert not list(Path().glob("out.*"))


def test_export_has_the_stored_figures_and_paths():
    csv.field_size_limit(10**7)
    rows = list(csv.DictReader(io.StringIO(ask("export", "worms", "--paths"))))
    for row in rows:
        assert row["path_is_whole"] == str(row["fate"] == "died").lower()
        assert len(row["path"]) == (int(row["steps"]) if row["fate"] == "died" else 100_000)
        if len(row["path"]) < 3000:
            twin = slow_run(row["rule"], 3000)
            moves = [
                (b[0] - a[0], b[1] - a[1]) for a, b in zip(twin.path, twin.path[1:], strict=False)
            ]
            assert [MOVES["abcdef".index(letter)] for letter in row["path"]] == moves
            assert (int(row["vertices"]), int(row["radius"])) == (len(set(twin.path)), twin.radius)
            assert row["decision_steps"] == " ".join(map(str, twin.decision_steps))
