"""The game on boards that are not squares, and where only a lit light can be pressed."""

from random import Random

import pytest

from lightsout import Board, Rules, solve
from lightsout.formats.links import board_link
from lightsout.formats.pack_file import read_packs
from lightsout.play.attempt import UNDO, Attempt, BoardMove
from lightsout.play.review import review
from lightsout.ui import Game
from tests.browser.player import LOCAL_SAVE, UNLOCKING, save_with
from tests.ui.fake_page import FakePage

PACKS = ["hexagons", "triangles", "cube", "constellations", "lit-only"]
HEXAGONS = "A press changes a hexagon and those that touch it"


def unlocked(**link):
    return FakePage(Game(), {LOCAL_SAVE: save_with(UNLOCKING)}, link)


@pytest.mark.parametrize("pack", PACKS)
def test_next_level_leads_on_in_each_pack(pack):
    first, second = read_packs()[pack].levels[3:5]
    page = unlocked(level=first.id)
    page.clear(first.board)
    page.click("Next Level")
    assert (page.link["level"], page.board) == (second.id, second.board)


@pytest.mark.parametrize("pack", PACKS)
def test_a_level_is_resumed_won_by_hints_and_reviewed(pack):
    level = next(level for level in read_packs()[pack].levels if level.optimal == 3)
    page = unlocked(level=level.id)
    page.click("Hint")
    page.reload()
    assert solve(page.board).clicks == 2
    page.click("Hint", "Hint", "Review")
    assert page.saved["stars"][level.id] == 1
    assert "Needed 3" in page.text


def test_a_new_rule_is_taught_on_the_way_to_its_level_and_marked_there():
    levels = read_packs()["hexagons"].levels
    before = next(n for n, level in enumerate(levels) if level.board.rules.states == 3) - 1
    page = unlocked(level=levels[before].id)
    page.clear(page.board)
    page.click("Next Level")
    assert "How to Play" in page.text
    page.click("Got it")
    assert "from off to dim" in page.soup.select_one("[data-changed]").text
    page = unlocked(level=levels[0].id)
    page.clear(page.board)
    page.click("Next Level")
    assert HEXAGONS in page.text
    assert "How to Play" not in page.text
    assert not page.soup.select("[data-changed]")


def test_practice_deals_any_layout_lit_only():
    page = unlocked(screen="practice", tab="custom")
    page.click("States +1", f"{HEXAGONS}.", "Size -1", "Lit only", "Play")
    rules = page.board.rules
    assert (rules.layout.lengths, rules.states, rules.lit_only) == ((2, 3, 2), 2, True)
    page.clear(page.board)
    assert "Perfect" in page.text


def test_the_maker_draws_on_any_layout_and_on_unlit_lights():
    page = unlocked(screen="make")
    page.click("Rules", "Joined edges", f"{HEXAGONS}.", "Size -1", "Lit only", "Close")
    page.press((1, 1))
    page.click("Play")
    assert page.link == {"board": "11/111/11", "layout": "hex", "lit-only": "1"}


def test_wired_lights_show_their_reach_and_an_unlit_one_is_disabled():
    rules = Rules(3, 1, wiring=((0,), (0, 1), (1, 2)), lit_only=True)
    page = unlocked(**board_link(Board(rules, (1, 1, 0))))
    assert page.button("Row 1, column 3")["aria-disabled"]
    assert len(page.soup.select(".lo-wires")) == 3


def test_a_dead_end_is_explained_and_can_be_undone_and_reviewed():
    start = Board.parse("0011/", rules=Rules(4, 1, locked={(0, 1)}, lit_only=True))
    page = unlocked(**board_link(start))
    page.press(2)
    assert "Dead end" in page.text
    assert page.button("Hint")["aria-disabled"]
    page.click("Undo")
    assert "Dead end" not in page.text
    page.clear(start)
    page.click("Review", "Next move")
    assert "Distance to goal: ∞" in page.text


def test_a_search_past_its_limit_is_explained(monkeypatch):
    board = Board.parse("1100/1000/0001/0011", rules=Rules(4, 4, lit_only=True))
    page = unlocked(**board_link(board))
    monkeypatch.setattr("lightsout.lit_only.MAX_BOARDS", 1)
    page.press((0, 1))
    assert "too hard for the game" in page.text
    assert page.button("Hint")["aria-disabled"]


@pytest.mark.parametrize("seed", range(20))
def test_a_lit_only_review_adds_up(seed):
    dice = Random(seed)
    start = Board(Rules(3, 3, lit_only=True), [1, 1, 1, *dice.choices((0, 1), k=6)])
    attempt = Attempt.begin(start)
    while not attempt.is_won:
        moves = [BoardMove("press", cell) for cell in range(9)] + [UNDO]
        strays = attempt.clicks < 8 and dice.random() < 0.5
        move = dice.choice([*filter(attempt.allows, moves)]) if strays else attempt.hint()
        attempt = attempt.push(move._replace(kind="press") if move.kind == "hint" else move)
    run, par = review(attempt), solve(start).clicks
    assert (start.after(*run.solution).is_solved, len(run.solution)) == (True, par)
    needed = [press.distance for press in run.presses if press.verdict == "needed"]
    assert needed == list(reversed(range(par)))
    assert (run.first_slip is None) == (attempt.clicks == par)
    assert run.before_slip().fewest_clicks == par
