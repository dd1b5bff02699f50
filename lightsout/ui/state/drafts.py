"""The board that a player is making, kept in their browser with the steps that led to it."""

from contextlib import suppress
from typing import Literal

import msgspec

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.formats.short_code import board_code, read_code
from lightsout.mesa.account_storage import Shelf
from lightsout.rules import Rules
from lightsout.ui.state.session import Session

_STEPS_KEPT = 50
_BLANK = Board.dark(Rules(5, 5))


class _Draft(msgspec.Struct):
    format: Literal[1]
    codes: list[str]  # the present board last


_DRAFTS = Shelf("draft", _Draft, lambda _draft: "board")


def _codes(session: Session) -> list[str]:
    return kept.codes if (kept := _DRAFTS.get(session.storage, "board")) else []


def draft(session: Session) -> Board:
    with suppress(IndexError, InputError):
        if isinstance(board := read_code(_codes(session)[-1]), Board):
            return board
    return _BLANK


def change_draft(session: Session, board: Board) -> None:
    if board != draft(session):
        codes = [*(_codes(session) or [board_code(_BLANK)]), board_code(board)]
        _DRAFTS.put(session.storage, _Draft(1, codes[-_STEPS_KEPT - 1 :]))


def can_undo_draft(session: Session) -> bool:
    return len(_codes(session)) > 1


def undo_draft(session: Session) -> None:
    _DRAFTS.put(session.storage, _Draft(1, _codes(session)[:-1]))
