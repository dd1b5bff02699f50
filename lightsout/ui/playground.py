"""Any board under any rules, to play in a notebook."""

from lightsout.board import Board
from lightsout.errors import SearchTooLarge
from lightsout.i18n import _
from lightsout.play.attempt import Attempt
from lightsout.solver import Unsolvable, solve
from lightsout.ui.markup import tag
from lightsout.ui.stage import Frame, Stage
from lightsout.ui.table import Table


class Playground(Stage):
    """The game's board and tools. Nothing is scored or saved."""

    def __init__(self, board: Board) -> None:
        super().__init__()
        self.load(board)

    def load(self, board: Board) -> None:
        self._table = Table(Attempt.begin(board))
        try:
            self._par, self._hints = _("Best: {count}").format(count=solve(board).clicks), True
        except Unsolvable:
            self._par, self._hints = _("Unsolvable"), False
        except SearchTooLarge:
            self._par, self._hints = _("Best: unknown"), False
        self.refresh()

    def frame(self) -> Frame:
        attempt = self._table.attempt
        status = tag(
            "div.stats",
            tag("span.stat", _("Moves: {count}").format(count=attempt.clicks)),
            tag("strong.stat.good", _("Solved!")) if attempt.is_won else None,
            tag("span.stat", self._par),
        )
        tools = self._table.tools(hints=self._hints)
        return Frame(tag("div.playground", status, self._table.board(), tools), attempt.board)
