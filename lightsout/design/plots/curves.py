"""Plots of built levels and of how simulated players fare on them."""

from collections.abc import Mapping
from dataclasses import asdict

import pandas as pd

from lightsout.design.building.measures import board_features, figure_of, measured
from lightsout.design.players.population import PLAYERS
from lightsout.design.players.weights_file import read_weights
from lightsout.design.plots.panels import Chart, Plot, figure, panels
from lightsout.design.style import ACCENT, FAINT, SERIES_LOOKS, TIER_LOOKS
from lightsout.packs import Pack, Variant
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


def _each_set(
    title: str, unit: str, sets: Mapping[Variant, Pack]
) -> tuple[Plot, list[tuple[Chart, Pack]]]:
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
