import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, strategies

from tests.search.worms.twin import any_rule, slow_run
from wormery.search.worms import trail
from wormery.search.worms.deep import engine
from wormery.search.worms.rules import Rule
from wormery.search.worms.stepper import Stepper


@given(any_rule, strategies.integers(1, 3000))
def test_the_path_is_the_slow_twins_across_pieces_and_engines(monkeypatch, digits, cap):
    monkeypatch.setattr(trail, "LATTICE_BYTES", 1)
    monkeypatch.setattr(trail, "STEPS_A_PIECE", 101)
    found, twin = trail.follow(Rule(digits), cap), slow_run(digits, cap)
    assert list(map(tuple, found.positions().tolist())) == twin.path
    assert found.fate == twin.fate
    assert [decision.step for decision in found.decisions] == twin.decision_steps


@pytest.mark.parametrize("digits", ["1042015", "1252121"])
def test_a_tree_gives_the_steppers_headings_across_collections(digits, monkeypatch):
    monkeypatch.setattr(trail, "LATTICE_BYTES", 1)
    monkeypatch.setattr(engine, "NOTING_TABLES", engine.NOTING_TABLES._replace(garbage_rows=1))
    cap = 10**6
    tracer, stepper = trail.Tracer(Rule(digits), cap), Stepper(cap, noting=True)
    stepper.follow(Rule(digits), cap)
    assert np.array_equal(np.concatenate(list(tracer.pieces())), stepper.take_headings())
    assert tracer.engine.collections


def test_a_thin_trail_takes_no_more_memory_as_it_grows():
    script = """
import psutil
from wormery.search.worms.rules import Rule
from wormery.search.worms.trail import Tracer

used = [psutil.Process().memory_info().rss for _ in Tracer(Rule("0"), 4 * 10**7).pieces()]
print(max(used) - max(used[: len(used) // 10]))
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 50 << 20
