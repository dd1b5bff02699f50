"""How every plot is set up. The look is given to each figure, so matplotlib's settings stay as
their owner left them.
"""

import io
from collections.abc import Iterable
from math import ceil
from typing import Any, Literal, Self, TypeVar

from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from lightsout.design.style import FAINT, GRID, INK, MUTED, SERIES_LOOKS

T = TypeVar("T")

WIDTH = 9.0  # inches; at DPI this fills a notebook's column
DPI = 96

_ROUND_STEPS = [1, 2, 5, 10]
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
            axis.set_major_locator(
                MaxNLocator(ticks, integer=True, steps=_ROUND_STEPS, min_n_ticks=1)
            )
            axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))

    def show_percent(self, ticks: int = 6) -> None:
        """Mark the heights, which are shares of 1, as percentages."""
        self.yaxis.set_major_locator(MaxNLocator(ticks, steps=_ROUND_STEPS))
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
        self.savefig(picture, format="png", dpi=DPI, metadata={"Software": None})
        return picture.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()

    def __repr__(self) -> str:
        return f"<Plot: {self.get_label()}>"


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
) -> tuple[Plot, list[tuple[Chart, T]]]:
    """Start a `figure` with a panel for each heading and subject, in one row or in `columns`."""
    subjects = list(subjects)
    columns = max(1, min(columns or len(subjects), len(subjects)))
    rows = max(1, ceil(len(subjects) / columns))
    plot, grid = figure(
        title, rows, columns, height=1 + rows * row_height, squeeze=False, **options
    )
    for spare in grid.flat[len(subjects) :]:
        spare.set_axis_off()
    for panel, (heading, _) in zip(grid.flat, subjects, strict=False):
        panel.set_title(heading)
    return plot, list(zip(grid.flat, (subject for _, subject in subjects), strict=False))
