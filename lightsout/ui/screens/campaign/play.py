"""Playing a campaign level, to its victory or its failure."""

from collections.abc import Iterator
from dataclasses import replace

from lightsout.board import Board
from lightsout.campaign import POWER_UPS, CampaignLevel, Hold, Move, Refused, Run, Tick, Undo
from lightsout.i18n import _
from lightsout.mesa.page import sleep
from lightsout.rules import Cell
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import header, icon_button, lights_text, tool_button
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.careers import keep
from lightsout.ui.screens.campaign.clock import RunClock
from lightsout.ui.screens.campaign.counters import counters, goals
from lightsout.ui.screens.campaign.failure import failure_card, starts_with_hint
from lightsout.ui.screens.campaign.hand import Hand, risks_dark_loss, run_board, tray
from lightsout.ui.screens.campaign.interruptions import has_cost, pause_card, restart_question
from lightsout.ui.screens.campaign.parts import coins, coins_text, priced_button
from lightsout.ui.screens.campaign.runs import News, forget_ending, save_run, saved_run
from lightsout.ui.screens.campaign.victory import victory_card
from lightsout.ui.screens.campaign.views import Hint, as_hint, briefing
from lightsout.ui.screens.campaign.wording import lesson_text, power_up_name
from lightsout.ui.screens.screen import ENDING, Link
from lightsout.ui.state.session import Session

_HINT_SECONDS = 5


class PlayScreen(CampaignScreen):
    """The run is saved after every move and every second, so a reload gives nothing back."""

    depth = 3

    def __init__(
        self, session: Session, level: CampaignLevel, ending: tuple[Run, News] | None = None
    ) -> None:
        """Goes on with the level's run, or else shows `ending`, or else starts afresh."""
        super().__init__(session)
        self._level, self._briefing = level, briefing(level)
        fresh, saved = self.career.start(level), saved_run(session, level)
        self._run, self._news = ending if ending and not saved else (saved or fresh, News())
        self._hand, self._refusal = Hand(), ""
        self._hint: Hint | None = None
        self._hints_shown = 0  # a fade that is not the latest does nothing
        self._clock = RunClock(session.page, self._tick)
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

    def resume(self) -> None:
        self._hint = None
        self._catch_up()
        self._wind_clock()

    def hide(self) -> None:
        if self._level.seconds_allowed and self.in_play:
            self.open("pause")

    def leave(self) -> None:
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
        self._run, self._hint, self._hand = saved, None, Hand()
        self._refusal = _("This level was played elsewhere meanwhile. Here is where it stands.")
        self.close()
        return True

    def _tick(self, seconds: int) -> None:
        if not self._catch_up():
            cells = self._run.position.cells
            self._commit(Tick(seconds))
            if self._run.position.cells != cells:  # what was said of the old board may be false
                self._refusal = ""

    def _commit(self, move: Move) -> None:
        session, before, moves_left = self.session, self.career, self._run.moves_left
        career, run, _earned = before.play(self._run, move)
        self._run, self._news = run, News.between(before, career) if run.won else News()
        keep(session, career)
        save_run(session, run, self._news if run.won else None)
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
        except Refused as refusal:
            self._refusal = str(refusal)
            return
        hint = self._hint
        self._hint = replace(hint, hold=None) if hint and hint.hold == move else None
        self.choose(self._hand.slot)

    def press(self, cell: Cell) -> None:
        self.play(self._hand.move_at(cell))

    def choose(self, slot: int) -> None:
        self._hand, self._refusal = Hand(slot), ""

    def pick_up(self, slot: int) -> None:
        """Taking up the piece that is in hand already keeps its turns."""
        if self._hand.has_bomb or slot != self._hand.slot:
            self.choose(slot)

    def hold(self) -> None:
        self.play(Hold(self._hand.slot))

    def rotate(self) -> None:
        self._hand, self._refusal = Hand(self._hand.slot, (self._hand.turns + 1) % 4), ""

    def toggle_bomb(self) -> None:
        self._hand, self._refusal = Hand(self._hand.slot, has_bomb=not self._hand.has_bomb), ""

    def hint(self) -> None:
        if self._catch_up():
            return
        try:
            career, self._run, advice = self.career.buy_advice(self._run)
        except Refused as refusal:
            self._refusal = str(refusal)
            return
        keep(self.session, career)
        save_run(self.session, self._run)
        self._hint = as_hint(self._run, advice)
        self.choose(advice.press.slot)
        self._hints_shown += 1
        self.session.page.start(self._fade_hint(self._hints_shown))

    async def _fade_hint(self, shown: int) -> None:
        await sleep(_HINT_SECONDS)
        if shown == self._hints_shown:
            self._hint = None

    def ask_to_restart(self) -> None:
        if has_cost(self._run):
            self.open("restart")
        else:
            self.restart()

    def restart(self) -> None:
        if self._catch_up():
            return
        keep(self.session, self.career.give_up(self._run))
        self._run, self._hint = Run.start(self._level), None
        save_run(self.session, self._run)
        self.choose(0)
        self._clock.stop()
        self._clock = RunClock(self.session.page, self._tick)
        self.close()

    def restart_with_hint(self) -> None:
        self.restart()
        if not self._run.moves:
            self.hint()

    def back(self) -> None:
        self.session.go("campaign-details", self._level)

    def render(self) -> Html:
        run, hand, hint = self._run, self._hand, self._hint
        return tag(
            "div.run",
            header(
                f"{self._level.id}. {self._briefing.title}",
                icon_button("back", _("Back"), action(self.back), aria_keyshortcuts="Escape"),
                (coins(self.career.coins), self._pause_button(), sound_button(self.session)),
            ),
            counters(run),
            goals(run, with_stars=True),
            run_board(run, hand, hint, self.press),
            self._coach(),
            tray(run, hand, hint, self.pick_up, action(self.hold)),
            tag("div.tools", self._tools()),
            tag("p.spoken", lights_text(run.position.lit), role="status"),
            data_key=self._level.id,
            data_paused=self._is_paused,
            # Flipping this restarts the fade when a hint is shown again.
            data_hint_parity=self._hints_shown % 2,
        )

    def _pause_button(self) -> Html | None:
        if not self._level.seconds_allowed:
            return None
        return icon_button("pause", _("Pause"), action(self.open, "pause"), aria_keyshortcuts="P")

    def _coach(self) -> Html:
        if self._refusal:
            said = tag("p.refusal", self._refusal)
        elif hint := self._hint:
            said = tag("p.advised", tag("strong", hint.text), " ", hint.result)
        elif risks_dark_loss(self._run, self._hand):
            said = tag(
                "p.refusal", _("Careful: a dark board now would lose, as the objective is not met.")
            )
        elif self._hand.has_bomb or self._hand.turns:
            said = tag("p", lesson_text("bomb" if self._hand.has_bomb else "rotation"))
        else:
            said = tag("p", self._briefing.teach or self._briefing.description)
        tip = tag("p.aim-tip", _("Tap the ringed cell again to place it, or slide to aim."))
        return tag("div.coach", said, tip, role="status")

    def _tools(self) -> Iterator[Html]:
        career, run, hand = self.career, self._run, self._hand
        uses = {
            "undo": (action(self.play, Undo()), "Z", bool(run.earlier)),
            "rotation": (action(self.rotate), "T", self._level.has_tray),
            "bomb": (action(self.toggle_bomb), "B", True),
        }
        for kind in filter(career.has_unlocked, POWER_UPS):
            (does, key, is_usable), count = uses[kind], career.power_ups(kind)
            yield tool_button(
                kind,
                power_up_name(kind),
                does,
                enabled=is_usable and count > 0,
                key=key,
                badge=count,
                spoken=_("{n} left").format(n=count),
                pressed=hand.has_bomb if kind == "bomb" else None,
            )
        price, is_paid = career.campaign.economy.hint_price, career.has_paid_for_hint(run)
        yield tool_button(
            "hint",
            _("Hint"),
            action(self.hint),
            enabled=True,
            key="H",
            badge=None if is_paid else (icon("coin"), price),
            spoken=_("paid for") if is_paid else coins_text(price),
        )
        yield tool_button("reset", _("Restart"), action(self.ask_to_restart), enabled=True, key="R")

    def dialog(self) -> Html | None:
        """A question about a lost run can lapse, when the coins go elsewhere, say."""
        return self._card() or (self._ending() if self._run.is_over else None)

    def _card(self) -> Html | None:
        run, close = self._run, action(self.close)
        match self.opened:
            case "pause" if self._is_paused:
                return pause_card(close, self.map_button(self._level))
            case "restart" if not run.is_over:
                return restart_question(action(self.restart), close)
            case "skip" if run.loss:
                return self.skip_question(self._level)
            case "hint" if run.loss and self._first_hint_price():
                return self._hint_question()
        return None

    def _ending(self) -> Html:
        run, career, level = self._run, self.career, self._level
        if run.won:
            replay = button(".button", action(self.restart), icon("reset"), _("Replay"))
            buttons = self._next_button(), replay, self.map_button(level)
            return victory_card(run, self._briefing.par_score, self._news, career, buttons)
        retry = button(
            ".button.primary",
            action(self.restart),
            icon("reset"),
            _("Retry"),
            data_focus=True,
            aria_keyshortcuts="R",
        )
        others = self._hint_button(), self.skip_button(level), self.map_button(level)
        return failure_card(run, career, (retry, others))

    def _first_hint_price(self) -> int | None:
        """0 if it is paid for, and None if the level starts with no press that helps."""
        if not starts_with_hint(self._level):
            return None
        is_paid = self.career.has_paid_for_hint(Run.start(self._level))
        return 0 if is_paid else self.career.campaign.economy.hint_price

    def _hint_button(self) -> Html | None:
        if price := self._first_hint_price():
            does = action(self.open, "hint")
            return priced_button(_("Hint"), price, does, enabled=self.career.can_afford(price))
        does, name = action(self.restart_with_hint), f"{_('Hint')}, {_('paid for')}"
        paid = button(".button", does, icon("hint"), _("Hint"), aria_label=name)
        return None if price is None else paid

    def _hint_question(self) -> Html | None:
        price = self.career.campaign.economy.hint_price
        if not self.career.can_afford(price):
            return None
        return self.price_question(
            _("Retry with a hint?"),
            _("The level starts again and shows its first move, which stays paid for."),
            _("Pay and retry"),
            price,
            action(self.restart_with_hint),
        )

    def _next_button(self) -> Html | None:
        if not (level := self.level_after(self._level)):
            return None
        does = action(self.open_level, level.id)
        return button(".button.primary", does, _("Next Level"), icon("next"), data_focus=True)
