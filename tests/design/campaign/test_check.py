import json
import shutil
import subprocess
import sys
from dataclasses import replace
from typing import get_args

import pytest

from lightsout import InputError
from lightsout.campaign import Run
from lightsout.campaign.level import RequirementType, UnlockType
from lightsout.campaign.moves import PIECES
from lightsout.design.campaign import check, check_campaign, check_level, find_run
from lightsout.paths import project_folder
from tests.campaign.builders import PLUS, level, shipped

TIGHT = {"moveLimit": 4, "threeStars": [{"type": "movesRemaining", "value": 2}]}


def test_the_shipped_campaign_uses_every_rule():
    campaign = shipped()
    levels = campaign.levels.values()
    assert [(pack.title, len(pack.levels)) for pack in campaign.packs] == [
        (title, 10) for title in ("Tutorial", "Pattern", "Survival", "Puzzle", "Master")
    ]
    assert {r.type for v in levels for r in v.two_stars + v.three_stars} == set(
        get_args(RequirementType)
    )
    locks = [*levels, *campaign.economy.packs.values()]
    assert {way.type for place in locks for way in place.unlock} == set(get_args(UnlockType))
    assert {piece for v in levels for piece in v.pieces} == set(PIECES)
    assert all(len(v.objectives) > 1 for v in campaign.packs[4].levels)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"run": "a1 a1 b2 d4"}, "run: it earns 2 of 3 stars"),
        ({"run": "*b2 d4"}, "run: move 1 (*b2) needs a power-up"),
        ({"run": "b2 d4 a1"}, "run: move 3 (a1) is refused"),
        ({"run": "+2 b2 +1 d4", "timeLimit": 9}, "run: move 4 (d4) comes too fast"),
        ({"run": "b2", "board": PLUS}, "threeStars: random pressing earns them"),
    ],
)
def test_each_fault_of_a_level_is_found(changes, fault):
    assert check_level(level(**TIGHT, run="b2 d4"), allow_luck=True) == []
    assert check_level(level(**TIGHT | changes))[0].startswith(fault)


def test_a_survival_level_that_plays_itself_is_found():
    sparks = {"every": 5, "lights": ["a1"], "maxLit": 20}
    idle = level(objective={"type": "surviveTime", "target": 9}, sparks=sparks, run="+9")
    assert check_level(idle) == ["objective: doing nothing wins"]


def test_faults_between_levels_are_found(tmp_path, monkeypatch):
    monkeypatch.setattr(check, "luck", lambda level: 0)
    assert "economy.toml: cannot be read" in check_campaign(tmp_path)[0]
    shutil.copytree(project_folder("levels") / "campaign", tmp_path / "campaign")
    shutil.copy(project_folder("levels") / "economy.toml", tmp_path)
    path = tmp_path / "campaign" / "pack-2.json"
    pack = json.loads(path.read_text())
    del pack["levels"][9]["teach"]
    pack["levels"][1]["title"] = "first steps"
    pack["levels"][8]["unlock"] = [{"type": "premium"}]
    path.write_text(json.dumps(pack))
    assert [fault.removeprefix(f"{path}: ")[:58] for fault in check_campaign(tmp_path)] == [
        "level 12: title: it repeats “First Steps”",
        "level 20: teach: this is the first level with locked cells",
        "level 19: unlock: a player who wins one star a level and b",
    ]


@pytest.mark.parametrize("number", [7, 10, 15, 23, 26, 27, 35, 45, 48])
def test_the_finder_earns_three_stars_without_the_stored_run(number):
    blank = replace(shipped().levels[number], run=())
    moves = find_run(blank)
    assert Run.start(blank).play_all(moves).stars == 3
    assert check_level(replace(blank, run=moves), allow_luck=True) == []


def test_the_finder_says_how_near_it_came():
    with pytest.raises(InputError, match="earns 2 of 3 stars"):
        find_run(level(moveLimit=3, threeStars=[{"type": "movesRemaining", "value": 2}]))
    with pytest.raises(InputError, match="no way to win"):
        find_run(level(moveLimit=1))


def test_the_check_is_light_to_import():
    heavy = "{'matplotlib', 'numba', 'pandas'} & sys.modules.keys()"
    code = f"import sys, lightsout.design.campaign; sys.exit(len({heavy}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_pack_that_the_economy_does_not_name_is_a_fault(levels, monkeypatch):
    monkeypatch.setattr(check, "luck", lambda _level: 0)
    shutil.copy(levels / "campaign/pack-1.json", levels / "campaign/pack-6.json")
    (fault,) = check_campaign(levels)
    assert "pack-6.json: the game would not show this pack" in fault


def test_a_pack_is_out_of_reach_if_todays_xp_never_opens_it(levels, monkeypatch):
    monkeypatch.setattr(check, "luck", lambda _level: 0)
    path = levels / "economy.toml"
    by_rank = path.read_text("utf-8").replace(
        '{ type = "packCompleted", value = 1, levels = 7 },', ""
    )
    path.write_text(by_rank.replace("xp_curve = 5 ", "xp_curve = 6 "), "utf-8")
    (fault,) = check_campaign(levels)
    assert "level 11: unlock: a player who wins one star a level" in fault
