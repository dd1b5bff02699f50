"""A rule in pictures, written like `.#./#@#/.#. > .../.../... +300`.

In a board `.` is off, `1` dim, `#` on and `?` either. `o` and `@` are pressed while off and on,
`r` and `R` are marked red, `x` and `X` are locked, and `*` is about to come on.
"""

import re

from lightsout.campaign.pieces import PIECES
from lightsout.errors import InputError

_ROW = "[.1#?o@rRxX*]{1,6}"
_SIGN = "<>|[>/=]|[+×:0-9]{1,5}"


def read_sketch(text: str) -> list[list[str] | str]:
    """The rows of each small board, and the pieces and signs between them."""
    return list(map(_read_word, text.split()))


def _read_word(word: str) -> list[str] | str:
    rows = word.split("/")
    if all(re.fullmatch(_ROW, row) and len(row) == len(rows[0]) for row in rows):
        return rows
    if word in PIECES or re.fullmatch(_SIGN, word):
        return word
    raise InputError(f"{word[:20]!r} is not a board such as .#./#@#, a piece, or a sign such as >")
