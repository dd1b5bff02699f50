import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightsout import InputError
from lightsout.campaign import Run, advise
from lightsout.design.campaign import level_fields, parse_level, save_level
from lightsout.formats.campaign_file import pack_path, read_campaign, read_pack
from lightsout.paths import project_folder
from lightsout.ui.screens.campaign.panels import goal_list
from tests.campaign.builders import fields, shipped

SPARKS = {"every": 3, "lights": ["a1"], "maxLit": 12}
SURVIVE = {"type": "surviveTime", "target": 9}


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(project_folder("levels") / "campaign", tmp_path / "campaign")
    shutil.copy(project_folder("levels") / "economy.toml", tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"board": ["#" * 7] * 2}, "board: a board is 2 to 6 cells a side, not 7×2"),
        ({"board": ["##", "#"]}, "board: row 2 has 1 cells, not 2"),
        ({"board": ["##", "#2"]}, "board: row 2, column 2 is '2'"),
        ({"board": ["..", ".."]}, "board: this objective needs a light"),
        ({"states": 5}, "states: expected a whole number <= 3"),
        ({"movelimit": 5}, "unknown field `movelimit`"),
        ({"objective": {"type": "win"}}, "objective.type: invalid enum value 'win'"),
        ({"objective": {"type": "clearLines"}}, "objective: clearLines needs 'target'"),
        (
            {"objective": {"type": "clearSpecificColor", "color": "red"}},
            "objective: color: no cell",
        ),
        ({"objective": {"type": "useOnlyPieces", "pieces": ["line2"]}}, "never deal line2"),
        ({"objective": SURVIVE}, "sparks: sparks and a surviveTime"),
        ({"objective": SURVIVE, "sparks": SPARKS | {"lights": ["f6"]}}, "sparks: lights: 'f6'"),
        ({"also": [{"type": "clearAllBlocks"}]}, "also: each type"),
        ({"pieces": ["zigzag"]}, "pieces: 'zigzag' is not one of"),
        ({"locked": ["xxxxx"] * 5}, "locked: leave at least one"),
        ({"waves": [["....."] * 5]}, "waves: every wave needs a light"),
        ({"twoStars": [{"type": "movesRemaining", "value": 1}]}, "twoStars: movesRemaining needs"),
        ({"unlock": [{"type": "starsEarned"}]}, "unlock[0]: starsEarned needs a value"),
        ({"unlock": [{"type": "always", "levels": 2}]}, "only packCompleted takes levels"),
        ({"unlock": [{"type": "packCompleted", "value": 6}]}, "unlock: there is no pack 6"),
        ({"unlock": [{"type": "packCompleted", "value": 2, "levels": 11}]}, "fewer than 11 levels"),
        ({"twoStars": [{"type": "score"}]}, "twoStars[0]: score needs a value"),
        ({"twoStars": [{"type": "noHoldsUsed", "objective": SURVIVE}]}, "takes no objective"),
        ({"twoStars": [{"type": "specificObjective", "objective": SURVIVE}]}, "cannot be a bonus"),
        ({"twoStars": [{"type": "timeRemaining", "value": 1}]}, "timeRemaining needs a timeLimit"),
        (
            {"objective": {"type": "createPattern", "pattern": ["?????"] * 5}},
            "one cell must matter",
        ),
        ({"objective": SURVIVE, "sparks": SPARKS | {"maxLit": 9}}, "starts with 10 lights on"),
        ({"objective": SURVIVE, "sparks": SPARKS | {"lights": ["z1"]}}, "'z1' is not a cell"),
        ({"objective": SURVIVE, "sparks": SPARKS, "timeLimit": 5}, "has no timeLimit"),
        ({"run": "b2 then d4"}, "run: 'then' is not a move"),
        ({"id": 7}, "id: a level of pack 1 has this id too"),
        ({"unlock": [{"type": "levelCompleted", "value": 99}]}, "unlock: there is no level 99"),
    ],
)
def test_a_bad_level_is_refused_with_its_file_level_and_field(folder, changes, message):
    path = pack_path(folder, 1)
    pack = json.loads(path.read_text())
    pack["levels"][0] = bad = fields(**changes)
    path.write_text(json.dumps(pack))
    with pytest.raises(InputError) as refusal:
        read_campaign(folder)
    assert str(refusal.value).startswith(f"{path}: level {bad['id']}: ")
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"format": 2}', "format 2"), ('{"format": 1,\n!', "line 2"), (" " * 300_000, "256 KiB")],
    ids=["newer", "broken", "huge"],
)
def test_a_bad_file_is_refused(folder, text, message):
    pack_path(folder, 3).write_text(text)
    with pytest.raises(InputError, match=f"pack-3.json: .*{message}"):
        read_campaign(folder)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[packs.5]", "[packs.6]", "with no gap"),
        ("\n25 = ", "\n99 = ", "99: there is no such level"),
    ],
)
def test_an_economy_that_does_not_fit_the_packs_is_refused(folder, old, new, message):
    path = folder / "economy.toml"
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=f"economy.toml: .*{message}"):
        read_campaign(folder)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(folder, encoding):
    path = pack_path(folder, 2)
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert read_pack(path, 2) == shipped().packs[1]


def test_names_may_be_typed_in_any_case():
    typed = fields(objective={"type": " USEONLYPIECES", "pieces": ["LShape"]}, pieces=["lshape"])
    clean = fields(objective={"type": "useOnlyPieces", "pieces": ["lShape"]}, pieces=["lShape"])
    assert parse_level(typed) == parse_level(clean)


def test_saving_a_level_changes_only_its_own_lines(folder):
    path = pack_path(folder, 2)
    before = path.read_text()
    save_level(level_fields(15, folder) | {"title": "Cornered"}, folder)
    assert path.read_text() == before.replace("Corner Master", "Cornered")
    with pytest.raises(InputError, match="level 15: moveLimit"):
        save_level(level_fields(15, folder) | {"moveLimit": 0}, folder)
    assert read_campaign(folder).levels[15].move_limit == 20


RAW = [
    entry
    for number in range(1, 6)
    for entry in json.loads(pack_path(project_folder("levels"), number).read_text())["levels"]
]


@given(st.sampled_from(RAW), st.sampled_from(RAW), st.data())
def test_a_level_with_another_levels_field_is_refused_or_plays(entry, donor, data):
    name = data.draw(st.sampled_from(sorted(donor)))
    try:
        run = Run.start(level := parse_level(entry | {name: donor[name]}))
    except InputError:
        return
    assert goal_list(run).text.count("<li") == len(level.objectives)
    if hint := advise(run):
        assert run.play_all(hint.moves).position.moves_used == 1


@pytest.mark.parametrize("word", [".#./##", "<b>", "#######", "hexagon"])
def test_a_faulty_sketch_is_named(word):
    with pytest.raises(InputError, match=f"sketch: '{word}' is not a board"):
        parse_level(fields(sketch=f"#. > {word}"))
