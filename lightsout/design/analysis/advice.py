"""Which levels to change: those that cost their players far more, or far less, than predicted."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from lightsout.design.analysis.rasch import Floats
from lightsout.design.intervals import Z95
from lightsout.design.players.fit_levels import Trend, fit_trend, level_costs, usual_miss

MIN_ATTEMPTS = 5  # first attempts, before a level is judged
MIN_LEVELS = 5  # judged levels of a set, before predictions are scaled to it
MIN_RATIO = 1.3  # between cost and prediction, before a level is worth retuning
_LEAST_ERRORS = 1.5
# How many levels of a set may pass the bar by chance. A missed wall loses players, and a missed
# walkover only a minute, so a wall is named on less evidence.
_CHANCE_WALLS, _CHANCE_WALKOVERS = 1.0, 0.1


def costs_of(visits: pd.DataFrame, levels: pd.Series) -> pd.DataFrame:
    """The `cost` in moves of each of the numbered `levels`, within `cost_low` to `cost_high`.

    Where a log has no clicks, a visit counts as par, so that wins alone still give a cost.
    """
    table = visits.assign(level=levels, moves=visits.clicks.fillna(visits.par))
    costs = level_costs(table[table.par > 0]).reindex(range(levels.max() + 1))
    ends = {"cost": 0, "cost_low": -Z95, "cost_high": Z95}
    return pd.DataFrame({name: np.exp(costs.cost + z * costs.error) for name, z in ends.items()})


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
