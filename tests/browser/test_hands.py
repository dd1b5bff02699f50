"""Real hands on a slow link: Back, reloads, double taps, idling, and a shared browser."""

import signal
from itertools import cycle

import pytest
from playwright.sync_api import expect

from lightsout import solve
from tests.browser.player import DESKTOP, LEVELS, UNLOCKING, Player, another_site, framed, save_with
from tests.browser.recovery import CAN_IDLE, goes_idle
from tests.browser.test_campaign import won_up_to
from tests.served import Served
from tests.slow_link import SlowLink

ONE, TWO, HARD = (LEVELS[f"4x4_2state_{n:02}"] for n in (1, 2, 25))
VETERAN = save_with(UNLOCKING, campaign={"stars": dict.fromkeys(range(1, 6), 3)})
# Notes when each scene appeared.
TIME_SCENES = """
    new MutationObserver(() => (window.appeared = Date.now() / 1000)).observe(document, {
        subtree: true, attributeFilter: ["data-scene"],
    });
"""
# Notes when each scene began to be drawn, which on a busy machine is well before that.
TIME_SCENES_EARLY = """
    const set = Element.prototype.setAttribute;
    Element.prototype.setAttribute = function (name, value) {
        if (name === "data-scene") window.appeared = Date.now() / 1000;
        set.call(this, name, value);
    };
"""


@pytest.fixture
def link(served):
    """For what the page's script does alike under both hosts, and a round trip makes harder."""
    with SlowLink(served.url, round_trip=0.2) as slow:
        yield slow


def go(player, *steps):
    """Back and Forward, 200 ms apart."""
    for step in steps:
        player.page.evaluate(f"history.go({step})")
        player.page.wait_for_timeout(200)


def selected_tab(player):
    return player.game.get_by_role("tab", selected=True)


def test_back_forward_and_reloads_keep_the_screen_tab_and_dialog(device, link):
    player = Player(device(save=VETERAN), link.url)
    player.click("Play")
    player.game.get_by_role("tab", name="6×6").click()
    player.click("Level 3")
    player.cell(0, 0).click()
    player.sees("Moves: 1")
    go(player, -1)
    expect(selected_tab(player)).to_have_text("6×6")
    player.reload()
    expect(selected_tab(player)).to_have_text("6×6")
    go(player, 1)
    player.sees("6×6 2-State - Level 3")
    player.sees("Moves: 1")
    go(player, -1, -1)
    player.sees("Total score")
    assert player.page.url == link.url

    player.click("How to Play")
    player.sees("Try it")
    player.reload()
    player.sees("Try it")
    go(player, -1)
    expect(player.game.get_by_role("dialog")).to_have_count(0)

    # The game's own Back buttons retrace the same steps, so nothing piles up.
    player.click("Play")
    expect(selected_tab(player)).to_have_text("6×6")
    player.click("Level 4", "Back to Levels", "Back")
    player.until(lambda: player.page.url == link.url)
    assert player.page.evaluate("navigation.currentEntry.index") == 0


def test_a_portals_reload_returns_to_the_screen_of_the_same_player_only(device, served):
    player = Player(device(), f"{served.portal_url}?user=Pia", framed=True)
    entries = player.page.evaluate("history.length")
    player.click("Play", "Level 25")
    player.cell(0, 0).click()
    player.sees("Moves: 1")
    player.reload()
    player.sees("Moves: 1")
    assert player.page.evaluate("history.length") == entries
    player.visit(f"{served.portal_url}?user=Quin")
    player.sees("Total score 0")


def test_a_double_tap_acts_on_one_screen(device, link):
    gaps = cycle([600, 150, 350])
    player = Player(device(save=VETERAN, has_touch=True, real_clock=True), link.url)

    def double_tap(name, then):
        player.touch(player.spot(name), again_after=next(gaps))
        player.looks()
        for text in then:
            player.sees(text)

    double_tap("Play", ["Select Level"])
    double_tap("Level 9", ["- Level 9", "Moves: 0"])
    player.clear(LEVELS["4x4_2state_09"].board)
    double_tap("Next Level", ["- Level 10", "Moves: 0"])
    player.click("Back to Levels")
    double_tap("Back", ["Total score"])
    player.click("Race")
    double_tap("Start Race", ["Board 1 of 5", "Moves: 0"])
    player.click("Back", "Back", "Campaign", "Level 6")
    double_tap("Play", ["6. Second Wind"])
    expect(player.button("Hint, 100 coins")).to_be_visible()
    expect(player.game.get_by_role("dialog")).to_have_count(0)

    # On one board, every quick tap counts.
    player.click("Back", "Back", "Back", "Play", "Level 25")
    player.touch(player.spot(player.cell(0, 0)), again_after=150)
    player.sees("Moves: 2")


def test_two_thumbs_both_count_and_so_does_a_slide_within_one_light(device, served):
    player = Player(device(has_touch=True, is_mobile=True), f"{served.url}?level={HARD.id}")
    left, right, (x, y) = (player.spot(player.cell(*cell)) for cell in ((3, 0), (3, 3), (1, 1)))
    player.strokes((0, 120, left), (100, 120, right))
    player.sees("Moves: 2")
    player.strokes((0, 150, (x, y - 10), (x, y), (x, y + 10)))
    player.sees("Moves: 3")
    player.strokes((0, 150, (x, y), (x, y + 40), (x, y + 80), (x, y)))  # out of the light and back
    player.strokes((0, 120, left), (100, 120, player.spot("Undo")))
    expect(player.button("Redo")).to_be_enabled()
    player.sees("Moves: 4")
    assert player.board() == HARD.board.press(3, 0).press(3, 3).press(1, 1)


def test_a_run_of_quick_taps_or_keys_spends_once_and_answers_no_question(device, served):
    context = device(save=won_up_to(20, 3), has_touch=True, real_clock=True)
    player = Player(context, f"{served.url}?level={HARD.id}")
    player.touch(player.spot("Hint"), again_after=600)
    player.page.wait_for_timeout(750)
    player.page.keyboard.type("hh", delay=50)
    player.looks()
    player.sees("Moves: 2")

    player.visit(f"{served.url}?campaign=21&screen=play")
    player.click("Resume")
    player.looks()
    for cell in ((0, 0), (0, 1)):
        player.cell(*cell).click()
    player.touch(player.spot("Undo"), again_after=150)
    player.looks()
    expect(player.button("Undo, 7 left")).to_be_enabled()

    player.visit(f"{served.url}?campaign=shop&dialog=gems")
    x, y = player.spot("Buy")
    player.click("Cancel")
    player.looks()
    player.touch((x, y - 14), again_after=200, times=5)  # on Pearls, and then on Buy
    assert player.spot("Buy") == (x, y)
    player.click("Cancel")
    expect(player.game.get_by_role("img", name="5,750 coins")).to_be_visible()


def test_the_card_that_ends_a_board_ignores_a_busy_hand_and_no_other(device, served):
    context = device(has_touch=True, real_clock=True)
    context.add_init_script(TIME_SCENES)
    player = Player(context, served.url)
    player.click("Play", "Level 1")
    player.win(ONE.id)
    replay = player.spot("Replay")

    def wins_again():
        player.sees("Moves: 0")
        player.looks()
        player.win(ONE.id)
        return player.page.evaluate("appeared")

    player.touch(replay)
    player.touch(replay, again_after=150, times=3, at=wins_again() + 0.3)
    player.looks()
    player.sees("Level Complete!")
    player.touch(replay)
    player.touch(replay, at=wins_again() + 0.5)
    wins_again()

    player.looks()
    go(player, -1)
    player.sees("Select Level")
    go(player, 1)
    player.sees("Level Complete!")
    player.touch(replay, at=player.page.evaluate("appeared") + 0.05)
    player.sees("Moves: 0")


def test_after_a_campaign_card_the_focus_is_back_on_its_light(device, served):
    player = Player(device(DESKTOP, save=won_up_to(20)), f"{served.url}?campaign=21&screen=play")
    light, card = player.cell(1, 1), player.game.get_by_role("dialog")
    player.click("Resume")
    expect(card).to_have_count(0)
    light.focus()
    for key in ("Enter", "p"):
        player.type(key)
    expect(card).to_be_visible()
    player.type("Enter")
    expect(light).to_be_focused()

    player.visit(f"{served.url}?campaign=6&screen=play")
    light.focus()
    for _ in range(18):
        player.type("Enter")
    player.sees("Level Failed")
    player.type("Enter")
    expect(light).to_be_focused()


def test_a_held_or_repeated_enter_and_the_focus_in_dialogs(device, link):
    context = device(DESKTOP, real_clock=True)
    context.add_init_script(TIME_SCENES_EARLY)
    player = Player(context, link.url)
    keys = player.page.keyboard
    player.button("How to Play").focus()
    keys.press("Enter")
    player.sees("Try it")
    stops = set()
    for key in ("Tab",) * 3 + ("Shift+Tab",) * 4:
        keys.press(key)
        expect(player.game.locator(".lo-dialog :focus")).to_have_count(1)
        stops.add(player.game.locator(":focus").get_attribute("class"))
    assert len(stops) == 3  # the board and two buttons
    keys.press("Escape")
    expect(player.button("How to Play")).to_be_focused()

    player.click("Play", "Level 1")
    player.spot(player.cell(0, 0))
    player.cell(0, 0).focus()
    for _ in range(8):
        keys.down("Enter")  # all but the first are repeats
        player.page.wait_for_timeout(40)
    keys.up("Enter")
    player.click("Undo")
    expect(player.button("Redo")).to_be_enabled()
    player.sees("Moves: 1")

    player.cell(*solve(ONE.board).cells[0]).focus()
    keys.press("Enter")
    player.sees("Level Complete!")
    player.enter(at=player.page.evaluate("appeared") + 0.5)
    player.looks()
    player.sees("Level Complete!")
    keys.press("Enter")
    player.sees("- Level 2")


def test_a_held_press_on_an_idle_screen_does_what_it_says(device, served):
    context = device(has_touch=True)
    context.add_init_script(CAN_IDLE)
    player = Player(context, f"{served.url}?level={ONE.id}")
    player.win(ONE.id)
    goes_idle(player)
    player.touch(player.spot("Next Level"), hold=250)
    player.sees("- Level 2")

    goes_idle(player)
    player.cell(0, 0).click(delay=110)
    player.sees("Moves: 1")

    player.click("Back to Levels")
    player.sees("Select Level")
    goes_idle(player)
    player.touch(player.spot("Level 25"), hold=250)
    player.sees("- Level 25")

    goes_idle(player)
    go(player, -1)
    player.sees("Select Level")


def test_one_players_idle_board_is_never_the_next_ones(device, served):
    context = device()
    context.add_init_script(CAN_IDLE)
    player = Player(context, f"{served.portal_url}?user=Bob&level={HARD.id}", framed=True)
    for name, cell in (("Ada", (3, 3)), ("Bob", (0, 0))):
        player.cell(*cell).click()
        player.sees("Moves: 1")
        spot = player.spot(player.cell(1, 1))
        if name == "Bob":
            goes_idle(player)
        player.sign_out()
        player.sign_in(name, waits=name == "Ada")
        if name == "Ada":
            player.click("Play", "Level 25")
    expect(player.game.locator(".lo-board")).to_be_hidden()
    player.page.mouse.click(*spot, delay=110)
    player.sees("Total score 0")
    player.click("Play", "Level 25")
    player.sees("Moves: 1")
    assert player.board() == HARD.board.press(3, 3)


def test_a_win_with_the_server_down_is_not_called_saved_and_waits_for_its_player(device, served):
    portal = served
    with Served("--frame-ancestor", another_site(portal)) as served:
        context = device()
        player = framed(context, portal, served.url, f"user=Ann&level={ONE.id}")
        expect(player.game.get_by_text("Saved", exact=True)).to_be_visible()
        served.stop(signal.SIGKILL)
        player.clear(ONE.board)
        player.sees("Connection lost")
        expect(player.game.get_by_text("Saved", exact=True)).to_be_hidden()
        player.sign_out()
        player.sign_in("Rex", waits=False)
        served.start()
        player.sees("Total score 0")
        player.sees("Saved")

        player.sign_out()
        player.sign_in("Ann")
        player.until(lambda: portal.stars_of("Ann") == {ONE.id: 3})
        assert portal.stars_of("Rex") == {}


def test_a_reload_keeps_a_winning_click_that_python_never_heard(device, host):
    context = device()
    context.add_init_script(
        """for (const [kind, name] of [[WebSocket, "send"], [Worker, "postMessage"]]) {
            const send = kind.prototype[name];
            kind.prototype[name] = function (...parts) { window.isCut || send.apply(this, parts); };
        }"""
    )
    player = Player(context, f"{host.url}?level={TWO.id}")
    player.sees_painted(TWO.board)
    player.page.evaluate("window.isCut = true")
    player.clear(TWO.board)
    expect(player.game.locator(".lo-status > span")).to_be_hidden()
    player.reload()
    player.sees("Level Complete!")
    player.until(lambda: player.stored().get("stars") == {TWO.id: 3})


def test_a_file_chosen_while_the_connection_blips_is_imported(device, served, tmp_path):
    (path := tmp_path / "mine.json").write_text(save_with({ONE.id: 3}))
    with SlowLink(served.url, round_trip=0.02) as link:
        player = Player(device(), f"{link.url}?screen=saves&dialog=import")
        with player.page.expect_file_chooser() as chooser:
            player.click("Choose a file")
        link.cut()
        player.sees("Connection lost")
        link.mend()
        expect(player.game.get_by_text("Connection lost")).to_be_hidden()
        chooser.value.set_files(path)
        player.sees("added to your progress")
