"""Playing before Python has started, on screens that were rendered ahead."""

import pytest
from playwright.sync_api import expect

from lightsout import solve
from tests.browser.player import LEVELS, UNLOCKING, Player, save_with
from tests.browser.standards import check_screen
from tests.browser.test_start import held_back
from tests.ui.test_languages import said

ONE, TWO, HARD = (LEVELS[f"4x4_2state_{n:02}"] for n in (1, 2, 25))
KEPT = "Object.entries(localStorage).find(([key]) => key.startsWith('screens-of'))?.[1]"


@pytest.fixture
def phone(device):
    """A service worker would hand Python over past `held_back`."""
    return lambda **options: device(service_workers="block", has_touch=True, **options)


def sees_forecast(player, board):
    def painted():
        under, over = (player.painted(2, layer) for layer in ("canvas", ".lo-forecast"))
        return tuple(old if new is None else new for old, new in zip(under, over, strict=True))

    expect(player.game.locator(".lo-forecast")).to_be_attached()
    player.until(lambda: painted() == board.cells)


def test_a_newcomer_plays_and_wins_before_python_and_each_press_counts_once(phone, host):
    context = phone(real_clock=True)
    release = held_back(context)
    player = Player(context, host.url, waits=False)
    player.click("How to Play")
    player.sees("Try it")
    player.click("Got it")
    player.touch(player.spot("Play"), again_after=200)
    player.looks()
    player.click("Level 25")
    player.cell(0, 0).tap()
    sees_forecast(player, HARD.board.press(0, 0))
    expect(player.game.get_by_text("Moves: 0")).to_be_hidden()

    player.page.reload(wait_until="commit")
    sees_forecast(player, HARD.board.press(0, 0))
    player.click("Hint")
    expect(player.button("Hint")).to_have_attribute("aria-busy", "true")
    check_screen(player, "ahead-waiting")
    player.cell(1, 1).tap()  # instead
    player.page.go_back(wait_until="commit")
    player.click("Level 2")
    player.clear(TWO.board)
    player.cell(3, 3).tap()  # too late to count
    player.sees("Solved!")
    check_screen(player, "ahead-won")

    release()
    player.sees("Level Complete!")
    player.until(lambda: player.stored().get("stars") == {TWO.id: 3})
    player.click("Back to Levels", "Level 25")
    player.sees("Moves: 2")
    player.sees_painted(HARD.board.press(0, 0).press(1, 1))
    assert player.errors == []


def test_a_link_opens_in_the_readers_language_and_a_press_outlasts_pythons_arrival(phone, host):
    context = phone(locale="de", real_clock=True)
    release = held_back(context)
    player = Player(context, f"{host.url}?level={HARD.id}", waits=False)
    expect(player.button(said("de", "Reset"))).to_be_visible()
    player.page.mouse.click(*(spot := player.spot(player.game.locator(".lo-cell").first)))
    player.page.mouse.down()
    release()
    player.waits_for_python()
    player.page.mouse.up()
    player.page.mouse.click(*spot)
    player.sees(said("de", "Moves: {count}").format(count=3))
    player.sees_painted(HARD.board.press(0, 0))


def test_a_returning_player_gets_their_own_screens_and_nobody_else_does(phone, host):
    host.ask_portal("Ida", "data:set", key="lightsout.progress", value=save_with(UNLOCKING))
    context, url = phone(), f"{host.portal_url}?user=Ida"

    def comes(url):
        """In a new tab, with Python held back for as long as the caller likes."""
        release = held_back(context)
        return Player(context, url, framed=True, waits=False), release

    # Her save is at the portal, so she is no newcomer, even on a new device.
    player, release = comes(url)
    player.click("Play")
    player.page.wait_for_timeout(500)
    expect(player.game.locator("[aria-busy]")).to_have_text("Play")
    release()
    player.click("Level 25")
    player.cell(0, 0).tap()
    player.sees("Moves: 1")
    before = player.game.locator("body").evaluate(f"() => {KEPT}")
    player.click("Back to Levels")
    player.until(lambda: player.game.locator("body").evaluate(f"() => {KEPT}") != before)
    player.page.close()

    player, release = comes(url)
    expect(player.button("Continue level 25")).to_be_visible()
    expect(player.game.locator(".lo-total strong").first).to_have_text("")
    player.click("Play")
    player.sees("30 of 90 stars")
    player.click("Back", "Continue level 25")
    player.cell(1, 1).tap()
    sees_forecast(player, HARD.board.press(0, 0).press(1, 1))
    player.sign_out()
    player.sign_in("Jon", waits=False)
    expect(player.button("Play")).to_be_visible()
    expect(player.button("Continue level 25")).to_have_count(0)
    release()
    player.sees("Total score 0")
    player.sign_out()
    player.sign_in("Ida")
    player.click("Continue level 25")
    player.sees("Moves: 2")


def test_a_new_members_early_win_reaches_the_portal(phone, host):
    context = phone()
    release = held_back(context)
    url = f"{host.portal_url}?user=Kim&level={ONE.id}"
    player = Player(context, url, framed=True, waits=False)
    player.cell(*solve(ONE.board).cells[0]).tap()
    player.sees("Solved!")
    release()
    player.until(lambda: host.stars_of("Kim") == {ONE.id: 3})
