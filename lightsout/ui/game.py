"""The whole game as one widget."""

from collections.abc import Mapping
from pathlib import Path

from lightsout.errors import InputError
from lightsout.formats.level_file import read_classic
from lightsout.formats.settings import Settings
from lightsout.i18n import _
from lightsout.levels import LevelSet, Variant
from lightsout.mesa.account_storage import AccountStorage
from lightsout.mesa.scores import TOTAL_BOARD
from lightsout.mesa.sdk import Score, sdk_source
from lightsout.play.progress import Progress
from lightsout.ui.runtime.markup import Html, tag
from lightsout.ui.runtime.messages import Act, Hello, Message, Replay, Stored, Woke
from lightsout.ui.runtime.stage import Frame, Stage
from lightsout.ui.screens.routes import LINKS, SCREENS, open_link
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.races import offer_times
from lightsout.ui.state.session import Session
from lightsout.ui.state.themes import PALETTES, chosen_theme, theme_attributes


class Game(Stage):
    """Lights Out, on the shipped levels unless `sets` gives others.

    `level` is the id of a level to open at once. In a `sandbox` everything is unlocked, and nothing
    is read from the player's save or written to it.
    """

    def __init__(
        self,
        sets: Mapping[Variant, LevelSet] | None = None,
        *,
        level: str | None = None,
        sandbox: bool = False,
    ) -> None:
        settings = Settings.from_environment()
        sets = sets or read_classic(Path(settings.levels) if settings.levels else None)
        super().__init__("" if sandbox else sdk_source())
        self._session = Session(self.page, self._go, sets, settings, sandbox)
        self._screen: Screen = SCREENS["menu"](self._session)
        self._wanted: Link | None = {"level": level} if level else None
        self._followed: object = None
        self._refusal = ""
        self._greeted = self._in_play = False
        self._link: Link | None = None
        self._scored: Progress | None = None
        self._timed: AccountStorage | None = None
        self._unanswered: Replay | None = None

    def load(self, sets: Mapping[Variant, LevelSet], level: str | None = None) -> None:
        """Swap in other levels, as after retuning them."""
        self._session.sets = sets
        self._go("menu")
        self._wanted, self._followed = {"level": level} if level else None, None
        self._follow_link()
        self.refresh()

    def handle(self, message: Message) -> None:
        session = self._session
        match message:
            case Hello():
                self._greet(message)
            case Act():
                self._wanted = self._unanswered = None
            case Replay():
                self._unanswered = message
            case Stored(key, text):
                session.device.observe(key, text)
                session.sync.notice_other_tab(key)
            case Woke():
                session.sync.refresh()
        self._follow_link()
        self._replay()
        self._report()

    def recover(self) -> None:
        self._wanted = self._unanswered = None
        self._screen = SCREENS["menu"](self._session)
        self._session.notify(_("Something went wrong on that screen. Your progress is safe."))

    def frame(self) -> Frame:
        screen, session = self._screen, self._session
        dialog, content = screen.dialog(), screen.render()
        body = tag(
            "main.screen",
            Html(content.text) if dialog else content,
            data_key=type(screen).__name__,
            inert=bool(dialog),
            aria_hidden="true" if dialog else None,
        )
        theme = chosen_theme(session)
        parts = body, session.messages(), dialog
        game = tag("div.game", parts, data_muted=session.muted, **theme_attributes(theme))
        return Frame(game, screen.board, PALETTES[theme])

    def _go(self, name: str, *arguments: object) -> None:
        try:
            self._enter(SCREENS[name](self._session, *arguments))
        except InputError as fault:  # the campaign's files are not read until it is opened
            self._session.notify(str(fault))

    def _enter(self, screen: Screen) -> None:
        self._screen.leave()
        self._screen = screen
        screen.resume()

    def _greet(self, hello: Hello) -> None:
        session, before = self._session, self._session.account
        if before.kind == "member" and before.owner != hello.account.owner:
            self._go("menu")
            self._wanted = None
        session.connect(hello)
        self._link = self._scored = None
        self._screen.resume()
        if not self._greeted:
            self._greeted = True
            self._wanted = self._wanted or hello.link
            session.mesa.report("loadingEnd")

    def _follow_link(self) -> None:
        """Until the player acts, the link is followed again whenever more of their save arrives.

        A slow read or a late sign-in may yet unlock its level, or bring the half-played board.
        """
        session = self._session
        known = (session.account, session.is_unlocked, session.storage.is_loading)
        if not self._wanted or not self._greeted or known == self._followed:
            return
        try:
            if screen := open_link(session, self._wanted):
                self._enter(screen)
                session.withdraw(self._refusal)
        except InputError as refusal:
            if session.sync.status == "saving":
                return
            self._refusal = str(refusal)
            session.notify(self._refusal)
        self._followed = known

    def _replay(self) -> None:
        """Wait until their player's board is back: on any other, the clicks would replace it."""
        session, clicks = self._session, self._unanswered
        if (
            not clicks
            or clicks.account.owner != session.account.owner
            or session.storage.is_loading
        ):
            return
        if LINKS.keys() & (self._wanted or {}) and not self._screen.link:
            return
        self._wanted = self._unanswered = None
        for key in clicks.keys:
            if run := self.frame().html.actions.get(key):
                run()

    def _report(self) -> None:
        """Tell the address bar and the portal what has changed."""
        session, screen = self._session, self._screen
        if screen.link != self._link and not self._wanted:
            self._link = screen.link
            self.page.tell("setLink", {name: screen.link.get(name) for name in LINKS})
        if screen.in_play != self._in_play:
            self._in_play = screen.in_play
            session.mesa.report("gameplayStart" if screen.in_play else "gameplayStop")
        if session.storage is not self._timed and not session.storage.is_loading:
            self._timed = session.storage
            offer_times(session)
        if session.progress is not self._scored:
            self._scored = session.progress
            total = session.progress.total_score
            session.scores.offer({TOTAL_BOARD: Score(total, f"{total:,}")} if total else {})
