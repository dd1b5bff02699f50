"""Playing a campaign level: its board, tools, hints and clock, to its victory or its failure."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lightsout.campaign import Advice, CampaignLevel, Hold, Refused, Run, Tick, Undo, advise
from lightsout.campaign.economy import POWER_UPS, PowerUp
from lightsout.campaign.hints import as_attempt, stored_run
from lightsout.i18n import _, level_text, ngettext, number
from lightsout.layout import Place
from lightsout.play.attempt import Attempt
from lightsout.scoring import MAX_STARS
from lightsout.ui.components import parts
from lightsout.ui.components.icons import icon
from lightsout.ui.modes.campaign import RunClock, RunTable
from lightsout.ui.runtime.markup import Action, Html, action, button, tag
from lightsout.ui.screens.campaign import panels, wording
from lightsout.ui.screens.campaign.base import CampaignScreen, prizes
from lightsout.ui.screens.campaign.panels import Hand
from lightsout.ui.screens.screen import Phase, TableScreen
from lightsout.ui.state.session import Session

_PARTICLES = 10  # in the burst of a star


def start_run(session: Session, level: CampaignLevel) -> Action:
    """Goes on with the level's run, or else begins one, which puts away the last one's ending."""

    def start() -> None:
        session.career.start(level)  # refuses a locked level
        table = RunTable(session, level)
        if not table.note:
            table.restart()
        session.show(RunScreen(table))

    return action(start)


class RunScreen(TableScreen[RunTable], CampaignScreen):
    depth = 3

    def __init__(self, table: RunTable) -> None:
        self._hand = Hand()
        self._refusal: Refused | None = None
        self._advice: Advice | None = None
        self._clock = RunClock(table.session.page, self._tick)
        self._is_entered = False  # until then, the clock may not run
        super().__init__(table)
        self._level = self.campaign.levels[self._run.level.id]  # the run may be of it as it was
        self.link = {"campaign": str(self._level.id), "screen": "play"}

    @property
    def _run(self) -> Run:
        return self.table.play

    @property
    def phase(self) -> Phase:
        return (self._run.position.wave,)

    @property
    def in_play(self) -> bool:
        return not self.is_over and not self._is_paused

    @property
    def _is_timed(self) -> bool:
        return bool(self._run.level.seconds_allowed) and not self.is_over

    @property
    def _is_paused(self) -> bool:
        """Any card stops the clock, and hides the board meanwhile."""
        return self._is_timed and bool(self.opened)

    def won_attempts(self) -> list[Attempt]:
        return [attempt] if (attempt := as_attempt(self._run)) else []

    def open(self, name: str) -> None:
        super().open(name)
        self._clock.stop()
        if self._is_entered and self._is_timed and not self.opened:
            self._clock.start()

    def resume(self) -> None:
        super().resume()
        self._is_entered = True
        self._show(advise(self._run) if self._run.hint_paid else None)
        self.open(self.opened)

    def hide(self) -> None:
        if self._is_timed and not self.opened:
            self.open("pause")

    def leave(self) -> None:
        super().leave()
        self._clock.stop()

    def _played_elsewhere(self) -> None:
        """A timed run waits here, so that two tabs do not both count its seconds."""
        self._advice, self._hand, self._refusal = None, Hand(), Refused("played elsewhere")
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
            self._refusal = refused
            return
        advice = self._advice
        self._advice = replace(advice, hold=None) if advice and advice.hold == move else None
        self._take(Hand(self._hand.slot))

    def press(self, cell: Place) -> None:
        self.play(self._hand.move_at(cell))

    def _take(self, hand: Hand) -> None:
        self._hand, self._refusal = hand, None

    def _show(self, advice: Advice | None) -> None:
        self._advice = advice
        if advice:
            self._take(Hand(advice.press.slot))

    def pick_up(self, slot: int) -> None:
        """Taking up the piece that is in hand already keeps its turns."""
        if self._hand.has_bomb or slot != self._hand.slot:
            self._take(Hand(slot))

    def hold(self) -> None:
        self.play(Hold(self._hand.slot))

    def rotate(self) -> None:
        self._take(Hand(self._hand.slot, (self._hand.turns + 1) % 4))

    def toggle_bomb(self) -> None:
        self._take(Hand(self._hand.slot, has_bomb=not self._hand.has_bomb))

    def ask_for_hint(self) -> None:
        """No question is asked about a hint that costs nothing, or that cannot be had."""
        if self._hint_price() and advise(self._run):
            self.open("hint")
        else:
            self.hint()

    def hint(self) -> None:
        """After a loss, it is the first of a new run."""
        if self.is_over:
            self.restart()
        self.close()
        try:
            self._show(self.table.buy_advice())
        except Refused as refused:
            self._refusal = refused

    def refuse(self, kind: PowerUp) -> None:
        self._refusal = Refused("no power-up", kind)

    def restart(self) -> None:
        self._advice, self._hand, self._refusal = None, Hand(), None
        self._clock.stop()
        self._clock = RunClock(self.session.page, self._tick)
        super().restart()

    def render(self) -> Html:
        run, hand, hint, level = self._run, self._hand, self._advice, self._run.level
        title = f"{self.number_of(level)}. {level_text(level.title)}"
        does = action(self.open, "pause")
        pause = parts.icon_button("pause", _("Pause"), does, aria_keyshortcuts="P")
        corner = pause if level.seconds_allowed else None, self.sound_button()
        return tag(
            "div.run",
            self.narrow_header(title, self.to_level(level), corner),
            panels.goal_panel(run),
            panels.run_board(run, hand, hint, self.press),
            self._coach(),
            panels.tray(run, hand, hint, self.pick_up, action(self.hold)) if level.pieces else None,
            tag("div.tools", self._tools()),
            tag("p.spoken", parts.lights_text(run.position.lit), role="status"),
            data_key=level.id,
            data_paused=self._is_paused,
        )

    def _coach(self) -> Html:
        """The score and the stars, which give way when there is something to say."""
        run, hint, said = self._run, self._advice, None
        if self._refusal:
            said = tag("p.refusal", wording.refusal_text(self._refusal))
        elif hint:
            move = tag("b", wording.advice_text(run, hint))
            said = tag("p.advised", move, " ", wording.gain_text(hint.ghost))
        elif panels.risks_dark_loss(run, self._hand):
            said = tag("p.refusal", _("Careful: a dark board now would lose the level."))
        elif self._hand.has_bomb or self._hand.turns:
            said = tag("p", wording.lesson_text("bomb" if self._hand.has_bomb else "rotation"))
        tip = tag("p.aim-tip", _("Tap again to place it."))
        standing = None if said else panels.score_line(run, action(self.open, "about"))
        return tag("div.coach", standing, tag("div", said, role="status"), tip)

    def _tools(self) -> Iterator[Html]:
        career, run, hand = self.career, self._run, self._hand
        uses = {
            # With the count in its key, a click that is sent twice spends one.
            "undo": (Action(f"undo:{run.position.undos}", partial(self.play, Undo())), "Z"),
            "rotation": (action(self.rotate), "T"),
            "bomb": (action(self.toggle_bomb), "B"),
        }
        for kind in filter(career.has_unlocked, POWER_UPS):
            if kind == "rotation" and not run.level.has_tray:
                continue
            (does, key), count = uses[kind], career.power_ups(kind)
            yield parts.tool_button(
                kind,
                wording.ware_name(kind),
                does if count else action(self.refuse, kind),
                enabled=kind != "undo" or bool(run.standing),
                key=key,
                badge=count,
                # Translators: Spoken after a power-up's name: how many remain.
                spoken=ngettext("{n} left", "{n} left", count).format(n=count),
                pressed=hand.has_bomb if kind == "bomb" else None,
                spends=kind == "undo",
            )
        price = self._hint_price()
        yield parts.tool_button(
            "hint",
            _("Hint") if price or self._advice else _("Free hint"),
            action(self.ask_for_hint),
            key="H",
            badge=(icon("coin"), number(price)) if price else None,
            spoken=wording.coins_text(price) if price else "",
        )
        does = self.asking("restart", self.restart)
        yield parts.tool_button("reset", _("Restart"), does, key="R")

    def _card(self) -> Html | None:
        run, level = self._run, self._level
        match self.opened:
            case "pause" if self._is_paused:
                go_on = _main_button(action(self.close), "play", _("Resume"), "P")
                return parts.dialog(".question", _("Paused"), self._ways_out(go_on))
            case "restart" if run.has_cost and not run.is_over:
                said = _("Coins and power-ups that you spent do not come back.")
                return self.question(_("Restart this level?"), said, _("Restart"), self.restart)
            case "skip" if run.loss:
                return self.skip_question(level)
            case "about" if not run.is_over:
                about = panels.about_level(run, self.career, level)
                return self.note(level_text(level.title), about)
            case "hint" if not run.won and (price := self._hint_price()):
                title = _("Retry with a hint?") if run.loss else _("Buy a hint?")
                answer = _("Pay and retry") if run.loss else _("Buy")
                return self.price_question(title, self._tries(), answer, price, action(self.hint))
        return None

    def _ways_out(self, *buttons: Html | None) -> Html:
        # Translators: A button that leads to the campaign's overview of levels.
        face = icon("map"), _("Map")
        leave = button(".button", self.to_map(self._level), face, aria_keyshortcuts="Escape")
        return tag("div.dialog-buttons", buttons, leave)

    def _ending_card(self) -> Html:
        if self._run.won:
            return self._victory_card()
        retry = _main_button(action(self.restart), "reset", _("Retry"), "R")
        return parts.dialog(
            ".failure",
            _("Level Failed"),
            tag("p", tag("strong", wording.loss_text(self._run)), " ", _("Try again?")),
            panels.goal_list(self._run),
            self._tries(),
            self._ways_out(retry, self._hint_button(), self.skip_button(self._level)),
        )

    def _tries(self) -> Html | None:
        """A cross for each failure, in a row that leads to the free hint."""
        count, most = self.career.failures(self._level), self.campaign.economy.failures_to_skip
        if count >= most or self.career.is_passed(self._level):
            return None
        marks = (tag("i", icon("close") if n < count else None) for n in range(most))
        # Translators: Spoken. After {most} failed attempts the player gets a free hint.
        spoken = _("Failed attempts: {count} of {most}.").format(count=count, most=most)
        row = tag("span", marks, role="img", aria_label=spoken)
        return tag("p.tries", row, icon("next"), icon("hint"), _("Free hint"))

    def _hint_price(self) -> int:
        return self.career.hint_price(Run.start(self._level) if self.is_over else self._run)

    def _hint_button(self) -> Html | None:
        if not advise(Run.start(self._level)):
            return None
        if price := self._hint_price():
            return self.priced_button(_("Hint"), price, "hint")
        return button(".button.gift", action(self.hint), icon("hint"), _("Free hint"))

    def _victory_card(self) -> Html:
        run, at, is_perfect = self._run, self._run.position, self._run.stars == MAX_STARS
        result = {_("Score"): number(at.score)}
        if at.score < (par := stored_run(run.level).position.score):
            # Translators: The score of a three-star solution.
            result[_("Score to match")] = number(par)
        result[_("Moves Used")] = str(at.moves_used)
        particles = [tag("i", style=f"--turn:{n / _PARTICLES}turn") for n in range(_PARTICLES)]
        bursts = (tag("span.burst", particles, style=f"--order:{n}") for n in range(run.stars))
        top = (
            tag("div.podium", parts.star_row(run.stars, ".reveal"), tag("span.bursts", bursts)),
            tag("p.perfect", _("Perfect!")) if is_perfect else None,
            parts.figures(result),
            None if is_perfect else panels.star_terms(run, only=run.stars + 1),
        )
        # Translators: A button: play this level again.
        replay = button(".button", action(self.restart), icon("reset"), _("Replay"))
        return parts.dialog(
            ".victory.ending",
            _("Level Complete!"),
            tag("div.ending-top", top),
            tag("div.ending-news", self._news()),
            self._ways_out(self._next_button(), self._review_button(), replay),
            behind=parts.confetti() if is_perfect else None,
        )

    def _news(self) -> Iterator[Html]:
        news = self.table.news
        won = wording.reward_lines(news.earned, self.career)
        won += [_("Player level {n}").format(n=news.player_level)] * bool(news.player_level)
        # Translators: {pack} is the name of a pack of levels, such as Pattern.
        won += (_("{pack} pack opened").format(pack=level_text(title)) for title in news.packs)
        if won:
            yield prizes(won)
        elif self.career.stars(self._level) == MAX_STARS:
            yield tag("p.remark", _("You have won all that this level pays."))
        else:
            yield tag("p.remark", _("Beat your best stars to earn more."))
        for tip in news.earned.lessons:
            picture = icon("swap" if tip == "hold" else tip)
            yield tag("p.level-tip", picture, wording.lesson_text(tip))

    def _next_button(self) -> Html | None:
        if not self.campaign.following(self._level):
            return parts.onward_button(self.to(campaign="ending"), _("Continue"))
        level = self.level_after(self._level)
        return parts.onward_button(self.to_level(level), _("Next Level")) if level else None


def _main_button(does: Action, picture: str, label: str, key: str) -> Html:
    face = icon(picture), label
    return button(".button.primary", does, face, data_focus=True, aria_keyshortcuts=key)
