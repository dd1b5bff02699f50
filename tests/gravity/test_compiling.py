"""These tests compile afresh, each in a copy of the package that cannot be written to."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lightsout
from lightsout.gravity import solve_all
from tests.gravity.test_solver import family

LEVELS = family("default")[0]
SCRIPT = f"""
from lightsout.gravity import GravityLevel, solve_all
from lightsout.gravity.solver import search
print(solve_all({LEVELS!r}, max_moves=9))
print("loaded" if search.stats.cache_hits else "compiled")
"""


@pytest.fixture
def install(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(lightsout.__file__).parent, tmp_path / "lightsout", ignore=ignored)
    # A file in the folder's place stops even root.
    (tmp_path / "lightsout/gravity/__pycache__").touch()
    return tmp_path


def run(install):
    environment = os.environ | {"HOME": str(install / "home"), "NUMBA_CACHE_DIR": ""}
    environment.pop("XDG_CACHE_HOME", None)
    command = [sys.executable, "-c", SCRIPT]
    return subprocess.check_output(command, cwd=install, env=environment, text=True).splitlines()


def test_a_read_only_install_caches_at_home_and_survives_the_worst_hash(install):
    expected = str(solve_all(LEVELS, max_moves=9))
    assert run(install) == [expected, "compiled"]
    assert run(install) == [expected, "loaded"]

    # Now every position hashes to 0. The change is in another file than the cached function.
    bits = install / "lightsout/gravity/bits.py"
    bits.write_text(bits.read_text().replace("_WORD(0x9E3779B97F4A7C15)", "_WORD(0)"))
    assert run(install) == [expected, "compiled"]


def test_it_works_with_nowhere_to_cache(install):
    (install / "home").touch()
    assert run(install) == [str(solve_all(LEVELS, max_moves=9)), "compiled"]
