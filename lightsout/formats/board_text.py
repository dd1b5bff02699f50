"""Finds the boards in a text file, among its headings and notes. What is ambiguous is refused."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from math import isqrt
from typing import Literal, NamedTuple

from lightsout.errors import InputError, located
from lightsout.formats import flip
from lightsout.formats.files import numbered_lines
from lightsout.notation import MAX_TEXT, split_rows
from lightsout.rules import MAX_SIDE

_LETTER = r"[^\W\d_]"
# A row may start with # too, so a note needs a word or a number after it.
_NOTE = re.compile(
    rf"""//
    | \#+ \s* ["']? {_LETTER} (?:{_LETTER}|\s|$)  # a word
    | \# [ ]+ [^\s/]{{2}}                         # unlike spaced cells, no gap after one character
    | \#+ [ ]? [1-9]\d* $ | \#+ [ ] \d+[x×]\d     # a number or a size
    | ``` | [-=_*~]{{3,}} $                       # a fence or a rule""",
    re.VERBOSE,
)
_HEADING = re.compile(
    rf"""[-=*\[("' ]*
    (?: {_LETTER}{{3}} | {_LETTER}+ [ ,;:\t]  # a word
      | \d+[x×]\d+ (?:[ ,]|:?$)               # 5x5 boards
      | \d{{1,3}} [.)] [ ]+ {_LETTER}         # 2. Next
    )""",
    re.VERBOSE,
)
_LETTERS_FOR_CELLS = re.compile(r"[xol\d.#/\s]+", re.IGNORECASE)
_BOARD_INSIDE = re.compile(
    r"""(?<![\w/.#])
    (?: [0-6.#]{9}                          # a flat board
      | [0-6.#]{3,8} [/\s] [0-6.#]{3}       # two rows
      | [01.#]{2} / [01.#]{2} (?![\w/])     # 2×2, unless it is part of a date
      | (?:[012.#][\s,;]){2} [012.#] (?!\w) # spaced cells
      | \d+x\d+ [cr]? [:#] \w               # a Flip game ID
    ) | : \s{0,9} [012.#]{3,} $             # Row 1: 0100""",
    re.VERBOSE,
)
_NAMED = re.compile(r"([^:\t]{1,80})[:\t]\s*(.+)")
_SPREADSHEET_ROW = re.compile(r"[\d.#](?: *[,;] *[\d.#])++[,;]*")
_TINY = (1, 4)  # cells of a flat 1×1 or 2×2 board
_ONE_A_LINE = "write each board on one line, with / between its rows"


class TypedBoard(NamedTuple):
    line: int
    text: str
    name: str = ""


class _Line(NamedTuple):
    number: int
    kind: Literal["words", "board", "row"]
    text: str
    name: str = ""


@dataclass
class _Block:
    """Rows with no gap between them, and the heading or note since the block before."""

    rows: list[_Line]
    heading: _Line | None

    @property
    def width(self) -> int:
        return row_width(self.rows[0].text)

    @property
    def is_even(self) -> bool:
        width = self.width
        return all(row_width(row.text) == width for row in self.rows)


def typed_boards(text: str) -> Iterator[TypedBoard]:
    parts = _parts(_lines(text))
    # Rows of one width are weighed together, since a gap may lie inside a board.
    for width, run in groupby(parts, lambda part: isinstance(part, _Block) and part.width):
        if not width:
            yield from (part for part in run if isinstance(part, TypedBoard))
            continue
        for block in _rejoined(part for part in run if isinstance(part, _Block)):
            with located(f"line {block.rows[0].number}"):
                yield from _boards_of(block, text)


def row_width(line: str) -> int:
    """How many cells a line has, if it is one row or one flat board; else 0."""
    rows = split_rows(line) if len(line) <= MAX_TEXT else []
    return len(rows[0]) if len(rows) == 1 else 0


def holds_cells(line: str) -> bool:
    return bool(_BOARD_INSIDE.search(line) or re.fullmatch(r"[01.#]{3,}", line.strip()))


def _lines(text: str) -> Iterator[_Line]:
    # A spreadsheet saves an empty row as separators alone.
    return (_line(number, line) for number, line in numbered_lines(text) if line.strip(",; "))


def _line(number: int, text: str) -> _Line:
    with located(f"line {number}"):
        if flip.is_game_id(text):
            return _Line(number, "board", text)
        could_be_cells = re.search("[xolXOL]", text) and _LETTERS_FOR_CELLS.fullmatch(text)
        if not could_be_cells or re.fullmatch(r"(#+ )?[1-9]\d?x[1-9]\d?", text):
            if _NOTE.match(text):
                return _Line(number, "words", text)
            if _HEADING.match(text):
                return _heading(number, text)
        if len(text) > MAX_TEXT:
            return _Line(number, "board", text)  # for the board's parser to refuse
        if _SPREADSHEET_ROW.fullmatch(text):
            text = re.sub("[,;]", " ", text)
        _check_is_not_csv(text)
        return _Line(number, "row" if row_width(text) else "board", text)


def _heading(number: int, text: str) -> _Line:
    """Words, or `name: board`. A board is never passed over as part of a heading."""
    if not _BOARD_INSIDE.search(text):
        return _Line(number, "words", text)
    if (named := _NAMED.fullmatch(text)) and not _BOARD_INSIDE.search(named[1]):
        board = named[2]
        if flip.is_game_id(board) or re.fullmatch(
            r"[\d.#]{3,}(?:[/ ][\d.#]+)++|[\d.#]{16,}", board
        ):
            return _Line(number, "board", board, named[1].strip())
    _check_is_not_csv(text)
    raise InputError(
        "this line has both words and cells; write it like 'Level 1: 010/111/010', "
        "or start it with // to make it a note"
    )


def _check_is_not_csv(text: str) -> None:
    if ";" in text or text.count(",") > 1:
        raise InputError("this looks like a CSV, but no header names a 'board' column")


def _parts(lines: Iterable[_Line]) -> Iterator[TypedBoard | _Block]:
    block, heading, above = None, None, None
    for line in lines:
        if above and above.number + 1 == line.number and line.kind != "words":
            _check_is_whole(above)
        above = line if line.kind == "board" else None
        if block and (line.kind != "row" or line.number > block.rows[-1].number + 1):
            yield block
            block = None
        if line.kind == "words":
            heading = line
        elif line.kind == "board":
            yield TypedBoard(line.number, line.text, line.name)
        elif not block:
            block, heading = _Block([line], heading), None
        elif len(block.rows) < MAX_SIDE or _is_flat(block.width):
            block.rows.append(line)
        else:
            raise InputError(
                f"line {block.rows[0].number}: more than {MAX_SIDE} rows with no gap; "
                "put a blank line between boards"
            )
    if block:
        yield block


def _check_is_whole(line: _Line) -> None:
    """For a line of several rows that has more cells right below it."""
    if len(line.text) > MAX_TEXT or flip.is_game_id(line.text):
        return
    rows = split_rows(line.text)
    is_open = line.text.endswith("/") or "/" not in line.text
    widths = set(map(len, rows))
    if is_open and len(rows) > 1 and len(widths) == 1 and widths != {len(rows)}:
        raise InputError(
            f"line {line.number}: this board could go on below, or be rows of boards that lie "
            f"side by side; {_ONE_A_LINE}"
        )


def _rejoined(blocks: Iterable[_Block]) -> Iterator[_Block]:
    """Blocks of one width; those that are too short and add up to a square are one board."""
    short: list[_Block] = []
    for block in blocks:
        width, height = block.width, sum(len(each.rows) for each in (*short, block))
        is_titled = block.heading and not _NOTE.match(block.heading.text)
        if height > width or is_titled:
            yield from short
            short, height = [], len(block.rows)
        short.append(block)
        if height < width and not _is_flat(width, smallest=3):
            continue
        if any(each.heading for each in short[1:]):
            raise InputError(
                f"line {short[0].rows[0].number}: a note lies between rows that could be one "
                f"board or several; {_ONE_A_LINE}"
            )
        yield _Block([row for each in short for row in each.rows], short[0].heading)
        short = []
    yield from short


def _boards_of(block: _Block, whole_text: str) -> Iterator[TypedBoard]:
    rows, width = block.rows, block.width
    height, text = len(rows), "\n".join(row.text for row in rows)
    if _is_flat(width) and (height != width or not block.is_even):
        for row in rows:
            _check_is_not_stray(row)
            yield TypedBoard(row.number, row.text)
        return
    if height == 1 and width in _TINY and not _is_alone(rows[0], whole_text):
        _check_is_not_stray(rows[0])
    if height > 1 and block.is_even and (other := _other_reading(block)):
        raise InputError(f"this could be one {width}×{height} board, or {other}; {_ONE_A_LINE}")
    yield TypedBoard(rows[0].number, text)


def _check_is_not_stray(row: _Line) -> None:
    if row_width(row.text) in _TINY and "/" not in row.text:
        raise InputError(
            f"{row.text} could be a number, a stray row or a tiny board; {_ONE_A_LINE}"
        )


def _other_reading(block: _Block) -> str | None:
    width, height, side = block.width, len(block.rows), isqrt(block.width)
    is_drawn = not all(row.text.isdigit() for row in block.rows)
    if _is_flat(width, smallest=3) and (height != width or (side > 3 and not is_drawn)):
        return f"{height} boards of {side}×{side}"
    if height > width > 2 and height % width == 0:
        return f"{height // width} boards of {width}×{width}"
    above = block.heading
    if above and (height + 1) % width == 0:
        first, last = above.text.split()[0], above.text.split()[-1]
        if first == "#" * width or re.fullmatch(rf"[\d.#]{{{width}}}", last):
            return f"a square one that starts on line {above.number}"
    return None


def _is_alone(row: _Line, text: str) -> bool:
    return all(line.kind == "words" or line.number == row.number for line in _lines(text))


def _is_flat(width: int, smallest: int = 4) -> bool:
    """Whether a line of this many cells could be a whole square board."""
    return (side := isqrt(width)) >= smallest and side * side == width
