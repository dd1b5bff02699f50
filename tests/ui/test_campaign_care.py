"""The campaign loses nothing, spends nothing unasked, and says only what is true."""

import json
import re
import shutil

import pytest

from lightsout.campaign import advise
from lightsout.formats.settings import VARIABLE
from lightsout.mesa.storage import SHELF_SIZE
from lightsout.paths import project_folder
from lightsout.ui import Game
from lightsout.ui.screens.campaign.wording import gain_text
from tests.campaign.builders import shipped
from tests.ui.fake_page import FakePage
from tests.ui.test_campaign import SAVE, coins, reload, start, visit, wait

LEVELS = shipped().levels


def balance(page):
    return coins(visit("map", storage=dict(page.storage)))


def lose(page, times=1):
    for attempt in range(times):
        if attempt:
            page.click("Retry")
        while "Level Failed" not in page.text:
            page.press((0, 0))


def comes_back(page):
    """The same page after a reload, which must look as it did."""
    again = reload(page)
    assert (again.text, again.link, again.scene) == (page.text, page.link, page.scene)
    return again


def test_a_reload_returns_to_each_screen_tab_and_question():
    page = visit("map", won=5, stars=3)
    for step in (
        "Pattern (locked)",
        "Rewards",
        "Close",
        "Open now",
        "Cancel",
        "Level 12",
        "Open pack",
        "Cancel",
        "Back",
    ):
        page.click(step)
        page = comes_back(page)
    for step in ("Collection", "Back", "Level 6", "More", "Close", "Play", "Stars", "Close"):
        page.click(step)
        page = comes_back(page)
    assert page.board == LEVELS[6].board


def test_a_reload_returns_to_the_victory_card_with_its_rewards_and_pays_once():
    page = visit(7, won=6)
    page.click("Play")
    page.press(*(move.cell for move in LEVELS[7].run))
    page = comes_back(page)
    assert "+500 XP +200 coins Player level 22 Pattern pack opened" in page.text
    assert balance(page) == 6 * 50 + 200
    page.click("Next Level")
    assert page.link == {"campaign": "8", "screen": "details"}
    page.visit({"campaign": "7"})
    page.click("Play")
    assert comes_back(page).board == LEVELS[7].board


def test_a_reload_returns_to_the_failure_card_and_its_questions():
    page = start(12)
    lose(page, times=3)
    for step in ("Skip", "Cancel"):
        page = comes_back(page)
        page.click(step)
    assert page.button("Free hint")
    assert balance(page) == balance(start(12))


@pytest.mark.parametrize("dialog", ["end", "skip", "buy-pack-1", "pause", "<b>"])
def test_an_address_cannot_open_a_card_that_is_not_apt(dialog):
    for link in ({"screen": "play"}, {"screen": "details"}, {"campaign": "map"}):
        page = visit(won=1)
        page.visit({"campaign": "2", "dialog": dialog} | link)
        assert not page.soup.select("[role=dialog]")
    page.visit({"campaign": "9", "screen": "play", "dialog": dialog})
    assert "To open this level: Complete level 8." in page.text


def test_the_address_of_a_run_waits_for_a_save_that_is_slow_to_arrive():
    only_the_sdks = {SAVE: visit(won=9).storage[SAVE]}
    page = FakePage(Game(), only_the_sdks, {"campaign": "10", "screen": "play"})
    assert page.board == LEVELS[10].board


def test_a_released_link_opens_the_details_or_the_run_under_way():
    page = start(3)
    assert visit(3, storage=page.storage).button("Play")
    page.press((0, 0))
    assert visit(3, storage=page.storage).board == page.board


def test_skip_asks_first_and_keeps_the_run():
    page = start(12)
    before = balance(page)
    lose(page, times=3)
    page.click("Retry")
    page.press((2, 2))
    board = page.board
    page.click("Back", "Skip")
    assert "Skip level 12? This opens level 13." in page.text
    assert f"Price 500 You have {before:,} Left after {before - 500:,}" in page.text
    assert balance(page) == before
    page.click("Pay and skip")
    assert (balance(page), visit(12, storage=page.storage).board) == (before - 500, board)


def test_opening_a_pack_from_one_of_its_levels_says_what_stays_locked():
    page = visit(25, won=5, stars=3)
    assert "premium" not in page.text
    page.click("Open pack")
    assert (
        "Open the Survival pack? This opens level 21. "
        "Level 25 stays locked. To open this level: Complete level 24. "
        "Price 500 You have 1,000 Left after 500"
    ) in page.text
    page.click("Cancel")
    assert balance(page) == 1000
    page.click("Open pack", "Pay and open")
    assert balance(page) == 500
    assert "To open this level: Complete level 24." in page.text


def test_the_failure_cards_hint_asks_first_and_is_paid_for_once():
    page = start(5)
    lose(page)
    page.click("Hint")
    assert balance(page) == 200
    page.click("Pay and retry")
    assert (coins(page), bool(page.soup.select(".lo-advice"))) == (100, True)
    lose(page)
    page = reload(page)
    page.click("Free hint")
    assert (coins(page), bool(page.soup.select(".lo-advice"))) == (100, True)


@pytest.mark.parametrize("number", [26, 30])
def test_a_hint_is_neither_offered_nor_denied_falsely(number):
    page = start(number)
    page.click("Hint")
    assert "No press helps right now" in page.text
    wait(page, 3)
    assert "No press helps right now" not in page.text
    wait(page, 25)
    assert "Level Failed" in page.text
    assert not page.button("Hint")


@pytest.mark.parametrize("tools", [["Hint", "Buy"], ["Bomb"], ["Piece 2", "Rotation"]])
def test_restarting_a_run_that_was_paid_for_asks_first(tools):
    page = start(8, won=40)
    page.click(*tools)
    page.press((2, 2))
    board = page.board
    page.click("Restart")
    page = comes_back(page)
    page.click("Cancel")
    assert page.board == board
    page.click("Restart", "Restart")
    assert page.board == LEVELS[8].board


def test_each_of_the_last_twenty_levels_keeps_its_run_whatever_is_won_meanwhile():
    page, boards = visit(won=50), {}
    for number in [n for n, level in LEVELS.items() if n > 2 and not level.seconds_allowed][
        : SHELF_SIZE + 1
    ]:
        page.visit({"campaign": str(number), "screen": "play"})
        page.press((1, 2))
        boards[number] = page.board
    page.visit({"campaign": "1", "screen": "play"})
    page.press((1, 1))
    page.press((3, 3))
    page = visit("map", storage=page.storage)
    for number, board in list(boards.items())[2:]:
        page.visit({"campaign": str(number)})
        assert page.board == board
    page.visit({"campaign": "3"})
    assert page.button("Play")


def test_a_timed_run_waits_in_one_tab_while_it_is_played_in_another():
    first = start(23)
    second = first.open_tab(first.link)
    second.click("Resume")
    for _ in range(4):
        first.fire_timers()
        second.fire_timers()
    assert "0:56" in first.text
    second.click("Resume")
    assert "0:56" in second.text
    assert "played elsewhere" in second.text


def test_a_question_lapses_when_another_tab_buys_what_it_offered():
    first = visit("map", won=10, stars=3)
    first.click("Survival (locked)", "Open now")
    second = first.open_tab({"campaign": "map"})
    second.click("Survival (locked)", "Open now")
    answer, scene = second.button("Pay and open")["data-action"], second.scene
    first.click("Pay and open")
    left = coins(first)
    second.send(type="act", key=answer, scene=scene)
    second.click("Puzzle (locked)")
    assert not second.button("Pay and open")
    assert coins(second) == left


def test_a_click_on_undo_that_is_sent_twice_spends_one():
    page = start(2, won=40)
    page.press((0, 0), (4, 4))
    before = page.button("Undo")
    for _ in range(2):
        page.send(type="act", key=before["data-action"], scene=page.scene)
    assert before.has_attr("data-spends")
    assert page.board == LEVELS[2].board.press(0, 0)


def test_a_run_goes_on_after_its_level_is_retuned(tmp_path, monkeypatch):
    page = start(1)
    page.press((1, 1))
    folder = shutil.copytree(project_folder("levels"), tmp_path / "levels")
    pack = folder / "campaign" / "pack-1.json"
    pack.write_text(pack.read_text().replace('"moveLimit": 10', '"moveLimit": 12', 1))
    monkeypatch.setenv(VARIABLE, json.dumps({"levels": str(folder)}))
    page = visit("map", storage=page.storage)
    page.click("Continue level 1")
    assert "9 moves left" in page.text
    page.press((3, 3))
    assert "+200 coins" in comes_back(page).text
    page.click("Replay")
    assert "12 moves left" in page.text


def test_a_guests_run_follows_them_into_the_first_account_only():
    page = start(1)
    page.press((0, 0))
    board = page.board
    page.greet("ann")
    assert FakePage(Game(), page.storage, {"campaign": "1"}, "ann").board == board
    assert FakePage(Game(), page.storage, {"campaign": "1"}, "bob").button("Play")


@pytest.mark.parametrize("pause", ["button", "hidden tab"])
def test_a_pause_stops_the_clock_and_hides_the_board(pause):
    page = start(23)
    wait(page, 5)
    page.click("Pause") if pause == "button" else page.send(type="hid")
    assert "data-paused" in page.html
    wait(page, 70)
    page = comes_back(page)
    wait(page, 70)
    page.click("Resume")
    wait(page, 2)
    assert "0:53" in page.text


def test_the_clock_is_stretched_neither_by_a_slow_link_nor_by_pausing():
    page = start(23)
    for _ in range(10):
        page.now += 1400
        page.fire_timers()
    assert "0:46" in page.text
    page.click("Pause")
    page.timers.clear()
    page.click("Resume")
    page.now += 900
    page.timers.clear()
    page.click("Pause")
    page.now += 60_000
    page.click("Resume")
    assert [call["arguments"] for call in page.timers] == [[page.now + 100]]


def test_the_two_counts_of_moves_say_which_they_are():
    page = start(1)
    page.press((1, 1))
    assert "9 moves left" in page.text
    page.press((3, 3))
    assert "Moves Used 2" in page.text
    page.click("Map", "Collection")
    assert "500 of 605 XP" in page.text


def test_pieces_are_labelled_with_the_names_that_hints_use():
    page = start(8)
    labels = [small.get_text() for small in page.soup.select("[data-piece] small")]
    page.click("Hint", "Buy")
    assert labels[1:] == ["Beam", "Post"]
    assert any(f"Place the {label} on" in page.text for label in labels)


def test_the_hinted_piece_is_in_hand_after_a_reload():
    page = start(46)
    page.click("Hint", "Buy")
    assert reload(page).button("Piece 2")["aria-pressed"] == "true"


def test_a_reward_that_must_wait_says_so():
    page = visit("map", won=20)
    page.click("Rewards")
    assert "Undo ×10 Rotation ×10 Bomb ×10 (usable after level 40)" in page.text
    stars = {str(n): 3 for n in range(1, 20)} | {"1": 1, "21": 3}
    page = visit(
        1, storage={SAVE: json.dumps({"format": 1, "stars": {}, "campaign": {"stars": stars}})}
    )
    page.click("More")
    assert "Undo ×5 (usable after level 20)" in page.text
    page.click("Close", "Play")
    page.press((1, 1), (3, 3))
    assert "Rotation ×5 (usable after level 30)" in page.text


@pytest.mark.parametrize(("number", "to_dark"), [(15, 4), (45, 3)])
def test_no_dot_points_at_the_picture_while_the_board_should_go_dark(number, to_dark):
    page = start(number)
    for move in LEVELS[number].run[:to_dark]:
        assert not page.soup.select(".lo-wanted")
        page.press(move.cell)
    assert len(page.soup.select(".lo-wanted")) == sum(map(bool, LEVELS[number].picture))


def test_a_player_is_warned_before_a_dark_board_loses():
    page = start(27)
    first, *middle, last = (move.cell for move in LEVELS[27].run)
    page.press(first, *middle)
    assert "Careful" not in page.text
    page.press(first, first)
    assert "Careful: a dark board now would lose" in page.text
    page.press(last)
    assert "All the lights went out too soon." in page.text


def test_a_rule_is_shown_in_pictures_once_and_the_rest_is_behind_a_tap():
    page = visit(1)
    rule = LEVELS[1].teach
    assert rule in page.text and len(page.text.split()) <= 32
    assert len(page.soup.select(".lo-sketch > div")) == 2
    page.click("More")
    assert "5 moves to spare Rewards at three stars +500 XP +200 coins" in page.text
    page.click("Close", "Play")
    assert rule not in page.text
    page.press((1, 1), (3, 3))
    assert "Clear 6 lines" in page.html and "10 / 6" not in page.html
    page.click("Map", "Level 1")
    assert rule not in page.text


def test_perfect_clears_are_explained_before_they_are_asked_for_and_counted_in_play():
    counting = [
        number
        for number, level in LEVELS.items()
        if any(star.type == "perfectClears" for star in (*level.two_stars, *level.three_stars))
    ]
    assert "perfect clear" in visit(counting[0], won=counting[0] - 1).text
    assert all(re.search(r"perfect clears? 0 / \d", start(number).text) for number in counting)
    page = start(21)
    wait(page, 2)
    page.press((1, 1))
    assert "Make 7 perfect clears 1 / 7" in page.text


def test_a_stuck_player_with_no_coins_gets_a_move_further_in_each_attempt():
    page = start(1)
    lose(page, times=3)
    page.click("Skip")
    assert "Price 500 You have 0 You need 500 more coins." in page.text
    page.click("Close", "Free hint")
    page.press((1, 1))
    assert page.button("Hint, 100 coins")
    page.click("Restart", "Restart", "Free hint")
    page.press((1, 1))
    page.click("Free hint")
    assert "Press row 4, column 4." in page.text
    page.press((3, 3))
    page.click("Replay")
    page.press((0, 0))
    assert (coins(page), bool(page.button("Hint, 100 coins"))) == (200, True)


def test_a_hint_keeps_up_with_lights_that_come_on():
    page = start(21)
    wait(page, 2)
    page.click("Hint", "Buy")
    paid = coins(page)
    wait(page, 2)
    advice = advise(page.widget.stage._screen.table.play)
    assert gain_text(advice.ghost) in page.text
    assert (len(page.soup.select(".lo-advice")), coins(page)) == (5, paid)


def test_a_power_up_that_has_run_out_says_so():
    page = start(2, won=20)
    for _ in range(4):
        page.press((2, 2))
        page.click("Undo")
    assert "You have no Undo to use." in page.text


def test_an_abandoned_replay_does_not_take_over_the_maps_main_button():
    page = start(4)
    page.press((0, 0))
    page.click("Back", "Back", "Level 2", "Play")
    page.press((0, 0))
    page.click("Back", "Back")
    assert page.soup.select_one(".lo-primary").get_text() == "Continue level 4"


@pytest.mark.parametrize(("stars", "is_promised"), [(1, True), (3, False)])
def test_a_theme_that_is_owned_is_not_promised_again(stars, is_promised):
    page = visit("map", won=19, stars=stars)  # 30 stars give the same theme as this pack
    page.click("Rewards")
    assert "+750 coins" in page.text
    assert ("Wooden Classic" in page.text) == is_promised
    page.click("Close", "Level 20", "More")
    assert ("Wooden Classic" in page.text) == is_promised


def test_the_ending_waits_for_the_last_level():
    assert "Complete level 50." in visit("ending", won=49).text
    page = visit("map", won=50)
    page.click("One last switch…")
    page.click("One last switch…")
    assert "Good night, city!" in comes_back(page).text


def test_a_press_that_python_never_heard_counts_before_the_clock_waits():
    page = start(23)
    page.pause()
    page.press((0, 0))
    page.mend()
    wait(page, 5)
    page.click("Resume")
    assert (page.board, "1:00" in page.text) == (LEVELS[23].board.press(0, 0), True)
