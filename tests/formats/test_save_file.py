import json

import pytest

from lightsout.formats.save_file import read_save, save_text
from lightsout.play.progress import Progress

STARS = {"4x4_2state_01": 3, "4x4_2state_02": 1}
SAVE = (
    '{"format":1,"pet":{"name":"Moth","tricks":[3,1]},'
    '"stars":{"4x4_2state_01":3,"4x4_2state_02":1}}'
)


def test_unknown_fields_survive_a_save():
    reading = read_save(SAVE)
    assert reading.condition == "sound"
    assert save_text(reading.progress) == SAVE
    after = json.loads(save_text(reading.progress.with_stars("9x9_2state_01", 2)))
    assert after["pet"] == {"name": "Moth", "tricks": [3, 1]}


def test_no_save_is_a_new_player():
    assert read_save(None) == read_save(save_text(Progress()))
    assert read_save(None).condition == "sound"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (SAVE[:-2], STARS),
        (SAVE[:-8], {"4x4_2state_01": 3}),
        ("\0\0" + SAVE[9:], STARS),
        (SAVE.replace(":1}}", ":7}}"), {"4x4_2state_01": 3}),
        (SAVE.replace(":1}}", ":true}}"), {"4x4_2state_01": 3}),
        (SAVE.replace('"format":1,', ""), STARS),
        ('{"format":1,"stars":[1]}', {}),
        ('{"format":1,"x":1e999}', {}),
        ('{"format":1,"x":' + "[" * 99 + "]" * 99 + "}", {}),
        (SAVE.replace("Moth", "x" * 300_000), STARS),
        ("[" * 100_000, {}),
        ("null", {}),
    ],
    ids=lambda value: repr(value)[-24:],
)
def test_a_damaged_save_gives_up_what_it_can(text, kept):
    reading = read_save(text)
    assert (reading.condition, reading.progress.section("stars")) == ("damaged", kept)
    assert read_save(save_text(reading.progress)).condition == "sound"


@pytest.mark.parametrize(
    ("save", "condition", "stars"),
    [
        ({"levelStars": STARS, "totalScore": 21}, "sound", STARS),
        ({"completedLevels": [*STARS, 7, {}]}, "sound", dict.fromkeys(STARS, 1)),
        ({"completedLevels": [*STARS], "levelStars": {"4x4_2state_01": 3}}, "sound", STARS),
        ({"levelStars": STARS | {"4x4_2state_03": "3"}}, "damaged", STARS),
        ({"levelStars": None, "completedLevels": "none"}, "damaged", {}),
    ],
)
def test_the_original_games_save_gives_its_stars_alone(save, condition, stars):
    reading = read_save(json.dumps(save))
    assert (reading.condition, reading.progress.section("stars")) == (condition, stars)
    assert reading.progress.document.keys() <= {"stars"}


def test_whole_numbers_with_a_point_are_read_as_whole_numbers():
    text = '{"format":1.0,"learn":{"steps":{"order":3.0}},"share":0.5,"stars":{"a_01":2.0}}'
    reading = read_save(text)
    assert (reading.condition, save_text(reading.progress)) == ("sound", text.replace(".0", ""))


def test_a_truncated_save_keeps_its_other_sections():
    assert read_save(SAVE[:-8]).progress.section("pet")["name"] == "Moth"


def test_a_newer_save_lends_only_its_stars():
    reading = read_save(SAVE.replace('"format":1', '"format":2'))
    assert (reading.condition, reading.progress) == ("newer", Progress({"stars": STARS}))


def test_the_owners_stamp_is_no_part_of_the_progress():
    reading = read_save(save_text(read_save(SAVE).progress, "0badcafe"))
    assert (reading.owner, save_text(reading.progress)) == ("0badcafe", SAVE)
