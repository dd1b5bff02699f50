import json

import pytest

from lightsout import Board, InputError, Rules
from lightsout.formats.bundle_file import (
    Bundle,
    BundlePuzzle,
    bundle_line,
    bundle_text,
    read_bundles,
)


def pressed(size, states, presses):
    board = Board.dark(Rules(size, size, states))
    for column in range(presses):
        board = board.press(1, column)
    return board


def sample(tier="easy", size=6):
    """6×6 has one solution a board, so the pars are known without a solver."""
    puzzles = [BundlePuzzle(str(pressed(size, 2, n)), 2, n, n / 10) for n in range(1, 5)]
    return Bundle(tier=tier, puzzles=[*puzzles, BundlePuzzle(str(pressed(size, 3, 3)), 3, 6, 0.5)])


def test_files_come_back_by_tier_and_in_order_of_number(tmp_path):
    first, last, hard = sample(), sample(size=5), sample("hard")
    (tmp_path / "bundle_hard_000.json").write_text(bundle_text(hard))
    (tmp_path / "bundle_easy_1000.json").write_text(bundle_text(last))
    (tmp_path / "bundle_easy_999.json").write_text(bundle_text(first))
    (tmp_path / "bundle_easy_999.txt").write_text("# Bundle metadata\n")
    assert list(read_bundles(tmp_path).items()) == [("easy", (first, last)), ("hard", (hard,))]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = bundle_text(sample()).replace("\n", "\r\n")
    (tmp_path / "Bundle_Easy_000.JSON").write_bytes(text.encode(encoding))
    assert read_bundles(tmp_path) == {"easy": (sample(),)}


def test_only_the_line_that_is_taken_is_parsed(tmp_path):
    line = bundle_line(sample())
    (tmp_path / "easy.jsonl").write_text(f"{line}\nnonsense\n{line}")
    bundles = read_bundles(tmp_path)["easy"]
    assert len(bundles) == 3
    assert bundles[0] == bundles[-1] == sample()
    with pytest.raises(InputError, match=r"easy\.jsonl: line 3: JSON is malformed"):
        bundles[1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"board": "1000/0000/0000/0000"}, "the board is unsolvable"),
        ({"optimal": 3}, "its optimal is given as 3, but is 2"),
        ({"board": str(pressed(7, 2, 2))}, "the board is 7×7"),
        ({"states": 5}, "a race has lights of 2 or 3 states, not 5"),
        ({"board": "000/000/000", "optimal": 0}, "the board has no light on"),
        ({"difficulty": 25}, "its difficulty must be from 0 to 1"),
    ],
)
def test_a_bad_puzzle_is_refused_with_file_place_and_cause(tmp_path, change, cause):
    stored = json.loads(bundle_text(sample()))
    stored["puzzles"][1] |= change
    (tmp_path / "bundle_easy_000.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match=f"bundle_easy_000.json: puzzle 2: {cause}"):
        read_bundles(tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "this is format 2"),
        ({"tier": "hard"}, "its tier is hard, but the file's name says easy"),
        ({"puzzles": []}, "a bundle holds 5 puzzles, not 0"),
    ],
)
def test_a_bad_bundle_is_refused(tmp_path, change, cause):
    stored = json.loads(bundle_text(sample())) | change
    (tmp_path / "bundle_easy_000.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match=f"bundle_easy_000.json: {cause}"):
        read_bundles(tmp_path)


def test_a_folder_that_is_missing_empty_or_ambiguous_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be read as a folder"):
        read_bundles(tmp_path / "missing")
    (tmp_path / "bundle_easy_000.bin").write_bytes(bytes(540))
    with pytest.raises(InputError, match="no Lights Out bundles"):
        read_bundles(tmp_path)
    (tmp_path / "easy.jsonl").write_text(bundle_line(sample()))
    (tmp_path / "bundle_easy_000.json").write_text(bundle_text(sample()))
    with pytest.raises(InputError, match="keep one kind"):
        read_bundles(tmp_path)
