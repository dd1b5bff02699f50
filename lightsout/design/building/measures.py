"""The measures that a curve can aim at, and a level's figure for each.

The simulated players take a second to import, so only a function that needs them does that. A build
that chooses no board is then quick.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.board import Board
from lightsout.packs import Level
from lightsout.play.sight import SAMPLES, Weights
from lightsout.rules import Rules

if TYPE_CHECKING:
    from lightsout.design.players.trials import Trial

Measure: TypeAlias = Literal["surprisal", "win_rate", "effort"]

_SHOWN_RUNS = 100
_JUDGING_SEED = -1  # no report uses this luck, so reports do not flatter the choice
_FEWEST_SAMPLES, _MOST_SAMPLES = 3, 12  # in place of each run; a longer plan needs more


class Scale(NamedTuple):
    title: str
    unit: str
    harder: int  # 1 where a higher figure is harder, else -1
    step: float  # a difference that is about the least to matter


SCALES: dict[Measure, Scale] = {
    "surprisal": Scale("Surprisal", "bits", 1, 0.4),
    "win_rate": Scale("Won by sight", "%", -1, 3),
    "effort": Scale("Effort", "moves", 1, 1.25),
}


class Aim(NamedTuple):
    measure: Measure
    value: float

    def eased(self) -> "Aim":
        """Half as hard: what a breather aims at."""
        easiest = 100 if self.measure == "win_rate" else 0
        return Aim(self.measure, (self.value + easiest) / 2)


@lru_cache(maxsize=4096)
def measured(board: Board, weights: Weights) -> "Trial":
    """The simulated runs behind every figure that the tuner and the editor show."""
    from lightsout.design.players.trials import trial

    return trial(board, _SHOWN_RUNS, weights=weights)


@lru_cache(maxsize=4096)
def _bits(board: Board, weights: Weights) -> float:
    from lightsout.design.players.trials import board_bits

    return board_bits(board, SAMPLES, 0, weights)


def figure_of(board: Board, measure: Measure, weights: Weights) -> float:
    """A solvable board's figure, as the tools show it."""
    if measure == "surprisal":
        return _bits(board, weights)
    runs = measured(board, weights)
    return runs.effort if measure == "effort" else 100 * runs.won_by_sight


def figures_of(levels: Sequence[Level], measure: Measure, weights: Weights) -> list[float]:
    from lightsout.design.players.threads import shared_map

    return shared_map(lambda level: figure_of(level.board, measure, weights), levels)


def judged(
    rules: Rules, cells: NDArray[np.uint8], par: int, measure: Measure, weights: Weights, runs: int
) -> NDArray[np.float64]:
    """The figures by which the generator chooses among boards of one par, in rows of excess."""
    from lightsout.design.players.population import BY_SIGHT, PANEL
    from lightsout.design.players.runs import play
    from lightsout.design.players.trials import bits_of

    if not len(cells):
        return np.zeros(0)
    if measure == "surprisal":
        samples = runs * min(max(par // 2, _FEWEST_SAMPLES), _MOST_SAMPLES)
        return np.array(bits_of(rules, cells, samples, _JUDGING_SEED, weights))
    players = PANEL if measure == "effort" else BY_SIGHT
    moves, won = play(rules, cells, runs, _JUDGING_SEED, weights=weights, players=players)
    # An exact sum and one division: no order of adding can change the last bit.
    totals = (moves if measure == "effort" else 100 * won).sum(axis=(1, 2), dtype=np.int64)
    means: NDArray[np.float64] = totals / (len(players) * runs)
    return means
