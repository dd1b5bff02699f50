"""The shipped levels are fair to a person, in ways that a stored run does not show."""

from itertools import product

import pytest

from lightsout.campaign import Bomb, Press, Run, Tick, parse_moves
from lightsout.campaign.hints import follow, stored_run
from lightsout.design.campaign.finder import Search
from tests.campaign.builders import shipped

LEVELS = shipped().levels


def test_clearing_the_combo_lesson_after_a_slip_wins_with_fewer_stars():
    run = Run.start(LEVELS[4]).play_all(parse_moves("c1 a3 b2 b2 e3 c5"))
    assert (run.position.lit, run.stars) == (0, 2)


def test_no_loss_outscores_the_perfect_run_of_the_colour_lesson():
    run = Run.start(LEVELS[7])
    greedy = Search(run.level, flair=100, only=set(), holds=True).plans(2000)
    scores = [follow(run, plan).position.score for plan, wins in greedy if not wins]
    assert 1000 < max(scores) < stored_run(run.level).position.score


def test_the_first_survival_level_never_leaves_a_player_waiting():
    waits = [move.seconds for move in LEVELS[21].run if isinstance(move, Tick)]
    assert max(waits) == LEVELS[21].sparks.every == 2


@pytest.mark.parametrize("number", [n for n, v in LEVELS.items() if v.sparks and v.has_tray])
def test_a_finger_has_five_seconds_to_choose_aim_and_place_each_piece(number):
    run = Run.start(LEVELS[number])
    for press in (move for move in run.level.run if not isinstance(move, Tick)):
        assert isinstance(press, Press)
        run = run.play(Tick(run.level.sparks.every if run.moves else 5)).play(press)
    assert run.level.sparks.every >= 5
    assert run.play(Tick(run.seconds_left)).stars == 3


def test_one_bomb_never_earns_three_stars():
    for level in LEVELS.values():
        cells = product(range(level.rules.height), range(level.rules.width))
        assert all(Run.start(level).play(Bomb(cell)).stars < 3 for cell in cells), level.id
    assert Run.start(LEVELS[39]).play(Bomb((0, 0))).stars == 2
