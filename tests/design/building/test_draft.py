"""The one draft, on the shipped economy and campaign, which it knows only as TOML and JSON."""

import json
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from filelock import FileLock

from lightsout import InputError
from lightsout.design.building.draft import Conflicted, Draft, json_kind, toml_kind
from lightsout.design.building.merging import Merge
from lightsout.formats.campaign_file import parse_economy
from lightsout.paths import levels_folder

ECONOMY, PACK = "economy.toml", "campaign/pack-1.json"
KINDS = {
    ECONOMY: toml_kind(10**5, parse_economy),
    "campaign/pack-*.json": json_kind(10**5, json.loads, json.dumps),
}


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(levels_folder() / "campaign", tmp_path / "campaign")
    shutil.copy(levels_folder() / ECONOMY, tmp_path)
    return tmp_path


def put(draft, name, *keys):
    *tables, key, value = keys
    within = document = deepcopy(draft.documents[name])
    for table in tables:
        within = within[table]
    within[key] = value
    draft.edit({name: document})


def by_hand(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def economy(folder):
    return tomllib.loads((folder / ECONOMY).read_text())


def test_a_save_changes_only_the_edited_lines_and_keeps_a_hand_edit(folder):
    draft = Draft(folder, KINDS)
    put(draft, ECONOMY, "perfect_coins", 60)
    put(draft, ECONOMY, "packs", "2", "reward", "coins", 800)
    put(draft, ECONOMY, "star_coins", 1, 70)
    put(draft, ECONOMY, "packs", "2", "unlock", 1, "value", 26)
    by_hand(folder / ECONOMY, "value = 300 },", "value = 350 },  # dearer")
    by_hand(folder / ECONOMY, "star_coins = [0, 50, 100]", "star_coins = [0, 50, 120]  # more")
    wanted = (folder / ECONOMY).read_text().replace("[0, 50, 120]", "[0, 70, 120]")
    wanted = wanted.replace("coins = 50  #", "coins = 60  #").replace("= 750", "= 800")
    wanted = wanted.replace("value = 25 }", "value = 26 }")
    assert [edit.label for edit in draft.edits][-1] == "economy.toml: packs.2.reward.coins"
    assert draft.save() == [folder / ECONOMY]
    assert (folder / ECONOMY).read_text() == wanted
    assert draft.is_saved and draft.save() == []


@pytest.mark.parametrize(("side", "price"), [("mine", 150), ("theirs", 200)])
def test_a_conflict_stays_until_the_designer_chooses(folder, side, price):
    draft = Draft(folder, KINDS)
    put(draft, ECONOMY, "hint_price", 150)
    by_hand(folder / ECONOMY, "hint_price = 100", "hint_price = 200")
    for skip_price in (501, 502):
        put(draft, ECONOMY, "skip_price", skip_price)
        with pytest.raises(Conflicted, match=r"economy\.toml: hint_price"):
            draft.save()
        draft.reload()
    assert draft.conflicts == (((ECONOMY, "hint_price"), 100, 150, 200),)
    assert economy(folder)["skip_price"] == 500
    draft.choose(draft.conflicts[0], side)
    draft.save()
    assert (economy(folder)["hint_price"], economy(folder)["skip_price"]) == (price, 502)


def test_a_choice_does_not_cover_a_later_edit(folder):
    draft = Draft(folder, KINDS)
    put(draft, ECONOMY, "hint_price", 150)
    by_hand(folder / ECONOMY, "hint_price = 100", "hint_price = 200")
    draft.reload()
    draft.choose(draft.conflicts[0], "mine")
    by_hand(folder / ECONOMY, "hint_price = 200", "hint_price = 300")
    with pytest.raises(Conflicted):
        draft.save()


def test_edits_that_are_faulty_only_together_are_a_conflict(folder):
    def check(text):
        if (prices := tomllib.loads(text))["hint_price"] > prices["skip_price"]:
            raise InputError("a hint must be the cheaper")

    draft = Draft(folder, {ECONOMY: toml_kind(10**5, check)})
    put(draft, ECONOMY, "hint_price", 400)
    by_hand(folder / ECONOMY, "skip_price = 500", "skip_price = 300")
    draft.reload()
    assert [conflict.label for conflict in draft.conflicts] == [ECONOMY]
    put(draft, ECONOMY, "hint_price", 250)
    draft.save()
    assert (economy(folder)["hint_price"], economy(folder)["skip_price"]) == (250, 300)


def test_reloading_keeps_the_draft_and_undo_takes_back_nobody_elses_level(folder):
    mine, theirs = Draft(folder, KINDS), Draft(folder, KINDS)
    put(mine, PACK, "levels", 2, "title", "Mine")
    put(theirs, PACK, "levels", [{"id": 99, "odd": True}, *theirs.documents[PACK]["levels"]])
    theirs.save()
    mine.reload()
    mine.reload()
    mine.save()
    assert json.loads((folder / PACK).read_text())["levels"][3]["title"] == "Mine"
    mine.undo()
    mine.save()
    assert json.loads((folder / PACK).read_text()) == theirs.documents[PACK]


def test_a_gesture_is_one_step_and_an_edit_that_changes_nothing_is_none(folder):
    draft = Draft(folder, KINDS)
    put(draft, ECONOMY, "hint_price", 100)
    assert not draft.can_undo
    for price in (110, 120):
        with draft.gesture("slider"):
            put(draft, ECONOMY, "hint_price", price)
    with draft.gesture():
        put(draft, ECONOMY, "skip_price", 1)
        put(draft, PACK, "title", "Other")
    draft.discard()
    draft.undo()
    assert len(draft.edits) == 3
    draft.undo()
    assert draft.edits == [((ECONOMY, "hint_price"), 100, 120)]
    draft.undo()
    assert draft.is_saved and not draft.can_undo


def test_a_faulty_document_is_refused_and_stays_in_the_draft(folder):
    draft = Draft(folder, KINDS)
    put(draft, ECONOMY, "hint_price", "lots")
    with pytest.raises(InputError, match=r"economy\.toml: hint_price: expected a whole number"):
        draft.save()
    assert economy(folder)["hint_price"] == 100 and not draft.is_saved


def test_a_save_that_would_outgrow_the_limit_or_wait_too_long_is_refused(folder, monkeypatch):
    draft = Draft(folder, KINDS)
    put(draft, PACK, "title", "x" * 10**5)
    with pytest.raises(InputError, match="larger than its limit of 100,000 bytes"):
        draft.save()
    monkeypatch.setattr("lightsout.design.building.draft._LOCK_SECONDS", 0)
    with FileLock(folder / ".lock"), pytest.raises(InputError, match="another save is still at"):
        draft.save()


def test_saves_at_once_and_an_edit_during_a_save_all_stand(folder):
    class Slow(Draft):
        def _outputs(self):
            if "xp_curve = 5" in (folder / ECONOMY).read_text():
                by_hand(folder / ECONOMY, "xp_curve = 5", "xp_curve = 6")
            return super()._outputs()

    drafts = {str(number): Slow(folder, KINDS) for number in range(1, 6)}
    for number, draft in drafts.items():
        put(draft, ECONOMY, "packs", number, "xp", 7)
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(Draft.save, drafts.values()))
    assert [pack["xp"] for pack in economy(folder)["packs"].values()] == [7] * 5
    assert economy(folder)["xp_curve"] == 6


def test_the_next_save_clears_what_a_killed_one_left(folder):
    killed = (
        "import os, pathlib, sys; from lightsout.formats.files import write_atomically;"
        "os.fsync = lambda _: os._exit(9); write_atomically({pathlib.Path(sys.argv[1]): '{'})"
    )
    subprocess.run([sys.executable, "-c", killed, folder / PACK], check=False)
    assert list((folder / "campaign").glob(".*"))
    Draft(folder, KINDS).save()
    assert not list((folder / "campaign").glob(".*"))


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("bacde", "abced", "baced"),
        ("axbcde", "abcdey", "axbcdey"),
        ("abcdex", "abcdey", "abcdexy"),
        ("acde", "abxcde", "axcde"),
        ("bcdea", "abxcd", "bxcda"),
        ("bacde", "acbde", None),
    ],
)
def test_lists_merge_by_id(mine, theirs, merged):
    merge = Merge()
    found = merge.of(*([{"id": key} for key in side] for side in ("abcde", mine, theirs)), ("f",))
    assert "".join(entry["id"] for entry in found.value) == (merged or mine)
    assert [conflict.label for conflict in merge.conflicts] == ([] if merged else ["f: order"])


@pytest.mark.parametrize(
    ("base", "mine", "theirs"),
    [
        ([1, 9], [6, 9], [1, 4]),
        ([], [{"id": 1, "title": "A"}], [{"id": 1, "par": 2}]),
        ([{"id": 1}], [], [{"id": 1, "par": 2}]),
        (["##", ".."], ["#.", ".."], ["##", ".#"]),
    ],
)
def test_crossed_ranges_rival_entries_and_two_drawings_of_a_board_conflict(base, mine, theirs):
    merge = Merge()
    assert merge.of(base, mine, theirs, ("f",)).value == mine
    assert len(merge.conflicts) == 1
