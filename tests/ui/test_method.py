"""Plays the method as a level's card words and draws it, with no help from the solver."""

import json
import re
from itertools import groupby, product
from operator import itemgetter

import pytest

from lightsout import Board, Rules
from lightsout.formats.pack_file import read_classic
from lightsout.play.method import (
    chase,
    chase_presses,
    mending_presses,
    mending_table,
    one_pass,
    top_rows,
)
from lightsout.scoring import stars
from lightsout.ui import Game
from lightsout.ui.screens.learn.coach import ROWS_SHOWN
from tests import reference
from tests.ui.fake_page import FakePage

SETS = read_classic()
UNLOCKED = {
    "mesa_local_lightsout.progress": json.dumps(
        {"format": 1, "stars": {f"4x4_2state_{n:02}": 1 for n in range(1, 11)}}
    )
}


class Hand:
    """Plays a square board in the head."""

    def __init__(self, rows, states):
        self.rows, self.states, self.presses = [list(row) for row in rows], states, []

    def press(self, row, column, times):
        size = len(self.rows)
        self.presses += [(row, column)] * times
        for r, c in reference.reach(row, column, size, size, reference.PLUS, wrap=False):
            if 0 <= r < size and 0 <= c < size:
                self.rows[r][c] = (self.rows[r][c] + times) % self.states

    def chase(self, times):
        for row, column in product(range(len(self.rows) - 1), range(len(self.rows))):
            if light := self.rows[row][column]:
                self.press(row + 1, column, times[light])


class Reader:
    """Has one action for each sentence. A sentence that is reworded must be played anew."""

    def __init__(self, card):
        self.sentences = [item.get_text() for item in card.select("li")]
        self.times = {1: 1}
        if "Do it once for a bright light, and twice for a dim one." in card.get_text():
            self.times = {2: 1, 1: 2}
        counts = {"": 1, "1": 1}
        if "A 2 in the table means two presses." in card.get_text():
            counts["2"] = 2
        self.table = {}
        for bottom, top in (line.select(".lo-strip") for line in card.select(".lo-mend")):
            column = [light["data-is"] for light in bottom].index("bright")
            self.table[column] = [
                counts[light.get_text()] if light.has_attr("data-pressed") else 0 for light in top
            ]

    def play(self, board):
        self.hand = Hand(board.rows, board.rules.states)
        for sentence in self.sentences:
            {
                "Chase: from the top row down, press the light below each lit one.": self.chase,
                "Mend: for each lit bottom light in the table, "
                "press the top lights shown beside it.": self.mend,
                "Chase the lights down again.": self.chase,
            }[sentence]()
        return self.hand.rows

    def chase(self):
        self.hand.chase(self.times)

    def mend(self):
        for column, presses in self.table.items():
            if light := self.hand.rows[-1][column]:
                for top, count in enumerate(presses):
                    self.hand.press(0, top, count * self.times[light])


def test_the_method_as_worded_wins_all_180_levels():
    page, won = FakePage(Game(), dict(UNLOCKED)), 0
    for found in SETS.values():
        page.visit({"level": found.levels[0].id, "dialog": "method"})
        reader = Reader(page.soup.select_one(".lo-method"))
        won += sum(not any(map(any, reader.play(level.board))) for level in found.levels)
    assert won == 180


def test_the_5x5_table_agrees_with_the_published_one():
    """The seven bottom rows that chasing can leave, and top presses known to clear them."""
    published = {
        "10001": "11000",
        "01010": "10010",
        "11100": "01000",
        "00111": "00010",
        "10110": "00001",
        "01101": "10000",
        "11011": "00100",
    }
    quiet_tops = {0b00000, 0b01110, 0b10101, 0b11011}
    for bottom, top in published.items():
        ours = 0
        for line in mending_table(Rules(5, 5)):
            ours ^= int("".join(map(str, line.presses)), 2) * int(bottom[line.column])
        assert ours ^ int(top, 2) in quiet_tops


@pytest.mark.parametrize(("width", "height", "states"), [(2, 3, 3), (2, 4, 2), (1, 5, 3)])
def test_other_grids_have_tables_that_clear_every_solvable_board(width, height, states):
    for cells in reference.distances(width, height, states):
        board = chase(Board(Rules(width, height, states), cells))
        for column, count in enumerate(mending_presses(board)):
            board = board.after(*[column] * count)
        assert chase(board).is_solved


def test_the_table_opens_over_a_level_and_adds_up_for_the_board_that_is_being_mended():
    level = next(
        n for n in SETS[6, 2].levels if sum(n % 2 for n in mending_presses(chase(n.board))) > 1
    )
    page = FakePage(Game(), dict(UNLOCKED), {"level": level.id})
    page.click("The method")
    assert "Your board" not in page.text
    page.click("Got it")
    while cells := chase_presses(page.board):
        page.press(*cells)
    page.click("The method")
    advice = page.soup.select(".lo-mend")[-1]["aria-label"]
    first, *others = [(0, int(column) - 1) for column in re.findall(r"\d", advice)]
    page.click("Got it")
    page.press(first)
    page.click("The method")
    page = FakePage(Game(), page.storage, page.link)
    assert page.soup.select(".lo-mend")[-1]["aria-label"] == advice
    page.click("Got it")
    page.press(*others)
    assert chase(page.board).is_solved


def test_rules_that_the_method_does_not_fit_have_no_table():
    page = FakePage(Game(), link={"level": "wrap-around_01", "dialog": "method"})
    assert page.link == {"level": "wrap-around_01"}
    assert not page.button("The method")


def chase_on_screen(page, top=()):
    """Press `top`, and below each lit light, going by the names of the board's buttons."""
    names = re.findall(r'aria-label="Row (\d), column \d, (\w+)', page.html)
    states = 3 if "3-State" in page.html else 2
    values = {"off": 0, "on": 1, "dim": 1, "bright": 2}
    rows = [[values[name] for _, name in row] for _, row in groupby(names, key=itemgetter(0))]
    hand = Hand(rows, states)
    for cell in top:
        hand.press(*cell, 1)
    hand.chase({light: states - light for light in range(1, states)})
    page.hurry(*hand.presses)


def ringed(page):
    cells = re.findall(r'data-action="cell:(\d):(\d)"[^>]*data-hinted[^>]*><[^>]*>(\d)', page.html)
    return [(int(row), int(column)) for row, column, count in cells for _ in range(int(count))]


def rows_to_try(level):
    """For each top row that the card offers, the stars that its one pass earns."""
    passes = (one_pass(level.board, row) for row in top_rows(level.board)[:ROWS_SHOWN])
    return [stars(len(presses), level.optimal) for presses in passes]


def test_one_of_the_top_rows_on_offer_earns_three_stars_on_150_levels():
    levels = [level for found in SETS.values() for level in found.levels]
    assert sum(3 in rows_to_try(level) for level in levels) >= 150


@pytest.mark.parametrize("variant", SETS, ids=lambda variant: variant.name)
def test_a_player_who_reads_only_the_screens_finds_those_rows_and_earns_those_stars(variant):
    """They chase once, and then try each top row that the card offers."""
    level = SETS[variant].levels[-1]
    page = FakePage(Game(SETS), dict(UNLOCKED), {"level": level.id})
    chase_on_screen(page)
    wanted = rows_to_try(level)
    for turn, earned in enumerate(wanted):
        page.click("Replay" if "Level Complete!" in page.html else "Reset", "The method")
        assert re.search("Reset.*Press the top row.*Chase once", page.html)
        rows = re.findall(r'lo-top-row"[^>]*data-action="([^"]*)"', page.html)
        assert len(rows) == len(wanted)
        page.send(type="act", key=rows[turn], scene=page.scene)
        chase_on_screen(page, ringed(page))
        assert re.search(f'Level Complete!.*lo-reveal"[^>]*"{earned} star', page.html)
    assert page.saved["stars"][level.id] >= max(wanted)


def test_a_win_by_the_method_points_to_its_top_row_which_outlasts_a_reload():
    board = Board.dark(Rules(6, 6)).after(1, 4, 20)
    page = FakePage(Game(), link={"board": str(board)})
    chase_on_screen(page)
    page.press(*(top for top, count in enumerate(mending_presses(page.board)) if count % 2))
    chase_on_screen(page)
    page.click("A way to three stars")
    page.reload()
    page.click("Top lights: 2")
    page.reload()
    assert (page.board, ringed(page)) == (board, [(0, 1), (0, 4)])
    page.press(1)
    assert ringed(page) == [(0, 4)]
    page.press(4, 20)
    assert "Perfect" in page.text and not page.button("A way to three stars")
    page.click("Replay", "The method")
    assert page.button("Top lights: 2")["aria-label"] == "Top lights: 2, 5, 3 moves"
    page.click("Learn")
    assert page.link["lesson"] == "stars"


def test_the_card_gives_no_top_row_away_before_a_chase():
    page = FakePage(Game(), dict(UNLOCKED), {"level": "6x6_2state_20"})
    page.click("The method", "A way to three stars")
    assert "First chase once" in page.text and not page.soup.select(".lo-top-row")
