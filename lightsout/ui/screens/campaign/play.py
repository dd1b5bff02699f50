"""What a run looks like: its board, tools and cards, to its victory or its failure."""

from collections.abc import Iterator

from lightsout.campaign import POWER_UPS, Run, Undo
from lightsout.i18n import _, level_text, ngettext, number
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import header, icon_button, lights_text, tool_button
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.campaign.counters import counters, goals
from lightsout.ui.screens.campaign.failure import failure_card, starts_with_hint
from lightsout.ui.screens.campaign.hand import risks_dark_loss, run_board, tray
from lightsout.ui.screens.campaign.interruptions import pause_card, restart_question
from lightsout.ui.screens.campaign.parts import coins, coins_text, priced_button
from lightsout.ui.screens.campaign.run import RunScreen
from lightsout.ui.screens.campaign.victory import victory_card
from lightsout.ui.screens.campaign.views import Hint, as_hint, briefing
from lightsout.ui.screens.campaign.wording import lesson_text, power_up_name, refusal_text


class PlayScreen(RunScreen):
    def back(self) -> None:
        self.session.go("campaign-details", self._level)

    def render(self) -> Html:
        run, hand = self._run, self._hand
        hint = as_hint(run, self._advice) if self._advice else None
        return tag(
            "div.run",
            header(
                f"{self.number_of(self._level)}. {level_text(self._level.title)}",
                icon_button("back", _("Back"), action(self.back), aria_keyshortcuts="Escape"),
                (coins(self.career.coins), self._pause_button(), sound_button(self.session)),
            ),
            counters(run),
            goals(run, with_stars=True),
            run_board(run, hand, hint, self.press),
            self._coach(hint),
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

    def _coach(self, hint: Hint | None) -> Html:
        if self._refusal:
            said = tag("p.refusal", refusal_text(self._refusal))
        elif hint:
            said = tag("p.advised", tag("strong", hint.text), " ", hint.result)
        elif risks_dark_loss(self._run, self._hand):
            said = tag(
                "p.refusal", _("Careful: a dark board now would lose, as the objective is not met.")
            )
        elif self._hand.has_bomb or self._hand.turns:
            said = tag("p", lesson_text("bomb" if self._hand.has_bomb else "rotation"))
        else:
            said = tag("p", level_text(self._level.teach or self._level.description))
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
                # Translators: Spoken after a power-up's name: how many remain.
                spoken=ngettext("{n} left", "{n} left", count).format(n=count),
                pressed=hand.has_bomb if kind == "bomb" else None,
                spends=kind == "undo",
            )
        price, is_paid = career.campaign.economy.hint_price, career.has_paid_for_hint(run)
        yield tool_button(
            "hint",
            _("Hint"),
            action(self.hint),
            enabled=True,
            key="H",
            badge=None if is_paid else (icon("coin"), number(price)),
            # Translators: Spoken after "Hint": this one costs nothing more.
            spoken=_("paid for") if is_paid else coins_text(price),
            spends=not is_paid,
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
            # Translators: A button: play this level again.
            replay = button(".button", action(self.restart), icon("reset"), _("Replay"))
            buttons = self._next_button(), replay, self.map_button(level)
            return victory_card(run, briefing(level).par_score, self._news, career, buttons)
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
        does, name = action(self.restart_with_hint), ", ".join([_("Hint"), _("paid for")])
        paid = button(".button", does, icon("hint"), _("Hint"), aria_label=name)
        return None if price is None else paid

    def _hint_question(self) -> Html | None:
        price = self.career.campaign.economy.hint_price
        if not self.career.can_afford(price):
            return None
        return self.price_question(
            _("Retry with a hint?"),
            tag("p", _("The level starts again and shows its first move, which stays paid for.")),
            _("Pay and retry"),
            price,
            action(self.restart_with_hint),
        )

    def _next_button(self) -> Html | None:
        if not (level := self.level_after(self._level)):
            return None
        does = action(self.open_level, level.id)
        return button(".button.primary", does, _("Next Level"), icon("next"), data_focus=True)
