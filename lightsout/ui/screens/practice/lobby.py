"""Choosing how to practise: by rating, or by size, states, rules and difficulty."""

from collections.abc import Sequence
from typing import Any

from lightsout.formats.bundle_file import BUNDLE_TIERS, BundleTier
from lightsout.formats.links import Unshareable, check_rules
from lightsout.i18n import _, number, percent, pgettext
from lightsout.play.practice import SIZES, STATES
from lightsout.play.progress import STARTER
from lightsout.play.rating import RatedOutcome
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, figures, header, question, tier_picker
from lightsout.ui.components.rule_form import RuleForm
from lightsout.ui.components.sharing import fault_text
from lightsout.ui.modes import practice
from lightsout.ui.modes.practice import Kind, PracticeTable
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, flag, tag
from lightsout.ui.screens.classic.level_select import how_to_unlock
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.session import Session

_CHART_WIDTH, _CHART_HEIGHT, _LEAST_SPAN = 300, 64, 100


class PracticeLobbyScreen(Screen):
    def __init__(self, session: Session, kind: Kind = "rated") -> None:
        super().__init__(session)
        self._kind = kind

    @property
    def link(self) -> Link:
        return {"screen": "practice"}

    @property
    def tab(self) -> str:
        return "custom" if self._kind == "custom" else ""

    def show_tab(self, name: str) -> None:
        self._kind = "custom" if name == "custom" else "rated"

    def resume(self) -> None:
        self.session.sync.refresh()

    @property
    def _would_discard(self) -> bool:
        """Whether a new board would take the place of a half-played one."""
        session, deal = self.session, practice.latest_deal(self.session, self._kind)
        if not deal or practice.is_open(session, deal):
            return False
        return PracticeTable(session, deal).is_half_played

    def ask_to_start(self) -> None:
        if self._would_discard:
            self.open("next")
        else:
            self.start()

    def dialog(self) -> Html | None:
        if self.opened != "next" or not self._would_discard:
            return None
        return next_board_question(action(self.start), action(self.close))

    def start(self) -> None:
        self.session.go("practice-next", self._kind)

    def go_on(self) -> None:
        self.session.go("practice-board", practice.latest_deal(self.session, self._kind))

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
        tabs = (
            button(".segment", action(self.show_tab, k), name, aria_pressed=flag(k == self._kind))
            for k, name in kinds.items()
        )
        is_locked = session.knows_progress and not session.is_unlocked
        return tag(
            "div.sheet.practice-lobby",
            # Translators: a noun, the name of a mode with endless boards.
            header(_("Practice"), back_button(action(session.go, "menu")), sound_button(session)),
            tag("div.segments", tabs),
            self._rated() if self._kind == "rated" else self._custom(),
            tag("p.remark", how_to_unlock() if is_locked else None),
        )

    def _rated(self) -> Html:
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
        return tag(
            "div.card",
            tag(
                "div.rating",
                # Translators: a number for the player's skill, as in chess.
                tag("h2", _("Rating") if rating.is_settled else _("Provisional rating")),
                tag("p.final-time", number(rating.points) if session.knows_progress else "–"),
                _chart(points) if points[1:] else None,
            ),
            tag(
                "div.practice-side",
                figures(totals),
                tag("p.remark", about),
                self._start_buttons(label),
            ),
        )

    def _custom(self) -> Html:
        session, chosen = self.session, practice.choice(self.session)
        ranges = {"size": SIZES, "states": STATES}
        if not session.is_unlocked:
            ranges = {name: range(value, value + 1) for name, value in STARTER._asdict().items()}
        return tag(
            "div.card",
            RuleForm(chosen.rules, ranges, self.change_rules).render(),
            tag(
                "div.practice-side",
                tier_picker(BUNDLE_TIERS, chosen.tier, self.choose_tier),
                self._custom_buttons(),
            ),
        )

    def _custom_buttons(self) -> Content:
        try:
            check_rules(practice.choice(self.session).rules)
        except Unshareable as refusal:
            return tag("p.remark.bad", fault_text(refusal.fault), role="status")
        return self._start_buttons(_("Play"))

    def _start_buttons(self, label: str) -> Html:
        start = action(self.ask_to_start)
        return tag(
            "div.dialog-buttons",
            button(".button", action(self.go_on), _("Continue")) if self._would_discard else None,
            button(".button.primary", start, icon("play"), label, data_focus=True),
        )


def next_board_question(does: Action, cancel: Action) -> Html:
    said = tag("p", _("Your half-played board will be gone."))
    return question(_("Start a new board?"), said, answer=_("Next board"), does=does, cancel=cancel)


def _chart(points: Sequence[int]) -> Html:
    """The rating over the latest boards. It is decoration: the figures say where it stands."""
    middle, span = (max(points) + min(points)) / 2, max(max(points) - min(points), _LEAST_SPAN)
    places = [
        (_CHART_WIDTH * n / (len(points) - 1), _CHART_HEIGHT * (0.5 - (value - middle) / span))
        for n, value in enumerate(points)
    ]
    line, (x, y) = " ".join(f"{x:.1f},{y:.1f}" for x, y in places), places[-1]
    floor = _CHART_HEIGHT + 8
    return tag(
        "svg.rating-chart",
        tag("polygon", points=f"0,{floor} {line} {_CHART_WIDTH},{floor}"),
        tag("polyline", points=line),
        tag("circle", cx=f"{x:.1f}", cy=f"{y:.1f}", r=4.5),
        viewBox=f"-6 -6 {_CHART_WIDTH + 12} {floor + 6}",
        aria_hidden="true",
    )
