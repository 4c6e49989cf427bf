"""Whatever is frozen, the worm goes just where a plain one goes."""

import random
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, strategies

from tests.catalogues import published
from tests.search.worms.engines.jumps.ground import (
    EAGER,
    Walker,
    flip,
    random_start,
    step_from,
    walker_of,
)
from tests.search.worms.engines.jumps.test_exactness import MEMORY, POLYGON_MAKERS, decisions_of
from tests.search.worms.engines.test_deep import resumed, state
from wormery.scripts.pictures.style import Style
from wormery.scripts.pictures.worms.trees import tree_image
from wormery.search.worms.engines.deep import sizes
from wormery.search.worms.engines.deep.engine import DeepEngine
from wormery.search.worms.engines.deep.jumps.families import Refused
from wormery.search.worms.engines.deep.jumps.points import cross, minus
from wormery.search.worms.engines.deep.pacing import USUAL, Thresholds
from wormery.search.worms.engines.deep.replays.stretches import listed
from wormery.search.worms.engines.deep.wires.freezing import freeze_zone
from wormery.search.worms.engines.deep.wires.passages import passages_of
from wormery.search.worms.engines.deep.wires.zones import hull
from wormery.search.worms.engines.stepper import Stepper
from wormery.search.worms.engines.tree import FROZEN, Tree
from wormery.search.worms.rules import Rule


@pytest.fixture(autouse=True)
def swept_often(monkeypatch):
    monkeypatch.setattr(sizes, "tables_for", lambda *_: sizes.Tables(200, 64, 1 << 18, 4, 999))


def freeze(engine, zone, margin=0):
    freeze_zone(engine._plane, engine._table, zone, margin)
    engine._jumper = None
    engine._sweep()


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
    for seed in range(12):
        digits = POLYGON_MAKERS[seed] if seed % 4 == 0 else "1042015"
        walker, decisions = random_start(seed, decisions_of(digits))
        engine = DeepEngine(walker.tree(), decisions, MEMORY, thresholds=thresholds)
        chance = random.Random(seed)
        for _ in range(8):
            freeze(engine, random_zone(chance, 150))
            first, more = engine.steps, chance.randint(1, 4000)
            engine.follow(Rule(""), first + more)
            assert engine.steps == first + walker.walk(decisions, more), seed
        assert_true_but_for_the_frozen(engine.tree(), walker)
        thawings, unmarked = thawings + engine.thawings, unmarked + engine.tree().unmarked
    assert min(thawings, unmarked) > 1000


def test_it_equals_the_stepper_on_many_rules_through_checkpoints():
    chance, frozen = random.Random(2), 0
    for digits, row in list(published().items())[::3]:
        rule, longest = Rule(digits), min(int(row["steps"] or 10**9), 3000)
        engine, stepper = DeepEngine(Stepper(1).tree(), (), MEMORY), Stepper(longest + 1)
        for cap in [*sorted(chance.randint(1, longest) for _ in range(2)), longest + 1]:
            freeze(engine, random_zone(chance, 100))
            engine = resumed(engine)
            assert engine.follow(rule, cap) == stepper.follow(rule, cap), (digits, cap)
            ours, true = state(engine), state(stepper)
            assert ours[:2] + ours[3:] == true[:2] + true[3:], (digits, cap)
        frozen += engine.tree().unmarked > 0
    assert frozen > 30


def test_a_passage_is_taken_whether_or_not_the_other_has_been():
    decisions = decisions_of("1042015")
    passages = passages_of(DeepEngine(Stepper(1).tree(), decisions, MEMORY)._table)
    crossings = {mask: ways for mask, ways in passages.items() if mask.bit_count() == 2}
    assert (len(passages), len(crossings)) == (21, 6)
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


def crossed_spiral():
    """All is eaten but a triangular spiral. Stubs of other wires cross one side of each turn."""
    masks, at = dict.fromkeys(product(range(-250, 250), repeat=2), 63), (0, 0)
    for side in range(72):
        for step in range(20 + 4 * side):
            at = flip(masks, at, (4, 0, 2)[side % 3])
            if side % 3 == 0 and step % 3 == 1 and step < 15 + 4 * side:
                flip(masks, at, 3)
                flip(masks, at, 5)
    walker = Walker(masks, (0, 0), 4)
    walker.leave_by(4)
    return walker


@pytest.mark.parametrize(
    ("change", "freezes"),
    [
        ({}, True),
        ({"share_of_blocks_remade": 0}, False),
        ({"longest_catching_up": 1}, False),
        ({"narrowest_zone": 500}, False),
    ],
)
def test_a_stall_is_gone_through_again_frozen_if_that_helps(change, freezes):
    hasty = Thresholds(
        shortest_legs=(16,),
        blocks_before_freezing=60,
        narrowest_zone=20,
        margin_of_zone=0,
        share_of_blocks_remade=2,
    )
    walker, decisions = crossed_spiral(), decisions_of("1042015")
    engine = DeepEngine(walker.tree(), decisions, MEMORY, thresholds=replace(hasty, **change))
    first = engine.steps
    assert engine.follow(Rule(""), 10**9) == "died"
    assert engine.steps - first == walker.walk(decisions, 10**9) > 11_000
    tree = engine.tree()
    assert_true_but_for_the_frozen(tree, walker)
    assert tree.has_frozen == (engine.freezings > 0) == (tree.unmarked > 100) == freezes


def endless_wires():
    leaves = np.zeros((2, 6, 6), np.uint8)
    leaves[1] = FROZEN + 0b110110
    return Tree(leaves, [np.array([[0] * 16, [1] * 16], np.uint32)] * 30, (0, 0), 0)


def test_unmarked_steps_are_counted_exactly_past_the_floats():
    memo_alone = Thresholds(memo_before_watching=10**30)
    engine, steps = DeepEngine(endless_wires(), (), MEMORY, thresholds=memo_alone), 10**17 + 1
    cap = engine.steps + steps
    engine.follow(Rule(""), cap)
    assert (engine.position, resumed(engine).steps) == ((steps, 0), cap)


def test_a_replay_does_not_enter_a_frozen_vertex():
    table = DeepEngine(endless_wires(), (), MEMORY)._table.tolist()
    assert listed(0, [0b110110], table).moves == {0: (1, 0)}
    with pytest.raises(Refused, match="marks"):
        listed(0, [FROZEN + 0b110110], table)


def test_freezing_does_not_change_a_picture():
    engine, style = DeepEngine(Stepper(1).tree(), (), MEMORY), Style(size=(200, 200))
    engine.follow(Rule("1042015"), 50_000)
    before = tree_image(engine.tree(), style)
    freeze(engine, [(-60, -60), (60, -60), (60, 60)])
    assert engine.tree().has_frozen
    assert tree_image(engine.tree(), style) == before
