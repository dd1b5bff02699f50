"""Pictures and tables of a playtest, and of a calibration."""

from collections.abc import Iterable
from math import ceil
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.ticker import LogLocator, NullFormatter, ScalarFormatter

from lightsout.design.display import Table, shortened
from lightsout.design.playtests.attempts import OTHER_GAME
from lightsout.design.playtests.calibration import DEFAULT, FITTED, PAR, Calibration
from lightsout.design.playtests.findings import first_mistakes
from lightsout.design.playtests.ratings import advised
from lightsout.design.playtests.retention import SURVIVAL
from lightsout.design.plots.panels import Chart, Panels, Plot, figure, panels, sheet
from lightsout.design.style import ACCENT, FAINT, INK, MUTED, TIER_LOOKS, WARNING
from lightsout.design.words import counted
from lightsout.formats.playlog import Record, read_logs
from lightsout.packs import LEVELS_PER_SET, VARIANTS, Level, tier_of

_CLASSIC = {variant.name: (variant.title, LEVELS_PER_SET) for variant in VARIANTS}
_ADVICE: dict[str, Any] = {"size": 9, "weight": "bold", "ha": "center", "va": "center"}


def plot_funnel(funnel: pd.DataFrame, title: str = "How far players get") -> Plot:
    """Plot who won each level and who tried it in vain, for each set that was played."""
    plot, played = _each_set(title, funnel)
    for axes, (rows, numbers) in played:
        now, before = (
            part.groupby("number")[["tried", "won", "stopped"]].sum().reindex(numbers, fill_value=0)
            for part in (rows[rows.current], rows[~rows.current])
        )
        axes.bar(numbers, now.won, color=ACCENT, label="won")
        axes.bar(numbers, now.tried - now.won, bottom=now.won, color=FAINT, label="tried in vain")
        if not funnel.current[funnel.set != ""].all():
            look: dict[str, Any] = {"fc": "white", "ec": MUTED, "lw": 0.6, "hatch": "///"}
            axes.bar(numbers, before.tried, bottom=now.tried, label="tried a former board", **look)
        stopped = now.stopped + before.stopped
        stopped = stopped[stopped > 0]
        axes.plot(stopped, "o", color=INK, mfc="white", ms=4.5, clip_on=False, label="quit here")
        axes.set_ylabel("players")
        axes.count_along("y", 6)
    return plot.with_key(below=True)


def plot_survival(funnel: pd.DataFrame, title: str = "Who is still playing") -> Plot:
    """Plot the share who have not quit after each level, with its 95% interval, for each set."""
    plot, played = _each_set(title, funnel)
    for axes, (rows, _) in played:
        levels = rows.groupby("number")
        curve = levels[SURVIVAL].first().dropna(how="all")
        if curve.empty:
            axes.say("Players took the levels in no one order, so there is no curve.")
            continue
        share, low, high = (curve[name] for name in SURVIVAL)
        axes.plot(share, color=ACCENT, drawstyle="steps-post", clip_on=False, label="not quit")
        axes.band(low, high, ACCENT, step="post", label="95% interval")
        left = (levels.finished.sum() + levels.playing.sum()).reindex(curve.index) > 0
        marks: dict[str, Any] = {"color": INK, "ms": 9, "mew": 1.3, "clip_on": False}
        axes.plot(share[left], "|", label="someone finished, or is still playing", **marks)
        axes.set(ylabel="players", ylim=(0, 1))
        axes.show_percent()
    return plot.with_key(below=True)


def plot_forecast(forecast: pd.DataFrame, title: str = "Where simulated players quit") -> Plot:
    """Plot what `forecast_quits` gives: the draft beside the shipped order, and the change."""
    plot, (remain, change) = figure(title, 1, 2)
    remain.plot(forecast.shipped, color=MUTED, ls="--", label="shipped")
    change.axhline(0, color=MUTED, ls="--")
    for axes, name in ((remain, "draft"), (change, "change")):
        low, high = forecast[f"{name}_low"], forecast[f"{name}_high"]
        axes.plot(forecast[name], color=ACCENT, ls="-", label="draft")
        axes.band(low, high, ACCENT, label="95% interval")
        axes.set_xlabel("level")
        axes.count_along("x")
        axes.show_percent()
    remain.set(title="Have not quit (simulated)", ylim=(0, 1))
    change.set_title("Kept by the draft (simulated)")
    return plot.with_key(below=True)


def plot_first_mistakes(attempts: Iterable[Record] | Path | str, level: Level) -> Plot:
    """Plot a heat map of where each player first went wrong on a level, from our own logs."""
    logged = read_logs(attempts).attempts if isinstance(attempts, Path | str) else attempts
    found = first_mistakes(logged, level)
    return sheet(f"Level {level.number}: {found.summary}", [found.pictures], 3)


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
    plot, played = _each_set(title, ratings)
    for axes, (rows, _) in played:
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
            text, at = f"{row['advice']} {row['number']}", (row["number"], end)
            axes.annotate(text, at, (0, 9 * side), textcoords="offset points", c=WARNING, **_ADVICE)
        axes.set(ylabel="rating (higher is harder)", ymargin=0.12)
    return plot.with_key(below=True)


def retune_table(ratings: pd.DataFrame) -> Table:
    """List the levels to retune, the furthest from its prediction first."""
    columns = ["level", "advice", "attempts", "wins", "hinted", "cost", "predicted_cost"]
    columns += ["rating", "low", "high", "predicted"]
    formats = dict.fromkeys(columns[5:7], ".1f") | dict.fromkeys(columns[7:], "+.1f")
    empty = "There are too few attempts at the present levels to name any."
    if (ratings.predicted_cost.notna() & ratings.current).any():
        empty = "No level is surely far from its prediction."
    return Table(advised(ratings)[columns], formats, empty)


def _intervals(axes: Chart, rows: pd.DataFrame, shift: float, **look: Any) -> None:
    reach = (rows.high - rows.rating).to_numpy()
    axes.errorbar(rows.number + shift, rows.rating.to_numpy(), reach, lw=1.3, **look)


def _each_set(title: str, table: pd.DataFrame) -> Panels[tuple[pd.DataFrame, range]]:
    """For each set that was played: its panel, its rows of the table, and its levels' numbers."""
    sets = table.attrs.get("sets", _CLASSIC)
    named = [
        (heading, (table[table.set == name], range(1, length + 1)))
        for name, (heading, length) in sets.items()
        if (table.set == name).any()
    ]
    plot, played = panels(title, named, 1, row_height=3.8 if OTHER_GAME in sets else 2.8)
    for axes, (_, numbers) in played:
        step = 5 * ceil(len(numbers) / 50)
        ticks = [1, *numbers[step - 1 :: step]]
        axes.set(xlabel="level", xlim=(0.2, len(numbers) + 0.8), xticks=ticks)
        if OTHER_GAME in sets:
            _name_ticks(axes, table.drop_duplicates("number"))
    if not played:
        plot.axes[0].text(0.5, 0.5, "No level of a set or pack was played.", ha="center", c=MUTED)
    return plot, played


def _name_ticks(axes: Chart, levels: pd.DataFrame) -> None:
    """Another game's levels go by their own names."""
    shown = levels.iloc[:: ceil(len(levels) / 30)]
    names = [shortened(str(name), 26) for name in shown.level]
    slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor", "size": 8}
    is_long = max(map(len, names)) > 3
    axes.set_xticks(shown.number, names, parse_math=False, **(slant if is_long else {}))


def plot_calibration(found: Calibration, title: str = "The fit, and its tests") -> Plot:
    """Plot the fitted weights, the surprise at held-out presses, and held-out levels' costs."""
    title += " (simulated testers)" if title and found.is_simulated else ""
    plot, (weights, presses, levels) = figure(title, 1, 3, width_ratios=[1.15, 0.8, 1.3])
    _weights(weights, found)
    _presses(presses, found)
    _levels(levels, found)
    return plot


def _weights(axes: Chart, found: Calibration) -> None:
    table = found.estimates
    fitted, doubt = table.fitted, 2 * table.error
    axes.axvline(0, color=FAINT, lw=1)
    axes.plot(table.default, table.index, "o", color=MUTED, mfc="white", ms=7, label="default")
    axes.errorbar(fitted, table.index, xerr=doubt, fmt="o", color=ACCENT, ms=4, label="fitted")
    axes.invert_yaxis()
    axes.set(title="Weights", xlabel="log odds, ± 2 standard errors")
    axes.legend(loc="upper right", handletextpad=0.2, frameon=True, framealpha=1)


def _presses(axes: Chart, found: Calibration) -> None:
    axes.set(title="Held-out presses", ylabel="bits of surprise (lower is better)")
    if not found.presses:
        axes.say("No presses")
        return
    bits = found.scores.bits[[PAR, DEFAULT, FITTED]]
    bars = axes.bar(["par\nalone", "default", "fitted"], bits, color=[FAINT, MUTED, ACCENT])
    axes.bar_label(bars, fmt="%.2f", padding=2)
    axes.margins(y=0.1)


def _levels(axes: Chart, found: Calibration) -> None:
    table = found.levels.dropna(subset=[FITTED])
    axes.set_title("Held-out levels")
    if table.empty:
        axes.say("Too few levels")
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
