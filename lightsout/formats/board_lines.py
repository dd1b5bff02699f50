"""Sorts the lines of a text file into words, rows of cells, and whole boards."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from lightsout.board import MAX_TEXT, split_rows
from lightsout.errors import InputError, located
from lightsout.formats import flip
from lightsout.formats.board_lists import LIST_START, board_texts, list_end, parse_list
from lightsout.formats.files import numbered_lines
from lightsout.formats.symbols import DARK, LIT, unstyled
from lightsout.layout import HOLE

_LETTER = r"[^\W\d_]"
_CELL = rf"[\d.#_{LIT}{DARK}]"
# A row may start with # too, so a note needs a word or a number after it.
_NOTE = re.compile(
    rf"""// | %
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
_LETTERS_FOR_CELLS = re.compile(r"(?=.*[xol])[xol\d.#/\s]+", re.IGNORECASE)
_SIZE = re.compile(r"(#+ )?[1-9]\d?x[1-9]\d?")
_BOARD_INSIDE = re.compile(
    rf"""(?<![\w/.#])
    (?: [0-6.#]{{9}}                            # a flat board
      | [0-6.#]{{3,8}} [/\s] [0-6.#]{{3}}       # two rows
      | (?:{_CELL}{{3,64}} /){{2}} {_CELL}{{3}} # three rows, in any symbols
      | [01.#]{{2}} / [01.#]{{2}} (?![\w/])     # 2×2, unless it is part of a date
      | (?:[012.#][\s,;]){{2}} [012.#] (?!\w)   # spaced cells
      | \d+x\d+ [cr]? [:#] \w                   # a Flip game ID
    ) | : \s{{0,9}} [012.#]{{3,}} $             # Row 1: 0100""",
    re.VERBOSE,
)
_NAMED = re.compile(r"([^:\t]{1,80})[:\t]\s*(.+)")
_WHOLE_BOARD = re.compile(rf"{_CELL}{{3,}}+(?:[/ ]{_CELL}++)++|{_CELL}{{16,}}")
_SPREADSHEET_ROW = re.compile(r"[^\s,;](?: *[,;] *[^\s,;])++[,;]*")
_DRAWN_ROW = re.compile(rf"^[ \t]*+((?=.*[*_]){_CELL}{{3,64}})[ \t]*+$", re.MULTILINE)
_TWO_STAR_ROWS = re.compile(r"^[ \t]*+(\*{3,64})\s++\1[ \t]*+$", re.MULTILINE)


class Line(NamedTuple):
    number: int
    kind: Literal["note", "heading", "row", "board"]
    text: str
    name: str = ""

    @property
    def has_cells(self) -> bool:
        return self.kind in ("row", "board")


def sorted_lines(text: str, symbols: str = "") -> Iterator[Line]:
    """The lines that are not blank. A list, however many lines it takes, counts as its boards."""
    solid_rows = _solid_rows(text)
    position, first = 0, 1
    while True:
        found = LIST_START.search(text, position)
        plain = text[position : found.start() if found else None]
        for offset, line in numbered_lines(plain):
            number = first + offset - 1
            if line in solid_rows:
                yield Line(number, "row", line)
            elif line.strip(",; "):  # a spreadsheet saves an empty row as separators alone
                with located(f"line {number}"):
                    yield _line(number, line, symbols)
        if not found:
            return
        first += plain.count("\n")
        with located(f"line {first}"):
            position, boards = _listed(text, found)
        name = re.sub(r"\[\d*\]", "", found["name"] or "").strip()
        yield from (_cells(first, board, name) for board in boards)
        first += text.count("\n", found.start(), position)


def row_width(line: str) -> int:
    """How many cells a line has, if it is one row or one flat board; else 0."""
    rows = split_rows(line) if len(line) <= MAX_TEXT else []
    return len(rows[0]) if len(rows) == 1 else 0


def holds_cells(line: str) -> bool:
    return bool(_BOARD_INSIDE.search(line) or re.fullmatch(r"[01.#]{3,}", line.strip()))


def _solid_rows(text: str) -> set[str]:
    """Lines such as `***` and `___`, which are rules unless the file draws rows with them."""
    mixed = {row[1] for row in _DRAWN_ROW.finditer(text) if len(set(row[1])) > 1}
    drawn = {char * len(row) for row in mixed for char in "*_" if char in row}
    return drawn | set(_TWO_STAR_ROWS.findall(text) if "***" in text else ())


def _listed(text: str, start: re.Match[str]) -> tuple[int, list[str]]:
    """The end of a list's last line, and its boards."""
    end = list_end(text, start.end())
    line_end = found if (found := text.find("\n", end)) >= 0 else len(text)
    if re.match(r"[^#%/]*[\[{]", text[end:line_end]):
        raise InputError("there are two lists on one line; give each a line of its own")
    boards = board_texts(value := parse_list(text[start.end() : end]))
    if "'" not in repr(value):  # rows of text are no edges
        for board in boards:
            check_is_not_edges(board.rstrip("/").split("/"), start["name"] or "")
    return line_end, boards


def check_is_not_edges(rows: list[str], name: str = "") -> None:
    """Rows of two different numbers, of which no two are alike, may well join a graph's nodes."""
    pairs = {frozenset(row) for row in rows if len(row) == len(set(row)) == 2 and row.isdigit()}
    if re.search("edge|link", name, re.IGNORECASE) or len(pairs) == len(rows) > 1:
        raise InputError(
            "this could be the edges of a graph, which is read from networkx's node-link JSON, "
            f"with a state for each node; if it is a grid, write it as {'/'.join(rows)[:40]}"
        )


def _line(number: int, text: str, symbols: str) -> Line:
    if flip.is_game_id(text):
        return Line(number, "board", text)
    named = _NAMED.fullmatch(text) if symbols else None
    if named and _is_drawn(named[2], symbols) and not _is_drawn(named[1], symbols):
        return Line(number, "board", named[2], named[1].strip())
    could_be_cells = _LETTERS_FOR_CELLS.fullmatch(text) and not _SIZE.fullmatch(text)
    if not (could_be_cells or _is_drawn(text, symbols)):
        if _NOTE.match(text):
            return Line(number, "note", text)
        if _HEADING.match(text):
            return _heading(number, text)
    if len(text) > MAX_TEXT:
        return Line(number, "board", text)  # for the board's parser to refuse
    if _SPREADSHEET_ROW.fullmatch(text := unstyled(text)):
        text = re.sub("[,;]", " ", text)
    _check_is_not_csv(text)
    return _cells(number, text)


def _cells(number: int, text: str, name: str = "") -> Line:
    return Line(number, "row" if row_width(text) else "board", text, name)


def _is_drawn(text: str, symbols: str) -> bool:
    """Whether most of a line is `symbols`, so that a row with a slip in it is no heading."""
    if not symbols:
        return False
    marks = re.sub(r"[\s/,;]", "", unstyled(text))
    return 2 * sum(mark in symbols + HOLE for mark in marks) > len(marks)


def _is_picture(text: str) -> bool:
    """Whether this is a board's worth of cells, in symbols or with holes, and no date or rating."""
    cells = re.sub("[ /]", "", unstyled(text))
    is_mixed = len(set(cells)) > 1 and not set(cells).isdisjoint(LIT + HOLE)
    return is_mixed and bool(re.fullmatch(f"{_CELL}{{9,}}", cells))


def _heading(number: int, text: str) -> Line:
    """Words, or `name: board`. A board is never passed over as part of a heading."""
    named = _NAMED.fullmatch(text)
    if not (_BOARD_INSIDE.search(unstyled(text)) or (named and _is_picture(named[2]))):
        return Line(number, "heading", text)
    if named and not _BOARD_INSIDE.search(named[1]):
        board = unstyled(named[2])
        if flip.is_game_id(board) or _WHOLE_BOARD.fullmatch(board):
            return Line(number, "board", board, named[1].strip())
    _check_is_not_csv(text)
    raise InputError(
        "this line has both words and cells; write it like 'Level 1: 010/111/010', "
        "or start it with // to make it a note"
    )


def _check_is_not_csv(text: str) -> None:
    if ";" in text or text.count(",") > 1:
        raise InputError("this looks like a CSV, but no header names a 'board' column")
