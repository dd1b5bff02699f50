import json
import shutil

import pytest
from typer.testing import CliRunner

from lightsout.cli import app
from lightsout.paths import project_folder


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, [*line.split(), "--folder", str(tmp_path)])


def stored(folder, name):
    return json.loads((folder / f"packs/{name}.json").read_text("utf-8"))


def test_the_flags_reach_the_pack_and_it_rebuilds_to_the_same_bytes(run, tmp_path):
    flags = "--size 4x3 --states 3 --shape diagonal --wrap --levels 4 --title Swirl"
    assert run(f"packs new a {flags}").exit_code == 0
    assert run("packs new b --outline _#_/###/### --goal on --levels 3").exit_code == 0
    a, b = stored(tmp_path, "a"), stored(tmp_path, "b")
    assert a["rules"] == {"width": 4, "height": 3, "states": 3, "shape": "diagonal", "wrap": True}
    assert (a["title"], [level["id"] for level in a["levels"]][-1]) == ("Swirl", "a_04")
    assert (b["rules"]["holes"], b["levels"][0]["goal"]) == ([[0, 0], [0, 2]], "010/111/111")
    assert run("levels build").output.count("unchanged") == 2
    assert run("levels check").output == "Every level of 2 packs is sound.\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("a", "a.toml: this pack exists already"),
        ("../b", "a pack's id is"),
        ("b --size 11", "up to 10×10, not 11×11"),
        ("b --levels 0", "1 to 2,000 levels, not 0"),
        ("b --size 4 --outline _#_/###/###", "the outline: "),
        ("b --from boards.csv", "boards.csv: line 3: the board cannot be solved"),
    ],
)
def test_a_refusal_writes_nothing(run, tmp_path, flags, message):
    (tmp_path / "boards.csv").write_text("board\n0100/1110/0100/0000\n1000/0000/0000/0000\n")
    assert run("packs new a --from boards.csv --levels 1").exit_code == 0
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    result = run(f"packs new {flags}")
    assert result.exit_code == 2 and message in result.output
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("a.json", '"optimal": 1', '"optimal": 2', "a.json: level 1: its optimal is given as 2"),
        ("a.toml", "length = 3", "length = 4", "level 4: it is not the board that a.toml builds"),
        ("a.toml", '"A"', '"B"', "its title"),
    ],
)
def test_check_fails_until_a_pack_is_built_again(run, tmp_path, file, old, new, message):
    run("packs new a --size 3 --levels 3")
    path = tmp_path / "packs" / file
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    result = run("levels check")
    assert result.exit_code == 1 and message in result.output
    assert run("levels build").exit_code == (2 if file == "a.json" else 0)
    assert run("levels build --force").exit_code == run("levels check").exit_code == 0


def test_races_are_built_on_request_and_checked(run, tmp_path):
    run("packs new a --size 3 --levels 3")
    races = tmp_path / "races"
    races.mkdir()
    config = shutil.copy(project_folder("levels") / "races/puzzlegen.cfg", races)
    text = (races / "puzzlegen.cfg").read_text().replace("1830", "5").replace('"all"', '"easy"')
    (races / "puzzlegen.cfg").write_text(text)
    assert "add --races" in run("levels build").output
    assert list(map(str, races.iterdir())) == [config]
    assert run("levels build --races").exit_code == run("levels check").exit_code == 0
    lines = races / "easy.jsonl"
    lines.write_text(lines.read_text().replace('"optimal":', '"optimal":1', 1))
    result = run("levels check")
    assert result.exit_code == 1 and "easy.jsonl: line 1: puzzle 1: its optimal" in result.output
