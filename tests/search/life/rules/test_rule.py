import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wormery.search.errors import BadInput
from wormery.search.life.rules.circuits import circuit_for
from wormery.search.life.rules.neighbourhoods import hensel_names
from wormery.search.life.rules.rule import LIFE, NAMED_RULES, parse_life_rule

TRANSITIONS = sorted(set(hensel_names()) - {"B0"})


def rule_of(transitions):
    halves = ("".join(each[1:] for each in transitions if each[0] == half) for half in "BS")
    return parse_life_rule("B{}/S{}".format(*halves))


def number_of(picture):
    return sum(1 << bit for bit, cell in enumerate(picture.replace(" ", "")) if cell == "o")


@pytest.mark.parametrize(
    ("canonical", "spellings"),
    [
        (
            "B36/S23",
            ["b36s23", "23/36", "HighLife", "high life", "S23/B36", " B63 / S32 ", "B36/23"],
        ),
        ("B3/S23", ["Life", "Conway's Game of Life", "conway", "23/3", "B3aceijknqry/S23"]),
        ("B3678/S34678", ["Day & Night", "day and night", "DayNight"]),
        ("B3/S2-i34q", ["tlife", "b3s2aceKn34q", "2-i34q/3"]),
        ("B2/S", ["Seeds", "/2", "b2s", "B2/"]),
        ("B2ace/S4-z", ["B2-ikn/S4aceijknqrtwy"]),
    ],
)
def test_every_spelling_gives_the_canonical_one(canonical, spellings):
    assert {parse_life_rule(each).name for each in [canonical, *spellings]} == {canonical}


def test_the_named_rules_are_canonical():
    assert [parse_life_rule(name).name for name in NAMED_RULES] == list(NAMED_RULES.values())


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("B03/S23", "has B0"),
        ("23/0", "has B0"),
        ("345/2/4", "Generations"),
        ("/2/3", "Generations"),
        ("B2/S/C3", "Generations"),
        ("g4b2s345", "Generations"),
        ("B2/S34H", "hexagonal"),
        ("b2os2m34h", "hexagonal"),
        ("B2/S013V", "von Neumann"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("B3/S2z", "2z"),
        ("B3/S2-", "no letters"),
        ("B39/S23", "not known"),
        ("HihgLife", "Did you mean HighLife"),
        ("", "not known"),
        ("B3" * 1000, "over 500"),
    ],
)
def test_other_kinds_of_rule_are_refused_by_name(rule, cause):
    with pytest.raises(BadInput, match=cause):
        parse_life_rule(rule)


@given(st.sets(st.integers(1, 8)), st.sets(st.integers(0, 8)))
def test_a_totalistic_table_counts_neighbours(births, survivals):
    table = rule_of([f"B{n}" for n in births] + [f"S{n}" for n in survivals]).table
    for number in range(512):
        assert table[number] == (
            (number & ~16).bit_count() in (survivals if number & 16 else births)
        )


@pytest.mark.parametrize(
    ("name", "picture"),
    [
        ("B2k", "o.. ..o ..."),
        ("B2n", "o.. ... ..o"),
        ("S2i", "... ooo ..."),
        ("B3i", "ooo ... ..."),
        ("B3y", "o.o ... .o."),
        ("S4q", "oo. oo. ..o"),
        ("B4t", "ooo ... .o."),
        ("B4w", "o.. o.. .oo"),
        ("B4z", "oo. ... .oo"),
        ("B5i", "... o.o ooo"),
        ("S7c", ".oo ooo ooo"),
    ],
)
def test_hensels_letters(name, picture):
    assert hensel_names()[number_of(picture)] == name
    assert len(TRANSITIONS) == 101


@settings(max_examples=8)
@given(st.integers(0, 2**32), st.sampled_from([0.03, 0.5]))
def test_a_circuit_computes_its_rule(seed, share):
    chance = random.Random(seed)
    changed = {each for each in TRANSITIONS if chance.random() < share}
    transitions = changed ^ {hensel_names()[n] for n in range(512) if LIFE.table[n]}
    rule = rule_of(transitions)
    assert rule == parse_life_rule(rule.name)
    expected = [name in transitions for name in hensel_names()]
    for circuit in circuit_for(rule, True), circuit_for(rule, False):
        assert [bool(circuit.when >> n & 1) for n in range(512)] == expected == [*rule.table]


def test_lifes_circuit_is_the_adder_and_four_gates():
    assert circuit_for(LIFE, True).size() <= 25 and circuit_for(LIFE, False).size() <= 23
