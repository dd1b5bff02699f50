"""Pieces, which are press shapes, and moves, which are written like `+2 c3 h1 2:b4' *a1 u`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias

from lightsout.errors import InputError
from lightsout.layout import Place
from lightsout.rules import SHAPES, Rules, Shape

PLUS = "plus"
MAX_TEXT = 20_000

_COLUMNS = "abcdef"
_CELL = "[a-f][1-6]"


def _drawn(picture: str) -> Shape:
    """The offsets of each # from the @, which lands on the pressed cell."""
    rows = picture.split("/")
    marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
    top, left = next(cell for cell, mark in marks.items() if mark == "@")
    return tuple((r - top, c - left) for (r, c), mark in marks.items() if mark != ".")


PIECES: dict[str, Shape] = {
    PLUS: SHAPES["plus"],
    "single": _drawn("@"),
    "line2": _drawn("@#"),
    "line3": _drawn("#/@/#"),
    "line4": _drawn("#@##"),
    "line5": _drawn("#/#/@/#/#"),
    "square2x2": _drawn("@#/##"),
    "square3x3": SHAPES["square"],
    "lShape": _drawn("#./#./@#"),
    "reverseLShape": _drawn(".#/.#/#@"),
    "tShape": _drawn("#@#/.#."),
    "corner": _drawn("@#/#."),
}


def piece_shape(piece: str, turns: int = 0) -> Shape:
    """The piece's offsets from the pressed cell, after quarter turns clockwise."""
    shape = PIECES[piece]
    for _turn in range(turns % 4):
        shape = tuple((column, -row) for row, column in shape)
    return tuple(sorted(shape))


@lru_cache(maxsize=256)
def piece_rules(rules: Rules, piece: str, turns: int = 0) -> Rules:
    """The rules under which every press places this piece. It is clipped at the board's edges."""
    return replace(rules, shape=piece_shape(piece, turns))


@dataclass(frozen=True)
class Press:
    """Place the piece in a tray slot (from 0). Any `turns` cost one rotation power-up."""

    cell: Place
    slot: int = 0
    turns: int = 0

    def __str__(self) -> str:
        slot = f"{self.slot + 1}:" if self.slot else ""
        return slot + cell_name(self.cell) + "'" * (self.turns % 4)


@dataclass(frozen=True)
class Hold:
    """Swap a tray slot with the hold slot. It uses up no move."""

    slot: int = 0

    def __str__(self) -> str:
        return f"h{self.slot + 1}"


@dataclass(frozen=True)
class Bomb:
    """Darken the 3×3 area around a cell, locked or not. It uses up a move."""

    cell: Place

    def __str__(self) -> str:
        return f"*{cell_name(self.cell)}"


@dataclass(frozen=True)
class Undo:
    """Take back the last press or bomb, and refund the move. The clock stays where it is."""

    def __str__(self) -> str:
        return "u"


@dataclass(frozen=True)
class Tick:
    """Time passes. The rules never read a clock."""

    seconds: int = 1

    def __str__(self) -> str:
        return f"+{self.seconds}"


@dataclass(frozen=True)
class HintBought:
    """Marks the position as paid for, so that its hint can be shown again, even after a reload."""

    def __str__(self) -> str:
        return "?"


Move: TypeAlias = Press | Hold | Bomb | Undo | Tick | HintBought


def cell_name(cell: Place) -> str:
    return f"{_COLUMNS[cell[1]]}{cell[0] + 1}"


def parse_cell(name: str) -> Place:
    if not re.fullmatch(_CELL, name.lower()):
        raise InputError(f"{name[:20]!r} is not a cell; b3 is the second column of the third row")
    return int(name[1]) - 1, _COLUMNS.index(name[0].lower())


def moves_text(moves: Iterable[Move]) -> str:
    """Write moves as `parse_moves` reads them."""
    return " ".join(map(str, moves))


def parse_moves(text: str) -> tuple[Move, ...]:
    """Read moves in their notation, such as `c2 2:b4 h1 +2`."""
    if len(text) > MAX_TEXT:
        raise InputError(f"the run is longer than the limit of {MAX_TEXT:,} characters")
    return tuple(map(_parse_move, text.lower().split()))


def _parse_move(word: str) -> Move:
    if press := re.fullmatch(f"(?:([1-3]):)?({_CELL})('{{0,3}})", word):
        return Press(parse_cell(press[2]), int(press[1] or 1) - 1, len(press[3]))
    if re.fullmatch("h[1-3]", word):
        return Hold(int(word[1]) - 1)
    if re.fullmatch(rf"\*{_CELL}", word):
        return Bomb(parse_cell(word[1:]))
    if re.fullmatch(r"\+[0-9]{1,5}", word):
        return Tick(int(word))
    if word in ("u", "?"):
        return Undo() if word == "u" else HintBought()
    raise InputError(f"{word[:20]!r} is not a move, such as c3, 2:c3, h1 or +2")
