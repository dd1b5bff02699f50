"""Draws a board's picture on an ipycanvas."""

from functools import lru_cache
from itertools import chain

import numpy as np
from ipycanvas import Canvas, hold_canvas

from lightsout.picture import Picture
from lightsout.ui.runtime.lamps import Lamps, Palette, lamps_of

SIDE = 960  # pixels: sharp on a phone, and a whole number to a cell at 4, 5 and 6 across


class Painter:
    """Repaints only the cells that changed, in one command.

    That command carries its own colours. The canvas runs batches of commands interleaved when they
    queue up, so a colour set by one batch could otherwise end up in the next.
    """

    def __init__(self) -> None:
        self.canvas = Canvas(width=SIDE, height=SIDE)
        self._shown: tuple[Lamps, Picture] | None = None

    def forget(self) -> None:
        """A new page has a blank canvas, and does not know which canvas commands are meant for."""
        self._shown = None
        self.canvas._canvas_manager._current_canvas = None

    def paint(self, picture: Picture, palette: Palette) -> None:
        lamps = lamps_of(picture, palette)
        before = self._shown[1].values if self._shown and self._shown[0] == lamps else None
        self._shown = lamps, picture
        changed = [
            _placed(lamps, cell, value or 0)
            for cell, value in enumerate(picture.values)
            if before is None or before[cell] != value
        ]
        if before is None:
            changed.insert(0, _wipe(palette))
        if changed:
            points, sizes, colours = map(b"".join, zip(*changed, strict=True))
            with hold_canvas():
                self.canvas.fill_styled_polygons(
                    np.frombuffer(points, np.float32),
                    np.frombuffer(colours, np.uint8),
                    points_per_polygon=np.frombuffer(sizes, np.int32),
                )


def _wipe(palette: Palette) -> tuple[bytes, bytes, bytes]:
    """Covers the last board, whose cells may have lain elsewhere."""
    corners = np.array([0, 1, 1 + 1j, 1j], np.complex64) * np.float32(SIDE)
    return corners.tobytes(), np.int32(len(corners)).tobytes(), bytes.fromhex(palette.panel[1:])


@lru_cache(maxsize=256)
def _placed(lamps: Lamps, cell: int, value: int) -> tuple[bytes, bytes, bytes]:
    """A lamp's corners in pixels, their counts and its colours, as bytes, which join quickly."""
    polygons, colours = zip(*lamps.layers(cell, value), strict=True)
    points = (np.concatenate(polygons) + complex(*lamps.layout.centres[cell])) * SIDE / lamps.span
    counts = np.array([len(polygon) for polygon in polygons], np.int32)
    return points.astype(np.complex64).tobytes(), counts.tobytes(), bytes(chain(*colours))
