from collections import Counter
from dataclasses import replace

import pytest

from lightsout import InputError
from lightsout.campaign import Campaign, Career
from lightsout.campaign.moves import HintBought
from lightsout.design.campaign.careers import Attempts, career_steps
from lightsout.design.campaign.players import PLAYERS
from lightsout.design.campaign.simulation import PATIENCE, careers, endings, level_outcomes
from lightsout.play.sight import DEFAULT_WEIGHTS
from tests.campaign.builders import shipped
from tests.notebook_runs import run_notebook

ATTEMPTS = Attempts(shipped(), PLAYERS[0], 0, DEFAULT_WEIGHTS)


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
    assert endings(history)[["attempts", "left"]].to_numpy().tolist() == [[1 + PATIENCE, 2]]


@pytest.mark.parametrize(("hint_price", "buys_hints"), [(100, True), (400, False)])
def test_a_career_keeps_the_accounts_that_the_game_would(hint_price, buys_hints):
    economy = replace(shipped().economy, hint_price=hint_price, skip_price=200)
    campaign = Campaign(shipped().packs, economy)
    career, failures = Career(campaign), Counter()
    for step in career_steps(campaign, ATTEMPTS, 0, buys_hints):
        level = campaign.levels[step.level]
        if not career.is_open(level):
            career = career.buy(campaign.pack_of[level.id])
        run, played = career.start(level), ATTEMPTS.run(0, level, failures[level.id], step.followed)
        failures[level.id] += 1
        for move in played.moves:
            if isinstance(move, HintBought):
                career, run, _ = career.buy_advice(run)
            else:
                career, run, _ = career.play(run, move)
        career = career.give_up(run)
        if step.skipped:
            career = career.skip(level)
        standing = career.coins, career.total_stars, career.player_level
        assert (step.coins, step.total_stars, step.player_level) == standing, step
        assert step.packs_open == sum(map(career.is_open, campaign.packs))
    assert career.total_stars > 20


def test_no_runs_is_refused():
    with pytest.raises(InputError, match="number of runs"):
        level_outcomes(shipped(), runs=0)


def test_the_notebook_runs_with_other_parameters():
    text = run_notebook("09-campaign", runs=1, career_count=1, seed=5, level_id=32)
    assert "150 first attempts" in text
    assert "0 of 3 careers" in text
    assert "The Vault" in text
