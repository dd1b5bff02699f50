"""A bare board for notebooks and editors."""

from collections.abc import Callable, Mapping

from lightsout.board import Board
from lightsout.rules import Cell
from lightsout.ui.components.parts import board_grid
from lightsout.ui.runtime.markup import tag
from lightsout.ui.runtime.stage import Frame, Stage


class BoardView(Stage):
    """Shows a board, and reports each click as (row, column), on locked cells too."""

    def __init__(self, board: Board, on_press: Callable[[Cell], object]) -> None:
        self.board, self._on_press = board, on_press
        self._marks: Mapping[Cell, str] = {}
        super().__init__()

    def show(self, board: Board, marks: Mapping[Cell, str] | None = None) -> None:
        """`marks` writes a short text on some cells, such as a solution's press counts."""
        self.board, self._marks = board, marks or {}
        self.refresh()

    def frame(self) -> Frame:
        grid = board_grid(self.board, self._on_press, marks=self._marks, press_locked=True)
        return Frame(tag("div.bare", grid), self.board)
