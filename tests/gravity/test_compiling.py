"""Where compiled code is cached. test_wheel.py compiles the search with nowhere to cache it."""

import sys
from importlib import import_module

import numba

from lightsout import compiling

TOY = """
from lightsout.compiling import compiled
from called import number
@compiled
def toy():
    return number()
result = toy(), "loaded" if toy.stats.cache_hits else "compiled"
"""
CALLED = "from lightsout.compiling import compilable\n@compilable\ndef number(): return {}"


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
