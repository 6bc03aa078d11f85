"""A number type for kernels that holds one value for each of several permutations.

Arithmetic on ``Lanes`` is one vector instruction, so a kernel that is written for one
permutation computes ``WIDTH`` of them, with its running sums in registers. LLVM splits the
vectors on processors whose own are narrower."""

import operator
from collections.abc import Callable, Sequence
from math import prod
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from .jit import HAS_AVX512, inlined, instruction

WIDTH = 8 if HAS_AVX512 else 4
TILE = 4
"""The side of the squares of ``Lanes`` that matrices are worked through in."""
_BYTES = 8 * WIDTH
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)

Lanes: TypeAlias = Any
LaneArray: TypeAlias = Any


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_lanes = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


def allocate(*shape: int, zeroed: bool = True) -> np.ndarray:
    """Return an array of shape ``(*shape, WIDTH)``, with each ``Lanes`` in one cache line."""
    size = prod(shape) * WIDTH
    spare = np.zeros(size + WIDTH) if zeroed else np.empty(size + WIDTH)
    start = -spare.ctypes.data % _BYTES // spare.itemsize
    return spare[start : start + size].reshape(*shape, WIDTH)


def in_blocks(array: np.ndarray, padding: float = 0.0) -> np.ndarray:
    """Cut the last axis into blocks of `WIDTH`, and pad the last of them."""
    if spare := -array.shape[-1] % WIDTH:
        array = np.concatenate([array, np.full((*array.shape[:-1], spare), padding)], axis=-1)
    return np.ascontiguousarray(array).reshape(*array.shape[:-1], array.shape[-1] // WIDTH, WIDTH)


@instruction
def as_lanes(_: Any, array: Any) -> Any:
    """View an array from `allocate` or `in_blocks` as one of ``Lanes``, without its last axis.

    The view does not keep the array alive, which spares kernels all reference counting. So the
    array must come from Python: numba would free one of the kernel's own right after this call.
    """
    view_type = types.Array(_lanes, array.ndim - 1, "C", aligned=False)

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        source = context.make_array(array)(context, builder, arguments[0])
        view = context.make_array(view_type)(context, builder)
        context.populate_array(
            view,
            data=builder.bitcast(source.data, _VECTOR.as_pointer()),
            shape=cgutils.unpack_tuple(builder, source.shape)[:-1],
            strides=cgutils.unpack_tuple(builder, source.strides)[:-1],
            itemsize=_BYTES,
            meminfo=None,
        )
        return view._getvalue()

    return view_type(array), build


def _shuffle(builder: Any, first: Any, second: Any, places: Sequence[int]) -> Any:
    mask = ir.VectorType(ir.IntType(32), len(places))(list(places))
    return builder.shuffle_vector(first, second, mask)


def _repeat(builder: Any, number: Any, count: int) -> Any:
    one = ir.VectorType(number.type, 1)(ir.Undefined)
    one = builder.insert_element(one, number, ir.IntType(32)(0))
    return _shuffle(builder, one, one, [0] * count)


def _call(builder: Any, name: str, returns: Any, operands: Sequence[Any]) -> Any:
    signature = ir.FunctionType(returns, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), operands)


def _as_vector(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    if value_type == _lanes:
        return value
    return _repeat(builder, context.cast(builder, value, value_type, types.float64), WIDTH)


def _operation(emit: Callable[..., Any], *operand_types: Any, returns: Any = _lanes) -> Any:
    """Declare an operation on ``Lanes`` in which a plain number fills every lane."""

    def build(context: Any, builder: Any, _: Any, operands: Any) -> Any:
        typed = zip(operands, operand_types, strict=True)
        return emit(builder, *(_as_vector(context, builder, *operand) for operand in typed))

    return returns(*operand_types), build


@instruction
def fill(_: Any, number: Any) -> Any:
    """Put a number in every lane."""
    return _operation(lambda _, vector: vector, number)


@instruction
def pick(_: Any, array: Any, starts: Any, offset: Any, stop: Any) -> Any:
    """Load `TILE` numbers from ``array.flat[starts[lane] + offset:]`` into each lane.

    Those from offset `stop` on are not read, and come as zeros.
    """
    index, run = ir.IntType(32), ir.VectorType(ir.DoubleType(), TILE)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        numbers = context.make_array(array)(context, builder, arguments[0]).data
        places = context.make_array(starts)(context, builder, arguments[1]).data
        wanted = _repeat(builder, builder.sub(arguments[3], arguments[2]), TILE)
        mask = builder.icmp_signed(">", wanted, wanted.type(list(range(TILE))))
        runs = []
        for lane in map(index, range(WIDTH)):
            start = builder.add(builder.load(builder.gep(places, [lane])), arguments[2])
            address = builder.bitcast(builder.gep(numbers, [start]), run.as_pointer())
            operands = [address, index(8), mask, run(None)]
            runs.append(_call(builder, f"llvm.masked.load.v{TILE}f64.p0", run, operands))
        while len(runs) > 2:
            both = range(2 * runs[0].type.count)
            runs = [_shuffle(builder, runs[k], runs[k + 1], both) for k in range(0, len(runs), 2)]
        places = [range(k, WIDTH * TILE, TILE) for k in range(TILE)]
        columns = [_shuffle(builder, runs[0], runs[1], each) for each in places]
        return context.make_tuple(builder, signature.return_type, columns)

    return types.UniTuple(_lanes, TILE)(array, starts, types.intp, types.intp), build


@instruction
def sqrt(_: Any, value: Any) -> Any:
    """Take the square root of every lane."""

    def emit(builder: Any, vector: Any) -> Any:
        return _call(builder, f"llvm.sqrt.v{WIDTH}f64", _VECTOR, [vector])

    return _operation(emit, value)


@instruction
def if_above(_: Any, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    """Take ``then if value > limit else otherwise`` in every lane."""

    def emit(builder: Any, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", value, limit), then, otherwise)

    return _operation(emit, value, limit, then, otherwise)


@instruction
def if_set(_: Any, bits: Any, then: Any, otherwise: Any) -> Any:
    """Take `then` in the lanes whose bit is set, and `otherwise` in the rest."""

    def build(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        word = builder.trunc(arguments[0], ir.IntType(WIDTH))
        mask = builder.bitcast(word, ir.VectorType(ir.IntType(1), WIDTH))
        return builder.select(mask, *arguments[1:])

    return _lanes(types.uint8, then, otherwise), build


@instruction
def where_above(_: Any, value: Any, limit: Any) -> Any:
    """Return a word with a bit for each lane in which ``value > limit``."""

    def emit(builder: Any, value: Any, limit: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", value, limit), ir.IntType(WIDTH))
        return builder.zext(bits, ir.IntType(64))

    return _operation(emit, value, limit, returns=types.int64)


@instruction
def largest_lane(_: Any, value: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        for distance in (2**k for k in range(WIDTH.bit_length() - 1)):
            swapped = _shuffle(builder, vector, vector, [k ^ distance for k in range(WIDTH)])
            vector = builder.select(builder.fcmp_ordered(">", vector, swapped), vector, swapped)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return _operation(emit, value, returns=types.float64)


@instruction
def sum_of_lanes(_: Any, value: Any) -> Any:
    def emit(builder: Any, total: Any) -> Any:
        for step in (WIDTH >> k for k in range(1, WIDTH.bit_length())):
            swapped = _shuffle(builder, total, total, [lane ^ step for lane in range(WIDTH)])
            total = builder.fadd(total, swapped)
        return builder.extract_element(total, ir.IntType(32)(0))

    return _operation(emit, value, returns=types.float64)


@inlined
def larger(first: Lanes, second: Lanes) -> Lanes:
    return if_above(first, second, first, second)


def _define_arithmetic(opcode: str, *operators: Callable[..., Any]) -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        # "contract" lets a product and a sum fuse; nothing is reordered.
        return getattr(builder, opcode)(left, right, flags=["contract"])

    @instruction
    def apply(_: Any, left: Any, right: Any) -> Any:
        return _operation(emit, left, right)

    def implement(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if _lanes in (left, right) else None

    for python_operator in operators:
        overload(python_operator, strict=False)(implement)


_define_arithmetic("fadd", operator.add, operator.iadd)
_define_arithmetic("fsub", operator.sub, operator.isub)
_define_arithmetic("fmul", operator.mul, operator.imul)
_define_arithmetic("fdiv", operator.truediv, operator.itruediv)


@instruction
def count_bits(_: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, words: builder.ctpop(words[0])


@instruction
def lowest_bit(_: Any, word: Any) -> Any:
    """Return the position of the lowest bit that is set."""
    defined = ir.IntType(1)(0)
    return word(word), lambda context, builder, signature, words: builder.cttz(words[0], defined)
