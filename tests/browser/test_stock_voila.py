"""The game and the Grav-85 player under a Voilà that is not ours."""

import shutil
import sys

import nbformat
import pytest

from lightsout.paths import project_folder
from tests.browser.gems import LEVEL, wait_for_gems
from tests.browser.player import DESKTOP, LEVELS, Player
from tests.browser.standards import check_screen
from tests.kernels import jupyter_environment
from tests.served import free_port, listening

# As `python -m voila`, less an optional checker whose import would be half of its start.
VOILA = "import sys; sys.modules['rfc3987_syntax'] = None; import voila.app; voila.app.main()"
CELL = f"""
from lightsout.gravity import GravityLevel
from lightsout.puzzlegen.workbench import GravityPlayer
GravityPlayer({LEVEL!r})
"""
# The hint to click hangs 8 px below the level. Where it is cut off, something else is on top.
HINT_IS_WHOLE = """(level) => {
  const { x, width, bottom } = level.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, bottom + 6) === level;
}"""


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    """The address under which Voilà renders game.ipynb and gravity.ipynb."""
    folder, port = tmp_path_factory.mktemp("notebooks"), free_port()
    shutil.copy(project_folder("voila") / "game.ipynb", folder)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "gravity.ipynb")
    command = [sys.executable, "-c", VOILA, "--no-browser", f"--port={port}"]
    with jupyter_environment() as env, listening(command, port, cwd=folder, env=env):
        yield f"http://127.0.0.1:{port}/voila/render"


def test_the_game_fills_the_page_and_follows_links(device, rendered):
    player = Player(device(DESKTOP), f"{rendered}/game.ipynb?level=4x4_2state_07")
    player.sees_painted(LEVELS["4x4_2state_07"].board)
    box = player.game.locator(".lo-game").bounding_box()
    assert (box["x"], box["y"], box["width"], box["height"]) == (0, 0, *DESKTOP)
    check_screen(player, "stock-voila")
    player.click("Back to Levels")
    player.until(lambda: "screen=levels" in player.page.url)


def test_the_gravity_canvas_draws_shows_its_whole_hint_and_takes_keys(device, rendered):
    page = device(DESKTOP).new_page()
    page.route(lambda url: not url.startswith("http://127.0.0.1"), lambda route: route.abort())
    page.goto(f"{rendered}/gravity.ipynb")
    level = page.get_by_role("application")
    assert level.evaluate(HINT_IS_WHOLE, timeout=60_000)
    level.click()
    wait_for_gems(page, "red", "x !== null")
    page.keyboard.press("ArrowRight")
    wait_for_gems(page, "red", "x === null")
