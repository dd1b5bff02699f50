"""The one look of the workbench, for its plots, tables and tools.

The colours are Okabe and Ito's, which colour-blind readers can tell apart, and each comes with a
marker, a line and a hatch, so that colour is never the only cue.
"""

import io
from typing import Any, NamedTuple

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

from lightsout.packs import Tier

INK = "#1f2437"
MUTED = "#5f667c"
FAINT = "#c3c8d6"  # bars and lines that stand behind the subject
GRID = "#e8eaf0"
ACCENT = "#0072b2"
WARNING = "#d55e00"

WIDTH = 9.0  # inches; at DPI this fills a notebook's column
DPI = 96


class Look(NamedTuple):
    colour: str
    marker: str
    line: str
    hatch: str


TIER_LOOKS: dict[Tier, Look] = {
    "easy": Look("#009e73", "o", "-", "..."),
    "medium": Look("#e69f00", "s", "--", "///"),
    "hard": Look("#b8430a", "^", ":", "xxx"),
}

# For anything but tiers: players, variants, before and after.
SERIES_LOOKS = (
    Look(ACCENT, "o", "-", ""),
    Look(WARNING, "s", "--", "///"),
    Look("#009e73", "^", "-.", "..."),
    Look("#cc79a7", "D", ":", "xxx"),
    Look("#56b4e9", "v", "--", "\\\\\\"),
    Look(INK, "P", "-.", "---"),
)

_SETTINGS: dict[Any, Any] = {
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.07,
    "figure.facecolor": "white",
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
    "figure.labelsize": 10,
    "font.size": 10,
    "text.color": INK,
    "axes.axisbelow": True,
    "axes.edgecolor": FAINT,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.labelcolor": MUTED,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.prop_cycle": cycler(
        color=[look.colour for look in SERIES_LOOKS], linestyle=[look.line for look in SERIES_LOOKS]
    ),
    "grid.color": GRID,
    "hatch.linewidth": 0.6,
    "image.cmap": "cividis",
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "xtick.color": FAINT,
    "xtick.labelcolor": MUTED,
    "xtick.labelsize": 9,
    "ytick.color": FAINT,
    "ytick.labelcolor": MUTED,
    "ytick.labelsize": 9,
}


class Plot(Figure):
    """A figure that pyplot does not know of: it shows once, as a cell's value, and never leaks."""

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
    **grid: Any,
) -> tuple[Plot, Any]:
    """Start a titled figure in this style. Its axes come as from `Figure.subplots(**grid)`."""
    mpl.rcParams.update(_SETTINGS)
    plot = Plot(figsize=(width, height), dpi=DPI, layout="constrained")
    plot.set_label(title)
    if title:
        # A title may hold a user's text, in which dollar signs are not mathematics.
        plot.suptitle(title, x=0.008, ha="left", parse_math=False)
    return plot, plot.subplots(rows, columns, **grid)
