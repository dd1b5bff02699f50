"""Playing a board that came by link or by code. It opens for anyone, and earns nothing."""

from functools import partial
from typing import Self
from zlib import crc32

from lightsout.board import Board
from lightsout.formats.links import Unshareable, board_link, read_board_link, shared_par
from lightsout.formats.short_code import board_code
from lightsout.i18n import _
from lightsout.packs import Level
from lightsout.ui.components.icons import icon
from lightsout.ui.components.sharing import fault_text
from lightsout.ui.modes.board import BoardTable
from lightsout.ui.runtime.markup import Html, action, button
from lightsout.ui.screens.board import BoardScreen
from lightsout.ui.screens.screen import Link
from lightsout.ui.screens.table import shows_ending
from lightsout.ui.state.drafts import draft
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.session import Session


class SharedBoardScreen(BoardScreen[BoardTable]):
    def __init__(self, session: Session, board: Board, *, ending: bool = False) -> None:
        try:
            par = shared_par(board)
        except Unshareable as refusal:
            raise Declined(partial(fault_text, refusal.fault)) from None
        name = f"shared-{crc32(board_code(board).encode()):08x}"
        super().__init__(BoardTable(session, Level(1, board, par, own_id=name), ending=ending))
        self._is_own = board == draft(session)

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Self:
        try:
            board = read_board_link(link)
        except Unshareable as refusal:
            raise Declined(partial(fault_text, refusal.fault)) from None
        return cls(session, board, ending=shows_ending(link))

    @property
    def link(self) -> Link:
        return board_link(self._level.board)

    def back(self) -> None:
        self.session.go("make" if self._is_own else "menu")

    def _title(self) -> str:
        return _("Your board") if self._is_own else _("A shared board")

    def _next_button(self) -> Html | None:
        if self._is_own:
            return None
        make = action(self.session.go, "make")
        return button(".button.primary", make, _("Make a board"), icon("next"), data_focus=True)
