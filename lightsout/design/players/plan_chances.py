"""Surprisal: how unlikely a player is to follow a shortest plan without a slip."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from lightsout.board import Board
from lightsout.design.players.population import Player
from lightsout.design.players.runs import plan_chances
from lightsout.design.players.tables import log2
from lightsout.design.players.weights_file import read_weights
from lightsout.errors import check_whole
from lightsout.levels import Level
from lightsout.play.sight import SAMPLES, Weights, sampled_plans
from lightsout.solver import Unsolvable

MAX_SAMPLES = 100_000


def surprisal(
    boards: Iterable[Board | Level],
    samples: int = SAMPLES,
    seed: int = 0,
    *,
    weights: Weights | None = None,
    skill: float = 1.0,
) -> NDArray[np.float64]:
    """Measure each board in bits: −log2 of the chance that a player solves it in par.

    One bit more halves that chance. It needs no patience, so it still tells boards apart where
    every simulated run is lost. Boards may have any rules, and an unsolvable one gets NaN. No
    board's figure depends on the others. `weights` are the workspace's unless given.

    >>> lone_light = Board.parse("00000/00000/00100/00000/00000")
    >>> surprisal([Board.parse("010/111/010"), lone_light]).round().tolist()
    [0.0, 10.0]
    """
    check_whole(samples, "samples", 1, MAX_SAMPLES)
    own, bits = Player("", skill).weights(weights or read_weights()), []
    for item in boards:
        try:
            bits += bits_of([item.board if isinstance(item, Level) else item], samples, seed, own)
        except Unsolvable:
            bits.append(np.nan)
    return np.array(bits, np.float64)


def bits_of(boards: Sequence[Board], samples: int, seed: int, weights: Weights) -> list[float]:
    """`sight.surprisal` for solvable boards of one par and rule set, alike on every machine."""
    if not boards:
        return []
    plans, plan_counts = zip(*(sampled_plans(board, samples) for board in boards), strict=True)
    cells = np.array([board.excess for board in boards], np.uint8)
    chances = zip(
        *plan_chances(boards[0].rules, cells, plans, seed, weights), plan_counts, strict=True
    )
    return [max(0.0, -int(power) - log2(float(part) * count)) for part, power, count in chances]
