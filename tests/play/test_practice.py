"""Practice boards, and the rating that chooses them."""

from functools import reduce
from itertools import permutations, product
from random import Random

import numpy as np
import pytest

from lightsout import Board, Rules
from lightsout.design.players.population import Player
from lightsout.formats.save_file import save_text
from lightsout.play.practice import TIERS, deal, rules_for
from lightsout.play.progress import Progress
from lightsout.play.rating import LANES, History, RatedOutcome, Rating
from tests.play.simulated_practice import practise, practise_ideally

WON, LOST = RatedOutcome.WON, RatedOutcome.LOST


def played(progress, device, now, *outcomes):
    for outcome in outcomes:
        history = History.of(progress)
        key = history.new_key(now, max(history.rating.fitting, 400), device)
        progress = progress.merge(history.with_outcomes({key: outcome}).written(device))
    return progress


def rating(progress):
    return History.of(progress).rating


@pytest.mark.parametrize("rules", [Rules(3, 3), Rules(3, 3, shape="lines", wrap=True)])
def test_the_par_is_that_of_trying_every_plan(rules):
    pars = {}
    for plan in sorted(product((0, 1), repeat=9), key=sum):
        cells = (divmod(number, 3) for number in range(9) if plan[number])
        pars.setdefault(reduce(lambda b, c: b.press(*c), cells, Board.dark(rules)), sum(plan))
    for wanted in (0, 800, 1200, 3000):
        puzzle = deal(rules, wanted, Random(wanted))
        assert puzzle.par == pars[puzzle.board] > 0


def test_boards_come_near_the_rating_that_is_asked_for():
    dice = Random(1)
    misses = [deal(rules_for(r, dice), r, dice).rating - r for r in range(400, 1700, 100)]
    assert np.abs(misses).mean() < 60


def test_tiers_differ_even_on_a_small_grid():
    dice = Random(1)
    means = [
        np.mean([deal(Rules(4, 4), wanted, dice, share).rating for _ in range(3)])
        for wanted, share in (TIERS["easy"], TIERS["medium"], TIERS["expert"])
    ]
    assert means[0] + 100 < means[1] < means[2]


def test_simulated_players_settle_within_twenty_boards_near_three_wins_in_four():
    at_twenty = []
    for skill in (0.6, 2.5):
        visits = [practise(Player("simulated", skill), 30, seed) for seed in range(3)]
        points, chances = np.mean(visits, axis=0)
        assert 0.65 < chances[20:].mean() < 0.85
        assert abs(points[-1] - points[19]) < 80
        at_twenty.append(points[19])
    assert at_twenty[0] + 250 < at_twenty[1]


@pytest.mark.parametrize("strength", [600, 1200, 1800])
def test_twenty_boards_find_a_known_strength(strength):
    errors = np.array([practise_ideally(strength, 20, seed)[-1] for seed in range(100)]) - strength
    assert abs(errors.mean()) < 90
    assert np.median(np.abs(errors)) < 120


def test_the_save_gives_the_rating_of_the_whole_history_and_stays_small():
    dice, progress, wanted = Random(1), Progress(), Rating()
    for n in range(120):
        outcome, before = dice.choice([WON, WON, WON, LOST]), wanted
        wanted = wanted.after(max(wanted.fitting, 400), outcome)
        # Each board is on a new device, whose clock is further behind.
        progress = played(progress, f"device {n}", 1_800_000_000 - n, outcome)
        assert rating(progress) == wanted
        assert (wanted.points > before.points) == (outcome == WON)
    assert len(progress.section("practice")) == LANES
    assert len(save_text(progress)) < 12_000


def test_devices_that_played_apart_merge_in_any_order_and_lose_no_result():
    shared = played(Progress(), "phone", 1000, *[WON, WON, LOST] * 10)
    copies = [
        played(shared, "phone", 2000, WON, WON),
        played(shared, "laptop", 3000, LOST),
        played(shared, "tablet", 2500, WON, RatedOutcome.HINTED, LOST),
    ]
    (merged,) = {rating(reduce(Progress.merge, order)) for order in permutations(copies)}
    assert merged.boards == 35


@pytest.mark.parametrize("late", [f"laptop {n}" for n in range(8)])
def test_results_that_arrive_after_later_ones_were_folded_count_once(late):
    shared = played(Progress(), "phone", 1000, WON, LOST)
    offline = played(shared, late, 2000, LOST, WON, WON)
    merged = played(shared, "phone", 9000, *[WON, WON, LOST] * 12).merge(offline)
    assert rating(merged).boards == 2 + 3 + 36
    for device in ("phone", late):
        later = played(merged, device, 20_000, *[WON, LOST] * 15)
        assert rating(later.merge(offline)).boards == 41 + 30


def test_a_newcomer_in_the_same_lane_does_not_replace_a_long_history():
    account = played(Progress(), "phone", 1000, *[WON, WON, LOST] * 10)
    assert rating(account.merge(played(Progress(), "phone", 9000, LOST))) == rating(account)


def test_two_climbs_from_the_start_do_not_add_up():
    climb = [WON] * 5 + [LOST, WON, WON, WON] * 3
    guest, account = played(Progress(), "a", 5000, *climb), played(Progress(), "b", 1000, *climb)
    assert abs(rating(guest.merge(account)).points - rating(guest).points) < 100


@pytest.mark.parametrize("junk", [7, {"a": 1}, "9" * 50, "0000000001 800 0 1 0 5,9999,9"])
def test_a_damaged_lane_is_passed_over(junk):
    assert rating(Progress({"practice": {"0": junk}})) == Rating()
