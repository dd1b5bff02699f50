"""Puts the rows of a text file together into boards. What has two readings is refused."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from math import isqrt

from lightsout.board import MAX_TEXT, Size, is_flat, split_rows
from lightsout.errors import InputError, located
from lightsout.formats import flip
from lightsout.formats.board_lines import Line, check_is_not_edges, row_width, sorted_lines
from lightsout.rules import MAX_SIDE

_NUMBERS = re.compile(r"[1-9]\d{0,5}|[1-9]\d?\s+[1-9]\d?")  # a count, a size or a running number
_TINY = (1, 4)  # cells of a flat 1×1 or 2×2 board
_ADVICE = "give --size, or write each board on one line, with / between its rows"


@dataclass
class _Block:
    """Rows with no gap between them, and the heading or note since the block before."""

    rows: list[Line]
    heading: Line | None

    @property
    def width(self) -> int:
        return row_width(self.rows[0].text)

    @property
    def is_even(self) -> bool:
        return len({row_width(row.text) for row in self.rows}) == 1


def typed_boards(text: str, states: int, size: Size | None, symbols: str) -> Iterator[Line]:
    """Each board of a text, with the number of its first line."""
    lines = sorted_lines(text, symbols)
    opening: list[Line] = []
    for line in lines:
        opening.append(line)
        if line.has_cells:
            break
    if not (opening and _NUMBERS.fullmatch(opening[-1].text)):
        return _boards(chain(opening, lines), size)

    every = [*opening, *lines]
    cells = [line for line in every if line.has_cells]
    numbers = _number_lines(cells, states)
    cut = size or (_stated_size(numbers[0], cells[1:]) if len(numbers) == 1 else None)
    headings = {line: line._replace(kind="heading") for line in numbers}
    boards = list(_boards((headings.get(line, line) for line in every), cut))
    if not size:
        _check_numbers(numbers, boards)
    return iter(boards)


def boards_between_gaps(text: str, symbols: str) -> Iterator[Line]:
    """For layouts whose rows differ in length, so that a short row is no number or stray."""
    for part in _blocks(sorted_lines(text, symbols)):
        yield _joined(part.rows) if isinstance(part, _Block) else part


def _boards(lines: Iterable[Line], size: Size | None) -> Iterator[Line]:
    return _cut_to_size(lines, size) if size else _cut_at_gaps(lines)


def _joined(rows: list[Line]) -> Line:
    return rows[0]._replace(kind="board", text="\n".join(row.text for row in rows))


def _cut_to_size(lines: Iterable[Line], size: Size) -> Iterator[Line]:
    """Rows that are too few are passed on as they are, for the board's parser to refuse."""
    width, height = size
    rows: list[Line] = []
    for line in lines:
        is_row = line.kind == "row" and row_width(line.text) != width * height
        rows += [line] * is_row
        if rows and (len(rows) == height or not (is_row or line.kind == "note")):
            yield _joined(rows)
            rows = []
        if line.has_cells and not is_row:
            yield line
    if rows:
        yield _joined(rows)


def _cut_at_gaps(lines: Iterable[Line]) -> Iterator[Line]:
    found, stray = 0, None
    # Rows of one width are weighed together, since a gap may lie inside a board.
    for width, run in groupby(_blocks(lines), lambda part: isinstance(part, _Block) and part.width):
        for part in _rejoined(b for b in run if isinstance(b, _Block)) if width else run:
            for board in _boards_of(part) if isinstance(part, _Block) else [part]:
                found += 1
                if width and row_width(board.text) in _TINY and "/" not in board.text:
                    stray = stray or board
                if stray and found > 1:
                    raise InputError(
                        f"line {stray.number}: {stray.text} could be a number, a stray row or a "
                        f"tiny board; {_ADVICE}"
                    )
                yield board


def _blocks(lines: Iterable[Line]) -> Iterator[Line | _Block]:
    """Whole boards as they are, and rows gathered into blocks."""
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
            yield line
        elif not block:
            block, heading = _Block([line], heading), None
        elif len(block.rows) < MAX_SIDE or is_flat(block.width):
            block.rows.append(line)
        else:
            raise InputError(
                f"line {block.rows[0].number}: more than {MAX_SIDE} rows with no gap; "
                "put a blank line between boards, or give --size"
            )
    if block:
        yield block


def _check_is_whole(line: Line) -> None:
    """For a line of several rows that has more cells right below it."""
    if len(line.text) > MAX_TEXT or flip.is_game_id(line.text):
        return
    rows = split_rows(line.text)
    is_open = line.text.endswith("/") or "/" not in line.text
    widths = set(map(len, rows))
    if is_open and len(rows) > 1 and len(widths) == 1 and widths != {len(rows)}:
        raise InputError(
            f"line {line.number}: this board could go on below, or be rows of boards that lie "
            "side by side; write each board on one line, with / between its rows"
        )


def _rejoined(blocks: Iterable[_Block]) -> Iterator[_Block]:
    """Blocks of one width; those that are too short and add up to a square are one board."""
    short: list[_Block] = []
    for block in blocks:
        width, height = block.width, sum(len(each.rows) for each in (*short, block))
        if height > width or (block.heading and block.heading.kind == "heading"):
            yield from short
            short, height = [], len(block.rows)
        short.append(block)
        if height < width and not is_flat(width, smallest=3):
            continue
        if any(each.heading for each in short[1:]):
            raise InputError(
                f"line {short[0].rows[0].number}: a note lies between rows that could be one "
                f"board or several; {_ADVICE}"
            )
        yield _Block([row for each in short for row in each.rows], short[0].heading)
        short = []
    yield from short


def _boards_of(block: _Block) -> list[Line]:
    """The block as one board, or as a flat board a line."""
    width, height = block.width, len(block.rows)
    if all(" " in row.text.expandtabs() for row in block.rows):
        with located(f"line {block.rows[0].number}"):
            check_is_not_edges(["".join(row.text.split()) for row in block.rows])
    if is_flat(width) and (height != width or not block.is_even):
        return block.rows
    if height > 1 and block.is_even and (other := _other_reading(block)):
        with located(f"line {block.rows[0].number}"):
            raise InputError(f"this could be one {width}×{height} board, or {other}; {_ADVICE}")
    return [_joined(block.rows)]


def _other_reading(block: _Block) -> str | None:
    width, height, side = block.width, len(block.rows), isqrt(block.width)
    is_drawn = not all(row.text.isdigit() for row in block.rows)
    if is_flat(width, smallest=3) and (height != width or (side > 3 and not is_drawn)):
        return f"{height} boards of {side}×{side}"
    if height > width > 2 and height % width == 0:
        return f"{height // width} boards of {width}×{width}"
    above = block.heading
    if above and (height + 1) % width == 0:
        first, last = above.text.split()[0], above.text.split()[-1]
        if first == "#" * width or re.fullmatch(rf"[\d.#]{{{width}}}", last):
            return f"a square one that starts on line {above.number}"
    return None


def _number_lines(lines: Sequence[Line], states: int) -> list[Line]:
    """Those of `lines` that cannot be rows: too high a digit, or no row of their width nearby."""
    widths = [row_width(line.text) for line in lines]
    found: list[Line] = []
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


def _stated_size(first: Line, rows: Sequence[Line]) -> Size | None:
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
        side = round(width**0.5)
        return side, side
    heights = {number} if number == count or (number == width and count % number == 0) else set()
    if count % number == 0 and count > number:
        heights |= {count // number, count} if count == width else {count // number}
    if len(heights) > 1:
        sizes = " or ".join(f"--size {width}x{height}" for height in sorted(heights))
        raise InputError(f"line {first.number}: {number} may or may not count boards; give {sizes}")
    return (width, heights.pop()) if heights else None


def _check_numbers(numbers: Sequence[Line], boards: Sequence[Line]) -> None:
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
            raise InputError(
                f"line {line.number}: {line.text} is neither the number of boards, which is "
                f"{len(boards):,}, nor the size of the next one; mend it, or give --size"
            )
