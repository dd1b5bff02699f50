"""How a drafted set climbs: where it leaves its curve, and where it has a cliff."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from lightsout.design.building.measures import MEASURES, figure_of, figures_of
from lightsout.design.building.source import Curves
from lightsout.packs import Level, Pack
from lightsout.play.sight import Weights

_STRAY_STEPS = 5  # of its measure's least step, by which a level may miss its curve unremarked
_STRAY_SHARE = 0.15  # or this share of the bits that it aims at, if that is more
RECENT = 3  # levels that a player is used to
_CLIFF_POINTS, _CLIFF_FACTOR = 12, 3  # a win rate falls by so much, and to less than a third
_CLIFF_BITS, _CLIFF_SHARE = 4, 0.3  # or surprisal rises by both of these


def strays(curves: Curves, pack: Pack, numbers: Collection[int]) -> tuple[list[int], list[int]]:
    """Those of these levels that are much harder, and much easier, than their curve asks."""
    harder, easier, source = list[int](), list[int](), curves.packs[pack.id]
    for number, (measure, wanted) in source.aims().items():
        # A curve may aim at a measure that only some notebook has defined.
        scale = MEASURES.get(measure)
        if scale and number in numbers and not curves.is_kept(source, source.slot(number)):
            board = pack.levels[number - 1].board
            miss = scale.harder * (figure_of(board, measure, curves.weights) - wanted)
            share = _STRAY_SHARE * wanted * (measure == "surprisal")
            if abs(miss) > max(_STRAY_STEPS * scale.step, share):
                (harder if miss > 0 else easier).append(number)
    return harder, easier


class Cliff(NamedTuple):
    number: int
    measure: str
    before: float  # the hardest of the levels just before
    figure: float

    def __str__(self) -> str:
        if self.measure == "win_rate":
            return f"won by sight falls from {self.before:.0f}% to {self.figure:.0f}%"
        return f"surprisal jumps from {self.before:.1f} to {self.figure:.1f} bits"


def is_steep_fall(before: float, rate: float) -> bool:
    """Whether a win rate, in percent, lies a cliff below the one before."""
    return rate < min(before - _CLIFF_POINTS, before / _CLIFF_FACTOR)


def cliffs(levels: Sequence[Level], weights: Weights) -> list[Cliff]:
    """Find the levels that are far harder than all of the three before, breathers aside."""
    climbing, found = [level for level in levels if not level.breather], []
    rates = figures_of(climbing, "win_rate", weights)
    bits = figures_of(climbing, "surprisal", weights)
    for index, level in list(enumerate(climbing))[1:]:
        recent = slice(max(0, index - RECENT), index)
        lowest, highest = min(rates[recent]), max(bits[recent])
        if is_steep_fall(lowest, rates[index]):
            found.append(Cliff(level.number, "win_rate", lowest, rates[index]))
        elif bits[index] > highest + max(_CLIFF_BITS, _CLIFF_SHARE * highest):
            found.append(Cliff(level.number, "surprisal", highest, bits[index]))
    return found
