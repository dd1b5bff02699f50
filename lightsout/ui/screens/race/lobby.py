"""Choosing a race, and its leaderboard."""

from typing import Self

from lightsout.formats.bundle_file import BundleTier
from lightsout.i18n import N_, _, day, ngettext
from lightsout.play import race
from lightsout.play.progress import LEVELS_TO_UNLOCK
from lightsout.ui.components.chrome import link_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import (
    back_button,
    figures,
    header,
    icon_button,
    question,
    race_time,
    tier_name,
    tier_picker,
)
from lightsout.ui.components.ranking import Ranking
from lightsout.ui.modes import race as races
from lightsout.ui.modes.race import RaceBundle, RaceTable
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.session import Session


def race_title(tier: BundleTier) -> str:
    return {
        "easy": _("Easy Race"),
        "medium": _("Medium Race"),
        "hard": _("Hard Race"),
        "expert": _("Expert Race"),
    }[tier]


def _why_locked() -> str:
    return ngettext(
        "Races are locked. Complete {n} level in 4×4 to open them.",
        "Races are locked. Complete {n} levels in 4×4 to open them.",
        LEVELS_TO_UNLOCK,
    ).format(n=LEVELS_TO_UNLOCK)


class RaceLobbyScreen(Screen):
    def __init__(self, session: Session, bundle: RaceBundle | None = None) -> None:
        super().__init__(session)
        easiest = next(iter(races.bundles(session)))
        running = next(iter(races.running_bundles(session)), None)
        self._bundle = bundle or running or races.default_bundle(session, easiest)
        self._left: dict[BundleTier, RaceBundle] = {}  # what the other tiers were showing
        self._ranking: Ranking | None = None

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Self:
        """A link that names a race opens it for anyone, and no other."""
        name = link.get("race", link.get("tab"))
        bundle = None if name is None else races.find_bundle(session, name)
        if not (bundle or session.can_race):
            raise Declined(_why_locked)
        return cls(session, bundle)

    @property
    def link(self) -> Link:
        return {"screen": "races"}

    @property
    def tab(self) -> str:
        return self._bundle.name

    def show_tab(self, name: str) -> None:
        self._bundle = races.find_bundle(self.session, name)

    def resume(self) -> None:
        board = self._bundle.leaderboard if self.session.account.has_portal else None
        self._ranking = Ranking(self.session, board, N_("Time")) if board else None
        if self._ranking:
            self._ranking.load()

    def leave(self) -> None:
        if self._ranking:
            self._ranking.stop()

    def choose(self, tier: BundleTier) -> None:
        """A tier keeps the race that it was showing, which may be a shared one."""
        if tier != self._bundle.tier:
            self._left[self._bundle.tier] = self._bundle
            running = next((b for b in races.running_bundles(self.session) if b.tier == tier), None)
            self._show(self._left.get(tier) or running or races.default_bundle(self.session, tier))

    def show_today(self) -> None:
        self._show(races.default_bundle(self.session, self._bundle.tier))

    def _show(self, bundle: RaceBundle) -> None:
        self.leave()
        self._bundle = bundle
        self.resume()

    def step(self, by: int) -> None:
        """To another of a designer's bundles."""
        tier = self._bundle.tier
        index = (self._bundle.index + by) % len(races.bundles(self.session)[tier])
        self._bundle = races.find_bundle(self.session, f"{tier}-{index}")

    def start(self) -> None:
        if self._in_the_way():
            self.open("start")
        else:
            self.session.go("race", self._bundle)

    def give_up_and_start(self) -> None:
        if other := self._in_the_way():
            RaceTable(self.session, other).discard()
        self.session.go("race", self._bundle)

    def _in_the_way(self) -> RaceBundle | None:
        """The race that starting this one would end."""
        running = races.running_bundles(self.session)
        return running[0] if running and self._bundle not in running else None

    def dialog(self) -> Html | None:
        if self.opened != "start" or not self._in_the_way():
            return None
        return question(
            _("Start another race?"),
            tag("p", _("Another race is still under way. Starting this one ends it with no time.")),
            answer=_("Give up and start"),
            does=action(self.give_up_and_start),
            cancel=action(self.close),
        )

    def render(self) -> Html:
        session, bundle = self.session, self._bundle
        times = {
            # Translators: the player's fastest time on these boards.
            _("Your best here"): races.best_splits(session, bundle),
            # Translators: the player's fastest race of any day. The tier is a name, such as "Easy".
            _("Your {tier} record").format(tier=tier_name(bundle.tier)): race.record(
                session.progress, bundle.tier
            ),
        }
        label = _("Resume Race") if RaceTable(session, bundle).note else _("Start Race")
        return tag(
            "div.sheet.lobby",
            header(
                _("Race") if session.can_race else race_title(bundle.tier),
                back_button(action(session.go, "menu")),
                link_button(session, {"race": bundle.name}, bundle.code),
            ),
            tier_picker(races.bundles(session), bundle.tier, self.choose)
            if session.can_race
            else None,
            tag(
                "div.card",
                self._title(),
                figures({name: race_time(s[-1]) if s else "–" for name, s in times.items()}),
                button(
                    ".button.primary", action(self.start), icon("clock"), label, data_focus=True
                ),
            ),
            self._ranking.render() if self._ranking else None,
        )

    def _title(self) -> Html:
        bundle = self._bundle
        if not bundle.day:
            return tag(
                "div.stepper",
                # Translators: a bundle is the set of boards of one race.
                icon_button("back", _("Previous bundle"), action(self.step, -1)),
                tag("h2", _("Bundle {number}").format(number=f"{bundle.index:03}")),
                icon_button("next", _("Next bundle"), action(self.step, 1)),
            )
        about = tag("div", f"{day(bundle.day)} UTC"), _("Five boards, one clock")
        if bundle.day == races.today():
            return tag("div", tag("h2", _("Today’s race")), tag("div.remark", about))
        today = None
        if self.session.can_race:
            today = button(".quiet", action(self.show_today), _("Today’s race"), icon("next"))
        return tag(
            "div",
            tag("div.stepper", tag("h2", _("A shared race")), today),
            tag("div.remark", about),
        )
