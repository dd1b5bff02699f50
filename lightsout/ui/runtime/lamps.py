"""What a light looks like on a canvas. Glow, hover and fades are CSS, on the buttons above it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout import picture

Outline: TypeAlias = NDArray[np.float64]  # corners of a polygon, in a cell from (0, 0) to (1, 1)
Drawing: TypeAlias = list[tuple[str, str]]  # layers, each an SVG path and a CSS colour

_MIDDLE = 0.5, 0.48  # of a lamp's face

# Beyond three states a light shows its number as a die does: places in a 3×3, row by row.
_DOTS = ("4", "26", "246", "0268", "02468", "023568", "0234568", "01235678")


@dataclass(frozen=True)
class Palette:
    panel: str = picture.PANEL
    off: str = picture.OFF
    dim: str = picture.DIM
    bright: str = picture.BRIGHT
    shape: str = "tiles"  # or a key of _SHAPES

    def light(self, value: int, states: int) -> str:
        if 0 < value < states - 1:
            return self.dim if states == 3 else picture.light_colour(value, states)
        return self.bright if value else self.off


@lru_cache(maxsize=64)
def drawing(value: int, states: int, palette: Palette) -> Drawing:
    """A lamp as the page draws it."""
    corners, counts, colours = polygons(value, states, palette)
    return [
        ("M" + " ".join(f"{x:.4f},{y:.4f}" for x, y in outline), f"#{bytes(rgb).hex()}")
        for outline, rgb in zip(np.split(corners, np.cumsum(counts)[:-1]), colours, strict=True)
    ]


@lru_cache(maxsize=64)
def polygons(
    value: int, states: int, palette: Palette
) -> tuple[Outline, list[int], list[list[int]]]:
    """A lamp's polygons. Each state has an emblem, so that none depends on colour."""
    colour = palette.light(value, states)
    shape = _SHAPES.get(palette.shape)
    face = shape.outline() if shape else _tile(0.05, 0.91)
    side = np.add(face, (0, 0.035)) if shape else _tile(0.07, 0.95)
    body = [
        (np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]), _mix(palette.panel, "#000000", 0)),
        (side, _mix(colour, "#301000" if value else "#000000", 0.3)),
        (face, _mix(colour, colour, 0)),
    ]
    if shape:
        body.append((_shrunk(face, 0.76), _mix(colour, "#ffffff", 0.16 if value else 0.04)))
    layers = []
    if value and states > 3:
        ink = _mix(palette.panel, colour, 0.1)
        dots = (divmod(int(place), 3) for place in _DOTS[value - 1])
        layers += [(_disc(0.075) + 0.21 * (np.array(dot[::-1]) - 1), ink) for dot in dots]
    elif value == states - 1:
        layers += [
            (_sun(0.27, 0.175), _mix(colour, "#ffffff", 0.3)),
            (_disc(0.135), _mix(colour, "#ffffff", 0.55)),
        ]
    elif value:
        layers += [
            (_disc(0.19), _mix(colour, palette.panel, 0.35)),
            (_disc(0.165, 0.5), _mix(colour, "#ffffff", 0.45)),
        ]
    elif states <= 3:
        layers.append((_disc(0.06), _mix(colour, palette.dim, 0.14)))
    if shape:
        layers = [(_shrunk(outline, shape.room), rgb) for outline, rgb in layers]
    layers = body + layers
    outlines = [outline for outline, _ in layers]
    return np.concatenate(outlines), [len(o) for o in outlines], [rgb for _, rgb in layers]


def _around(centre: tuple[float, float], radii: float | Outline, turns: Outline) -> Outline:
    angles = 2 * np.pi * turns
    return np.add(centre, np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]))


def _tile(top: float, bottom: float, radius: float = 0.17) -> Outline:
    near, far = 0.06 + radius, 0.94 - radius
    centres = [(far, bottom - radius), (near, bottom - radius), (near, top + radius)]
    centres.append((far, top + radius))
    quarter = np.linspace(0, 0.25, 6)
    return np.concatenate([_around(c, radius, quarter + n / 4) for n, c in enumerate(centres)])


def _disc(radius: float, share: float = 1) -> Outline:
    """A disc, or the part of one beside a chord: a moon that waxes with `share`."""
    return _around(_MIDDLE, radius, np.linspace(-share / 2, share / 2, 25))


def _sun(outer: float, inner: float) -> Outline:
    return _around(_MIDDLE, np.tile([outer, inner], 8), np.arange(16) / 16)


def _shrunk(outline: Outline, share: float) -> Outline:
    return np.add(_MIDDLE, share * np.subtract(outline, _MIDDLE))


def _flower() -> Outline:
    turns = np.arange(72) / 72
    return _around(_MIDDLE, 0.33 + 0.13 * np.abs(np.sin(6 * np.pi * turns)) ** 0.7, turns)


def _heart() -> Outline:
    """Two discs, and the tangents from them to a point."""
    lobe = _around((0.7, 0.33), 0.25, np.linspace(-0.397, 0.125, 16))
    return np.concatenate([lobe, [(0.5, 0.92)], np.add((1, 0), (-1, 1) * lobe[::-1])])


def _star() -> Outline:
    return _around((0.5, 0.51), np.tile([0.5, 0.29], 5), np.arange(10) / 10 - 0.25)


class _Shape(NamedTuple):
    outline: Callable[[], Outline]
    room: float  # for the emblem, as a share of what a tile has


_SHAPES = {
    "pearls": _Shape(lambda: _around(_MIDDLE, 0.44, np.arange(40) / 40), 1),
    "gems": _Shape(lambda: _around(_MIDDLE, 0.47, np.arange(6) / 6 + 0.25), 0.95),
    "flowers": _Shape(_flower, 0.85),
    "hearts": _Shape(_heart, 0.78),
    "stars": _Shape(_star, 0.75),
}


def _mix(colour: str, other: str, amount: float) -> list[int]:
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return [round(mine + (theirs - mine) * amount) for mine, theirs in channels]
