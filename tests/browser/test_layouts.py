"""Hexagons, triangles, the cube, constellations and lit-only, by finger and by keyboard."""

from itertools import chain

from playwright.sync_api import expect

from lightsout import solve
from lightsout.formats.pack_file import read_packs
from tests.browser.player import UNLOCKING, Player, save_with

PACKS = read_packs()
TOWARDS = """(cell) => {
    const [to, from] = [cell, document.activeElement].map((part) => part.getBoundingClientRect());
    const across = to.left + to.right - from.left - from.right;
    const down = to.top + to.bottom - from.top - from.bottom;
    if (cell === document.activeElement) return "Enter";
    if (Math.abs(across) > Math.abs(down)) return across > 0 ? "ArrowRight" : "ArrowLeft";
    return down > 0 ? "ArrowDown" : "ArrowUp";
}"""
SIDE = """(cell) => "face" in cell.dataset
    ? document.querySelector(`.lo-face[data-face="${cell.dataset.face}"]`).dataset.side
    : "front"
"""
# Clicks in one go, so that Python cannot have answered, and gives the lights that the page drew.
FORESEE = """(cells, numbers) => {
    for (const number of numbers) cells[number].click();
    return cells.map((cell) => cell.dataset.foreseen ?? null);
}"""


def swipe(player, across, down):
    """It ends on the light where it began, on which any other slide would be a press."""
    box = player.game.locator(".lo-board").bounding_box()
    x, y = box["x"] + 0.42 * box["width"], box["y"] + 0.56 * box["height"]
    there = (x + across, y + down)
    player.strokes((0, 200, (x, y), there, (x, y), (x, y)))


def win_by_touch(player, board):
    for made, place in enumerate(solve(board).cells):
        cell, swipes = player.cell(*place), iter([(30, 0), (30, 0), (0, 30), (0, 30)])
        while cell.evaluate(SIDE) == "hidden":
            swipe(player, *next(swipes))
        player.looks()
        player.sees(f"Moves: {made}")
        player.touch(player.spot(cell))
    player.sees("Perfect")


def win_by_keys(player, board):
    for place in solve(board).cells:
        cell, round_the_cube = player.cell(*place), chain(["ArrowRight"] * 12, ["ArrowDown"] * 12)
        for _step in range(40):
            key = cell.evaluate(TOWARDS) if cell.evaluate(SIDE) == "front" else next(round_the_cube)
            player.page.keyboard.press(key)
            if key == "Enter":
                break
        player.looks()
    player.sees("Perfect")


def each_pack(player, number):
    """Opens that level of each pack in turn, and yields its board."""
    for name in ("hexagons", "triangles", "cube", "constellations", "lit-only"):
        player.click(PACKS[name].title, f"Level {number}")
        player.sees("Moves: 0")
        if player.button("Got it").count():  # the card of a new rule
            player.type("Escape")
        player.looks()
        yield PACKS[name].levels[number - 1].board
        player.click("Back to Levels", "Back")
    assert not player.errors


# Fingers and keys go through the same scripts under both hosts, so each host takes one of the two.
def test_a_level_of_each_pack_is_won_by_touch(zipped, device):
    context = device(has_touch=True, save=save_with(UNLOCKING))
    player = Player(context, f"{zipped.url}?screen=packs")
    for board in each_pack(player, 4):
        if board.rules.layout.faces:
            front = player.game.locator(".lo-net [data-side=front]")
            swipe(player, 30, 0)
            expect(front).to_have_attribute("data-face", "1")
            player.type("t")
            expect(front).to_have_attribute("data-face", "4")
        win_by_touch(player, board)


def test_a_level_of_each_pack_is_won_by_keyboard(served, device):
    player = Player(device(save=save_with(UNLOCKING)), f"{served.url}?screen=packs")
    for board in each_pack(player, 5):
        player.game.locator("[data-roving=stop]").focus()
        win_by_keys(player, board)


def test_the_forecast_presses_only_what_is_lit_by_then(served, device):
    player = Player(device(), f"{served.url}?board=110/100/001&lit-only=1")
    player.looks()
    player.sees_painted(player.board())
    # The third is off until the second is pressed, and that is off for its second click.
    foreseen = player.game.locator(".lo-cell").evaluate_all(FORESEE, [2, 1, 1, 2])
    assert foreseen == ["dull", "glowing", "dull", None, "glowing", "glowing", None, None, None]
    player.sees("Moves: 2")
    assert str(player.board()) == "010/111/001"
