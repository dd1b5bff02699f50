"""Bitboards for numba: unsigned integers of any number of 64-bit words.

They take the operators of Python's own integers, so one text of the rules runs in the interpreter,
compiled for one word (interiors up to 8×8), and compiled for three (up to 13×13). LLVM has
integers of every width; this module only tells numba about them. It has vectors of them too, so
the same text also plays four bitboards side by side, one for each direction.

numba learns an operation in two parts. One says what type it gives, and `generate` writes its LLVM
instructions with `builder`. An `@intrinsic` is called with the types of its arguments, and returns
both parts; compiled code calls it with values, and without `typing`.
"""

# mypy: allow-untyped-decorators

import operator
from typing import Any, TypeAlias

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Bits: TypeAlias = int  # bit n stands for cell n of a level's interior, such as 0b0110

WORD_BITS = 64

_LANES = 4
_WORD = ir.IntType(WORD_BITS)
_INSTRUCTIONS = {
    "and_": (operator.and_, operator.iand),
    "or_": (operator.or_, operator.ior),
    "xor": (operator.xor, operator.ixor),
    "shl": (operator.lshift,),
    "lshr": (operator.rshift,),
}


class _BitsType(types.Type):  # type: ignore[misc]
    """numba's name for a bitboard, or for `lanes` of them. The model below gives its LLVM type."""

    def __init__(self, words: int, lanes: int = 1) -> None:
        self.words, self.lanes = words, lanes
        super().__init__(name=f"Bits{words}x{lanes}")


@register_model(_BitsType)
class _BitsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, bits: _BitsType) -> None:
        board = ir.IntType(WORD_BITS * bits.words)
        super().__init__(manager, bits, ir.VectorType(board, _LANES) if bits.lanes > 1 else board)


def _vector(builder: Any, kind: Any, values: Any) -> Any:
    vector = kind(None)
    for number, value in enumerate(values):
        vector = builder.insert_element(vector, builder.zext(value, kind.element), _WORD(number))
    return vector


def _widened(builder: Any, value: Any, kind: Any) -> Any:
    """`value` as a `kind`. One number serves every lane."""
    if isinstance(kind, ir.VectorType) and not isinstance(value.type, ir.VectorType):
        return _vector(builder, kind, [value] * _LANES)
    return builder.zext(value, kind)


def _define_binary(function: Any, instruction: str) -> None:
    """Compile the operator `function`, with a bitboard on its left, to one LLVM instruction."""

    def result_type(left: Any, right: Any) -> Any:
        return left if isinstance(left, _BitsType) else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = arguments
        right = _widened(builder, right, left.type)
        if instruction in ("shl", "lshr"):
            # A shift that is known to be less than a word needs no branches.
            right = builder.and_(right, _widened(builder, _WORD(WORD_BITS - 1), left.type))
        return getattr(builder, instruction)(left, right)

    type_callable(function)(lambda context: result_type)
    for right in (_BitsType, types.Integer, types.Boolean):
        lower_builtin(function, _BitsType, right)(generate)


for _instruction, _functions in _INSTRUCTIONS.items():
    for _function in _functions:
        _define_binary(_function, _instruction)

type_callable(operator.invert)(lambda _: lambda bits: bits if isinstance(bits, _BitsType) else None)
type_callable(bool)(lambda _: lambda bits: types.boolean if isinstance(bits, _BitsType) else None)


@lower_builtin(operator.invert, _BitsType)
def _invert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.not_(arguments[0])


@lower_builtin(bool, _BitsType)
def _is_any(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bits = signature.args[0]
    whole = ir.IntType(WORD_BITS * bits.words * bits.lanes)
    return builder.icmp_unsigned("!=", builder.bitcast(arguments[0], whole), whole(0))


@intrinsic
def side_by_side(typing: Any, like: Any, four: Any) -> Any:
    """Four bitboards or shifts as the lanes of one value, each as wide as `like`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [builder.extract_value(arguments[1], number) for number in range(_LANES)]
        return _vector(builder, context.get_value_type(signature.return_type), values)

    return _BitsType(like.words, _LANES)(like, four), generate


@intrinsic
def lane(typing: Any, lanes: Any, number: Any) -> Any:
    """One of four bitboards that lie side by side."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(*arguments)

    return _BitsType(lanes.words)(lanes, types.int64), generate


@intrinsic
def no_bits(typing: Any, words: Any) -> Any:
    """An empty bitboard of as many words as the tuple `words` is long."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return ir.IntType(WORD_BITS * len(words))(0)

    return _BitsType(len(words))(words), generate


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.trunc(builder.ctpop(arguments[0]), _WORD)

    return types.int64(bits), generate


@intrinsic
def mix(typing: Any, digest: Any, bits: Any) -> Any:
    """Stir a bitboard into a 64-bit hash, whose high bits are the well-mixed ones."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, board = arguments
        for word in range(bits.words):
            part = builder.trunc(builder.lshr(board, board.type(word * WORD_BITS)), _WORD)
            total = builder.add(builder.xor(total, builder.lshr(total, _WORD(29))), part)
            total = builder.mul(total, _WORD(0x9E3779B97F4A7C15))
        return total

    return types.uint64(types.uint64, bits), generate


@intrinsic
def load(typing: Any, array: Any, index: Any, like: Any) -> Any:
    """Bitboard number `index` of an array of words, as wide as `like`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return like(array, types.int64, like), generate


@intrinsic
def store(typing: Any, array: Any, index: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.none(array, types.int64, bits), generate


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, index, bits = arguments
    data = context.make_array(signature.args[0])(context, builder, array).data
    word = builder.gep(data, [builder.mul(index, _WORD(signature.args[2].words))])
    return builder.bitcast(word, bits.type.as_pointer())
