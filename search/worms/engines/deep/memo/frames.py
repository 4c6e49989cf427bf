"""Moving a branch between its row of the arena and a frame, a line of four ids at a time.

Numba would move each id by itself, since it cannot tell that the two never overlap.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

from wormery.search.kernels import address_of
from wormery.search.worms.engines.deep.memo.machine import STRIDE
from wormery.search.worms.engines.tree import BRANCH, CHILDREN

LINE = ir.VectorType(ir.IntType(32), BRANCH)


def _lines(context: Any, builder: Any, signature: Any, arguments: Any) -> list[tuple[Any, Any]]:
    """For arguments (frames, corner, arena, row): where each line is in the one and the other."""
    frames, corner, arena, row = arguments
    in_frame = address_of(context, builder, signature.args[0], frames, corner, LINE.element)
    first_word = builder.mul(row, row.type(CHILDREN // 2))
    in_row = address_of(context, builder, signature.args[2], arena, first_word, LINE)
    return [
        (
            builder.bitcast(builder.gep(in_frame, [row.type(line * STRIDE)]), LINE.as_pointer()),
            builder.gep(in_row, [row.type(line)]),
        )
        for line in range(BRANCH)
    ]


@intrinsic
def lay_branch(_: Any, frames: Any, corner: Any, arena: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, *call: Any) -> None:
        for in_frame, in_row in _lines(context, builder, *call):
            builder.store(builder.load(in_row), in_frame)

    return numba.void(frames, numba.int64, arena, numba.int64), generate


@intrinsic
def draft_branch(_: Any, frames: Any, corner: Any, arena: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, *call: Any) -> None:
        for in_frame, in_row in _lines(context, builder, *call):
            builder.store(builder.load(in_frame), in_row)

    return numba.void(frames, numba.int64, arena, numba.int64), generate


@intrinsic
def has_changed(_: Any, frames: Any, corner: Any, arena: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, *call: Any) -> Any:
        changes = LINE(None)
        for in_frame, in_row in _lines(context, builder, *call):
            change = builder.xor(builder.load(in_frame), builder.load(in_row))
            changes = builder.or_(changes, change)
        whole = ir.IntType(32 * BRANCH)
        return builder.icmp_unsigned("!=", builder.bitcast(changes, whole), whole(0))

    return numba.boolean(frames, numba.int64, arena, numba.int64), generate
