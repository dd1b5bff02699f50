"""The classic levels: six variants, each a set of 30 in three tiers."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from lightsout.board import Board
from lightsout.rules import Rules
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds, score

Tier: TypeAlias = Literal["easy", "medium", "hard"]

TIERS: tuple[Tier, ...] = ("easy", "medium", "hard")
LEVELS_PER_TIER = 10
LEVELS_PER_SET = LEVELS_PER_TIER * len(TIERS)
SIZES = (4, 5, 6)


class Variant(NamedTuple):
    """The size and the number of states of one classic set."""

    size: int
    states: int

    @property
    def name(self) -> str:
        """Such as `5x5-2`: the name of the set's file."""
        return f"{self.size}x{self.size}-{self.states}"

    @property
    def rules(self) -> Rules:
        return Rules(self.size, self.size, self.states)

    def level_id(self, number: int) -> str:
        return f"{self.size}x{self.size}_{self.states}state_{number:02}"


VARIANTS = tuple(Variant(size, states) for states in (2, 3) for size in SIZES)


def tier_of(number: int) -> Tier:
    return TIERS[(number - 1) // LEVELS_PER_TIER]


@dataclass(frozen=True)
class Level:
    """Slot `number` (from 1) of a variant's set."""

    number: int
    board: Board
    optimal: int

    @property
    def variant(self) -> Variant:
        return Variant(self.board.rules.width, self.board.rules.states)

    @property
    def id(self) -> str:
        return self.variant.level_id(self.number)

    @property
    def tier(self) -> Tier:
        return tier_of(self.number)

    def points(self, stars: int) -> int:
        return score(self.number, *self.variant, stars)


@dataclass(frozen=True)
class LevelSet:
    variant: Variant
    levels: tuple[Level, ...]
    thresholds: Thresholds = DEFAULT_THRESHOLDS
