import json
from dataclasses import replace
from datetime import date
from functools import reduce
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightsout.campaign import (
    POWER_UPS,
    Bomb,
    Career,
    Press,
    Refused,
    Reward,
    Run,
    Undo,
)
from lightsout.campaign.career import MAX_HINTED, SPENDING_LANES, lane
from lightsout.campaign.economy import LIGHTS, THEMES
from lightsout.campaign.level import Unlock
from lightsout.formats.bundle_file import BUNDLE_TIERS
from lightsout.formats.save_file import save_text
from lightsout.packs import VARIANTS
from lightsout.play import race
from lightsout.play.progress import Progress
from lightsout.ui.screens.campaign.shop import collection
from lightsout.ui.screens.campaign.wording import lock_text, reward_lines
from tests.campaign.builders import career_with, play_out, refused, shipped, won_up_to

LEVELS, PACKS = shipped().levels, shipped().packs


def merged(*careers):
    return replace(careers[0], progress=reduce(Progress.merge, (c.progress for c in careers)))


def reloaded(career):
    return replace(career, progress=Progress(json.loads(json.dumps(career.progress.document))))


def fail(career, number, times=1):
    for _ in range(times):
        career = career.give_up(career.start(LEVELS[number]).play(Press((1, 1))))
    return career


def hinted(career, number=1):
    return career.buy_advice(career.start(LEVELS[number]))[0]


def test_a_save_without_a_campaign_opens_and_keeps_the_rest():
    career = Career(shipped(), Progress({"stars": {"4x4_2state_01": 3}}))
    assert (career.coins, career.player_level, career.next_level.id) == (0, 1, 1)
    assert play_out(career, 1).career.progress.stars("4x4_2state_01") == 3


def test_a_level_pays_once_and_a_better_run_pays_the_difference():
    start = won_up_to(1)
    one = play_out(start, 2, "c3 c3 c3 c3 a1 e1 a5 e5")
    assert (one.run.stars, reward_lines(one.earned, start)) == (1, ["+300 XP", "+50 coins"])
    three = play_out(reloaded(one.career), 2)
    assert (three.earned.xp, three.earned.coins) == (200, 150)
    assert three.earned == one.career.on_offer(LEVELS[2])
    again = play_out(reloaded(three.career), 2)
    assert not again.earned
    assert merged(one.career, three.career, again.career).coins == start.coins + 200


def test_the_whole_campaign_by_its_stored_runs():
    career, news = Career(shipped()), {}
    while level := career.next_level:
        career, _, earned = play_out(career, level.id)
        news[level.id] = reward_lines(earned, career)
    assert career.total_stars == 150
    assert career.earned.xp == 10 * 2 * (200 + 400 + 600 + 800 + 1000) + 50 * 100
    assert career.coins == 10 * 750 + 50 * 150 + (500 + 750 + 1000 + 1500 + 2000) + 1000
    assert [career.power_ups(kind) for kind in POWER_UPS] == [21, 18, 18]
    assert {"Tutorial Graduate badge", "Wooden Classic theme"} <= set(news[10])
    assert "Wooden Classic theme" not in news[20]
    assert {"Master title", "Master avatar border", "Level Master theme"} <= set(news[50])
    kinds = ("badges", "titles", "borders")
    owned = {"themes": career.themes} | {kind: getattr(career.earned, kind) for kind in kinds}
    assert sum(map(len, owned.values())) == 9
    assert all(collection(career, kind).keys() <= set(owned[kind]) for kind in owned)
    assert (career_with().themes, career_with().earned) == (("classic",), Reward())


def test_each_way_to_open_a_pack():
    second = PACKS[1]
    assert lock_text(won_up_to(6).lock(LEVELS[11])) == (
        "To open this pack, do one of these: "
        "Complete 7 Tutorial levels. Reach player level 25. Pay 300 coins."
    )
    assert won_up_to(7).is_open(second)
    assert (won_up_to(5, 3).is_open(second), won_up_to(6, 3).is_open(second)) == (False, True)
    assert all(map(career_with(premium=True).is_open, PACKS))
    bought = won_up_to(6).buy(second)
    assert (bought.coins, bought.is_open(LEVELS[11]), bought.is_open(LEVELS[12])) == (
        0,
        True,
        False,
    )
    with refused("open already"):
        bought.buy(second)
    with refused("50 more coins"):
        won_up_to(5).buy(second)
    with refused("To open this pack"):
        won_up_to(6).buy(LEVELS[11])


def test_levels_open_by_the_one_before_by_stars_or_by_purchase():
    with refused("Complete level 1"):
        career_with().start(LEVELS[2])
    assert (won_up_to(7, 3).is_open(LEVELS[10]), won_up_to(8, 3).is_open(LEVELS[10])) == (
        False,
        True,
    )
    for_sale = replace(LEVELS[9], unlock=(Unlock("coinPurchase", 40),))
    bought = won_up_to(1).buy(for_sale)
    assert (bought.is_open(for_sale), bought.coins) == (True, 10)


def test_what_was_won_with_premium_stays_open_without_it():
    career = replace(play_out(career_with(premium=True), 41).career, premium=False)
    assert career.is_open(LEVELS[42])
    assert not career.is_open(PACKS[3])


def test_a_skip_is_offered_after_three_failures_and_gives_no_stars():
    career = fail(won_up_to(3, 3), 4, times=2)
    with pytest.raises(Refused):
        career.skip(LEVELS[4])
    assert career.give_up(career.start(LEVELS[4])) == career
    skipped = play_out(career, 4, "a1 " * 12).career.skip(LEVELS[4])
    assert (skipped.coins, skipped.total_stars, skipped.next_level.id) == (100, 9, 5)
    assert not skipped.offers_skip(LEVELS[4])
    assert play_out(skipped, 4).career.coins == 300


def test_two_devices_add_up_failures_and_hints_and_share_a_purchase():
    phone = won_up_to(5, 3)
    laptop = replace(phone, device="laptop")
    both = merged(hinted(fail(phone, 6, 2)), hinted(fail(laptop, 6)))
    assert (both.failures(LEVELS[6]), both.coins) == (3, 800)
    assert merged(both, both, phone).coins == 800
    assert merged(both.skip(LEVELS[6]), replace(both, device="laptop").skip(LEVELS[6])).coins == 300
    assert merged(phone.buy(PACKS[1]), laptop.buy(PACKS[1])).coins == 700


def test_coins_spent_twice_show_as_none_and_are_paid_back():
    phone = won_up_to(2)
    both = merged(hinted(phone), hinted(replace(phone, device="laptop")))
    assert both.coins == 0
    assert play_out(both, 3).career.coins == 100


def test_a_hint_is_paid_once_a_position_even_across_a_reload():
    career = won_up_to(5, 3)
    career, run, hint = career.buy_advice(career.start(LEVELS[2]))
    career, run, again = reloaded(career).buy_advice(Run.resume(LEVELS[2], run.saved))
    assert (career.coins, again) == (900, hint)
    assert career.buy_advice(run.play_all(hint.moves))[0].coins == 800


def test_a_hint_stays_paid_for_after_an_undo_on_a_retry_and_on_another_device():
    rich = won_up_to(20)
    career, run, hint = rich.buy_advice(rich.start(LEVELS[2]))
    career, run, _ = career.play(run, hint.press)
    assert not career.has_paid_for_hint(run)
    career, run, _ = career.play(run, Undo())
    assert career.buy_advice(run)[0].coins == rich.coins - 100
    assert hinted(replace(reloaded(career), device="laptop"), 2).coins == rich.coins - 100
    assert hinted(career, 3).coins == rich.coins - 200


def test_only_so_many_hinted_positions_are_remembered():
    assert won_up_to(50, 3).coins // 100 <= MAX_HINTED
    full = Progress({"campaign": {"hinted": {f"x{n}": 1 for n in range(MAX_HINTED)}}})
    career = merged(won_up_to(5, 3), Career(shipped(), full))
    career, run, _ = career.buy_advice(career.start(LEVELS[1]))
    assert len(career.progress.section("campaign")["hinted"]) == MAX_HINTED
    assert career.buy_advice(run)[0].coins == 900


def test_an_undo_returns_the_power_up_that_it_takes_back_and_the_save_only_grows():
    career = won_up_to(40)
    run, left = career.start(LEVELS[8]), []
    for move in (Press((2, 2), 2, 1), Press((0, 0)), Bomb((4, 4)), Undo(), Undo(), Undo()):
        before, (career, run, _) = career, career.play(run, move)
        assert merged(before, career) == career
        left.append((career.power_ups("rotation"), career.power_ups("bomb")))
    assert left == [(12, 13), (12, 13), (12, 12), (12, 13), (12, 13), (13, 13)]
    assert career.power_ups("undo") == won_up_to(40).power_ups("undo") - 3


@pytest.mark.parametrize(
    ("account", "guest", "spend", "coins"),
    [
        (won_up_to(0), won_up_to(2, 3), hinted, 300),
        (won_up_to(2, 3), won_up_to(2, 3), lambda guest: guest.buy(PACKS[1]), 400),
        (won_up_to(2, 3), won_up_to(3, 3), lambda guest: guest.buy(PACKS[1]), 400),
        (won_up_to(2, 3), won_up_to(4, 3), lambda guest: guest.buy(PACKS[1]), 500),
        (hinted(won_up_to(1, 3)), won_up_to(3, 3), lambda guest: hinted(guest, 2), 400),
    ],
)
def test_a_guest_spends_only_what_their_wins_bring_to_the_account(account, guest, spend, coins):
    guest = spend(replace(guest, guest="g001"))
    joined = account.merge(guest.progress)
    assert (joined.coins, joined.is_open(PACKS[1])) == (coins, guest.is_open(PACKS[1]))
    assert merged(joined, account).coins == joined.merge(guest.progress).coins == coins


def test_a_guest_does_not_use_up_the_accounts_power_ups():
    guest = play_out(won_up_to(20, guest="g001"), 2, "a1 u a1 u").career
    assert won_up_to(20).merge(guest.progress).power_ups("undo") == 3
    assert won_up_to(19).merge(guest.progress).power_ups("undo") == 1


def test_a_hint_that_cannot_help_or_be_paid_for_is_refused():
    career = won_up_to(5, 3)
    with refused("free"):
        career.buy_advice(career.start(LEVELS[2]).play_all([Press((2, 2))] * 12))
    with refused("100 more coins"):
        hinted(career_with())


def test_power_ups_wait_for_their_level_and_run_out():
    assert won_up_to(19, 3).power_ups("undo") == 0
    assert [won_up_to(20, 3).power_ups(kind) for kind in POWER_UPS] == [8, 0, 0]
    career = won_up_to(20)
    run = career.start(LEVELS[2]).play_all([Press((2, 2))] * 4)
    for _ in range(3):
        career, run, _ = career.play(run, Undo())
    for move in (Undo(), Bomb((0, 0))):
        with refused("You have no"):
            reloaded(career).play(run, move)


def test_a_rotation_is_charged_only_if_it_changes_the_shape():
    career = won_up_to(30)
    run = career.start(LEVELS[8])
    assert run.position.tray[2] == "line3"
    left = [career.play(run, Press((2, 2), 2, n)).career.power_ups("rotation") for n in range(3)]
    assert left == [13, 12, 13]


def test_the_latest_theme_wins_a_merge():
    with pytest.raises(Refused):
        career_with().choose_theme("crystalIce")
    wooden = won_up_to(20).choose_theme("woodenClassic")
    back = wooden.choose_theme("classic")
    assert (reloaded(wooden).theme, merged(wooden, back).theme) == ("woodenClassic", "classic")


def next_in_lane(wanted):
    return next(n for n in count() if lane(f"browser {n}", SPENDING_LANES) == wanted)


def test_a_full_save_stays_under_18_kb_on_any_number_of_devices():
    rich, copies = won_up_to(50, 3).settle(), []
    for number in map(next_in_lane, range(SPENDING_LANES)):
        career = hinted(replace(rich, device=f"browser {number}"))
        run = career.start(LEVELS[8])
        for move in (Press((2, 2), 2, 1), Undo(), Bomb((0, 0))):
            career, run, _ = career.play(run, move)
        copies.append(career)
    section = merged(*copies).progress.section("campaign")
    assert section["hints"].keys() == {str(lane(str(n), SPENDING_LANES)) for n in range(2000)}
    each_level = [str(number) for number in LEVELS]
    worst = section | {
        "hints": dict.fromkeys(section["hints"], 22_000),
        **{kind: dict.fromkeys(section[kind], 21) for kind in POWER_UPS},
        "hinted": {f"{n:05}": 1 for n in range(MAX_HINTED)},
        "returned": {
            kind: dict.fromkeys(section["returned"]["rotation"], 22_000 if kind == "coins" else 21)
            for kind in ("coins", *POWER_UPS)
        },
        "best": dict.fromkeys(each_level, 99_999),
        "skips": dict.fromkeys(each_level, 500),
        "failures": {key: dict.fromkeys("0123", 3) for key in each_level},
        "packs": dict.fromkeys("2345", 1000),
        "theme": dict.fromkeys(THEMES, 10**6),
        "lights": dict.fromkeys(LIGHTS, 10**6),
        "looks": dict.fromkeys(LIGHTS + THEMES, 3500),
        "bought": {kind: dict.fromkeys(section["hints"], 2) for kind in POWER_UPS},
    }
    assert len(json.dumps(worst, separators=(",", ":"))) < 12_000
    stars = {variant.level_id(n): 3 for variant in VARIANTS for n in range(1, 31)}
    full = Progress({"campaign": worst, "stars": stars})
    for tier in BUNDLE_TIERS:
        for day in range(1, 29):
            full = full.merge(race.as_save(tier, date(2027, 2, day), "f" * 8, (race.LONGEST,) * 5))
    assert len(save_text(full)) < 18_000
    six_packs = {f"{pack * 32}_{n:08}": 3 for pack in "abcdef" for n in range(20)}  # longest ids
    assert len(save_text(full.merge(Progress({"stars": six_packs})))) < 26_000


def test_failing_for_ever_stops_being_recorded():
    career = merged(*(fail(career_with(device=str(n)), 1, times=5) for n in range(30)))
    assert career.progress.section("campaign")["failures"] == {"1": dict.fromkeys("0123", 3)}


TABLES = ["stars", "best", "failures", "skips", "hints", "theme", "returned", "hinted", "paid"]
KEYS = st.sampled_from([*TABLES, "undo", "coins", "packs", "looks", "n", "1"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=2) | st.just([1]),
    lambda inner: st.dictionaries(KEYS, inner, max_size=5),
)


@given(JUNK | st.builds(lambda junk: {"stars": {"1": junk}}, JUNK))
def test_junk_in_the_section_neither_crashes_nor_blocks_a_win(junk):
    career = Career(shipped(), Progress({"campaign": junk}))
    assert career.coins >= 0
    assert career.merge(career.progress).coins >= career.coins
    assert career.theme == "classic"
    assert career.power_ups("undo") == 0
    assert play_out(fail(career, 1), 1).career.stars(LEVELS[1]) == 3


def test_a_rule_is_taught_until_a_level_with_it_is_won_in_whatever_order():
    def teacher(number, won):
        return getattr(career_with(dict.fromkeys(won, 1)).teacher(LEVELS[number]), "id", None)

    in_order = {n: teacher(n, range(1, n)) for n in LEVELS}
    assert in_order == {n: n if level.teach else None for n, level in LEVELS.items()}
    assert teacher(8, range(1, 9)) is None
    assert teacher(12, [*range(1, 8), 11]) == 8  # the pack opens before pieces have been met
    assert teacher(14, [*range(1, 8), 11, 12, 13]) is None


def test_a_stuck_player_is_still_helped_when_the_save_can_remember_no_more_hints():
    section = {"hinted": {f"x{n}": 1 for n in range(MAX_HINTED)}, "failures": {"1": {"0": 3}}}
    career = Career(shipped(), Progress({"campaign": section}))
    run = career.start(LEVELS[1])
    while not run.is_over:
        career, run, advice = career.buy_advice(run)
        run = run.play_all(advice.moves)
    assert run.won
