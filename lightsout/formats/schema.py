"""Checks what a file holds against a schema, and says in plain words what is wrong."""

import re
from typing import Annotated, TypeAlias, TypeVar

import msgspec

from lightsout.errors import InputError

Amount: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]
Name: TypeAlias = Annotated[str, msgspec.Meta(min_length=1, max_length=40)]
T = TypeVar("T")

_PLAIN_TYPES = {
    "int": "a whole number",
    "float": "a decimal number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "named fields",
}


class Strict(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A misspelt field is an error, never a silent default."""


def converted(value: object, schema: type[T], place: str = "") -> T:
    """`value` as a `schema`. An error begins with the field at fault, within `place`."""
    try:
        return msgspec.convert(value, schema, strict=False)
    except msgspec.ValidationError as error:
        raise reworded(error, place) from None


def reworded(error: msgspec.ValidationError, place: str = "") -> InputError:
    cause, _, field = str(error).partition(" - at `$")
    cause = re.sub(r"`(\w+)(?: \| null)?`", lambda m: _PLAIN_TYPES.get(m[1], m[0]), cause)
    place, cause = (place + field.rstrip("`")).lstrip("."), cause[0].lower() + cause[1:]
    return InputError(f"{place}: {cause}" if place else cause)


def check_format(stated: object, newest: int) -> None:
    """Call this first: a later format may well have fields that this release does not know."""
    if not 1 <= (version := converted(stated, int, "format")) <= newest:
        raise InputError(f"this is format {version}, and this release reads up to {newest}")
