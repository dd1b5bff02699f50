"""Pictures and tables of a playtest, and of a calibration."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import (
    LogLocator,
    MaxNLocator,
    NullFormatter,
    PercentFormatter,
    ScalarFormatter,
)

from lightsout.design.display import Table, shortened
from lightsout.design.playtests.attempts import OTHER_GAME
from lightsout.design.playtests.calibration import DEFAULT, FITTED, PAR, Calibration
from lightsout.design.playtests.costs import advised
from lightsout.design.playtests.retention import SURVIVAL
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
from lightsout.design.words import counted
from lightsout.packs import LEVELS_PER_SET, VARIANTS, tier_of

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
        stopped = now.stopped + before.stopped
        stopped = stopped[stopped > 0]
        axes.plot(stopped, "o", color=INK, mfc="white", ms=4.5, clip_on=False, label="quit here")
        axes.set_ylabel("players")
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return _with_legend(plot)


def plot_survival(funnel: pd.DataFrame, title: str = "Who is still playing") -> Plot:
    """Plot the share who have not quit after each level, with its 95% interval, for each set."""
    plot, panels = _panels(title, funnel)
    for axes, rows, _ in panels:
        levels = rows.groupby("number")
        curve = levels[SURVIVAL].first().dropna()
        if curve.empty:
            text = "Players took the levels in no one order, so there is no curve."
            axes.text(0.5, 0.5, text, ha="center", color=MUTED, transform=axes.transAxes)
            continue
        share, low, high = (curve[name] for name in SURVIVAL)
        axes.plot(share, color=ACCENT, drawstyle="steps-post", clip_on=False, label="not quit")
        band: dict[str, Any] = {"step": "post", "color": ACCENT, "alpha": 0.14, "lw": 0}
        axes.fill_between(curve.index, low, high, label="95% interval", **band)
        left = (levels.finished.sum() + levels.playing.sum()).reindex(curve.index) > 0
        marks: dict[str, Any] = {"color": INK, "ms": 9, "mew": 1.3, "clip_on": False}
        axes.plot(share[left], "|", label="someone finished, or is still playing", **marks)
        axes.set(ylabel="players", ylim=(0, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _with_legend(plot)


def plot_forecast(forecast: pd.DataFrame, title: str = "Where simulated players quit") -> Plot:
    """Plot what `forecast_quits` gives: the draft beside the shipped order, and the change."""
    plot, (remain, change) = figure(title, 1, 2)
    remain.plot(forecast.shipped, color=MUTED, ls="--", label="shipped")
    change.axhline(0, color=MUTED, ls="--")
    for axes, name in ((remain, "draft"), (change, "change")):
        low, high = forecast[f"{name}_low"], forecast[f"{name}_high"]
        axes.plot(forecast[name], color=ACCENT, ls="-", label="draft")
        axes.fill_between(low.index, low, high, fc=ACCENT, alpha=0.14, label="95% interval")
        axes.set_xlabel("level")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    remain.set(title="Have not quit (simulated)", ylim=(0, 1))
    change.set_title("Kept by the draft (simulated)")
    return _with_legend(plot)


def comparison_table(comparison: pd.DataFrame) -> Table:
    """Show what `compare_versions` found, and whether each change could be chance."""
    rows = []
    for measure, before, after, change, low, high in comparison.itertuples(index=False):
        form = ".1f" if measure in ("clicks", "seconds") else ".0%"
        interval = "–" if pd.isna(low) else f"{low:+{form}} to {high:+{form}}"
        verdict = "up" if low > 0 else "down" if high < 0 else "could be chance"
        figures = f"{before:{form}}", f"{after:{form}}", f"{change:+{form}}"
        rows.append((measure, *figures, interval, verdict))
    old, new = (counted(count, "player") for count in comparison.attrs["players"])
    names = ["measure", f"before ({old})", f"after ({new})", "change", "95% interval", "verdict"]
    return Table(pd.DataFrame(rows, columns=names))


def plot_ratings(ratings: pd.DataFrame, title: str = "Ratings beside the prediction") -> Plot:
    """Plot each played set's ratings with their 95% intervals, and the levels to retune."""
    plot, panels = _panels(title, ratings)
    for axes, rows, _ in panels:
        now, before = rows[rows.current], rows[~rows.current]
        if ratings.predicted.notna().any():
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
    columns = ["level", "advice", "attempts", "wins", "hinted", "cost", "predicted_cost"]
    columns += ["rating", "low", "high", "predicted"]
    judged = ratings.predicted_cost.notna() & ratings.current
    return Table(
        advised(ratings)[columns],
        dict.fromkeys(columns[5:7], ".1f") | dict.fromkeys(columns[7:], "+.1f"),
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
    plot, grid = figure(title, rows, height=1.5 + 2.3 * rows + (OTHER_GAME in sets), squeeze=False)
    for axes, name in zip(grid.flat, played, strict=False):
        heading, length = sets[name]
        step = 5 * ceil(length / 50)
        axes.set_title(heading, parse_math=False)
        axes.set(
            xlabel="level", xlim=(0.2, length + 0.8), xticks=[1, *range(step, length + 1, step)]
        )
        if name == OTHER_GAME:
            _name_ticks(axes, table.drop_duplicates("number"))
    if not played:
        grid[0, 0].set_axis_off()
        grid[0, 0].text(0.5, 0.5, "No level of a set or pack was played.", ha="center", color=MUTED)
    pairs = zip(grid.flat, played, strict=False)
    return plot, ((axes, table[table.set == name], sets[name][1]) for axes, name in pairs)


def _name_ticks(axes: Axes, levels: pd.DataFrame) -> None:
    """Another game's levels go by their own names."""
    shown = levels.iloc[:: ceil(len(levels) / 30)]
    names = [shortened(str(name), 26) for name in shown.level]
    slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor", "size": 8}
    is_long = max(map(len, names)) > 3
    axes.set_xticks(shown.number, names, parse_math=False, **(slant if is_long else {}))


def _with_legend(plot: Plot) -> Plot:
    keys, labels = plot.axes[0].get_legend_handles_labels()
    if keys:
        plot.legend(keys, labels, loc="outside lower center", ncols=len(keys))
    return plot


def plot_calibration(found: Calibration, title: str = "The fit, and its tests") -> Plot:
    """Plot the fitted weights, the surprise at held-out presses, and held-out levels' costs."""
    title += " (simulated testers)" if title and found.is_simulated else ""
    plot, (weights, presses, levels) = figure(title, 1, 3, width_ratios=[1.15, 0.8, 1.3])
    _weights(weights, found)
    _presses(presses, found)
    _levels(levels, found)
    return plot


def _weights(axes: Axes, found: Calibration) -> None:
    table = found.estimates
    axes.axvline(0, color=FAINT, lw=1)
    axes.plot(table.default, table.index, "o", color=MUTED, mfc="white", ms=7, label="default")
    axes.errorbar(
        table.fitted, table.index, xerr=2 * table.error, fmt="o", color=ACCENT, ms=4, label="fitted"
    )
    axes.invert_yaxis()
    axes.set(title="Weights", xlabel="log odds, ± 2 standard errors")
    axes.legend(loc="upper right", handletextpad=0.2, frameon=True, framealpha=1)


def _presses(axes: Axes, found: Calibration) -> None:
    axes.set(title="Held-out presses", ylabel="bits of surprise (lower is better)")
    if not found.presses:
        _say(axes, "No presses")
        return
    bits = found.scores.bits[[PAR, DEFAULT, FITTED]]
    bars = axes.bar(["par\nalone", "default", "fitted"], bits, color=[FAINT, MUTED, ACCENT])
    axes.bar_label(bars, fmt="%.2f", padding=2)
    axes.margins(y=0.1)


def _levels(axes: Axes, found: Calibration) -> None:
    table = found.levels.dropna(subset=[FITTED])
    axes.set_title("Held-out levels")
    if table.empty:
        _say(axes, "Too few levels")
        return
    span = table[FITTED].min() / 1.2, table[FITTED].max() * 1.2
    axes.loglog(span, span, color=MUTED, ls="--", lw=1.2, label="as predicted")
    axes.plot(table[FITTED], table.observed, "o", color=ACCENT)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 3, 5, 7)))
        axis.set_major_formatter(ScalarFormatter())
        axis.set_minor_formatter(NullFormatter())
    axes.margins(y=0.1)
    axes.set(xlabel="cost in moves, predicted by the fit", ylabel="cost observed")
    axes.legend(loc="lower right")


def _say(axes: Axes, text: str) -> None:
    axes.text(0.5, 0.5, text, ha="center", color=MUTED, transform=axes.transAxes)
    axes.set(xticks=[], yticks=[], ylabel="")
