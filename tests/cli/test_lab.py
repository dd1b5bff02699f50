"""Every command finds the same workspace, and none writes into an installed package."""

import asyncio
import json
import shutil

import pytest
from nbformat.sign import NotebookNotary
from typer.testing import CliRunner

from lightsout import paths
from lightsout.cli import app
from lightsout.cli.lab_files import TidyNotebooks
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


@pytest.fixture
def lab_save(tmp_path):
    """Loads a notebook and saves it, as Lab does after running it; what a reload then gets."""
    shutil.copytree(paths.project_folder("notebooks"), tmp_path, dirs_exist_ok=True)
    notary = NotebookNotary(db_file=":memory:", secret=b"test")
    files = TidyNotebooks(root_dir=str(tmp_path), notary=notary)

    async def save(name, change):
        notebook = json.loads(json.dumps((await files.get(name))["content"]))
        notebook["metadata"]["language_info"] |= {"version": "3.99"}
        notebook["metadata"]["kernelspec"]["display_name"] = "Python 3 (ipykernel)"
        for cell in notebook["cells"]:
            cell["metadata"] = {"editable": True, "tags": [], "scrolled": True} | cell["metadata"]
            for each in (cell, *cell.get("outputs", ())):
                each |= {"execution_count": 99} if "execution_count" in each else {}
                each.get("data", {})["application/vnd.jupyter.widget-view+json"] = {"model_id": "a"}
        blank = {
            "id": f"blank-{len(notebook['cells'])}",
            "cell_type": "markdown",
            "source": "",
            "metadata": {},
        }
        notebook["cells"].append(blank)
        change(notebook)
        await files.save({"type": "notebook", "content": notebook}, name)
        return (await files.get(name))["content"]

    return lambda name, change=len: asyncio.run(save(name, change))


def test_no_shipped_notebook_is_changed_by_being_opened_and_run(lab_save, tmp_path):
    shipped = {path: path.read_bytes() for path in tmp_path.glob("*.ipynb")}
    for path, content in shipped.items():
        assert lab_save(path.name)["cells"][-1]["id"].startswith("blank")
        assert path.read_bytes() == content, path.name
    assert len(shipped) > 10


def test_a_designers_own_text_and_results_are_saved_even_over_a_broken_file(lab_save, tmp_path):
    def work(notebook):
        notebook["cells"][0]["source"] = "Mine"
        notebook["cells"][1]["outputs"][0]["data"]["text/plain"] = "42"

    path = tmp_path / "tool-economy-tuner.ipynb"
    for change in (work, lambda _notebook: path.write_text("<<<<<<< HEAD")):
        lab_save(path.name, change)
        text, code, *_ = json.loads(path.read_bytes())["cells"]
        assert (text["source"], code["outputs"][0]["data"]["text/plain"]) == (["Mine"], ["42"])
