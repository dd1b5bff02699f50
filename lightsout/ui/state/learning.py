"""The save's section `learn`: steps of lessons done, lessons offered, and the latest reviews."""

import re
import time
from itertools import count, takewhile
from typing import Literal, Self

import msgspec

from lightsout.board import Board
from lightsout.layout import Place
from lightsout.mesa.account_storage import Shelf
from lightsout.play.method import TopRow
from lightsout.play.progress import Document, Progress
from lightsout.play.tasks import UNSOLVABLE, Presses
from lightsout.ui.state.session import Session

_REVIEW_SECONDS = 600
_REVIEW = re.compile(r"([0-9]{12}) (.+)")


class Bookmark(msgspec.Struct):
    """How far a step of a lesson has been played. Like a half-played board, it stays here."""

    format: Literal[1]
    lesson: str
    step: int
    presses: tuple[Place, ...]

    @classmethod
    def of(cls, lesson: str, step: int, board: Board, cells: Presses) -> Self:
        places = _places(board)
        return cls(1, lesson, step, tuple(places[cell] for cell in cells))

    def cells(self, board: Board) -> Presses:
        cells = {place: cell for cell, place in _places(board).items()}
        return tuple(cells[place] for place in takewhile(cells.__contains__, self.presses))


BOOKMARKS = Shelf("lesson", Bookmark, lambda bookmark: bookmark.lesson)


class TopRows(msgspec.Struct):
    """That a chase has found the top rows of a board, and what has come of trying them."""

    format: Literal[1]
    level: str
    board: str
    tried: tuple[tuple[TopRow, int], ...] = ()  # each with the moves of its one pass
    chosen: TopRow | None = None


TOP_ROWS = Shelf("top-rows", TopRows, lambda rows: rows.level)


def _places(board: Board) -> dict[int, Place]:
    return {UNSOLVABLE: (-1, -1), **dict(enumerate(board.rules.layout.places))}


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
    """A save never loses a key, so a review takes over the slot of one whose time is up.

    Its text begins with the time, so that the later of two in one slot survives a merge.
    """
    now, reviews = int(time.time()), _part(session, "reviews")

    def is_free(slot: str) -> bool:
        second, reviewed = _review(reviews.get(slot))
        return second <= (now if reviewed == level_id else now - _REVIEW_SECONDS)

    slot = next(filter(is_free, map(str, count())))
    _record(session, reviews={slot: f"{now:012} {level_id}"})


def was_just_reviewed(session: Session, level_id: str) -> bool:
    return any(
        reviewed == level_id and abs(time.time() - second) < _REVIEW_SECONDS
        for second, reviewed in map(_review, _part(session, "reviews").values())
    )


def _review(text: object) -> tuple[int, str]:
    found = _REVIEW.fullmatch(str(text))
    return (int(found[1]), found[2]) if found else (0, "")


def _part(session: Session, name: str) -> Document:
    found = session.progress.section("learn").get(name)
    return found if isinstance(found, dict) else {}


def _record(session: Session, **parts: object) -> None:
    session.sync.record(Progress({"learn": parts}))
