"""Vectors for numba: one number for each of `LANES` runs, which the processor treats all at once.

They take operators as numpy's rows do, and a plain number on the right serves every lane. A lane
holds a float, or a whole number modulo 2^16; a comparison gives 0 or 1. LLVM has such vectors for
every processor, and rounds each lane as it would a lone number. This module tells numba about them,
in the way that `gravity.bits` explains.
"""

# mypy: allow-untyped-decorators

import operator
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 64


def least(left: Any, right: Any) -> Any:
    """The lesser whole number in each lane. Only compiled code can call this."""


_ARITHMETIC = {
    "add": (operator.add, operator.iadd),
    "sub": (operator.sub,),
    "mul": (operator.mul,),
    "and_": (operator.and_, operator.iand),
    "or_": (operator.or_, operator.ior),
    "min": (least,),
}
_COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<=": operator.le}


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, number: Any) -> None:
        self.number = number
        super().__init__(name=f"Vector({number})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        lane = manager.lookup(vector.number).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, LANES))


_WHOLE, _FLOAT = _VectorType(types.uint16), _VectorType(types.float64)


def _converted(context: Any, builder: Any, value: Any, given: Any, wanted: _VectorType) -> Any:
    kind = context.get_value_type(wanted)
    if isinstance(given, _VectorType):
        return value if given == wanted else builder.uitofp(value, kind)
    number, index = context.cast(builder, value, given, wanted.number), ir.IntType(32)
    first = builder.insert_element(kind(None), number, index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None))


def _define(function: Any, instruction: str) -> None:
    """Compile the operator `function`, with a vector on its left, to one LLVM instruction."""

    def result_type(left: Any, right: Any) -> Any:
        if isinstance(left, _VectorType):
            return _WHOLE if instruction in _COMPARISONS else left
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, is_float = arguments[0], signature.args[0] == _FLOAT
        right = _converted(context, builder, arguments[1], *reversed(signature.args))
        if instruction == "min":
            return builder.select(builder.icmp_unsigned("<", left, right), left, right)
        if instruction in _ARITHMETIC:
            return getattr(builder, "f" * is_float + instruction)(left, right)
        compare = builder.fcmp_ordered if is_float else builder.icmp_unsigned
        return builder.zext(compare(instruction, left, right), context.get_value_type(_WHOLE))

    type_callable(function)(lambda context: result_type)
    for right in (_VectorType, types.Number, types.Boolean):
        lower_builtin(function, _VectorType, right)(generate)


for _instruction, _functions in _ARITHMETIC.items():
    for _function in _functions:
        _define(_function, _instruction)
for _instruction, _function in _COMPARISONS.items():
    _define(_function, _instruction)


def _address(context: Any, builder: Any, table: Any, value: Any, row: Any) -> Any:
    assert (table.ndim, table.layout) == (2, "C")
    kind = context.get_value_type(_VectorType(table.dtype))
    start = context.make_array(table)(context, builder, value).data
    return builder.gep(builder.bitcast(start, kind.as_pointer()), [row])


@intrinsic
def load(typing: Any, table: Any, row: Any) -> Any:
    """A row of a table that is `LANES` wide."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, table, *arguments), align=1)

    return _VectorType(table.dtype)(table, types.intp), generate


@intrinsic
def store(typing: Any, table: Any, row: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, table, *arguments[:2]), align=1)

    return types.void(table, types.intp, _VectorType(table.dtype)), generate


@intrinsic
def everywhere(typing: Any, number: Any) -> Any:
    """A vector with `number` in every lane."""
    wanted = _FLOAT if isinstance(number, types.Float) else _WHOLE

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _converted(context, builder, arguments[0], number, wanted)

    return wanted(number), generate


@intrinsic
def anywhere(typing: Any, vector: Any) -> Any:
    """Whether any lane of whole numbers is not 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes, bits = arguments[0], ir.IntType(LANES)
        found = builder.bitcast(builder.icmp_unsigned("!=", lanes, lanes.type(None)), bits)
        return builder.icmp_unsigned("!=", found, bits(0))

    return types.boolean(_WHOLE), generate
