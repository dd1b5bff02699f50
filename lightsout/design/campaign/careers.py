"""A simulated career: which level a player tries next, and what they spend on it.

`Career` keeps a save that merges, which makes it too slow for a slider. `_Standing` keeps the same
accounts in plain numbers, and a test replays its careers through `Career` to hold the two together.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple, assert_never

from lightsout.campaign import Campaign, CampaignLevel, CampaignPack, Career, Refused, Reward, Run
from lightsout.campaign.level import Unlock
from lightsout.design.campaign.finder import after_thought
from lightsout.design.campaign.players import MoveChooser, Player
from lightsout.play.sight import Weights

PATIENCE = 12  # failures at one level, after which a player will not try it again
FAILURES_BEFORE_SKIP = 5
HINTS_AN_ATTEMPT = 2  # more than in the attempt before, whose hints stay paid for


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


class Opening(NamedTuple):
    """A level's start, played by hints alone."""

    run: Run
    paid: int  # hints that cost coins; one for a position that comes again is free


class Attempts:
    """A player's attempts, each played once and then remembered.

    How one goes depends on the economy only through how many hints it begins with. So careers under
    any prices can draw on the same attempts, and differ only where the prices made them differ.
    """

    def __init__(self, campaign: Campaign, player: Player, seed: int, weights: Weights) -> None:
        self.player, self._campaign, self._seed, self._weights = player, campaign, seed, weights
        self._openings: dict[int, tuple[list[Opening], Iterator[Opening]]] = {}
        self._stars: dict[tuple[int, int, int, int], int] = {}

    def opening(self, level: CampaignLevel, hints: int) -> Opening | None:
        """Where that many hints lead; None if the level ends, or runs out of hints, before."""
        known, further = self._openings.setdefault(level.id, ([], self._follow_hints(level)))
        known += islice(further, max(0, hints + 1 - len(known)))
        return known[hints] if hints < len(known) else None

    def stars(self, career: int, level: CampaignLevel, failures: int, hints: int) -> int:
        """What `run` earns; 0 if it is lost."""
        if (key := (career, level.id, failures, hints)) not in self._stars:
            self._stars[key] = self.run(career, level, failures, hints).stars
        return self._stars[key]

    def run(self, career: int, level: CampaignLevel, failures: int, hints: int) -> Run:
        """A career's attempt after so many failures: the hints, then the player's own moves."""
        opening, player = self.opening(level, hints), self.player
        assert opening
        random = Random(f"{self._seed} {player.name} {career} {level.id} {failures}")
        return MoveChooser(player, random, failures, self._weights).play_out(opening.run)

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
        self.passed: set[int] = set()
        self.wins = {pack.number: 0 for pack in campaign.packs}
        self.passes = dict(self.wins)
        self.open_packs: set[int] = set()
        self._open_packs()

    def pass_level(self, level: CampaignLevel, stars: int) -> None:
        """Win a level for the first time, or skip it with no stars."""
        economy, pack = self.economy, self.campaign.pack_of[level.id]
        self.passed.add(level.id)
        self.passes[pack.number] += 1
        if stars:
            self.wins[pack.number] += 1
            self._earn(economy.pay(pack.number, stars))
            self._earn(economy.level_rewards.get(level.id))
            if self.wins[pack.number] == len(pack.levels):
                self._earn(economy.packs[pack.number].reward)
            for _star in range(stars):
                self.total_stars += 1
                self._earn(economy.milestones.get(self.total_stars))
        self._open_packs()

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

    def _open_packs(self) -> None:
        for number in self.wins.keys() - self.open_packs:
            if any(map(self._meets, self.economy.packs[number].unlock)):
                self.open_packs.add(number)

    def _meets(self, unlock: Unlock) -> bool:
        match unlock.type:
            case "levelCompleted":
                return unlock.value in self.passed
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
    failures, followed = dict.fromkeys(campaign.levels, 0), dict.fromkeys(campaign.levels, 0)
    before_skip = max(FAILURES_BEFORE_SKIP, economy.failures_to_skip)
    while waiting:
        if not (level := next(filter(standing.is_open, waiting), None)):
            if any(map(standing.buy, campaign.packs)):
                continue
            return
        hints = 0
        if failures[level.id] and buys_hints:
            kept = economy.skip_price if standing.coins >= economy.skip_price else 0
            gift = int(failures[level.id] >= economy.failures_to_skip)
            affordable = gift + (standing.coins - kept) // economy.hint_price
            followed[level.id], hints = _more_hints(attempts, level, followed[level.id], affordable)
            hints = max(0, hints - gift)
            standing.coins -= hints * economy.hint_price
        stars = attempts.stars(career, level, failures[level.id], followed[level.id])
        failures[level.id] += not stars
        wants_skip = not stars and failures[level.id] >= before_skip
        if skips := wants_skip and standing.coins >= economy.skip_price:
            standing.coins -= economy.skip_price
        if stars or skips:
            standing.pass_level(level, stars)
        if stars or skips or failures[level.id] >= PATIENCE:
            waiting = [other for other in waiting if other is not level]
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
            len(campaign.levels) - len(standing.passed),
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
