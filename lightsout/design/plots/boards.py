"""Boards as plots."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import FancyBboxPatch

from lightsout.board import Board, Rows
from lightsout.design.plots.panels import WIDTH, Chart, Plot, figure
from lightsout.design.style import MUTED
from lightsout.picture import DIM, PANEL, Picture, tile


def gallery(
    title: str,
    boards: Sequence[Board],
    captions: Sequence[str] = (),
    marks: Sequence[Rows | None] = (),
    columns: int = 6,
) -> Plot:
    """Draw boards side by side, with any `marks` (presses, say) written on their cells."""
    tiles = []
    for board, caption, written in zip_longest(
        boards, captions[: len(boards)], marks[: len(boards)]
    ):
        tiles.append(
            (board.picture([mark for row in written or () for mark in row]), caption or "")
        )
    return sheet(title, [tiles[n : n + columns] for n in range(0, len(tiles), columns)], columns)


def sheet(
    title: str, rows: Sequence[Sequence[tuple[Picture, str]]], columns: int, font_size: float = 9.5
) -> Plot:
    """Draw pictures under their captions. One pair of axes holds all, since each is slow to make.

    A column is one unit wide.
    """
    inches = (WIDTH - 0.15) / columns
    lines = max((len(caption.splitlines()) for row in rows for _, caption in row), default=0)
    pitch = 1 + lines * 1.3 * font_size / 72 / inches
    height = max(1, len(rows)) * pitch
    plot, axes = figure(title, height=0.45 + height * inches)
    axes.set(xlim=(0, columns), ylim=(height, 0), aspect="equal")
    axes.set_axis_off()
    for number, row in enumerate(rows, 1):
        for column, (picture, caption) in enumerate(row):
            x, y = column + 0.5, number * pitch - 0.5
            axes.text(x, y - 0.49, caption, size=font_size, color=MUTED, ha="center", va="bottom")
            _draw(axes, picture, complex(x, y), inches)
    return plot


def _draw(axes: Chart, picture: Picture, middle: complex, inches: float) -> None:
    size = complex(*picture.layout.size)
    scale = 0.93 / (max(picture.layout.size) + 0.32)
    corner = middle - scale * size / 2
    box = (corner.real, corner.imag), scale * size.real, scale * size.imag
    axes.add_artist(FancyBboxPatch(*box, f"round,pad={0.16 * scale:f}", fc=PANEL, lw=0))
    letters: dict[str, Any] = {"size": 42 * scale * inches, "weight": "bold", "ha": "center"}
    centres = [corner + scale * complex(*centre) for centre in picture.layout.centres]
    lines = [[(centres[n].real, centres[n].imag) for n in ends] for ends in picture.layout.lines]
    axes.add_collection(LineCollection(lines, color=DIM, lw=6 * scale * inches, zorder=1), False)
    outlines, colours = [], []
    for light in picture.lights:
        centre = centres[light.cell]
        points = (centre + scale * point for point in tile(light.shape, 0.05, 0.15))
        outlines.append([(point.real, point.imag) for point in points])
        colours.append(MUTED if light.value is None else picture.fill_of(light))
        if mark := "×" if light.is_locked else light.mark:
            below = centre.imag + 0.04 * scale
            fitted = letters | {"size": letters["size"] / max(1, len(mark) / 2)}
            axes.text(centre.real, below, mark, color=light.ink, va="center", **fitted)
    axes.add_collection(PolyCollection(outlines, facecolors=colours, lw=0), autolim=False)
