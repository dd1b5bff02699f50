"""What a win costs in clicks and time, and how that sharpens a rating made from wins alone.

A few players nearly all win an early level and all fail a late one, so their wins say little, and
their clicks much. The logarithm of a cost is taken to be the level's part, plus the player's, plus
normal noise. Whoever gave up or took a hint would have needed more than they spent, so their cost
is only a lower bound (Tobit's model).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lightsout.design.analysis.rasch import Fit, Floats

_LEVEL_SPREAD, _PLAYER_SPREAD = 1.5, 0.4  # priors, in logarithms of cost
_NOISE, _IMAGINED_VISITS = 0.5, 5  # which keep a few equal costs from looking exact
_ROUNDS, _SETTLED = 60, 1e-3
# Points of rating for each factor of e in cost. The prior decides only where wins cannot.
_SLOPE, _SLOPE_SPREAD, _LEAST_SLOPE = 2.0, 1.0, 1.0
_LUCK_IN_COMMON = 0.7  # the correlation that is assumed between the two errors
_LEAST_SCATTER = 0.5  # points by which a level's rating may differ from what its cost suggests


class Costs(NamedTuple):
    level: Floats  # NaN where nothing is known
    error: Floats


def fit_costs(
    player: NDArray[np.integer], level: NDArray[np.integer], cost: Floats, exact: NDArray[np.bool_]
) -> Costs:
    """Estimate each level's part of log `cost`, by expectation and maximisation. NaN is skipped."""
    from scipy.special import log_ndtr  # slow to import

    levels, known = int(level.max()) + 1, np.isfinite(cost)
    if not (known & exact).any():
        return Costs(np.full(levels, np.nan), np.full(levels, np.nan))
    player, level, exact = player[known], level[known], exact[known]
    seen = cost[known] - cost[known][exact].mean()
    of_level, of_player, noise = np.zeros(levels), np.zeros(player.max() + 1), _NOISE
    for _ in range(_ROUNDS):
        expected = of_level[level] + of_player[player]
        z = (seen - expected) / noise
        beyond, bound = z.copy(), z[~exact]  # the mean of what lies past a bound, in deviations
        beyond[~exact] = np.exp(-(bound**2) / 2 - log_ndtr(-bound)) / np.sqrt(2 * np.pi)
        miss = noise * beyond
        weight = np.where(exact, 1, beyond * (beyond - z))  # a low bound tells next to nothing
        level_weight = np.bincount(level, weight, levels) + (noise / _LEVEL_SPREAD) ** 2
        step = np.bincount(level, miss, levels) - of_level * (noise / _LEVEL_SPREAD) ** 2
        step = np.clip(step / level_weight, -0.5, 0.5)
        of_level += step
        miss -= weight * step[level]
        is_settled = np.abs(step).max() < _SETTLED
        player_weight = np.bincount(player, weight) + (noise / _PLAYER_SPREAD) ** 2
        step = np.bincount(player, miss) - of_player * (noise / _PLAYER_SPREAD) ** 2
        of_player += np.clip(step / player_weight, -0.5, 0.5)
        doubt = weight * (1 / level_weight[level] + 1 / player_weight[player])
        squares = noise**2 * (np.where(exact, z**2, 1 + z * beyond) + doubt).sum()
        noise = np.sqrt((squares + _IMAGINED_VISITS * _NOISE**2) / (len(z) + _IMAGINED_VISITS))
        if is_settled:
            break
    has_win = np.bincount(level, exact, levels) > 0
    # With no win at all, low bounds would make a level that everyone fled look ordinary.
    return Costs(np.where(has_win, of_level, np.nan), noise / np.sqrt(level_weight))


def sharpened(wins: Fit, measures: list[Costs], players: int) -> Fit:
    """Weigh each rating from wins against the one that the level's costs suggest.

    A line through all the levels turns cost into rating, and their scatter around it says how far
    to trust it. So the scale stays that of the wins, and costs that tell nothing count for little.
    """
    parts = np.ma.masked_invalid([measure.level for measure in measures])
    has_cost = ~np.ma.getmaskarray(parts).all(axis=0)
    if has_cost.sum() < 2:
        return wins
    # Clicks and time move together, so their mean is taken to be no surer than either.
    errors = np.ma.array([measure.error for measure in measures], mask=parts.mask)
    cost, cost_error = (np.asarray(each.mean(axis=0))[has_cost] for each in (parts, errors))
    rating, variance = wins.difficulty[has_cost], wins.error[has_cost] ** 2
    slope, scatter = _SLOPE, _LEAST_SCATTER**2
    for _ in range(_ROUNDS):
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
    return Fit(difficulty, error)
