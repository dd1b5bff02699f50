"""A run at a campaign level: what its moves cost, what its ending pays, and its clock."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from lightsout.campaign import Advice, CampaignLevel, Career, Reward, Run
from lightsout.campaign.moves import Bomb, HintBought, Move, Press, Tick
from lightsout.errors import InputError
from lightsout.formats.campaign_level import parse_level
from lightsout.formats.playlog import AttemptStatus
from lightsout.mesa.page import Page, clock
from lightsout.mesa.storage import Note, Shelf
from lightsout.ui.modes.recorder import LogEntry
from lightsout.ui.modes.table import GameTable
from lightsout.ui.state.session import Session

CRITICAL_MOVES = 3  # left, from which each one sounds a warning

_SECOND = 1000
_MOST_AT_ONCE = 3  # seconds; in a longer silence the player could not have played either


class News(msgspec.Struct, frozen=True):
    """What a win brought. The career cannot tell afterwards, so it is kept with the ending."""

    earned: Reward = Reward()
    player_level: int = 0  # if it rose
    packs: tuple[str, ...] = ()  # the titles of those that opened

    @classmethod
    def between(cls, before: Career, after: Career) -> "News":
        opened = (p for p in after.campaign.packs if after.is_open(p) and not before.is_open(p))
        return cls(
            after.earned.without(before.earned),
            after.player_level if after.player_level > before.player_level else 0,
            tuple(pack.title for pack in opened),
        )


class _RunNote(Note):
    run: str  # the level's id and fingerprint, and the moves, with slashes between
    news: News | None = None
    setup: dict[str, Any] | None = None  # the level as it was; earlier releases kept none

    @property
    def level_id(self) -> str:
        return self.run.partition("/")[0]


def _shelf(kind: str) -> Shelf[_RunNote]:
    return Shelf(kind, _RunNote, lambda note: note.level_id)


class RunTable(GameTable[Run, Move, _RunNote]):
    """The clock's seconds are moves too, so a reload gives no time back."""

    shelves = _shelf("campaign"), _shelf("campaign-ending")

    def __init__(self, session: Session, level: CampaignLevel, *, ending: bool = False) -> None:
        self._level, self._career_before = level, session.career
        super().__init__(session, str(level.id), ending=ending)

    @property
    def news(self) -> News:
        return (self.note and self.note.news) or News()

    def buy_advice(self) -> Advice:
        """Raises Refused."""
        career, run, advice = self.session.career.buy_advice(self.play)
        self.session.sync.record(career.progress)
        self._keep(run)
        return advice

    def restart(self, play: Run | None = None) -> None:
        self.session.sync.record(self.session.career.give_up(self.play).progress)
        super().restart(play)

    def _start(self) -> Run:
        return Run.start(self._level)

    def _after(self, move: Move) -> Run:
        self._career_before = self.session.career
        career, run, _earned = self._career_before.play(self.play, move)
        self.session.sync.record(career.progress)
        is_critical = run.moves_left in range(CRITICAL_MOVES + 1)
        if not run.is_over and is_critical and run.moves_left != self.play.moves_left:
            self.session.page.tell("sound", "warn")
        return run

    def _finish(self, play: Run) -> _RunNote:
        """The career has been paid already, with the move."""
        self.session.page.tell("sound", *(("win", play.stars) if play.won else ("fail",)))
        news = News.between(self._career_before, self.session.career) if play.won else None
        return _RunNote(1, play.saved, news, play.level.setup)

    def _write(self, play: Run) -> _RunNote | None:
        return _RunNote(1, play.saved, None, play.level.setup) if play.moves else None

    def _read(self, note: _RunNote) -> Run:
        level = self._level
        run = Run.resume(level, note.run)
        if not run and note.setup and not self.session.sandbox:
            former = replace(parse_level(note.setup), id=level.id, description=level.description)
            run = Run.resume(former, note.run)
        if not run:
            raise InputError("the level of this run is no longer known")
        return run

    def _log_entry(self) -> LogEntry:
        """Time that passes is logged with the next move, or the ending."""
        run, moves, level = self.play, self.play.moves, self.play.level
        if moves and isinstance(moves[-1], Tick) and not run.is_over:
            moves = moves[:-1]  # the last wait may yet grow, and what is logged must not change
        outcome: AttemptStatus = "won" if run.won else "lost" if run.loss else "playing"
        return LogEntry(
            mode="campaign",
            level_id=f"campaign_{level.id:02}",
            start=level.board,
            moves=[str(move) for move in moves],
            outcome=outcome,
            clicks=sum(isinstance(move, Press | Bomb) for move in moves),
            hints=moves.count(HintBought()),
            version=level.fingerprint,
            setup=level.setup,
        )


def level_under_way(session: Session) -> CampaignLevel | None:
    """The level to offer going on with: the last one played that is open and not passed."""
    career = session.career
    for note in RunTable.shelves[0].notes(session.storage):
        with suppress(KeyError, ValueError):
            level = career.campaign.levels[int(note.level_id)]
            is_apt = career.is_open(level) and not career.is_passed(level)
            if is_apt and RunTable(session, level).note:
                return level
    return None


class RunClock:
    """Counts a run's seconds by the page's own clock, so that a slow link stretches nothing."""

    def __init__(self, page: Page, on_seconds: Callable[[int], None]) -> None:
        self._page, self._on_seconds = page, on_seconds
        self._round = 0  # a count that is not the latest does nothing more
        self._due: float | None = None  # when the next second ends, while the clock runs
        self._rest: float = _SECOND  # of the second in which it stopped

    def start(self) -> None:
        self._page.start(self._count(self._round))

    def stop(self) -> None:
        self._round += 1
        if self._due is not None:
            due, self._due = self._due, None
            self._page.start(self._keep_rest(due))

    async def _keep_rest(self, due: float) -> None:
        """Or pausing again and again would stop time."""
        self._rest = min(max(due - await clock(), 0), _SECOND)

    async def _count(self, this_round: int) -> None:
        due = await clock()
        due += self._rest
        while this_round == self._round:
            self._due = due
            now = await clock(due)
            if this_round == self._round:
                seconds = 1 + int(max(now - due, 0) // _SECOND)
                self._due = due = due + seconds * _SECOND
                self._on_seconds(min(seconds, _MOST_AT_ONCE))
