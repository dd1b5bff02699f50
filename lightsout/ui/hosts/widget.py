"""Hosts a stage in one Jupyter widget, with an ipycanvas set into its HTML.

No widget is made after start-up, however long someone plays.
"""

from typing import Generic, TypeVar

import anywidget
import traitlets

from lightsout.ui.hosts import assets
from lightsout.ui.hosts.painter import Painter
from lightsout.ui.runtime.stage import Stage, Update

S = TypeVar("S", bound=Stage)


class StageWidget(anywidget.AnyWidget, Generic[S]):
    _esm = assets.script("widget")
    _css = assets.styles()

    canvas_id = traitlets.Unicode().tag(sync=True)
    sdk_source = traitlets.Unicode().tag(sync=True)  # empty for a widget that saves nothing

    def __init__(self, stage: S, sdk_source: str = "") -> None:
        self.stage, self._painter = stage, Painter()
        super().__init__(canvas_id=self._painter.canvas.model_id, sdk_source=sdk_source)
        self.on_msg(lambda _widget, content, _buffers: self._show(stage.receive(content)))

    def refresh(self) -> None:
        """Show the present state, after changing it from Python."""
        self._show(self.stage.update())

    def _show(self, update: Update | None) -> None:
        """No update comes before a page's hello, when drawing would break the canvas for good."""
        if not update:
            return
        if update.is_first:
            self._painter.forget()
        if board := update.frame.board:
            self._painter.paint(board.picture(), update.frame.palette)
        self.send(update.message)

    def close(self) -> None:
        self.stage.page.cancel_all()
        self._painter.canvas.close()
        super().close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
