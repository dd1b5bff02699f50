"""What a player owns and can get: the shop, and the collection of themes and honours."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from lightsout.campaign import POWER_UPS, Career, Reward
from lightsout.campaign.economy import LIGHTS, THEMES, WARES, Look, Ware, is_power_up
from lightsout.i18n import _, level_text, ngettext, number
from lightsout.ui.components.board import lamp_paths
from lightsout.ui.components.icons import icon, svg
from lightsout.ui.runtime.lamps import PALETTES, theme_attributes
from lightsout.ui.runtime.markup import Action, Html, action, button, flag, tag
from lightsout.ui.screens.campaign.base import CampaignScreen, coins
from lightsout.ui.screens.campaign.wording import coins_text, lesson_text, ware_name

_SAMPLE = (2, 0), (1, 2)


class _Showroom(CampaignScreen):
    def use(self, look: Look) -> None:
        self.change(lambda career: career.choose_theme(look))

    def _picture(self, ware: Ware) -> Html:
        """A look is shown as it would be with the player's other choice."""
        if is_power_up(ware):
            return tag("span.swatch.power-up", icon(ware))
        career = self.career
        return _swatch(ware, career.lights) if ware in THEMES else _swatch(career.theme, ware)

    def _owned_tile(self, look: Look) -> Html:
        name, in_use = ware_name(look), look in (self.career.theme, self.career.lights)
        # Translators: Under a look that the player owns. "Use" is a verb.
        state = _("In use") if in_use else _("Use")
        title = tag("strong", icon("saved") if in_use else None, name)
        does, face = action(self.use, look), (self._picture(look), title, tag("small", state))
        return button(
            ".theme", does, face, aria_pressed=flag(in_use), aria_label=f"{name}, {state}"
        )

    def _locked_tile(self, ware: Ware, how: str) -> Html:
        name, does = ware_name(ware), action(self.open, ware)
        # Translators: Spoken. {how} says how to earn a theme, such as "Win level 50".
        spoken = _("locked: {how}").format(how=how)
        face = self._picture(ware), tag("strong", icon("lock"), name), tag("small", how)
        return button(".theme", does, face, enabled=False, aria_label=f"{name}, {spoken}")


class ShopScreen(_Showroom):
    """The dialog that asks before a purchase has the ware's name."""

    name = "shop"

    def render(self) -> Html:
        career, on_sale = self.career, self.campaign.economy.shop
        shelves: dict[str, list[Ware]] = {
            _("Power-ups"): [kind for kind in POWER_UPS if kind in on_sale],
            # Translators: A heading over shapes that the board's lights can have.
            _("Lights"): [look for look in LIGHTS if look in on_sale or career.owns(look)],
            _("Themes"): [look for look in THEMES if look in on_sale or career.owns(look)],
        }
        filled = (
            (tag("h2", title), tag("div.themes", map(self._tile, wares)))
            for title, wares in shelves.items()
            if wares
        )
        header = self.header(_("Shop"), coins(career.coins), self.to(campaign="map"))
        return tag("div.collection.shop", header, filled)

    def _tile(self, ware: Ware) -> Html:
        career, name, stock = self.career, ware_name(ware), ""
        if not (price := career.ware_price(ware)):
            if not is_power_up(ware):
                return self._owned_tile(ware)
            level_id = self.campaign.unlocking_level(ware)
            return self._locked_tile(ware, _win_text(career, level_id) if level_id else "")
        if is_power_up(ware):
            # Translators: How many of a power-up the player has.
            stock = _("You have: {n}").format(n=number(career.power_ups(ware)))
        return button(
            ".theme",
            action(self.open, ware),
            self._picture(ware),
            tag("strong", name),
            tag("small", stock) if stock else None,
            tag("span.price", coins(price), data_affordable=career.can_afford(price)),
            aria_label=", ".join(filter(None, (name, coins_text(price), stock))),
        )

    def dialog(self) -> Html | None:
        ware = next((ware for ware in WARES if ware == self.opened), None)
        if not ware or not (price := self.career.ware_price(ware)):
            return None
        about = lesson_text(ware) if is_power_up(ware) else _("Yours to keep, on every board.")
        shown = self._picture(ware), tag("p", about)
        buy = partial(self.purchase, lambda career: career.buy_ware(ware))
        # With the count in its key, a click that is sent again after a reload buys no second one.
        does = Action(f"buy:{ware}:{self.career.bought(ware)}", buy)
        # Translators: A button: pay coins for this.
        return self.price_question(ware_name(ware), shown, _("Buy"), price, does)


class CollectionScreen(_Showroom):
    name = "collection"

    def render(self) -> Html:
        career = self.career
        ways = collection(career, "themes", *career.themes)
        themes = (
            self._owned_tile(theme) if career.owns(theme) else self._locked_tile(theme, ways[theme])
            for theme in THEMES
            if theme in ways
        )
        return tag(
            "div.collection",
            self.header(_("Collection"), self.sound_button(), self.to(campaign="map")),
            self._profile(),
            # Translators: Sets of colours for the game.
            tag("h2", _("Themes")),
            tag("div.themes", themes),
            # Translators: Badges and titles that the player can earn.
            tag("h2", _("Honours")),
            tag("ul.honours", self._honours()),
        )

    def _profile(self) -> Html:
        """The avatar in its border, the title, and all that has been earned."""
        earned, rank, economy = self.career.earned, self.career.player_level, self.campaign.economy
        floor, ceiling = economy.xp_for(rank), economy.xp_for(rank + 1)
        border = earned.borders[-1] if earned.borders else None
        name = _("{name} avatar border").format(name=level_text(border)) if border else _("Avatar")
        avatar = tag("span.avatar", icon("hint"), role="img", aria_label=name, data_border=border)
        title = tag("strong", level_text(earned.titles[-1])) if earned.titles else None
        toward = _("XP toward the next player level")
        standing = (
            # Translators: The player's rank, which rises with experience points (XP).
            tag("p", _("Player level {n}").format(n=rank), title),
            tag("progress.meter", value=earned.xp - floor, max=ceiling - floor, aria_label=toward),
            tag("small", _("{xp} of {goal} XP").format(xp=number(earned.xp), goal=number(ceiling))),
        )
        stars = self.star_count(self.campaign.levels.values())
        wealth = tag("div.profile-wealth", stars, coins(self.career.coins))
        return tag("div.profile", avatar, tag("div.profile-level", standing), wealth)

    def _honours(self) -> Iterator[Html]:
        kinds = {
            "badges": ("medal", _("{name} badge")),
            "titles": ("crown", _("{name} title")),
            "borders": ("hint", _("{name} avatar border")),
        }
        for kind, (picture, name) in kinds.items():
            owned = getattr(self.career.earned, kind)
            for key, how in collection(self.career, kind, *owned).items():
                has = key in owned
                sign, word = ("saved", _("earned")) if has else ("lock", _("locked"))
                border = key if has and kind == "borders" else None
                yield tag(
                    "li",
                    tag("span.avatar", icon(picture), data_border=border),
                    tag("div", tag("strong", name.format(name=level_text(key))), tag("small", how)),
                    tag("span.met-mark", icon(sign), role="img", aria_label=word, data_met=has),
                    data_owned=has,
                )


def collection(career: Career, kind: str, *owned: str) -> dict[str, str]:
    """How to earn each theme or honour of a kind that rewards hold, and then those `owned`."""
    economy, ways = career.campaign.economy, dict[str, list[str]]()
    sources: list[tuple[str, Reward]] = []
    sources += ((_win_text(career, key), prize) for key, prize in economy.level_rewards.items())
    for pack in career.campaign.packs:
        # Translators: {pack} is the name of a pack of levels, such as Tutorial.
        text = _("Win every {pack} level").format(pack=level_text(pack.title))
        sources.append((text, economy.packs[pack.number].reward))
    for n, prize in economy.milestones.items():
        sources.append((ngettext("Earn {n} star", "Earn {n} stars", n).format(n=n), prize))
    for text, prize in sources:
        for key in dict.fromkeys(getattr(prize, kind)):
            ways.setdefault(key, []).append(text)
    # Translators: Said of a prize that can no longer be won, but that the player keeps.
    ways |= {key: [_("Won earlier")] for key in owned if key not in ways}
    return {key: " · ".join(texts) for key, texts in ways.items()}


def _win_text(career: Career, level_id: int) -> str:
    return _("Win level {n}").format(n=career.campaign.number_of[level_id])


@lru_cache(maxsize=32)
def _swatch(theme: str, lights: str) -> Html:
    """A sample of a look, drawn from the same outlines as the board."""
    palette = replace(PALETTES[theme], shape=lights)
    lamps = (
        tag("g", lamp_paths(value, 3, palette), transform=f"translate({column} {row})")
        for row, values in enumerate(_SAMPLE)
        for column, value in enumerate(values)
    )
    return tag("span.swatch", svg("", "-0.58 -0.58 2.16 2.16", lamps), **theme_attributes(theme))
