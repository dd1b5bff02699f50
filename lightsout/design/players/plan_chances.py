"""Surprisal: how unlikely a player is to follow a shortest plan without a slip."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from lightsout.board import Board
from lightsout.design.players.kernel.tables import log2
from lightsout.design.players.population import Player
from lightsout.design.players.runs import plan_chances
from lightsout.design.players.threads import halves, shared_map
from lightsout.design.players.weights_file import read_weights
from lightsout.errors import check_whole
from lightsout.levels import Level
from lightsout.play.sight import SAMPLES, Weights, shared_out
from lightsout.rules import Rules
from lightsout.solver import Unsolvable, shortest_plans, shortest_plans_of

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
            board = item.board if isinstance(item, Level) else item
            bits.append(board_bits(board, samples, seed, own))
        except Unsolvable:
            bits.append(np.nan)
    return np.array(bits, np.float64)


def board_bits(board: Board, samples: int, seed: int, weights: Weights) -> float:
    """`sight.surprisal`, alike on every machine. Raises Unsolvable."""
    cells = np.array([board.excess], np.uint8)
    return _bits(board.rules, cells, [shortest_plans(board)], samples, seed, weights)[0]


def bits_of(
    rules: Rules, cells: NDArray[np.uint8], samples: int, seed: int, weights: Weights
) -> list[float]:
    """The same for solvable boards of one par, in rows of `Board.excess`."""
    plans = shortest_plans_of(rules, cells)

    def of_part(part: slice) -> list[float]:
        return _bits(rules, cells[part], plans[part], samples, seed, weights)

    return [bits for part in shared_map(of_part, halves(len(cells))) for bits in part]


def _bits(
    rules: Rules,
    cells: NDArray[np.uint8],
    plans: list[NDArray[np.uint8]],
    samples: int,
    seed: int,
    weights: Weights,
) -> list[float]:
    rows = [shared_out(own, samples) for own in plans]
    chances = zip(*plan_chances(rules, cells, rows, seed, weights), plans, strict=True)
    return [max(0.0, -int(power) - log2(float(part) * len(own))) for part, power, own in chances]
