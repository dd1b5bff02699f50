import shutil

import pytest

from lightsout.design.campaign import check_level, draft
from lightsout.design.widgets.campaign_editor import CampaignEditor
from lightsout.formats.campaign_file import level_fields, parse_level, save_level
from lightsout.paths import project_folder
from tests.campaign.builders import fields
from tests.design.tool_driver import click, text
from tests.ui.fake_page import FakePage


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(project_folder("levels"), tmp_path / "levels")


def test_a_designer_draws_finds_a_run_plays_it_and_saves(folder):
    editor = CampaignEditor(2, folder)
    page = FakePage(editor.game)
    click(editor, "Press")
    click(editor, "c3")
    assert "does not earn three stars" in text(editor)
    click(editor, "Save")
    assert "Not saved. run: it earns 0 of 3 stars" in text(editor)
    click(editor, "Find 3-star run")
    assert "earns 2 of 3 stars" in text(editor)
    editor.form.controls["moveLimit"].value = "15"
    click(editor, "Find 3-star run")
    assert sorted(editor.fields["run"].split()) == ["a1", "a5", "c3", "e1", "e5"]

    click(editor, "Play")
    page.click("Play")
    page.press((0, 0), (0, 4), (2, 2), (4, 0), (4, 4))
    assert "Perfect!" in page.text
    assert level_fields(2, folder)["moveLimit"] == 14

    click(editor, "Save")
    assert level_fields(2, folder)["board"] == ["##.##", "#.#.#", ".###.", "#.#.#", "##.##"]
    assert check_level(parse_level(level_fields(2, folder))) == []


@pytest.mark.parametrize(
    ("name", "typed"),
    [("moveLimit", "many"), ("timeLimit", "0"), ("pieces", "blob"), ("run", "z9"), ("title", "")],
)
def test_a_bad_field_is_named_and_marked_until_undone(folder, name, typed):
    editor = CampaignEditor(2, folder)
    control = editor.form.controls[name]
    before, control.value = control.value, typed
    assert f"Level 2: {name}: " in text(editor)
    assert "lo-wb-faulty" in control._dom_classes
    click(editor, "Undo")
    assert control.value == before
    assert "lo-wb-faulty" not in control._dom_classes


def test_drafts_survive_a_change_of_level_and_a_changed_file_is_not_lost_unawares(folder):
    editor = CampaignEditor(2, folder)
    editor.form.controls["title"].value = "Mine"
    editor.chooser.value = 48
    assert editor.form.controls["sparks.every"].value == str(level_fields(48)["sparks"]["every"])
    editor.chooser.value = 2
    save_level(level_fields(2, folder) | {"title": "Theirs"}, folder)
    click(editor, "Save")
    assert level_fields(2, folder)["title"] == "Theirs"
    click(editor, "Save")
    assert level_fields(2, folder)["title"] == "Mine"


def test_a_wave_is_added_cleared_and_removed(folder):
    editor = CampaignEditor(2, folder)
    click(editor, "Add wave")
    click(editor, "Clear")
    assert editor.fields["waves"] == [["....."] * 5]
    click(editor, "Remove wave")
    assert editor.fields == level_fields(2, folder)


def test_a_level_typed_loosely_opens_like_a_clean_one(folder):
    loose = {"difficulty": "Hard", "states": "3", "objective": {"type": "CLEARALLBLOCKS"}}
    save_level(level_fields(2, folder) | loose, folder)
    form = CampaignEditor(2, folder).form
    assert (form.controls["difficulty"].value, form.controls["states"].value) == ("hard", 3)
    assert form.rows["objectives"][0].children[0].value == "clearAllBlocks"


@pytest.mark.parametrize("number", [13, 16, 28, 42, 50])
def test_rows_read_back_as_they_were(number):
    stored = level_fields(number)
    for name in draft.LISTS:
        assert draft.with_rows(stored, name, draft.rows_of(stored, name)) == stored


def test_resizing_and_restating_reach_every_grid():
    start = fields(board=["#.", ".#"], waves=[["##", ".."]], tints=["r.", ".."])
    changed = draft.with_states(draft.resized(start, 3, 2), 3)
    assert changed["board"] == ["2..", ".2."]
    assert (changed["waves"], changed["tints"]) == ([["22.", "..."]], ["r..", "..."])
    assert draft.clicked(changed, "tints", (0, 0), press=False)["tints"] == ["g..", "..."]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"title": "Countdown"}, "level 27: title: it repeats level 23"),
        ({"unlock": [{"type": "levelCompleted", "value": 28}]}, "level 27: unlock: a player"),
        ({"unlock": [{"type": "levelCompleted", "value": 99}]}, "there is no level 99"),
    ],
)
def test_a_level_that_would_break_the_campaign_is_not_saved(folder, change, fault):
    path, editor = folder / "campaign/pack-3.json", CampaignEditor(27, folder)
    before = path.read_bytes()
    editor.attempt(lambda: editor.edit(lambda fields: fields | change))
    click(editor, "Save")
    assert fault in text(editor)
    assert path.read_bytes() == before
