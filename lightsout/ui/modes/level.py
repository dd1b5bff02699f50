"""The plain mode, in which one board is played for stars, and where its levels come from."""

import re
import time
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from typing import Annotated, Self

import msgspec

from lightsout import Board, InputError, solve
from lightsout.fingerprints import rules_fingerprint
from lightsout.formats.links import read_pack_code
from lightsout.formats.playlog import Mode
from lightsout.formats.rules_schema import StoredRules, rules_from, stored_rules
from lightsout.mesa.storage import Note, Shelf
from lightsout.packs import Level, Pack, split_level_id
from lightsout.play.attempt import Attempt, BoardMove, prospect
from lightsout.play.progress import Progress
from lightsout.scoring import DEFAULT_THRESHOLDS, MAX_STARS, stars
from lightsout.ui.modes.recorder import LogEntry
from lightsout.ui.modes.table import GameTable
from lightsout.ui.state.session import Session

LAST_SET, LAST_PACK = "set", "pack"  # the notes that name what the player last played or chose

_REVIEW_SECONDS = 600  # for which a review counts as a hint
_REVIEW = re.compile(r"([0-9]{12}) (.+)")


class StoredBoard(msgspec.Struct, frozen=True):
    lights: str
    rules: StoredRules

    @classmethod
    def of(cls, board: Board) -> Self:
        return cls(str(board), stored_rules(board.rules))

    def read(self) -> Board:
        return Board.parse(self.lights, rules=rules_from(self.rules))


class Standing(msgspec.Struct):
    """What a victory card needs to know of the time before the win."""

    stars: Annotated[int, msgspec.Meta(ge=0, le=MAX_STARS)]
    was_locked: bool


class AttemptNote(Note, omit_defaults=True):
    level: str
    board: str  # the start's lights; in earlier releases, then a fingerprint of unusual rules
    moves: str
    rules: StoredRules | None = None  # earlier releases kept none
    reviewed: bool = False
    before: Standing | None = None  # once it is won

    def start(self, level: Level) -> Board:
        """The board on which it began, which need no longer be that of `level`."""
        lights, _space, fingerprint = self.board.partition(" ")
        if self.rules:
            return StoredBoard(lights, self.rules).read()
        if fingerprint not in ("", rules_fingerprint(level.board.rules)):
            raise InputError("the rules of this attempt are no longer known")
        return Board.parse(lights, rules=level.board.rules)


class SentPack(Note):
    """A pack that came as a code. The latest are kept, so that a later visit has them."""

    id: str
    code: str


def attempt_shelf(kind: str) -> Shelf[AttemptNote]:
    return Shelf(kind, AttemptNote, lambda note: note.level)


ATTEMPTS, WINS = attempt_shelf("attempt"), attempt_shelf("won")
SENT_PACKS = Shelf("sent", SentPack, lambda note: note.id)


class BoardTable(GameTable[Attempt, BoardMove, AttemptNote]):
    """Only the level of a `pack`, which may be a classic set, earns stars in the save."""

    shelves: tuple[Shelf[AttemptNote], ...] = ATTEMPTS, WINS
    mode: Mode = "shared"  # in playtest logs

    def __init__(
        self, session: Session, level: Level, pack: Pack | None = None, *, ending: bool = False
    ) -> None:
        self.level, self._pack = level, pack
        if pack:
            self.mode = "classic" if pack.variant else "pack"
        super().__init__(session, level.id, ending=ending)

    @property
    def par(self) -> int:
        """Of the board on which the attempt began, though its level may have been retuned since."""
        start = self.play.start
        return self.level.optimal if start == self.level.board else prospect(start).par

    @property
    def follows_review(self) -> bool:
        """Once a move has been made straight after a review, it holds for the whole attempt."""
        is_fresh = any(
            level_id == self.level.id and abs(time.time() - second) < _REVIEW_SECONDS
            for second, level_id in self._reviews().values()
        )
        return self.play.reviewed or (is_fresh and not self.play.is_won)

    def note_review(self) -> None:
        """A save never loses a key, so a review takes over the slot of one whose time is up.

        Its text begins with the time, so that the later of two in one slot survives a merge.
        """
        now, reviews, own = int(time.time()), self._reviews(), self.level.id

        def is_free(slot: str) -> bool:
            second, level_id = reviews.get(slot, (0, ""))
            return second <= (now if level_id == own else now - _REVIEW_SECONDS)

        slot = next(filter(is_free, map(str, count())))
        self.session.sync.record(Progress({"learn": {"reviews": {slot: f"{now:012} {own}"}}}))

    def _reviews(self) -> dict[str, tuple[int, str]]:
        """For each slot of the save, when a level was reviewed, and which."""
        texts = self.session.progress.section("learn", "reviews").items()
        matches = ((slot, _REVIEW.fullmatch(str(text))) for slot, text in texts)
        return {slot: (int(found[1]), found[2]) for slot, found in matches if found}

    @property
    def stars(self) -> int:
        """The stars still within reach; at the end, the stars earned."""
        moves, hints = self.play.fewest_clicks, self.play.hints + self.follows_review
        thresholds = self._pack.thresholds if self._pack else DEFAULT_THRESHOLDS
        return stars(moves, self.par, hints, thresholds=thresholds)

    def _start(self) -> Attempt:
        return Attempt.begin(self.level.board)

    def _after(self, move: BoardMove) -> Attempt:
        return replace(self.play.push(move), reviewed=self.follows_review)

    def _finish(self, play: Attempt) -> AttemptNote:
        session, level_id = self.session, self.level.id
        before = Standing(session.progress.stars(level_id), not session.is_unlocked)
        if self._pack:
            session.sync.record(Progress().with_stars(level_id, self.stars))
        session.page.tell("sound", "win", self.stars)
        return self._note(play, before)

    def _write(self, play: Attempt) -> AttemptNote | None:
        return self._note(play) if play.moves or play.reviewed else None

    def _note(self, play: Attempt, before: Standing | None = None) -> AttemptNote:
        start = StoredBoard.of(play.start)
        return AttemptNote(
            1, self.level.id, start.lights, play.log, start.rules, play.reviewed, before
        )

    def _read(self, note: AttemptNote) -> Attempt:
        start = note.start(self.level)
        is_retuned = start != self.level.board
        if is_retuned and self.session.sandbox:
            raise InputError("a designer who has retuned a level wants to see the new board")
        attempt = replace(Attempt.replay(start, note.moves), reviewed=note.reviewed)
        if attempt.is_won != bool(note.before) or (is_retuned and not solve(start).clicks):
            raise InputError("no game leaves this attempt")
        return attempt

    def _log_entry(self) -> LogEntry | None:
        return None if self.play.reviewed else LogEntry.of(self.play, self.mode, self.level.id)


def sent_code(session: Session, pack_id: str) -> str:
    """Empty for a pack that did not come as a code."""
    return note.code if (note := SENT_PACKS.get(session.storage, pack_id)) else ""


def find_pack(session: Session, pack_id: str) -> Pack | None:
    """One that was sent, or else one of the game's own."""
    with suppress(InputError):
        if code := sent_code(session, pack_id):
            return read_pack_code(code)
    return session.packs.get(pack_id)


def find_level(session: Session, level_id: str) -> tuple[Pack, Level] | None:
    """A level and its set. No pack is read but the one that its id names."""
    parts = split_level_id(level_id)
    named = (find_pack(session, pack_id) for pack_id in (parts or ())[:1])
    packs = filter(None, chain(named, session.sets.values()))
    return next(((p, level) for p in packs for level in p.levels if level.id == level_id), None)


def saved_level(session: Session) -> tuple[Pack, Level] | None:
    """The level that was last left half played."""
    for note in ATTEMPTS.notes(session.storage):
        with suppress(InputError):
            found = find_level(session, note.level)
            if found and session.can_play(found[0].variant) and note.start(found[1]):
                return found
    return None
