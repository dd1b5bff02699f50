import json
import time

import pytest

from lightsout import solve
from lightsout.formats.pack_file import read_classic, read_packs
from lightsout.formats.settings import VARIABLE
from lightsout.packs import Variant
from lightsout.ui import Game
from tests.campaign.builders import shipped
from tests.ui.fake_page import FakePage
from tests.ui.test_campaign import play_stored_run, start

LEVEL = next(level for level in read_classic()[Variant(4, 2)].levels if level.optimal == 3)
PLAN = solve(LEVEL.board).cells
STRAY = next(
    cell
    for cell in (divmod(number, 4) for number in range(16))
    if solve(LEVEL.board.press(*PLAN[0]).press(*cell)).clicks == 3 and cell not in PLAN
)


def reviewing(**options):
    page = FakePage(Game(), link={"level": LEVEL.id}, **options)
    page.press(PLAN[0], STRAY, STRAY, *PLAN[1:])
    page.click("Review")
    return page


def stars_shown(page):
    return page.soup.select_one(".lo-stars")["aria-label"]


def test_a_review_steps_through_the_run_and_survives_a_reload_and_back():
    page = reviewing()
    assert (page.board, page.depth) == (LEVEL.board, 3)
    assert "Move 0 of 5 Distance to goal: 3 Needed 3 Cancelled 2" in page.text
    page.click("Next move", "Next move")
    for shown in (page, FakePage(Game(), page.storage, page.link)):
        assert shown.board == LEVEL.board.press(*PLAN[0]).press(*STRAY)
        assert "First slip Moves 2, 3 pressed the same light" in shown.text
    page.send(type="act", key=page.soup.select(".lo-stops span")[4]["data-action"])
    assert "Move 4 of 5 Distance to goal: 1" in page.text
    page.click("Back")
    assert page.link == {"level": LEVEL.id, "dialog": "end"}
    page.visit({"level": LEVEL.id, "tab": "review-99"})
    assert page.board.is_solved
    assert page.link["tab"] == "review-5"
    assert page.saved["stars"] == {LEVEL.id: 1}


def test_the_solution_plays_by_itself_until_it_is_paused():
    page = reviewing()
    page.click("Watch solution")
    page.fire_timers()
    page.click("Pause")
    page.fire_timers()
    assert page.board == LEVEL.board.press(*PLAN[0])
    page.click("Play", "Pause", "Play")
    page.fire_timers()
    assert "Move 2 of 3" in page.text
    page.fire_timers()
    assert page.board.is_solved
    assert page.button("Play")


def test_a_retry_begins_before_the_slip_and_earns_two_stars_however_long_it_takes(monkeypatch):
    page = reviewing()
    page.click("Retry from first slip")
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    page = FakePage(Game(), page.storage, page.link)
    assert page.board == LEVEL.board.press(*PLAN[0])
    assert "Moves: 1" in page.text
    page.press(*PLAN[1:])
    assert "at most two stars" in page.text
    assert stars_shown(FakePage(Game(), page.storage, page.link)) == "2 stars"
    assert page.saved["stars"] == {LEVEL.id: 2}


@pytest.mark.parametrize(("minutes", "stars"), [(9, 2), (11, 3)])
def test_a_replay_on_any_device_is_capped_for_ten_minutes(monkeypatch, minutes, stars):
    first = reviewing(user="ann")
    later = time.time() + 60 * minutes
    monkeypatch.setattr(time, "time", lambda: later)
    page = FakePage(Game(), link={"level": LEVEL.id}, user="ann", portal=first.portal)
    page.hear_portal()
    assert ("at most two stars" in page.text) == (stars == 2)
    page.press(*PLAN)
    assert stars_shown(page) == f"{stars} stars"


def test_reviewing_other_boards_lifts_no_cap_and_old_reviews_make_room(monkeypatch):
    def review_another(page, number):
        page.visit({"level": f"4x4_2state_{number:02}"})
        page.clear(page.board)
        page.click("Review")

    page = reviewing()
    for number in (28, 29):
        review_another(page, number)
    page.visit({"level": LEVEL.id})
    assert stars_shown(page) == "2 stars"
    later = time.time() + 660
    monkeypatch.setattr(time, "time", lambda: later)
    review_another(page, 30)
    assert len(page.saved["learn"]["reviews"]) == 3


def test_a_review_takes_no_star_from_the_win_itself_under_a_packs_rules():
    level = read_packs()["pictures"].levels[2]
    page = FakePage(Game(), link={"level": level.id})
    page.clear(level.board)
    page.click("Review")
    assert "Perfect" in page.text
    assert not page.button("Retry from first slip")
    page.click("Back")
    assert stars_shown(page) == "3 stars"


def test_a_link_to_somebody_elses_review_opens_the_level():
    page = FakePage(Game(), link={"level": LEVEL.id, "tab": "solution-2"})
    assert (page.link, page.board) == ({"level": LEVEL.id}, LEVEL.board)


def test_a_shared_board_is_reviewed_under_its_own_rules():
    link = {"board": "1000/0000/0000/0001", "wrap": "1", "shape": "lines"}
    page = FakePage(Game(), link=link)
    start = page.board
    page.clear(start)
    page.click("Review", "Next move")
    page = FakePage(Game(), page.storage, page.link)
    assert page.board == start.press(*solve(start).cells[0])
    assert "part of a shortest solution" in page.text


def test_a_retry_is_left_out_of_playtest_logs(monkeypatch, tmp_path):
    monkeypatch.setenv(VARIABLE, json.dumps({"record": str(tmp_path)}))
    page = reviewing()
    (log,) = tmp_path.iterdir()
    before = log.read_text()
    page.click("Retry from first slip")
    page.press(*PLAN[1:])
    assert "Level Complete!" in page.text
    assert log.read_text() == before


def test_a_campaign_level_of_plain_presses_is_reviewed_and_one_with_pieces_is_not():
    page = start(1)
    page.press((1, 1), (0, 4), (0, 4), (3, 3))
    page.click("Review", "Next move", "Next move")
    page.reload()
    assert "Needed 2 Cancelled 2" in page.text and "First slip" in page.text
    assert not page.button("Retry from first slip")
    page.click("Back")
    assert "Level Complete!" in page.text
    page = start(8)
    play_stored_run(page, shipped().levels[8])
    assert page.button("Replay") and not page.button("Review")
