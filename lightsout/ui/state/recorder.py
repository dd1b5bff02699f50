"""Logs attempts for playtests, when the host has asked for that."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lightsout.board import Board
from lightsout.formats.playlog import Mode, Outcome, PlayLog, Record
from lightsout.formats.rules_schema import stored_rules
from lightsout.mesa.account_storage import Shelf
from lightsout.play.attempt import Attempt, read_moves
from lightsout.solver import solve
from lightsout.ui.state.browser_log import BrowserLog
from lightsout.ui.state.session import Session

_COUNT_KEY = "lightsout.attempts"
_LONGEST_THOUGHT = 120  # seconds; a longer gap between moves is a break, not play
_logs: dict[str, PlayLog] = {}


class Recorder:
    """Logs the attempts at one board, from the moment that it shows. Unasked, it does nothing.

    The attempt under way is kept on a shelf, so it is still the same attempt after a reload.
    """

    def __init__(
        self, session: Session, mode: Mode, level_id: str, start: Board, version: str = ""
    ) -> None:
        self._session, self._level_id, self._start = session, level_id, start
        self._mode, self._version = mode, version
        self._under_way = Shelf(f"recorded-{mode}", Record, lambda record: record.level)
        self._last_move = time.monotonic()

    @property
    def is_on(self) -> bool:
        settings = self._session.settings
        return bool(settings.record or settings.playtest) and not self._session.sandbox

    def note(self, attempt: Attempt, outcome: Outcome) -> None:
        """Log how `attempt` stands."""
        if self.is_on:
            moves = [str(move) for move in read_moves(attempt.log)]
            self.note_moves(moves, outcome, attempt.clicks, attempt.hints)

    def note_moves(self, moves: Sequence[str], outcome: Outcome, clicks: int, hints: int) -> None:
        """Log an attempt, given all of its moves so far. One with no move is not yet an attempt."""
        if not self.is_on:
            return
        now, storage = time.monotonic(), self._session.storage
        thought, self._last_move = min(now - self._last_move, _LONGEST_THOUGHT), now
        before = self._continued(moves)
        if not moves or (not before and outcome in ("reset", "left")):
            return
        known = before.times if before else ()
        played = (known[-1] if known else 0) + round(1000 * thought)
        player = before.player if before else self._session.device_token()
        started = before.started if before else self._count_attempt()
        record = Record(
            player=player,
            attempt=f"{player}-{started}",
            started=started,
            level=self._level_id,
            board=str(self._start),
            optimal=before.optimal if before else self._par(),
            outcome=outcome,
            clicks=clicks,
            hints=hints,
            seconds=round(played / 1000),
            mode=self._mode,
            rules=stored_rules(self._start.rules),
            version=self._version,
            setup=self._setup(),
            time=int(time.time()) // 60 * 60,
            moves=tuple(moves),
            times=known + (played,) * (len(moves) - len(known)),
        )
        if outcome in ("playing", "left"):
            self._under_way.put(storage, record)
        else:
            self._under_way.remove(storage, self._level_id)
        if self._session.settings.playtest:
            BrowserLog(self._session).keep(record)
        if folder := self._session.settings.record:
            # Every line holding every move would make a log grow with the square of its length.
            _append(folder, record.since(len(known)) if outcome == "playing" else record)

    def _continued(self, moves: Sequence[str]) -> Record | None:
        """The attempt under way, if `moves` go on from it. Another tab's may have gone its way."""
        kept = self._under_way.get(self._session.storage, self._level_id)
        is_same = kept and (kept.board, kept.version) == (str(self._start), self._version)
        return kept if kept and is_same and tuple(moves[: len(kept.moves)]) == kept.moves else None

    def _count_attempt(self) -> int:
        count = self._session.device.items.get(_COUNT_KEY, "")
        started = int(count) if count.isdecimal() and len(count) < 9 else 0
        self._session.device.put(_COUNT_KEY, str(started + 1))
        return started

    def _par(self) -> int:
        return 0 if self._mode == "campaign" else len(solve(self._start).cells)

    def _setup(self) -> dict[str, Any] | None:
        """What a replay needs, beyond the board and its rules."""
        return None


def _append(folder: str, line: Record) -> None:
    try:
        _logs.setdefault(folder, PlayLog(Path(folder))).append(line)
    except OSError as error:
        # A full disk is the host's problem, and must not stop the game.
        logging.getLogger(__name__).warning("Cannot record to %s: %s", folder, error.strerror)
