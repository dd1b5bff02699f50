"""A player's coins, power-ups and looks. All are derived from their wins and spending."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from lightsout.campaign.earnings import PAID, earnings, settled
from lightsout.campaign.economy import (
    GOODS,
    LIGHTS,
    THEMES,
    Campaign,
    Goods,
    Lights,
    Look,
    PowerUp,
    Reward,
    Theme,
    Ware,
    is_power_up,
)
from lightsout.campaign.ledger import RETURN_LANES, SPENDING_LANES, Ledger, lane
from lightsout.campaign.level import CampaignPack
from lightsout.campaign.run import Refusal, Refused
from lightsout.play.progress import Progress


@dataclass(frozen=True)
class Belongings:
    """The part of a `Career` that earns, spends and shops."""

    campaign: Campaign
    progress: Progress = field(default_factory=Progress)
    device: str = ""
    premium: bool = False
    sandbox: bool = False
    guest: str = ""

    @cached_property
    def _ledger(self) -> Ledger:
        return settled(self.campaign, Ledger(self.progress))

    def _with(self, ledger: Ledger) -> Self:
        return self if ledger is self._ledger else replace(self, progress=ledger.progress)

    def settle(self) -> Self:
        """Write into `progress` what has been earned, so that no later rebalance can lower it."""
        progress = self._ledger.progress
        return self if progress is self.progress else replace(self, progress=progress)

    @cached_property
    def earned(self) -> Reward:
        """Everything won so far, before any spending."""
        return earnings(self.campaign, self._ledger)

    @cached_property
    def coins(self) -> int:
        """Devices that each spent the same coins leave a debt, which later earnings pay off."""
        return max(0, self._balance("coins"))

    def _balance(self, kind: Goods) -> int:
        """Of coins or of a power-up. It is negative for a debt."""
        tables = ("hints", "skips", "packs", "levels", "looks") if kind == "coins" else (kind,)
        spent = sum(map(self._ledger.sum, tables)) - self._ledger.sum("returned", kind)
        return self.earned.amount(kind) + self._ledger.sum("bought", kind) - max(0, spent)

    def _counted(self, *path: str, amount: int, lanes: int = SPENDING_LANES) -> Self:
        """A guest has a lane of their own, so that joining an account is a merge like any other."""
        own_lane = self.guest or lane(self.device, lanes)
        return self._with(self._ledger.added(*path, own_lane, amount=amount))

    def _returned(self, kind: Goods, amount: int) -> Self:
        return self._counted("returned", kind, amount=amount, lanes=RETURN_LANES)

    def merge(self, other: Progress) -> Self:
        """Take in a guest's or an imported save, without ever being left with less.

        A level that both have won pays once, so the other may have spent what this one will never
        get. Their spending is charged as far as their wins cover it; the rest is returned.
        """
        theirs = settled(self.campaign, Ledger(other))
        joined = replace(self, progress=self._ledger.progress.merge(theirs.progress))
        for kind in GOODS:
            joined = joined._returned(kind, self._balance(kind) - joined._balance(kind))
        for table, look in (("theme", self.theme), ("lights", self.lights)):
            if self._ledger.number(table, look):  # a look that the player chose stays in use
                joined = joined.choose_theme(look)
        return joined

    @property
    def player_level(self) -> int:
        return max(1, self._ledger.number(PAID, "level"))

    def has_completed(self, pack: CampaignPack) -> bool:
        """Whether all its levels were once won, even if another has joined it since."""
        return self._ledger.number(PAID, "packs", pack.number) > 0

    def can_afford(self, price: int) -> bool:
        return self.sandbox or price <= self.coins

    def unlocking_level(self, kind: PowerUp) -> int | None:
        """The id of the earliest level whose first win makes a power-up usable."""
        rewards = self.campaign.economy.level_rewards
        ids = (n for n in self.campaign.levels if n in rewards and kind in rewards[n].unlocks)
        return next(ids, None)

    def has_unlocked(self, kind: PowerUp) -> bool:
        return self.sandbox or kind in self.earned.unlocks

    def power_ups(self, kind: PowerUp) -> int:
        """How many can be used. Any that came early wait until their kind is unlocked."""
        return max(int(self.sandbox), self._balance(kind)) if self.has_unlocked(kind) else 0

    def owns(self, look: Look) -> bool:
        is_given = look in (THEMES[0], LIGHTS[0], *self.earned.themes)
        return is_given or self._ledger.number("looks", look) > 0

    def unowned(self, reward: Reward) -> Reward:
        """A reward less the themes and honours that the player has already."""
        return reward.without(replace(self.earned, xp=0, coins=0, power_ups={}, themes=self.themes))

    @property
    def themes(self) -> tuple[Theme, ...]:
        return tuple(filter(self.owns, THEMES))

    @cached_property
    def theme(self) -> Theme:
        return max(self.themes, key=lambda theme: self._ledger.number("theme", theme))

    @cached_property
    def lights(self) -> Lights:
        """The shape of the lights in use."""
        return max(filter(self.owns, LIGHTS), key=lambda name: self._ledger.number("lights", name))

    def choose_theme(self, theme: Look) -> Self:
        """Use a theme, or a shape of lights. Choices are numbered, so the latest wins a merge."""
        if not self.owns(theme):
            raise Refused(Refusal("theme not earned"))
        table, in_use = ("theme", self.theme) if theme in THEMES else ("lights", self.lights)
        if theme == in_use:
            return self
        latest = self._ledger.number(table, in_use)
        return self._with(self._ledger.raised(table, theme, to=latest + 1))

    def bought(self, kind: PowerUp) -> int:
        """How many of a power-up have ever been bought."""
        return self._ledger.sum("bought", kind)

    def ware_price(self, ware: Ware) -> int | None:
        """What the shop asks; None for a look that is owned, or a power-up that is not unlocked."""
        is_wanted = self.has_unlocked(ware) if is_power_up(ware) else not self.owns(ware)
        return self.campaign.economy.shop.get(ware) if is_wanted else None

    def buy_ware(self, ware: Ware) -> Self:
        """Buy one power-up, or buy a look and use it."""
        if (price := self.ware_price(ware)) is None:
            raise Refused(Refusal("not for sale"))
        if is_power_up(ware):
            return self._pay(price)._counted("bought", ware, amount=1)
        owner = self._with(self._ledger.raised("looks", ware, to=self._afford(price)))
        return owner.choose_theme(ware)

    def _pay(self, price: int) -> Self:
        """For what can be bought again and again. The table is named for the first such thing."""
        return self._counted("hints", amount=self._afford(price))

    def _afford(self, price: int) -> int:
        if not self.can_afford(price):
            raise Refused(Refusal("too few coins", price - self.coins))
        return price
