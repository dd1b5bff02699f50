"""Boards as people type them."""

import re
from math import isqrt
from typing import TypeAlias

from lightsout.errors import InputError
from lightsout.layout import HOLE, Grid, Layout
from lightsout.rules import MAX_SIDE, STATE_COUNTS

Size: TypeAlias = tuple[int, int]  # (width, height)

MAX_TEXT = 8 * MAX_SIDE**2

ANY_STATE = "?"  # in a goal, a light that may end as it likes

_VALUES = {".": 0, "#": 1} | {str(digit): digit for digit in range(10)}
_FORMATTED_NUMBER = re.compile(
    r"\d+([.,]\d+)?e[+-]?\d+"  # 1.01011E+24
    r"|[1-9]\d{0,2}(,\d{3}){4,}(\.0+)?"  # 1,010,110,101,000,...
    r"|[1-9]\d{0,2}(\.\d{3}){4,}(,0+)?"
    r"|\d{5,}[.,]0{1,2}",  # 1010110101.0
    re.IGNORECASE,
)
SPREADSHEET_ADVICE = "Keep the column as text, or put / between the rows"

LIT = "*■█◼●💡⭐🟨🟡🟧🟠🟥🔴🟩🟢🟦🔵🟪🟣"
DARK = "·□░◻○⬛⚫⬜⚪"
_WHITE = "⬜⚪"  # off beside a colour, but beside black either may be the light
_EMOJI_STYLE = dict.fromkeys((0xFE0E, 0xFE0F))  # invisible marks that follow some emoji

SYMBOLS_ADVICE = "list the characters for off and on, as in --symbols"


class StraySymbol(InputError):
    """A board has a character that stands for no state."""


def is_flat(width: int, smallest: int = 4) -> bool:
    """Whether a line of this many cells could be a whole square board."""
    return (side := isqrt(width)) >= smallest and side * side == width


def split_rows(text: str) -> list[str]:
    """The rows of `text`, one character a cell. A flat board stays one row."""
    rows: list[str] = []
    for line in re.split(r"[/\r\n]", text):
        words = line.split()
        rows += ["".join(words)] if words and all(len(word) == 1 for word in words) else words
    return rows


def parse_rows(text: str, size: Size | None = None, *, even: bool = True) -> list[list[int | None]]:
    """Read rows split by `/`, spaces or lines, or one flat string. A hole is None.

    Rows that need not be `even`, as on other layouts than the grid, are taken as they come.
    """
    if len(text) > MAX_TEXT:
        raise InputError(f"the board is too long; the limit is {MAX_SIDE}×{MAX_SIDE} cells")
    text = text.strip()
    if _FORMATTED_NUMBER.fullmatch(text):
        raise InputError(
            f"a spreadsheet has turned this board into the number {text}, which can lose cells. "
            + SPREADSHEET_ADVICE
        )
    rows = split_rows(text)
    if not rows:
        raise InputError("the board is empty; type its rows like 010/111/010")
    for number, row in enumerate(rows, 1):
        if stray := next((char for char in row if char not in _VALUES and char != HOLE), None):
            raise StraySymbol(
                f"row {number}, column {row.index(stray) + 1} is {stray!r}; "
                "a cell is a digit, or . for off, # for on and _ for a hole"
            )
        if even and len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} cells, but row 1 has {len(rows[0])}")
    if even and len(rows) == 1 and "/" not in text:
        rows = _fold(rows[0], size)
    if size and (len(rows[0]), len(rows)) != size:
        raise InputError(
            f"the board is {len(rows[0])}×{len(rows)}, but its size says {size[0]}×{size[1]}"
        )
    return [[_VALUES.get(char) for char in row] for row in rows]


def rows_on(text: str, layout: Layout) -> list[list[int | None]]:
    """The rows of a text that is meant for this layout."""
    if isinstance(layout, Grid):
        return parse_rows(text, (layout.width, layout.height))
    return parse_rows(text, even=False)


def _fold(flat: str, size: Size | None) -> list[str]:
    width, height = size or (isqrt(len(flat)),) * 2
    if len(flat) == width * height:
        return [flat[start : start + width] for start in range(0, len(flat), width)]
    wanted = f"a {width}×{height} board" if size else "a square board"
    problem = f"{len(flat)} cells do not make {wanted}"
    is_number = flat.isdigit() and (flat == "0" or not flat.startswith("0"))
    if is_number and (not size or len(flat) < width * height):
        raise InputError(
            f"{problem}; a spreadsheet may have read it as a number and dropped its leading zeros. "
            + SPREADSHEET_ADVICE
        )
    raise InputError(problem if size else f"{problem}; put / between the rows")


def unstyled(text: str) -> str:
    return text if text.isascii() else text.translate(_EMOJI_STYLE)


def checked_symbols(symbols: str) -> str:
    """`symbols` lists the characters for states 0, 1, and so on."""
    symbols = unstyled(symbols)
    is_distinct = len(set(symbols)) == len(symbols)
    if not is_distinct or len(symbols) not in STATE_COUNTS or set(symbols) & set("/ \t\n"):
        raise InputError(
            "--symbols takes 2 to 9 different characters, off first, with no space or /, "
            "such as '.X'"
        )
    return symbols


def plain_cells(text: str, symbols: str = "") -> str:
    """A board's text in digits. Without `symbols`, stars, squares and emoji are read if clear."""
    text = unstyled(text)
    used = [char for char in dict.fromkeys(text) if char != "/" and not char.isspace()]
    if symbols:
        if stray := next((char for char in used if char not in symbols + HOLE), None):
            raise InputError(f"{stray!r} is not one of the symbols {symbols!r}")
        return text.translate({ord(char): str(state) for state, char in enumerate(symbols)})
    if not any(char in LIT + DARK for char in used):
        return text
    lit = [char for char in used if char in f"{LIT}#123456789"]
    dark = [char for char in used if char in f"{DARK}.0"]
    if len(lit) > 1 or len(dark) > 1 or (not lit and dark[0] in _WHITE):
        seen = "".join(dark + lit)
        example = seen if len(seen) > 1 else f"⬛{seen}"
        raise InputError(
            f"it is not clear what {' and '.join(seen)} stand for; {SYMBOLS_ADVICE} '{example}'"
        )
    return text.translate(dict.fromkeys(map(ord, lit), "1") | dict.fromkeys(map(ord, dark), "0"))
