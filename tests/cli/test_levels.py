import json
import os
import shutil

import pytest
from typer.testing import CliRunner

from lightsout import Rules, Variant
from lightsout.cli import app
from lightsout.cli.levels import unless_proved
from lightsout.design import find_boards, new_pack, read_classic, write_weights
from lightsout.paths import project_folder
from tests.design.sample_levels import STRANGER, sample_folder


@pytest.fixture
def folder(tmp_path):
    return sample_folder(tmp_path)


def run(command, folder, *flags):
    return CliRunner().invoke(app, ["levels", command, "--folder", str(folder), *flags])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.suffix}


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def test_build_restores_lost_files_and_check_passes(folder):
    shipped = contents(folder)
    (folder / "classic/4x4-3.json").unlink()
    (folder / "classic/6x6-2.json").write_text("")
    result = run("build", folder)
    assert (result.exit_code, result.output.count("written")) == (0, 2)
    assert contents(folder) == shipped
    result = run("check", folder)
    assert (result.exit_code, result.output) == (0, "All 180 levels are sound.\n")


def copy_level(source, target, *, flipped=False):
    def change(stored):
        level = stored["levels"][source - 1]
        board = level["board"][::-1] if flipped else level["board"]
        stored["levels"][target - 1] |= {"board": board, "optimal": level["optimal"]}

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: s["levels"][13].update(optimal=7), "level 14: its optimal is given as 7"),
        (lambda s: s["levels"][2].update(board="1" + "0" * 24), "level 3: the board cannot be"),
        (lambda s: s["levels"].pop(), "29 levels, not 30"),
        (lambda s: s["stars"].update(two=50), "star thresholds"),
        (copy_level(30, 5), "level 5: its par is 12, and the easy curve needs 3–6"),
        (copy_level(5, 1), "level 1: its par is 4, and the easy curve needs 3\n"),
        (copy_level(21, 30), "level 30: its par is 8, and the hard curve needs 12"),
        (copy_level(11, 20), "level 20: par falls from 7 to 5"),
        (copy_level(16, 17, flipped=True), "level 17: it is level 16 again"),
        (copy_level(16, 16, flipped=True), "level 16: it is not the board that curves.toml builds"),
    ],
)
def test_check_names_a_faulty_level(folder, change, message):
    path = folder / "classic/5x5-2.json"
    stored = json.loads(path.read_text())
    change(stored)
    path.write_text(json.dumps(stored))
    result = run("check", folder)
    assert result.exit_code == 1
    assert "5x5-2.json" in result.output and message in result.output


def test_check_fails_until_a_new_pin_is_built(folder):
    edit(
        folder / "curves.toml",
        "\n[5x5-2.pins]",
        '\n[5x5-2.pins]\n6 = "01010/11011/00000/11011/01010"',
    )
    assert "level 6: it is not the board pinned" in run("check", folder).output
    assert run("build", folder).output.count("written") == 1
    assert run("check", folder).exit_code == 0


@pytest.mark.parametrize("command", ["build", "check"])
def test_a_source_that_cannot_be_built_changes_nothing(folder, command):
    edit(folder / "curves.toml", "clicks = [1, 3]", "clicks = [1, 2]")
    edit(folder / "curves.toml", "clicks = [8, 12]", "clicks = [8, 16]")
    before, result = contents(folder), run(command, folder)
    assert result.exit_code == 2
    assert "curves.toml: 5x5-2.hard.clicks: too few distinct boards" in result.output
    assert contents(folder) == before


def test_unreadable_input_exits_with_2(folder):
    assert "curves.toml: cannot be read" in run("build", folder / "nowhere").output
    edit(folder / "classic/4x4-2.json", '"number": 2,', '"number": 2')
    result = run("check", folder)
    assert result.exit_code == 2 and "4x4-2.json: line 3" in result.output


def test_check_holds_a_kept_board_to_what_its_curve_requires(tmp_path):
    """The line is a true one of the shipped file, but with a board that one chase wins in par."""
    folder = shutil.copytree(project_folder("levels") / "classic", tmp_path / "classic").parent
    shutil.copyfile(project_folder("levels") / "curves.toml", folder / "curves.toml")
    level = read_classic(folder)[Variant(5, 2)].levels[25]
    (chased,) = find_boards(level.board.rules, 1, par=level.optimal, one_chase=100)
    edit(folder / "curves.toml", str(level.board), str(chased))
    assert run("build", folder).exit_code == 0
    assert "level 26: its curve requires one_chase of 0 to 90" in run("check", folder).output


def test_only_a_check_afresh_minds_that_other_weights_would_choose_other_boards(tmp_path):
    new_pack("small", Rules(5, 5), 6, folder=tmp_path)
    assert run("check", tmp_path, "--afresh").exit_code == 0
    write_weights(STRANGER, tmp_path)
    assert run("check", tmp_path).exit_code == 0
    result = run("check", tmp_path, "--afresh")
    assert result.exit_code == 1 and "not the board that small.toml builds" in result.output
    run("build", tmp_path, "--afresh")
    assert run("check", tmp_path, "--afresh").exit_code == 0


def test_a_proof_stands_until_a_file_changes_and_a_fault_is_always_found(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    path, seen = tmp_path / "a.txt", []

    def check(_folder):
        seen.append(path.read_text())
        return ["fault"] * (seen[-1] == "evil")

    def twice():
        return [unless_proved(check, tmp_path, "*.txt") for _ in range(2)]

    path.write_text("good")
    assert twice() == [[], []]
    (tmp_path / "b.txt").touch()
    assert twice() == [[], []]
    before = path.stat()
    path.write_text("evil")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert twice() == [["fault"], ["fault"]]
    assert seen == ["good", "good", "evil", "evil"]
