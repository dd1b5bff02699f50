"""The save's section `learn`: steps of lessons done, lessons offered, and the latest review."""

import re
import time
from typing import Literal

import msgspec

from lightsout.mesa.account_storage import Shelf
from lightsout.play.progress import Document, Progress
from lightsout.rules import Cell
from lightsout.ui.state.session import Session

_REVIEW_SECONDS = 600
_REVIEW = re.compile(r"([0-9]{12}) (.+)")


class Place(msgspec.Struct):
    """How far a step of a lesson has been played. Like a half-played board, it stays here."""

    format: Literal[1]
    lesson: str
    step: int
    presses: tuple[Cell, ...]


PLACES = Shelf("lesson", Place, lambda place: place.lesson)


def steps_done(session: Session, lesson: str) -> int:
    done = _part(session, "steps").get(lesson)
    return max(done, 0) if isinstance(done, int) else 0


def note_steps(session: Session, lesson: str, done: int) -> None:
    _record(session, steps={lesson: done})


def offers(session: Session) -> Document:
    """For each lesson that has been offered, the id of the level on which that was."""
    return _part(session, "offered")


def open_offer(session: Session, level_id: str) -> str | None:
    """The lesson on offer at this level, until the player takes it, declines it or leaves."""
    closed, offered = _part(session, "closed"), offers(session).items()
    return next((name for name, level in offered if level == level_id and name not in closed), None)


def note_offer(session: Session, lesson: str, level_id: str) -> None:
    _record(session, offered={lesson: level_id})


def close_offer(session: Session, lesson: str) -> None:
    _record(session, closed={lesson: 1})


def note_review(session: Session, level_id: str) -> None:
    """The save keeps one review. It begins with the time, so the later of two survives a merge.

    It is dated after the one before it, even by a device whose clock is behind.
    """
    second = max(int(time.time()), _latest_review(session)[0] + 1)
    _record(session, reviewed=f"{second:012} {level_id}")


def was_just_reviewed(session: Session, level_id: str) -> bool:
    second, reviewed = _latest_review(session)
    return reviewed == level_id and abs(time.time() - second) < _REVIEW_SECONDS


def _latest_review(session: Session) -> tuple[int, str]:
    found = _REVIEW.fullmatch(str(session.progress.section("learn").get("reviewed")))
    return (int(found[1]), found[2]) if found else (0, "")


def _part(session: Session, name: str) -> Document:
    found = session.progress.section("learn").get(name)
    return found if isinstance(found, dict) else {}


def _record(session: Session, **parts: object) -> None:
    session.sync.record(Progress({"learn": parts}))
