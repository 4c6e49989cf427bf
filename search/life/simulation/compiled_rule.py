"""One generation of `Rows`, or of a small board, in any rule.

Each rule is a Numba type of its own. So a kernel that takes a rule is compiled and cached for each,
with that rule's circuit inlined.
"""

from itertools import batched
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, intrinsic, models, register_model, typeof_impl, unbox

from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import LANES, ROWS, WORD, shuffle


class RuleType(types.Dummy):
    def __init__(self, rule: LifeRule) -> None:
        super().__init__(f"LifeRule({rule})")
        self.rule = rule


register_model(RuleType)(models.OpaqueModel)
typeof_impl.register(LifeRule)(lambda rule, _: RuleType(rule))
unbox(RuleType)(lambda _type, _value, call: NativeValue(call.context.get_dummy_value()))


@intrinsic
def next_generation(_: Any, rule: Any, rows: Any) -> Any:
    """One generation on, moved up a row. Lanes 0 to 29 and bits 1 to 30 are right."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # A register at a time: all 32 lanes at once would not fit in AVX2's sixteen.
        has_avx_512 = "+avx512f" in context.codegen().magic_tuple()[2]
        lanes = 16 if has_avx_512 else 8
        one = ir.Constant(ir.VectorType(WORD, lanes), [1] * lanes)
        parts = [
            _emit_circuit(
                builder,
                rule.rule,
                has_avx_512,
                [shuffle(builder, arguments[1], range(top + y, top + y + lanes)) for y in range(3)],
                west=lambda value: builder.shl(value, one),
                east=lambda value: builder.lshr(value, one),
            )
            for top in range(0, LANES, lanes)
        ]
        while len(parts) > 1:
            lanes *= 2
            both = ir.Constant(ir.VectorType(WORD, lanes), list(range(lanes)))
            parts = [builder.shuffle_vector(*pair, both) for pair in batched(parts, 2)]
        return parts[0]

    return ROWS(rule, ROWS), generate


@intrinsic
def next_small_board(_: Any, rule: Any, cells: Any, layout: Any) -> Any:
    """One generation of a finite board of under 64 cells, held row by row in one number.

    `layout` is its rows, its columns, a mask of all its cells, a mask of its first column, and
    -1 for a torus or 0 for a bounded board.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows, cols, whole, first_column, wraps = cgutils.unpack_tuple(builder, arguments[2])
        up, down, one = builder.shl, builder.lshr, rows.type(1)
        across, along = builder.sub(cols, one), builder.mul(builder.sub(rows, one), cols)
        first_row = builder.sub(up(one, cols), one)

        def mover(on: Any, by: Any, back: Any, back_by: Any, edge: Any) -> Any:
            """`edge` is the cells whose neighbour is on the far side, or dead."""
            inner, outer = builder.xor(whole, edge), builder.and_(wraps, edge)
            return lambda value: builder.or_(
                builder.and_(on(value, by), inner), builder.and_(back(value, back_by), outer)
            )

        above = mover(up, cols, down, along, first_row)
        below = mover(down, cols, up, along, up(first_row, along))
        alive = _emit_circuit(
            builder,
            rule.rule,
            False,
            [above(arguments[1]), arguments[1], below(arguments[1])],
            west=mover(up, one, down, across, first_column),
            east=mover(down, one, up, across, up(first_column, across)),
        )
        return builder.and_(alive, whole)

    return types.int64(rule, types.int64, types.UniTuple(types.int64, 5)), generate


def _emit_circuit(
    builder: Any, rule: LifeRule, has_wide_gates: bool, rows: list[Any], west: Any, east: Any
) -> Any:
    """`rows` are the cells above, the cells themselves and those below."""
    from wormery.search.life.rules.circuits import ABOVE, BELOW, CELL, circuit_for

    gates = {"&": builder.and_, "|": builder.or_, "^": builder.xor, "~": builder.not_}
    operations = {"west": west, "east": east, **gates}
    values = dict(zip([ABOVE, CELL, BELOW], rows, strict=True))
    output = circuit_for(rule, has_wide_gates)
    for signal in output.parts():
        if signal not in values:
            values[signal] = operations[signal.operation](*map(values.get, signal.inputs))
    return values[output]
