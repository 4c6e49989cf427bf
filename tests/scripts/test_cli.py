import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import command_reference
from tests.command_line import COMMAND, call, refused, start, wormery
from wormery.scripts import cli
from wormery.store.database import open_database

ROOT = Path(__file__).parents[2]
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"


@pytest.fixture
def _database():
    with open_database("wormery.db", create=True):
        pass


def test_the_command_reference_is_current():
    assert command_reference.PAGE.read_text() == command_reference.reference(), (
        "Run: python -m tests.command_reference"
    )


def test_every_command_is_listed():
    modules = {path.stem for path in (ROOT / "scripts/commands").glob("[a-z]*.py")}
    assert modules == set(cli.COMMANDS)


def test_help_imports_nothing_heavy():
    arguments = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    imported = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr.split()
    assert "click" in imported
    assert {"numpy", "numba", "sqlalchemy", "tqdm"}.isdisjoint(imported)


@pytest.mark.parametrize("job", ["search", "soups"])
@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--workers", "0", "at least 1"),
        ("--workers", "1e6", "at most"),
        ("--time-limit", "soon", "not a duration"),
        ("--log-file", "missing/log", "no folder"),
        ("--log-file", "wormery.db", "is the database"),
        ("--scheduler", "no address", "scheduler"),
        ("--wrokers", "2", "--workers"),
    ],
)
def test_a_bad_option_is_refused_with_nothing_written(job, option, value, cause):
    assert cause in refused(job, option, value)
    assert os.listdir() == []


def test_a_missing_dask_is_named_with_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[cluster]"' in refused("soups", "--scheduler", "127.0.0.1:1")


def test_a_mistyped_command_gets_a_suggestion():
    assert "search" in refused("serach")


def test_the_environment_may_name_the_database(_database, monkeypatch):
    monkeypatch.setenv("WORMERY_DB", "elsewhere.db")
    assert "elsewhere.db" in refused("status")
    call("status", "--db", "wormery.db")


def test_output_ends_quietly_when_its_reader_leaves(_database):
    with start("query", ENDLESS, "--format", "csv") as process:
        assert process.stdout.readline() == "i\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


@pytest.mark.parametrize("number", [2, 15], ids=["SIGINT", "SIGTERM"])
def test_a_signal_ends_a_query_that_finds_no_more_rows(_database, number):
    sql = f"{ENDLESS} WHERE i < 4"
    process = start("query", sql, "--format", "csv", env={**os.environ, "PYTHONUNBUFFERED": "1"})
    assert [process.stdout.readline() for _ in range(3)] == ["i\n", "1\n", "2\n"]
    process.send_signal(number)
    assert (process.communicate()[1], process.returncode) == ("", 128 + number)


def test_a_full_stdout_is_one_line_of_error(_database):
    with open("/dev/full", "w") as full:
        result = subprocess.run([*COMMAND, "status"], stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (1, b"wormery: No space left on device\n")


def in_a_shell(*arguments, redirect, **options):
    command = ["sh", "-c", f'exec "$@" {redirect}', "sh", *COMMAND, *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.mark.parametrize("command", [["status"], ["export", "worms"], ["query", "SELECT 1"]])
def test_a_closed_stdout_is_one_line_of_error(_database, command):
    result = in_a_shell(*command, redirect=">&-")
    assert result.returncode == 1
    assert result.stderr == "wormery: Cannot print the result: standard output is closed.\n"


def test_a_quiet_job_needs_no_streams():
    assert in_a_shell("soups", "--count", "5", "-q", redirect="<&- >&- 2>&-").returncode == 0
    assert len(call("export", "soups").stdout.splitlines()) == 6


def test_a_terminal_that_lacks_a_letter_gets_an_escape_and_csv_stays_utf8():
    in_latin = {"env": {**os.environ, "PYTHONIOENCODING": "latin-1"}, "encoding": "utf-8"}
    assert r"root '\u03c0'" in wormery("soups", "--root", "π", "--count", 1, **in_latin).stdout
    for command in ["status"], ["query", "SELECT root FROM families"], ["life", "--seed", "π0"]:
        assert r"\u03c0" in wormery(*command, **in_latin).stdout
    for command in ["export", "soups"], ["query", "SELECT seed FROM soups", "--format", "csv"]:
        assert "\nπ0" in wormery(*command, **in_latin).stdout
