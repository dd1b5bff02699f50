import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lightsout.cli import app
from lightsout.paths import project_folder

CASES = Path(__file__).parent / "cases"


def run(*arguments, **options):
    return CliRunner().invoke(app, ["solve", *map(str, arguments)], **options)


def test_it_shows_the_board_and_the_presses():
    result = run("010/111/010")
    assert result.exit_code == 0
    assert "optimal 1 click\n" in result.stdout
    assert "# # #    . 1 ." in result.stdout


def test_an_unsolvable_board_is_an_answer():
    result = run("1000/0000/0000/0000")
    assert (result.exit_code, "Quiet pattern" in result.stdout) == (0, True)


def test_json_gives_a_line_a_board(tmp_path):
    (tmp_path / "p.csv").write_text("board,states\n010/111/010,3\n1000/0000/0000/0000,\n")
    lines = [json.loads(line) for line in run(tmp_path / "p.csv", "--json").stdout.splitlines()]
    assert [line["optimal"] for line in lines] == [2, None]
    assert lines[0]["presses"] == [[0, 0, 0], [0, 2, 0], [0, 0, 0]]


def test_other_sources():
    assert json.loads(run("-", "--json", "--states", 3, input="2").stdout)["optimal"] == 1
    assert json.loads(run("../..", "--json").stdout)["optimal"] == 0
    assert json.loads(run("1" * 400, "--json").stdout)["optimal"] == 224
    assert "30 boards, 0 unsolvable" in run(project_folder("levels") / "classic/5x5-3.json").stdout


def test_names_stay_text(tmp_path):
    (tmp_path / "p.csv").write_text("id,board\n[/bold]\x1b[2J,1\n")
    assert "[/bold] [2J" in run(tmp_path / "p.csv").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "missing.csv: cannot be read"),
        (["012/000/000"], "column 3 is 2"),
        (["010/111/010", "--states", "10"], "2 to 9"),
        (["1.01011E+24"], "spreadsheet"),
        (["010/111", "--shape", "merlin"], "needs a 3×3 grid"),
        (["010/111", "--shape", "blob"], "one of plus"),
        (["010/111", "--goal", "11/11"], "the goal: the board is 2×2"),
        (["010/111", "--size", "99"], "1 to 64"),
        (["010/111", "--symbols", "00"], "different characters"),
        (["xox/oxo"], "--symbols"),
        (["2x1:b,c", "--layout", "hex"], "Flip is played on squares"),
    ],
)
def test_bad_input_exits_2(arguments, cause):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    "case", json.loads((CASES / "answers.json").read_text()), ids=lambda case: case["file"]
)
def test_boards_as_people_bring_them(case):
    result = run(CASES / case["file"], *case["flags"], "--json")
    assert [json.loads(line)["optimal"] for line in result.stdout.splitlines()] == case["optimal"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["np.array([[False, True, False], [True, True, True]])"],
        ["[0 1 0; 1 1 1]"],
        ["010111", "--size", "3x2"],
        ["aba/bbb", "--symbols", "ab"],
        ["⬛🟨⬛/🟨🟨🟨"],
    ],
)
def test_a_typed_board_in_other_forms(arguments):
    assert json.loads(run(*arguments, "--json").stdout)["board"] == "010/111"


def test_a_goal_keeps_the_cells_that_may_end_in_any_state():
    printed = run("_11/111/111", "--goal", "_1?/???/??0", "--json").stdout
    assert json.loads(printed)["goal"] == "_1?/???/??0"
    assert run("-", "--json", input=printed).stdout == printed


def test_lit_only_play_gives_the_order_of_its_presses():
    assert "In this order: row 2, column 2." in run("010/111/010", "--lit-only").stdout


def test_the_answer_shows_the_rules_and_reads_back():
    flags = ["_1_/111/_1_", "--shape", "lines", "--wrap", "--goal", "on", "--states", 4]
    assert "3×3, 4 states, shape lines, wrap, goal _3_/333/_3_: optimal 2 c" in run(*flags).stdout
    assert "_ 1 _    _ . _" in run(*flags).stdout
    printed = run(*flags, "--json").stdout
    assert run("-", "--json", input=printed * 2).stdout == printed * 2


def test_an_encoding_can_be_named(tmp_path):
    (tmp_path / "p.csv").write_text("name;board\n Шифр;11/10\n", "cp1251")
    assert "Шифр" in run(tmp_path / "p.csv", "--encoding", "cp1251").stdout
    assert "not in the encoding utf-8" in run(tmp_path / "p.csv", "--encoding", "utf-8").stderr
    assert "no encoding named 'rot13'" in run(tmp_path / "p.csv", "--encoding", "rot13").stderr


def test_a_guessed_encoding_and_an_ignored_column_are_told_beside_clean_json(tmp_path):
    name = "Уровень 1"
    (tmp_path / "p.csv").write_text(f"name;board;Best;shape\n{name};11/10;1;key\n", "cp1251")
    result = run(tmp_path / "p.csv", "--json", "--ignore-column", "Shape")
    assert json.loads(result.stdout)["optimal"] == 1
    assert result.stderr.splitlines() == [
        "Warning: p.csv was read as cp1251; if its letters look wrong, name its encoding, "
        "as in --encoding cp1251",
        "Warning: these columns were ignored: 'Best'",
    ]
