"""A real card where there is one, and a stand-in that runs the same kernels on the CPU."""

from contextlib import nullcontext
from functools import cache
from types import SimpleNamespace

import numba
import numpy as np
import pytest

from wormery.search.errors import BadInput
from wormery.search.kernels import OPTIONS, helper, kernel, lazy_zeros, new_record
from wormery.search.life.gpu.kernels import layouts
from wormery.search.life.gpu.kernels.hashing import WORK_WORDS, hash_seed
from wormery.search.life.gpu.kernels.one_soup import settle_soup
from wormery.search.life.gpu.kernels.retargeting import retarget
from wormery.search.life.gpu.kernels.totals import count_soup, pick_soup
from wormery.search.life.gpu.reach import check_gpu
from wormery.search.life.simulation.awake_tiles import end_waking as awake_tiles_end_waking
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


@kernel
def count_soups(launch, order):
    for index in order:
        count_soup(launch, index)


@kernel
def pick_soups(launch, order):
    for index in order:
        pick_soup(launch, index)


@helper
def end_waking_in_32_bits(plane, woken):
    return np.int32(awake_tiles_end_waking(plane, woken))


@cache
def on_small_plane():
    return retarget(
        settle_soup, layouts.SIZES | {"end_waking": end_waking_in_32_bits}, numba.njit(**OPTIONS)
    )


class StandIn:
    """A Launcher, with the GPU's sizes and the CPU's `Rows`."""

    card = SimpleNamespace(number=0, name="stand-in")

    def __init__(self, *_):
        self.launch = lazy_zeros(1, layouts.LAUNCH)
        self.memory, self.plane = self.launch.view(np.recarray)[0], new_record(PLANE)

    def load(self, kernels):
        pass

    def turn(self, stopping):
        return nullcontext(True)

    def write(self, field, value):
        data = np.frombuffer(value, np.uint8)
        self.launch.view(np.uint8)[layouts.LAUNCH.fields[field][1] :][: len(data)] = data

    def read(self, field, rows=1):
        column = self.launch[field]
        return (column[0] if column.ndim > 1 else column)[:rows].copy()

    def run(self, name):
        if name == "hash_seeds":
            hash_seeds(self.memory, np.empty(WORK_WORDS, np.int64))
        elif name in ("count_soups", "pick_soups"):
            # A card takes them in no order.
            order = np.random.default_rng(0).permutation(self.memory.order.count)
            (count_soups if name == "count_soups" else pick_soups)(self.memory, order)
        else:
            self.plane.ship_table = self.memory.ships
            for index in range(self.memory.order.count):
                on_small_plane()(self.memory, self.plane, name, index)
