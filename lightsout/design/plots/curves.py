"""Plots of built levels: the pars that they were drawn from, and how simulated players fare."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle

from lightsout.design.building.measures import board_features, figure_of, measured
from lightsout.design.building.source import Curves
from lightsout.design.counting.distribution import census
from lightsout.design.display import Table
from lightsout.design.players.population import PLAYERS
from lightsout.design.players.weights_file import read_weights
from lightsout.design.plots.panels import Chart, Panels, Plot, figure, panels
from lightsout.design.style import ACCENT, FAINT, INK, SERIES_LOOKS, TIER_LOOKS, WARNING
from lightsout.packs import SIZES, TIERS, VARIANTS, Pack, Variant
from lightsout.play.sight import Weights


def level_table(level_set: Pack, weights: Weights | None = None) -> pd.DataFrame:
    """Tabulate each level's simulated measures and its features."""
    weights = weights or read_weights()
    rows = {
        level.number: {
            "surprisal": figure_of(level.board, "surprisal", weights),
            "effort": measured(level.board, weights).effort,
            "won_by_sight": measured(level.board, weights).won_by_sight,
            "method_moves": figure_of(level.board, "method_moves", weights),
            **asdict(board_features(level.board)),
        }
        for level in level_set.levels
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("level")


def plot_climb(sets: Mapping[Variant, Pack], weights: Weights | None = None) -> Plot:
    """Plot each set's par and surprisal, level by level."""
    title, unit = "Simulated surprisal, over par", "bits of surprisal; moves of par"
    plot, drawn = _each_set(title, unit, sets)
    for axes, level_set in drawn:
        table = level_table(level_set, weights)
        axes.bar(table.index, table.optimal, color=FAINT, label="par")
        for tier, look in TIER_LOOKS.items():
            part = table.surprisal.loc[[v.number for v in level_set.levels if v.tier == tier]]
            axes.plot(part, color=look.colour, marker=look.marker, ms=4, ls="-", label=tier)
    return plot.with_key()


def plot_solve_rates(results: pd.DataFrame, sets: Mapping[Variant, Pack]) -> Plot:
    """Plot how often each player wins each level. `results` is what `simulate` gave for `sets`."""
    plot, drawn = _each_set("Runs won by simulated players", "% won, with 95% interval", sets)
    for axes, level_set in drawn:
        ids, numbers = zip(*((level.id, level.number) for level in level_set.levels), strict=True)
        for name, look in zip(PLAYERS, SERIES_LOOKS, strict=False):
            rates = 100 * results.loc[[(level, name) for level in ids]].set_axis(list(numbers))
            axes.band(rates.solve_rate_low, rates.solve_rate_high, look.colour)
            axes.plot(rates.solve_rate, c=look.colour, ls=look.line, lw=1.4, label=name)
        axes.set_ylim(-4, 104)
    return plot.with_key()


def _each_set(title: str, unit: str, sets: Mapping[Variant, Pack]) -> Panels[Pack]:
    named = [(level_set.title, level_set) for level_set in sets.values()]
    plot, drawn = panels(title, named, 3, row_height=2, x="level", y=unit, sharex=True)
    plot.axes[0].set_xticks([1, 10, 20, 30])
    return plot, drawn


def plot_before_after(before: Pack, after: Pack, weights: Weights | None = None) -> Plot:
    """Plot a set's surprisal and its share won by sight, before and after a retuning."""
    title = f"{after.title}: before and after"
    plot, (left, right) = figure(title, 1, 2, height=3.2)
    for name, level_set, marker, layer in (("after", after, "o", 3), ("before", before, "s", 2)):
        table = level_table(level_set, weights)
        left.plot(table.surprisal, marker=marker, ms=4, zorder=layer, label=name)
        right.plot(100 * table.won_by_sight, marker=marker, ms=4, zorder=layer)
    left.set(title="Simulated surprisal", xlabel="level", ylabel="bits", ylim=0)
    right.set(title="Won by sight", xlabel="level", ylabel="% of simulated runs", ylim=(0, 104))
    left.legend()
    return plot


def plot_effort_by(
    table: pd.DataFrame, columns: list[str], title: str, measure: str = "effort"
) -> Plot:
    """Plot the spread of the column `measure` at each value of each of `columns`."""
    plot, grid = figure(title, 1, len(columns), height=3.2, sharey=True, squeeze=False)
    for axes, column in zip(grid.flat, columns, strict=True):
        spread = table.groupby(column)[measure].quantile(pd.Series([0.05, 0.5, 0.95])).unstack()
        low, middle, high = spread.to_numpy().T
        axes.vlines(spread.index, low, high, color=FAINT, lw=6, ls="-", label="9 boards in 10")
        axes.plot(spread.index, middle, color=ACCENT, marker="o", label="median")
        axes.set(xlabel="par" if column == "optimal" else column.replace("_", " "))
        axes.count_along("x")
    unit = "bits" if measure == "surprisal" else "moves"
    grid.flat[0].set(ylabel=f"simulated {measure}, {unit}", ylim=0)
    grid.flat[0].legend(loc="lower right")
    return plot


def plot_census(sets: Mapping[Variant, Pack], curves: Curves, *, log: bool = False) -> Plot:
    """Plot each variant's census, over a strip with each tier's range and its levels."""
    rows = ceil(len(sets) / len(SIZES))
    title = "Solvable boards by par" + (", on a log scale" if log else "")
    label, height = "par (bands: tier ranges; a larger mark: more levels)", 0.6 + 2.7 * rows
    ratios = [2.4, 1] * rows  # of a census and its strip
    plot, grid = figure(title, 2 * rows, len(SIZES), height=height, height_ratios=ratios, x=label)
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
