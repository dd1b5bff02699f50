"""Playing a campaign level: its board, tools, hints and clock, to its victory or its failure."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lightsout.campaign import (
    POWER_UPS,
    Advice,
    CampaignLevel,
    Hold,
    Refused,
    Run,
    Tick,
    Undo,
    advise,
)
from lightsout.campaign.economy import PowerUp
from lightsout.campaign.hints import as_attempt
from lightsout.campaign.run import Refusal
from lightsout.i18n import _, level_text, ngettext, number
from lightsout.layout import Place
from lightsout.play.attempt import Attempt
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_arrow, header, icon_button, lights_text, tool_button
from lightsout.ui.modes.campaign import RunTable
from lightsout.ui.runtime.markup import Action, Html, action, button, tag
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.cards import (
    about_card,
    failure_card,
    pause_card,
    restart_question,
    tries,
    victory_card,
)
from lightsout.ui.screens.campaign.clock import RunClock
from lightsout.ui.screens.campaign.goals import goal_panel, score_line
from lightsout.ui.screens.campaign.hand import Hand, risks_dark_loss, run_board, tray
from lightsout.ui.screens.campaign.parts import coins_text, priced_button
from lightsout.ui.screens.campaign.wording import (
    advice_text,
    gain_text,
    lesson_text,
    refusal_text,
    ware_name,
)
from lightsout.ui.screens.screen import Phase, Screen, TableScreen
from lightsout.ui.state.session import Session


class RunScreen(TableScreen[RunTable], CampaignScreen):
    depth = 3

    def __init__(self, table: RunTable) -> None:
        self._hand = Hand()
        self._refusal: Refusal | None = None
        self._advice: Advice | None = None
        self._clock: RunClock | None = None  # until the screen is entered
        super().__init__(table)
        self.link = {"campaign": str(self._level.id), "screen": "play"}

    @classmethod
    def start(cls, session: Session, level: CampaignLevel) -> Screen:
        """Go on with the level's run, or else begin one, which puts away the last one's ending."""
        session.career.start(level)  # refuses a locked level
        table = RunTable(session, level)
        if not table.note:
            table.restart()
        return cls(table)

    @property
    def _run(self) -> Run:
        return self.table.play

    @property
    def _level(self) -> CampaignLevel:
        """As it was when the run began."""
        return self._run.level

    @property
    def _current_level(self) -> CampaignLevel:
        return self.career.campaign.levels[self._level.id]

    @property
    def phase(self) -> Phase:
        return (self._run.position.wave,)

    @property
    def in_play(self) -> bool:
        return not self.is_over and not self._is_paused

    @property
    def _is_paused(self) -> bool:
        """Any card stops the clock, and hides the board meanwhile."""
        return bool(self._level.seconds_allowed and self.opened) and not self.is_over

    def won_attempts(self) -> list[Attempt]:
        return [attempt] if (attempt := as_attempt(self._run)) else []

    def open(self, name: str) -> None:
        super().open(name)
        if self._clock and self._level.seconds_allowed and self.in_play:
            self._clock.start()
        elif self._clock:
            self._clock.stop()

    def resume(self) -> None:
        super().resume()
        self._advice = advise(self._run) if self._run.hint_paid else None
        if self._advice:
            self.choose(self._advice.press.slot)
        self._clock = self._clock or RunClock(self.session.page, self._tick)
        self.open(self.opened)

    def hide(self) -> None:
        if self._level.seconds_allowed and self.in_play:
            self.open("pause")

    def leave(self) -> None:
        super().leave()
        if self._clock:
            self._clock.stop()

    def _played_elsewhere(self) -> None:
        """A timed run waits here, so that two tabs do not both count its seconds."""
        self._advice, self._hand, self._refusal = None, Hand(), Refusal("played elsewhere")
        self.open("pause")

    def _tick(self, seconds: int) -> None:
        cells = self._run.position.cells
        super().play(Tick(seconds))
        if self._run.position.cells != cells:  # what was said of the old board may be false
            self._advice, self._refusal = self._advice and advise(self._run), None

    def play(self, move: object) -> None:
        try:
            super().play(move)
        except Refused as refused:
            self._refusal = refused.refusal
            return
        advice = self._advice
        self._advice = replace(advice, hold=None) if advice and advice.hold == move else None
        self.choose(self._hand.slot)

    def press(self, cell: Place) -> None:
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

    def ask_for_hint(self) -> None:
        """No question is asked about a hint that costs nothing, or that cannot be had."""
        if self._hint_price() and advise(self._run):
            self.open("hint")
        else:
            self.hint()

    def hint(self) -> None:
        self.close()
        try:
            self._advice = self.table.buy_advice()
        except Refused as refused:
            self._refusal = refused.refusal
        else:
            self.choose(self._advice.press.slot)

    def refuse(self, kind: PowerUp) -> None:
        self._refusal = Refusal("no power-up", kind)

    def ask_to_restart(self) -> None:
        if self._run.has_cost:
            self.open("restart")
        else:
            self.restart()

    def restart(self) -> None:
        self._advice = None
        self.choose(0)
        if self._clock:
            self._clock.stop()
        self._clock = RunClock(self.session.page, self._tick)
        super().restart()

    def restart_with_hint(self) -> None:
        self.restart()
        self.hint()

    def back(self) -> None:
        self.open_level(self._level.id)

    def render(self) -> Html:
        run, hand, hint = self._run, self._hand, self._advice
        return tag(
            "div.run",
            header(
                f"{self.number_of(self._level)}. {level_text(self._level.title)}",
                back_arrow(action(self.back)),
                (self._pause_button(), sound_button(self.session)),
            ),
            goal_panel(run),
            run_board(run, hand, hint, self.press),
            self._coach(),
            tray(run, hand, hint, self.pick_up, action(self.hold)),
            tag("div.tools", self._tools()),
            tag("p.spoken", lights_text(run.position.lit), role="status"),
            data_key=self._level.id,
            data_paused=self._is_paused,
        )

    def _pause_button(self) -> Html | None:
        if not self._level.seconds_allowed:
            return None
        return icon_button("pause", _("Pause"), action(self.open, "pause"), aria_keyshortcuts="P")

    def _coach(self) -> Html:
        """The score and the stars, which give way when there is something to say."""
        run, hint, said = self._run, self._advice, None
        if self._refusal:
            said = tag("p.refusal", refusal_text(self._refusal))
        elif hint:
            said = tag("p.advised", tag("b", advice_text(run, hint)), " ", gain_text(hint.ghost))
        elif risks_dark_loss(run, self._hand):
            said = tag("p.refusal", _("Careful: a dark board now would lose the level."))
        elif self._hand.has_bomb or self._hand.turns:
            said = tag("p", lesson_text("bomb" if self._hand.has_bomb else "rotation"))
        tip = tag("p.aim-tip", _("Tap again to place it."))
        standing = None if said else score_line(run, action(self.open, "about"))
        return tag("div.coach", standing, tag("div", said, role="status"), tip)

    def _tools(self) -> Iterator[Html]:
        career, run, hand = self.career, self._run, self._hand
        uses = {
            # With the count in its key, a click that is sent twice spends one.
            "undo": (
                Action(f"undo:{run.position.undos}", partial(self.play, Undo())),
                "Z",
                bool(run.standing),
            ),
            "rotation": (action(self.rotate), "T", True),
            "bomb": (action(self.toggle_bomb), "B", True),
        }
        for kind in filter(career.has_unlocked, POWER_UPS):
            if kind == "rotation" and not self._level.has_tray:
                continue
            (does, key, is_usable), count = uses[kind], career.power_ups(kind)
            yield tool_button(
                kind,
                ware_name(kind),
                does if count else action(self.refuse, kind),
                enabled=is_usable,
                key=key,
                badge=count,
                # Translators: Spoken after a power-up's name: how many remain.
                spoken=ngettext("{n} left", "{n} left", count).format(n=count),
                pressed=hand.has_bomb if kind == "bomb" else None,
                spends=kind == "undo",
            )
        price = self._hint_price()
        yield tool_button(
            "hint",
            _("Hint") if price or self._advice else _("Free hint"),
            action(self.ask_for_hint),
            enabled=True,
            key="H",
            badge=(icon("coin"), number(price)) if price else None,
            spoken=coins_text(price) if price else "",
        )
        yield tool_button("reset", _("Restart"), action(self.ask_to_restart), enabled=True, key="R")

    def _card(self) -> Html | None:
        run, close = self._run, action(self.close)
        match self.opened:
            case "pause" if self._is_paused:
                return pause_card(close, self.map_button(self._level))
            case "restart" if not run.is_over:
                return restart_question(action(self.restart), close)
            case "skip" if run.loss:
                return self.skip_question(self._current_level)
            case "about" if not run.is_over:
                return about_card(run, self.career, self._current_level, close)
            case "hint" if not run.won:
                return self._hint_question()
        return None

    def _ending_card(self) -> Html:
        run, career, level = self._run, self.career, self._current_level
        if run.won:
            # Translators: A button: play this level again.
            replay = button(".button", action(self.restart), icon("reset"), _("Replay"))
            buttons = self._next_button(), self._review_button(), replay, self.map_button(level)
            return victory_card(run, self.table.news, career, buttons)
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

    def _hint_price(self) -> int:
        """Of the next hint, which after a loss is the first of a new run."""
        return self.career.hint_price(Run.start(self._current_level) if self.is_over else self._run)

    def _hint_button(self) -> Html | None:
        if not advise(Run.start(self._current_level)):
            return None
        if price := self._hint_price():
            return priced_button(_("Hint"), price, action(self.open, "hint"))
        return button(".button.gift", action(self.restart_with_hint), icon("hint"), _("Free hint"))

    def _hint_question(self) -> Html | None:
        if not (price := self._hint_price()):
            return None
        title, answer, does = _("Buy a hint?"), _("Buy"), action(self.hint)
        if self.is_over:
            title, answer = _("Retry with a hint?"), _("Pay and retry")
            does = action(self.restart_with_hint)
        return self.price_question(title, tries(self.career, self._level), answer, price, does)

    def _next_button(self) -> Html | None:
        if not self.career.campaign.following(self._current_level):
            label, does = _("Continue"), self.to(campaign="ending")
        elif level := self.level_after(self._current_level):
            label, does = _("Next Level"), action(self.open_level, level.id)
        else:
            return None
        return button(".button.primary", does, label, icon("next"), data_focus=True)
