"""What the screens show of saves, scores and notices, across accounts and devices."""

import json

import pytest

from lightsout.ui import Game
from tests.browser.player import LEVELS, LOCAL_SAVE, save_with
from tests.ui.fake_page import FakePage

FIRST = LEVELS["4x4_2state_01"]
KEY = "lightsout.progress"


def status(page):
    return page.soup.select_one(".lo-status").get_text()


def test_only_a_members_win_is_plainly_saved():
    page = FakePage(Game(), link={"level": FIRST.id})
    page.clear(FIRST.board)
    assert status(page) == "Saved in this browser"
    page.greet("ada")
    assert status(page) == "Saving…"
    page.fire_timers()
    assert (status(page), FIRST.id in page.portal["ada", KEY]) == ("Saved", True)


@pytest.mark.parametrize(
    ("start", "click", "total"),
    [
        ({"screen": "levels"}, "Back", "Total score 15"),
        ({}, "Leaderboard", "Your total: 15"),
    ],
)
def test_the_menu_and_the_leaderboard_read_the_save_again(start, click, total):
    page = FakePage(Game(), link=start, user="ada")
    page.portal["ada", KEY] = save_with({FIRST.id: 3})
    page.click(click)
    assert total in page.text


def test_a_members_win_that_the_page_never_stored_waits_for_them_alone():
    page = FakePage(Game(), link={"level": FIRST.id}, user="ann")
    page.is_deaf = True
    page.clear(FIRST.board)
    page.is_deaf = False
    page.greet("rex")
    assert "Total score 0" in page.text
    page.greet("ann")
    assert "Total score 15" in page.text


def test_a_guests_second_tab_does_not_bring_back_what_an_account_took():
    first = FakePage(Game(), link={"level": FIRST.id})
    first.clear(FIRST.board)
    second = FakePage(Game(), first.storage)
    first.greet("ada")
    second.greet()
    second.greet("ben")
    assert "Total score 0" in second.text


class Leaderboard(FakePage):
    """A portal whose board takes the player's score between any two reads."""

    def __init__(self, names, rank, reads_before):
        self.names, self.rank, self.reads_before = names, rank, reads_before
        saved = {LOCAL_SAVE: save_with({FIRST.id: 3})}
        super().__init__(Game(), saved, {"screen": "leaderboard"})

    def _run(self, name, *arguments):
        if name != "mesa" or not arguments[2].startswith("leaderboard."):
            return super()._run(name, *arguments)
        method = arguments[2]
        self.reads_before -= method != "leaderboard.submit"
        if self.reads_before < 0 and "ada" not in self.names:
            self.names.insert(self.rank - 1, "ada")
        if method == "leaderboard.submit":
            self.reads_before = min(self.reads_before, 0)
            return {"success": True}
        rows = [
            {"rank": n, "playerName": who, "displayValue": "15", "isCurrentUser": who == "ada"}
            for n, who in enumerate(self.names, 1)
        ]
        if method == "leaderboard.getTop":
            return {"entries": rows[:10]}
        return {"entries": rows[max(0, self.rank - 26) :][:50] if "ada" in self.names else []}


@pytest.mark.parametrize("reads_before", [0, 1, 2])
@pytest.mark.parametrize(
    ("rank", "ranks"),
    [(2, range(1, 11)), (11, range(1, 14)), (40, [*range(1, 11), *range(38, 43)])],
)
def test_signing_in_on_a_leaderboard_lists_everyone_once(rank, ranks, reads_before):
    page = Leaderboard([f"player{n}" for n in range(60)], rank, reads_before)
    page.greet("ada")
    names = [cell.get_text() for cell in page.soup.select(".lo-player bdi")]
    assert names == [page.names[n - 1] for n in ranks]
    assert f"{rank} ada You" in page.text


def test_a_locked_levels_notice_goes_with_its_screen():
    page = FakePage(Game(), link={"level": "6x6_3state_01"})
    assert "That level is locked" in page.text
    page.click("Play")
    assert "That level is locked" not in page.text


def test_a_notice_about_a_save_stays_for_its_owner_and_nobody_else():
    page = FakePage(Game())
    page.portal |= {("ada", KEY): "{", ("cy", KEY): "["}
    page.greet("ada")
    page.click("Play")
    assert "Your save was damaged" in page.text
    page.greet("ben")
    assert "Your save was damaged" not in page.text
    page.greet("cy")
    assert "Your save was damaged" in page.text


def test_an_export_and_a_save_from_the_portal_can_be_imported_by_anyone():
    page = FakePage(Game(), link={"level": FIRST.id}, user="ada")
    page.clear(FIRST.board)
    page.visit({"screen": "saves", "dialog": "export"})
    exported = page.soup.select_one("textarea").get_text()
    assert json.loads(exported) == {"format": 1, "stars": {FIRST.id: 3}}
    for user, text in (("ben", exported), ("cy", page.portal["ada", KEY])):
        page.greet(user)
        page.visit({"screen": "saves", "dialog": "import"})
        page.click("Add this text", text=text)
        elsewhere = FakePage(Game())
        elsewhere.portal = page.portal
        elsewhere.greet(user)
        assert "Total score 15" in elsewhere.text


def test_your_progress_shows_the_campaign():
    save = save_with({FIRST.id: 3}, campaign={"format": 1, "stars": {"1": 3, "2": 1}})
    page = FakePage(Game(), {LOCAL_SAVE: save}, {"campaign": "map"})
    coins = page.soup.select_one(".lo-coins[role]").get_text()
    page.visit({"screen": "saves"})
    assert f"Levels 1 Stars 3 Score 15 Campaign Levels 2 Stars 4 Coins {coins}" in page.text


def test_a_leaderboard_that_failed_can_be_tried_again():
    page = FakePage(Game(), user="ada")
    page.rows = None
    page.click("Leaderboard")
    assert "could not be loaded" in page.text
    page.rows = [{"rank": 1, "playerName": "Bo", "displayValue": "15"}]
    page.click("Try again")
    assert "1 Bo 15" in page.text
