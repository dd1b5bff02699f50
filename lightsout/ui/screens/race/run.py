"""Running a race, and its result."""

from collections.abc import Sequence

from lightsout.i18n import _, day, decimal, number
from lightsout.play.attempt import Attempt
from lightsout.play.race import Splits, clock_text, gap
from lightsout.ui.components.board_controls import attempt_board, attempt_tools
from lightsout.ui.components.chrome import link_button, sound_button
from lightsout.ui.components.parts import confetti, dialog, footer, header, question, race_time
from lightsout.ui.components.sharing import invitation, result_button
from lightsout.ui.modes import race as races
from lightsout.ui.modes.race import RaceBundle, RaceTable
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.race.lobby import RaceLobbyScreen, race_title
from lightsout.ui.screens.screen import Link, Phase, Screen
from lightsout.ui.screens.table import TableScreen, shows_ending
from lightsout.ui.state.session import Session


class RaceScreen(TableScreen[RaceTable]):
    @classmethod
    def start(cls, session: Session, bundle: RaceBundle) -> Screen:
        """Start the race on `bundle`, or go on with it."""
        table = RaceTable(session, bundle)
        if not table.note:
            table.restart()
        return cls(table)

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Screen:
        """A race under way goes on, and a result stays; otherwise the clock waits in the lobby."""
        lobby = RaceLobbyScreen.from_link(session, link)
        bundle = races.find_bundle(session, link["race"])
        table = RaceTable(session, bundle, ending=shows_ending(link))
        return cls(table) if table.note else lobby

    @property
    def link(self) -> Link:
        return {"race": self.table.bundle.name}

    @property
    def phase(self) -> Phase:
        return (self.table.play.stage,)

    def won_attempts(self) -> Sequence[Attempt]:
        """A race that an earlier release began lacks the moves of its first boards."""
        attempts = self.table.play.attempts
        return attempts if self.is_over and all(each.is_won for each in attempts) else ()

    def _played_elsewhere(self) -> None:
        super()._played_elsewhere()
        if not self.table.note:
            self.back()

    def back(self) -> None:
        self.session.go("races", races.find_bundle(self.session, self.table.bundle.name))

    def give_up(self) -> None:
        self.table.discard()
        self.back()

    def reset_board(self) -> None:
        self.table.restart(self.table.play.with_board_reset())

    def render(self) -> Html:
        running, session = self.table.play, self.session
        clock = running.clock(races.now())
        moves = _("Moves: {count}").format(count=number(running.attempt.clicks))
        stage = _("Board {n} of {count}").format(n=running.stage + 1, count=len(running.boards))
        # A board with three states and no dim light looks like one with two.
        states = tag("small.race-states", _("{n}-state").format(n=self.board.rules.states))
        give_up = button(".quiet", action(self.open, "give-up"), _("Give up"))
        return tag(
            "div.play.racing",
            header(
                race_title(self.table.bundle.tier),
                link_button(session, self.link, self.table.bundle.code),
                sound_button(session),
            ),
            tag(
                "div.race-bar",
                tag(
                    "div.stats",
                    tag("span.stat", tag("span", stage, " ", states), role="status"),
                    tag(
                        "span.clock",
                        clock_text(clock, tenths=False),
                        role="timer",
                        data_clock=clock if self.in_play else None,
                    ),
                    tag("span.stat", moves if self.in_play else None),
                ),
                self._splits(),
            ),
            attempt_board(running.attempt, self.play),
            attempt_tools(running.attempt, self.play, self.reset_board),
            footer(_("Back"), action(self.back), give_up),
        )

    def _splits(self) -> Html:
        race, rival = self.table.play, self.table.rival
        items = (_split(index, race.splits, rival) for index in range(len(race.boards)))
        # Translators: the clock's time at the end of each board of a race.
        return tag("ol.splits", items, aria_label=_("Splits"))

    def _card(self) -> Html | None:
        if self.opened != "give-up" or self.is_over:
            return None
        return question(
            _("Give up this race?"),
            tag("p", _("It will end with no time. The clock runs on while you decide.")),
            answer=_("Give up"),
            does=action(self.give_up),
            cancel=action(self.close),
        )

    def _ending_card(self) -> Html:
        total, compared = self.table.play.splits[-1], self.table.comparison
        before, is_best = (compared.own_best, compared.is_best) if compared else ((), False)
        if is_best:
            remark = _("Your best on these boards!")
        elif before and before[-1] <= total:
            remark = _("Your best is {time}.").format(time=race_time(before[-1]))
        else:
            remark = _("Your fastest time on these boards is the one that counts.")
        return dialog(
            ".victory",
            _("Race Complete!"),
            tag("p.final-time", race_time(total)),
            self._splits(),
            tag("p.remark", remark),
            tag(
                "div.dialog-buttons",
                button(
                    ".button.primary",
                    action(self.back),
                    _("Back to Races") if self.session.can_race else _("Back"),
                    data_focus=True,
                    aria_keyshortcuts="Escape",
                ),
                button(".button", action(self.restart), _("Race Again")),
                self._review_button(),
            ),
            result_button(self.session, *self._result_lines()),
            behind=confetti() if is_best else None,
        )

    def _result_lines(self) -> list[str]:
        bundle, splits = self.table.bundle, self.table.play.splits
        return [
            f"{_('Lights Out')} · {race_title(bundle.tier)}",
            day(bundle.day) if bundle.day else "",
            f"⏱ {race_time(splits[-1])}",
            invitation(self.session, self.link, bundle.code),
        ]


def _split(index: int, splits: Splits, rival: Splits) -> Html:
    """A finished board's time and its gap to the best; until then, the time to beat."""
    has_rival = index < len(rival)
    if index >= len(splits):
        target = race_time(rival[index]) if has_rival else "–"
        return tag("li", target, aria_current="step" if index == len(splits) else None)
    change = None
    if has_rival:
        seconds = gap(splits[index], rival[index])
        change = tag("small", decimal(f"{seconds:+.1f}").replace("-", "−"), data_ahead=seconds < 0)
    return tag("li", tag("strong", race_time(splits[index])), change, data_done=True)
