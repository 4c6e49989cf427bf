import zlib

import numpy as np
import pytest
from hypothesis import given, strategies

from tests.search.worms.twin import MOVES
from wormery.search.worms.packing import Damaged
from wormery.search.worms.paths import pack, shape_digest, unpack

headings = strategies.lists(strategies.integers(0, 5), min_size=1, max_size=50)


def digest(steps):
    return shape_digest(np.array(steps, np.uint8))


def slow_shape(steps):
    images = []
    for image in ([(sign * s + turn) % 6 for s in steps] for sign in (1, -1) for turn in range(6)):
        path = [(0, 0)]
        for step in image:
            path.append((path[-1][0] + MOVES[step][0], path[-1][1] + MOVES[step][1]))
        left, top = min(path)
        path = [(x - left, y - top) for x, y in path]
        images.append(sorted(sorted(path[i : i + 2]) for i in range(len(steps))))
    return repr(min(images))


@given(headings)
def test_packing_loses_nothing(steps):
    assert unpack(pack(np.array(steps, np.uint8)), len(steps)).tolist() == steps


@given(headings, strategies.integers(0, 5))
def test_a_shape_survives_turning_mirroring_and_reversing(steps, turn):
    assert digest([(turn - step) % 6 for step in steps]) == digest(steps)
    assert digest([(turn + step) % 6 for step in reversed(steps)]) == digest(steps)


def test_digests_are_equal_exactly_when_shapes_are():
    walks = [[0, *rest] for rest in np.ndindex(6, 6, 6, 6)]
    pairs = {(slow_shape(walk), digest(walk)) for walk in walks}
    assert len(pairs) == len(dict(pairs)) == len({digest for _, digest in pairs})


def test_the_half_byte_after_an_odd_path_must_be_empty():
    assert unpack(zlib.compress(b"\x01\x20"), 3).tolist() == [0, 1, 2]
    with pytest.raises(Damaged):
        unpack(zlib.compress(b"\x01\x21"), 3)
