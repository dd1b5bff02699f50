"""The player's level, themes to choose from, and the honours that have been or can be earned."""

from typing import Literal, NamedTuple

from lightsout.campaign import Career
from lightsout.campaign.economy import THEMES, Reward
from lightsout.i18n import _, level_text, ngettext, number
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, header
from lightsout.ui.runtime.markup import Html, action, tag
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.parts import coins, star_count
from lightsout.ui.screens.campaign.swatch import locked_tile, owned_tile, swatch
from lightsout.ui.screens.campaign.wording import ware_name
from lightsout.ui.state.session import Session


class Collectible(NamedTuple):
    kind: Literal["theme", "badge", "title", "border"]
    key: str
    name: str
    how: str
    owned: bool


class CollectionScreen(CampaignScreen):
    depth = 2

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.link = {"campaign": "collection"}

    def choose(self, key: str) -> None:
        self.change(lambda career: career.choose_theme(THEMES[THEMES.index(key)]))

    def render(self) -> Html:
        session, items = self.session, collection(self.career)
        return tag(
            "div.collection",
            header(_("Collection"), back_button(self.to(campaign="map")), sound_button(session)),
            _profile(self.career),
            # Translators: Sets of colours for the game.
            tag("h2", _("Themes")),
            tag("div.themes", (self._theme(item) for item in items if item.kind == "theme")),
            # Translators: Badges and titles that the player can earn.
            tag("h2", _("Honours")),
            tag("ul.honours", (_honour(item) for item in items if item.kind != "theme")),
        )

    def _theme(self, item: Collectible) -> Html:
        does, picture = action(self.choose, item.key), swatch(item.key, self.career.lights)
        if item.owned:
            return owned_tile(does, picture, item.name, in_use=item.key == self.career.theme)
        return locked_tile(does, picture, item.name, item.how)


def _profile(career: Career) -> Html:
    """The avatar in its border, the title, and all that has been earned."""
    earned, rank, economy = career.earned, career.player_level, career.campaign.economy
    floor, ceiling = economy.xp_for(rank), economy.xp_for(rank + 1)
    border = earned.borders[-1] if earned.borders else None
    framed = border and _("{name} avatar border").format(name=level_text(border))
    return tag(
        "div.profile",
        tag(
            "span.avatar",
            icon("hint"),
            role="img",
            aria_label=framed or _("Avatar"),
            data_border=border,
        ),
        tag(
            "div.profile-level",
            tag(
                "p",
                # Translators: The player's rank, which rises with experience points (XP).
                _("Player level {n}").format(n=rank),
                tag("strong", level_text(earned.titles[-1])) if earned.titles else None,
            ),
            tag(
                "progress.meter",
                value=earned.xp - floor,
                max=ceiling - floor,
                aria_label=_("XP toward the next player level"),
            ),
            tag("small", _("{xp} of {goal} XP").format(xp=number(earned.xp), goal=number(ceiling))),
        ),
        tag(
            "div.profile-wealth",
            star_count(career.total_stars, 3 * len(career.campaign.levels)),
            coins(career.coins),
        ),
    )


def collection(career: Career) -> list[Collectible]:
    """Every theme, badge, title and border, owned or not, with how to earn it."""
    economy = career.campaign.economy
    sources: list[tuple[str, Reward]] = [
        *(
            (_("Win level {n}").format(n=career.campaign.number_of[level_id]), prize)
            for level_id, prize in economy.level_rewards.items()
        ),
        *(
            (
                # Translators: {pack} is the name of a pack of levels, such as Tutorial.
                _("Win every {pack} level").format(pack=level_text(pack.title)),
                economy.packs[pack.number].reward,
            )
            for pack in career.campaign.packs
        ),
        *(
            (ngettext("Earn {n} star", "Earn {n} stars", n).format(n=n), prize)
            for n, prize in economy.milestones.items()
        ),
    ]

    def how(shelf: str, key: str) -> str:
        ways = (text for text, prize in sources if key in getattr(prize, shelf))
        otherwise = _("Yours from the start") if key == THEMES[0] else _("Bought in the shop")
        if key in getattr(career.earned, shelf):
            # Translators: Said of a prize that can no longer be won, but that the player keeps.
            otherwise = _("Won earlier")
        return " · ".join(ways) or otherwise

    items = [
        Collectible("theme", key, ware_name(key), how("themes", key), key in career.themes)
        for key in THEMES
        if key in career.themes or any(key in prize.themes for _text, prize in sources)
    ]
    kinds: tuple[Literal["badge", "title", "border"], ...] = ("badge", "title", "border")
    for kind in kinds:
        shelf = f"{kind}s"
        prizes = (*(prize for _text, prize in sources), career.earned)
        for key in dict.fromkeys(key for prize in prizes for key in getattr(prize, shelf)):
            owned = key in getattr(career.earned, shelf)
            items.append(Collectible(kind, key, level_text(key), how(shelf, key), owned))
    return items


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
