import random

import numpy as np
import pytest
from hypothesis import given, strategies

from tests.catalogues import published
from tests.search.worms.twin import any_rule, edges_of, slow_run
from wormery.search.worms.engines import choosing as choosing
from wormery.search.worms.engines.base import OutOfMemory
from wormery.search.worms.engines.checkpoint import Checkpoint, decode
from wormery.search.worms.engines.choosing import Worm
from wormery.search.worms.engines.deep import sizes
from wormery.search.worms.engines.deep.arena.blocks import AS_LEAF, ROW_WORDS, make_known
from wormery.search.worms.engines.deep.arena.plane import YOUNG_PROBES
from wormery.search.worms.engines.deep.engine import DeepEngine
from wormery.search.worms.engines.stepper import Stepper
from wormery.search.worms.rules import Rule

ROOMY = 1 << 25


def newborn(memory=ROOMY):
    return DeepEngine(Stepper(1).tree(), (), memory)


def resumed(engine, memory=ROOMY):
    checkpoint = decode(Checkpoint(engine.steps, engine.decisions, engine.tree()).encode())
    return DeepEngine(checkpoint.tree, checkpoint.decisions, memory)


def state(engine):
    tree = engine.tree()
    figures = (tree.steps(), tree.vertices(), tree.radius(), tree.heading)
    return engine.steps, engine.position, engine.situation, engine.decisions, figures


@given(any_rule, strategies.integers(1, 5000))
def test_it_eats_the_slow_twins_edges(digits, cap):
    engine, twin = newborn(), slow_run(digits, cap)
    assert engine.follow(Rule(digits), cap) == twin.state
    assert edges_of(engine.tree()) == twin.edges


@pytest.mark.parametrize("variant", ["roomy", "tiny tables", "swept", "resumed"])
def test_it_equals_the_stepper_on_every_rule(variant, monkeypatch):
    if variant == "tiny tables":
        monkeypatch.setattr(
            sizes, "tables_for", lambda tree, *_: sizes.Tables(60 + tree.blocks, 8, 16, probes=1)
        )
    if variant == "swept":
        monkeypatch.setattr(sizes, "tables_for", lambda *_: sizes.Tables(200, 8, 1 << 10, 2, 16))
    chance, collections = random.Random(variant), 0
    for digits, row in published().items():
        rule, longest = Rule(digits), min(int(row["steps"] or 10**9), 20_000)
        engine, stepper = newborn(), Stepper(longest + 1)
        for cap in [*sorted(chance.randint(1, longest) for _ in range(2)), longest + 1]:
            assert engine.follow(rule, cap) == stepper.follow(rule, cap), (digits, cap)
            assert state(engine) == state(stepper), (digits, cap)
            if variant == "resumed":
                engine = resumed(engine)
        collections += engine.collections
    assert collections > 1000 or variant != "tiny tables"


@pytest.mark.parametrize("digits", ["1042015", "1042022", "1450224", "1505115", "1252121"])
def test_it_equals_the_stepper_on_long_runs_in_little_memory(digits):
    engine, stepper, cap = newborn(24 << 20), Stepper(10**8), 12_345_678
    assert engine.follow(Rule(digits), cap) == stepper.follow(Rule(digits), cap)
    assert state(engine) == state(stepper)


@pytest.mark.parametrize("digits", ["2145142", "2014142", "2454142"])
def test_published_deep_deaths(digits):
    worm = Worm(Rule(digits), 1 << 30)
    assert worm.advance(10**14) == "died"
    assert worm.steps == int(published()[digits]["steps"])
    assert worm.engine.position == (0, 0)


@pytest.mark.parametrize("cap", [2**53 - 1, 2**53 + 2, 2**64 + 1, 10**100 - 1])
def test_the_straight_worm_counts_exactly(cap):
    engine = newborn(1 << 28)
    engine.follow(Rule("0"), cap)
    tree = engine.tree()
    assert (engine.steps, engine.position) == (cap, (cap, 0))
    assert (tree.steps(), tree.vertices(), tree.radius()) == (cap, cap + 1, cap)


def test_a_highway_is_where_its_period_puts_it():
    path, cap, period = slow_run("2015", 3000).path, 10**60 + 12345, 840
    laps, rest = divmod(cap - 1000, period)
    (x, y), (next_x, next_y) = path[1000 + rest], path[1000 + rest + period]
    engine = newborn(1 << 28)
    engine.follow(Rule("2015"), cap)
    assert engine.position == (x + laps * (next_x - x), y + laps * (next_y - y))


@pytest.mark.parametrize("digits", ["1252121", "1525115"])
def test_a_self_similar_worm_reaches_1e80_by_any_route(digits):
    straight, stopped = newborn(1 << 31), newborn(1 << 31)
    straight.follow(Rule(digits), 10**80)
    stopped.follow(Rule(digits), 7**60)
    stopped = resumed(stopped, 1 << 31)
    stopped.follow(Rule(digits), 10**80)
    assert straight.tree().steps() == 10**80
    assert state(straight) == state(stopped)


def test_a_trail_too_large_for_memory_stops_at_an_exact_step():
    engine = newborn(1 << 20)
    with pytest.raises(OutOfMemory):
        engine.follow(Rule("1042015"), 10**9)
    stepper = Stepper(engine.steps)
    stepper.follow(Rule("1042015"), engine.steps)
    assert state(engine) == state(stepper)


@pytest.mark.parametrize("tree_wanted", [True, False])
@pytest.mark.parametrize("digits", ["215", "1202", "1505115"])
def test_a_worm_changes_engine_when_its_lattice_fills(digits, tree_wanted, monkeypatch):
    monkeypatch.setattr(choosing, "LEAST_BYTES", 4 << 20)
    monkeypatch.setattr(choosing, "INTERPRETER_BYTES", 0)
    cap = 3 * 10**6
    worm = Worm(Rule(digits), 0, tree_wanted=tree_wanted)
    stepper = Stepper(cap)
    assert worm.advance(cap) == stepper.follow(Rule(digits), cap)
    assert state(worm.engine) == state(stepper)
    assert isinstance(worm.engine, DeepEngine) or (digits != "215" and not tree_wanted)


@pytest.mark.parametrize("gap", range(1, 9))
def test_two_blocks_do_not_oust_each_other_for_ever(gap):
    """They come by turns, `gap` rows apart, to slots that others have filled."""
    contents = [3, 4, *[1, 2] * 100]
    arena = np.zeros(((len(contents) + 1) * gap, ROW_WORDS), np.int64)
    known = np.zeros(YOUNG_PROBES + 1, np.int64)
    for number, content in enumerate(contents, start=1):
        row = number * gap
        arena[row] = content
        make_known(arena.ravel(), row, row + 1, AS_LEAF, known, YOUNG_PROBES)
    rows = known[known != 0] & 0xFFFFFFFF
    assert sorted(arena[rows, 0]) == [1, 2]
    assert max(rows) < 50 * gap
