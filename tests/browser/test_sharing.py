from playwright.sync_api import expect

from lightsout import Board, Rules
from lightsout.formats.short_code import board_code
from tests.browser.player import UNLOCKING, Player, save_with
from tests.browser.standards import check_screen


def test_a_board_is_made_by_touch_and_opened_by_link_and_by_keyboard(served, device):
    context = device(has_touch=True, permissions=["clipboard-read", "clipboard-write"])
    player = Player(context, f"{served.url}?screen=make")
    player.click("Rules", "Joined edges")
    check_screen(player, "make-rules")
    player.click("Close")
    player.touch(player.spot(player.cell(0, 0)))
    made = Board.dark(Rules(5, 5, wrap=True)).press(0, 0)
    player.sees_painted(made)
    check_screen(player, "make")
    player.click("Share", "Copy link")

    player.visit(player.page.evaluate("navigator.clipboard.readText()"))
    player.sees("The edges are joined")
    player.clear(made)
    player.sees("Solved!")
    player.click("Back", "Enter code")
    player.looks()
    player.page.keyboard.type(board_code(made.press(2, 2)).lower())
    player.type("Enter")
    player.sees("A shared board")
    player.page.go_back()
    player.sees("Make a board")
    assert not player.errors


def test_a_rating_outlives_back_and_a_reload(zipped, device):
    player = Player(device(save=save_with(UNLOCKING)), f"{zipped.url}?screen=practice&tab=custom")
    check_screen(player, "practice-custom")
    player.click("Rated", "Play")
    player.sees("To raise your rating")
    player.clear(player.board())
    player.sees("Solved!")
    player.page.go_back()
    player.sees("Provisional rating")
    player.reload()
    expect(player.game.locator(".lo-figures")).to_contain_text("100%")
    check_screen(player, "practice")
    assert not player.errors
