"""Simulated players at each level, and through the whole economy, by the game's own rules."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

import pandas as pd

from lightsout.campaign import Campaign, CampaignLevel, Career, Move, Refused, Run, Tick
from lightsout.design.campaign.players import (
    PLAYERS,
    MoveChooser,
    Player,
    simulated_run,
)
from lightsout.errors import check_whole

PATIENCE = 12  # failures at one level, after which a player will not try it again
FAILURES_BEFORE_SKIP = 5
HINTS_AN_ATTEMPT = 2


def level_outcomes(
    campaign: Campaign, runs: int = 20, seed: int = 0, players: Sequence[Player] = PLAYERS
) -> pd.DataFrame:
    """Simulate unaided first attempts: a row each, with player, level and stars (0 if lost)."""
    check_whole(runs, "the number of runs", 1, 10_000)
    rows = []
    for level in campaign.levels.values():
        about = campaign.pack_of[level.id].title, level.id, level.title
        for player in players:
            random = Random(f"{seed} {player.name} {level.id}")
            stars = (simulated_run(level, player, random).stars for _ in range(runs))
            rows += [(player.name, *about, earned) for earned in stars]
    return pd.DataFrame(rows, columns=["player", "pack", "level", "title", "stars"])


def careers(
    campaign: Campaign, count: int = 4, seed: int = 0, players: Sequence[Player] = PLAYERS
) -> pd.DataFrame:
    """Simulate `count` careers of each player: a row an attempt, with the standing after it.

    Players go in order and never replay for stars. After a failure they buy hints, but keep the
    price of a skip in hand; after several they skip. Out of patience, they take any other open
    level, and then buy a pack. A career that ends with levels `left` is a dead end.
    """
    check_whole(count, "the number of careers", 1, 10_000)
    return pd.DataFrame(
        {"player": player.name, "career": number, "attempt": attempt, **row}
        for player in players
        for number in range(count)
        for attempt, row in enumerate(
            _career(campaign, player, Random(f"{seed} {player.name} {number}")), 1
        )
    )


def endings(history: pd.DataFrame) -> pd.DataFrame:
    """Sum up each career of `careers` in one row."""
    return history.groupby(["player", "career"], sort=False).agg(
        attempts=("attempt", "last"),
        hints=("hints", "sum"),
        skips=("skipped", "sum"),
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


def _career(campaign: Campaign, player: Player, random: Random) -> Iterator[dict[str, int]]:
    career, failures = Career(campaign), dict.fromkeys(campaign.levels, 0)
    while True:
        career, level = _choose(career, failures)
        if level is None:
            return
        career, run, hints = _attempt(career, level, player, random, failures[level.id])
        failures[level.id] += not run.won
        if failures[level.id] >= FAILURES_BEFORE_SKIP:
            with suppress(Refused):
                career = career.skip(level)
        yield {
            "level": level.id,
            "stars": run.stars,
            "hints": hints,
            "skipped": career.is_skipped(level),
            "coins": career.coins,
            "total_stars": career.total_stars,
            "player_level": career.player_level,
            "packs_open": sum(map(career.is_open, campaign.packs)),
            "left": sum(not career.is_passed(other) for other in campaign.levels.values()),
        }


def _choose(career: Career, failures: dict[int, int]) -> tuple[Career, CampaignLevel | None]:
    for level in career.campaign.levels.values():
        if not career.is_passed(level) and failures[level.id] < PATIENCE and career.is_open(level):
            return career, level
    for pack in career.campaign.packs:
        with suppress(Refused):
            return _choose(career.buy(pack), failures)
    return career, None


def _attempt(
    career: Career, level: CampaignLevel, player: Player, random: Random, failures: int
) -> tuple[Career, Run, int]:
    economy, run, hints = career.campaign.economy, career.start(level), 0
    chooser = MoveChooser(player, random, practice=failures)
    while not (run.is_over or chooser.has_given_up(run)):
        if level.seconds_allowed:
            career, run, _ = career.play(run, Tick(player.seconds))
            if run.is_over:
                break
        moves: tuple[Move, ...] = ()
        wants_hint = failures and hints < HINTS_AN_ATTEMPT
        if wants_hint and career.coins >= economy.hint_price + economy.skip_price:
            with suppress(Refused):
                career, run, hint = career.buy_advice(run)
                moves, hints = hint.moves, hints + 1
        for move in moves or chooser.next_moves(run):
            career, run, _ = career.play(run, move)
    return career.give_up(run), run, hints
