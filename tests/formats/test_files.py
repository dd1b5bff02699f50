import json
import re
import shutil
import subprocess
import sys

import pytest

from lightsout import InputError
from lightsout.errors import hearing_warnings
from lightsout.export.game import level_files
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.files import decode, write_atomically
from lightsout.formats.pack_file import pack_path, pack_text, parse_pack
from lightsout.packs import VARIANTS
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
    found = parse_pack(level_file())
    assert (found.levels[0].id, found.thresholds.three) == ("4x4_2state_01", 90)


def test_shipped_level_files_round_trip():
    for variant in VARIANTS:
        text = pack_path(project_folder("levels"), variant.name).read_text()
        assert pack_text(parse_pack(text)) == re.sub(', "mark": "[^"]*"', "", text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (level_file(3), "format 3, and this release reads up to 2"),
        (level_file(board="01/11"), "level 1: the board is 2×2"),
        (level_file(number=2), "level 1: its number must be 1"),
        (level_file(optimal="many"), r"levels\[0\].optimal"),
        (level_file().replace('"size": 4,', '"size": 4'), "line 4"),
    ],
)
def test_a_bad_level_file(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_pack(text)


@pytest.mark.parametrize(
    "text",
    ["11/10", "é,11/10", "11/10 # café", "Été – à;1/1\n", "BM 11/10", "11/10\n" * 50_000 + "é\n"],
    ids=lambda text: text[:12],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_text_is_decoded_and_any_encoding_but_utf8_is_named(text, encoding):
    doubts = []
    with hearing_warnings(doubts.append):
        assert decode(text.encode(encoding), name="a.csv") == text
    named = [f"a.csv was read as {encoding}"] * encoding.startswith("utf-16")
    assert [doubt.split(";")[0] for doubt in doubts] == named


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Café", "Größe"], "cp1252"),
        (["Уровень 1", "Угол"], "cp1251"),
        (["Łatwy początek", "Żółw"], "cp1250"),
        (["はじめの一歩", "十字"], "shift_jis"),
        (["第一关", "十字"], "gbk"),
        (["첫 걸음"], "cp949"),
        (["Πρώτο βήμα"], "cp1253"),
    ],
)
def test_names_are_read_in_the_code_pages_that_spreadsheets_save_in(names, encoding):
    text = "name;board\n" + "".join(f"{name};010/111/010\n" for name in names)
    with pytest.warns(UserWarning, match="was read as"):
        assert decode(text.encode(encoding)) == text


def test_a_file_from_dos():
    with pytest.warns(UserWarning, match="was read as"):
        assert decode(b"caf\xe9\r\n11/10\r\n\x1a") == "café\n11/10\n"


@pytest.mark.filterwarnings("ignore:.*was read as cp1252")
def test_a_file_of_the_game_in_windows_1252_is_read_and_exported_as_utf8(tmp_path):
    folder = shutil.copytree(project_folder("levels"), tmp_path / "levels")
    path = folder / "campaign/pack-1.json"
    path.write_bytes(
        path.read_text("utf-8").replace("First Steps", "Été").encode("cp1252", "replace")
    )
    assert read_campaign(folder).levels[1].title == "Été"
    assert "Été".encode() in level_files(folder)["levels/campaign/pack-1.json"]


def test_told_its_encoding_the_game_reads_all_its_files_and_a_save_without_chardet():
    script = """
import base64, sys
sys.modules["chardet"] = None  # importing it now fails
from lightsout.formats import files
files.GAME_ENCODING = "utf-8"
from lightsout.mesa.sdk import sdk_source
from lightsout.ui import Game
from tests.ui.fake_page import FakePage
sdk_source()
for link in ({"screen": "campaign"}, {"screen": "race"}, {"pack": "shapes"}):
    print(FakePage(Game(), {}, link).text)
page = FakePage(Game(), {}, {"screen": "saves", "dialog": "import"})
save = '{"format": 1, "stars": {"4x4_2state_01": 2}}'.encode("utf-16")
page.click("Choose a file", text=f"{base64.b64encode(save).decode()} mine.json")
print(page.text)
"""
    root = project_folder("levels").parent
    run = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert "added to" in run.stdout and "went wrong" not in run.stdout
