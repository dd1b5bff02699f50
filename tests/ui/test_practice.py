"""Practice as a player meets it."""

import json
from itertools import product

import pytest

from lightsout import Rules, solve
from lightsout.mesa.storage import SHELF_SIZE
from lightsout.play.rating import History
from lightsout.ui import Game
from tests.browser.player import LOCAL_SAVE, UNLOCKING, save_with
from tests.ui.fake_page import FakePage

LOBBY = {"screen": "practice"}
# A settled rating at which boards are long enough for one slip to be forgiven.
EXPERT = save_with(UNLOCKING, practice={"0": "0000000001 1800 80 50 1"})


def points(page):
    return History.of(page.widget.stage.session.progress).rating.points


def reloaded(page):
    return FakePage(Game(), page.storage, page.link)


@pytest.fixture
def page():
    page = FakePage(Game(), {LOCAL_SAVE: EXPERT}, LOBBY)
    page.click("Play")
    return page


def test_a_good_win_raises_the_rating_once_and_nothing_else():
    page = FakePage(Game(), link=LOBBY)
    assert "Provisional rating 800" in page.text
    page.click("Play")
    first = page.board
    assert first.rules == Rules(4, 4)
    page.clear(first)
    raised, page = points(page), reloaded(page)
    assert raised > 800
    assert f"+{raised - 800}" in page.text
    page.click("Replay")
    page.clear(first)
    assert points(page) == raised
    assert (page.saved["stars"], page.submitted) == ({}, [])
    page.click("Next board")
    assert page.board != first
    assert "Moves: 0" in page.text

    other = FakePage(Game(), link={"screen": "saves", "dialog": "import"})
    other.click("Add this text", text=json.dumps(page.saved))
    assert points(other) == raised


@pytest.mark.parametrize("own_is_won", [False, True])
def test_a_guests_rated_board_survives_joining_an_account_that_has_one(own_is_won):
    # On one random device in sixteen, two boards that are begun in one second get the same name.
    page, begun = FakePage(Game(), {"lightsout.device": "phone"}, LOBBY), []
    for user in ("ada", None):
        page.greet(user)
        page.visit(LOBBY)
        page.click("Play")
        page.press(*solve(page.board).cells[: 99 if user and own_is_won else 1])
        begun += [] if page.board.is_solved else [page.board]
    page.greet("ada")
    for board in reversed(begun):
        assert page.board == board
        page.clear(board)
        page.click("Next board")
    results = History.of(page.widget.stage.session.progress).results
    assert [outcome.name for outcome in results.values()] == ["WON", "WON"]
    assert "Moves: 0" in page.text
    assert sum(".practice." in key for key in page.storage) == 1


def test_leaving_and_reloading_keep_the_same_attempt(page):
    page.press(solve(page.board).cells[0])
    board = page.board
    page.click("Back", "Custom", "Play", "Back", "Rated")
    page = reloaded(page)
    page.click("Continue")
    assert (page.board, points(page)) == (board, 1800)
    page.clear(board)
    assert points(page) > 1800


@pytest.mark.parametrize("way_out", [("Give up", "Give up"), ("Reset", "Reset"), ()])
def test_no_way_out_of_a_failing_attempt_spares_the_rating(page, way_out):
    page.press(solve(page.board).cells[0])
    page.click(*way_out)
    while not way_out and "To raise your rating" in page.text:
        page.press((0, 0))
        page.click("Undo")
    lowered, page = points(page), reloaded(page)
    assert lowered < 1800
    page.click("Hint")
    page.clear(page.board)
    assert points(page) == lowered
    assert "This board lowered your rating" in page.text


def test_reset_asks_only_while_it_would_cost_the_rating(page):
    start = page.board
    page.click("Reset")
    page.press(solve(start).cells[0])
    board = page.board
    page.click("Reset")
    assert "Your rating will go down" in page.text
    page.click("Cancel")
    assert (page.board, points(page)) == (board, 1800)
    page.click("Reset", "Reset")
    assert page.board == start
    page.press(solve(start).cells[0])
    page.click("Reset")
    assert page.board == start


def test_a_rated_board_gives_no_link_to_an_unrated_copy_until_it_is_decided(page):
    assert not page.button("Copy link")
    page.click("Give up", "Give up")
    assert "board=" in page.button("Copy link")["data-copy"]


def test_a_double_tap_on_dismiss_misses_the_button_under_the_offer():
    page = FakePage(Game(), link={**LOBBY, "tab": "custom"})
    page.click("Expert", "Play")
    cells = product(range(4), repeat=2)
    stray = max(cells, key=lambda cell: solve(page.board.press(*cell)).clicks)
    for _ in range(30):
        if not page.button("Dismiss"):
            page.press(stray)
    scene, mute = page.scene, page.soup.find(attrs={"aria-keyshortcuts": "M"})["data-action"]
    page.click("Dismiss")
    page.send(type="act", key=mute, scene=scene)
    assert not page.widget.stage.session.muted


def test_the_chart_waits_for_a_rated_board():
    page = FakePage(Game(), link=LOBBY)
    assert not page.soup.select(".lo-rating-chart")
    page.click("Play", "Give up", "Give up", "Back")
    assert page.soup.select(".lo-rating-chart")


def test_erasing_the_moves_or_changing_device_counts_as_a_loss(page):
    page.press(solve(page.board).cells[0])
    laptop = FakePage(Game(), {LOCAL_SAVE: page.storage[LOCAL_SAVE]}, LOBBY)
    laptop.click("Play")
    assert points(laptop) < 1800

    page.storage = {key: text for key, text in page.storage.items() if "attempt." not in key}
    page = reloaded(page)
    page.clear(page.board)
    assert points(page) < 1800


def test_a_second_tab_carries_on_the_same_attempt_and_follows_to_the_next_board(page):
    second = page.open_tab(page.link)
    stale = second.scene
    first, *others = solve(page.board).cells
    page.press(first)
    second.send(type="act", key="cell:{}:{}".format(*first), scene=stale)
    assert second.board == page.board
    second.press(*others)
    assert points(page) == points(second) > 1800
    page.click("Next board")
    assert second.board == page.board


def test_no_number_of_half_played_levels_pushes_out_a_rated_board(page):
    first, *others = solve(page.board).cells
    page.press(first)
    for number in range(5, 6 + SHELF_SIZE):
        page.visit({"level": f"5x5_2state_{number:02}"})
        page.press((0, 0))
    page.visit({"practice": "rated"})
    page.press(*others)
    assert points(page) > 1800


def test_a_hinted_board_is_not_rated(page):
    page.click("Hint")
    page.clear(page.board)
    assert "After a hint, a board is not rated" in page.text
    assert points(page) == 1800


def test_a_hint_once_a_star_has_gone_asks_first_and_is_a_loss(page):
    while solve(page.board).clicks < 4:  # on a shorter board one slip is a loss by itself
        page = FakePage(Game(), {LOCAL_SAVE: EXPERT}, LOBBY)
        page.click("Play")
    while page.soup.select_one(".lo-stars")["aria-label"] == "3 stars":
        page.press((0, 0))
        page.click("Undo")
    board = page.board
    page.click("Hint")
    assert "Your rating will go down" in page.text
    page.click("Cancel")
    assert (page.board, points(page)) == (board, 1800)
    page.click("Hint", "Hint")
    assert solve(page.board).clicks == solve(board).clicks - 1
    assert points(page) < 1800


def test_custom_boards_have_the_chosen_rules_and_no_rating():
    page = FakePage(Game(), {LOCAL_SAVE: save_with(UNLOCKING)}, {**LOBBY, "tab": "custom"})
    page.click("Size +1", "Size +1", "States +1", "A press changes its whole row and column.")
    assert "too many solutions" in page.text
    assert not page.button("Play")
    page.click("Size -1", "Size -1", "Joined edges", "Medium")
    page = reloaded(page)
    page.click("Play")
    assert page.board.rules == Rules(5, 5, 3, "lines", wrap=True)
    assert "board=" in page.button("Copy link")["data-copy"]
    page.clear(page.board)
    page.click("Review")
    assert reloaded(page).text == page.text
    assert "practice" not in page.saved


def test_a_new_board_asks_before_it_replaces_a_half_played_one():
    page = FakePage(Game(), link={**LOBBY, "tab": "custom"})
    page.click("Expert", "Play", "Next board")
    page.press(solve(page.board).cells[0])
    board = page.board
    page.click("Next board", "Cancel", "Back", "Play")
    assert "Your half-played board will be gone." in page.text
    page.click("Cancel", "Continue")
    assert page.board == board
    page.click("Next board", "Next board")
    assert "Moves: 0" in page.text
