"""The widgets that notebooks use. Each hosts a stage, with an ipycanvas set into its HTML.

No widget is made after start-up, however long someone plays.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, Generic, TypeVar

import anywidget
import numpy as np
import traitlets
from ipycanvas import Canvas, hold_canvas

from lightsout.board import Board
from lightsout.formats.pack_file import read_classic
from lightsout.formats.settings import Settings
from lightsout.layout import Place
from lightsout.mesa.sdk import sdk_source
from lightsout.packs import Pack
from lightsout.ui.boards import BoardStage, PlaygroundStage
from lightsout.ui.game import GameStage
from lightsout.ui.hosts import assets
from lightsout.ui.runtime.lamps import Lamps
from lightsout.ui.runtime.stage import Stage, Update
from lightsout.ui.screens.routes import LINK_NAMES
from lightsout.ui.state.session import PackLibrary

S = TypeVar("S", bound=Stage)

SIDE = 960  # pixels: sharp on a phone, and a whole number to a cell at 4, 5 and 6 across


class StageWidget(anywidget.AnyWidget, Generic[S]):
    _esm = assets.script("widget")
    _css = assets.styles()

    canvas_id = traitlets.Unicode().tag(sync=True)
    sdk_source = traitlets.Unicode().tag(sync=True)  # empty for a widget that saves nothing

    def __init__(self, stage: S, sdk_source: str = "") -> None:
        self.stage, self._canvas = stage, Canvas(width=SIDE, height=SIDE)
        self._painted: Sequence[int] = ()
        super().__init__(canvas_id=self._canvas.model_id, sdk_source=sdk_source)
        self.on_msg(lambda _widget, content, _buffers: self._show(stage.receive(content)))

    def refresh(self) -> None:
        """Show the present state, after changing it from Python."""
        self._show(self.stage.update())

    def _show(self, update: Update | None) -> None:
        """No update comes before a page's hello, when drawing would break the canvas for good."""
        if update:
            if self.stage.lamps and update["lights"]:
                self._paint(self.stage.lamps, update["lights"], is_new=bool(update["lamps"]))
            self.send(update)

    def _paint(self, lamps: Lamps, lights: Sequence[int], *, is_new: bool) -> None:
        """Repaint the cells that have changed, in one command.

        That command carries its own colours. The canvas runs batches of commands interleaved when
        they queue up, so a colour set by one batch could otherwise end up in the next.
        """
        changed = [
            _placed(lamps, cell, value)
            for cell, value in enumerate(lights)
            if is_new or self._painted[cell] != value
        ]
        self._painted = lights
        if is_new:
            changed.insert(0, _wipe(lamps.palette.panel))
            # A new page does not know which canvas the commands are meant for.
            self._canvas._canvas_manager._current_canvas = None
        if changed:
            points, sizes, colours = map(b"".join, zip(*changed, strict=True))
            with hold_canvas():
                self._canvas.fill_styled_polygons(
                    np.frombuffer(points, np.float32),
                    np.frombuffer(colours, np.uint8),
                    points_per_polygon=np.frombuffer(sizes, np.int32),
                )

    def close(self) -> None:
        self.stage.page.cancel_all()
        self._canvas.close()
        super().close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Game(StageWidget[GameStage]):
    """Lights Out, on the shipped levels unless `sets` gives others.

    A pack among `sets`, under any key, joins the built packs or stands in for its own file.
    `level` is the id of a level to open at once. In a `sandbox` everything is unlocked, and nothing
    is read from the player's save or written to it. Under Voilà, a game that `fills_page` takes
    over the page and its address.
    """

    link_names = traitlets.List(traitlets.Unicode()).tag(sync=True)  # none unless it fills the page

    def __init__(
        self,
        sets: Mapping[Any, Pack] | None = None,
        *,
        level: str | None = None,
        sandbox: bool = False,
        fills_page: bool = False,
    ) -> None:
        settings = Settings.from_environment()
        super().__init__(GameStage({}, settings, sandbox), "" if sandbox else sdk_source())
        self.link_names = list(LINK_NAMES) if fills_page else []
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


def _wipe(colour: str) -> tuple[bytes, bytes, bytes]:
    """Covers the last board, whose cells may have lain elsewhere."""
    corners = np.array([0, 1, 1 + 1j, 1j], np.complex64) * np.float32(SIDE)
    return corners.tobytes(), np.int32(len(corners)).tobytes(), bytes.fromhex(colour[1:])


@lru_cache(maxsize=256)
def _placed(lamps: Lamps, cell: int, value: int) -> tuple[bytes, bytes, bytes]:
    """A lamp's corners in pixels, their counts and its colours, as bytes, which join quickly."""
    polygons, colours = zip(*lamps.layers(cell, value), strict=True)
    points = (np.concatenate(polygons) + complex(*lamps.layout.centres[cell])) * SIDE / lamps.span
    counts = np.array([len(polygon) for polygon in polygons], np.int32)
    return points.astype(np.complex64).tobytes(), counts.tobytes(), bytes(chain(*colours))
