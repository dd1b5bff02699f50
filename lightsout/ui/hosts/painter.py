"""Draws the lights on an ipycanvas."""

import numpy as np
from ipycanvas import Canvas, hold_canvas

from lightsout.board import Board
from lightsout.ui.runtime.lamps import Palette, polygons

SIDE = 960  # pixels: sharp on a phone, and a whole number to a cell at 4, 5 and 6 across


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

    def paint(self, board: Board, palette: Palette) -> None:
        rules, before = board.rules, None
        if self._shown and (self._shown[0].rules, self._shown[1]) == (rules, palette):
            before = self._shown[0].cells
        self._shown = board, palette
        pitch = SIDE / max(rules.width, rules.height)
        points, sizes, colours = [], [], []
        for number, value in enumerate(board.cells):
            if before is None or before[number] != value:
                corners, counts, rgb = polygons(value, rules.states, palette)
                points.append((corners + divmod(number, rules.width)[::-1]) * pitch)
                sizes += counts
                colours += rgb
        if points:
            flat = np.concatenate(points).astype(np.float32)
            with hold_canvas():
                self.canvas.fill_styled_polygons(flat, colours, points_per_polygon=sizes)
