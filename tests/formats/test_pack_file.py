import json
from dataclasses import replace

import pytest

from lightsout import Board, InputError, Rules, Variant
from lightsout.formats.pack_file import pack_path, pack_text, parse_pack, read_classic, read_packs
from lightsout.packs import Level, Pack, level_id

RULES = Rules(4, 3, 4, shape="diagonal", wrap=True, holes={(0, 0)})


def sample():
    bare = replace(RULES, holes=frozenset())
    boards = [
        Board.dark(RULES).press(1, 1),
        Board.parse("0123/0__0/0000", rules=bare).with_goal("1111/1__1/0000"),
        Board(replace(bare, goal=(None, 1) * 6), (0,) * 12),
    ]
    levels = (
        Level(n, board, 3, own_id=level_id("my_pack", 10 - n), breather=n == 2)
        for n, board in enumerate(boards, 1)
    )
    return Pack("my_pack", "Cœur <b>", RULES, tuple(levels), "Corners only.")


def test_a_pack_reads_back_with_each_levels_id_holes_and_goal(tmp_path):
    assert read_packs(tmp_path) == {}
    path = pack_path(tmp_path, "my_pack")
    path.parent.mkdir()
    path.write_text(pack_text(sample()))
    assert read_packs(tmp_path) == {"my_pack": sample()}
    assert json.loads(path.read_text())["levels"][1] == {
        "id": "my_pack_08",
        "board": "0123/0__0/0000",
        "optimal": 3,
        "goal": "1111/1001/0000",
        "breather": True,
    }
    path.rename(path.with_name("copy.json"))
    with pytest.raises(InputError, match=r"copy\.json: the file holds the pack my_pack"):
        read_packs(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 3', "this is format 3"),
        ('"width": 4', '"width": 11', "up to 10×10, not 11×3"),
        ('"rules"', '"rule"', "a pack must state its rules, and a classic set its size"),
        ('"wrap"', '"warp"', "warp"),
        ('"my_pack"', '"4x4_2state"', "not that of a classic set"),
        ("my_pack_08", "my_pack_09", "level 2: its id my_pack_09 is also that of level 1"),
        ("my_pack_08", "4x4_2state_01", "level 2: its id must be my_pack_"),
        ("0123/0__0/0000", "0123/0__0", "level 2: the board is 4×2"),
        ("0123/0__0/0000", "1111/1__1/0000", "level 2: a level needs an unsolved board"),
    ],
)
def test_a_faulty_pack_is_refused_with_its_place(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_pack(pack_text(sample()).replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"size": 5', '"size": 7', "7x7-2 is not one of the six classic variants"),
        ('"levels": [', '"levels": [], "rest": [', "a set holds 1 to 30 levels, not 0"),
        ('"number": 2,', '"number": 3,', "level 2: its number must be 2, not 3"),
        ("state_02", "state_03", "level 2: its id must be 5x5_2state_02, not 5x5_2state_03"),
        ('"medium"', '"hard"', "level 11: its tier must be medium, not hard"),
        ('"tier": "easy", ', "", "level 1: its tier must be easy, not missing"),
    ],
)
def test_a_classic_set_must_have_each_level_in_its_place(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_pack(pack_text(read_classic()[Variant(5, 2)]).replace(old, new))


def test_a_classic_set_takes_no_description_goal_or_rules_from_its_file():
    classic = read_classic()[Variant(5, 2)]
    own_rules = '"rules": {"width": 5, "height": 5, "states": 2, "wrap": true}'
    text = pack_text(classic).replace('"size"', '"description": "Mine", "size"')
    assert parse_pack(text.replace('"tier"', f'"goal": "on", {own_rules}, "tier"')) == classic


def test_only_a_classic_board_takes_a_classic_id_and_scores():
    classic = read_classic()[Variant(5, 2)]
    assert (classic.id, classic.rules) == ("5x5-2", Rules(5, 5))
    assert (classic.levels[0].id, classic.levels[0].points(3)) == ("5x5_2state_01", 30)
    torus = Level(1, Board.dark(Rules(5, 5, wrap=True)).press(0, 0), 1)
    assert "state" not in torus.id
    assert torus.id == replace(torus, number=2).id
    assert torus.points(3) == 0
