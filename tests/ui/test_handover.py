"""Progress that changes hands: from a guest, a closed tab, a file, or the original game."""

import json

import pytest

from lightsout.formats.settings import VARIABLE
from lightsout.ui import Game
from tests.browser.player import LEVELS, LOCAL_SAVE, UNLOCKING, save_with
from tests.ui.fake_page import FakePage

ONE, TWO, HARD = (LEVELS[f"4x4_2state_{number:02}"] for number in (1, 2, 25))
KEY, ORIGINAL_KEY = "lightsout.progress", "mesa_local_lights_out_progress"
ORIGINAL = json.dumps({"levelStars": {ONE.id: 3}, "totalScore": 15})


def wins_of(page, *users):
    """Each signs in, in turn. None is a guest."""
    found = []
    for user in users:
        page.greet(user)
        found.append(set(page.widget.stage.session.progress.section("stars")))
    return found


def imports(page, text):
    page.visit({"screen": "saves", "dialog": "import"})
    page.click("Add this text", text=text)


def test_the_originals_save_is_the_guests_and_then_one_accounts():
    page = FakePage(Game(), {ORIGINAL_KEY: ORIGINAL})
    assert "Total score 15" in page.text
    assert wins_of(page, "ada", None, "ben") == [{ONE.id}, set(), set()]
    assert page.storage[ORIGINAL_KEY] == ORIGINAL
    assert "Total score 15" in FakePage(Game(), {ORIGINAL_KEY: ORIGINAL}, user="cy").text


def test_import_takes_the_originals_save():
    page = FakePage(Game())
    imports(page, ORIGINAL)
    assert "This was added to your progress" in page.text
    assert page.saved == {"format": 1, "stars": {ONE.id: 3}}


@pytest.mark.parametrize(
    ("fault", "second_win"),
    [
        *((fault, when) for fault in ("cut", "pause") for when in ("before", "during")),
        ("cut", "with its answer lost"),
    ],
)
@pytest.mark.parametrize("meanwhile", [["ada", None], ["ada", None, "ben", None], ["ada", "ben"]])
def test_a_guests_wins_go_to_the_first_account_while_python_is_away(fault, second_win, meanwhile):
    page = FakePage(Game(), link={"level": ONE.id})
    page.clear(ONE.board)
    page.click("Next Level")
    if second_win != "during":
        page.is_deaf = second_win != "before"
        page.clear(TWO.board)
        page.is_deaf = False
    getattr(page, fault)()
    if second_win == "during":
        page.clear(TWO.board)
    for user in meanwhile:
        page.greet(user)
    page.mend()
    assert wins_of(page, None, "ben", "ada") == [set(), set(), {ONE.id, TWO.id}]
    assert ("ben", KEY) not in page.portal


def test_a_guests_board_goes_with_their_wins_and_later_play_does_not():
    page = FakePage(Game(), link={"level": HARD.id})
    page.press((0, 0))
    page.pause()
    page.greet("ada")
    page.greet(None)
    page.mend()
    assert page.board == HARD.board
    page.visit({"level": ONE.id})
    page.clear(ONE.board)
    assert wins_of(page, "ben", "ada") == [{ONE.id}, set()]
    page.visit({"level": HARD.id})
    assert page.board == HARD.board.press(0, 0)


def test_a_win_in_a_cut_tab_goes_to_the_account_that_signed_in_elsewhere():
    page = FakePage(Game(), link={"level": ONE.id})
    other = page.open_tab()
    page.cut()
    page.clear(ONE.board)
    assert wins_of(other, "ada", None) == [{ONE.id}, set()]
    page.mend()
    assert wins_of(page, None, "ben", "ada") == [set(), set(), {ONE.id}]


@pytest.mark.parametrize("user", [None, "ada"])
def test_boards_solved_during_a_cut_outlive_their_tabs(user):
    first = FakePage(Game(), link={"level": ONE.id}, user=user)
    for tab, level in ((first.open_tab({"level": TWO.id}), TWO), (first, ONE)):
        tab.cut()
        tab.clear(level.board)
        tab.close()
    assert "Total score 33" in FakePage(Game(), first.storage, user=user).text
    assert not [key for key in first.storage if "unanswered" in key]


def test_a_closed_tabs_clicks_do_not_land_on_a_board_that_has_moved_on():
    page = FakePage(Game(), link={"level": HARD.id})
    other = page.open_tab(page.link)
    other.cut()
    other.press((1, 1))
    other.close()
    page.press((0, 0))
    page.reload()
    assert page.board == HARD.board.press(0, 0)


def test_a_click_queued_in_a_cut_does_not_overwrite_another_tabs_board():
    page = FakePage(Game(), link={"level": HARD.id})
    other = page.open_tab(page.link)
    page.cut()
    page.press((1, 1))
    other.press((0, 0), (3, 3))
    page.mend()
    page.reload()
    assert page.board == HARD.board.press(0, 0).press(3, 3)


def buys_an_undo(page):
    session = page.widget.stage.session
    session.sync.record(session.career.buy_ware("undo").progress)
    page.send(type="woke")


def belongings(page):
    career = page.widget.stage.session.career
    return career.power_ups("undo"), career.coins


@pytest.mark.parametrize("guest_buys", [0, 1])
def test_importing_ones_own_file_as_a_guest_doubles_nothing(guest_buys):
    page = FakePage(Game(), user="ada")
    imports(page, save_with({}, campaign={"format": 1, "stars": dict.fromkeys(range(1, 21), 3)}))
    buys_an_undo(page)
    assert belongings(page) == (9, 5600)
    for visit in (1, 2):
        page.greet(None)
        imports(page, page.portal["ada", KEY])
        for _ in range(guest_buys):
            buys_an_undo(page)
        page.greet("ada")
        assert belongings(page) == (9 + visit * guest_buys, 5600)


@pytest.mark.parametrize("user", [None, "ada"])
def test_importing_changes_neither_the_language_nor_a_chosen_look(user):
    def save(**more):
        return save_with({ONE.id: 3}, **more)

    won = dict.fromkeys(range(1, 41), 3)
    page = FakePage(Game(), user=user)
    imports(page, save(campaign={"stars": won, "theme": {"woodenClassic": 1}}))
    imports(page, save(campaign={"theme": {"crystalIce": 5}}, language="001900000000 de"))
    page.greet("ada")
    assert page.language == "en"
    assert 'data-theme="woodenClassic"' in page.html


def test_a_race_time_in_the_save_is_submitted_by_a_device_that_did_not_race():
    days = {"easy3": "2027-01-31 999954999 9000 18000 27000 36000 45000 0badcafe", "hard1": 7}
    page = FakePage(Game())
    page.portal["ada", KEY] = save_with({}, days=days)
    page.greet("ada")
    page.reload()
    assert page.submitted == [("ada", "race-easy-2027-01-31", "0:45.0")]


def test_a_guest_with_much_to_lose_is_offered_an_export_until_they_make_one():
    offer = "Keep a copy of your progress"
    assert not FakePage(Game(), {LOCAL_SAVE: save_with(UNLOCKING)}).button(offer)
    much = save_with(UNLOCKING, campaign={"stars": dict.fromkeys(range(1, 11), 1)})
    assert not FakePage(Game(), {LOCAL_SAVE: much}, user="ada").button(offer)
    page = FakePage(Game(), {LOCAL_SAVE: much})
    page.click(offer, "Export", "Close", "Back")
    assert not page.button(offer)


def test_every_player_of_a_recorded_game_is_told(monkeypatch, tmp_path):
    told = "Your moves are recorded"
    assert told not in FakePage(Game()).text
    monkeypatch.setenv(VARIABLE, json.dumps({"record": str(tmp_path)}))
    page = FakePage(Game(), link={"level": ONE.id}, user="ada")
    assert told in page.text
    page.reload()
    assert told not in page.text
    page.greet("ben")
    assert told in page.text
    assert told in FakePage(Game(), page.storage, user="ada").text
