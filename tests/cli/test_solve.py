import json

import pytest
from typer.testing import CliRunner

from lightsout.cli import app
from lightsout.paths import project_folder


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
    ],
)
def test_bad_input_exits_2(arguments, cause):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
