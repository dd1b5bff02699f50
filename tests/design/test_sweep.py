import json

import pytest

from lightsout import InputError, Rules
from lightsout.design import Tuning, curve_summary, new_pack, sweep


@pytest.fixture
def folder(tmp_path):
    new_pack("small", Rules(4, 4), 6, folder=tmp_path)
    return tmp_path


def test_a_sweep_has_a_row_for_each_trial_and_changes_nothing(
    folder, tmp_path_factory, monkeypatch
):
    """The kernel is this Python's, even with a broken `python3` kernel installed."""
    kept = tmp_path_factory.mktemp("kept")
    (kernel := kept / "kernels/python3").mkdir(parents=True)
    spec = {"argv": ["false"], "display_name": "Broken", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(kept))
    files = {path: path.read_bytes() for path in folder.glob("packs/*")}
    refused, built = sweep("small", folder=folder, keep=kept, clicks=[(2, 9), (2, 6)]).iloc
    tuning = Tuning(folder)
    tuning.retune("small", clicks=(2, 6))
    summary = curve_summary(tuning, "small")
    assert built[list(summary)].to_dict() == summary and summary["boards changed"]
    assert "no board of par 9" in refused.problem
    assert [path.name for path in kept.glob("*.ipynb")] == ["trial-2.ipynb"]
    cells = json.loads((kept / "trial-2.ipynb").read_bytes())["cells"]
    assert cells[-1]["outputs"][0]["execution_count"] == 4  # as if the kernel had run no other
    assert {path: path.read_bytes() for path in files} == files


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bend": 0.5}, "a list of the values"),
        ({"bned": [0]}, "did you mean bend"),
        ({"seed": []}, "1 to 200"),
    ],
)
def test_a_wrong_sweep_is_refused_before_any_kernel_starts(folder, settings, message):
    with pytest.raises(InputError, match=message):
        sweep("small", folder=folder, **settings)
