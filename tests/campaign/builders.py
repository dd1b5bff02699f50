"""Small levels and careers for the campaign's tests."""

from contextlib import contextmanager
from functools import cache

import pytest

from lightsout.campaign import Career, Refused, Run, parse_moves
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.campaign_level import parse_level
from lightsout.paths import project_folder
from lightsout.play.progress import Progress
from lightsout.ui.screens.campaign.wording import refusal_text

PLUS = [".#.", "###", ".#."]
TWO_PLUSES = [".#...", "###..", ".#.#.", "..###", "...#."]  # b2 and d4


@cache
def shipped():
    return read_campaign(project_folder("levels"))


def fields(**changes):
    easy = [{"type": "specificObjective"}]
    return {
        "id": 1,
        "title": "Trial",
        "description": "A trial.",
        "board": TWO_PLUSES,
        "objective": {"type": "clearAllBlocks"},
        "twoStars": easy,
        "threeStars": easy,
    } | changes


def level(**changes):
    return parse_level(fields(**changes))


def played(moves, **changes):
    return Run.start(level(**changes)).play_all(parse_moves(moves))


def career_with(stars=(), device="phone", **options):
    section = {"stars": {str(number): count for number, count in dict(stars).items()}}
    return Career(shipped(), Progress({"campaign": section}), device, **options)


def won_up_to(last, stars=1, **options):
    return career_with(dict.fromkeys(range(1, last + 1), stars), **options)


def play_out(career, number, moves=None):
    """The last turn of a level, played by its stored run unless `moves` are given."""
    run = career.start(shipped().levels[number])
    for move in parse_moves(moves) if moves else run.level.run:
        career, run, _ = turn = career.play(run, move)
    return turn


@contextmanager
def refused(saying):
    """Expects a refusal whose words for the player include these."""
    with pytest.raises(Refused) as caught:
        yield
    assert saying in refusal_text(caught.value)
