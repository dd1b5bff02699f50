"""Folders that an earlier generator built keep their boards until they are retuned."""

import shutil
import warnings
from dataclasses import replace
from pathlib import Path

import pytest

from lightsout.design import Tuning, Weights, read_classic, read_packs, write_weights
from lightsout.design.building.checks import check_levels
from lightsout.design.building.saving import build_folder
from lightsout.errors import InputWarning
from lightsout.formats.pack_file import pack_text, parse_pack
from lightsout.packs import Variant

FIXTURES = Path(__file__).with_name("fixtures")
FIVE = Variant(5, 2)


@pytest.fixture
def levels(tmp_path):
    shutil.unpack_archive(FIXTURES / "workspace.zip", tmp_path)
    return tmp_path / "levels"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def changed(before, folder):
    pairs = (zip(before[v].levels, s.levels, strict=True) for v, s in read_classic(folder).items())
    return {old.id for both in pairs for old, new in both if old != new}


def rebuild(folder):
    """The levels that a build changes."""
    before = read_classic(folder) if (folder / "classic").exists() else None
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        build_folder(folder)
    return before and changed(before, folder)


def is_one_tier(ids, first):
    return len(ids) >= 3 and ids <= {FIVE.level_id(n) for n in range(first, first + 10)}


def test_it_passes_the_check_with_any_weights(levels):
    write_weights(Weights(gain=0.4), levels)
    assert not check_levels(levels) and not rebuild(levels)


def test_the_tuner_changes_only_the_tier_that_it_retunes(levels):
    before, tuning = read_classic(levels), Tuning(levels)
    assert not tuning.changes(tuning.after(FIVE))
    tuning.change(tuning.draft.with_tier(FIVE, "medium", effort=(18, 30)))
    tuning.save()
    assert is_one_tier(changed(before, levels), 11) and not check_levels(levels)
    tuning.undo()
    tuning.save()
    assert not changed(before, levels)


@pytest.mark.parametrize(
    ("old", "new", "first"),
    [("[36, 45]", "[30, 40]", 21), ("seed = 7", "seed = 8", 11), ("[5, 8]", "[5, 7]", 11)],
)
def test_an_edit_of_the_source_is_noticed(levels, old, new, first):
    before = read_classic(levels)
    edit(levels / "curves.toml", old, new)
    assert check_levels(levels)
    rebuild(levels)
    assert is_one_tier(changed(before, levels), first) and not check_levels(levels)


def test_after_one_build_any_edit_is_noticed_and_lost_files_come_back(levels):
    before = read_classic(levels)
    rebuild(levels)
    shutil.rmtree(levels / "classic")
    edit(levels / "curves.toml", "[22, 35]", "[18, 30]")
    rebuild(levels)
    assert is_one_tier(changed(before, levels), 11)


def test_neighbours_that_a_pin_had_moved_stay(levels):
    moved = parse_pack((FIXTURES / "moved_by_a_pin.json").read_text())
    assert [level.optimal for level in moved.levels[11:13]] == [8, 7]
    shutil.copy(FIXTURES / "moved_by_a_pin.json", levels / "classic/5x5-2.json")
    source = levels / "curves.toml"
    edit(source, "seed = 7", "seed = 1")
    pin = str(Tuning(levels).pins(FIVE)[3])
    edit(source, f'3 = "{pin}"', f'12 = "{moved.levels[11].board}"')
    assert not check_levels(levels) and not rebuild(levels)


def test_a_pack_keeps_its_boards_through_an_edit_of_one_level(levels):
    shutil.copytree(Path(__file__).with_name("earlier_pack"), levels / "packs")
    before = read_packs(levels)["four-states"].levels
    assert not check_levels(levels)
    tuning = Tuning(levels)
    tuning.mark_breather("four-states", 18)
    tuning.save()
    after = read_packs(levels)["four-states"].levels
    assert [old.number for old, new in zip(before, after, strict=True) if old != new] == [18]
    assert not check_levels(levels)
    tuning.retune("four-states", seed=2)
    assert len(tuning.changes(tuning.after("four-states"))) > 12


def test_a_pack_that_we_never_shipped_keeps_the_boards_that_its_seed_offers(levels):
    shutil.copytree(Path(__file__).with_name("earlier_pack"), levels / "packs")
    pack = read_packs(levels)["four-states"]
    shorter = replace(pack, levels=pack.levels[:-1])
    (levels / "packs/four-states.json").write_text(pack_text(shorter))
    assert Tuning(levels).after("four-states").levels[:-1] == shorter.levels


@pytest.fixture
def unmarked(tmp_path):
    """Levels that commit 1920353 tuned and built, whose files have no marks."""
    shutil.unpack_archive(FIXTURES / "levels-1920353.zip", tmp_path)
    return tmp_path


def all_boards(folder):
    packs = [*read_classic(folder).values(), *read_packs(folder).values()]
    return [(level.id, level.board) for pack in packs for level in pack.levels]


def test_unmarked_levels_pass_the_check_and_keep_their_boards_when_calibrated(unmarked):
    before, tuning = all_boards(unmarked), Tuning(unmarked)
    assert not check_levels(unmarked) and not tuning.preview()
    tuning.set_weights(Weights(gain=0.4))
    tuning.save()
    assert all_boards(unmarked) == before and not any(build_folder(unmarked).values())
    assert not list(unmarked.rglob("*.old"))


def test_a_source_of_format_2_keeps_its_order_and_its_retired_id(unmarked):
    levels, tuning = list(read_packs(unmarked)["own"].levels), Tuning(unmarked)
    tuning.swap("own", 1, 2)
    tuning.save()
    levels[:2] = levels[1], levels[0]
    after = read_packs(unmarked)["own"].levels
    assert [(v.id, v.board) for v in after] == [(v.id, v.board) for v in levels]
    assert "8 = { deleted = true }" in (unmarked / "packs/own.toml").read_text()


def test_an_unmarked_file_that_its_source_does_not_build_is_kept_as_a_copy(unmarked):
    edit(unmarked / "packs/own.json", '"optimal": 1', '"optimal": 2')
    text, tuning = (unmarked / "packs/own.json").read_text(), Tuning(unmarked)
    tuning.rebuild("own", afresh=False, force=False)
    with pytest.warns(InputWarning, match=r"own\.json is not what its source built"):
        tuning.save()
    assert (unmarked / "packs/own.json.old").read_text() == text
