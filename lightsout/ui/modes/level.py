"""The levels of the classic sets and the packs, and where the player was in them."""

from contextlib import suppress

from lightsout.errors import InputError
from lightsout.i18n import _
from lightsout.packs import Level, Pack, Variant, split_level_id
from lightsout.play.progress import STARTER, Progress
from lightsout.ui.modes.board import ATTEMPTS, BoardTable
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.sent_packs import find_pack, sent_code
from lightsout.ui.state.session import Session

_LAST_SET = "set"
_LAST_PACK = "pack"


class LevelTable(BoardTable):
    def __init__(self, session: Session, level: Level, *, ending: bool = False) -> None:
        if not (pack := find_set(session, level.id)):
            raise Declined(lambda: _("That link leads to no level of this game."))
        self.pack, self.thresholds = pack, pack.thresholds
        self.mode = "classic" if pack.variant else "pack"
        super().__init__(session, level, ending=ending)

    def _award(self, earned: int) -> None:
        self.session.sync.record(Progress().with_stars(self._level.id, earned))


def find_set(session: Session, level_id: str) -> Pack | None:
    """The set in which to look for a level. No pack is read but the one that its id names."""
    for level_set in session.sets.values():
        if any(level.id == level_id for level in level_set.levels):
            return level_set
    parts = split_level_id(level_id)
    return find_pack(session, parts[0]) if parts else None


def find_level(session: Session, level_id: str) -> Level | None:
    levels = found.levels if (found := find_set(session, level_id)) else ()
    return next((level for level in levels if level.id == level_id), None)


def can_play(session: Session, level: Level) -> bool:
    """A pack's level opens for anyone who has its link."""
    found = find_set(session, level.id)
    return bool(found and (not found.variant or session.can_play(found.variant)))


def saved_level(session: Session) -> Level | None:
    """The level that was last left half played."""
    for note in ATTEMPTS.notes(session.storage):
        with suppress(InputError):
            level = find_level(session, note.level)
            if level and can_play(session, level) and note.start(level):
                return level
    return None


def last_set(session: Session) -> Variant:
    """The set that the player last played or chose."""
    name = session.storage.get(_LAST_SET, str)
    return next((v for v in session.sets if v.name == name and session.can_play(v)), STARTER)


def can_open_pack(session: Session, pack_id: str) -> bool:
    """Before the packs unlock, the list still leads back to those that came by link."""
    is_last = session.storage.get(_LAST_PACK, str) == pack_id
    is_known = session.progress.pack_stars({pack_id}) or sent_code(session, pack_id)
    return session.is_unlocked or is_last or bool(is_known)


def remember_pack(session: Session, pack_id: str) -> None:
    if session.storage.get(_LAST_PACK, str) != pack_id:
        session.storage.put(_LAST_PACK, pack_id)


def remember_set(session: Session, variant: Variant) -> None:
    if session.storage.get(_LAST_SET, str) != variant.name:
        session.storage.put(_LAST_SET, variant.name)
