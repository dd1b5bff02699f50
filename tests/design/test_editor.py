import numpy as np
import pytest
from bs4 import BeautifulSoup

from lightsout import Board, Rules, solve
from lightsout.board import canonical
from lightsout.design import Tuning, Weights, board_features, difficulty
from lightsout.design.building.nearby import leading_neighbours, neighbours, ranked
from lightsout.design.widgets import Editor
from lightsout.design.widgets.editor_tabs import exports
from lightsout.formats.boards import parse_boards
from lightsout.formats.pack_file import read_classic, read_packs
from lightsout.ui.runtime.markup import join
from tests.design.sample_levels import sample_folder
from tests.design.tool_driver import buttons, click, embedded, enter, save, text, upload, value

BOARD = Board.parse("01010/11011/00000/11011/01010")


@pytest.fixture
def folder(tmp_path):
    return sample_folder(tmp_path)


@pytest.fixture
def editor(folder):
    return Editor(BOARD, folder)


def paste(editor, typed):
    click(editor, "Import and export")
    enter(editor, "Boards to import", typed)
    click(editor, "Import")


@pytest.mark.parametrize("states", [2, 3, 7])
def test_each_press_adds_one_click_to_the_solution(folder, states):
    editor = Editor(Board.dark(Rules(6, 6, states)), folder)
    for cell in [(0, 0), (3, 4)]:
        editor.click(cell)
    assert solve(editor.board).cells == [(0, 0), (3, 4)]
    assert "Par 2" in text(editor)


def test_rule_changes_keep_the_lights_that_fit_and_can_be_undone(editor):
    click(editor, "Lock")
    editor.click((4, 4))
    editor.click((0, 0))
    enter(editor, "Width", 3)
    enter(editor, "Press shape", "knight")
    rules = Rules(3, 5, shape="knight", locked={(0, 0)})
    assert editor.board == Board.parse("010/110/000/110/010", rules=rules)
    click(editor, "Levels")
    assert "does not have the rules of the 4x4-2 set" in text(editor)
    click(editor, "Press")
    editor.click((0, 0))
    assert "That cell is locked" in text(editor)
    for _ in range(4):
        click(editor, "Step back")
    assert (editor.board, value(editor, "Width")) == (BOARD, "5")
    click(editor, "Step forward")
    assert editor.board.rules.locked == {(4, 4)}


def test_rules_beyond_the_search_are_said_to_be_so(folder):
    board = Board.dark(Rules(12, 12, 7, shape="neighbours")).press(3, 3)
    assert "par unknown" in text(Editor(board, folder))


def test_a_board_with_every_cell_locked_is_unsolvable(folder):
    editor = Editor(Board(Rules(1, 1, locked={(0, 0)}), (1,)), folder)
    assert "Unsolvable" in text(editor)
    click(editor, "Random")
    assert "All dark" in text(editor)


def test_every_export_imports_as_the_same_board(editor):
    click(editor, "Import and export")
    exports = [button["data-copy"] for button in buttons(editor, "[data-copy]")]
    assert len(exports) == 4
    for exported in exports:
        click(editor, "Clear")
        paste(editor, exported)
        assert editor.board == BOARD


@pytest.mark.parametrize("pack", ["wrap-around", "triangles", "cube", "constellations", "lit-only"])
def test_an_exported_file_holds_a_board_s_rules_and_its_par(pack):
    for level in read_packs()[pack].levels:
        exported = BeautifulSoup(join(*exports(level.board)).text, "html.parser")
        (entry,) = parse_boards(exported.select("pre")[1].text)
        assert (entry.par, solve(entry.board).clicks) == (level.optimal, level.optimal)
        assert entry.board.rules.effects == level.board.rules.effects


def test_a_flip_board_with_its_own_wiring_can_be_edited(editor):
    paste(editor, "2x1:d,c")
    assert value(editor, "Press shape") == "custom" and "Par 1" in text(editor)
    enter(editor, "Press shape", "plus")
    assert editor.board == Board.parse("11/")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "No board was found"),
        ("board\n11/11\n11/1<", "Line 3: row 2, column 2 is '<'"),
        ("1" * 169, "up to 12×12, not 13×13"),
    ],
)
def test_a_bad_import_says_why_and_keeps_the_board(editor, typed, message):
    paste(editor, typed)
    assert message in text(editor) and editor.board == BOARD


def test_a_pack_is_uploaded_and_paged(editor):
    click(editor, "Import and export")
    content = "Board;Name\r\n" + "".join(f"{n:09b};Pack {n}\r\n" for n in range(1, 21))
    upload(editor, "Open a file", "pack.csv", content.encode("utf-16"))
    click(editor, "Next")
    assert "Boards 17–20 of 20" in text(editor)
    click(editor, "Pack 20")
    assert editor.board == Board.parse("000/010/100")


def test_a_boards_name_stays_text(editor):
    paste(editor, "name,board\n<b>one</b>,11/10\ntwo,11/01\n")
    assert [name.text for name in buttons(editor, ".lo-wb-gallery b")] == ["<b>one</b>", "two"]


def test_pinning_and_unpinning_write_one_level(editor, folder):
    before = read_classic(folder)
    click(editor, "Levels")
    click(editor, "Level 6")
    click(editor, "Pin as level 6")
    assert read_classic(folder) == before
    save(editor)
    assert Tuning(folder).pins("5x5-2") == {6: BOARD}
    pairs = zip(before[5, 2].levels, read_classic(folder)[5, 2].levels, strict=True)
    assert [new.board for old, new in pairs if old != new] == [BOARD]
    click(editor, "Level 7")
    assert "already level 6" in text(editor)
    click(editor, "Edit this level")
    assert editor.board == before[5, 2].levels[6].board
    click(editor, "Level 6")
    click(editor, "Unpin")
    save(editor)
    assert read_classic(folder) == before


def test_variants_are_distinct_solvable_and_ranked():
    variants = neighbours(BOARD)
    assert len({canonical(v.board) for v in variants} - {BOARD}) == len(variants) >= 8
    for variant in variants:
        assert solve(variant.board).clicks == variant.optimal
        assert variant.changed == np.not_equal(variant.board.cells, BOARD.cells).sum()
    assert ranked(variants, "easiest")[0].optimal == 3
    assert ranked(variants, "hardest")[0].optimal == 15
    assert ranked(variants, "closest")[0].changed == 1
    assert ranked(variants, "symmetric")[0].symmetry == 8


@pytest.mark.parametrize("order", ["closest", "easiest", "hardest", "symmetric"])
def test_a_page_of_variants_leads_the_whole_ranking(order):
    variants = ranked(neighbours(BOARD), order)
    page, total = leading_neighbours(BOARD, Weights(), order, 5)
    assert total == len(variants) > len(page) == 5
    assert set(page) < set(variants)
    assert page[0].effort == difficulty([page[0].board], runs=40)[0]
    figure = {"closest": "changed", "symmetric": "symmetry"}.get(order, "effort")
    assert [getattr(v, figure) for v in page] == [getattr(v, figure) for v in variants[:5]]


@pytest.mark.parametrize("typed", ["1100/0000/0110/0001", "11000/00000/00100/00000/00001"])
def test_an_unsolvable_board_is_offered_repairs(typed):
    assert ranked(neighbours(Board.parse(typed)), "closest")[0].changed <= 2


def test_copy_link_gives_the_games_link_to_the_board():
    editor = Editor(Board.dark(Rules(3, 3, shape="diagonal")).press(0, 0))
    (copy,) = buttons(editor, "[data-action=copy-link]")
    assert copy["data-copy"] == "http://127.0.0.1:8866/?board=100/010/000&shape=diagonal"
    editor = Editor(Board.parse("1000/0000/0000/0000"))
    click(editor, "Copy link")
    assert "The board cannot be solved" in text(editor)


def test_a_search_finds_boards_by_idea_or_names_the_tight_requirement(editor):
    click(editor, "Search")
    for name in ("Symmetry", "One chase", "Decoys"):
        enter(editor, "Require", name)
    idea = {"Par, at least": 6, "Par, at most": 6, "Symmetry, at least": 2, "One chase, at most": 0}
    for label, number in (idea | {"Decoys, at least": 1, "Decoys, at most": 1}).items():
        enter(editor, label, number)
    click(editor, "Find boards", "Par 6")
    features = board_features(editor.board)
    assert (features.optimal, features.decoys) == (6, 1) and features.symmetry > 1
    assert "Falls to one chase" not in text(editor)
    enter(editor, "Symmetry, at least", 9)
    click(editor, "Find boards")
    assert "the tight requirement is symmetry of 9 or more" in text(editor)


def test_the_editor_flags_a_board_that_falls_to_one_chase(folder):
    editor = Editor(Board.dark(Rules(5, 5)).press(2, 2).press(4, 0).press(3, 4), folder)
    assert "Falls to one chase" in text(editor) and "By the method 3" in text(editor)
    editor.click((0, 0))  # a chase never presses in the top row
    assert "Falls to one chase" not in text(editor)


def test_play_takes_only_a_board_that_can_be_won_and_follows_its_rules(folder):
    editor = Editor(folder=folder)
    click(editor, "Play")
    assert "Only a solvable board that is not yet solved" in text(editor)
    editor.click((0, 0))
    click(editor, "Play")
    assert type(embedded(editor)).__name__ == "Playground"
    enter(editor, "Width", 4)
    assert embedded(editor).stage.frame().board == editor.board
    click(editor, "Paint")
    assert embedded(editor).board == editor.board


def test_an_upload_that_is_too_large_to_send_is_refused_by_name(editor):
    click(editor, "Import and export")
    enter(editor, "Open a file", '[{"name": "huge.csv", "content": null}]')
    assert "huge.csv: an upload may be at most 7 MiB" in text(editor)
