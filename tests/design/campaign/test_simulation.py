from collections import Counter
from dataclasses import replace
from functools import reduce
from itertools import filterfalse, pairwise
from random import Random

import pytest

from lightsout import InputError
from lightsout.campaign import POWER_UPS, Campaign, Career, Reward, Run, moves_text
from lightsout.campaign.economy import is_power_up
from lightsout.campaign.level import Requirement, Unlock
from lightsout.campaign.moves import HintBought
from lightsout.design.campaign import parse_level
from lightsout.design.campaign.careers import (
    FAILURES_BEFORE_SKIP,
    PATIENCE,
    REPLAYS,
    AttemptBook,
    career_steps,
)
from lightsout.design.campaign.players import PLAYERS, MoveChooser
from lightsout.design.campaign.simulation import careers, endings, level_outcomes
from lightsout.design.plots import plot_outcomes, plot_sticking_points
from lightsout.play.sight import DEFAULT_WEIGHTS
from tests.campaign.builders import fields, shipped
from tests.notebook_runs import run_notebook

ATTEMPTS = AttemptBook(shipped(), PLAYERS[0], 0, DEFAULT_WEIGHTS)


def only(levels):
    return Campaign((replace(shipped().packs[0], levels=levels),), shipped().economy)


def test_stronger_players_earn_more_stars_and_a_seed_repeats():
    campaign = only(tuple(shipped().levels[number] for number in (12, 22, 33)))
    outcomes = level_outcomes(campaign, runs=8)
    stars = outcomes.groupby("player")["stars"].mean()
    assert stars["weak"] < stars["average"] < stars["strong"]
    assert outcomes.equals(level_outcomes(campaign, runs=8))


def test_a_dead_end_is_noticed():
    first, second, third = shipped().packs[0].levels[:3]
    history = careers(only((first, replace(second, move_limit=1), third)), 1, players=PLAYERS[:1])
    (end,) = endings(history).itertuples()
    assert (end.attempts - end.replays, end.left) == (1 + PATIENCE, 2)


@pytest.mark.parametrize(("hint_price", "buys_hints"), [(100, True), (400, False)])
def test_a_career_keeps_the_accounts_that_the_game_would(hint_price, buys_hints):
    gifts = {1: Reward(unlocks=POWER_UPS, power_ups={"undo": 1, "bomb": 1})}
    economy = replace(shipped().economy, hint_price=hint_price, skip_price=200, level_rewards=gifts)
    campaign = Campaign(shipped().packs[:2], economy)
    career, tries = Career(campaign), Counter()
    steps = list(career_steps(campaign, ATTEMPTS, 0, buys_hints))
    for step in steps:
        level = campaign.levels[step.level]
        if not career.is_open(level):
            career = career.buy(campaign.pack_of[level.id])
        assert step.replay == bool(career.stars(level))
        career = reduce(Career.buy_ware, filter(is_power_up, step.bought), career)
        played, _ = ATTEMPTS.run(0, level.id, tries[level.id], step.followed, step.kit)
        run, had = career.start(level), Counter({k: career.power_ups(k) for k in POWER_UPS})
        tries[level.id] += 1
        for move in played.moves:
            if isinstance(move, HintBought):
                career, run, _ = career.buy_advice(run)
            else:
                career, run, earned = career.play(run, move)
                had.update(earned.power_ups)
        had.subtract(step.used)
        assert all(career.power_ups(kind) == had[kind] for kind in POWER_UPS), step
        career = career.give_up(run)
        if step.skipped:
            career = career.skip(level)
        career = reduce(Career.buy_ware, filterfalse(is_power_up, step.bought), career)
        standing = career.coins, career.total_stars, career.player_level
        assert (step.coins, step.total_stars, step.player_level) == standing, step
        assert step.packs_open == sum(map(career.is_open, campaign.packs))
    assert any(step.replay and step.total_stars > was.total_stars for was, step in pairwise(steps))
    assert {"undo", "bomb"} <= {kind for step in steps for kind in step.used}
    assert {"undo", "pearls"} <= {ware for step in steps for ware in step.bought}


@pytest.mark.parametrize(("kind", "move"), [("rotation", "a1'"), ("bomb", "*a1")])
def test_a_power_up_finishes_a_board_that_no_press_would(kind, move):
    board = ["#..", "#..", "..."]
    level = parse_level(fields(board=board, pieces=["line2"], tray=1, hold=False, moveLimit=1))
    runs = [
        MoveChooser(PLAYERS[0], Random(0), DEFAULT_WEIGHTS).play_out(Run.start(level), kit)
        for kit in ([], [kind])
    ]
    assert [run.won for run in runs] == [False, True]
    assert moves_text(runs[1].moves) == move


def test_a_player_who_cannot_pay_for_a_skip_goes_back_for_stars():
    *first, wall = shipped().packs[0].levels[:5]
    first = [replace(level, two_stars=(Requirement("score", 10**6),)) for level in first]
    economy = replace(shipped().economy, skip_price=10**5)
    campaign = Campaign(only((*first, replace(wall, move_limit=1))).packs, economy)
    history = careers(campaign, 1, players=PLAYERS[2:])
    since = history[history.level.eq(wall.id).cumsum() == FAILURES_BEFORE_SKIP]
    assert since.replay.sum() == len(first) * (REPLAYS - 1)


def test_a_player_with_no_open_level_buys_a_pack():
    first, second = (replace(pack, levels=pack.levels[:1]) for pack in shipped().packs[:2])
    terms = shipped().economy.packs
    for_sale = replace(terms[2], unlock=(Unlock("coinPurchase", 40),))
    campaign = Campaign((first, second), replace(shipped().economy, packs=terms | {2: for_sale}))
    assert list(career_steps(campaign, ATTEMPTS, 0))[-1].left == 0


def test_levels_are_plotted_at_their_places_whatever_their_ids():
    first = shipped().levels[1]
    campaign = only((replace(first, id=500), first))
    outcomes, history = level_outcomes(campaign, 1), careers(campaign, 1)
    assert dict(zip(outcomes.level, outcomes.number, strict=True)) == {500: 1, 1: 2}
    for plot in (plot_outcomes(outcomes), plot_sticking_points(history)):
        assert plot.axes[0].get_xlim()[1] < 3


def test_no_runs_is_refused():
    with pytest.raises(InputError, match="number of runs"):
        level_outcomes(shipped(), runs=0)


def test_the_notebook_runs_with_other_parameters():
    text = run_notebook("09-campaign", runs=1, career_count=1, seed=5, level_id=32)
    assert "150 first attempts" in text
    assert "0 of 3 careers" in text
    assert "The Vault" in text
