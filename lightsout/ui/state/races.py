"""Which bundle a race is run on, and what the player's browser remembers about races."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.fingerprints import boards_fingerprint
from lightsout.formats.bundle_file import BUNDLE_TIERS, Bundle, BundleTier, read_bundles
from lightsout.formats.short_code import race_code
from lightsout.i18n import _
from lightsout.mesa.account_storage import Shelf
from lightsout.mesa.sdk import Score
from lightsout.play import race
from lightsout.play.progress import Progress
from lightsout.play.race import Race, Splits
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.session import Session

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

    @property
    def fingerprint(self) -> str:
        return boards_fingerprint(self.boards)


class Verdict(msgspec.Struct):
    """How a finished race compared with those before it."""

    own_best: _Splits  # on the same boards; empty if none is known
    rival: _Splits  # what its splits were shown against
    is_best: bool  # false also when another device may have been faster


class _Run(msgspec.Struct, kw_only=True):
    format: Literal[1]
    bundle: str = msgspec.field(name="course")
    fingerprint: str
    started: int
    splits: _Splits
    moves: str
    verdict: Verdict | None = None


class _Best(msgspec.Struct):
    fingerprint: str
    leaderboard: str | None
    splits: Annotated[_Splits, msgspec.Meta(min_length=1)]


_RUNS = Shelf("race", _Run, lambda run: run.bundle)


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
        index = race.bundle_of_day(day, len(choices)) if day else range(len(choices))[int(rest)]
    except (ArithmeticError, LookupError, ValueError):
        raise Declined(lambda: _("That link leads to no race of this game.")) from None
    if day and day > today():
        raise Declined(lambda: _("That race has not opened yet."))
    chosen = choices[index]
    return RaceBundle(chosen.tier, day, index, tuple(puzzle.board for puzzle in chosen.puzzles))


def running_bundles(session: Session) -> list[RaceBundle]:
    """Of the races under way, the latest first. Only a second tab or a sign-in makes several."""
    found = []
    for run in _RUNS.notes(session.storage):
        with suppress(InputError):
            if not run.verdict and load_race(session, bundle := find_bundle(session, run.bundle)):
                found.append(bundle)
    return found


def _load(session: Session, bundle: RaceBundle) -> tuple[Race, _Run] | None:
    run = _RUNS.get(session.storage, bundle.name)
    if not run or run.fingerprint != bundle.fingerprint:
        return None
    return Race(bundle.boards, run.started, run.splits), run


def load_race(session: Session, bundle: RaceBundle) -> tuple[Race, str] | None:
    """The race under way on `bundle`, and the moves made on its present board."""
    found = _load(session, bundle)
    return (found[0], found[1].moves) if found and not found[0].is_finished else None


def load_result(session: Session, bundle: RaceBundle) -> tuple[Race, Verdict] | None:
    """The latest race on `bundle`, if it was finished."""
    found = _load(session, bundle)
    if found and found[0].is_finished and found[1].verdict:
        return found[0], found[1].verdict
    return None


def save_race(
    session: Session, bundle: RaceBundle, running: Race, moves: str, verdict: Verdict | None = None
) -> None:
    run = _Run(
        format=1,
        bundle=bundle.name,
        fingerprint=bundle.fingerprint,
        started=running.started,
        splits=running.splits,
        moves=moves,
        verdict=verdict,
    )
    _RUNS.put(session.storage, run)


def forget_race(session: Session, bundle: RaceBundle) -> None:
    _RUNS.remove(session.storage, bundle.name)


def _bests(session: Session) -> list[_Best]:
    return session.storage.get(_BESTS, list[_Best]) or []


def best_splits(session: Session, bundle: RaceBundle) -> Splits:
    """The player's best on this bundle, on any device; empty if none is known."""
    key = (bundle.fingerprint, bundle.leaderboard)
    known = [b.splits for b in _bests(session) if (b.fingerprint, b.leaderboard) == key]
    if saved := _best_in_save(session, bundle):
        known.append(saved)
    return min(known, key=lambda splits: splits[-1], default=())


def _best_in_save(session: Session, bundle: RaceBundle) -> Splits | None:
    if not bundle.day:
        return ()
    return race.day_best(session.progress, bundle.tier, bundle.day, bundle.fingerprint)


def _keep_if_faster(session: Session, run: _Best) -> None:
    bests, key = _bests(session), (run.fingerprint, run.leaderboard)
    before = next((b for b in bests if (b.fingerprint, b.leaderboard) == key), None)
    if not before or run.splits[-1] < before.splits[-1]:
        session.storage.put(_BESTS, [run, *(b for b in bests if b is not before)][:_BESTS_KEPT])


def finish(session: Session, bundle: RaceBundle, finished: Race, rival: Splits) -> Verdict:
    splits, own_best = finished.splits, best_splits(session, bundle)
    record = race.record(session.progress, bundle.tier)
    # A time that beats the tier's record is the best on any of its boards.
    knows_all = session.account.kind != "member" or (
        session.sync.has_read_portal
        and (_best_in_save(session, bundle) is not None or not record or splits[-1] < record[-1])
    )
    is_best = knows_all and (not own_best or splits[-1] < own_best[-1])
    verdict = Verdict(own_best, own_best or rival, is_best)
    save_race(session, bundle, finished, "", verdict)
    _keep_if_faster(session, _Best(bundle.fingerprint, bundle.leaderboard, splits))
    if bundle.day:
        news = race.with_day_best(Progress(), bundle.tier, bundle.day, bundle.fingerprint, splits)
        session.sync.record(race.with_record(news, bundle.tier, splits))
    offer_times(session)
    return verdict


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
