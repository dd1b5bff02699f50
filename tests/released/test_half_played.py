"""Whatever the second release left half played, or had just ended, opens as it was."""

import json
from pathlib import Path

import pytest

from lightsout.ui import Game
from tests.ui.fake_page import FakePage

STORED = json.loads(Path(__file__).with_name("fixtures").joinpath("half_played.json").read_bytes())
SHOWN = {
    "classic": "Moves: 2",
    "won": "Level Complete!",
    "retry": "at most two stars",
    "rated": "To raise your rating",
    "race": "Board 3 of 5",
    "race result": "Race Complete! 0:45.0",
    "campaign victory": "+700 coins Tutorial Graduate badge",
    "timed": "0:59",
    "answer": "Next step",
}


@pytest.fixture(autouse=True)
def an_hour_later(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1_803_906_000)


def opened(name):
    return FakePage(Game(), dict(STORED["storage"]), STORED["seen"][name]["link"])


@pytest.mark.parametrize("name", STORED["seen"])
def test_each_screen_comes_back(name):
    page = opened(name)
    if name == "timed":
        page.click("Resume")
    assert {"link": page.link, "board": str(page.board)} == STORED["seen"][name]
    assert SHOWN.get(name, "") in page.text


def test_a_rated_board_and_a_race_can_be_finished():
    page = opened("rated")
    page.clear(page.board)
    assert page.soup.select_one(".lo-rating-change.lo-good")
    page = opened("race")
    for _ in range(3):
        page.clear(page.board)
    page.reload()
    assert "Race Complete!" in page.text
