"""Simulated players at each level, and through the whole economy."""

from collections.abc import Sequence
from random import Random

import pandas as pd

from lightsout.campaign import POWER_UPS, Campaign, Run
from lightsout.design.campaign.careers import AttemptBook, CareerStep, career_steps
from lightsout.design.campaign.players import PLAYERS, MoveChooser, PacedPlayer
from lightsout.design.players.weights_file import read_weights
from lightsout.errors import check_whole


def level_outcomes(
    campaign: Campaign, runs: int = 20, seed: int = 0, players: Sequence[PacedPlayer] = PLAYERS
) -> pd.DataFrame:
    """Simulate unaided first attempts: a row each, with player, level and stars (0 if lost).

    Here and in `careers`, `level` is a level's id, and `number` its place in the campaign.
    """
    check_whole(runs, "the number of runs", 1, 10_000)
    rows, weights = [], read_weights()
    for level in campaign.levels.values():
        about = campaign.pack_of[level.id].title, level.id, level.title
        for player in players:
            random = Random(f"{seed} {player.name} {level.id}")
            for _ in range(runs):
                run = MoveChooser(player, random, weights).play_out(Run.start(level))
                rows.append((player.name, *about, run.stars))
    outcomes = pd.DataFrame(rows, columns=["player", "pack", "level", "title", "stars"])
    return outcomes.assign(number=outcomes["level"].map(campaign.number_of))


def careers(
    campaign: Campaign,
    count: int = 4,
    seed: int = 0,
    players: Sequence[PacedPlayer] = PLAYERS,
    *,
    buys_hints: bool = True,
) -> pd.DataFrame:
    """Simulate `count` careers of each player: a row an attempt, with the standing after it.

    Players go in order. After a failure they follow the hints that they have paid for and buy two
    more, but keep the price of a skip if they have it; one of the two is free once they are stuck.
    They then use power-ups too, and buy one of a kind that has run out. After several failures they
    skip. They replay a level at once if it gave fewer than three stars, and again when they cannot
    pay their way on. Spare coins go on looks, the cheapest first. Out of patience, they take any
    other open level, and then buy a pack. A career that ends with levels `left` is a dead end.
    """
    check_whole(count, "the number of careers", 1, 10_000)
    rows = []
    for player in players:
        attempts = AttemptBook(campaign, player, seed, read_weights())
        for number in range(count):
            for attempt, step in enumerate(career_steps(campaign, attempts, number, buys_hints), 1):
                rows.append((player.name, number, attempt, *step))
    history = pd.DataFrame(rows, columns=["player", "career", "attempt", *CareerStep._fields])
    return history.assign(number=history["level"].map(campaign.number_of))


def endings(history: pd.DataFrame) -> pd.DataFrame:
    """Sum up each career of `careers` in one row."""
    counted = history.assign(
        used=history.used.map(len),
        looks=history.bought.map(lambda wares: sum(ware not in POWER_UPS for ware in wares)),
    )
    return counted.groupby(["player", "career"], sort=False).agg(
        attempts=("attempt", "last"),
        replays=("replay", "sum"),
        hints=("hints", "sum"),
        skips=("skipped", "sum"),
        power_ups=("used", "sum"),
        looks=("looks", "sum"),
        stars=("total_stars", "last"),
        coins=("coins", "last"),
        player_level=("player_level", "last"),
        left=("left", "last"),
    )


def pack_openings(history: pd.DataFrame) -> pd.DataFrame:
    """Find the median attempt at which each pack opens for each player."""
    first = history.groupby(["player", "career", "packs_open"], sort=False)["attempt"].min()
    medians = first.groupby(["player", "packs_open"], sort=False).median().unstack(sort=False)
    return medians.drop(columns=1, errors="ignore").rename_axis(columns="pack")
