"""Where the player was in the levels and the packs, so that a reload goes on from there."""

from dataclasses import replace
from typing import Annotated, Literal

import msgspec

from lightsout.errors import InputError
from lightsout.fingerprints import rules_fingerprint
from lightsout.mesa.account_storage import Shelf
from lightsout.packs import Level, Pack, Variant, split_level_id
from lightsout.play.attempt import Attempt
from lightsout.play.progress import STARTER
from lightsout.scoring import MAX_STARS
from lightsout.ui.state.session import Session

_LAST_SET = "set"
_LAST_PACK = "pack"


class _Saved(msgspec.Struct):
    format: Literal[1]
    level: str
    board: str
    moves: str
    reviewed: bool = False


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
    reviewed: bool = False


_ATTEMPTS = Shelf("attempt", _Saved, lambda saved: saved.level)
_WINS = Shelf("won", _Won, lambda won: won.level)


def find_set(session: Session, level_id: str) -> Pack | None:
    """The set in which to look for a level. No pack is read but the one that its id names."""
    for level_set in session.sets.values():
        if any(level.id == level_id for level in level_set.levels):
            return level_set
    parts = split_level_id(level_id)
    return session.packs.get(parts[0]) if parts else None


def find_level(session: Session, level_id: str) -> Level | None:
    levels = found.levels if (found := find_set(session, level_id)) else ()
    return next((level for level in levels if level.id == level_id), None)


def can_play(session: Session, level: Level) -> bool:
    """A pack's level opens for anyone who has its link."""
    found = find_set(session, level.id)
    return bool(found and (not found.variant or session.can_play(found.variant)))


def _fingerprint(level: Level) -> str:
    """Tells versions of a level apart, also where only its goal or its press has changed."""
    rules = level.board.rules
    return str(level.board) + ("" if level.is_classic else f" {rules_fingerprint(rules)}")


def saved_level(session: Session) -> Level | None:
    """The level that was last left half played, of those that have not been retuned since."""
    for saved in _ATTEMPTS.notes(session.storage):
        level = find_level(session, saved.level)
        if level and _fingerprint(level) == saved.board and can_play(session, level):
            return level
    return None


def load_attempt(session: Session, level: Level) -> Attempt:
    """The saved attempt at `level`, or a new one."""
    saved = _ATTEMPTS.get(session.storage, level.id)
    if saved and (attempt := _replay(level, saved)) and not attempt.is_won:
        return attempt
    return Attempt.begin(level.board)


def save_attempt(session: Session, level: Level, attempt: Attempt) -> None:
    saved = _Saved(1, level.id, _fingerprint(level), attempt.log, attempt.reviewed)
    _ATTEMPTS.put(session.storage, saved)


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
    won = _Won(1, level.id, _fingerprint(level), attempt.log, before, attempt.reviewed)
    _WINS.put(session.storage, won)


def _replay(level: Level, saved: _Saved | _Won) -> Attempt | None:
    if saved.board != _fingerprint(level):
        return None
    try:
        return replace(Attempt.replay(level.board, saved.moves), reviewed=saved.reviewed)
    except InputError:
        return None


def last_set(session: Session) -> Variant:
    """The set that the player last played or chose."""
    name = session.storage.get(_LAST_SET, str)
    return next((v for v in session.sets if v.name == name and session.can_play(v)), STARTER)


def can_open_pack(session: Session, pack_id: str) -> bool:
    """Before the packs unlock, the list still leads back to those that came by link."""
    is_last = session.storage.get(_LAST_PACK, str) == pack_id
    return session.is_unlocked or is_last or bool(session.progress.pack_stars({pack_id}))


def remember_pack(session: Session, pack_id: str) -> None:
    if session.storage.get(_LAST_PACK, str) != pack_id:
        session.storage.put(_LAST_PACK, pack_id)


def remember_set(session: Session, variant: Variant) -> None:
    if session.storage.get(_LAST_SET, str) != variant.name:
        session.storage.put(_LAST_SET, variant.name)
