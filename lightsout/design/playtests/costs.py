"""What each level cost its testers, what the model expects, and which levels to change.

A *cost* is the moves spent on a board up to its first win. Whoever needed a hint or gave up had not
finished paying, so theirs is twice the sum of their moves and the par. Costs are averaged as
logarithms, so that twice as hard means the same on every level.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lightsout.board import Board
from lightsout.design.intervals import Z95, Floats
from lightsout.design.players.population import population
from lightsout.design.players.runs import play
from lightsout.play.sight import Weights

MIN_TESTERS = 3  # of a level, before it has a cost
_POPULATION, _RUNS = population(5), 32
_MAD_TO_DEVIATION = 1.4826
_ROUNDS = 30
_HUBER = 1.345  # deviations, past which a level pulls a trend no harder
_RIDGE = 0.3  # which shares a slope between two scales that rise together
_TREND_ROUNDS = 5
MIN_ATTEMPTS = 5  # first attempts, before a level is judged
MIN_LEVELS = 5  # judged levels of a set, before predictions are scaled to it
MIN_RATIO = 1.3  # between cost and prediction, before a level is worth retuning
_LEAST_ERRORS = 1.5
# How many levels of a set may pass the bar by chance. A missed wall loses players, and a missed
# walkover only a minute, so a wall is named on less evidence.
_CHANCE_WALLS, _CHANCE_WALKOVERS = 1.0, 0.1


def _log_cost(moves: ArrayLike, par: ArrayLike, unaided: ArrayLike) -> Floats:
    return np.log(np.maximum(1, np.where(unaided, moves, 2 * np.add(moves, par))), dtype=float)


def level_costs(visits: pd.DataFrame, spent: pd.Series) -> pd.DataFrame:
    """For each `version` that enough testers played: `testers`, `cost` as a logarithm, and `error`.

    `spent` has the moves of each of the `visits`, or its seconds, and NaN where they are unknown.
    Each tester's own pace is taken out, since only the keener ones reach the late levels.
    """
    table = visits.assign(spent=spent, par=visits.par.fillna(0)).dropna(subset="spent")
    # A closed tab stays open in the log. Past par it is a struggle, and before that says nothing.
    table = table[~table.is_open.astype(bool) | (table.clicks > table.par)]
    table = table[table.groupby("version").player.transform("size") >= MIN_TESTERS]
    if table.empty:
        return pd.DataFrame({"testers": [], "cost": [], "error": []})
    costs = _log_cost(table.spent, table.par, table.unaided)
    who, (where, numbers) = pd.factorize(table.player)[0], pd.factorize(table.version, sort=True)
    testers, paces = np.bincount(where), np.zeros(who.max() + 1)
    for _ in range(_ROUNDS):
        means = np.bincount(where, costs - paces[who]) / testers
        # Counting one more level, of usual pace, keeps a short visit from being explained away.
        paces = np.bincount(who, costs - means[where]) / (np.bincount(who) + 1)
    spare = max(1, len(costs) - len(means) - len(paces) + 1)
    deviation = np.sqrt(np.square(costs - means[where] - paces[who]).sum() / spare)
    columns = {"testers": testers, "cost": means, "error": deviation / np.sqrt(testers)}
    return pd.DataFrame(columns, index=numbers)


def simulated_costs(boards: Sequence[Board], pars: Sequence[int], weights: Weights) -> Floats:
    """The logarithm of what each board costs simulated players of varied skill and patience."""
    costs = np.zeros(len(boards))
    for rules in {board.rules for board in boards}:
        places = [n for n, board in enumerate(boards) if board.rules == rules]
        cells = np.array([boards[n].excess for n in places], np.uint8)
        moves, won = play(rules, cells, _RUNS, 0, weights=weights, players=_POPULATION)
        costs[places] = _log_cost(moves, np.take(pars, places)[:, None, None], won).mean(
            axis=(1, 2)
        )
    return costs


class Trend(NamedTuple):
    """How a figure rises from level to level with a few scales, such as par and effort."""

    height: float
    slopes: Floats

    def at(self, scales: ArrayLike) -> Floats:
        return np.asarray(self.height + np.asarray(scales) @ self.slopes)


def fit_trend(scales: Floats, values: Floats) -> Trend:
    """Fit `values` to `scales`, which has a row for each level. No slope is negative.

    The fit is Huber's, so the few levels that stand out cannot pull it toward themselves.
    """
    from scipy.optimize import nnls  # slow to import

    spread = np.where(np.ptp(scales, axis=0) > 0, scales.std(axis=0), 1)
    weights, ridge = np.ones(len(values)), np.diag(np.sqrt(_RIDGE) * spread)
    for _ in range(_TREND_ROUNDS):
        centre, mean = np.average(scales, 0, weights), np.average(values, weights=weights)
        root = np.sqrt(weights)
        across = np.vstack([root[:, None] * (scales - centre), ridge])
        slopes = nnls(across, np.append(root * (values - mean), np.zeros(len(ridge))))[0]
        trend = Trend(float(mean - centre @ slopes), slopes)
        misses = np.abs(values - trend.at(scales))
        limit = max(_HUBER * usual_miss(misses), 1e-9)
        weights = limit / np.maximum(misses, limit)
    return trend


def usual_miss(misses: Floats) -> float:
    """Their standard deviation, as the median miss gives it: a few large ones do not count."""
    return _MAD_TO_DEVIATION * float(np.median(np.abs(misses)))


def scales_of(ratings: pd.DataFrame) -> Floats:
    """What a prediction rests on: the logarithms of par and of simulated effort.

    People plan, and the model's players do not, so people feel par more than they do. A prediction
    without par would call every long level a wall.
    """
    return np.asarray(np.log(ratings[["par", "effort"]].to_numpy(float)))


def set_trend(ratings: pd.DataFrame, values: pd.Series) -> Trend:
    """How `values` rise through one set's `ratings`. It predicts NaN if too few played."""
    judged = _is_judged(ratings) & values.notna()
    if judged.sum() < MIN_LEVELS:
        return Trend(np.nan, np.zeros(2))
    return fit_trend(scales_of(ratings[judged]), values[judged].to_numpy(float))


def _is_judged(ratings: pd.DataFrame) -> pd.Series:
    return ratings.effort.notna() & ratings.par.notna() & (ratings.attempts >= MIN_ATTEMPTS)


def advice_for(ratings: pd.DataFrame) -> pd.Series:
    """For each level of one set, "soften", "harden" or "", by its `cost` and `predicted_cost`.

    People do not obey the model, so every level misses its prediction somewhat. A level must stand
    out from that usual miss as well as from its own sampling error.
    """
    judged = ratings[_is_judged(ratings)].dropna(subset=["cost", "predicted_cost"])
    advice = pd.Series("", ratings.index)
    if judged.empty:
        return advice
    misses = np.log(judged.cost / judged.predicted_cost)
    errors = np.log(judged.cost_high / judged.cost) / Z95
    misfit = max(0.0, usual_miss(misses.to_numpy()) ** 2 - errors.median() ** 2)
    for word, side, by_chance in (("soften", 1, _CHANCE_WALLS), ("harden", -1, _CHANCE_WALKOVERS)):
        sure = max(_LEAST_ERRORS, NormalDist().inv_cdf(1 - by_chance / len(judged)))
        bar = np.maximum(np.log(MIN_RATIO), sure * np.sqrt(misfit + errors**2))
        advice[judged.index[(side * misses >= bar) & judged.current]] = word
    return advice


def advised(ratings: pd.DataFrame) -> pd.DataFrame:
    """The levels that have advice, the furthest from its prediction first."""
    named = ratings[ratings.advice != ""]
    distance = (named.cost / named.predicted_cost).map(np.log).abs()
    return named.loc[distance.sort_values(ascending=False).index]
