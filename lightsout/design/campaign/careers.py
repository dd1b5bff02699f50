"""A simulated career: which level a player tries next, and what they spend on it.

`Career` keeps a save that merges, which makes it too slow for a slider. `Standing` keeps the same
accounts in plain numbers, and a test replays its careers through `Career` to hold the two together.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import cycle, islice
from random import Random
from time import monotonic
from typing import NamedTuple, TypeAlias

from lightsout.campaign import Campaign, CampaignLevel, CampaignPack, Career, Refused, Run
from lightsout.campaign.career import Lock
from lightsout.campaign.economy import POWER_UPS, Economy, PowerUp, Ware
from lightsout.campaign.level import Unlock
from lightsout.design.campaign.players import PLAYERS, MoveChooser, PacedPlayer, after_thought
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


Life: TypeAlias = list[CareerStep]  # one career
Lives: TypeAlias = dict[str, tuple[list[Life], list[Life]]]  # by player: before, and after
_Opening: TypeAlias = tuple[Run, int]  # a run by hints alone, and how many of them cost coins


class AttemptBook:
    """A player's attempts, each played once and then remembered.

    How one goes depends on the economy only through the hints and power-ups that it begins with. So
    careers under any prices draw on the same attempts, and differ only where prices made them.
    """

    def __init__(
        self, campaign: Campaign, player: PacedPlayer, seed: int, weights: Weights
    ) -> None:
        self.player, self._campaign, self._seed, self._weights = player, campaign, seed, weights
        self._openings: dict[int, tuple[list[_Opening], Iterator[_Opening]]] = {}
        self.outcome = cache(self._outcome)

    def _outcome(
        self, career: int, level_id: int, tries: int, hints: int, kit: PowerUps
    ) -> tuple[int, PowerUps]:
        """The stars of `run`, or 0 if it is lost, and the power-ups that it uses."""
        run, left = self.run(career, level_id, tries, hints, kit)
        return run.stars, tuple((Counter(kit) - left).elements())

    def run(
        self, career: int, level_id: int, tries: int, hints: int, kit: PowerUps
    ) -> tuple[Run, Counter[PowerUp]]:
        """An attempt after so many others, with the hints first; and what is left of the kit."""
        random = Random(f"{self._seed} {self.player.name} {career} {level_id} {tries}")
        chooser = MoveChooser(self.player, random, self._weights, tries)
        return chooser.play_out(self._opened(level_id, hints)[hints][0], kit), chooser.kit

    def more_hints(self, level_id: int, followed: int, affordable: int) -> tuple[int, int]:
        """How many hints the next attempt follows, and how many of those must be paid for now."""
        paid = [paid for _run, paid in self._opened(level_id, followed + HINTS_AN_ATTEMPT)]
        most = max(n for n in range(len(paid)) if paid[n] - paid[followed] <= affordable)
        return most, paid[most] - paid[followed]

    def _opened(self, level_id: int, hints: int) -> list[_Opening]:
        """Where 0 to so many hints lead, unless the level ends or runs out of hints before."""
        known, further = self._openings.setdefault(level_id, ([], self._follow_hints(level_id)))
        known += islice(further, max(0, hints + 1 - len(known)))
        return known[: hints + 1]

    def _follow_hints(self, level_id: int) -> Iterator[_Opening]:
        buyer, paid = Career(self._campaign, sandbox=True), 0
        yield (run := Run.start(self._campaign.levels[level_id])), paid
        while not (run := after_thought(run, self.player.seconds)).is_over:
            is_free = buyer.has_paid_for_hint(run)
            try:
                buyer, run, advice = buyer.buy_advice(run)
            except Refused:
                if run.level.sparks:  # a survivor waits for the next lights
                    continue
                return
            run, paid = run.play_all(advice.moves), paid + (not is_free)
            yield run, paid


class Standing:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.economy = campaign, campaign.economy
        self.coins = self.xp = self.total_stars = 0
        self.rank = self.economy.player_level(0)
        self.stars: dict[int, int] = {}  # by the id of each level passed; 0 for one skipped
        self.open_packs: set[int] = set()
        self.stock = Counter[PowerUp]()
        self.owned: set[Ware] = set()  # the looks, and the kinds of power-up that are unlocked
        self._open_packs()

    def pass_level(self, level: CampaignLevel, stars: int) -> None:
        """Win a level with more stars than before, or skip it with none."""
        economy, pack = self.economy, self.campaign.pack_of[level.id].number
        before, self.stars[level.id] = self.stars.get(level.id, 0), stars
        reached = range(self.total_stars + 1, self.total_stars + 1 + stars - before)
        rewards = [economy.pay(pack, stars, level.id).without(economy.pay(pack, before, level.id))]
        rewards += [economy.milestones[total] for total in reached if total in economy.milestones]
        if not before and all(map(self.stars.get, self.campaign.level_ids[pack])):
            rewards.append(economy.packs[pack].reward)
        for reward in rewards:
            self.coins, self.xp = self.coins + reward.coins, self.xp + reward.xp
            self.stock.update(reward.power_ups)
            self.owned.update(reward.unlocks, reward.themes)
        self.total_stars += len(reached)
        self.rank = economy.player_level(self.xp)
        self._open_packs()

    @property
    def spare(self) -> int:
        """The coins, less the price of a skip if there are enough for one."""
        return self.coins - self.economy.skip_price * (self.coins >= self.economy.skip_price)

    def buy_power_ups(self, level: CampaignLevel) -> Iterator[Ware]:
        """One of each kind that has run out, and that the level has a use for."""
        for kind in KIT:
            is_wanted = kind in self.owned and (kind != "rotation" or level.has_tray)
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
            if ware not in POWER_UPS and ware not in self.owned and price <= self.coins - kept:
                self.coins -= price
                self.owned.add(ware)
                yield ware

    @property
    def kit(self) -> PowerUps:
        usable = (kind for kind in KIT if kind in self.owned)
        return tuple(kind for kind in usable for _ in range(min(KIT[kind], self.stock[kind])))

    @property
    def figures(self) -> tuple[int, int, int, int, int]:
        """From `coins` to `left`, as a CareerStep has them."""
        left = len(self.campaign.levels) - len(self.stars)
        return self.coins, self.total_stars, self.rank, len(self.open_packs), left

    def is_open(self, level: CampaignLevel) -> bool:
        in_open_pack = self.campaign.pack_of[level.id].number in self.open_packs
        return in_open_pack and any(map(self._meets, level.unlock))

    def buy(self, pack: CampaignPack) -> bool:
        price = Lock(self.campaign, pack, self.economy.packs[pack.number].unlock).price
        if pack.number in self.open_packs or price is None or price > self.coins:
            return False
        self.coins -= price
        self.open_packs.add(pack.number)
        return True

    def _open_packs(self) -> None:
        for number in self.campaign.level_ids.keys() - self.open_packs:
            if any(map(self._meets, self.economy.packs[number].unlock)):
                self.open_packs.add(number)

    def _meets(self, unlock: Unlock) -> bool:
        return self.campaign.is_earned(unlock, self.stars.keys(), self.total_stars, self.rank)


def career_steps(
    campaign: Campaign, attempts: AttemptBook, career: int, buys_hints: bool = True
) -> Iterator[CareerStep]:
    """Live the career with this number, as `simulation.careers` describes."""
    economy, standing = campaign.economy, Standing(campaign)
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
        key, best = level.id, standing.stars.get(level.id, 0)
        hints, bought, is_retry = 0, list[Ware](), tries[key] > 0 and not best
        if is_retry and buys_hints:
            gift = int(tries[key] >= economy.failures_to_skip)
            affordable = gift + standing.spare // economy.hint_price
            followed[key], hints = attempts.more_hints(key, followed[key], affordable)
            hints = max(0, hints - gift)
            standing.coins -= hints * economy.hint_price
        if is_retry:
            bought += standing.buy_power_ups(level)
        kit = standing.kit if is_retry else ()
        stars, used = attempts.outcome(career, key, tries[key], followed[key], kit)
        standing.stock.subtract(used)
        tries[key] += 1
        replays[key] += best > 0
        wants_skip = not (stars or best) and tries[key] >= before_skip
        if skips := wants_skip and standing.coins >= economy.skip_price:
            standing.coins -= economy.skip_price
        if stars > best or skips:
            standing.pass_level(level, stars)
            bought += standing.buy_looks()
        if stars or skips or tries[key] >= PATIENCE:
            waiting = [other for other in waiting if other is not level]
        again = level if not best and 0 < stars < 3 else None
        attempt = key, stars, hints, followed[key], skips
        yield CareerStep(*attempt, *standing.figures, best > 0, kit, used, tuple(bought))


class _Side:
    """The careers under one economy. Each `next(turns)` makes one more attempt."""

    def __init__(self, campaign: Campaign, buys_hints: bool, books: list[AttemptBook]) -> None:
        self.terms = campaign.economy, buys_hints
        self.lives: list[Life] = []  # the players take turns at whole careers
        self.turns = self._live(campaign, buys_hints, books)

    def _live(self, campaign: Campaign, hints: bool, books: list[AttemptBook]) -> Iterator[None]:
        for number, book in enumerate(cycle(books)):
            life = []
            for step in career_steps(campaign, book, number // len(books), hints):
                life.append(step)
                yield
            self.lives.append(life)
            yield


class Comparison:
    """`count` careers of each player under two economies. Career n has the same luck in both."""

    def __init__(self, campaign: Campaign, weights: Weights, count: int) -> None:
        self.count, self.packs, self.weights = count, campaign.packs, weights
        self._books = [AttemptBook(campaign, player, 0, weights) for player in PLAYERS]
        self._before = self._after = _Side(campaign, True, self._books)

    def compare(self, before: Economy, after: Economy, buys_hints: bool = True) -> None:
        """Start on two economies. Careers that are known already are kept."""
        sides = [self._before, self._after]
        for economy in (before, after):
            fresh = _Side(Campaign(self.packs, economy), buys_hints, self._books)
            sides.append(next((side for side in sides if side.terms == fresh.terms), fresh))
        self._before, self._after = sides[2:]

    @property
    def done(self) -> int:
        """How many careers each player has had under both economies."""
        return min(len(self._before.lives), len(self._after.lives)) // len(PLAYERS)

    def work(self, seconds: float) -> None:
        """Go on for about so long, or until all the careers are done."""
        until = monotonic() + seconds
        while self.done < self.count and monotonic() < until:
            next(min(self._before, self._after, key=lambda side: len(side.lives)).turns)

    def lives(self) -> Lives:
        """The careers that are done."""
        players, end = len(PLAYERS), self.done * len(PLAYERS)
        return {
            player.name: (self._before.lives[n:end:players], self._after.lives[n:end:players])
            for n, player in enumerate(PLAYERS)
        }
