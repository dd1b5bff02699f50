"""Practice: endless fresh boards, chosen by the player or by their rating."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import Any

from lightsout.formats.bundle_file import BUNDLE_TIERS, BundleTier
from lightsout.formats.links import Unshareable, check_rules
from lightsout.i18n import _, ngettext, number, percent, pgettext
from lightsout.play.practice import SIZES, STATES
from lightsout.play.progress import STARTER
from lightsout.play.rating import GOOD_STARS, RatedOutcome
from lightsout.scoring import MAX_STARS, stars
from lightsout.ui.components import parts
from lightsout.ui.components.icons import icon, svg
from lightsout.ui.components.rules import RuleForm
from lightsout.ui.modes import practice
from lightsout.ui.modes.practice import DealKind, PracticeTable
from lightsout.ui.runtime.markup import Content, Html, action, button, tag
from lightsout.ui.screens.level import BoardScreen
from lightsout.ui.screens.screen import Link, Phase, Screen, shows_ending
from lightsout.ui.state.session import Session

_CHART_WIDTH, _CHART_HEIGHT, _LEAST_SPAN = 300, 64, 100


def from_link(session: Session, link: Link) -> Screen:
    """The latest board of the kind that is named, or else the lobby."""
    lobby = PracticeLobbyScreen(session)
    lobby.show_tab(link.get("practice", ""))
    if "practice" in link and (deal := practice.latest_deal(session, lobby.kind)):
        return PracticeScreen(PracticeTable(session, deal, ending=shows_ending(link)))
    return lobby


class _DealingScreen(Screen):
    """It deals the next board of one `kind`, and asks before that replaces a half-played one."""

    kind: DealKind = "rated"

    @property
    def _would_discard(self) -> bool:
        deal = practice.latest_deal(self.session, self.kind)
        if not deal or practice.is_open(self.session, deal):
            return False
        return PracticeTable(self.session, deal).play.clicks > 0

    def next_board(self) -> None:
        try:
            practice.deal_next(self.session, self.kind)
        except Unshareable as refusal:
            self.session.notify(partial(parts.fault_text, refusal.fault))
        else:
            self.go(practice=self.kind)

    def _next_board_question(self) -> Html | None:
        if self.opened != "next" or not self._would_discard:
            return None
        gone = _("Your half-played board will be gone.")
        return self.question(_("Start a new board?"), gone, _("Next board"), self.next_board)


class PracticeLobbyScreen(_DealingScreen):
    name, tabs = "practice", ("custom",)
    shows_totals = True

    def show_tab(self, name: str) -> None:
        super().show_tab(name)
        self.kind = "custom" if self.tab else "rated"

    def dialog(self) -> Html | None:
        return self._next_board_question()

    def change_rules(self, **changes: Any) -> None:
        if layout := changes.get("layout"):
            changes |= {"layout": layout.kind, "size": layout.side}
        practice.choose(self.session, **changes)

    def choose_tier(self, tier: BundleTier) -> None:
        practice.choose(self.session, tier=tier)

    def render(self) -> Html:
        session = self.session
        kinds = {
            "rated": pgettext("practice boards that a rating chooses", "Rated"),
            "custom": pgettext("practice boards under the player’s own settings", "Custom"),
        }
        is_locked = session.knows_progress and not session.is_unlocked
        return tag(
            "div.sheet.practice-lobby",
            # Translators: a noun, the name of a mode with endless boards.
            self.header(_("Practice"), self.sound_button()),
            parts.segments(kinds, self.kind, self.show_tab),
            tag("div.card", self._rated() if self.kind == "rated" else self._custom()),
            tag("p.remark", parts.unlock_text("grids") if is_locked else None),
        )

    def _rated(self) -> Content:
        session, history = self.session, practice.history(self.session)
        rating, deal = history.rating, practice.latest_deal(session, "rated")
        points = list({step.boards: step.points for step in history.ratings}.values())
        wins = sum(outcome == RatedOutcome.WON for outcome in history.results.values())
        totals = {
            # Translators: how many boards have counted for the rating.
            _("Boards"): number(rating.boards),
            # Translators: the share of the latest boards that raised the rating.
            _("Recent wins"): percent(wins / (len(points) - 1)) if points[1:] else "–",
        }
        label = _("Continue") if deal and practice.is_open(session, deal) else _("Play")
        about = _("Boards follow your rating. Win with two stars on the first try to raise it.")
        standing = (
            # Translators: a number for the player's skill, as in chess.
            tag("h2", _("Rating") if rating.is_settled else _("Provisional rating")),
            tag("p.final-time", number(rating.points) if session.knows_progress else "–"),
            _chart(points) if points[1:] else None,
        )
        side = parts.figures(totals), tag("p.remark", about), self._start_buttons(label)
        return tag("div.rating", standing), tag("div.practice-side", side)

    def _custom(self) -> Content:
        chosen, ranges = practice.choice(self.session), {"size": SIZES, "states": STATES}
        if not self.session.is_unlocked:
            ranges = {name: range(value, value + 1) for name, value in STARTER._asdict().items()}
        try:
            check_rules(chosen.rules)
            start = self._start_buttons(_("Play"))
        except Unshareable as refusal:
            start = tag("p.remark.bad", parts.fault_text(refusal.fault), role="status")
        form = RuleForm(chosen.rules, ranges, self.change_rules).render()
        tiers = parts.tier_picker(BUNDLE_TIERS, chosen.tier, self.choose_tier)
        return form, tag("div.practice-side", tiers, start)

    def _start_buttons(self, label: str) -> Html:
        does = self.asking("next", self.next_board)
        start = button(".button.primary", does, icon("play"), label, data_focus=True)
        go_on = button(".button", self.to(practice=self.kind), _("Continue"))
        return tag("div.dialog-buttons", go_on if self._would_discard else None, start)


class PracticeScreen(BoardScreen[PracticeTable], _DealingScreen):
    """It asks before anything that would cost the rating."""

    def __init__(self, table: PracticeTable) -> None:
        self.kind, self._is_rated = table.deal.kind, table.deal.kind == "rated"
        super().__init__(table, {"practice": self.kind}, {"screen": "practice", "tab": self.kind})
        self._shows_rule = self.board.rules.states > 2 or not self._is_rated

    @property
    def phase(self) -> Phase:
        return *super().phase, self.table.deal.serial

    @property
    def _is_open(self) -> bool:
        return practice.is_open(self.session, self.table.deal)

    def catch_up(self) -> None:
        """Another tab may also have given the board up, or dealt the next."""
        deal = practice.latest_deal(self.session, self.kind)
        if deal and deal.serial == self.table.deal.serial:
            self.table.deal = deal
            super().catch_up()
        else:
            self.go(**self.link)

    def give_up(self) -> None:
        self.table.give_up()
        self.close()

    def give_up_for_hint(self) -> None:
        self.give_up()
        self.hint()

    def _link_button(self) -> Html | None:
        """The link opens the same board with hints and a review that the rating would not see."""
        return None if self._is_open else super()._link_button()

    def _title(self) -> str:
        if not self._is_rated:
            return _("Practice")
        points = f"{self._points()} {self._change()}".rstrip()
        return _("Rating: {points}").format(points=f"\u2066{points}\u2069")

    def _points(self) -> str:
        return number(practice.history(self.session).rating.points)

    def _change(self) -> str:
        change = self.table.deal.change
        return f"({change:+})".replace("-", "−") if change else ""

    def _note(self) -> str:
        if not self._is_rated:
            return super()._note()
        if not self._is_open:
            return super()._note() or self._verdict()
        par = self.table.par
        most = next(moves for moves in count(par) if stars(moves + 1, par) < GOOD_STARS)
        return ngettext(
            "To raise your rating, win in {count} move.",
            "To raise your rating, win in {count} moves or fewer.",
            most,
        ).format(count=most)

    def _verdict(self) -> str:
        outcome = practice.outcome_of(self.session, self.table.deal)
        if outcome == RatedOutcome.HINTED:
            return _("After a hint, a board is not rated.")
        if outcome == RatedOutcome.WON:
            return _("This board raised your rating. Only the first try counts.")
        return _("This board lowered your rating. Only the first try counts.")

    def _beside_back(self) -> Html | None:
        if self._is_open:
            return button(".quiet", action(self.open, "give-up"), _("Give up"))
        if self.attempt.is_won:
            return self._next_button()
        does = self.asking("next", self.next_board)
        return button(".button", does, _("Next board"), icon("next"))

    def _next_button(self) -> Html:
        return parts.onward_button(action(self.next_board), _("Next board"))

    def _card(self) -> Html | None:
        match self.opened if self._is_open else "":
            case "give-up":
                answer, deed = _("Give up"), self.give_up
            case "reset" if self.attempt.clicks:
                answer, deed = _("Reset"), self.restart
            # A hint once a star has gone counts as giving up, or no board need ever be lost.
            case "hint" if self.table.stars < MAX_STARS:
                answer, deed = _("Hint"), self.give_up_for_hint
            case _:
                return self._next_board_question() or super()._card()
        return self.question(_("Give up this board?"), _("Your rating will go down."), answer, deed)

    def _figures(self) -> dict[str, Content]:
        if not self._is_rated:
            return super()._figures()
        news = "good" if self.table.deal.change > 0 else "bad"
        change = tag(f"small.rating-change.{news}", self._change().strip("()"), dir="ltr")
        return super()._figures() | {_("Rating"): (self._points(), change)}

    def _remark(self) -> str:
        outcome = practice.outcome_of(self.session, self.table.deal)
        if self._is_rated and outcome != RatedOutcome.WON:
            return self._verdict()
        return super()._remark()


def _chart(points: Sequence[int]) -> Html:
    """The rating over the latest boards. It is decoration: the figures say where it stands."""
    middle, span = (max(points) + min(points)) / 2, max(max(points) - min(points), _LEAST_SPAN)
    places = [
        (_CHART_WIDTH * n / (len(points) - 1), _CHART_HEIGHT * (0.5 - (value - middle) / span))
        for n, value in enumerate(points)
    ]
    line, (x, y) = " ".join(f"{x:.1f},{y:.1f}" for x, y in places), places[-1]
    floor = _CHART_HEIGHT + 8
    shapes = (
        tag("polygon", points=f"0,{floor} {line} {_CHART_WIDTH},{floor}"),
        tag("polyline", points=line),
        tag("circle", cx=f"{x:.1f}", cy=f"{y:.1f}", r=4.5),
    )
    return svg(".rating-chart", f"-6 -6 {_CHART_WIDTH + 12} {floor + 6}", shapes)
