"""What a change to the economy, or to a pack, does to saves that exist."""

import json
from dataclasses import replace
from functools import reduce
from itertools import permutations
from pathlib import Path

import pytest

from lightsout.campaign import POWER_UPS, Campaign, Career, Reward, Run
from lightsout.campaign.level import Unlock
from lightsout.formats.save_file import read_save
from lightsout.play.progress import Progress
from lightsout.ui.screens.campaign.shop import collection
from tests.campaign.builders import play_out, shipped, won_up_to

LEVELS, PACKS = shipped().levels, shipped().packs


def paying(coins, **changes):
    """The shipped levels, where each pays `coins` and nothing else pays at all."""
    economy = shipped().economy
    packs = {n: replace(terms, coins=coins, reward=Reward()) for n, terms in economy.packs.items()}
    bare = {"star_coins": (0, 0, 0), "perfect_coins": 0, "level_rewards": {}, "milestones": {}}
    return Campaign(PACKS, replace(economy, packs=packs, **bare | changes))


def played_up_to(last, campaign=None):
    career = Career(campaign or shipped(), device="phone")
    for number in range(1, last + 1):
        career = play_out(career, number).career
    return career


def test_a_cut_leaves_twenty_wins_their_coins_and_applies_to_the_next():
    for career in (played_up_to(20), won_up_to(20, 3)):  # with receipts, and from before them
        cut = replace(career, campaign=paying(10))
        assert (career.coins, cut.coins) == (5750, 5750)
        assert cut.earned.power_ups == {"undo": 8, "rotation": 5, "bomb": 5}
        assert cut.on_offer(LEVELS[21]).coins == 10
        assert play_out(cut, 21).career.coins == 5760


@pytest.mark.parametrize(("stars", "coins"), [(1, 13_250), (2, 15_750), (3, 21_750)])
def test_a_save_without_receipts_keeps_all_that_the_first_release_paid(stars, coins):
    career = replace(won_up_to(50, stars), campaign=paying(0))
    bundle = 5 * (stars > 1)
    assert career.coins == coins
    assert [career.earned.amount(kind) - bundle for kind in POWER_UPS] == [16, 13, 13]


def test_the_released_games_own_saves_keep_their_coins():
    browsers = Path(__file__).parents[1] / "released/fixtures/browsers.json"
    ada = json.loads(browsers.read_bytes())["ada"]
    progress = read_save(ada["storage"]["lightsout.copy.1.user:ada"]).progress
    coins = Career(paying(1, hint_price=9999, skip_price=9999), progress).coins
    assert f"{coins:,}" == ada["seen"]["coins"]


def test_a_new_player_is_paid_by_todays_terms_alone():
    assert played_up_to(10, paying(10)).coins == 100


def test_a_raise_reaches_old_wins_and_outlasts_a_later_cut():
    raised = replace(played_up_to(2), campaign=paying(1000)).settle()
    assert (raised.coins, replace(raised, campaign=paying(1)).coins) == (2000, 2000)


def test_better_stars_after_a_cut_never_lower_a_levels_pay():
    career = replace(won_up_to(2), campaign=paying(10))
    assert play_out(career, 2).career.coins == 100


def test_higher_prices_leave_past_purchases_alone():
    career = won_up_to(20, 3).buy(PACKS[4]).buy_ware("undo").buy_ware("gems")
    career = career.buy_advice(career.start(LEVELS[1]))[0]
    dear = paying(0, hint_price=9999, shop=dict.fromkeys(shipped().economy.shop, 9999))
    assert replace(career, campaign=dear).coins == career.coins == 5750 - 1000 - 150 - 900 - 100


def test_copies_from_three_economies_merge_in_any_order_and_none_loses_by_it():
    copies = [played_up_to(3, paying(10)), played_up_to(1, paying(700)), won_up_to(2, 3).settle()]
    for order in permutations(copy.progress for copy in copies):
        progress = reduce(Progress.merge, order)
        assert progress == reduce(Progress.merge, (copy.progress for copy in copies))
        assert Career(paying(1), progress).coins == 700 + 200 + 10


def test_an_imported_save_without_receipts_brings_what_it_earned():
    own = played_up_to(2, paying(10))
    assert own.merge(won_up_to(2, 3).progress).coins == 400


def test_a_level_that_joins_a_complete_pack_leaves_its_reward():
    longer = replace(PACKS[0], levels=(*PACKS[0].levels, replace(LEVELS[1], id=51)))
    campaign = Campaign((longer, *PACKS[1:]), shipped().economy)
    for career in (played_up_to(10), won_up_to(10, 3)):
        after = replace(career, campaign=campaign)
        assert (after.coins, after.earned.badges) == (2500, ("Tutorial Graduate",))
    assert played_up_to(10, campaign).coins == 2000


def stingy():
    """No XP, a steep curve, and no coin, theme, honour or unlock."""
    economy = paying(0).economy
    packs = {n: replace(terms, xp=0) for n, terms in economy.packs.items()}
    return Campaign(PACKS, replace(economy, packs=packs, first_win_xp=0, xp_curve=500))


def as_second_release(career):
    """It had receipts for goods alone."""
    section = dict(career.progress.section("campaign"))
    kinds = ("stars", "packs", "coins", *POWER_UPS)
    section["paid"] = {kind: table for kind, table in section["paid"].items() if kind in kinds}
    return replace(career, progress=Progress({"campaign": section}))


def test_no_rebalance_lowers_a_level_or_takes_back_a_prize_in_a_save_of_any_release():
    today = played_up_to(20)
    for career in (today, as_second_release(today), won_up_to(20, 3)):
        cut = replace(career, campaign=stingy())
        assert (cut.earned.xp, cut.player_level) == (14_000, 53)
        assert (cut.themes, cut.power_ups("undo")) == (("classic", "woodenClassic"), 8)
        assert collection(cut, "badges", *cut.earned.badges) == {"Tutorial Graduate": "Won earlier"}
        assert play_out(cut, 21).career.player_level == 53


@pytest.mark.parametrize("terms", [shipped, stingy])
def test_a_save_that_the_second_release_wrote_shows_all_that_it_showed_there(terms):
    stored = json.loads(Path(__file__).with_name("second_release.json").read_bytes())
    career = Career(terms(), read_save(stored["save"]).progress)
    assert stored["seen"] == {
        "coins": career.coins,
        "xp": career.earned.xp,
        "level": career.player_level,
        "power_ups": [career.power_ups(kind) for kind in POWER_UPS],
        "themes": list(career.themes),
        "looks": [career.theme, career.lights],
        "badges": sorted(career.earned.badges),
    }


def test_the_released_xp_is_not_given_for_wins_under_other_terms():
    career = played_up_to(10, stingy())
    for save in (career, as_second_release(replace(career, campaign=paying(1)).settle())):
        assert replace(save, campaign=stingy()).earned.xp == 0


def test_a_complete_pack_that_grows_stays_complete_and_keeps_the_next_one_open():
    economy = shipped().economy
    terms = economy.packs | {2: replace(economy.packs[2], unlock=(Unlock("packCompleted", 1),))}
    longer = replace(PACKS[0], levels=(*PACKS[0].levels, replace(LEVELS[1], id=51)))
    campaign = Campaign((longer, *PACKS[1:]), replace(economy, packs=terms))
    for last in (9, 10):
        career = replace(played_up_to(last), campaign=campaign)
        assert career.has_completed(longer) == career.is_open(PACKS[1]) == (last == 10)


def test_a_run_with_locked_cells_has_one_fingerprint_and_the_older_one_still_resumes():
    level = LEVELS[30]
    assert level.fingerprints == ("cafc0f18", "7506dc03")
    for mark in level.fingerprints:
        assert Run.resume(level, f"30/{mark}/a1").saved == f"30/{level.fingerprint}/a1"
    assert len(LEVELS[1].fingerprints) == 1
