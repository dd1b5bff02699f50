"""A designer's own copies of the released notebooks still run, here without a kernel."""

import json
import shutil
from pathlib import Path

import pytest

SMALL_RUNS = {
    "01-rules-and-algebra": {"largest": 6},
    "02-click-counts": {"size": 4, "samples": 500},
    "03-difficulty-curves": {},
    "04-beyond-par": {"sample": 10, "runs": 4},
    "05-level-editor": {},
    "06-audit": {},
    "07-playtests": {"players": 40, "repeats": 1},
    "08-bundles": {"pool_size": 60, "bundles_per_tier": 1},
    "09-campaign": {"runs": 1, "career_count": 1},
}


@pytest.mark.parametrize("name", SMALL_RUNS)
def test_a_released_notebook_runs(name, tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).parent / "fixtures/workspace.zip", tmp_path)
    monkeypatch.chdir(tmp_path / "notebooks")
    variables = {"display": print}
    for cell in json.loads(Path(f"{name}.ipynb").read_bytes())["cells"]:
        exec("".join(cell["source"]), variables)
        if "parameters" in cell["metadata"].get("tags", ()):
            assert SMALL_RUNS[name].keys() <= variables.keys()
            variables |= SMALL_RUNS[name]
