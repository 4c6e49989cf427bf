"""Making kernels with Numba, and the arrays that they work in."""

import mmap
import os
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import DTypeLike, NDArray

from wormery.search.kernel_cache import keep_compiled
from wormery.search.memory import check_address_limit, reserve

# Kernels allocate nothing, so they can do without reference counting.
OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call. It is inlined into them."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **OPTIONS)(function)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on first use, and keep the machine code for later runs."""
    check_address_limit()
    dispatcher = numba.njit(**OPTIONS)(function)
    keep_compiled(dispatcher)
    return dispatcher


def lazy_zeros(count: int, dtype: DTypeLike, *, dense: bool = False) -> NDArray[Any]:
    """Page-aligned zeros that take memory only where written. `dense` asks for huge pages."""
    pages = reserve(max(1, count * np.dtype(dtype).itemsize))
    if os.path.exists("/sys/kernel/mm/transparent_hugepage"):
        pages.madvise(mmap.MADV_HUGEPAGE if dense else mmap.MADV_NOHUGEPAGE)
    return np.frombuffer(pages, dtype, count)


def new_record(layout: np.dtype[Any]) -> Any:
    """A record of zeros, which kernels take by reference."""
    return lazy_zeros(1, layout).view(np.recarray)[0]


def address_of(context: Any, builder: Any, kind: Any, array: Any, index: Any, item: Any) -> Any:
    """For an intrinsic: a pointer to an LLVM `item` that begins at `array[index]`."""
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), item.as_pointer())


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array, index = arguments
        address = address_of(context, builder, signature.args[0], array, index, cgutils.int8_t)
        word = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        call = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for_reading, all_levels, as_data = word(0), word(3), word(1)
        builder.call(call, [address, for_reading, all_levels, as_data])

    return numba.void(array, index), generate
