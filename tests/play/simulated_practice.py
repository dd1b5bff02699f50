"""Simulated players at rated practice, for its test and its benchmark."""

from random import Random

import numpy as np

from lightsout.design.players.trials import trial
from lightsout.play.practice import deal, rules_for
from lightsout.play.rating import GOOD_STARS, RatedOutcome, Rating

RUNS = 40


def practise(player, boards, seed):
    """For each board: the rating after it, and the chance that `player` had of a good win.

    The player really presses, and knows nothing of the boards' ratings. Their first run counts.
    """
    dice, rating, rows = Random(seed), Rating(), []
    for _ in range(boards):
        puzzle = deal(rules_for(rating.fitting, dice), rating.fitting, dice)
        runs = trial(puzzle.board, RUNS, dice.randrange(2**16), players=[player])
        good = runs.stars()[0] >= GOOD_STARS
        rating = rating.after(puzzle.rating, RatedOutcome.WON if good[0] else RatedOutcome.LOST)
        rows.append((rating.points, good.mean()))
    return np.array(rows).T


def practise_ideally(strength, boards, seed):
    """The ratings of a player who wins just as often as Elo's curve says for their `strength`."""
    dice, rating, points = Random(seed), Rating(), []
    for _ in range(boards):
        won = dice.random() < 1 / (1 + 10 ** ((rating.fitting - strength) / 400))
        rating = rating.after(rating.fitting, RatedOutcome.WON if won else RatedOutcome.LOST)
        points.append(rating.points)
    return points
