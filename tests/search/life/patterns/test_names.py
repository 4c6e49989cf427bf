from collections import Counter

import pytest

from tests.search.life.twin import array, cells_of, images
from tests.soups import result
from wormery.search.errors import BadInput
from wormery.search.life.patterns.description import motion_of
from wormery.search.life.patterns.names import apgcode_of, name_of, named_objects
from wormery.search.life.patterns.orbits import Orbit, find_orbit
from wormery.search.life.rules.rule import parse_life_rule


def test_every_name_and_alias_leads_to_its_own_object():
    for code, name, aliases, _ in named_objects().values():
        assert {apgcode_of(each.upper()) for each in (name, *aliases)} == {code}
    assert list(map(apgcode_of, ["lwss", "Long Boat", "XS4_33", "zz_replicator"])) == [
        "xq4_6frc",
        "xs7_25ac",
        "xs4_33",
        "zz_REPLICATOR",
    ]
    with pytest.raises(BadInput, match="Did you mean 'pentadecathlon'"):
        apgcode_of("pentadecathalon")


def test_the_commonest_objects_of_real_soups_have_names():
    census = Counter(result(0, 40_000, "notable").tally.census)
    assert [code for code, _ in census.most_common(50) if not name_of(code)] == []


def test_a_name_holds_in_another_rule_only_if_the_object_does_the_same():
    highlife, tlife = map(parse_life_rule, ["HighLife", "tlife"])
    assert [name_of("xq4_153", rule) for rule in (highlife, tlife)] == ["glider", "glider"]
    assert [name_of("xp2_7", rule) for rule in (highlife, tlife)] == ["blinker", None]
    assert [name_of(apgcode_of("bomber"), rule) for rule in (highlife, tlife)] == ["bomber", None]


def test_speeds_and_directions():
    motions = {motion_of(find_orbit(array(image), 4)) for image in images(cells_of("xq4_6frc"))}
    assert motions == {("c/2 orthogonal", point) for point in ("north", "south", "east", "west")}
    glider = find_orbit(array(cells_of("bo$2bo$3o!")), 4)
    assert motion_of(glider) == ("c/4 diagonal", "south-east")
    speeds = [
        motion_of(Orbit([None] * p, shift)).speed
        for p, shift in [(6, (1, -2)), (5, (2, 0)), (1, (0, 1))]
    ]
    assert speeds == ["(2,1)c/6 oblique", "2c/5 orthogonal", "c orthogonal"]
