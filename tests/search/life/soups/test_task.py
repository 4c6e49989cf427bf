import statistics
from collections import Counter
from dataclasses import replace

import pytest

from tests.soups import REF, reference, result
from wormery.search.life import engine
from wormery.search.life.results import CAPPED, UNKNOWN
from wormery.search.life.running import settling
from wormery.search.life.running.back_ends import Cpu
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.task import Soup, SoupTask, tally_of
from wormery.search.pools.task import Context


def census_of(row):
    return {pair.split(":")[0]: int(pair.split(":")[1]) for pair in row[7].split()}


def test_rows_match_the_reference():
    rows = [(*row[1:2], *map(str, row[3:6]), row[7]) for row in result(0, 500).rows]
    columns = "seed", "lifespan", "population_0", "final_population", "census"
    assert rows == [tuple(map(row.get, columns)) for row in reference("soups")]


@pytest.mark.parametrize("at_once", [37, 1000])
def test_the_tally_and_the_notable_rows_follow_from_all_the_rows(at_once, monkeypatch):
    rows = result(100, 700).rows
    monkeypatch.setattr(settling, "SOUPS_AT_ONCE", at_once)
    notable = SoupTask(REF, range(100, 700), listed=False, back_end=Cpu()).run(Context())
    tally = notable.tally

    assert tally.fates == Counter(row[2] for row in rows)
    assert tally.lifespans == Counter(row[3] for row in rows)
    assert tally.census == sum((Counter(census_of(row)) for row in rows), Counter())
    assert tally.longest == [(row[0], row[3]) for row in sorted(rows, key=lambda r: -r[3])[:100]]
    assert tally.populations == Counter(row[5] for row in rows)
    assert tally.periods == Counter(row[6] for row in rows)
    assert tally.dying == [
        (row[0], row[3]) for row in sorted(rows, key=lambda r: -r[3]) if not row[5]
    ]
    assert tally.largest == [(row[0], row[5]) for row in sorted(rows, key=lambda r: -r[5])[:100]]
    assert replace(tally, seconds=0) == tally_of(map(Soup._make, rows))
    assert tally.samples == {
        code: [row[0] for row in rows if code in census_of(row)][:3] for code in tally.census
    }
    assert notable.rows == [row for row in rows if row[0] in tally.notable()]
    assert 100 < len(notable.rows) < 300


def test_a_stopped_task_returns_the_soups_it_finished(monkeypatch):
    class StopsAfterAWhile(Context):
        done = 0

        def report(self, done, note=""):
            self.done = done

        def stopping(self):
            return self.done >= 20

    expected = result(5, 25).rows
    monkeypatch.setattr(settling, "SOUPS_AT_ONCE", 10)
    partial = SoupTask(REF, range(5, 500), listed=True, back_end=Cpu()).run(StopsAfterAWhile())
    assert (partial.done, partial.rows) == ([range(5, 25)], expected)


def test_a_stop_during_a_slow_soup_keeps_the_soups_before_it():
    class StopsInTheFourthSoup(Context):
        reports_of_three = 0

        def report(self, done, note=""):
            self.reports_of_three += done == 3

        def stopping(self):
            return self.reports_of_three > 500

    family = Family("z", rows=65, cols=5, density=0.4, board="torus")
    partial = SoupTask(family, range(4), listed=True, back_end=Cpu()).run(StopsInTheFourthSoup())
    assert (partial.done, partial.rows) == ([range(3)], result(0, 3, "all", family).rows)


def test_a_switch_engine_has_a_census_and_no_lifespan():
    grown = result(107460, 107461, "notable", Family("agg-"))
    [(_, seed, fate, lifespan, _, population, period, census, _, _)] = grown.rows
    assert (seed, fate, lifespan, population, period) == ("agg-107460", "grows", None, None, None)
    assert "yl144_1_16_afb5f3db909e60548f086e22ee3353ac:1" in census.split()
    assert not grown.tally.lifespans and not grown.tally.longest


def test_a_capped_soup_always_keeps_its_row(monkeypatch):
    def capping_the_last(*arguments, settle_batch=engine.settle_batch):
        batch = settle_batch(*arguments)
        batch.fates[-1], batch.lifespans[-1] = CAPPED, UNKNOWN
        return batch

    monkeypatch.setattr(settling, "settle_batch", capping_the_last)
    capped = SoupTask(Family(density=0), range(200), listed=False, back_end=Cpu()).run(Context())
    assert [row[0] for row in capped.rows] == [*range(100), 199]
    assert capped.tally.fates == {"died": 199, "capped": 1}


@pytest.mark.parametrize(("board", "mean", "median"), [("plane", 678, 368), ("torus", 210, 164)])
def test_lifespans_are_near_johnstons(board, mean, median):
    family = Family("ref-", rows=20, cols=20, density=0.375, board=board)
    lifespans = list(result(0, 4000, "notable", family).tally.lifespans.elements())
    # Three standard errors of so small a sample, and the 3% by which docs/life.md differs.
    assert statistics.mean(lifespans) == pytest.approx(mean, rel=0.1)
    assert statistics.median(lifespans) == pytest.approx(median, rel=0.1)


def test_the_ash_of_a_large_torus_has_the_lexicons_density():
    tally = result(0, 12, "notable", Family(rows=400, cols=400, density=0.375, board="torus")).tally
    assert statistics.mean(tally.populations.elements()) / 400**2 == pytest.approx(
        0.0287, abs=0.0007
    )
