"""Eight float64 values as one Numba value.

A sentence's rows are too short for LLVM to vectorise loops over them, so the solver pads its
matrices to a multiple of `WIDTH` and names the vector operations itself. LLVM lowers them to
whatever the processor has. Nothing here checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import signature as signature_of
from numba.extending import intrinsic, models, register_model

WIDTH = 8
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_INDICES = ir.VectorType(ir.IntType(32), WIDTH)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="wsmd_lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES = _Lanes()


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, args[0])
    pointer = cgutils.get_item_pointer(context, builder, signature.args[0], matrix, args[1:3])
    return builder.bitcast(pointer, _VECTOR.as_pointer())


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column : column + WIDTH]`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return _LANES(matrix, types.intp, types.intp), generate


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """`matrix[row, column : column + WIDTH] = lanes`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _address(context, builder, signature, args), align=8)

    return types.none(matrix, types.intp, types.intp, _LANES), generate


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """The same number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, _INDICES([0] * WIDTH))

    return _LANES(types.float64), generate


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, addend: Any) -> Any:
    """`left * right + addend`, fused where the processor can."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        product = builder.fmul(args[0], args[1], flags=["contract"])
        return builder.fadd(product, args[2], flags=["contract"])

    return _LANES(_LANES, _LANES, _LANES), generate


@intrinsic
def first_equal(_: Any, left: Any, right: Any) -> Any:
    """The first lane in which the two are equal, or `WIDTH` if there is none."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("==", *args), ir.IntType(WIDTH))
        return builder.zext(builder.cttz(bits, ir.IntType(1)(0)), ir.IntType(64))

    return types.int64(_LANES, _LANES), generate


@intrinsic
def transpose(_: Any, block: Any) -> Any:
    """A tuple of `WIDTH` rows, as a tuple of columns."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rows = cgutils.unpack_tuple(builder, args[0])
        half = WIDTH // 2
        for _ in range(3):  # interleaving the two halves log2(WIDTH) times transposes
            rows = [
                builder.shuffle_vector(
                    rows[row],
                    rows[row + half],
                    _INDICES([start + lane // 2 + WIDTH * (lane % 2) for lane in range(WIDTH)]),
                )
                for row in range(half)
                for start in (0, half)
            ]
        return context.make_tuple(builder, signature.return_type, rows)

    return signature_of(block, block), generate


@intrinsic
def widen(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """As `load`, from an unpadded float32 or float64 matrix: zero outside the matrix."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.VectorType(context.get_value_type(matrix.dtype), WIDTH)
        pointer = builder.bitcast(_address(context, builder, signature, args), kind.as_pointer())
        shape = context.make_array(matrix)(context, builder, args[0]).shape
        rows, columns = cgutils.unpack_tuple(builder, shape)
        inside = builder.icmp_signed("<", args[1], rows)
        left = builder.select(inside, builder.sub(columns, args[2]), columns.type(0))
        limit = builder.insert_element(
            _INDICES(None), builder.trunc(left, ir.IntType(32)), columns.type(0)
        )
        limit = builder.shuffle_vector(limit, limit, _INDICES([0] * WIDTH))
        mask = builder.icmp_signed("<", _INDICES(list(range(WIDTH))), limit)
        arguments = [pointer, ir.IntType(32)(4), mask, kind(None)]
        function = ir.FunctionType(kind, [argument.type for argument in arguments])
        name = f"llvm.masked.load.v{WIDTH}f{matrix.dtype.bitwidth}.p0"
        lanes = builder.call(
            cgutils.get_or_insert_function(builder.module, function, name), arguments
        )
        return lanes if matrix.dtype == types.float64 else builder.fpext(lanes, _VECTOR)

    return _LANES(matrix, types.intp, types.intp), generate


def _lane_by_lane(operation: Callable[..., Any]) -> Any:
    def typer(_: Any, left: Any, right: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda _c, builder, _s, args: operation(builder, *args)

    return intrinsic(typer)


def _across_lanes(operation: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = args[0]
        for shift in (4, 2, 1):
            partners = _INDICES([lane ^ shift for lane in range(WIDTH)])
            lanes = operation(builder, lanes, builder.shuffle_vector(lanes, lanes, partners))
        return builder.extract_element(lanes, ir.IntType(32)(0))

    def typer(_: Any, lanes: Any) -> Any:
        return types.float64(_LANES), generate

    return intrinsic(typer)


def _smaller(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", left, right), left, right)


add = _lane_by_lane(ir.IRBuilder.fadd)
subtract = _lane_by_lane(ir.IRBuilder.fsub)
multiply = _lane_by_lane(ir.IRBuilder.fmul)
minimum = _lane_by_lane(_smaller)
total = _across_lanes(ir.IRBuilder.fadd)
smallest = _across_lanes(_smaller)
