"""A table of how each simulated player fares on each level, with 95% intervals."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from lightsout.board import Board
from lightsout.design.intervals import Z95, wilson
from lightsout.design.players.population import PANEL, Player
from lightsout.design.players.trials import MAX_RUNS, RUNS, Trial, trial
from lightsout.design.players.weights_file import read_weights
from lightsout.errors import check_whole, located
from lightsout.packs import Level
from lightsout.play.sight import Weights
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds

_MEASURES = ("solve_rate", "clicks", "effort", "stars_1", "stars_2", "stars_3")


def simulate(
    levels: Iterable[Level | Board],
    runs: int = RUNS,
    seed: int = 0,
    *,
    thresholds: Thresholds = DEFAULT_THRESHOLDS,
    progress: bool = False,
    weights: Weights | None = None,
    players: Sequence[Player] = PANEL,
) -> pd.DataFrame:
    """Let the simulated players try each level: a row for each level (id or place) and player.

    `solve_rate` is the share of runs won, `clicks` the mean of the wins, and `effort` the mean of
    all runs. `stars_1` to `stars_3` are shares of all runs. Each of these has its 95% interval in
    columns ending `_low` and `_high`. `weights` are the workspace's unless given.
    """
    check_whole(runs, "runs", 2, MAX_RUNS)
    steps: Iterable[Level | Board] = list(levels)
    if progress:
        steps = track(steps, "Simulating players", console=Console(stderr=True), transient=True)
    rows, names, weights = [], [], weights or read_weights()
    for place, item in enumerate(steps):
        name, board = (item.id, item.board) if isinstance(item, Level) else (place, item)
        with located(f"level {name}"):
            tried = trial(board, runs, seed, weights=weights, players=players)
        rows.append(_summary(tried, thresholds))
        names.append(name)
    columns = ["optimal", *(f"{m}{end}" for m in _MEASURES for end in ("", "_low", "_high"))]
    index = pd.MultiIndex.from_product(
        [names, [player.name for player in players]], names=["level", "player"]
    )
    table = pd.DataFrame(np.reshape(rows, (-1, len(columns))), index, columns)
    return table.astype({"optimal": int})


def _summary(runs: Trial, thresholds: Thresholds) -> NDArray[np.float64]:
    earned = runs.stars(thresholds)
    return np.column_stack(
        [
            np.full(len(runs.players), runs.optimal),
            _share(runs.won),
            [_mean(clicks[won]) for clicks, won in zip(runs.clicks, runs.won, strict=True)],
            [_mean(clicks) for clicks in runs.clicks],
            *(_share(earned == count) for count in (1, 2, 3)),
        ]
    )


def _share(hits: NDArray[np.bool_]) -> NDArray[np.float64]:
    return np.column_stack([hits.mean(axis=1), *wilson(hits.sum(axis=1), hits.shape[1])])


def _mean(values: NDArray[np.int32]) -> tuple[float, float, float]:
    mean = float(values.mean()) if len(values) else np.nan
    half = Z95 * float(values.std(ddof=1)) / len(values) ** 0.5 if len(values) > 1 else np.nan
    return mean, mean - half, mean + half
