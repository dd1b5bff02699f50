"""Bounded reads, forgiving decoding and atomic writes."""

import codecs
import os
import re
import secrets
import shutil
import tomllib
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from lightsout.errors import InputError, located
from lightsout.formats.schema import check_format, reworded

KIB = 2**10
MIB = 2**20
MAX_DEPTH = 32

T = TypeVar("T")

_FENCED = re.compile(r"(\s*+)```\w*+ *+(\n.*\n)```\s*+", re.DOTALL)
_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([][{}])')  # the group is empty for a string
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


def read_text(path: Path, limit: int, encoding: str | None = None) -> str:
    data = read_bytes(path, limit)
    with located(path):
        return decode(data, encoding)


def read_toml_text(path: Path, limit: int) -> str:
    # Text pasted from a web page brings no-break spaces, which TOML forbids.
    return read_text(path, limit).replace("\N{NO-BREAK SPACE}", " ")


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text from `encoding`, or else UTF-8, UTF-16 or Windows-1252, with plain line ends."""
    if encoding:
        try:
            text = data.decode(encoding)
        except LookupError:
            raise InputError(f"there is no encoding named {encoding!r}; try cp1251") from None
        except ValueError:
            raise InputError(f"the text is not in the encoding {encoding}") from None
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif data[1:8:2] == b"\0\0\0\0":
        text = data.decode("utf-16-le", errors="replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("this is not a text file; save a spreadsheet as CSV first")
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


def write_atomically(contents: Mapping[Path, str | bytes]) -> None:
    """Write every file in full beside its place, and only then move them all in."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = path.resolve()
            if target.is_dir():
                raise InputError(f"{path}: cannot be written: it is a folder")
            target.parent.mkdir(parents=True, exist_ok=True)
            staged[target] = draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
        for path, draft in staged.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        for draft in staged.values():
            draft.unlink(missing_ok=True)
