"""Saves hold these values. They come from the released code, and none of them may ever change."""

import pytest

from lightsout import Board, Rules
from lightsout.campaign import Run
from lightsout.campaign.career import position_keys
from lightsout.fingerprints import boards_fingerprint, rules_fingerprint
from lightsout.packs import Level
from tests.campaign.builders import shipped

CELLS = (0, 1, 1, 0, 1, 0)
WIRING = ((0,), (0, 1), (2,), (3, 5), (4,), ())
GOAL = (0, 1, None, 1, 0, 0)
RELEASED = [
    (Rules(3, 2), "board_937b6d42", "112267787"),
    (Rules(3, 2, 3, "lines"), "board_c1e4df95", "1123797908"),
    (Rules(3, 2, shape=((0, 0), (0, 1)), wrap=True), "board_d5c75de1", "4020163697"),
    (Rules(3, 2, locked={(0, 0), (1, 2), (0, 1)}), "board_c1a1d572", "523316965"),
    (Rules(3, 2, wiring=WIRING), "board_89cf580e", "2220740568"),
    (Rules(3, 2, holes={(1, 2), (0, 0)}, goal=GOAL), "board_b629ae5e", "3987593614"),
]
CAMPAIGN = """
3ac50099 1c86c03e 74ce514f f9be0323 cda78d4b c0ebda61 eb6bae27 ed1f6110 abb1a847 62f3f04b
bba2ec17 1e3a4a65 88e6f521 c417bc37 12eaa524 2094a147 2abb7023 31cbf0d3 2990d6b9 5c3100f6
92d318a0 bd4c2589 3bee2b91 24f240f0 bfb78b36 df517157 9bbd69ff de02b6a6 279d8824 cafc0f18
7ba38c44 a4da0615 0e498171 966539b0 f29b1457 9831f13c f8526b15 e55ed4bc 65c86e5b 7537c656
d856d582 2285f8da 874512d6 bd4d77c9 5633c05d 03546833 257a9961 8d80491d 2beab712 2d8e895f
"""


@pytest.fixture(autouse=True)
def other_reprs(monkeypatch):
    for kind in (Board, Rules, type(shipped().levels[1])):
        monkeypatch.setattr(kind, "__repr__", object.__repr__)


@pytest.mark.parametrize(("rules", "level_id", "mark"), RELEASED)
def test_the_id_of_a_loose_board_and_the_mark_of_its_rules(rules, level_id, mark):
    assert Level(1, Board(rules, CELLS), 1).id == level_id
    assert rules_fingerprint(rules) == mark


def test_a_race():
    assert boards_fingerprint(Board(rules, CELLS) for rules, *_ in RELEASED) == "ad3003a8"


def test_the_campaign_and_its_paid_hints():
    levels = shipped().levels
    assert [level.fingerprint for level in levels.values()] == CAMPAIGN.split()
    assert levels[20].fingerprints[1] == "fbf42107"
    assert position_keys(Run.start(levels[30])) == ["11f5e", "48726"]
