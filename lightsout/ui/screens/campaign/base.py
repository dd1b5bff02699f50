"""What the campaign's screens have in common: the career, and buying things with its coins."""

from collections.abc import Callable

from lightsout.campaign import CampaignLevel, CampaignPack, Career, Refused
from lightsout.i18n import _
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Html, action, button
from lightsout.ui.screens.campaign.careers import career_of, keep, save_run, saved_run
from lightsout.ui.screens.campaign.parts import priced_button
from lightsout.ui.screens.screen import Screen


class CampaignScreen(Screen):
    @property
    def career(self) -> Career:
        return career_of(self.session)

    def change(self, deed: Callable[[Career], Career]) -> bool:
        """Save the changed career, or else tell the player why it was refused."""
        try:
            keep(self.session, deed(self.career))
        except Refused as refusal:
            self.session.toast(str(refusal))
            return False
        return True

    def open_level(self, number: int) -> None:
        self.session.go("campaign-details", self.career.campaign.levels[number])

    def level_after(self, level: CampaignLevel) -> CampaignLevel | None:
        """The next in order if that is open, or else the first that is unfinished."""
        career = self.career
        following = career.campaign.levels.get(level.id + 1)
        return following if following and career.is_open(following) else career.next_level

    def skip_button(self, level: CampaignLevel) -> Html | None:
        career = self.career
        if not career.offers_skip(level):
            return None

        def skip() -> None:
            if not self.change(lambda career: career.skip(level)):
                return
            if (run := saved_run(self.session)) and run.level == level:
                save_run(self.session, career.start(level))
            self.open_level((self.level_after(level) or level).id)
            self.session.toast(_("Level {n} skipped. Come back for its stars.").format(n=level.id))

        price = career.campaign.economy.skip_price
        return priced_button(_("Skip"), price, action(skip), enabled=career.can_afford(price))

    def buy_button(self, place: CampaignLevel | CampaignPack) -> Html | None:
        if (price := self.career.price(place)) is None:
            return None

        def buy() -> None:
            if self.change(lambda career: career.buy(place)):
                self.session.page.tell("sound", "split")

        return priced_button(_("Open now"), price, action(buy))

    def map_button(self, level: CampaignLevel) -> Html:
        def open_map() -> None:
            self.session.go("campaign", level)

        return button(
            ".button", action(open_map), icon("map"), _("Map"), aria_keyshortcuts="Escape"
        )
