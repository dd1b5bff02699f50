"""Races: which bundle one is run on, running it, and the player's best times."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated

import msgspec

from lightsout import Board, InputError
from lightsout.fingerprints import boards_fingerprint
from lightsout.formats.bundle_file import BUNDLE_TIERS, Bundle, BundleTier, read_bundles
from lightsout.formats.short_code import race_code
from lightsout.i18n import _
from lightsout.mesa.scores import race_score
from lightsout.mesa.storage import Note, Shelf
from lightsout.play import race
from lightsout.play.attempt import Attempt, BoardMove
from lightsout.play.race import Race, Splits
from lightsout.scoring import MAX_STARS
from lightsout.ui.modes.level import StoredBoard
from lightsout.ui.modes.recorder import LogEntry
from lightsout.ui.modes.table import GameTable
from lightsout.ui.state.session import Declined, Session

_BESTS = "race-bests"
_BESTS_KEPT = 16

_Splits = tuple[Annotated[int, msgspec.Meta(ge=0, le=race.LONGEST)], ...]
_read_bundles = cache(read_bundles)


@dataclass(frozen=True)
class RaceBundle:
    """The boards of a race: a day's, named like `easy-2027-01-31`, or a designer's, `easy-3`."""

    tier: BundleTier
    day: date | None
    index: int
    boards: tuple[Board, ...]

    @property
    def name(self) -> str:
        return f"{self.tier}-{self.day or self.index}"

    @property
    def leaderboard(self) -> str | None:
        return f"race-{self.name}" if self.day else None

    @property
    def code(self) -> str:
        """For a friend to type. A designer's bundles have none."""
        return race_code(self.tier, self.day) if self.day else ""

    @cached_property
    def fingerprint(self) -> str:
        return boards_fingerprint(self.boards)


class Placing(msgspec.Struct):
    """How a finished race compared with those before it."""

    own_best: _Splits  # on the same boards; empty if none is known
    rival: _Splits  # what its splits were shown against
    is_best: bool  # false also when another device may have been faster


class _RaceNote(Note, kw_only=True):
    """Earlier releases kept neither `boards` nor `cleared`."""

    bundle: str = msgspec.field(name="course")
    fingerprint: str
    boards: tuple[StoredBoard, ...] = ()
    started: int
    splits: _Splits
    cleared: tuple[str, ...] = ()  # the moves on each board that has a split
    moves: str  # on the board in play
    comparison: Placing | None = msgspec.field(name="verdict", default=None)


class _Best(msgspec.Struct):
    fingerprint: str
    leaderboard: str | None
    splits: Annotated[_Splits, msgspec.Meta(min_length=1)]

    def is_on(self, boards: "RaceBundle | _Best") -> bool:
        return (self.fingerprint, self.leaderboard) == (boards.fingerprint, boards.leaderboard)


def now() -> int:
    return round(time.time() * 1000)


def today() -> date:
    return datetime.fromtimestamp(now() / 1000, UTC).date()


def bundles(session: Session) -> Mapping[BundleTier, Sequence[Bundle]]:
    own = session.settings.bundles
    return _read_bundles(Path(own) if own else session.levels_folder / "races")


def default_bundle(session: Session, tier: BundleTier) -> RaceBundle:
    return find_bundle(session, f"{tier}-{0 if session.settings.bundles else today()}")


def find_bundle(session: Session, name: str) -> RaceBundle:
    word, _dash, rest = name.strip().lower().partition("-")
    tier = next((tier for tier in BUNDLE_TIERS if tier == word), None)
    try:
        choices = bundles(session)[tier] if tier else ()
        day = None if session.settings.bundles else date.fromisoformat(rest)
        index = day.toordinal() % len(choices) if day else range(len(choices))[int(rest)]
    except (ArithmeticError, LookupError, ValueError):
        raise Declined(lambda: _("That link leads to no race of this game.")) from None
    if day and day > today():
        raise Declined(lambda: _("That race has not opened yet."))
    chosen = choices[index]
    assert tier  # or there would be no choices
    return RaceBundle(tier, day, index, tuple(puzzle.board for puzzle in chosen.puzzles))


class RaceTable(GameTable[Race, BoardMove, _RaceNote]):
    """The clock starts with `restart`."""

    shelves = (
        Shelf("race", _RaceNote, lambda note: note.bundle),
        Shelf("race-ending", _RaceNote, lambda note: note.bundle),
    )

    def __init__(self, session: Session, bundle: RaceBundle, *, ending: bool = False) -> None:
        self._bundle = bundle
        super().__init__(session, bundle.name, ending=ending)

    @property
    def bundle(self) -> RaceBundle:
        """As it was when the race began."""
        bundle, boards = self._bundle, self.play.boards
        return bundle if boards == bundle.boards else replace(bundle, boards=boards)

    @property
    def rival(self) -> Splits:
        """The times to beat: the player's best on these boards, or else their record."""
        if self.note and self.note.comparison:
            return self.note.comparison.rival
        session, bundle = self.session, self.bundle
        return best_splits(session, bundle) or race.record(session.progress, bundle.tier)

    def _start(self) -> Race:
        return Race(self._bundle.boards, now())

    def _after(self, move: BoardMove) -> Race:
        after = self.play.push(move, now())
        if after.stage > self.play.stage:
            self.session.page.tell("sound", "split")
        return after

    def _finish(self, play: Race) -> _RaceNote:
        session, bundle, splits = self.session, self.bundle, play.splits
        own_best, record = best_splits(session, bundle), race.record(session.progress, bundle.tier)
        # A time that beats the tier's record is the best on any of its boards.
        is_record = not record or splits[-1] < record[-1]
        is_sure = is_record or _best_in_save(session, bundle) is not None
        knows_all = session.account.kind != "member" or (session.sync.has_read_portal and is_sure)
        is_best = knows_all and (not own_best or splits[-1] < own_best[-1])
        _keep_if_faster(session, _Best(bundle.fingerprint, bundle.leaderboard, splits))
        if bundle.day:
            session.sync.record(race.as_save(bundle.tier, bundle.day, bundle.fingerprint, splits))
        offer_times(session)
        session.page.tell("sound", "win", MAX_STARS)
        comparison = Placing(own_best, own_best or record, is_best)
        return msgspec.structs.replace(self._write(play), comparison=comparison)

    def _write(self, play: Race) -> _RaceNote:
        return _RaceNote(
            format=1,
            bundle=self._bundle.name,
            fingerprint=self.bundle.fingerprint,
            boards=tuple(map(StoredBoard.of, play.boards)),
            started=play.started,
            splits=play.splits,
            cleared=tuple(attempt.log for attempt in play.attempts[: len(play.splits)]),
            moves="" if play.is_over else play.attempt.log,
        )

    def _read(self, note: _RaceNote) -> Race:
        boards = self._bundle.boards
        if note.fingerprint != self._bundle.fingerprint:
            boards = tuple(board.read() for board in note.boards)
        cleared = note.cleared or [""] * len(note.splits)
        logs = [*cleared, note.moves] if note.moves else cleared
        play = Race(boards, note.started, note.splits, tuple(map(Attempt.replay, boards, logs)))
        is_sound = boards and len(cleared) == len(note.splits) <= len(boards)
        if not is_sound or play.is_over != bool(note.comparison):
            raise InputError("no game leaves this race")
        return play

    def _log_entry(self) -> LogEntry | None:
        """Each board is an attempt of its own."""
        if not (attempts := self.play.attempts):
            return None
        return LogEntry.of(attempts[-1], "race", f"race_{self._bundle.name}_{len(attempts)}")


def running_bundles(session: Session) -> list[RaceBundle]:
    """Of the races under way, the latest first. Only a second tab or a sign-in makes several."""
    found = []
    for note in RaceTable.shelves[0].notes(session.storage):
        with suppress(InputError):
            if RaceTable(session, bundle := find_bundle(session, note.bundle)).note:
                found.append(bundle)
    return found


def _bests(session: Session) -> list[_Best]:
    return session.storage.get(_BESTS, list[_Best]) or []


def best_splits(session: Session, bundle: RaceBundle) -> Splits:
    """The player's best on this bundle, on any device; empty if none is known."""
    known = [best.splits for best in _bests(session) if best.is_on(bundle)]
    if saved := _best_in_save(session, bundle):
        known.append(saved)
    return min(known, key=lambda splits: splits[-1], default=())


def _best_in_save(session: Session, bundle: RaceBundle) -> Splits | None:
    if not bundle.day:
        return ()
    return race.day_best(session.progress, bundle.tier, bundle.day, bundle.fingerprint)


def _keep_if_faster(session: Session, run: _Best) -> None:
    bests = _bests(session)
    if all(run.splits[-1] < best.splits[-1] for best in bests if best.is_on(run)):
        session.storage.put(_BESTS, [run, *(b for b in bests if not b.is_on(run))][:_BESTS_KEPT])


def offer_times(session: Session) -> None:
    """Times raced as a guest count too, once the player has signed in."""
    for run in reversed(session.storage.take_from_guest(_BESTS, list[_Best]) or []):
        _keep_if_faster(session, run)
    session.scores.offer(
        {b.leaderboard: race_score(b.splits[-1]) for b in _bests(session) if b.leaderboard}
    )
