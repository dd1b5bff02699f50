from dataclasses import asdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightsout import Board, Rules, Unsolvable
from lightsout.design.building.measures import board_features


def cleared_by(rules, *cells):
    board = Board.dark(rules)
    for cell in cells * (rules.states - 1):
        board = board.press(*cell)
    return board


@pytest.mark.parametrize(
    ("rules", "cells", "expected"),
    [
        (Rules(5, 5), [], {"optimal": 0, "lit": 0, "clusters": 0, "solutions": 1}),
        (Rules(5, 5), [(2, 2)], {"lit": 5, "overlap": 0, "clusters": 1, "symmetry": 8}),
        (Rules(5, 5), [(0, 0), (4, 4)], {"overlap": 0, "clusters": 2, "symmetry": 4}),
        (Rules(5, 5), [(2, 1), (2, 2)], {"overlap": 2, "dark_presses": 2, "forced_rises": 0}),
        (Rules(5, 5), [(2, 0), (2, 4), (2, 2)], {"overlap": 2, "clusters": 1, "dark_presses": 0}),
        (Rules(5, 5, 3), [(2, 2), (2, 2)], {"optimal": 2, "double_presses": 1, "overlap": 0}),
        (Rules(6, 6), [(2, 2), (2, 3), (3, 2), (3, 3)], {"overlap": 8, "forced_rises": 0}),
        (Rules(7, 7), [(2, 3), (3, 2), (3, 4), (4, 3)], {"lit": 8, "forced_rises": 1}),
        (Rules(5, 1), [(0, 1)], {"decoys": 0}),
        (Rules(6, 1), [(0, 1), (0, 4)], {"decoys": 2}),
        (Rules(4, 4, wrap=True), [(0, 0)], {"lit": 5, "symmetry": 2}),
    ],
)
def test_features_of_boards_worked_out_on_paper(rules, cells, expected):
    assert expected.items() <= asdict(board_features(cleared_by(rules, *cells))).items()


def test_the_all_on_board_has_four_solutions_of_fifteen_clicks():
    found = board_features(Board.parse("1" * 25))
    assert (found.optimal, found.solutions, found.symmetry) == (15, 4, 8)


@pytest.mark.parametrize("rules", [Rules(3, 2), Rules(2, 2, 3), Rules(3, 3, wrap=True)])
def test_solutions_are_counted_as_brute_force_counts_them(rules):
    costs = {}
    for plan in product(range(rules.states), repeat=rules.cell_count):
        cells = [divmod(n, rules.width) for n, count in enumerate(plan) for _ in range(count)]
        costs.setdefault(cleared_by(rules, *cells), []).append(sum(plan))
    for board, found in costs.items():
        assert board_features(board).solutions == found.count(min(found))


@given(
    st.sampled_from([Rules(4, 4), Rules(5, 5, 3)]),
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=12),
)
def test_a_turned_board_has_the_same_features(rules, cells):
    board = cleared_by(rules, *cells)
    assert board_features(Board.from_rows(np.rot90(board.rows), rules=rules)) == board_features(
        board
    )


def test_an_unsolvable_board_has_none():
    with pytest.raises(Unsolvable):
        board_features(Board.parse("1000/0000/0000/0000"))
