"""The memory of the kernel in windows.py, which draws its frames."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wormery.search.worms.engines.deep.arena.blocks import Words
from wormery.search.worms.engines.tree import BRANCH
from wormery.search.worms.engines.tree_building import Ids

SIDE = 3 * BRANCH
STRIDE = 16
FRAME = STRIDE * STRIDE
AROUND = np.array([(block // 3 - 1) * STRIDE + block % 3 - 1 for block in range(9)])


class Machine(NamedTuple):
    """The kernel's memory. Names that begin alike are views of the same bytes."""

    table: NDArray[np.int16]
    arena: Words
    known: Words
    probes: int
    memo_probes: int
    memo: Ids
    memo_floats: NDArray[np.float64]
    tags: NDArray[np.uint16]
    moves: NDArray[np.int8]
    frames: Ids
    field: NDArray[np.uint8]
    places: Words
    slots: Words
    slot_tags: Words
    spent: NDArray[np.float64]
    after: Ids
