"""Power-ups, shapes of lights and themes, for spare coins."""

from lightsout.campaign import POWER_UPS
from lightsout.campaign.economy import LIGHTS, THEMES, WARES, Look, PowerUp, Ware, is_power_up
from lightsout.i18n import _, number
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, header
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, tag
from lightsout.ui.screens.campaign.base import CampaignScreen
from lightsout.ui.screens.campaign.parts import coins, coins_text
from lightsout.ui.screens.campaign.swatch import locked_tile, owned_tile, swatch
from lightsout.ui.screens.campaign.wording import (
    lesson_text,
    ware_name,
)
from lightsout.ui.state.session import Session


class ShopScreen(CampaignScreen):
    """The dialog that asks before a purchase has the ware's name."""

    depth = 2

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.link = {"campaign": "shop"}
        _career = session.career  # a faulty file is refused here, not while drawing

    def use(self, look: Look) -> None:
        self.change(lambda career: career.choose_theme(look))

    def buy(self, ware: Ware) -> None:
        self.close()
        if self.change(lambda career: career.buy_ware(ware)):
            self.session.page.tell("sound", "split")

    def render(self) -> Html:
        career = self.career
        on_sale = career.campaign.economy.shop
        lights, themes = (
            [self._look(look) for look in looks if look in on_sale or career.owns(look)]
            for looks in (LIGHTS, THEMES)
        )
        power_ups = [self._power_up(kind) for kind in POWER_UPS if kind in on_sale]
        back = back_button(self.to(campaign="map"))
        return tag(
            "div.collection.shop",
            header(_("Shop"), back, coins(career.coins)),
            _shelf(_("Power-ups"), power_ups),
            # Translators: A heading over shapes that the board's lights can have.
            _shelf(_("Lights"), lights),
            _shelf(_("Themes"), themes),
        )

    def _power_up(self, kind: PowerUp) -> Html:
        career, name = self.career, ware_name(kind)
        if price := career.ware_price(kind):
            # Translators: How many of a power-up the player has.
            stock = _("You have: {n}").format(n=number(career.power_ups(kind)))
            return self._offer(kind, name, price, stock)
        level_id = career.campaign.unlocking_level(kind)
        how = _("Win level {n}").format(n=career.campaign.number_of[level_id]) if level_id else ""
        return locked_tile(action(self.open, kind), self._picture(kind), name, how)

    def _look(self, look: Look) -> Html:
        career, name = self.career, ware_name(look)
        if price := career.ware_price(look):
            return self._offer(look, name, price)
        in_use = look in (career.theme, career.lights)
        return owned_tile(action(self.use, look), self._picture(look), name, in_use=in_use)

    def _offer(self, ware: Ware, name: str, price: int, stock: str = "") -> Html:
        return button(
            ".theme",
            action(self.open, ware),
            self._picture(ware),
            tag("strong", name),
            tag("small", stock) if stock else None,
            tag("span.price", coins(price), data_affordable=self.career.can_afford(price)),
            aria_label=", ".join(filter(None, (name, coins_text(price), stock))),
        )

    def _picture(self, ware: Ware) -> Html:
        """A look is shown as it would be with the player's other choice."""
        if is_power_up(ware):
            return tag("span.swatch.power-up", icon(ware))
        career = self.career
        return swatch(ware, career.lights) if ware in THEMES else swatch(career.theme, ware)

    def dialog(self) -> Html | None:
        career = self.career
        ware = next((ware for ware in WARES if ware == self.opened), None)
        if not ware or not (price := career.ware_price(ware)):
            return None
        if is_power_up(ware):
            name, about, bought = ware_name(ware), lesson_text(ware), career.bought(ware)
        else:
            name, about, bought = ware_name(ware), _("Yours to keep, on every board."), 0
        shown = tag("div.showcase", self._picture(ware)), tag("p", about)
        # With the count in its key, a click that is sent again after a reload buys no second one.
        does = Action(f"buy:{ware}:{price}:{bought}", action(self.buy, ware).run)
        # Translators: A button: pay coins for this.
        return self.price_question(name, shown, _("Buy"), price, does)


def _shelf(title: str, wares: list[Html]) -> Content:
    return (tag("h2", title), tag("div.themes", wares)) if wares else None
