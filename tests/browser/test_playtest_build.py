"""A playtest build differs from the ordinary zip in one setting, so that zip is reused."""

import re

from playwright.sync_api import expect

from lightsout.formats.playlog import read_logs
from tests.browser.player import LEVELS, Player, save_with
from tests.browser.standards import check_screen
from tests.exported import FileHost, unpacked

LEVEL = next(level for level in LEVELS.values() if level.optimal == 2)


def with_playtest_build(game_zip):
    """The release is at `index.html`, and a playtest build beside it."""
    files = unpacked(game_zip)
    files["test.html"], count = re.subn(rb'(playtest\\?": ?)false', rb"\1true", files["index.html"])
    assert count == 2  # for the page, and for Python
    return FileHost(files)


def test_a_playtest_build_keeps_what_an_earlier_one_stored(device, game_zip):
    context = device(save=save_with({LEVEL.id: 3}), service_workers="block")
    context.add_init_script("localStorage.seeded ??= localStorage['lightsout.playtest.000000'] = 1")
    with with_playtest_build(game_zip) as host:
        player = Player(context, f"{host.url}test.html")
        player.sees(f"Total score {3 * (LEVEL.number + 4)}")
        player.click("Dismiss", "Playtest log")
        expect(player.game.locator(".lo-card")).to_contain_text("Attempts1")


def test_a_tester_saves_a_log_that_replays_and_the_release_sees_none_of_it(
    device, game_zip, tmp_path
):
    with with_playtest_build(game_zip) as host:
        player = Player(device(service_workers="block"), f"{host.url}test.html?level={LEVEL.id}")
        player.sees("Your moves are recorded in this browser")
        check_screen(player, "playtest-welcome")
        player.click("Dismiss", "Row 2, column 3", "Undo")
        player.sees("Moves: 1")
        player.win(LEVEL.id)
        player.click("Back to Levels", "Back")
        player.sees("Playtest log")
        check_screen(player, "playtest-menu")
        player.click("Playtest log")
        player.sees("nothing personal")
        check_screen(player, "playtest-log")
        with player.page.expect_download() as download:
            player.click("Save as a file")
        download.value.save_as(tmp_path / download.value.suggested_filename)
        player.sees("If no file was saved")
        check_screen(player, "playtest-saved")
        player.visit(host.url)
        player.sees("Total score 0")
    (attempt,), skipped = read_logs(tmp_path)
    assert (attempt.level, attempt.moves[:2], skipped) == (LEVEL.id, ("p1.2", "u"), [])
    assert [*attempt.steps()][-1][1].is_won
    assert attempt.times[-1] > attempt.times[1] > attempt.times[0] > 0
    assert not player.errors
