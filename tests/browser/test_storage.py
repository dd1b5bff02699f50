"""What the page's own scripts do to keep progress: full or wiped storage, and Python away."""

import json

from playwright.sync_api import expect

from tests.browser.player import LEVELS, Player
from tests.browser.recovery import CAN_IDLE, goes_idle
from tests.browser.test_portal import enter
from tests.browser.test_recovery import KEEP_SOCKETS

ONE, TWO, THREE = (f"4x4_2state_{number:02}" for number in (1, 2, 3))
COPY = "lightsout.copy.1.guest"
FILL = """() => {
    for (let size = 2 ** 22, n = 0; size >= 1; ) {
        try { localStorage[`f${n++}`] = "x".repeat(size); } catch { size /= 2; }
    }
}"""
COUNT_REQUESTS = (
    "navigator.storage.persist = async () => (window.persists = (window.persists ?? 0) + 1)"
)


def neighbour(context, url):
    """Another page on the game's origin."""
    page = context.new_page()
    page.route("**/neighbour", lambda route: route.fulfill(content_type="text/html", body=""))
    page.goto(f"{url}neighbour")
    return page


def solves_during_a_cut(player, level):
    player.game.locator("body").evaluate("() => { WebSocket.prototype.isBlackHole = true; }")
    player.clear(LEVELS[level].board)


def test_full_storage_is_never_called_saved_and_takes_the_win_once_it_has_room(device, served):
    context = device()
    other = neighbour(context, served.url)
    other.evaluate(FILL)
    player = Player(context, f"{served.url}?level={ONE}")
    player.win(ONE)
    player.sees("Not saved")
    player.click("Back to Levels", "Back")
    player.sees("Total score 15")
    player.reload()
    player.sees("Total score 15")
    player.sees("Not saved")
    other.evaluate("delete localStorage.f0")
    player.until(lambda: player.stored(COPY).get("stars") == {ONE: 3})
    player.sees("Saved in this browser")


def test_the_originals_stars_and_ours_outlast_another_pages_wipe(device, zipped):
    context = device()
    context.add_init_script(COUNT_REQUESTS)
    other = neighbour(context, zipped.url)
    original = json.dumps({"levelStars": {THREE: 2}, "totalScore": 14})
    other.evaluate("(text) => localStorage.mesa_local_lights_out_progress = text", original)
    player = Player(context, f"{zipped.url}?level={ONE}")
    player.win(ONE)
    player.click("Back to Levels", "Level 25", "Row 1, column 1")
    player.sees("Moves: 1")
    player.until(lambda: ONE in player.stored().get("stars", ()))
    assert player.page.evaluate("persists") == 1
    before = other.evaluate("({...localStorage})")
    assert before["mesa_local_lights_out_progress"] == original
    ours = {key: text for key, text in before.items() if key.startswith("lightsout.")}
    assert json.loads(before[COPY])["stars"] == {ONE: 3, THREE: 2}
    for wipe in ("clear()", "removeItem(key)"):
        other.evaluate(f"for (const key of Object.keys(localStorage)) localStorage.{wipe}")
        player.until(lambda: other.evaluate("({...localStorage})").items() >= ours.items())
    player.click("Row 1, column 2")
    player.sees("Moves: 2")


def test_a_board_solved_during_a_cut_outlives_its_tab(device, served):
    context = device()
    context.add_init_script(KEEP_SOCKETS)
    player = Player(context, f"{served.url}?level={ONE}")
    solves_during_a_cut(player, ONE)
    assert player.stored(COPY) == {}
    player.leave()
    Player(context, served.url).sees("Total score 15")


def test_a_guests_wins_go_to_an_account_that_came_and_went_while_paused(device, served):
    context = device()
    context.add_init_script(CAN_IDLE + KEEP_SOCKETS)
    player = enter(context, served, level=ONE)
    player.win(ONE)
    player.click("Next Level")
    player.sees("- Level 2")
    solves_during_a_cut(player, TWO)
    goes_idle(player)
    player.sign_in("Jo", waits=False)
    player.sign_out()
    player.reload()
    player.sign_in("Kim")
    player.sign_out()
    player.sees("Total score 0")
    player.sign_in("Jo")
    player.until(lambda: served.stars_of("Jo") == {ONE: 3, TWO: 3})
    assert served.stars_of("Kim") == {}


def test_a_guests_wins_go_to_an_account_that_left_before_python_started(device, zipped):
    context, held = device(), []
    player = enter(context, zipped, level=ONE)
    player.win(ONE)
    context.route("**/game*.bin", lambda route: held.append(route))
    player.page.goto(f"{zipped.portal_url}?user=Lee")
    player.until(lambda: held)
    expect(player.page.locator("#log")).to_contain_text("loadingStart")
    player.sign_out()
    player.sign_in("Max", waits=False)
    held[0].continue_()
    player.waits_for_python()
    player.sees("Total score 0")
    player.sign_out()
    player.sign_in("Lee")
    player.until(lambda: zipped.stars_of("Lee") == {ONE: 3})
    assert zipped.stars_of("Max") == {}
