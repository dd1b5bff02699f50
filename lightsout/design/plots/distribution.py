"""Pictures of the distribution of par, with the tiers and levels that were drawn from them."""

from collections import Counter
from collections.abc import Mapping
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle

from lightsout.design.building.source import Curves
from lightsout.design.counting.distribution import census
from lightsout.design.display import Table
from lightsout.design.plots.panels import Chart, Plot, figure, panels
from lightsout.design.style import FAINT, INK, TIER_LOOKS, WARNING
from lightsout.packs import SIZES, TIERS, VARIANTS, Pack, Variant


def plot_census(sets: Mapping[Variant, Pack], curves: Curves, *, log: bool = False) -> Plot:
    """Plot each variant's census, over a strip with each tier's range and its levels."""
    rows = ceil(len(sets) / len(SIZES))
    title = "Solvable boards by par" + (", on a log scale" if log else "")
    plot, grid = figure(
        title,
        2 * rows,
        len(SIZES),
        height=0.6 + 2.7 * rows,
        height_ratios=[2.4, 1] * rows,
        x="par (bands: tier ranges; a larger mark: more levels)",
    )
    for axes, strip, variant in zip(grid[::2].flat, grid[1::2].flat, sets, strict=False):
        counts = census(*variant)
        heights = counts if log else counts / counts.sum()
        axes.bar(counts.index, heights, 0.85 if len(counts) < 40 else 1, color=FAINT, log=log)
        axes.set_title(variant.title)
        axes.sharex(strip)
        axes.tick_params(bottom=False, labelbottom=False)
        if log:
            axes.set_ylim(bottom=0.5)
            axes.minorticks_off()
        else:
            axes.show_percent(4)
        _tier_strip(strip, sets[variant], curves)
        strip.set_xlim(-0.7, len(counts) - 0.3)
    return plot


def _tier_strip(axes: Chart, level_set: Pack, curves: Curves) -> None:
    for row, (tier, look) in enumerate(TIER_LOOKS.items()):
        low, high = curves.packs[level_set.id].stretches[row].curve.clicks
        axes.barh(row, high - low + 1, 0.86, low - 0.5, color=look.colour, alpha=0.22)
        pars = Counter(level.optimal for level in level_set.levels if level.tier == tier)
        sizes = [7 * count for count in pars.values()]
        axes.scatter(list(pars), [row] * len(pars), sizes, look.colour, marker=look.marker, lw=0)
    axes.set_yticks(range(len(TIERS)), TIERS)
    axes.set_ylim(len(TIERS) - 0.4, -0.6)
    axes.tick_params(left=False)
    axes.grid(False)
    axes.count_along("x", 8)


def tier_table(curves: Curves) -> Table:
    """Tabulate each tier's range, and the share of all solvable boards that it holds."""
    rows = []
    for variant in VARIANTS:
        counts, row = census(*variant), {"set": variant.name}
        for tier in curves.packs[variant.name].stretches:
            low, high = tier.curve.clicks
            row[tier.name] = f"{low}–{high}: {_odds(counts.loc[low:high].sum(), counts.sum())}"
        row["beyond hard"] = _odds(counts.loc[high + 1 :].sum(), counts.sum())
        rows.append(row)
    return Table(pd.DataFrame(rows))


def _odds(boards: int, total: int) -> str:
    if not boards:
        return "no boards"
    return f"{boards / total:.0%}" if boards / total >= 0.01 else f"1 in {total / boards:,.0f}"


def plot_yields(title: str, yields: Mapping[str, pd.DataFrame]) -> Plot:
    """Plot scramble yields in percent, a panel a table. What is off the diagonal is rejected."""
    labels = {"x": "presses in the scramble", "y": "par"}
    plot, tables = panels(title, yields.items(), None, row_height=3.4, sharey=True, **labels)
    top = max(table.shape[1] - 1 for table in yields.values())
    for axes, table in tables:
        shares = table.where(table > 0).to_numpy().T
        edges = np.arange(len(table) + 1) + 0.5, np.arange(len(shares) + 1) - 0.5
        axes.pcolormesh(*edges, shares, cmap="Blues", vmin=-0.08, vmax=1)
        for (optimal, column), share in np.ndenumerate(shares):
            if share > 0.005 and len(table) <= 20:
                colour, text = "white" if share > 0.5 else INK, f"{100 * share:.0f}"
                axes.text(column + 1, optimal, text, color=colour, size=7, ha="center", va="center")
        for clicks in table.index:
            corner = (clicks - 0.5, clicks - 0.5)
            axes.add_patch(Rectangle(corner, 1, 1, fill=False, ec=WARNING, lw=1.1))
        axes.set_ylim(-0.5, top + 0.5)
        axes.grid(False)
        axes.count_along("xy")
    return plot
