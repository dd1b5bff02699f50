"""A run being played: its moves, hints and clock, and keeping it. `play` draws it."""

from abc import abstractmethod
from dataclasses import replace

from lightsout.board import Board
from lightsout.campaign import Advice, CampaignLevel, Hold, Move, Refused, Run, Tick
from lightsout.campaign.run import Refusal
from lightsout.mesa.page import sleep
from lightsout.rules import Cell
from lightsout.ui.runtime.markup import Html
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.clock import RunClock
from lightsout.ui.screens.campaign.hand import Hand
from lightsout.ui.screens.campaign.interruptions import has_cost
from lightsout.ui.screens.campaign.recording import RunRecorder
from lightsout.ui.screens.campaign.runs import News, forget_ending, save_run, saved_run
from lightsout.ui.screens.screen import ENDING, Link
from lightsout.ui.state.session import Session

_HINT_SECONDS = 5


class RunScreen(CampaignScreen):
    """The run is saved after every move and every second, so a reload gives nothing back."""

    depth = 3

    def __init__(
        self, session: Session, level: CampaignLevel, ending: tuple[Run, News] | None = None
    ) -> None:
        """Goes on with the level's run, or else shows `ending`, or else starts afresh."""
        super().__init__(session)
        self._level = level
        fresh, saved = self.career.start(level), saved_run(session, level)
        self._run, self._news = ending if ending and not saved else (saved or fresh, News())
        self._hand = Hand()
        self._refusal: Refusal | None = None
        self._advice: Advice | None = None
        self._hints_shown = 0  # a fade that is not the latest does nothing
        self._clock = RunClock(session.page, self._tick)
        self._recorder = RunRecorder(session, level)
        self.opened = ENDING if self._run.is_over else ""
        if not ending:
            forget_ending(session, level)

    @property
    def board(self) -> Board:
        return self._run.board

    @property
    def link(self) -> Link:
        return {"campaign": str(self._level.id), "screen": "play"}

    @property
    def phase(self) -> int:
        return self._run.position.wave

    @property
    def in_play(self) -> bool:
        return not self._run.is_over and not self._is_paused

    @property
    def _is_paused(self) -> bool:
        """Any card stops the clock, and hides the board meanwhile."""
        return bool(self._level.seconds_allowed and self.opened) and not self._run.is_over

    def open(self, name: str) -> None:
        """A name that is not apt gives way to the ending, or to the board."""
        self.opened = name
        if not self._card():
            self.opened = ENDING if self._run.is_over else ""
        self._wind_clock()

    @abstractmethod
    def _card(self) -> Html | None:
        """The pause or the question that `opened` names, if it is apt."""

    def resume(self) -> None:
        super().resume()
        self._advice = None
        self._catch_up()
        self._wind_clock()

    def hide(self) -> None:
        if self._level.seconds_allowed and self.in_play:
            self.open("pause")

    def leave(self) -> None:
        self._recorder.note_run(self._run, "left")
        self._clock.stop()

    def _wind_clock(self) -> None:
        if self._level.seconds_allowed and self.in_play:
            self._clock.start()
        else:
            self._clock.stop()

    def _catch_up(self) -> bool:
        """Take up the level's run if another tab has moved it on, so as not to overwrite it."""
        saved = saved_run(self.session, self._level, self._run)
        if saved is None or saved is self._run:
            return False
        self._run, self._advice, self._hand = saved, None, Hand()
        self._refusal = Refusal("played elsewhere")
        self.close()
        return True

    def _tick(self, seconds: int) -> None:
        if not self._catch_up():
            cells = self._run.position.cells
            self._commit(Tick(seconds))
            if self._run.position.cells != cells:  # what was said of the old board may be false
                self._refusal = None

    def _commit(self, move: Move) -> None:
        session, before, moves_left = self.session, self.career, self._run.moves_left
        career, run, _earned = before.play(self._run, move)
        self._run, self._news = run, News.between(before, career) if run.won else News()
        session.sync.record(career.progress)
        save_run(session, run, self._news if run.won else None)
        self._recorder.note_run(run)
        if run.is_over:
            self.open(ENDING)
        if run.won:
            session.page.tell("sound", "win", run.stars)
        elif run.loss:
            session.page.tell("sound", "fail")
        elif run.urgency == "critical" and run.moves_left != moves_left:
            session.page.tell("sound", "warn")

    def play(self, move: Move) -> None:
        if self._catch_up():
            return
        try:
            self._commit(move)
        except Refused as refused:
            self._refusal = refused.refusal
            return
        advice = self._advice
        self._advice = replace(advice, hold=None) if advice and advice.hold == move else None
        self.choose(self._hand.slot)

    def press(self, cell: Cell) -> None:
        self.play(self._hand.move_at(cell))

    def choose(self, slot: int) -> None:
        self._hand, self._refusal = Hand(slot), None

    def pick_up(self, slot: int) -> None:
        """Taking up the piece that is in hand already keeps its turns."""
        if self._hand.has_bomb or slot != self._hand.slot:
            self.choose(slot)

    def hold(self) -> None:
        self.play(Hold(self._hand.slot))

    def rotate(self) -> None:
        self._hand, self._refusal = Hand(self._hand.slot, (self._hand.turns + 1) % 4), None

    def toggle_bomb(self) -> None:
        self._hand, self._refusal = Hand(self._hand.slot, has_bomb=not self._hand.has_bomb), None

    def hint(self) -> None:
        if self._catch_up():
            return
        try:
            career, self._run, advice = self.career.buy_advice(self._run)
        except Refused as refused:
            self._refusal = refused.refusal
            return
        self.session.sync.record(career.progress)
        save_run(self.session, self._run)
        self._recorder.note_run(self._run)
        self._advice = advice
        self.choose(advice.press.slot)
        self._hints_shown += 1
        self.session.page.start(self._fade_hint(self._hints_shown))

    async def _fade_hint(self, shown: int) -> None:
        await sleep(_HINT_SECONDS)
        if shown == self._hints_shown:
            self._advice = None

    def ask_to_restart(self) -> None:
        if has_cost(self._run):
            self.open("restart")
        else:
            self.restart()

    def restart(self) -> None:
        if self._catch_up():
            return
        self.session.sync.record(self.career.give_up(self._run).progress)
        self._recorder.note_run(self._run, "reset")
        self._run, self._advice = Run.start(self._level), None
        save_run(self.session, self._run)
        self.choose(0)
        self._clock.stop()
        self._clock = RunClock(self.session.page, self._tick)
        self.close()

    def restart_with_hint(self) -> None:
        self.restart()
        if not self._run.moves:
            self.hint()
