"""Patterns that grow for ever."""

from collections import Counter

import numpy as np
import pytest

from tests.search.life import twin
from tests.search.life.twin import GLIDER, array, cells_of, moved
from wormery.search.life.board import PLANE
from wormery.search.life.deciders import linear_growth
from wormery.search.life.deciders.linear_growth import grows_for_ever
from wormery.search.life.engine import replay, settle
from wormery.search.life.patterns.cells import after, in_order
from wormery.search.life.results import Outcome
from wormery.search.life.soups.family import Family

BLOCK_LAYING = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"
GLIDER_PRODUCING = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"
TEN_CELLS = cells_of("6bo$4bob2o$4bobo$4bo$2bo$obo!")  # a block-laying engine, heading up and left
PRODUCER = frozenset(map(tuple, Family().cells("agg-182875").tolist()))


@pytest.mark.parametrize(
    ("cells", "code"), [(TEN_CELLS, BLOCK_LAYING), (PRODUCER, GLIDER_PRODUCING)]
)
def test_the_census_is_the_same_in_every_orientation(cells, code):
    first, *others = [settle(array(image)) for image in twin.images(cells)]
    assert (first.fate, first.census[code]) == ("grows", 1)
    assert others == [first] * 7


@pytest.mark.parametrize(
    ("seed", "code"), [("ref-20144658", BLOCK_LAYING), ("ref-14516374", GLIDER_PRODUCING)]
)
def test_ash_in_line_with_the_trail_makes_no_second_wire(seed, code):
    outcome = settle(Family().cells(seed))
    assert (outcome.fate, outcome.census.get(code)) == ("grows", 1)


def test_the_trail_is_not_counted_and_all_that_came_before_it_is():
    start = {(x, y) for x, y in twin.run(TEN_CELLS, 1500)[-1] if x + y > -100}
    early = twin.outcome(frozenset(start), 0).census
    # The trail is all blocks. One block at its start is out of line with it.
    assert settle(array(TEN_CELLS)).census == early | {"xs4_33": 1, BLOCK_LAYING: 1}


def test_the_stream_is_not_counted():
    cells = after(array(PRODUCER), 2 * 1152)
    assert settle(cells).census == settle(array(PRODUCER)).census
    assert settle(array(PRODUCER)).census["xq4_153"] < 20


def test_two_engines_and_an_oscillator():
    mirrored = {(900 - x, y + 300) for x, y in TEN_CELLS}
    cells = TEN_CELLS | mirrored | moved(cells_of("xp15_4r4z4r4"), 450, -300)
    one = Counter(settle(array(TEN_CELLS)).census)
    assert settle(array(cells)).census == one + one + Counter(["xp15_4r4z4r4"])


def wall(distance):
    places = [(-distance + 5 * i, -distance - 5 * i) for i in range(-15, 16)]
    return frozenset().union(*(moved(cells_of("xs4_33"), x, y) for x, y in places))


@pytest.mark.parametrize(
    ("near", "far", "periods"),
    [
        (wall(120), wall(120 + 24 * 120), 120),
        (moved(GLIDER, -283, -283), moved(GLIDER, -283 - 96 * 70, -283 - 96 * 70), 70),
    ],
    ids=["a wall", "a glider"],
)
def test_a_distant_crash_is_waited_for(near, far, periods):
    """In 288 generations the engine lays 8 blocks and goes 24 cells, and a glider goes 72."""
    soon = twin.outcome(TEN_CELLS | near, 3000)
    late = settle(array(TEN_CELLS | far))
    assert (late.fate, late.lifespan) == ("settled", soon.lifespan + 288 * periods)
    assert late.census == Counter(soon.census) + Counter({"xs4_33": 8 * periods})


GOSPER_GUN = twin.read_cells("gun-gosper.rle")
GOSPER_CODE = "yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03"
SPACE_RAKE = cells_of(
    "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$"
    "11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!"
)


def test_a_gun_has_catagolues_code():
    assert settle(array(GOSPER_GUN)) == Outcome("grows", None, 36, None, None, {GOSPER_CODE: 1})


def test_guns_are_counted_apart_with_whatever_else_there_is():
    cells = GOSPER_GUN | moved(GOSPER_GUN, 90, 0) | moved(twin.images(GOSPER_GUN)[3], -30, -30)
    cells |= moved(cells_of("xp15_4r4z4r4"), 0, 70) | moved(twin.images(GLIDER)[1], 0, -90)
    assert settle(array(cells)).census == {"xp15_4r4z4r4": 1, "xq4_153": 1, GOSPER_CODE: 3}


def test_a_rake_gains_a_glider_in_twenty_generations():
    assert [code[:9] for code in settle(array(SPACE_RAKE)).census] == ["yl20_1_5_"]


def test_a_stream_that_will_be_eaten_far_away_does_not_grow():
    eater = moved(cells_of("2o$obo$2bo$2b2o!"), 24 + 1800, 10 + 1800)
    outcome = settle(array(GOSPER_GUN | eater))
    assert (outcome.fate, outcome.period) in [("settled", 30), ("capped", None)]


def structure_of(cells, monkeypatch):
    """The two states and the structure with which it was shown to grow."""
    calls = []
    monkeypatch.setattr(
        linear_growth,
        "grows_for_ever",
        lambda *given: calls.append(given) or grows_for_ever(*given),
    )
    assert settle(array(cells)).fate == "grows"
    return calls[-1]


@pytest.mark.parametrize(
    "cells", [GOSPER_GUN, SPACE_RAKE, TEN_CELLS], ids=["gun", "rake", "puffer"]
)
def test_the_structure_foretells_later_periods(cells, monkeypatch):
    before, _, (period, nodes, shifts, wires) = structure_of(cells, monkeypatch)
    parts = [cells + 9 * shift for cells, shift in zip(nodes, shifts, strict=True)]
    parts += [wire.copies(-wire.behind, wire.ahead + 9) + 9 * shifts[wire.tail] for wire in wires]
    [later] = replay(before, PLANE, [9 * period])
    assert np.array_equal(later, in_order(np.concatenate(parts)))


def test_each_condition_stops_a_case_of_its_own(monkeypatch):
    before, now, structure = structure_of(GOSPER_GUN, monkeypatch)
    period, nodes, _, [wire] = structure
    block = array(cells_of("xs4_33"))

    def with_block(place):
        both = [in_order(np.concatenate([cells, block + place])) for cells in (before, now)]
        ash = np.concatenate([nodes[0], block + place])
        return grows_for_ever(*both, structure._replace(nodes=[ash, *nodes[1:]]))

    assert with_block(before[0] - 500)
    assert not with_block(before[-1] + 5000)  # in the stream's way
    assert not with_block(wire.segment[0] + (0, period))  # within light's reach of the segment
    assert not grows_for_ever(before, now[:-1], structure)
    assert not grows_for_ever(before[1:], now, structure)
    assert not grows_for_ever(before, before, structure._replace(wires=[]))

    # The same cells, but all but one copy on each side count as parts of the nodes.
    ends = wire.copies(-wire.behind, -2), wire.copies(2, wire.ahead)
    nodes = [np.concatenate(pair) for pair in zip(nodes, ends, strict=True)]
    short = structure._replace(nodes=nodes, wires=[wire._replace(behind=1, ahead=1)])
    assert not grows_for_ever(before, now, short)
