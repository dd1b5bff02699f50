"""The campaign's part of the menu's city: a landmark for each pack, and the ending."""

from cmath import rect
from math import tau

from lightsout.campaign import CampaignPack, Career
from lightsout.i18n import _
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_arrow, confetti, header
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.parts import star_count
from lightsout.ui.screens.menu import skyline
from lightsout.ui.state.session import Declined, Session

_CABINS = [50 + 44j + rect(35, tau * (n / 10 + 0.25)) for n in range(10)]
_SPOKES = "".join(f"M50 44L{cabin.real:.0f} {cabin.imag:.0f}" for cabin in _CABINS)
# In a square of 100: the walls, the thin parts, and the middle of each window.
_LANDMARKS: tuple[tuple[str, str, list[complex]], ...] = (
    (  # a school
        "M8 100V60H2l12-16h25V28h-4l15-16 15 16h-4v16h25l12 16h-6v40z",
        "M50 12V1l10 3-10 3M50 30a5 5 0 1 0 .1 0M44 100v-8a6 6 0 0 1 12 0v8",
        [complex(x, y) for y in (88, 70) for x in (19, 33, 67, 81)] + [50 + 70j, 50 + 53j],
    ),
    (  # a big wheel
        "M26 100l21-56a4 4 0 1 1 6 0l21 56h-8L50 54 34 100z",
        f"M50 9a35 35 0 1 0 .1 0M50 26a18 18 0 1 0 .1 0{_SPOKES}",
        _CABINS,
    ),
    (  # a lighthouse
        "M14 100l8-9h8l7-57h-5v-5h6V15h-3L50 3l15 12h-3v14h6v5h-5l7 57h8l8 9z",
        "M30 17 8 10M30 23 6 26M70 17l22-7M70 23l24 3",
        [complex(x, y) for y in (86, 72, 58, 44, 22) for x in (44, 56)],
    ),
    (  # a castle
        "M6 100V44H2l14-24 14 24h-4v16h8V26h6v6h7v-6h6v6h7v-6h6v34h8V44h-4l14-24 14 24h-4v56z",
        "M50 26V6l12 4-12 4M42 100V88a8 8 0 0 1 16 0v12",
        [complex(x, y) for y in (86, 70, 54) for x in (16, 84)]
        + [complex(x, y) for y in (64, 46) for x in (44, 56)],
    ),
    (  # a skyscraper
        "M22 100V76h7V50h7V32h6V22l8-10 8 10v10h6v18h7v26h7v24z",
        "M50 12V0",
        [complex(50 + 12 * x, 89 - 15 * y) for y in range(2) for x in (-1, 0, 1)]
        + [44 + 59j, 56 + 59j, 50 + 44j, 50 + 30j],
    ),
)


def landmark(pack: CampaignPack, career: Career | None = None) -> Html:
    """As on the menu, its windows go dark as the `career` wins its levels."""
    walls, lines, windows = _LANDMARKS[(pack.number - 1) % len(_LANDMARKS)]
    dark = len(windows) * career.pack_wins(pack) // len(pack.levels) if career else 0
    panes = [f"M{at.real - 3.5:.1f} {at.imag - 4.5:.1f}h7v9h-7z" for at in windows]
    return tag(
        "svg.landmark",
        tag("path.walls", d=walls),
        tag("path", d=lines),
        tag("path.panes", d="".join(panes[:dark])),
        tag("path.panes.lit", d="".join(panes[dark:])),
        viewBox="0 0 100 100",
        preserveAspectRatio="xMidYMax meet",
        aria_hidden="true",
        data_pack=pack.number,
        style=f"--order:{pack.number}",
    )


def has_ending(career: Career) -> bool:
    return career.sandbox or bool(career.stars(career.campaign.packs[-1].levels[-1]))


class EndingScreen(CampaignScreen):
    """The whole city, lit, and the switch that puts it to sleep."""

    depth = 2

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.link = {"campaign": "ending"}
        if not has_ending(self.career):
            last = len(self.career.campaign.levels)
            raise Declined(lambda: _("Complete level {n}.").format(n=last))
        self._is_dark = False

    @property
    def tab(self) -> str:
        return "dark" if self._is_dark else ""

    def show_tab(self, name: str) -> None:
        self._is_dark = name == "dark"

    def switch(self) -> None:
        self._is_dark = not self._is_dark
        self.session.page.tell("sound", *(("win", MAX_STARS) if self._is_dark else ("split",)))

    def render(self) -> Html:
        career, is_dark = self.career, self._is_dark
        leave = self.to(campaign="map")
        # Translators: The campaign's ending. The player turns off every light in the city.
        title = _("Good night, city!") if is_dark else _("One last switch…")
        stars = star_count(career.total_stars, MAX_STARS * len(career.campaign.levels))
        return tag(
            "div.finale",
            header(title, back_arrow(leave)),
            button(".moon", action(self.switch), icon("power"), aria_label=title, data_focus=True),
            tag(
                "div.farewell",
                (stars, button(".button", leave, icon("map"), _("Map"))) if is_dark else None,
            ),
            tag("div.city", skyline(self.session.progress), map(landmark, career.campaign.packs)),
            confetti() if is_dark else None,
            data_dark=is_dark,
        )
