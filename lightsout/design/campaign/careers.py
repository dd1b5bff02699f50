"""A simulated career: which level a player tries next, and what they spend on it.

`Career` keeps a save that merges, which makes it too slow for a slider. `_Standing` keeps the same
accounts in plain numbers, and a test replays its careers through `Career` to hold the two together.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple, TypeAlias, assert_never

from lightsout.campaign import Campaign, CampaignLevel, CampaignPack, Career, Refused, Reward, Run
from lightsout.campaign.economy import PowerUp, Ware, is_power_up
from lightsout.campaign.level import Unlock
from lightsout.design.campaign.finder import after_thought
from lightsout.design.campaign.players import MoveChooser, Player
from lightsout.play.sight import Weights

PATIENCE = 12  # failures at one level, after which a player will not try it again
FAILURES_BEFORE_SKIP = 5
HINTS_AN_ATTEMPT = 2  # more than in the attempt before, whose hints stay paid for
REPLAYS = 3  # of one level, at most
KIT: dict[PowerUp, int] = {"undo": 3, "rotation": 1, "bomb": 1}  # the most for one attempt

PowerUps: TypeAlias = tuple[PowerUp, ...]


class CareerStep(NamedTuple):
    """One attempt, and the standing after it."""

    level: int
    stars: int
    hints: int  # newly paid for
    followed: int  # hints, with those that were paid for before
    skipped: bool
    coins: int
    total_stars: int
    player_level: int
    packs_open: int
    left: int  # levels neither won nor skipped
    replay: bool  # of a level that was won before
    kit: PowerUps  # that the player was ready to use
    used: PowerUps
    bought: tuple[Ware, ...]  # power-ups before the attempt, and looks after it


class Opening(NamedTuple):
    """A level's start, played by hints alone."""

    run: Run
    paid: int  # hints that cost coins; one for a position that comes again is free


class Attempts:
    """A player's attempts, each played once and then remembered.

    How one goes depends on the economy only through the hints and power-ups that it begins with. So
    careers under any prices draw on the same attempts, and differ only where prices made them.
    """

    def __init__(self, campaign: Campaign, player: Player, seed: int, weights: Weights) -> None:
        self.player, self._campaign, self._seed, self._weights = player, campaign, seed, weights
        self._openings: dict[int, tuple[list[Opening], Iterator[Opening]]] = {}
        self._outcomes: dict[tuple[int, int, int, int, PowerUps], tuple[int, PowerUps]] = {}

    def opening(self, level: CampaignLevel, hints: int) -> Opening | None:
        """Where that many hints lead; None if the level ends, or runs out of hints, before."""
        known, further = self._openings.setdefault(level.id, ([], self._follow_hints(level)))
        known += islice(further, max(0, hints + 1 - len(known)))
        return known[hints] if hints < len(known) else None

    def outcome(
        self, career: int, level: CampaignLevel, tries: int, hints: int, kit: PowerUps
    ) -> tuple[int, PowerUps]:
        """The stars of `run`, or 0 if it is lost, and the power-ups that it uses."""
        if (key := (career, level.id, tries, hints, kit)) not in self._outcomes:
            run, left = self.run(career, level, tries, hints, kit)
            self._outcomes[key] = run.stars, tuple((Counter(kit) - left).elements())
        return self._outcomes[key]

    def run(
        self, career: int, level: CampaignLevel, tries: int, hints: int, kit: PowerUps
    ) -> tuple[Run, Counter[PowerUp]]:
        """An attempt after so many others, with the hints first; and what is left of the kit."""
        opening, player = self.opening(level, hints), self.player
        assert opening
        random = Random(f"{self._seed} {player.name} {career} {level.id} {tries}")
        chooser = MoveChooser(player, random, tries, self._weights)
        return chooser.play_out(opening.run, kit), chooser.kit

    def _follow_hints(self, level: CampaignLevel) -> Iterator[Opening]:
        buyer, run, paid = Career(self._campaign, sandbox=True), Run.start(level), 0
        yield Opening(run, paid)
        while not (run := after_thought(run, self.player.seconds)).is_over:
            is_free = buyer.has_paid_for_hint(run)
            try:
                buyer, run, advice = buyer.buy_advice(run)
            except Refused:
                if level.sparks:  # a survivor waits for the next lights
                    continue
                return
            run, paid = run.play_all(advice.moves), paid + (not is_free)
            yield Opening(run, paid)


class _Standing:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.economy = campaign, campaign.economy
        self.coins = self.xp = self.total_stars = 0
        self.stars: dict[int, int] = {}  # by the id of each level passed; 0 for one skipped
        self.wins = {pack.number: 0 for pack in campaign.packs}
        self.passes = dict(self.wins)
        self.open_packs: set[int] = set()
        self.stock = Counter[PowerUp]()
        self.unlocked: set[PowerUp] = set()
        self.looks: set[Ware] = set()
        self._open_packs()

    def pass_level(self, level: CampaignLevel, stars: int) -> None:
        """Win a level with more stars than before, or skip it with none."""
        economy, pack = self.economy, self.campaign.pack_of[level.id]
        self.passes[pack.number] += level.id not in self.stars
        before, self.stars[level.id] = self.stars.get(level.id, 0), stars
        self._earn(economy.pay(pack.number, stars).without(economy.pay(pack.number, before)))
        if stars and not before:
            self.wins[pack.number] += 1
            self._earn(economy.level_rewards.get(level.id))
            if self.wins[pack.number] == len(pack.levels):
                self._earn(economy.packs[pack.number].reward)
        for _star in range(before, stars):
            self.total_stars += 1
            self._earn(economy.milestones.get(self.total_stars))
        self._open_packs()

    @property
    def spare(self) -> int:
        """The coins, less the price of a skip if there are enough for one."""
        return self.coins - self.economy.skip_price * (self.coins >= self.economy.skip_price)

    def buy_power_ups(self, level: CampaignLevel) -> Iterator[Ware]:
        """One of each kind that has run out, and that the level has a use for."""
        for kind in KIT:
            is_wanted = kind in self.unlocked and (kind != "rotation" or level.has_tray)
            price = self.economy.shop.get(kind)
            if is_wanted and not self.stock[kind] and price and price <= self.spare:
                self.coins -= price
                self.stock[kind] += 1
                yield kind

    def buy_looks(self) -> Iterator[Ware]:
        """The cheapest first, while that leaves enough for a skip and one attempt's hints."""
        economy = self.economy
        kept = economy.skip_price + HINTS_AN_ATTEMPT * economy.hint_price
        for price, ware in sorted((price, ware) for ware, price in economy.shop.items()):
            if not is_power_up(ware) and ware not in self.looks and price <= self.coins - kept:
                self.coins -= price
                self.looks.add(ware)
                yield ware

    @property
    def kit(self) -> PowerUps:
        usable = (kind for kind in KIT if kind in self.unlocked)
        return tuple(kind for kind in usable for _ in range(min(KIT[kind], self.stock[kind])))

    def is_open(self, level: CampaignLevel) -> bool:
        in_open_pack = self.campaign.pack_of[level.id].number in self.open_packs
        return in_open_pack and any(map(self._meets, level.unlock))

    def buy(self, pack: CampaignPack) -> bool:
        ways = self.economy.packs[pack.number].unlock
        price = min((way.value for way in ways if way.type == "coinPurchase"), default=None)
        if pack.number in self.open_packs or price is None or price > self.coins:
            return False
        self.coins -= price
        self.open_packs.add(pack.number)
        return True

    def _earn(self, reward: Reward | None) -> None:
        if reward is not None:
            self.coins, self.xp = self.coins + reward.coins, self.xp + reward.xp
            self.stock.update(reward.power_ups)
            self.unlocked.update(reward.unlocks)
            self.looks.update(reward.themes)

    def _open_packs(self) -> None:
        for number in self.wins.keys() - self.open_packs:
            if any(map(self._meets, self.economy.packs[number].unlock)):
                self.open_packs.add(number)

    def _meets(self, unlock: Unlock) -> bool:
        match unlock.type:
            case "levelCompleted":
                return unlock.value in self.stars
            case "starsEarned":
                return self.total_stars >= unlock.value
            case "playerLevel":
                return self.economy.player_level(self.xp) >= unlock.value
            case "packCompleted":
                levels = self.campaign.packs[unlock.value - 1].levels
                return self.passes[unlock.value] >= (unlock.levels or len(levels))
            case "always" | "premium" | "coinPurchase":
                return unlock.type == "always"
        assert_never(unlock.type)


def career_steps(
    campaign: Campaign, attempts: Attempts, career: int, buys_hints: bool = True
) -> Iterator[CareerStep]:
    """Live the career with this number, as `simulation.careers` describes."""
    economy, standing = campaign.economy, _Standing(campaign)
    waiting = list(campaign.levels.values())
    tries, replays, followed = Counter[int](), Counter[int](), Counter[int]()
    before_skip = max(FAILURES_BEFORE_SKIP, economy.failures_to_skip)
    again: CampaignLevel | None = None  # just won, with stars to spare
    while waiting:
        level = again or next(filter(standing.is_open, waiting), None)
        if not level and any(map(standing.buy, campaign.packs)):
            continue
        is_broke = standing.coins < economy.skip_price
        if not level or (not again and is_broke and tries[level.id] >= before_skip):
            short = (n for n, stars in standing.stars.items() if 0 < stars < 3)
            level = next((campaign.levels[n] for n in short if replays[n] < REPLAYS), level)
        if not level:
            return
        best, hints, bought = standing.stars.get(level.id, 0), 0, list[Ware]()
        is_retry = tries[level.id] > 0 and not best
        if is_retry and buys_hints:
            gift = int(tries[level.id] >= economy.failures_to_skip)
            affordable = gift + standing.spare // economy.hint_price
            followed[level.id], hints = _more_hints(attempts, level, followed[level.id], affordable)
            hints = max(0, hints - gift)
            standing.coins -= hints * economy.hint_price
        if is_retry:
            bought += standing.buy_power_ups(level)
        kit = standing.kit if is_retry else ()
        stars, used = attempts.outcome(career, level, tries[level.id], followed[level.id], kit)
        standing.stock.subtract(used)
        tries[level.id] += 1
        replays[level.id] += best > 0
        wants_skip = not (stars or best) and tries[level.id] >= before_skip
        if skips := wants_skip and standing.coins >= economy.skip_price:
            standing.coins -= economy.skip_price
        if stars > best or skips:
            standing.pass_level(level, stars)
            bought += standing.buy_looks()
        if stars or skips or tries[level.id] >= PATIENCE:
            waiting = [other for other in waiting if other is not level]
        again = level if not best and 0 < stars < 3 else None
        yield CareerStep(
            level.id,
            stars,
            hints,
            followed[level.id],
            skips,
            standing.coins,
            standing.total_stars,
            economy.player_level(standing.xp),
            len(standing.open_packs),
            len(campaign.levels) - len(standing.stars),
            best > 0,
            kit,
            used,
            tuple(bought),
        )


def _more_hints(
    attempts: Attempts, level: CampaignLevel, followed: int, affordable: int
) -> tuple[int, int]:
    """How many hints the next attempt follows, and how many of those must be paid for now."""
    known = attempts.opening(level, followed)
    for count in range(followed + HINTS_AN_ATTEMPT, followed, -1):
        further = attempts.opening(level, count)
        if known and further and further.paid - known.paid <= affordable:
            return count, further.paid - known.paid
    return followed, 0
