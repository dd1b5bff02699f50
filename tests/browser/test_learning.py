from playwright.sync_api import expect

from lightsout import Board, Rules, solve
from lightsout.play.method import one_pass
from tests.browser.player import LEVELS, Player
from tests.browser.standards import check_screen


def test_a_lesson_by_touch_and_a_review_by_keys(zipped, device):
    player = Player(device(has_touch=True), f"{zipped.url}?screen=learn")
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
    player.visit(f"{zipped.url}?level={level.id}")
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


def test_the_offer_of_a_lesson_leaves_the_method_in_reach_and_its_top_row_earns_three_stars(
    served, device
):
    board = Board.dark(Rules(6, 6)).after(1, 20)
    player = Player(device(has_touch=True), f"{served.url}?board={board}")

    def press(cells):
        for cell in cells:
            player.cell(*divmod(cell, 6)).tap()

    press(one_pass(board, ()) + [35] * 20)
    player.sees("Stuck?")
    player.click("The method", "A way to three stars")
    player.sees("Your top row")
    check_screen(player, "three-stars")
    player.click("Top lights: 2")
    expect(player.cell(0, 1)).to_have_attribute("data-hinted", "")
    press([1, 20])
    player.sees("Perfect")
