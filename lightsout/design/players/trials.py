"""How the simulated players fare on a board: effort, solve rates, stars and surprisal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lightsout.batches import matrix_of, shortest_plans_of
from lightsout.board import Board
from lightsout.design.players.kernel.tables import log2
from lightsout.design.players.population import CHASER, PANEL, PLAYERS, Player
from lightsout.design.players.runs import plan_chances, play
from lightsout.design.players.threads import halves, shared_map
from lightsout.design.players.weights_file import read_weights
from lightsout.errors import InputError, check_whole
from lightsout.packs import Level
from lightsout.play import sight
from lightsout.play.sight import SAMPLES, Weights, shared_out
from lightsout.rules import Rules
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds, stars
from lightsout.solver import Unsolvable, shortest_plans, solve

RUNS = 200
MAX_RUNS = 100_000
MAX_SAMPLES = 100_000


@dataclass(frozen=True, eq=False)
class Trial:
    """Every simulated run of one board. The arrays are indexed [player, run]."""

    optimal: int
    clicks: NDArray[np.int32]
    won: NDArray[np.bool_]
    players: tuple[str, ...] = PLAYERS

    @cached_property
    def effort(self) -> float:
        """The mean moves that a player spends, winning or giving up."""
        return float(self.clicks.mean())

    @cached_property
    def won_by_sight(self) -> float:
        """The solve rate of the players who have no method: all but the light-chaser."""
        return float(self.won[[name != CHASER.name for name in self.players]].mean())

    def stars(self, thresholds: Thresholds = DEFAULT_THRESHOLDS) -> NDArray[np.int64]:
        """Each run's stars; none for giving up."""
        moves = range(self.clicks.max() + 1)
        earned = np.array([stars(n, self.optimal, thresholds=thresholds) for n in moves])
        return np.where(self.won, earned[self.clicks], 0)


def trial(
    board: Board,
    runs: int = RUNS,
    seed: int = 0,
    *,
    weights: Weights | None = None,
    players: Sequence[Player] = PANEL,
) -> Trial:
    """Let each player try `board`, of any rules, `runs` times. Raises Unsolvable.

    >>> from lightsout.design.players.population import population
    >>> trial(Board.parse("010/111/010"), runs=2, players=population(30)).won.shape
    (30, 2)
    """
    check_whole(runs, "runs", 1, MAX_RUNS)
    names = tuple(player.name for player in players)
    if not names or len(set(names)) < len(names):
        raise InputError("there must be at least one player, and no two of the same name")
    optimal, cells = solve(board).clicks, np.array([board.excess], np.uint8)
    weights = weights or read_weights()
    clicks, won = play(board.rules, cells, runs, seed, weights=weights, players=players)
    return Trial(optimal, clicks[0], won[0], names)


def difficulty(
    boards: Iterable[Board], runs: int = RUNS, seed: int = 0, *, weights: Weights | None = None
) -> NDArray[np.float64]:
    """Measure each board's effort: the mean moves of simulated players, winning or giving up.

    Boards may have any rules. An unsolvable one gets NaN. No board's figure depends on the others.

    >>> difficulty([Board.parse("010/111/010")]).tolist()
    [1.0]
    """
    efforts, weights = [], weights or read_weights()
    for board in boards:
        try:
            efforts.append(trial(board, runs, seed, weights=weights).effort)
        except Unsolvable:
            efforts.append(np.nan)
    return np.array(efforts, np.float64)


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
    if board.rules.lit_only:
        return sight.surprisal(board, weights, samples)
    cells = np.array([board.excess], np.uint8)
    plans = matrix_of(shortest_plans(board), board.rules.cell_count)
    return _bits(board.rules, cells, [plans], samples, seed, weights)[0]


def bits_of(
    rules: Rules, cells: NDArray[np.uint8], samples: int, seed: int, weights: Weights
) -> list[float]:
    """The same for solvable boards of one par, in rows of `Board.excess`."""
    if rules.lit_only:
        return [board_bits(Board(rules, row), samples, seed, weights) for row in cells.tolist()]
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
    rows = [own[shared_out(len(own), samples)] for own in plans]
    chances = zip(*plan_chances(rules, cells, rows, seed, weights), plans, strict=True)
    return [max(0.0, -int(power) - log2(float(part) * len(own))) for part, power, own in chances]
