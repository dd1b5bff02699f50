"""The whole game as a stage: which screen is showing, to whom, and at what address."""

from collections.abc import Mapping
from urllib.parse import urlencode

from lightsout.errors import InputError
from lightsout.formats.settings import Settings
from lightsout.i18n import _
from lightsout.levels import LevelSet, Variant
from lightsout.mesa.account_storage import AccountStorage
from lightsout.mesa.scores import TOTAL_BOARD
from lightsout.mesa.sdk import Score
from lightsout.play.progress import Progress
from lightsout.ui.components.chrome import messages
from lightsout.ui.runtime.markup import Html, tag
from lightsout.ui.runtime.messages import Act, Hello, Hid, Message, Stored, Visit, Woke
from lightsout.ui.runtime.stage import Frame, Stage
from lightsout.ui.screens.routes import LINK_NAMES, SCREENS, open_link
from lightsout.ui.screens.screen import ENDING, Link, Screen
from lightsout.ui.state.races import offer_times
from lightsout.ui.state.session import Session
from lightsout.ui.state.themes import PALETTES, chosen_theme, theme_attributes


class GameStage(Stage):
    def __init__(
        self, sets: Mapping[Variant, LevelSet], settings: Settings, sandbox: bool = False
    ) -> None:
        super().__init__()
        self.session = Session(self.page, self.go, sets, settings, sandbox)
        self._screen: Screen = SCREENS["menu"](self.session)
        self._wanted: Link | None = None
        self._followed: object = None
        self._replaying: Hello | None = None  # one whose unanswered clicks are yet to be made
        self._refusal = ""
        self._in_play = False
        self._told_address: Link | None = None
        self._scored: Progress | None = None
        self._timed: AccountStorage | None = None

    def go(self, name: str, *arguments: object) -> None:
        """Open a screen of `routes.SCREENS`."""
        try:
            self._enter(SCREENS[name](self.session, *arguments))
        except InputError as fault:  # the campaign's files are not read until it is opened
            self.session.notify(str(fault))

    def follow(self, link: Link) -> None:
        """Go to `link`, as soon as the player's save allows."""
        self._wanted, self._followed, self._told_address = link, None, None
        self._replaying = None
        self._follow_link()

    def handle(self, message: Message) -> None:
        session = self.session
        match message:
            case Hello():
                self._greet(message)
            case Act():
                self._wanted = self._replaying = None
            case Visit(link):
                self.follow(link)
            case Stored(key, text):
                session.device.observe(key, text)
                session.sync.notice_other_tab(key)
            case Woke():
                session.sync.refresh()
            case Hid():
                self._screen.hide()
        self._follow_link()
        self._replay()
        self._report()

    def recover(self) -> None:
        self._wanted = self._replaying = None
        self._screen = SCREENS["menu"](self.session)
        self.session.notify(_("Something went wrong on that screen. Your progress is safe."))

    def frame(self) -> Frame:
        screen, session = self._screen, self.session
        dialog, content = screen.dialog(), screen.render()
        body = tag(
            "main.screen",
            Html(content.text) if dialog else content,
            data_key=type(screen).__name__,
            inert=bool(dialog),
            aria_hidden="true" if dialog else None,
        )
        theme = chosen_theme(session)
        game = tag(
            "div.game",
            (body, messages(session), dialog),
            data_muted=session.muted,
            data_ending=bool(dialog) and screen.opened == ENDING,
            **theme_attributes(theme),
        )
        # Made of what a reload keeps, so that a click can outlive the Python that it was sent to.
        scene = f"{session.account.owner} {urlencode(screen.link)} {screen.phase}"
        scene += f" {screen.opened}" if dialog else ""
        return Frame(game, screen.board, PALETTES[theme], scene)

    def _enter(self, screen: Screen) -> None:
        self._screen.leave()
        self.session.leave_screen()
        self._screen = screen
        screen.resume()

    def _greet(self, hello: Hello) -> None:
        session = self.session
        before, is_first = session.account, not session.is_connected
        if before.kind == "member" and before.owner != hello.account.owner:
            self.go("menu")
            self._wanted = self._replaying = None
        session.connect(hello)
        self._told_address = self._scored = None
        self._screen.resume()
        if is_first:
            session.mesa.report("loadingEnd")
        if hello.unanswered:
            self.follow(hello.unanswered_at)
            self._replaying = hello
        elif is_first and not self._wanted and hello.link.keys() & LINK_NAMES:
            self.follow(hello.link)

    def _follow_link(self) -> None:
        """Until the player acts, the link is followed again whenever more of their save arrives.

        A slow read or a late sign-in may yet unlock its level, or bring the half-played board.
        """
        session = self.session
        loaded = session.knows_progress, session.storage.is_loading
        known = (session.account, session.is_unlocked, loaded)
        if self._wanted is None or not session.is_connected or known == self._followed:
            return
        try:
            self._enter(open_link(session, self._wanted))
            self._refusal = ""
        except InputError as refusal:
            self.go("menu")
            if not session.knows_progress:
                return
            self._refusal = str(refusal)
            session.notify(self._refusal)
        self._followed = known

    def _replay(self) -> None:
        """The clicks wait until their board is back: on a fresh one, they would replace it."""
        if not (hello := self._replaying) or self.session.storage.is_loading:
            return
        if hello.unanswered[0].scene in (None, self.frame().scene):
            self._wanted = self._replaying = None
            for act in hello.unanswered:
                self.frame().perform(act)
            if hello.link != hello.unanswered_at:  # the player has gone elsewhere since
                self.follow(hello.link)

    def _report(self) -> None:
        """Tell the address bar and the portal what has changed."""
        session, screen = self.session, self._screen
        self._tell_address()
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

    def _tell_address(self) -> None:
        screen = self._screen
        if self._wanted is not None and (self._refusal or self._followed is None):
            return  # the link may yet open, so it stays in the address bar
        dialog = screen.opened if screen.opened and screen.dialog() else ""
        address = {**screen.link, "tab": screen.tab, "dialog": dialog}
        if address != self._told_address:
            self._told_address = address
            depth = screen.depth + (dialog not in ("", ENDING))
            self.page.tell("setLink", {n: address.get(n) or None for n in LINK_NAMES}, depth)
