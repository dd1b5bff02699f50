"""Pictures and tables of a playtest."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lightsout.design.display import Table
from lightsout.design.style import (
    ACCENT,
    FAINT,
    INK,
    MUTED,
    TIER_LOOKS,
    WARNING,
    Plot,
    figure,
)
from lightsout.levels import LEVELS_PER_SET, VARIANTS, tier_of

_CLASSIC = {variant.name: (variant.title, LEVELS_PER_SET) for variant in VARIANTS}


def plot_funnel(funnel: pd.DataFrame, title: str = "How far players get") -> Plot:
    """Plot who won each level and who tried it in vain, for each set that was played."""
    plot, panels = _panels(title, funnel)
    for axes, rows, length in panels:
        numbers = range(1, length + 1)
        now, before = (
            part.groupby("number")[["tried", "won", "stopped"]].sum().reindex(numbers, fill_value=0)
            for part in (rows[rows.current], rows[~rows.current])
        )
        axes.bar(numbers, now.won, color=ACCENT, label="won")
        axes.bar(numbers, now.tried - now.won, bottom=now.won, color=FAINT, label="tried in vain")
        if not funnel.current[funnel.set != ""].all():
            former: dict[str, Any] = {"fc": "white", "ec": MUTED, "lw": 0.6, "hatch": "////"}
            axes.bar(
                numbers, before.tried, bottom=now.tried, label="tried a former board", **former
            )
        # Whoever reaches a set's last level has finished it, not dropped out.
        stopped = (now.stopped + before.stopped).drop(length)
        stopped = stopped[stopped > 0]
        axes.plot(
            stopped, "o", color=INK, mfc="white", ms=4.5, clip_on=False, label="played no further"
        )
        axes.set_ylabel("players")
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return _with_legend(plot)


def plot_ratings(ratings: pd.DataFrame, title: str = "Ratings beside the prediction") -> Plot:
    """Plot each played set's ratings with their 95% intervals, and the levels to retune."""
    plot, panels = _panels(title, ratings)
    for axes, rows, _ in panels:
        now, before = rows[rows.current], rows[~rows.current]
        axes.plot(now.number, now.predicted, color=MUTED, ls="--", lw=1.3, label="predicted")
        if rows.set.iloc[0] in _CLASSIC:
            for tier, look in TIER_LOOKS.items():
                of_tier = now.loc[[tier_of(number) == tier for number in now.number]]
                _intervals(axes, of_tier, 0, fmt=look.marker, color=look.colour, label=tier)
        else:
            _intervals(axes, now, 0, fmt="o", color=ACCENT, label="rating")
        if not ratings.current[ratings.set != ""].all():
            _intervals(axes, before, -0.35, fmt="x", color=MUTED, alpha=0.7, label="former board")
        for row in now[now.advice != ""].to_dict("records"):
            end, side = (row["high"], 1) if row["advice"] == "soften" else (row["low"], -1)
            axes.annotate(
                f"{row['advice']} {row['number']}",
                (row["number"], end),
                (0, 9 * side),
                textcoords="offset points",
                ha="center",
                va="center",
                color=WARNING,
                size=9,
                weight="bold",
            )
        axes.set(ylabel="rating (higher is harder)", ymargin=0.12)
    return _with_legend(plot)


def retune_table(ratings: pd.DataFrame) -> Table:
    """List the levels to retune, the furthest from its prediction first."""
    named = ratings[ratings.advice != ""]
    order = (named.rating - named.predicted).abs().sort_values(ascending=False).index
    columns = [
        "level",
        "advice",
        "attempts",
        "wins",
        "hinted",
        "rating",
        "low",
        "high",
        "predicted",
    ]
    judged = ratings.predicted.notna() & ratings.current
    return Table(
        named.loc[order, columns],
        dict.fromkeys(("rating", "low", "high", "predicted"), "+.1f"),
        empty="No level is surely far from its prediction."
        if judged.any()
        else "There are too few attempts at the present levels to name any.",
    )


def _intervals(axes: Axes, rows: pd.DataFrame, shift: float, **look: Any) -> None:
    reach = (rows.high - rows.rating).to_numpy()
    axes.errorbar(rows.number + shift, rows.rating.to_numpy(), reach, lw=1.3, **look)


def _panels(
    title: str, table: pd.DataFrame
) -> tuple[Plot, Iterator[tuple[Axes, pd.DataFrame, int]]]:
    """For each set that was played: its axes, its rows of the table, and its number of levels."""
    sets = table.attrs.get("sets", _CLASSIC)
    played = [name for name in sets if (table.set == name).any()]
    rows = max(1, len(played))
    plot, grid = figure(title, rows, height=1.5 + 2.3 * rows, squeeze=False)
    for axes, name in zip(grid.flat, played, strict=False):
        heading, length = sets[name]
        step = 5 * ceil(length / 50)
        axes.set_title(heading, parse_math=False)
        axes.set(
            xlabel="level", xlim=(0.2, length + 0.8), xticks=[1, *range(step, length + 1, step)]
        )
    if not played:
        grid[0, 0].set_axis_off()
        grid[0, 0].text(0.5, 0.5, "No level of a set or pack was played.", ha="center", color=MUTED)
    pairs = zip(grid.flat, played, strict=False)
    return plot, ((axes, table[table.set == name], sets[name][1]) for axes, name in pairs)


def _with_legend(plot: Plot) -> Plot:
    keys, labels = plot.axes[0].get_legend_handles_labels()
    if keys:
        plot.legend(keys, labels, loc="outside lower center", ncols=len(keys))
    return plot
