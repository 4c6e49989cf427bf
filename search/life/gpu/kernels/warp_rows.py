"""`Rows` on a GPU: each of a warp's 32 threads holds one row. It mirrors bit_rows.py.

All 32 threads do the scalar work too, and store the same values to the same places. That is right
only while they run in step, so nothing here branches on a lane.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.cuda import cgutils, types
from numba.cuda.extending import intrinsic, lower_builtin, models, register_model, type_callable

from wormery.search.life.gpu.kernels.assembly import (
    BIT,
    BUTTERFLY,
    BY_INDEX,
    DOWN,
    LONG,
    SINGLE,
    UP,
    in_step,
    kept_word,
    lane_number,
    primitive,
    pure,
    shuffle,
)
from wormery.search.life.rules.circuits import ABOVE, BELOW, CELL
from wormery.search.life.rules.gates import gates_for
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import DIGEST_BASE, LANES, TILE, WORD

signed: Any = np.int32  # A GPU needs two instructions for 64 bits.
unsigned: Any = np.uint32

FIRST_WITH_REDUCTIONS = (8, 0)  # a compute capability


class WarpRowsType(types.Type):
    def __init__(self) -> None:
        super().__init__("WarpRows")


ROWS = WarpRowsType()


@register_model(WarpRowsType)
class _RowsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, WORD)


def _define_operator(python_operator: Any, instruction: str) -> None:
    @type_callable(python_operator)
    def infer(_: Any) -> Any:
        return lambda left, right: ROWS if left == ROWS else None

    @lower_builtin(python_operator, WarpRowsType, WarpRowsType)
    @lower_builtin(python_operator, WarpRowsType, types.Integer)
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = arguments
        if signature.args[1] != ROWS:
            right = context.cast(builder, right, signature.args[1], types.uint32)
        return getattr(builder, instruction)(left, right)


for _name in "and_", "or_", "xor", "add", "mul":
    _define_operator(getattr(operator, _name), _name)
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr")


def _zero_unless(builder: Any, test: str, lane: int, value: Any) -> Any:
    return builder.select(
        builder.icmp_unsigned(test, lane_number(builder), WORD(lane)), value, WORD(0)
    )


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    words = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    offset = pure(builder, "mul.wide.u32 $0, $1, 4;", "=l,r", LONG, lane_number(builder))
    own = builder.gep(builder.bitcast(words, cgutils.voidptr_t), [offset], inbounds=True)
    return builder.gep(builder.bitcast(own, words.type), [arguments[1]], inbounds=True)


def _loader(lanes: int) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row = builder.load(_address(context, builder, signature, arguments), align=4)
        return row if lanes == LANES else _zero_unless(builder, "<", lanes, row)

    return intrinsic(lambda _, words, index: (ROWS(words, types.int64), generate))


def _storer(lanes: int) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.ptrtoint(_address(context, builder, signature, arguments), LONG)
        text = (
            f"{{.reg .pred p; setp.lt.u32 p, $2, {lanes}; @p st.global.u32 [$0], $1;}}"
            if lanes < LANES
            else "st.global.u32 [$0], $1;"
        )
        values = address, arguments[2], lane_number(builder)
        in_step(builder, f"{text} bar.warp.sync -1;", "l,r,r,~{memory}", ir.VoidType(), *values)

    return intrinsic(lambda _, words, index, rows: (types.void(words, types.int64, ROWS), generate))


load, store = _loader(LANES), _storer(LANES)
load_tile, store_tile = _loader(TILE), _storer(TILE)


@primitive(ROWS, ROWS)
def up(builder: Any, rows: Any) -> Any:
    return _zero_unless(builder, "<", LANES - 1, shuffle(builder, DOWN, rows, WORD(1)))


@primitive(ROWS, ROWS)
def down(builder: Any, rows: Any) -> Any:
    return _zero_unless(builder, ">", 0, shuffle(builder, UP, rows, WORD(1)))


@primitive(ROWS, types.uint32)
def full_rows(builder: Any, mask: Any) -> Any:
    return builder.neg(builder.and_(builder.lshr(mask, lane_number(builder)), WORD(1)))


@primitive(types.int64, ROWS)
def live_rows(builder: Any, rows: Any) -> Any:
    text = "{.reg .pred p; setp.ne.u32 p, $1, 0; vote.sync.ballot.b32 $0, p, -1;}"
    return builder.zext(in_step(builder, text, "=r,r", WORD, rows), LONG)


@primitive(types.int32, types.uint32)
def lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, BIT(0))


@primitive(types.int32, types.uint32)
def highest_bit(builder: Any, mask: Any) -> Any:
    return pure(builder, "bfind.u32 $0, $1;", "=r,r", WORD, mask)


@primitive(types.UniTuple(types.int32, 2), types.int32, types.int32)
def floor_divmod(builder: Any, number: Any, divisor: Any) -> Any:
    """For a divisor above 0. Python's, in 64 bits, would take a hundred instructions."""
    sign = builder.ashr(number, WORD(31))
    quotient = builder.xor(builder.udiv(builder.xor(number, sign), divisor), sign)
    rest = builder.sub(number, builder.mul(quotient, divisor))
    return cgutils.pack_array(builder, [quotient, rest])


@primitive(types.int32)
def lane(builder: Any) -> Any:
    return lane_number(builder)


@primitive(ROWS, types.uint32)
def as_rows(builder: Any, word: Any) -> Any:
    """Each thread gives its own row."""
    return word


@primitive(types.int32, ROWS)
def own_row(builder: Any, rows: Any) -> Any:
    return rows


@primitive(ROWS, ROWS, ROWS)
def where_live(builder: Any, rows: Any, word: Any) -> Any:
    return builder.select(builder.icmp_unsigned("!=", rows, WORD(0)), word, WORD(0))


@primitive(ROWS, ROWS, ROWS, ROWS)
def add_where_live(builder: Any, total: Any, rows: Any, words: Any) -> Any:
    text = "{.reg .pred p; setp.ne.u32 p, $2, 0; @p add.u32 $0, $0, $3;}"
    return pure(builder, text, "=r,0,r,r", WORD, total, rows, words)


@primitive(ROWS, types.uint32, types.uint32)
def shifted_down(builder: Any, word: Any, by: Any) -> Any:
    """0 for a shift of 32 or more, where LLVM's is undefined."""
    return pure(builder, "shr.u32 $0, $1, $2;", "=r,r,r", WORD, word, by)


kept = primitive(ROWS, ROWS)(kept_word)


@primitive(ROWS, ROWS, types.uint32)
def rotated(builder: Any, rows: Any, by: Any) -> Any:
    """Towards the high bits, by so many modulo 32."""
    return pure(builder, "shf.l.wrap.b32 $0, $1, $1, $2;", "=r,r,r", WORD, rows, by)


@primitive(types.int32, types.int32, types.int32)
def bits_below(builder: Any, mask: Any, bit: Any) -> Any:
    return pure(builder, "szext.clamp.u32 $0, $1, $2;", "=r,r,r", WORD, mask, bit)


@primitive(types.int32, ROWS, types.int32)
def row_of(builder: Any, rows: Any, number: Any) -> Any:
    return shuffle(builder, BY_INDEX, rows, number)


@primitive(types.float64, types.float64)
def reciprocal(builder: Any, number: Any) -> Any:
    """Good to seven digits. Exact division is a call, after which the lanes may not be in step."""
    single = builder.fptrunc(number, SINGLE)
    inverse = pure(builder, "rcp.approx.ftz.f32 $0, $1;", "=f,f", SINGLE, single)
    return builder.fpext(inverse, number.type)


def reductions(capability: tuple[int, int]) -> dict[str, Any]:
    """The functions that gather all the rows into one number."""

    def reduce(builder: Any, operation: str, rows: Any) -> Any:
        if capability >= FIRST_WITH_REDUCTIONS:
            text = f"redux.sync.{'add.u32' if operation == 'add' else 'or.b32'} $0, $1, -1;"
            return builder.zext(in_step(builder, text, "=r,r", WORD, rows), LONG)
        for distance in 16, 8, 4, 2, 1:
            rows = getattr(builder, operation)(
                rows, shuffle(builder, BUTTERFLY, rows, WORD(distance))
            )
        return builder.zext(rows, LONG)

    def digest(builder: Any, rows: Any) -> Any:
        weight = WORD(DIGEST_BASE)
        for bit in range(5):
            is_set = builder.trunc(builder.lshr(lane_number(builder), WORD(bit)), BIT)
            factor = builder.select(is_set, WORD(pow(DIGEST_BASE, 1 << bit, 1 << 32)), WORD(1))
            weight = builder.mul(weight, factor)
        return reduce(builder, "add", builder.mul(rows, weight))

    as_number = primitive(types.int64, ROWS)
    return {
        "live_columns": as_number(lambda builder, rows: reduce(builder, "or_", rows)),
        "population": as_number(lambda builder, rows: reduce(builder, "add", builder.ctpop(rows))),
        "digest": as_number(digest),
    }


def stepper(rule: LifeRule) -> Any:
    """`next_generation` for one rule. Its first argument is ignored."""
    gates = gates_for(rule)

    @primitive(ROWS, types.int32, ROWS)
    def next_generation(builder: Any, _rule: Any, rows: Any) -> Any:
        values = {ABOVE: rows}
        values |= {
            row: shuffle(builder, DOWN, rows, WORD(by)) for row, by in [(CELL, 1), (BELOW, 2)]
        }
        for output, inputs, table in gates:
            words = [values[each] for each in inputs]
            if table is not None:
                text = f"lop3.b32 $0, $1, $2, $3, {table};"
                values[output] = pure(builder, text, "=r,r,r,r", WORD, *words)
            elif words:
                move = builder.shl if output.operation == "west" else builder.lshr
                values[output] = move(*words, WORD(1))
        return values[gates[-1].output]

    return next_generation
