"""Which board the player has just reviewed, and so knows a solution of."""

import re
import time

from lightsout.play.progress import Progress
from lightsout.ui.state.session import Session

REMEMBERED_MINUTES = 10

_NOTE = re.compile(r"([0-9]{12}) (.+)")


def note_review(session: Session, level_id: str) -> None:
    """The save keeps one note. It begins with the time, so the later of two survives a merge.

    It is dated after the note before it, even by a device whose clock is behind.
    """
    second = max(int(time.time()), _latest(session)[0] + 1)
    session.sync.record(Progress({"learn": {"reviewed": f"{second:012} {level_id}"}}))


def was_just_reviewed(session: Session, level_id: str) -> bool:
    second, reviewed = _latest(session)
    return reviewed == level_id and abs(time.time() - second) < 60 * REMEMBERED_MINUTES


def _latest(session: Session) -> tuple[int, str]:
    found = _NOTE.fullmatch(str(session.progress.section("learn").get("reviewed")))
    return (int(found[1]), found[2]) if found else (0, "")
