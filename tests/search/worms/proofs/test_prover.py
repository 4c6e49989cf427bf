import json
from itertools import count

import numpy as np
import pytest

from tests.certificates import FANS, KINDS, SCALES, certificate_of
from wormery.scripts.output.proof_wording import describe
from wormery.search.worms.engines.tracing import follow
from wormery.search.worms.grid import opposite
from wormery.search.worms.proofs import verifier
from wormery.search.worms.proofs.prover import find_certificate
from wormery.search.worms.rules import Rule

STEPS = 10**6


def test_all_75_infinite_worms_are_proved():
    assert len(FANS + SCALES) == 75
    for rule in FANS + SCALES:
        assert certificate_of(rule)["rule"] == rule


def test_no_certificate_for_a_worm_that_dies():
    dying = [rule for rule, kind in KINDS.items() if kind == "dies"]
    assert len(dying) == 336
    assert [rule for rule in dying if find_certificate(rule)] == []


@pytest.mark.parametrize("digits", ["1042015", "104202", "104", ""])
def test_no_certificate_for_the_open_worm_or_an_unfinished_rule(digits):
    assert find_certificate(digits) is None


@pytest.mark.parametrize("rule", ["2015", "1044201", "1505115"])
def test_mirror_images_are_proved_too(rule):
    mirrored = Rule(rule).mirrored().digits
    assert find_certificate(mirrored)["rule"] == mirrored


@pytest.mark.parametrize("rule", ["1541525", "1044002", "1505115"])
def test_a_certificate_is_plain_json_and_the_same_each_time(rule):
    assert json.loads(json.dumps(find_certificate(rule))) == certificate_of(rule)


@pytest.mark.parametrize(("rule", "calls"), [("2015", 0), ("1420221", 3), ("1252121", 50)])
def test_the_search_can_be_stopped(rule, calls):
    made = count()
    assert find_certificate(rule, lambda: next(made) >= calls) is None
    assert next(made) == calls + 1


def counts_within(time, steps):
    """Every (m,) or (m, n) at which the polynomial is at most `steps`, and its values there."""
    c, *rest = time
    slopes, bends = (rest[:1], rest[1:]) if len(time) == 3 else (rest[:2], rest[2::2])
    reach = [
        int((2 * steps / bend) ** 0.5) + 2 if bend else steps // slope + 1
        for slope, bend in zip(slopes, bends, strict=True)
    ]
    counts = np.indices(reach).reshape(len(reach), -1)
    values = c + np.array(slopes) @ counts + np.array(bends) @ (counts * (counts - 1) // 2)
    if len(time) == 6:
        values += time[4] * counts[0] * counts[1]
    return counts[:, values <= steps], values[values <= steps]


@pytest.mark.parametrize("rule", FANS)
def test_a_fan_predicts_the_visits_of_a_million_steps(rule):
    certificate = certificate_of(rule)
    trail = follow(Rule(rule), STEPS + 1)
    positions = trail.positions()
    fan = verifier.Fan({}, certificate["sectors"], certificate["cells"])
    predicted = np.zeros(STEPS + 1, int)
    for cell in certificate["cells"]:
        rays = np.array(fan.cells[tuple(cell["at"])].rays)
        for visit, time in enumerate(cell["times"]):
            counts, times = counts_within(time, STEPS)
            back, out = cell["edges"][2 * visit : 2 * visit + 2]
            assert (positions[times] == counts.T @ rays + cell["at"]).all()
            assert (trail.headings[times - 1] == opposite(back)).all()
            assert (trail.headings[times] == out).all()
            predicted[times] += 1
    assert predicted.max() == 1
    # The other visits are to the core, during the opening.
    assert np.flatnonzero(predicted == 0).max() == certificate["opening"] - 1


def expanded(certificate, layer, window):
    """The window's vertices, as [y, x, (mask, heading)]."""
    grid = np.array(window).reshape(3, 3)
    for above in range(layer, 0, -1):
        blocks = np.array([[0, 0, 0, 0], [1, 0, 0, 0], *certificate["layers"][above]["blocks"]])
        side = len(grid)
        grid = blocks[grid].reshape(side, side, 2, 2).swapaxes(1, 2).reshape(2 * side, 2 * side)
    return np.array([[0, -1], [0, 0], *certificate["layers"][0]["blocks"]], np.int8)[grid]


@pytest.mark.parametrize("rule", SCALES)
def test_a_tower_predicts_the_trail_past_a_million_steps(rule):
    certificate = certificate_of(rule)
    tower = verifier.Tower(verifier.exits_of(rule))
    tower.check(certificate["period"], certificate["layers"])
    for layer, lemmas in enumerate(tower.tables):
        after, _ = lemmas[0, 0, 0, 0, 1, 0, 0, 0, 0]
        masks, heads = np.moveaxis(expanded(certificate, layer, after), 2, 0)
        steps = int(np.bitwise_count(masks).sum()) // 2
        trail = follow(Rule(rule), steps)
        x, y = trail.positions().T + 2**layer
        eaten = np.zeros(masks.shape, np.uint8)
        np.bitwise_or.at(eaten, (y[:-1], x[:-1]), 1 << trail.headings)
        np.bitwise_or.at(eaten, (y[1:], x[1:]), 1 << (trail.headings + 3) % 6)
        assert np.array_equal(eaten, masks)
        assert np.argwhere(heads >= 0).tolist() == [[y[-1], x[-1]]]
        assert heads[y[-1], x[-1]] == trail.headings[-1]
        if steps >= STEPS:
            break
    assert steps >= STEPS


def test_words_name_the_kind_in_the_catalogue():
    for rule in FANS:
        assert describe(certificate_of(rule)).startswith(f"a {KINDS[rule]} with")


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("2015", "a highway with period 5 and shift (-1, -1)"),
        ("1541525", "a highway with period 148 and shift (0, -4)"),
        ("1505115", "a highway with period 217,856 and shift (-128, -128)"),
        ("1214052", "a spiral with 3 sides"),  # it has six rays, three in the middle of a side
        ("1044012", "a spiral with 5 sides"),
        ("1202", "a spiral with 6 sides"),
        ("1044002", "a spiral with 12 sides"),
    ],
)
def test_words(rule, words):
    assert describe(certificate_of(rule)) == words


def test_a_scale_certificate_claims_no_shape():
    assert describe(certificate_of("1252121")) == (
        "an endless trail whose shape is not proved: "
        "the certificate's lemmas recur with blocks 262,144 times as wide"
    )
