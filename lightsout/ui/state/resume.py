"""The half-played classic board, kept so that a reload goes on from the same move."""

from typing import Literal

import msgspec

from lightsout.errors import InputError
from lightsout.levels import Level
from lightsout.play.attempt import Attempt
from lightsout.ui.state.recorder import Ticket
from lightsout.ui.state.session import Session

_NOTE = "attempt"


class _Saved(msgspec.Struct):
    format: Literal[1]
    level: str
    board: str
    moves: str
    ticket: Ticket | None = None


def find_level(session: Session, level_id: str) -> Level | None:
    levels = (level for level_set in session.sets.values() for level in level_set.levels)
    return next((level for level in levels if level.id == level_id), None)


def saved_level(session: Session) -> Level | None:
    """The level that is half played, unless it has been retuned since."""
    saved = session.storage.get(_NOTE, _Saved)
    level = find_level(session, saved.level) if saved else None
    is_unchanged = saved and level and str(level.board) == saved.board
    return level if level and is_unchanged and session.can_play(level.variant) else None


def load_attempt(session: Session, level: Level) -> tuple[Attempt, Ticket | None]:
    """The saved attempt at `level`, or a new one."""
    saved = session.storage.get(_NOTE, _Saved)
    if saved and (saved.level, saved.board) == (level.id, str(level.board)):
        try:
            attempt = Attempt.replay(level.board, saved.moves)
        except InputError:
            attempt = None
        if attempt and not attempt.is_won:
            return attempt, saved.ticket
    return Attempt.begin(level.board), None


def save_attempt(session: Session, level: Level, attempt: Attempt, ticket: Ticket | None) -> None:
    session.storage.put(_NOTE, _Saved(1, level.id, str(level.board), attempt.log, ticket))


def forget_attempt(session: Session, level: Level) -> None:
    if saved_level(session) == level:
        session.storage.put(_NOTE, None)
