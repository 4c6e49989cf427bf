"""`Rows` on a GPU: each of a warp's 32 threads holds one row. It mirrors bit_rows.py.

All 32 threads do the scalar work too, and store the same values to the same places. That is right
only while they run in step, so nothing here branches on a lane.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.cuda import cgutils, types
from numba.cuda.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numba.cuda.np.numpy_support import from_dtype

from wormery.search.life.rules.circuits import ABOVE, BELOW, CELL
from wormery.search.life.rules.gates import gates_for
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import DIGEST_BASE, LANES, TILE, WORD

signed: Any = np.int32  # A GPU needs two instructions for 64 bits.
unsigned: Any = np.uint32

LONG, BIT = ir.IntType(64), ir.IntType(1)
GLOBAL_MEMORY = 1  # an address space
BY_INDEX, UP, DOWN, BUTTERFLY = range(4)  # kinds of shuffle
FIRST_WITH_REDUCTIONS = (8, 0)  # a compute capability

Emit = Callable[..., Any]  # takes an IR builder, and the arguments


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


def primitive(result: Any, *arguments: Any) -> Callable[[Emit], Any]:
    """Make a function of up to two arguments out of the instructions that `emit` builds."""

    def define(emit: Emit) -> Any:
        typed = result(*arguments), lambda _context, builder, _, values: emit(builder, *values)
        typers = [lambda _: typed, lambda _, a: typed, lambda _, a, b: typed]
        return intrinsic(typers[len(arguments)])

    return define


def _pure(builder: Any, text: str, kinds: str, result: Any, *arguments: Any) -> Any:
    """Assembly that may be moved out of a loop, and shared."""
    shape = ir.FunctionType(result, [each.type for each in arguments])
    call = builder.asm(shape, text, kinds, arguments, side_effect=False)
    call.attributes.add("readnone")
    call.attributes.add("nounwind")
    return call


def _assembly(builder: Any, text: str, kinds: str, result: Any, *arguments: Any) -> Any:
    """Assembly that all the lanes must run together."""
    shape = ir.FunctionType(result, [each.type for each in arguments])
    call = builder.asm(shape, text, kinds, arguments, side_effect=True)
    call.attributes.add("convergent")
    return call


def _lane(builder: Any) -> Any:
    thread = _pure(builder, "mov.u32 $0, %tid.x;", "=r", WORD)
    return builder.and_(thread, WORD(LANES - 1))


def _shuffle(builder: Any, kind: int, value: Any, by: Any) -> Any:
    """A lane that would read from past the end keeps its own value."""
    name, edge = ["idx", "up", "down", "bfly"][kind], 0 if kind == UP else LANES - 1
    text = f"shfl.sync.{name}.b32 $0, $1, $2, {edge}, -1;"
    return _assembly(builder, text, "=r,r,r", WORD, value, by)


def _zero_unless(builder: Any, test: str, lane: int, value: Any) -> Any:
    return builder.select(builder.icmp_unsigned(test, _lane(builder), WORD(lane)), value, WORD(0))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    words = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    offset = _pure(builder, "mul.wide.u32 $0, $1, 4;", "=l,r", LONG, _lane(builder))
    own = builder.gep(builder.bitcast(words, cgutils.voidptr_t), [offset], inbounds=True)
    return builder.gep(builder.bitcast(own, words.type), [arguments[1]], inbounds=True)


def _loader(lanes: int) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row = builder.load(_address(context, builder, signature, arguments), align=4)
        return _zero_unless(builder, "<", lanes, row)

    return intrinsic(lambda _, words, index: (ROWS(words, types.int64), generate))


def _storer(lanes: int) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.ptrtoint(_address(context, builder, signature, arguments), LONG)
        text = (
            f"{{.reg .pred p; setp.lt.u32 p, $2, {lanes}; @p st.global.u32 [$0], $1;}}"
            if lanes < LANES
            else "st.global.u32 [$0], $1;"
        )
        values = address, arguments[2], _lane(builder)
        _assembly(builder, f"{text} bar.warp.sync -1;", "l,r,r,~{memory}", ir.VoidType(), *values)

    return intrinsic(lambda _, words, index, rows: (types.void(words, types.int64, ROWS), generate))


load, store = _loader(LANES), _storer(LANES)
load_tile, store_tile = _loader(TILE), _storer(TILE)


@primitive(ROWS, ROWS)
def up(builder: Any, rows: Any) -> Any:
    return _zero_unless(builder, "<", LANES - 1, _shuffle(builder, DOWN, rows, WORD(1)))


@primitive(ROWS, ROWS)
def down(builder: Any, rows: Any) -> Any:
    return _zero_unless(builder, ">", 0, _shuffle(builder, UP, rows, WORD(1)))


@primitive(ROWS, types.uint32)
def full_rows(builder: Any, mask: Any) -> Any:
    return builder.neg(builder.and_(builder.lshr(mask, _lane(builder)), WORD(1)))


@primitive(types.int64, ROWS)
def live_rows(builder: Any, rows: Any) -> Any:
    text = "{.reg .pred p; setp.ne.u32 p, $1, 0; vote.sync.ballot.b32 $0, p, -1;}"
    return builder.zext(_assembly(builder, text, "=r,r", WORD, rows), LONG)


@primitive(types.int32, types.uint32)
def lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, BIT(0))


@primitive(types.int32, types.uint32)
def highest_bit(builder: Any, mask: Any) -> Any:
    return _pure(builder, "bfind.u32 $0, $1;", "=r,r", WORD, mask)


@primitive(types.UniTuple(types.int32, 2), types.int32, types.int32)
def floor_divmod(builder: Any, number: Any, divisor: Any) -> Any:
    """For a divisor above 0. Python's, in 64 bits, would take a hundred instructions."""
    sign = builder.ashr(number, WORD(31))
    quotient = builder.xor(builder.udiv(builder.xor(number, sign), divisor), sign)
    rest = builder.sub(number, builder.mul(quotient, divisor))
    return cgutils.pack_array(builder, [quotient, rest])


@primitive(types.int32)
def lane(builder: Any) -> Any:
    return _lane(builder)


@primitive(ROWS, types.uint32)
def as_rows(builder: Any, word: Any) -> Any:
    """Each thread gives its own row."""
    return word


@primitive(types.int32, ROWS)
def own_row(builder: Any, rows: Any) -> Any:
    return rows


@primitive(ROWS, ROWS, types.uint32)
def word_where_live(builder: Any, rows: Any, word: Any) -> Any:
    return builder.select(builder.icmp_unsigned("!=", rows, WORD(0)), word, WORD(0))


@primitive(ROWS, types.uint32, types.uint32)
def shifted_down(builder: Any, word: Any, by: Any) -> Any:
    """0 for a shift of 32 or more, where LLVM's is undefined."""
    return _pure(builder, "shr.u32 $0, $1, $2;", "=r,r,r", WORD, word, by)


@primitive(types.int32, ROWS, types.int32)
def row_of(builder: Any, rows: Any, number: Any) -> Any:
    return _shuffle(builder, BY_INDEX, rows, number)


@primitive(types.void)
def keep_apart(builder: Any) -> None:
    """The function that calls this is not inlined, so it has all the registers to itself."""
    builder.function.attributes.add("noinline")


def reductions(capability: tuple[int, int]) -> dict[str, Any]:
    """The functions that gather all the rows into one number."""

    def reduce(builder: Any, operation: str, rows: Any) -> Any:
        if capability >= FIRST_WITH_REDUCTIONS:
            text = f"redux.sync.{'add.u32' if operation == 'add' else 'or.b32'} $0, $1, -1;"
            return builder.zext(_assembly(builder, text, "=r,r", WORD, rows), LONG)
        for distance in 16, 8, 4, 2, 1:
            rows = getattr(builder, operation)(
                rows, _shuffle(builder, BUTTERFLY, rows, WORD(distance))
            )
        return builder.zext(rows, LONG)

    def digest(builder: Any, rows: Any) -> Any:
        weight = WORD(DIGEST_BASE)
        for bit in range(5):
            is_set = builder.trunc(builder.lshr(_lane(builder), WORD(bit)), BIT)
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
            row: _shuffle(builder, DOWN, rows, WORD(by)) for row, by in [(CELL, 1), (BELOW, 2)]
        }
        for output, inputs, table in gates:
            words = [values[each] for each in inputs]
            if table is not None:
                text = f"lop3.b32 $0, $1, $2, $3, {table};"
                values[output] = _pure(builder, text, "=r,r,r,r", WORD, *words)
            elif words:
                move = builder.shl if output.operation == "west" else builder.lshr
                values[output] = move(*words, WORD(1))
        return values[gates[-1].output]

    return next_generation


def record_at(layout: np.dtype[Any]) -> Any:
    """A function from an address in the device's memory to the record there."""
    record = from_dtype(layout)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pointer = context.get_value_type(record)
        in_memory = builder.inttoptr(arguments[0], ir.IntType(8).as_pointer(GLOBAL_MEMORY))
        return builder.bitcast(builder.addrspacecast(in_memory, cgutils.voidptr_t), pointer)

    return intrinsic(lambda _, address: (record(types.int64), generate))
