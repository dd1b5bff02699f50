"""Losing the websocket, the kernel or the server in the middle of a level."""

import signal

import pytest
from playwright.sync_api import expect

from tests.browser.player import LEVELS, UNLOCKING, Player, save_with
from tests.browser.recovery import CAN_IDLE, goes_idle, goes_on, mid_level
from tests.served import Served

KEEP_SOCKETS = """
    window.sockets = [];
    window.WebSocket = class extends WebSocket {
        constructor(...parameters) { super(...parameters); sockets.push(this); }
        send(data) { if (!this.isBlackHole) super.send(data); }
    };
"""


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


def test_presses_show_before_python_answers(device, served):
    level, context = LEVELS["5x5_3state_15"], device(save=save_with(UNLOCKING))
    context.add_init_script(KEEP_SOCKETS)
    player = Player(context, f"{served.url}?level={level.id}")
    player.sees_painted(level.board)
    player.page.evaluate(
        """() => {
            WebSocket.prototype.isBlackHole = true;
            for (const number of [0, 1, 1]) document.querySelectorAll(".lo-cell")[number].click();
        }"""
    )
    board = level.board.press(0, 0).press(0, 1).press(0, 1)
    changed = {0, 1, 2, 5, 6}
    expected = tuple(value if n in changed else None for n, value in enumerate(board.cells))
    assert player.painted(3, ".lo-forecast") == expected
    assert player.painted(3) == level.board.cells
    glowing = player.game.locator("[data-foreseen=glowing]").count()
    assert glowing == expected.count(2)

    player.page.evaluate("WebSocket.prototype.isBlackHole = false")
    player.sees("Moves: 3")
    player.sees_painted(board)
    assert set(player.painted(3, ".lo-forecast")) == {None}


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
        served.start()
        goes_on(player, (3, 3), (1, 1))


def test_an_idle_player_gives_up_the_seat_and_resumes_unharmed(device):
    with Served("--max-players", 1, "--idle-minutes", 0.1, "--base-url", "games/lo") as served:
        context = device()
        context.add_init_script(CAN_IDLE)
        player = mid_level(context, served.url)
        visitor = device().new_page()
        assert visitor.goto(served.url).status == 503
        expect(visitor.get_by_role("heading", name="Every seat is taken")).to_be_visible()

        player.page.evaluate("skipped = 600_000")
        player.sees("Paused")
        expect(visitor.get_by_role("heading", name="Lights Out")).to_be_visible()
        expect(visitor.locator("#lo-root:not([data-starting])")).to_be_visible()
        visitor.close(run_before_unload=True)
        player.until(lambda: served.health()["players"] == 0)
        with player.page.expect_event("load"):
            player.page.keyboard.press("Shift")
        goes_on(player)


@pytest.mark.parametrize("is_stale", [False, True])
def test_the_press_that_wakes_a_tab_counts_unless_another_tab_has_played_on(
    device, served, is_stale
):
    context = device()
    context.add_init_script(CAN_IDLE)
    player = mid_level(context, served.url)
    goes_idle(player)
    if is_stale:
        other = Player(context, player.page.url)
        other.cell(1, 1).click()
        other.sees("Moves: 2")
        other.leave()
    with player.page.expect_event("load"):
        player.cell(3, 3).click()
    goes_on(player, (1, 1) if is_stale else (3, 3))
