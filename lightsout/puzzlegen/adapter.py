"""What the pipeline asks of a game."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from lightsout.puzzlegen.difficulty import Scale, Scores, Slot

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


class Hunt(NamedTuple):
    """One try at a puzzle for a slot."""

    puzzle: Graded[Any] | None  # None if the attempts ran out
    dropped: Mapping[str, int]  # candidates, by reason


class GameAdapter(Protocol):
    scale: Scale
    suffix: str  # of a numbered bundle file

    def possible_scores(self) -> Scores:
        """Every score that the config's ranges allow, however rare; sorted."""

    def hunt(self, slot: Slot, seeds: Sequence[int]) -> list[Hunt]:
        """For each seed, a puzzle whose score is in the slot. It depends on nothing else."""

    def identity(self, puzzle: Graded[Any]) -> Hashable:
        """Equal for a puzzle's rotations and reflections."""

    def encode(self, tier: str, puzzles: Puzzles) -> bytes:
        """A bundle as the game loads it."""
