"""Logs attempts for playtests, when the host has asked for that."""

import logging
from pathlib import Path
from typing import Literal

import msgspec

from lightsout.formats.playlog import PlayLog, Record
from lightsout.levels import Level
from lightsout.play.attempt import Attempt
from lightsout.ui.state.session import Session

_COUNT_KEY = "lightsout.attempts"
_logs: dict[str, PlayLog] = {}


class Ticket(msgspec.Struct):
    """Follows an attempt across reloads."""

    started: int
    seconds: float = 0


def new_ticket(session: Session) -> Ticket | None:
    if not session.settings.record or session.sandbox:
        return None
    count = session.device.items.get(_COUNT_KEY, "")
    started = int(count) if count.isdecimal() and len(count) < 9 else 0
    session.device.put(_COUNT_KEY, str(started + 1))
    return Ticket(started)


def record(
    session: Session,
    ticket: Ticket,
    level: Level,
    attempt: Attempt,
    outcome: Literal["playing", "won", "reset", "left"],
) -> None:
    if not (folder := session.settings.record):
        return
    player = session.device_token()
    line = Record(
        player=player,
        attempt=f"{player}-{ticket.started}",
        started=ticket.started,
        level=level.id,
        board=str(level.board),
        optimal=level.optimal,
        outcome=outcome,
        clicks=attempt.clicks,
        hints=attempt.hints,
        seconds=round(ticket.seconds),
    )
    try:
        _logs.setdefault(folder, PlayLog(Path(folder))).append(line)
    except OSError as error:
        # A full disk is the host's problem, and must not stop the game.
        logging.getLogger(__name__).warning("Cannot record to %s: %s", folder, error.strerror)
