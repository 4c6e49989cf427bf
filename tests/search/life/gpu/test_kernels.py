"""What needs no card: hashing seeds, making soups of their bits, and compiling."""

import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.search.life.gpu.cards import hash_seeds
from tests.search.life.test_other_rules import RULES
from wormery.search.kernels import new_record
from wormery.search.life.gpu.kernels.hashing import WORK_WORDS
from wormery.search.life.gpu.kernels.layouts import LAUNCH, NO_SOURCE
from wormery.search.life.gpu.orders import order_for_soups
from wormery.search.life.rules.gates import gates_for
from wormery.search.life.rules.rule import LIFE, parse_life_rule
from wormery.search.life.soups.family import MAX_SOUPS, Family
from wormery.search.life.soups.symmetries import SYMMETRIES

ROOTS = st.text(st.characters(categories=["L", "N", "P"]), max_size=200)


def soups_of(family, numbers):
    launch = new_record(LAUNCH)
    launch.order = order = order_for_soups(family, numbers, True).record
    hash_seeds(launch, np.empty(WORK_WORDS, np.int64))
    words = launch.bits[: len(numbers) * order.words_a_soup].reshape(len(numbers), -1)
    bits = np.unpackbits(words.astype(">u4").view(np.uint8), axis=1)
    sources = order.sources[: order.rows, : order.cols]
    return (bits[:, sources] & (sources != NO_SOURCE)).any(axis=-1)


@settings(max_examples=40)
@given(ROOTS, st.integers(0, MAX_SOUPS), st.integers(1, 30), st.sampled_from([0, 0.3, 0.5, 1]))
@example("ref-", 0, 16, 0.5)
def test_seeds_give_the_soups_that_hashlib_gives(root, first, rows, density):
    for family in Family(root), Family(root, rows=rows, density=density):
        numbers = range(first, first + 12)
        assert (soups_of(family, numbers) == family.grids(family.seeds(numbers))).all()


@pytest.mark.parametrize("length", [53, 54, 62, 118, 165, 166, 167])
@pytest.mark.parametrize("density", [0.5, 0.4])
def test_seeds_that_end_at_the_edge_of_a_block(length, density):
    family, numbers = Family("r" * length, density=density), range(8, 102)
    assert (soups_of(family, numbers) == family.grids(family.seeds(numbers))).all()


@pytest.mark.parametrize("symmetry", [*SYMMETRIES[:19], "8x32", "2x128", "iiD8_1"])
def test_every_symmetry(symmetry):
    family = Family("l_", symmetry)
    assert (soups_of(family, range(5)) == family.grids(family.seeds(range(5)))).all()


@pytest.mark.parametrize(("rule", "capability"), [(LIFE, (9, 0)), (RULES[0], (7, 5))], ids=str)
def test_the_kernels_compile(rule, capability):
    pytest.importorskip("numba_cuda")
    from wormery.search.life.gpu.driver import link
    from wormery.search.life.gpu.kernels.compiling import ptx_for

    texts = [
        ptx_for(each, capability) for each in (rule, "hash_seeds", "count_soups", "pick_soups")
    ]
    assert ("redux.sync" in texts[0]) == (capability >= (8, 0))
    assert not re.search(r"\b(call|div\.rn\.f64)\b", texts[0])  # Lanes may fall out of step there.
    for ptx in texts:
        assert link(ptx, capability, 64).partition(b"\n")[2].startswith(b"\x7fELF")


def test_life_takes_nine_gates():
    assert sum(gate.table is not None for gate in gates_for(LIFE)) == 9


@pytest.mark.parametrize(
    "rule",
    [LIFE, *RULES, *map(parse_life_rule, ["B/S", "B/S012345678", "B1357/S02468", "B1/S", "B3/S"])],
    ids=str,
)
def test_gates_of_three_inputs_give_the_rule(rule):
    gates = gates_for(rule)
    for neighbourhood, alive in enumerate(rule.table):
        values = {}
        for output, inputs, table in gates:
            place = sum(values[each] << bit for each, bit in zip(inputs, (2, 1, 0), strict=False))
            values[output] = (
                output.when >> neighbourhood & 1 if table is None else table >> place & 1
            )
        assert values[gates[-1].output] == alive
