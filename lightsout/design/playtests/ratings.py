"""A rating for each level, from its wins and its costs, and the levels to retune.

A player wins with probability logistic(skill − difficulty), as in Rasch's model. Raw win rates
flatter late levels, which only the skilled reach; this model takes that out. Skills are normal
around 0, with a spread that is fitted too. Each player's skill is summed out over a grid, since
fitting one number to a few attempts would shrink the whole scale. A weak prior keeps a level that
everyone wins finite. It is centred on the levels' own mean: centred on 0, many easy levels would
outvote a few players, and make them all look gifted.

A few players nearly all win an early level and all fail a late one, so their wins say little, and
their clicks and time much. Those costs then sharpen the rating.

A *cost* is the moves spent on a board up to its first win. Whoever needed a hint or gave up had not
finished paying, so theirs is twice the sum of their moves and the par. Costs are averaged as
logarithms, so that twice as hard means the same on every level.
"""

from contextlib import suppress
from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from lightsout import Board, InputError, Unsolvable
from lightsout.design.building.measures import measured
from lightsout.design.intervals import Z95, Floats
from lightsout.design.players.weights_file import read_weights
from lightsout.design.playtests.attempts import (
    VERSION,
    AnyLog,
    Columns,
    Playtest,
    Sets,
    read_playtest,
    visits,
)
from lightsout.packs import Level
from lightsout.play.sight import Weights

MAX_PLAYERS = 50_000
MAX_LEVELS = 1000
MAX_PAIRS = 2**23  # players times levels
_SKILLS = np.linspace(-8, 8, 81)
_DIFFICULTY_SPREAD = 3.0
_IMAGINED_PLAYERS = 5  # of spread 1, which steady the fitted spread of a small test
_MAX_STEPS = 100
_SHARPENING_ROUNDS, _PACE_ROUNDS, _TREND_ROUNDS = 60, 30, 5
# Points of rating for each factor of e in cost. The prior decides only where wins cannot.
_SLOPE, _SLOPE_SPREAD, _LEAST_SLOPE = 2.0, 1.0, 1.0
_LUCK_IN_COMMON = 0.7  # the correlation that is assumed between the two errors
_LEAST_SCATTER = 0.5  # points by which a level's rating may differ from what its cost suggests
MIN_TESTERS = 3  # of a level, before it has a cost
_MAD_TO_DEVIATION = 1.4826
_HUBER = 1.345  # deviations, past which a level pulls a trend no harder
_RIDGE = 0.3  # which shares a slope between two scales that rise together
MIN_ATTEMPTS = 5  # first attempts, before a level is judged
MIN_LEVELS = 5  # judged levels of a set, before predictions are scaled to it
MIN_RATIO = 1.3  # between cost and prediction, before a level is worth retuning
_LEAST_ERRORS = 1.5
# How many levels of a set may pass the bar by chance. A missed wall loses players, and a missed
# walkover only a minute, so a wall is named on less evidence.
_CHANCE_WALLS, _CHANCE_WALKOVERS = 1.0, 0.1


class Ratings(NamedTuple):
    difficulty: Floats
    error: Floats  # from the curvature at the fit, the doubt about skills included


def fit_wins(
    player: NDArray[np.integer], level: NDArray[np.integer], won: NDArray[np.bool_]
) -> Ratings:
    """Players and levels are numbered from 0, and each pair of them occurs once at most."""
    players, levels = int(player.max()) + 1, int(level.max()) + 1
    if players > MAX_PLAYERS or levels > MAX_LEVELS or players * levels > MAX_PAIRS:
        raise InputError(
            f"{players:,} players on {levels:,} levels are too many to rate at once; the limits "
            f"are {MAX_PLAYERS:,} players, {MAX_LEVELS:,} levels, and {MAX_PAIRS:,} for the product"
        )
    tried = np.zeros((players, levels))
    tried[player, level] = 1
    by_player, by_level = np.bincount(player, won), np.bincount(level, won)
    difficulty, variance = np.zeros(levels), 1.0
    prior = (np.eye(levels) - 1 / levels + 1 / levels**2) / _DIFFICULTY_SPREAD**2
    for _ in range(_MAX_STEPS):
        margin = _SKILLS[:, None] - difficulty
        softplus = np.logaddexp(0, margin)
        chance = np.exp(margin - softplus)
        # How well each skill explains a player depends on their number of wins, not on which.
        evidence = np.outer(by_player, _SKILLS) - tried @ softplus.T - _SKILLS**2 / (2 * variance)
        belief = np.exp(evidence - evidence.max(axis=1, keepdims=True))
        belief /= belief.sum(axis=1, keepdims=True)

        expected_wins = (belief.T @ tried * chance).sum(axis=0)
        slope = expected_wins - by_level - prior @ difficulty
        information = tried * (belief @ (chance * (1 - chance)))
        # What an attempt tells about the player's skill, it does not tell about the level.
        lost = information / np.sqrt(information.sum(axis=1, keepdims=True) + 1 / variance)
        curvature = np.diag(information.sum(axis=0)) + prior - lost.T @ lost
        step = np.linalg.solve(curvature, slope)
        difficulty += step / max(1, np.abs(step).max())

        squares = belief.sum(axis=0) @ _SKILLS**2
        variance, before = (squares + _IMAGINED_PLAYERS) / (players + _IMAGINED_PLAYERS), variance
        if max(np.abs(step).max(), abs(variance - before)) < 1e-4:
            break
    return Ratings(difficulty, np.sqrt(np.diag(np.linalg.inv(curvature))))


def log_cost(moves: ArrayLike, par: ArrayLike, unaided: ArrayLike) -> Floats:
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
    costs = log_cost(table.spent, table.par, table.unaided)
    who, (where, numbers) = pd.factorize(table.player)[0], pd.factorize(table.version, sort=True)
    testers, paces = np.bincount(where), np.zeros(who.max() + 1)
    for _ in range(_PACE_ROUNDS):
        means = np.bincount(where, costs - paces[who]) / testers
        # Counting one more level, of usual pace, keeps a short visit from being explained away.
        paces = np.bincount(who, costs - means[where]) / (np.bincount(who) + 1)
    spare = max(1, len(costs) - len(means) - len(paces) + 1)
    deviation = np.sqrt(np.square(costs - means[where] - paces[who]).sum() / spare)
    columns = {"testers": testers, "cost": means, "error": deviation / np.sqrt(testers)}
    return pd.DataFrame(columns, index=numbers)


def _sharpened(wins: Ratings, costs: pd.DataFrame, players: int) -> Ratings:
    """Weigh each rating from wins against the one that the level's costs suggest.

    A line through all the levels turns cost into rating, and their scatter around it says how far
    to trust it. So the scale stays that of the wins, and costs that tell nothing count for little.
    """
    has_cost = costs.cost.notna().to_numpy()
    if has_cost.sum() < 2:
        return wins
    cost, cost_error = costs[["cost", "error"]].to_numpy()[has_cost].T
    rating, variance = wins.difficulty[has_cost], wins.error[has_cost] ** 2
    slope, scatter = _SLOPE, _LEAST_SCATTER**2
    for _ in range(_SHARPENING_ROUNDS):
        doubt = variance + (slope * cost_error) ** 2
        weight = 1 / (doubt + scatter)
        x, centre = cost - np.average(cost, weights=weight), np.average(rating, weights=weight)
        evidence = weight @ (x * (rating - centre)) + _SLOPE / _SLOPE_SPREAD**2
        slope = max(_LEAST_SLOPE, evidence / (weight @ x**2 + _SLOPE_SPREAD**-2))
        suggested = centre + slope * x
        # The line has taken up two levels' worth of scatter, and the error that all levels share.
        misses = (rating - suggested) ** 2 * len(rating) / max(1, len(rating) - 2)
        excess = np.average(misses - doubt, weights=weight**2) + 1 / players
        scatter = max(_LEAST_SCATTER**2, float(excess))
    trust = variance * weight
    difficulty, error = wins.difficulty.copy(), wins.error.copy()
    difficulty[has_cost] = rating + trust * (suggested - rating)
    # Costs cannot tell whether these players are typical, and the line's own height is in doubt.
    shared = trust / players + trust**2 / weight.sum()
    # An unlucky first try both loses the win and raises the cost, so the two err together.
    shared += 2 * _LUCK_IN_COMMON * trust * (1 - trust) * np.sqrt(variance) * slope * cost_error
    error[has_cost] = np.sqrt(np.minimum(variance, variance * (1 - trust) + shared))
    return Ratings(difficulty, error)


def rate_levels(
    attempts: AnyLog,
    sets: Sets = None,
    *,
    columns: Columns = None,
    weights: Weights | None = None,
) -> pd.DataFrame:
    """Estimate each level's `rating`, within `low` to `high` at 95%, beside the `predicted` one.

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
    return rated(read_playtest(attempts, sets, columns), weights or read_weights())


def rated(playtest: Playtest, weights: Weights) -> pd.DataFrame:
    # A hint ends the unhinted attempt, unwon. To drop such attempts would hide the hardest levels,
    # where all who are stuck ask for a hint and only the winners would be left.
    spent = visits(playtest.table)
    versions = spent.groupby(VERSION)
    ratings = versions.agg(
        attempts=("won", "size"), wins=("at_once", "sum"), hinted=("hinted_at_once", "sum")
    )
    players, levels = pd.factorize(spent.player)[0], spent.version.to_numpy()
    by_wins = fit_wins(players, levels, spent.at_once.to_numpy())
    par = versions.par.first().where(lambda pars: pars > 0)
    # Clicks and time move together, so their mean is taken to be no surer than either.
    both = pd.concat(level_costs(spent, spent[name]) for name in ("clicks", "seconds"))
    costs = both.groupby(level=0).mean().reindex(range(len(ratings)))
    if par.notna().any():
        costs["cost"] -= np.log(par.to_numpy(float))
    ratings["rating"], ratings["error"] = _sharpened(by_wins, costs, players.max() + 1)
    ratings["low"], ratings["high"] = (ratings.rating + z * ratings.error for z in (-Z95, Z95))
    ratings["by_wins"] = by_wins.difficulty
    ratings["par"] = par
    # Where a log has no clicks, a visit counts as par, so that wins alone still give a cost.
    moves = spent.clicks.fillna(spent.par).where(spent.par > 0)
    costs = level_costs(spent, moves).reindex(range(len(ratings))).set_axis(ratings.index)
    for name, z in {"cost": 0, "cost_low": -Z95, "cost_high": Z95}.items():
        ratings[name] = np.exp(costs.cost + z * costs.error)
    ratings = playtest.by_version(ratings)
    played = zip(map(playtest.levels.get, ratings.level), ratings.board, strict=True)
    ratings["effort"] = [_effort(level, board, weights) for level, board in played]
    ratings["predicted"], ratings["predicted_cost"], ratings["advice"] = np.nan, np.nan, ""
    for _, of_set in ratings.groupby("set"):
        rows, scales = of_set.index, _scales(of_set)
        ratings.loc[rows, "predicted"] = set_trend(of_set, of_set.rating).at(scales)
        by_cost = set_trend(of_set, of_set.cost.map(np.log))
        ratings.loc[rows, "predicted_cost"] = np.exp(by_cost.at(scales))
        ratings.loc[rows, "advice"] = _advice(ratings.loc[rows])
    return ratings


def _effort(level: Level | None, board: str, weights: Weights) -> float:
    """The simulated players' verdict on one of our levels, and on its former boards too."""
    with suppress(InputError, Unsolvable):
        if level:
            parsed = Board.parse(board, rules=replace(level.board.rules, holes=frozenset()))
            return measured(parsed, weights).effort or np.nan
    return np.nan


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
        limit = max(_HUBER * _usual_miss(misses), 1e-9)
        weights = limit / np.maximum(misses, limit)
    return trend


def _usual_miss(misses: Floats) -> float:
    """Their standard deviation, as the median miss gives it: a few large ones do not count."""
    return _MAD_TO_DEVIATION * float(np.median(np.abs(misses)))


def _scales(ratings: pd.DataFrame) -> Floats:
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
    return fit_trend(_scales(ratings[judged]), values[judged].to_numpy(float))


def _is_judged(ratings: pd.DataFrame) -> pd.Series:
    return ratings.effort.notna() & ratings.par.notna() & (ratings.attempts >= MIN_ATTEMPTS)


def _advice(ratings: pd.DataFrame) -> pd.Series:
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
    misfit = max(0.0, _usual_miss(misses.to_numpy()) ** 2 - errors.median() ** 2)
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
