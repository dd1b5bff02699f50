"""Lines of numbers above boards, which give how many there are, their size, or their order."""

import re
from collections.abc import Sequence

from lightsout.errors import InputError
from lightsout.formats.board_lines import Line, row_width
from lightsout.notation import Size, is_flat, split_rows

NUMBERS = re.compile(r"[1-9]\d{0,5}|[1-9]\d?\s+[1-9]\d?")


def number_lines(lines: Sequence[Line], states: int) -> list[Line]:
    """Those of `lines` that cannot be rows: too high a digit, or no row of their width nearby."""
    widths = [row_width(line.text) for line in lines]
    found: list[Line] = []
    for index in reversed(range(len(lines) - 1)):
        text, width = lines[index].text, widths[index]
        if not NUMBERS.fullmatch(text) or (index and text.isdigit() and width > 2):
            continue
        is_alone = widths[index + 1] != width or (not index and lines[1] in found[-1:])
        is_alone &= not index or widths[index - 1] != width or (index, width) == (1, 1)
        is_too_high = int(max(text)) >= states and (width < 3 or widths[index + 1] != width)
        if is_alone or is_too_high:
            found.append(lines[index])
    return found[::-1] if lines[0] in found[-1:] else []


def stated_size(first: Line, rows: Sequence[Line]) -> Size | None:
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


def check_numbers(numbers: Sequence[Line], boards: Sequence[Line]) -> None:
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
