"""The start and the end that the tests of recovery share."""

from playwright.sync_api import expect

from lightsout import solve
from tests.browser.player import LEVELS, Player

FIRST, LEVEL = "4x4_2state_01", LEVELS["4x4_2state_25"]

# The page's clock can be put forward, as if the player had walked away.
CAN_IDLE = """
    const now = performance.now.bind(performance);
    window.skipped = 0;
    performance.now = () => now() + skipped;
"""
_IDLE = """async () => {
    skipped += 600_000;
    const { baseUrl, kernelId } = JSON.parse(document.getElementById("jupyter-config-data").text);
    await fetch(`${baseUrl}voila/api/shutdown/${kernelId}`, { method: "POST" });
}"""


def goes_idle(player):
    """The player walks away, and the server frees their kernel. Needs CAN_IDLE."""
    player.game.locator("body").evaluate(_IDLE)
    player.sees("Paused")


def mid_level(context, url):
    player = Player(context, f"{url}?level={FIRST}")
    player.win(FIRST)
    player.click("Back to Levels", "Level 25")
    player.cell(0, 0).click()
    player.sees("Moves: 1")
    return player


def goes_on(player, *presses):
    """The board is as it was, plus `presses`; it can be won; and the first level's stars stand."""
    board = LEVEL.board.press(0, 0)
    for cell in presses:
        board = board.press(*cell)
    player.sees(f"Moves: {1 + len(presses)}")
    expect(player.game.get_by_text("Connection lost")).to_be_hidden()
    player.sees_painted(board)
    player.clicks_at_once(solve(board).cells)
    player.until(lambda: LEVEL.id in player.stored().get("stars", ()))
    assert player.stored()["stars"][FIRST] == 3
