"""The curve tuner and the two editors, in real JupyterLab, on a copy of the levels."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lightsout import Board, solve
from lightsout.design.building.checks import faults
from lightsout.design.building.curves_file import read_curves
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.level_file import read_classic
from lightsout.formats.pack_file import read_packs
from lightsout.packs import Variant
from tests.browser.player import DESKTOP, Player, new_device
from tests.design.sample_levels import sample_folder
from tests.kernels import jupyter_environment
from tests.served import Served, free_port, is_listening, wait_until

TOKEN = "workbench-test"
FIVE = Variant(5, 2)


@pytest.fixture(scope="module")
def jupyter():
    with jupyter_environment() as environment:
        yield environment


@pytest.fixture(scope="module")
def lab(tmp_path_factory, browser, jupyter):
    """A page of a running `lightsout lab`, loaded once as that is slow, and its levels folder."""
    root, home = tmp_path_factory.mktemp("workspace"), tmp_path_factory.mktemp("jupyter")
    port, log = free_port(), home / "server.log"
    environment = jupyter | {"JUPYTER_TOKEN": TOKEN}
    command = ["-m", "lightsout", "lab", "--folder", root, "--no-browser", "--port", str(port)]
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, *command], env=environment, stdout=output, stderr=output
        )
    try:
        sample = sample_folder(home)  # while the server starts
        wait_until(lambda: is_listening(port) or server.poll() is not None, 90)
        assert server.poll() is None, log.read_text()
        folder = shutil.copytree(sample, root / "levels", dirs_exist_ok=True)
        shutil.rmtree(folder / "packs")  # every save and the export would build them again
        with new_device(browser, DESKTOP) as context:
            context.set_default_timeout(90_000)
            page = context.new_page()
            page.goto(f"http://127.0.0.1:{port}/?token={TOKEN}")
            yield page, folder
    finally:
        server.terminate()
        server.wait(30)


def open_tool(page, name):
    """Follow the start notebook's link and run the cells, as a designer does; the tool."""
    notebook = f"tool-{name.replace(' ', '-')}"
    page.get_by_role("tab", name="00-start").click()
    page.get_by_role("link", name=f"the {name}").click()
    status = page.locator("#jp-main-statusbar")
    status.get_by_text(notebook).wait_for()
    status.get_by_text("| Idle").wait_for()
    panel = page.get_by_role("tabpanel", name=notebook)
    panel.locator(".jp-MarkdownCell .jp-InputPrompt").first.click()
    for count in (1, 2):
        status.get_by_text(f"Cell {count}/").wait_for()
        page.keyboard.press("Shift+Enter")
    tool = panel.locator(".lo-wb")
    tool.locator("h2").wait_for()
    expect(page.locator(".Toastify__toast")).to_have_count(0)  # JupyterLab's offer of news
    return tool


def press(tool, name):
    tool.get_by_role("button", name=name, exact=True).click()


def fill(tool, label, text):
    tool.get_by_label(label, exact=True).fill(text)
    tool.get_by_label(label, exact=True).press("Tab")


def keep_picture(tool, name):
    """Set SCREENSHOTS to a folder to keep a picture of the whole tool."""
    if folder := os.environ.get("SCREENSHOTS"):
        tool.page.set_viewport_size({"width": DESKTOP[0], "height": 1500})
        tool.screenshot(path=Path(folder) / f"{name}.png")
        tool.page.set_viewport_size({"width": DESKTOP[0], "height": DESKTOP[1]})


def click_cells(area, cells):
    for row, column in cells:
        area.get_by_role("button", name=f"Row {row + 1}, column {column + 1}").click()


def drag(page, slider, handle, share):
    """Move a slider's handle to a share of its track, with the mouse."""
    slider.locator(".noUi-handle").nth(handle).hover()
    track = slider.locator(".noUi-base").bounding_box()
    page.mouse.down()
    page.mouse.move(track["x"] + share * track["width"], track["y"], steps=4)
    page.mouse.up()


def test_a_designer_softens_the_wall_keeps_favourites_and_plays_the_result(lab):
    page, folder = lab
    before, source = read_classic(folder), (folder / "curves.toml").read_text()
    tuner = open_tool(page, "curve tuner")
    expect(tuner.locator(".lo-wb-card")).to_have_count(30)
    expect(tuner.locator(".lo-wb-story")).to_contain_text("Level 14. Simulated players")

    for number in (11, 12, 13):
        press(tuner, f"Pin level {number}")
    expect(tuner.locator(".lo-wb-pin[aria-pressed=true]")).to_have_count(3)
    page.keyboard.press("x")  # JupyterLab's key for cutting the cell

    sliders = tuner.locator(".lo-wb-medium .widget-slider:visible")
    par, effort, bend = (sliders.nth(n) for n in range(3))
    drag(page, par, 1, (5 - 1) / 14)
    expect(tuner.get_by_role("alert")).to_contain_text("pinned at level 12 has par 6")
    expect(tuner.get_by_role("button", name="Save and rebuild")).to_be_disabled()
    press(tuner, "Undo")
    expect(par.locator(".widget-readout")).to_have_text("5 – 8")
    drag(page, par, 1, (7 - 1) / 14)
    expect(par.locator(".widget-readout")).to_have_text("5 – 7")
    drag(page, effort, 1, (31 - 1) / 44)
    expect(effort.locator(".widget-readout")).to_have_text("22 – 31")
    drag(page, bend, 0, 0.75)
    page.keyboard.press("x")  # with the focus on a stock slider
    news = tuner.locator(".lo-wb-notice[role=status]")
    expect(news).to_contain_text("Not saved yet")
    assert (folder / "curves.toml").read_text() == source

    press(tuner, "Save and rebuild")
    expect(news).to_contain_text("Saved and rebuilt")
    curves, after = read_curves(folder), read_classic(folder)
    medium = curves.sets[FIVE].tiers["medium"]
    assert (medium.clicks, medium.effort, medium.bend) == ((5, 7), (22, 31), 0.5)
    comments = [line for line in source.splitlines() if line.startswith("#")]
    assert set(comments) <= set((folder / "curves.toml").read_text().splitlines())
    assert not list(faults(after[FIVE], curves))
    changed = [
        new.id
        for variant in before
        for old, new in zip(before[variant].levels, after[variant].levels, strict=True)
        if old != new
    ]
    assert changed and set(changed) <= {FIVE.level_id(n) for n in range(14, 21)}

    press(tuner, f"Before and after ({len(changed)})")
    expect(tuner.locator(".lo-wb-change")).to_have_count(len(changed))

    keep_picture(tuner, "tuner")
    tuner.get_by_role("button", name="Level 20, par 7").click()
    press(tuner, "Play it")
    expect(tuner.get_by_text("5×5 2-State - Level 20")).to_be_visible()
    click_cells(tuner, solve(after[FIVE].levels[19].board).cells)
    expect(tuner.get_by_text("Level Complete!")).to_be_visible()
    page.keyboard.press("x")
    tops = {figure.bounding_box()["y"] for figure in tuner.locator(".lo-figures dd").all()}
    assert len(tops) == 1  # side by side, whatever JupyterLab's own styles say


def test_a_designer_draws_repairs_plays_pins_and_exports_a_board(lab, tmp_path):
    page, folder = lab
    editor = open_tool(page, "level editor")
    verdict, par = editor.locator(".lo-wb-verdict"), editor.locator(".lo-wb-figures b").first
    press(editor, "Clear")
    expect(verdict).to_have_text("All dark")

    cells = [(0, 0), (1, 3), (2, 2), (4, 1)]
    board = Board.dark(FIVE.rules)
    for cell in cells:
        board = board.press(*cell)
    click_cells(editor, cells)
    expect(par).to_have_text("4")

    press(editor, "Paint")
    click_cells(editor, [(0, 4)])
    expect(verdict).to_contain_text("Unsolvable")
    editor.locator(".lo-wb-gallery button").first.click()
    expect(verdict).to_have_text("✓ Solvable")
    press(editor, "Undo")
    expect(verdict).to_contain_text("Unsolvable")
    press(editor, "Undo")
    expect(par).to_have_text("4")

    press(editor, "Play")
    expect(editor.get_by_text("Moves: 0")).to_be_visible()
    click_cells(editor, cells)
    expect(editor.get_by_text("Solved!")).to_be_visible()
    press(editor, "Press")

    press(editor, "Levels")
    editor.get_by_role("button", name="Level 25,").click()
    expect(editor.locator(".lo-wb-offer")).to_contain_text("par 4, and level 25 needs 8–12")
    editor.get_by_role("button", name="Level 6,").click()
    press(editor, "Pin and save")
    expect(editor.get_by_text("Pinned as level 6.")).to_be_visible()
    assert read_classic(folder)[FIVE].levels[5].board == board

    press(editor, "Hole")
    click_cells(editor, [(0, 0), (0, 4)])
    expect(editor.locator("[data-hole]")).to_have_count(2)
    press(editor, "Packs")
    expect(editor.locator(".lo-wb-packs-tab")).to_be_visible()
    keep_picture(editor, "editor")
    for _ in range(2):
        press(editor, "Undo")
    expect(editor.locator("[data-hole]")).to_have_count(0)

    press(editor, "Import and export")
    with page.expect_download() as download:
        editor.get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_text() == f"board,size,states,optimal\n{board},5x5,2,4\n"

    editor.get_by_role("textbox").fill("3x3:d074191345d1644c17058,ff8")
    press(editor, "Import")
    expect(par).to_have_text("5")
    editor.get_by_label("Wrap around").check()
    expect(par).to_have_text("3")

    pack = tmp_path / "pack.csv"
    pack.write_text("name;board;states\n<b>one</b>;0200/2220/0200/0000;3\ntwo;11/10;2\n")
    for _ in range(2):
        with page.expect_file_chooser() as chooser:
            editor.get_by_role("button", name="Open a file").click()
        chooser.value.set_files(pack)
        expect(editor.get_by_label("States")).to_have_value("3")
        expect(editor.get_by_role("button", name="<b>one</b>")).to_be_visible()
        editor.get_by_role("button", name="two").click()
        expect(editor.get_by_label("Width")).to_have_value("2")


@pytest.mark.thorough
def test_a_designer_adds_a_campaign_level_moves_it_and_starts_a_pack(lab):
    page, folder = lab
    editor = open_tool(page, "campaign editor")
    news = editor.locator(".lo-wb-notice")
    editor.get_by_label("Level", exact=True).select_option(index=1)
    press(editor, "New level")
    expect(editor.get_by_label("Title", exact=True)).to_have_value("New level")
    fill(editor, "Title", "Staircase")
    press(editor, "Press")
    press(editor, "e1, off")
    expect(news).to_contain_text("does not earn three stars")
    press(editor, "Find 3-star run")
    expect(news).to_contain_text("Found a three-star run")
    press(editor, "Save")
    expect(news).to_contain_text("Saved in pack-1.json")
    press(editor, "Move earlier")
    expect(news).to_contain_text("Moved to place 10")
    keep_picture(editor, "campaign-editor")

    press(editor, "New pack")
    expect(editor.get_by_label("Pack title")).to_have_value("New pack")
    fill(editor, "Pack title", "Encore")
    press(editor, "Save")
    expect(news).to_contain_text("Saved in pack-6.json and economy.toml")
    campaign = read_campaign(folder)
    assert list(campaign.levels) == [*range(1, 10), 51, *range(10, 51), 52]
    assert (campaign.levels[51].title, campaign.packs[5].title) == ("Staircase", "Encore")


def test_a_heart_shaped_pack_goes_from_the_workbench_to_a_friend(lab, device):
    page, folder = lab
    tuner = open_tool(page, "pack maker")
    fill(tuner, "Title", "Hearts")
    press(tuner, "Heart")
    expect(tuner.locator(".lo-wb-painter [data-hole]")).to_have_count(15)
    keep_picture(tuner, "new-pack")
    press(tuner, "Create pack")
    expect(tuner.locator(".lo-wb-card")).to_have_count(20)
    tuner.get_by_role("button", name="Level 12,").click()
    expect(tuner.locator(".lo-wb-sequencer")).to_contain_text("Level 12")
    press(tuner, "Breather")
    expect(tuner.locator("[data-breather]")).to_have_text("12")
    press(tuner, "Save and rebuild")
    advice = tuner.locator(".lo-wb-send pre")
    expect(advice).to_have_count(4)
    keep_picture(tuner, "pack")

    levels = read_packs(folder)["hearts"].levels
    outline = "_00_00_/0000000/0000000/0000000/_00000_/__000__/___0___"
    assert [str(level.board.goal) for level in levels] == [outline] * 20
    assert [level.number for level in levels if level.breather] == [12]
    assert levels[11].optimal < min(levels[10].optimal, levels[12].optimal)

    _serve, link, export, ending = advice.all_inner_texts()
    assert link.endswith(ending)
    subprocess.run(export, shell=True, check=True)
    for flags in ((), ("--zip", folder.parent / "game.zip")):
        with Served(*flags, cwd=folder.parent) as server:
            friend = Player(device(), server.url + ending)
            friend.sees("Hearts")
            friend.click("Level 1")
            friend.clear(levels[0].board)
            friend.sees("Level Complete!")
            friend.leave()
