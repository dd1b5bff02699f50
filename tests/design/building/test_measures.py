"""Measures are open: ours and a designer's own can be aimed at, required and searched by."""

import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from lightsout import Board, InputError, Rules, Variant, solve
from lightsout.design import Tuning, board_features, find_boards, measure, new_pack, read_packs
from lightsout.design.building import measures
from lightsout.design.building.checks import check_levels
from lightsout.design.building.measures import MEASURES, figures_of, load_measures
from lightsout.design.building.saving import build_folder
from lightsout.design.differences import Placed
from lightsout.design.players.taught import falls_to_one_chase, taught_run
from lightsout.play import method
from lightsout.play.sight import DEFAULT_WEIGHTS
from tests.design.sample_levels import by_hand, sample_folder

OWN = """
import sys
from lightsout.design import measure

sys.measures_run = True

@measure(title="Top row", unit="lights")
def top(board):
    return sum(map(bool, board.rows[0]))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "measures_run", False, raising=False)
    new_pack("p", Rules(5, 5), 6, folder=tmp_path)
    (tmp_path / "measures.py").write_text(OWN)
    yield tmp_path
    load_measures(tmp_path / "nowhere")
    assert "top" not in MEASURES


def tops(folder):
    return [sum(level.board.rows[0]) for level in read_packs(folder)["p"].levels]


def test_a_designers_measure_is_aimed_at_required_and_reviewed(folder):
    tuning = Tuning(folder)
    tuning.retune("p", clicks=(4, 6), top=(0, 5), bend=0, symmetric=0)
    tuning.save()
    assert tops(folder) == [0, 1, 2, 3, 4, 5]
    level = read_packs(folder)["p"].levels[2]
    assert Placed(level, 3).difficulty(DEFAULT_WEIGHTS).endswith("won, top row 2 lights")
    tuning.retune("p", lit=(8, 14), require={"top": (4, None), "one_chase": 0})
    tuning.save()
    assert min(tops(folder)) >= 4 and Tuning(folder).saved == tuning.saved


def test_a_search_finds_the_workspaces_measures_by_itself(folder, monkeypatch):
    monkeypatch.setattr(measures, "levels_folder", lambda: folder)
    load_measures(folder / "nowhere")
    assert [board.rows[0] for board in find_boards(Rules(5, 5), 2, top=5)] == [(1,) * 5] * 2


def test_checking_and_so_exporting_never_run_the_file(folder):
    by_hand(folder / "packs/p.toml", "surprisal = [0,", "top = [0,")
    assert "its source has changed" in check_levels(folder)[0] and not sys.measures_run
    build_folder(folder)
    assert sys.measures_run
    load_measures(folder / "nowhere")
    sys.measures_run = False
    assert not check_levels(folder) and not sys.measures_run


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("measures.py", "import sys", "import nothing", "measures.py: line 2: ModuleNotFound"),
        ("measures.py", "def top(", "def top((", r"measures.py: SyntaxError: .* line 8"),
        ("measures.py", "rows[0]", "rows[9]", "the measure top gave no number .* line 9: Index"),
        ("measures.py", "return ", "return 'x' or ", "the measure top gave no number"),
        ("measures.py", "return ", "return None and ", "top, which does not apply"),
        ("measures.py", "def top", "def par", "par is a name of ours"),
        ("measures.py", "def top", "def Top", "a measure's name has small letters"),
        ("measures.py", 'title="Top row", unit=', "", "write @measure, or name what you give it"),
        ("measures.py", 'unit="lights"', "step=0", "top: harder must be 1 or -1, and step more"),
        ("packs/p.toml", "top = [0,", "top = [nan,", r"top must be \[first, last\]"),
        ("packs/p.toml", "top =", "tops =", "no measure named tops; did you mean top"),
        ("packs/p.toml", "seed = 1", "require.top = 'a'", "curve.require: top must be a number"),
        ("packs/p.toml", "seed = 1", "require = { top = 9, lit = [1, 25] }", "tight .* top = 9"),
    ],
)
def test_a_fault_names_its_place(folder, file, old, new, message):
    by_hand(folder / "packs/p.toml", "surprisal = [0,", "top = [0,")
    by_hand(folder / file, old, new)
    with pytest.raises(InputError, match=message):
        build_folder(folder)


def test_a_measure_that_a_notebook_defines_anew_is_used_anew(folder, monkeypatch):
    monkeypatch.setitem(MEASURES, "side", replace(MEASURES["par"], name="side"))
    tuning = Tuning(folder)
    tuning.retune("p", clicks=(5, 5), side=(5, 5), symmetric=0)
    for row in (0, 4):

        @measure
        def side(board, row=row):
            return sum(board.rows[row])

        assert all(sum(level.board.rows[row]) >= 4 for level in tuning.after("p").levels[:3])


def test_a_tier_meets_its_requirements(tmp_path):
    tuning = Tuning(sample_folder(tmp_path))
    tuning.retune(Variant(5, 2), "medium", require={"decoys": (1, None)})
    tuning.save()
    levels = Tuning(tuning.folder).opened("5x5-2").levels[10:20]
    assert all(board_features(level.board).decoys for level in levels)
    assert "format = 3" in (tuning.folder / "curves.toml").read_text()


def test_a_search_finds_boards_by_idea():
    found = find_boards(Rules(5, 5), 4, par=6, symmetry=(2, None), one_chase=0, decoys=1)
    assert len(set(found)) == 4
    for board in found:
        features = board_features(board)
        assert (solve(board).clicks, features.decoys) == (6, 1) and features.symmetry > 1
        assert not method.chase(board).is_solved


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"par": 5, "lit": (2, None), "one_chase": 0}, "tight requirement is one_chase = 0: "),
        ({"par": 1, "lit": 6, "symmetry": (1, 8)}, "among 3 boards.* lit = 6: .*nearest has 5"),
        ({"par": 8}, "tight requirement is par = 8"),
        ({"par": 2, "lit": 16, "decoys": 40}, "dropping one is not enough"),
        ({"par": 1, "lit": (None, 2)}, "tight requirement is lit of 2 or less"),
        ({"decoy": 1}, "did you mean decoys"),
    ],
)
def test_a_search_that_finds_nothing_names_the_tight_requirement(wanted, message):
    with pytest.raises(InputError, match=message):
        find_boards(Rules(4, 4), **wanted)


def scrambles(rules, count=15):
    chance = np.random.default_rng(1)
    return [Board.dark(rules).goal.after(*chance.choice(rules.buttons, 9)) for _ in range(count)]


@pytest.mark.parametrize("rules", [Rules(4, 4), Rules(5, 5), Rules(6, 6, 3), Rules(5, 4, 3)])
def test_the_taught_player_presses_what_the_lessons_say(rules):
    for start in scrambles(rules):
        board, moves = start, 0
        while not board.is_solved:
            mend = enumerate(method.mending_presses(board))
            cells = method.chase_presses(board)[:1] or [
                cell for cell, count in mend for _ in range(count % rules.states)
            ]
            board, moves = board.after(*cells), moves + len(cells)
        assert taught_run(start) == (moves, 1 if method.chase(start).is_solved else 2)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(6, 6, wrap=True),
        Rules(4, 4, 4),
        Rules(7, 7, shape="diagonal"),
        Board.parse("_#_#_ ##### ##### _###_ __#__").with_goal("on").rules,
    ],
)
def test_other_rules_are_chased_and_mended_to_a_win(rules, monkeypatch):
    pressed, after, starts = [], Board.after, scrambles(rules)
    monkeypatch.setattr(
        Board, "after", lambda b, *cells: (pressed.extend(cells), after(b, *cells))[1]
    )
    for start in starts:
        pressed.clear()
        run = taught_run.__wrapped__(start)
        assert after(start, *pressed).is_solved and run.moves == len(pressed)


def test_rules_that_cannot_be_chased_have_no_figure():
    board = Board.dark(Rules(6, 6, shape="lines")).after(7)
    assert taught_run(board) is None and not falls_to_one_chase(board)


def test_a_pack_has_its_own_stars_until_it_hands_them_back(tmp_path):
    new_pack("p", Rules(3, 3), 2, folder=(folder := sample_folder(tmp_path)))
    tuning = Tuning(folder)
    tuning.set_stars(pack="p", three=60, two=40)
    tuning.set_stars(three=95)
    tuning.save()
    assert read_packs(folder)["p"].thresholds.three == 60 and not check_levels(folder)
    tuning.share_stars("p")
    tuning.save()
    assert read_packs(folder)["p"].thresholds.three == 95


@pytest.mark.parametrize("rules", [Rules(5, 5), Rules(6, 6, wrap=True)])
def test_a_new_pack_is_gentle_and_no_level_is_another_shifted(tmp_path, rules):
    levels = new_pack("p", rules, folder=tmp_path).levels
    won = figures_of(levels, "win_rate", DEFAULT_WEIGHTS)
    assert np.mean(won[7:10]) > 40 and np.mean(won[10:15]) > 18 and np.mean(won[15:]) < 30
    seen = set()
    for level in levels:
        grid = np.pad(level.board.rows, 0 if rules.wrap else (0, rules.width))
        turns = [np.rot90(side, k) for side in (grid, grid.T) for k in range(4)]
        shifts = product(turns, product(range(len(grid)), repeat=2))
        seen.add(min(np.roll(turn, by, (0, 1)).tobytes() for turn, by in shifts))
    assert len(seen) == 20


def test_a_search_follows_an_edit_to_the_measures_file(folder):
    load_measures(folder)
    (folder / "measures.py").write_text(OWN.replace("return sum", "return 10 + sum"))
    (board,) = find_boards(Rules(5, 5), 1, top=np.int64(12))
    assert sum(board.rows[0]) == 2


@pytest.mark.parametrize(
    ("body", "cause"),
    [("'3'", "returned '3'"), ("1e999", "returned inf"), ("1 / 0", "line 6: ZeroDivisionError")],
)
def test_a_measure_that_gives_no_number_is_named_with_the_cause(folder, body, cause):
    head = "from functools import cache\nfrom lightsout.design import measure\n@measure\n@cache\n"
    (folder / "measures.py").write_text(f"{head}def top(board):\n    return {body}\n")
    load_measures(folder)
    with pytest.raises(InputError, match=f"top gave no number .*{cause}"):
        find_boards(Rules(5, 5), top=1)
