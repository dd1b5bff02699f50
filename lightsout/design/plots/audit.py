"""Pictures and tables of an audit."""

from collections.abc import Iterator
from math import ceil

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from lightsout.design.analysis.audit import FAULTS, economy
from lightsout.design.display import Table, shortened
from lightsout.design.style import ACCENT, FAINT, INK, MUTED, SERIES_LOOKS, WARNING, Plot, figure

MAX_PANELS = 12

_MARKS = {
    "unsolvable": (WARNING, "x"),
    "already_solved": (MUTED, "o"),
    "wrong_par": (SERIES_LOOKS[3].colour, "D"),
    "duplicate": (SERIES_LOOKS[2].colour, "s"),
    "spike": (INK, "^"),
    "dip": (INK, "v"),
}


def findings_table(levels: pd.DataFrame) -> Table:
    """List the flagged levels of an audit, gravest fault first."""
    flagged = levels[levels.finding != ""]
    fault = flagged[list(FAULTS)].to_numpy().argmax(axis=1)
    flagged = flagged.assign(fault=[list(FAULTS.values())[n] for n in fault])
    columns = ["board", "name", "pack", "place", "fault", "finding"]
    return Table(flagged.iloc[fault.argsort(kind="stable")][columns], empty="No level is flagged.")


def economy_table(levels: pd.DataFrame) -> Table:
    """Tabulate what each pack of an audit pays at three stars, and for what work."""
    formats = {"share of points": ".1%", "points a click": ".1f"}
    return Table(economy(levels).reset_index(), formats, empty="No level can be played.")


def plot_pars(levels: pd.DataFrame) -> Plot:
    """Plot each pack's pars in playing order, with its faults marked."""
    plot, panels = _panels("Par, level by level", levels, share_y=False)
    for axes, pack in panels:
        playable = pack[pack.optimal.fillna(0) > 0]
        dots = "o" if len(pack) <= 250 else ""
        axes.plot(playable.number, playable.optimal, marker=dots, ms=2.5, lw=1.2, color=ACCENT)
        for fault, (colour, marker) in _MARKS.items():
            if len(found := pack[pack[fault]]):
                at = found.number, found.optimal.fillna(0)
                axes.plot(*at, marker, color=colour, mfc="none", ms=7, clip_on=False)
        axes.set_ylim(0, 1.1 * max(1, pack.optimal.fillna(0).max()) + 0.5)
    keys = [
        Line2D([], [], color=colour, marker=marker, mfc="none", ms=7, ls="", label=FAULTS[fault])
        for fault, (colour, marker) in _MARKS.items()
        if levels[fault].any()
    ]
    if keys:
        plot.legend(handles=keys, loc="outside upper right", ncols=len(keys), columnspacing=0.8,
                    handletextpad=0.1)  # fmt: skip
    plot.supylabel("moves", color=MUTED)
    return plot


def plot_economy(levels: pd.DataFrame) -> Plot:
    """Plot what each pack pays in all, and for each move."""
    packs = economy(levels).head(MAX_PANELS)
    names = [shortened(name, 24) for name in packs.index]
    title = "What the packs pay at three stars" + _left_out(levels)
    plot, panels = figure(title, 1, 2, height=1.1 + 0.3 * max(len(packs), 2), sharey=True)
    for axes, column, digits in zip(panels, ("points", "points a click"), (0, 1), strict=True):
        values = packs[column].astype(float)
        bars = axes.barh(range(len(packs)), values.fillna(0), 0.66, color=ACCENT)
        labels = ["not scored" if pd.isna(value) else f"{value:,.{digits}f}" for value in values]
        axes.bar_label(bars, labels, padding=4, size=9)
        axes.set_title(column.capitalize())
        axes.set(xticks=[], xmargin=0.2, xlim=(0, None))
        axes.grid(False)
        axes.spines["bottom"].set_visible(False)
    panels[0].set_yticks(range(len(packs)), names, parse_math=False)
    panels[0].invert_yaxis()
    return plot


def plot_spare_clicks(levels: pd.DataFrame) -> Plot:
    """Plot how many moves a player may waste on each level, and keep three stars or two."""
    plot, panels = _panels("Moves to spare", levels, share_y=True)
    for axes, pack in panels:
        edges = [number + 0.5 for number in range(len(pack) + 1)]
        two, three = (pack[name].fillna(0).tolist() for name in ("spare_two", "spare_three"))
        keys = [
            axes.stairs(two, edges, fill=True, color=FAINT, label="for two stars"),
            axes.stairs(three, edges, fill=True, color=ACCENT, label="for three stars"),
        ]
    axes.set_ylim(0, 0.5 + max(1, levels.spare_two.fillna(0).max()))
    plot.legend(handles=keys, loc="outside upper right", ncols=2)
    plot.supylabel("moves over par", color=MUTED)
    return plot


def _panels(
    title: str, levels: pd.DataFrame, share_y: bool
) -> tuple[Plot, Iterator[tuple[Axes, pd.DataFrame]]]:
    packs = list(levels.groupby("pack", sort=False))[:MAX_PANELS]
    columns = 2 if len(packs) == 4 else min(3, len(packs))
    rows = ceil(len(packs) / columns)
    title += _left_out(levels)
    plot, grid = figure(
        title, rows, columns, height=1.5 + 1.6 * rows, squeeze=False, sharey=share_y
    )
    for unused in grid.flat[len(packs) :]:
        unused.set_axis_off()
    for axes, (name, pack) in zip(grid.flat, packs, strict=False):
        axes.set_title(shortened(str(name), 24), parse_math=False)
        axes.set_xlim(0.3, len(pack) + 0.7)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
            axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    plot.supxlabel("level", color=MUTED)
    return plot, zip(grid.flat, (pack for _, pack in packs), strict=False)


def _left_out(levels: pd.DataFrame) -> str:
    packs = levels.pack.nunique()
    return f" ({MAX_PANELS} of {packs:,} packs)" if packs > MAX_PANELS else ""
