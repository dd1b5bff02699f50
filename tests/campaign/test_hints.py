from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightsout import solve
from lightsout.campaign import Press, Run, Tick, advise
from lightsout.campaign.beam import beam_plans
from lightsout.campaign.hints import algebraic_plan, follow
from lightsout.design.campaign.finder import Search
from lightsout.ui.screens.campaign.wording import advice_text, gain_text
from tests.campaign.builders import level, played, shipped


def by_hints(run):
    while not run.is_over:
        if run.level.seconds_allowed and (run := run.play(Tick(2))).is_over:
            break
        if hint := advise(run):
            before, run = run.position, run.play_all(hint.moves)
            assert hint.ghost.points == run.position.score - before.score
        elif not run.level.sparks:
            break
    return run


@pytest.mark.parametrize("number", range(1, 51))
def test_hints_alone_win_every_level(number):
    assert by_hints(Run.start(shipped().levels[number])).won


@pytest.mark.parametrize("number", [2, 8, 12, 16, 19, 25, 32, 36, 44, 45, 50])
def test_hints_recover_from_a_stray_press(number):
    run = Run.start(shipped().levels[number]).play(Press((1, 0)))
    assert by_hints(run).won


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=9), st.integers(2, 3))
def test_a_plan_for_the_plus_is_as_short_as_the_solvers(cells, states):
    board = level(states=states, board=["....."] * 4 + ["....#"]).board
    board = type(board).dark(board.rules)
    for cell in cells:
        board = board.press(*cell)
    if board.lit:
        run = Run.start(level(states=states, board=str(board).split("/")))
        end = follow(run, algebraic_plan(run))
        assert (end.won, end.position.moves_used) == (True, solve(board).clicks)


@pytest.mark.parametrize("number", [4, 5, 6, 10, 17, 25, 29, 41, 44, 46, 49])
def test_the_search_agrees_with_the_rules_on_what_wins(number):
    run = Run.start(shipped().levels[number])
    for search in (
        Search(run.level, 0, set(), True).plans(30),
        beam_plans(run.position, run.moves_left, 30),
    ):
        found = list(search)
        assert any(wins for _, wins in found)
        assert [follow(run, plan).won for plan, _ in found] == [wins for _, wins in found]


def test_there_is_a_hint_exactly_when_brute_force_can_win():
    cells = list(product(range(3), repeat=2))
    start = Run.start(
        level(
            board=["##.", ".#.", ".##"], pieces=["line2", "single"], tray=1, hold=False, moveLimit=4
        )
    )

    def can_win(run):
        return run.won or (not run.is_over and any(can_win(run.play(Press(c))) for c in cells))

    positions = [start.play(Press(cell)) for cell in cells]
    answers = [can_win(run) for run in positions]
    assert [advise(run) is not None for run in positions] == answers
    assert set(answers) == {True, False}


def test_a_hint_says_what_to_do_and_what_to_expect():
    run = played("b2")
    assert advice_text(run, advise(run)) == "Press row 4, column 4."
    assert gain_text(advise(run).ghost) == "6 lines · +1,050 points · wins the level"
    run = Run.start(shipped().levels[10]).play(Press((0, 2)))
    assert advice_text(run, advise(run)).startswith("Hold the Big square, then place the Domino")


def test_no_hint_for_a_lost_cause():
    assert advise(played("a1", moveLimit=3)) is None
    assert advise(played("*a1")) is None  # the bomb leaves a board with no solution
