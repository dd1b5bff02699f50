from math import isnan

import pytest

from lightsout.design.campaign import parse_level
from lightsout.design.campaign.players import doubt, hardness
from lightsout.design.widgets import CampaignEditor
from lightsout.play.sight import DEFAULT_WEIGHTS
from tests.campaign.builders import fields, shipped
from tests.design.tool_driver import buttons, click, enter, send, text

PLUS, TOP = [".#.", "###", ".#."], ["###", ".#.", "..."]  # the method takes 1 move, and 7


def measured(**changes):
    return hardness(parse_level(fields(**changes)), DEFAULT_WEIGHTS)


def test_the_method_is_counted_over_all_waves_and_only_where_the_plus_is_played():
    assert measured(board=PLUS, waves=[TOP]).method_moves == 8
    assert isnan(measured(board=PLUS, pieces=["plus", "single"]).method_moves)
    picture = {"type": "createPattern", "pattern": PLUS}
    assert measured(board=["..."] * 3, objective=picture).method_moves == 1


@pytest.mark.parametrize(
    ("board", "spare", "falls"), [(PLUS, 9, True), (PLUS, 10, False), (TOP, 1, False)]
)
def test_a_level_falls_to_one_chase_by_its_own_stars(board, spare, falls):
    stars = [{"type": "movesRemaining", "value": spare}]
    assert measured(board=board, moveLimit=10, threeStars=stars).falls_to_one_chase == falls


def test_the_tutorial_lives_up_to_its_labels():
    levels = shipped().packs[0].levels
    assert not any(doubt(level, levels, DEFAULT_WEIGHTS) for level in levels)


@pytest.mark.parametrize(
    ("presses", "why"),
    [
        (("b2", "c2", "b3", "d3", "c4", "e4"), "sight wins only"),
        (("a1", "e1", "c2", "b4", "a5", "e5"), "a board takes 6 moves, and no other easy level"),
    ],
)
def test_a_board_of_par_6_is_not_called_easy_unchallenged(levels, presses, why):
    editor = CampaignEditor(2, levels)
    enter(editor, "Move limit", "16")
    click(editor, "Clear", "Press", *presses, "Find 3-star run", "Paint")
    assert f"Level 2 is labelled easy, but {why}" in text(editor)
    assert "Harder than its label" in text(editor)
    click(editor, "Save")
    assert f"Level 2 is labelled easy, but {why}" in text(editor)
    click(editor, "Keep editing")
    enter(editor, "Difficulty", "hard")
    assert "its label" not in text(editor)
    send(editor, buttons(editor, ".lo-wb-pack-curve rect[data-action]")[3]["data-action"])
    assert editor.fields["id"] == 4
