"""Any board under any rules, to play in a notebook."""

from lightsout.board import Board
from lightsout.errors import SearchTooLarge
from lightsout.i18n import _
from lightsout.play.attempt import Attempt
from lightsout.solver import Unsolvable, solve
from lightsout.ui.components.board_controls import BoardControls
from lightsout.ui.runtime.markup import tag
from lightsout.ui.runtime.stage import Frame, Stage


class Playground(Stage):
    """The game's board and tools. Nothing is scored or saved."""

    def __init__(self, board: Board) -> None:
        super().__init__()
        self.load(board)

    def load(self, board: Board) -> None:
        self._controls = BoardControls(Attempt.begin(board))
        try:
            self._par, self._hints = _("Best: {count}").format(count=solve(board).clicks), True
        except Unsolvable:
            self._par, self._hints = _("Unsolvable"), False
        except SearchTooLarge:
            self._par, self._hints = _("Best: unknown"), False
        self.refresh()

    def frame(self) -> Frame:
        attempt = self._controls.attempt
        status = tag(
            "div.stats",
            tag("span.stat", _("Moves: {count}").format(count=attempt.clicks)),
            tag("strong.stat.good", _("Solved!")) if attempt.is_won else None,
            tag("span.stat", self._par),
        )
        tools = self._controls.tools(hints=self._hints)
        return Frame(tag("div.playground", status, self._controls.board(), tools), attempt.board)
