import re

import pytest

from tests.design.sample_levels import sample_folder
from tests.notebook_runs import run_notebook


@pytest.fixture
def workspace(tmp_path):
    """No notebook may write to its levels."""
    folder = sample_folder(tmp_path)
    files = [folder / "curves.toml", *folder.glob("classic/*")]
    written = [file.stat().st_mtime_ns for file in files]
    yield tmp_path
    assert [file.stat().st_mtime_ns for file in files] == written


@pytest.mark.parametrize(
    ("name", "parameters", "expected"),
    [
        (
            "04-beyond-par",
            {"size": 4, "states": 3, "par": 5, "sample": 20, "runs": 10},
            "180 levels × 10 runs",
        ),
        ("05-small-edits", {"start": "020/222/020", "states": 3}, "variants of 020/222/020"),
    ],
)
def test_a_notebook_runs_with_other_parameters(workspace, name, parameters, expected):
    assert expected in run_notebook(name, workspace, **parameters)


def test_softening_an_easy_tier_makes_it_easier(workspace):
    text = run_notebook("03-difficulty-curves", workspace, size=6, level=8)
    was, now = map(int, re.search(r"by sight from (\d+)% to \*\*(\d+)%", text).groups())
    assert now > was
