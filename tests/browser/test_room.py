"""The game fills large screens, and what it says covers nothing that a player needs."""

import pytest

from tests.browser.player import DESKTOP, PHONE, SIDEWAYS, UNLOCKING, Player, save_with
from tests.browser.standards import check_screen
from tests.slow_link import SlowLink

TABLET, MONITOR = (768, 1024), (1920, 1080)
_COVERED = """([message, needed]) => {
    const box = (element) => element.getBoundingClientRect();
    const a = box(document.querySelector(message));
    const meets = (b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    if (!a.height) return ["the message is not shown"];
    const covered = [...document.querySelectorAll(needed)].filter((e) => meets(box(e)));
    return covered.map((element) => element.outerHTML);
}"""


@pytest.fixture
def link(served):
    with SlowLink(served.url) as slow:
        yield slow


def sizes(page, *all_sizes):
    for width, height in all_sizes:
        page.set_viewport_size({"width": width, "height": height})
        yield width, height


def test_messages_cover_no_title_and_screens_grow_with_the_page(device, link):
    player = Player(device(save=save_with(UNLOCKING)), f"{link.url}?level=nowhere")
    page = player.page
    player.sees("leads to no level")
    for size in sizes(page, SIDEWAYS, DESKTOP, PHONE):
        assert page.evaluate(_COVERED, [".lo-notice", "h1, .lo-screen button"]) == [], size

    player.click("Race")
    player.sees("Today’s race")
    for width, height in sizes(page, TABLET, DESKTOP, MONITOR):
        card = page.locator(".lo-lobby > .lo-card").bounding_box()
        assert card["y"] < height / 2 < card["y"] + card["height"], width
        assert player.button("Start Race").bounding_box()["height"] >= height / 16, width

    player.click("Start Race")
    before = player.board()
    assert page.locator(".lo-board").bounding_box()["height"] > 0.85 * MONITOR[1]
    player.cell(1, 2).click()
    player.sees_painted(before.press(1, 2))
    player.click("Give up")
    check_screen(player, "give-up")
    player.click("Cancel")
    page.context.grant_permissions(["clipboard-write"])
    player.click("Copy link")
    player.sees("Link copied")
    # With no Python, the toast never fades.
    link.cut()
    player.sees("Connection lost")
    for size in sizes(page, SIDEWAYS, DESKTOP, PHONE):
        for message in (".lo-toast", ".lo-banner"):
            assert page.evaluate(_COVERED, [message, "h1, .lo-stats"]) == [], size
