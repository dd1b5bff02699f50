"""Boards as plots."""

from collections.abc import Sequence
from math import ceil

from matplotlib.patches import FancyBboxPatch

from lightsout.board import Board, Rows
from lightsout.design.plots.panels import Panel, Plot, figure
from lightsout.design.style import MUTED
from lightsout.picture import INK_ON_DARK, PANEL, light_colour
from lightsout.rules import Goal, Rules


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
            board, written = boards[index], marks[index] if marks else None
            draw_board(panel, board.rules, board.cells, written, 330 / columns)
        if index < len(captions):
            panel.set_title(captions[index], loc="center", size=9.5, weight="normal", color=MUTED)
    return plot


def draw_board(
    axes: Panel, rules: Rules, cells: Goal, marks: Rows | None = None, letter_size: float = 30
) -> None:
    axes.set(xlim=(-0.2, rules.width + 0.2), ylim=(rules.height + 0.2, -0.2), aspect="equal")
    panel = FancyBboxPatch((0, 0), rules.width, rules.height, "round,pad=0.16", fc=PANEL, lw=0)
    axes.add_patch(panel)
    for number, value in enumerate(cells):
        row, column = divmod(number, rules.width)
        if (row, column) in rules.holes:
            continue
        colour = MUTED if value is None else light_colour(value, rules.states)
        corner = column + 0.22, row + 0.22
        axes.add_patch(FancyBboxPatch(corner, 0.56, 0.56, "round,pad=0.17", fc=colour, lw=0))
        if mark := "×" if (row, column) in rules.locked else marks and marks[row][column]:
            axes.text(
                column + 0.5,
                row + 0.54,
                str(mark),
                color=PANEL if value else INK_ON_DARK,
                size=letter_size / max(rules.width, rules.height),
                weight="bold",
                ha="center",
                va="center",
            )
