"""Logs attempts for playtests, when the host has asked for that."""

import logging
import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from lightsout import Board
from lightsout.formats.playlog import AttemptStatus, Mode, PlayLog, Record
from lightsout.formats.rules_schema import stored_rules
from lightsout.i18n import N_, _
from lightsout.mesa.storage import Shelf
from lightsout.play.attempt import Attempt, prospect
from lightsout.ui.state.session import Session

# A playtest build's log stays in the tester's browser until they save it. Each attempt is one line
# under a key of its own, so two tabs never erase each other's.
LOG_PREFIX = "lightsout.playtest."
LOG_LIMIT = 1_000_000  # characters: a fifth of what browsers allow a site, so that saves have room
LOG_IS_FULL = N_("The log is full. Save it and then delete it, to record more.")

_COUNT_KEY = "lightsout.attempts"
_TESTER = "tester"
_LONGEST_THOUGHT = 120  # seconds; a longer gap between moves is a break, not play
_logs: dict[str, PlayLog] = {}


class LogEntry(NamedTuple):
    """A play at one board, as far as it has come."""

    mode: Mode
    level_id: str
    start: Board
    moves: Sequence[str]
    outcome: AttemptStatus
    clicks: int
    hints: int
    par: int = 0  # the campaign's levels have none
    version: str = ""
    setup: dict[str, Any] | None = None  # what a replay needs, beyond the board and its rules

    @classmethod
    def of(cls, attempt: Attempt, mode: Mode, level_id: str) -> "LogEntry":
        outcome: AttemptStatus = "won" if attempt.is_won else "playing"
        counts = attempt.clicks, attempt.hints, prospect(attempt.start).par
        return cls(mode, level_id, attempt.start, attempt.words, outcome, *counts)

    def continues(self, record: Record) -> bool:
        is_same = (record.board, record.version) == (str(self.start), self.version)
        return is_same and tuple(self.moves[: len(record.moves)]) == record.moves


class Recorder:
    """Logs the attempts at one table, from the moment that it shows.

    The attempt under way is kept on a shelf, so it is still the same attempt after a reload.
    """

    def __init__(self, session: Session) -> None:
        self._session, self._last_move = session, time.monotonic()

    def note(self, entry: LogEntry, outcome: AttemptStatus) -> None:
        """Log how an attempt stands. One with no move is not yet an attempt."""
        session, storage, moves = self._session, self._session.storage, entry.moves
        under_way = Shelf(f"recorded-{entry.mode}", Record, lambda record: record.level)
        before = under_way.get(storage, entry.level_id)
        if before and not entry.continues(before):
            before = None  # another tab's attempt has gone its own way
        if outcome == "playing" and len(moves) == len(before.moves if before else ()):
            return
        now = time.monotonic()
        thought, self._last_move = min(now - self._last_move, _LONGEST_THOUGHT), now
        if not moves or (not before and outcome in ("reset", "left")):
            return
        known = before.times if before else ()
        played = (known[-1] if known else 0) + round(1000 * thought)
        player = before.player if before else storage.get(_TESTER, str) or next_tester(session)
        started = before.started if before else self._count_attempt()
        record = Record(
            player=player,
            attempt=f"{player}-{started}",
            started=started,
            level=entry.level_id,
            board=str(entry.start),
            optimal=entry.par,
            outcome=outcome,
            clicks=entry.clicks,
            hints=entry.hints,
            seconds=round(played / 1000),
            mode=entry.mode,
            rules=stored_rules(entry.start.rules),
            version=entry.version,
            setup=entry.setup,
            time=int(time.time()) // 60 * 60,
            moves=tuple(moves),
            times=known + (played,) * (len(moves) - len(known)),
        )
        if outcome in ("playing", "left"):
            under_way.put(storage, record)
        else:
            under_way.remove(storage, entry.level_id)
        if session.settings.playtest:
            self._keep_in_browser(record)
        if folder := session.settings.record:
            # Every line holding every move would make a log grow with the square of its length.
            _append(folder, record.since(len(known)) if outcome == "playing" else record)

    def _keep_in_browser(self, record: Record) -> None:
        """A full log takes no more: its start, where most players quit, is the part to keep."""
        if log_share_used(self._session) < 1:
            line = msgspec.json.encode(record).decode()
            self._session.device.put(f"{LOG_PREFIX}{record.started:06}", line)
        elif record.outcome == "won":  # between boards, and not over every move
            self._session.notify(lambda: _(LOG_IS_FULL), lasting=True)

    def _count_attempt(self) -> int:
        count = self._session.device.items.get(_COUNT_KEY, "")
        started = int(count) if count.isdecimal() and len(count) < 9 else 0
        self._session.device.put(_COUNT_KEY, str(started + 1))
        return started


def log_share_used(session: Session) -> float:
    return min(1, sum(map(len, session.device.under(LOG_PREFIX).values())) / LOG_LIMIT)


def next_tester(session: Session) -> str:
    """Log what follows under a new random name. Each account in a browser has its own."""
    session.storage.put(_TESTER, name := secrets.token_hex(6))
    return name


def _append(folder: str, line: Record) -> None:
    try:
        _logs.setdefault(folder, PlayLog(Path(folder))).append(line)
    except OSError as error:
        # A full disk is the host's problem, and must not stop the game.
        logging.getLogger(__name__).warning("Cannot record to %s: %s", folder, error.strerror)
