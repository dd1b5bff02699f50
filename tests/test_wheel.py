"""The built wheel, installed where the checkout cannot be imported, and run from empty folders."""

import asyncio
import json
import os
import site
import subprocess
import sys
import sysconfig
import urllib.request
import venv
from pathlib import Path

import pytest
from uv import find_uv_bin

from lightsout.gravity import solve_all
from tests.exported import export, unpacked
from tests.gravity.test_solver import family
from tests.served import Served, free_port, listening
from tests.wire import WirePlayer

ROOT = Path(__file__).parent.parent
WORST_CASE = """
import os
os.environ["NUMBA_OPT"] = "0"  # compiles sooner; in the tests' own process it would be cached
from numba.core.caching import CompileResultCacheImpl
from lightsout.compiling import wide
assert wide._HASH_MULTIPLIER
CompileResultCacheImpl._locator_classes = []
wide._HASH_MULTIPLIER = 0  # now every position hashes to 0
from lightsout.gravity import GravityLevel, solve_all, solver
assert solver.search.stats.cache_path is None
"""


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `bin` folder of an environment with the wheel, and this one's dependencies."""
    folder, uv = tmp_path_factory.mktemp("wheel"), find_uv_bin()
    home = folder / "env"
    run(uv, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT)
    venv.create(home, symlinks=True)
    run(uv, "pip", "install", "--no-deps", "--python", home / "bin/python", *folder.glob("*.whl"))
    # Python does not follow the .pth files of a borrowed folder, so the checkout stays out.
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(home)}))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    (home / "share").symlink_to(Path(sys.prefix, "share"))
    (home / "etc").symlink_to(Path(sys.prefix, "etc"))
    return home / "bin"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


def test_the_wheel_has_every_file_and_the_checkout_is_out_of_reach(installed):
    code = "import lightsout, sys; print(lightsout.__path__[0], *sys.path, sep='\\n')"
    package, *search_path = map(Path, run(installed / "python", "-c", code).splitlines())
    assert package.is_relative_to(installed.parent)
    assert ROOT not in search_path
    for name in ("lightsout", "levels", "notebooks", "sdk", "voila"):
        copy = package if name == "lightsout" else package / "_assets" / name
        for file in (ROOT / name).rglob("*"):
            if file.is_file() and not {"__pycache__", ".ipynb_checkpoints"} & set(file.parts):
                assert (copy / file.relative_to(ROOT / name)).is_file()


def test_play(installed, tmp_path):
    async def menu(url):
        player = await WirePlayer.join(url)
        await player.hello()
        await player.leave()
        return player.html

    with Served(command=[installed / "lightsout"], cwd=tmp_path) as served:
        assert "Total score" in asyncio.run(menu(served.url))


def test_export_gives_the_same_zip_as_the_checkout(installed, tmp_path, game_zip):
    export(tmp_path / "game.zip", "--no-check", command=[installed / "lightsout"])
    assert unpacked(tmp_path / "game.zip").keys() == unpacked(game_zip).keys()
    assert (tmp_path / "game.zip").read_bytes() == game_zip.read_bytes()


def test_lab(installed, tmp_path, monkeypatch):
    (tmp_path := tmp_path / "my puzzles").mkdir()
    monkeypatch.chdir(tmp_path)
    port = free_port()
    command = [installed / "lightsout", "lab", "--no-browser", f"--port={port}"]
    settings = {"JUPYTER_TOKEN": "test", "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime")}

    def get(path):
        address = f"http://127.0.0.1:{port}/{path}?token=test"
        with urllib.request.urlopen(address, timeout=60) as reply:
            return reply.read().decode()

    with listening(command, port, 120, env=os.environ | settings):
        listed = {item["name"] for item in json.loads(get("api/contents/notebooks"))["content"]}
        assert listed >= {notebook.name for notebook in ROOT.glob("notebooks/*.ipynb")}
        assert "ipycanvas" in get("lab")
    assert (tmp_path / "lightsout-workbench/levels/curves.toml").is_file()


def test_report(installed, tmp_path):
    Path("boards.txt").write_text("010\n111\n010\n")
    run(installed / "lightsout", "report", "boards.txt")
    page = (tmp_path / "audit.html").read_text("utf-8")
    assert "Level audit: boards.txt" in page
    assert "data:image/png" in page


def test_puzzlegen(installed, tmp_path):
    run(installed / "puzzlegen", "--game", "lights", "-n", 5, "-t", "easy", "-s", 1, "-o", "out")
    assert len(json.loads((tmp_path / "out/bundle_easy_000.json").read_bytes())["puzzles"]) == 5


def test_gravity_compiles_even_with_the_worst_hash_and_nowhere_to_cache(installed):
    levels = family("default")[0]
    code = f"{WORST_CASE}\nprint(solve_all({levels!r}, max_moves=7))"
    assert run(installed / "python", "-c", code).strip() == str(solve_all(levels, max_moves=7))
