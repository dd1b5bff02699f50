"""Draws a gravity level on an ipycanvas, and hears the keys that are pressed over it."""

import asyncio
from collections.abc import Callable
from pathlib import Path

import anywidget
import ipywidgets
from ipycanvas import Canvas, hold_canvas

from lightsout.gravity.level import Direction, GravityLevel
from lightsout.gravity.picture import BACKGROUND, TILE, shapes, tiles
from lightsout.gravity.rules import Moment, moments

_PIXELS = 880  # twice the size on the page, to stay sharp on dense screens
_TICK = 1 / 50  # seconds
_FALL_TICKS, _VANISH_TICKS = 2, 10


class _Keys(anywidget.AnyWidget):
    """Lies over the canvas, which on its own would swallow every key, Tab included."""

    _esm = Path(__file__).with_name("keys.js")
    _css = Path(__file__).with_name("player.css")


class LevelCanvas(ipywidgets.Box):  # type: ignore[misc]
    def __init__(self, level: GravityLevel, on_key: Callable[[str], None]) -> None:
        self._canvas, keys = Canvas(width=_PIXELS, height=_PIXELS), _Keys()
        self._shown, self._ready = (Moment(level), 0.0), False
        self._canvas.on_client_ready(self._on_ready)
        keys.on_msg(lambda _, key, buffers: on_key(str(key)))
        super().__init__([self._canvas, keys])
        self.add_class("gravity-stage")

    def show(self, moment: Moment, progress: float = 0) -> None:
        self._shown = moment, progress
        if self._ready:  # under Voilà, drawing any sooner blanks a canvas for good
            self._draw(moment, progress)

    async def animate(self, level: GravityLevel, direction: Direction) -> None:
        for moment in moments(level, direction):
            ticks = _VANISH_TICKS if moment.vanishing else _FALL_TICKS if moment.falling else 1
            for tick in range(1, ticks + 1):
                self.show(moment, tick / ticks)
                await asyncio.sleep(_TICK)

    def _on_ready(self) -> None:
        self._ready = True
        self.show(*self._shown)

    def _draw(self, moment: Moment, progress: float) -> None:
        canvas, level = self._canvas, moment.level
        cell = _PIXELS / (max(level.width, level.height) + 0.5)
        left, top = ((_PIXELS - side * cell) / 2 for side in (level.width, level.height))
        # All is worked out first, because hold_canvas stays held after an exception.
        squares: dict[str, list[tuple[int, int]]] = {}
        for colour, x, y in tiles(level.layout):
            squares.setdefault(colour, []).append((round(left + x * cell), round(top + y * cell)))
        polygons = [
            (colour, [(left + x * cell, top + y * cell) for x, y in outline])
            for colour, outline in shapes(level.layout, moment.falling, moment.vanishing, progress)
        ]
        with hold_canvas():
            canvas.fill_style = BACKGROUND
            canvas.fill_rect(0, 0, _PIXELS)
            for colour, corners in squares.items():
                canvas.fill_style = colour
                canvas.fill_rects(*map(list, zip(*corners, strict=True)), round(TILE * cell))
            for colour, points in polygons:
                canvas.fill_style = colour
                canvas.fill_polygon(points)
