import numpy as np
import pytest

from lightsout import Board, InputError, Rules, optimal_clicks, solve
from lightsout.layout import grid


@pytest.mark.parametrize("size", [(1, 1), (4, 1), (3, 5)])
def test_the_neighbours_on_a_grid_are_what_the_press_of_that_name_changes(size):
    assert grid(*size).neighbours == Rules(*size, shape="neighbours").effects


def test_where_a_cell_lies():
    layout = grid(3, 2)
    assert (layout.size, layout.centres[5], layout.name(5)) == (
        (3, 2),
        (2.5, 1.5),
        "row 2, column 3",
    )
    assert [layout.cell_at(*at) for at in [(1, 2), (0, 3), (-1, 0)]] == [5, None, None]
    assert (len(layout.symmetries), len(grid(3, 3).symmetries)) == (4, 8)


def test_calls_by_index_agree_with_those_by_row_and_column():
    rules = Rules(3, 2, holes={(0, 1)}, locked={(1, 0)})
    assert (rules.lights, rules.buttons) == ((0, 2, 3, 4, 5), (0, 2, 4, 5))
    assert rules == Rules(3, 2).with_holes({1}).with_locked({3})
    board = Board.dark(rules).after(0, 5)
    assert board == Board.dark(rules).press(0, 0).press(1, 2)
    assert [cell for cell in range(-1, 7) if board.can_press(cell)] == [0, 2, 4, 5]
    plan = solve(board)
    assert board.after(*plan.order).is_solved
    assert plan.cells == [divmod(cell, 3) for cell in plan.order]
    assert optimal_clicks(np.array([board.cells]), rules=rules).tolist() == [plan.clicks]
    with pytest.raises(InputError, match="outside"):
        board.after(-1)
