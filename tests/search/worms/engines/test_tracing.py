import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, strategies

from tests.search.worms.twin import any_rule, slow_run
from wormery.search.worms.engines import tracing
from wormery.search.worms.engines.deep import sizes
from wormery.search.worms.engines.stepper import Stepper
from wormery.search.worms.rules import Rule


@given(any_rule, strategies.integers(1, 3000))
def test_the_path_is_the_slow_twins_across_pieces_and_engines(monkeypatch, digits, cap):
    monkeypatch.setattr(tracing, "LATTICE_BYTES", 1)
    monkeypatch.setattr(tracing, "STEPS_A_PIECE", 101)
    found, twin = tracing.follow(Rule(digits), cap), slow_run(digits, cap)
    assert list(map(tuple, found.positions().tolist())) == twin.path
    assert found.state == twin.state
    assert [decision.step for decision in found.decisions] == twin.decision_steps


@pytest.mark.parametrize("digits", ["1042015", "1252121"])
def test_a_tree_gives_the_steppers_headings_across_collections(digits, monkeypatch):
    monkeypatch.setattr(tracing, "LATTICE_BYTES", 1)
    monkeypatch.setattr(sizes, "NOTING_TABLES", sizes.NOTING_TABLES._replace(garbage_rows=1))
    cap = 10**6
    tracer, stepper = tracing.Tracer(Rule(digits), cap), Stepper(cap, noting=True)
    stepper.follow(Rule(digits), cap)
    assert np.array_equal(np.concatenate(list(tracer.pieces())), stepper.take_headings())
    assert tracer.engine.collections


def test_a_thin_trail_takes_no_more_memory_as_it_grows():
    script = """
import psutil
from wormery.search.worms.rules import Rule
from wormery.search.worms.engines.tracing import Tracer

used = [psutil.Process().memory_info().rss for _ in Tracer(Rule("0"), 4 * 10**7).pieces()]
print(max(used) - max(used[: len(used) // 10]))
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 50 << 20
