"""However often the engine jumps, it eats what a plain worm eats."""

import random
from collections import Counter
from itertools import islice
from math import comb

import numpy as np
import pytest

from tests.catalogues import published
from tests.certificates import KINDS, SCALES, certificate_of
from tests.search.worms.engines.jumps.ground import EAGER, follow_laps, random_start, walker_of
from tests.search.worms.engines.test_deep import resumed, state
from wormery.search.worms.engines.base import NEXT_ROWS, ROWS
from wormery.search.worms.engines.choosing import Worm
from wormery.search.worms.engines.deep.engine import DeepEngine
from wormery.search.worms.engines.deep.jumps import jumping
from wormery.search.worms.engines.deep.jumps.jumping import Jump
from wormery.search.worms.engines.deep.pacing import Thresholds
from wormery.search.worms.engines.stepper import Stepper
from wormery.search.worms.proofs import verifier
from wormery.search.worms.rules import Rule

MEMORY = 1 << 26
SPIRALS = [rule for rule, kind in KINDS.items() if kind == "spiral"]
POLYGON_MAKERS = [*SPIRALS, *["1042015", "1042022", "1450224"] * 6]


def eager(memory=MEMORY):
    return DeepEngine(Stepper(1).tree(), (), memory, thresholds=EAGER)


def contents(tree):
    """A hash of the trail, whatever the tree's height and numbering."""
    weights = np.random.default_rng(0).integers(1 << 63, size=52, dtype=np.uint64) | np.uint64(1)
    hashes = tree.leaves.reshape(-1, 36) @ weights[16:]
    padding = np.zeros((2, 16), int)
    padding[1, 5] = -1
    for level in [*tree.levels, *[padding] * (200 - len(tree.levels))]:
        hashes = (hashes ^ hashes >> np.uint64(31))[level] @ weights[:16]
    return int(hashes[-1])


def decisions_of(digits):
    stepper = Stepper(10**4)
    stepper.follow(Rule(digits), 10**4)
    return stepper.decisions


def test_it_equals_the_stepper_on_every_rule():
    chance, jumps = random.Random(1), 0
    for digits, row in published().items():
        rule, longest = Rule(digits), min(int(row["steps"] or 10**9), 200_000)
        engine, stepper = eager(), Stepper(longest + 1)
        for cap in [*sorted(chance.randint(1, longest) for _ in range(5)), longest + 1]:
            assert engine.follow(rule, cap) == stepper.follow(rule, cap), (digits, cap)
            assert (engine.steps, engine.position) == (stepper.steps, stepper.position), digits
            assert contents(engine.tree()) == contents(stepper.tree()), (digits, cap)
        assert not (engine.endless and row["steps"])
        jumps += engine.pace.jumps
    assert jumps > 300


@pytest.mark.parametrize("digits", ["1042015", "1042022", "1450224"])
def test_it_equals_the_stepper_on_long_runs(digits):
    engine, stepper, cap = eager(1 << 29), Stepper(10**8), 40_000_000
    assert engine.follow(Rule(digits), cap) == stepper.follow(Rule(digits), cap)
    assert state(engine) == state(stepper)
    assert contents(engine.tree()) == contents(stepper.tree())
    assert engine.pace.jumps > 100


def test_it_equals_a_plain_worm_among_eaten_edges():
    jumps = 0
    for seed in range(100):
        walker, decisions = random_start(seed, decisions_of(POLYGON_MAKERS[seed % 72]))
        engine = DeepEngine(walker.tree(), decisions, MEMORY, thresholds=EAGER)
        first, more = engine.steps, random.Random(seed).randint(1, 200_000)
        engine.follow(Rule(""), first + more)
        assert engine.steps == first + walker.walk(decisions, more), seed
        assert walker_of(engine.tree()) == walker, seed
        jumps += engine.pace.jumps
    assert jumps > 100


@pytest.mark.parametrize("by_stages", [False, True])
def test_painting_accepts_just_the_laps_that_a_plain_worm_takes(by_stages, monkeypatch):
    """Every guess is judged, the wrong ones too."""
    if by_stages:
        monkeypatch.setattr(Jump, "_scout_ahead", lambda *_: None)
        monkeypatch.setattr(jumping, "STAGE", 2)
    make, outcomes, most = Jump.make, Counter(), 12

    def judged(jump, *limits, hopeful):
        plane, table = jump._plane, jump._table.tolist()
        exits = {visit: table[NEXT_ROWS + visit] // 128 for visit in range(ROWS) if table[visit]}
        root, height, walker = plane.root, plane.height, walker_of(plane.tree())
        after = [walker.copy() for _ in islice(follow_laps(walker, jump._lap, exits), most)]
        outcomes[min(len(after), 2) if len(after) < most else "all"] += 1
        assert len(after) == most or not jump.take(len(after) + 1)
        if after:
            assert jump.take(len(after))
            assert walker_of(plane.tree()) == after[-1]
            plane.root, plane.height = root, height
        laps = make(jump, *limits, hopeful=hopeful)
        assert laps == len(after) or len(after) == most or jump.steps(laps + 1) > limits[0]
        return laps

    monkeypatch.setattr(Jump, "make", judged)
    for seed in range(100, 172):
        walker, decisions = random_start(seed, decisions_of(POLYGON_MAKERS[seed % 72]))
        DeepEngine(walker.tree(), decisions, MEMORY, thresholds=EAGER).follow(Rule(""), 25_000)
    assert min(outcomes[laps] for laps in (0, 1, 2, "all")) >= 5


@pytest.mark.parametrize("fault", ["scouting sees nothing", "little room", "no room"])
def test_poor_guesses_and_lack_of_room_change_nothing(fault, monkeypatch):
    if fault == "scouting sees nothing":
        monkeypatch.setattr(
            Jump, "_scout_ahead", lambda jump, laps, cap: jump._within(cap, min(laps, 1000))
        )
    else:
        monkeypatch.setattr(jumping, "FIRST_ROOM", 4)
        monkeypatch.setattr(jumping, "FIRST_ROOM_A_FAMILY", 0)
        monkeypatch.setattr(jumping, "BYTES_A_STENCIL", 250 if fault == "little room" else 10**5)
    engine, stepper, cap = eager(), Stepper(10**7), 5_000_000
    assert engine.follow(Rule("1042015"), cap) == stepper.follow(Rule("1042015"), cap)
    assert contents(engine.tree()) == contents(stepper.tree())
    assert engine.pace.jumps > 10 or fault == "no room"


def certified_times(digits, position):
    """When, by its certificate, the worm visits a vertex."""
    certificate = certificate_of(digits)
    fan = verifier.Fan(verifier.exits_of(digits), certificate["sectors"], certificate["cells"])
    first, _, (m, *n) = fan.fold(position)
    terms = [1, m, *n, comb(m, 2), m * n[0], comb(n[0], 2)] if n else [1, m, comb(m, 2)]
    [cell] = [cell for cell in certificate["cells"] if tuple(cell["at"]) == first]
    return [sum(a * b for a, b in zip(time, terms, strict=True)) for time in cell["times"]]


@pytest.mark.parametrize("digits", SPIRALS)
def test_a_spiral_is_where_its_certificate_puts_it(digits):
    soon = Thresholds(memo_before_watching=1 << 12)
    engine = DeepEngine(Stepper(1).tree(), (), 1 << 28, thresholds=soon)
    for cap in 10**30, 10**100 - 7:
        assert engine.follow(Rule(digits), cap) == "alive"
        assert engine.steps == engine.tree().steps() == cap
        assert cap in certified_times(digits, engine.position)
    assert engine.endless


@pytest.mark.parametrize("digits", ["1044001", SPIRALS[0], SPIRALS[-1]])
def test_laps_are_found_where_coordinates_are_past_64_bits(digits):
    first = eager(1 << 28)
    first.follow(Rule(digits), 10**70)
    engine = resumed(first, 1 << 28)
    engine.follow(Rule(digits), 10**90)
    assert engine.pace.jumps
    assert 10**90 in certified_times(digits, engine.position)


def test_every_early_highway_is_seen_to_be_endless():
    for digits in [
        rule for rule, kind in KINDS.items() if kind == "highway" and rule not in SCALES
    ]:
        worm = Worm(Rule(digits), 1 << 30)
        worm.advance(10**60)
        assert worm.engine.endless, digits
        assert 10**60 in certified_times(digits, worm.engine.position)


def test_the_trial_of_induction_and_the_memo_agree_with_it():
    worm = Worm(Rule("1044001"), 1 << 30)
    worm.advance(10**30)
    assert worm.engine.position == (226792578901057, -178303167932404)

    never = Thresholds(memo_before_watching=10**30)
    engines = [eager(1 << 31), DeepEngine(Stepper(1).tree(), (), 1 << 31, thresholds=never)]
    for engine in engines:
        engine.follow(Rule("2014142"), 10**9)
    assert [engine.pace.jumps > 0 for engine in engines] == [True, False]
    assert len({(contents(engine.tree()), engine.position) for engine in engines}) == 1
