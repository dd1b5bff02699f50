"""Boards as plots."""

from collections.abc import Sequence
from math import ceil

from matplotlib.patches import FancyBboxPatch, Polygon

from lightsout.board import Board, Rows
from lightsout.design.plots.panels import Panel, Plot, figure
from lightsout.design.style import MUTED
from lightsout.picture import PANEL, Picture, light_colour, tile


def gallery(
    title: str,
    boards: Sequence[Board],
    captions: Sequence[str] = (),
    marks: Sequence[Rows | None] = (),
    columns: int = 6,
) -> Plot:
    """Draw boards side by side, with any `marks` (presses, say) written on their cells."""
    rows = max(1, ceil(len(boards) / columns))
    height = 0.5 + rows * (8.4 / columns + 0.3 * bool(captions))
    plot, axes = figure(title, rows, columns, height=height, squeeze=False)
    for index, panel in enumerate(axes.flat):
        panel.set_axis_off()
        if index < len(boards):
            written = [mark for row in (marks and marks[index]) or () for mark in row]
            draw_board(panel, boards[index].picture(written), 330 / columns)
        if index < len(captions):
            panel.set_title(captions[index], loc="center", size=9.5, weight="normal", color=MUTED)
    return plot


def draw_board(axes: Panel, picture: Picture, letter_size: float = 30) -> None:
    width, height = picture.layout.size
    axes.set(xlim=(-0.2, width + 0.2), ylim=(height + 0.2, -0.2), aspect="equal")
    axes.add_patch(FancyBboxPatch((0, 0), width, height, "round,pad=0.16", fc=PANEL, lw=0))
    letters = {"size": letter_size / max(width, height), "weight": "bold"}
    for light in picture.lights:
        colour = MUTED if light.value is None else light_colour(light.value, picture.states)
        x, y = light.centre
        corners = [(x + at.real, y + at.imag) for at in tile(light.shape, 0.05, 0.15)]
        axes.add_patch(Polygon(corners, fc=colour, lw=0))
        if mark := "×" if light.is_locked else light.mark:
            axes.text(x, y + 0.04, mark, letters, color=light.ink, ha="center", va="center")
