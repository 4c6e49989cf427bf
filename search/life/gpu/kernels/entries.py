"""The two kernels that the host launches, as PTX."""

from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
from numba import cuda
from numba.cuda import types

from wormery.search.kernels import helper
from wormery.search.life.gpu.kernels import awake_bitmap, warp_rows
from wormery.search.life.gpu.kernels.hashing import WORK_WORDS, hash_seed
from wormery.search.life.gpu.kernels.layouts import LAUNCH, PLANE_BYTES, SIZES, WARP_PLANE
from wormery.search.life.gpu.kernels.one_soup import settle_soup
from wormery.search.life.gpu.kernels.retargeting import retarget
from wormery.search.life.gpu.kernels.warp_rows import as_rows, keep_apart, lane, record_at, row_of
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import LANES
from wormery.search.life.simulation.plane import SHIP_TABLE

np.row_stack = np.vstack  # type: ignore[attr-defined]  # numba-cuda 0.30 needs it; NumPy 2.5 has none.

APART = bool
_launch_at, _plane_at, _ship_table_at = map(record_at, (LAUNCH, WARP_PLANE, SHIP_TABLE))
SHIPS_OFFSET = LAUNCH.fields["ships"][1]  # type: ignore[index]
_ROWS = ["signed", "unsigned", "load", "store", "load_tile", "store_tile", "up", "down"]
_ROWS += ["full_rows", "live_rows", "lowest_bit", "highest_bit"]
_AWAKE = ["put_all_to_sleep", "begin_taking", "any_waiting", "take_tile", "end_taking"]
_AWAKE += ["begin_waking", "wake_around", "end_waking"]


def hashing_ptx(capability: tuple[int, int]) -> str:
    return _ptx(_hash_seeds, {}, capability)


def settling_ptx(rule: LifeRule, capability: tuple[int, int]) -> str:
    meanings = {
        **SIZES,
        **{name: getattr(warp_rows, name) for name in _ROWS},
        **{name: getattr(awake_bitmap, name) for name in _AWAKE},
        **warp_rows.reductions(capability),
        "next_generation": warp_rows.stepper(rule),
        "divmod": warp_rows.floor_divmod,
        "ship_table": _shared_ship_table,
        "add_key": _leave_key,
        "own_lanes": _own_lane,
    }
    return _ptx(_settle_soups, meanings, capability)


def _ptx(kernel: Any, meanings: dict[str, Any], capability: tuple[int, int]) -> str:
    def device_function(function: Any, inlined: bool) -> Any:
        body = cuda.jit(function, device=True, forceinline=True)

        def apart(*arguments: Any) -> Any:
            keep_apart()
            return body(*arguments)

        apart.__qualname__ = function.__name__
        return body if inlined or not APART(function.__name__) else cuda.jit(apart, device=True)

    function = retarget(kernel, meanings, device_function)
    # Otherwise what it calls is compiled for the first card, and not at all without one.
    card = SimpleNamespace(compute_capability=capability)
    with patch("numba.cuda.dispatcher.get_current_device", return_value=card):
        return cuda.compile_ptx(function.py_func, (types.int64, types.int64), cc=capability)[0]


@helper
def _hash_seeds(launch_address: int, _planes: int) -> None:
    """A thread for each soup."""
    launch, work = _launch_at(launch_address), cuda.local.array(WORK_WORDS, np.int64)
    order = launch.order
    for index in range(cuda.grid(1), order.count, cuda.gridsize(1)):
        hash_seed(order, order.first + index, work, launch.bits, index * order.words_a_soup)


@helper
def _settle_soups(launch_address: int, planes: int) -> None:
    """Each warp takes the next soup until there are none."""
    launch = _launch_at(launch_address)
    plane = _plane_at(planes + cuda.grid(1) // LANES * PLANE_BYTES)
    plane.ship_table_address = launch_address + SHIPS_OFFSET
    while True:
        index = row_of(as_rows(cuda.atomic.add(launch.order.next, lane(), 1)), 0)
        if index >= launch.order.count:
            return
        settle_soup(launch, plane, 0, index)


@helper
def _shared_ship_table(plane: Any) -> Any:
    return _ship_table_at(plane.ship_table_address)


@helper
def _leave_key(table: Any, slot: int, envelope: Any, cells: Any) -> int:
    """All warps share the table, so only the CPU adds to it."""
    return table.key_count


@helper
def _own_lane() -> tuple[int, int]:
    return lane(), lane() + 1
