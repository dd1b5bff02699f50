"""Moves are small values, and a run is a list of them, written like `+2 c3 h1 2:b4' *a1 u`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from lightsout.errors import InputError
from lightsout.layout import Place

MAX_TEXT = 20_000

_COLUMNS = "abcdef"
_CELL = "[a-f][1-6]"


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
