"""What the campaign shows and promises is true."""

import json
import re

import pytest

from tests.campaign.builders import shipped
from tests.ui.test_campaign import (
    SAVE,
    start,
    visit,
    wait,
)

LEVELS = shipped().levels


def test_the_two_counts_of_moves_say_which_they_are():
    page = start(1)
    page.press((1, 1))
    assert "9 moves left" in page.text
    page.press((3, 3))
    assert "Moves Used 2" in page.text
    page.click("Map", "Collection")
    assert "500 of 605 XP" in page.text


def test_a_newcomers_honours_are_all_locked():
    page = visit("map")
    page.click("Collection")
    assert [item.has_attr("data-owned") for item in page.soup.select(".lo-honours li")] == [
        False
    ] * 5


def test_a_reward_that_must_wait_says_so():
    page = visit("map", won=20)
    page.click("Rewards")
    assert "Undo ×10 Rotation ×10 Bomb ×10 (usable after level 40)" in page.text
    stars = {str(n): 3 for n in range(1, 20)} | {"1": 1, "21": 3}
    page = visit(
        1, storage={SAVE: json.dumps({"format": 1, "stars": {}, "campaign": {"stars": stars}})}
    )
    page.click("More")
    assert "Undo ×5 (usable after level 20)" in page.text
    page.click("Close", "Play")
    page.press((1, 1), (3, 3))
    assert "Rotation ×5 (usable after level 30)" in page.text


@pytest.mark.parametrize(("number", "to_dark"), [(15, 4), (45, 3)])
def test_no_dot_points_at_the_picture_while_the_board_should_go_dark(number, to_dark):
    page = start(number)
    for move in LEVELS[number].run[:to_dark]:
        assert not page.soup.select(".lo-wanted")
        page.press(move.cell)
    assert len(page.soup.select(".lo-wanted")) == sum(map(bool, LEVELS[number].picture))


def test_a_player_is_warned_before_a_dark_board_loses():
    page = start(27)
    first, *middle, last = (move.cell for move in LEVELS[27].run)
    page.press(first, *middle)
    assert "Careful" not in page.text
    page.press(first, first)
    assert "Careful: a dark board now would lose" in page.text
    page.press(last)
    assert "All the lights went out too soon." in page.text


def test_a_rule_is_shown_in_pictures_once_and_the_rest_is_behind_a_tap():
    page = visit(1)
    rule = LEVELS[1].teach
    assert rule in page.text and len(page.text.split()) <= 32
    assert len(page.soup.select(".lo-sketch > div")) == 2
    page.click("More")
    assert "5 moves to spare Rewards at three stars +500 XP +200 coins" in page.text
    page.click("Close", "Play")
    assert rule not in page.text
    page.press((1, 1), (3, 3))
    assert "Clear 6 lines" in page.html and "10 / 6" not in page.html
    page.click("Map", "Level 1")
    assert rule not in page.text


def test_perfect_clears_are_explained_before_they_are_asked_for_and_counted_in_play():
    counting = [
        number
        for number, level in LEVELS.items()
        if any(star.type == "perfectClears" for star in (*level.two_stars, *level.three_stars))
    ]
    assert "perfect clear" in visit(counting[0], won=counting[0] - 1).text
    assert all(re.search(r"perfect clears? 0 / \d", start(number).text) for number in counting)
    page = start(21)
    wait(page, 2)
    page.press((1, 1))
    assert "Make 7 perfect clears 1 / 7" in page.text


@pytest.mark.parametrize(("stars", "is_promised"), [(1, True), (3, False)])
def test_a_theme_that_is_owned_is_not_promised_again(stars, is_promised):
    page = visit("map", won=19, stars=stars)  # 30 stars give the same theme as this pack
    page.click("Rewards")
    assert "+750 coins" in page.text
    assert ("Wooden Classic" in page.text) == is_promised
    page.click("Close", "Level 20", "More")
    assert ("Wooden Classic" in page.text) == is_promised


def test_a_victory_short_of_three_stars_says_what_the_next_star_asks():
    page = start(4)
    page.press((0, 2), (2, 0), (1, 1), (1, 1), (2, 4), (4, 2))
    assert "Reach a ×4 combo" in page.text
    assert page.soup.select_one(".lo-terms .lo-met-mark")["aria-label"] == "not met"
