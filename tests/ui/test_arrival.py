"""What a player does before their save has arrived, or before they are known, loses nothing."""

import pytest

from lightsout import solve
from lightsout.mesa.sdk import Account
from lightsout.mesa.sync import SECOND_LOOK
from lightsout.ui import Game
from tests.browser.player import LEVELS, LOCAL_SAVE, UNLOCKING, save_with
from tests.ui.fake_page import FakePage

EASY, HARD = LEVELS["4x4_2state_02"], LEVELS["4x4_2state_25"]
KEY, GUEST = "lightsout.progress", {"account": {"kind": "guest"}}


def campaign_won(count):
    return save_with({}, campaign={"stars": dict.fromkeys(range(1, count + 1), 3)})


def test_a_tap_before_a_late_handshake_does_not_replace_the_accounts_board():
    before = FakePage(Game(), link={"level": HARD.id}, user="ada")
    before.press((0, 0), (1, 1), (2, 2))
    page = FakePage(Game(), before.storage, before.link, **GUEST)
    page.press((3, 0))
    page.greet("ada")
    page.press((3, 1))
    assert page.board == before.board.press(3, 1)


def test_a_guests_race_does_not_replace_the_accounts():
    storage = {"lightsout.copy.1.user:ada": save_with(UNLOCKING)}
    own = FakePage(Game(), storage, user="ada")
    own.click("Race", "Start Race")
    own.clear(own.board)
    storage["lightsout.copy.1.guest"] = save_with(UNLOCKING)
    page = FakePage(Game(), storage, **GUEST)
    page.click("Race", "Start Race")
    page.greet("ada")
    assert "Board 2 of 5" in page.text


def test_a_guests_board_in_two_tabs_reaches_one_account():
    first = FakePage(Game(), link={"level": HARD.id}, **GUEST)
    first.press((0, 0))
    second = FakePage(Game(), first.storage, first.link, **GUEST)
    second.click("Mute")
    first.greet("ada")
    second.greet("ben")
    assert (first.board, second.board) == (HARD.board.press(0, 0), HARD.board)


def test_an_early_tap_waits_for_the_save_on_a_new_device():
    page = FakePage(Game(), user="ada", portal={("ada", KEY): save_with(UNLOCKING)})
    for key in ("go:screen=levels", "MenuScreen.open:more"):
        page.send(type="act", key=key)
    assert page.html == ""  # the first screen stays, with its waiting button
    page.hear_portal()
    assert page.button("Race")


def test_a_browser_with_a_copy_does_not_wait_for_the_portal():
    storage = {"lightsout.copy.1.user:ada": save_with(UNLOCKING)}
    page = FakePage(Game(), storage, user="ada", portal={})
    page.click("Race")
    assert "Today’s race" in page.text


@pytest.mark.parametrize("taps_meanwhile", [False, True])
def test_with_storage_blocked_unanswered_clicks_wait_for_the_portals_board(taps_meanwhile):
    before = FakePage(Game(), link={"level": EASY.id}, user="ada", durable=False)
    before.press((0, 0))
    cells = solve(before.board).cells
    acts = [{"type": "act", "key": f"cell:{r}:{c}", "scene": before.scene} for r, c in cells]
    hello = {"durable": False, "unanswered": [{"link": before.link, "act": act} for act in acts]}
    page = FakePage(Game(), link=before.link, user="ada", portal=before.portal, **hello)
    if taps_meanwhile:
        page.send(type="act", key="go:screen=levels")
    page.hear_portal()
    assert f"Moves {1 + len(cells)}" in page.text
    assert EASY.id in page.portal["ada", KEY]


def test_a_timed_run_that_opens_in_a_hidden_tab_waits():
    page = FakePage(Game(), {LOCAL_SAVE: campaign_won(20)})
    page.send(type="hid")
    page.visit({"campaign": "21", "screen": "play"})
    for _second in range(30):
        page.fire_timers()
    assert page.link["dialog"] == "pause"


def test_a_members_save_in_the_sdks_local_store_is_no_guests():
    stamped = save_with(UNLOCKING, owner=Account("member", "ada").stamp)
    assert "Total score 0" in FakePage(Game(), {LOCAL_SAVE: stamped}, user="ben").text


def test_importing_a_save_with_spending_takes_no_coins():
    guest = FakePage(Game(), {LOCAL_SAVE: campaign_won(5)}, {"campaign": "6", "screen": "play"})
    guest.click("Hint")
    page = FakePage(Game(), {LOCAL_SAVE: campaign_won(5)}, {"screen": "saves"})
    assert "Coins 1,000" in page.text
    page.click("Import")
    page.click("Add this text", text=guest.storage[LOCAL_SAVE])
    assert "added to your progress" in page.text
    assert "Coins 1,000" in page.text


def test_a_write_that_a_reconnection_cuts_short_is_watched_as_doubtful():
    page = FakePage(Game(), link={"level": EASY.id}, user="ada")
    page.unheard = []
    page.clear(EASY.board)
    page.send(type="reply", id=page.unheard[0]["id"])  # the read; the write gets no answer
    page.unheard, page.timers = None, []
    page.greet("ada")
    assert [SECOND_LOOK - 1] in [timer["arguments"] for timer in page.timers]
