"""Playing a practice board, and judging the first attempt at a rated one."""

from functools import partial
from itertools import count

from lightsout.formats.board_link import Unshareable, board_link
from lightsout.i18n import _, ngettext, number
from lightsout.play.attempt import read_moves
from lightsout.play.rating import GOOD_STARS, Outcome
from lightsout.scoring import MAX_STARS, stars
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import question
from lightsout.ui.components.sharing import fault_text
from lightsout.ui.runtime.markup import Content, Html, action, button, tag
from lightsout.ui.screens.classic.board import BoardScreen
from lightsout.ui.screens.practice.lobby import PracticeLobbyScreen
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state import practice
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.practice import Deal, Kind
from lightsout.ui.state.resume import Standing
from lightsout.ui.state.session import Session


class PracticeScreen(BoardScreen):
    mode = "practice"

    def __init__(self, session: Session, deal: Deal) -> None:
        super().__init__(session, deal.level)
        self._deal, self._is_rated = deal, deal.kind == "rated"

    @classmethod
    def start(cls, session: Session, kind: Kind) -> Screen:
        """A new board, unless the rating still hangs on the last."""
        deal = practice.latest_deal(session, kind)
        if deal and practice.is_open(session, deal):
            return cls(session, deal)
        try:
            return cls(session, practice.new_deal(session, kind))
        except Unshareable as refusal:
            raise Declined(partial(fault_text, refusal.fault)) from None

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Screen:
        kind: Kind = "custom" if link["practice"] == "custom" else "rated"
        deal = practice.latest_deal(session, kind)
        return cls(session, deal)._as_left(link) if deal else PracticeLobbyScreen(session, kind)

    @property
    def link(self) -> Link:
        return {"practice": self._deal.kind}

    @property
    def phase(self) -> int:
        return 2 * self._deal.serial + super().phase

    @property
    def _is_open(self) -> bool:
        return practice.is_open(self.session, self._deal)

    def back(self) -> None:
        self.session.go("practice", self._deal.kind)

    def next_board(self) -> None:
        self.session.go("practice-next", self._deal.kind)

    def give_up(self) -> None:
        """The board stays, so that the player can still find out how it is solved."""
        if self._is_open:
            practice.report(self.session, self._deal, Outcome.LOST)
        self.close()

    def ask_for_hint(self) -> None:
        """A hint once a star has gone counts as giving up, or no board need ever be lost."""
        if self._is_open and self._stars() < MAX_STARS:
            self.open("hint")
        else:
            self._controls.hint()

    def give_up_for_hint(self) -> None:
        self.give_up()
        self._controls.hint()

    def ask_to_reset(self) -> None:
        """Reset is free everywhere else, so it asks before it costs the rating."""
        if self._is_open and self.attempt.clicks:
            self.open("reset")
        else:
            self._controls.reset()

    def _moved(self) -> None:
        if self._is_open:
            known = practice.outcome_of(self.session, self._deal)
            if (outcome := self._judged(was_begun=known is not None)) != known:
                practice.report(self.session, self._deal, outcome)
        super()._moved()

    def _judged(self, *, was_begun: bool) -> Outcome:
        """A loss counts as soon as it is certain, so no hint or reload can come in between."""
        attempt = self.attempt
        if was_begun and len(list(read_moves(attempt.log))) == 1:
            return Outcome.LOST  # a second start, in another tab or after the moves were erased
        if attempt.hints:
            return Outcome.HINTED
        if self._stars() < GOOD_STARS:
            return Outcome.LOST
        return Outcome.WON if attempt.is_won else Outcome.BEGUN

    def _resetting(self) -> None:
        if self.attempt.clicks:
            self.give_up()
        super()._resetting()

    def _link_button(self) -> Html | None:
        """The link opens the same board with hints and a review that the rating would not see."""
        return None if self._is_open else super()._link_button()

    def _link_to_share(self) -> Link:
        return board_link(self._level.board)

    def _title(self) -> str:
        if not self._is_rated:
            return _("Practice")
        points = f"{self._points()} {self._change()}".rstrip()
        return _("Rating: {points}").format(points=f"\u2066{points}\u2069")

    def _points(self) -> str:
        return number(practice.history(self.session).rating.points)

    def _change(self) -> str:
        change = practice.change_by(self.session, self._deal)
        return f"({change:+})".replace("-", "−") if change else ""

    def _shows_rule(self) -> bool:
        return self._level.board.rules.states > 2 or not self._is_rated

    def _note(self) -> str:
        if not self._is_rated:
            return super()._note()
        if not self._is_open:
            return super()._note() or self._verdict()
        par = self._level.optimal
        most = next(moves for moves in count(par) if stars(moves + 1, par) < GOOD_STARS)
        return ngettext(
            "To raise your rating, win in {count} move.",
            "To raise your rating, win in {count} moves or fewer.",
            most,
        ).format(count=most)

    def _verdict(self) -> str:
        outcome = practice.outcome_of(self.session, self._deal)
        if outcome == Outcome.HINTED:
            return _("After a hint, a board is not rated.")
        if outcome == Outcome.WON:
            return _("This board raised your rating. Only the first try counts.")
        return _("This board lowered your rating. Only the first try counts.")

    def _tools(self) -> Html:
        return self._controls.tools(hint=action(self.ask_for_hint), reset=action(self.ask_to_reset))

    def _beside_back(self) -> Html | None:
        if self._is_open:
            return button(".quiet", action(self.open, "give-up"), _("Give up"))
        if self.attempt.is_won:
            return self._next_button()
        return button(".button", action(self.next_board), _("Next board"), icon("next"))

    def _next_button(self) -> Html:
        does = action(self.next_board)
        return button(".button.primary", does, _("Next board"), icon("next"), data_focus=True)

    def dialog(self) -> Html | None:
        if self.opened not in ("give-up", "reset", "hint") or not self._is_open:
            return super().dialog()
        answer, does = {
            "give-up": (_("Give up"), self.give_up),
            "reset": (_("Reset"), self._controls.reset),
            "hint": (_("Hint"), self.give_up_for_hint),
        }[self.opened]
        return question(
            _("Give up this board?"),
            tag("p", _("Your rating will go down.")),
            answer=answer,
            does=action(does),
            cancel=action(self.close),
        )

    def _figures(self, earned: int) -> dict[str, Content]:
        if not self._is_rated:
            return super()._figures(earned)
        is_gain = practice.change_by(self.session, self._deal) > 0
        change = tag(
            "small.rating-change", self._change().strip("()"), data_gain=is_gain, dir="ltr"
        )
        return super()._figures(earned) | {_("Rating"): (self._points(), change)}

    def _remark(self, before: Standing, earned: int) -> str:
        if self._is_rated and practice.outcome_of(self.session, self._deal) != Outcome.WON:
            return self._verdict()
        return super()._remark(before, earned)
