"""`lightsout export` and `lightsout play --zip`, short of a browser."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lightsout.cli import app
from lightsout.export import downloads
from tests.exported import unpacked
from tests.served import small_levels


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(*arguments):
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code in (1, 2) and isinstance(result.exception, SystemExit), result.output
    assert not list(Path().glob("*.zip"))
    return result.output


def test_names_are_versioned_licences_are_there_and_nothing_is_faked(game_zip):
    files = unpacked(game_zip)
    for name, content in files.items():
        if name not in ("index.html", "sdk/mesa-sdk.js") and not name.startswith("licences/"):
            assert hashlib.sha256(content).hexdigest().startswith(re.search(r"-(\w+)\.", name)[1])
    assert re.search(rb"sdk/mesa-sdk\.js\?v=\w{10}", files["index.html"])
    assert b"Mozilla Public License" in files["licences/pyodide.txt"]
    assert b"PYTHON SOFTWARE FOUNDATION" in files["licences/python.txt"]
    assert b"Jim Crist-Harif" in files["licences/msgspec.txt"]
    for mentioned in re.findall(r"[\w-]+\.txt", files["licences/README.txt"].decode()):
        assert f"licences/{mentioned}" in files


def test_each_mode_is_a_download_of_its_own_and_nothing_else_is(game_zip):
    found = (re.match(r"python/mode-(\w+)-", name) for name in unpacked(game_zip))
    modes = {match[1] for match in found if match}
    assert modes == {"campaign", "learn", "make", "packs", "practice", "race"}


def test_the_worker_imports_no_widget_library():
    code = "import sys, lightsout.ui.hosts.worker; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "lightsout.ui.game" in loaded
    assert not {"anywidget", "ipycanvas", "ipywidgets", "traitlets"} & set(loaded)


def test_the_shell_takes_the_official_sdk_and_prints_the_servers_flags():
    advice = "To upload to PlayMesa, get mesa-sdk.js"
    without = CliRunner().invoke(app, ["export", "--hosted", "https://games.example"])
    assert advice in " ".join(without.output.split())
    Path("sdk").mkdir()
    Path("sdk/mesa-sdk.js").write_text("// official")
    url, share = "https://games.example/lo", "https://portal.example/play?game=7"
    result = CliRunner().invoke(app, ["export", "--hosted", url, "--share-url", share])
    assert f"--base-url /lo --share-url '{share}' --frame-ancestor" in result.output
    assert advice not in " ".join(result.output.split())
    files = unpacked("shell.zip")
    assert files["sdk/mesa-sdk.js"] == b"// official"
    assert json.dumps({"game": f"{url}/"}).encode() in files["index.html"]


@pytest.mark.parametrize("flag", ["--hosted", "--share-url"])
@pytest.mark.parametrize(
    "url", ["", "example.com", "javascript:alert(1)", "https://a b", "http://x:99999", "http://[x"]
)
def test_a_bad_address(flag, url):
    assert f"{flag} takes a whole address" in refusal("export", flag, url)


def test_an_output_that_is_not_a_zip():
    assert "must end in .zip" in refusal("export", "-o", "levels/curves.toml")


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("classic/4x4-2.json", '"optimal": 1', '"optimal": 2', "4x4-2.json: level 1"),
        pytest.param(
            "races/hard.jsonl",
            '"tier":"hard"',
            '"tier":"easy"',
            "hard.jsonl: line 1",
        ),
        ("campaign/pack-2.json", '"title"', '"titel"', "pack-2.json"),
    ],
)
def test_the_workspaces_levels_are_checked_first(monkeypatch, file, old, new, said):
    # It would play thousands of runs, and the campaign's fault here is met in reading.
    monkeypatch.setattr("lightsout.design.campaign.check_campaign", lambda _folder: [])
    path = small_levels(Path()) / file
    shutil.rmtree("levels/packs")  # the check would build them all
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    assert said in refusal("export")


def test_a_missing_node_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    assert "https://nodejs.org" in refusal("export")


def test_a_download_that_does_not_match_its_hash_leaves_no_cache(monkeypatch, tmp_path):
    cached, run = downloads.download(), downloads.run

    def without_npm(failure, *command, **options):
        if "ci" in command:
            return (options["cwd"] / "node_modules").symlink_to(cached / "node_modules")
        return run(failure, *command, **options)

    monkeypatch.setattr(downloads, "run", without_npm)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", (cached / "wheels").as_uri())
    pins = shutil.copytree(downloads._PINS, tmp_path / "pins")
    wheels = pins / "wheels.txt"
    wheels.write_text(re.sub(r"sha256:\w{4}", "sha256:0000", wheels.read_text(), count=1))
    monkeypatch.setattr(downloads, "_PINS", pins)
    monkeypatch.setenv(downloads.CACHE_VARIABLE, str(cache := tmp_path / "cache"))
    with pytest.raises(ValueError, match=r"(?s)pip could not fetch.*hashes"):
        downloads.download()
    assert list(cache.iterdir()) == []


@pytest.mark.parametrize(
    ("content", "said"),
    [(None, "cannot be read"), (b"hello", "not a zip"), (b"PK\5\6" + bytes(18), "no index.html")],
)
def test_trying_a_bad_zip(content, said):
    if content:
        Path("bad").write_bytes(content)
    assert re.search(f"bad: .*{said}", refusal("play", "--zip", "bad", "--port=0"))
