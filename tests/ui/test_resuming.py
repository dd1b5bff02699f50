"""What a reload, another level or another tab must not take from a classic player."""

import pytest

from lightsout.ui import Game
from tests.browser.player import LEVELS, LOCAL_SAVE, UNLOCKING, save_with
from tests.ui.fake_page import FakePage

SMALL, LARGE = LEVELS["4x4_2state_12"], LEVELS["6x6_3state_12"]


def at(level, storage=None, user=None):
    storage = {LOCAL_SAVE: save_with(UNLOCKING)} if storage is None else storage
    return FakePage(Game(), storage, {"level": level.id}, user)


def reloaded(page):
    return FakePage(Game(), page.storage, page.link)


@pytest.mark.parametrize("clicks", [[], ["Close"]])
def test_a_reload_returns_to_the_win_and_next_level_goes_on(clicks):
    nine = dict(list(UNLOCKING.items())[:9])
    page = at(SMALL, {LOCAL_SAVE: save_with(nine)})
    page.press((0, 0), (0, 0))
    page.clear(SMALL.board)
    assert "You unlocked 5×5, 6×6, 3-state lights, packs and races!" in page.text
    page.click(*clicks)
    again = reloaded(page)
    assert (again.html, again.link) == (page.html, page.link)
    assert at(SMALL, page.storage).board == SMALL.board
    again.click("Next Level")
    assert again.link == {"level": "4x4_2state_13"}


def test_an_address_cannot_claim_a_win():
    for claim in ({"dialog": "end"}, {"tab": "won"}):
        page = FakePage(Game(), link={"level": SMALL.id, **claim})
        assert (page.board, page.link) == (SMALL.board, {"level": SMALL.id})


def test_each_level_keeps_its_board_whichever_tab_plays_it():
    first = at(SMALL)
    second = at(LARGE, first.storage)
    first.press((0, 0))
    second.press((1, 1))
    assert at(SMALL, first.storage).board == SMALL.board.press(0, 0)
    menu = FakePage(Game(), first.storage)
    menu.click("Continue level 12, 6×6 3-state")
    assert menu.board == LARGE.board.press(1, 1)
    menu.click("Reset", "Back to Levels", "Back")
    assert menu.button("Continue level 12, 4×4 2-state")


def test_a_guests_board_goes_to_the_first_account_only():
    page = at(SMALL)
    page.press((0, 0))
    boards = [at(SMALL, page.storage, user).board for user in ("ada", "ben", None, "ada")]
    assert [board != SMALL.board for board in boards] == [True, False, False, True]


def test_play_opens_the_set_that_was_last_played_or_chosen():
    page = FakePage(Game(), at(LARGE).storage)
    page.click("Play")
    assert page.link["tab"] == "6x6-3"
    page.click("5×5", "Back")
    page = reloaded(page)
    page.click("Play")
    assert page.link["tab"] == "5x5-3"


def test_a_click_on_hint_that_is_sent_twice_takes_one():
    page = at(LARGE)
    hint = page.button("Hint")
    for _ in range(2):
        page.send(type="act", key=hint["data-action"], scene=page.scene)
    assert "Moves: 1" in page.text
    assert hint.has_attr("data-spends")
