"""Where the player was in the classic levels, kept so that a reload goes on from there."""

from typing import Annotated, Literal

import msgspec

from lightsout.errors import InputError
from lightsout.levels import Level, Variant
from lightsout.mesa.account_storage import Shelf
from lightsout.play.attempt import Attempt
from lightsout.play.progress import STARTER
from lightsout.scoring import MAX_STARS
from lightsout.ui.state.recorder import Ticket
from lightsout.ui.state.session import Session

_LAST_SET = "set"


class _Saved(msgspec.Struct):
    format: Literal[1]
    level: str
    board: str
    moves: str
    ticket: Ticket | None = None


class Standing(msgspec.Struct):
    """What a victory card needs to know of the time before the win."""

    stars: Annotated[int, msgspec.Meta(ge=0, le=MAX_STARS)]
    was_locked: bool


class _Won(msgspec.Struct):
    format: Literal[1]
    level: str
    board: str
    moves: str
    before: Standing


_ATTEMPTS = Shelf("attempt", _Saved, lambda saved: saved.level)
_WINS = Shelf("won", _Won, lambda won: won.level)


def find_level(session: Session, level_id: str) -> Level | None:
    levels = (level for level_set in session.sets.values() for level in level_set.levels)
    return next((level for level in levels if level.id == level_id), None)


def saved_level(session: Session) -> Level | None:
    """The level that was last left half played, of those that have not been retuned since."""
    for saved in _ATTEMPTS.notes(session.storage):
        level = find_level(session, saved.level)
        if level and str(level.board) == saved.board and session.can_play(level.variant):
            return level
    return None


def load_attempt(session: Session, level: Level) -> tuple[Attempt, Ticket | None]:
    """The saved attempt at `level`, or a new one."""
    saved = _ATTEMPTS.get(session.storage, level.id)
    if saved and (attempt := _replay(level, saved)) and not attempt.is_won:
        return attempt, saved.ticket
    return Attempt.begin(level.board), None


def save_attempt(session: Session, level: Level, attempt: Attempt, ticket: Ticket | None) -> None:
    _ATTEMPTS.put(session.storage, _Saved(1, level.id, str(level.board), attempt.log, ticket))


def forget_attempt(session: Session, level: Level) -> None:
    _ATTEMPTS.remove(session.storage, level.id)


def load_win(session: Session, level: Level) -> tuple[Attempt, Standing] | None:
    """The player's latest win of `level`."""
    won = _WINS.get(session.storage, level.id)
    if won and (attempt := _replay(level, won)) and attempt.is_won:
        return attempt, won.before
    return None


def save_win(session: Session, level: Level, attempt: Attempt, before: Standing) -> None:
    forget_attempt(session, level)
    _WINS.put(session.storage, _Won(1, level.id, str(level.board), attempt.log, before))


def _replay(level: Level, saved: _Saved | _Won) -> Attempt | None:
    try:
        return Attempt.replay(level.board, saved.moves) if saved.board == str(level.board) else None
    except InputError:
        return None


def last_set(session: Session) -> Variant:
    """The set that the player last played or chose."""
    name = session.storage.get(_LAST_SET, str)
    return next((v for v in session.sets if v.name == name and session.can_play(v)), STARTER)


def remember_set(session: Session, variant: Variant) -> None:
    if session.storage.get(_LAST_SET, str) != variant.name:
        session.storage.put(_LAST_SET, variant.name)
