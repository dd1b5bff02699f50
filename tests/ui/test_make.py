"""Making a board, and passing it on by link, by code and in a result."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from lightsout import Board, Rules
from lightsout.packs import Level, Pack
from lightsout.ui import Game
from tests.ui.fake_page import ADDRESS, FakePage

MAKE = {"screen": "make"}
CORNERS = {"board": "2200/2000/0002/0022", "states": "3"}


def copy(page, name):
    return page.button(name)["data-copy"]


def link_in(address):
    return dict(parse_qsl(urlsplit(address).query))


def test_the_verdict_follows_every_edit_and_a_marked_light_mends_the_board():
    page = FakePage(Game(), link=MAKE)
    assert page.button("Share").has_attr("aria-disabled")
    page.press((0, 0), (2, 2))
    assert "Solvable Best: 2 moves" in page.text
    page.click("Paint")
    page.press((4, 4))
    assert "Unsolvable" in page.text
    assert page.button("Play").has_attr("aria-disabled")
    marked = [cell["data-action"] for cell in page.soup.select("[data-hinted]")]
    assert marked == ["cell:0:0", "cell:0:4", "cell:4:0", "cell:4:4"]
    page.press((0, 4))
    assert "Solvable" in page.text


def test_a_draft_keeps_its_rules_brush_and_undo_through_a_reload():
    page = FakePage(Game(), link=MAKE)
    page.click("Rules", "Width -1", "States +1", "Joined edges")
    page.click("A press changes its whole row and column.", "Close", "Gap")
    page.press((0, 0))
    page = FakePage(Game(), page.storage, page.link)
    page.press((1, 1))
    assert page.board.rules == Rules(4, 5, 3, "lines", wrap=True, holes={(0, 0), (1, 1)})
    page.click("Clear", "Undo", "Undo", "Undo")
    assert page.board.rules == Rules(4, 5, 3, "lines", wrap=True)


def test_a_made_board_opens_for_anyone_and_earns_nothing():
    maker = FakePage(Game(), link=MAKE)
    maker.click("Rules", "States +1", "Joined edges", "Close")
    maker.press((0, 0), (3, 2))
    maker.click("Share")
    friend = FakePage(Game(), link=link_in(copy(maker, "Copy link")))
    assert friend.board == maker.board
    friend.press((0, 0))
    friend = FakePage(Game(), friend.storage, friend.link)
    friend.press((3, 2))
    friend = FakePage(Game(), friend.storage, friend.link)
    assert "Solved! Moves 2 Optimal 2" in friend.text
    assert not friend.saved.get("stars")

    maker.click("Close", "Play")
    assert "Your board" in maker.text
    maker.click("Back")
    assert maker.link == MAKE


@pytest.mark.parametrize(
    ("board", "sentence"),
    [
        ("01/<script>", "That link leads to no board of this game."),
        ("1" * 500, "That board is too large. The limit is 10×10."),
        ("1000/0000/0000/0000", "That board cannot be solved."),
        ("00/00", "That board is already solved."),
    ],
    ids=range(4),
)
def test_a_bad_link_gets_a_plain_sentence(board, sentence):
    assert sentence in FakePage(Game(), link={"board": board}).text


def test_inside_a_portal_a_code_does_the_same():
    player = FakePage(Game(), link=CORNERS, address="")
    assert not player.button("Copy link")
    code = copy(player, "Copy code")
    player.click("Copy code", text="")
    assert code in player.text

    friend = FakePage(Game(), link=MAKE, address="")
    friend.click("Enter code")
    friend.click("Play", text=code[1:])
    assert "That code is not right" in friend.text
    friend.click("Play", text=f" {code.lower().replace('-', ' ')}\n")
    assert friend.board == player.board


@pytest.mark.parametrize("address", [ADDRESS, ""])
def test_a_result_tells_nothing_of_the_presses_and_leads_to_the_board(address):
    results = set()
    for presses in ([(0, 0), (3, 3)], [(3, 3), (0, 0)]):
        page = FakePage(Game(), link=CORNERS, address=address)
        page.press(*presses)
        results.add(copy(page, "Copy result"))
    (result,) = results
    assert result.splitlines()[:-1] == ["Lights Out · 4×4", "★★★", "Moves: 2 · Best: 2 moves"]
    page.visit({**MAKE, "dialog": "code"})
    page.click("Play", text=result)
    assert page.board == Board.parse(CORNERS["board"], 3)


def test_a_pasted_link_to_a_level_opens_it():
    page = FakePage(Game(), link={**MAKE, "dialog": "code"}, address="")
    page.click("Play", text=f"{ADDRESS}?level=pictures_03")
    assert page.link == {"level": "pictures_03"}


@pytest.mark.parametrize(
    "rules",
    [Rules(7, 7, 3, "lines"), Rules(7, 7, wiring=tuple((n, n // 2) for n in range(49)))],
    ids=["loose", "wired"],
)
def test_the_result_of_a_board_that_no_link_can_carry_leads_to_its_level(rules):
    board = Board.dark(rules).after(*[24] * (rules.states - 1))
    packs = {"odd": Pack("odd", "Odd", rules, (Level(1, board, 1, own_id="odd_01"),))}
    endings = []
    for address in (ADDRESS, ""):
        page = FakePage(Game(packs), link={"level": "odd_01"}, address=address)
        assert not page.button("Copy code")
        page.press((3, 3))
        endings.append(copy(page, "Copy result").splitlines()[-1])
    assert endings == [f"{ADDRESS}?level=odd_01", "Moves: 1 · Best: 1 move"]
    friend = FakePage(Game(packs), link={**MAKE, "dialog": "code"})
    friend.click("Play", text=f"Try {endings[0]}.")
    assert friend.board == board


def test_what_a_change_of_rules_hides_comes_back_unless_the_board_was_cleared():
    page = FakePage(Game(), link={"screen": "make"})
    page.click("Rules", "States +1", "Close", "Paint")
    page.press((0, 4), (1, 1), (1, 1), (4, 4))
    page.click("Gap")
    page.press((2, 4))
    drawn = page.board
    page.click("Rules", "Width -1", "Height -1", "States -1", "Close", "Paint")
    page.press((0, 0))
    page.reload()
    page.click("Rules", "Width +1", "States +1", "Height +1", "Close")
    assert str(page.board) == f"1{str(drawn)[1:]}"
    page.click("Rules", "Width -1", "Close", "Clear", "Rules", "Width +1")
    assert not page.board.lit
