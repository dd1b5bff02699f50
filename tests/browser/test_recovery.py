"""Losing the websocket, the kernel or the server in the middle of a level."""

import signal
import socket

import pytest
from playwright.sync_api import expect

from tests.browser.player import LEVELS, Player
from tests.served import Served

FIRST, LEVEL = "4x4_2state_01", LEVELS["4x4_2state_25"]
KEEP_SOCKETS = """
    window.sockets = [];
    window.WebSocket = class extends WebSocket {
        constructor(...parameters) { super(...parameters); sockets.push(this); }
        send(data) { if (!this.isBlackHole) super.send(data); }
    };
"""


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
    player.clear(board)
    player.until(lambda: LEVEL.id in player.stored().get("stars", ()))
    assert player.stored()["stars"][FIRST] == 3


@pytest.mark.parametrize("fault", ["close()", "isBlackHole = true"])
def test_a_dropped_websocket(device, served, fault):
    context = device()
    context.add_init_script(KEEP_SOCKETS)
    player = mid_level(context, served.url)
    player.page.evaluate(
        f"""() => {{
            window.isSamePage = true;
            new MutationObserver(() => {{
                window.bannerShown ||= document.querySelector(".lo-when-lost").checkVisibility();
            }}).observe(document.documentElement, {{ attributes: true }});
            sockets.at(-1).{fault};
            document.querySelectorAll(".lo-cell")[5].click();
            document.querySelectorAll(".lo-cell")[10].click();
        }}"""
    )
    goes_on(player, (1, 1), (2, 2))
    assert player.page.evaluate("isSamePage && bannerShown")


def test_a_killed_kernel_then_a_restarted_server(device):
    with Served() as served:
        player = mid_level(device(), served.url)
        (kernel,) = served.kernels()
        with player.page.expect_event("load"):
            kernel.kill()
        player.cell(3, 3).click()
        player.sees("Moves: 2")

        served.stop(signal.SIGKILL)
        player.sees("Connection lost")
        player.cell(1, 1).click()
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", served.port))
        served.start()
        goes_on(player, (3, 3), (1, 1))


def test_an_idle_player_gives_up_the_seat_and_resumes_unharmed(device):
    with Served("--max-players", 1, "--idle-minutes", 0.1, "--base-url", "games/lo") as served:
        context = device()
        context.add_init_script(
            "const now = performance.now.bind(performance); window.skipped = 0;"
            "performance.now = () => now() + skipped;"
        )
        player = mid_level(context, served.url)
        visitor = device().new_page()
        assert visitor.goto(served.url).status == 503
        expect(visitor.get_by_role("heading", name="Every seat is taken")).to_be_visible()

        player.page.evaluate("skipped = 600_000")
        player.sees("Paused")
        expect(visitor.get_by_role("heading", name="Lights Out")).to_be_visible()
        visitor.close(run_before_unload=True)
        player.until(lambda: served.health()["players"] == 0)
        with player.page.expect_event("load"):
            player.page.keyboard.press("Shift")
        goes_on(player)
