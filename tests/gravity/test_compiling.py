"""These tests compile afresh."""

import os
import subprocess
import sys
from importlib import import_module

import numba

from lightsout import compiling
from lightsout.gravity import solve_all
from tests.gravity.test_solver import family

TOY = """
from lightsout.compiling import compiled
from called import number
@compiled
def toy():
    return number()
result = toy(), "loaded" if toy.stats.cache_hits else "compiled"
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


def test_a_read_only_install_caches_at_home_until_a_called_file_changes(tmp_path, monkeypatch):
    def start_afresh():
        compiling._checksum.cache_clear()
        try:
            return import_module("toy").result
        finally:
            del sys.modules["toy"], sys.modules["called"]

    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops even root
    (tmp_path / "toy.py").write_text(TOY)
    (tmp_path / "called.py").write_text(CALLED.format(1))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.syspath_prepend(tmp_path)
    assert [start_afresh(), start_afresh()] == [(1, "compiled"), (1, "loaded")]
    assert list((tmp_path / "home").rglob("toy.*.nbc"))
    (tmp_path / "called.py").write_text(CALLED.format(2))
    assert start_afresh() == (2, "compiled")


def test_the_search_survives_the_worst_hash_and_having_nowhere_to_cache():
    levels = family("default")[0]
    command = [sys.executable, "-c", f"{WORST_CASE}\nprint(solve_all({levels!r}, max_moves=7))"]
    printed = subprocess.check_output(command, env=os.environ | {"NUMBA_OPT": "0"}, text=True)
    assert printed.strip() == str(solve_all(levels, max_moves=7))
