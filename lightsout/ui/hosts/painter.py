"""Draws the lights on an ipycanvas."""

from functools import lru_cache
from itertools import chain

import numpy as np
from ipycanvas import Canvas, hold_canvas

from lightsout.board import Board
from lightsout.rules import Cell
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
        lamps = [
            _placed(value, rules.states, palette, divmod(number, rules.width), pitch)
            for number, value in enumerate(board.cells)
            if before is None or before[number] != value
        ]
        if lamps:
            points, sizes, colours = map(b"".join, zip(*lamps, strict=True))
            with hold_canvas():
                self.canvas.fill_styled_polygons(
                    np.frombuffer(points, np.float32),
                    np.frombuffer(colours, np.uint8),
                    points_per_polygon=np.frombuffer(sizes, np.int32),
                )


@lru_cache(maxsize=256)
def _placed(
    value: int, states: int, palette: Palette, cell: Cell, pitch: float
) -> tuple[bytes, bytes, bytes]:
    """A lamp's corners in pixels, their counts and its colours, as bytes, which join quickly."""
    corners, counts, colours = polygons(value, states, palette)
    points = ((corners + cell[::-1]) * pitch).astype(np.float32)
    return points.tobytes(), np.array(counts, np.int32).tobytes(), bytes(chain(*colours))
