import zlib

import numpy as np
import pytest
from hypothesis import given, strategies

from wormery.search.worms.packing import Damaged
from wormery.search.worms.paths import pack, unpack

headings = strategies.lists(strategies.integers(0, 5), min_size=1, max_size=50)


@given(headings)
def test_packing_loses_nothing(steps):
    assert unpack(pack(np.array(steps, np.uint8)), len(steps)).tolist() == steps


def test_the_half_byte_after_an_odd_path_must_be_empty():
    assert unpack(zlib.compress(b"\x01\x20"), 3).tolist() == [0, 1, 2]
    with pytest.raises(Damaged):
        unpack(zlib.compress(b"\x01\x21"), 3)
