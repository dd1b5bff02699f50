from dataclasses import replace

import pytest

from lightsout import InputError
from lightsout.campaign import Campaign
from lightsout.design.campaign.players import PLAYERS
from lightsout.design.campaign.simulation import PATIENCE, careers, endings, level_outcomes
from tests.campaign.builders import shipped
from tests.notebook_runs import run_notebook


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


def test_no_runs_is_refused():
    with pytest.raises(InputError, match="number of runs"):
        level_outcomes(shipped(), runs=0)


def test_the_notebook_runs_with_other_parameters(tmp_path):
    text = run_notebook("09-campaign", tmp_path, runs=1, career_count=1, seed=5, level_id=32)
    assert "150 first attempts" in text
    assert "0 of 3 careers" in text
    assert "The Vault" in text
