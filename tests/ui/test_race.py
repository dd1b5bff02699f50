import json
from datetime import UTC, datetime
from itertools import islice

import pytest

from lightsout.formats.bundle_file import bundle_text, read_bundles
from lightsout.formats.settings import VARIABLE
from lightsout.paths import project_folder
from lightsout.ui import Game
from lightsout.ui.modes import race as races
from tests.browser.player import LOCAL_SAVE, UNLOCKING, save_with
from tests.ui.fake_page import FakePage


@pytest.fixture
def clock(monkeypatch):
    now = [int(datetime(2027, 3, 1, 23, 58, tzinfo=UTC).timestamp() * 1000)]
    monkeypatch.setattr(races, "now", lambda: now[0])
    return now


def unlocked(link=None):
    return FakePage(Game(), {LOCAL_SAVE: save_with(UNLOCKING)}, link)


def run(page, clock, *seconds):
    for each in seconds:
        clock[0] += round(1000 * each)
        page.clear(page.board)


def test_races_open_with_the_other_grids(clock):
    page = FakePage(Game(), link={"screen": "races"})
    assert "Races are locked" in page.text
    page.click("Race (locked)")
    assert "Complete 10 levels in 4×4 to unlock races" in page.text


def test_a_friends_link_or_code_opens_that_race_and_no_other(clock):
    page = FakePage(Game(), link={"race": "hard-2027-02-20"}, address="")
    code = page.button("Copy code")["data-copy"]
    page = FakePage(Game(), link={"screen": "make", "dialog": "code"})
    page.click("Play", text=code)
    assert "20 February 2027" in page.text
    assert "unlock" not in page.text
    assert not page.button("Easy")
    assert not page.button("Today’s race")
    page = FakePage(Game(), page.storage, page.link)
    page.click("Start Race")
    run(page, clock, 9, 9)
    page = FakePage(Game(), page.storage, page.link)
    run(page, clock, 9, 9, 9)
    result = page.button("Copy result")["data-copy"]
    assert "0:45.0" in result
    assert result.endswith("?race=hard-2027-02-20")
    page.visit({"screen": "races"})
    assert "Races are locked" in page.text


def test_everyone_gets_one_bundle_a_utc_day_and_a_link_keeps_it(clock):
    def first_board(page):
        page.click("Start Race")
        return page.board

    pages = [unlocked(), unlocked(), unlocked()]
    for page in pages:
        page.click("Race", "Hard")
        clock[0] += 90_000
    boards = [first_board(page) for page in pages]
    assert boards[0] == boards[1] != boards[2]
    assert first_board(unlocked(pages[0].link)) == boards[0]
    assert "not opened yet" in unlocked({"race": "hard-2027-03-03"}).text
    assert "leads to no race" in unlocked({"race": "silly-2027-03-01"}).text


def test_a_link_to_somebody_elses_review_opens_the_lobby(clock):
    assert unlocked({"race": "easy-2027-02-20", "tab": "review-0"}).button("Start Race")


def test_a_reload_keeps_the_clock_and_the_board(clock):
    page = unlocked()
    page.click("Race", "Start Race")
    run(page, clock, 10)
    page.press((0, 0))
    clock[0] += 200_000
    again = FakePage(Game(), page.storage, page.link)
    assert again.board == page.board
    assert "Board 2 of 5 2-state 3:30 Moves: 1 0:10.0" in again.text


def test_splits_compare_with_the_best_and_only_a_faster_run_replaces_it(clock):
    page = unlocked()
    page.click("Race", "Start Race")
    run(page, clock, 10, 10, 10, 10, 10)
    page.click("Race Again")
    run(page, clock, 8, 15, 10, 10, 10)
    assert "0:08.0 −2.0 0:23.0 +3.0" in page.text
    assert "Your best is 0:50.0" in page.text
    page.click("Race Again")
    run(page, clock, 9, 9, 9, 9, 9)
    page.click("Back to Races")
    assert "Your best here 0:45.0 Your Easy record 0:45.0" in page.text


def test_times_are_shown_with_the_languages_comma_and_submitted_with_a_point(clock):
    page = FakePage(Game(), link={"race": "easy-2027-02-20"}, user="ann")
    page.rows = [{"rank": 1, "playerName": "Bo", "displayValue": "0:31.5"}]
    page.click("Start Race")
    run(page, clock, 10, 10, 10, 10, 10)
    page.click("Race Again")
    run(page, clock, 8, 15, 10, 10, 10)
    page.send(type="stored", key="lightsout.language", text="de")
    assert "0:53,0 0:08,0 −2,0 0:23,0 +3,0" in page.text
    page.visit({"race": "easy-2027-02-20"})
    assert "0:50,0" in page.text and "Bo 0:31,5" in page.text
    assert page.submitted[-1][2] == "0:50.0"


def test_a_designers_bundles_need_no_unlocking_and_set_no_record(clock, tmp_path, monkeypatch):
    own = list(islice(read_bundles(project_folder("levels") / "races")["medium"], 2))
    for number, bundle in enumerate(own):
        (tmp_path / f"bundle_medium_{number:03}.json").write_text(bundle_text(bundle))
    monkeypatch.setenv(VARIABLE, json.dumps({"bundles": str(tmp_path)}))
    page = FakePage(Game())
    page.click("Race", "Next bundle", "Start Race")
    assert (page.board, page.link) == (own[1].puzzles[0].board, {"race": "medium-1"})
    run(page, clock, 1, 1, 1, 1, 1)
    assert "Race Complete!" in page.text
    assert "races" not in page.saved


def race_times(page):
    return [entry for entry in page.submitted if entry[1].startswith("race")]


def test_a_guests_time_goes_to_the_first_account_only(clock):
    page = unlocked()
    page.click("Race", "Start Race")
    run(page, clock, 9, 9, 9, 9, 9)
    page.greet("ada")
    page.greet("ben")
    assert race_times(page) == [("ada", "race-easy-2027-03-01", "0:45.0")]


def test_a_time_is_submitted_although_the_connection_dropped_at_the_finish(clock):
    page = unlocked()
    page.greet("ada")
    page.click("Race", "Start Race")
    run(page, clock, 9, 9, 9, 9)
    page.is_deaf = True
    run(page, clock, 9)
    page.is_deaf = False
    page.greet("ada")
    assert race_times(page) == [("ada", "race-easy-2027-03-01", "0:45.0")]


def test_a_reload_returns_to_the_result_but_its_link_leads_to_the_lobby(clock):
    page = unlocked()
    page.click("Race", "Start Race")
    run(page, clock, 10, 10, 10, 10, 10)
    page.click("Race Again")
    run(page, clock, 8, 8, 8, 8, 8)
    clock[0] += 60_000
    again = FakePage(Game(), page.storage, page.link)
    assert "0:40.0 −10.0 Your best on these boards!" in again.text
    assert (again.html, again.link) == (page.html, page.link)
    assert FakePage(Game(), page.storage, {"race": page.link["race"]}).button("Start Race")
    again.click("Race Again")
    assert "Board 1 of 5 3-state 0:00" in again.text


def test_a_gap_is_the_difference_of_the_times_shown(clock):
    page = unlocked({"race": "easy-2027-02-20"})
    page.click("Start Race")
    run(page, clock, 10.09, 10, 10, 10, 10)
    page.click("Race Again")
    run(page, clock, 10.11, 9.9, 9.91)
    assert "0:10.1 +0.1 0:20.0 +0.0 0:29.9 −0.1 0:40.0" in page.text


def test_a_second_tab_neither_revives_a_race_nor_finishes_it_again(clock):
    page = unlocked({"race": "easy-2027-02-20"})
    page.click("Start Race")
    second = page.open_tab(page.link)
    second.cut()
    second.press((0, 0))
    run(page, clock, 9, 9, 9, 9, 9)
    second.mend()
    assert "Race Complete! 0:45.0" in second.text
    second.click("Back to Races", "Start Race")
    page.click("Give up", "Give up")
    assert second.button("Start Race")


def test_a_race_goes_on_over_the_boards_on_which_it_began(clock, tmp_path, monkeypatch):
    old, new = islice(read_bundles(project_folder("levels") / "races")["easy"], 2)
    page = None
    for name, bundle in (("old", old), ("new", new)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "bundle_easy_000.json").write_text(bundle_text(bundle))
        monkeypatch.setenv(VARIABLE, json.dumps({"bundles": str(tmp_path / name)}))
        page = FakePage(Game(), page and page.storage, {"race": "easy-0"})
        page.click(*["Start Race"] * (bundle is old))
        run(page, clock, 9)
    assert page.board == old.puzzles[2].board


def test_a_finished_race_is_reviewed_board_by_board(clock):
    page = unlocked({"race": "easy-2027-02-20"})
    page.click("Start Race")
    run(page, clock, 9)
    second, states = page.board, page.board.rules.states
    page.press(*[(0, 0)] * states)
    run(page, clock, 9, 9, 9, 9)
    page.click("Review")
    assert "Board 1 of 5" in page.text and "Perfect" in page.text
    page.click("Next board")
    page.reload()
    assert (page.board, f"Cancelled {states}" in page.text) == (second, True)
    page.click("Back")
    assert "Race Complete! 0:45.0" in page.text


def test_giving_up_and_starting_another_race_ask_first(clock):
    page = unlocked()
    page.click("Race", "Start Race")
    run(page, clock, 10)
    page.click("Give up")
    assert "Give up this race?" in FakePage(Game(), page.storage, page.link).text
    page.click("Cancel", "Back", "Hard", "Start Race")
    assert "Another race is still under way" in page.text
    page.click("Cancel", "Easy", "Resume Race")
    assert "Board 2 of 5" in page.text
    page.click("Back", "Hard", "Start Race", "Give up and start")
    assert "Hard Race" in page.text
    page.click("Give up", "Give up", "Easy", "Start Race")
    assert "Board 1 of 5" in page.text


def test_a_shared_race_stays_until_the_player_asks_for_todays(clock):
    page = unlocked({"race": "hard-2027-02-20"})
    for tiers in (["Hard"], ["Easy", "Hard"]):
        page.click(*tiers)
        assert page.link["tab"] == "hard-2027-02-20"
    page.click("Today’s race")
    assert page.link["tab"] == "hard-2027-03-01"


def test_a_guests_race_goes_on_in_the_first_account_only(clock):
    page = unlocked()
    page.click("Race", "Start Race")
    run(page, clock, 10)
    page.storage["lightsout.copy.1.user:ben"] = save_with(UNLOCKING)
    texts = [FakePage(Game(), page.storage, page.link, user).text for user in ("ada", "ben")]
    assert ["Board 2 of 5" in text for text in texts] == [True, False]
    assert "Start Race" in texts[1]


@pytest.mark.parametrize(
    ("later_races", "remark"),
    [([], "Your best is 0:45.0."), (["easy-2027-03-01"], "is the one that counts")],
)
def test_a_second_device_does_not_call_a_slower_race_the_best(clock, later_races, remark):
    first, second = unlocked(), unlocked()
    second.portal = first.portal
    first.greet("ada")
    for name in ("easy-2027-02-22", *later_races):
        first.visit({"race": name})
        first.click("Start Race")
        run(first, clock, 9, 9, 9, 9, 9)
        assert "Your best on these boards!" in first.text
    second.greet("ada")
    second.visit({"race": "easy-2027-02-22"})
    second.click("Start Race")
    run(second, clock, 10, 10, 10, 10, 10)
    assert remark in second.text
