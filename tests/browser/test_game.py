"""The game outside any portal."""

import json
import re

from playwright.sync_api import expect

from lightsout import solve
from tests.browser.player import COUNT_TONES, DESKTOP, LEVELS, MONITOR, UNLOCKING, Player, save_with
from tests.browser.standards import check_screen


def test_a_beginner_learns_wins_by_touch_and_unlocks_the_game(device, host):
    eight_won = save_with({f"4x4_2state_{number:02}": 3 for number in range(3, 11)})
    player = Player(device(save=eight_won, has_touch=True), host.url)
    player.sees("Total score 252")
    check_screen(player, "menu")

    player.click("How to Play")
    player.sees("Click a light to toggle it and its neighbors")
    player.sees_painted(player.board())
    check_screen(player, "tutorial")
    player.clear(player.board())
    player.sees("All dark")
    player.click("Got it", "Play")
    player.sees("Complete 10 levels in 4×4 to unlock other grids")
    expect(player.game.get_by_role("tab", name="5×5")).to_be_disabled()
    check_screen(player, "levels-locked")

    player.click("Level 1")
    for number in (1, 2):
        level = LEVELS[f"4x4_2state_{number:02}"]
        player.sees(re.compile(f"4×4 2-State - Level {number}$"))
        player.sees_painted(level.board)
        for cell in solve(level.board).cells:
            player.cell(*cell).tap()
        player.sees("Level Complete!")
        player.until(lambda: player.painted(2) == (0,) * 16)
        if number == 1:
            player.click("Next Level")
    player.sees("You unlocked")
    check_screen(player, "victory")
    player.click("Close")
    check_screen(player, "won")

    player.click("Back to Levels")
    expect(player.game.get_by_role("tab", name="5×5")).to_be_enabled()
    check_screen(player, "levels")
    player.click("Back")
    player.sees("Total score 285")
    player.until(lambda: len(player.stored().get("stars", ())) == 10)
    assert player.errors == []
    assert [
        url for url in player.requests if not url.removeprefix("blob:").startswith(host.url)
    ] == []


def test_the_biggest_board_with_tools_rapid_clicks_and_a_reload(device, host):
    level = LEVELS["6x6_3state_30"]
    context = device(save=save_with(UNLOCKING), reduced_motion="no-preference")
    player = Player(context, f"{host.url}?level={level.id}")
    player.sees("Best: 30 moves")
    player.sees_painted(level.board)

    # Sixty clicks and an undo in one tick, long before any answer can have come back.
    burst = [divmod(n * n % 36, 6) for n in range(60)]
    player.page.evaluate(
        """(burst) => {
            const cells = document.querySelectorAll(".lo-cell");
            for (const [row, column] of burst) cells[row * 6 + column].click();
            document.querySelector("[aria-keyshortcuts=Z]").click();
        }""",
        burst,
    )
    board = level.board
    for cell in burst[:-1]:
        board = board.press(*cell)
    expect(player.button("Redo")).to_be_enabled()
    player.sees("Moves: 60")
    player.sees_painted(board)

    player.reload()
    player.sees("Moves: 60")
    player.sees_painted(board)
    player.click("Redo", "Hint")
    player.sees("Moves: 61")
    assert solve(player.board()).clicks == solve(board.press(*burst[-1])).clicks - 1
    player.page.emulate_media(reduced_motion="reduce")
    check_screen(player, "play")

    player.click("Reset")
    player.sees("Moves: 0")
    player.win(level.id, by_hand=False)
    assert player.page.evaluate("document.getAnimations().length") == 0
    player.click("Back to Levels", "Back", "How to Play")
    player.sees("off → dim → bright → off")
    check_screen(player, "tutorial-unlocked")
    assert player.errors == []


def test_the_keyboard_alone_with_sound_and_mute(device, served):
    context = device(DESKTOP, permissions=["clipboard-read", "clipboard-write"])
    context.add_init_script(COUNT_TONES)
    player = Player(context, served.url)
    keys = player.page.keyboard
    for focused in ("Play", "Level 1"):
        expect(player.button(focused)).to_be_focused()
        player.type("Enter")
    expect(player.cell(0, 0)).to_be_focused()
    keys.press("Tab")
    expect(player.button("Undo")).to_be_focused()
    keys.press("Shift+Tab")
    ((row, column),) = solve(LEVELS["4x4_2state_01"].board).cells
    for key in ["ArrowDown"] * row + ["ArrowRight"] * column + ["Space"]:
        keys.press(key)
    expect(player.button("Next Level")).to_be_focused()
    player.type("Enter")
    player.sees("Level 2")
    assert player.page.evaluate("tones") > 0

    for key in ("Escape", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        player.type(key)
        player.sees("Level 20" if key == "Enter" else "Select Level")
    keys.press("m")
    expect(player.button("Mute")).to_have_attribute("aria-pressed", "true")
    tones = player.page.evaluate("tones")
    keys.press("Space")
    keys.press("Control+z")
    expect(player.button("Redo")).to_be_enabled()
    assert player.page.evaluate("tones") == tones

    player.click("Copy link")
    copied = player.until(lambda: player.page.evaluate("navigator.clipboard.readText()"))
    assert copied == f"{served.url}?level=4x4_2state_20"
    keys.press("Escape")
    player.sees("Select Level")


def test_a_damaged_save_then_export_and_import(device, zipped, tmp_path):
    damaged = save_with({"4x4_2state_01": 3, "4x4_2state_02": 2})[:-9]
    player = Player(device(save=damaged), zipped.url)
    player.sees("Your save was damaged")
    player.sees("Total score 15")
    check_screen(player, "notice")
    player.until(lambda: damaged in player.page.evaluate("Object.values(localStorage)"))

    (tmp_path / "old.json").write_text(save_with({"4x4_2state_03": 1}, pet="Moth"))
    player.click("Dismiss", "Saved in this browser", "Import")
    with player.page.expect_file_chooser() as chooser:
        player.click("Choose a file")
    chooser.value.set_files(tmp_path / "old.json")
    player.sees("This was added to your progress")
    check_screen(player, "saves")
    with player.page.expect_download() as download:
        player.click("Export")
    expected = save_with({"4x4_2state_01": 3, "4x4_2state_03": 1}, pet="Moth")
    assert json.loads(download.value.path().read_text()) == json.loads(expected)


def test_a_click_meets_its_light_on_a_board_that_a_monitor_magnifies(device, served):
    level = LEVELS["4x4_2state_25"]
    player = Player(device(MONITOR), f"{served.url}?level={level.id}")
    assert player.page.locator(".lo-board").bounding_box()["height"] > 0.85 * MONITOR[1]
    player.cell(1, 2).click()
    player.sees_painted(level.board.press(1, 2))


def test_a_race_with_a_click_past_a_win_and_a_reload(device, zipped):
    player = Player(device(save=save_with(UNLOCKING)), zipped.url)
    player.click("Race")
    player.sees("Today’s race")
    check_screen(player, "race-lobby")
    player.click("Start Race")
    player.sees("Board 1 of 5")
    player.click("Give up")
    check_screen(player, "give-up")
    player.click("Cancel")
    player.looks()
    player.clicks_at_once([*solve(player.board()).cells, (0, 0)])
    player.sees("Board 2 of 5")
    player.click("Back", "Resume Race")
    player.sees("Moves: 0")
    for number in range(2, 6):
        player.sees(f"Board {number} of 5")
        if number == 3:
            clock = player.game.get_by_role("timer")
            expect(clock).not_to_have_text("0:00")
            before = clock.inner_text()
            player.reload()
            assert clock.inner_text() >= before
            check_screen(player, "race")
        player.clear(player.board(), by_hand=number == 2)
    player.sees("Race Complete!")
    check_screen(player, "race-result")
