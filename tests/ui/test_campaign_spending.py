"""Nothing is spent unasked or twice, and a hint gives what was paid for."""

import pytest

from lightsout.campaign import advise
from lightsout.ui.screens.campaign.wording import gain_text
from tests.campaign.builders import shipped
from tests.ui.test_campaign import balance, coins, comes_back, lose, reload, start, visit, wait

LEVELS = shipped().levels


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


def test_pieces_are_labelled_with_the_names_that_hints_use():
    page = start(8)
    labels = []
    for slot in (1, 2, 3):
        page.click(f"Piece {slot}")
        labels += [small.get_text() for small in page.soup.select("[data-piece] small")]
    page.click("Hint", "Buy")
    assert labels[1:] == ["Beam", "Post"]
    assert any(f"Place the {label} on" in page.text for label in labels)


def test_the_hinted_piece_is_in_hand_after_a_reload():
    page = start(46)
    page.click("Hint", "Buy")
    assert reload(page).button("Piece 2")["aria-pressed"] == "true"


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
