"""The one widget behind every screen: HTML from Python, with the ipycanvas board set into it.

A click travels as the key of an action. Python runs it and answers with the whole screen, which
the page patches in. No widget is made after start-up, however long someone plays.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import anywidget
import msgspec
import traitlets

from lightsout.board import Board
from lightsout.i18n import _
from lightsout.mesa.page import Page
from lightsout.ui.hosts.painter import Painter, Palette
from lightsout.ui.runtime.markup import Html, tag
from lightsout.ui.runtime.messages import Act, Envelope, Hello, Message, Reply

_HERE = Path(__file__).parent
_MAX_CLIENTS = 16


def _bundle(folder: str) -> str:
    """anywidget takes one script and one style sheet, so our modules are joined, less imports."""
    texts = (path.read_text(encoding="utf-8") for path in sorted((_HERE / folder).glob("*.*s")))
    return re.sub(r'^import .* from "\./.*";$', "", "\n".join(texts), flags=re.MULTILINE)


@dataclass(frozen=True)
class Frame:
    html: Html
    board: Board | None = None
    palette: Palette = Palette()  # noqa: RUF009


class Stage(anywidget.AnyWidget):
    _esm = _bundle("scripts")
    _css = _bundle("../styles")

    canvas_id = traitlets.Unicode().tag(sync=True)
    sdk_source = traitlets.Unicode().tag(sync=True)  # empty for a widget that saves nothing

    def __init__(self, sdk_source: str = "") -> None:
        self.page = Page()
        self._painter = Painter()
        self._html = Html()
        self._received: dict[str, int] = {}
        self._handling = False
        super().__init__(canvas_id=self._painter.canvas.model_id, sdk_source=sdk_source)
        self.on_msg(self._receive)

    def frame(self) -> Frame:
        raise NotImplementedError

    def handle(self, message: Message) -> None:
        """Subclasses see every message here, after the stage has done its part."""

    def recover(self) -> None:
        """After a fault of ours, subclasses go to a state that can be shown."""

    def refresh(self) -> None:
        """Show the present state. Drawing before a page has said hello would break the canvas."""
        if self._handling or not self._received:
            return
        try:
            frame = self.frame()
        except Exception:
            self._fail()
            frame = self.frame()
        lamps = self._painter.paint(frame.board, frame.palette) if frame.board else None
        html = tag("div.stage", frame.html, self._connection_banner())
        changed, self._html = html.text != self._html.text, html
        self.send(
            {
                "received": dict(self._received),
                "calls": self.page.take_calls(),
                "html": html.text if changed else None,
                "lamps": lamps,
            }
        )

    def close(self) -> None:
        self.page.cancel_all()
        self._painter.canvas.close()
        super().close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def _receive(self, _widget: object, content: object, _buffers: object) -> None:
        try:
            # A browser can send half of a character, in a name say, which we could not send back.
            mended = json.dumps(content, ensure_ascii=False).encode(errors="replace")
            envelope = msgspec.json.decode(mended, type=Envelope)
        except (msgspec.DecodeError, RecursionError):
            return
        # A repeat is dropped; so is a message after a gap, which the page will send again in order.
        is_next = envelope.number == self._received.get(envelope.client, 0) + 1
        self._handling = True
        try:
            if is_next:
                self._received.pop(envelope.client, None)
                self._received[envelope.client] = envelope.number
                if len(self._received) > _MAX_CLIENTS:
                    del self._received[next(iter(self._received))]
                self._dispatch(envelope.body)
        except Exception:
            self._fail()
        finally:
            self._handling = False
        self.refresh()

    def _fail(self) -> None:
        self.log.exception("%r met a fault", self)
        self.recover()

    def _dispatch(self, body: object) -> None:
        try:
            message: Message = msgspec.convert(body, Message)
        except msgspec.ValidationError:
            return
        match message:
            case Hello():
                self.page.cancel_all()
                self._painter.forget()
                self._html = Html()
            case Act(key) if key in self._html.actions:
                self._html.actions[key]()
            case Reply(call_id, result):
                self.page.answer(call_id, result)
        self.handle(message)

    @staticmethod
    def _connection_banner() -> Html:
        """Always sent, because by the time it is needed Python is out of reach."""
        return tag(
            "div.banner",
            tag("span.when-lost", _("Connection lost. Reconnecting…")),
            tag("span.when-idle", _("Paused. Tap or press a key to go on.")),
            role="alert",
        )
