from playwright.sync_api import expect

from lightsout import solve
from tests.browser.player import LEVELS, Player
from tests.browser.standards import check_screen


def test_a_lesson_by_touch_and_a_review_by_keys(host, device):
    player = Player(device(has_touch=True), f"{host.url}?screen=learn")
    player.click("Pressing twice")
    player.touch(player.spot(player.cell(3, 3)))
    player.sees("That light is not marked")
    player.touch(player.spot(player.cell(1, 1)), again_after=300)
    player.sees("The second press cancels the first")
    player.reload()
    expect(player.button("Next step")).to_be_focused()
    player.type("Enter")
    player.sees("Win in two moves")
    check_screen(player, "lesson")

    level = LEVELS["4x4_2state_09"]
    stray = next(
        cell
        for cell in [(0, 0), (3, 3)]
        if not solve(level.board.press(*cell)).clicks < level.optimal
    )
    player.visit(f"{host.url}?level={level.id}")
    player.looks()
    player.cell(*stray).dblclick(delay=100)
    player.win(level.id)
    player.click("Review")
    player.sees("Move 0 of")
    player.type("ArrowRight")
    player.sees("First slip")
    player.sees_painted(level.board.press(*stray))
    check_screen(player, "review")
    player.touch(player.spot(player.game.locator(".lo-stops > *").nth(2)))
    player.sees("Move 2 of")
    player.page.go_back()
    player.sees("Level Complete!")
    assert not player.errors
