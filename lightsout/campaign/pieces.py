"""A piece is a press shape. Like the classic plus, every piece is clipped at the board's edges."""

from dataclasses import replace
from functools import lru_cache

from lightsout.rules import SHAPES, Rules, Shape, Wiring

PLUS = "plus"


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
def footprints(rules: Rules, piece: str, turns: int = 0) -> Wiring:
    """For each cell number, the cells that the piece changes there: none on a locked cell."""
    return replace(rules, shape=piece_shape(piece, turns)).effects
