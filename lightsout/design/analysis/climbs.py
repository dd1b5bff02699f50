"""Whether the built levels climb for simulated players who had no part in choosing them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lightsout.board import Board
from lightsout.design.players.population import population
from lightsout.design.players.trials import surprisal, trial
from lightsout.design.players.weights_file import read_weights
from lightsout.formats.bundle_file import read_bundles
from lightsout.formats.pack_file import read_classic, read_packs
from lightsout.paths import levels_folder
from lightsout.play.sight import Weights
from lightsout.solver import solve

_CROWD = 8
_FEWEST_WINS = 0.03  # as a share of all runs; fewer are ranked mostly by luck


def climb_check(
    stranger: Weights,
    folder: Path | str | None = None,
    races: int = 40,
    seed: int = 0,
    runs: int = 12,
) -> pd.DataFrame:
    """Rank-correlate difficulty with place, in each hard tier, pack and tier of races.

    `par` and `model` are what the generator aimed at. `stranger` is surprisal under those other
    weights, and `crowd` the runs that a population with them loses. A tier of races has the mean of
    its first `races` races. Each player makes `runs` runs of a board. Breathers are left out.
    """
    folder = Path(folder or levels_folder())
    weights, crowd = read_weights(folder), population(_CROWD, seed=seed)

    def climb(boards: Sequence[Board]) -> "pd.Series[float]":
        trials = [trial(board, runs, seed, weights=stranger, players=crowd) for board in boards]
        wins = np.array([each.won.mean() for each in trials])
        figures = {
            "par": [solve(board).clicks for board in boards],
            "model": surprisal(boards, seed=seed, weights=weights),
            "stranger": surprisal(boards, seed=seed, weights=stranger),
            "crowd": -wins if wins.mean() >= _FEWEST_WINS else np.nan,
            "place": range(len(boards)),
        }
        return pd.DataFrame(figures).corr("spearman").place.drop("place")

    rows = {
        name: pd.DataFrame([climb(boards) for boards in sequences]).mean()
        for name, sequences in _sequences(folder, races)
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def _sequences(folder: Path, races: int) -> Iterator[tuple[str, list[list[Board]]]]:
    for variant, level_set in read_classic(folder).items():
        yield f"{variant.name}, hard", [[v.board for v in level_set.levels if v.tier == "hard"]]
    for name, pack in read_packs(folder).items():
        yield f"pack {name}", [[level.board for level in pack.levels if not level.breather]]
    for tier, bundles in (
        read_bundles(folder / "races").items() if (folder / "races").is_dir() else ()
    ):
        first = (bundles[index] for index in range(min(races, len(bundles))))
        yield f"races, {tier}", [[puzzle.board for puzzle in race.puzzles] for race in first]
