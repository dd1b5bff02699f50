"""From a playtest's attempts to a funnel, a rating for each level, and the levels to retune.

A level that has been retuned is another puzzle, so every table has a row for each level and board.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from lightsout.board import Board
from lightsout.design.analysis import rasch
from lightsout.design.analysis.advice import advice_for, costs_of, scales_of, set_trend
from lightsout.design.analysis.attempts import (
    VERSION,
    Attempts,
    Columns,
    Sets,
    read_playtest,
    visits,
)
from lightsout.design.analysis.costs import fit_costs, sharpened
from lightsout.design.analysis.retention import SURVIVAL, Duration, LastLevel, endings, survival
from lightsout.design.building.measures import measured
from lightsout.design.intervals import Z95
from lightsout.design.players.weights_file import read_weights
from lightsout.errors import InputError
from lightsout.levels import Level
from lightsout.play.sight import Weights
from lightsout.solver import Unsolvable


def funnel(
    attempts: Attempts,
    sets: Sets = None,
    *,
    columns: Columns = None,
    away: Duration = None,
    session: Duration = None,
    last_level: LastLevel = None,
) -> pd.DataFrame:
    """Count the players who `tried` each level, ever `won` it, and `stopped` the game there.

    Those who `finished` the set or are still `playing` have not stopped. `survival` is the share
    who have not quit by the end of the level, within `survival_low` to `survival_high` at 95%.
    `clicks` and `seconds` are the medians of what a player spent, and `hints` is the total.
    `current` tells whether the board is the level's board in `sets` (the classic sets and the
    packs in use).

    `attempts` are records, a folder of logs, or any game's DataFrame or CSV file, whose own column
    names go in `columns`. A player has quit once they have been `away` for so long, unless they
    had played out a `session` of fixed length, such as "30 min". Whoever reached `last_level`, the
    id of a level after which testers were to stop, has finished; a list gives one for each set.

    >>> log = pd.DataFrame({"player": [*"aabbcd"], "level": [1, 2, 1, 2, 1, 1]})
    >>> funnel(log.assign(won=[1, 1, 1, 0, 0, 0]))[["tried", "stopped", "finished", "survival"]]
       tried  stopped  finished  survival
    0      4        2         0      0.50
    1      2        1         1      0.25
    """
    playtest = read_playtest(attempts, sets, columns)
    ends = endings(playtest, away, session, last_level)
    spent = visits(playtest.table).groupby(VERSION)

    def ended(how: str) -> pd.Series:
        return ends[ends.ending == how].groupby(VERSION).size().reindex(counts.index, fill_value=0)

    counts = spent.agg(tried=("won", "size"), won=("won", "sum"))
    counts["stopped"], counts["attempts"] = ended("stopped"), playtest.table.groupby(VERSION).size()
    counts["finished"], counts["playing"] = ended("finished"), ended("playing")
    counts[["clicks", "seconds"]] = spent[["clicks", "seconds"]].median()
    counts["hints"] = spent.hints.sum().astype(int)
    table = playtest.by_version(counts)
    table[SURVIVAL] = np.nan
    for name, of_set in ends.groupby("set"):
        if name and playtest.is_ordered:
            rows = table.set == name
            table.loc[rows, SURVIVAL] = survival(of_set).reindex(table.number[rows]).to_numpy()
    return table


def rate_levels(
    attempts: Attempts,
    sets: Sets = None,
    *,
    columns: Columns = None,
    weights: Weights | None = None,
) -> pd.DataFrame:
    """Fit each level's `rating`, within `low` to `high` at 95%, beside the `predicted` one.

    At rating 0 an average player wins half of first attempts unhinted; each point more divides the
    odds by e. `by_wins` is that rating from wins alone, before clicks and time have sharpened it.
    `advice` is "soften" or "harden" where a current level's `cost` in moves is far from its
    `predicted_cost`.
    `weights` are the workspace's unless given, and the rest is as for `funnel`.

    >>> log = pd.DataFrame({"player": [*"aabbcc"], "level": [1, 2] * 3, "won": True})
    >>> rated = rate_levels(log.assign(clicks=[6, 16] * 3))
    >>> bool(rated.rating[1] > rated.rating[0] + 1)
    True
    """
    playtest = read_playtest(attempts, sets, columns)
    # A hint ends the unhinted attempt, unwon. To drop such attempts would hide the hardest levels,
    # where all who are stuck ask for a hint and only the winners would be left.
    spent = visits(playtest.table).reset_index()
    versions = spent.groupby(VERSION)
    ratings = versions.agg(
        attempts=("won", "size"), wins=("at_once", "sum"), hinted=("hinted_at_once", "sum")
    )
    players, levels = pd.factorize(spent.player)[0], versions.ngroup().to_numpy()
    by_wins = rasch.fit(players, levels, spent.at_once.to_numpy())
    par = spent.par.where(spent.par > 0) if (spent.par > 0).any() else 1
    costs = [
        fit_costs(players, levels, np.log(cost.to_numpy(float)), spent.unaided.to_numpy())
        for cost in (spent.clicks.clip(lower=1) / par, spent.seconds.clip(lower=0.5) / par)
    ]
    ratings["rating"], ratings["error"] = sharpened(by_wins, costs, players.max() + 1)
    ratings["low"], ratings["high"] = (ratings.rating + z * ratings.error for z in (-Z95, Z95))
    ratings["by_wins"] = by_wins.difficulty
    ratings["par"] = versions.par.first().where(lambda pars: pars > 0)
    ratings = ratings.join(costs_of(spent, versions.ngroup()).set_axis(ratings.index))
    ratings, ours = playtest.by_version(ratings), playtest.levels
    weights = weights or read_weights()
    played = zip(ratings.level, ratings.board, strict=True)
    efforts = [
        _effort(ours[name], text, weights) if name in ours else np.nan for name, text in played
    ]
    ratings["effort"] = np.array(efforts, float)
    ratings["predicted"], ratings["predicted_cost"], ratings["advice"] = np.nan, np.nan, ""
    for _, of_set in ratings.groupby("set"):
        rows, scales = of_set.index, scales_of(of_set)
        ratings.loc[rows, "predicted"] = set_trend(of_set, of_set.rating).at(scales)
        by_cost = set_trend(of_set, of_set.cost.map(np.log))
        ratings.loc[rows, "predicted_cost"] = np.exp(by_cost.at(scales))
        ratings.loc[rows, "advice"] = advice_for(ratings.loc[rows])
    return ratings


def _effort(level: Level, board: str, weights: Weights) -> float:
    """The simulated players' verdict, on a level's former boards too."""
    try:
        parsed = Board.parse(board, rules=replace(level.board.rules, holes=frozenset()))
        return measured(parsed, weights).effort or np.nan
    except (InputError, Unsolvable):
        return np.nan
