from random import Random

import numpy as np
import pytest

from lightsout import Board, InputError, Rules, Unsolvable
from lightsout.design.players.features import features
from lightsout.play import sight
from lightsout.play.sight import FEATURES, Weights
from tests.play import reference_sight as reference


@pytest.mark.parametrize("rules", reference.RULES, ids=repr)
def test_features_and_chances_match_their_description(rules):
    dice, buttons = Random(1), [p for p, cells in enumerate(rules.effects) if cells]
    lasts = [-1, *dice.choices(buttons, k=5)]
    starts = [
        dice.sample(buttons, 1),
        [0, rules.width - 1],
        *(dice.sample(buttons, 3) for _ in "abcd"),
    ]
    boards = [reference.scrambled(rules, presses) for presses in starts]
    boards = [
        b if last < 0 else reference.pressed(b, last) for b, last in zip(boards, lasts, strict=True)
    ]
    weights = Weights(chase=0.7)
    for board, last in zip(boards, lasts, strict=True):
        table = [dict(zip(FEATURES, row, strict=True)) for row in features(board, last)]
        assert table == [reference.seen(board, press, last) for press in buttons]
        appeals = sight.appeals(rules, weights, sight.lights_of(board), last)
        total = np.exp(list(appeals.values())).sum()
        chances = {press: np.exp(appeal) / total for press, appeal in appeals.items()}
        assert chances == pytest.approx(reference.chances(board, last, weights))


def test_surprisal_sums_over_every_shortest_plan_and_order():
    board = reference.scrambled(Rules(4, 4), [0, 1, 3, 9, 14])
    assert len(sight.shortest_plans(board)) > 1
    assert sight.surprisal(board) == pytest.approx(
        reference.exact_surprisal(board, Weights()), abs=0.2
    )


def test_with_no_skill_surprisal_is_a_count_of_orders():
    board = reference.scrambled(Rules(6, 6), [0, 7, 8, 20])
    assert sight.surprisal(board, Weights().scaled(0)) == pytest.approx(np.log2(36**4 / 24))


def test_solved_unsolvable_and_bad_weights():
    assert sight.surprisal(Board.parse("00/00")) == 0
    with pytest.raises(Unsolvable):
        sight.surprisal(Board.parse("1000/0000/0000/0000"))
    for weight in (float("nan"), 51, "1"):
        with pytest.raises(InputError, match="whole must be -50 to 50"):
            Weights(whole=weight)
