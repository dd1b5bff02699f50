from dataclasses import replace
from random import Random

import pytest

from lightsout import Board
from lightsout.campaign import Run
from lightsout.design.campaign.players import PLAYERS, MoveChooser
from lightsout.play.sight import DEFAULT_WEIGHTS, Weights
from tests.campaign.builders import shipped
from tests.play.reference_sight import chances

LONE_LIGHT = Board.parse("00000/00000/00100/00000/00000")


def level_of(board):
    return replace(shipped().levels[1], board=board, move_limit=None)


def test_a_plain_level_is_played_by_the_classic_model():
    board, weights = Board.parse("01010/11011/01110/00100/00000"), Weights(gain=0.5, whole=0.5)
    run, random = Run.start(level_of(board)), Random(1)
    moves = [MoveChooser(PLAYERS[0], random, weights=weights).next_moves(run) for _ in range(2000)]
    shares = [sum(m[0].cell == divmod(n, 5) for m in moves) / 2000 for n in range(25)]
    expected = chances(board, -1, PLAYERS[0].weights(weights))
    assert shares == pytest.approx(list(expected.values()), abs=0.03)


def test_few_lights_hand_nobody_the_plan():
    random, start = Random(1), Run.start(level_of(LONE_LIGHT))
    runs = [MoveChooser(PLAYERS[0], random, DEFAULT_WEIGHTS).play_out(start) for _ in range(20)]
    assert sum(run.won for run in runs) <= 3
    assert {run.position.moves_used for run in runs if not run.won} == {45}
