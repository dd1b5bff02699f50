"""Rotations and reflections, under which two boards are the same puzzle."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lightsout.board import Board
from lightsout.linear import press_matrix
from lightsout.rules import Rules


@lru_cache(maxsize=64)
def symmetries(rules: Rules) -> NDArray[np.intp]:
    """Each turn or flip that keeps presses, holes and goal, as cell numbers; the identity first."""
    grid = np.arange(rules.cell_count).reshape(rules.height, rules.width)
    images = [np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4)]
    orders = [image.ravel() for image in images if image.shape == grid.shape]
    matrix = press_matrix(rules)
    wanted = rules.goal or (0,) * rules.cell_count
    marks = [(state, divmod(n, rules.width) in rules.holes) for n, state in enumerate(wanted)]
    orders = [order for order in orders if [marks[n] for n in order] == marks]
    kept = np.array([o for o in orders if np.array_equal(matrix[np.ix_(o, o)], matrix)])
    kept.flags.writeable = False
    return kept


def canonical(board: Board) -> Board:
    """The one board that stands for `board` and all its rotations and reflections."""
    images = np.array(board.cells)[symmetries(board.rules)]
    return Board(board.rules, min(images.tolist()))
