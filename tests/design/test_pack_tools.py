"""Packs in the tuner and the level editor, without a browser."""

import nbformat
import pytest

from lightsout import Board, Graph, Rules, solve
from lightsout.design.analysis.report import cell_value
from lightsout.design.building.tuning import new_pack
from lightsout.design.widgets import Editor, Tuner
from lightsout.design.widgets.pack_form import free_id
from lightsout.formats.pack_file import read_classic, read_packs
from lightsout.packs import Variant
from lightsout.paths import project_folder
from tests.design.sample_levels import sample_folder
from tests.design.tool_driver import (
    buttons,
    click,
    embedded,
    enter,
    find_button,
    save,
    send,
    text,
    upload,
    value,
)
from tests.ui.fake_page import FakePage


@pytest.fixture
def folder(tmp_path):
    return sample_folder(tmp_path)


def test_a_pack_is_made_from_a_painted_outline_and_goal(folder):
    tuner = Tuner(folder=folder)
    click(tuner, "New pack")
    click(tuner, "Create pack")
    assert "Give the pack a title" in text(tuner)
    enter(tuner, "Title", "Für <b>Ada</b>")
    enter(tuner, "Levels", "12,000")
    click(tuner, "Create pack")
    assert "Levels: type a number from 1 to" in text(tuner) and value(tuner, "Levels") == "12,000"
    enter(tuner, "Levels", 6)
    click(tuner, "Heart")
    for side in ("Width", "Height"):
        enter(tuner, side, 5)
    click(tuner, "Row 3, column 3")
    click(tuner, "Paint the goal")
    click(tuner, "Row 5, column 3")
    click(tuner, "Create pack")
    assert not (folder / "packs").exists()
    save(tuner)
    assert "/?pack=fur-b-ada-b" in text(tuner)
    pack = read_packs(folder)["fur-b-ada-b"]
    assert (pack.title, len(pack.levels)) == ("Für <b>Ada</b>", 6)
    assert str(pack.levels[0].board.goal) == "00_00/00000/00_00/_000_/__1__"
    assert "6 levels, 5×5" in text(tuner)
    assert [free_id(title, [pack.id]) for title in (pack.title, "♥", "5x5 2", "Campaign")] == [
        "fur-b-ada-b-no2",
        "pack",
        "5x5-2-no2",
        "campaign-no2",
    ]


def test_levels_are_sequenced_by_hand_and_keep_their_ids(folder):
    old = new_pack("torus", Rules(5, 5, wrap=True), 6, folder=folder).levels
    tuner = Tuner(level=2, folder=folder, pack="torus")
    for name in ("Swap with…", "Level 5", "Move to…", "Level 1", "Later", "Insert after"):
        click(tuner, name)
    for name in ("Level 1", "Delete", "Level 6", "Breather", "Send"):
        click(tuner, name)
    assert "Save first" in text(tuner)
    save(tuner)
    new = read_packs(folder)["torus"].levels
    assert [new[n].id for n in (0, 2, 3, 4, 5)] == [old[n].id for n in (1, 4, 2, 3, 5)]
    assert new[1].id not in [level.id for level in old]
    assert [new[n].board for n in (0, 2, 3, 4)] == [old[n].board for n in (1, 4, 2, 3)]
    assert new[5].breather and new[5].optimal < old[5].optimal
    assert "/?pack=torus" in text(tuner) and "Save first" not in text(tuner)


def test_a_classic_set_takes_a_swap_and_a_breather_but_keeps_its_length(folder):
    old, tuner = read_classic(folder)[Variant(5, 2)].levels, Tuner(level=12, folder=folder)
    for name in ("Swap with…", "Level 17", "Level 19", "Breather"):
        click(tuner, name)
    save(tuner)
    new = read_classic(folder)[Variant(5, 2)].levels
    assert (new[11].board, new[16].board) == (old[16].board, old[11].board)
    assert new[18].optimal < old[18].optimal and len(buttons(tuner, "[data-breather]")) == 1
    assert "Delete" not in text(tuner)


def test_a_pack_s_sliders_and_title_are_saved(folder):
    new_pack("small", Rules(4, 5), 5, folder=folder)
    tuner = Tuner(folder=folder)
    enter(tuner, "Open", "small")
    enter(tuner, "Par from", 2)
    enter(tuner, "Par to", 4)
    enter(tuner, "Title", "Long" * 20)
    click(tuner, "Stars")
    assert value(tuner, "Title") == "Long" * 20
    assert "title has 1 to 60 characters" in text(tuner)
    enter(tuner, "Title", "Tiny")
    for name in ("Before and after", "Stars", "Play"):
        click(tuner, name)
    page = FakePage(embedded(tuner))
    page.press(*solve(tuner.tuning.after("small").levels[0].board).cells)
    assert "Level Complete!" in page.text
    save(tuner)
    pack = read_packs(folder)["small"]
    assert (pack.title, pack.levels[0].optimal, pack.levels[-1].optimal) == ("Tiny", 2, 4)


def test_a_long_csv_becomes_a_pack_that_is_shown_a_page_at_a_time(folder):
    boards = [f"{n:09b}" for n in range(1, 36)]
    tuner = Tuner(folder=folder)
    click(tuner, "New pack")
    upload(tuner, "Take boards from a file", "bad.csv", b"board\n010/1x1/010\n")
    assert "bad.csv: line 2" in text(tuner)
    upload(tuner, "Take boards from a file", "mine.csv", "\n".join(["board", *boards]).encode())
    enter(tuner, "Title", "Mine")
    for name in ("Create pack", "Move to…", "Next", "Level 35"):
        click(tuner, name)
    save(tuner)
    assert "31–35 of 35" in text(tuner)
    saved = [str(level.board).replace("/", "") for level in read_packs(folder)["mine"].levels]
    assert saved == [*boards[1:], boards[0]]


def test_the_editor_paints_holes_and_a_goal_and_saves_a_pack_s_level(folder):
    editor = Editor(Board.dark(Rules(4, 3)), folder)
    click(editor, "New pack")
    enter(editor, "Title", "Notch")
    enter(editor, "Levels", 3)
    click(editor, "Create pack")
    for name in ("Hole", "Row 1, column 1", "Goal", "Row 3, column 4", "Clear", "Press"):
        click(editor, name)
    editor.click((0, 0))
    assert "That cell is a hole" in text(editor)
    editor.click((0, 1))
    for name in ("Level 2", "Insert after"):
        click(editor, name)
    save(editor)
    level = read_packs(folder)["notch"].levels[2]
    assert str(level.board) == "_110/0100/0001"
    assert solve(level.board).cells == [(0, 1)]
    assert "/?pack=notch" in text(editor)

    enter(editor, "Width", 5)
    assert str(editor.board.goal) == "_0000/00000/00010"
    assert "rules of its own: 5×3" in text(editor)


def test_new_rules_never_turn_a_pinned_board_into_another_puzzle(folder):
    old = new_pack("small", Rules(4, 5), 4, folder=folder).levels
    tuner = Tuner(folder=folder, pack="small")
    click(tuner, "Pin level 3", "Rules…")
    enter(tuner, "States", 3)
    click(tuner, "Change the rules")
    assert "level 3" in buttons(tuner, "[role=alert]")[0].text.lower()
    assert tuner.tuning.source("small").rules.states == 2
    click(tuner, "Unpin them and change")
    save(tuner)
    new = read_packs(folder)["small"].levels
    assert [(level.id, level.board.rules.states) for level in new] == [(v.id, 3) for v in old]
    assert not tuner.tuning.pins("small")


def test_a_pack_is_deleted_by_save_and_comes_back_by_undo(folder):
    old = new_pack("small", Rules(4, 5), 4, folder=folder)
    tuner = Tuner(folder=folder, pack="small")
    click(tuner, "Delete pack", "Save")
    assert "Small deleted" in text(tuner) and len(buttons(tuner, ".lo-wb-pair")) == 4
    assert read_packs(folder) == {"small": old}
    click(tuner, "Confirm and save")
    assert not list((folder / "packs").iterdir()) and value(tuner, "Open") == "4x4-2"
    click(tuner, "Undo")
    save(tuner)
    assert read_packs(folder) == {"small": old}


def test_a_click_that_comes_twice_deletes_one_level(folder):
    new_pack("small", Rules(4, 5), 4, folder=folder)
    tuner = Tuner(level=2, folder=folder, pack="small")
    key = find_button(tuner, "Delete")["data-action"]
    for _ in range(2):
        send(tuner, key)
    assert [level.id[-1] for level in tuner.tuning.after("small").levels] == ["1", "3", "4"]


def test_a_pack_takes_star_thresholds_of_its_own_and_hands_them_back(folder):
    shared = new_pack("small", Rules(4, 5), 4, folder=folder).thresholds
    tuner = Tuner(folder=folder, pack="small")
    click(tuner, "Stars")
    enter(tuner, "This pack has its own thresholds", True)
    enter(tuner, "★★★ above, %", 80)
    save(tuner)
    assert read_packs(folder)["small"].thresholds.three == 80
    assert {pack.thresholds for pack in read_classic(folder).values()} == {shared}
    enter(tuner, "This pack has its own thresholds", False)
    save(tuner)
    assert read_packs(folder)["small"].thresholds == shared


@pytest.mark.parametrize(
    ("kind", "side", "lights"),
    [
        ("Hexagon", 3, 19),
        ("Hex rhombus", 3, 9),
        ("Hex triangle", 4, 10),
        ("Triangles", 4, 16),
        ("Cube", 2, 24),
    ],
)
def test_a_pack_is_made_on_any_layout_and_every_tab_shows_it(folder, kind, side, lights):
    tuner = Tuner(folder=folder, new_pack=True)
    for label, given in {"Title": "Odd", "Levels": 3, "Layout": kind, "Side": side}.items():
        enter(tuner, label, given)
    enter(tuner, "Lit only", kind == "Hexagon")
    assert len(buttons(tuner, ".lo-wb-painter button")) == lights
    click(tuner, "Create pack", "Level 3", "Stars", "Play", "Send")
    assert "?pack=PACK1" in text(tuner) and not buttons(tuner, "[role=alert]")
    save(tuner)
    rules = read_packs(folder)["odd"].levels[2].board.rules
    assert (rules.cell_count, rules.lit_only) == (lights, kind == "Hexagon")


def test_a_level_takes_rules_of_its_own_from_the_tuner(folder):
    old = new_pack("small", Rules(4, 5), 4, folder=folder).levels
    tuner = Tuner(level=3, folder=folder, pack="small")
    click(tuner, "Its rules…")
    enter(tuner, "Layout", "Triangles")
    click(tuner, "Change the rules")
    save(tuner)
    new = read_packs(folder)["small"].levels
    assert [level.board.rules.layout.kind for level in new] == [
        "square",
        "square",
        "triangles",
        "square",
    ]
    assert (new[:2], new[3]) == (old[:2], old[3])
    click(tuner, "Its rules…", "Use the pack's")
    assert tuner.tuning.after("small").levels[2].board.rules == Rules(4, 5)


def test_a_listed_level_keeps_its_lights_under_other_rules_and_cannot_be_unpinned(folder):
    board = Board.parse("0110/1001/0110/0000")
    new_pack("listed", boards=[board], folder=folder)
    tuner = Tuner(folder=folder, pack="listed")
    assert "Unpin" not in tuner.html
    click(tuner, "Its rules…")
    enter(tuner, "Lit only", True)
    click(tuner, "Change the rules")
    (level,) = tuner.tuning.after("listed").levels
    assert (level.board.cells, level.optimal) == (board.cells, 4)
    assert "rules of its own: 4×4, 2 states, lit-only" in text(tuner)


def test_a_level_s_par_is_bounded_by_its_own_rules_and_not_the_pack_s(folder):
    new_pack("tiny", boards=[Board.parse("11/10")], folder=folder)
    editor = Editor(Board.parse("/".join(["11111"] * 5)), folder)
    click(editor, "Levels")
    enter(editor, "Set", "tiny")
    click(editor, "Pin as level 1")
    assert editor.tuning.after("tiny").levels[0].optimal == 15


def test_redrawing_a_graph_keeps_its_one_way_wires(folder):
    graph = Graph(((0, 0), (4, 0), (8, 0), (4, 4)), ((0, 1), (1, 2), (2, 3)))
    editor = Editor(Board.dark(Rules.on(graph, wiring=((0, 1), (1, 2), (2, 3), (3,)))), folder)
    click(editor, "Graph", "Join", "Light 2", "Light 4", "Add", "Light 1")
    assert editor.board.rules.effects == ((0, 1, 2), (1, 2), (0, 2))


def test_the_editor_offers_the_pack_that_is_most_like_its_board():
    editor = Editor(Board.dark(Rules(5, 5, lit_only=True)))
    click(editor, "Levels")
    assert value(editor, "Set") == "lit-only"


def test_the_editor_adds_moves_and_joins_the_lights_of_a_graph_for_a_pack(folder):
    new_pack("small", Rules(4, 5), 4, folder=folder)
    editor = Editor(folder=folder)
    enter(editor, "Layout", "Graph")
    editor.click((0, 3))  # which lights it and its two neighbours
    click(
        editor,
        "Graph",
        "Spot 10 across, 9 down",
        "Join",
        "Light 6",
        "Light 5",
        "Light 2",
        "Light 3",
    )
    click(editor, "Move", "Light 6", "Spot 10 across, 3 down", "Add", "Light 1")
    graph = editor.board.rules.layout
    assert graph.points == ((3, 4), (7, 4), (3, 8), (7, 8), (9, 2))
    assert (graph.edges, str(editor.board)) == (((0, 2), (1, 3), (2, 3), (3, 4)), "10110/")
    click(editor, "Variants", "Import and export", "Levels")
    assert "rules of its own: 5-light graph" in text(editor)
    click(editor, "Pin as level 1")
    save(editor)
    level = read_packs(folder)["small"].levels[0]
    assert (level.board, level.optimal) == (editor.board, 1)


def test_the_start_notebook_leads_to_a_pack_maker_that_opens_on_its_form(folder, monkeypatch):
    notebooks, name = project_folder("notebooks"), "tool-pack-maker.ipynb"
    assert f"[the pack maker]({name})" in (notebooks / "00-start.ipynb").read_text("utf-8")
    _advice, cell = nbformat.read(notebooks / name, 4).cells  # so Shift+Enter twice will do
    monkeypatch.chdir(folder.parent)
    assert find_button(cell_value(cell.source, {}), "Create pack")


def test_a_pack_s_link_takes_only_a_whole_address(folder):
    new_pack("small", Rules(4, 5), 4, folder=folder)
    tuner = Tuner(folder=folder, pack="small")
    click(tuner, "Send")
    enter(tuner, "The game's address", "example.org")
    assert "whole address, which begins with https://" in text(tuner)
    enter(tuner, "The game's address", "https://example.org/game/")
    assert "https://example.org/game/?pack=PACK1" in text(tuner)
    key = find_button(tuner, "Copy the link")["data-action"]
    for outcome, news in (("copied", "Copied."), ("", "The browser would not copy")):
        send(tuner, key, outcome)
        assert news in text(tuner)
