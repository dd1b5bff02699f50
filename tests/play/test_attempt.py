from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightsout import Board, InputError, Rules, solve
from lightsout.play.attempt import REDO, UNDO, Attempt, BoardMove
from tests.reference import distances

START = Board.dark(Rules(5, 5, 3)).press(0, 0).press(2, 2).press(4, 1)  # six clicks clear it
WRONG = BoardMove("press", 4)


def test_undo_and_redo_restore_the_board_and_keep_the_count():
    pressed = Attempt.begin(START).push(WRONG)
    undone = pressed.push(UNDO)
    assert (undone.board, undone.clicks) == (START, 1)
    assert (undone.push(REDO).board, undone.push(REDO).clicks) == (pressed.board, 1)
    assert not undone.allows(UNDO)
    assert not undone.push(BoardMove("press", 6)).allows(REDO)


def test_the_best_ending_counts_on_a_free_undo():
    attempt = Attempt.begin(START).push(WRONG)
    assert solve(attempt.board).clicks == 8
    assert attempt.fewest_clicks == 1 + 6


def test_three_hints_each_bring_the_end_one_click_nearer():
    attempt = Attempt.begin(START).push(WRONG)
    for remaining in (7, 6, 5):
        attempt = attempt.push(attempt.hint())
        assert solve(attempt.board).clicks == remaining
    assert not attempt.allows(attempt.hint())


cells = st.integers(0, 24)
moves = st.builds(BoardMove, st.sampled_from(["press", "hint"]), cells) | st.sampled_from(
    [UNDO, REDO]
)


@given(st.lists(moves, max_size=30))
def test_the_log_rebuilds_the_attempt(wanted):
    attempt = Attempt.begin(START)
    for move in wanted:
        attempt = attempt.push(move) if attempt.allows(move) else attempt
    assert Attempt.replay(START, attempt.log) == attempt


@pytest.mark.parametrize("log", ["u", "p9.9", "p1", "x", "h0.0" * 4, "p0.1" * 9000], ids=len)
def test_an_impossible_log_is_refused(log):
    with pytest.raises(InputError):
        Attempt.replay(START, log)


@given(st.sampled_from([2, 4]), st.lists(st.integers(0, 4), max_size=25))
def test_the_fewest_clicks_and_the_hints_under_other_rules(states, presses):
    goal = (0, 1, 0, 1, 1, 0)
    pars = _pars(states, goal)
    start = Board(Rules(3, 2, states, holes={(1, 2)}, goal=goal), max(pars, key=pars.get))
    attempt = Attempt.begin(start)
    for number in presses:
        if not attempt.is_won:
            attempt = attempt.push(BoardMove("press", number))
    assert attempt.fewest_clicks == attempt.clicks + min(pars[b.cells] for b in attempt.trail)
    if not attempt.is_won:
        assert pars[attempt.push(attempt.hint()).board.cells] == pars[attempt.board.cells] - 1


@cache
def _pars(states, goal):
    return distances(3, 2, states, holes={(1, 2)}, goal=goal)
