"""A number type for kernels that holds one value for each of several relabellings.

Arithmetic on ``Lanes`` is one vector instruction, so a kernel that is written for one
relabelling computes ``WIDTH`` of them, with its running sums in registers. Lanes never mix,
so a relabelling's result does not depend on its neighbours.
"""

import operator
from collections.abc import Callable
from math import prod
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from .jit import instruction

WIDTH = 8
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
    """Return an array of shape ``(*shape, WIDTH)``, aligned as `as_lanes` needs it."""
    size = prod(shape) * WIDTH
    spare = np.zeros(size + WIDTH) if zeroed else np.empty(size + WIDTH)
    start = -spare.ctypes.data % _BYTES // spare.itemsize
    return spare[start : start + size].reshape(*shape, WIDTH)


@instruction
def as_lanes(_: Any, array: Any) -> Any:
    """View an array from `allocate` as one of ``Lanes``, without its last axis.

    The view does not keep the array alive, which spares kernels all reference counting.
    """
    view_type = types.Array(_lanes, array.ndim - 1, "C")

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


def _as_vector(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    if value_type == _lanes:
        return value
    number = context.cast(builder, value, value_type, types.float64)
    first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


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
def pick(_: Any, array: Any, starts: Any, offset: Any) -> Any:
    """Load ``array.flat[starts[lane] + offset]`` into each lane."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        numbers = context.make_array(array)(context, builder, arguments[0]).data
        places = context.make_array(starts)(context, builder, arguments[1]).data
        vector = _VECTOR(ir.Undefined)
        for lane in map(ir.IntType(32), range(WIDTH)):
            start = builder.load(builder.gep(places, [lane]))
            number = builder.load(builder.gep(numbers, [builder.add(start, arguments[2])]))
            vector = builder.insert_element(vector, number, lane)
        return vector

    return _lanes(array, starts, types.intp), build


@instruction
def sqrt(_: Any, value: Any) -> Any:
    """Take the square root of every lane."""

    def emit(builder: Any, vector: Any) -> Any:
        signature = ir.FunctionType(_VECTOR, [_VECTOR])
        root = cgutils.get_or_insert_function(builder.module, signature, f"llvm.sqrt.v{WIDTH}f64")
        return builder.call(root, [vector])

    return _operation(emit, value)


@instruction
def if_above(_: Any, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    """Take ``then if value > limit else otherwise`` in every lane."""

    def emit(builder: Any, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", value, limit), then, otherwise)

    return _operation(emit, value, limit, then, otherwise)


@instruction
def any_above(_: Any, value: Any, limit: Any) -> Any:
    """Tell whether ``value > limit`` in some lane."""

    def emit(builder: Any, value: Any, limit: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", value, limit), ir.IntType(WIDTH))
        return cgutils.is_true(builder, bits)

    return _operation(emit, value, limit, returns=types.boolean)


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
