"""Which bundle a race is run on, and what the player's browser remembers about races."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.formats.bundle_file import BUNDLE_TIERS, Bundle, BundleTier, read_bundles
from lightsout.i18n import _
from lightsout.mesa.sdk import Score
from lightsout.play import race
from lightsout.play.progress import Progress
from lightsout.play.race import Race, Splits
from lightsout.ui.state.session import Session

_RUNNING, _BESTS = "race", "race-bests"
_BESTS_KEPT = 16

_Splits = tuple[Annotated[int, msgspec.Meta(ge=0, le=race.LONGEST)], ...]
_read_bundles = cache(read_bundles)


@dataclass(frozen=True)
class Course:
    """A day's bundle, named like `easy-2027-01-31`; or one of a designer's, like `easy-3`."""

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


class _Running(msgspec.Struct):
    format: Literal[1]
    course: str
    fingerprint: str
    started: int
    splits: _Splits
    moves: str


class _Best(msgspec.Struct):
    fingerprint: str
    leaderboard: str | None
    splits: Annotated[_Splits, msgspec.Meta(min_length=1)]


def now() -> int:
    return round(time.time() * 1000)


def today() -> date:
    return datetime.fromtimestamp(now() / 1000, UTC).date()


def bundles(session: Session) -> Mapping[BundleTier, Sequence[Bundle]]:
    own = session.settings.bundles
    return _read_bundles(Path(own) if own else session.levels_folder / "races")


def default_course(session: Session, tier: BundleTier) -> Course:
    return find_course(session, f"{tier}-{0 if session.settings.bundles else today()}")


def find_course(session: Session, name: str) -> Course:
    word, _dash, rest = name.strip().lower().partition("-")
    tier = next((tier for tier in BUNDLE_TIERS if tier == word), None)
    try:
        choices = bundles(session)[tier] if tier else ()
        day = None if session.settings.bundles else date.fromisoformat(rest)
        index = race.bundle_of_day(day, len(choices)) if day else range(len(choices))[int(rest)]
    except (ArithmeticError, LookupError, ValueError):
        raise InputError(_("That link leads to no race of this game.")) from None
    if day and day > today():
        raise InputError(_("That race has not opened yet."))
    bundle = choices[index]
    return Course(bundle.tier, day, index, tuple(puzzle.board for puzzle in bundle.puzzles))


def running_course(session: Session) -> Course | None:
    saved = session.storage.get(_RUNNING, _Running)
    try:
        course = find_course(session, saved.course) if saved else None
    except InputError:
        return None
    return course if course and load_race(session, course) else None


def load_race(session: Session, course: Course) -> tuple[Race, str] | None:
    """The race under way on `course`, and the moves made on its present board."""
    saved = session.storage.get(_RUNNING, _Running)
    if not saved or saved.fingerprint != race.fingerprint(course.boards):
        return None
    running = Race(course.boards, saved.started, saved.splits)
    is_ours = saved.course == course.name and not running.is_finished
    return (running, saved.moves) if is_ours else None


def save_race(session: Session, course: Course, running: Race, moves: str) -> None:
    mark = race.fingerprint(course.boards)
    session.storage.put(
        _RUNNING, _Running(1, course.name, mark, running.started, running.splits, moves)
    )


def forget_race(session: Session) -> None:
    session.storage.put(_RUNNING, None)


def _bests(session: Session) -> list[_Best]:
    return session.storage.get(_BESTS, list[_Best]) or []


def best_splits(session: Session, course: Course) -> Splits:
    """The player's best on this course; empty if they have not finished it."""
    key = (race.fingerprint(course.boards), course.leaderboard)
    return next((b.splits for b in _bests(session) if (b.fingerprint, b.leaderboard) == key), ())


def _keep_if_faster(session: Session, run: _Best) -> None:
    bests, course = _bests(session), (run.fingerprint, run.leaderboard)
    before = next((b for b in bests if (b.fingerprint, b.leaderboard) == course), None)
    if not before or run.splits[-1] < before.splits[-1]:
        session.storage.put(_BESTS, [run, *(b for b in bests if b is not before)][:_BESTS_KEPT])


def finish(session: Session, course: Course, splits: Splits) -> None:
    forget_race(session)
    _keep_if_faster(session, _Best(race.fingerprint(course.boards), course.leaderboard, splits))
    if course.day:
        session.sync.record(race.with_record(Progress(), course.tier, splits))
    offer_times(session)


def offer_times(session: Session) -> None:
    """Times raced as a guest count too, once the player has signed in."""
    for run in reversed(session.storage.take_from_guest(_BESTS, list[_Best]) or []):
        _keep_if_faster(session, run)
    session.scores.offer(
        {
            best.leaderboard: Score(
                race.rank_value(best.splits[-1]), race.clock_text(best.splits[-1])
            )
            for best in _bests(session)
            if best.leaderboard
        }
    )
