"""These tests compile afresh, each in a process whose package cannot be written to."""

import os
import subprocess
import sys

from lightsout.gravity import solve_all
from tests.gravity.test_solver import family

TOY = """
from lightsout.compiling import compiled
from called import number
@compiled
def toy():
    return number()
print(toy(), "loaded" if toy.stats.cache_hits else "compiled")
"""
CALLED = "from lightsout.compiling import compilable\n@compilable\ndef number(): return {}"
WORST_CASE = """
from numba.core.caching import CompileResultCacheImpl
from lightsout.compiling import wide
CompileResultCacheImpl._locator_classes = []
wide._HASH_MULTIPLIER = 0
from lightsout.gravity import GravityLevel, solve_all, solver
assert solver.search.stats.cache_path is None
"""


def run(folder, *arguments):
    (folder / "__pycache__").touch()  # a file in the folder's place stops even root
    environment = os.environ | {"HOME": str(folder / "home"), "NUMBA_CACHE_DIR": ""}
    environment.pop("XDG_CACHE_HOME", None)
    environment["NUMBA_OPT"] = "0"  # compiles sooner
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()


def test_a_read_only_install_caches_at_home_until_a_called_file_changes(tmp_path):
    (tmp_path / "toy.py").write_text(TOY)
    (tmp_path / "called.py").write_text(CALLED.format(1))
    assert [run(tmp_path, "toy.py") for _ in range(2)] == ["1 compiled", "1 loaded"]
    (tmp_path / "called.py").write_text(CALLED.format(2))
    assert run(tmp_path, "toy.py") == "2 compiled"


def test_the_search_survives_the_worst_hash_and_having_nowhere_to_cache(tmp_path):
    levels = family("default")[0]
    script = f"{WORST_CASE}\nprint(solve_all({levels!r}, max_moves=7))"
    assert run(tmp_path, "-c", script) == str(solve_all(levels, max_moves=7))
