"""A player's way through the campaign: what they have, what is open, and what a move costs.

All of it is derived from the ledger of their wins and spending. Spending must add up across
devices, and a merge keeps only the larger of two numbers, so each device counts in a lane of its
own. There is a fixed number of lanes, which bounds the save however many browsers a player wears
out. Two devices that share a lane still count rightly, unless both spend between two syncs.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from lightsout.campaign.economy import (
    GOODS,
    LIGHTS,
    THEMES,
    Campaign,
    Goods,
    LightShape,
    Look,
    PowerUp,
    Reward,
    Theme,
    Ware,
    is_power_up,
)
from lightsout.campaign.hints import Advice, advise
from lightsout.campaign.ledger import PAID, Ledger, LedgerPath
from lightsout.campaign.level import CampaignLevel, CampaignPack, Unlock
from lightsout.campaign.moves import Bomb, HintBought, Move, Press, Undo, piece_shape
from lightsout.campaign.position import Position
from lightsout.campaign.run import Refused, Run
from lightsout.fingerprints import checksum
from lightsout.play.progress import Progress

SPENDING_LANES = 64
FEW_LANES = 4  # for failures, and for what is returned
MAX_HINTED = 220  # positions; all the coins of the shipped campaign buy 217 hints


class Turn(NamedTuple):
    """What one move leads to."""

    career: "Career"
    run: Run
    earned: Reward  # empty unless the move won something new


class Lock(NamedTuple):
    campaign: Campaign
    place: CampaignLevel | CampaignPack
    ways: tuple[Unlock, ...]  # any one opens it

    @property
    def price(self) -> int | None:
        return min((way.value for way in self.ways if way.type == "coinPurchase"), default=None)


@dataclass(frozen=True)
class Career:
    """Immutable: each action returns a new career, whose `progress` is the thing to save.

    `device` is any text that stays the same in one browser and differs between browsers.
    `guest` is a short name for a player with no account, who may yet join one.
    In a `sandbox` every level is open, and neither coins nor power-ups run out.
    An action that is not allowed raises Refused.
    """

    campaign: Campaign
    progress: Progress = field(default_factory=Progress)
    device: str = ""
    premium: bool = False
    sandbox: bool = False
    guest: str = ""

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self.progress).settled(self.campaign)

    def _raised(self, numbers: Mapping[LedgerPath, int]) -> Self:
        ledger = self._ledger.raised(numbers)
        return self if ledger is self._ledger else replace(self, progress=ledger.progress)

    def _counted(self, *table: str, amount: int, lanes: int = SPENDING_LANES) -> Self:
        """A guest has a lane of their own, so that joining an account is a merge like any other."""
        entry = *table, self.guest or lane(self.device, lanes)
        return self._raised({entry: self._ledger.number(*entry) + amount})

    def settle(self) -> Self:
        """Write into `progress` what has been earned, so that no later rebalance can lower it."""
        progress = self._ledger.progress
        return self if progress is self.progress else replace(self, progress=progress)

    def merge(self, other: Progress) -> Self:
        """Take in a guest's or an imported save, without ever being left with less.

        A level that both have won pays once, so the other may have spent what this one will never
        get. Their spending is charged as far as their wins cover it; the rest is returned.
        """
        theirs = Ledger(other).settled(self.campaign)
        joined = replace(self, progress=self._ledger.progress.merge(theirs.progress))
        for kind in GOODS:
            lost = self._balance(kind) - joined._balance(kind)
            joined = joined._counted("returned", kind, amount=lost, lanes=FEW_LANES)
        for table, look in (("theme", self.theme), ("lights", self.lights)):
            if self._ledger.number(table, look):  # a look that the player chose stays in use
                joined = joined.choose_theme(look)
        return joined

    # What has been won

    def stars(self, level: CampaignLevel) -> int:
        return self._ledger.stars(level.id)

    def best_score(self, level: CampaignLevel) -> int:
        return self._ledger.number("best", level.id)

    @cached_property
    def _passed(self) -> set[int]:
        ledger = self._ledger
        return {n for n in self.campaign.levels if ledger.stars(n) or ledger.number("skips", n)}

    def is_passed(self, level: CampaignLevel) -> bool:
        """Won or skipped: either opens the way on."""
        return level.id in self._passed

    def is_skipped(self, level: CampaignLevel) -> bool:
        return self.is_passed(level) and not self.stars(level)

    def pack_wins(self, pack: CampaignPack) -> int:
        return sum(bool(self.stars(level)) for level in pack.levels)

    def has_completed(self, pack: CampaignPack) -> bool:
        """Whether all its levels were once won, even if another has joined it since."""
        return self._ledger.number(PAID, "packs", pack.number) > 0

    @cached_property
    def total_stars(self) -> int:
        return sum(map(self._ledger.stars, self.campaign.levels))

    @property
    def player_level(self) -> int:
        return max(1, self._ledger.number(PAID, "level"))

    @cached_property
    def earned(self) -> Reward:
        """Everything won so far, before any spending."""
        return self._ledger.earnings(self.campaign)

    def with_win(self, level: CampaignLevel, stars: int, score: int = 0) -> Self:
        """Stars that have a receipt, in a save with a player level, are paid by today's terms."""
        won: dict[LedgerPath, int] = {("stars", level.id): stars, ("best", level.id): score}
        return self._raised(won | {(PAID, "stars", level.id): stars, (PAID, "level"): 1}).settle()

    def on_offer(self, level: CampaignLevel) -> Reward:
        """What winning the level with three stars would add now."""
        return self.unowned(self.with_win(level, 3).earned.without(self.earned))

    def unowned(self, reward: Reward) -> Reward:
        """A reward less the themes and honours that the player has already."""
        return reward.without(replace(self.earned, xp=0, coins=0, power_ups={}, themes=self.themes))

    # Coins, power-ups and looks

    def _balance(self, kind: Goods) -> int:
        """Of coins or of a power-up. It is negative for a debt."""
        tables = ("hints", "skips", "packs", "levels", "looks") if kind == "coins" else (kind,)
        spent = sum(map(self._ledger.sum, tables)) - self._ledger.sum("returned", kind)
        return self._ledger.sum(PAID, kind) + self.bought(kind) - max(0, spent)

    def bought(self, kind: Goods | Ware) -> int:
        """How many of a power-up have ever been bought."""
        return self._ledger.sum("bought", kind)

    @cached_property
    def coins(self) -> int:
        """Devices that each spent the same coins leave a debt, which later earnings pay off."""
        return max(0, self._balance("coins"))

    def can_afford(self, price: int) -> bool:
        return self.sandbox or price <= self.coins

    def _afford(self, price: int) -> int:
        if not self.can_afford(price):
            raise Refused("too few coins", price - self.coins)
        return price

    def _pay(self, price: int) -> Self:
        """For what can be bought again and again. The table is named for the first such thing."""
        return self._counted("hints", amount=self._afford(price))

    def has_unlocked(self, kind: PowerUp) -> bool:
        return self.sandbox or kind in self._ledger.table(PAID, "unlocks")

    def power_ups(self, kind: PowerUp) -> int:
        """How many can be used. Any that came early wait until their kind is unlocked."""
        return max(int(self.sandbox), self._balance(kind)) if self.has_unlocked(kind) else 0

    def owns(self, look: Look) -> bool:
        is_given = look in (THEMES[0], LIGHTS[0], *self._ledger.table(PAID, "themes"))
        return is_given or self._ledger.number("looks", look) > 0

    @property
    def themes(self) -> tuple[Theme, ...]:
        return tuple(filter(self.owns, THEMES))

    @cached_property
    def theme(self) -> Theme:
        return max(self.themes, key=lambda theme: self._ledger.number("theme", theme))

    @cached_property
    def lights(self) -> LightShape:
        return max(filter(self.owns, LIGHTS), key=lambda name: self._ledger.number("lights", name))

    def choose_theme(self, theme: Look) -> Self:
        """Use a theme, or a shape of lights. Choices are numbered, so the latest wins a merge."""
        if not self.owns(theme):
            raise Refused("theme not earned")
        table, in_use = ("theme", self.theme) if theme in THEMES else ("lights", self.lights)
        latest = self._ledger.number(table, in_use)
        return self if theme == in_use else self._raised({(table, theme): latest + 1})

    def ware_price(self, ware: Ware) -> int | None:
        """What the shop asks; None for a look that is owned, or a power-up that is not unlocked."""
        is_wanted = self.has_unlocked(ware) if is_power_up(ware) else not self.owns(ware)
        return self.campaign.economy.shop.get(ware) if is_wanted else None

    def buy_ware(self, ware: Ware) -> Self:
        """Buy one power-up, or buy a look and use it."""
        if (price := self.ware_price(ware)) is None:
            raise Refused("not for sale")
        if is_power_up(ware):
            return self._pay(price)._counted("bought", ware, amount=1)
        return self._raised({("looks", ware): self._afford(price)}).choose_theme(ware)

    # What is open

    def is_open(self, place: CampaignLevel | CampaignPack) -> bool:
        return not self.lock(place)

    def lock(self, place: CampaignLevel | CampaignPack) -> Lock | None:
        """What shuts a level or a pack, which for a level may be its pack's lock; None if open.

        Whatever has been played or paid for stays open, even if premium ends.
        """
        campaign = self.campaign
        levels = place.levels if isinstance(place, CampaignPack) else [place]
        if self.sandbox or any(map(self.is_passed, levels)):
            return None
        if isinstance(place, CampaignLevel) and (outer := self.lock(campaign.pack_of[place.id])):
            return outer
        terms = place if isinstance(place, CampaignLevel) else campaign.economy.packs[place.number]
        is_met = any(self._meets(way, place) for way in terms.unlock)
        return None if is_met else Lock(campaign, place, terms.unlock)

    def _meets(self, way: Unlock, place: CampaignLevel | CampaignPack) -> bool:
        if way.type == "coinPurchase":
            return self._ledger.number(*_receipt(place)) > 0
        if way.type == "packCompleted" and self.has_completed(self.campaign.packs[way.value - 1]):
            return True
        is_earned = self.campaign.is_earned(way, self._passed, self.total_stars, self.player_level)
        return self.premium if way.type == "premium" else is_earned

    def buy(self, place: CampaignLevel | CampaignPack) -> Self:
        if not (lock := self.lock(place)):
            raise Refused("open already")
        if lock.place is not place or not lock.price:
            raise Refused("shut", lock)
        return self._raised({_receipt(place): self._afford(lock.price)})

    @cached_property
    def next_level(self) -> CampaignLevel | None:
        """The first open level that is not passed, or else the first that was skipped."""
        unwon = (level for level in self.campaign.levels.values() if not self.stars(level))
        return next(filter(self.is_open, sorted(unwon, key=self.is_skipped)), None)

    def teacher(self, level: CampaignLevel) -> CampaignLevel | None:
        """The level whose teaching line to show before `level`; None once that has been won.

        It is the level itself, unless the player has passed by the one that brought in its rules.
        """
        if level.teach or self.stars(level):
            return None if self.stars(level) else level
        levels = self.campaign.levels.values()
        new = level.mechanics.difference(*(v.mechanics for v in levels if self.stars(v)))
        return next((v for v in levels if v.teach and new & v.mechanics), None)

    # Playing, and being stuck

    def start(self, level: CampaignLevel) -> Run:
        if lock := self.lock(level):
            raise Refused("shut", lock)
        return Run.start(level)

    def play(self, run: Run, move: Move) -> Turn:
        """Make a move, charge for its power-up, and record the end of the run if this is it.

        An Undo returns the power-up of the move that it takes back.
        The end is recorded on the very move that brings it, so replaying a saved run pays nothing.
        """
        after, career = run.play(move), self
        if kind := power_up_for(run.position, move):
            if not self.power_ups(kind):
                raise Refused("no power-up", kind)
            career = career._counted(kind, amount=1)
        if isinstance(move, Undo) and (kind := power_up_for(*run.standing[-1])):
            career = career._counted("returned", kind, amount=1, lanes=FEW_LANES)
        if after.won:
            career = career.with_win(run.level, after.stars, after.position.score)
            return Turn(career, after, career.earned.without(self.earned))
        return Turn(career._failed(run.level) if after.loss else career, after, Reward())

    def give_up(self, run: Run) -> Self:
        """Restarting after a move counts as a failure, so nobody has to play out a lost cause."""
        return self._failed(run.level) if run.position.moves_used and not run.is_over else self

    def _failed(self, level: CampaignLevel) -> Self:
        """Failures are counted only as far as the offer of a free hint and a skip."""
        entry = "failures", level.id, lane(self.device, FEW_LANES)
        counts = not (self.is_passed(level) or self.is_stuck(level))
        return self._raised({entry: self._ledger.number(*entry) + 1}) if counts else self

    def failures(self, level: CampaignLevel) -> int:
        return self._ledger.sum("failures", level.id)

    def is_stuck(self, level: CampaignLevel) -> bool:
        enough = self.failures(level) >= self.campaign.economy.failures_to_skip
        return enough and not self.stars(level)

    def offers_skip(self, level: CampaignLevel) -> bool:
        return self.is_stuck(level) and not self.is_skipped(level) and self.is_open(level)

    def skip(self, level: CampaignLevel) -> Self:
        if not self.offers_skip(level):
            raise Refused("no skip")
        return self._raised({("skips", level.id): self._afford(self.campaign.economy.skip_price)})

    def buy_advice(self, run: Run) -> tuple[Self, Run, Advice]:
        """At `hint_price`. Where there is no hint, Refused says so and nothing is paid."""
        if not (advice := advise(run)):
            may_wait = run.level.sparks and not run.is_over
            raise Refused("no press helps" if may_wait else "no win found")
        career = self
        if not self.has_paid_for_hint(run):
            career, run = self._pay(self.hint_price(run)), run.play(HintBought())
        if len(self._ledger.table("hinted")) < MAX_HINTED:
            career = career._raised({("hinted", position_keys(run)[0]): 1})
        return career, run, advice

    def hint_price(self, run: Run) -> int:
        """A stuck player gets one free in each run. Hints stay, so each run goes further.

        Once the save can remember no more of them, all of a stuck player's hints are free.
        """
        is_full = len(self._ledger.table("hinted")) >= MAX_HINTED
        is_gift = self.is_stuck(run.level) and (is_full or HintBought() not in run.moves)
        return 0 if is_gift or self.has_paid_for_hint(run) else self.campaign.economy.hint_price

    def has_paid_for_hint(self, run: Run) -> bool:
        """Whether this board with these pieces has had its hint, in this run or in any other."""
        return run.hint_paid or any(self._ledger.number("hinted", k) for k in position_keys(run))


def lane(device: str, lanes: int) -> int:
    return int(checksum(device), 16) % lanes


def _receipt(place: CampaignLevel | CampaignPack) -> LedgerPath:
    return ("packs", place.number) if isinstance(place, CampaignPack) else ("levels", place.id)


def position_keys(run: Run) -> list[str]:
    """Five characters, which two of a player's positions share about once in 5,000 hints.

    There is one for each of the level's fingerprints.
    """
    at = run.position
    facts = at.wave, at.cells, at.tray, at.held, at.next_piece
    return [checksum(repr((mark, *facts)))[:5] for mark in run.level.fingerprints]


def power_up_for(at: Position, move: Move) -> PowerUp | None:
    if isinstance(move, Press):
        piece = at.tray[move.slot]
        return "rotation" if piece_shape(piece, move.turns) != piece_shape(piece) else None
    return "undo" if isinstance(move, Undo) else "bomb" if isinstance(move, Bomb) else None
