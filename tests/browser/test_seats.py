"""Who gets a seat at a server."""

import re
import urllib.request

from tests.browser.player import Player
from tests.browser.test_start import held_back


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
