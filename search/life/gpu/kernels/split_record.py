"""A record whose fields are in several kinds of a GPU's memory. Kernels use it like any other."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.cuda import cgutils, types
from numba.cuda.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)
from numba.cuda.np.numpy_support import from_dtype
from numba.cuda.typing.templates import AttributeTemplate

from wormery.search.life.gpu.kernels.assembly import LONG

GLOBAL_MEMORY = 1  # an address space
HOLDING_ROWS = ("cells", "ash", "marks", "log", "buffer")  # They share one address in each lane.


class SplitRecord(types.Type):
    def __init__(self, parts: tuple[Any, ...]) -> None:
        super().__init__(f"SplitRecord{parts}")
        self.parts = parts

    def part_with(self, field: str) -> tuple[int, Any]:
        return next(each for each in enumerate(self.parts) if field in each[1].fields)


@register_model(SplitRecord)
class _Model(models.StructModel):
    def __init__(self, manager: Any, record: SplitRecord) -> None:
        super().__init__(manager, record, [(f"_{i}", part) for i, part in enumerate(record.parts)])


@infer_getattr
class _Fields(AttributeTemplate):
    key = SplitRecord

    def generic_resolve(self, record: SplitRecord, field: str) -> Any:
        return record.part_with(field)[1].typeof(field)


@lower_getattr_generic(SplitRecord)
def _get(context: Any, builder: Any, record: SplitRecord, value: Any, field: str) -> Any:
    place, part = record.part_with(field)
    address = builder.extract_value(value, place)
    if place == len(record.parts) - 1 and field not in HOLDING_ROWS:
        address = _in_memory(builder, _not_hoisted(builder, address), address.type)
    return context.get_getattr(part, field)(context, builder, part, address, field)


def _not_hoisted(builder: Any, pointer: Any) -> Any:
    """Otherwise the address of every field is worked out once, and they fill the registers."""
    shape = ir.FunctionType(LONG, [LONG])
    return builder.asm(
        shape, "mov.b64 $0, $1;", "=l,l", [builder.ptrtoint(pointer, LONG)], side_effect=True
    )


def _in_memory(builder: Any, address: Any, pointer: Any) -> Any:
    in_memory = builder.inttoptr(address, ir.IntType(8).as_pointer(GLOBAL_MEMORY))
    return builder.bitcast(builder.addrspacecast(in_memory, cgutils.voidptr_t), pointer)


@lower_setattr_generic(SplitRecord)
def _set(context: Any, builder: Any, signature: Any, values: Any, field: str) -> None:
    place, part = signature.args[0].part_with(field)
    setter = context.get_setattr(field, types.void(part, signature.args[1]))
    setter(builder, (builder.extract_value(values[0], place), values[1]))


@intrinsic
def joined(_: Any, parts: Any) -> Any:
    """One record out of a tuple of them. The last is in the card's memory."""
    record = SplitRecord(tuple(parts))

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, cgutils.unpack_tuple(builder, arguments[0]))

    return record(parts), generate


def record_at(layout: np.dtype[Any]) -> Any:
    """A function from an address in the device's memory to the record there."""
    record = from_dtype(layout)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return _in_memory(builder, arguments[0], context.get_value_type(record))

    return intrinsic(lambda _, address: (record(types.int64), generate))


def record_in(layout: np.dtype[Any]) -> Any:
    """A function from an array of words, local or shared, to the record that it holds."""
    record = from_dtype(layout)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        return builder.bitcast(words, context.get_value_type(record))

    return intrinsic(lambda _, words: (record(words), generate))
