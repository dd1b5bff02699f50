"""How soon a practice board comes, and how soon simulated players' ratings settle."""

import time
from itertools import product
from random import Random

import numpy as np

from lightsout import Rules
from lightsout.design.players.population import CHASER, Player
from lightsout.formats.links import Unshareable, check_rules
from lightsout.play import practice
from lightsout.ui.components.rules import SHAPES
from tests.benchmarks.timing import report
from tests.play.simulated_practice import practise, practise_ideally

PLAYERS = [*(Player(f"skill {skill}", skill) for skill in (0.6, 1, 2.5)), CHASER]
VISITS, BOARDS = 10, 60


def milliseconds(rules, rating, dice):
    """Of this thread's processor time, so that other work on the machine does not count."""
    start = time.thread_time()
    check_rules(rules)  # with the elimination, if these rules are new
    practice.deal(rules, rating, dice)
    return 1000 * (time.thread_time() - start)


def speed():
    dice, custom = Random(1), []
    rated = [milliseconds(practice.rules_for(r, dice), r, dice) for r in range(400, 2200, 15)]
    for size, *others in product(practice.SIZES, practice.STATES, SHAPES, (False, True)):
        try:
            custom.append(milliseconds(Rules(size, size, *others), 1700, dice))
        except Unshareable:
            continue
    for name, times in (("rated", rated), ("expert under new rules", custom)):
        report(
            f"practice board, {name}",
            f"{np.median(times):.0f} ms, at most {max(times):.0f}",
            baseline=f"{len(times)} boards",
            target="≤ 100 ms",
            met=max(times) <= 100,
        )


def settling():
    for player in PLAYERS:
        visits = np.array([practise(player, BOARDS, seed) for seed in range(VISITS)])
        points, chances = visits[:, 0], visits[:, 1]
        report(
            f"rating of simulated {player.name}",
            f"{points[:, 19].mean():.0f} ± {points[:, 19].std():.0f} at board 20",
            baseline=f"{points[:, -1].mean():.0f} ± {points[:, -1].std():.0f} at board {BOARDS}",
            target=f"good wins from 21 on: {chances[:, 20:].mean():.0%}",
        )
    for strength in (600, 1200, 1800):
        points = np.array([practise_ideally(strength, BOARDS, seed) for seed in range(500)])
        report(
            f"rating of an ideal player of {strength}",
            f"{points[:, 19].mean():.0f} ± {points[:, 19].std():.0f} at board 20",
            baseline=f"{points[:, -1].mean():.0f} ± {points[:, -1].std():.0f} at board {BOARDS}",
        )


if __name__ == "__main__":
    speed()
    settling()
