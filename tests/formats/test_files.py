import json

import pytest

from lightsout import InputError
from lightsout.formats.files import write_atomically
from lightsout.formats.level_file import parse_set, set_path, set_text
from lightsout.levels import VARIANTS
from lightsout.paths import project_folder

LEVEL = {"id": "4x4_2state_01", "number": 1, "tier": "easy", "board": "0100/1110/0100/0000"}


def level_file(version=1, **changes):
    levels = [{**LEVEL, "optimal": 1, **changes}]
    return json.dumps({"format": version, "size": 4, "states": 2, "levels": levels}, indent=1)


def test_no_file_changes_unless_all_can(tmp_path):
    (tmp_path / "first").write_text("old")
    with pytest.raises(InputError, match="second: cannot be written"):
        write_atomically({tmp_path / "first": "new", tmp_path / "first" / "second": "new"})
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {"first": "old"}


def test_a_level_file_needs_no_thresholds():
    found = parse_set(level_file())
    assert (found.levels[0].id, found.thresholds.three) == ("4x4_2state_01", 90)


def test_shipped_level_files_round_trip():
    for variant in VARIANTS:
        text = set_path(project_folder("levels"), variant).read_text()
        assert set_text(parse_set(text)) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (level_file(2), "format 2, and this release reads up to 1"),
        (level_file(board="01/11"), "level 1: the board is 2×2"),
        (level_file(number=2), "level 1: its number must be 1"),
        (level_file(optimal="many"), r"levels\[0\].optimal"),
        (level_file().replace('"size": 4,', '"size": 4'), "line 4"),
    ],
)
def test_a_bad_level_file(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_set(text)
