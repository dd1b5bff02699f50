"""A player's standing in the campaign. All that is owned is derived from wins and spending."""

import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, assert_never

from lightsout.campaign.earnings import earnings, settled, with_win
from lightsout.campaign.economy import (
    GOODS,
    LIGHTS,
    POWER_UPS,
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
from lightsout.campaign.hints import Advice, advise
from lightsout.campaign.ledger import (
    FAILURE_LANES,
    MAX_HINTED,
    RETURN_LANES,
    SPENDING_LANES,
    Ledger,
    lane,
)
from lightsout.campaign.level import CampaignLevel, CampaignPack, Unlock
from lightsout.campaign.moves import Bomb, HintBought, Move, Press, Undo
from lightsout.campaign.pieces import piece_shape
from lightsout.campaign.position import Position
from lightsout.campaign.run import Refusal, Refused, Run
from lightsout.moves import successor
from lightsout.play.progress import Progress


class Turn(NamedTuple):
    """What one move leads to."""

    career: "Career"
    run: Run
    earned: Reward  # empty unless the move won something new


class Lock(NamedTuple):
    campaign: Campaign
    place: CampaignLevel | CampaignPack
    ways: tuple[Unlock, ...]  # any one opens it


@dataclass(frozen=True)
class Career:
    """Immutable: each action returns a new career, whose `progress` is the thing to save.

    `device` is any text that stays the same in one browser and differs between browsers.
    In a `sandbox` every level is open, and neither coins nor power-ups run out.
    An action that is not allowed raises Refused.
    """

    campaign: Campaign
    progress: Progress = field(default_factory=Progress)
    device: str = ""
    premium: bool = False
    sandbox: bool = False

    @cached_property
    def _ledger(self) -> Ledger:
        return settled(self.campaign, Ledger(self.progress))

    def _with(self, ledger: Ledger) -> Self:
        return self if ledger is self._ledger else replace(self, progress=ledger.progress)

    def settle(self) -> Self:
        """Write into `progress` what has been earned, so that no later rebalance can lower it."""
        progress = self._ledger.progress
        return self if progress is self.progress else replace(self, progress=progress)

    def stars(self, level: CampaignLevel) -> int:
        return min(3, self._ledger.number("stars", level.id))

    def best_score(self, level: CampaignLevel) -> int:
        return self._ledger.number("best", level.id)

    def failures(self, level: CampaignLevel) -> int:
        """Counted only as far as the offer of a skip."""
        return min(self._ledger.sum("failures", level.id), self.campaign.economy.failures_to_skip)

    def is_skipped(self, level: CampaignLevel) -> bool:
        return not self.stars(level) and self._ledger.number("skips", level.id) > 0

    def is_passed(self, level: CampaignLevel) -> bool:
        """Won or skipped: either opens the way on."""
        return bool(self.stars(level)) or self.is_skipped(level)

    def pack_stars(self, pack: CampaignPack) -> int:
        return sum(map(self.stars, pack.levels))

    def pack_wins(self, pack: CampaignPack) -> int:
        return sum(bool(self.stars(level)) for level in pack.levels)

    @cached_property
    def total_stars(self) -> int:
        return sum(map(self.pack_stars, self.campaign.packs))

    @cached_property
    def earned(self) -> Reward:
        """Everything won so far, before any spending."""
        return earnings(self.campaign, self._ledger)

    def on_offer(self, level: CampaignLevel, stars: int = 3) -> Reward:
        """What winning the level with `stars` would add now."""
        after = self._with(with_win(self._ledger, level.id, stars))
        return after.earned.without(self.earned)

    @cached_property
    def coins(self) -> int:
        """Devices that each spent the same coins leave a debt, which later earnings pay off."""
        return max(0, self._balance("coins"))

    def _balance(self, kind: Goods) -> int:
        """Of coins or of a power-up. It is negative for a debt."""
        tables = ("hints", "skips", "packs", "levels", "looks") if kind == "coins" else (kind,)
        spent = sum(map(self._ledger.sum, tables)) - self._ledger.sum("returned", kind)
        return self.earned.amount(kind) + self._ledger.sum("bought", kind) - max(0, spent)

    def _spent(self, table: str, amount: int) -> Self:
        return self._with(
            self._ledger.added(table, lane(self.device, SPENDING_LANES), amount=amount)
        )

    def _stocked(self, kind: PowerUp, count: int) -> Self:
        path = "bought", kind, lane(self.device, SPENDING_LANES)
        return self._with(self._ledger.added(*path, amount=count))

    def _returned(self, kind: Goods, amount: int) -> Self:
        path = "returned", kind, lane(self.device, RETURN_LANES)
        return self._with(self._ledger.added(*path, amount=amount))

    def welcome(self, guest: Progress) -> Self:
        """Take in what a guest won and bought, without ever being left with less.

        A level that both have won pays once, so the guest may have spent what the account will
        never get. Their spending is charged as far as their wins cover it; the rest is returned.
        """
        theirs = settled(self.campaign, Ledger(guest))
        # The guest counted in this browser's lane too, and a merge would keep only one count.
        rest = theirs.without("hints", *POWER_UPS, "bought", "returned").progress
        joined = replace(self, progress=self._ledger.progress.merge(rest))
        for power_up in POWER_UPS:
            joined = joined._stocked(power_up, theirs.sum("bought", power_up))
        for kind in GOODS:
            table = "hints" if kind == "coins" else kind
            joined = joined._spent(table, theirs.sum(table))
            joined = joined._returned(kind, theirs.sum("returned", kind))
        return self.merge(joined.progress)

    def merge(self, other: Progress) -> Self:
        """Take in another save, and return whatever its spending would take from this one."""
        theirs = settled(self.campaign, Ledger(other))
        joined = replace(self, progress=self._ledger.progress.merge(theirs.progress))
        for kind in GOODS:
            joined = joined._returned(kind, self._balance(kind) - joined._balance(kind))
        return joined

    @property
    def player_level(self) -> int:
        return self.campaign.economy.player_level(self.earned.xp)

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
            return self._spent("hints", self._afford(price))._stocked(ware, 1)
        owner = self._with(self._ledger.raised("looks", ware, to=self._afford(price)))
        return owner.choose_theme(ware)

    def is_open(self, place: CampaignLevel | CampaignPack) -> bool:
        """Whatever has been played or paid for stays open, even if premium ends."""
        levels = place.levels if isinstance(place, CampaignPack) else (place,)
        if self.sandbox or any(map(self.is_passed, levels)):
            return True
        if isinstance(place, CampaignLevel) and not self.is_open(self.campaign.pack_of[place.id]):
            return False
        return any(self._meets(unlock, place) for unlock in self._unlocks(place))

    def lock(self, place: CampaignLevel | CampaignPack) -> Lock | None:
        """What shuts a level or a pack, which for a level may be its pack's lock; None if open."""
        if self.is_open(place):
            return None
        outer = isinstance(place, CampaignLevel) and self.lock(self.campaign.pack_of[place.id])
        return outer or Lock(self.campaign, place, self._unlocks(place))

    def lock_reason(self, place: CampaignLevel | CampaignPack) -> str | None:
        """`lock` as a sentence."""
        return str(Refusal("shut", lock)) if (lock := self.lock(place)) else None

    def price(self, place: CampaignLevel | CampaignPack) -> int | None:
        """What `buy` would cost; None if the place is open or cannot be bought now."""
        lock = self.lock(place)
        ways = lock.ways if lock and lock.place is place else ()
        return min((way.value for way in ways if way.type == "coinPurchase"), default=None)

    def buy(self, place: CampaignLevel | CampaignPack) -> Self:
        if (price := self.price(place)) is None:
            lock = self.lock(place)
            raise Refused(Refusal("shut", lock) if lock else Refusal("open already"))
        return self._with(self._ledger.raised(*_receipt(place), to=self._afford(price)))

    @cached_property
    def next_level(self) -> CampaignLevel | None:
        """The first open level that is not passed, or else the first that was skipped."""
        waiting = [
            v for v in self.campaign.levels.values() if not self.stars(v) and self.is_open(v)
        ]
        return min(waiting, key=self.is_skipped, default=None)

    def start(self, level: CampaignLevel) -> Run:
        if lock := self.lock(level):
            raise Refused(Refusal("shut", lock))
        return Run.start(level)

    def play(self, run: Run, move: Move) -> Turn:
        """Make a move, charge for its power-up, and record the end of the run if this is it.

        An Undo returns the power-up of the move that it takes back.
        The end is recorded on the very move that brings it, so replaying a saved run pays nothing.
        """
        after, career, level = run.play(move), self, run.level
        if kind := _power_up_for(run.position, move):
            if not self.power_ups(kind):
                raise Refused(Refusal("no power-up", kind))
            career = career._spent(kind, 1)
        if isinstance(move, Undo) and (kind := _power_up_for(run.earlier[-1], _to_undo(run))):
            career = career._returned(kind, 1)
        if after.won:
            ledger = with_win(career._ledger, level.id, after.stars)
            career = career._with(ledger.raised("best", level.id, to=after.position.score)).settle()
        elif after.loss:
            career = career._with(career._failed(level))
        return Turn(
            career, after, Reward() if career is self else career.earned.without(self.earned)
        )

    def give_up(self, run: Run) -> Self:
        """Restarting after a move counts as a failure, so nobody has to play out a lost cause."""
        counts = run.position.moves_used and not run.is_over
        return self._with(self._failed(run.level)) if counts else self

    def buy_hint(self, run: Run) -> tuple[Self, Run, Any]:
        """`buy_advice`, with the advice put into words as a `Hint`."""
        career, run, advice = self.buy_advice(run)
        return career, run, successor("campaign.views").as_hint(run, advice)

    def buy_advice(self, run: Run) -> tuple[Self, Run, Advice]:
        """Free if there is no hint (Refused says so), or if this position's is paid for."""
        if not (advice := advise(run)):
            may_wait = run.level.sparks and not run.is_over
            raise Refused(Refusal("no press helps" if may_wait else "no win found"))
        career = self
        if not self.has_paid_for_hint(run):
            career = self._spent("hints", self._afford(self.campaign.economy.hint_price))
            run = run.play(HintBought())
        if self._ledger.count("hinted") < MAX_HINTED:
            career = career._with(career._ledger.raised("hinted", _position_keys(run)[0], to=1))
        return career, run, advice

    def has_paid_for_hint(self, run: Run) -> bool:
        """Whether this board with these pieces has had its hint, in this run or in any other."""
        return run.hint_paid or any(self._ledger.number("hinted", k) for k in _position_keys(run))

    def offers_skip(self, level: CampaignLevel) -> bool:
        enough = self.failures(level) >= self.campaign.economy.failures_to_skip
        return enough and not self.is_passed(level) and self.is_open(level)

    def skip(self, level: CampaignLevel) -> Self:
        if not self.offers_skip(level):
            raise Refused(Refusal("no skip"))
        price = self._afford(self.campaign.economy.skip_price)
        return self._with(self._ledger.raised("skips", level.id, to=price))

    def _failed(self, level: CampaignLevel) -> Ledger:
        if self.is_passed(level) or self.failures(level) >= self.campaign.economy.failures_to_skip:
            return self._ledger
        return self._ledger.added("failures", level.id, lane(self.device, FAILURE_LANES), amount=1)

    def _afford(self, price: int) -> int:
        if not self.can_afford(price):
            raise Refused(Refusal("too few coins", price - self.coins))
        return price

    def _unlocks(self, place: CampaignLevel | CampaignPack) -> tuple[Unlock, ...]:
        terms = (
            place if isinstance(place, CampaignLevel) else self.campaign.economy.packs[place.number]
        )
        return terms.unlock

    def _meets(self, unlock: Unlock, place: CampaignLevel | CampaignPack) -> bool:
        match unlock.type:
            case "always":
                return True
            case "levelCompleted":
                return self.is_passed(self.campaign.levels[unlock.value])
            case "starsEarned":
                return self.total_stars >= unlock.value
            case "playerLevel":
                return self.player_level >= unlock.value
            case "packCompleted":
                levels = self.campaign.packs[unlock.value - 1].levels
                return sum(map(self.is_passed, levels)) >= (unlock.levels or len(levels))
            case "premium":
                return self.premium
            case "coinPurchase":
                return self._ledger.number(*_receipt(place)) > 0
        assert_never(unlock.type)


def _receipt(place: CampaignLevel | CampaignPack) -> tuple[str, int]:
    return ("packs", place.number) if isinstance(place, CampaignPack) else ("levels", place.id)


def _position_keys(run: Run) -> list[str]:
    """Five characters, which two of a player's positions share about once in 5,000 hints.

    There is one for each of the level's fingerprints.
    """
    at = run.position
    facts = at.wave, at.cells, at.tray, at.held, run.next_piece
    texts = (repr((mark, *facts)) for mark in run.level.fingerprints)
    return [f"{zlib.crc32(text.encode()):08x}"[:5] for text in texts]


def _to_undo(run: Run) -> Move:
    """The last press or bomb that stands."""
    standing: list[Move] = []
    for move in run.moves:
        if isinstance(move, Press | Bomb):
            standing.append(move)
        elif isinstance(move, Undo):
            standing.pop()
    return standing[-1]


def _power_up_for(at: Position, move: Move) -> PowerUp | None:
    if isinstance(move, Press):
        piece = at.tray[move.slot]
        return "rotation" if piece_shape(piece, move.turns) != piece_shape(piece) else None
    return "undo" if isinstance(move, Undo) else "bomb" if isinstance(move, Bomb) else None
