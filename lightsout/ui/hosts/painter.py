"""Draws the lights on the canvas. Glow, hover and fades are CSS, on the buttons above it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from ipycanvas import Canvas, hold_canvas
from numpy.typing import NDArray

from lightsout import picture
from lightsout.board import Board

SIDE = 960  # pixels: sharp on a phone, and a whole number to a cell at 4, 5 and 6 across

Outline: TypeAlias = NDArray[np.float64]  # corners of a polygon, in a cell from (0, 0) to (1, 1)
Drawing: TypeAlias = list[tuple[str, str]]  # layers, each an SVG path and a CSS colour


@dataclass(frozen=True)
class Palette:
    panel: str = picture.PANEL
    off: str = picture.OFF
    dim: str = picture.DIM
    bright: str = picture.BRIGHT

    def light(self, value: int, states: int) -> str:
        if 0 < value < states - 1:
            return self.dim if states == 3 else picture.light_colour(value, states)
        return self.bright if value else self.off


class Painter:
    """Repaints only the cells that changed, in one command.

    That command carries its own colours. The canvas runs batches of commands interleaved when they
    queue up, so a colour set by one batch could otherwise end up in the next.
    """

    def __init__(self) -> None:
        self.canvas = Canvas(width=SIDE, height=SIDE)
        self._shown: tuple[Board, Palette] | None = None

    def forget(self) -> None:
        """A new page has a blank canvas, and does not know which canvas commands are meant for."""
        self._shown = None
        self.canvas._canvas_manager._current_canvas = None

    def paint(self, board: Board, palette: Palette) -> list[Drawing] | None:
        """When the lamps are new, also each state's drawing, for the page's forecast of a press."""
        rules, before = board.rules, None
        if self._shown and (self._shown[0].rules, self._shown[1]) == (rules, palette):
            before = self._shown[0].cells
        self._shown = board, palette
        pitch = SIDE / max(rules.width, rules.height)
        points, sizes, colours = [], [], []
        for number, value in enumerate(board.cells):
            if before is None or before[number] != value:
                corners, counts, rgb = _lamp(value, rules.states, palette)
                points.append((corners + divmod(number, rules.width)[::-1]) * pitch)
                sizes += counts
                colours += rgb
        if points:
            flat = np.concatenate(points).astype(np.float32)
            with hold_canvas():
                self.canvas.fill_styled_polygons(flat, colours, points_per_polygon=sizes)
        if before is None:
            return [_drawing(value, rules.states, palette) for value in range(rules.states)]
        return None


@lru_cache(maxsize=64)
def _drawing(value: int, states: int, palette: Palette) -> Drawing:
    corners, counts, colours = _lamp(value, states, palette)
    return [
        ("M" + " ".join(f"{x:.4f},{y:.4f}" for x, y in outline), f"#{bytes(rgb).hex()}")
        for outline, rgb in zip(np.split(corners, np.cumsum(counts)[:-1]), colours, strict=True)
    ]


@lru_cache(maxsize=64)
def _lamp(value: int, states: int, palette: Palette) -> tuple[Outline, list[int], list[list[int]]]:
    """A lamp's polygons. Each state has an emblem, so that none depends on colour."""
    colour = palette.light(value, states)
    layers = [
        (np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]), _mix(palette.panel, "#000000", 0)),
        (_tile(0.07, 0.95), _mix(colour, "#301000" if value else "#000000", 0.3)),
        (_tile(0.05, 0.91), _mix(colour, colour, 0)),
    ]
    if value == states - 1:
        layers += [
            (_sun(0.27, 0.175), _mix(colour, "#ffffff", 0.3)),
            (_disc(0.135), _mix(colour, "#ffffff", 0.55)),
        ]
    elif value:
        share = value / (states - 1)
        layers += [
            (_disc(0.19), _mix(colour, palette.panel, 0.35)),
            (_disc(0.165, share), _mix(colour, "#ffffff", 0.45)),
        ]
    else:
        layers.append((_disc(0.06), _mix(colour, palette.dim, 0.14)))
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
    return _around((0.5, 0.48), radius, np.linspace(-share / 2, share / 2, 25))


def _sun(outer: float, inner: float) -> Outline:
    return _around((0.5, 0.48), np.tile([outer, inner], 8), np.arange(16) / 16)


def _mix(colour: str, other: str, amount: float) -> list[int]:
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return [round(mine + (theirs - mine) * amount) for mine, theirs in channels]
