"""The campaign under Voilà, by mouse, touch and keyboard."""

import re
from typing import get_args

import pytest
from playwright.sync_api import expect

from lightsout.campaign import Hold, Tick
from lightsout.campaign.level import ObjectiveType
from tests.browser.player import COUNT_TONES, Player, save_with
from tests.browser.standards import check_screen
from tests.campaign.builders import shipped

LEVELS = shipped().levels
ONE_OF_EACH = (1, 2, 3, 5, 6, 7, 10, 11, 21, 27)

# The game's clock asks the page to wait for each second. These pass only when the test lets them,
# and then the page's clock reads as if it were on time.
HELD_SECONDS = """
    window.seconds = [];
    const later = setTimeout;
    window.setTimeout = (run, ms, ...rest) => {
        const until = performance.now() + ms;
        const isSecond = String(run).includes("performance.now") && until > 100;
        if (!isSecond) return later(run, ms, ...rest);
        seconds.push(() => { performance.now = () => until; run(); delete performance.now; });
    };
"""


def won_up_to(last, stars=1):
    return save_with({}, campaign={"stars": {str(n): stars for n in range(1, last + 1)}})


def open_level(player, number):
    player.game.get_by_role("tab").nth((number - 1) // 10).click()
    player.click(f"Level {number}", "Play")
    player.sees(f"{number}. {LEVELS[number].title}")


def ghost(player):
    names = player.game.locator("[data-preview]").evaluate_all("all => all.map(c => c.ariaLabel)")
    return [tuple(int(n) - 1 for n in re.findall(r"\d", name)) for name in names]


def slide(player, start, end):
    """A finger's drag between the middles of two elements."""
    session = player.page.context.new_cdp_session(player.page)
    boxes = start.bounding_box(), end.bounding_box()
    (x, y), (to_x, to_y) = ((b["x"] + b["width"] / 2, b["y"] + b["height"] / 2) for b in boxes)
    for step in range(5):
        point = {"x": x + (to_x - x) * step / 4, "y": y + (to_y - y) * step / 4}
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize(("host", "half"), [("served", 0), ("zipped", 1)], indirect=["host"])
def test_one_level_of_each_objective_type_is_won_by_mouse(device, host, half):
    assert {LEVELS[n].objectives[0].type for n in ONE_OF_EACH} == set(get_args(ObjectiveType))
    numbers = sorted({*ONE_OF_EACH[half::2], 21})  # each host keeps time in its own way
    context = device(save=won_up_to(26))
    context.add_init_script(HELD_SECONDS + COUNT_TONES)
    player = Player(context, host.url)
    player.click("Campaign")
    for number in numbers:
        open_level(player, number)
        player.sees_painted(LEVELS[number].board)
        for move in LEVELS[number].run:
            if isinstance(move, Tick):
                for _ in range(move.seconds):
                    player.page.wait_for_function("seconds.length", polling=10)
                    player.page.evaluate("seconds.splice(0).forEach((run) => run())")
            else:
                player.click("Hold") if isinstance(move, Hold) else player.cell(*move.cell).click()
        player.sees("Perfect!")
        if number == 21:
            check_screen(player, "campaign-victory")
        player.click("Map")
    perfect = {str(number): 3 for number in numbers}
    player.until(lambda: player.stored()["campaign"]["stars"].items() >= perfect.items())
    assert player.page.evaluate("tones") >= 7 * len(numbers)  # three chimes and a chord a level
    assert player.errors == []


def test_by_touch_a_player_fails_takes_a_hint_skips_and_buys_a_pack(device, served):
    player = Player(device(save=won_up_to(5, 3), has_touch=True), f"{served.url}?campaign=6")
    player.sees("Second Wind")
    check_screen(player, "campaign-details")
    player.click("Play")
    for _ in range(2):
        player.cell(0, 0).tap()
        player.click("Restart")
    corner = player.cell(0, 0).bounding_box()
    for _ in range(18):
        player.page.touchscreen.tap(corner["x"] + 20, corner["y"] + 20)
    player.sees("Level Failed")
    check_screen(player, "campaign-failure")
    player.click("Free hint")
    player.sees("Press row 5, column 3.")
    player.click("Back", "Skip")
    check_screen(player, "campaign-question")
    player.click("Pay and skip")
    player.sees("Seeing Red")

    player.click("Back")
    slide(player, player.button("Level 4"), player.button("Level 1"))
    player.sees("Complete 7 Tutorial levels")
    check_screen(player, "campaign-map")
    player.click("Open now", "Pay and open")
    expect(player.game.get_by_role("img", name="200 coins")).to_be_visible()
    player.click("Level 11", "Play")
    player.sees("Match the picture")
    assert player.errors == []


def test_the_ghost_by_touch_mouse_and_keys_then_a_reload_and_a_theme(device, served):
    player = Player(device(save=won_up_to(49), has_touch=True), f"{served.url}?campaign=42")
    page = player.page
    player.click("Play")
    check_screen(player, "campaign-play")
    player.cell(0, 0).tap()
    player.until(lambda: ghost(player) == [(0, 0), (0, 1), (1, 0)])
    player.sees("11 moves left")
    expect(player.game.locator("[data-aimed]")).to_have_accessible_name(
        re.compile("^Row 1, column 1")
    )
    expect(player.game.get_by_text("Match the picture")).to_be_in_viewport(ratio=1)
    player.button("Restart").tap()
    player.until(lambda: ghost(player) == [])
    player.cell(0, 0).tap()
    player.cell(0, 0).tap()
    player.sees("10 moves left")
    slide(player, player.button("Piece 2"), player.cell(0, 4))
    player.sees("9 moves left")

    player.cell(2, 2).hover()
    page.keyboard.press("3")
    player.until(lambda: ghost(player) == [(1, 2), (2, 1), (2, 2), (2, 3), (3, 2)])
    player.cell(2, 2).click()
    player.sees("8 moves left")
    board = player.board()
    player.reload()
    assert player.board() == board
    for key in ("ArrowDown",) * 3:
        page.keyboard.press(key)
    player.until(lambda: ghost(player) == [(3, 0), (3, 1), (4, 0), (4, 1)])
    for key in ("Enter", "2", "End", "Enter", "1", "ArrowDown", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    player.sees("Perfect!")

    player.click("Map", "Collection", "Crystal Ice")
    expect(player.button("Crystal Ice")).to_have_attribute("aria-pressed", "true")
    check_screen(player, "campaign-collection", may_scroll=True)
    player.click("Back", "Back", "Play", "Level 1")
    corner = "canvas => [...canvas.getContext('2d').getImageData(1, 1, 1, 1).data]"
    canvas = player.game.locator("canvas").first
    player.until(lambda: canvas.evaluate(corner) == [7, 32, 47, 255])
    player.cell(0, 0).click()
    player.click("Back to Levels", "Back")
    player.sees("Continue level 1")
    check_screen(player, "menu-continue")
    assert player.errors == []


def test_double_taps_in_the_shop_buy_once_and_the_canvas_shows_the_look(device, host):
    context = device(save=won_up_to(20, 3), has_touch=True, real_clock=True)
    player = Player(context, f"{host.url}?campaign=shop")
    for ware in ("Undo", "Hearts"):
        player.click(ware)
        player.touch(player.spot(player.button("Buy")), again_after=300)
        expect(player.game.get_by_role("dialog")).to_have_count(0)
    expect(player.game.get_by_role("img", name="4,100 coins")).to_be_visible()
    check_screen(player, "campaign-shop", may_scroll=True)
    player.click("Back", "Level 21", "Play")
    # The foot of a tile is lit or grey from side to side. Beside a heart's point is bare panel.
    colours = """(canvas, columns) => [[0.02, 0.02], [0.2, 0.8], [0.5, 0.8]].map((at) => String(
        canvas.getContext("2d").getImageData(...at.map(x => x * canvas.width / columns), 1, 1).data
    ))"""
    canvas = player.game.locator("canvas").first

    def shows_a_heart():
        panel, beside, point = canvas.evaluate(colours, LEVELS[21].rules.width)
        return panel == beside != point

    player.until(shows_a_heart)
    assert player.errors == []


def test_the_last_switch_puts_the_city_to_sleep(device, served):
    player = Player(device(save=won_up_to(50)), f"{served.url}?campaign=map")
    player.click("One last switch…")
    window = player.game.locator(".lo-finale .lo-lit").last
    expect(window).to_have_css("fill", "rgb(255, 216, 77)")
    player.click("One last switch…")
    expect(window).to_have_css("fill", "rgb(39, 44, 68)")
    check_screen(player, "campaign-ending")


def test_a_double_tap_on_play_does_not_buy_the_hint_that_appears_under_it(device, served):
    player = Player(device(save=won_up_to(9), real_clock=True), f"{served.url}?campaign=10")
    play, mouse = player.button("Play").bounding_box(), player.page.mouse
    x, y = play["x"] + play["width"] / 4, play["y"] + 0.9 * play["height"]
    player.looks()
    mouse.click(x, y, delay=110)
    player.page.wait_for_timeout(200)
    mouse.click(x, y, delay=110)
    hint = player.button("Hint").bounding_box()
    assert 0 < x - hint["x"] < hint["width"]
    assert 0 < y - hint["y"] < hint["height"]
    player.click("Hold")
    expect(player.button("Hold, empty")).to_have_count(0)
    expect(player.button("Hint, 100 coins")).to_be_visible()
