"""`Rows`, a Numba type for 32 rows of 32 cells, held as one LLVM vector.

Lane i is row i, from the top; bit j of a lane is column j, from the left. LLVM lowers the vector
to whatever the processor has: two AVX-512 registers, four of AVX2, or eight of SSE or NEON.
The operators & | ^ << >> work on every lane at once, with an integer standing for 32 copies.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from wormery.search.kernels import address_of, helper

# Casts for kernels. An unsigned index spares Numba's check for a negative one.
signed: Any = np.int64
unsigned: Any = np.uint64

LANES = 32
TILE = 28  # what is left of 32 cells after two generations
# Ways for cells to be joined: dx^2 + dy^2 is at most 2, 5 or 8. The last matters only under B2n.
TOUCHING, NEAR, SHARING_A_NEIGHBOUR = range(3)
DIGEST_BASE = 0x9E3779B1
WORD = ir.IntType(32)
VECTOR = ir.VectorType(WORD, LANES)
ZEROS = ir.Constant(VECTOR, None)


class RowsType(types.Type):
    def __init__(self) -> None:
        super().__init__("Rows")


ROWS = RowsType()


@register_model(RowsType)
class _RowsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


def shuffle(builder: Any, vector: Any, lanes: Any) -> Any:
    """Pick lanes of `vector`. A lane past its end is zero."""
    picks = ir.Constant(ir.VectorType(WORD, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, ir.Constant(vector.type, None), picks)


def _call(builder: Any, name: str, result: Any, vector: Any) -> Any:
    shape = ir.FunctionType(result, [VECTOR])
    function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v32i32")
    return builder.call(function, [vector])


def _reduce(builder: Any, operation: str, vector: Any) -> Any:
    return builder.zext(_call(builder, f"vector.reduce.{operation}", WORD, vector), ir.IntType(64))


def _define_operator(python_operator: Any, instruction: str) -> None:
    @type_callable(python_operator)
    def infer(_: Any) -> Any:
        return lambda left, right: ROWS if left == ROWS else None

    @lower_builtin(python_operator, RowsType, RowsType)
    @lower_builtin(python_operator, RowsType, types.Integer)
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = arguments
        if signature.args[1] != ROWS:
            word = context.cast(builder, right, signature.args[1], types.uint32)
            right = shuffle(builder, builder.insert_element(ZEROS, word, WORD(0)), [0] * LANES)
        return getattr(builder, instruction)(left, right)


_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr")


def _address(context: Any, builder: Any, signature: Any, arguments: Any, lanes: int) -> Any:
    words, index, *_ = arguments
    return address_of(context, builder, signature.args[0], words, index, ir.VectorType(WORD, lanes))


def _loader(lanes: int) -> Any:
    """load(words, index): `lanes` words of a uint32 array, then zeros. Nothing checks bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = builder.load(_address(context, builder, signature, arguments, lanes), align=4)
        return shuffle(builder, vector, range(LANES))

    return intrinsic(lambda _, words, index: (ROWS(words, types.int64), generate))


def _storer(lanes: int) -> Any:
    """store(words, index, rows): write the first `lanes` lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, lanes)
        builder.store(shuffle(builder, arguments[2], range(lanes)), address, align=4)

    return intrinsic(lambda _, words, index, rows: (types.void(words, types.int64, ROWS), generate))


load, store = _loader(LANES), _storer(LANES)
load_tile, store_tile = _loader(TILE), _storer(TILE)


def _unary(result: Any, argument: Any) -> Callable[[Callable[[Any, Any], Any]], Any]:
    """Make a function of one argument out of the instructions that `emit` builds."""

    def define(emit: Callable[[Any, Any], Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return emit(builder, arguments[0])

        return intrinsic(lambda _, value: (result(argument), generate))

    return define


@_unary(ROWS, ROWS)
def up(builder: Any, rows: Any) -> Any:
    """Every cell moved up a row."""
    return shuffle(builder, rows, range(1, LANES + 1))


@_unary(ROWS, ROWS)
def down(builder: Any, rows: Any) -> Any:
    """Every cell moved down a row."""
    return shuffle(builder, rows, [LANES, *range(LANES - 1)])


@_unary(ROWS, types.uint32)
def full_rows(builder: Any, mask: Any) -> Any:
    """Row i is full if bit i of the mask is set, and empty if not."""
    return builder.sext(builder.bitcast(mask, ir.VectorType(ir.IntType(1), LANES)), VECTOR)


@_unary(types.int64, ROWS)
def live_rows(builder: Any, rows: Any) -> Any:
    """A mask with bit i set if row i has a live cell."""
    mask = builder.bitcast(builder.icmp_unsigned("!=", rows, ZEROS), WORD)
    return builder.zext(mask, ir.IntType(64))


@_unary(types.int64, ROWS)
def live_columns(builder: Any, rows: Any) -> Any:
    """A mask with bit j set if column j has a live cell."""
    return _reduce(builder, "or", rows)


@intrinsic
def row_of(_: Any, rows: Any, lane: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.zext(builder.extract_element(*arguments), ir.IntType(64))

    return types.int64(ROWS, types.int64), generate


@_unary(types.int64, ROWS)
def population(builder: Any, rows: Any) -> Any:
    return _reduce(builder, "add", _call(builder, "ctpop", VECTOR, rows))


@_unary(types.int64, ROWS)
def digest(builder: Any, rows: Any) -> Any:
    """A 32-bit hash, best in its high bits."""
    weights = ir.Constant(VECTOR, [pow(DIGEST_BASE, lane + 1, 1 << 32) for lane in range(LANES)])
    return _reduce(builder, "add", builder.mul(rows, weights))


@helper
def lowest_bit(mask: int) -> int:
    return trailing_zeros(mask)


@helper
def highest_bit(mask: int) -> int:
    return 63 - leading_zeros(mask)


@helper
def flood(seed: Any, within: Any, joined_by: int) -> Any:
    """The cells joined to `seed`."""
    while True:
        reach = seed | (seed << 1) | (seed >> 1)
        reach = reach | up(reach) | down(reach)
        if joined_by != TOUCHING:
            across = reach | (reach << 1) | (reach >> 1)
            reach = across if joined_by == SHARING_A_NEIGHBOUR else reach
            reach = across | up(reach) | down(reach)
        reach = reach & within
        if not live_rows(reach ^ seed):
            return seed
        seed = reach
