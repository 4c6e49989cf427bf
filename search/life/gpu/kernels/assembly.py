"""Putting a GPU's own instructions into kernels, and steering its compiler."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.cuda import types
from numba.cuda.extending import intrinsic

from wormery.search.life.simulation.bit_rows import LANES, WORD

LONG, BIT, SINGLE = ir.IntType(64), ir.IntType(1), ir.FloatType()
BY_INDEX, UP, DOWN, BUTTERFLY = range(4)  # kinds of shuffle

Emit = Callable[..., Any]  # takes an IR builder, and the arguments


def primitive(result: Any, *arguments: Any) -> Callable[[Emit], Any]:
    """Make a function of up to three arguments out of the instructions that `emit` builds."""

    def define(emit: Emit) -> Any:
        typed = result(*arguments), lambda _context, builder, _, values: emit(builder, *values)
        typers = [
            lambda _: typed,
            lambda _, a: typed,
            lambda _, a, b: typed,
            lambda _, a, b, c: typed,
        ]
        return intrinsic(typers[len(arguments)])

    return define


def pure(builder: Any, text: str, kinds: str, result: Any, *arguments: Any) -> Any:
    """Assembly that may be moved out of a loop, and shared."""
    shape = ir.FunctionType(result, [each.type for each in arguments])
    call = builder.asm(shape, text, kinds, arguments, side_effect=False)
    call.attributes.add("readnone")
    call.attributes.add("nounwind")
    return call


def in_step(builder: Any, text: str, kinds: str, result: Any, *arguments: Any) -> Any:
    """Assembly that all the lanes must run together."""
    shape = ir.FunctionType(result, [each.type for each in arguments])
    call = builder.asm(shape, text, kinds, arguments, side_effect=True)
    call.attributes.add("convergent")
    return call


def kept_word(builder: Any, word: Any) -> Any:
    """A lane's constant. Once it is shuffled, it cannot be worked out again at every use."""
    text = "{.reg .b32 t; mov.u32 t, %laneid; shfl.sync.idx.b32 $0, $1, t, 31, -1;}"
    return pure(builder, text, "=r,r", WORD, word)


def lane_number(builder: Any) -> Any:
    return kept_word(builder, pure(builder, "mov.u32 $0, %laneid;", "=r", WORD))


def shuffle(builder: Any, kind: int, value: Any, by: Any) -> Any:
    """A lane that would read from past the end keeps its own value."""
    name, edge = ["idx", "up", "down", "bfly"][kind], 0 if kind == UP else LANES - 1
    text = f"shfl.sync.{name}.b32 $0, $1, $2, {edge}, -1;"
    return in_step(builder, text, "=r,r,r", WORD, value, by)


def wide_index(builder: Any, index: Any) -> Any:
    """The optimiser cannot see through it. If it can, it turns one instruction into three."""
    return builder.sext(pure(builder, "mov.b32 $0, $1;", "=r,r", WORD, index), LONG)


@primitive(types.void)
def barrier(builder: Any) -> None:
    in_step(builder, "bar.warp.sync -1;", "~{memory}", ir.VoidType())


@primitive(types.void)
def keep_loops_rolled(builder: Any) -> None:
    """Most loops here take only a few turns."""
    builder.function.attributes.add("optsize")
