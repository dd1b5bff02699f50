"""What the screens of every mode share: a play on a table, its cards, and its review."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from lightsout.board import Board
from lightsout.i18n import _
from lightsout.play.attempt import Attempt
from lightsout.ui.components.icons import icon
from lightsout.ui.modes.table import Table
from lightsout.ui.runtime.markup import Html, action, button
from lightsout.ui.screens.screen import ENDING, Link, Screen

T = TypeVar("T", bound=Table[Any, Any, Any])

WON = "won"  # the address's tab for a won board whose card is closed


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

    def open(self, name: str) -> None:
        """A name that is not apt gives way to the ending, or to the board."""
        self.opened = name
        if not (name and self.dialog()):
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

    def open_review(self) -> None:
        self.session.go("review", self)

    def _review_button(self) -> Html | None:
        does = action(self.open_review)
        return button(".button", does, icon("chart"), _("Review")) if self.won_attempts() else None
