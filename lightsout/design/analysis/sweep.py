"""A sweep over a curve's settings: papermill runs one notebook for each, and one table sums up."""

from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd

from lightsout.design.analysis.report import executed
from lightsout.design.building.climb import cliffs
from lightsout.design.building.measures import figures_of
from lightsout.design.building.tuning import Tuning
from lightsout.design.players.taught import falls_to_one_chase
from lightsout.errors import InputError
from lightsout.formats.files import write_atomically
from lightsout.paths import levels_folder, project_folder

NOTEBOOK = "curve-trial.ipynb"
MAX_TRIALS = 200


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
        "cliffs": sum(cliff.number in numbers for cliff in cliffs(drafted.levels, weights)),
    }


def sweep(
    pack: str,
    stretch: str = "curve",
    *,
    folder: Path | str | None = None,
    keep: Path | str | None = None,
    **settings: Iterable[Any],
) -> pd.DataFrame:
    """Try every combination of a curve's `settings`, such as `bend=[0, 0.5], seed=[1, 2]`.

    Each is a run of the notebook `curve-trial.ipynb` and a row of the table. A combination that
    cannot be built has its reason in the column `problem`. No level changes. The notebooks that
    were run, with their plots, are written to the folder `keep` if one is given.
    """
    folder = Path(folder or levels_folder()).absolute()
    Tuning(folder).source(pack).retuned(stretch)  # a wrong name is refused before any kernel starts
    if lone := [name for name, values in settings.items() if not isinstance(values, Iterable)]:
        raise InputError(f"give {lone[0]} a list of the values to try")
    trials = [dict(zip(settings, values, strict=True)) for values in product(*settings.values())]
    if not 1 <= len(trials) <= MAX_TRIALS:
        raise InputError(f"a sweep has 1 to {MAX_TRIALS} combinations, not {len(trials):,}")
    # A workspace's own copy may have been given more figures.
    places = folder.parent / "notebooks", project_folder("notebooks")
    path = next(place / NOTEBOOK for place in places if (place / NOTEBOOK).exists())

    def row(number: int, trial: Mapping[str, Any]) -> dict[str, Any]:
        listed = {name: list(v) if isinstance(v, tuple) else v for name, v in trial.items()}
        given = {"folder": str(folder), "pack": pack, "stretch": stretch, "settings": listed}
        try:
            notebook = executed(nbformat.read(path, as_version=4), given)
        except InputError as problem:
            return {**trial, "problem": str(problem)}
        if keep:
            write_atomically({Path(keep, f"trial-{number}.ipynb"): nbformat.writes(notebook)})
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
        shown = (output.get("data", {}).get("application/json", {}) for output in outputs)
        return {**trial, **{name: figure for figures in shown for name, figure in figures.items()}}

    return pd.DataFrame(row(number, trial) for number, trial in enumerate(trials, 1))
