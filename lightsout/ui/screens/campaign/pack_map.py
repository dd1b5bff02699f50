"""The map: one pack at a time, as a road through the city to the pack's landmark."""

from itertools import takewhile

from lightsout.campaign import CampaignLevel, CampaignPack
from lightsout.i18n import _, level_text, percent
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import (
    back_arrow,
    header,
    star_row,
    stars_text,
    tier_name,
)
from lightsout.ui.modes.campaign import level_under_way
from lightsout.ui.runtime.markup import Action, Html, action, button, flag, tag
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.city import has_ending, landmark
from lightsout.ui.screens.campaign.parts import coins, lock_terms, note, prizes, star_count
from lightsout.ui.screens.campaign.play import RunScreen
from lightsout.ui.screens.campaign.wording import reward_lines, ways_in
from lightsout.ui.screens.menu import skyline
from lightsout.ui.state.session import Session

_COLUMNS = 4


class MapScreen(CampaignScreen):
    """Opens at the pack of `level`, or else at that of the first unfinished level."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.link = {"campaign": "map"}
        _career = session.career  # a faulty file is refused here, not while drawing
        self._chosen: int | None = None

    @property
    def tab(self) -> str:
        return str(self._pack.number)

    def show_tab(self, name: str) -> None:
        numbers = (pack.number for pack in self.career.campaign.packs)
        self._chosen = next((number for number in numbers if str(number) == name), None)

    @property
    def _pack(self) -> CampaignPack:
        campaign, upcoming = self.career.campaign, self.career.next_level
        if self._chosen:
            return campaign.packs[self._chosen - 1]
        return campaign.pack_of[upcoming.id] if upcoming else campaign.packs[-1]

    def show_pack(self, number: int) -> None:
        self._chosen = number

    def continue_run(self, level_id: int) -> None:
        self.session.show(RunScreen.start(self.session, self.career.campaign.levels[level_id]))

    def dialog(self) -> Html | None:
        return self._pack_card() if self.opened == "pack" else self.buy_question(self._pack)

    def render(self) -> Html:
        session, career, pack = self.session, self.career, self._pack
        back = back_arrow(self.to())
        tabs = (self._tab(other, other.number - pack.number) for other in career.campaign.packs)
        return tag(
            "div.map",
            header(_("Campaign"), back, (coins(career.coins), sound_button(session))),
            tag("div.pack-tabs", tabs, role="tablist", aria_label=_("Packs")),
            self._district(pack),
            tag(
                "div.map-buttons",
                self._jump_button(),
                button(
                    ".button",
                    self.to(campaign="collection"),
                    icon("medal"),
                    # Translators: The screen of the player's themes and badges.
                    _("Collection"),
                ),
                self._shop_button(),
            ),
            data_swipe=True,
        )

    def _shop_button(self) -> Html | None:
        if not self.career.campaign.economy.shop:
            return None
        # Translators: A noun: the screen where coins are spent.
        return button(".button", self.to(campaign="shop"), icon("shop"), _("Shop"))

    def _jump_button(self) -> Html | None:
        if level := level_under_way(self.session):
            text = _("Continue level {n}").format(n=self.number_of(level))
            does = action(self.continue_run, level.id)
        elif level := self.career.next_level:
            text = _("Next: level {n}").format(n=self.number_of(level))
            does = action(self.open_level, level.id)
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
            action(self.show_pack, pack.number),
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
        career, count, title = self.career, len(pack.levels), level_text(pack.title)
        stars = star_count(sum(map(career.stars, pack.levels)), MAX_STARS * count)
        standing = tag("p", stars, tag("span", percent(career.pack_wins(pack) / count)))
        if lock := career.lock(pack):
            standing = tag("div", tag("p", ways_in(lock)[0]), self.buy_button(pack))
        return tag(
            "section.district",
            tag(
                "div.city",
                skyline(self.session.progress),
                tag("div.sign", tag("h2", title), standing),
                landmark(pack, career),
            ),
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
        places, legs = [], []
        for row, step in (divmod(stop, _COLUMNS) for stop in range(count + 1)):
            column = _COLUMNS - 1 - step if row % 2 else step
            places.append(f"grid-area:{rows - row}/{column + 1}")
            bend = f"A.42 .5 0 0 {1 - row % 2} " if row and not step else "L"
            legs.append(f"{bend}{column + 0.5} {rows - row - 0.5}")
        walked = len(list(takewhile(career.is_passed, pack.levels)))
        start = f"M0 {rows - 0.5}"
        road = tag(
            "svg.road",
            tag("path", d=start + "".join(legs)),
            tag("path.walked", d=start + "".join(legs[: walked + 1]))
            if career.is_open(pack)
            else None,
            viewBox=f"0 0 {_COLUMNS} {rows}",
            preserveAspectRatio="none",
            aria_hidden="true",
        )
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
        reward, is_done = (
            career.campaign.economy.packs[pack.number].reward,
            career.has_completed(pack),
        )
        lines = reward_lines(
            reward if is_done else career.unowned(reward), career, pack.levels[-1].id
        )
        # Translators: Over the rewards for winning every level of a pack.
        heading = _("Pack complete") if is_done else _("Win them all")
        body = (
            landmark(pack, career),
            tag("p", level_text(pack.description)),
            (tag("h3", heading), prizes(lines)) if lines else None,
            lock_terms(lock) if (lock := career.lock(pack)) else None,
        )
        return note(level_text(pack.title), body, action(self.close))

    def _level_button(self, level: CampaignLevel, place: str) -> Html:
        career = self.career
        stars, is_open = career.stars(level), career.is_open(level)
        if stars:
            state, corner = _("completed, {stars}").format(stars=stars_text(stars)), "saved"
        elif career.is_skipped(level):
            # Translators: Spoken of a level.
            state, corner = _("skipped"), "last"
        else:
            state, corner = (_("not completed"), "") if is_open else (_("locked"), "lock")
        name = _("Level {number}, {title}, {tier}, {state}").format(
            number=self.number_of(level),
            title=level_text(level.title),
            tier=tier_name(level.difficulty),
            state=state,
        )
        return button(
            ".stop",
            action(self.open_level, level.id),
            self.number_of(level),
            tag("span.corner", icon(corner)) if corner else None,
            star_row(stars) if stars else None,
            aria_label=name,
            aria_current="step" if level is career.next_level else None,
            title=level_text(level.title),
            data_done=bool(stars),
            data_shut=not is_open,
            style=place,
        )
