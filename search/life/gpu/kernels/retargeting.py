"""Compiling the CPU's kernels again, with some of the names that they use meaning other things."""

from collections.abc import Callable, Mapping
from dis import get_instructions
from types import FunctionType
from typing import Any

from numba.core.dispatcher import Dispatcher


def retarget(kernel: Any, meanings: Mapping[str, Any], compile_one: Callable[[Any], Any]) -> Any:
    """A copy of a kernel and of all that it calls."""
    copies: dict[Dispatcher, Any] = {}

    def copy(value: Any) -> Any:
        if not isinstance(value, Dispatcher):
            return value
        if value not in copies:
            source = value.py_func
            known = {**source.__globals__, **meanings}
            used = {
                step.argval for step in get_instructions(source) if step.opname == "LOAD_GLOBAL"
            }
            names = {name: copy(known[name]) for name in used & known.keys()}
            function = FunctionType(source.__code__, names | {"__name__": source.__module__})
            copies[value] = compile_one(function)
        return copies[value]

    return copy(kernel)
