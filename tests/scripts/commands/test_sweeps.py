import json
import statistics
from itertools import product

import pytest

from tests.command_line import call
from tests.scripts.commands.test_soups import exported
from tests.soups import contents, result, save
from wormery.scripts import api
from wormery.scripts.jobs.soups.job import SoupJob
from wormery.scripts.jobs.soups.sweep import TURN_SHARE, Sweep
from wormery.search.errors import BadInput
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.tally import Tally
from wormery.search.life.soups.task import SoupResult
from wormery.store.database import open_database


def test_a_sweep_is_every_combination_run_alone(location):
    options = "--density", "0.1:0.3:0.1", "--ratio", "20%", "--size", "6x7", "--size", 5
    options += "--symmetry", "C1", "--symmetry", "c2_1"
    shown = call("soups", *options, "--count", 30, "--db", location).stdout
    for symmetry, size, density in product(["C1", "C2_1"], [(6, 7), (5, 5)], [0.1, 0.2, 0.3]):
        family = Family(Family.root, symmetry, *size, density)
        save("alone.db", result(0, 30, "all", family), family=family)
    assert contents(location) == contents("alone.db")

    heading, table, run = shown.split("\n\n")
    assert "12 families" in heading and "board plane" in heading and "360 soups" in run
    header, *lines = map(str.split, table.splitlines())
    assert header[:5] == ["symmetry", "rows", "cols", "density", "soups"]
    rows = exported("families", "--db", location)
    assert [line[:5] for line in lines] == [[row[key] for key in header[:5]] for row in rows]


def test_the_table_of_families_follows_from_the_soups():
    lines = call("soups", "--rule", "Life", "--rule", "B38/S23", "--count", 99, "--json").stdout
    assert [json.loads(line)["rule"] for line in lines.splitlines()] == ["B3/S23", "B38/S23"]
    for row in exported("families"):
        lifespans = [int(soup["lifespan"]) for soup in exported("soups", "--rule", row["rule"])]
        assert [
            float(row[key]) for key in ("soups", "mean", "standard_error", "median", "longest")
        ] == pytest.approx(
            [
                99,
                statistics.mean(lifespans),
                statistics.stdev(lifespans) / 99**0.5,
                statistics.median(lifespans),
                max(lifespans),
            ]
        )


def test_families_stay_level_however_their_speeds_and_starts_differ():
    speeds = {Family(density=0.1): 200_000, Family(density=0.2): 20_000, Family(density=0.3): 2000}
    save("test.db", result(0, 600, "notable", Family(density=0.1)), family=Family(density=0.1))
    done = dict.fromkeys(speeds, 0)
    with open_database("test.db", create=True) as database:
        sweep = Sweep([SoupJob(database, family, None, "notable") for family in speeds])
        sweep.start()
        flying = [sweep.next_task(), sweep.next_task()]
        while min(done.values()) < 200_000:
            task = flying.pop(0)
            tally = Tally(seconds=len(task.numbers) / speeds[task.source])
            sweep.accept(task, SoupResult([task.numbers], tally, [], False))
            done[task.source] = task.numbers.stop
            flying.append(sweep.next_task())
            least = min(done.values())
            assert max(done.values()) - least <= max(1500, 2.1 * TURN_SHARE * least)


def test_sweeps_of_every_pattern_and_from_python():
    found = api.sweep(exhaustive=True, size=["3", "2x3"], board=["torus", "bounded"])
    assert [(each.soups, each.family.board) for each in found] == list(
        product([512, 64], ["torus", "bounded"])
    )
    assert [each.fates["died"] for each in found[:2]] == [386, 362]
    densities = [each.family.density for each in api.sweep(count=2, density="0:1:1/2", rows=4)]
    assert densities == [0, 0.5, 1]
    with pytest.raises(BadInput, match="call `sweep`"):
        api.soups(count=2, density=[0.3, 0.4])
