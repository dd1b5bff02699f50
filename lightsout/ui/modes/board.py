"""The plain mode: one board, played for stars. Levels and practice build on it."""

from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Literal, Self

import msgspec

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.fingerprints import rules_fingerprint
from lightsout.formats.playlog import Mode
from lightsout.formats.rules_schema import StoredRules, rules_from, stored_rules
from lightsout.mesa.account_storage import Shelf
from lightsout.packs import Level
from lightsout.play.attempt import Attempt, Move
from lightsout.scoring import DEFAULT_THRESHOLDS, MAX_STARS, Thresholds, stars
from lightsout.solver import solve
from lightsout.ui.modes.recorder import LogEntry
from lightsout.ui.modes.table import Table
from lightsout.ui.state.learning import was_just_reviewed
from lightsout.ui.state.session import Session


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


class AttemptNote(msgspec.Struct, omit_defaults=True):
    format: Literal[1]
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


def attempt_shelf(kind: str) -> Shelf[AttemptNote]:
    return Shelf(kind, AttemptNote, lambda note: note.level)


ATTEMPTS, WINS = attempt_shelf("attempt"), attempt_shelf("won")


class BoardTable(Table[Attempt, Move, AttemptNote]):
    """As it stands it plays a shared board, which earns nothing."""

    shelves: tuple[Shelf[AttemptNote], ...] = ATTEMPTS, WINS
    mode: Mode = "shared"  # in playtest logs
    thresholds: Thresholds = DEFAULT_THRESHOLDS

    def __init__(self, session: Session, level: Level, *, ending: bool = False) -> None:
        self._level = level
        super().__init__(session, level.id, ending=ending)

    @property
    def level(self) -> Level:
        """As it was when the attempt began."""
        return _with_board(self._level, self.play.start)

    @property
    def before_win(self) -> Standing | None:
        return self.note.before if self.note else None

    @property
    def follows_review(self) -> bool:
        """Once a move has been made straight after a review, it holds for the whole attempt."""
        attempt = self.play
        is_fresh = not attempt.is_won and was_just_reviewed(self.session, self._level.id)
        return attempt.reviewed or is_fresh

    @property
    def stars(self) -> int:
        """The stars still within reach; at the end, the stars earned."""
        moves, hints = self.play.fewest_clicks(), self.play.hints + self.follows_review
        return stars(moves, self.level.optimal, hints, thresholds=self.thresholds)

    def _start(self) -> Attempt:
        return Attempt.begin(self._level.board)

    def _after(self, move: Move) -> Attempt:
        return replace(self.play.push(move), reviewed=self.follows_review)

    def _award(self, earned: int) -> None:
        """Put a win into the save."""

    def _finish(self, play: Attempt) -> AttemptNote:
        session = self.session
        before = Standing(session.progress.stars(self._level.id), not session.is_unlocked)
        self._award(self.stars)
        session.page.tell("sound", "win", self.stars)
        return self._note(play, before)

    def _write(self, play: Attempt) -> AttemptNote | None:
        return self._note(play) if play.moves or play.reviewed else None

    def _note(self, play: Attempt, before: Standing | None = None) -> AttemptNote:
        start = StoredBoard.of(play.start)
        return AttemptNote(
            1, self._level.id, start.lights, play.log, start.rules, play.reviewed, before
        )

    def _read(self, note: AttemptNote) -> Attempt:
        start = note.start(self._level)
        if start != self._level.board and self.session.sandbox:
            raise InputError("a designer who has retuned a level wants to see the new board")
        attempt = replace(Attempt.replay(start, note.moves), reviewed=note.reviewed)
        if attempt.is_won != bool(note.before) or not _with_board(self._level, start).optimal:
            raise InputError("no game leaves this attempt")
        return attempt

    def _log_entry(self) -> LogEntry | None:
        return None if self.play.reviewed else LogEntry.of(self.play, self.mode, self._level.id)


@lru_cache(maxsize=8)
def _with_board(level: Level, board: Board) -> Level:
    """Raises Unsolvable."""
    if board == level.board:
        return level
    return replace(level, board=board, optimal=solve(board).clicks, own_id=level.id)
