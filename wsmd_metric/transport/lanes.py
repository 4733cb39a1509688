"""Eight float64 values as one Numba value.

A sentence's rows are too short for LLVM to vectorise loops over them, so the solver pads its
matrices to a multiple of `WIDTH` and names the vector operations itself. LLVM lowers them to
whatever the processor has. Nothing here checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic, models, register_model

WIDTH = 8
_FEATURES = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
# A product needs eight registers of sums to hide their latency, and more would not fit in AVX2.
TILE_ROWS = 8 if "+avx512f" in _FEATURES else 4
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
_TILE = types.UniTuple(_LANES, TILE_ROWS)
_SQUARE = types.UniTuple(_LANES, WIDTH)


def _address(context: Any, builder: Any, signature: Any, args: Any, kind: Any = _VECTOR) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, args[0])
    pointer = cgutils.get_item_pointer(context, builder, signature.args[0], matrix, args[1:3])
    return builder.bitcast(pointer, kind.as_pointer())


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(
        ir.VectorType(number.type, WIDTH)(ir.Undefined), number, ir.IntType(32)(0)
    )
    return builder.shuffle_vector(first, first, _INDICES([0] * WIDTH))


def _multiply_add(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    product = builder.fmul(left, right, flags=["contract"])
    return builder.fadd(product, addend, flags=["contract"])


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
    return _LANES(types.float64), lambda _c, builder, _s, args: _spread(builder, *args)


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, addend: Any) -> Any:
    """`left * right + addend`, fused where the processor can."""
    return _LANES(_LANES, _LANES, _LANES), lambda _c, builder, _s, args: _multiply_add(
        builder, *args
    )


@intrinsic
def first_equal(_: Any, left: Any, right: Any) -> Any:
    """The first lane in which the two are equal, or `WIDTH` if there is none."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("==", *args), ir.IntType(WIDTH))
        return builder.zext(builder.cttz(bits, ir.IntType(1)(0)), ir.IntType(64))

    return types.int64(_LANES, _LANES), generate


@intrinsic
def zero_tile(_: Any) -> Any:
    """`TILE_ROWS` rows of lanes, which stay in registers."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_tuple(builder, _TILE, [_VECTOR(None)] * TILE_ROWS)

    return _TILE(), generate


@intrinsic
def add_outer(_: Any, matrix: Any, row: Any, column: Any, lanes: Any, tile: Any) -> Any:
    """`tile + outer(matrix[row, column : column + TILE_ROWS], lanes)`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = _address(context, builder, signature, args, ir.DoubleType())
        rows = []
        for at, sums in enumerate(cgutils.unpack_tuple(builder, args[4])):
            factor = builder.load(cgutils.gep(builder, start, at))
            rows.append(_multiply_add(builder, _spread(builder, factor), args[3], sums))
        return context.make_tuple(builder, _TILE, rows)

    return _TILE(matrix, types.intp, types.intp, _LANES, _TILE), generate


@intrinsic
def load_square(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """The rows and the columns of a `WIDTH` × `WIDTH` block, as lanes.

    The matrix is unpadded float32 or float64. Past its last column the block has zeros, and past
    its last row it repeats its own first row.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rows = _masked_rows(context, builder, signature, args)
        both = [
            [builder.fpext(half, _VECTOR) for half in part]
            for part in (rows, _transposed(builder, rows))
        ]
        squares = [context.make_tuple(builder, _SQUARE, part) for part in both]
        return context.make_tuple(builder, signature.return_type, squares)

    return types.UniTuple(_SQUARE, 2)(matrix, types.intp, types.intp), generate


def _masked_rows(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    matrix, (array, top, left) = signature.args[0], args
    kind = ir.VectorType(context.get_value_type(matrix.dtype), WIDTH)
    height, width = cgutils.unpack_tuple(
        builder, context.make_array(matrix)(context, builder, array).shape
    )
    remaining = _spread(builder, builder.trunc(builder.sub(width, left), ir.IntType(32)))
    inside = builder.icmp_signed("<", _INDICES(list(range(WIDTH))), remaining)
    masked_load = cgutils.get_or_insert_function(
        builder.module,
        ir.FunctionType(kind, [kind.as_pointer(), ir.IntType(32), inside.type, kind]),
        f"llvm.masked.load.v{WIDTH}f{matrix.dtype.bitwidth}.p0",
    )
    rows = []
    for offset in range(WIDTH):
        row = builder.add(top, top.type(offset))
        row = builder.select(builder.icmp_signed("<", row, height), row, top)
        address = _address(context, builder, signature, (array, row, left), kind)
        rows.append(builder.call(masked_load, [address, ir.IntType(32)(4), inside, kind(None)]))
    return rows


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Three rounds of shuffles that x86 does in one instruction each."""
    interleave = (0, 8, 1, 9, 4, 12, 5, 13), (2, 10, 3, 11, 6, 14, 7, 15)
    swap_halves = (0, 1, 2, 3, 8, 9, 10, 11), (4, 5, 6, 7, 12, 13, 14, 15)
    for distance, (low, high) in ((2, interleave), (1, interleave), (4, swap_halves)):
        rows = [
            builder.shuffle_vector(
                rows[row & ~distance],
                rows[row | distance],
                _INDICES(high if row & distance else low),
            )
            for row in range(WIDTH)
        ]
    return rows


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
