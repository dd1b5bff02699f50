"""The whole game as a stage: which screen is showing, to whom, and at what address."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from urllib.parse import urlencode

from lightsout.errors import InputError
from lightsout.formats.settings import Settings
from lightsout.i18n import _, speaking
from lightsout.mesa.storage import AccountStorage
from lightsout.packs import Pack, Variant
from lightsout.ui.ahead import link_ahead, packed, scene_ahead
from lightsout.ui.components.icons import icon
from lightsout.ui.modes.race import offer_times
from lightsout.ui.runtime.lamps import theme_attributes
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.runtime.messages import Act, Freed, Hello, Hid, Idle, Message, Stored, Visit, Woke
from lightsout.ui.runtime.stage import Frame, Stage
from lightsout.ui.screens.menu import MenuScreen
from lightsout.ui.screens.routes import LINK_NAMES, open_link
from lightsout.ui.screens.screen import ENDING, Link, Screen
from lightsout.ui.state.session import Session

_MAX_HELD = 200
_HANDOVER = " handover "
_CLASS_NAME = re.compile(r"\b_?[A-Z]\w*(\.|(?=\())")  # in the key of an action


@dataclass
class _Wish:
    """A link to open. Until the player acts, it is tried again whenever more of their save arrives.

    A slow read or a late sign-in may yet unlock its level.
    """

    link: Link
    settled_for: object = None  # what was known of the player when it last opened or was refused
    is_granted: bool = False


class GameStage(Stage):
    def __init__(
        self, sets: Mapping[Variant, Pack], settings: Settings, sandbox: bool = False
    ) -> None:
        super().__init__()
        self.session = Session(self.page, self._visit, self._enter, sets, settings, sandbox)
        self._screen: Screen = MenuScreen(self.session)
        self._wish: _Wish | None = None
        self._arrival: Hello | None = None  # of a player whose save is still being read
        self._held: list[Act] = []  # their clicks meanwhile
        self._is_hidden = self._has_begun = self._in_play = False
        self._told_address: Link | None = None
        self._timed: AccountStorage | None = None
        self._true_scenes: dict[str, str] = {}  # by the scene of a screen that was rendered ahead
        self._scene_ahead = ""  # that of the last click, while its screen is still open

    @property
    def language(self) -> str:
        return self.session.language.spoken

    def _visit(self, link: Link) -> None:
        self._enter(open_link(self.session, link))

    def follow(self, link: Link) -> None:
        """Go to `link`, as soon as the player's save allows."""
        self._wish, self._told_address = _Wish(link), None
        self._follow_link()

    def act(self, act: Act) -> None:
        if self._arrival:
            # On the first screen, which has no scene, the player may change their mind.
            self._held = [*(held for held in self._held[:_MAX_HELD] if held.scene), act]
        else:
            self._wish = None
            if link_ahead(act.scene) is None:
                super().act(act)
            else:
                self._perform([act])

    def handle(self, message: Message) -> None:
        session = self.session
        match message:
            case Hello():
                self._greet(message)
            case Visit(link):
                self.follow(link)
            case Stored(key, text):
                session.device.observe(key, text)
                session.sync.notice_other_tab(key)
            case Freed():
                session.device.durable = True
            case Woke():
                self._is_hidden = False
                session.sync.refresh()
            case Hid():
                self._is_hidden = True
                self._screen.hide()
            case Idle():
                self.page.tell("keepAhead", self.screens_ahead())
        session.settle()
        with speaking(self.language):  # which this message may have changed
            if self._arrival and not session.is_loading:
                self._begin(self._arrival)
            self._follow_link()
            if not self._arrival:
                self._catch_up(message)
            self._report()

    def recover(self) -> None:
        self._wish = self._arrival = None
        self._has_begun = True
        with suppress(Exception):  # the screen is at fault already
            self._screen.leave()
        self._screen = MenuScreen(self.session)
        self.session.notify(
            lambda: _("Something went wrong on that screen. Your progress is safe.")
        )

    def frame(self) -> Frame:
        screen, session = self._screen, self.session
        dialog, content, palette = screen.dialog(), screen.render(), session.palette
        body = tag(
            "main.screen",
            Html(content.text) if dialog else content,
            data_key=type(screen).__name__,
            inert=bool(dialog),
            aria_hidden="true" if dialog else None,
        )
        overlay = dialog and tag("div.overlay", dialog, data_key=screen.opened)
        game = tag(
            "div.game",
            (body, _messages(session), overlay),
            data_stamp=screen.stamp or None,
            data_muted=session.muted,
            data_ending=bool(dialog) and screen.opened == ENDING,
            data_lights=palette.shape,
            **theme_attributes(session.theme),
        )
        # Made of what a reload keeps, so that a click can outlive the Python that it was sent to.
        scene = f"{session.account.owner} {urlencode(screen.link)} {screen.phase}"
        scene += f" {screen.opened}" if dialog else ""
        # A press on this tab's board must not hit another tab's. After a reload a stamp sees to it.
        scene += f"{_HANDOVER}{screen.handovers}" if screen.handovers else ""
        return Frame(game, screen.board, palette, scene, self._has_begun)

    def screens_ahead(self, *, only_likely: bool = True) -> str:
        """What this player would see next time. It is played out by a double, who saves nothing."""
        own = self.session
        if own.settings.playtest or own.settings.record:
            return ""  # a log must have the true time of each press
        double = GameStage(own.sets, own.settings)
        double.session.stand_in_for(own)
        outlooks = ("likely",) if only_likely else ("likely", "possible")
        return packed(lambda link: double._stop(link, outlooks))

    def _stop(self, link: Link, outlooks: tuple[str, ...]) -> tuple[Frame, int, dict[str, Link]]:
        self._enter(screen := open_link(self.session, link))
        frame, depth, opened, leads = self.frame(), self._depth(), screen.opened, {}
        for key, does in frame.html.actions.items():
            if does.outlook in outlooks:
                does.run()
                leads[key] = self._address()
                self._screen = screen
                screen.open(opened)
        return frame, depth, leads

    def _placed(self, act: Act) -> Act:
        """Go to where a click was made on a screen rendered ahead, and give it that true scene."""
        if not act.scene or (link := link_ahead(act.scene)) is None:
            return act
        if act.scene != self._scene_ahead:
            self.follow(link)
            self._scene_ahead, frame = act.scene, self.frame()
            if act.scene == scene_ahead(self._address(), frame):
                self._true_scenes[act.scene] = frame.scene
        return Act(act.key, self._true_scenes.get(act.scene, act.scene), act.text)

    def _enter(self, screen: Screen) -> None:
        self._scene_ahead = ""
        self._screen.leave()
        self.session.leave_screen()
        self._screen = screen
        screen.resume()
        if self._is_hidden:
            screen.hide()
        screen.catch_up()  # it may have waited behind a review

    def _catch_up(self, message: Message) -> None:
        """Follow the storage. A question that has lapsed is closed, so it never returns unasked."""
        if not isinstance(message, Act):
            self._screen.catch_up()
        if self._screen.opened and not self._screen.has_dialog:
            self._screen.close()

    def _greet(self, hello: Hello) -> None:
        session = self.session
        before, is_first = session.account, not session.is_connected
        is_another = session.is_another(hello)
        wanted = self._wish.link if self._wish else None
        if is_first:
            session.mesa.report("loadingEnd")
            if not wanted and hello.link.keys() & LINK_NAMES:
                wanted = hello.link
        elif is_another and before.kind == "member":
            self._visit({})
            wanted = None
        elif (is_another or hello.unanswered) and wanted is None:
            # The guest's screen must not write its board over the one that the account has.
            wanted = self._address()
        if is_first or is_another or hello.unanswered:
            self._arrival, self._held = hello, []
            self._wish = None if wanted is None else _Wish(wanted)
        session.connect(hello)
        self._told_address = None
        self._screen.resume()

    def _begin(self, hello: Hello) -> None:
        """The player's save is here. Only now can a click not replace a board that they had."""
        board, wish = self._screen.board, self._wish
        self._arrival, self._has_begun = None, True
        for (link, stamp), clicks in groupby(hello.unanswered, attrgetter("link", "stamp")):
            self.follow(link)
            if stamp in ("", self._screen.stamp):
                self._screen.open(link.get("dialog", ""))  # a timed level comes back paused
                self._perform(_without_handovers(click.act) for click in clicks)
                self._screen.hide()
        if hello.unanswered and hello.link != hello.unanswered[-1].link:
            self.follow(wish.link if wish else {})  # the player has gone elsewhere since
        self._follow_link()
        is_unchanged = self._screen.board == board
        self._perform([a for a in self._held if is_unchanged or link_ahead(a.scene) is not None])

    def _perform(self, acts: Iterable[Act]) -> None:
        for act in map(self._placed, acts):
            self._wish = None
            _perform_by_method(self.frame(), act)

    def _follow_link(self) -> None:
        session, wish = self.session, self._wish
        if not wish or self._arrival or not self._has_begun:
            return
        known = (session.account, session.is_unlocked, session.knows_progress)
        if known == wish.settled_for:
            return
        try:
            self._visit(wish.link)
            wish.is_granted = True
        except InputError as refusal:
            self._visit({})
            if not session.knows_progress:
                return
            wish.is_granted = False
            session.notify(refusal.__str__)
        wish.settled_for = known

    def _report(self) -> None:
        """Tell the address bar and the portal what has changed."""
        session, screen = self.session, self._screen
        # A link that may yet open stays in the address bar.
        is_waiting = self._arrival or (self._wish and not self._wish.is_granted)
        if not is_waiting and (address := self._address()) != self._told_address:
            self._told_address = address
            values = {name: address.get(name) for name in LINK_NAMES}
            self.page.tell("setLink", values, self._depth())
        if screen.in_play != self._in_play:
            self._in_play = screen.in_play
            session.mesa.report("gameplayStart" if screen.in_play else "gameplayStop")
        if session.storage is not self._timed and not session.storage.is_loading:
            self._timed = session.storage
            offer_times(session)

    def _address(self) -> Link:
        screen = self._screen
        parts = {**screen.link, "tab": screen.tab, "dialog": screen.opened}
        return {name: value for name, value in parts.items() if value}

    def _depth(self) -> int:
        return self._screen.depth + (self._screen.opened not in ("", ENDING))


def _without_handovers(act: Act) -> Act:
    """A screen that has been built again counts them afresh."""
    return Act(act.key, act.scene and act.scene.partition(_HANDOVER)[0], act.text)


def _perform_by_method(frame: Frame, act: Act) -> None:
    """The click may be an earlier page's, whose version had other names for its classes.

    Were an undo lost to that, the presses after it would land on the wrong board.
    """
    keys = {_CLASS_NAME.sub("", key): key for key in frame.html.actions}
    key = act.key if act.key in frame.html.actions else keys.get(_CLASS_NAME.sub("", act.key), "")
    frame.perform(Act(key, act.scene, act.text))


def _messages(session: Session) -> Html:
    toast, said = session.toast_words and tag("p.toast", session.toast_words()), None
    if notice := session.notice:
        to_copy = tag("bdi.to-copy", notice.to_copy, translate="no") if notice.to_copy else None
        close = button(".round", action(session.dismiss), icon("close"), aria_label=_("Dismiss"))
        said = tag("div.notice", tag("p", notice.words(), to_copy), close)
    return tag("div.messages", said, toast, role="status")
