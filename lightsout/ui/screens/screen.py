"""What every screen is, and the player's session that they all share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TypeAlias

from lightsout.board import Board
from lightsout.ui.runtime.markup import Html
from lightsout.ui.state.session import Session

Link: TypeAlias = Mapping[str, str]  # a page's query, such as {"level": "4x4_2state_07"}


class Screen(ABC):
    def __init__(self, session: Session) -> None:
        self.session = session

    @abstractmethod
    def render(self) -> Html:
        """The screen as it is now. It runs after every message, so it must change nothing."""

    def dialog(self) -> Html | None:
        """A modal card over the screen, which meanwhile takes no input."""
        return None

    @property
    def board(self) -> Board | None:
        """What the canvas shows."""
        return None

    @property
    def link(self) -> Link:
        """The address that reopens this screen."""
        return {}

    @property
    def in_play(self) -> bool:
        """Whether the portal should hear that gameplay is under way."""
        return False

    def resume(self) -> None:  # noqa: B027
        """Start the screen's calls to the page: on entering, and again after a reconnection."""

    def leave(self) -> None:  # noqa: B027
        """The player is going to another screen."""
