"""A real card where there is one, and a stand-in that runs the same kernels on the CPU."""

from functools import cache
from types import SimpleNamespace

import numba
import numpy as np
import pytest

from wormery.search.errors import BadInput
from wormery.search.kernels import OPTIONS, kernel, new_record
from wormery.search.life.gpu.kernels import layouts
from wormery.search.life.gpu.kernels.hashing import WORK_WORDS, hash_seed
from wormery.search.life.gpu.kernels.one_soup import settle_soup
from wormery.search.life.gpu.kernels.retargeting import retarget
from wormery.search.life.gpu.reach import check_gpu
from wormery.search.life.simulation.plane import SHIP_TABLE

PLANE = np.dtype(
    [*layouts.SMALL_PLANE, ("awake", np.uint32, layouts.SIDE**2), ("ship_table", SHIP_TABLE)],
    align=True,
)


def why_no_gpu():
    try:
        check_gpu()
    except BadInput as error:
        return str(error).splitlines()[0]
    return None


needs_gpu = pytest.mark.skipif(bool(why_no_gpu()), reason=f"It needs a GPU. {why_no_gpu()}")


@kernel
def hash_seeds(launch, work):
    order = launch.order
    for index in range(order.count):
        hash_seed(order, order.first + index, work, launch.bits, index * order.words_a_soup)


@cache
def on_small_plane():
    return retarget(settle_soup, layouts.SIZES, lambda function, _: numba.njit(**OPTIONS)(function))


class StandIn:
    """A Launcher, with the GPU's sizes and the CPU's `Rows`."""

    card = SimpleNamespace(number=0, name="stand-in")

    def __init__(self, *_):
        self.memory, self.plane = new_record(layouts.LAUNCH), new_record(PLANE)

    def launch(self, rule, fields, stopping):
        memory, order = self.memory, fields["order"]
        memory.order, memory.clusters = order, fields["clusters"]
        self.plane.ship_table = fields["ships"]
        if "bits" in fields:
            memory.bits[: len(fields["bits"])] = fields["bits"]
        else:
            hash_seeds(memory, np.empty(WORK_WORDS, np.int64))
        for index in range(order.count):
            on_small_plane()(memory, self.plane, rule, index)
        return memory.results[: order.count].copy()
