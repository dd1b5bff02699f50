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


def test_a_players_kernel_loads_no_heavy_library():
    code = "import sys; from lightsout.ui import Game; Game(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "ipycanvas" in loaded.split()
    assert not {"matplotlib", "numba", "pandas"} & set(loaded.split())
