"""Turns a page's messages into frames for it. A host carries both, and draws the board.

A click travels as the key of an action. The stage runs it and answers with the whole screen, which
the page patches in.
"""

import json
import logging
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, TypeAlias

import msgspec

from lightsout.board import Board
from lightsout.i18n import ENGLISH, _, direction, language, speaking
from lightsout.mesa.page import Page
from lightsout.ui.runtime.lamps import Lamps, Palette
from lightsout.ui.runtime.markup import Html, reused, tag
from lightsout.ui.runtime.messages import Act, Envelope, Hello, Message, Reply

# For the page. Its `html` is None unless that has changed, and so are its `lamps`, which otherwise
# mean that the whole board must be drawn anew.
Update: TypeAlias = dict[str, Any]

_MAX_CLIENTS = 16


@dataclass(frozen=True)
class Frame:
    """`scene` names what the player takes themselves to be looking at: whose game, which screen,
    dialog and board. A click counts only in the scene in which it began.
    """

    html: Html
    board: Board | None = None
    palette: Palette = Palette()  # noqa: RUF009
    scene: str = ""
    is_ready: bool = True  # if not, the page keeps what it shows

    def perform(self, act: Act) -> None:
        does = self.html.actions.get(act.key)
        if does and act.scene in (None, self.scene):
            does.run(*([act.text] if does.takes_text else []))

    @property
    def lamps(self) -> Lamps | None:
        return Lamps.of(self.board, self.palette) if self.board else None

    @property
    def markup(self) -> str:
        spoken = {"lang": language(), "dir": direction()}
        return tag("div.stage", self.html, _banner(), data_scene=self.scene, **spoken).text


@reused
def _banner() -> Html:
    """It is always there, because by the time it is needed Python is out of reach."""
    return tag(
        "div.banner",
        tag("span.when-lost", _("Connection lost. Reconnecting…")),
        tag("span.when-idle", _("Paused. Tap or press a key to go on.")),
        tag("span.when-won", _("Solved!")),
        role="alert",
    )


class Stage(ABC):
    def __init__(self) -> None:
        self.page = Page()
        self._received: dict[str, int] = {}
        self._handling = False
        self._shown, self._markup = Frame(Html()), ""
        self.lamps: Lamps | None = None  # those that the page was last sent

    @abstractmethod
    def frame(self) -> Frame:
        """The present state, as the player should see it."""

    @property
    def language(self) -> str:
        return ENGLISH

    def act(self, act: Act) -> None:
        """Judge a click by the frame that the page was last sent."""
        self._shown.perform(act)

    def handle(self, message: Message) -> None:  # noqa: B027
        """Subclasses see every message here, after the stage has done its part."""

    def recover(self) -> None:  # noqa: B027
        """After a fault of ours, subclasses go to a state that can be shown."""

    def receive(self, content: object) -> Update | None:
        """Act on one message of a page's, and answer it. Junk gets no answer."""
        try:
            # A browser can send half of a character, in a name say, which we could not send back.
            mended = json.dumps(content, ensure_ascii=False).encode(errors="replace")
            envelope = msgspec.json.decode(mended, type=Envelope)
        except (msgspec.DecodeError, RecursionError):
            return None
        # A repeat is dropped; so is a message after a gap, which the page will send again in order.
        if envelope.number == self._received.get(envelope.client, 0) + 1:
            self._received.pop(envelope.client, None)
            self._received[envelope.client] = envelope.number
            if len(self._received) > _MAX_CLIENTS:
                del self._received[next(iter(self._received))]
            self._handling = True
            try:
                with speaking(self.language):
                    self._dispatch(envelope.body)
            except Exception:
                self._fail()
            finally:
                self._handling = False
        return self.update()

    def update(self) -> Update | None:
        """What brings the page up to date. None before any page, or in the middle of a message."""
        if self._handling or not self._received:
            return None
        with speaking(self.language):
            try:
                frame = self.frame()
            except Exception:
                self._fail()
                frame = self.frame()
            markup = frame.markup if frame.is_ready else self._markup
        lamps = frame.lamps or self.lamps
        update = {
            "received": dict(self._received),
            "calls": self.page.take_calls(),
            "html": None if markup == self._markup else markup,
            "lamps": lamps.for_page() if lamps and lamps != self.lamps else None,
            "lights": frame.board and frame.board.cells,
        }
        self._shown, self._markup, self.lamps = frame, markup, lamps
        return update

    def _fail(self) -> None:
        logging.getLogger(__name__).exception("%s met a fault", type(self).__name__)
        with speaking(self.language):
            self.recover()

    def _dispatch(self, body: object) -> None:
        try:
            message: Message = msgspec.convert(body, Message)
        except msgspec.ValidationError:
            return
        match message:
            case Hello():
                self.page.cancel_all()
                self._markup, self.lamps = "", None
            case Act():
                self.act(message)
            case Reply(call_id, result):
                self.page.answer(call_id, result)
        self.handle(message)
