"""Pictures of the campaign and of its simulated players."""

from textwrap import fill

import numpy as np
import pandas as pd

from lightsout.campaign import Campaign, CampaignLevel
from lightsout.design.plots.panels import Chart, Plot, figure, panels, sheet
from lightsout.design.style import FAINT, INK, MUTED, SERIES_LOOKS, WARNING
from lightsout.picture import Picture

_STAR_COLOURS = {3: "#08457e", 2: "#3f8fc9", 1: "#a9d3ee"}


def plot_boards(campaign: Campaign) -> Plot:
    """Draw each campaign level's start board, or else its picture, in a row for each pack."""

    def tile(level: CampaignLevel) -> tuple[Picture, str]:
        caption = fill(f"{campaign.number_of[level.id]} {level.title}", 13)
        return Picture.of(level.rules, level.picture or level.board.cells), caption

    rows = [list(map(tile, pack.levels)) for pack in campaign.packs]
    return sheet("The boards", rows, max(map(len, rows)), font_size=7.5)


def plot_outcomes(outcomes: pd.DataFrame) -> Plot:
    """Plot `level_outcomes`: a bar is as tall as the pass rate, and shaded by stars."""
    title = "Pass rate and star mix of a first attempt, simulated"
    plot, players = panels(title, _by_player(outcomes), 1, row_height=1.7, sharex=True)
    for axes, runs in players:
        shares = pd.crosstab(runs["number"], runs["stars"], normalize="index") * 100
        shares = shares.reindex(columns=list(_STAR_COLOURS), fill_value=0)
        top = np.zeros(len(shares))
        for stars, colour in _STAR_COLOURS.items():
            axes.bar(shares.index, shares[stars], 0.82, top, color=colour, label="★" * stars)
            top += shares[stars].to_numpy()
        axes.set(ylabel="% of runs", ylim=(0, 100))
        _mark_packs(axes, outcomes)
    return plot.with_key()


def _by_player(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    return [(str(name).capitalize(), rows) for name, rows in table.groupby("player", sort=False)]


def _mark_packs(axes: Chart, outcomes: pd.DataFrame) -> None:
    spans = outcomes.groupby("pack", sort=False)["number"].agg(["min", "max"])
    for last in spans["max"].iloc[:-1]:
        axes.axvline(last + 0.5, color=MUTED, linewidth=0.8, linestyle="-")
    axes.set_xticks(spans.mean(axis=1), [f"\n{name}" for name in spans.index])
    numbered = range(5, spans["max"].max() + 1, 5)
    axes.set_xticks(numbered, map(str, numbered), minor=True)
    axes.tick_params(axis="x", which="major", length=0, pad=6)
    axes.margins(x=0.005)


def plot_coins(history: pd.DataFrame) -> Plot:
    """Plot the coins of each of `careers`. The first has a numbered dot where a pack opens."""
    title = "Coins in hand, and when each pack opens, simulated"
    named = _by_player(history)
    plot, players = panels(title, named, x="Attempts", y="Coins", sharex=True, sharey=True)
    for (axes, rows), look in zip(players, SERIES_LOOKS, strict=False):
        for number, career in rows.groupby("career"):
            colour, layer = (FAINT, 1) if number else (look.colour, 2)
            axes.plot(career["attempt"], career["coins"], "-", color=colour, zorder=layer)
        opened = rows[rows["career"] == 0].drop_duplicates("packs_open").iloc[1:]
        ring = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": look.colour}
        for attempt, coins, pack in opened[["attempt", "coins", "packs_open"]].to_numpy():
            axes.text(attempt, coins, pack, ha="center", va="center", size=8, color=INK, bbox=ring)
    axes.set_ylim(0)
    return plot


def plot_sticking_points(history: pd.DataFrame) -> Plot:
    """Plot the attempts that each level takes in `careers`, and where anyone skips."""
    plot, axes = figure("Attempts that each level takes, with hints and practice, simulated")
    tries = history[~history.replay].groupby(["player", "number", "career"], sort=False).size()
    means = tries.groupby(["player", "number"], sort=False).mean()
    for name, look in zip(history["player"].unique(), SERIES_LOOKS, strict=False):
        line = means[name].sort_index()
        style = {"marker": look.marker, "linestyle": look.line, "linewidth": 1.1, "markersize": 4}
        axes.plot(line.index, line, color=look.colour, label=name, **style)
    skipped = history.loc[history["skipped"], "number"].unique()
    height = [means.max() + 0.5] * len(skipped)
    axes.plot(skipped, height, "x", color=WARNING, markersize=7, label="someone skips")
    axes.set(xlabel="Level", ylabel="Mean attempts", ylim=(0, None))
    return plot.with_key(below=True)
