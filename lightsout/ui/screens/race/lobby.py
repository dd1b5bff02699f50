"""Choosing a race, and its leaderboard."""

from typing import Self

from lightsout.errors import InputError
from lightsout.formats.bundle_file import BundleTier
from lightsout.i18n import _
from lightsout.play import race
from lightsout.play.progress import LEVELS_TO_UNLOCK
from lightsout.ui.components.chrome import link_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, figures, header, icon_button, tier_name
from lightsout.ui.components.ranking import Ranking
from lightsout.ui.runtime.markup import Html, action, button, flag, tag
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state import races
from lightsout.ui.state.races import Course
from lightsout.ui.state.session import Session


class RaceLobbyScreen(Screen):
    def __init__(self, session: Session, course: Course | None = None) -> None:
        super().__init__(session)
        easiest = next(iter(races.bundles(session)))
        self._course = (
            course or races.running_course(session) or races.default_course(session, easiest)
        )
        self._ranking: Ranking | None = None

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Self:
        course = races.find_course(session, link["race"]) if "race" in link else None
        if not session.can_race:
            locked = _("Races are locked. Complete {n} levels in 4×4 to open them.")
            raise InputError(locked.format(n=LEVELS_TO_UNLOCK))
        return cls(session, course)

    @property
    def link(self) -> Link:
        return {"screen": "races"}

    @property
    def tab(self) -> str:
        return self._course.name

    def show_tab(self, name: str) -> None:
        self._course = races.find_course(self.session, name)

    def resume(self) -> None:
        board = self._course.leaderboard
        self._ranking = Ranking(self.session, board, _("Time")) if board else None
        if self._ranking:
            self._ranking.load()

    def choose(self, tier: BundleTier) -> None:
        self._course = races.default_course(self.session, tier)
        self.resume()

    def step(self, by: int) -> None:
        """To another of a designer's bundles."""
        tier = self._course.tier
        index = (self._course.index + by) % len(races.bundles(self.session)[tier])
        self._course = races.find_course(self.session, f"{tier}-{index}")

    def start(self) -> None:
        self.session.go("race", self._course)

    def render(self) -> Html:
        session, course = self.session, self._course
        tiers = (
            button(
                ".segment",
                action(self.choose, tier),
                tag("i.tier-mark"),
                tier_name(tier),
                aria_pressed=flag(tier == course.tier),
                data_tier=tier,
            )
            for tier in races.bundles(session)
        )
        times = {
            _("Your best here"): races.best_splits(session, course),
            _("Your {tier} record").format(tier=tier_name(course.tier)): race.record(
                session.progress, course.tier
            ),
        }
        label = _("Resume Race") if races.load_race(session, course) else _("Start Race")
        return tag(
            "div.sheet.lobby",
            header(
                _("Race"),
                back_button(action(session.go, "menu")),
                link_button(session, {"race": course.name}),
            ),
            tag("div.segments", tiers, role="group", aria_label=_("Tier")),
            tag(
                "div.card",
                self._title(),
                figures({name: race.clock_text(s[-1]) if s else "–" for name, s in times.items()}),
                button(
                    ".button.primary", action(self.start), icon("clock"), label, data_focus=True
                ),
            ),
            self._ranking.render() if self._ranking else None,
        )

    def _title(self) -> Html:
        course = self._course
        if not course.day:
            return tag(
                "div.stepper",
                icon_button("back", _("Previous bundle"), action(self.step, -1)),
                tag("h2", _("Bundle {number:03}").format(number=course.index)),
                icon_button("next", _("Next bundle"), action(self.step, 1)),
            )
        title = _("Today’s race") if course.day == races.today() else _("A shared race")
        about = _("{day} UTC · five boards, one clock").format(day=course.day)
        return tag("div", tag("h2", title), tag("p.remark", about))
