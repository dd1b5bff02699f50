"""What the campaign's screens share: the career, its coins, and the questions before spending."""

from collections.abc import Callable, Iterable
from functools import partial

from lightsout.campaign import Campaign, CampaignLevel, CampaignPack, Career, Refused
from lightsout.campaign.career import Lock
from lightsout.i18n import _, level_text, listed, number
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import dialog, figures, tally_text
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, tag
from lightsout.ui.screens.campaign.wording import coins_text, lock_lines, lock_text, refusal_text
from lightsout.ui.screens.screen import Screen
from lightsout.ui.state.session import Session


class CampaignScreen(Screen):
    depth = 2

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.link = {"campaign": self.name}
        self.campaign: Campaign = self.career.campaign  # a faulty file is refused here

    @property
    def career(self) -> Career:
        return self.session.career

    def resume(self) -> None:
        """Coins that the player has been shown are theirs, whatever the economy says later."""
        self.change(Career.settle)

    def change(self, deed: Callable[[Career], Career]) -> bool:
        """Save the changed career, or else tell the player why it was refused."""
        try:
            self.session.sync.record(deed(self.career).progress)
        except Refused as refused:
            self.session.toast(partial(refusal_text, refused))
            return False
        return True

    def purchase(self, deed: Callable[[Career], Career]) -> None:
        self.close()
        if self.change(deed):
            self.session.page.tell("sound", "split")

    def number_of(self, level: CampaignLevel) -> int:
        return self.campaign.number_of[level.id]

    def to_level(self, level: CampaignLevel) -> Action:
        return self.to(campaign=str(level.id), screen="details")

    def to_map(self, level: CampaignLevel) -> Action:
        return self.to(campaign="map", tab=str(self.campaign.pack_of[level.id].number))

    def level_after(self, level: CampaignLevel) -> CampaignLevel | None:
        """The next in order if that is open, or else the first that is unfinished."""
        career, following = self.career, self.campaign.following(level)
        return following if following and career.is_open(following) else career.next_level

    def star_count(self, levels: Iterable[CampaignLevel]) -> Html:
        won = list(map(self.career.stars, levels))
        stars, most = sum(won), MAX_STARS * len(won)
        face = icon("star"), f"{stars}/{most}"
        return tag("span.star-count", face, role="img", aria_label=tally_text(stars, most))

    def note(self, title: str, *body: Content) -> Html:
        """A card that only tells."""
        leave = self.close_button(data_focus=True)
        return dialog(".question", title, body, tag("div.dialog-buttons", leave))

    def price_question(
        self, title: str, buys: Content, answer: str, price: int, does: Action
    ) -> Html:
        """Ask before coins are spent, with what they buy and what would be left or is missing."""
        have = self.career.coins
        # Translators: Three headings over sums of coins. "Left after" is what would remain.
        sums, left = {_("Price"): coins(price), _("You have"): coins(have)}, _("Left after")
        if not self.career.can_afford(price):
            missing = tag("strong", refusal_text(Refused("too few coins", price - have)))
            return self.note(title, buys, figures(sums), tag("p", missing))
        shown = figures(sums | {left: coins(max(0, have - price))})
        does = Action(f"{does.key}:{price}", does.run)  # no answer counts for another price
        return self.question(title, (buys, shown), answer, does)

    def skip_button(self, level: CampaignLevel) -> Html | None:
        # Translators: A button: pay to pass a level without winning it.
        offer = self.priced_button(_("Skip"), self.campaign.economy.skip_price, "skip")
        return offer if self.career.offers_skip(level) else None

    def skip_question(self, level: CampaignLevel) -> Html | None:
        career, price, n = self.career, self.campaign.economy.skip_price, self.number_of(level)
        if not career.offers_skip(level):
            return None

        def skip() -> None:
            if self.change(lambda career: career.skip(level)):
                self.to_level(self.level_after(level) or level).run()
                self.session.toast(
                    lambda: _("Level {n} skipped. Come back for its stars.").format(n=n)
                )

        title, buys = _("Skip level {n}?").format(n=n), None
        if career.can_afford(price):
            no_stars = _("A skipped level earns no stars or rewards until you win it.")
            buys = tag("p", self._what_opens(career.skip(level)), " ", no_stars)
        return self.price_question(title, buys, _("Pay and skip"), price, action(skip))

    def buy_button(self, lock: Lock, wanted: CampaignLevel | CampaignPack) -> Html | None:
        """For the way toward `wanted` that is on sale: itself, or the pack that it is shut in."""
        # Translators: Buttons: pay coins to unlock a level, or a pack of levels.
        label = _("Open now") if lock.place is wanted else _("Open pack")
        return self.priced_button(label, lock.price, _purchase_name(lock)) if lock.price else None

    def buy_question(self, wanted: CampaignLevel | CampaignPack) -> Html | None:
        lock = self.career.lock(wanted)
        if not (lock and lock.price and self.opened == _purchase_name(lock)):
            return None
        place, buys = lock.place, []
        if self.career.can_afford(lock.price):
            buys.append(self._what_opens(bought := self.career.buy(place)))
            if isinstance(wanted, CampaignLevel) and (still := bought.lock(wanted)):
                stays = _("Level {n} stays locked.").format(n=self.number_of(wanted))
                buys += [stays, lock_text(still)]
        if isinstance(place, CampaignPack):
            title = _("Open the {pack} pack?").format(pack=level_text(place.title))
        else:
            title = _("Open level {n}?").format(n=self.number_of(place))
        buy = Action("open-place", partial(self.purchase, lambda career: career.buy(place)))
        said = tag("p", " ".join(buys))
        return self.price_question(title, said, _("Pay and open"), lock.price, buy)

    def _what_opens(self, after: Career) -> str:
        shut = (level for level in self.campaign.levels.values() if self.career.lock(level))
        opened = [str(self.number_of(level)) for level in shut if after.is_open(level)]
        if not opened:
            return _("This opens no new level yet.")
        if len(opened) == 1:
            return _("This opens level {n}.").format(n=opened[0])
        # Translators: {numbers} is a list, such as "11, 12".
        return _("This opens these levels: {numbers}.").format(numbers=listed(opened))

    def priced_button(self, label: str, price: int, question: str) -> Html:
        does, name = action(self.open, question), f"{label}, {coins_text(price)}"
        return button(".button.priced", does, label, coins(price), aria_label=name)


def _purchase_name(lock: Lock) -> str:
    """A question is named for what it sells, so it lapses rather than turn to something else."""
    place = lock.place
    return f"buy-pack-{place.number}" if isinstance(place, CampaignPack) else f"buy-{place.id}"


def coins(count: int) -> Html:
    return tag("span.coins", icon("coin"), number(count), role="img", aria_label=coins_text(count))


def prizes(texts: Iterable[str]) -> Html:
    return tag("ul.prizes", (tag("li", text) for text in texts), aria_label=_("Rewards"))


def lock_terms(lock: Lock) -> Html:
    heading, *ways = lock_lines(lock)
    return tag("div.lock-terms", tag("p", heading), tag("ul", (tag("li", way) for way in ways)))
