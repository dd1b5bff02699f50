"""How every plot is set up, and how boards are drawn in one.

The look is given to each figure, so matplotlib's settings stay as their owner left them.
"""

import io
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from math import ceil
from typing import Any, Literal, Self, TypeAlias, TypeVar

from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from lightsout.board import Board, Rows
from lightsout.design.style import FAINT, GRID, INK, MUTED, SERIES_LOOKS
from lightsout.picture import DIM, PANEL, Picture, tile

T = TypeVar("T")

WIDTH = 9.0  # inches; at DPI this fills a notebook's column
DPI = 96

_STEPS = [1, 2, 5, 10]  # between round ticks
# A title may hold a user's text, in which dollar signs are not mathematics.
_HEADING: dict[str, Any] = {"color": INK, "weight": "bold", "parse_math": False}
_KEY: dict[str, Any] = {"fontsize": 9, "frameon": False, "labelcolor": INK}
_LINES = cycler(
    color=[look.colour for look in SERIES_LOOKS], linestyle=[look.line for look in SERIES_LOOKS]
) * cycler(linewidth=[1.8], markersize=[5])


class Chart(Axes):
    """Axes in the workbench's style."""

    def __init__(self, *place: Any, **options: Any) -> None:
        super().__init__(*place, **options)
        self.set(axisbelow=True, facecolor="white", prop_cycle=_LINES)
        self.spines[["top", "right"]].set_visible(False)
        self.spines[:].set_color(FAINT)
        self.grid(axis="y", color=GRID)
        self.tick_params(which="both", color=FAINT, labelcolor=MUTED, labelsize=9)
        self.xaxis.label.set_color(MUTED)
        self.yaxis.label.set_color(MUTED)

    def set_title(self, label: str, *more: Any, **look: Any) -> Any:
        look = {"loc": "left", "size": 11, **_HEADING, **look}
        return super().set_title(label, *more, **look)

    def legend(self, *entries: Any, **look: Any) -> Any:
        return super().legend(*entries, **_KEY | look)

    def count_along(self, axes: Literal["x", "y", "xy"], ticks: int = 9) -> None:
        """Mark whole numbers only, in round steps."""
        for axis in (self.xaxis if name == "x" else self.yaxis for name in axes):
            axis.set_major_locator(MaxNLocator(ticks, integer=True, steps=_STEPS, min_n_ticks=1))
            axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))

    def show_percent(self, ticks: int = 6) -> None:
        """Mark the heights, which are shares of 1, as percentages."""
        self.yaxis.set_major_locator(MaxNLocator(ticks, steps=_STEPS))
        self.yaxis.set_major_formatter(lambda share, _: f"{100 * share:z.3g}%".replace("-", "−"))

    def band(self, low: Any, high: Any, colour: str, **look: Any) -> None:
        """Shade an interval, whose ends are two columns of one table."""
        self.fill_between(low.index, low, high, color=colour, alpha=0.15, lw=0, **look)

    def say(self, text: str) -> None:
        """Tell why there is nothing to draw."""
        self.text(0.5, 0.5, text, ha="center", color=MUTED, transform=self.transAxes)
        self.set(xticks=[], yticks=[], xlabel="", ylabel="")


class Plot(Figure):
    """A figure that pyplot does not know of: it shows once, as a cell's value, and never leaks."""

    def with_key(self, *, below: bool = False) -> Self:
        """Add one legend for all the panels, beside the title unless it is to go `below`."""
        entries: dict[str, Any] = {}
        for panel in self.axes:
            for sign, label in zip(*panel.get_legend_handles_labels(), strict=True):
                entries.setdefault(label, sign)
        if entries:
            place: Any = "outside lower center" if below else "outside upper right"
            spacing: dict[str, Any] = {"columnspacing": 1.1, "handletextpad": 0.4}
            self.legend(entries.values(), entries, loc=place, ncols=len(entries), **spacing, **_KEY)
        return self

    def png(self) -> bytes:
        picture = io.BytesIO()
        # `savefig` would draw it all twice.
        FigureCanvasAgg(self).print_png(picture, metadata={"Software": None})
        return picture.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()

    def __repr__(self) -> str:
        return f"<Plot: {self.get_label()}>"


Panels: TypeAlias = tuple[Plot, list[tuple[Chart, T]]]  # each panel comes with its subject


def figure(
    title: str,
    rows: int = 1,
    columns: int = 1,
    *,
    height: float = 3.6,
    width: float = WIDTH,
    x: str = "",
    y: str = "",
    **grid: Any,
) -> tuple[Plot, Any]:
    """Start a titled figure in this style. Its axes come as from `Figure.subplots(**grid)`.

    `x` and `y` say what all the panels measure.
    """
    plot = Plot(figsize=(width, height), dpi=DPI, facecolor="white")
    plot.set_layout_engine("constrained", h_pad=0.07, w_pad=0.07)
    plot.set_label(title)
    if title:
        plot.suptitle(title, x=0.008, ha="left", size=13, **_HEADING)
    for label, text in ((plot.supxlabel, x), (plot.supylabel, y)):
        if text:
            label(text, size=10, color=MUTED)
    options = grid.pop("subplot_kw", {})
    kind = {} if options.keys() & {"projection", "polar"} else {"axes_class": Chart}
    return plot, plot.subplots(rows, columns, subplot_kw=kind | options, **grid)


def panels(
    title: str,
    subjects: Iterable[tuple[str, T]],
    columns: int | None = None,
    *,
    row_height: float = 2.6,
    **options: Any,
) -> Panels[T]:
    """Start a `figure` with a panel for each heading and subject, in one row or in `columns`."""
    subjects = list(subjects)
    columns = max(1, min(columns or len(subjects), len(subjects)))
    rows = max(1, ceil(len(subjects) / columns))
    height = 1 + rows * row_height
    plot, grid = figure(title, rows, columns, height=height, squeeze=False, **options)
    for spare in grid.flat[len(subjects) :]:
        spare.set_axis_off()
    for panel, (heading, _) in zip(grid.flat, subjects, strict=False):
        panel.set_title(heading)
    return plot, list(zip(grid.flat, (subject for _, subject in subjects), strict=False))


def gallery(
    title: str,
    boards: Sequence[Board],
    captions: Sequence[str] = (),
    marks: Sequence[Rows | None] = (),
    columns: int = 6,
) -> Plot:
    """Draw boards side by side, with any `marks` (presses, say) written on their cells."""
    shown = zip(boards, chain(captions, repeat("")), chain(marks, repeat(None)), strict=False)
    tiles = [(board.picture([*chain(*rows or ())]), text or "") for board, text, rows in shown]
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
