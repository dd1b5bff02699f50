"""The game inside the local portal. Every test ends with every star in place."""

import json
import re
from datetime import UTC, datetime
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.chromium import launch
from tests.browser.player import COUNT_TONES, LEVELS, UNLOCKING, Player, new_device, save_with
from tests.browser.standards import check_screen
from tests.served import Served, free_port

ONE, TWO, THREE, HARD = (f"4x4_2state_{n:02}" for n in (1, 2, 3, 25))
KEY = "lightsout.progress"
SET_HIDDEN = """(_, value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def enter(context, served, **query):
    return Player(context, f"{served.portal_url}?{urlencode(query)}", framed=True)


def ends_with(player, served, user, *levels):
    player.until(lambda: served.stars_of(user) == dict.fromkeys(levels, 3))
    player.sees("Saved")


def switch(player, label, value):
    player.page.get_by_text("Switches").click()
    control = player.page.get_by_label(label)
    control.set_checked(value) if isinstance(value, bool) else control.select_option(value)
    player.page.get_by_text("Switches").click()


def logged(player):
    return player.page.locator("#log li").all_text_contents()


def test_a_reload_mid_level_and_a_tab_closed_just_after_a_win(device, host):
    context = device()
    player = enter(context, host, user="Ada", level=HARD)
    player.cell(0, 0).click()
    player.sees("Moves: 1")
    player.reload()
    player.sees("Moves: 1")
    player.sees_painted(LEVELS[HARD].board.press(0, 0))
    player.click("Reset")
    player.win(HARD, by_hand=False)
    player.page.wait_for_timeout(100)
    player.page.close()
    ends_with(enter(context, host, user="Ada"), host, "Ada", HARD)


def test_two_tabs(device, served):
    context = device()
    tabs = {level: enter(context, served, user="Ben", level=level) for level in (ONE, TWO)}
    for level, tab in tabs.items():
        tab.win(level)
    for tab in tabs.values():
        tab.click("Back to Levels", "Back")
        tab.sees("Total score 33")
        ends_with(tab, served, "Ben", ONE, TWO)


def test_two_devices_that_each_played_offline(device, served):
    players = []
    for level in (ONE, TWO):
        players.append(enter(device(), served, user="Cy", level=level, error="network_error"))
        players[-1].win(level)
        players[-1].sees("Offline")
    assert served.stars_of("Cy") == {}
    for player in players:
        switch(player, "Fail with", "")
    for player in players:
        player.click("Back to Levels", "Back")
        ends_with(player, served, "Cy", ONE, TWO)
    players[0].reload()
    players[0].sees("Total score 33")


def test_a_failed_then_a_timed_out_first_read(device, zipped):
    zipped.ask_portal("Di", "data:set", key=KEY, value=save_with({THREE: 3}))
    player = enter(device(), zipped, user="Di", level=ONE, error="network_error", only="data:get")
    player.win(ONE)
    player.sees("Offline")
    player.click("Close")
    switch(player, "Drop replies", True)
    switch(player, "Fail with", "")
    player.until(lambda: "mesa:data:get dropped" in logged(player))
    assert not [line for line in logged(player) if "data:set" in line]
    switch(player, "Drop replies", False)
    player.click("Back to Levels", "Back")
    ends_with(player, zipped, "Di", ONE, THREE)


def test_rate_limited_and_quota_exceeded(device, served):
    player = enter(device(), served, user="Eve", level=ONE, error="rate_limited", only="data:set")
    player.win(ONE)
    player.until(lambda: "mesa:data:set rate_limited" in logged(player))
    switch(player, "Fail with", "quota_exceeded")
    player.click("Next Level")
    player.win(TWO)
    player.until(lambda: "mesa:data:set quota_exceeded" in logged(player))
    player.click("Back to Levels", "Back")
    player.sees("Offline")
    switch(player, "Fail with", "")
    ends_with(player, served, "Eve", ONE, TWO)


def test_a_late_handshake_a_save_of_the_original_game_and_a_hidden_tab(device, zipped):
    original = json.dumps({"levelStars": {THREE: 3}, "totalScore": 21})
    zipped.ask_portal("Flo", "data:set", key="lights_out_progress", value=original)
    context = device()
    # The three seconds pass when the test says so: by then the level has been won as a guest.
    context.add_init_script(
        """if (parent === window) {
            const wait = setTimeout;
            setTimeout = (run, ms) => (ms === 3000 ? (window.shakeHands = run) : wait(run, ms));
        }"""
    )
    player = enter(context, zipped, user="Flo", level=ONE, handshake=3000)
    player.win(ONE)
    assert logged(player) == []
    player.click("Back to Levels", "Back")
    player.sees("Total score 15")
    expect(player.button("Leaderboard")).to_have_count(0)
    player.page.evaluate("shakeHands()")
    player.sees("Total score 36")
    expect(player.button("Leaderboard")).to_be_visible()
    ends_with(player, zipped, "Flo", ONE, THREE)
    assert zipped.ask_portal("Flo", "data:get", key="lights_out_progress")["value"] == original

    def events():
        return [line for line in reversed(logged(player)) if not line.startswith("mesa:")]

    player.click("Play", "Level 2")
    heard = ["loadingStart", "loadingEnd", "gameplayStart"]
    player.until(lambda: events() == heard)
    for is_hidden, event in ((True, "gameplayStop"), (False, "gameplayStart")):
        player.game.locator("body").evaluate(SET_HIDDEN, is_hidden)
        heard.append(event)
        player.until(lambda: events() == heard)


def test_a_guest_signs_in_and_a_second_account_stays_apart(device, zipped):
    context = device()
    context.add_init_script(COUNT_TONES)
    player = enter(context, zipped, level=ONE, mute=1)
    player.win(ONE)
    player.until(
        lambda: (
            {"loadingStart", "loadingEnd", "gameplayStart", "gameplayStop"} <= set(logged(player))
        )
    )
    assert player.game.locator("body").evaluate("() => tones") == 0
    player.sign_in("Gus")
    player.until(lambda: zipped.stars_of("Gus") == {ONE: 3})

    player.sign_out()
    player.sees("Total score 0")
    player.sign_in("Hal")
    player.click("Play", "Level 2")
    player.win(TWO)
    player.click("Back to Levels", "Back")
    ends_with(player, zipped, "Hal", TWO)
    assert zipped.stars_of("Gus") == {ONE: 3}


def test_leaderboards(device, served):
    name = "<img src=x onerror=alert(1)> " + "🙂" * 30
    served.ask_portal(name, "data:set", key=KEY, value=save_with(UNLOCKING))
    for n in range(30):
        entry = {"playerName": f"Test player {n}", "displayValue": f"{900 + 50 * n:,}"}
        served.ask_portal(f"t{n}", "leaderboard:submit", sortValue=900 + 50 * n, **entry)
    player = enter(device(), served, user=name, error="rate_limited", only="leaderboard")
    player.click("Leaderboard")
    player.sees("could not be loaded")
    player.click("Try again")
    # The table loads by itself once the portal has taken the score.
    switch(player, "Fail with", "")
    player.until(lambda: "mesa:leaderboard:submit ok" in logged(player))
    mine = player.game.locator("tr[aria-current]")
    expect(mine.get_by_role("cell")).to_have_text(["31", f"{name[:39]}You", "885"])
    expect(mine).to_be_in_viewport(ratio=0.9)
    expect(player.game.get_by_role("row").nth(1)).to_have_text("1Test player 292,350")
    player.sees(re.compile("^Test player 0$"))
    check_screen(player, "leaderboard")

    player.click("Back", "Race")
    player.sees("No scores yet")
    board = f"race-easy-{datetime.now(UTC).date()}"
    slow = {"playerName": "Test player", "displayValue": "59:00.0", "sortValue": 10**9 - 3_540_001}
    served.ask_portal("t0", "leaderboard:submit", key=board, **slow)
    player.click("Start Race")
    for number in range(1, 6):
        player.sees(f"Board {number} of 5")
        player.clear(player.board(), by_hand=False)
    player.click("Back to Races")
    expect(mine.get_by_role("cell").first).to_have_text("1")
    player.sees("59:00.0")
    check_screen(player, "race-leaderboard")


def test_cross_site_with_storage_blocked_and_no_other_framer(playwright):
    port = free_port()
    # A name under .localhost is loopback too, but a different site from 127.0.0.1.
    allowed, other = (f"http://{site}.localhost:{port}" for site in ("portal", "other"))
    strict = launch(playwright, "--test-third-party-cookie-phaseout")
    context = new_device(strict)
    context.add_init_script(
        """for (const name of ["localStorage", "sessionStorage"]) {
            const get = () => { throw new DOMException("Blocked", "SecurityError"); };
            Object.defineProperty(window, name, { get });
        }"""
    )
    with Served("--portal-port", port, "--frame-ancestor", allowed) as served:
        player = Player(context, f"{allowed}/?user=Ida&level={ONE}", framed=True)
        player.win(ONE)
        player.click("Back to Levels", "Level 25")
        player.cell(0, 0).click()
        ends_with(player, served, "Ida", ONE)
        player.until(
            lambda: "p0.0" in str(served.ask_portal("Ida", "data:get", key="lightsout.notes"))
        )
        player.visit(f"{allowed}/?user=Ida")
        player.sees("Total score 15")
        player.click("Continue level 25")
        player.sees("Moves: 1")
        assert context.cookies() == []
        player.until(lambda: served.health()["players"] == 1)

        with player.page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            player.page.goto(other)
        expect(player.game.locator("#lo-splash, .lo-game")).to_have_count(0)
    strict.close()
