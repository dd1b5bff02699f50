"""A board's picture, as data. Whatever draws a board draws one of these, and knows no rules."""

from cmath import rect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from itertools import pairwise
from math import cos, hypot, pi
from typing import NamedTuple, Self, TypeAlias

from lightsout.layout import Layout, Outline, Point
from lightsout.rules import Rules

Polygon: TypeAlias = list[complex]  # x + iy for each corner, which makes it easy to turn and move

PANEL = "#10142b"
OFF = "#272c44"
DIM = "#aeb4c6"
BRIGHT = "#ffd84d"
INK_ON_DARK = "#f4f1e8"

SVG_UNIT = 10  # what a square cell measures in an SVG
_SVG_MARGIN = 1.5
_MOST_CORNERS = 6  # an outline with more stands for a circle
_WIDEST_SVG = 480  # pixels


class Light(NamedTuple):
    cell: int
    centre: Point
    shape: Outline  # the cell's outline, about its centre
    value: int | None  # None where any state will do
    mark: str
    is_locked: bool

    @property
    def ink(self) -> str:
        """The colour in which to write on it."""
        return PANEL if self.value else INK_ON_DARK

    @property
    def svg_centre(self) -> Point:
        return round(self.centre[0] * SVG_UNIT, 2), round(self.centre[1] * SVG_UNIT, 2)

    def svg_path(self, gap: float) -> str:
        """Its tile, which stays `gap` inside the cell's outline."""
        return "M{:g} {:g}".format(*self.svg_centre) + svg_tile(self.shape, gap)


@dataclass(frozen=True)
class Picture:
    """`marks` has something to write on each cell, such as its presses; 0 and "" write nothing."""

    layout: Layout
    states: int
    values: Sequence[int | None]
    marks: Sequence[object] = ()
    holes: frozenset[int] = frozenset()
    locked: frozenset[int] = frozenset()
    goal: Sequence[int | None] | None = None
    is_joined: bool = False  # at its opposite edges
    fills: Sequence[str] = ()  # a colour for each cell, in place of its state's

    @classmethod
    def of(cls, rules: Rules, values: Sequence[int | None], marks: Sequence[object] = ()) -> Self:
        features = rules.hole_cells, rules.locked_cells, rules.goal, rules.wrap
        return cls(rules.layout, rules.states, values, marks, *features)

    @property
    def lights(self) -> list[Light]:
        """Every cell but the holes."""
        marks = [str(mark or "") for mark in self.marks] or [""] * len(self.values)
        cells = zip(self.layout.centres, self.layout.shapes, self.values, marks, strict=True)
        return [
            Light(cell, *facts, cell in self.locked)
            for cell, facts in enumerate(cells)
            if cell not in self.holes
        ]

    def svg_lines(self, lit: bool | None = None) -> str:
        """A graph's lines from rim to rim, as a path: all, or by whether both ends are `lit`."""
        path = ""
        for ends in self.layout.lines:
            if self.holes.isdisjoint(ends) and lit in (None, all(self.values[n] for n in ends)):
                start, end = (complex(*self.layout.centres[n]) * SVG_UNIT for n in ends)
                rim = (end - start) / abs(end - start) * SVG_UNIT / 2
                path += "M{0.real:.1f} {0.imag:.1f}L{1.real:.1f} {1.imag:.1f}".format(
                    start + rim, end - rim
                )
        return path

    def fill_of(self, light: Light) -> str:
        return self.fills[light.cell] if self.fills else light_colour(light.value or 0, self.states)

    def svg(self, cell_px: float = 28) -> str:
        """For notebooks and reports. A goal stands to the right, at half the size."""
        width, height = self._svg_size
        scale = min(cell_px, _WIDEST_SVG / max(self.layout.size)) / SVG_UNIT
        lit = sum(1 for value in self.values if value)
        drawing, whole_width = self._svg_panel(), width
        if self.goal:
            goal = Picture(self.layout, self.states, self.goal, (), self.holes, self.locked)
            drawing += (
                f'<path d="M{width + 2:g} {height / 2 - 2:g}l3 2l-3 2z" fill="{DIM}"/>'
                f'<g transform="translate({width + 7:g} {height / 4:g}) scale(0.5)">'
                f"{goal._svg_panel()}</g>"
            )
            whole_width += 7 + width / 2
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {whole_width:g} {height:g}" '
            f'width="{whole_width * scale:.0f}" height="{height * scale:.0f}" role="img" '
            f'aria-label="{self.layout.title}, {lit} lit" '
            'font-family="sans-serif" font-size="6" font-weight="700" text-anchor="middle">'
            f"{drawing}</svg>"
        )

    @property
    def _svg_size(self) -> Point:
        width, height = (side * SVG_UNIT + 2 * _SVG_MARGIN for side in self.layout.size)
        return width, height

    def _svg_panel(self) -> str:
        lines = self.svg_lines()
        parts = [f'<path d="{lines}" stroke="{DIM}" stroke-width="0.7"/>'] if lines else []
        for light in self.lights:
            if light.value is None:
                continue
            (x, y), fill = light.svg_centre, self.fill_of(light)
            parts.append(f'<path d="{light.svg_path(0.05)}" fill="{fill}"/>')
            if light.is_locked:
                parts.append(f'<path d="M{x:g} {y:g}m-1.5-1.5l3 3m0-3l-3 3" stroke="{light.ink}"/>')
            elif light.mark:
                at = f'x="{x:g}" y="{y + 2.2:g}"'
                parts.append(f'<text {at} fill="{light.ink}">{escape(light.mark)}</text>')
        width, height = self._svg_size
        return (
            f'<rect width="{width:g}" height="{height:g}" rx="3" fill="{PANEL}"/>'
            f'<g transform="translate({_SVG_MARGIN} {_SVG_MARGIN})">{"".join(parts)}</g>'
        )


def light_colour(value: int, states: int) -> str:
    """Off is dark and the last state is yellow; those between climb through grey."""
    if value == 0:
        return OFF
    if value == states - 1:
        return BRIGHT
    shade = 0.6 + 0.4 * value / (states - 2)
    return "#" + "".join(f"{round(channel * shade):02x}" for channel in bytes.fromhex(DIM[1:]))


def tile(shape: Outline, gap: float, radius: float, steps: int = 6) -> Polygon:
    """A regular `shape`, drawn in by `gap`, with each corner an arc of `steps` points.

    `gap` and `radius` are shares of the width of the largest circle that the shape holds.
    """
    half_turn = pi / len(shape)
    turns = (half_turn * (2 * step / (steps - 1) - 1) for step in range(steps))
    arc = [1 - 2 * (gap + radius) + rect(2 * radius * cos(half_turn), turn) for turn in turns]
    return [complex(*corner) * point for corner in shape for point in arc]


def room_in(shape: Outline) -> float:
    """The width of the largest circle that a regular `shape` holds."""
    return 2 * hypot(*shape[0]) * cos(pi / len(shape))


@lru_cache(maxsize=16)
def svg_tile(shape: Outline, gap: float, radius: float = 0.2) -> str:
    """A path that begins at the cell's centre, so that cells of one shape share it."""
    if len(shape) > _MOST_CORNERS:
        r = round((0.5 - gap) * SVG_UNIT, 2)
        return f"m{-r} 0a{r} {r} 0 0 1 {2 * r} 0a{r} {r} 0 0 1 {-2 * r} 0z"
    ends = pairwise([0, *(end * SVG_UNIT for end in tile(shape, gap, radius, steps=2))])
    moves = (end - start for start, end in ends)
    first, *steps = (f"{round(m.real, 2):zg} {round(m.imag, 2):zg}" for m in moves)
    arc = "a{0:.3g} {0:.3g} 0 0 1 ".format(radius * room_in(shape) * SVG_UNIT)
    return f"m{first}{''.join(('l' if n % 2 else arc) + step for n, step in enumerate(steps))}z"
