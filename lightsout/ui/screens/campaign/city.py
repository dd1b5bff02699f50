"""The campaign's city: a road to each pack's landmark, which is the map, and the ending."""

from cmath import rect
from itertools import takewhile
from math import tau

from lightsout.campaign import CampaignLevel, CampaignPack, Career
from lightsout.i18n import _, level_text, percent
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.icons import icon, svg
from lightsout.ui.components.parts import confetti, star_row, stars_text, tier_name
from lightsout.ui.modes.campaign import level_under_way
from lightsout.ui.runtime.markup import Action, Html, action, button, flag, tag
from lightsout.ui.screens.campaign.base import CampaignScreen, coins, lock_terms, prizes
from lightsout.ui.screens.campaign.play import start_run
from lightsout.ui.screens.campaign.wording import lock_lines, reward_lines
from lightsout.ui.screens.menu import skyline
from lightsout.ui.state.session import Declined, Session

_COLUMNS = 4  # of the map's levels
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
    paths = (
        tag("path.walls", d=walls),
        tag("path", d=lines),
        tag("path.panes", d="".join(panes[:dark])),
        tag("path.panes.lit", d="".join(panes[dark:])),
    )
    own = {"data_pack": pack.number, "style": f"--order:{pack.number}"}
    return svg(".landmark", "0 0 100 100", paths, fit="xMidYMax meet", **own)


def has_ending(career: Career) -> bool:
    return career.sandbox or bool(career.stars(career.campaign.packs[-1].levels[-1]))


class MapScreen(CampaignScreen):
    """Shows the pack that was chosen, or else that of the first unfinished level."""

    name, depth = "map", 1

    @property
    def tab(self) -> str:
        return str(self._pack.number)

    @property
    def _pack(self) -> CampaignPack:
        packs, upcoming = self.campaign.packs, self.career.next_level
        usual = self.campaign.pack_of[upcoming.id] if upcoming else packs[-1]
        return next((pack for pack in packs if str(pack.number) == self._chosen_tab), usual)

    def dialog(self) -> Html | None:
        return self._pack_card() if self.opened == "pack" else self.buy_question(self._pack)

    def render(self) -> Html:
        pack, wealth = self._pack, coins(self.career.coins)
        tabs = (self._tab(other, other.number - pack.number) for other in self.campaign.packs)
        # Translators: The screen of the player's themes and badges.
        honours = button(".button", self.to(campaign="collection"), icon("medal"), _("Collection"))
        # Translators: A noun: the screen where coins are spent.
        shop = button(".button", self.to(campaign="shop"), icon("shop"), _("Shop"))
        ways = self._jump_button(), honours, shop if self.campaign.economy.shop else None
        return tag(
            "div.map",
            self.narrow_header(_("Campaign"), self.to(), (wealth, self.sound_button())),
            tag("div.pack-tabs", tabs, role="tablist", aria_label=_("Packs")),
            self._district(pack),
            tag("div.map-buttons", ways),
            data_swipe=True,
        )

    def _jump_button(self) -> Html | None:
        if level := level_under_way(self.session):
            text = _("Continue level {n}").format(n=self.number_of(level))
            does = start_run(self.session, level)
        elif level := self.career.next_level:
            text, does = _("Next: level {n}").format(n=self.number_of(level)), self.to_level(level)
        elif has_ending(self.career):
            text, does = _("One last switch…"), self.to(campaign="ending")
        else:
            return None
        return button(".button.primary", Action("jump", does.run), text, data_focus=True)

    def _tab(self, pack: CampaignPack, steps_away: int) -> Html:
        career, title = self.career, level_text(pack.title)
        is_open = career.is_open(pack)
        return button(
            ".segment",
            action(self.show_tab, str(pack.number)),
            landmark(pack, career),
            icon("saved") if career.has_completed(pack) else None if is_open else icon("lock"),
            role="tab",
            aria_selected=flag(not steps_away),
            aria_label=title if is_open else _("{name} (locked)").format(name=title),
            data_pack=pack.number,
            data_shut=not is_open,
            data_turn={-1: "back", 1: "next"}.get(steps_away),
        )

    def _district(self, pack: CampaignPack) -> Html:
        career, title = self.career, level_text(pack.title)
        share = percent(career.pack_wins(pack) / len(pack.levels))
        standing = tag("p", self.star_count(pack.levels), tag("span", share))
        if lock := career.lock(pack):
            standing = tag("div", tag("p", lock_lines(lock)[1]), self.buy_button(lock, pack))
        sign = tag("div.sign", tag("h2", title), standing)
        return tag(
            "section.district",
            tag("div.city", skyline(self.session.progress), sign, landmark(pack, career)),
            self._trail(pack),
            role="tabpanel",
            aria_label=title,
            data_pack=pack.number,
            data_key=pack.number,
        )

    def _trail(self, pack: CampaignPack) -> Html:
        """The levels wind up to the pack's prize. The road is lit as far as they are passed."""
        career, count = self.career, len(pack.levels)
        rows = count // _COLUMNS + 1
        places, legs = [], [f"M0 {rows - 0.5}"]
        for row, step in (divmod(stop, _COLUMNS) for stop in range(count + 1)):
            column = _COLUMNS - 1 - step if row % 2 else step
            places.append(f"grid-area:{rows - row}/{column + 1}")
            bend = f"A.42 .5 0 0 {1 - row % 2} " if row and not step else "L"
            legs.append(f"{bend}{column + 0.5} {rows - row - 0.5}")
        passed = len(list(takewhile(career.is_passed, pack.levels)))
        walked = tag("path.walked", d="".join(legs[: passed + 2])) if career.is_open(pack) else None
        whole = tag("path", d="".join(legs))
        road = svg(".road", f"0 0 {_COLUMNS} {rows}", whole, walked, fit="none")
        prize = button(
            ".stop",
            action(self.open, "pack"),
            icon("trophy"),
            aria_label=_("Rewards"),
            data_done=career.has_completed(pack),
            style=places[-1],
        )
        stops = map(self._level_button, pack.levels, places)
        return tag("div.trail", road, tag("div", stops, prize, data_columns=count + 1))

    def _pack_card(self) -> Html:
        career, pack = self.career, self._pack
        reward = self.campaign.economy.packs[pack.number].reward
        reward = reward if (is_done := career.has_completed(pack)) else career.unowned(reward)
        lines = reward_lines(reward, career, pack.levels[-1].id)
        # Translators: Over the rewards for winning every level of a pack.
        heading = _("Pack complete") if is_done else _("Win them all")
        return self.note(
            level_text(pack.title),
            landmark(pack, career),
            tag("p", level_text(pack.description)),
            (tag("h3", heading), prizes(lines)) if lines else None,
            lock_terms(lock) if (lock := career.lock(pack)) else None,
        )

    def _level_button(self, level: CampaignLevel, place: str) -> Html:
        career, n, title = self.career, self.number_of(level), level_text(level.title)
        stars, is_open = career.stars(level), career.is_open(level)
        if stars:
            state, corner = _("completed, {stars}").format(stars=stars_text(stars)), "saved"
        elif career.is_skipped(level):
            # Translators: Spoken of a level.
            state, corner = _("skipped"), "last"
        else:
            state, corner = (_("not completed"), "") if is_open else (_("locked"), "lock")
        name = _("Level {number}, {title}, {tier}, {state}").format(
            number=n, title=title, tier=tier_name(level.difficulty), state=state
        )
        return button(
            ".stop",
            self.to_level(level),
            n,
            tag("span.corner", icon(corner)) if corner else None,
            star_row(stars) if stars else None,
            aria_label=name,
            aria_current="step" if level is career.next_level else None,
            title=title,
            data_done=bool(stars),
            data_shut=not is_open,
            style=place,
        )


class EndingScreen(CampaignScreen):
    """The whole city, lit, and the switch that puts it to sleep."""

    name, tabs = "ending", ("dark",)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        if not has_ending(self.career):
            raise Declined(lambda: _("Complete level {n}.").format(n=len(self.campaign.levels)))

    def switch(self) -> None:
        self.show_tab("" if self.tab else "dark")
        self.session.page.tell("sound", *(("win", MAX_STARS) if self.tab else ("split",)))

    def render(self) -> Html:
        is_dark, leave = bool(self.tab), self.to(campaign="map")
        # Translators: The campaign's ending. The player turns off every light in the city.
        title = _("Good night, city!") if is_dark else _("One last switch…")
        stars = self.star_count(self.campaign.levels.values())
        farewell = stars, button(".button", leave, icon("map"), _("Map"))
        return tag(
            "div.finale",
            self.narrow_header(title, leave),
            button(".moon", action(self.switch), icon("power"), aria_label=title, data_focus=True),
            tag("div.farewell", farewell if is_dark else None),
            tag("div.city", skyline(self.session.progress), map(landmark, self.campaign.packs)),
            confetti() if is_dark else None,
            data_dark=is_dark,
        )
