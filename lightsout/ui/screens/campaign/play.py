"""Playing a campaign level, to its victory or its failure."""

from collections.abc import Iterator
from dataclasses import replace

from lightsout.board import Board
from lightsout.campaign import POWER_UPS, CampaignLevel, Career, Hold, Move, Refused, Tick, Undo
from lightsout.i18n import _
from lightsout.mesa.page import sleep
from lightsout.rules import Cell
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import header, icon_button, lights_text, tool_button
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.careers import keep, save_run, saved_run
from lightsout.ui.screens.campaign.counters import counters, goals
from lightsout.ui.screens.campaign.failure import failure_card
from lightsout.ui.screens.campaign.hand import Hand, run_board, tray
from lightsout.ui.screens.campaign.parts import coins, coins_text, priced_button, star_terms
from lightsout.ui.screens.campaign.victory import victory_card
from lightsout.ui.screens.campaign.views import Hint, as_hint, briefing
from lightsout.ui.screens.campaign.wording import lesson_text, power_up_name
from lightsout.ui.screens.screen import ENDING, Link
from lightsout.ui.state.session import Session

_HINT_SECONDS = 5


class PlayScreen(CampaignScreen):
    """The run is saved after every move and every second, so a reload gives nothing back."""

    depth = 3

    def __init__(self, session: Session, level: CampaignLevel) -> None:
        super().__init__(session)
        self._level, self._briefing = level, briefing(level)
        saved = saved_run(session)
        self._run = saved if saved and saved.level is level else self.career.start(level)
        self._hand, self._refusal = Hand(), ""
        self._hint: Hint | None = None
        self._hints_shown = self._clocks_started = 0  # a timer that is not the latest does nothing
        self._win: tuple[Career, Career] | None = None  # before it and after it

    @property
    def board(self) -> Board:
        return self._run.board

    @property
    def link(self) -> Link:
        return {"campaign": str(self._level.id)}

    @property
    def phase(self) -> int:
        return self._run.position.wave

    @property
    def in_play(self) -> bool:
        return not self._run.is_over

    def resume(self) -> None:
        self._hint = None
        self._clocks_started += 1
        if self._level.seconds_allowed and self.in_play:
            self.session.page.start(self._keep_time(self._clocks_started))

    def leave(self) -> None:
        self._clocks_started += 1

    async def _keep_time(self, clock: int) -> None:
        while self.in_play:
            await sleep(1)
            if clock != self._clocks_started or not self.in_play:
                return
            self._commit(Tick())

    def _commit(self, move: Move) -> None:
        session, before, moves_left = self.session, self.career, self._run.moves_left
        career, run, _earned = before.play(self._run, move)
        self._run = run
        keep(session, career)
        save_run(session, run)
        if run.is_over:
            self.opened = ENDING
        if run.won:
            self._win = before, career
            session.page.tell("sound", "win", run.stars)
        elif run.loss:
            session.page.tell("sound", "fail")
        elif run.urgency == "critical" and run.moves_left != moves_left:
            session.page.tell("sound", "warn")

    def play(self, move: Move) -> None:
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

    def restart(self) -> None:
        keep(self.session, self.career.give_up(self._run))
        self._run, self._win = self._run.start(self._level), None
        save_run(self.session, self._run)
        self.choose(0)
        self.close()
        self.resume()

    def restart_with_hint(self) -> None:
        self.restart()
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
                (coins(self.career.coins), sound_button(self.session)),
            ),
            counters(run),
            goals(run),
            run_board(run, hand, hint, self.press),
            star_terms(run),
            self._coach(),
            tray(run, hand, hint, self.pick_up, action(self.hold)),
            tag("div.tools", self._tools()),
            tag("p.spoken", lights_text(run.position.lit), role="status"),
            data_key=self._level.id,
            # Flipping this restarts the fade when a hint is shown again.
            data_hint_parity=self._hints_shown % 2,
        )

    def _coach(self) -> Html:
        if self._refusal:
            said = tag("p.refusal", self._refusal)
        elif hint := self._hint:
            said = tag("p.advised", tag("strong", hint.text), " ", hint.result)
        elif self._hand.has_bomb or self._hand.turns:
            said = tag("p", lesson_text("bomb" if self._hand.has_bomb else "rotation"))
        else:
            said = tag("p", self._briefing.teach or self._briefing.description)
        tip = tag("p.aim-tip", _("Tap the same cell again to place it, or slide to aim."))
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
        price = career.campaign.economy.hint_price
        yield tool_button(
            "hint",
            _("Hint"),
            action(self.hint),
            enabled=True,
            key="H",
            badge=None if run.hint_paid else (icon("coin"), price),
            spoken=_("paid for") if run.hint_paid else coins_text(price),
        )
        yield tool_button("reset", _("Restart"), action(self.restart), enabled=True, key="R")

    def dialog(self) -> Html | None:
        run, career, level = self._run, self.career, self._level
        if self._win:
            replay = button(".button", action(self.restart), icon("reset"), _("Replay"))
            buttons = self._next_button(), replay, self.map_button(level)
            return victory_card(run, self._briefing.par_score, *self._win, buttons)
        if not run.loss:
            return None
        price = career.campaign.economy.hint_price
        retry = button(
            ".button.primary",
            action(self.restart),
            icon("reset"),
            _("Retry"),
            data_focus=True,
            aria_keyshortcuts="R",
        )
        does = action(self.restart_with_hint)
        hint = priced_button(_("Hint"), price, does, enabled=career.can_afford(price))
        return failure_card(
            run, career, (retry, hint, self.skip_button(level), self.map_button(level))
        )

    def _next_button(self) -> Html | None:
        if not (level := self.level_after(self._level)):
            return None
        does = action(self.open_level, level.id)
        return button(".button.primary", does, _("Next Level"), icon("next"), data_focus=True)
