import shutil

import pytest

from lightsout.campaign import Career, Run
from lightsout.campaign.level import Unlock
from lightsout.design.campaign import arranging, check_campaign, check_level, draft
from lightsout.design.widgets.campaign_editor import CampaignEditor, SandboxGame
from lightsout.formats.campaign_file import level_fields, parse_level, read_campaign, save_level
from lightsout.paths import project_folder
from lightsout.ui.screens.campaign.wording import lock_text
from tests.campaign.builders import fields
from tests.design.old_driver import click, text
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


def test_a_new_level_is_moved_up_and_keeps_every_id_and_save(folder):
    before = read_campaign(folder)
    half_played = Run.start(before.levels[10]).play(before.levels[10].run[0]).saved
    editor = CampaignEditor(2, folder)
    editor.form.controls["title"].value = "A draft"
    click(editor, "New level")
    assert read_campaign(folder).levels.keys() == before.levels.keys()
    click(editor, "Save")
    click(editor, "Move earlier")
    after = read_campaign(folder)
    assert list(after.levels) == [*range(1, 10), 51, *range(10, 51)]
    assert after.levels[51].unlock == before.levels[10].unlock
    assert after.levels[10].unlock == (Unlock("levelCompleted", 51),)
    assert after.resume(half_played).saved == half_played
    assert level_fields(10, folder)["title"] == before.levels[10].title

    editor.chooser.value = 2
    click(editor, "Move later")
    click(editor, "Save")
    moved = read_campaign(folder).levels
    assert (moved[2].title, moved[2].unlock[0].value, moved[4].unlock[0].value) == ("A draft", 3, 2)


def test_players_see_places_and_go_on_in_the_new_order(folder):
    arranging.swap_levels(2, 3, folder)
    game, campaign = SandboxGame(), read_campaign(folder)
    game.open_level(campaign, campaign.levels[1])
    page = FakePage(game)
    page.click("Play")
    page.press((1, 1), (3, 3))
    page.click("Next Level")
    assert "Level 2" in page.text and "Overlap" in page.text
    lock = Career(campaign).lock(campaign.levels[4])
    assert lock_text(lock) == "To open this level: Complete level 3."


def test_a_new_pack_gets_its_file_and_its_terms(folder):
    economy = (folder / "economy.toml").read_text()
    editor = CampaignEditor(2, folder)
    click(editor, "New pack")
    click(editor, "Discard")
    click(editor, "New pack")
    editor.pack_controls["title"].value = ""
    click(editor, "Save")
    assert "Not saved. the pack: title" in text(editor)
    editor.pack_controls["title"].value = "Encore"
    click(editor, "Save")
    campaign = read_campaign(folder)
    assert (campaign.packs[5].title, campaign.packs[5].levels[0].id) == ("Encore", 51)
    assert campaign.economy.packs[6].unlock == (Unlock("packCompleted", 5),)
    assert set(economy.splitlines()) < set((folder / "economy.toml").read_text().splitlines())

    (folder / "economy.toml").write_text(economy)
    (fault,) = check_campaign(folder)
    assert "pack-6.json: the game would not show this pack" in fault


def test_a_move_that_would_leave_a_mechanic_untaught_is_refused(folder):
    path, editor = folder / "campaign/pack-2.json", CampaignEditor(12, folder)
    before = path.read_bytes()
    click(editor, "Move earlier")
    assert "Not moved. level 12: teach: this is the first level with createPattern" in text(editor)
    assert path.read_bytes() == before
