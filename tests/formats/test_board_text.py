import pytest

from lightsout import InputError
from lightsout.formats.boards import BoardOptions, parse_boards

PLUS = "010/111/010"
GRID = "0100\n1110\n0100\n0000\n"
FOUR = "0100/1110/0100/0000"
FLAT = "0100111001000000"
FLIP = "3x3:d074191345d1644c17058,ff8"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Level 1: {PLUS}\nsecond\t{FLAT}\nFlip one: {FLIP}\n", [PLUS, FOUR, "111/111/111"]),
        (f"Board\n{GRID}\nBoard\n{GRID}", [FOUR, FOUR]),
        (f"{PLUS}\nBoard\n{FOUR}\n", [PLUS, FOUR]),
        (f"{PLUS}\n010\n111\n010\n{PLUS}\n", [PLUS] * 3),
        (GRID.replace("\n", "\n\n") * 2, [FOUR, FOUR]),
        ("0100\n1110\n\n0100\n0000\n", [FOUR]),
        ("Top half\n0100\n1110\nLow half\n0100\n0000\n", ["0100/1110", "0100/0000"]),
        (f"4x4 boards\n=====\n# 1\n{GRID}# {PLUS}\n// {PLUS}\n2. Next\n{GRID}", [FOUR, FOUR]),
        (f"Saved 12/25/2026 at 10:30\nLevel 101\nLevel 10/30\n{GRID}", [FOUR]),
        ("### Level 3\n###\n#.#\n###\n", ["111/101/111"]),
        ("# . #\n. # .\n# . #\n", ["101/010/101"]),
        ("0,1,0\n1,1,1\n0,1,0\n,,\n0;1;0\n1;1;1\n0;1;0\n", [PLUS, PLUS]),
        (f"{FLAT}\n\n" * 16, [FOUR] * 16),
        (f"{FLAT}\n" * 40, [FOUR] * 40),
        (f"{'.#' * 8}\n" * 16, ["/".join(["01" * 8] * 16)]),
        ("010111010\n" * 9, ["/".join(["010111010"] * 9)]),
        ("Tiny\n0110\n", ["01/10"]),
        (f"https://example.org/flip.html#{FLIP}\n", ["111/111/111"]),
        # Symbols and holes
        ("Title\n*****\n.*.\n***\n.*.\n", [PLUS]),
        (f"***\n{PLUS}\n___\n{PLUS}\n", [PLUS, PLUS]),
        ("***\n***\n***\n", ["111/111/111"]),
        ("_1_\n___\n011\n", ["_1_/___/011"]),
        ("□ ■ □\n■ ■ ■\n□ ■ □\n\n⬜\ufe0f🟩⬜\ufe0f\n🟩🟩🟩\n⬜🟩⬜\n", [PLUS, PLUS]),
        ("One: .*./***/.*.\nTwo: ○●○ ●●● ○●○\nOdd: _1_/111/_1_\n", [PLUS, PLUS, "_1_/111/_1_"]),
        # Lists
        ("import numpy as np\nb = np.array([[0, 1, 0],\n  [1, 1, 1],\n  [0, 1, 0]], int)", [PLUS]),
        ("[[0. 1. 0.]\n [1. 1. 1.]\n [0. 1. 0.]]\n", [PLUS]),
        ("[\n [false, true, false], # top\n [1, 1, 1],\n [0, 1, null],\n]", ["010/111/01_"]),
        ("% mine\nA = [0 1 0\n1 1 1\n0 1 0];\nB = [0,1,0; 1,1,1; 0,1,0]", [PLUS, PLUS]),
        ("int b[3][3] = {{0,1,0},{1,1,1},{0,1,0}};\nc = ((0, 1), (1, 1))", [PLUS, "01/11"]),
        ("[0, 1, 0]\n[1, 1, 1]\n[0, 1, 0]\n\n[0,1,0,1,1,1,0,1,0]\n", [PLUS, PLUS]),
        (f"[[[0, 1], [1, 1]], ['.#.', '###', '.#.'], '{PLUS}']", ["01/11", PLUS, PLUS]),
        (f"[{list(map(int, FLAT))}, {list(map(int, FLAT))}]", [FOUR, FOUR]),
        (f"[Level 1]\n{GRID}Level [2]\n{GRID}", [FOUR, FOUR]),
        (f"Puzzle,Level\n{GRID}Hint: [1, 2]\nRating: ⭐⭐⭐\nName: __________\n{GRID}", [FOUR] * 2),
        # A count, a size or a running number
        (f"1\n\n{GRID}", [FOUR]),
        (f"4\n{GRID}", [FOUR]),
        (f"2\n{GRID * 2}", [FOUR] * 2),
        (f"10\n{GRID * 10}", [FOUR] * 10),
        (f"2\n{PLUS}\n{FLAT}\n", [PLUS, FOUR]),
        (f"2\n{FLAT}\n{FLAT}\n", [FOUR] * 2),
        ("2 3\n010\n111\n110\n100\n", ["010/111", "110/100"]),
        (f"2\n4\n{GRID}3 3\n010\n111\n010\n", [FOUR, PLUS]),
        (f"1\n{GRID}2\n{GRID}3\n{GRID}", [FOUR] * 3),
        (f"10\n11\n\n{GRID}", ["10/11", FOUR]),
        (f"1\n1\n1\n\n{GRID}", ["1/1/1", FOUR]),
    ],
)
def test_every_board_is_found(text, expected):
    assert [str(entry.board) for entry in parse_boards(text)] == expected


def test_a_name_goes_with_its_board():
    (entry,) = parse_boards(f"\nThe plus: {PLUS}")
    assert (entry.name, entry.place) == ("The plus", "line 2")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{PLUS}\nsecond {PLUS}\n", "line 2: this line has both words and cells"),
        (f"{PLUS}\nRow 1: 0100\n", "line 2: this line has both"),
        (f"{PLUS}\nnext 0 1 0\n", "line 2: this line has both"),
        (f"{PLUS}\nxox/oxo/xox\n", "line 2: row 1, column 1 is 'x'"),
        ("0100\nOOO1\n0100\n0000\n", "line 1: row 2, column 1 is 'O'"),
        ("0100\n1110\n# half\n0100\n0000\n", "line 1: a note lies between rows"),
        ("### top\n#.#\n###\n", "a square one that starts on line 1"),
        ("try 010\n100\n000\n", "a square one that starts on line 1"),
        (f"{FLAT}\n{GRID}", "0100 could be a number, a stray row"),
        (GRID * 2, "one 4×8 board, or 2 boards of 4×4"),
        (GRID * 17, "more than 64 rows"),
        (f"{FLAT}\n" * 16, "one 16×16 board, or 16 boards of 4×4"),
        ("010111010\n" * 3, "one 9×3 board, or 3 boards of 3×3"),
        ("010 101\n111 000\n010 101\n", "line 1: .*side by side"),
        ("0100/1110/\n0100/0000\n", "line 1: .*go on"),
        (f"7\n\n{GRID}", "line 1: 7 is neither the number of boards"),
        (f"{'101' * 5}{'0' * 10}\n" * 3, "spreadsheet has rounded"),
        (f"3\n{GRID}\n{GRID}", "line 1: 3 is neither the number of boards, which is 2"),
        (f"2\n{GRID}", "--size 4x2 or --size 4x4"),
        (f"4\n{GRID * 2}", "--size 4x2 or --size 4x4"),
        ("⬛⬜\n⬜⬜\n", "--symbols '⬛⬜'"),
        ("🟥🟩\n🟩🟩\n", "--symbols"),
        ("#*#\n***\n#*#\n", "--symbols"),
        ("\ngrid = [[0, 1],\n [1, 1]\n", "line 2: this list is not closed"),
        ("[[0, 1], [1]]", "row 2 has 1 cells"),
        ("[0 1; 1]", "rows of equal length"),
        ("[[0, 1], [1, -1]]", "not -1"),
        ("[[0, 1], [1, print(1)]]", "cannot be read"),
        ("[[0, 1], [1, 1]], [[0, 1], [1, 1]]", "two lists"),
        ("[[0, 1],\n [1, 1]]\n01/1x\n", "line 3: row 2"),
    ],
)
def test_nothing_is_guessed_or_passed_over(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_boards(text)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (GRID * 20, {"size": (4, 4)}, [FOUR] * 20),
        ("2\n010\n111\n110100\n", {"size": (3, 2)}, ["010/111", "110/100"]),
        ("010111010\n" * 3, {"size": (9, 3)}, ["/".join(["010111010"] * 3)]),
        ("Top\n-X-\n---\nXXX\nNext: X-/_X\n", {"symbols": "-X"}, ["010/000/111", "10/_1"]),
        ("abc\ncba\n", {"symbols": "abc"}, ["012/210"]),
        ("⬛\ufe0f⬜\ufe0f\n⬜⬜\n", {"symbols": "⬜\ufe0f⬛"}, ["10/00"]),
    ],
)
def test_options_settle_the_reading(text, options, expected):
    assert [str(e.board) for e in parse_boards(text, 2, BoardOptions(**options))] == expected


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (f"{GRID}0100\n0000\n", {"size": (4, 4)}, "line 5: the board is 4×2"),
        ("#OO#\n#Oz#\n####\n", {"symbols": "#O"}, "'z' is not one of the symbols"),
    ],
)
def test_a_board_that_belies_the_options_is_refused(text, options, cause):
    with pytest.raises(InputError, match=cause):
        parse_boards(text, 2, BoardOptions(**options))
