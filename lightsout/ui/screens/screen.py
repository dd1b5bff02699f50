"""What every screen is, and what the screens of every mode share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Generic, TypeAlias, TypeVar
from urllib.parse import urlencode

from lightsout import Board, InputError
from lightsout.formats.links import address_of
from lightsout.i18n import N_, _
from lightsout.play.attempt import Attempt
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import dialog, header, icon_button, save_indicator
from lightsout.ui.modes.table import GameTable
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, flag, tag
from lightsout.ui.state.session import Session

T = TypeVar("T", bound=GameTable[Any, Any, Any])

Link: TypeAlias = Mapping[str, str]  # a page's query, such as {"level": "4x4_2state_07"}
Phase: TypeAlias = tuple[int, ...]

# The dialog that ends a board. Nobody asked for it, so it waits a moment before it takes input,
# and it has no entry of its own in the browser's history.
ENDING = "end"
WON = "won"  # the address's tab for a won board whose card is closed

# Translators: "Make a board" is the name of a screen.
CODE_ADVICE = N_("Friends can enter this code in “Make a board”.")
COPIED = N_("Copied.")
COPYING_ADVICE = N_("Select the text, and copy it yourself.")


class Screen(ABC):
    """`link`, `tab` and `opened` make up a screen's address, from which `routes` builds it again.

    Buttons, a reload, Back and Forward all go that way, so no screen imports the next, and whatever
    a player would miss after a reload belongs in the address or in the session's storage.
    """

    name = ""  # what `?screen=` calls it, where that is its whole link
    depth = 1  # steps below the menu; going deeper adds an entry to the browser's history
    tabs: tuple[str, ...] = ()  # that an address can name, besides the first, which needs no name
    shows_totals = False  # which another device may have raised
    _chosen_tab = ""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.link: Link = {"screen": self.name} if self.name else {}
        self.opened = ""  # the name of the dialog that is open
        self.handovers = 0  # how often another tab has replaced what it shows

    @abstractmethod
    def render(self) -> Html:
        """The screen as it is now. It runs after every message, so it must change nothing."""

    def dialog(self) -> Html | None:
        """The modal card that `opened` names. An address can name any, so None if it is not apt."""
        return None

    @property
    def has_dialog(self) -> bool:
        return bool(self.opened and self.dialog())

    def open(self, name: str) -> None:
        self.opened = name

    def close(self) -> None:
        self.open("")

    @property
    def board(self) -> Board | None:
        """What the canvas shows."""
        return None

    @property
    def tab(self) -> str:
        """What is chosen within the screen."""
        return self._chosen_tab if self._chosen_tab in self.tabs else ""

    def show_tab(self, name: str) -> None:
        """Choose the tab that an address names. Raises InputError if the player may not see it."""
        self._chosen_tab = name

    @property
    def phase(self) -> Phase:
        """Changes when one board replaces another, so that no press meant for it hits the next."""
        return ()

    @property
    def stamp(self) -> str:
        """Names the stored play on show. A click that outlives its Python counts only on that."""
        return ""

    @property
    def in_play(self) -> bool:
        """Whether the portal should hear that gameplay is under way."""
        return False

    def resume(self) -> None:
        """Start the screen's calls to the page: on entering, and again after a reconnection."""
        if self.shows_totals:
            self.session.sync.refresh()

    def catch_up(self) -> None:  # noqa: B027
        """The storage may have changed, in another tab. This runs before the next click does."""

    def hide(self) -> None:  # noqa: B027
        """The player has gone to another tab or app."""

    def leave(self) -> None:  # noqa: B027
        """The player is going to another screen."""

    def go(self, /, **link: str) -> None:
        """Open the screen that `link` names, or tell the player why not. No link is the menu's."""
        try:
            self.session.visit(link)
        except InputError as refusal:
            self.session.notify(refusal.__str__)

    def to(self, /, **link: str) -> Action:
        """The action of a button that leads to `link`."""
        return Action(f"go:{urlencode(link)}", partial(self.go, **link))

    def asking(self, name: str, deed: Callable[[], object]) -> Action:
        """Opens the question `name` where that is apt, and else does the deed at once."""

        def ask() -> None:
            self.open(name)
            if not self.has_dialog:
                deed()

        return Action(f"ask_to_{name}", ask)

    def question(
        self, title: str, said: Content, answer: str, deed: Action | Callable[[], object]
    ) -> Html:
        """Ask before something is spent or thrown away. The focus starts on the safe answer."""
        does = deed if isinstance(deed, Action) else action(deed)
        yes = button(".button.primary", does, answer, data_spends=True)
        no = self.close_button(_("Cancel"), data_focus=True)
        body = tag("p", said) if isinstance(said, str) else said
        return dialog(".question", title, body, tag("div.dialog-buttons", yes, no))

    def text_card(self, title: str, advice: str, field: Html, said: Content, go: Content) -> Html:
        """For a text that comes in or goes out by the buttons `go`, and what is `said` of that."""
        outcome = tag("p.remark", said, role="status")
        buttons = tag("div.dialog-buttons", go, self.close_button())
        return dialog(".transfer", title, tag("p", advice), field, outcome, buttons)

    def header(self, title: Content, right: Content = None, back: Action | None = None) -> Html:
        """With the way `back`, which as a rule leads to the menu."""
        # Translators: Goes to the screen before.
        face = icon("back"), _("Back")
        left = button(".quiet.back", back or self.to(), face, aria_keyshortcuts="Escape")
        return header(title, left, right)

    def narrow_header(self, title: Content, back: Action, right: Content = None) -> Html:
        """With an arrow, as there is no room for the word."""
        arrow = icon_button("back", _("Back"), back, aria_keyshortcuts="Escape")
        return header(title, arrow, right)

    def close_button(self, label: str = "", **attributes: Any) -> Html:
        does, label = action(self.close), label or _("Close")
        return button(".button", does, label, aria_keyshortcuts="Escape", **attributes)

    def close_cross(self) -> Html:
        """For the corner of a card."""
        return icon_button("close", _("Close"), action(self.close), aria_keyshortcuts="Escape")

    def got_it_button(self, does: Action | None = None, **attributes: Any) -> Html:
        """Closes a card that explains something."""
        does, label = does or action(self.close), _("Got it")
        return button(".button.primary", does, label, aria_keyshortcuts="Escape", **attributes)

    def sound_button(self) -> Html:
        muted, does = self.session.muted, action(self.session.toggle_sound)
        name = "muted" if muted else "sound"
        return icon_button(name, _("Mute"), does, aria_pressed=flag(muted), aria_keyshortcuts="M")

    def save_status(self) -> Html:
        """The small indicator that says whether progress is safe."""
        return Html() if self.session.sandbox else save_indicator(self.session.sync.status)

    def invitation(self, link: Link, code: str) -> str:
        """What a friend needs: an address, or the code where no address would work for them."""
        return address_of(page, link) if (page := self.session.share_address) else code

    def link_button(self, link: Link, code: str = "") -> Html | None:
        """Copies the `invitation`."""
        if self.session.sandbox or not (text := self.invitation(link, code)):
            return None
        if text == code:
            label, does = _("Copy code"), self.copy_action(code, "invite", advice=CODE_ADVICE)
        else:
            label, does = _("Copy link"), self.copy_action(text, "invite", N_("Link copied"))
        return icon_button("link", label, does, data_copy=text)

    def result_button(self, *lines: str) -> Html | None:
        """Copies a win as text. The lines must not tell where to press."""
        does = self.copy_action(text := "\n".join(filter(None, lines)), "copy")
        copy = icon_button("share", _("Copy result"), does, data_copy=text, data_corner=True)
        return None if self.session.sandbox else copy

    def copy_action(self, text: str, name: str, said: str = COPIED, advice: str = "") -> Action:
        """For a button with `data_copy`. With `advice`, or if that fails, the text is shown."""

        def copied(has_worked: str) -> None:
            if has_worked:
                self.session.toast(lambda: _(said))
            if advice or not has_worked:
                self.session.notify(lambda: _(advice or COPYING_ADVICE), text)

        return Action(name, copied, takes_text=True)


def shows_ending(link: Link) -> bool:
    """Whether `link` was showing the end of a play. Only a stored ending bears that out."""
    return link.get("dialog") == ENDING or link.get("tab") == WON


class TableScreen(Screen, Generic[T]):
    depth = 2
    has_lasting_ending = True  # if not, its card can be closed, to look at the board

    def __init__(self, table: T) -> None:
        super().__init__(table.session)
        self.table = table
        self.close()

    @abstractmethod
    def _card(self) -> Html | None:
        """The card that `opened` names, other than the ending, if it is apt."""

    @abstractmethod
    def _ending_card(self) -> Html:
        """The card for a play that is over."""

    @abstractmethod
    def won_attempts(self) -> Sequence[Attempt]:
        """What a review goes through. If there is nothing, none is offered."""

    def notice_review(self) -> None:
        """The player is looking at a solution, or just was."""

    @property
    def board(self) -> Board:
        board: Board = self.table.play.board
        return board

    @property
    def is_over(self) -> bool:
        return bool(self.table.play.is_over)

    @property
    def in_play(self) -> bool:
        return not self.is_over

    @property
    def stamp(self) -> str:
        return self.table.stamp

    def dialog(self) -> Html | None:
        if self.opened == ENDING:
            return self._ending_card() if self.is_over else None
        return self._card()

    @property
    def has_dialog(self) -> bool:
        """It is asked after every message, and the ending's card is slow to make."""
        return self.is_over if self.opened == ENDING else super().has_dialog

    def open(self, name: str) -> None:
        """A name that is not apt gives way to the ending, or to the board."""
        self.opened = name
        if not self.has_dialog:
            self.opened = ENDING if self.is_over and self.has_lasting_ending else ""

    def play(self, move: object) -> None:
        self.table.move(move)
        if self.is_over:
            self.open(ENDING)

    def restart(self) -> None:
        self.table.restart()
        self.close()

    def catch_up(self) -> None:
        if self.table.catch_up():
            self.handovers += 1
            self._played_elsewhere()

    def _played_elsewhere(self) -> None:
        """Whatever was asked about the old play no longer holds."""
        self.open(ENDING)

    def leave(self) -> None:
        self.table.leave()

    def _review_button(self) -> Html | None:
        does = self.to(**self.link, tab="review")
        return button(".button", does, icon("chart"), _("Review")) if self.won_attempts() else None
