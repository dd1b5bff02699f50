"""The same simulated careers under two economies, worked out a little at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lightsout.campaign import Campaign
from lightsout.campaign.economy import Economy
from lightsout.design.campaign.attempts import Attempts
from lightsout.design.campaign.players import PLAYERS
from lightsout.design.campaign.spending import Step, career_steps
from lightsout.play.sight import Weights

Life: TypeAlias = list[Step]  # one career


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


@dataclass
class _Side:
    """The careers under one economy, in the order in which `Comparison` lives them."""

    campaign: Campaign
    buys_hints: bool
    lives: list[Life] = field(default_factory=list)
    unfinished: Life = field(default_factory=list)
    steps: Iterator[Step] | None = None

    def advance(self, attempts: Sequence[Attempts]) -> None:
        """Make one attempt. The players take turns at whole careers."""
        if self.steps is None:
            career, player = divmod(len(self.lives), len(attempts))
            self.steps = career_steps(self.campaign, attempts[player], career, self.buys_hints)
        if step := next(self.steps, None):
            self.unfinished.append(step)
        else:
            self.lives.append(self.unfinished)
            self.unfinished, self.steps = [], None


class Comparison:
    """`count` careers of each player, before and after. Career n has the same luck in both."""

    def __init__(self, campaign: Campaign, weights: Weights, count: int, seed: int = 0) -> None:
        self.count, self._packs = count, campaign.packs
        self._attempts = [Attempts(campaign, player, seed, weights) for player in PLAYERS]
        self._before = self._after = _Side(campaign, buys_hints=True)

    def compare(self, before: Economy, after: Economy, buys_hints: bool = True) -> None:
        """Start on two economies. Careers that are known already are kept."""
        sides = [self._before, self._after]

        def side(economy: Economy) -> _Side:
            for known in sides:
                if (known.campaign.economy, known.buys_hints) == (economy, buys_hints):
                    return known
            sides.append(_Side(Campaign(self._packs, economy), buys_hints))
            return sides[-1]

        self._before, self._after = side(before), side(after)

    @property
    def done(self) -> int:
        """How many careers each player has had under both economies."""
        return min(len(self._before.lives), len(self._after.lives)) // len(PLAYERS)

    def work(self, seconds: float) -> None:
        """Go on for about so long, or until all the careers are done."""
        until = monotonic() + seconds
        while self.done < self.count and monotonic() < until:
            is_behind = len(self._before.lives) <= len(self._after.lives)
            (self._before if is_behind else self._after).advance(self._attempts)

    def lives(self) -> dict[str, tuple[list[Life], list[Life]]]:
        """By player, the careers that are done: before, and after."""
        players, end = len(PLAYERS), self.done * len(PLAYERS)
        return {
            player.name: (self._before.lives[n:end:players], self._after.lives[n:end:players])
            for n, player in enumerate(PLAYERS)
        }
