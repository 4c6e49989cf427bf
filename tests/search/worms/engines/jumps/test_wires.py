"""Whatever is frozen, the worm goes just where a plain one goes."""

import random
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, strategies

from tests.catalogues import published
from tests.search.worms.engines.jumps.ground import (
    EAGER,
    Walker,
    random_start,
    step_from,
    walker_of,
)
from tests.search.worms.engines.jumps.test_exactness import MEMORY, POLYGON_MAKERS, decisions_of
from tests.search.worms.engines.test_deep import resumed, state
from wormery.search.worms.engines.deep import sizes
from wormery.search.worms.engines.deep.engine import DeepEngine
from wormery.search.worms.engines.deep.jumps.points import cross, minus
from wormery.search.worms.engines.deep.pacing import USUAL
from wormery.search.worms.engines.deep.wires.freezing import frozen_root
from wormery.search.worms.engines.deep.wires.passages import open_passages, passages_of
from wormery.search.worms.engines.deep.wires.zones import hull
from wormery.search.worms.engines.stepper import Stepper
from wormery.search.worms.engines.tree import FROZEN
from wormery.search.worms.rules import Rule


def freeze(engine, zone, margin=0):
    plane, head = engine._plane, engine._plane.head()
    root = frozen_root(plane, passages_of(engine._table), zone, margin)
    plane.replace(root, plane.height, head.position, head.heading)
    plane.has_frozen, engine._jumper = True, None
    open_passages(engine._table)


def random_zone(chance, reach):
    return hull([(chance.randint(-reach, reach), chance.randint(-reach, reach)) for _ in range(9)])


def assert_true_but_for_the_frozen(tree, truth):
    ours = walker_of(tree)
    assert (ours.at, ours.heading, ours.masks.keys()) == (
        truth.at,
        truth.heading,
        truth.masks.keys(),
    )
    for at, value in ours.masks.items():
        assert value == truth.masks[at] or value & ~truth.masks[at] == FROZEN, at


@pytest.mark.parametrize("thresholds", [USUAL, EAGER], ids=["memo", "jumps"])
def test_it_equals_a_plain_worm_among_eaten_edges(thresholds):
    thawings = unmarked = 0
    for seed in range(60):
        walker, decisions = random_start(seed, decisions_of(POLYGON_MAKERS[-1 - seed % 24]))
        engine = DeepEngine(walker.tree(), decisions, MEMORY, thresholds=thresholds)
        chance = random.Random(seed)
        for _ in range(8):
            freeze(engine, random_zone(chance, 150))
            first, more = engine.steps, chance.randint(1, 4000)
            engine.follow(Rule(""), first + more)
            assert engine.steps == first + walker.walk(decisions, more), seed
        assert_true_but_for_the_frozen(engine.tree(), walker)
        thawings, unmarked = thawings + engine.thawings, unmarked + engine.tree().unmarked
    assert thawings > 1000 < unmarked


def test_it_equals_the_stepper_on_every_rule_through_checkpoints():
    chance, frozen = random.Random(2), 0
    for digits, row in published().items():
        rule, longest = Rule(digits), min(int(row["steps"] or 10**9), 3000)
        engine, stepper = DeepEngine(Stepper(1).tree(), (), MEMORY), Stepper(longest + 1)
        for cap in [*sorted(chance.randint(1, longest) for _ in range(2)), longest + 1]:
            freeze(engine, random_zone(chance, 100))
            engine = resumed(engine)
            assert engine.follow(rule, cap) == stepper.follow(rule, cap), (digits, cap)
            ours, true = state(engine), state(stepper)
            assert ours[:2] + ours[3:] == true[:2] + true[3:], (digits, cap)
        frozen += engine.tree().unmarked > 0
    assert frozen > 100


@pytest.mark.parametrize("digits", ["1042015", "1042022", "1450224", "2014142"])
def test_a_passage_is_taken_whether_or_not_the_other_has_been(digits):
    decisions = decisions_of(digits)
    passages = passages_of(DeepEngine(Stepper(1).tree(), decisions, MEMORY)._table)
    crossings = {mask: ways for mask, ways in passages.items() if mask.bit_count() == 2}
    assert len(passages) - len(crossings) == 15
    assert crossings
    for mask, ways in crossings.items():
        for order in permutations(ways):
            walker = Walker({(0, 0): mask}, (0, 0), 0)
            for heading in order:
                walker.at, walker.heading = (0, 0), heading
                walker.walk(decisions, 1)
                assert walker.at == step_from((0, 0), ways[heading])
            assert walker.masks[0, 0] == 63


@given(strategies.lists(strategies.tuples(*[strategies.integers(-9, 9)] * 2), max_size=30))
def test_a_hull_has_every_point_on_the_inner_side_of_every_side(points):
    corners = hull(points)
    assert set(corners) <= set(points)
    assert corners or len(set(points)) < 2
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        assert all(cross(minus(end, start), minus(point, start)) >= 0 for point in points)


def test_just_the_inside_of_a_zone_is_frozen():
    engine = DeepEngine(Stepper(1).tree(), (), MEMORY)
    engine.follow(Rule("1042015"), 50_000)
    freeze(engine, [(-60, -60), (60, -60), (60, 60)], margin=10)
    passages = passages_of(engine._table)
    depths = {False: [], True: []}
    for (x, y), value in walker_of(engine.tree()).masks.items():
        if value % FROZEN in passages:
            depths[value >= FROZEN].append(min(y + 60, 60 - x, (x - y) / 2))
    assert 10 <= min(depths[True]) <= max(depths[False]) <= 10 + 6


HASTY = replace(
    USUAL,
    memo_before_watching=10**30,
    shortest_legs=(16,),
    blocks_before_freezing=300,
    narrowest_zone=20,
    margin_of_zone=0,
    share_of_blocks_remade=10,
)


@pytest.mark.parametrize("helps", [True, False])
def test_rewinding_comes_back_to_the_same_step(helps, monkeypatch):
    monkeypatch.setattr(
        sizes, "tables_for", lambda *_: sizes.Tables(2000, 1 << 10, 1 << 20, 4, 999)
    )
    thresholds = HASTY if helps else replace(HASTY, share_of_blocks_remade=0)
    engine = DeepEngine(Stepper(1).tree(), (), 1 << 29, thresholds=thresholds)
    stepper, cap = Stepper(10**7), 3_000_000
    assert engine.follow(Rule("1042015"), cap) == stepper.follow(Rule("1042015"), cap)
    assert (engine.position, engine.tree().steps()) == (stepper.position, cap)
    print(engine.freezings, engine.thawings, engine.tree().unmarked)
    assert engine.tree().has_frozen == bool(engine.freezings) == helps
