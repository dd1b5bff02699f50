"""Every mode, in two tabs and for three players, through cuts, pauses and reloads.

A plain model says what each player has: their boards, stars, rating and coins. After each turn of
a seeded random walk, the game must show exactly that. MODEL_SEEDS=20 takes more walks.
"""

import json
import os
import random
from dataclasses import dataclass, field

import pytest

from lightsout import solve
from lightsout.formats.settings import VARIABLE
from lightsout.play.rating import History
from lightsout.ui import Game
from tests.ui.fake_page import FakePage

TURNS, GUEST_TURNS = 100, 20
LINKS = {
    "classic": {"level": "4x4_2state_07"},
    "pack": {"level": "wrap-around_03"},
    "shared": {"board": "110/100/001"},
    "race": {"race": "easy-2025-03-01"},
    "practice": {"practice": "rated"},
    "campaign": {"campaign": "1", "screen": "play"},
}
STARTS = ("Start Race", "Play", "Replay", "Retry", "Race Again", "Next board")
WIN_COINS, HINT_COINS = 200, 100


@dataclass
class Player:
    boards: dict = field(default_factory=dict)  # by mode, the half-played one
    stage: int = 0  # boards cleared in the race under way
    won: set = field(default_factory=set)  # modes
    rated: int = 0
    has_hint: bool = False

    def inherit(self, guest):
        """Where both have a half-played board, the account's stays."""
        if self.stage or "race" in self.boards:
            guest.boards.pop("race", None)
        else:
            self.stage = guest.stage
        self.boards = guest.boards | self.boards
        self.won |= guest.won
        self.rated += guest.rated
        self.has_hint |= guest.has_hint

    @property
    def coins(self):
        return WIN_COINS * ("campaign" in self.won) - HINT_COINS * self.has_hint


class Walk:
    def __init__(self, seed):
        self.rng, self.user = random.Random(seed), None
        self.players = {None: Player(), "ada": Player(), "ben": Player()}
        first = FakePage(Game())
        self.tabs = [first, first.open_tab()]
        self.is_later_guest = False  # who leaves practice and coins alone: see their own tests

    @property
    def player(self):
        return self.players[self.user]

    def open(self, tab, mode):
        """Go to a mode's board, which must be the half-played one if there is one."""
        if not LINKS[mode].items() <= tab.link.items() or mode not in self.player.boards:
            tab.visit(LINKS[mode])
        if mode in self.player.boards:
            assert tab.board == self.player.boards[mode]
        else:
            tab.click(*[name for name in STARTS if tab.button(name)][:1])
            assert "Moves: 0" in tab.text or "10 moves left" in tab.text
        if mode == "race":
            assert f"Board {self.player.stage + 1} of 5" in tab.text
            self.player.boards[mode] = tab.board

    def press(self, tab, mode, most):
        """Make up to `most` presses of a shortest solution, and note where they lead."""
        player, board = self.player, self.player.boards.get(mode) or tab.board
        for cell in solve(board).cells[:most]:
            tab.press(cell)
            board = board.press(*cell)
        player.boards[mode] = board
        if board.is_solved:
            del player.boards[mode]
            player.stage = (player.stage + (mode == "race")) % 5
            player.rated += mode == "practice"
            if mode != "race" or not player.stage:
                player.won.add(mode)

    def play(self, tab, other, mode):
        self.open(tab, mode)
        self.press(tab, mode, self.rng.choice([1, 1, 99]))

    def play_out_of_reach(self, tab, other, mode):
        """Presses made in a cut or a pause count once, however the tab comes back."""
        self.open(tab, mode)
        self.rng.choice([tab.cut, tab.pause])()
        self.press(tab, mode, self.rng.choice([1, 99]))
        self.come_back(tab)

    def press_on_a_stale_board(self, tab, other, mode):
        """A press on a board that another tab has moved on counts for nothing."""
        self.open(tab, mode)
        self.open(other, mode)
        other.cut() if self.rng.random() < 0.5 else other.pause()
        stale = solve(other.board).cells[0]
        # After a whole win, a new board is the same as before, and a press on it would be apt.
        self.press(tab, mode, self.rng.choice([1, 99]) if mode in self.player.boards else 1)
        other.press(stale)
        self.come_back(other)

    def come_back(self, tab):
        if self.rng.random() < 0.6:
            tab.mend()
        else:
            tab.close()
            self.tabs[self.tabs.index(tab)] = tab.tabs[0].open_tab(tab.link)

    def reload(self, tab, other, mode):
        shown = tab.board
        tab.reload()
        assert tab.board == shown

    def buy_a_hint(self, tab, other, mode):
        """Both tabs ask, and both answer. The first move of a run is paid for once."""
        player = self.player
        if "campaign" in player.boards or player.has_hint or not player.coins:
            return
        for each in (tab, other):
            self.open(each, "campaign")
        for each in (tab, other):
            each.click("Hint")
        other.cut() if self.rng.random() < 0.5 else other.pause()
        tab.click("Buy")
        other.click("Buy")
        self.come_back(other)
        player.has_hint, player.boards["campaign"] = True, tab.board

    def change_account(self, tab, other, mode):
        """One tab may be out of reach meanwhile. Whatever it had done stays with its player."""
        if self.user and self.rng.random() < 0.5:
            self.open(tab, mode)
            tab.cut()
            self.press(tab, mode, self.rng.choice([1, 99]))
        before, self.user = (
            self.user,
            self.rng.choice([u for u in ("ada", "ben", None) if u != self.user]),
        )
        self.is_later_guest = not self.user
        if not before:
            self.player.inherit(self.players[None])
            self.players[None] = Player()
        for each in (tab, other):
            each.greet(self.user)
        tab.mend()

    def check(self):
        for tab in self.tabs:
            tab.fire_timers()
        for tab in self.tabs:
            assert "Something went wrong" not in tab.text
            session, player = tab.widget.stage.session, self.player
            stars = {LINKS[m]["level"]: 3 for m in player.won & {"classic", "pack"}}
            assert session.progress.section("stars") == stars
            assert bool(session.progress.section("races")) == ("race" in player.won)
            history = History.of(session.progress)
            assert history.rating.boards == player.rated
            assert [r.points for r in history.ratings] == sorted(r.points for r in history.ratings)
            assert session.career.coins == player.coins
            for mode, board in player.boards.items():
                if LINKS[mode].items() <= tab.link.items():
                    assert tab.board == board


@pytest.mark.parametrize("seed", range(int(os.environ.get("MODEL_SEEDS", "1"))))
def test_no_win_coin_or_board_is_lost_doubled_or_given_to_the_wrong_player(seed, monkeypatch):
    monkeypatch.setenv(VARIABLE, json.dumps({"unlocked": True}))
    walk = Walk(seed)
    deeds = {
        walk.play: 5,
        walk.play_out_of_reach: 4,
        walk.press_on_a_stale_board: 4,
        walk.reload: 1,
    }
    for turn in range(TURNS):
        deeds[walk.change_account] = 2 * (turn > GUEST_TURNS)
        deeds[walk.buy_a_hint] = 2 * (not walk.is_later_guest)
        modes = [mode for mode in LINKS if mode != "practice" or not walk.is_later_guest]
        (deed,) = walk.rng.choices(list(deeds), list(deeds.values()))
        tabs, mode = walk.rng.sample(walk.tabs, 2), walk.rng.choice(modes)
        print(walk.user, deed.__name__, mode)  # the story of a failure
        deed(*tabs, mode)
        walk.check()

    if not walk.user:
        walk.change_account(*walk.tabs, "classic")
    for mode in LINKS:
        while mode not in walk.player.won:
            walk.play_out_of_reach(*walk.tabs, mode)
    for walk.user in ("ada", "ben", None):
        for tab in walk.tabs:
            tab.greet(walk.user)
        walk.check()
        for mode in LINKS:
            walk.open(walk.tabs[0], mode)
