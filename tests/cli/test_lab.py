"""Every command finds the same workspace, and none writes into an installed package."""

import shutil

import pytest
from typer.testing import CliRunner

from lightsout import paths
from lightsout.cli import app
from lightsout.cli.workspace import fill_workspace
from lightsout.paths import levels_folder

NEW_PACK = ["packs", "new", "tiny", "--size", "3", "--levels", "2"]


def test_a_workspace_is_filled_once_and_found_from_beside_and_within(tmp_path, monkeypatch):
    fill_workspace(root := tmp_path / "lightsout-workbench")
    (root / "levels/curves.toml").write_text("# mine")
    fill_workspace(root)
    assert (root / "levels/curves.toml").read_text() == "# mine"
    for place in (tmp_path, root, root / "notebooks", root / "levels/packs"):
        monkeypatch.chdir(place)
        assert levels_folder() == root / "levels"


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The package as pip lays it out, and an empty folder to work in."""
    package = tmp_path / "site-packages/lightsout"
    shutil.copytree(paths.project_folder("levels"), package / "_assets/levels")
    monkeypatch.setattr(paths, "_PACKAGE", package)
    (tmp_path / "my work").mkdir()
    monkeypatch.chdir(tmp_path / "my work")
    return package


def test_a_command_that_writes_levels_makes_a_workspace_and_says_so(package, tmp_path):
    done = CliRunner().invoke(app, NEW_PACK)
    levels = tmp_path / "my work/lightsout-workbench/levels"
    assert f"Made the workspace {levels.parent}\nUsing the levels in {levels}\n" in done.stderr
    assert (levels / "packs/tiny.json").is_file()
    assert not list(package.rglob("tiny.*"))


def test_the_installed_levels_are_not_written_even_when_named(package):
    done = CliRunner().invoke(app, [*NEW_PACK, "--folder", str(package / "_assets/levels")])
    assert (done.exit_code, "is part of the installed package" in done.stderr) == (2, True)
    assert not list(package.rglob("tiny.*"))
