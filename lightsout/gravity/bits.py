"""Bitboards for numba: unsigned integers of any number of 64-bit words.

They take the operators of Python's own integers, so one text of the rules runs in the interpreter,
compiled for one word (interiors up to 8×8), and compiled for three (up to 13×13). The same
text also plays four bitboards side by side, one for each direction. `compiling.wide` explains how.
"""

# mypy: allow-untyped-decorators

from typing import Any, TypeAlias

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic

from lightsout.compiling.wide import WORD, Wide, address, widened

Bits: TypeAlias = int  # bit n stands for cell n of a level's interior, such as 0b0110

WORD_BITS = 64

_LANES = 4


@intrinsic
def side_by_side(typing: Any, like: Any, four: Any) -> Any:
    """Four bitboards or shifts as the lanes of one value, each as wide as `like`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = signature.return_type.llvm(None)
        for number in range(_LANES):
            value = widened(builder, builder.extract_value(arguments[1], number), like)
            vector = builder.insert_element(vector, value, WORD(number))
        return vector

    return Wide(like.lane, _LANES)(like, four), generate


@intrinsic
def lane(typing: Any, lanes: Any, number: Any) -> Any:
    """One of four bitboards that lie side by side."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(*arguments)

    return Wide(lanes.lane)(lanes, types.int64), generate


@intrinsic
def no_bits(typing: Any, words: Any) -> Any:
    """An empty bitboard of as many words as the tuple `words` is long."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return signature.return_type.llvm(0)

    return Wide(ir.IntType(WORD_BITS * len(words)))(words), generate


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.trunc(builder.ctpop(arguments[0]), WORD)

    return types.int64(bits), generate


@intrinsic
def mix(typing: Any, digest: Any, bits: Any) -> Any:
    """Stir a bitboard into a 64-bit hash, whose high bits are the well-mixed ones."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, board = arguments
        for shift in range(0, bits.bits, WORD_BITS):
            part = builder.trunc(builder.lshr(board, board.type(shift)), WORD)
            total = builder.add(builder.xor(total, builder.lshr(total, WORD(29))), part)
            total = builder.mul(total, WORD(0x9E3779B97F4A7C15))
        return total

    return types.uint64(types.uint64, bits), generate


@intrinsic
def load(typing: Any, array: Any, index: Any, like: Any) -> Any:
    """Bitboard number `index` of an array of words, as wide as `like`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words, number, _ = arguments
        return builder.load(address(context, builder, array, words, number, like), align=8)

    return like(array, types.int64, like), generate


@intrinsic
def store(typing: Any, array: Any, index: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words, number, value = arguments
        builder.store(value, address(context, builder, array, words, number, bits), align=8)

    return types.none(array, types.int64, bits), generate
