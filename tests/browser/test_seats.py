"""Who gets a seat at a server, and the notebook under a Voilà that is not ours."""

import re
import subprocess
import sys
import urllib.request

from playwright.sync_api import expect

from lightsout.paths import project_folder
from tests.browser.player import DESKTOP, LEVELS, Player
from tests.browser.standards import check_screen
from tests.browser.test_start import held_back
from tests.kernels import jupyter_environment
from tests.served import Served, free_port, is_listening, wait_until


def test_a_slow_browser_keeps_its_seat_and_a_bare_request_does_not(device):
    with Served() as served:
        context = device()
        release = held_back(context)
        player = Player(context, served.url, waits=False)
        expect(player.game.locator("#rendered_cells script")).to_be_attached()
        (own_kernel,) = served.kernels()
        urllib.request.urlopen(served.url).read()
        assert served.health()["players"] == 2
        player.until(lambda: served.kernels() == [own_kernel])
        release()
        player.waits_for_python()
        assert served.kernels() == [own_kernel]

        # A claim that comes too late starts the visit again.
        context.route("**/api/kernels/*", lambda route: route.fulfill(status=404), times=1)
        late = Player(context, served.url, waits=False)
        claim = re.compile(r"/api/kernels/[\w-]+$")
        late.until(lambda: len(set(filter(claim.search, late.requests))) == 2)
        late.waits_for_python()


def test_stock_voila_fills_the_page_and_follows_links(device):
    port, notebook = free_port(), project_folder("voila") / "game.ipynb"
    command = [sys.executable, "-m", "voila", "--no-browser", f"--port={port}", notebook]
    with jupyter_environment() as env, subprocess.Popen(command, env=env) as voila:
        try:
            wait_until(lambda: is_listening(port))
            player = Player(device(DESKTOP), f"http://127.0.0.1:{port}/?level=4x4_2state_07")
            player.sees_painted(LEVELS["4x4_2state_07"].board)
            box = player.game.locator(".lo-game").bounding_box()
            assert (box["x"], box["y"], box["width"], box["height"]) == (0, 0, *DESKTOP)
            check_screen(player, "stock-voila")
            player.click("Back to Levels")
            player.until(lambda: "screen=levels" in player.page.url)
        finally:
            voila.terminate()
