"""Makes fixtures/half_played.json with the code of 1920353. In a checkout of that commit:

PYTHONPATH=. python path/to/make_half_played.py
"""

import json
from pathlib import Path
from unittest import mock

from lightsout import solve
from lightsout.ui import Game
from tests.ui.fake_page import FakePage

NOW = 1_803_902_400  # noon on 2027-03-01
SAVE = {
    "format": 1,
    "stars": {f"4x4_2state_{n:02}": 1 for n in range(1, 11)},
    "campaign": {"stars": {str(n): 1 for n in range(2, 23)}},
    "practice": {"0": "0000000001 1800 80 50 1"},
}
storage, left = {"mesa_local_lightsout.progress": json.dumps(SAVE)}, {}


def visit(name, *clicks, **link):
    left[name] = FakePage(Game(), storage, link)
    left[name].click(*clicks)
    return left[name]


def press_once(page):
    page.press(solve(page.board).cells[0])


with mock.patch("time.time", return_value=NOW) as clock:
    page = visit("classic", level="5x5_2state_12")
    page.press((0, 0), (1, 1))
    page.click("Undo")
    page = visit("won", level="4x4_2state_12")
    page.clear(page.board)
    page = visit("retry", level="4x4_2state_13")
    press_once(page)
    page.press((0, 0), (0, 0))
    page.clear(page.board)
    page.click("Review", "Retry from first slip")
    press_once(visit("picture", level="pictures_05"))
    press_once(visit("holes", level="shapes_05"))
    press_once(visit("shared", board="201/000/010", states="3", shape="plus"))
    press_once(visit("rated", "Play", screen="practice"))
    press_once(visit("custom", "Expert", "Play", screen="practice", tab="custom"))
    for name, tier, boards in (("race result", "easy", 5), ("race", "hard", 2)):
        page = visit(name, "Start Race", race=f"{tier}-2027-03-01")
        for _ in range(boards):
            clock.return_value += 9
            page.clear(page.board)
    press_once(page)
    visit("campaign victory", "Play", campaign="1").press((1, 1), (3, 3))
    visit("campaign", "Play", "Hint", campaign="12").press((2, 2))
    page = visit("timed", "Play", campaign="23")
    page.fire_timers()
    page.press((0, 0))
    visit("lesson", lesson="order").press((0, 0))
    visit("answer", "It cannot be solved", lesson="unsolvable", tab="2")

    seen = {name: {"link": page.link, "board": str(page.board)} for name, page in left.items()}
text = json.dumps({"storage": storage, "seen": seen}, indent=1)
Path(__file__).with_name("fixtures").joinpath("half_played.json").write_text(text + "\n")
