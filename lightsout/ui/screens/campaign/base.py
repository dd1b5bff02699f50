"""What the campaign's screens have in common: the career, and buying things with its coins."""

from collections.abc import Callable
from functools import partial

from lightsout.campaign import CampaignLevel, CampaignPack, Career, Refused
from lightsout.campaign.run import Refusal
from lightsout.i18n import _, level_text, listed
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import figures, question
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, tag
from lightsout.ui.screens.campaign.parts import coins, note, priced_button
from lightsout.ui.screens.campaign.wording import lock_text, refusal_text
from lightsout.ui.screens.screen import Screen


class CampaignScreen(Screen):
    @property
    def career(self) -> Career:
        return self.session.career

    def resume(self) -> None:
        """Coins that the player has been shown are theirs, whatever the economy says later."""
        self.session.sync.record(self.career.settle().progress)

    def change(self, deed: Callable[[Career], Career]) -> bool:
        """Save the changed career, or else tell the player why it was refused."""
        try:
            self.session.sync.record(deed(self.career).progress)
        except Refused as refused:
            self.session.toast(partial(refusal_text, refused.refusal))
            return False
        return True

    def number_of(self, level: CampaignLevel) -> int:
        return self.career.campaign.number_of[level.id]

    def open_level(self, level_id: int) -> None:
        self.go(campaign=str(level_id), screen="details")

    def level_after(self, level: CampaignLevel) -> CampaignLevel | None:
        """The next in order if that is open, or else the first that is unfinished."""
        career = self.career
        following = career.campaign.following(level)
        return following if following and career.is_open(following) else career.next_level

    def price_question(
        self, title: str, buys: Content, answer: str, price: int, does: Action
    ) -> Html:
        """Ask before coins are spent, with what they buy and what would be left or is missing."""
        have = self.career.coins
        if not self.career.can_afford(price):
            missing = tag("strong", refusal_text(Refusal("too few coins", price - have)))
            sums = {_("Price"): price, _("You have"): have}
            return note(title, (buys, _sums(sums), tag("p", missing)), action(self.close))
        # Translators: Three headings over sums of coins. "Left after" is what would remain.
        sums = {_("Price"): price, _("You have"): have, _("Left after"): max(0, have - price)}
        return question(
            title,
            buys,
            _sums(sums),
            answer=answer,
            does=Action(f"{does.key}:{price}", does.run),  # no answer counts for another price
            cancel=action(self.close),
        )

    def skip_button(self, level: CampaignLevel) -> Html | None:
        career = self.career
        if not career.offers_skip(level):
            return None
        price, does = career.campaign.economy.skip_price, action(self.open, "skip")
        # Translators: A button: pay to pass a level without winning it.
        return priced_button(_("Skip"), price, does)

    def skip_question(self, level: CampaignLevel) -> Html | None:
        if not self.career.offers_skip(level):
            return None
        price = self.career.campaign.economy.skip_price
        can_pay = self.career.can_afford(price)

        def skip() -> None:
            if self.change(lambda career: career.skip(level)):
                self.open_level((self.level_after(level) or level).id)
                n = self.number_of(level)
                self.session.toast(
                    lambda: _("Level {n} skipped. Come back for its stars.").format(n=n)
                )

        no_stars = _("A skipped level earns no stars or rewards until you win it.")
        return self.price_question(
            _("Skip level {n}?").format(n=self.number_of(level)),
            tag("p", self._what_opens(self.career.skip(level)), " ", no_stars) if can_pay else None,
            _("Pay and skip"),
            price,
            action(skip),
        )

    def buy_button(self, wanted: CampaignLevel | CampaignPack) -> Html | None:
        """For the way toward `wanted` that is on sale: itself, or the pack that it is shut in."""
        if not (lock := self.career.lock(wanted)) or not (price := lock.price):
            return None
        # Translators: Buttons: pay coins to unlock a level, or a pack of levels.
        label = _("Open now") if lock.place is wanted else _("Open pack")
        return priced_button(label, price, action(self.open, _purchase_name(lock.place)))

    def buy_question(self, wanted: CampaignLevel | CampaignPack) -> Html | None:
        place = lock.place if (lock := self.career.lock(wanted)) else wanted
        if self.opened != _purchase_name(place) or not (price := lock and lock.price):
            return None

        def buy() -> None:
            self.close()
            if self.change(lambda career: career.buy(place)):
                self.session.page.tell("sound", "split")

        bought = self.career.buy(place) if self.career.can_afford(price) else None
        buys = [self._what_opens(bought)] if bought else []
        if bought and isinstance(wanted, CampaignLevel) and (still := bought.lock(wanted)):
            stays = _("Level {n} stays locked.").format(n=self.number_of(wanted))
            buys += [stays, lock_text(still)]
        if isinstance(place, CampaignPack):
            title = _("Open the {pack} pack?").format(pack=level_text(place.title))
        else:
            title = _("Open level {n}?").format(n=self.number_of(place))
        return self.price_question(
            title, tag("p", " ".join(buys)), _("Pay and open"), price, action(buy)
        )

    def _what_opens(self, after: Career) -> str:
        before, levels = self.career, after.campaign.levels.values()
        opened = [
            str(self.number_of(v)) for v in levels if after.is_open(v) and not before.is_open(v)
        ]
        if not opened:
            return _("This opens no new level yet.")
        if len(opened) == 1:
            return _("This opens level {n}.").format(n=opened[0])
        # Translators: {numbers} is a list, such as "11, 12".
        return _("This opens these levels: {numbers}.").format(numbers=listed(opened))

    def map_button(self, level: CampaignLevel) -> Html:
        def open_map() -> None:
            self.go(campaign="map", tab=str(self.career.campaign.pack_of[level.id].number))

        # Translators: A button that leads to the campaign's overview of levels.
        label = _("Map")
        return button(".button", action(open_map), icon("map"), label, aria_keyshortcuts="Escape")


def _sums(sums: dict[str, int]) -> Html:
    return figures({name: coins(amount) for name, amount in sums.items()})


def _purchase_name(place: CampaignLevel | CampaignPack) -> str:
    """A question is named for what it sells, so it lapses rather than turn to something else."""
    return f"buy-pack-{place.number}" if isinstance(place, CampaignPack) else f"buy-{place.id}"
