"""The keys of a design source: read whatever their case, and changed where they stand."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any

from lightsout.errors import InputError
from lightsout.formats.files import decode_toml
from lightsout.formats.schema import converted


def plain(key: str) -> str:
    """A level's number may be `04`, as in its id."""
    return key.strip().lower().replace("×", "x").lstrip("0") or key


def plain_table(value: object, place: str) -> dict[str, Any]:
    table = {}
    for key, entry in converted(value, dict[str, Any], place).items():
        if (name := plain(key)) in table:
            raise InputError(f"{_within(place, name)} is given twice")
        table[name] = entry
    return table


def known_table(
    value: object, place: str, required: Collection[str], optional: Iterable[str], advice: str = ""
) -> dict[str, Any]:
    """The table at `place`, in which a misspelt key is an error, never a silent default."""
    known, table = [*required, *optional], plain_table(value, place)
    for name in table:
        if name not in known:
            close = get_close_matches(name, known, 1)
            guess = f"did you mean {close[0]}?" if close else f"use one of {', '.join(known)}"
            raise InputError(f"{_within(place, name)} is not a known key; {advice or guess}")
    if missing := [name for name in required if name not in table]:
        raise InputError(f"{_within(place, missing[0])} is missing")
    return table


def stated_format(text: str) -> int:
    """The format of a source that has been read without fault."""
    return converted(plain_table(decode_toml(text), "")["format"], int, "format")


def child(table: Any, name: str) -> Any:
    """A table within a tomlkit table, added if it is not there."""
    if (key := _spelling(table, name)) not in table:
        table[key] = {}
    return table[key]


def put(table: Any, name: str, value: object) -> None:
    """Set a key of a tomlkit table; None removes it."""
    if value is None:
        table.pop(_spelling(table, name), None)
    else:
        table[_spelling(table, name)] = list(value) if isinstance(value, tuple) else value


def _spelling(table: Any, name: str) -> str:
    return name if name in table else next((str(k) for k in table if plain(k) == name), name)


def _within(place: str, name: str) -> str:
    return f"{place}.{name[:40]}".lstrip(".")
