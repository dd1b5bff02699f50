import csv
import io

import pytest
from hypothesis import given

from lightsout import Board, InputError, Rules, solve
from lightsout.errors import hearing_warnings
from lightsout.formats import boards as reader
from lightsout.formats import flip
from lightsout.formats.boards import parse_board, parse_boards, read_boards
from lightsout.formats.csv_table import table_text
from tests.strategies import boards, rule_sets

FLAT = "0010001110001000000000001"
ROWS = "00100/01110/00100/00000/00001"
CLEAN = f"id,size,states,board,optimal\nplüs,5,2,{FLAT},1\nb,2,3,0120,\n"
ALL_ON_3X3 = "3x3:d074191345d1644c17058,ff8"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", ";").encode(),
        CLEAN.replace(",", "\t").encode(),
        CLEAN.replace(",", " , ").encode(),
        CLEAN.replace("\n", "\n,,,,\n\n").encode(),
        CLEAN.replace("board", "BOARD").replace("states", "States").encode(),
        CLEAN.replace(",5,2,", ",5x5,2.0,").encode(),
        CLEAN.replace(FLAT, f'="{FLAT}"').encode(),
        CLEAN.replace(FLAT, f"'{FLAT}").encode(),
        CLEAN.replace(",5,2,", ",5.00E+00,2E+00,").encode(),
        CLEAN.replace("size", "width,height")
        .replace(",5,", ",5,5,")
        .replace("b,2", "b,2,2")
        .encode(),
        CLEAN.replace(",", " | ").replace("optimal", "optimal\n---|---|---|---|---").encode(),
        f"```csv\n{CLEAN}```\n".encode(),
        f"{CLEAN}Total,7,5,,1\n".encode(),
        f"sep=,\nMy board pack, second draft\n\n{CLEAN}".encode(),
    ],
)
def test_a_csv_as_people_save_it(tmp_path, data):
    (tmp_path / "pack.csv").write_bytes(data)
    found = [(e.name, e.board, e.par) for e in read_boards(tmp_path / "pack.csv")]
    assert found == [("plüs", Board.parse(ROWS), 1), ("b", Board.parse("01/20", 3), None)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0100\n1110\n0100\n0000\n", ["0100/1110/0100/0000"]),
        ("0100\n\n1110\n\n0100\n\n0000\n", ["0100/1110/0100/0000"]),
        ("My puzzle\n# the first one\n.#\n##\n\n#.\n..\n", ["01/11", "10/00"]),
        ("01/11\n10/00\n", ["01/11", "10/00"]),
        (f"{FLAT}\n{FLAT}\n", [ROWS, ROWS]),
        ("010\n111\n", ["010/111"]),
        (f"{ALL_ON_3X3}\n01 11\n", ["111/111/111", "01/11"]),
    ],
)
def test_a_text_file(text, expected):
    assert [str(entry.board) for entry in parse_boards(text)] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no board was found"),
        ("id,cells\n", "needs a column named 'board'"),
        ("board\n01/11\n1.00011E+23\n", "line 3: a spreadsheet has turned"),
        ("size,board\n5,1110001000000000\n", "line 2: 16 cells.*leading zeros"),
        ("board\n" + f"{'101' * 5}{'0' * 10}\n" * 3, "spreadsheet has rounded"),
        ("board,size\n01/11,3\n", "line 2: the board is 2×2, but its size says 3×3"),
        ("board,states\n01/11,two\n", "line 2: states must be a whole number"),
        ("id,board\n7\n", "line 2: the board is empty"),
        ("id,board\n7,01/11,3\n", "line 2: 3 cells under 2 headings"),
        ('board,id\n01/11,"a\n10/00,b\n', "line 2: a quotation mark"),
        ("board\n" + "1010101010101010\n" * 12, "spreadsheet has rounded"),
        (f"board\n1000000000000001\n11{'0' * 23}\n", "spreadsheet has rounded"),
        ("SAVEFILE:1:x\nDESC:1:a\n" * 2, "more than one saved game"),
        ("SAVEFILE:1:x\nPARAMS:3:3xc\nDESC:3:a,b\n", "a Flip game ID looks like"),
        ("board,Board\n", "two columns"),
        ("01/11\n0x/11\n", "line 2: row 1, column 2"),
        ('[{"board": "01/11"}, {"bord": "01/11"}]', "level 2: none of its keys is board"),
        ('{"levels": ["01/11", 7]}', "level 2: "),
        ('[{"board": "01/11"},\n]', "line 2: JSON is malformed"),
        ('// mine\n{"cells": [0, 1, 1, 1]}', "line 1: JSON is malformed"),
        ('{"a":' * 99, "nested more than"),
        ("PK\3\4\0\0", "not a text file"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, text, cause):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=rf"bad\.csv: .*{cause}"):
        read_boards(tmp_path / "bad.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Level,Cells,Num States,Optimal Moves,Wrap\nA,012/210,3,4,TRUE\n",
        'name,board,states,par,wrap\nA,"[[0, 1, 2], [2, 1, 0]]",3,4,1\n',
        '[{"name": "A", "grid": [[0, 1, 2], [2, 1, 0]], "states": 3, "par": 4, "wrap": true}]',
        '{"id": "A", "board": "012/210", "states": "3", "optimal": 4.0, "wrap": "yes"}',
        '{"name": "Mine", "states": 3, "wrap": true, "worlds": [{"cols": 3, "rows": 2, "levels":'
        '[{"Id": "A", "Cells": [0, 1, 2, 2, 1, 0], "minMoves": 4, "solution": [1, 2]}]}]}',
        '{"rules": {"states": 3, "wrap": true}, "levels": {"A": {"board": "012 210", "par": 4}}}',
    ],
)
def test_csv_and_json_lists_have_the_same_headings(text):
    (entry,) = parse_boards(text)
    expected = Board.parse("012/210", rules=Rules(3, 2, 3, wrap=True))
    assert (entry.name, entry.board, entry.par) == ("A", expected, 4)


def test_a_level_has_its_own_rules_before_the_options():
    text = "board,shape,goal\n_1/11,lines,_0/01\n01/11,,\n"
    own, other = parse_boards(text, 2, reader.BoardOptions(shape="square", goal="on"))
    assert own.board.rules == Rules(2, 2, shape="lines", holes={(0, 0)}, goal=(0, 0, 0, 1))
    assert other.board.rules == Rules(2, 2, shape="square", goal=(1, 1, 1, 1))


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_BOARDS", 2)
    with pytest.raises(InputError, match="limit of 2"):
        parse_boards("01/11\n" * 3)
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(reader.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 16 MiB"):
        read_boards(tmp_path / "huge")


def test_a_flip_id_and_save():
    board = parse_board(ALL_ON_3X3)
    assert board == Board(Rules(3, 3), (1,) * 9)
    assert flip.game_id(board) == ALL_ON_3X3
    save = f"SAVEFILE:1:x\nGAME    :4:Flip\nPARAMS  :4:3x3c\nDESC    :25:{ALL_ON_3X3[4:]}\n"
    assert parse_boards(save)[0].board == board
    with pytest.raises(InputError, match="a save of 'Loopy'"):
        parse_boards(save.replace("Flip", "Loopy"))


def test_a_flip_matrix_is_read_by_rows():
    # Matrix 10 11: the left cell flips itself, the right cell flips both.
    assert solve(parse_board("2x1:b,c")).presses == ((0, 1),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3x3:d07,ff8", "has 3 hex digits"),
        ("2x1:z,c", "not a hex"),
        *((seed, "Random Seed") for seed in ("5x5c#123", "5#12345", "5r#abc", "10#987")),
    ],
)
def test_a_bad_flip_id(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_board(text)


@given(boards(rule_sets(states=[2], plain=True)))
def test_flip_ids_round_trip(board):
    back = parse_board(flip.game_id(board))
    assert (back.cells, back.rules.effects) == (board.cells, board.rules.effects)


def test_exported_text_cannot_run_as_a_formula():
    text = table_text(["id", "board", "optimal"], [["=1+1", "01/11", -1]])
    assert list(csv.reader(io.StringIO(text)))[1] == ["'=1+1", "01/11", "-1"]
    assert parse_boards(text)[0].name == "=1+1"


def test_a_board_with_digits_and_hashes_is_no_seed():
    assert str(parse_board("10#1")) == "10/11"


def heard(text, **options):
    doubts = []
    with hearing_warnings(doubts.append):
        return parse_boards(text, 2, reader.BoardOptions(**options)), doubts


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Level,Board,Fewest Presses,Number of states\nA,01/11,3,2\n", None),
        (
            "Board,Best Score,Colours,Empty\n01/11,3,3,\n",
            "columns were ignored: 'Best Score', 'Colours'",
        ),
        ("id,name,board,optimal,par\n1,A,01/11,3,4\n", "columns were ignored: 'name', 'par'"),
        (",board,width\n0,01/11,2\n", "columns were ignored: one with no heading, 'width'"),
        (
            '{"name": "A", "mod": 3, "levels": [{"board": "01/11", "best": 1}]}',
            "keys were ignored: 'mod', 'best'",
        ),
    ],
)
def test_every_ignored_column_is_named(text, named):
    (entry,), doubts = heard(text)
    assert doubts == ([f"these {named}"] if named else [])
    assert named or (entry.name, entry.par) == ("A", 3)


@pytest.mark.parametrize(
    ("headings", "cells", "ignored"),
    [
        ("Shape", "heart", ["shape"]),
        ("wrap", "gift paper", ["wrap"]),
        ("goal", "under 5 moves", ["goal"]),
        ("shape,wrap,Goal", "heart,no,12", ["shape", "goal"]),
    ],
)
def test_a_column_about_something_else_is_refused_with_the_way_around(headings, cells, ignored):
    text = f"board,{headings}\n010/111/010,{cells}\n"
    flags = " ".join(f"--ignore-column {name}" for name in ignored)
    with pytest.raises(InputError, match=f"^line 2: .*give {flags}$"):
        parse_boards(text)
    (entry,), doubts = heard(text, ignore_columns=tuple(ignored))
    assert (entry.board, doubts) == (Board.parse("010/111/010"), [])


def test_a_bad_board_is_not_blamed_on_its_shape():
    with pytest.raises(InputError) as caught:
        parse_boards("board,shape\n01/1,plus\n")
    assert "--ignore-column" not in str(caught.value)


def test_a_column_of_squares_may_be_about_the_boards():
    assert "--ignore-column shape" in heard("board,shape\n01/11,square\n")[1][0]
