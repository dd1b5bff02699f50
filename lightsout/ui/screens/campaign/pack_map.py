"""The map: one pack at a time, with its levels, stars and locks."""

from lightsout.campaign import CampaignLevel, CampaignPack
from lightsout.i18n import _, level_text, listed, percent
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, header, star_row, stars_text, tier_name
from lightsout.ui.modes.campaign import level_under_way
from lightsout.ui.runtime.markup import Action, Html, action, button, flag, tag
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.parts import lock_terms, profile, star_count
from lightsout.ui.screens.campaign.wording import reward_lines
from lightsout.ui.screens.screen import Link
from lightsout.ui.state.session import Session

_COLUMNS = 5


class MapScreen(CampaignScreen):
    """Opens at the pack of `level`, or else at that of the first unfinished level."""

    def __init__(self, session: Session, level: CampaignLevel | None = None) -> None:
        super().__init__(session)
        campaign = self.career.campaign  # a faulty file is refused here, not while drawing
        self._chosen = campaign.pack_of[level.id].number if level else None
        self._direction = ""

    @property
    def link(self) -> Link:
        return {"campaign": "map"}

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
        self._direction = "next" if number > self._pack.number else "back"
        self._chosen = number

    def turn(self, step: int) -> None:
        self.show_pack(self._pack.number + step)

    def continue_run(self, level_id: int) -> None:
        self.session.go("campaign-play", self.career.campaign.levels[level_id])

    def dialog(self) -> Html | None:
        return self.buy_question(self._pack)

    def render(self) -> Html:
        session, career, pack = self.session, self.career, self._pack
        tabs = (self._tab(other, other is pack) for other in career.campaign.packs)
        return tag(
            "div.map",
            header(_("Campaign"), back_button(action(session.go, "menu")), sound_button(session)),
            profile(career),
            tag("div.segments.pack-tabs", tabs, role="tablist", aria_label=_("Packs")),
            tag("div.pack-holder", self._card(pack), data_swipe=True),
            tag(
                "div.map-buttons",
                self._jump_button(),
                button(
                    ".button",
                    action(session.go, "campaign-collection"),
                    icon("medal"),
                    # Translators: The screen of the player's themes and badges.
                    _("Collection"),
                ),
                self._shop_button(),
            ),
        )

    def _shop_button(self) -> Html | None:
        if not self.career.campaign.economy.shop:
            return None
        # Translators: A noun: the screen where coins are spent.
        return button(".button", action(self.session.go, "campaign-shop"), icon("shop"), _("Shop"))

    def _jump_button(self) -> Html | None:
        if level := level_under_way(self.session):
            text = _("Continue level {n}").format(n=self.number_of(level))
            does = action(self.continue_run, level.id)
        elif level := self.career.next_level:
            text = _("Next: level {n}").format(n=self.number_of(level))
            does = action(self.open_level, level.id)
        else:
            return None
        return button(".button.primary", Action("jump", does.run), text, data_focus=True)

    def _tab(self, pack: CampaignPack, is_shown: bool) -> Html:
        career, title = self.career, level_text(pack.title)
        is_open, is_done = career.is_open(pack), career.has_completed(pack)
        return button(
            ".segment",
            action(self.show_pack, pack.number),
            icon("saved") if is_done else tag("b", pack.number) if is_open else icon("lock"),
            title,
            role="tab",
            aria_selected=flag(is_shown),
            aria_label=title if is_open else _("{name} (locked)").format(name=title),
            data_pack=pack.number,
        )

    def _card(self, pack: CampaignPack) -> Html:
        career, count = self.career, len(pack.levels)
        upcoming, wins = career.next_level, career.pack_wins(pack)
        title = _("Pack {n}: {title}").format(n=pack.number, title=level_text(pack.title))
        return tag(
            "section.pack",
            tag(
                "div.pack-head",
                self._arrow("back", _("Previous pack"), -1),
                tag("div", tag("h2", title), tag("p", level_text(pack.description))),
                self._arrow("next", _("Next pack"), 1),
            ),
            tag(
                "div.pack-standing",
                star_count(career.pack_stars(pack), MAX_STARS * count),
                tag("progress.meter", value=wins, max=count, aria_label=_("Levels completed")),
                tag("span", percent(wins / count)),
            ),
            tag(
                "div.pack-levels",
                (self._level_button(level, level is upcoming) for level in pack.levels),
                data_columns=_COLUMNS,
                data_key=pack.number,
            ),
            self._foot(pack),
            role="tabpanel",
            aria_label=title,
            data_pack=pack.number,
            data_from=self._direction,
        )

    def _arrow(self, name: str, label: str, step: int) -> Html:
        exists = 1 <= self._pack.number + step <= len(self.career.campaign.packs)
        does = action(self.turn, step)
        return button(".round", does, icon(name), enabled=exists, aria_label=label, data_turn=name)

    def _foot(self, pack: CampaignPack) -> Html:
        career = self.career
        if lock := career.lock(pack):
            return tag("div.pack-foot", lock_terms(lock), self.buy_button(pack))
        reward = career.campaign.economy.packs[pack.number].reward
        prizes = listed(reward_lines(reward, career, pack.levels[-1].id))
        is_done = career.has_completed(pack)
        # Translators: {prizes} is a list of the rewards for winning every level of a pack.
        text = _("Pack complete: {prizes}") if is_done else _("Win them all: {prizes}")
        prize = tag("p", text.format(prizes=prizes))
        return tag("div.pack-foot", (icon("trophy"), prize) if prizes else None)

    def _level_button(self, level: CampaignLevel, is_upcoming: bool) -> Html:
        career = self.career
        stars, is_open = career.stars(level), career.is_open(level)
        if stars:
            state, corner = _("completed, {stars}").format(stars=stars_text(stars)), "✓"
        elif career.is_skipped(level):
            # Translators: Spoken of a level.
            state, corner = _("skipped"), "»"
        else:
            state, corner = _("not completed") if is_open else _("locked"), ""
        name = _("Level {number}, {title}, {tier}, {state}").format(
            number=self.number_of(level),
            title=level_text(level.title),
            tier=tier_name(level.difficulty),
            state=state,
        )
        return button(
            ".level",
            action(self.open_level, level.id),
            tag("span.tick", corner) if corner else None,
            tag("span.level-number", self.number_of(level)),
            star_row(stars) if is_open else icon("lock"),
            tag("span.level-title", level_text(level.title)),
            aria_label=name,
            aria_current="step" if is_upcoming else None,
            data_done=bool(stars),
            data_shut=not is_open,
        )
