"""`life` on many patterns, and `soups --patterns`."""

import csv
import io
import json
import math
import os
import shlex
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from tests.command_line import call, exports, wormery
from tests.scripts.commands.test_soups import exported
from tests.soups import reference, save
from wormery.scripts import api
from wormery.scripts.jobs.patterns.collecting import store_members
from wormery.search.errors import BadInput
from wormery.search.life import engine
from wormery.search.life.board import Board
from wormery.search.life.patterns.files.writing import to_rle
from wormery.search.life.results import Outcome
from wormery.search.life.running.back_ends import Cpu
from wormery.search.life.soups.collection import Collection, Member, Members
from wormery.search.life.soups.task import SoupTask
from wormery.search.pools.task import Context
from wormery.store.database import open_database

FILES = {
    "acorn.rle": "#N Acorn\nx = 7, y = 3\nbo$3bo$2o2b3o!\n",
    "deep/r.cells": "!Name: =R\n.OO\nOO\n.O\n",
    "list.txt": "6bo$2o$bo3b3o!\n3o!\n",
    ".hidden": "not a pattern",
}
LIFESPANS = {"Acorn": 5206, "=R": 1103, "list.txt:1": 130, "list.txt:2": 0}


def write(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    return folder


def lines(*arguments, status=0):
    done = call("life", *arguments, "--json", status=status)
    return list(map(json.loads, done.stdout.splitlines())), done.stderr


def stored(location):
    return {row["seed"]: row["lifespan"] for row in api.table("soups", location)}


def test_files_and_folders_are_run_in_order_and_a_bad_one_stops_nothing():
    write("mine", FILES | {"bad.rle": "x = 3, y = 1\n3z!\n"})
    os.mkfifo("mine/pipe")
    found, errors = lines("glider", "missing.rle", "mine", status=2)
    assert [(each["source"], each["line"], each["title"], each["lifespan"]) for each in found] == [
        ("glider", 1, "glider", 0),
        ("mine/acorn.rle", 2, "Acorn", 5206),
        ("mine/deep/r.cells", 2, "=R", 1103),
        ("mine/list.txt", 1, None, 130),
        ("mine/list.txt", 2, None, 0),
    ]
    first, second = (line for line in errors.splitlines() if line.startswith("wormery: "))
    assert "missing.rle" in first and "mine/bad.rle, line 2: unexpected 'z'" in second
    with pytest.raises(BadInput, match=r"bad\.rle"):
        api.settle_all("mine")


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("2o$2o!", "2o$2z!"),
        ("x = 2, y = 2\n2o$2o!", "x = 2, y = 2, rule = B0\n2o$2o!"),
        ("xs4_33", "xs4_y"),
    ],
)
def test_a_bad_pattern_in_a_stream_is_reported_and_the_rest_go_on(good, bad, place):
    patterns = [good, good]
    patterns.insert(place, bad)
    Path("stream").write_text("\n".join(patterns))
    found, errors = lines("stream", status=2)
    assert [each["census"] for each in found] == [{"xs4_33": 1}] * 2
    assert f"stream, line {1 + place * len(good.splitlines())}:" in errors


def test_csv_has_what_json_has_and_no_formula():
    rows = list(csv.DictReader(io.StringIO(call("life", write("mine", FILES), "--csv").stdout)))
    found, _ = lines("mine")
    assert [set(row) for row in rows] == [set(each) for each in found]
    assert [(row["title"], row["lifespan"]) for row in rows[1:3]] == [("'=R", "1103"), ("", "130")]
    assert (rows[3]["census"], rows[3]["name"]) == ("xp2_7:1", "blinker")


def test_a_stream_of_all_sorts_gives_what_each_gives_alone():
    chance = np.random.default_rng(5)
    texts = [to_rle(np.argwhere(chance.random(chance.integers(1, 9, 2)) < 0.5)) for _ in range(60)]
    for place, text in enumerate(["3o80$3o!", "x = 3, y = 3, rule = B3/S23:T6,5\nbo$2bo$3o!"] * 3):
        texts.insert(9 * place, text if "x" in text else f"x = 3, y = 81\n{text}")
    texts += [f"x = 0, y = 0\n{row['rle']}" for row in reference("methuselahs")[:8]]
    piped = wormery("life", "-", "--json", input="\n".join(texts)).stdout.splitlines()
    unplaced = {"source": None, "line": None}
    assert [json.loads(line) | unplaced for line in piped] == [
        asdict(api.settle(text)) | unplaced for text in texts
    ]


def test_a_collection_counts_each_pattern_once_however_it_changes(location):
    command = "soups", "--patterns", write("mine", FILES), "--db", location
    assert "collection 'mine', plane\n4 soups" in call(*command).stdout
    assert "added no soups" in call(*command).stdout
    assert stored(location) == LIFESPANS

    Path("mine/list.txt").rename("mine/a.txt")
    write("mine", {"acorn.rle": "#N Acorn\n2o$2o!", "copy.rle": "3$4b3o!", "z.rle": "3z!"})
    again = call(*command, status=2)
    assert "z.rle, line 1" in again.stderr and "as copy.rle:1 has those of a.txt:2" in again.stderr
    assert stored(location) == LIFESPANS | {"Acorn (2)": 0}
    [row] = exported("soups", "--patterns", "mine/", "--seed", "Acorn", "--db", location)
    assert (row["source"], row["rle"], row["rows"]) == ("acorn.rle:2", "bo$3bo$2o2b3o!", "")
    assert api.table("census", location, patterns="mine")[0]["samples"].startswith("Acorn =R")


def test_a_stored_pattern_comes_back_on_its_board_and_in_its_rule():
    files = {
        "a.rle": "x = 3, y = 3, rule = B3/S23:P9,8\nbo$2bo$3o!",
        "b.rle": "bomber",
        "c": "x = 0, y = 0\n!",
    }
    write("mine", files)
    summaries = call("soups", "--patterns", "mine", "--root", "-it's", "--json").stdout.splitlines()
    Path("mine").rename("moved")
    assert len(summaries) == 3
    for figures in map(json.loads, summaries):
        [soup] = figures["longest"]
        saved = call(*shlex.split(soup["replay"])[1:]).stdout.split()
        again = [api.settle(Path(path)) for path in saved]
        assert [(each.lifespan, each.rule, each.board) for each in again] == [
            (soup["lifespan"], figures["rule"], figures["board"])
        ]


def test_collections_merge_by_cells_and_not_by_number(location):
    names = list(FILES)
    api.soups(location, patterns=write("a/mine", {name: FILES[name] for name in names[:2]}))
    api.soups("other.db", patterns=write("b/mine", {name: FILES[name] for name in names[1:]}))
    api.soups("whole.db", patterns=write("mine", FILES))
    for _ in range(2):
        call("merge", "other.db", "--db", location)
        assert exports(location, "periods", "families") == exports(
            "whole.db", "periods", "families"
        )


def test_a_period_past_64_bits_is_stored_as_0_and_given_whole(location, monkeypatch):
    periods = [2**31 - 1, 2**19 - 1, 2**17 - 1]
    census = {f"ov_p{period}": 1 for period in sorted(periods, key=str)}
    stamps = Outcome("settled", 0, 9, 9, math.prod(periods), census)
    monkeypatch.setattr(engine, "settle", lambda *_: stamps)
    assert [each.period for each in api.settle_all(["o99bo!", "o98bo!"])] == [stamps.period] * 2

    family, member = Collection.on(Board(), "stamps"), Member("all", "a.rle:1", "o99bo!")
    with open_database(location, create=True) as database:
        store_members(database, {family: [member]})
    task = SoupTask(Members(family, 0, (member,)), range(1), True, Cpu())
    save(location, task.run(Context()), family=family)
    assert [api.table(name, location)[0]["period"] for name in ("soups", "periods")] == [
        stamps.period,
        0,
    ]
