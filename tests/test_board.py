from xml.etree import ElementTree

import pytest
from hypothesis import given

from lightsout import Board, InputError, Rules
from tests.strategies import boards


@pytest.mark.parametrize(
    "text",
    [
        "010/111/011",
        "010 111 011",
        " 010\r\n111\r\n011\r\n",
        "010111011",
        ".#./###/.##",
        "0 1 0\n1 1 1\n0 1 1",
        "010 / 111 / 011 /",
    ],
)
def test_every_spelling_reads_alike(text):
    assert str(Board.parse(text)) == "010/111/011"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("010/11/010", "row 2 has 2 cells, but row 1 has 3"),
        ("010/1x1/010", "row 2, column 2 is 'x'"),
        ("010/121/010", "row 2, column 2 is 2, but with 2 states"),
        ("01001", "5 cells do not make a square board"),
        ("1.01011E+24", "spreadsheet"),
        ("1,01011e24", "spreadsheet"),
        ("1,010,110,101,000,001,010,110,101", "spreadsheet"),
        ("100011100010100011100010", "dropped its leading zeros"),
        ("/".join(["0" * 65] * 2), "1 to 64 cells a side"),
        ("0" * 10**6, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_board_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Board.parse(text)


@given(boards())
def test_text_and_repr_rebuild_the_board(board):
    assert eval(repr(board)) == board
    assert Board.parse(str(board), board.rules.states).rows == board.rows


def test_a_press_cycles_the_cell_and_its_neighbours():
    once = Board.dark(Rules(3, 3, 3)).press(0, 1)
    assert [str(once), str(once.press(0, 1))] == ["111/010/000", "222/020/000"]
    assert once.press(0, 1).press(0, 1).is_solved
    assert str(Board.dark(Rules(3, 3, wrap=True)).press(0, 0)) == "111/100/100"


def test_a_hole_has_no_light_and_no_button():
    board = Board.parse("0_0/000", rules=Rules(3, 2, shape="lines", holes={(1, 2)}))
    assert str(board.press(0, 0)) == "1_1/10_"
    assert "holes=[(0, 1), (1, 2)]" in repr(board)
    with pytest.raises(InputError, match="is a hole"):
        board.press(0, 1)
    with pytest.raises(InputError, match="row 2, column 3 is a hole"):
        Board.parse("000/001", rules=board.rules)


def test_a_goal_is_one_value_however_it_is_said():
    board = Board.parse("_2/22", 3)
    assert board.with_goal("on") == board.with_goal("_2/22") == board.with_goal("12/22")
    assert board.with_goal("on").is_solved
    assert board.with_goal("on").with_goal("00/00") == board
    with pytest.raises(InputError, match="the goal: row 2, column 2 is no hole"):
        board.with_goal("_2/2_")


def test_a_picture_leaves_holes_out_and_shows_the_goal():
    picture = ElementTree.fromstring(Board.parse("_1/00").with_goal("_0/10")._repr_svg_())
    (on, off, _), goal = picture.findall("{*}g")[0], picture.find("{*}g/{*}g")
    assert [light.get("fill") for light in goal] == [light.get("fill") for light in (off, on, off)]


def test_a_locked_cell_changes_but_cannot_be_pressed():
    board = Board.dark(Rules(2, 1, locked={(0, 0)}))
    assert board.press(0, 1).cells == (1, 1)
    for cell, cause in (((0, 0), "locked"), ((0, -1), "outside")):
        with pytest.raises(InputError, match=cause):
            board.press(*cell)


@pytest.mark.parametrize(
    "options",
    [
        {"states": 1},
        {"states": 10},
        {"shape": "blob"},
        {"shape": []},
        {"locked": [(3, 0)]},
        {"holes": [(0, 3)]},
        {"holes": [4]},
        {"wiring": [(0, 9)] * 9},
        {"goal": (1,) * 8},
        {"goal": (2,) * 9},
        {"goal": "on"},
    ],
)
def test_impossible_rules_are_refused(options):
    with pytest.raises(InputError):
        Rules(3, 3, **options)


def test_a_board_draws_itself():
    picture = ElementTree.fromstring(Board.parse("01/20", states=3)._repr_svg_())
    off, dim, bright, also_off = (light.get("fill") for light in picture[1])
    assert off == also_off
    assert len({off, dim, bright}) == 3
