from dataclasses import replace

import pytest

from lightsout import Board, InputError
from lightsout.design.building.source_files import KINDS, curves_document, parse_curves, read_curves
from lightsout.packs import Variant
from lightsout.scoring import Thresholds
from tests.design.sample_levels import CURVES, TEXT

FIVE = Variant(5, 2)
BOARD = Board.parse("01010/11011/00000/11011/01010")
MEDIUM = next(line for line in TEXT.splitlines() if line.startswith("medium = { clicks = [5, 8]"))


def edited_text(text, curves):
    return KINDS["curves.toml"].write(curves_document(curves), text, "curves.toml")


def pinned(curves, number, board):
    return curves.with_pack(curves.packs[FIVE.name].with_pin(number, board))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 4\nnovelty = 1", "format 4, and this release reads up to 3"),
        ("format = 1", "", "format is missing"),
        ("seed = 1", "seed = ", r"not valid TOML.*line 4"),
        ("seed = 1", "seed = -4", "seed must be a whole number from 0 to"),
        ("seed = 1", "seed = 1\nSEED = 2", "seed is given twice"),
        ("three = 90", "three = 60", "stars: star thresholds must"),
        ("three = 90", "three = 0.9", "stars.three: expected a whole number, got a decimal"),
        ("clicks = [5, 8]", "clicks = [8, 5]", r"5x5-2.medium: clicks must be \[low, high\]"),
        ("clicks = [5, 8]", "clicks = 5", "5x5-2.medium.clicks: expected a list, got a whole"),
        ("clicks = [5, 8]", "click = [5, 8]", "5x5-2.medium.click is not .* did you mean clicks"),
        (MEDIUM, "", "5x5-2.medium is missing"),
        (MEDIUM, "medium = 3", "5x5-2.medium: expected named fields"),
        ("bend = 0.8", "bend = nan", "5x5-2.easy: bend must be -1 to 1, not nan"),
        ("\n[5x5-2.pins]", "\n[5x5-2.pins]\n31 = '1'", "pins.31 .* numbered 1 to 30"),
        ("\n[5x5-2.pins]", "\n[5x5-2.pins]\n4 = '11/11'", "5x5-2.pins.4: the board is 2×2"),
        ("\n[5x5-2.pins]", "\n[5x5-2.pins]\n4 = 1100", "5x5-2.pins.4: expected text, got a whole"),
    ],
)
def test_a_bad_source_is_refused_with_its_line_or_key(tmp_path, old, new, message):
    (tmp_path / "curves.toml").write_text(TEXT.replace(old, new, 1), "utf-8")
    with pytest.raises(InputError, match=f"curves.toml: .*{message}"):
        read_curves(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_source_saved_on_windows_in_capitals_reads_alike(tmp_path, encoding):
    pasted = TEXT.upper().replace("= ", "=\N{NO-BREAK SPACE}")
    (tmp_path / "curves.toml").write_text(pasted, encoding, newline="\r\n")
    assert read_curves(tmp_path) == CURVES


def test_an_edit_touches_only_its_own_lines():
    text = TEXT.replace(MEDIUM, f"{MEDIUM}  # the wall")
    new = pinned(CURVES.with_tier(FIVE, "medium", clicks=(5, 7)), 4, BOARD)
    edited = edited_text(text, new)
    assert parse_curves(edited) == new
    assert [line for line in edited.splitlines() if line not in text.splitlines()] == [
        f"{MEDIUM.replace('[5, 8]', '[5, 7]')}  # the wall",
        f'4 = "{BOARD}"',
    ]
    assert edited_text(edited, CURVES) == text


def test_several_new_pins_each_go_under_their_signpost():
    text = TEXT.replace("\n[5x5-2.pins]\n", "\n[5x5-2.pins]\n# 1 to 10\n# 11 to 20\n# 21 to 30\n")
    new = CURVES
    for number in range(2, 30, 3):
        new = pinned(new, number, BOARD)
    lines = edited_text(text, new).partition("# 1 to 10\n")[2].splitlines()[:12]
    assert " ".join(line.split()[0] for line in lines) == "2 5 8 # 11 14 17 20 # 23 26 29"


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.upper(),
        TEXT.replace("[5x5-2.pins]", "").replace("[stars]\nthree = 90\ntwo = 70", ""),
        TEXT.replace("[5x5-2.pins]", f"pins.04 = '{BOARD}'"),
        TEXT.replace("[5x5-2.pins]", f"pins = {{ 4 = '{BOARD}' }}"),
        TEXT.replace(MEDIUM, "") + "[5x5-2.medium]\nclicks = [5, 8] # why\neffort = [20, 30]\n",
    ],
    ids=["plain", "capitals", "bare", "dotted", "inline", "scattered"],
)
def test_any_way_of_writing_the_source_can_be_edited(text):
    old = parse_curves(text)
    new = pinned(old.with_tier(FIVE, "medium", seed=7, bend=0.5), 5, BOARD)
    new = replace(pinned(new, 4, None), stars=Thresholds(95, 70))
    assert parse_curves(edited_text(text, new)) == new
