"""Boards drawn in other symbols than digits."""

from lightsout.errors import InputError
from lightsout.layout import HOLE
from lightsout.rules import STATE_COUNTS

LIT = "*■█◼●💡⭐🟨🟡🟧🟠🟥🔴🟩🟢🟦🔵🟪🟣"
DARK = "·□░◻○⬛⚫⬜⚪"
_WHITE = "⬜⚪"  # off beside a colour, but beside black either may be the light
_EMOJI_STYLE = dict.fromkeys((0xFE0E, 0xFE0F))  # invisible marks that follow some emoji

SYMBOLS_ADVICE = "list the characters for off and on, as in --symbols"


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
