"""The tuner without a browser: its controls are set, and its clicks arrive as messages."""

import re
import shutil
from dataclasses import replace

import pytest

from lightsout import InputError
from lightsout.design import write_weights
from lightsout.design.building.checks import faults
from lightsout.design.building.curves_file import read_curves
from lightsout.design.building.generator import build_set
from lightsout.design.building.tuning import Tuning
from lightsout.design.widgets import Tuner
from lightsout.design.widgets.old_tool import Panel
from lightsout.formats.level_file import read_classic
from lightsout.packs import VARIANTS, Variant
from lightsout.scoring import Thresholds
from tests.design.old_driver import buttons, click, click_stock, on_show, text
from tests.design.sample_levels import CURVES, STRANGER, sample_folder
from tests.ui.fake_page import FakePage

FIVE = Variant(5, 2)


@pytest.fixture
def folder(tmp_path):
    return sample_folder(tmp_path)


@pytest.fixture
def tuner(folder):
    return Tuner(5, 2, 14, folder)


def test_looking_at_every_set_and_tab_changes_nothing(tuner):
    for variant in VARIANTS:
        tuner.chooser.value = variant.name
        curve = tuner.tuning.saved.sets[variant].tiers["hard"]
        assert tuner.controls["hard"]["clicks"].value == curve.clicks
        for tab in ("Before and after", "Stars", "Play", "Level 14"):
            click(tuner, tab)
        assert "Click a level" in text(tuner)
    assert tuner.tuning.is_saved and not tuner.tuning.can_undo


def test_too_few_boards_are_reported_at_once_and_from_any_set(tuner):
    tuner.chooser.value = "4x4-2"
    tuner.controls["easy"]["clicks"].value = (1, 1)
    assert "Too few distinct boards" in text(tuner)
    tuner.chooser.value = "6x6-2"
    assert "In 4×4, 2 states: too few" in text(tuner)
    assert "Save and rebuild" in [button.text for button in buttons(tuner, "[aria-disabled]")]
    click(tuner, "Undo")
    assert "too few" not in text(tuner).lower()


def test_an_effort_out_of_reach_is_pointed_out(tuner):
    tuner.controls["hard"]["effort"].value = (5, 10)
    assert re.search(
        "No board easy enough for the curve was found for levels [^:]*[ –]30:", text(tuner)
    )


def test_a_curve_takes_up_another_measure_from_where_its_levels_stand(tuner, folder):
    controls = tuner.controls["medium"]
    controls["aim"].value = "win_rate"
    first, last = tuner.tuning.draft.sets[FIVE].tiers["medium"].win_rate
    assert first > last and controls["win_rate"].value == (last, first)
    assert [controls[name].layout.display for name in ("win_rate", "effort")] == [None, "none"]
    controls["surprisal"].value = (3, 7.5)
    assert controls["aim"].value == "surprisal" and "in bits" in text(tuner)
    click(tuner, "Save and rebuild")
    source = (folder / "curves.toml").read_text()
    line = source.partition("[5x5-2]")[2].splitlines()[2]
    assert "surprisal = [3.0, 7.5]" in line and "effort" not in line and "format = 2" in source
    assert read_curves(folder).sets[FIVE] == tuner.tuning.draft.sets[FIVE]


def test_a_cliff_is_named_and_marked_until_it_is_gone():
    tuner = Tuner(5, 2, 14)
    assert "liff" not in text(tuner)
    tuner.controls["medium"]["clicks"].value = (5, 6)
    tuner.controls["medium"]["win_rate"].value = (35, 50)
    assert "A cliff at level 21: won by sight falls from" in text(tuner) and "Cliff" in text(tuner)
    click(tuner, "Undo")
    click(tuner, "Undo")
    assert "liff" not in text(tuner)


def test_the_folders_weights_reach_the_draft_and_the_build(folder):
    before = read_classic(folder)[FIVE]
    write_weights(STRANGER, folder)
    drafted = Tuning(folder).after(FIVE)
    assert drafted != before and drafted == build_set(replace(CURVES, weights=STRANGER), FIVE)


def test_one_drag_is_one_undo(tuner):
    click_stock(tuner, "Shuffle")
    for bend in (0.1, 0.2, 0.1 + 0.2):
        tuner.controls["medium"]["bend"].value = bend
    assert tuner.tuning.draft.sets[FIVE].tiers["medium"].bend == 0.3
    click(tuner, "Undo")
    assert (tuner.controls["medium"]["bend"].value, tuner.controls["easy"]["seed"].value) == (
        -0.2,
        2,
    )


def test_an_old_board_can_be_kept_after_the_fact(tuner, folder):
    before = read_classic(folder)[FIVE].levels
    click_stock(tuner, "Shuffle", 1)
    click(tuner, "Before and after")
    click(tuner, "Keep old level 16")
    click(tuner, "Save and rebuild")
    after = read_classic(folder)[FIVE].levels
    assert after[15] == before[15] and after[16] != before[16]
    assert "Level 17 Keep old" in text(tuner) and "Level 16 Keep old" not in text(tuner)


def test_a_moved_board_is_named_and_can_come_home(tuner):
    old = tuner.tuning.before[FIVE].levels[13].board
    for name, value in {"clicks": (5, 7), "effort": (18, 32), "bend": 0.3, "symmetric": 8}.items():
        tuner.controls["medium"][name].value = value
    click(tuner, "Before and after")
    assert old in [level.board for level in tuner.tuning.after(FIVE).levels[14:]]
    assert "was level 14" in text(tuner)
    click(tuner, "Keep old level 14")
    boards = [level.board for level in tuner.tuning.after(FIVE).levels]
    assert (boards.index(old), boards.count(old)) == (13, 1)
    click(tuner, "Keep old level 20")
    assert "has par 8, and level 20 needs 5–7" in text(tuner).partition("Level 20 Keep old")[2]


def test_star_thresholds_push_each_other_and_reach_every_set(tuner, folder):
    tuner.star_controls["three"].value = 60
    assert tuner.star_controls["two"].value == 60
    click(tuner, "Save and rebuild")
    assert {found.thresholds for found in read_classic(folder).values()} == {Thresholds(60, 60)}


def test_saving_keeps_what_was_saved_elsewhere_meanwhile(tuner, folder):
    tuner.controls["medium"]["clicks"].value = (5, 7)
    other = Tuning(folder)
    other.pin(3, other.before[FIVE].levels[2].board)
    other.save()
    click(tuner, "Save and rebuild")
    curves = read_curves(folder)
    assert (list(curves.sets[FIVE].pins), curves.sets[FIVE].tiers["medium"].clicks) == ([3], (5, 7))
    assert not list(faults(read_classic(folder)[FIVE], curves))


def test_reloading_loses_no_work(tuner, folder):
    click(tuner, "Pin level 12")
    tuner.controls["medium"]["symmetric"].value = 9
    source = folder / "curves.toml"
    source.write_text(source.read_text().replace("clicks = [8, 12]", "clicks = [8, 11]"))
    click(tuner, "Reload")
    assert tuner.tuning.is_saved and tuner.controls["hard"]["clicks"].value == (8, 11)
    click(tuner, "Undo")
    draft = tuner.tuning.draft.sets[FIVE]
    assert (list(draft.pins), draft.tiers["medium"].symmetric) == ([12], 9)
    assert draft.tiers["hard"].clicks == (8, 11)


def test_a_source_broken_meanwhile_is_not_overwritten(tuner, folder):
    click_stock(tuner, "Shuffle")
    (folder / "curves.toml").write_text("format = <b>")
    click(tuner, "Save and rebuild")
    assert "not valid TOML" in text(tuner) and not tuner.tuning.is_saved
    assert (folder / "curves.toml").read_text() == "format = <b>"


def test_it_opens_without_built_levels_and_can_build_them(folder):
    built = read_classic(folder)
    shutil.rmtree(folder / "classic")
    click(Tuner(folder=folder), "Save and rebuild")
    assert read_classic(folder) == built


def test_it_opens_on_a_source_that_asks_too_much(folder):
    source = folder / "curves.toml"
    source.write_text(source.read_text().replace("clicks = [8, 12]", "clicks = [8, 40]"))
    tuner = Tuner(folder=folder)
    assert "Too few distinct boards" in text(tuner)
    assert tuner.controls["hard"]["clicks"].value == (8, 40)


def test_bad_arguments(folder):
    with pytest.raises(InputError, match="'7x7-2' is not one of 4x4-2"):
        Tuner(7, folder=folder)
    with pytest.raises(InputError, match="numbered 1 to 30"):
        Tuner(level=31, folder=folder)


def test_a_column_of_the_chart_selects_its_level(tuner):
    page = next(p for p in map(FakePage, on_show(tuner, Panel)) if p.soup.select(".lo-wb-column"))
    page.send(type="act", key=page.soup.select(".lo-wb-column")[4]["data-action"])
    assert "Level 5. Simulated players" in text(tuner)
    page.send(type="act", key="Tuner._select:31")
    assert "Level 5. Simulated players" in text(tuner)


def test_copy_link_gives_the_chosen_levels_board(tuner):
    (copy,) = buttons(tuner, "[data-action=copy-link]")
    board = tuner.tuning.after(FIVE).levels[13].board
    assert copy["data-copy"] == f"http://127.0.0.1:8866/?board={board}"
