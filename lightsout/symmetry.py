"""Rotations and reflections, under which two boards are the same puzzle."""

from functools import lru_cache

from lightsout.board import Board
from lightsout.rules import Rules


@lru_cache(maxsize=64)
def symmetries(rules: Rules) -> list[list[int]]:
    """Each turn or flip that keeps presses, holes and goal, as cell numbers; the identity first."""
    wanted, effects = rules.goal or (0,) * rules.cell_count, rules.effects
    marks = [(state, cell in rules.hole_cells) for cell, state in enumerate(wanted)]

    def keeps(order: tuple[int, ...]) -> bool:
        return [marks[cell] for cell in order] == marks and all(
            effects[source] == tuple(sorted(order[light] for light in lights))
            for source, lights in zip(order, effects, strict=True)
        )

    return [list(order) for order in rules.layout.symmetries if keeps(order)]


def canonical(board: Board) -> Board:
    """The one board that stands for `board` and all its rotations and reflections."""
    images = ([board.cells[cell] for cell in order] for order in symmetries(board.rules))
    return Board(board.rules, tuple(min(images)))
