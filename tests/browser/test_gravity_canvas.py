"""The gravity canvas in a real JupyterLab, whose own shortcuts compete for the arrow keys."""

import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count

import nbformat
import pytest
from playwright.sync_api import expect

from lightsout.gravity import GravityLevel, level_bytes
from tests.kernels import jupyter_environment
from tests.served import free_port, is_listening

# Left or right clears the red gems. Up and then left clears all four.
LEVEL = "#######/#r...r#/#b#####/#.....#/#####b#/#######"
CELL = f"""
from lightsout.gravity import GravityLevel
from lightsout.puzzlegen.workbench import GravityPlayer
GravityPlayer([GravityLevel.parse({LEVEL!r}), GravityLevel.parse("#####/#g#g#/#####")])
"""
FRESH_COUNTS = count(3)  # of levels, by which a test knows that its own file has arrived
COLOURS = {"red": [240, 80, 60], "green": [31, 191, 134], "blue": [63, 155, 245]}
# Where a colour is on the canvas, as the mean of its pixels' x; null if it is nowhere.
MEAN_X = """(rgb) => {
  const canvas = document.querySelector(".lo-wb-gravity-stage canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let count = 0, total = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] === rgb[0] && data[at + 1] === rgb[1] && data[at + 2] === rgb[2]) {
      count += 1;
      total += (at / 4) % canvas.width;
    }
  }
  return count ? total / count / canvas.width : null;
}"""


@contextmanager
def serving(folder, *arguments):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "play.ipynb")
    port = free_port()
    command = [sys.executable, "-m", *arguments, "--no-browser", f"--port={port}"]
    with (
        jupyter_environment() as environment,
        subprocess.Popen(command, cwd=folder, env=environment) as server,
    ):
        try:
            while not is_listening(port):
                assert server.poll() is None, "the server stopped"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    options = (
        "--allow-root",
        "--ip=127.0.0.1",
        "--IdentityProvider.token=test",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    )
    with serving(tmp_path_factory.mktemp("lab"), "jupyterlab", *options) as url:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(60_000)
        page.goto(f"{url}/lab/tree/play.ipynb?token=test")
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-Notebook .cm-content").click()
        page.keyboard.press("Control+Enter")
        page.get_by_role("application").wait_for()
        yield page
        page.close()


@pytest.fixture
def page(lab):
    copies = next(FRESH_COUNTS)
    open_file(lab, "start.bin", level_bytes(GravityLevel.parse(LEVEL)) * copies)
    expect(lab.locator(".lo-wb option")).to_have_count(copies)
    expect(status(lab)).to_contain_text("Moves0Par2Gems left4 of 4")
    lab.get_by_role("application").click()
    return lab


def status(page):
    return page.locator(".lo-wb")


def open_file(page, name, data):
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Open .bin").click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def wait_for_gems(page, colour, condition):
    script = f"(rgb) => {{ const x = ({MEAN_X})(rgb); return {condition}; }}"
    page.wait_for_function(script, arg=COLOURS[colour], polling=100)


def test_arrow_keys_clear_the_level_on_the_canvas(page):
    wait_for_gems(page, "red", "x !== null")
    page.keyboard.press("ArrowLeft")
    expect(status(page)).to_contain_text("Gems left2 of 4")
    expect(status(page)).to_contain_text("Solvable in 2 more")
    wait_for_gems(page, "red", "x === null")
    wait_for_gems(page, "blue", "Math.abs(x - 0.5) < 0.02")
    for key in ("ArrowLeft", "ArrowDown", "ArrowRight"):  # a repeat is no move
        page.keyboard.press(key)
    expect(status(page)).to_contain_text("Moves3Par2Gems left0 of 4← ↓ →")
    expect(status(page)).to_contain_text("Solved.")
    wait_for_gems(page, "blue", "x === null")


def test_undo_and_restart_leave_the_keys_with_the_level(page):
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowUp")
    expect(status(page)).to_contain_text("← ↑")
    page.get_by_role("button", name="Undo").click()
    expect(status(page)).to_contain_text("Moves1")
    page.keyboard.press("r")
    expect(status(page)).to_contain_text("Moves0")
    wait_for_gems(page, "red", "x !== null")
    expect(page.locator(".jp-CodeCell")).to_have_count(1)  # JupyterLab's R makes a cell raw
    page.keyboard.press("Tab")
    expect(page.locator(".lo-wb select")).to_be_focused()


def test_watching_solves_the_level(page):
    page.get_by_role("button", name="Watch it solved").click()
    expect(status(page)).to_contain_text("Solved in the fewest moves")
    wait_for_gems(page, "blue", "x === null")


def test_a_bad_file_is_refused_and_a_good_one_offers_its_levels(page):
    walled_off = level_bytes(GravityLevel.parse("#####/#g#g#/#####"))
    open_file(page, "<b>cut.bin", walled_off[:50])
    expect(status(page)).to_contain_text("<b>cut.bin: level 1: it is truncated")
    open_file(page, "two.bin", level_bytes(GravityLevel.parse(LEVEL)) + walled_off)
    page.locator(".lo-wb select").select_option(label="Level 2 of 2: 5×3")
    expect(status(page)).to_contain_text("proven unsolvable")
    expect(page.get_by_role("button", name="Watch it solved")).to_be_disabled()
    wait_for_gems(page, "green", "x !== null")


def test_the_canvas_draws_under_voila_too(browser, tmp_path):
    with serving(tmp_path, "voila", "play.ipynb", "--Voila.ip=127.0.0.1") as url:
        page = browser.new_page()
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(url)
        page.get_by_role("application").click(timeout=60_000)
        wait_for_gems(page, "red", "x !== null")
        page.keyboard.press("ArrowRight")
        wait_for_gems(page, "red", "x === null")
        page.close()
