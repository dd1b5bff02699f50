"""Boards from whatever a person has: typed text, a text file, a CSV, Flip, or a level file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, islice
from math import isqrt
from pathlib import Path

from lightsout.board import Board
from lightsout.errors import InputError, located
from lightsout.formats import flip
from lightsout.formats.files import MIB, read_text
from lightsout.formats.level_file import parse_set
from lightsout.formats.table import find_header, table_rows, whole_number
from lightsout.notation import SPREADSHEET_ADVICE, split_rows
from lightsout.rules import Rules

MAX_BYTES = 16 * MIB
MAX_BOARDS = 200_000

_HEADING = re.compile(r"(#+|//)?\s*[\"']?([^\W\d_]{3}|[^\W\d_]+[ ,;\t])")
_NO_PAR = {"", "-", "-1", "na", "n/a", "nan", "none", "null", "unsolvable"}
_SPREADSHEET_DIGITS = 15  # a number keeps this many; the rest become zeros

_rules = lru_cache(maxsize=64)(Rules)


@dataclass(frozen=True)
class Entry:
    """A board from a file, with what the file says about it."""

    board: Board
    place: str  # for messages, such as "line 7"
    name: str = ""
    par: int | None = None


def read_boards(path: Path, states: int = 2) -> list[Entry]:
    """`states` applies to the boards whose file does not give their own."""
    text = read_text(path, MAX_BYTES)
    with located(path):
        return parse_boards(text, states)


def parse_board(text: str, states: int = 2) -> Board:
    """One typed board or Flip game ID."""
    text = text.strip()
    return flip.parse_game_id(text) if flip.is_game_id(text) else Board.parse(text, states)


def parse_boards(text: str, states: int = 2) -> list[Entry]:
    entries = list(islice(_entries(text, states), MAX_BOARDS + 1))
    if len(entries) > MAX_BOARDS:
        raise InputError(f"there are more boards than the limit of {MAX_BOARDS:,}")
    if not entries:
        raise InputError("no board was found; a CSV needs a column named 'board'")
    return entries


def _entries(text: str, states: int) -> Iterator[Entry]:
    if flip.is_save(text):
        yield Entry(flip.parse_save(text), "DESC", "start of the saved game")
    elif text.lstrip().startswith("{"):
        for level in parse_set(text).levels:
            yield Entry(level.board, f"level {level.number}", level.id, level.optimal)
    elif find_header(text, "board"):
        yield from _csv_entries(text, states)
    else:
        for line, typed in _typed_boards(text):
            with located(f"line {line}"):
                if re.match(r".*[,;].*[,;]|.*;", typed):
                    raise InputError("this looks like a CSV, but no header names a 'board' column")
                yield Entry(parse_board(typed, states), f"line {line}")


def _csv_entries(text: str, states: int) -> Iterator[Entry]:
    long_numbers = rounded = 0
    for line, row in table_rows(text, "board"):
        with located(f"line {line}"):
            stated = row.get("optimal", row.get("par", ""))
            par = None if stated.lower() in _NO_PAR else whole_number(stated, "optimal")
            name = row.get("id") or row.get("name", "")
            yield Entry(_csv_board(row, states), f"line {line}", name, par)
        if (flat := row["board"]).isdigit() and len(flat) > _SPREADSHEET_DIGITS + 1:
            long_numbers += 1
            rounded += flat[0] != "0" and not flat[_SPREADSHEET_DIGITS:].strip("0")
    # One board may well end in dark rows, but not every board of several.
    if rounded == long_numbers >= 3:
        raise InputError(
            f"every board has only zeros after its first {_SPREADSHEET_DIGITS} cells, as when a "
            f"spreadsheet has rounded it as a number. {SPREADSHEET_ADVICE}"
        )


def _csv_board(row: dict[str, str], states: int) -> Board:
    if row.get("states"):
        states = whole_number(row["states"], "states")
    typed = row.get("board", "")
    if not row.get("size") or flip.is_game_id(typed):
        return parse_board(typed, states)
    sides = [
        whole_number(side.strip(), "size") for side in re.split("[xX×]", row["size"], maxsplit=1)
    ]
    return Board.parse(typed, rules=_rules(sides[0], sides[-1], states))


def _typed_boards(text: str) -> Iterator[tuple[int, str]]:
    """Each board's first line number and text. Headings and blank lines lie between boards."""
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    blocks = [
        list(block)
        for is_board, block in groupby(lines, lambda n: bool(n[1]) and not _HEADING.match(n[1]))
        if is_board
    ]
    if _is_one_spaced_out_board(blocks):
        blocks = [[line for block in blocks for line in block]]
    for block in blocks:
        if not _is_square(block) and all(_stands_alone(line) for _, line in block[:2]):
            yield from block
        else:
            yield block[0][0], "\n".join(line for _, line in block)


def _is_one_spaced_out_board(blocks: list[list[tuple[int, str]]]) -> bool:
    lines = [line for block in blocks for line in block]
    return bool(lines) and _is_square(lines) and not any(map(_is_square, blocks))


def _is_square(block: list[tuple[int, str]]) -> bool:
    return all(
        "/" not in line and [len(row) for row in split_rows(line)] == [len(block)]
        for _, line in block
    )


def _stands_alone(line: str) -> bool:
    """Whether a line is a whole board, not one row. Flat boards count from 4×4 up."""
    rows = split_rows(line)
    if len(rows) != 1 or flip.is_game_id(line):
        return True
    side = isqrt(len(rows[0]))
    return side >= 4 and side * side == len(rows[0])
