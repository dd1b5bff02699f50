"""What a light looks like on a canvas. Glow, hover and fades are CSS, on the buttons above it."""

from cmath import rect
from dataclasses import dataclass
from functools import cache, lru_cache
from math import pi, sin
from typing import NamedTuple, Self, TypeAlias

from lightsout.board import Board
from lightsout.layout import Layout, Outline, grid
from lightsout.picture import BRIGHT, DIM, OFF, PANEL, Polygon, light_colour, room_in, tile

Layers: TypeAlias = list[tuple[Polygon, list[int]]]  # each with its red, green and blue

_SQUARE = grid(1, 1).shapes[0]
_RAISED = -0.02j  # where a lamp's face lies, from the centre of its cell

# Beyond three states a light shows its number as a die does: places in a 3×3, row by row.
_DOTS = ("4", "26", "246", "0268", "02468", "023568", "0234568", "01235678")


@dataclass(frozen=True)
class Palette:
    panel: str = PANEL
    off: str = OFF
    dim: str = DIM
    bright: str = BRIGHT
    shape: str = "tiles"  # or a key of _SHAPES

    def light(self, value: int, states: int) -> str:
        if 0 < value < states - 1:
            return self.dim if states == 3 else light_colour(value, states)
        return self.bright if value else self.off


# The campaign's themes. The rest of each is in styles/themes.css.
PALETTES = {
    "classic": Palette(),
    "woodenClassic": Palette(panel="#24150b", off="#4a2e1a", dim="#b08d68", bright="#ffc96b"),
    "crystalIce": Palette(panel="#07202f", off="#143c52", dim="#8b9ba6", bright="#f4fbff"),
    "levelMaster": Palette(panel="#170a1f", off="#3a1c47", dim="#b57fc9", bright="#ffdf8a"),
    "fireflies": Palette(panel="#071a12", off="#173a2a", dim="#8ba36a", bright="#f3ff9c"),
    "sunset": Palette(panel="#23101f", off="#4a2238", dim="#c4877f", bright="#ffdcae"),
    "neon": Palette(panel="#0a0618", off="#241a4d", dim="#9a86d8", bright="#ffd9fa"),
}


@cache
def theme_attributes(theme: str) -> dict[str, str]:
    """What an element needs to show a theme."""
    roles = ("panel", "off", "dim", "bright")
    style = ";".join(f"--{role}:{getattr(PALETTES[theme], role)}" for role in roles)
    return {"data_theme": theme, "style": style}


class Lamps(NamedTuple):
    """All that a canvas needs of a board, but for the states of its lights."""

    layout: Layout
    holes: frozenset[int]
    states: int
    palette: Palette

    @classmethod
    def of(cls, board: Board, palette: Palette) -> Self:
        return cls(board.rules.layout, board.rules.hole_cells, board.rules.states, palette)

    @property
    def span(self) -> float:
        """The side of the square canvas."""
        return max(self.layout.size)

    def layers(self, cell: int, value: int) -> Layers:
        """Polygons about the cell's centre. The first wipes it, and is all that a hole has."""
        whole = _layers(value, self.states, self.palette, self.layout.shapes[cell])
        return whole[:1] if cell in self.holes else whole

    def for_page(self) -> dict[str, object]:
        """As `scripts/lamps.js` takes them: cells that look alike share their drawings."""
        looks = [(shape, cell in self.holes) for cell, shape in enumerate(self.layout.shapes)]
        kinds = list(dict.fromkeys(looks))
        drawings = [
            [
                drawing(value, self.states, self.palette, shape)[: 1 if is_hole else None]
                for value in range(self.states)
            ]
            for shape, is_hole in kinds
        ]
        cells = [(*self.layout.centres[cell], kinds.index(look)) for cell, look in enumerate(looks)]
        return {"span": self.span, "states": self.states, "kinds": drawings, "cells": cells}


@lru_cache(maxsize=64)
def drawing(
    value: int, states: int, palette: Palette, cell: Outline = _SQUARE
) -> list[tuple[str, str]]:
    """A lamp as the page draws it: each layer as an SVG path and a CSS colour."""
    return [
        ("M" + " ".join(f"{at.real:.4f},{at.imag:.4f}" for at in polygon), f"#{bytes(rgb).hex()}")
        for polygon, rgb in _layers(value, states, palette, cell)
    ]


@lru_cache(maxsize=64)
def _layers(value: int, states: int, palette: Palette, cell: Outline) -> Layers:
    """A lamp in a cell of this shape. Each state has an emblem, so that none depends on colour."""
    colour, room = palette.light(value, states), room_in(cell)
    outline, share = _SHAPES.get(palette.shape, (None, 1))
    if outline:
        face = _moved(outline, 0, room)
        side = _moved(face, 0.015j)
    else:
        side = tile(cell, 0.06, 0.17)
        face, side = [complex(at.real, 0.977 * at.imag) for at in side], _moved(side, 0.01j)
    raised = [(face, _mix(colour, colour, 0))]
    if outline:
        raised.append((_moved(face, 0, 0.76), _mix(colour, "#ffffff", 0.16 if value else 0.04)))
    scale = room * share
    raised += [(_moved(polygon, 0, scale), rgb) for polygon, rgb in _emblem(value, states, palette)]
    return [
        ([complex(*corner) for corner in cell], _mix(palette.panel, "#000000", 0)),
        (side, _mix(colour, "#301000" if value else "#000000", 0.3)),
        *((_moved(polygon, _RAISED), rgb) for polygon, rgb in raised),
    ]


def _emblem(value: int, states: int, palette: Palette) -> Layers:
    colour = palette.light(value, states)
    if value and states > 3:
        ink = _mix(palette.panel, colour, 0.1)
        dots = (divmod(int(place), 3) for place in _DOTS[value - 1])
        return [(_moved(_disc(0.075), 0.21 * complex(x - 1, y - 1)), ink) for y, x in dots]
    if value == states - 1:
        rays = _around([0.27, 0.175] * 8)
        return [(rays, _mix(colour, "#ffffff", 0.3)), (_disc(0.135), _mix(colour, "#ffffff", 0.55))]
    if value:
        return [
            (_disc(0.19), _mix(colour, palette.panel, 0.35)),
            (_disc(0.165, 0.5), _mix(colour, "#ffffff", 0.45)),
        ]
    return [(_disc(0.06), _mix(colour, palette.dim, 0.14))] if states <= 3 else []


def _moved(polygon: Polygon, by: complex, scale: float = 1) -> Polygon:
    return [corner * scale + by for corner in polygon]


def _around(radii: list[float], start: float = 0) -> Polygon:
    """Corners at even angles, from `start`, which is in whole turns."""
    return [rect(radius, 2 * pi * (start + n / len(radii))) for n, radius in enumerate(radii)]


def _arc(radius: float, start: float, end: float, steps: int) -> Polygon:
    return [rect(radius, 2 * pi * (start + (end - start) * n / steps)) for n in range(steps + 1)]


def _disc(radius: float, share: float = 1) -> Polygon:
    """A disc, or the part of one beside a chord: a moon that waxes with `share`."""
    return _arc(radius, -share / 2, share / 2, 24)


_LOBE = _moved(_arc(0.25, -0.397, 0.125, 15), 0.2 - 0.15j)  # of a heart, up to its tangent
# Each has an outline, and the room for its emblem, as a share of what a tile has.
_SHAPES: dict[str, tuple[Polygon, float]] = {
    "pearls": (_around([0.44] * 40), 1),
    "gems": (_around([0.47] * 6, 0.25), 0.95),
    "flowers": (_around([0.33 + 0.13 * abs(sin(pi * n / 12)) ** 0.7 for n in range(72)]), 0.85),
    "hearts": ([*_LOBE, 0.44j, *(-corner.conjugate() for corner in reversed(_LOBE))], 0.78),
    "stars": (_moved(_around([0.5, 0.29] * 5, -0.25), 0.03j), 0.75),
}


def _mix(colour: str, other: str, amount: float) -> list[int]:
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return [round(mine + (theirs - mine) * amount) for mine, theirs in channels]
