"""A player's way through the campaign: what is won, what is open, and what a move costs."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self, assert_never

from lightsout.campaign.belongings import Belongings
from lightsout.campaign.earnings import with_win
from lightsout.campaign.economy import Campaign, PowerUp, Reward
from lightsout.campaign.hints import Advice, advise
from lightsout.campaign.ledger import FAILURE_LANES, MAX_HINTED, Ledger, lane
from lightsout.campaign.level import CampaignLevel, CampaignPack, Unlock
from lightsout.campaign.moves import Bomb, HintBought, Move, Press, Undo
from lightsout.campaign.pieces import piece_shape
from lightsout.campaign.position import Position
from lightsout.campaign.run import Refusal, Refused, Run
from lightsout.fingerprints import checksum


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
class Career(Belongings):
    """Immutable: each action returns a new career, whose `progress` is the thing to save.

    `device` is any text that stays the same in one browser and differs between browsers.
    `guest` is a short name for a player with no account, who may yet join one.
    In a `sandbox` every level is open, and neither coins nor power-ups run out.
    An action that is not allowed raises Refused.
    """

    def stars(self, level: CampaignLevel) -> int:
        return min(3, self._ledger.number("stars", level.id))

    def best_score(self, level: CampaignLevel) -> int:
        return self._ledger.number("best", level.id)

    def failures(self, level: CampaignLevel) -> int:
        """Counted only as far as the offer of a free hint and a skip."""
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

    def on_offer(self, level: CampaignLevel, stars: int = 3) -> Reward:
        """What winning the level with `stars` would add now."""
        after = self._with(with_win(self._ledger, level.id, stars))
        return self.unowned(after.earned.without(self.earned))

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

    def teacher(self, level: CampaignLevel) -> CampaignLevel | None:
        """The level whose teaching line to show before `level`; None once that has been won.

        It is the level itself, unless the player has passed by the one that brought in its rules.
        """
        if level.teach or self.stars(level):
            return None if self.stars(level) else level
        levels = self.campaign.levels.values()
        new = level.mechanics.difference(*(v.mechanics for v in levels if self.stars(v)))
        return next((v for v in levels if v.teach and new & v.mechanics), None)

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
            career = career._counted(kind, amount=1)
        if isinstance(move, Undo) and (kind := _power_up_for(run.earlier[-1], run.standing[-1])):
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

    def buy_advice(self, run: Run) -> tuple[Self, Run, Advice]:
        """At `hint_price`. Where there is no hint, Refused says so and nothing is paid."""
        if not (advice := advise(run)):
            may_wait = run.level.sparks and not run.is_over
            raise Refused(Refusal("no press helps" if may_wait else "no win found"))
        career = self
        if not self.has_paid_for_hint(run):
            career = self._pay(self.hint_price(run))
            run = run.play(HintBought())
        if len(self._ledger.keys("hinted")) < MAX_HINTED:
            career = career._with(career._ledger.raised("hinted", _position_keys(run)[0], to=1))
        return career, run, advice

    def hint_price(self, run: Run) -> int:
        """A stuck player gets one free in each run. Hints stay, so each run goes further.

        Once the save can remember no more of them, all of a stuck player's hints are free.
        """
        is_full = len(self._ledger.keys("hinted")) >= MAX_HINTED
        is_gift = self.is_stuck(run.level) and (is_full or HintBought() not in run.moves)
        return 0 if is_gift or self.has_paid_for_hint(run) else self.campaign.economy.hint_price

    def has_paid_for_hint(self, run: Run) -> bool:
        """Whether this board with these pieces has had its hint, in this run or in any other."""
        return run.hint_paid or any(self._ledger.number("hinted", k) for k in _position_keys(run))

    def is_stuck(self, level: CampaignLevel) -> bool:
        enough = self.failures(level) >= self.campaign.economy.failures_to_skip
        return enough and not self.stars(level)

    def offers_skip(self, level: CampaignLevel) -> bool:
        return self.is_stuck(level) and not self.is_skipped(level) and self.is_open(level)

    def skip(self, level: CampaignLevel) -> Self:
        if not self.offers_skip(level):
            raise Refused(Refusal("no skip"))
        price = self._afford(self.campaign.economy.skip_price)
        return self._with(self._ledger.raised("skips", level.id, to=price))

    def _failed(self, level: CampaignLevel) -> Ledger:
        if self.is_passed(level) or self.failures(level) >= self.campaign.economy.failures_to_skip:
            return self._ledger
        return self._ledger.added("failures", level.id, lane(self.device, FAILURE_LANES), amount=1)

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
                pack = self.campaign.packs[unlock.value - 1]
                passed = sum(map(self.is_passed, pack.levels))
                return self.has_completed(pack) or passed >= (unlock.levels or len(pack.levels))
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
    return [checksum(repr((mark, *facts)))[:5] for mark in run.level.fingerprints]


def _power_up_for(at: Position, move: Move) -> PowerUp | None:
    if isinstance(move, Press):
        piece = at.tray[move.slot]
        return "rotation" if piece_shape(piece, move.turns) != piece_shape(piece) else None
    return "undo" if isinstance(move, Undo) else "bomb" if isinstance(move, Bomb) else None
