"""Level difficulty, allowing for who played.

A player wins with probability logistic(skill − difficulty). Raw win rates flatter late levels,
which only the skilled reach; this model takes that out. Skills are normal around 0, with a spread
that is fitted too. Each player's skill is summed out over a grid, since fitting one number to a
few attempts would shrink the whole scale. A weak prior keeps a level that everyone wins finite.
It is centred on the levels' own mean: centred on 0, many easy levels would outvote a few players,
and make them all look gifted.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.errors import InputError

Floats: TypeAlias = NDArray[np.float64]

MAX_PLAYERS = 50_000
MAX_LEVELS = 1000
MAX_PAIRS = 2**23  # players times levels
_SKILLS = np.linspace(-8, 8, 81)
_DIFFICULTY_SPREAD = 3.0
_IMAGINED_PLAYERS = 5  # of spread 1, which steady the fitted spread of a small test
_MAX_STEPS = 100


class Fit(NamedTuple):
    difficulty: Floats
    error: Floats  # from the curvature at the fit, the doubt about skills included


def fit(player: NDArray[np.integer], level: NDArray[np.integer], won: NDArray[np.bool_]) -> Fit:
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
    return Fit(difficulty, np.sqrt(np.diag(np.linalg.inv(curvature))))
