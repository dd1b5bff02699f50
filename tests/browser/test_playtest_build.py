"""A playtest build differs from the ordinary zip in one setting, so that zip is reused."""

from lightsout.formats.playlog import read_logs
from tests.browser.player import LEVELS, Player
from tests.browser.standards import check_screen
from tests.exported import FileHost, unpacked

ORDINARY, PLAYTEST = rb"\"playtest\":false", rb"\"playtest\":true"
LEVEL = next(level for level in LEVELS.values() if level.optimal == 2)


def test_a_tester_plays_and_saves_a_log_that_replays(device, game_zip, tmp_path):
    files = unpacked(game_zip)
    assert ORDINARY in files["index.html"]
    files["index.html"] = files["index.html"].replace(ORDINARY, PLAYTEST)
    with FileHost(files) as host:
        player = Player(device(), f"{host.url}?level={LEVEL.id}")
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
    (attempt,), skipped = read_logs(tmp_path)
    assert (attempt.level, attempt.moves[:2], skipped) == (LEVEL.id, ("p1.2", "u"), [])
    assert [*attempt.steps()][-1][1].is_won
    assert attempt.times[-1] > attempt.times[1] > attempt.times[0] > 0
    assert not player.errors
