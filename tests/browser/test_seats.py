"""Who gets a seat at a server, and the notebook under a Voilà that is not ours."""

import re
import subprocess
import sys
import urllib.request

from lightsout.paths import project_folder
from tests.browser.player import DESKTOP, LEVELS, Player
from tests.browser.standards import check_screen
from tests.browser.test_start import held_back
from tests.kernels import jupyter_environment
from tests.served import free_port, is_listening, wait_until

# As `python -m voila`, less an optional checker whose import would be half of its start.
VOILA = "import sys; sys.modules['rfc3987_syntax'] = None; import voila.app; voila.app.main()"


def test_a_late_claim_starts_again_and_a_slow_browser_keeps_its_seat_unlike_a_bare_request(
    device, served
):
    context, others = device(), set(served.kernels())

    def kernels():
        return set(served.kernels()) - others

    release = held_back(context)
    context.route("**/api/kernels/*", lambda route: route.fulfill(status=404), times=1)
    player, claim = Player(context, served.url, waits=False), re.compile(r"/api/kernels/[\w-]+$")
    player.until(lambda: len(set(filter(claim.search, player.requests))) == 2)
    own = player.until(lambda: len(found := kernels()) == 1 and found)
    urllib.request.urlopen(served.url).read()
    assert len(kernels()) == 2
    player.until(lambda: kernels() == own)
    release()
    player.waits_for_python()
    assert kernels() == own


def test_stock_voila_fills_the_page_and_follows_links(device):
    port, notebook = free_port(), project_folder("voila") / "game.ipynb"
    command = [sys.executable, "-c", VOILA, "--no-browser", f"--port={port}", notebook]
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
