"""A run, its clock and its cards outlast reloads, other tabs and retuned levels."""

import json
import shutil

import pytest

from lightsout.formats.settings import VARIABLE
from lightsout.mesa.storage import SHELF_SIZE
from lightsout.paths import project_folder
from lightsout.ui import Game
from tests.campaign.builders import shipped
from tests.ui.fake_page import FakePage
from tests.ui.test_campaign import (
    SAVE,
    balance,
    comes_back,
    lose,
    start,
    visit,
    wait,
)

LEVELS = shipped().levels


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


def test_an_abandoned_replay_does_not_take_over_the_maps_main_button():
    page = start(4)
    page.press((0, 0))
    page.click("Back", "Back", "Level 2", "Play")
    page.press((0, 0))
    page.click("Back", "Back")
    assert page.soup.select_one(".lo-primary").get_text() == "Continue level 4"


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
