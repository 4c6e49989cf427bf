"""Classes and shared descendants, against published totals and against running every pattern."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.search.life.test_other_rules import RULES, TAME
from tests.search.life.twin import outcomes
from tests.soups import result
from wormery.search.life.board import Board
from wormery.search.life.engine import settle, settle_batch
from wormery.search.life.exhaustive import known_ends
from wormery.search.life.exhaustive.known_ends import KnownEnds
from wormery.search.life.exhaustive.motions import grids_of
from wormery.search.life.rules.rule import LIFE
from wormery.search.life.running.back_ends import Cpu
from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.tally import HISTOGRAMS, Tally
from wormery.search.life.soups.task import Soup, SoupTask
from wormery.search.pools.task import Context

SETTINGS = [
    *((board, rule.name) for board in ("torus", "bounded") for rule in (LIFE, *RULES[1:])),
    *(("plane", rule.name) for rule in (LIFE, TAME[1])),
]


def run_all(board, rows, cols, keep="notable", **options):
    family = EveryPattern(rows=rows, cols=cols, board=board, **options)
    return family, result(0, family.size, keep, family)


def total_of(histogram):
    return sum(value * count for value, count in histogram.items())


@pytest.mark.parametrize(
    ("board", "side", "died", "longest", "mean", "periods"),
    [
        ("torus", 3, 386, 2, 0.916, {1: 512}),
        ("torus", 4, 49_116, 9, 2.861, {1: 56328, 2: 3896, 4: 64, 8: 5248}),
        (
            *("torus", 5, 23_487_902, 51, 7.969),
            {1: 31115032, 2: 1491800, 3: 5600, 4: 733400, 5: 7300, 10: 30500, 20: 170800},
        ),
        ("bounded", 3, 362, 6, 2.531, {1: 510, 2: 2}),
        ("bounded", 4, 33_708, 14, 4.254, {1: 62976, 2: 2512, 3: 48}),
        (
            *("bounded", 5, 20_768_679, 38, 7.821),
            {1: 30465885, 2: 2606587, 4: 375208, 8: 27104, 12: 79648},
        ),
    ],
)
def test_the_known_boards(board, side, died, longest, mean, periods):
    tally = run_all(board, side, side)[1].tally
    assert (tally.fates["died"], tally.longest[0][1], tally.periods) == (died, longest, periods)
    assert round(total_of(tally.lifespans) / 2 ** (side * side), 3) == mean


@pytest.mark.parametrize(
    ("side", "died", "longest", "lifespans"), [(3, 263, 1104, 30_651), (4, 21_053, 4616, 5_369_733)]
)
def test_the_known_boxes(side, died, longest, lifespans):
    tally = run_all("plane", side, side)[1].tally
    assert (tally.fates["died"], tally.longest[0][1]) == (died, longest)
    assert total_of(tally.lifespans) == lifespans


def test_one_5x5_pattern_grows_and_it_is_the_lexicons():
    family, done = run_all("plane", 5, 5)
    [grower] = [soup for soup in map(Soup._make, done.rows) if soup.fate == "grows"]
    lexicon = np.array([list(row) for row in ["ooo.o", "o....", "...oo", ".oo.o", "o.o.o"]]) == "o"
    [grid] = grids_of(np.array([grower.number]), 5, 5)
    turns = [np.rot90(each, turn) for each in (grid, grid.T) for turn in range(4)]
    assert any((each == lexicon).all() for each in turns)
    assert (grower.weight, done.tally.fates["capped"]) == (8, 0)
    assert settle(family.cells(grower.seed)).census == grower.objects()


@pytest.mark.parametrize(("board", "rule"), SETTINGS, ids=range(len(SETTINGS)))
@settings(max_examples=6)
@given(st.tuples(st.integers(1, 11), st.integers(1, 11)).filter(lambda s: s[0] * s[1] <= 11))
@example((3, 4))
def test_the_totals_are_those_of_running_every_pattern(board, rule, size):
    family, done = run_all(board, *size, keep="all", rule=rule)
    numbers = np.arange(family.size)
    batch = settle_batch(grids_of(numbers, *size), family.world)
    unweighted = Tally.of(batch, numbers, np.ones_like(numbers))
    for total in "fates", "census", *HISTOGRAMS:
        assert getattr(done.tally, total) == getattr(unweighted, total)
    every = outcomes(batch)
    for soup in map(Soup._make, done.rows):
        alone = every[soup.number]
        assert (soup.lifespan, soup.objects()) == (alone.lifespan, alone.census)


@pytest.mark.parametrize(
    ("kind", "rows", "cols"),
    [
        *(("plane", *size) for size in [(7, 7), (5, 6), (2, 12), (20, 2), (1, 49)]),
        *((kind, *size) for kind in ("torus", "bounded") for size in [(7, 7), (3, 16), (13, 1)]),
    ],
)
def test_patterns_of_the_largest_sizes_end_as_they_do_alone(kind, rows, cols, monkeypatch):
    monkeypatch.setattr(known_ends, "MAX_KEYS", 1500)  # so that it forgets now and then
    board = Board() if kind == "plane" else Board(kind, rows, cols)
    ends, chance = KnownEnds(board), np.random.default_rng(rows)
    for _ in range(4):
        numbers = chance.integers(0, 1 << rows * cols, 500 if kind == "plane" else 150)
        alone = settle_batch(grids_of(numbers, rows, cols), board)
        assert outcomes(ends.settle(numbers, rows, cols, lambda: False)) == outcomes(alone)


def test_a_stop_leaves_nothing_half_known():
    ends, numbers = KnownEnds(Board()), np.arange(3000)
    assert len(ends.settle(numbers, 4, 4, lambda: True)) == 0
    alone = settle_batch(grids_of(numbers, 4, 4))
    assert outcomes(ends.settle(numbers, 4, 4, lambda: False)) == outcomes(alone)


def test_a_task_that_overruns_hands_back_the_rest():
    family, whole = run_all("torus", 4, 4, "all")
    first = SoupTask(family, range(family.size), True, Cpu(), seconds=0).run(Context())
    [done] = first.done
    rest = result(done.stop, family.size, "all", family)
    assert first.rows and rest.rows and first.rows + rest.rows == whole.rows
    assert first.tally.fates + rest.tally.fates == Counter(whole.tally.fates)
