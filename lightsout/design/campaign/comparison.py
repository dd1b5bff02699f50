"""The same simulated careers under two economies, worked out a little at a time."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from time import monotonic
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lightsout.campaign import Campaign
from lightsout.campaign.economy import Economy
from lightsout.design.campaign.careers import Attempts, CareerStep, career_steps
from lightsout.design.campaign.players import PLAYERS
from lightsout.play.sight import Weights

Life: TypeAlias = list[CareerStep]  # one career
Lives: TypeAlias = dict[str, tuple[list[Life], list[Life]]]  # by player: before, and after


class Estimate(NamedTuple):
    """A mean, and its 95% interval."""

    mean: float
    low: float
    high: float


def estimate(values: ArrayLike) -> Estimate:
    """Student's interval for the mean of two or more values."""
    from scipy.special import stdtrit  # slow to import

    sample = np.asarray(values, float)
    reach = stdtrit(len(sample) - 1, 0.975) * sample.std(ddof=1) / np.sqrt(len(sample))
    return Estimate(sample.mean(), sample.mean() - reach, sample.mean() + reach)


class _Side:
    """The careers under one economy. Each `next(turns)` makes one more attempt."""

    def __init__(self, campaign: Campaign, buys_hints: bool, players: Sequence[Attempts]) -> None:
        self.terms = campaign.economy, buys_hints
        self.lives: list[Life] = []  # the players take turns at whole careers
        self.turns = self._live(campaign, buys_hints, players)

    def _live(self, campaign: Campaign, hints: bool, players: Sequence[Attempts]) -> Iterator[None]:
        for number, attempts in enumerate(cycle(players)):
            life = []
            for step in career_steps(campaign, attempts, number // len(players), hints):
                life.append(step)
                yield
            self.lives.append(life)
            yield


class Comparison:
    """`count` careers of each player, before and after. Career n has the same luck in both."""

    def __init__(self, campaign: Campaign, weights: Weights, count: int, seed: int = 0) -> None:
        self.count, self.packs, self.weights = count, campaign.packs, weights
        self._attempts = [Attempts(campaign, player, seed, weights) for player in PLAYERS]
        self._before = self._after = _Side(campaign, True, self._attempts)

    def compare(self, before: Economy, after: Economy, buys_hints: bool = True) -> None:
        """Start on two economies. Careers that are known already are kept."""
        sides = [self._before, self._after]
        for economy in (before, after):
            fresh = _Side(Campaign(self.packs, economy), buys_hints, self._attempts)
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
