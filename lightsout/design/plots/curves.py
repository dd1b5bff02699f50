"""Plots of built levels and of how simulated players fare on them."""

from collections.abc import Mapping
from dataclasses import asdict

import pandas as pd

from lightsout.design import style
from lightsout.design.analysis.features import board_features
from lightsout.design.building.curves import numbers_of
from lightsout.design.building.tuning import measured
from lightsout.design.players.runs import PLAYERS
from lightsout.design.words import set_title
from lightsout.levels import TIERS, LevelSet, Variant


def level_table(level_set: LevelSet) -> pd.DataFrame:
    """A row for each level: its simulated effort, the share won by sight, and its features."""
    rows = {
        level.number: {
            "effort": measured(level.board).effort,
            "won_by_sight": measured(level.board).won_by_sight,
            **asdict(board_features(level.board)),
        }
        for level in level_set.levels
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("level")


def plot_climb(sets: Mapping[Variant, LevelSet]) -> style.Plot:
    plot, grid = style.figure(
        "Simulated effort and par, level by level", 2, 3, height=5, sharex=True
    )
    for axes, (variant, level_set) in zip(grid.flat, sets.items(), strict=False):
        table = level_table(level_set)
        axes.bar(table.index, table.optimal, color=style.FAINT, label="par")
        for tier in TIERS:
            look, part = style.TIER_LOOKS[tier], table.effort.loc[list(numbers_of(tier))]
            axes.plot(
                part, color=look.colour, marker=look.marker, ms=4, ls="-", label=f"effort, {tier}"
            )
        axes.set(title=set_title(variant), xticks=[1, 10, 20, 30])
    plot.supxlabel("level")
    plot.supylabel("clicks")
    plot.legend(*grid.flat[0].get_legend_handles_labels(), loc="outside upper right", ncols=4)
    return plot


def plot_before_after(before: LevelSet, after: LevelSet) -> style.Plot:
    title = f"{set_title(after.variant)}: before and after"
    plot, (left, right) = style.figure(title, 1, 2, height=3.2)
    for name, level_set, look in zip(
        ("after", "before"), (after, before), style.SERIES_LOOKS, strict=False
    ):
        table, order = level_table(level_set), 3 if name == "after" else 2
        for axes, values in ((left, table.effort), (right, 100 * table.won_by_sight)):
            axes.plot(
                values,
                color=look.colour,
                marker=look.marker,
                ls=look.line,
                ms=4,
                label=name,
                zorder=order,
            )
    left.set(title="Simulated effort", xlabel="level", ylabel="clicks", ylim=0)
    right.set(title="Won by sight", xlabel="level", ylabel="% of simulated runs", ylim=(0, 104))
    left.legend()
    return plot


def plot_solve_rates(results: pd.DataFrame, sets: Mapping[Variant, LevelSet]) -> style.Plot:
    """`results` is what `simulate` gives for the levels of `sets`."""
    title = "Runs won by simulated players"
    plot, grid = style.figure(title, 2, 3, height=5, sharex=True, sharey=True)
    for axes, (variant, level_set) in zip(grid.flat, sets.items(), strict=False):
        ids, numbers = zip(*((level.id, level.number) for level in level_set.levels), strict=True)
        for player, look in zip(PLAYERS, style.SERIES_LOOKS, strict=False):
            rates = 100 * results.loc[[(name, player) for name in ids]]
            low, high = rates.solve_rate_low, rates.solve_rate_high
            axes.fill_between(numbers, low, high, color=look.colour, alpha=0.15, lw=0)
            axes.plot(
                numbers, rates.solve_rate, color=look.colour, ls=look.line, lw=1.4, label=player
            )
        axes.set(title=set_title(variant), xticks=[1, 10, 20, 30])
    plot.supxlabel("level")
    plot.supylabel("% won, with 95% interval")
    plot.legend(*grid.flat[0].get_legend_handles_labels(), loc="outside upper right", ncols=4)
    return plot


def plot_effort_by(table: pd.DataFrame, columns: list[str], title: str) -> style.Plot:
    """The spread of `table.effort` at each value of each of `columns`."""
    plot, grid = style.figure(title, 1, len(columns), height=3.2, sharey=True, squeeze=False)
    for axes, column in zip(grid.flat, columns, strict=True):
        spread = table.groupby(column).effort.quantile(pd.Series([0.05, 0.5, 0.95])).unstack()
        low, middle, high = spread.to_numpy().T
        axes.vlines(
            spread.index, low, high, color=style.FAINT, lw=6, ls="-", label="9 boards in 10"
        )
        axes.plot(spread.index, middle, color=style.ACCENT, marker="o", label="median")
        axes.set(xlabel="par" if column == "optimal" else column.replace("_", " "))
        axes.locator_params("x", integer=True)
    grid.flat[0].set(ylabel="simulated effort, clicks", ylim=0)
    grid.flat[0].legend(loc="lower right")
    return plot
