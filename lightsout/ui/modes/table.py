"""The middle layer, between the rules of a mode and its screens.

A mode says how a play starts, what a move does, what the ending brings, and how a play is written
down. The table does the rest, in the same way for every mode: it keeps the play after each move,
finds it again after a reload or in another account, follows other tabs, and feeds playtest logs.

The account's storage is the truth, and a table is a view of it. A play is stored as its start and
its moves, so it replays with its whole history, even after its level has been retuned. Only a move
brings an ending, and a replay never does, so nothing is won or paid for twice.
"""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Generic, Protocol, TypeVar

import msgspec

from lightsout import Board, InputError
from lightsout.fingerprints import checksum
from lightsout.formats.playlog import AttemptStatus
from lightsout.mesa.storage import Shelf
from lightsout.ui.modes.recorder import LogEntry, Recorder
from lightsout.ui.state.session import Session


class _Play(Protocol):
    """An attempt, a race or a campaign run: an immutable value that holds its moves."""

    @property
    def board(self) -> Board: ...

    @property
    def is_over(self) -> bool: ...


P = TypeVar("P", bound=_Play)
M = TypeVar("M")  # a move
N = TypeVar("N")  # a note: a play as it is stored


class GameTable(ABC, Generic[P, M, N]):
    """One player's play of one `subject`, such as a level. Making a table changes nothing."""

    # Plays under way go on the first, and endings on the last, so that no win pushes out a play.
    shelves: tuple[Shelf[N], ...]

    def __init__(self, session: Session, subject: str, *, ending: bool = False) -> None:
        """It takes up the play under way, or else the last `ending` if asked, or else a new one."""
        self.session, self._subject = session, subject
        self._recorder = Recorder(session)
        self._take_up(self._stored(), ending=ending)

    @abstractmethod
    def _start(self) -> P:
        """A play with no move yet."""

    @abstractmethod
    def _after(self, move: M) -> P:
        """The play after `move`, which is paid for here. Raises InputError if it is refused."""

    @abstractmethod
    def _finish(self, play: P) -> N:
        """Put an ending into the save, and write it down with what it brought."""

    @abstractmethod
    def _write(self, play: P) -> N | None:
        """Write down a play under way; None if there is nothing to keep yet."""

    @abstractmethod
    def _read(self, note: N) -> P:
        """Raises InputError if the note is faulty."""

    @abstractmethod
    def _log_entry(self) -> LogEntry | None:
        """The play as playtests see it; None if they should not."""

    def move(self, move: M) -> None:
        self._keep(self._after(move))

    def restart(self, play: P | None = None) -> None:
        """Drop the play for a new one, or for `play`."""
        self._log("reset")
        self._store(play or self._start())

    def leave(self) -> None:
        self._log("left")

    def discard(self) -> None:
        """Drop the play, and keep nothing in its place."""
        self.leave()
        self._shelve(None, None)

    def catch_up(self) -> bool:
        """Take up whatever another tab has made of the play. True if that changed it."""
        note, before = self._stored(), (self.play, bool(self.note))
        if _stamp(note) == self.stamp:
            return False
        self._take_up(note, ending=True)
        return (self.play, bool(self.note)) != before

    def _stored(self) -> N | None:
        notes = (shelf.get(self.session.storage, self._subject) for shelf in self.shelves)
        return next(filter(None, notes), None)

    def _take_up(self, note: N | None, *, ending: bool) -> None:
        self.stamp = _stamp(note)  # of what the storage held when we last looked
        self.play = self._start()
        self.note: N | None = None  # that `play` is kept as
        with suppress(InputError):
            if note and (play := self._read(note)) and (ending or not play.is_over):
                self.play, self.note = play, note

    def _keep(self, play: P) -> None:
        """Keep and log a play that has gone one move further."""
        self._store(play)
        self._log()

    def _store(self, play: P) -> None:
        self.play = play
        if play.is_over:
            self._shelve(self._finish(play), self.shelves[-1])
        else:
            self._shelve(self._write(play), self.shelves[0])

    def _shelve(self, note: N | None, home: Shelf[N] | None) -> None:
        """A subject has one note at most. The new one goes first, so no tab ever finds none."""
        self.note, self.stamp = note, _stamp(note)
        if note and home:
            home.put(self.session.storage, note)
        for shelf in self.shelves:
            if not note or shelf is not home:
                shelf.remove(self.session.storage, self._subject)

    def _log(self, outcome: AttemptStatus | None = None) -> None:
        if self.session.is_recorded and (entry := self._log_entry()):
            self._recorder.note(entry, outcome or entry.outcome)


def _stamp(note: object) -> str:
    return checksum(msgspec.json.encode(note).decode())
