"""TOML as people write it: keys in any spelling, and edits that keep every comment in its place."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeAlias

import tomlkit

from lightsout.errors import InputError
from lightsout.formats.files import check_format, converted, decode_toml

TomlTable: TypeAlias = dict[str, Any]


def _plain(key: str) -> str:
    """A key as it is compared: people write `Easy`, `5×5-2`, and a level's number as `04`."""
    return key.strip().lower().replace("×", "x").lstrip("0") or key


def plain_table(value: object, place: str = "") -> TomlTable:
    """The table at `place`, with its keys in their plain spelling."""
    table = {}
    for key, entry in converted(value, dict[str, Any], place).items():
        if (name := _plain(key)) in table:
            raise InputError(f"{_within(place, name)} is given twice")
        table[name] = entry
    return table


def known_table(
    value: object, place: str, required: Collection[str], optional: Iterable[str], advice: str = ""
) -> TomlTable:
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


def top_table(text: str, newest: int, required: list[str], optional: Iterable[str]) -> TomlTable:
    """The top of a file that must state its format."""
    table = plain_table(decode_toml(text))
    check_format(table.get("format", newest), newest)
    return known_table(table, "", ["format", *required], optional)


def _within(place: str, name: str) -> str:
    return f"{place}.{name[:40]}".lstrip(".")


def patch(table: Any, before: Mapping[str, Any], after: Mapping[str, Any]) -> Any:
    """Change a tomlkit table in the ways in which `after` differs from `before`; that table."""
    spellings = {_plain(key): key for key in table}
    for name in {**before, **after}:
        key, old, new = spellings.get(_plain(name), name), before.get(name), after.get(name)
        item = table.get(key)
        inline_keys = {*item} if isinstance(item, tomlkit.items.InlineTable) else None
        if new is None:
            table.pop(key, None)
        elif new != old and not _patched(item, old, new):
            has_heading = isinstance(new, dict) and _takes_headings(table)
            table[key] = patch(tomlkit.table(), {}, new) if has_heading else inline(new)
        elif inline_keys is not None and inline_keys != {*item}:
            table[key] = inline(table[key].unwrap())  # tomlkit leaves gaps where keys come and go
    return table


def _patched(item: Any, old: Any, new: Any) -> bool:
    """Change a table, or a list that keeps its length, where it stands; whether it is either."""
    if isinstance(new, dict) and isinstance(item, dict):
        patch(item, old or {}, new)
        return True
    if all(isinstance(each, list) for each in (item, old, new)) and len(item) == len(new):
        for index, (was, now) in enumerate(zip(old, new, strict=True)):
            if was != now and not _patched(item[index], was, now):
                item[index] = inline(now)
        return True
    return False


def _takes_headings(table: Any) -> bool:
    """Whether a new table within this one goes under a heading of its own, and not on a line."""
    has_headings = any(isinstance(each, tomlkit.items.Table) for each in table.values())
    return has_headings or isinstance(table, tomlkit.TOMLDocument)


def inline(value: Any) -> Any:
    """A tomlkit value on one line, spaced as people write it."""
    return tomlkit.value(inline_text(value))


def inline_text(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(k).as_string()} = {inline_text(v)}" for k, v in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list | tuple | frozenset):
        items = sorted(value) if isinstance(value, frozenset) else value
        return f"[{', '.join(map(inline_text, items))}]"
    return str(tomlkit.item(value).as_string())


def child(table: Any, name: str) -> Any:
    return next(table[key] for key in table if _plain(key) == name)


def plain_lines(table: Any) -> list[Any]:
    """The (key, item) pairs of a table that has a heading and only plain lines; else none.

    Blank lines and comments have None for a key. Rearranging the list rearranges the text.
    """
    if not isinstance(table, tomlkit.items.Table) or table.is_super_table():
        return []
    body = table.value.body
    return [] if any(isinstance(item, tomlkit.items.Table) for _, item in body) else body
