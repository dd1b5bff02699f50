"""Finds the boards in a text file. What has two readings is refused.

The lines are first sorted into notes, headings, rows of cells and whole boards. Then the rows are
put together: by a given size, by the numbers that the file states, or else by its gaps.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, tee
from math import isqrt
from typing import Literal, NamedTuple

from lightsout.board import MAX_TEXT, Size, is_flat, split_rows
from lightsout.errors import InputError, located
from lightsout.formats import flip
from lightsout.formats.files import numbered_lines
from lightsout.formats.notation import (
    DARK,
    LIST_START,
    LIT,
    board_texts,
    list_end,
    parse_list,
    unstyled,
)
from lightsout.layout import HOLE
from lightsout.rules import MAX_SIDE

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
_NUMBERS = re.compile(r"[1-9]\d{0,5}|[1-9]\d?\s+[1-9]\d?")  # a count, a size or a running number
_TINY = (1, 4)  # cells of a flat 1×1 or 2×2 board
_ADVICE = "give --size, or write each board on one line, with / between its rows"


class _Line(NamedTuple):
    number: int
    kind: Literal["note", "heading", "row", "board"]
    text: str
    name: str = ""
    width: int = 0  # which only a row has

    @property
    def has_cells(self) -> bool:
        return self.kind in ("row", "board")

    def refusal(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")


class _Block(NamedTuple):
    """Rows with no gap between them, under the last heading or note; or one whole board."""

    rows: list[_Line]
    heading: _Line | None


def typed_boards(text: str, states: int, size: Size | None, symbols: str) -> Iterable[_Line]:
    """Each board of a text, with the number of its first line."""

    def cut(lines: Iterable[_Line], size: Size | None) -> Iterator[_Line]:
        return _cut_to_size(lines, size) if size else _cut_at_gaps(lines)

    lines, ahead = tee(_sorted_lines(text, symbols))
    if not _NUMBERS.fullmatch(next((line.text for line in ahead if line.has_cells), "")):
        return cut(lines, size)
    every = list(lines)
    cells = [line for line in every if line.has_cells]
    numbers = _number_lines(cells, states)
    stated = size or (_stated_size(numbers[0], cells[1:]) if len(numbers) == 1 else None)
    headings = {line: line._replace(kind="heading") for line in numbers}
    boards = list(cut((headings.get(line, line) for line in every), stated))
    if not size:
        _check_numbers(numbers, boards)
    return boards


def boards_between_gaps(text: str, symbols: str) -> Iterator[_Line]:
    """For layouts whose rows differ in length, so that a short row is no number or stray."""
    return (_joined(block.rows) for block in _blocks(_sorted_lines(text, symbols)))


def row_width(line: str) -> int:
    """How many cells a line has, if it is one row or one flat board; else 0."""
    rows = split_rows(line) if len(line) <= MAX_TEXT else []
    return len(rows[0]) if len(rows) == 1 else 0


def holds_cells(line: str) -> bool:
    return bool(_BOARD_INSIDE.search(line) or re.fullmatch(r"[01.#]{3,}", line.strip()))


def _sorted_lines(text: str, symbols: str) -> Iterator[_Line]:
    """The lines that are not blank. A list, however many lines it takes, counts as its boards."""
    solid_rows, position, first = _solid_rows(text), 0, 1
    while True:
        found = LIST_START.search(text, position)
        plain = text[position : found.start() if found else None]
        for offset, line in numbered_lines(plain):
            if line in solid_rows:
                yield _cells(first + offset - 1, line)
            elif line.strip(",; "):  # a spreadsheet saves an empty row as separators alone
                with located(f"line {first + offset - 1}"):
                    yield _line(first + offset - 1, line, symbols)
        if not found:
            return
        first += plain.count("\n")
        with located(f"line {first}"):
            position, boards = _listed(text, found)
        name = re.sub(r"\[\d*\]", "", found["name"] or "").strip()
        yield from (_cells(first, board, name) for board in boards)
        first += text.count("\n", found.start(), position)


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
            _check_is_not_edges(board.rstrip("/").split("/"), start["name"] or "")
    return line_end, boards


def _check_is_not_edges(rows: list[str], name: str = "") -> None:
    """Rows of two different numbers, of which no two are alike, may well join a graph's nodes."""
    pairs = {frozenset(row) for row in rows if len(row) == len(set(row)) == 2 and row.isdigit()}
    if re.search("edge|link", name, re.IGNORECASE) or len(pairs) == len(rows) > 1:
        raise InputError(
            "this could be the edges of a graph, which is read from networkx's node-link JSON, "
            f"with a state for each node; if it is a grid, write it as {'/'.join(rows)[:40]}"
        )


def _line(number: int, text: str, symbols: str) -> _Line:
    if flip.is_game_id(text):
        return _Line(number, "board", text)
    named = _NAMED.fullmatch(text) if symbols else None
    if named and _is_drawn(named[2], symbols) and not _is_drawn(named[1], symbols):
        return _Line(number, "board", named[2], named[1].strip())
    could_be_cells = _LETTERS_FOR_CELLS.fullmatch(text) and not _SIZE.fullmatch(text)
    if not (could_be_cells or _is_drawn(text, symbols)):
        if _NOTE.match(text):
            return _Line(number, "note", text)
        if _HEADING.match(text):
            return _heading(number, text)
    if len(text) <= MAX_TEXT:  # a longer one is for the board's parser to refuse
        if _SPREADSHEET_ROW.fullmatch(text := unstyled(text)):
            text = re.sub("[,;]", " ", text)
        _check_is_not_csv(text)
    return _cells(number, text)


def _cells(number: int, text: str, name: str = "") -> _Line:
    width = row_width(text)
    return _Line(number, "row" if width else "board", text, name, width)


def _is_drawn(text: str, symbols: str) -> bool:
    """Whether most of a line is `symbols`, so that a row with a slip in it is no heading."""
    marks = re.sub(r"[\s/,;]", "", unstyled(text)) if symbols else ""
    return 2 * sum(mark in symbols + HOLE for mark in marks) > len(marks)


def _is_picture(text: str) -> bool:
    """Whether this is a board's worth of cells, in symbols or with holes, and no date or rating."""
    cells = re.sub("[ /]", "", unstyled(text))
    is_mixed = len(set(cells)) > 1 and not set(cells).isdisjoint(LIT + HOLE)
    return is_mixed and bool(re.fullmatch(f"{_CELL}{{9,}}", cells))


def _heading(number: int, text: str) -> _Line:
    """Words, or `name: board`. A board is never passed over as part of a heading."""
    named = _NAMED.fullmatch(text)
    if not (_BOARD_INSIDE.search(unstyled(text)) or (named and _is_picture(named[2]))):
        return _Line(number, "heading", text)
    if named and not _BOARD_INSIDE.search(named[1]):
        board = unstyled(named[2])
        if flip.is_game_id(board) or _WHOLE_BOARD.fullmatch(board):
            return _Line(number, "board", board, named[1].strip())
    _check_is_not_csv(text)
    raise InputError(
        "this line has both words and cells; write it like 'Level 1: 010/111/010', "
        "or start it with // to make it a note"
    )


def _check_is_not_csv(text: str) -> None:
    if ";" in text or text.count(",") > 1:
        raise InputError("this looks like a CSV, but no header names a 'board' column")


def _joined(rows: list[_Line]) -> _Line:
    return rows[0]._replace(kind="board", text="\n".join(row.text for row in rows))


def _cut_to_size(lines: Iterable[_Line], size: Size) -> Iterator[_Line]:
    """Rows that are too few are passed on as they are, for the board's parser to refuse."""
    width, height = size
    rows: list[_Line] = []
    for line in lines:
        is_row = line.kind == "row" and line.width != width * height
        rows += [line] * is_row
        if rows and (len(rows) == height or not (is_row or line.kind == "note")):
            yield _joined(rows)
            rows = []
        if line.has_cells and not is_row:
            yield line
    if rows:
        yield _joined(rows)


def _cut_at_gaps(lines: Iterable[_Line]) -> Iterator[_Line]:
    found, stray = 0, None
    # Rows of one width are weighed together, since a gap may lie inside a board.
    for width, run in groupby(_blocks(lines), lambda block: block.rows[0].width):
        for block in _rejoined(run, width) if width else run:
            for board in _boards_of(block) if width else block.rows:
                found += 1
                if width and row_width(board.text) in _TINY and "/" not in board.text:
                    stray = stray or board
                if stray and found > 1:
                    raise stray.refusal(
                        f"{stray.text} could be a number, a stray row or a tiny board; {_ADVICE}"
                    )
                yield board


def _blocks(lines: Iterable[_Line]) -> Iterator[_Block]:
    block, heading, above = None, None, None
    for line in lines:
        if above and above.number + 1 == line.number and line.has_cells:
            _check_is_whole(above)
        above = line if line.kind == "board" else None
        if block and (line.kind != "row" or line.number > block.rows[-1].number + 1):
            yield block
            block = None
        if not line.has_cells:
            heading = line
        elif line.kind == "board":
            yield _Block([line], None)
        elif not block:
            block, heading = _Block([line], heading), None
        elif len(block.rows) < MAX_SIDE or is_flat(block.rows[0].width):
            block.rows.append(line)
        else:
            raise block.rows[0].refusal(
                f"more than {MAX_SIDE} rows with no gap; "
                "put a blank line between boards, or give --size"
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
        raise line.refusal(
            "this board could go on below, or be rows of boards that lie side by side; "
            "write each board on one line, with / between its rows"
        )


def _rejoined(blocks: Iterable[_Block], width: int) -> Iterator[_Block]:
    """Blocks of one width; those that are too short and add up to a square are one board."""
    short: list[_Block] = []
    for block in blocks:
        height = sum(len(each.rows) for each in (*short, block))
        if height > width or (block.heading and block.heading.kind == "heading"):
            yield from short
            short, height = [], len(block.rows)
        short.append(block)
        if height < width and not is_flat(width, smallest=3):
            continue
        if any(each.heading for each in short[1:]):
            cause = "a note lies between rows that could be one board or several"
            raise short[0].rows[0].refusal(f"{cause}; {_ADVICE}")
        yield _Block([row for each in short for row in each.rows], short[0].heading)
        short = []
    yield from short


def _boards_of(block: _Block) -> list[_Line]:
    """The block as one board, or as a flat board a line."""
    first, height = block.rows[0], len(block.rows)
    width, is_even = first.width, all(row.width == first.width for row in block.rows)
    if all(" " in row.text.expandtabs() for row in block.rows):
        with located(f"line {first.number}"):
            _check_is_not_edges(["".join(row.text.split()) for row in block.rows])
    if is_flat(width) and (height != width or not is_even):
        return block.rows
    if height > 1 and is_even and (other := _other_reading(block, width, height)):
        raise first.refusal(f"this could be one {width}×{height} board, or {other}; {_ADVICE}")
    return [_joined(block.rows)]


def _other_reading(block: _Block, width: int, height: int) -> str | None:
    side, is_drawn = isqrt(width), not all(row.text.isdigit() for row in block.rows)
    if is_flat(width, smallest=3) and (height != width or (side > 3 and not is_drawn)):
        return f"{height} boards of {side}×{side}"
    if height > width > 2 and height % width == 0:
        return f"{height // width} boards of {width}×{width}"
    if (above := block.heading) and (height + 1) % width == 0:
        words = above.text.split()
        if words[0] == "#" * width or re.fullmatch(rf"[\d.#]{{{width}}}", words[-1]):
            return f"a square one that starts on line {above.number}"
    return None


def _number_lines(lines: Sequence[_Line], states: int) -> list[_Line]:
    """Those of `lines` that cannot be rows: too high a digit, or no row of their width nearby."""
    widths = [row_width(line.text) for line in lines]
    found: list[_Line] = []
    for index in reversed(range(len(lines) - 1)):
        text, width = lines[index].text, widths[index]
        if not _NUMBERS.fullmatch(text) or (index and text.isdigit() and width > 2):
            continue
        is_alone = widths[index + 1] != width or (not index and lines[1] in found[-1:])
        is_alone &= not index or widths[index - 1] != width or (index, width) == (1, 1)
        is_too_high = int(max(text)) >= states and (width < 3 or widths[index + 1] != width)
        if is_alone or is_too_high:
            found.append(lines[index])
    return found[::-1] if lines[0] in found[-1:] else []


def _stated_size(first: _Line, rows: Sequence[_Line]) -> Size | None:
    """The size of the boards, where only the first line can say how to cut the rows below it."""
    width, count = row_width(rows[0].text), len(rows)
    is_one_block = rows[-1].number - rows[0].number == count - 1
    if not (is_one_block and all(r.kind == "row" and row_width(r.text) == width for r in rows)):
        return None
    *other, number = map(int, first.text.split())
    if other:
        height = other[0] if number == width else number
        return (width, height) if width in (*other, number) else None
    if is_flat(width, smallest=3) and (number == count != width or number**2 == width):
        return isqrt(width), isqrt(width)
    heights = {number} if number == count or (number == width and count % number == 0) else set()
    if count % number == 0 and count > number:
        heights |= {count // number, count} if count == width else {count // number}
    if len(heights) > 1:
        sizes = " or ".join(f"--size {width}x{height}" for height in sorted(heights))
        raise first.refusal(f"{number} may or may not count boards; give {sizes}")
    return (width, heights.pop()) if heights else None


def _check_numbers(numbers: Sequence[_Line], boards: Sequence[_Line]) -> None:
    """Every line of numbers must be true of the boards, or it may be a damaged row."""
    place = 0
    for line in numbers:
        while place < len(boards) - 1 and boards[place].number < line.number:
            place += 1
        rows = split_rows(boards[place].text)
        sides = {len(rows[0]), len(rows)} if len(rows) > 1 else {len(rows[0]) ** 0.5}
        stated = set(map(int, line.text.split()))
        counts = {place + 1, len(boards)} if line is numbers[0] else {place + 1}
        if not (stated == sides or (line.text.isdigit() and stated <= sides | counts)):
            raise line.refusal(
                f"{line.text} is neither the number of boards, which is {len(boards):,}, "
                "nor the size of the next one; mend it, or give --size"
            )
