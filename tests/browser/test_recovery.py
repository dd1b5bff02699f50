"""Losing the websocket, the kernel or the server in the middle of a level."""

import signal

from playwright.sync_api import expect

from lightsout import solve
from tests.browser.player import LEVELS, UNLOCKING, Player, save_with
from tests.browser.recovery import CAN_IDLE, goes_idle, goes_on, mid_level
from tests.served import Served, small_levels

KEEP_SOCKETS = """
    window.sockets = [];
    window.WebSocket = class extends WebSocket {
        constructor(...parameters) { super(...parameters); sockets.push(this); }
        send(data) { if (!this.isBlackHole) super.send(data); }
    };
"""
WATCH_BANNER = """() => {
    window.bannerShown = false;
    new MutationObserver(() => {
        bannerShown ||= document.querySelector(".lo-when-lost").checkVisibility();
    }).observe(document.documentElement, { attributes: true });
}"""


def test_presses_show_at_once_and_outlast_a_websocket_that_closes_or_falls_silent(device, served):
    level, context = LEVELS["5x5_3state_15"], device(save=save_with(UNLOCKING))
    context.add_init_script(KEEP_SOCKETS)
    player = Player(context, f"{served.url}?level={level.id}")
    page, board = player.page, level.board
    player.sees_painted(board)

    def recovers(moves):
        player.sees(f"Moves: {moves}")
        expect(player.game.get_by_text("Connection lost")).to_be_hidden()
        player.sees_painted(board)
        assert page.evaluate("bannerShown")  # which a reload would have lost
        assert set(player.painted(3, ".lo-forecast")) == {None}

    page.evaluate(WATCH_BANNER)
    page.evaluate("WebSocket.prototype.isBlackHole = sockets.at(-1).isBlackHole = true")
    player.clicks_at_once([(0, 0), (0, 1), (0, 1)])
    board, changed = board.press(0, 0).press(0, 1).press(0, 1), {0, 1, 2, 5, 6}
    expected = tuple(value if n in changed else None for n, value in enumerate(board.cells))
    assert player.painted(3, ".lo-forecast") == expected
    assert player.painted(3) == level.board.cells
    assert player.game.locator("[data-foreseen=glowing]").count() == expected.count(2)
    page.evaluate("WebSocket.prototype.isBlackHole = false")
    recovers(3)

    page.evaluate(
        """() => {
            bannerShown = false;
            sockets.at(-1).close();
            for (const number of [6, 12]) document.querySelectorAll(".lo-cell")[number].click();
        }"""
    )
    board = board.press(1, 1).press(2, 2)
    recovers(5)

    player.clicks_at_once(solve(board).cells)
    player.until(lambda: player.stored()["stars"].keys() == {level.id, *UNLOCKING})


def test_a_kernel_dies_and_the_press_that_wakes_a_tab_counts_unless_another_has_played_on(
    device, served
):
    context, others = device(), set(served.kernels())
    context.add_init_script(CAN_IDLE)
    player = mid_level(context, served.url)
    (kernel,) = set(served.kernels()) - others
    with player.page.expect_event("load"):
        kernel.kill()
    player.waits_for_python()

    def wakes(*cell):
        with player.page.expect_event("load"):
            player.cell(*cell).click()
        player.waits_for_python()

    goes_idle(player)
    wakes(3, 3)
    player.sees("Moves: 2")

    goes_idle(player)
    other = Player(context, player.page.url)
    other.cell(1, 1).click()
    other.sees("Moves: 3")
    other.leave()
    wakes(2, 2)
    goes_on(player, (3, 3), (1, 1))


def test_a_player_outlasts_a_restart_and_when_idle_gives_up_the_seat_unharmed(device, tmp_path):
    flags = ("--max-players", 1, "--idle-minutes", 0.1, "--base-url", "games/lo")
    with Served(*flags, cwd=small_levels(tmp_path).parent) as served:
        context = device()
        context.add_init_script(CAN_IDLE)
        player = mid_level(context, served.url)
        served.stop(signal.SIGKILL)
        player.sees("Connection lost")
        player.cell(1, 1).click()
        with player.page.expect_event("load"):
            served.start()
        player.waits_for_python()
        player.page.evaluate("skipped = 600_000")
        refusal = player.page.request.get(served.url)
        assert (refusal.status, "<h1>Every seat is taken" in refusal.text()) == (503, True)

        player.sees("Paused")
        assert served.health()["players"] == 0
        with player.page.expect_event("load"):
            player.page.keyboard.press("Shift")
        goes_on(player, (1, 1))
