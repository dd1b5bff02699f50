"""The designers' tools in real JupyterLab, on a copy of the levels. All share one page of it."""

import subprocess
from itertools import count

import pytest
from playwright.sync_api import expect

from lightsout import Board, solve
from lightsout.design import Tuning
from lightsout.design.campaign import level_fields, read_campaign, save_level
from lightsout.design.campaign.draft import CampaignDraft
from lightsout.formats.pack_file import read_classic, read_packs
from lightsout.gravity import GravityLevel, level_bytes
from lightsout.packs import Variant
from tests.browser.gems import LEVEL, wait_for_gems
from tests.browser.lab import answered, end_kernels, fill, in_front, keep_picture, open_tool, press
from tests.browser.player import Player
from tests.cli.test_diff import git
from tests.design.sample_levels import by_hand
from tests.served import Served

FIVE = Variant(5, 2)


def click_cells(area, cells):
    for row, column in cells:
        area.get_by_role("button", name=f"Row {row + 1}, column {column + 1}").click()


def drag(handle, to):
    """Move a slider's handle to a value, with the mouse."""
    handle.scroll_into_view_if_needed()
    mouse, track = handle.page.mouse, handle.bounding_box()
    least, most = (float(handle.get_attribute(end)) for end in ("min", "max"))

    def place(value):
        share = (value - least) / (most - least)
        return track["x"] + 7 + share * (track["width"] - 14), track["y"] + track["height"] / 2

    mouse.move(*place(float(handle.input_value())))
    mouse.down()
    mouse.move(*place(to), steps=4)
    mouse.up()


def status(tool):
    return tool.locator(".lo-wb-status")


def save(tool):
    press(tool, "Save")
    press(tool, "Confirm and save")
    expect(status(tool)).to_contain_text("Saved")


def shown(tool, notebook):
    in_front(tool.page, notebook)
    return tool


def curve(folder, tier):
    return next(each.curve for each in Tuning(folder).source(FIVE).stretches if each.name == tier)


@pytest.fixture(scope="module")
def tuner(lab):
    return open_tool(lab[0], "curve tuner")


@pytest.fixture(scope="module")
def editor(lab):
    return open_tool(lab[0], "level editor")


def test_the_economy_tuner_saves_what_was_typed_and_its_notebook_leaves_git_clean(lab):
    """It comes first: a reload that restores many tools at once can outlast ipywidgets' wait."""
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

    by_hand(folder / "economy.toml", "value = 80 ", "value = 81 ")
    press(tuner, "Save")
    expect(news).to_contain_text("Saved economy.toml")
    economy = read_campaign(folder).economy
    assert [way.value for way in economy.packs[5].unlock[1:3]] == [81, 1200]
    assert economy.failures_to_skip == 3
    end_kernels(page, "tool-economy-tuner")


def test_opening_every_set_leaves_the_draft_clean(tuner):
    chooser = shown(tuner, "tool-curve-tuner").get_by_label("Open", exact=True)
    names = chooser.locator("option").evaluate_all("all => all.map(each => each.value)")
    assert len(names) > 6
    for name in (*names, FIVE.name):
        chooser.select_option(name)
        answered(tuner)
        expect(chooser.locator("[selected]")).to_have_attribute("value", name)
    for name in ("Undo", "Discard"):
        expect(tuner.get_by_role("button", name=name)).to_be_disabled()


def test_a_designer_softens_the_wall_keeps_favourites_and_plays_the_result(lab, tuner):
    page, folder = lab
    before, source = read_classic(folder), (folder / "curves.toml").read_text()
    press(shown(tuner, "tool-curve-tuner"), "Reload")
    for number in (11, 12, 13):
        press(tuner, f"Pin level {number}")
    expect(tuner.locator(".lo-wb-pin[aria-pressed=true]")).to_have_count(3)
    page.keyboard.press("x")  # JupyterLab's key for cutting the cell

    medium = tuner.get_by_role("group", name="Medium")
    drag(medium.get_by_label("Par to slider"), 5)
    expect(status(tuner)).to_contain_text("has par 6, and level 12 needs 5")
    expect(tuner.get_by_role("button", name="Save")).to_be_disabled()
    press(tuner, "Undo")
    expect(medium.get_by_label("Par to slider")).to_have_value("8")
    drag(medium.get_by_label("Par to slider"), 7)
    drag(medium.get_by_label("Bend slider"), 0.5)
    page.keyboard.press("x")
    effort = medium.get_by_label("Effort to", exact=True)
    effort.fill("1,200")
    effort.press("Enter")
    expect(medium.locator(".lo-wb-refusal")).to_contain_text("not [22, 1200]")
    expect(effort).to_have_value("1,200")
    fill(medium, "Effort to", "31")
    expect(status(tuner)).to_contain_text("Not saved yet")
    keep_picture(tuner, "tuner")

    press(tuner, "Save", again_after=200)
    expect(tuner.get_by_text("Saving will change")).to_be_visible()
    listed = tuner.locator(".lo-wb-pair b").all_inner_texts()
    assert (folder / "curves.toml").read_text() == source
    keep_picture(tuner, "review")
    press(tuner, "Confirm and save")
    expect(status(tuner)).to_contain_text("Saved")
    after, saved = read_classic(folder), curve(folder, "medium")
    assert (saved.clicks, saved.span, saved.bend) == ((5, 7), (22, 31), 0.5)
    comments = [line for line in source.splitlines() if line.startswith("#")]
    assert set(comments) <= set((folder / "curves.toml").read_text().splitlines())
    changed = [
        new
        for variant in before
        for old, new in zip(before[variant].levels, after[variant].levels, strict=True)
        if old != new
    ]
    assert changed and {new.id for new in changed} <= {FIVE.level_id(n) for n in range(14, 21)}
    assert listed == [f"Level {new.number}" for new in changed]

    press(tuner, f"Before and after ({len(changed)})")
    expect(tuner.locator(".lo-wb-change")).to_have_count(len(changed))
    tuner.get_by_role("button", name="Level 20, par 7").click()
    press(tuner, "Play it")
    expect(tuner.get_by_text("5×5 2-State - Level 20")).to_be_visible()
    click_cells(tuner, solve(after[FIVE].levels[19].board).cells)
    expect(tuner.get_by_text("Level Complete!")).to_be_visible()
    page.keyboard.press("x")
    tops = {figure.bounding_box()["y"] for figure in tuner.locator(".lo-figures dd").all()}
    assert len(tops) == 1  # side by side, whatever JupyterLab's own styles say


def test_a_designer_draws_repairs_plays_pins_and_exports_a_board(lab, editor, tmp_path):
    page, folder = lab
    shown(editor, "tool-level-editor")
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
    press(editor, "Step back")
    expect(verdict).to_contain_text("Unsolvable")
    press(editor, "Step back")
    expect(par).to_have_text("4")

    press(editor, "Play")
    expect(editor.get_by_text("Moves: 0")).to_be_visible()
    click_cells(editor, cells)
    expect(editor.get_by_text("Solved!").first).to_be_visible()
    press(editor, "Press")

    press(editor, "Levels")
    editor.get_by_role("button", name="Level 25,").click()
    expect(editor.locator(".lo-wb-offer")).to_contain_text("par 4, and level 25 needs 8–12")
    editor.get_by_role("button", name="Level 6,").click()
    press(editor, "Pin as level 6")
    keep_picture(editor, "editor")
    save(editor)
    assert read_classic(folder)[FIVE].levels[5].board == board

    press(editor, "Hole")
    click_cells(editor, [(0, 0), (0, 4)])
    expect(editor.locator("[data-hole]")).to_have_count(2)
    for _ in range(2):
        press(editor, "Step back")
    expect(editor.locator("[data-hole]")).to_have_count(0)

    press(editor, "Import and export")
    with page.expect_download() as download:
        editor.get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_text() == f"board,size,states,optimal\n{board},5x5,2,4\n"

    editor.get_by_role("textbox").press_sequentially("11\n10")
    press(editor, "Import")
    expect(editor.get_by_label("Height")).to_have_value("2")
    editor.get_by_role("textbox").fill("3x3:d074191345d1644c17058,ff8")
    press(editor, "Import")
    expect(par).to_have_text("5")
    editor.get_by_label("Wrap around").check()
    expect(par).to_have_text("3")

    pack = tmp_path / "pack.csv"
    pack.write_text("name;board;states\n<b>one</b>;0200/2220/0200/0000;3\ntwo;11/10;2\n")
    for _ in range(2):
        with page.expect_file_chooser() as chooser:
            editor.get_by_text("Open a file").click()
        chooser.value.set_files(pack)
        expect(editor.get_by_label("States")).to_have_value("3")
        expect(editor.get_by_role("button", name="<b>one</b>")).to_be_visible()
        editor.get_by_role("button", name="two").click()
        expect(editor.get_by_label("Width")).to_have_value("2")


def test_a_designer_draws_a_graph_and_plays_it_lit_only(editor):
    shown(editor, "tool-level-editor").get_by_label("Layout").select_option("Graph")
    for name in ("Graph", "Spot 10 across, 7 down", "Join", "Light 6, state 0", "Light 3, state 0"):
        press(editor, name)
    for name in ("Move", "Light 6, state 0", "Spot 10 across, 3 down", "Press"):
        press(editor, name)
    editor.get_by_label("Lit only").check()
    lights = editor.locator(".lo-wb-stage .lo-cell")
    for light, par in ((3, "1"), (4, "4")):  # two neighbours, which leave each other dark
        lights.nth(light).click()
        expect(editor.locator(".lo-wb-figures b").first).to_have_text(par)
    editor.get_by_label("Lit only").uncheck()
    expect(editor.locator(".lo-wb-figures b").first).to_have_text("2")
    editor.get_by_label("Layout").select_option("Squares")


def test_two_open_tools_lose_none_of_each_others_edits(lab, tuner, editor):
    folder = lab[1]
    old = read_classic(folder)[FIVE].levels
    shown(tuner, "tool-curve-tuner")
    for name in ("Pin level 22", "Pin level 23"):
        press(tuner, name)
    expect(status(tuner)).to_contain_text("Not saved yet")

    press(shown(editor, "tool-level-editor"), "Levels")
    editor.get_by_label("Set", exact=True).select_option(FIVE.name)
    theirs = {}
    for number in (23, 24):
        theirs[number] = Board.parse(str(old[number - 1].board)[::-1])  # turned round
        press(editor, "Import and export")
        editor.get_by_role("textbox").fill(str(theirs[number]))
        press(editor, "Import")
        press(editor, "Levels")
        editor.get_by_role("button", name=f"Level {number},").click()
        press(editor, f"Pin as level {number}")
    save(editor)

    press(shown(tuner, "tool-curve-tuner"), "Save", again_after=400)
    expect(tuner.locator(".lo-wb-conflict svg")).to_have_count(2)
    keep_picture(tuner, "conflict")
    tuner.get_by_role("button", name="Keep the file's").click()
    press(tuner, "Confirm and save")
    expect(status(tuner)).to_contain_text("Saved")
    pins = Tuning(folder).pins(FIVE)
    assert {n: pins[n] for n in (22, 23, 24)} == {22: old[21].board} | theirs


def test_a_heart_shaped_pack_goes_from_the_workbench_to_a_friend(lab, tuner, device, tmp_path):
    page, folder = lab
    press(shown(tuner, "tool-curve-tuner"), "New pack")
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
    tuner.get_by_role("button", name="Level 20,").click()
    press(tuner, "Delete", again_after=500)
    assert not list(folder.glob("packs/hearts.*"))
    save(tuner)
    press(tuner, "Make the zip")
    assert "Wrote" in status(tuner).inner_text()
    with page.expect_download() as download:
        press(tuner, "Download game.zip")
    game = download.value.path().rename(tmp_path / "game.zip")
    keep_picture(tuner, "pack")

    levels = read_packs(folder)["hearts"].levels
    outline = "_00_00_/0000000/0000000/0000000/_00000_/__000__/___0___"
    assert [str(level.board.goal) for level in levels] == [outline] * 19
    assert [level.number for level in levels if level.breather] == [12]
    assert levels[11].optimal < min(levels[10].optimal, levels[12].optimal)

    # The friend's second link carries a later draft, which neither copy of the game has.
    fill(tuner, "Title", "Hearts for Ada")
    link, ending = tuner.locator(".lo-wb-send pre").all_inner_texts()[:2]
    carried = link[link.index("?") :]
    for flags in ((), ("--zip", game)):
        with Served(*flags, cwd=folder.parent) as server:
            friend = Player(device(), server.url + ending)
            friend.sees("Hearts")
            friend.click("Level 1")
            friend.clear(levels[0].board)
            friend.sees("Level Complete!")
            friend.page.goto(server.url + carried)
            friend.sees("Hearts for Ada")
            friend.click("Level 2")
            friend.sees("Hearts for Ada - Level 2")
            friend.page.reload()
            friend.clear(levels[1].board)
            friend.sees("Level Complete!")
            friend.leave()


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
    by_hand(path, '"Tutorial"', '"By hand"')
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


@pytest.fixture(scope="module")
def gravity_player(lab):
    """The player, and counts of levels by which a test knows that its own file has arrived."""
    return open_tool(lab[0], "gravity player", "Grav-85"), count(6)


@pytest.fixture
def gravity(gravity_player):
    """The player at the start of LEVEL, holding the keys for which JupyterLab competes."""
    player, counts = gravity_player
    open_bin(player, "start.bin", level_bytes(LEVEL) * (copies := next(counts)))
    expect(player.locator("option")).to_have_count(copies)
    expect(player).to_contain_text("Moves0Par2Gems left4 of 4")
    player.get_by_role("application").click()
    return player


def open_bin(player, name, data):
    with player.page.expect_file_chooser() as chooser:
        player.get_by_text("Open .bin").click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def test_arrow_keys_clear_a_gravity_level_on_the_canvas(gravity):
    page = gravity.page
    wait_for_gems(page, "red", "x !== null")
    page.keyboard.press("ArrowLeft")
    expect(gravity).to_contain_text("Gems left2 of 4")
    expect(gravity).to_contain_text("Solvable in 2 more")
    wait_for_gems(page, "red", "x === null")
    wait_for_gems(page, "blue", "Math.abs(x - 0.5) < 0.02")
    for key in ("ArrowLeft", "ArrowDown", "ArrowRight"):  # a repeat is no move
        page.keyboard.press(key)
    expect(gravity).to_contain_text("Moves3Par2Gems left0 of 4← ↓ →")
    expect(gravity).to_contain_text("Solved.")
    wait_for_gems(page, "blue", "x === null")


def test_undo_and_restart_leave_the_keys_with_the_gravity_level(gravity):
    page = gravity.page
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowUp")
    expect(gravity).to_contain_text("← ↑")
    gravity.get_by_role("button", name="Undo").click()
    expect(gravity).to_contain_text("Moves1")
    page.keyboard.press("r")
    expect(gravity).to_contain_text("Moves0")
    wait_for_gems(page, "red", "x !== null")
    expect(page.locator(".jp-RawCell")).to_have_count(0)  # as JupyterLab's own R would make it
    page.keyboard.press("Tab")
    expect(gravity.locator("select")).to_be_focused()


def test_watching_solves_the_gravity_level(gravity):
    page = gravity.page
    gravity.get_by_role("button", name="Watch it solved").click()
    expect(gravity).to_contain_text("Solved in the fewest moves")
    wait_for_gems(page, "blue", "x === null")


def test_a_bad_bin_file_is_refused_and_a_good_one_offers_its_levels(gravity):
    page = gravity.page
    walled_off = level_bytes(GravityLevel.parse("#####/#g#g#/#####"))
    open_bin(gravity, "<b>cut.bin", walled_off[:50])
    expect(gravity).to_contain_text("<b>cut.bin: level 1: it is truncated")
    open_bin(gravity, "two.bin", level_bytes(LEVEL) + walled_off)
    gravity.locator("select").select_option(label="Level 2 of 2: 5×3")
    expect(gravity).to_contain_text("proven unsolvable")
    expect(gravity.get_by_role("button", name="Watch it solved")).to_be_disabled()
    wait_for_gems(page, "green", "x !== null")
