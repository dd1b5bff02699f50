"""Wide values for numba: integers of any number of bits, and vectors of integers or floats.

LLVM has both for every processor, and rounds each lane as it would a lone number. This module only
tells numba about them. They take Python's operators, with a wide value on the left, and a lone
value on the right serves every lane. Integers are unsigned, and a comparison gives 0 or 1.

numba learns an operation in two parts. One says what type it gives, and `generate` writes its LLVM
instructions with `builder`. An `@intrinsic` is called with the types of its arguments, and returns
both parts; compiled code calls it with values, and without `typing`.
"""

# mypy: allow-untyped-decorators

import operator
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

WORD, SHORT, FLOAT = ir.IntType(64), ir.IntType(16), ir.DoubleType()


class Wide(types.Type):  # type: ignore[misc]
    """numba's name for `lanes` values of the LLVM type `lane`."""

    def __init__(self, lane: Any, lanes: int = 1) -> None:
        self.lane, self.lanes = lane, lanes
        self.bits = lanes * (64 if lane == FLOAT else lane.width)
        super().__init__(name=f"Wide({lanes} of {lane})")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(self.lane, self.lanes) if self.lanes > 1 else self.lane


@register_model(Wide)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, wide: Wide) -> None:
        super().__init__(manager, wide, wide.llvm)


def widened(builder: Any, value: Any, wanted: Wide) -> Any:
    """`value`, which is a lone number or has as many lanes, as the type `wanted`."""
    is_vector = isinstance(value.type, ir.VectorType)
    given, kind = (value.type.element, wanted.llvm) if is_vector else (value.type, wanted.lane)
    if given != wanted.lane:
        if wanted.lane == FLOAT:
            value = builder.uitofp(value, kind)
        else:
            value = (builder.zext if given.width < wanted.lane.width else builder.trunc)(
                value, kind
            )
    if is_vector or wanted.lanes == 1:
        return value
    first = builder.insert_element(wanted.llvm(None), value, WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), wanted.lanes)(None))


def least(left: Any, right: Any) -> Any:
    """The lesser whole number in each lane. Only compiled code can call this."""


_COMPARISONS = {"==": [operator.eq], "!=": [operator.ne], "<=": [operator.le]}
_INSTRUCTIONS: dict[str, Any] = {
    "add": [operator.add, operator.iadd],
    "sub": [operator.sub],
    "mul": [operator.mul],
    "and_": [operator.and_, operator.iand],
    "or_": [operator.or_, operator.ior],
    "xor": [operator.xor, operator.ixor],
    "shl": [operator.lshift],
    "lshr": [operator.rshift],
    "min": [least],
    **_COMPARISONS,
}


def _define(function: Any, instruction: str) -> None:
    """Compile the operator `function` to one LLVM instruction."""

    def result_type(left: Any, right: Any) -> Any:
        if isinstance(left, Wide):
            return Wide(SHORT, left.lanes) if instruction in _COMPARISONS else left
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide, is_float = signature.args[0], signature.args[0].lane == FLOAT
        left, right = arguments[0], widened(builder, arguments[1], wide)
        if instruction in _COMPARISONS:
            compare = builder.fcmp_ordered if is_float else builder.icmp_unsigned
            return builder.zext(compare(instruction, left, right), signature.return_type.llvm)
        if instruction == "min":
            return builder.select(builder.icmp_unsigned("<", left, right), left, right)
        if instruction in ("shl", "lshr"):
            # A shift that is known to be less than a word needs no branches.
            right = builder.and_(right, widened(builder, WORD(WORD.width - 1), wide))
        return getattr(builder, "f" * is_float + instruction)(left, right)

    type_callable(function)(lambda context: result_type)
    for right in (Wide, types.Number, types.Boolean):
        lower_builtin(function, Wide, right)(generate)


for _instruction, _functions in _INSTRUCTIONS.items():
    for _function in _functions:
        _define(_function, _instruction)

type_callable(operator.invert)(lambda _: lambda wide: wide if isinstance(wide, Wide) else None)
type_callable(bool)(lambda _: lambda wide: types.boolean if isinstance(wide, Wide) else None)


@lower_builtin(operator.invert, Wide)
def _invert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.not_(arguments[0])


@lower_builtin(bool, Wide)
def _is_any(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Whether any lane of whole numbers is not 0."""
    whole = ir.IntType(signature.args[0].bits)
    return builder.icmp_unsigned("!=", builder.bitcast(arguments[0], whole), whole(0))


def address(context: Any, builder: Any, array_type: Any, array: Any, index: Any, wide: Wide) -> Any:
    """Where value number `index` lies in a contiguous array that is filled with such values."""
    assert array_type.layout == "C"
    entries = wide.bits // array_type.dtype.bitwidth
    start = context.make_array(array_type)(context, builder, array).data
    entry = builder.gep(start, [builder.mul(index, WORD(entries))])
    return builder.bitcast(entry, wide.llvm.as_pointer())
