"""A worker with a GPU gives the CPU's results, whatever the card leaves, and if it fails."""

import math
from collections import namedtuple
from dataclasses import replace

import pytest

from tests.search.life.gpu.cards import StandIn, needs_gpu
from tests.soups import REF, result
from wormery.search.life import engine
from wormery.search.life.exhaustive import known_ends
from wormery.search.life.running.back_ends import Gpu
from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.task import SoupTask
from wormery.search.pools.task import Context

pytest.importorskip("numba_cuda")

from wormery.search.life.gpu import launcher, orders, sharing, worker
from wormery.search.life.gpu.driver import DeviceError
from wormery.search.life.gpu.kernels.layouts import FINAL_POPULATION
from wormery.search.life.gpu.launches import launch

Named = namedtuple("Named", "uuid")


@pytest.fixture(autouse=True)
def _a_new_worker(monkeypatch):
    monkeypatch.setattr(worker, "FEWEST_ADDED_UP", 0)
    monkeypatch.setattr(worker, "QUICK", math.inf)  # so that no size depends on the clock
    monkeypatch.setattr(worker, "SLOW", math.inf)
    engine._workspace.forget(REF.world.rule)
    known_ends._recent.ends_on.cache_clear()
    yield
    worker._kept.shelf.take(None)


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(worker, "free_seat", lambda: (StandIn.card, None, 0))
    monkeypatch.setattr(worker, "Launcher", StandIn)


@pytest.fixture(params=["stand_in", pytest.param("real", marks=needs_gpu)])
def _card(request):
    if request.param == "stand_in":
        request.getfixturevalue("stand_in")


def on_gpu(family, start, stop, context=None, keep="all"):
    """Checks the result against the CPU's, and returns it."""
    found = SoupTask(family, range(start, stop), keep == "all", Gpu(True)).run(context or Context())
    expected = result(start, max((span.stop for span in found.done), default=start), keep, family)
    assert found.rows == expected.rows
    assert replace(found.tally, seconds=0) == replace(expected.tally, seconds=0)
    return found


@pytest.mark.usefixtures("_card")
@pytest.mark.parametrize(
    ("family", "start"),
    [
        (REF, 0),
        (Family("agg-"), 105_000),  # with a switch engine
        (Family("sym-", "D4_x1"), 0),
        (Family("odd-", "C2_2", 5, 40, 0.3), 10**12),
        (Family("strip-", "2x128"), 0),
        (Family(density=0), 0),
    ],
    ids=str,
)
@pytest.mark.parametrize("keep", ["all", "notable"])
def test_soups_end_as_on_the_cpu_and_most_on_the_card(family, start, keep):
    found = on_gpu(family, start, start + 3000, keep=keep)
    assert found.done == [range(start, start + 3000)] and found.on_gpu > 1500


@pytest.mark.usefixtures("_card")
@pytest.mark.parametrize("family", [REF, Family(rows=5, cols=5)], ids=str)
def test_the_card_adds_up_all_but_a_few_soups(family, monkeypatch):
    answers = []
    monkeypatch.setattr(
        worker, "launch", lambda *given: answers.append(launch(*given)) or answers[-1]
    )
    monkeypatch.setattr(worker, "SMALLEST_LAUNCH", 5000)
    on_gpu(family, 0, 10_000, keep="notable")
    assert answers[1].others.fates.total() == 5000 - len(answers[1].places) > 4000


@pytest.mark.usefixtures("stand_in")
def test_a_card_that_gives_a_wrong_result_is_dropped(monkeypatch, caplog):
    def run_wrongly(self, kernel, run=StandIn.run):
        run(self, kernel)
        self.memory.results[: self.memory.order.count, FINAL_POPULATION] += 1

    monkeypatch.setattr(StandIn, "run", run_wrongly)
    assert on_gpu(REF, 0, 2000).on_gpu == 0
    assert "differs from the CPU's" in caplog.text


@pytest.mark.usefixtures("_card")
def test_every_pattern_of_a_size():
    assert on_gpu(EveryPattern(rows=4, cols=5), 0, 1 << 20).on_gpu > 5000


@pytest.mark.usefixtures("_card")
def test_soups_that_run_out_of_fuel_are_finished_on_the_cpu(monkeypatch):
    monkeypatch.setattr(orders, "FUEL", 600)
    assert 300 < on_gpu(REF, 0, 2000).on_gpu < 1200


@pytest.mark.usefixtures("stand_in")
@pytest.mark.parametrize("questions", [1, 2, 40, 400])
@pytest.mark.parametrize("keep", ["all", "notable"])
def test_a_stop_keeps_only_soups_before_the_first_that_is_unfinished(questions, keep):
    class Stops(Context):
        asked = 0

        def stopping(self):
            self.asked += 1
            return self.asked > questions

    assert on_gpu(REF, 7, 100_000, Stops(), keep).tally.fates.total() < 50_000


@pytest.mark.usefixtures("stand_in")
@pytest.mark.parametrize("failing", ["__init__", "run"])
def test_a_card_that_fails_is_reported_once_and_nothing_is_lost(failing, monkeypatch, caplog):
    def fail(*_):
        raise DeviceError("out of memory")

    monkeypatch.setattr(StandIn, failing, fail)
    for _ in range(2):
        found = on_gpu(REF, 0, 600)
        assert (found.done, found.on_gpu) == ([range(600)], 0)
    assert caplog.text.count("out of memory") == 1


def test_every_card_gets_a_worker_before_any_gets_a_second(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(launcher, "usable_cards", lambda: [Named("a"), Named("b")])
    seats = list(iter(launcher.free_seat, None))
    assert [card.uuid for card, _, _ in seats] == ["a", "b"] * sharing.SEATS
    seats[3][1].close()
    assert launcher.free_seat()[::2] == (Named("b"), 1)


def test_workers_take_turns_and_a_stop_ends_the_wait(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with sharing.turn("a", bool) as first, sharing.turn("a", lambda: True) as second:
        assert (first, second) == (True, False)
    with sharing.turn("a", lambda: True) as later:
        assert later
