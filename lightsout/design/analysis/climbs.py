"""Whether levels climb: a drafted curve, and built ones for players who did not choose them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lightsout import Board, solve
from lightsout.design.building.checks import cliffs
from lightsout.design.building.measures import figures_of
from lightsout.design.building.tuning import Tuning
from lightsout.design.players.population import population
from lightsout.design.players.taught import falls_to_one_chase
from lightsout.design.players.trials import surprisal, trial
from lightsout.design.players.weights_file import read_weights
from lightsout.formats.bundle_file import read_bundles
from lightsout.formats.pack_file import read_classic, read_packs
from lightsout.paths import levels_folder
from lightsout.play.sight import Weights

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


def curve_summary(tuning: Tuning, pack: str, stretch: str = "curve") -> dict[str, float]:
    """Sum up the drafted levels along one curve. A rise is a rank correlation with their order."""
    drafted, source, weights = tuning.after(pack), tuning.source(pack), tuning.draft.weights
    numbers = next(source.numbers(each) for each in source.stretches if each.name == stretch)
    levels = [level for level in drafted.levels if level.number in numbers and not level.breather]
    names = "win_rate", "surprisal", "method_moves"
    table = pd.DataFrame({name: figures_of(levels, name, weights) for name in names})
    rises = table.reset_index().corr("spearman")["index"]
    return {
        "boards changed": len(tuning.changes(drafted)),
        "won by sight, %": round(float(table.win_rate.mean())),
        "novice's rise": round(float(rises.surprisal), 2),
        "taught player's rise": round(float(rises.method_moves), 2),
        "fall to one chase": sum(falls_to_one_chase(v.board, drafted.thresholds) for v in levels),
        "cliffs": sum(number in numbers for number in cliffs(drafted.levels, weights)),
    }


def _sequences(folder: Path, races: int) -> Iterator[tuple[str, list[list[Board]]]]:
    for variant, level_set in read_classic(folder).items():
        yield f"{variant.name}, hard", [[v.board for v in level_set.levels if v.tier == "hard"]]
    for name, pack in read_packs(folder).items():
        yield f"pack {name}", [[level.board for level in pack.levels if not level.breather]]
    tiers = read_bundles(folder / "races") if (folder / "races").is_dir() else {}
    for tier, bundles in tiers.items():
        first = (bundles[index] for index in range(min(races, len(bundles))))
        yield f"races, {tier}", [[puzzle.board for puzzle in race.puzzles] for race in first]
