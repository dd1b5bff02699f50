import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightsout import Board, InputError, Rules, solve
from lightsout.play.attempt import REDO, UNDO, Attempt, Move

START = Board.dark(Rules(5, 5, 3)).press(0, 0).press(2, 2).press(4, 1)  # six clicks clear it
WRONG = Move("press", (0, 4))


def test_undo_and_redo_restore_the_board_and_keep_the_count():
    pressed = Attempt.begin(START).push(WRONG)
    undone = pressed.push(UNDO)
    assert (undone.board, undone.clicks) == (START, 1)
    assert (undone.push(REDO).board, undone.push(REDO).clicks) == (pressed.board, 1)
    assert not undone.allows(UNDO)
    assert not undone.push(Move("press", (1, 1))).allows(REDO)


def test_the_best_ending_counts_on_a_free_undo():
    attempt = Attempt.begin(START).push(WRONG)
    assert solve(attempt.board).clicks == 8
    assert attempt.fewest_clicks() == 1 + 6


def test_three_hints_each_bring_the_end_one_click_nearer():
    attempt = Attempt.begin(START).push(WRONG)
    for remaining in (7, 6, 5):
        attempt = attempt.push(attempt.hint())
        assert solve(attempt.board).clicks == remaining
    assert not attempt.allows(attempt.hint())


cells = st.tuples(st.integers(0, 4), st.integers(0, 4))
moves = st.builds(Move, st.sampled_from(["press", "hint"]), cells) | st.sampled_from([UNDO, REDO])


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
