"""Running a race, and its result."""

from contextlib import suppress

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.i18n import _, day, decimal, number
from lightsout.play import race
from lightsout.play.attempt import Attempt
from lightsout.play.race import Race, clock_text
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.board_controls import BoardControls
from lightsout.ui.components.chrome import link_button, sound_button
from lightsout.ui.components.parts import confetti, dialog, footer, header, question, race_time
from lightsout.ui.components.sharing import invitation, result_button
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.race.lobby import RaceLobbyScreen, race_title
from lightsout.ui.screens.screen import ENDING, Link, Screen
from lightsout.ui.state import races
from lightsout.ui.state.races import RaceBundle, Verdict
from lightsout.ui.state.recorder import Recorder
from lightsout.ui.state.session import Session


class RaceScreen(Screen):
    depth = 2

    def __init__(
        self, session: Session, bundle: RaceBundle, result: tuple[Race, Verdict] | None = None
    ) -> None:
        """Start or resume the race on `bundle`, or else show its `result`."""
        super().__init__(session)
        self._bundle = bundle
        self._verdict: Verdict | None = None
        if result:
            self._race, self._verdict = result
            self._rival = self._verdict.rival
            self._controls = BoardControls(Attempt.begin(Board.dark(bundle.boards[-1].rules)))
        else:
            own_best = races.best_splits(session, bundle)
            self._rival = own_best or race.record(session.progress, bundle.tier)
            fresh = Race(bundle.boards, races.now()), ""
            self._race, moves = races.load_race(session, bundle) or fresh
            self._deal(moves)

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Screen:
        """A race under way goes on, and a result stays; otherwise the clock waits in the lobby."""
        lobby = RaceLobbyScreen.from_link(session, link)
        bundle = races.find_bundle(session, link["race"])
        if link.get("dialog") == ENDING and (result := races.load_result(session, bundle)):
            return cls(session, bundle, result)
        return cls(session, bundle) if races.load_race(session, bundle) else lobby

    @property
    def board(self) -> Board:
        return self._controls.attempt.board

    @property
    def link(self) -> Link:
        return {"race": self._bundle.name}

    @property
    def phase(self) -> int:
        return self._race.stage

    @property
    def in_play(self) -> bool:
        return not self._race.is_finished

    def leave(self) -> None:
        self._controls.leave()

    def back(self) -> None:
        self.session.go("races", self._bundle)

    def give_up(self) -> None:
        races.forget_race(self.session, self._bundle)
        self.back()

    def again(self) -> None:
        self.session.go("race", self._bundle)

    def _deal(self, moves: str = "") -> None:
        attempt = Attempt.begin(self._race.boards[self._race.stage])
        with suppress(InputError):
            replayed = Attempt.replay(attempt.start, moves)
            attempt = attempt if replayed.is_won else replayed
        level_id = f"race_{self._bundle.name}_{self._race.stage + 1}"
        recorder = Recorder(self.session, "race", level_id, attempt.start)
        self._controls = BoardControls(attempt, self._moved, lambda: self._save(""), recorder)
        self._save(attempt.log)

    def _save(self, moves: str) -> None:
        races.save_race(self.session, self._bundle, self._race, moves)

    def _moved(self) -> None:
        if not self._controls.attempt.is_won:
            self._save(self._controls.attempt.log)
            return
        self._race = self._race.with_board_cleared(races.now())
        if self._race.is_finished:
            self.opened = ENDING
            self._verdict = races.finish(self.session, self._bundle, self._race, self._rival)
            self._rival = self._verdict.rival
            self.session.page.tell("sound", "win", MAX_STARS)
        else:
            self.session.page.tell("sound", "split")
            self._deal()

    def render(self) -> Html:
        running, session = self._race, self.session
        clock = running.clock(races.now())
        moves = _("Moves: {count}").format(count=number(self._controls.attempt.clicks))
        stage = _("Board {n} of {count}").format(n=running.stage + 1, count=len(running.boards))
        give_up = button(".quiet", action(self.open, "give-up"), _("Give up"))
        return tag(
            "div.play.racing",
            header(
                race_title(self._bundle.tier),
                link_button(session, self.link, self._bundle.code),
                sound_button(session),
            ),
            tag(
                "div.race-bar",
                tag(
                    "div.stats",
                    tag("span.stat", stage, role="status"),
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
            self._controls.board(),
            self._controls.tools(hints=False),
            footer(_("Back"), action(self.back), give_up),
        )

    def _splits(self) -> Html:
        items = map(self._split, range(len(self._race.boards)))
        # Translators: the clock's time at the end of each board of a race.
        return tag("ol.splits", items, aria_label=_("Splits"))

    def _split(self, index: int) -> Html:
        """A finished board's time and its gap to the best; until then, the time to beat."""
        splits, rival = self._race.splits, self._rival[index : index + 1]
        if index >= len(splits):
            target = race_time(rival[0]) if rival else "–"
            return tag("li", target, aria_current="step" if index == len(splits) else None)
        gap = (splits[index] - rival[0]) / 1000 if rival else None
        change = None
        if gap is not None:
            change = tag("small", decimal(f"{gap:+.1f}").replace("-", "−"), data_ahead=gap < 0)
        return tag("li", tag("strong", race_time(splits[index])), change, data_done=True)

    def dialog(self) -> Html | None:
        if self._verdict:
            return self._result(self._verdict)
        if self.opened != "give-up":
            return None
        return question(
            _("Give up this race?"),
            tag("p", _("It will end with no time. The clock runs on while you decide.")),
            answer=_("Give up"),
            does=action(self.give_up),
            cancel=action(self.close),
        )

    def _result(self, verdict: Verdict) -> Html:
        total, before = self._race.splits[-1], verdict.own_best
        if verdict.is_best:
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
                button(".button", action(self.again), _("Race Again")),
            ),
            result_button(self.session, *self._result_lines()),
            behind=confetti() if verdict.is_best else None,
        )

    def _result_lines(self) -> list[str]:
        bundle, splits = self._bundle, self._race.splits
        return [
            f"{_('Lights Out')} · {race_title(bundle.tier)}",
            day(bundle.day) if bundle.day else "",
            f"⏱ {race_time(splits[-1])}",
            invitation(self.session, self.link, bundle.code),
        ]
