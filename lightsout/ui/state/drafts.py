"""The board that a player is making, kept in their browser with the steps that led to it."""

from contextlib import suppress
from typing import Any, Literal, TypeAlias

import msgspec

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.formats.short_code import board_code, read_code
from lightsout.mesa.account_storage import Shelf
from lightsout.play import edits
from lightsout.rules import Rules
from lightsout.ui.state.session import Session

_STEPS_KEPT = 50
_BLANK = Board.dark(Rules(5, 5))

_Unseen: TypeAlias = dict[str, int | None]  # by place, a light's state, or None for a gap


class _Draft(msgspec.Struct):
    format: Literal[1]
    codes: list[str]  # the present board last
    unseen: _Unseen = {}  # the board as it was before changes of its rules


_DRAFTS = Shelf("draft", _Draft, lambda _draft: "board")


def _kept(session: Session) -> _Draft:
    return _DRAFTS.get(session.storage, "board") or _Draft(1, [])


def draft(session: Session) -> Board:
    with suppress(IndexError, InputError):
        if isinstance(board := read_code(_kept(session).codes[-1]), Board):
            return board
    return _BLANK


def change_draft(session: Session, board: Board, unseen: _Unseen | None = None) -> None:
    unseen = _kept(session).unseen if unseen is None else unseen
    if board != draft(session):
        codes = [*(_kept(session).codes or [board_code(_BLANK)]), board_code(board)]
        _DRAFTS.put(session.storage, _Draft(1, codes[-_STEPS_KEPT - 1 :], unseen))


def change_draft_rules(session: Session, **settings: Any) -> None:
    """What no longer fits is kept out of sight, and comes back when there is room for it."""
    before, known = draft(session), _kept(session).unseen
    for cell, place in enumerate(map(str, before.rules.layout.places)):
        light = None if cell in before.rules.hole_cells else before.cells[cell]
        if place not in known or light != _fitted(known[place], before.rules):
            known[place] = light
    board = edits.with_rules(before, **settings)
    lights = [_fitted(known.get(str(place), 0), board.rules) for place in board.rules.layout.places]
    holes = [cell for cell, light in enumerate(lights) if light is None]
    rules = board.rules.with_holes(holes if len(holes) < len(lights) else ())
    change_draft(session, Board(rules, tuple(light or 0 for light in lights)), known)


def _fitted(light: int | None, rules: Rules) -> int | None:
    return light and min(max(light, 0), rules.states - 1)


def can_undo_draft(session: Session) -> bool:
    return len(_kept(session).codes) > 1


def undo_draft(session: Session) -> None:
    kept = _kept(session)
    _DRAFTS.put(session.storage, _Draft(1, kept.codes[:-1], kept.unseen))
