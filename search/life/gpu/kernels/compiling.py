"""Compiling the kernels to PTX, with a GPU's meanings for the names that differ by target."""

from functools import partial
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
from numba import cuda
from numba.cuda import types

from wormery.search.kernels import helper
from wormery.search.life.gpu.kernels import awake_bitmap, entries, warp_rows
from wormery.search.life.gpu.kernels.assembly import wide_index
from wormery.search.life.gpu.kernels.layouts import SIZES
from wormery.search.life.gpu.kernels.retargeting import retarget
from wormery.search.life.gpu.kernels.split_record import record_at
from wormery.search.life.gpu.kernels.warp_rows import as_rows, lane, live_rows
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.plane import SHIP_TABLE

np.row_stack = np.vstack  # type: ignore[attr-defined]  # numba-cuda 0.30 needs it; NumPy 2.5 has none.

_ship_table_at = record_at(SHIP_TABLE)
_ROWS = ["signed", "unsigned", "load", "store", "load_tile", "store_tile", "up", "down"]
_ROWS += ["full_rows", "live_rows", "lowest_bit", "highest_bit", "reciprocal", "kept"]
_AWAKE = ["put_all_to_sleep", "begin_taking", "any_waiting", "take_tile", "end_taking"]
_AWAKE += ["begin_waking", "wake_around", "end_waking"]


def ptx_for(kernel: LifeRule | str, capability: tuple[int, int]) -> str:
    """The kernel that settles soups in a rule, or another by its name."""
    if isinstance(kernel, str):
        atomics = {"fetch_and_add": _atomic_add, "fetch_and_raise": _atomic_max}
        return _compiled(getattr(entries, kernel), atomics, capability)
    meanings = {
        **SIZES,
        **{name: getattr(warp_rows, name) for name in _ROWS},
        **{name: getattr(awake_bitmap, name) for name in _AWAKE},
        **warp_rows.reductions(capability),
        "next_generation": warp_rows.stepper(kernel),
        "divmod": warp_rows.floor_divmod,
        "ship_table": _shared_ship_table,
        "add_key": _leave_key,
        "word_of": _word_by_lanes,
        "own_lanes": _own_lane,
    }
    return _compiled(entries.settle_soups, meanings, capability)


def _compiled(kernel: Any, meanings: dict[str, Any], capability: tuple[int, int]) -> str:
    # All is inlined: across a call, the compiler cannot tell that the lanes are in step.
    function = retarget(kernel, meanings, partial(cuda.jit, device=True, forceinline=True))
    card = SimpleNamespace(compute_capability=capability)
    with (
        # Otherwise what it calls is compiled for the first card, and not at all without one.
        patch("numba.cuda.dispatcher.get_current_device", return_value=card),
        patch("numba.cuda.np.arrayobj.fix_integer_index", _index_from_the_start),
    ):
        return cuda.compile_ptx(function.py_func, (types.int64, types.int64), cc=capability)[0]


def _index_from_the_start(context: Any, builder: Any, kind: Any, index: Any, _size: Any) -> Any:
    """No kernel counts from the end of an array, or past 32 bits."""
    return wide_index(builder, context.cast(builder, index, kind, types.int32))


@helper
def _shared_ship_table(plane: Any) -> Any:
    return _ship_table_at(plane.ship_table_address)


@helper
def _leave_key(table: Any, slot: int, envelope: Any, cells: Any) -> int:
    """All warps share the table, so only the CPU adds to it."""
    return table.key_count


@helper
def _word_by_lanes(soup: Any, y: int, first: int, end: int) -> int:
    return live_rows(as_rows(soup[y, first + lane()])) & (1 << end - first) - 1


@helper
def _own_lane() -> tuple[int]:
    return (lane(),)


@helper
def _atomic_add(numbers: Any, place: int, amount: int) -> int:
    return cuda.atomic.add(numbers, place, amount)


@helper
def _atomic_max(numbers: Any, place: int, least: int) -> int:
    return cuda.atomic.max(numbers, place, least)
