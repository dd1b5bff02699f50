"""How the simulated players fare on a board: effort, solve rates, stars and surprisal."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lightsout import Board, Unsolvable, solve
from lightsout.design.intervals import Z95, Floats, wilson
from lightsout.design.players.population import CHASER, PANEL, PLAYERS, Player
from lightsout.design.players.runs import bits_of, play
from lightsout.design.players.weights_file import read_weights
from lightsout.errors import InputError, check_whole, located
from lightsout.packs import Level
from lightsout.play.sight import SAMPLES, Weights
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds, stars

if TYPE_CHECKING:
    import pandas as pd

RUNS = 200
MAX_RUNS = 100_000
MAX_SAMPLES = 100_000
_FIGURES = ("solve_rate", "clicks", "effort", "stars_1", "stars_2", "stars_3")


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
    optimal = solve(board).clicks
    clicks, won = play([board], runs, seed, weights or read_weights(), players)
    return Trial(optimal, clicks[0], won[0], names)


def simulate(
    levels: Iterable[Level | Board],
    runs: int = RUNS,
    seed: int = 0,
    *,
    thresholds: Thresholds = DEFAULT_THRESHOLDS,
    progress: bool = False,
    weights: Weights | None = None,
    players: Sequence[Player] = PANEL,
) -> "pd.DataFrame":
    """Let the simulated players try each level: a row for each level (id or place) and player.

    `solve_rate` is the share of runs won, `clicks` the mean of the wins, and `effort` the mean of
    all runs. `stars_1` to `stars_3` are shares of all runs. Each of these has its 95% interval in
    columns ending `_low` and `_high`. `weights` are the workspace's unless given.
    """
    import pandas as pd  # these are slow to import, and building levels needs none of them
    from rich.console import Console
    from rich.progress import track

    check_whole(runs, "runs", 2, MAX_RUNS)
    steps: Iterable[Level | Board] = list(levels)
    if progress:
        steps = track(steps, "Simulating players", console=Console(stderr=True), transient=True)
    rows, names, weights = list[list[float]](), [], weights or read_weights()
    for place, item in enumerate(steps):
        name, board = (item.id, item.board) if isinstance(item, Level) else (place, item)
        with located(f"level {name}"):
            tried = trial(board, runs, seed, weights=weights, players=players)
        rows.extend(_summary(tried, thresholds).tolist())
        names.append(name)
    columns = ["optimal", *(f"{m}{end}" for m in _FIGURES for end in ("", "_low", "_high"))]
    index = pd.MultiIndex.from_product(
        [names, [player.name for player in players]], names=["level", "player"]
    )
    return pd.DataFrame(rows, index, columns, float).astype({"optimal": int})


def _summary(runs: Trial, thresholds: Thresholds) -> Floats:
    earned, pars = runs.stars(thresholds), np.full(len(runs.players), runs.optimal)
    of_wins = [_mean(clicks[won]) for clicks, won in zip(runs.clicks, runs.won, strict=True)]
    of_all, by_stars = list(map(_mean, runs.clicks)), (_share(earned == n) for n in (1, 2, 3))
    return np.column_stack([pars, _share(runs.won), of_wins, of_all, *by_stars])


def _share(hits: NDArray[np.bool_]) -> Floats:
    return np.column_stack([hits.mean(axis=1), *wilson(hits.sum(axis=1), hits.shape[1])])


def _mean(values: NDArray[np.int32]) -> tuple[float, float, float]:
    mean = float(values.mean()) if len(values) else np.nan
    half = Z95 * float(values.std(ddof=1)) / len(values) ** 0.5 if len(values) > 1 else np.nan
    return mean, mean - half, mean + half


def difficulty(
    boards: Iterable[Board], runs: int = RUNS, seed: int = 0, *, weights: Weights | None = None
) -> Floats:
    """Measure each board's effort: the mean moves of simulated players, winning or giving up.

    Boards may have any rules. An unsolvable one gets NaN. No board's figure depends on the others.

    >>> difficulty([Board.parse("010/111/010")]).tolist()
    [1.0]
    """
    weights = weights or read_weights()
    return _of_each(boards, lambda board: trial(board, runs, seed, weights=weights).effort)


def surprisal(
    boards: Iterable[Board | Level],
    samples: int = SAMPLES,
    seed: int = 0,
    *,
    weights: Weights | None = None,
    skill: float = 1.0,
) -> Floats:
    """Measure each board in bits: −log2 of the chance that a player solves it in par.

    One bit more halves that chance. It needs no patience, so it still tells boards apart where
    every simulated run is lost. Boards may have any rules, and an unsolvable one gets NaN. No
    board's figure depends on the others. `weights` are the workspace's unless given.

    >>> lone_light = Board.parse("00000/00000/00100/00000/00000")
    >>> surprisal([Board.parse("010/111/010"), lone_light]).round().tolist()
    [0.0, 10.0]
    """
    check_whole(samples, "samples", 1, MAX_SAMPLES)
    own = Player("", skill).weights(weights or read_weights())
    return _of_each(boards, lambda board: bits_of([board], samples, seed, own)[0])


def _of_each(boards: Iterable[Board | Level], measure: Callable[[Board], float]) -> Floats:
    figures = []
    for item in boards:
        try:
            figures.append(measure(item.board if isinstance(item, Level) else item))
        except Unsolvable:
            figures.append(np.nan)
    return np.array(figures, np.float64)
