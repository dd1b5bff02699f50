"""What every screen is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TypeAlias

from lightsout.board import Board
from lightsout.ui.runtime.markup import Html
from lightsout.ui.state.session import Session

Link: TypeAlias = Mapping[str, str]  # a page's query, such as {"level": "4x4_2state_07"}
Phase: TypeAlias = tuple[int, ...]

# The dialog that ends a board. Nobody asked for it, so it waits a moment before it takes input,
# and it has no entry of its own in the browser's history.
ENDING = "end"


class Screen(ABC):
    """`link`, `tab` and `opened` make up a screen's address, from which `routes` builds it again.

    A reload, Back and Forward all go that way, so whatever a player would miss after one of them
    belongs in the address or in the session's storage.
    """

    depth = 1  # steps below the menu; going deeper adds an entry to the browser's history

    def __init__(self, session: Session) -> None:
        self.session = session
        self.opened = ""  # the name of the dialog that is open
        self.handovers = 0  # how often another tab has replaced what it shows

    @abstractmethod
    def render(self) -> Html:
        """The screen as it is now. It runs after every message, so it must change nothing."""

    def dialog(self) -> Html | None:
        """The modal card that `opened` names. An address can name any, so None if it is not apt."""
        return None

    def open(self, name: str) -> None:
        self.opened = name

    def close(self) -> None:
        self.open("")

    @property
    def board(self) -> Board | None:
        """What the canvas shows."""
        return None

    @property
    def link(self) -> Link:
        """The part of the address that says which screen this is."""
        return {}

    @property
    def tab(self) -> str:
        """What is chosen within the screen."""
        return ""

    def show_tab(self, name: str) -> None:  # noqa: B027
        """Choose the tab that an address names. Raises InputError if the player may not see it."""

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

    def resume(self) -> None:  # noqa: B027
        """Start the screen's calls to the page: on entering, and again after a reconnection."""

    def catch_up(self) -> None:  # noqa: B027
        """The storage may have changed, in another tab. This runs before the next click does."""

    def hide(self) -> None:  # noqa: B027
        """The player has gone to another tab or app."""

    def leave(self) -> None:  # noqa: B027
        """The player is going to another screen."""
