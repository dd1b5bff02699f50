"""Pictures and tables of an audit."""

import math
from contextlib import suppress
from typing import Any

import pandas as pd

from lightsout import Board, SearchTooLarge
from lightsout.design.analysis.audit import FAULTS, economy
from lightsout.design.building.measures import figure_of
from lightsout.design.display import Table, shortened
from lightsout.design.players.weights_file import read_weights
from lightsout.design.plots.panels import Panels, Plot, panels
from lightsout.design.style import ACCENT, FAINT, INK, MUTED, SERIES_LOOKS, WARNING
from lightsout.play.sight import Weights

MAX_PANELS = 12
_MOST_SIMULATED = 250  # levels of a pack
_LARGEST_SIMULATED = 144  # cells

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
    plot, packs = _each_pack("Par, level by level", levels, y="moves")
    for axes, pack in packs:
        playable = pack[pack.optimal.fillna(0) > 0]
        dots = "o" if len(pack) <= 250 else ""
        axes.plot(playable.number, playable.optimal, marker=dots, ms=2.5, lw=1.2, color=ACCENT)
        for fault, (colour, marker) in _MARKS.items():
            if len(found := pack[pack[fault]]):
                at, label = (found.number, found.optimal.fillna(0)), FAULTS[fault]
                axes.plot(*at, marker, color=colour, mfc="none", ms=7, clip_on=False, label=label)
        axes.set_ylim(0, 1.1 * max(1, pack.optimal.fillna(0).max()) + 0.5)
    return plot.with_key()


def plot_two_players(levels: pd.DataFrame) -> Plot:
    """Plot how hard each level is for a simulated novice, and for one who follows the lessons."""
    weights, unit = read_weights(), "bits of surprisal; moves"
    plot, packs = _each_pack("Two simulated players", levels, y=unit)
    for axes, pack in packs:
        shown = pack[pack.optimal.fillna(0) > 0].head(_MOST_SIMULATED)
        bits = [_surprisal(board, weights) for board in shown.board]
        axes.plot(shown.number, bits, lw=1.3, label="novice, in bits")
        axes.plot(shown.number, shown.method_moves.astype(float), lw=1.3, label="taught, in moves")
        if len(falls := shown[shown.one_chase]):
            at = falls.number, falls.method_moves
            axes.plot(*at, "o", color=WARNING, mfc="none", ms=6, label="falls to one chase")
        axes.set_ylim(0)
    return plot.with_key()


def _surprisal(board: Board, weights: Weights) -> float:
    """NaN for a board that is too large to simulate while a reader waits."""
    with suppress(SearchTooLarge):
        if board.rules.cell_count <= _LARGEST_SIMULATED:
            return figure_of(board, "surprisal", weights)
    return math.nan


def plot_economy(levels: pd.DataFrame) -> Plot:
    """Plot what each pack pays in all, and for each move."""
    packs = economy(levels).head(MAX_PANELS)
    names = [shortened(name, 24) for name in packs.index]
    title = "What the packs pay at three stars" + _left_out(levels)
    measures = [("Points", ("points", 0)), ("Points a click", ("points a click", 1))]
    plot, sides = panels(title, measures, row_height=0.1 + 0.3 * max(len(packs), 2), sharey=True)
    for axes, (column, digits) in sides:
        values = packs[column].astype(float)
        bars = axes.barh(range(len(packs)), values.fillna(0), 0.66, color=ACCENT)
        labels = ["not scored" if pd.isna(value) else f"{value:,.{digits}f}" for value in values]
        axes.bar_label(bars, labels, padding=4, size=9)
        axes.set(xticks=[], xmargin=0.2, xlim=(0, None))
        axes.grid(False)
        axes.spines["bottom"].set_visible(False)
    plot.axes[0].set_yticks(range(len(packs)), names, parse_math=False)
    plot.axes[0].invert_yaxis()
    return plot


def plot_spare_clicks(levels: pd.DataFrame) -> Plot:
    """Plot how many moves a player may waste on each level, and keep three stars or two."""
    plot, packs = _each_pack("Moves to spare", levels, y="moves over par", sharey=True)
    for axes, pack in packs:
        edges = [number + 0.5 for number in range(len(pack) + 1)]
        for stars, colour in (("two", FAINT), ("three", ACCENT)):
            spare = pack[f"spare_{stars}"].fillna(0).tolist()
            axes.stairs(spare, edges, fill=True, color=colour, label=f"for {stars} stars")
    axes.set_ylim(0, 0.5 + max(1, levels.spare_two.fillna(0).max()))
    return plot.with_key()


def _each_pack(title: str, levels: pd.DataFrame, **options: Any) -> Panels[pd.DataFrame]:
    named = [(shortened(str(name), 24), pack) for name, pack in levels.groupby("pack", sort=False)]
    title, columns = title + _left_out(levels), 2 if len(named) == 4 else 3
    plot, packs = panels(title, named[:MAX_PANELS], columns, row_height=1.9, x="level", **options)
    for axes, pack in packs:
        axes.set_xlim(0.3, len(pack) + 0.7)
        axes.count_along("xy", 6)
    return plot, packs


def _left_out(levels: pd.DataFrame) -> str:
    packs = levels.pack.nunique()
    return f" ({MAX_PANELS} of {packs:,} packs)" if packs > MAX_PANELS else ""
