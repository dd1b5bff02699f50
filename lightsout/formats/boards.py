"""Boards from whatever a person has: typed text, a text file, a CSV, Flip, or a level file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from lightsout.board import Board
from lightsout.errors import InputError, located
from lightsout.formats import flip
from lightsout.formats.board_text import holds_cells, row_width, typed_boards
from lightsout.formats.files import MIB, numbered_lines, read_text
from lightsout.formats.level_file import parse_set
from lightsout.formats.table import find_header, table_rows, whole_number
from lightsout.notation import SPREADSHEET_ADVICE
from lightsout.rules import Rules

MAX_BYTES = 16 * MIB
MAX_BOARDS = 200_000

_NO_PAR = {"", "-", "-1", "na", "n/a", "nan", "none", "null", "unsolvable"}
_SPREADSHEET_DIGITS = 15  # a number keeps this many; the rest become zeros
_FOUR_CELLS = re.compile(r"^(?:[\d.#] ?){4}$", re.MULTILINE)  # a row, sooner than a 2×2 board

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
    else:
        flat: list[str] = []
        for typed, entry in (_csv_entries if _is_csv(text) else _text_entries)(text, states):
            if typed.isdigit():
                flat.append(typed)
            yield entry
        _refuse_if_rounded(flat)


def _is_csv(text: str) -> bool:
    """A text file may have "Board" as a heading, with boards above it or a grid below."""
    if not (header := find_header(text, "board")):
        return False
    index, separator = header
    *above, heading, below = f"{text}\n".split("\n", index + 1)
    if separator in heading.strip():
        return True
    widths = [row_width(line) for _, line in islice(numbered_lines(below), 2)]
    starts_with_grid = len(widths) == 2 and 0 < widths[0] == widths[1] < 9
    return not (starts_with_grid or _FOUR_CELLS.search(below) or any(map(holds_cells, above)))


def _text_entries(text: str, states: int) -> Iterator[tuple[str, Entry]]:
    for line, typed, name in typed_boards(text):
        with located(place := f"line {line}"):
            yield typed, Entry(parse_board(typed, states), place, name)


def _csv_entries(text: str, states: int) -> Iterator[tuple[str, Entry]]:
    for line, row in table_rows(text, "board"):
        try:
            with located(place := f"line {line}"):
                stated = row.get("optimal") or row.get("par", "")
                par = None if stated.lower() in _NO_PAR else whole_number(stated, "optimal")
                entry = Entry(
                    _csv_board(row, states), place, row.get("id") or row.get("name", ""), par
                )
        except InputError:
            # A level may be called Total, so only a row that holds no board is a row of totals.
            if next(iter(row.values())).lower() in ("total", "totals") and "/" not in row.get(
                "board", ""
            ):
                continue
            raise
        yield row["board"], entry


def _csv_board(row: dict[str, str], states: int) -> Board:
    if row.get("states"):
        states = whole_number(row["states"], "states")
    typed, size = row.get("board", ""), row.get("size")
    if row.get("width") and row.get("height"):
        size = f"{row['width']}x{row['height']}"
    if not size or flip.is_game_id(typed):
        return parse_board(typed, states)
    sides = [whole_number(side.strip(), "size") for side in re.split("[xX×]", size, maxsplit=1)]
    return Board.parse(typed, rules=_rules(sides[0], sides[-1], states))


def _refuse_if_rounded(flat: list[str]) -> None:
    """One board may well end in dark rows, but not every board of several."""
    spans = [len(board.strip("0")) for board in flat]
    long = [span for span, board in zip(spans, flat, strict=True) if len(board) > 4 * 4]
    if max(long or spans, default=0) > _SPREADSHEET_DIGITS:
        return
    lost_zeros = not any(board.startswith("0") for board in flat)
    # A number format can put the leading zeros back, and a 4×4 board loses just one cell.
    cut_short = sum(span >= _SPREADSHEET_DIGITS - 1 for span in long or spans)
    if (lost_zeros and (len(long) >= 3 or 0 < len(long) < len(flat))) or cut_short >= 12:
        raise InputError(
            f"the boards go dark within {_SPREADSHEET_DIGITS} cells of their first light, as when "
            f"a spreadsheet has rounded them as numbers. {SPREADSHEET_ADVICE}"
        )
