from playwright.sync_api import expect

from lightsout import solve
from lightsout.formats.pack_file import read_packs
from tests.browser.player import Player
from tests.browser.standards import check_screen

# Clicks in one go, so that Python cannot have answered, and gives the lights that the page drew.
FORESEE = """(cells, numbers) => {
    for (const number of numbers) cells[number].click();
    return cells.flatMap((cell, number) => (cell.dataset.foreseen ? [number] : []));
}"""


def test_a_new_player_follows_a_link_and_plays_packs_by_touch(zipped, device):
    packs = read_packs()
    player = Player(device(has_touch=True), f"{zipped.url}?pack=wrap-around")
    player.sees("The edges are joined")
    check_screen(player, "pack")
    player.click("Level 1")

    x, y = player.spot(player.cell(0, 0))
    finger = player.page.context.new_cdp_session(player.page)
    for kind, along in (("Start", 60), ("Move", 30), ("Move", 0)):
        touch = {"type": f"touch{kind}", "touchPoints": [{"x": x + along, "y": y}]}
        finger.send("Input.dispatchTouchEvent", touch)
    far_corner = player.cell(0, packs["wrap-around"].rules.width - 1)
    expect(far_corner).to_have_attribute("data-preview", "")
    player.page.wait_for_timeout(200)  # a finger lifted on the move is a fling, which eats a tap
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(player.game.locator("[data-preview]")).to_have_count(0)
    player.cell(0, 0).tap()
    player.sees("Moves: 1")
    player.sees_painted(packs["wrap-around"].levels[0].board.press(0, 0))

    player.click("Back to Levels", "Back")
    player.sees("to unlock every pack")
    check_screen(player, "packs", may_scroll=True)

    # The forecast goes on from a dark board, and stops at the picture.
    level = packs["pictures"].levels[0]
    player.visit(f"{zipped.url}?level={level.id}")
    player.sees("Make the picture")
    player.looks()
    ((row, column),) = solve(level.board).cells
    presses = [row * level.board.rules.width + column, 0]
    foreseen = player.game.locator(".lo-cell").evaluate_all(FORESEE, presses)
    assert foreseen == [number for number, wrong in enumerate(level.board.excess) if wrong]
    player.sees("Level Complete!")
    player.until(lambda: player.stored().get("stars") == {level.id: 3})
    assert not player.errors
