"""Simulated players. They are a model: nobody has yet checked them against people."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from lightsout.board import Board
from lightsout.design.player_runs import PLAYERS, play
from lightsout.errors import InputError, located
from lightsout.levels import Level
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds, stars
from lightsout.solver import Unsolvable, solve

__all__ = ["PLAYERS", "difficulty", "simulate"]

RUNS = 200
MAX_RUNS = 100_000
_Z = 1.96  # 95% intervals


@dataclass(frozen=True)
class _Runs:
    """One board's runs, indexed [player, run]."""

    optimal: int
    clicks: NDArray[np.int32]
    won: NDArray[np.bool_]


def _played(board: Board, runs: int, seed: int) -> _Runs:
    if not 2 <= runs <= MAX_RUNS:
        raise InputError(f"runs must be 2 to {MAX_RUNS:,}, not {runs}")
    optimal, cells = solve(board).clicks, np.array([board.cells], np.uint8)
    clicks, won = play(board.rules, cells, np.array([optimal]), runs, seed)
    return _Runs(optimal, clicks[0], won[0])


def difficulty(boards: Iterable[Board], runs: int = RUNS, seed: int = 0) -> NDArray[np.float64]:
    """Each board's effort: the mean clicks that a simulated player spends, winning or giving up.

    Boards may have any rules. An unsolvable one gets NaN. No board's figure depends on the others.
    """
    efforts = []
    for board in boards:
        try:
            efforts.append(_played(board, runs, seed).clicks.mean())
        except Unsolvable:
            efforts.append(np.nan)
    return np.array(efforts, np.float64)


def simulate(
    levels: Iterable[Level | Board],
    runs: int = RUNS,
    seed: int = 0,
    *,
    thresholds: Thresholds = DEFAULT_THRESHOLDS,
    progress: bool = False,
) -> pd.DataFrame:
    """How each simulated player fares, indexed by level (its id, or a board's place) and player.

    `solve_rate` is the share of runs won, `clicks` the mean of the wins, and `effort` the mean of
    all runs. `stars_1` to `stars_3` are shares of all runs. Each of these has its 95% interval in
    columns ending `_low` and `_high`.
    """
    items, rows, names = list(levels), [], []
    steps: Iterable[Level | Board] = items
    if progress:
        steps = track(items, "Simulating players", console=Console(stderr=True), transient=True)
    for place, item in enumerate(steps):
        name, board = (item.id, item.board) if isinstance(item, Level) else (place, item)
        with located(f"level {name}"):
            rows.append(_summary(_played(board, runs, seed), thresholds))
        names.append(name)
    measures = ("solve_rate", "clicks", "effort", "stars_1", "stars_2", "stars_3")
    columns = ["optimal", *(f"{m}{end}" for m in measures for end in ("", "_low", "_high"))]
    index = pd.MultiIndex.from_product([names, PLAYERS], names=["level", "player"])
    table = pd.DataFrame(np.reshape(rows, (-1, len(columns))), index, columns)
    return table.astype({"optimal": int})


def _summary(runs: _Runs, thresholds: Thresholds) -> NDArray[np.float64]:
    by_clicks = [
        stars(n, runs.optimal, thresholds=thresholds) for n in range(runs.clicks.max() + 1)
    ]
    earned = np.array(by_clicks)[runs.clicks] * runs.won
    return np.column_stack(
        [
            np.full(len(PLAYERS), runs.optimal),
            _share(runs.won),
            [_mean(clicks[won]) for clicks, won in zip(runs.clicks, runs.won, strict=True)],
            [_mean(clicks) for clicks in runs.clicks],
            *(_share(earned == count) for count in (1, 2, 3)),
        ]
    )


def _share(hits: NDArray[np.bool_]) -> NDArray[np.float64]:
    """With Wilson's interval, which stays honest at 0% and 100%."""
    count, share = hits.shape[1], hits.mean(axis=1)
    middle = (count * share + _Z**2 / 2) / (count + _Z**2)
    half = _Z * np.sqrt(count * share * (1 - share) + _Z**2 / 4) / (count + _Z**2)
    return np.column_stack([share, (middle - half).clip(0, share), (middle + half).clip(share, 1)])


def _mean(values: NDArray[np.int32]) -> Sequence[float]:
    mean = float(values.mean()) if len(values) else np.nan
    half = _Z * float(values.std(ddof=1)) / len(values) ** 0.5 if len(values) > 1 else np.nan
    return mean, mean - half, mean + half
