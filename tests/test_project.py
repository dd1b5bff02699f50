import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.version import Version

ROOT = Path(__file__).parent.parent


def test_conda_and_pip_ask_for_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text())
    *named, from_pip = conda["dependencies"]
    wanted = [*project["dependencies"], f"python{project['requires-python']}"]
    assert {Requirement(name.replace("-base", "")) for name in named} == set(
        map(Requirement, wanted)
    )
    assert from_pip == {"pip": ["-e ."]}
    assert conda["channels"] == ["conda-forge", "nodefaults"]


def test_libraries_whose_private_parts_we_use_stop_at_the_tested_minor_version():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    allowed = {wanted.name: wanted.specifier for wanted in map(Requirement, listed)}
    for name in ("ipycanvas", "jupyter_server", "numba", "tornado", "voila"):
        tested = Version(version(name))
        assert f"{tested.major}.{tested.minor + 1}" not in allowed[name], name


ONLY_WHAT_IS_NEEDED = """
import base64, sys
sys.modules["chardet"] = None  # importing it now fails, as in the exported game
from lightsout.mesa.sdk import sdk_source
from lightsout.ui import Game
from tests.ui.fake_page import FakePage

sdk_source()
for link in ({"screen": "campaign"}, {"screen": "race"}, {"pack": "shapes"}):
    print(FakePage(Game(), {}, link).text)
page = FakePage(Game(), {}, {"screen": "saves", "dialog": "import"})
save = '{"format": 1, "stars": {"4x4_2state_01": 2}}'.encode("utf-16")
page.click("Choose a file", text=f"{base64.b64encode(save).decode()} mine.json")
print(page.text)
assert "ipycanvas" in sys.modules

import lightsout.design.counting.exact
assert not {"matplotlib", "numba", "pandas"} & sys.modules.keys()
lightsout.design.census(4)
assert not {"matplotlib", "numba"} & sys.modules.keys()
"""


def test_the_game_reads_its_files_without_chardet_and_heavy_libraries_load_only_on_use():
    command = [sys.executable, "-c", ONLY_WHAT_IS_NEEDED]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert "added to" in run.stdout and "went wrong" not in run.stdout
