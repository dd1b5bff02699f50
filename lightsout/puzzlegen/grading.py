"""A puzzle's score from 0 to 1, the slots of a tier, and what the pipeline asks of a game."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightsout.design.intervals import Floats
from lightsout.formats.bundle_file import PUZZLES_PER_BUNDLE

DIGITS = 4  # as sidecars print it; a score is rounded before it is given a slot


class Metric(NamedTuple):
    """Counts for nothing up to `low`, and for its whole weight from `high` on."""

    low: float
    high: float
    weight: float  # in hundredths of a score

    def part(self, measure: Any) -> Any:
        low, high, weight = self
        # One number goes round numpy, which would take ten times as long.
        is_one = isinstance(measure, int | float)
        clamped = min(max(measure, low), high) if is_one else np.clip(measure, low, high)
        return (clamped - low) / (high - low or 1) * (weight / 100)


@dataclass(frozen=True)
class Scoring:
    metrics: Mapping[str, Metric]  # their weights sum to 100
    bonuses: Mapping[str, Metric] = field(default_factory=dict)

    def parts(self, measures: Mapping[str, ArrayLike]) -> dict[str, Floats]:
        """What each metric adds to the score, for one puzzle or for arrays of many."""
        metrics = {**self.metrics, **self.bonuses}
        return {name: metric.part(measures[name]) for name, metric in metrics.items()}

    def score(self, measures: Mapping[str, ArrayLike]) -> Floats:
        total = sum(self.parts(measures).values(), np.zeros(()))
        return np.asarray(np.minimum(total, 1).round(DIGITS))

    def reweighted(self, name: str, weight: float) -> "Scoring":
        """With one weight changed, and the others sharing the rest in their old proportions."""
        weight = min(weight, 100)
        share = (100 - weight) / (100 - self.metrics[name].weight or 1)
        metrics = {
            other: metric._replace(weight=weight if other == name else metric.weight * share)
            for other, metric in self.metrics.items()
        }
        return replace(self, metrics=metrics)


@dataclass(frozen=True)
class Slot:
    """Scores from `low` up to `high`, which belongs to the next slot unless this is the last."""

    low: float
    high: float
    last: bool = True

    def holds(self, scores: Floats) -> NDArray[np.bool_]:
        return (scores >= self.low) & (scores <= self.high if self.last else scores < self.high)

    def split(self) -> list["Slot"]:
        """Five equal slots."""
        edges = np.linspace(self.low, self.high, PUZZLES_PER_BUNDLE + 1).round(2 * DIGITS).tolist()
        return [Slot(a, b, n == PUZZLES_PER_BUNDLE) for n, (a, b) in enumerate(pairwise(edges), 1)]

    def __str__(self) -> str:
        return f"{self.low:.3f} to {self.high:.3f}"


L = TypeVar("L")


@dataclass(frozen=True)
class Graded(Generic[L]):
    """A solved and scored puzzle. `level` is a GravityLevel or a Lights Out Board."""

    level: L
    optimal: int
    solution: str
    difficulty: float
    measures: Mapping[str, float]  # what the difficulty is made from


Puzzles: TypeAlias = tuple[Graded[Any], ...]  # a bundle's five, in rising order
# A try at a puzzle for a slot: None if the attempts ran out, and the dropped candidates by reason.
Hunt: TypeAlias = tuple[Graded[Any] | None, Mapping[str, int]]


class GameAdapter(Protocol):
    scoring: Scoring
    suffix: str  # of a numbered bundle file

    def possible_scores(self) -> Floats:
        """Every score that the config's ranges allow, however rare; sorted."""

    def hunt(self, slot: Slot, seeds: Sequence[int]) -> list[Hunt]:
        """For each seed, a puzzle whose score is in the slot. It depends on nothing else."""

    def identity(self, puzzle: Graded[Any]) -> Hashable:
        """Equal for a puzzle's rotations and reflections."""

    def encode(self, tier: str, puzzles: Puzzles) -> bytes:
        """A bundle as the game loads it."""
