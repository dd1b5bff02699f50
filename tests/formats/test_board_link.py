"""Boards as links and as short codes."""

import tomllib
from datetime import date
from itertools import combinations
from urllib.parse import parse_qsl, urlsplit

import msgspec
import pytest
import tomlkit

from lightsout import Board, Rules
from lightsout.formats.links import (
    Unshareable,
    address_of,
    board_link,
    read_board_link,
    shared_par,
)
from lightsout.formats.rules_schema import (
    StoredRules,
    read_rules,
    rules_from,
    stored_rules,
    written_rules,
)
from lightsout.formats.short_code import board_code, link_in, race_code, read_code

CROSS = Board.parse("00100/01110/00100/00000/00000")
RULES = [
    Rules(1, 1),
    Rules(4, 1, 3),
    Rules(1, 4),
    Rules(10, 10, 9, "knight", wrap=True),
    Rules(3, 3, shape="merlin"),
    Rules(5, 4, 4, "lines", holes={(0, 1)}, locked={(3, 4), (1, 1)}),
    Rules(3, 2, 3, goal=(2, None, 0, 1, 0, None), holes={(1, 1)}),
    Rules(4, 1, goal=(None, 1, 1, 0)),
    Rules(10, 3, shape=((0, 0), (0, 9), (-1, 2))),
    Rules(2, 2, shape=((0, 0),)),
    Rules(10, 4, wiring=tuple((n, (n + 7) % 40) for n in range(40))),
]


@pytest.mark.parametrize("rules", RULES, ids=range(len(RULES)))
def test_a_link_and_a_code_carry_any_rules(rules):
    for board in (Board.dark(rules).press(0, 0), Board.dark(rules)):
        address = address_of("https://games.example/?lang=de", board_link(board))
        assert read_board_link(dict(parse_qsl(urlsplit(address).query))) == board
        assert read_code(board_code(board)) == board


def test_links_that_people_write():
    link = {"board": "0.0 020 000", "states": " 3", "shape": "Diagonal", "wrap": "true"}
    wanted = Board(Rules(3, 3, 3, "diagonal", wrap=True), (0, 0, 0, 0, 2, 0, 0, 0, 0))
    assert read_board_link(link) == wanted
    assert shared_par(read_board_link({"board": "1" * 25, "wrap": "0"})) == 15
    assert shared_par(read_board_link({"board": "101/000/101", "goal": "on"})) == 1


@pytest.mark.parametrize(
    ("query", "fault"),
    [
        ("board=", "unreadable"),
        ("board=01/1", "unreadable"),
        ("board=<b>", "unreadable"),
        ("board=02/00", "unreadable"),
        ("board=01/00&states=10", "unreadable"),
        ("board=01/00&states=two", "unreadable"),
        ("board=01/00&shape=merlin", "unreadable"),
        ("board=01/00&shape=11/11", "unreadable"),
        ("board=01/00&shape=0/", "unreadable"),
        ("board=01/00&wrap=maybe", "unreadable"),
        ("board=01/00&locked=1/", "unreadable"),
        ("board=01/00&goal=x", "unreadable"),
        ("board=01/00&wiring=-1", "unreadable"),
        ("board=01/00&wiring=fffff", "unreadable"),
        ("board=" + "1" * 121, "large"),
        ("board=" + "1" * 70 + "/", "large"),
        ("board=" + "1" * 10**6, "large"),
        ("board=" + "1" * 49 + "&wiring=1", "large"),
        ("board=" + "1" * 100 + "&states=3&shape=lines", "loose"),
        ("board=10000/00000/00000/00000/00000", "unsolvable"),
        ("board=00/00", "solved"),
        ("board=__/__", "solved"),
    ],
    ids=lambda value: value[:30],
)
def test_each_refusal_has_its_cause(query, fault):
    with pytest.raises(Unshareable) as refusal:
        shared_par(read_board_link(dict(parse_qsl(query, keep_blank_values=True))))
    assert refusal.value.fault == fault


def test_codes_that_people_have_kept_mean_the_same():
    assert read_code("3F14-05HH-R8") == CROSS
    assert read_code("4V0T-WSC") == "hard-2027-03-01"
    assert race_code("hard", date(2027, 3, 1)) == "4V0T-WSC"


def test_a_board_too_large_for_a_code_gets_none_of_another_board():
    with pytest.raises(Unshareable, match="too large for a code"):
        board_code(Board.dark(Rules(11, 11)))


def test_a_code_forgives_case_spaces_dashes_and_lookalikes():
    board = Board.parse("11111/11111/11111/11111/11111")
    code = board_code(board)
    assert len(code) <= len("XXXX-XXXX-XXXX")
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in code)  # as a Japanese keyboard types
    for typed in (code.lower(), f" {' '.join(code)}\n", code.replace("-", "–"), wide):
        assert read_code(typed) == board
    assert {"0", "1"} <= set(cross := board_code(CROSS))
    assert read_code(cross.replace("0", "o").replace("1", "l")) == CROSS


def test_a_code_catches_every_single_slip():
    code, letters = board_code(CROSS).replace("-", ""), "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
    places = range(len(code))
    slips = {code[:n] + letter + code[n + 1 :] for n in places for letter in ("", *letters)}
    slips |= {code[:n] + code[n] + code[n:] for n in places}
    slips |= {
        code[:a] + code[b] + code[a + 1 : b] + code[a] + code[b + 1 :]
        for a, b in combinations(places, 2)
    }
    for slip in (*(slips - {code}), "", "1", "é", "Z" * 10**6):
        with pytest.raises(Unshareable, match="no code"):
            read_code(slip)


@pytest.mark.parametrize("rules", RULES, ids=range(len(RULES)))
def test_a_source_and_a_log_carry_any_rules(rules):
    assert read_rules(tomllib.loads(tomlkit.dumps(written_rules(rules)))) == rules
    logged = msgspec.json.encode(stored_rules(rules))
    assert rules_from(msgspec.json.decode(logged, type=StoredRules)) == rules


@pytest.mark.parametrize(
    "message",
    [
        "try this: 3F14-05HH-R8",
        "Have a go at 3f14-05hh-r8, it beat me.\nSee you",
        "code: 3F14 05HH R8",
        "試して3F1405HHR8。",
        "see https://example.org/?utm=1 and (3F14–05HH–R8)",
        f"https://games.example/?board={CROSS}.",
        f"Really? Look (https://games.example/?lang=de&amp;board={CROSS}&amp;states=2)...",
        f"<https://games.example/?board={str(CROSS).replace('0', '.')}>",
        f"https://games.example/?board={str(CROSS).replace('0', '.')}. Fun!",
    ],
)
def test_a_code_or_a_link_is_found_in_a_message(message):
    assert link_in(message) == {"board": str(CROSS)}


def test_a_message_about_a_level_or_a_race_or_nothing():
    assert link_in("Play https://games.example/?level=shapes_03.") == {"level": "shapes_03"}
    assert link_in("race me: 4V0T-WSC!") == {"race": "hard-2027-03-01"}
    for message, fault in [
        ("", "mistyped"),
        ("try this: 3F14-05HH-R9", "mistyped"),
        ("https://games.example/?board=01/1.1.", "unreadable"),
        ("https://games.example/?board=00/00.", "solved"),
    ]:
        with pytest.raises(Unshareable) as refusal:
            link_in(message)
        assert refusal.value.fault == fault
