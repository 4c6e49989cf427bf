"""What `coq` does around the proofs, with a stand-in for coqc. test_formal.py uses the real one."""

import json
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.catalogues import default_catalogue
from tests.certificates import certificate_of
from tests.command_line import call, is_gone, refused, start, wait_until


@pytest.fixture(autouse=True)
def coqc(tmp_path, monkeypatch):
    def install(script):
        (tmp_path / "bin/coqc").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin/coqc").chmod(0o755)

    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    install("true")
    return install


def saved(name="215.json", **changes):
    Path(name).write_text(json.dumps(certificate_of("215") | changes))
    return name


def test_files_become_theorems_once_each():
    printed = call("coq", saved(), saved("copy.json"), "-o", "new/out").stdout
    assert "Worms that never die: 1\n" in printed and "Every rule" not in printed
    assert "never_dies [2; 1; 5]." in Path("new/out/Rule215.v").read_text()
    assert "Rule215.v\nCatalogue.v\n" in Path("new/out/_CoqProject").read_text()


def test_the_whole_catalogue_is_stated():
    assert call("coq", "--db", default_catalogue()).stdout.splitlines()[1:4] == [
        "Worms that never die: 75",
        "Worms that die at their stored steps: 329",
        "Prefixes alive at step 1,000,000: 7",
    ]


def test_a_database_with_gaps_gets_no_theorem_about_the_tree():
    call("search", "--only", "20", "--max-steps", 100)
    assert "Not shown: that no rule is left out" in call("coq", "-o", "out").stdout
    assert "is_catalogue" not in Path("out/Catalogue.v").read_text()


def test_bad_input_is_refused():
    Path("full").mkdir()
    Path("full/Worm.v").write_text("mine")
    assert "not a new or empty folder" in refused("coq", saved(), "-o", "full")
    assert "not a new or empty folder" in refused("coq", saved(), "-o", "full/Worm.v")
    assert Path("full/Worm.v").read_text() == "mine"
    assert "not both" in refused("coq", saved(), "--db", "some.db")
    reordered = saved("other.json", cells=certificate_of("215")["cells"][::-1])
    assert "second certificate for worm 215" in refused("coq", saved(), reordered)
    assert "bad.json: rejected" in call("coq", saved("bad.json", rule="200"), status=1).stderr


def test_a_proved_worm_with_no_certificate_is_an_error():
    with closing(sqlite3.connect(shutil.copy(default_catalogue(), "wormery.db"))) as db, db:
        db.execute("DELETE FROM certificates WHERE rule = '0'")
    assert "worm 0 is damaged" in refused("coq")


def test_a_missing_coq_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "apt install coq" in refused("coq", saved())


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo 'Error: no' >&2; exit 1", "Coq refuses Worm.v: Error: no"),
        ("kill -9 $$", "killed by signal 9"),
    ],
)
def test_a_failure_of_coq_claims_nothing(coqc, script, message):
    coqc(script)
    result = call("coq", saved(), "--workers", 1, status=1)
    assert message in result.stderr and not result.stdout


def test_a_stop_ends_coq_and_leaves_no_files(coqc, tmp_path, monkeypatch):
    Path("temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    coqc(f"echo $$ >> {tmp_path}/pids; exec sleep 600")
    Path("pids").touch()
    with start("coq", saved(), "--workers", 2) as process:
        wait_until(lambda: Path("pids").read_text().count("\n") == 2)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 128 + signal.SIGTERM
    assert all(is_gone(int(pid)) for pid in Path("pids").read_text().split())
    assert not os.listdir("temporary")
