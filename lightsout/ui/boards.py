"""Stages that show one board and keep nothing, for notebooks and editors."""

from collections.abc import Callable, Mapping

from lightsout import Board, SearchTooLarge, Unsolvable, solve
from lightsout.i18n import _
from lightsout.play.attempt import Attempt, BoardMove
from lightsout.ui.components.board import Trim, attempt_board, attempt_tools, board_grid
from lightsout.ui.components.parts import impasse_text, moves_text
from lightsout.ui.runtime.markup import action, tag
from lightsout.ui.runtime.stage import Frame, Stage


class BoardStage(Stage):
    def __init__(self, board: Board, on_press: Callable[[int], object]) -> None:
        super().__init__()
        self.board, self._on_press = board, on_press
        self.marks: Mapping[int, str] = {}

    def _trim(self, cell: int) -> Trim:
        return Trim(mark=self.marks.get(cell))

    def frame(self) -> Frame:
        grid = board_grid(self.board, self._on_press, self._trim, press_locked=True)
        return Frame(tag("div.bare", grid), self.board)


class PlaygroundStage(Stage):
    def __init__(self, board: Board) -> None:
        super().__init__()
        self.load(board)

    def load(self, board: Board) -> None:
        self._attempt = Attempt.begin(board)
        try:
            self._par, self._hints = _("Best: {count}").format(count=solve(board).clicks), True
        except Unsolvable:
            self._par, self._hints = _("Unsolvable"), False
        except SearchTooLarge:
            self._par, self._hints = _("Best: unknown"), False

    def play(self, move: BoardMove) -> None:
        self._attempt = self._attempt.push(move)

    def hint(self) -> None:
        self.play(self._attempt.hint())

    def reset(self) -> None:
        self._attempt = Attempt.begin(self._attempt.start)

    def frame(self) -> Frame:
        attempt = self._attempt
        status = tag(
            "div.stats",
            tag("span.stat", moves_text(attempt.clicks)),
            tag("strong.stat.good", _("Solved!")) if attempt.is_won else None,
            tag("span.stat", (self._hints and impasse_text(attempt.impasse)) or self._par),
        )
        hint = self.hint if self._hints else None
        tools = attempt_tools(attempt, self.play, action(self.reset), hint)
        arena = attempt_board(attempt, self.play)
        return Frame(tag("div.playground", status, arena, tools), attempt.board)
