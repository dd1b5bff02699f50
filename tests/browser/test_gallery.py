"""Six screens of the running game, which make the README's picture.

With SCREENSHOTS set to a folder, they are saved there side by side as `screens.png`.
"""

import io
import os
from pathlib import Path

from PIL import Image

from tests.browser.player import LEVELS, PHONE, UNLOCKING, Player, save_with

GAP = 12
SAVE = save_with(
    UNLOCKING | {f"4x4_2state_{n:02}": 3 for n in range(1, 7)} | {"hexagons_01": 3, "cube_01": 2},
    campaign={"stars": {str(number): 3 - (number % 4 == 1) for number in range(1, 17)}},
)
# Each screen's query, and the words that show that it has arrived.
SCREENS = {
    "": "Total score",
    "level=5x5_3state_24": f"Best: {LEVELS['5x5_3state_24'].optimal} moves",
    "campaign=map": "Next: level 17",
    "campaign=16&screen=play": "moves left",
    "level=hexagons_12": "Level 12",
    "level=cube_08&lang=ar": "8",
}


def test_the_readmes_screens_open_from_their_links(device, served):
    player = Player(device(save=SAVE), served.url)
    picture = Image.new("RGB", (len(SCREENS) * (PHONE[0] + GAP) - GAP, PHONE[1]), "white")
    for place, (query, words) in enumerate(SCREENS.items()):
        if query:
            player.visit(f"{served.url}?{query}")
        player.sees(words)
        if player.page.locator(".lo-cell").count():
            player.until(lambda: any(player.painted(states=2)))
        shot = Image.open(io.BytesIO(player.page.screenshot()))
        picture.paste(shot, (place * (PHONE[0] + GAP), 0))
    assert player.errors == []
    if folder := os.environ.get("SCREENSHOTS"):
        picture.save(Path(folder) / "screens.png", optimize=True)
