"""One number for each of `LANES` runs, which the processor treats all at once.

A lane holds a float, or a whole number modulo 2^16. `compiling.wide` gives them their operators.
"""

# mypy: allow-untyped-decorators

from typing import Any

from numba import types
from numba.extending import intrinsic

from lightsout.compiling.wide import FLOAT, SHORT, Wide, address, widened

LANES = 64


def _vector_of(number: Any) -> Wide:
    return Wide(FLOAT if isinstance(number, types.Float) else SHORT, LANES)


@intrinsic
def load(typing: Any, table: Any, row: Any) -> Any:
    """A row of a table that is `LANES` wide."""
    vector = _vector_of(table.dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, index = arguments
        return builder.load(address(context, builder, table, array, index, vector), align=1)

    return vector(table, types.intp), generate


@intrinsic
def store(typing: Any, table: Any, row: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, index, value = arguments
        builder.store(value, address(context, builder, table, array, index, vector), align=1)

    return types.void(table, types.intp, _vector_of(table.dtype)), generate


@intrinsic
def everywhere(typing: Any, number: Any) -> Any:
    """A vector with `number` in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return widened(builder, arguments[0], signature.return_type)

    return _vector_of(number)(number), generate
