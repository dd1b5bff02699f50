"""Late sign-ins, second tabs, broken text and faults of our own."""

import pytest

from lightsout.ui import Game
from lightsout.ui.modes.table import GameTable
from lightsout.ui.screens.level import LevelScreen
from tests.browser.player import LEVELS
from tests.ui.fake_page import FakePage

FIRST, LEVEL = LEVELS["4x4_2state_01"], LEVELS["4x4_2state_25"]


def test_unanswered_clicks_wait_for_their_players_board():
    before = FakePage(Game(), link={"level": LEVEL.id}, user="ada")
    before.press((0, 0))
    before.pause()
    before.press((1, 1))
    before.send(type="act", key="junk", scene=before.scene)
    page = FakePage(Game(), before.storage, before.link, user="ben")
    assert page.board == LEVEL.board
    page.greet("ada")
    page.visit(before.link)
    assert page.board == LEVEL.board.press(0, 0).press(1, 1)
    page.greet("ada")
    assert "Moves: 2" in page.text


@pytest.mark.parametrize(
    ("undo", "moves"),
    [("TableScreen.play:Move(kind='undo', cell=0)", 1), ("BoardScreen.ask_to_reset", 0)],
)
def test_a_win_that_another_version_left_unanswered_counts(undo, moves):
    page = FakePage(Game(), link={"level": FIRST.id})
    page.press((0, 0))
    page.pause()
    page.send(type="act", key=undo, scene=page.scene)
    page.clear(FIRST.board)
    page.reload()
    assert FIRST.id in page.saved["stars"]
    assert f"Moves {FIRST.optimal + moves} " in page.text


@pytest.mark.parametrize("hears_of_it", [True, False])
def test_a_guests_second_tab_gives_nothing_to_a_second_account(hears_of_it):
    first = FakePage(Game(), link={"level": FIRST.id})
    first.clear(FIRST.board)
    second, keys = FakePage(Game(), first.storage), set(first.storage)
    assert "Total score 15" in second.text
    first.greet("ada")
    if hears_of_it:
        for key in sorted(keys - set(first.storage)):
            second.send(type="stored", key=key, text=None)
    second.greet("ben")
    assert "Total score 0" in second.text
    assert FIRST.id in first.portal["ada", "lightsout.progress"]


def test_a_guests_win_that_the_page_never_stored_joins_the_account():
    page = FakePage(Game(), link={"level": FIRST.id})
    page.is_deaf = True
    page.clear(FIRST.board)
    page.is_deaf = False
    page.greet("ada")
    assert FIRST.id in page.portal["ada", "lightsout.progress"]


def test_half_a_character_in_a_name():
    page = FakePage(Game(), user="ada")
    page.rows = [{"rank": 1, "playerName": "Bo\ud83d", "displayValue": "15"}]
    page.click("Leaderboard")
    assert "1 Bo? 15" in page.text


@pytest.mark.parametrize("broken", [(LevelScreen, "render"), (GameTable, "move")])
def test_a_fault_leads_to_the_menu_and_play_goes_on(monkeypatch, broken):
    page = FakePage(Game(), link={"level": FIRST.id})
    with monkeypatch.context() as patch:
        patch.setattr(*broken, lambda *_: 1 / 0)
        page.press((0, 0))
    assert "Something went wrong" in page.text
    page.click("Play", "Level 1")
    page.clear(page.board)
    assert "Level Complete!" in page.text
