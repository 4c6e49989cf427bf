"""The verifier must reject whatever is false."""

import ast
import copy
import inspect
import random
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.certificates import FANS, KINDS, SCALES, certificate_of
from tests.search.worms.proofs.false_certificates import (
    AXES,
    DEAD_ENDS,
    FALSE,
    fan,
    meaningful_numbers,
)
from wormery.search.worms.proofs import verifier
from wormery.search.worms.proofs.verifier import Rejected, verify


def test_the_certificate_that_the_false_ones_vary_is_true():
    verify(fan())


@pytest.mark.parametrize(("condition", "words"), FALSE | DEAD_ENDS)
def test_each_check_stops_a_false_certificate(condition, words):
    with pytest.raises(Rejected, match=f"^{condition}: .*{words}"):
        verify((FALSE | DEAD_ENDS)[condition, words]())


@pytest.mark.parametrize(("condition", "words"), FALSE)
def test_no_other_check_stops_it(condition, words, monkeypatch):
    certificate, require = FALSE[condition, words](), verifier.require

    def require_the_others(holds, name, detail, *values):
        require(holds or (name == condition and words in detail), name, detail, *values)

    monkeypatch.setattr(verifier, "require", require_the_others)
    verify(certificate)


def test_every_check_has_its_false_certificate():
    calls = [
        node.args
        for node in ast.walk(ast.parse(inspect.getsource(verifier)))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "require"
    ]
    checks = [(name.value, text.value) for _, name, text, *_ in calls if hasattr(name, "value")]
    checks = [check for check in checks if check[0] not in ("format", "size")]
    assert len(checks) > 15
    for name, text in checks:
        assert any(name == c and words in text for c, words in FALSE | DEAD_ENDS), (name, text)


def assert_each_change_is_rejected(certificate, places, changes):
    for container, key in places:
        for change in changes:
            container[key] += change
            with pytest.raises(Rejected):
                verify(certificate)
            container[key] -= change


@pytest.mark.parametrize("rule", ["0", "2015", "1015411", "12045", "1044011"])
def test_every_meaningful_number_of_a_small_certificate_matters(rule):
    certificate = copy.deepcopy(certificate_of(rule))
    assert_each_change_is_rejected(certificate, meaningful_numbers(certificate), (-1, 1))
    verify(certificate)


@pytest.mark.parametrize("rule", FANS + SCALES)
def test_seeded_mutations_are_rejected(rule):
    chance = random.Random(rule)
    certificate = copy.deepcopy(certificate_of(rule))
    slow = certificate.get("opening", 0) > 10**4 or certificate.get("period", 0) > 1
    places = chance.choices(meaningful_numbers(certificate), k=1 if slow else 12)
    assert_each_change_is_rejected(certificate, places, [chance.choice([-2, -1, 1, 3])])

    parts = [part for layer in certificate.get("layers", []) for part in layer.values() if part]
    listed = certificate.get("cells") or chance.choice(parts)
    index = chance.randrange(len(listed))
    dropped = listed.pop(index)
    with pytest.raises(Rejected):
        verify(certificate)
    listed[index:index] = dropped, dropped
    with pytest.raises(Rejected):
        verify(certificate)


@pytest.mark.parametrize("rule", FANS + SCALES)
def test_a_certificate_moved_to_another_rule_is_rejected(rule):
    rules = list(KINDS)
    at = rules.index(rule)
    nearest = rules[at - 1], rules[(at + 1) % len(rules)]
    for other in {*nearest, rule[:-1], *random.Random(rule).sample(rules, 3)} - {rule}:
        with pytest.raises(Rejected):
            verify(certificate_of(rule) | {"rule": other})


def value(polynomial, m=0, n=0):
    bases = {1: [1], 3: [1, m, comb(m, 2)], 6: [1, m, n, comb(m, 2), m * n, comb(n, 2)]}
    return sum(a * b for a, b in zip(polynomial, bases[len(polynomial)], strict=True))


small = st.integers(0, 50)


@given(st.tuples(*[st.integers(-99, 99)] * 6), small, small, small, small)
def test_polynomials_shift_and_restrict_as_their_values_do(f, a, b, m, n):
    r, s = AXES[:2]
    assert value(verifier.shifted(f, (a, b)), m, n) == value(f, a + m, b + n)
    assert value(verifier.shifted(f[:3], (a,)), m) == value(f[:3], a + m)
    assert value(verifier.restricted(f, (r, s), (r,)), m) == value(f, m, 0)
    assert value(verifier.restricted(f, (r, s), (s,)), n) == value(f, 0, n)
    assert value(verifier.restricted(f, (r, s), ())) == value(f)


@given(st.tuples(*[st.integers(-60, 60)] * 2), small, small)
def test_a_cell_holds_all_of_its_lattice_of_vertices(p, m, n):
    read = verifier.Fan({}, certificate_of("1044002")["sectors"], [])
    first, rays, counts = read.fold(p)

    def vertex(counts):
        steps = list(zip(counts, rays, strict=True))
        return tuple(first[k] + sum(count * ray[k] for count, ray in steps) for k in (0, 1))

    assert vertex(counts) == p
    others = (m, n)[: len(rays)]
    assert read.fold(vertex(others)) == (first, rays, others)
