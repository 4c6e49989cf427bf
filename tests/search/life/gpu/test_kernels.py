"""What needs no card: hashing seeds, making soups of their bits, and compiling."""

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
    launch.order = order = order_for_soups(family, numbers)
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


@pytest.mark.parametrize(("capability", "has_reductions"), [((7, 5), False), ((9, 0), True)])
def test_the_kernels_compile(capability, has_reductions):
    pytest.importorskip("numba_cuda")
    from wormery.search.life.gpu.driver import link
    from wormery.search.life.gpu.kernels.entries import hashing_ptx, settling_ptx

    settling = settling_ptx(LIFE, capability)
    assert ("redux.sync" in settling) == has_reductions
    for ptx in hashing_ptx(capability), settling:
        assert link(ptx, capability, 64).partition(b"\n")[2].startswith(b"\x7fELF")


@pytest.mark.parametrize(
    "rule", [LIFE, *RULES, *map(parse_life_rule, ["B/S", "B/S012345678"])], ids=str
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
