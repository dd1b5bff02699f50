"""Wide values for numba: integers of any number of bits, and vectors of integers or floats.

LLVM has both for every processor, and rounds each lane as it would a lone number. This module only
tells numba about them. They take Python's operators, with a wide value on the left, and a lone
value on the right serves every lane. Integers are unsigned, and a comparison gives 0 or 1.

Only compiled code can call the functions marked `@_primitive`, and it does so with the arguments
that the decorator's lambda names.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

WORD_BITS = 64
LANES = 64  # of a vector of numbers, each a float or a whole number modulo 2^16

_WORD, _SHORT, _FLOAT = ir.IntType(WORD_BITS), ir.IntType(16), ir.DoubleType()
_HASH_MULTIPLIER = 0x9E3779B97F4A7C15


class Wide(types.Type):  # type: ignore[misc]
    """numba's name for `lanes` values of the LLVM type `lane`."""

    def __init__(self, lane: Any, lanes: int = 1) -> None:
        self.lane, self.lanes = lane, lanes
        self.bits = lanes * (64 if lane == _FLOAT else lane.width)
        self.llvm = ir.VectorType(lane, lanes) if lanes > 1 else lane
        super().__init__(name=f"Wide({lanes} of {lane})")


register_model(Wide)(lambda manager, wide: models.PrimitiveModel(manager, wide, wide.llvm))


def _primitive(result_type: Any, function: Any = None) -> Callable[[Any], Any]:
    """Teach numba an operation, or the meaning of Python's `function` for a wide value.

    `result_type` is called with the arguments' types. The decorated function writes the
    instructions; it gets LLVM's builder, the call's signature, and the values, an array's as its
    address.
    """

    def define(write: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            values = list(values)
            if isinstance(array := signature.args[0], types.Array):
                assert array.layout == "C"
                values[0] = context.make_array(array)(context, builder, values[0]).data
            return write(builder, signature, *values)

        type_callable(function or write)(lambda context: result_type)
        first = Wide if function else types.Any
        lower_builtin(function or write, first, types.VarArg(types.Any))(generate)
        return write

    return define


def _widened(builder: Any, value: Any, wanted: Wide) -> Any:
    """`value`, which is a lone number or has as many lanes, as the type `wanted`."""
    is_vector = isinstance(value.type, ir.VectorType)
    given, kind = (value.type.element, wanted.llvm) if is_vector else (value.type, wanted.lane)
    if given != wanted.lane and wanted.lane == _FLOAT:
        value = builder.uitofp(value, kind)
    elif given != wanted.lane:
        value = (builder.zext if given.width < wanted.lane.width else builder.trunc)(value, kind)
    if is_vector or wanted.lanes == 1:
        return value
    first = builder.insert_element(wanted.llvm(None), value, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), wanted.lanes)(None))


_COMPARISONS = {"==": [operator.eq], "!=": [operator.ne], "<=": [operator.le]}
_INSTRUCTIONS: dict[str, Any] = {
    "add": [operator.add, operator.iadd],
    "sub": [operator.sub],
    "mul": [operator.mul],
    "and_": [operator.and_, operator.iand],
    "or_": [operator.or_, operator.ior],
    "xor": [operator.xor],
    "shl": [operator.lshift],
    "lshr": [operator.rshift],
    **_COMPARISONS,
}


def _define_operator(function: Any, instruction: str) -> None:
    def result_type(left: Any, right: Any) -> Any:
        if isinstance(left, Wide):
            return Wide(_SHORT, left.lanes) if instruction in _COMPARISONS else left
        return None

    @_primitive(result_type, function)
    def write(builder: Any, signature: Any, left: Any, right: Any) -> Any:
        wide, is_float = signature.args[0], signature.args[0].lane == _FLOAT
        right = _widened(builder, right, wide)
        if instruction in _COMPARISONS:
            compare = builder.fcmp_ordered if is_float else builder.icmp_unsigned
            return builder.zext(compare(instruction, left, right), signature.return_type.llvm)
        if instruction in ("shl", "lshr"):
            # A shift that is known to be less than a word needs no branches.
            right = builder.and_(right, _widened(builder, _WORD(WORD_BITS - 1), wide))
        return getattr(builder, "f" * is_float + instruction)(left, right)


for _instruction, _functions in _INSTRUCTIONS.items():
    for _function in _functions:
        _define_operator(_function, _instruction)


@_primitive(lambda wide: wide if isinstance(wide, Wide) else None, operator.invert)
def _invert(builder: Any, signature: Any, wide: Any) -> Any:
    return builder.not_(wide)


@_primitive(lambda wide: types.boolean if isinstance(wide, Wide) else None, bool)
def _is_any(builder: Any, signature: Any, wide: Any) -> Any:
    """Whether any lane of whole numbers is not 0."""
    whole = ir.IntType(signature.args[0].bits)
    return builder.icmp_unsigned("!=", builder.bitcast(wide, whole), whole(0))


@_primitive(lambda left, right: left)
def least(builder: Any, signature: Any, left: Any, right: Any) -> Any:
    """The lesser whole number in each lane."""
    return builder.select(builder.icmp_unsigned("<", left, right), left, right)


def _vector_of(number: Any) -> Wide:
    return Wide(_FLOAT if isinstance(number, types.Float) else _SHORT, LANES)


@_primitive(_vector_of)
def everywhere(builder: Any, signature: Any, number: Any) -> Any:
    """A vector with `number` in every lane."""
    return _widened(builder, number, signature.return_type)


def _address(builder: Any, array: Any, index: Any, wide: Wide) -> Any:
    """Where value number `index` lies in an array that is filled with such values."""
    offset = builder.mul(_widened(builder, index, Wide(_WORD)), _WORD(wide.bits // 8))
    start = builder.bitcast(array, ir.IntType(8).as_pointer())
    return builder.bitcast(builder.gep(start, [offset]), wide.llvm.as_pointer())


@_primitive(lambda table, row: _vector_of(table.dtype))
def load(builder: Any, signature: Any, table: Any, row: Any) -> Any:
    """A row of a table that is `LANES` wide."""
    return builder.load(_address(builder, table, row, signature.return_type), align=1)


@_primitive(lambda array, index, like: like)
def load_like(builder: Any, signature: Any, array: Any, index: Any, like: Any) -> Any:
    return builder.load(_address(builder, array, index, signature.return_type), align=1)


@_primitive(lambda array, index, wide: types.none)
def store(builder: Any, signature: Any, array: Any, index: Any, wide: Any) -> None:
    builder.store(wide, _address(builder, array, index, signature.args[2]), align=1)


@_primitive(lambda words: Wide(ir.IntType(WORD_BITS * len(words))))
def no_bits(builder: Any, signature: Any, words: Any) -> Any:
    """0, in as many words as the tuple `words` is long."""
    return signature.return_type.llvm(0)


@_primitive(lambda bits: types.int64)
def count_bits(builder: Any, signature: Any, bits: Any) -> Any:
    return builder.trunc(builder.ctpop(bits), _WORD)


@_primitive(lambda digest, bits: types.uint64)
def stirred(builder: Any, signature: Any, digest: Any, bits: Any) -> Any:
    """Stir a wide integer into a 64-bit hash, whose high bits are the well-mixed ones."""
    for shift in range(0, bits.type.width, WORD_BITS):
        word = builder.trunc(builder.lshr(bits, bits.type(shift)), _WORD)
        digest = builder.add(builder.xor(digest, builder.lshr(digest, _WORD(29))), word)
        digest = builder.mul(digest, _WORD(_HASH_MULTIPLIER))
    return digest


@_primitive(lambda like, values: Wide(like.lane, len(values)))
def side_by_side(builder: Any, signature: Any, like: Any, values: Any) -> Any:
    """A tuple of integers as the lanes of one vector, each as wide as `like`."""
    vector = signature.return_type.llvm(None)
    for number in range(signature.return_type.lanes):
        value = _widened(builder, builder.extract_value(values, number), signature.args[0])
        vector = builder.insert_element(vector, value, _WORD(number))
    return vector


@_primitive(lambda vector, number: Wide(vector.lane))
def lane(builder: Any, signature: Any, vector: Any, number: Any) -> Any:
    return builder.extract_element(vector, number)
