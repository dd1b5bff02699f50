"""A sweep over a curve's settings: papermill runs one notebook for each, and one table sums up."""

import tempfile
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd
import papermill
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from lightsout.design.building.measures import CURVE_SETTINGS, measure_named
from lightsout.design.building.tuning import Tuning
from lightsout.errors import InputError
from lightsout.formats.files import write_atomically
from lightsout.paths import levels_folder, project_folder

NOTEBOOK = "curve-trial.ipynb"
MAX_TRIALS = 200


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
    for name in settings.keys() - CURVE_SETTINGS:
        measure_named(name)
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
            notebook = _executed(nbformat.read(path, as_version=4), given)
        except InputError as problem:
            return {**trial, "problem": str(problem)}
        if keep:
            write_atomically({Path(keep, f"trial-{number}.ipynb"): nbformat.writes(notebook)})
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
        shown = (output.get("data", {}).get("application/json", {}) for output in outputs)
        return {**trial, **{name: figure for figures in shown for name, figure in figures.items()}}

    return pd.DataFrame(row(number, trial) for number, trial in enumerate(trials, 1))


class _ThisInterpreter(AsyncKernelManager):
    """With no folders to search, no other environment's `python3` kernel can be picked."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))


def _executed(notebook: nbformat.NotebookNode, parameters: Mapping[str, object]) -> Any:
    """The notebook as papermill has run it. A cell's error becomes an InputError."""
    # In a folder of its own, the kernel cannot import a user's stray random.py.
    with tempfile.TemporaryDirectory() as folder:
        try:
            return papermill.execute_notebook(
                notebook,
                None,
                dict(parameters),
                kernel_name=NATIVE_KERNEL_NAME,
                kernel_manager_class=_ThisInterpreter,
                cwd=folder,
                progress_bar=False,
            )
        except papermill.PapermillExecutionError as error:
            raise InputError(error.evalue) from None
