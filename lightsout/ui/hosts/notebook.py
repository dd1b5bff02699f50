"""The widgets that notebooks use."""

from collections.abc import Callable, Mapping
from typing import Any

from lightsout.board import Board
from lightsout.formats.level_file import read_classic
from lightsout.formats.settings import Settings
from lightsout.layout import Place
from lightsout.mesa.sdk import sdk_source
from lightsout.packs import Pack
from lightsout.ui.boards import BoardStage, PlaygroundStage
from lightsout.ui.game import GameStage
from lightsout.ui.hosts.widget import StageWidget
from lightsout.ui.state.packs import PackLibrary


class Game(StageWidget[GameStage]):
    """Lights Out, on the shipped levels unless `sets` gives others.

    A pack among `sets`, under any key, joins the built packs or stands in for its own file.
    `level` is the id of a level to open at once. In a `sandbox` everything is unlocked, and nothing
    is read from the player's save or written to it.
    """

    def __init__(
        self,
        sets: Mapping[Any, Pack] | None = None,
        *,
        level: str | None = None,
        sandbox: bool = False,
    ) -> None:
        settings = Settings.from_environment()
        super().__init__(GameStage({}, settings, sandbox), "" if sandbox else sdk_source())
        self._use(sets or {})
        if level:
            self.stage.follow({"level": level})

    def _use(self, sets: Mapping[Any, Pack]) -> None:
        session = self.stage.session
        classic = {s.variant: s for s in sets.values() if s.variant}
        session.sets = classic or session.sets or read_classic(session.levels_folder)
        drafts = (found for found in sets.values() if not found.variant)
        session.packs = PackLibrary(session.levels_folder, drafts)

    def load(self, sets: Mapping[Any, Pack], level: str | None = None) -> None:
        """Swap in other levels, as after retuning them."""
        self._use(sets)
        self.stage.follow({"level": level} if level else {})
        self.refresh()


class BoardView(StageWidget[BoardStage]):
    """Shows a board, and reports each click as (row, column), on locked cells too."""

    def __init__(self, board: Board, on_press: Callable[[Place], object]) -> None:
        stage = BoardStage(board, lambda cell: on_press(self.board.rules.layout.places[cell]))
        super().__init__(stage)

    @property
    def board(self) -> Board:
        return self.stage.board

    @board.setter
    def board(self, board: Board) -> None:
        self.stage.board = board

    def show(self, board: Board, marks: Mapping[Place, str] | None = None) -> None:
        """Show another board. `marks` writes a short text on some cells, such as press counts."""
        written = (marks or {}).get
        self.stage.board = board
        self.stage.marks = {n: written(at, "") for n, at in enumerate(board.rules.layout.places)}
        self.refresh()


class Playground(StageWidget[PlaygroundStage]):
    """Any board under any rules, with the game's tools. Nothing is scored or saved."""

    def __init__(self, board: Board) -> None:
        super().__init__(PlaygroundStage(board))

    def load(self, board: Board) -> None:
        """Start again on another board."""
        self.stage.load(board)
        self.refresh()
