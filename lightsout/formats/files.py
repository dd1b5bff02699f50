"""Bounded reads, decoding, checks against a schema, and atomic writes."""

import json
import os
import re
import secrets
import shutil
import sys
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar

import msgspec

from lightsout.errors import InputError, located, warn
from lightsout.paths import is_installed

KIB = 2**10
MIB = 2**20
MAX_DEPTH = 32
SAVE_AS_UTF8 = "save it as UTF-8"
# The exported game has no chardet, and gets its files in UTF-8.
GAME_ENCODING = "utf-8" if sys.platform == "emscripten" else None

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

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le")
# Those in which a spreadsheet saves CSV on Windows. GBK is a part of GB 18030.
_CODE_PAGES = (*(f"cp125{n}" for n in range(9)), "cp874", "cp932", "cp949", "gb18030", "big5hkscs")
_NAME_IT = "name its encoding, as in --encoding cp1251"
_NOT_TEXT = "this is not a text file; save a spreadsheet as CSV first"

_FENCED = re.compile(r"(\s*+)```\w*+ *+(\n.*\n)```\s*+", re.DOTALL)
_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([][{}])')  # the group is empty for a string
# As `write_atomically` names its copies. Those of earlier releases lack the number of the process.
_STAGED = re.compile(r"\..+\.(?:bin|json|jsonl|log|toml|txt)\.[0-9a-f]{8}(?:\.(\d{1,9}))?")
_FILLED_LINE = re.compile(r"\S.*")
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^".\n]*+"|'[^'.\n]*+')[ \t]*+){32}""")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            # One read of `limit` bytes would set that much memory aside, whatever the file's size.
            data = file.read(min(os.fstat(file.fileno()).st_size, limit) + 1)
            while len(data) <= limit and (more := file.read(len(data))):
                data += more
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > limit:
        size = f"{limit // MIB} MiB" if limit >= MIB else f"{limit / KIB:g} KiB"
        raise InputError(f"{path}: the file is larger than the limit of {size}")
    return data


def read_text(path: Path, limit: int, encoding: str | None = None, advice: str = _NAME_IT) -> str:
    """Read a user's file, as `decode` does."""
    data = read_bytes(path, limit)
    with located(path):
        return decode(data, encoding, path.name, advice)


def read_toml_text(path: Path, limit: int) -> str:
    text = read_text(path, limit, advice=SAVE_AS_UTF8)
    # Text pasted from a web page brings no-break spaces, which TOML forbids.
    return text.replace("\N{NO-BREAK SPACE}", " ")


def read_game_text(path: Path, limit: int) -> str:
    """Read a file that the game itself loads."""
    return read_text(path, limit, GAME_ENCODING, SAVE_AS_UTF8)


def decode(
    data: bytes, encoding: str | None = None, name: str = "the file", advice: str = _NAME_IT
) -> str:
    """A user's text, from `encoding` or the one detected. It warns if that is not UTF-8."""
    if encoding:
        return _text(data, encoding, "strict", advice="")
    import chardet  # here, since the exported game imports this module

    # chardet names none for what looks binary.
    found = chardet.detect(
        data.removesuffix(b"\x1a"),
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + _CODE_PAGES,
        compat_names=False,
    )["encoding"]
    text = _text(data, found or "utf-8", "replace" if found else "strict", advice)
    if found and not found.startswith(("ascii", "utf-8")):
        warn(f"{name} was read as {found}; if its letters look wrong, {advice}")
    return text


def decode_json_bytes(data: bytes) -> str:
    """The text of a save or a play log, which is UTF-8 or UTF-16, as JSON may be."""
    return _text(data, json.detect_encoding(data), "replace", SAVE_AS_UTF8)


def _text(data: bytes, encoding: str, errors: str, advice: str) -> str:
    """Decode, and drop what editors and pasting add to a text."""
    try:
        text = data.decode(encoding, errors)
    except LookupError:
        raise InputError(f"there is no encoding named {encoding!r}; try cp1251") from None
    except ValueError:
        problem = f"the text is not in the encoding {encoding}; {advice or 'try another'}"
        raise InputError(_NOT_TEXT if advice and b"\0\0" in data else problem) from None
    if "\0" in text:
        raise InputError(_NOT_TEXT)
    # Files that were joined end to end have a BOM in the middle; DOS ends a file with Ctrl-Z.
    text = text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    # Text copied from a page or a chat brings zero-width spaces, and its code fence.
    text = text.replace("\N{ZERO WIDTH SPACE}", "")
    return fenced[1] + fenced[2] if (fenced := _FENCED.fullmatch(text)) else text


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped, without holding them all."""
    number, position = 1, 0
    for line in _FILLED_LINE.finditer(text):
        number += text.count("\n", position, line.start())
        position = line.end()
        yield number, line[0].rstrip()


def is_too_deep(json_text: str) -> bool:
    """Whether the JSON nests past `MAX_DEPTH`. A browser's Python cannot survive finding out."""
    if json_text.count("[") + json_text.count("{") <= MAX_DEPTH:
        return False
    steps = (1 if mark in "[{" else -1 for mark in _BRACKET.findall(json_text) if mark)
    return any(depth > MAX_DEPTH for depth in accumulate(steps))


def decode_toml(text: str) -> dict[str, Any]:
    # tomllib's time and memory grow with the square of a dotted key's length.
    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise InputError(f"line {line}: a key has too many dotted parts")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}") from None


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


class _Versioned(msgspec.Struct):
    format: int


def decode_json(text: str, schema: type[T], newest: int) -> T:
    """Read one of our versioned JSON formats, of which this release knows up to `newest`."""
    try:
        check_format(msgspec.json.decode(text, type=_Versioned, strict=False).format, newest)
        return msgspec.json.decode(text, type=schema, strict=False)
    except msgspec.ValidationError as error:
        raise reworded(error) from None
    except UnicodeError:
        raise InputError("the text has a broken character") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(syntax_problem(text, error)) from None


def syntax_problem(text: str, error: Exception) -> str:
    """msgspec counts bytes, and people count lines."""
    cause, _, offset = str(error).removesuffix(")").partition(" (byte ")
    line = text.encode()[: int(offset) if offset.isdigit() else None].count(b"\n") + 1
    return f"line {line}: {cause}"


def _refuse_installed(path: Path) -> None:
    if is_installed(path.resolve()):
        raise InputError(
            f"{path}: cannot be written: it is part of the installed package; "
            "`lightsout lab` makes a workspace with copies"
        )


def check_writable(folder: Path) -> None:
    """Refuse now, before long work, a folder that could not be made or could take no file."""
    import tempfile  # here, to keep it out of the players' download

    _refuse_installed(folder)
    try:
        nearest = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
            probe.write(b"\0")
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None


def remove_leftovers(folder: Path) -> None:
    """Remove the hidden copies that `write_atomically` was making when its process was killed."""
    import psutil  # here, since the exported game imports this module

    with suppress(OSError):
        for path in folder.glob(".*"):
            staged = _STAGED.fullmatch(path.name)
            if staged and not (staged[1] and psutil.pid_exists(int(staged[1]))):
                path.unlink(missing_ok=True)


def write_atomically(contents: Mapping[Path, str | bytes | None]) -> None:
    """Write every file in full beside its place, and only then move them all in. None deletes."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = path.resolve()
            if target.is_dir():
                raise InputError(f"{path}: cannot be written: it is a folder")
            _refuse_installed(path)
            if content is None:
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            # The process's number lets a later run tell a killed run's draft from a live one.
            mark = f"{secrets.token_hex(4)}.{os.getpid()}"
            staged[target] = draft = target.with_name(f".{target.name}.{mark}")
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
        for path, draft in staged.items():
            draft.replace(path)
        for path, content in contents.items():
            if content is None:
                path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        for draft in staged.values():
            with suppress(OSError):  # a draft that could not be made cannot be removed either
                draft.unlink()
