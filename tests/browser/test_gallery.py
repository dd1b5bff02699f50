"""Six screens of the running game, which make the README's picture.

With SCREENSHOTS set to a folder, they are saved there side by side as `screens.png`.
"""

import io
import os
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.browser.player import PHONE, UNLOCKING, Player, save_with

GAP = 12
SAVE = save_with(
    UNLOCKING | {"hexagons_01": 3, "cube_01": 2},
    campaign={"stars": {str(number): 3 - (number % 4 == 1) for number in range(1, 8)}},
)
# Each screen's query, and the words that show that it has arrived.
SCREENS = {
    "": "Total score",
    "campaign=map": "Next: level 8",
    "campaign=8&screen=play": "moves left",
    "level=hexagons_12": "Level 12",
    "level=cube_06": "Level 6",
    "level=5x5_3state_24&lang=ar": "المستوى 24",
}
HAS_LIT_LAMP = """() => {
    const canvas = document.querySelector(".lo-canvas canvas");
    const pixels = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    return pixels?.some((red, at) => at % 4 === 0 && red > pixels[at + 2] + 90);
}"""
# As Back and Forward do. Only a change of language needs a new page.
GO = """(query) => {
    history.pushState(history.state, "", `?${query}`);
    dispatchEvent(new PopStateEvent("popstate"));
}"""


def test_the_readmes_screens_open_from_their_links(device, served):
    player, folder = Player(device(save=SAVE), served.url), os.environ.get("SCREENSHOTS")
    picture = Image.new("RGB", (len(SCREENS) * (PHONE[0] + GAP) - GAP, PHONE[1]), "white")
    for place, (query, words) in enumerate(SCREENS.items()):
        if "lang=" in query:
            player.visit(f"{served.url}?{query}")
        elif query:
            player.page.evaluate(GO, query)
        player.sees(words)
        if player.page.locator(".lo-cell").count():
            player.until(lambda: player.page.evaluate(HAS_LIT_LAMP))
        if folder:
            expect(player.game.get_by_text("Saving…")).to_have_count(0)
            shot = Image.open(io.BytesIO(player.page.screenshot()))
            picture.paste(shot, (place * (PHONE[0] + GAP), 0))
    assert player.errors == []
    if folder:
        picture.save(Path(folder) / "screens.png", optimize=True)
