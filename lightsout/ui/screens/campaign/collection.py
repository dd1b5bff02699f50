"""Themes to choose from, and the badges, title and border that have been or can be earned."""

from lightsout.campaign.economy import THEMES
from lightsout.i18n import _
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, header
from lightsout.ui.runtime.markup import Html, action, button, flag, tag
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.parts import profile
from lightsout.ui.screens.campaign.swatch import swatch
from lightsout.ui.screens.campaign.views import Collectible, collection
from lightsout.ui.screens.screen import Link


class CollectionScreen(CampaignScreen):
    depth = 2

    @property
    def link(self) -> Link:
        return {"campaign": "collection"}

    def choose(self, key: str) -> None:
        self.change(lambda career: career.choose_theme(THEMES[THEMES.index(key)]))

    def render(self) -> Html:
        session, items = self.session, collection(self.career)
        return tag(
            "div.collection",
            header(
                _("Collection"), back_button(action(session.go, "campaign")), sound_button(session)
            ),
            profile(self.career),
            # Translators: Sets of colours for the game.
            tag("h2", _("Themes")),
            tag("div.themes", (self._theme(item) for item in items if item.kind == "theme")),
            # Translators: Badges and titles that the player can earn.
            tag("h2", _("Honours")),
            tag("ul.honours", (_honour(item) for item in items if item.kind != "theme")),
        )

    def _theme(self, item: Collectible) -> Html:
        in_use = item.key == self.career.theme
        state = _("In use") if in_use else _("Use this theme") if item.owned else item.how
        # Translators: Spoken. {how} says how to earn a theme, such as "Win level 50".
        spoken = state if item.owned else _("locked: {how}").format(how=item.how)
        return button(
            ".theme",
            action(self.choose, item.key),
            swatch(item.key, self.career.lights),
            tag(
                "strong",
                icon("saved") if in_use else None if item.owned else icon("lock"),
                item.name,
            ),
            tag("small", state),
            enabled=item.owned,
            aria_pressed=flag(in_use),
            aria_label=f"{item.name}, {spoken}",
        )


def _honour(item: Collectible) -> Html:
    picture, name = {
        "badge": ("medal", _("{name} badge")),
        "title": ("crown", _("{name} title")),
        "border": ("hint", _("{name} avatar border")),
    }[item.kind]
    has_border = item.kind == "border" and item.owned
    return tag(
        "li",
        tag("span.avatar", icon(picture), data_border=item.key if has_border else None),
        tag("div", tag("strong", name.format(name=item.name)), tag("small", item.how)),
        tag(
            "span.met-mark",
            icon("saved" if item.owned else "lock"),
            role="img",
            aria_label=_("earned") if item.owned else _("locked"),
            data_met=item.owned,
        ),
        data_owned=item.owned,
    )
