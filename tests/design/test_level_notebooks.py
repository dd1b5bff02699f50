import re

import pytest

from lightsout.paths import project_folder
from tests.notebook_runs import run_notebook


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
def test_a_notebook_runs_with_other_parameters_and_writes_no_level(name, parameters, expected):
    files = [project_folder("levels") / "curves.toml", *project_folder("levels").glob("classic/*")]
    written = [file.stat().st_mtime_ns for file in files]
    assert expected in run_notebook(name, **parameters)
    assert [file.stat().st_mtime_ns for file in files] == written


def test_softening_an_easy_tier_makes_it_easier_and_writes_no_level():
    before = (source := project_folder("levels") / "curves.toml").read_bytes()
    text = run_notebook("03-difficulty-curves", size=6, level=8)
    was, now = map(int, re.search(r"by sight from (\d+)% to \*\*(\d+)%", text).groups())
    assert now > was
    assert source.read_bytes() == before
