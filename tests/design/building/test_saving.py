"""What a save and a build change, and what they leave alone."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from lightsout import Board, InputError, Rules, Variant
from lightsout.design import Tuning, new_pack, read_classic, read_packs, read_weights
from lightsout.design.building import generator
from lightsout.design.building import tuning as new_packs
from lightsout.design.building.checks import check_levels
from lightsout.design.building.draft import Conflicted
from lightsout.design.building.saving import build_folder
from lightsout.errors import InputWarning
from lightsout.formats.pack_file import pack_ids
from lightsout.paths import project_folder
from tests.design.sample_levels import STRANGER, by_hand

FIVE, PACK = Variant(5, 2), "wrap-around"
PAR_3 = Board.parse("000/000/000").after(0, 4, 5)


def shipped(parent, *unwanted):
    ignore = shutil.ignore_patterns("races", "campaign", ".lock", *unwanted)
    return shutil.copytree(project_folder("levels"), parent / "levels", ignore=ignore)


@pytest.fixture
def folder(tmp_path):
    """The shipped classic sets, and two of the packs."""
    return shipped(tmp_path, *(f"{name}.*" for name in pack_ids() if name not in (PACK, "shapes")))


def boards(folder):
    packs = [*read_classic(folder).values(), *read_packs(folder).values()]
    return {level.id: level.board for pack in packs for level in pack.levels}


def changed(before, folder):
    after = boards(folder)
    return {name for name in before | after if before.get(name) != after.get(name)}


def listed(packs):
    return {(change.after or change.before).id for pack in packs for change in pack.changes}


def test_the_shipped_levels_are_built_and_a_save_chooses_no_board_for_them(tmp_path, monkeypatch):
    folder = shipped(tmp_path)
    monkeypatch.delattr(generator, "_Supply")
    assert not any(build_folder(folder).values())
    tuning = Tuning(folder)
    tuning.swap(PACK, 5, 6)
    assert {path.name for path in tuning.save()} == {f"{PACK}.toml", f"{PACK}.json"}


def test_saving_one_pack_leaves_a_wired_one_alone(folder):
    new_pack("wired", Rules(3, 1, wiring=((0, 1), (1, 2), (2,))), 3, folder=folder)
    tuning = Tuning(folder)
    tuning.set_text(PACK, title="Round")
    assert {path.stem for path in tuning.save()} == {PACK}


def test_the_preview_lists_every_board_that_the_save_changes(folder):
    before, tuning = boards(folder), Tuning(folder)
    tuning.retune(FIVE, "medium", seed=5)
    tuning.insert(PACK, 8)
    tuning.delete(PACK, 2)
    tuning.delete_pack("shapes")
    tuning.new_pack("small", Rules(3, 3), 2)
    seen = tuning.preview()
    by_hand(folder / "curves.toml", "[4x4-3]\n", "[4x4-3]\nbreathers = [25]\n")
    with pytest.raises(InputError, match="nothing was saved"):
        tuning.save(seen)
    assert not changed(before, folder)
    tuning.save(seen := tuning.preview())
    assert listed(seen) == changed(before, folder) >= {"4x4_3state_25", "shapes_20", "small_02"}
    assert not list(folder.glob("packs/shapes.*")) and not check_levels(folder)
    while tuning.can_undo:
        tuning.undo()
    tuning.save()
    assert changed(before, folder) == {"4x4_3state_25"}
    assert "# hourglass" in (folder / "packs/shapes.toml").read_text()


def test_calibrating_replaces_no_board_until_the_designer_asks(folder):
    before, tuning = boards(folder), Tuning(folder)
    tuning.set_weights(STRANGER, "a test")
    assert not tuning.preview() and tuning.save() == [folder / "players.toml"]
    assert read_weights(folder) == STRANGER
    assert not any(build_folder(folder).values()) and not check_levels(folder)
    tuning.mark_breather(FIVE, 25)
    tuning.save()
    assert changed(before, folder) == {"5x5_2state_25"}

    before, offer = boards(folder), tuning.rebuild_offer(FIVE)
    tuning.rebuild(FIVE)
    assert listed(tuning.preview()) == listed(offer) and not tuning.is_saved
    tuning.save()
    assert listed(offer) == changed(before, folder) and len(listed(offer)) > 5
    assert not any(build_folder(folder).values())
    tuning.undo()
    assert listed(tuning.preview()) == listed(offer)
    tuning.save()
    assert not changed(before, folder) and not any(build_folder(folder).values())


def test_a_kept_board_goes_with_its_line(folder):
    before, text = boards(folder), (folder / "curves.toml").read_text()
    lines = [line for line in text.splitlines() if not line.startswith("5x5_2state_0")]
    (folder / "curves.toml").write_text("\n".join(lines))
    build_folder(folder)
    assert {FIVE.level_id(n) for n in range(1, 10)} >= changed(before, folder) != set()


def test_hand_edits_and_another_tools_pin_outlast_a_save(folder):
    tuner, editor = Tuning(folder), Tuning(folder)
    tuner.retune(FIVE, "medium", clicks=(5, 9))
    tuner.mark_breather(FIVE, 14)
    editor.pin(22, board := editor.before[FIVE].levels[21].board)
    editor.save()
    by_hand(folder / "curves.toml", "[5x5-2]\n", "[5x5-2]\nbreathers = [25]\n")
    by_hand(folder / "curves.toml", "clicks = [5, 8]", "clicks = [6, 8]")
    tuner.save()
    source = Tuning(folder).source(FIVE)
    assert (source.breathers, source.pins) == ({14, 25}, {22: board})
    assert source.stretches[1].curve.clicks == (6, 9) and not check_levels(folder)


@pytest.mark.parametrize("their_aim", [{"effort": (12, 30)}, {"surprisal": (2, 7)}])
@pytest.mark.parametrize("side", ["mine", "theirs"])
def test_two_aims_for_one_tier_conflict_in_that_tier_alone(folder, their_aim, side):
    mine, theirs = Tuning(folder), Tuning(folder)
    aims = {"mine": {"win_rate": (45, 15)}, "theirs": their_aim}
    for tuning, aim, rest in zip((mine, theirs), aims.values(), (4, 25), strict=True):
        tuning.retune(FIVE, "medium", **aim)
        tuning.mark_breather(FIVE, rest)
    theirs.save()
    mine.reload()
    (conflict,) = mine.conflicts
    assert conflict.label == "curves.toml: 5x5-2.medium"
    mine.choose(conflict, side)
    mine.save()
    source = Tuning(folder).source(FIVE)
    curve = source.stretches[1].curve
    assert ({curve.aim: curve.span}, source.breathers) == (aims[side], {4, 25})


def test_a_reading_that_fails_half_way_loses_no_edit(folder):
    tuning = Tuning(folder)
    tuning.swap("shapes", 3, 4)
    by_hand(folder / f"packs/{PACK}.toml", "Round the Edges", "Mine")
    (folder / "kept.toml").write_text("a slip")
    for _ in range(2):
        with pytest.raises(InputError, match=r"kept\.toml"):
            tuning.save()
    (folder / "kept.toml").unlink()
    tuning.save()
    assert read_packs(folder)[PACK].title == "Mine"


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (lambda s: s["levels"][4].update(board=s["levels"][5]["board"]), "level 5"),
        (lambda s: s["levels"].insert(4, s["levels"].pop(5)), "level 5, level 6, level 7"),
        (lambda s: s["levels"].pop(), "level 19"),
        (lambda s: s["levels"].pop(0), "level 1"),
        (lambda s: s.update(title="Mine"), "its first line"),
        (lambda s: s["levels"][3].pop("optimal"), "missing required field"),
    ],
)
def test_a_built_file_that_was_changed_by_hand_is_overwritten_only_by_force(folder, change, place):
    path = folder / f"packs/{PACK}.json"
    intact, stored = read_packs(folder)[PACK], json.loads(path.read_text())
    change(stored)
    path.write_text(text := json.dumps(stored, indent=1))
    with pytest.raises(InputError, match=f"{PACK}.json: .*{place}.*--force"):
        build_folder(folder)
    tuning = Tuning(folder)
    tuning.swap("shapes", 3, 4)
    with pytest.warns(InputWarning, match=place):
        tuning.save()
    tuning.swap(PACK, 10, 11)
    tuning.rebuild(PACK)
    with pytest.raises(InputError, match=place):
        tuning.save()
    assert path.read_text() == text
    build_folder(folder, force=True)
    assert read_packs(folder)[PACK] == intact


def test_a_change_by_hand_stands_once_the_source_has_it_too(folder):
    for suffix in ("json", "toml"):
        by_hand(folder / f"packs/{PACK}.{suffix}", "Round the Edges", "Mine")
    build_folder(folder)
    assert read_packs(folder)[PACK].title == "Mine"


def test_new_rules_never_make_another_puzzle_of_a_pin(tmp_path):
    new_pack("p", Rules(3, 3), 4, folder=tmp_path)
    pinner, ruler = Tuning(tmp_path), Tuning(tmp_path)
    pinner.pin(3, PAR_3, "p")
    pinner.save()
    ruler.set_rules("p", Rules(3, 3, 3))
    with pytest.raises(Conflicted):
        ruler.save()
    with pytest.raises(InputError, match="level 3 would be another puzzle"):
        pinner.set_rules("p", Rules(3, 3, 3))

    by_hand(tmp_path / "packs/p.toml", "states = 2", "states = 3")
    with pytest.raises(InputError, match=r"p\.toml: level 3: .* with par 3, and would now have"):
        build_folder(tmp_path)
    assert check_levels(tmp_path)
    by_hand(tmp_path / "packs/p.toml", "states = 3", "states = 2")

    pinner.set_rules("p", rules := Rules(4, 3, 3, wrap=True), unpin=True)
    pinner.save()
    assert {level.board.rules for level in read_packs(tmp_path)["p"].levels} == {rules}


def test_of_two_new_packs_with_one_id_one_is_refused(tmp_path, monkeypatch):
    both_built, build = Barrier(2), new_packs.build_pack
    monkeypatch.setattr(new_packs, "build_pack", lambda *a: (build(*a), both_built.wait())[0])
    with ThreadPoolExecutor(2) as pool:
        tries = [pool.submit(new_pack, "p", boards=[PAR_3], title=t, folder=tmp_path) for t in "AB"]
    (winner,) = (each.result() for each in tries if not each.exception())
    assert any("exists already" in str(each.exception()) for each in tries)
    assert read_packs(tmp_path) == {"p": winner} and winner.levels[0].board == PAR_3

    first, second = Tuning(tmp_path), Tuning(tmp_path)
    first.new_pack("q", boards=[PAR_3], title="A")
    second.new_pack("q", boards=[PAR_3], title="B")
    first.save()
    with pytest.raises(Conflicted, match=r"packs/q\.toml"):
        second.save()


@pytest.mark.parametrize(
    ("pack_id", "given", "message"),
    [
        ("campaign", [PAR_3], "logs give the id campaign"),
        ("p", [PAR_3, "010/111/010"], "board 2 is not a Board"),
        ("p", [PAR_3, Board.parse("00/00")], "board 2: the board is already solved"),
        ("p", [], "1 to 2,000 levels, not 0"),
    ],
)
def test_a_new_pack_is_refused_with_the_cause(tmp_path, pack_id, given, message):
    with pytest.raises(InputError, match=message):
        new_pack(pack_id, boards=given, folder=tmp_path)


@pytest.mark.parametrize("pack_id", ["curves", "players", "kept"])
def test_a_pack_may_have_the_name_of_another_source(tmp_path, pack_id):
    new_pack(pack_id, boards=[PAR_3], folder=tmp_path)
    tuning = Tuning(tmp_path)
    tuning.set_text(pack_id, title="Mine")
    tuning.save()
    assert read_packs(tmp_path)[pack_id].title == "Mine"


def pin(name, number):
    def edit(tuning):
        tuning.pin(number, tuning.after(name).levels[number - 1].board, name)

    return edit


def merged(folder, *edits):
    """Make each edit on a branch of its own, and merge them all; the boards on each branch."""

    def git(*words):
        who = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
        subprocess.run(["git", *who, *words], cwd=folder, check=True, capture_output=True)

    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "start")
    branches = []
    for number, edit in enumerate(edits):
        git("switch", "-c", f"b{number}", "main")
        edit(tuning := Tuning(folder))
        tuning.save()
        git("commit", "-am", "edit")
        branches.append(boards(folder))
    for number in range(len(edits)):
        git("merge", "--no-edit", f"b{number}")
    return branches


def test_branches_that_change_different_levels_merge_and_need_no_build(folder):
    before = boards(folder)
    branches = merged(
        folder,
        pin(PACK, 4),
        lambda tuning: tuning.insert(PACK, 7),
        lambda tuning: tuning.delete(PACK, 10),
        lambda tuning: tuning.insert(PACK, 14),
        lambda tuning: tuning.swap(PACK, 17, 18),
        lambda tuning: tuning.retune(FIVE, "easy", seed=2),
        lambda tuning: tuning.retune(FIVE, "medium", seed=2),
        pin(FIVE, 23),
        pin(FIVE, 28),
    )
    edits = {n: v for branch in branches for n, v in branch.items() if v != before.get(n)}
    del before[f"{PACK}_10"]
    assert boards(folder) == before | edits and len(read_packs(folder)[PACK].levels) == 21
    assert Tuning(folder).pins(FIVE).keys() == {23, 28}
    assert not check_levels(folder) and not any(build_folder(folder).values())


def test_a_retuned_curve_merges_with_a_pin_and_a_build_keeps_both_branches_boards(folder):
    retuned, pinned = merged(folder, lambda tuning: tuning.retune(PACK, seed=2), pin(PACK, 9))
    with pytest.raises(InputError, match="lightsout levels build"):
        read_packs(folder)
    build_folder(folder)
    assert boards(folder) == retuned | {f"{PACK}_09": pinned[f"{PACK}_09"]}
    assert not check_levels(folder)
