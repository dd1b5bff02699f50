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
    matrix = press_matrix(rules)
    wanted = rules.goal or (0,) * rules.cell_count
    marks = [(state, n in rules.hole_cells) for n, state in enumerate(wanted)]
    orders = [order for order in rules.layout.symmetries if [marks[n] for n in order] == marks]
    kept = np.array([o for o in orders if np.array_equal(matrix[np.ix_(o, o)], matrix)])
    kept.flags.writeable = False
    return kept


def canonical(board: Board) -> Board:
    """The one board that stands for `board` and all its rotations and reflections."""
    images = np.array(board.cells)[symmetries(board.rules)]
    return Board(board.rules, min(images.tolist()))
