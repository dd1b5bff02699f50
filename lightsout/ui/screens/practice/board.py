"""Playing a practice board, and asking before a move costs the rating."""

from functools import partial
from itertools import count

from lightsout.formats.links import Unshareable, board_link
from lightsout.i18n import _, ngettext, number
from lightsout.play.rating import GOOD_STARS, RatedOutcome
from lightsout.scoring import MAX_STARS, stars
from lightsout.ui.components.board_controls import attempt_tools
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import question
from lightsout.ui.components.sharing import fault_text
from lightsout.ui.modes import practice
from lightsout.ui.modes.practice import Deal, Kind, PracticeTable
from lightsout.ui.runtime.markup import Content, Html, action, button, tag
from lightsout.ui.screens.board import BoardScreen
from lightsout.ui.screens.practice.lobby import PracticeLobbyScreen, next_board_question
from lightsout.ui.screens.screen import Link, Phase, Screen
from lightsout.ui.screens.table import shows_ending
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.session import Session


class PracticeScreen(BoardScreen[PracticeTable]):
    def __init__(self, session: Session, deal: Deal, *, ending: bool = False) -> None:
        super().__init__(PracticeTable(session, deal, ending=ending))
        self._is_rated = deal.kind == "rated"

    @classmethod
    def start(cls, session: Session, kind: Kind) -> Screen:
        try:
            return cls(session, practice.next_deal(session, kind))
        except Unshareable as refusal:
            raise Declined(partial(fault_text, refusal.fault)) from None

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Screen:
        kind: Kind = "custom" if link["practice"] == "custom" else "rated"
        deal = practice.latest_deal(session, kind)
        if not deal:
            return PracticeLobbyScreen(session, kind)
        return cls(session, deal, ending=shows_ending(link))

    @property
    def _deal(self) -> Deal:
        return self.table.deal

    @property
    def link(self) -> Link:
        return {"practice": self._deal.kind}

    @property
    def phase(self) -> Phase:
        return *super().phase, self._deal.serial

    @property
    def _is_open(self) -> bool:
        return practice.is_open(self.session, self._deal)

    def back(self) -> None:
        self.session.go("practice", self._deal.kind)

    def next_board(self) -> None:
        self.session.go("practice-next", self._deal.kind)

    def ask_for_next_board(self) -> None:
        if self.table.is_half_played:
            self.open("next")
        else:
            self.next_board()

    def catch_up(self) -> None:
        """Another tab may also have given the board up, or dealt the next."""
        deal = practice.latest_deal(self.session, self._deal.kind)
        if not deal:
            self.back()
        elif deal.serial != self._deal.serial:
            self.session.go("practice-board", deal)
        else:
            self.table.deal = deal
            super().catch_up()

    def give_up(self) -> None:
        self.table.give_up()
        self.close()

    def ask_for_hint(self) -> None:
        """A hint once a star has gone counts as giving up, or no board need ever be lost."""
        if self._is_open and self.table.stars < MAX_STARS:
            self.open("hint")
        else:
            self.hint()

    def give_up_for_hint(self) -> None:
        self.give_up()
        self.hint()

    def ask_to_reset(self) -> None:
        """Reset is free everywhere else, so it asks before it costs the rating."""
        if self._is_open and self.attempt.clicks:
            self.open("reset")
        else:
            self.restart()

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
        change = self._deal.change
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
        if outcome == RatedOutcome.HINTED:
            return _("After a hint, a board is not rated.")
        if outcome == RatedOutcome.WON:
            return _("This board raised your rating. Only the first try counts.")
        return _("This board lowered your rating. Only the first try counts.")

    def _tools(self) -> Html:
        return attempt_tools(self.attempt, self.play, self.ask_to_reset, self.ask_for_hint)

    def _beside_back(self) -> Html | None:
        if self._is_open:
            return button(".quiet", action(self.open, "give-up"), _("Give up"))
        if self.attempt.is_won:
            return self._next_button()
        return button(".button", action(self.ask_for_next_board), _("Next board"), icon("next"))

    def _next_button(self) -> Html:
        does = action(self.next_board)
        return button(".button.primary", does, _("Next board"), icon("next"), data_focus=True)

    def _card(self) -> Html | None:
        if self.opened == "next" and self.table.is_half_played and not self._is_open:
            return next_board_question(action(self.next_board), action(self.close))
        if self.opened not in ("give-up", "reset", "hint") or not self._is_open:
            return super()._card()
        answer, does = {
            "give-up": (_("Give up"), self.give_up),
            "reset": (_("Reset"), self.restart),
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
        is_gain = self._deal.change > 0
        change = tag(
            "small.rating-change", self._change().strip("()"), data_gain=is_gain, dir="ltr"
        )
        return super()._figures(earned) | {_("Rating"): (self._points(), change)}

    def _remark(self, earned: int) -> str:
        if self._is_rated and practice.outcome_of(self.session, self._deal) != RatedOutcome.WON:
            return self._verdict()
        return super()._remark(earned)
