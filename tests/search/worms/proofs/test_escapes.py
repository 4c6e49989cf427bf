"""Each figure of each proved worm, against a simulation."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, strategies

from tests.certificates import FANS, KINDS, SCALES, certificate_of
from tests.search.worms.twin import MOVES
from wormery.search.worms.catalogue import Escape
from wormery.search.worms.engines.tracing import follow
from wormery.search.worms.proofs import verifier
from wormery.search.worms.proofs.escapes import escape_of
from wormery.search.worms.proofs.highways import endless_cycle, repeats_for_ever
from wormery.search.worms.rules import Rule


def of_kind(kind):
    return [rule for rule in KINDS if KINDS[rule] == kind]


def test_the_kinds_are_those_of_the_reference():
    kinds = {rule: escape_of(certificate_of(rule)).kind for rule in FANS + SCALES}
    assert kinds == {rule: KINDS[rule] for rule in kinds}
    assert Counter(kinds.values()) == {"highway": 19, "spiral": 54, "self-similar": 2}


def least_period(headings):
    """The least lag at which all of them repeat, if they do so at least twice."""
    text = headings.tobytes()
    lag = text.find(text[: len(text) // 2], 1)
    return lag if lag > 0 and text[lag:] == text[:-lag] else None


@pytest.mark.parametrize("rule", of_kind("highway"))
def test_a_highway_has_the_period_and_shift_of_its_trail(rule):
    trail = follow(Rule(rule), 5_000_000 if rule in SCALES else 100_000)
    period = least_period(trail.headings[len(trail.headings) // 2 :])
    start, end = trail.positions()[[-1 - period, -1]]
    assert escape_of(certificate_of(rule)) == Escape("highway", period, *(end - start))


def corners_between(points, tolerance):
    """Douglas and Peucker's: split at the point furthest from the chord, while that is far."""
    chord = points[-1] - points[0]
    offsets = np.abs(((points - points[0]) * chord.conjugate()).imag) / abs(chord)
    if offsets[far := offsets.argmax()] < tolerance:
        return []
    before, after = points[: far + 1], points[far:]
    return [*corners_between(before, tolerance), points[far], *corners_between(after, tolerance)]


@pytest.mark.parametrize("rule", of_kind("spiral"))
def test_a_spiral_has_the_sides_of_its_last_lap(rule):
    steps = max(10**6, 10 * certificate_of(rule)["opening"])
    x, y = follow(Rule(rule), steps).positions()[-steps // 10 :].T
    points = x - y / 2 + y * 3**0.5 / 2 * 1j
    laps = np.abs(np.unwrap(np.angle(points)) - np.angle(points[0])) / (2 * np.pi)
    assert laps[-1] > 3, "it goes round and round"
    lap = points[np.argmax(laps > laps[-1] - 1) :]
    lap = np.roll(lap, -np.abs(lap).argmax())  # From a corner, for the furthest point is one.
    half, tolerance = np.abs(lap - lap[0]).argmax(), abs(lap[0]) / 30
    outline = np.array(
        [
            *(lap[0], *corners_between(lap[: half + 1], tolerance)),
            *(lap[half], *corners_between(lap[half:], tolerance)),
        ]
    )
    sides = outline - np.roll(outline, 1)
    sides = sides[np.abs(sides) > 4 * tolerance]  # A long opening leaves notches at the corners.
    # A chord that is parallel to a side may have split it in the middle.
    bends = np.abs(np.angle(sides / np.roll(sides, 1), deg=True))
    assert escape_of(certificate_of(rule)) == Escape("spiral", sides=(bends > 10).sum())


@pytest.mark.parametrize("rule", of_kind("self-similar"))
def test_the_other_two_show_no_period(rule):
    assert escape_of(certificate_of(rule)) == Escape("self-similar")
    assert least_period(follow(Rule(rule), 10**7).headings[5_000_000:]) is None


def test_the_period_is_the_least_even_if_the_certificate_has_a_multiple():
    doubled = certificate_of("0") | {"opening": 3}
    doubled["sectors"] = [
        {"ray": ray, "thresholds": [2, 1] if ray == [2, 0] else [1, 1]}
        for ray in ([2, 0], [0, 1], [-1, 0], [0, -1])
    ]
    doubled["cells"] = [{"at": [x, 0], "edges": [3, 0], "times": [[x, 2, 0]]} for x in (3, 4)]
    verifier.verify(doubled)
    assert escape_of(doubled) == Escape("highway", 1, 1, 0)


def test_a_mirrored_late_highway_has_the_mirrored_shift():
    mirrored = certificate_of(Rule("1505115").mirrored().digits)
    assert escape_of(mirrored) == Escape("highway", 217_856, 0, 128)


def slowly_repeats(steps, period):
    path = [(0, 0)]
    for step in steps:
        path.append((path[-1][0] + MOVES[step][0], path[-1][1] + MOVES[step][1]))
    then = len(steps) - period
    dx, dy = path[-1][0] - path[then][0], path[-1][1] - path[then][1]

    def eaten(x, y, time):
        ends = [(path[t], path[t + 1]) for t in range(time)]
        ends += [(b, a) for a, b in ends]
        return {(b[0] - x, b[1] - y) for a, b in ends if a == (x, y)}

    ahead = {(x + k * dx, y + k * dy) for x, y in path[then:-1] for k in range(2 * len(steps))}
    same = all(eaten(x, y, then) == eaten(x + dx, y + dy, len(steps)) for x, y in ahead)
    return same and (dx, dy) != (0, 0) and steps[then - 1] == steps[-1]


def walks(most):
    return strategies.lists(strategies.integers(0, 5), min_size=1, max_size=most)


@given(walks(12), walks(4), strategies.integers(1, 4))
def test_the_check_of_a_highway_agrees_with_a_slow_one(opening, cycle, times):
    steps = opening + cycle * times
    found = repeats_for_ever(np.array(steps, np.uint8), len(cycle))
    assert found == slowly_repeats(steps, len(cycle))


def test_a_run_that_will_meet_old_ground_is_no_highway():
    def towards_the_origin(offset):
        return np.array([2] * 5 + [3] * 90 + [5] * offset + [0] * 60, np.uint8)

    assert endless_cycle(towards_the_origin(6)).tolist() == [0]
    assert endless_cycle(towards_the_origin(5)) is None


@pytest.mark.parametrize("rule", ["1202", "2145142"])
def test_a_side_of_a_polygon_is_no_highway(rule):
    headings = follow(Rule(rule), 20_000).headings
    tempting = [
        (end, period)
        for end in range(19_000, 20_000, 100)
        for period in range(1, 30)
        if np.array_equal(headings[end - 12 : end], headings[end - 12 - period : end - period])
    ]
    assert tempting and not any(repeats_for_ever(headings[:end], lag) for end, lag in tempting)
