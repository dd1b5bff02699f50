import pytest

from lightsout.design.campaign import check_level, level_fields, players, read_campaign, save_level
from lightsout.design.widgets import CampaignEditor, campaign_editor
from tests.campaign.builders import fields
from tests.design.tool_driver import buttons, click, control, enter, is_enabled, save, text, value
from tests.ui.fake_page import FakePage


@pytest.fixture(autouse=True)
def no_simulations(monkeypatch):
    """They take most of the editor's time, and test_difficulty.py covers what it makes of them."""
    for module in (players, campaign_editor):
        monkeypatch.setattr(module, "hardness", lambda *_: players.Hardness(1, 1, 1, False))


def test_a_designer_draws_finds_a_run_plays_it_and_saves(levels):
    editor = CampaignEditor(2, levels)
    page = FakePage(editor.game)
    click(editor, "Press", "c3")
    assert "does not earn three stars" in text(editor)
    click(editor, "Save")
    assert "Level 2: run: it earns 0 of 3 stars" in text(editor)
    click(editor, "Find 3-star run")
    assert "earns 2 of 3 stars" in text(editor)
    enter(editor, "Move limit", "15")
    click(editor, "Find 3-star run")
    assert sorted(editor.fields["run"].split()) == ["a1", "a5", "c3", "e1", "e5"]

    click(editor, "Play")
    page.click("Play")
    page.press((0, 0), (0, 4), (2, 2), (4, 0), (4, 4))
    assert "Perfect!" in page.text

    click(editor, "Save")
    assert "Saving will change 1 board" in text(editor)
    assert level_fields(2, levels)["moveLimit"] == 14
    click(editor, "Confirm and save")
    assert level_fields(2, levels)["board"] == ["##.##", "#.#.#", ".###.", "#.#.#", "##.##"]
    assert check_level(read_campaign(levels).levels[2]) == []


@pytest.mark.parametrize(
    ("label", "typed", "message"),
    [
        ("Move limit", "1,2", "Move limit: type a whole number"),
        ("Time limit", "601", "Level 2: timeLimit: expected a whole number <= 600"),
        ("Piece queue", "blob", "Level 2: pieces: 'blob' is not one of"),
        ("Three-star run", "z9", "Level 2: run: 'z9' is not a move"),
        ("Title", "x" * 41, "Level 2: title: expected text of length <= 40"),
        ("Pack title", "x" * 41, "Pack title: expected text of length <= 40"),
        ("Two stars 1, value", "2.5", "Two stars 1, value: type a whole number"),
    ],
)
def test_a_bad_field_keeps_its_text_and_its_message_until_undone(levels, label, typed, message):
    editor = CampaignEditor(2, levels)
    before = value(editor, label)
    enter(editor, label, typed)
    click(editor, "Tints")
    assert message in text(editor)
    assert (value(editor, label), is_enabled(editor, "Save")) == (typed, False)
    assert buttons(editor, "[data-faulty], [aria-invalid=true]")
    click(editor, "Undo")
    assert value(editor, label) == before
    assert not buttons(editor, "[data-faulty], [aria-invalid=true]")


def test_a_faulty_level_is_not_forgotten_behind_another(levels):
    editor = CampaignEditor(2, levels)
    enter(editor, "Title", "")
    enter(editor, "Level", 48)
    assert value(editor, "Every (s)") == str(level_fields(48)["sparks"]["every"])
    assert "pack-1.json: level 2: title" in text(editor)
    assert not is_enabled(editor, "Save")


def test_a_second_click_on_save_does_not_settle_a_conflict(levels):
    editor = CampaignEditor(2, levels)
    enter(editor, "Title", "Mine")
    save_level(level_fields(2, levels) | {"title": "Theirs"}, levels)
    for _ in range(2):
        click(editor, "Save", "Keep editing")
    assert level_fields(2, levels)["title"] == "Theirs"
    click(editor, "Save", "Keep mine", "Confirm and save")
    assert level_fields(2, levels)["title"] == "Mine"


def test_save_shows_each_wave_picture_and_moved_board_that_it_will_change(levels):
    campaign = read_campaign(levels)
    waved = next(level.id for level in campaign.levels.values() if level.waves)
    editor = CampaignEditor(waved, levels)
    click(editor, "Wave 2", "a1")
    enter(editor, "Level", 12)
    click(editor, "Picture", "a1")
    enter(editor, "Level", 3)
    click(editor, "Move later")
    editor.draft.check = lambda: None  # the stored runs no longer win
    click(editor, "Save")
    shown = {each.text for each in buttons(editor, ".lo-wb-pair b")}
    assert shown == {f"Level {waved}, wave 2", "Level 12, picture", "Level 3"}


def test_a_wave_is_added_cleared_and_removed(levels):
    editor = CampaignEditor(2, levels)
    click(editor, "Add wave", "Clear")
    assert editor.fields["waves"] == [["....."] * 5]
    click(editor, "Remove wave")
    assert editor.draft.is_saved


def test_a_level_typed_loosely_opens_like_a_clean_one(levels):
    loose = {"difficulty": "Hard", "states": "3", "objective": {"type": "CLEARALLBLOCKS"}}
    save_level(level_fields(2, levels) | loose | {"id": "2"}, levels)
    editor = CampaignEditor(2, levels)
    shown = [value(editor, label) for label in ("Difficulty", "States", "Objectives 1")]
    assert shown == ["hard", "3", "clearAllBlocks"]


@pytest.mark.parametrize("level_id", [16, 42, 50])
def test_entering_what_each_control_shows_is_no_edit(levels, level_id):
    editor = CampaignEditor(level_id, levels)
    for label in [each["aria-label"] for each in buttons(editor, "[data-edit]")]:
        is_empty_row = control(editor, label).name == "select" and not value(editor, label)
        enter(editor, label, "Add…" if is_empty_row else value(editor, label))
        assert editor.draft.edits == [], label


def test_a_row_is_added_changed_and_removed(levels):
    editor = CampaignEditor(2, levels)
    enter(editor, "Objectives 2", "reachScore")
    enter(editor, "Objectives 2, value", "1,200")
    enter(editor, "Objectives 2", "clearLines")
    assert editor.fields["also"] == [{"type": "clearLines", "target": 1200}]
    enter(editor, "Objectives 1", "Remove")
    assert (editor.fields["objective"]["type"], "also" in editor.fields) == ("clearLines", False)


def test_a_row_takes_pieces_or_a_pack_with_its_levels(levels):
    editor = CampaignEditor(10, levels)
    enter(editor, "Objectives 1, value", "plus, LSHAPE")
    enter(editor, "Opens with any of 1", "packCompleted")
    enter(editor, "Opens with any of 1, value", "2 7")
    assert editor.fields["objective"]["pieces"] == ["plus", "lShape"]
    assert editor.fields["unlock"][0] == {"type": "packCompleted", "value": 2, "levels": 7}


def test_resizing_and_restating_reach_every_grid(levels):
    save_level(fields(id=2, board=["#.", ".#"], waves=[["##", ".."]], tints=["r.", ".."]), levels)
    editor = CampaignEditor(2, levels)
    enter(editor, "Width", 3)
    enter(editor, "States", 3)
    changed = editor.fields
    assert changed["board"] == ["2..", ".2."]
    assert (changed["waves"], changed["tints"]) == ([["22.", "..."]], ["r..", "..."])
    click(editor, "Tints", "a1")
    assert editor.fields["tints"] == ["g..", "..."]


def test_players_see_places_and_go_on_in_the_drafts_order(levels):
    editor = CampaignEditor(2, levels)
    click(editor, "Move later")
    enter(editor, "Level", 1)
    click(editor, "Play")
    page = FakePage(editor.game)
    page.click("Play")
    page.press((1, 1), (3, 3))
    page.click("Next Level")
    assert "Level 2" in page.text and "Overlap" in page.text
    click(editor, "Undo")
    assert not buttons(editor, ".lo-wb-sandbox")


def test_a_new_level_that_is_moved_and_deleted_leaves_no_trace(levels):
    editor = CampaignEditor(2, levels)
    click(editor, "New level", "Move earlier", "Delete", "New pack", "Delete")
    assert editor.draft.is_saved
    assert not any(each.text == "Delete" for each in buttons(editor, "button"))
    click(editor, "New pack", "Undo")
    assert value(editor, "Level") == "50"
    click(editor, "New pack")
    enter(editor, "Pack title", "Encore")
    save(editor)
    assert "Saved pack-6.json, economy.toml" in text(editor)
    assert read_campaign(levels).packs[5].title == "Encore"
