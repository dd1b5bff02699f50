"""Other ways to write one board: in symbols, or as a list of Python, numpy, JSON, MATLAB or C."""

import ast
import re
import warnings

from lightsout.board import is_flat
from lightsout.errors import InputError
from lightsout.layout import HOLE, rows_text
from lightsout.rules import STATE_COUNTS

LIT = "*■█◼●💡⭐🟨🟡🟧🟠🟥🔴🟩🟢🟦🔵🟪🟣"
DARK = "·□░◻○⬛⚫⬜⚪"
_WHITE = "⬜⚪"  # off beside a colour, but beside black either may be the light
_EMOJI_STYLE = dict.fromkeys((0xFE0E, 0xFE0F))  # invisible marks that follow some emoji
SYMBOLS_ADVICE = "list the characters for off and on, as in --symbols"
MAX_LENGTH = 2**20  # characters in one list; Python's parser takes hundreds of bytes for each

_CELL = r"(?:\d\.?0*|[Tt]rue|[Ff]alse|None|null)"
LIST_START = re.compile(
    rf"""^ (?: (?P<name> [^\n=:\#/%]{{1,80}} ) (?: :[^\n=]{{1,40}}= | [=:] ) )?  # grid =
    [ \t]*+ (?: [\w.]{{1,40}} \( )?                                            # np.array(
    (?= \[ \s*+ (?: (?: {_CELL} [,;\s]++ ){{2}} {_CELL} | ["'][^"'\n]++["'] \s*+ [,\]] )
      | [\[({{] (?: \s*+ (?:\#.*\n\s*+)? [\[({{] ){{1,2}} \s*+ (?: {_CELL} | ["'] )
      | \[ [ \t]*+ (?:[\#%].*)? \n )""",
    re.VERBOSE | re.MULTILINE,
)
_BRACKET = re.compile(r"[][(){}]")
_MATLAB_ROWS = re.compile(r";|\d[ \t]*+(?:%.*)?\n\s*+\d")
_NUMPY_GAP = re.compile(r"(?<=[\w.\]])\s++(?=[\w.\[])")
_JSON_WORDS = {"true": "True", "false": "False", "null": "None"}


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


def list_end(text: str, start: int) -> int:
    """Where the list that opens at `start` has closed."""
    depth = 0
    for bracket in _BRACKET.finditer(text, start, start + MAX_LENGTH):
        depth += 1 if bracket[0] in "[({" else -1
        if not depth:
            return bracket.end()
    raise InputError(f"this list is not closed within the limit of {MAX_LENGTH:,} characters")


def parse_list(source: str) -> object:
    """The value of a list. Nothing in it is run."""
    inside = source[1:-1]
    try:
        with warnings.catch_warnings(action="ignore"):
            if not _BRACKET.search(inside) and _MATLAB_ROWS.search(inside):
                rows = re.split("[;\n]", re.sub("%.*|#[^;\n]*", "", inside).replace(",", " "))
                cells = [list(map(float, row.split())) for row in rows if row.strip()]
                return list(zip(*zip(*cells, strict=True), strict=True))  # refuses uneven rows
            python = source if "," in source else _NUMPY_GAP.sub(",", source)
            python = re.sub("true|false|null", lambda word: _JSON_WORDS[word[0]], python)
            return ast.literal_eval(python.replace("{", "[").replace("}", "]"))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        raise InputError("this list cannot be read; it must hold rows of equal length") from None


def board_texts(value: object) -> list[str]:
    """Each board of a list, as text. A list of cells gives a flat board, with no slash."""
    if isinstance(value, str):
        return [value]
    if not isinstance(value, list | tuple) or not value:
        raise InputError("a board must be a text, a list of rows or a list of cells")
    if all(map(_is_cell, value)):
        return ["".join(map(_cell, value))]
    if all(isinstance(item, str) and not re.search(r"/|\S\S\s+\S", item) for item in value):
        rows = [item.replace(" ", "") for item in value]
    else:
        rows = [text for item in value for text in board_texts(item)]
        if not all(isinstance(item, list | tuple) and all(map(_is_cell, item)) for item in value):
            return rows  # which are whole boards
    # Lines that could each be a flat board are left for the caller to weigh, with no slash.
    return rows if all(is_flat(len(row), smallest=3) for row in rows) else [rows_text(rows)]


def _is_cell(value: object) -> bool:
    return len(value) == 1 if isinstance(value, str) else not isinstance(value, list | tuple)


def _cell(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or HOLE
    if isinstance(value, int | float) and value in range(10):
        return str(int(value))
    shown = f", not {value}" if isinstance(value, int | float) and abs(value) < 10**9 else ""
    raise InputError(f"a cell of a list is a state from 0 to 8, or null for a hole{shown}")
