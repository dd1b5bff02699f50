"""The menu shows what there is to play, and leads nowhere that a player cannot go."""

import pytest

from lightsout.ui import Game
from tests.browser.player import LOCAL_SAVE, UNLOCKING, save_with
from tests.ui.fake_page import FakePage


def names(page):
    return [button["aria-label"] for button in page.soup.select(".lo-primary, .lo-mode")]


def test_every_mode_is_on_the_menu_with_its_progress():
    assert names(FakePage(Game())) == [
        *("Play", "Campaign", "Packs", "Learn", "Practice", "Race (locked)", "Make a board")
    ]
    save = save_with(
        UNLOCKING | {"pictures_01": 2},
        campaign={"stars": {str(n): 3 for n in range(1, 51)}},
        learn={"steps": {"order": 3, "chase": 1}},
        practice={"0": "0000000001 1800 80 50 1"},
        races={"hard": "999900000 1 2 3 4 99999", "easy": "999954999 1 2 3 4 45000"},
    )
    page = FakePage(Game(), {LOCAL_SAVE: save})
    assert names(page) == [
        *("Play, 30 stars", "Campaign, 150 stars", "Packs, 2 stars", "Learn, 1/9"),
        *("Practice, 1,800", "Race, 0:45.0", "Make a board"),
    ]
    assert page.soup.select_one(".lo-all-stars")["aria-label"] == "182 stars"


def test_how_to_play_leads_on_to_the_lessons():
    page = FakePage(Game())
    page.click("How to Play", "Learn")
    assert page.link == {"screen": "learn"}


@pytest.mark.parametrize("durable", [True, False])
@pytest.mark.parametrize(
    ("account", "is_offered"),
    [({"kind": "local"}, False), ({"kind": "guest", "alone": True}, False), ({}, True)],
)
def test_a_sign_in_and_the_leaderboard_are_offered_only_in_a_portal(account, is_offered, durable):
    page = FakePage(Game(), account=account, durable=durable)
    assert bool(page.soup.select("button[aria-label=Leaderboard]")) == is_offered
    for link in ({"screen": "leaderboard"}, {"screen": "saves"}, {"race": "easy-2025-03-01"}):
        page.visit(link)
        assert ("sign in" in page.text.lower()) == is_offered
