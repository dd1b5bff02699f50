"""The screens that are rendered ahead, and Python's replay of the clicks made on them."""

import base64
import json
import re
import zlib

import pytest

from lightsout.formats.pack_file import read_classic
from lightsout.formats.settings import Settings
from lightsout.ui import Game
from lightsout.ui.game import GameStage
from tests.ui.fake_page import FakePage

LEVEL = {"level": "4x4_2state_25"}


def screens_of(stage, **options):
    screens = json.loads(zlib.decompress(base64.b64decode(stage.screens_ahead(**options))))
    return screens["screens"]


def click_ahead(stage, link, key):
    screen = next(s for s in screens_of(stage, only_likely=False) if s["link"] == link)
    return {"link": link, "act": {"type": "act", "key": key, "scene": screen["scene"]}}


def test_a_newcomers_screens_are_the_games_own_and_reach_every_open_level():
    def board_part(html):
        return re.search('<div class="lo-arena".*<div class="lo-footer"', html)[0]

    screens = screens_of(GameStage(read_classic(), Settings()), only_likely=False)
    boards = [screen for screen in screens if "level" in screen["link"]]
    assert len(boards) == 30
    assert {"dialog": "help"} in [screen["link"] for screen in screens]
    for screen in boards[::10]:
        assert board_part(screen["html"]) == board_part(FakePage(Game(), link=screen["link"]).html)


def test_rendering_ahead_changes_and_sends_nothing():
    page = FakePage(game := Game(), link=LEVEL)
    page.press((0, 0))
    items, html = dict(game.stage.session.device.items), page.html
    levels = [screen["link"].get("level") for screen in screens_of(game.stage)]
    assert sorted(filter(None, levels)) == ["4x4_2state_01", "4x4_2state_25"]
    assert game.stage.page.take_calls() == []
    assert (game.stage.session.device.items, game.stage.frame().markup) == (items, html)


@pytest.mark.parametrize(("has_board", "moves"), [(False, 2), (True, 1)])
def test_early_presses_count_only_on_the_board_that_was_shown(has_board, moves):
    first = FakePage(game := Game(), link=LEVEL)
    clicks = [click_ahead(game.stage, LEVEL, key) for key in ("cell:1:1", "cell:2:2")]
    if has_board:
        first.press((0, 0))
    page = FakePage(Game(), first.storage, LEVEL, unanswered=clicks)
    assert f"Moves: {moves}" in page.text


@pytest.mark.parametrize("settings", [Settings(playtest=True), Settings(record="logs")])
def test_a_playtest_has_none_so_that_its_times_are_true(settings):
    assert GameStage(read_classic(), settings).screens_ahead() == ""
