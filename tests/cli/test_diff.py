"""`lightsout levels diff`, in a real git repository."""

import json
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from lightsout.cli import app
from lightsout.formats.pack_file import pack_ids
from lightsout.paths import project_folder


def git(folder, *arguments):
    author = "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
    subprocess.run(["git", *author, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    top, others = tmp_path_factory.mktemp("repository"), set(pack_ids()) - {"shapes"}
    unused = shutil.ignore_patterns(
        "races", "?x?-3.json", "6x6*", *(f"{name}.*" for name in others)
    )
    shutil.copytree(project_folder("levels"), top / "game/levels", ignore=unused)
    for command in (["init", "--template="], ["add", "."], ["commit", "-m", "Ship"]):
        git(top, *command)
    return top


@pytest.fixture
def folder(repository, tmp_path):
    return shutil.copytree(repository, tmp_path, dirs_exist_ok=True) / "game/levels"


def diff(folder, *arguments):
    return CliRunner().invoke(app, ["levels", "diff", "--folder", str(folder), *arguments])


def rewrite(path, change):
    stored = json.loads(path.read_bytes())
    change(stored)
    path.write_text(json.dumps(stored))
    return stored


def rows(result):
    """The tables' cells, by level id."""
    lines = (line[2:-2].split(" | ") for line in result.stdout.splitlines() if line[:3] == "| `")
    return {key.strip("`"): cells for key, *cells in lines}


def test_a_hard_board_in_an_easy_place_is_a_new_cliff_until_it_is_committed(folder, tmp_path):
    assert "No level differs." in diff(folder).stdout
    path = folder / "classic/5x5-2.json"
    easy, hard = (json.loads(path.read_bytes())["levels"][n] for n in (2, 29))
    rewrite(path, lambda s: s["levels"][2].update(board=hard["board"], optimal=hard["optimal"]))
    result = diff(folder, "-o", str(tmp_path / "review.html"))
    ((key, (number, what, par, difficulty)),) = rows(result).items()
    assert (key, number, what) == ("5x5_2state_03", "3", "was level 30")
    assert par == f"{easy['optimal']} → {hard['optimal']}"
    before, after = (float(side.split()[0]) for side in difficulty.split(" → "))
    assert after > before + 10
    assert "1 level changed in 1 set, with 1 new cliff" in result.stdout
    assert "**New cliff** at level 3 (`5x5_2state_03`)" in result.stdout
    page = BeautifulSoup((tmp_path / "review.html").read_bytes(), "html.parser")
    lit = [int(svg["aria-label"].split()[1]) for svg in page.select("article svg")]
    assert lit == [easy["board"].count("1"), hard["board"].count("1")]

    git(folder, "commit", "-am", "Raise a wall")
    rewrite(path, lambda s: s["levels"][2].update(board=hard["board"][::-1]))
    assert "1 level changed in 1 set, with no new cliff" in diff(folder).stdout
    assert "with 1 new cliff" in diff(folder, "HEAD~1").stdout


def test_a_packs_levels_are_followed_by_id(folder):
    def rearrange(stored):
        levels = stored["levels"]
        levels.insert(6, levels.pop(1))
        levels[-1] = levels[-1] | {"id": "shapes_new"}
        stored["title"] = "<b>Odd | ones</b>"

    ids = [
        level["id"] for level in json.loads((folder / "packs/shapes.json").read_bytes())["levels"]
    ]
    rewrite(folder / "packs/shapes.json", rearrange)
    result = diff(folder)
    assert {key: cells[:2] for key, cells in rows(result).items()} == {
        ids[1]: ["7", "moved from 2"],
        "shapes_new": [str(len(ids)), "added"],
        ids[-1]: [str(len(ids)), "removed"],
    }
    assert r"to “\<b\>Odd \| ones\</b\>”" in result.stdout


def test_a_whole_pack_comes_and_goes(folder):
    stored = json.loads((folder / "packs/shapes.json").read_bytes())
    short = stored | {"id": "short", "levels": [stored["levels"][0] | {"id": "short_01"}]}
    (path := folder / "packs/short.json").write_text(json.dumps(short))
    assert rows(diff(folder))["short_01"][1] == "added"
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Add a pack")
    path.unlink()
    assert "It was removed." in (result := diff(folder)).stdout
    assert rows(result)["short_01"][1] == "removed"


def test_the_campaign_is_covered_field_by_field(folder):
    def tighten(stored):
        stored["title"] = "First steps"
        stored["levels"][1] |= {"moveLimit": 1, "difficulty": "hard"}

    rewrite(folder / "campaign/pack-1.json", tighten)
    result = diff(folder)
    ((key, (_title, what, _par, difficulty)),) = rows(result).items()
    assert (key, what) == ("2", "new difficulty and move limit")
    assert difficulty.startswith("easy, ") and difficulty.endswith("→ hard, 0% won")
    assert "**New cliff** at level 2" in result.stdout
    assert "Pack 1: Its title changed from “Tutorial” to “First steps”." in result.stdout


def test_a_source_that_was_edited_and_not_built_is_pointed_out(folder):
    for name in ("curves.toml", "packs/shapes.toml", "classic/4x4-2.json"):
        (folder / name).write_bytes((folder / name).read_bytes() + b"\n")
    (warning,) = diff(folder).stderr.splitlines()
    assert "packs/shapes.toml differs, but its levels do not" in warning


def test_what_cannot_be_compared_is_refused_in_a_sentence(folder, tmp_path):
    def refusal(place, *arguments):
        result = diff(place, *arguments)
        assert (result.exit_code, result.stdout) == (2, "")
        return result.stderr

    assert "git knows no commit 'nowhere'" in refusal(folder, "nowhere")
    assert "git knows no commit '--all'" in refusal(folder, "--", "--all")
    assert "must end in .html" in refusal(folder, "-o", str(folder / "curves.toml"))
    assert "HEAD has no built levels" in refusal(shutil.copytree(folder, tmp_path / "copy"))
    (folder / "classic/4x4-2.json").write_text("{")
    git(folder, "commit", "-am", "Break a set")
    assert "Error: HEAD:classic" in refusal(folder)
    (tmp_path / ".git").rename(tmp_path / "was-git")
    assert "is not in a git repository" in refusal(folder)
