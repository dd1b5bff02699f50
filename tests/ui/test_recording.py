"""Every mode is played through the page, and its log is replayed."""

import json
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from lightsout import solve
from lightsout.campaign import Career
from lightsout.campaign.moves import Press
from lightsout.cli import app
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.campaign_level import parse_level
from lightsout.formats.playlog import read_logs
from lightsout.formats.settings import VARIABLE
from lightsout.ui import Game
from lightsout.ui.modes import recorder
from tests.ui.fake_page import FakePage


@pytest.fixture
def logs(tmp_path, monkeypatch):
    settings = {"record": str(tmp_path), "unlocked": True, "premium": True}
    monkeypatch.setenv(VARIABLE, json.dumps(settings))
    return tmp_path


@pytest.fixture
def clock(monkeypatch):
    now = SimpleNamespace(seconds=0)
    fake = SimpleNamespace(monotonic=lambda: now.seconds, time=lambda: 6_000 + now.seconds)
    monkeypatch.setattr(recorder, "time", fake)
    return now


def attempts_in(logs):
    attempts, skipped = read_logs(logs)
    assert not skipped
    return attempts


def test_every_move_has_its_time_across_a_reload_and_a_break(logs, clock):
    link = {"level": "5x5_2state_14"}
    page = FakePage(Game(), link=link, user="ada-lovelace")
    clock.seconds += 2.5
    page.press((0, 1))
    clock.seconds += 1
    page.click("Undo")
    clock.seconds += 5000
    page.click("Redo")
    page = FakePage(Game(), page.storage, link, user="ada-lovelace")
    clock.seconds += 0.25
    page.click("Hint")
    (attempt,) = attempts_in(logs)
    assert attempt.moves[:3] == ("p0.1", "u", "r")
    assert attempt.times == (2500, 3500, 123_500, 123_750)
    assert (attempt.mode, attempt.outcome, attempt.time) == ("classic", "playing", 10_980)
    assert (attempt.clicks, attempt.hints, attempt.seconds) == (2, 1, 124)
    assert [*attempt.steps()][-1][1].board == page.board
    page.click("Back to Levels")
    assert [attempt.outcome for attempt in attempts_in(logs)] == ["left"]
    assert all("ada" not in path.read_text().replace(attempt.player, "") for path in logs.iterdir())


@pytest.mark.parametrize("level", ["pictures_03", "shapes_02", "wrap-around_04"])
def test_a_packs_attempt_has_its_rules(logs, level):
    page = FakePage(Game(), link={"level": level})
    start = page.board
    page.clear(start)
    page.click("Back to Levels")
    (attempt,) = attempts_in(logs)
    assert (attempt.mode, attempt.outcome, attempt.start()) == ("pack", "won", start)
    assert attempt.optimal == attempt.clicks == len(solve(start).cells)
    assert [*attempt.steps()][-1][1].is_won


def test_each_board_of_a_race_is_an_attempt(logs):
    page = FakePage(Game(), link={"race": "easy-2025-03-01"})
    page.click("Start Race")
    page.clear(page.board)
    page.press((0, 0))
    page.click("Reset")
    page.press((0, 1))
    page.click("Give up", "Give up")
    assert [(a.mode, a.level, a.outcome) for a in attempts_in(logs)] == [
        ("race", "race_easy-2025-03-01_1", "won"),
        ("race", "race_easy-2025-03-01_2", "reset"),
        ("race", "race_easy-2025-03-01_2", "left"),
    ]


def test_a_campaign_run_replays_on_its_level(logs, monkeypatch):
    monkeypatch.setattr(Career, "coins", 1000)
    level = read_campaign().packs[0].levels[0]
    page = FakePage(Game(), link={"campaign": "1", "screen": "play"})
    page.click("Hint", "Buy")
    page.press(*(move.cell for move in level.run if isinstance(move, Press)))
    (attempt,) = attempts_in(logs)
    assert (attempt.mode, attempt.level, attempt.outcome) == ("campaign", "campaign_01", "won")
    assert (attempt.version, attempt.hints, attempt.moves[0]) == (level.fingerprint, 1, "?")
    assert [*attempt.runs()][-1][1].won


def test_a_run_that_the_clock_ends_is_lost_and_is_one_attempt(logs, monkeypatch):
    monkeypatch.setattr(Career, "is_open", lambda *_: True)
    levels = (level for pack in read_campaign().packs for level in pack.levels)
    level = next(level for level in levels if level.time_limit and not level.has_tray)
    page = FakePage(Game(), link={"campaign": str(level.id), "screen": "play"})
    page.click("Resume")
    page.fire_timers()
    page.press((0, 0))
    for _ in range(level.time_limit + 5):
        page.fire_timers()
    (attempt,) = attempts_in(logs)
    assert (attempt.outcome, attempt.clicks) == ("lost", 1)
    assert [*attempt.runs()][-1][1].loss == "time"


def test_an_open_campaign_run_has_its_level_though_one_line_alone_holds_it(logs):
    page = FakePage(Game(), link={"campaign": "1", "screen": "play"})
    page.press((0, 0), (0, 0))
    (path,) = logs.iterdir()
    assert [bool(json.loads(line)["setup"]) for line in path.read_text().splitlines()] == [1, 0]
    (attempt,) = attempts_in(logs)
    assert [*attempt.runs()][-1][1].board == read_campaign().levels[1].board


def test_every_campaign_level_comes_back_from_its_setup():
    for level in read_campaign().levels.values():
        logged = json.loads(json.dumps(level.setup))
        assert parse_level(logged).fingerprint == level.fingerprint


def test_a_log_grows_in_step_with_the_moves(logs):
    page = FakePage(Game(), link={"level": "4x4_2state_20"})
    page.press(*[(0, 0)] * 30)
    (path,) = logs.iterdir()
    assert [len(json.loads(line)["moves"]) for line in path.read_text().splitlines()] == [1] * 30
    assert attempts_in(logs)[0].moves == ("p0.0",) * 30


@pytest.fixture
def playtest_build(monkeypatch):
    monkeypatch.setenv(VARIABLE, json.dumps({"playtest": True}))


def saved_log(page, folder):
    page.visit({"screen": "playtest"})
    page.click("Save as a file")
    _, name, text = next(told for told in reversed(page.told) if told[0] == "download")
    assert page.soup.select_one("textarea").text == text
    (folder / name).write_text(text)
    page.click("Close")
    return attempts_in(folder)


def test_a_tester_is_told_and_saves_what_two_visits_recorded(playtest_build, tmp_path):
    page = FakePage(Game(), link={"level": "4x4_2state_01"})
    assert "Your moves are recorded in this browser" in page.text
    page.press((3, 3))
    page = FakePage(Game(), page.storage, {"level": "4x4_2state_01"})
    page.clear(page.board)
    page.visit({})
    page.click("Playtest log")
    assert "Attempts 1 Space used 0%" in page.text
    (attempt,) = saved_log(page, tmp_path)
    assert attempt.moves[0] == "p3.3"
    assert [*attempt.steps()][-1][1].is_won
    page.click("Delete", "Delete")
    assert "Nothing has been recorded yet" in page.text
    assert not any("playtest" in key for key in page.storage)
    assert page.saved["stars"]


def test_each_account_and_each_next_tester_in_a_browser_has_a_name_of_their_own(
    playtest_build, tmp_path
):
    storage = {}
    for number, user in enumerate(["ada", "ada", "grace", "ada"], 1):
        page = FakePage(Game(), storage, {"level": f"4x4_2state_0{number}"}, user=user)
        page.clear(page.board)
        storage = page.storage
    page.visit({})
    page.click("Playtest log", "Next tester")
    page.visit({"level": "4x4_2state_05"})
    page.clear(page.board)
    page.visit({"screen": "playtest"})
    names = [each.player for each in sorted(saved_log(page, tmp_path), key=lambda r: r.level)]
    assert [names.index(name) for name in names] == [0, 0, 2, 0, 4]


def test_a_full_log_keeps_its_start_and_says_so(playtest_build, monkeypatch, tmp_path):
    monkeypatch.setattr(recorder, "LOG_LIMIT", 500)
    page = FakePage(Game())
    for number in (1, 2, 3, 4):
        page.visit({"level": f"4x4_2state_0{number}"})
        page.clear(page.board)
    assert "The log is full" in page.text
    assert [attempt.level[-1] for attempt in saved_log(page, tmp_path)] == ["1", "2"]


def test_an_ordinary_game_keeps_no_log_and_offers_none():
    page = FakePage(Game(), link={"level": "4x4_2state_01"})
    page.press((3, 3))
    assert not any("playtest" in key or "recorded" in key for key in page.storage)
    page.visit({"screen": "playtest"})
    assert "This game keeps no playtest log" in page.text
    assert not page.button("Playtest log")


@pytest.mark.parametrize(
    ("flags", "said"),
    [(["--playtest", "--hosted", "https://a.example"], "--record"), (["--unlocked"], "--playtest")],
)
def test_flags_that_make_no_playtest_build_are_refused(flags, said, tmp_path):
    result = CliRunner().invoke(app, ["export", "-o", str(tmp_path / "game.zip"), *flags])
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert said in result.output


def test_a_shared_board_is_logged_with_its_rules(logs):
    link = {"board": "200/000/000", "states": "3", "shape": "plus"}
    page = FakePage(Game(), link=link)
    start = page.board
    page.clear(start)
    (attempt,) = attempts_in(logs)
    assert (attempt.mode, attempt.outcome, attempt.start()) == ("shared", "won", start)


def test_each_practice_board_is_logged_under_an_id_of_its_own(logs):
    page, starts = FakePage(Game(), link={"screen": "practice"}), []
    for _ in range(2):
        page.send(
            type="act", key=page.soup.select_one(".lo-primary")["data-action"], scene=page.scene
        )
        starts.append(page.board)
        page.clear(page.board)
    attempts = attempts_in(logs)
    assert [(a.mode, a.outcome, a.start()) for a in attempts] == [
        ("practice", "won", start) for start in starts
    ]
    assert attempts[0].level != attempts[1].level


@pytest.mark.parametrize("flags", [[], ["--playtest"], ["--playtest", "--unlocked"]])
def test_the_exports_flags_reach_the_games_settings(flags, monkeypatch):
    given = []
    monkeypatch.setattr(
        "lightsout.cli.export._export_game", lambda _, chosen, check: given.append(chosen)
    )
    CliRunner().invoke(app, ["export", *flags])
    assert [(each.playtest, each.unlocked) for each in given] == [(bool(flags), len(flags) == 2)]
