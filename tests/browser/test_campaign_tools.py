"""The campaign editor and the economy tuner, in real JupyterLab."""

import subprocess

from playwright.sync_api import expect

from lightsout.design.campaign import level_fields, read_campaign, save_level
from lightsout.design.campaign.draft import CampaignDraft
from tests.browser.lab import answered, fill, keep_picture, open_tool, press
from tests.cli.test_diff import git


def replace_in(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def test_the_campaign_editor_loses_no_edit_to_a_double_click_or_another_writer(lab):
    page, folder = lab
    path = folder / "campaign/pack-1.json"
    editor = open_tool(page, "campaign editor")
    news, title = editor.locator(".lo-wb-status"), editor.get_by_label("Title", exact=True)
    shipped = path.read_bytes()

    press(editor, "New level", again_after=200)
    fill(editor, "Title", "Staircase")
    press(editor, "Press")
    press(editor, "e1, off")
    expect(news).to_contain_text("does not earn three stars")
    press(editor, "Find 3-star run")
    expect(news).to_contain_text("Found a three-star run")
    press(editor, "Move earlier", again_after=150)
    keep_picture(editor, "campaign-editor")
    press(editor, "New level")
    press(editor, "Delete", again_after=400)
    expect(editor.get_by_label("Level", exact=True).locator("option")).to_have_count(51)
    assert path.read_bytes() == shipped

    other = CampaignDraft(folder)
    theirs = other.add_level(1)
    other.save()
    replace_in(path, '"Tutorial"', '"By hand"')
    editor.get_by_label("Level", exact=True).select_option("2")
    answered(editor)
    fill(editor, "Title", "x" * 41)
    press(editor, "Reload")
    press(editor, "Reload")
    press(editor, "Paint")
    expect(news).to_contain_text("title: expected text of length <= 40")
    expect(title).to_have_value("x" * 41)
    press(editor, "Undo")
    fill(editor, "Title", "Mine")
    save_level(level_fields(2, folder) | {"title": "Theirs"}, folder)
    written = path.read_bytes()
    press(editor, "Save", again_after=250)
    expect(news).to_contain_text("changed both here and in the files")
    keep_picture(editor, "campaign-conflict")
    editor.get_by_role("button", name="Keep mine").click()
    expect(editor.locator(".lo-wb-pair")).to_have_count(1)
    keep_picture(editor, "campaign-save")
    assert path.read_bytes() == written
    page.wait_for_timeout(900)
    press(editor, "Confirm and save")
    expect(news).to_contain_text("Saved pack-1.json")

    pack = read_campaign(folder).packs[0]
    titles = [level.title for level in pack.levels]
    assert (pack.title, titles[1], titles[9], len(titles)) == ("By hand", "Mine", "Staircase", 12)
    assert pack.levels[-1].id == theirs

    press(editor, "Play")
    expect(editor.locator(".lo-wb-sandbox")).to_contain_text("Mine")
    keep_picture(editor, "campaign-play")


def test_the_economy_tuner_saves_what_was_typed_and_its_notebook_leaves_git_clean(lab):
    page, folder = lab
    notebooks = folder.parent / "notebooks"
    for command in (["init"], ["add", "."], ["commit", "-m", "Ship"]):
        git(notebooks, *command)
    tuner = open_tool(page, "economy tuner")
    news, master = tuner.locator(".lo-wb-status"), tuner.get_by_label("Master", exact=True)

    expect(master).to_have_value("1,000")
    master.select_text()
    master.press_sequentially("1,200", delay=300)  # slowly, while careers redraw the tool
    master.press("Enter")
    fill(tuner, "Failures to skip", "12")
    press(tuner, "Only skips")
    expect(news).to_contain_text("from 1 to 9")
    expect(tuner.get_by_label("Failures to skip", exact=True)).to_have_value("12")
    expect(tuner.get_by_role("button", name="Save", exact=True)).to_be_disabled()
    keep_picture(tuner, "economy-refused")
    press(tuner, "Undo")

    with page.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url):
        page.get_by_role("tabpanel", name="tool-economy").get_by_title("Save and create").click()
    status = subprocess.run(["git", "status", "-s"], cwd=notebooks, capture_output=True, check=True)
    assert status.stdout == b""
    page.reload()  # the tool comes back, with its draft
    expect(master).to_have_value("1,200", timeout=90_000)

    replace_in(folder / "economy.toml", "value = 80 ", "value = 81 ")
    press(tuner, "Save")
    expect(news).to_contain_text("Saved economy.toml")
    economy = read_campaign(folder).economy
    assert [way.value for way in economy.packs[5].unlock[1:3]] == [81, 1200]
    assert economy.failures_to_skip == 3
