"""A playtest build differs from the ordinary zip in one setting, so that zip is reused."""

import json
import re

from playwright.sync_api import expect

from lightsout.formats.playlog import read_logs
from tests.browser.player import LEVELS, Player, save_with
from tests.browser.standards import check_screen
from tests.exported import FileHost, unpacked

LEVEL = next(level for level in LEVELS.values() if level.optimal == 2)
OLD_ATTEMPT = (
    '{"format":1,"player":"a","attempt":"a-0","started":0,"level":"4x4_2state_01","optimal":1,'
    '"board":"0000/0010/0111/0010","outcome":"won","clicks":1,"hints":0,"seconds":0}'
)


def with_playtest_build(game_zip):
    """The release is at `index.html`, and a playtest build beside it."""
    files = unpacked(game_zip)
    files["test.html"], count = re.subn(rb'(playtest\\?": ?)false', rb"\1true", files["index.html"])
    assert count == 2  # for the page, and for Python
    return FileHost(files)


def test_a_tester_keeps_what_an_earlier_build_stored_and_saves_a_log_that_the_release_never_sees(
    device, game_zip, tmp_path
):
    context = device(save=save_with({"4x4_2state_01": 3}), service_workers="block")
    old_log = "localStorage['lightsout.playtest.000009']"
    context.add_init_script(f"localStorage.seeded ??= {old_log} = {json.dumps(OLD_ATTEMPT)}")
    with with_playtest_build(game_zip) as host:
        player = Player(context, f"{host.url}test.html")
        player.sees("Total score 15")
        player.sees("Your moves are recorded in this browser")
        check_screen(player, "playtest-welcome")
        player.click("Dismiss", "Playtest log")
        expect(player.game.locator(".lo-card")).to_contain_text("Attempts1")
        player.click("Back", "Play", f"Level {LEVEL.number}", "Row 2, column 3", "Undo")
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
        player.sees("Total score 15")
    attempts, skipped = read_logs(tmp_path)
    old, attempt = sorted(attempts, key=lambda attempt: attempt.level)
    assert old.level == "4x4_2state_01"
    assert (attempt.level, attempt.moves[:2], skipped) == (LEVEL.id, ("p1.2", "u"), [])
    assert [*attempt.steps()][-1][1].is_won
    assert attempt.times[-1] > attempt.times[1] > attempt.times[0] > 0
    assert not player.errors
