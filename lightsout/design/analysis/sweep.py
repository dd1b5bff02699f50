"""A sweep over a curve's settings: papermill runs one notebook for each, and one table sums up."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import pandas as pd
import papermill
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from jupyter_client.manager import KernelManager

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

    def row(number: int, trial: Mapping[str, Any], **options: object) -> dict[str, Any]:
        listed = {name: list(v) if isinstance(v, tuple) else v for name, v in trial.items()}
        given = {"folder": str(folder), "pack": pack, "stretch": stretch, "settings": listed}
        source = nbformat.read(path, as_version=4)
        try:
            notebook = papermill.execute_notebook(source, None, given, **options)
        except papermill.PapermillExecutionError as error:
            return {**trial, "problem": error.evalue}
        if keep:
            write_atomically({Path(keep, f"trial-{number}.ipynb"): nbformat.writes(notebook)})
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
        shown = (output.get("data", {}).get("application/json", {}) for output in outputs)
        return {**trial, **{name: figure for figures in shown for name, figure in figures.items()}}

    # In an empty folder, the kernel cannot import a user's stray random.py.
    with TemporaryDirectory() as empty, closing(_Kernel()) as kernel:
        run = partial(row, km=kernel, kernel_name=NATIVE_KERNEL_NAME, cwd=empty, progress_bar=False)
        return pd.DataFrame(run(number, trial) for number, trial in enumerate(trials, 1))


class _Kernel(KernelManager):
    """One runs every trial of a sweep, since its start takes longer than a trial does."""

    def __init__(self) -> None:
        # With no folders to search, no other environment's `python3` kernel can be picked.
        specs = KernelSpecManager(kernel_dirs=[])
        super().__init__(kernel_spec_manager=specs, client_factory=AsyncKernelClient)
        self._channels = ExitStack()

    def client(self, **options: Any) -> Any:
        """papermill takes one for each trial, which is to find nothing of the trial before."""
        self._channels.close()
        client = super().client(**options)
        self._channels.callback(client.stop_channels)
        client.execute("get_ipython().reset()", silent=True)
        return client

    def close(self) -> None:
        self._channels.close()
        self.shutdown_kernel(now=True)
