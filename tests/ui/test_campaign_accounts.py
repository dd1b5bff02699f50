"""What a guest's spending does to the account that signs in."""

import json

import pytest

from lightsout.ui import Game
from tests.ui.fake_page import FakePage
from tests.ui.test_campaign import coins, visit

KEY = "lightsout.progress"


def save(won, **tables):
    section = {"stars": {str(n): 3 for n in range(1, won + 1)}, **tables}
    return json.dumps({"format": 1, "stars": {}, "campaign": section})


@pytest.mark.parametrize(("had_won", "left"), [(0, 200), (1, 200), (2, 400), (5, 1000)])
def test_a_guests_hints_never_leave_the_account_poorer(had_won, left):
    page = visit(3, won=2, stars=3)
    page.click("Play", "Hint", "Buy")
    page.press((1, 1))
    page.click("Hint", "Buy")
    assert coins(page) == 200
    page.portal["ann", KEY] = save(had_won)
    page.greet("ann")
    assert coins(page) == left
    page.greet("ann")
    assert coins(page) == left
    elsewhere = FakePage(Game(), link={"campaign": "map"})
    elsewhere.portal = page.portal
    elsewhere.greet("ann")
    assert coins(elsewhere) == left


def test_a_member_and_a_guest_in_one_browser_each_pay_for_their_hint():
    page = visit(1)
    page.portal["ann", KEY] = save(1)
    page.greet("ann")
    page.click("Play", "Hint", "Buy")
    assert coins(page) == 100
    page.greet(None)
    page.visit({"campaign": "1"})
    page.click("Play")
    page.press((1, 1), (3, 3))
    page.click("Next Level", "Play")
    page.press((0, 0), (0, 4), (4, 0))
    page.click("Hint", "Buy")
    page.press((4, 4))
    assert "Perfect!" in page.text
    page.greet("ann")
    page.visit({"campaign": "map"})
    assert coins(page) == 400 - 200
