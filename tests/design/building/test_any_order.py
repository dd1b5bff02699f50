"""Two drafts and a text editor work on one folder in any order, and no edit is lost.

The reference knows nothing of documents or merging: it keeps a value for each thing.
"""

import random
import re
import tomllib
from functools import cache

import pytest

from lightsout import Rules
from lightsout.design import Tuning, new_pack, read_packs
from lightsout.design.building.draft import Conflicted
from tests.design.sample_levels import sample_folder

PACK, CURVES = "packs/p.toml", "curves.toml"
VALUES = {
    "title": list("PQRST"),
    "seed": [1, 2, 3],
    "three": [90, 85, 80, 75],
    "rest 12": [False, True],
    "rest 25": [False, True],
    "breather": [False, True],
}
EDITS = [(thing, value) for thing, values in VALUES.items() for value in values]
parsed = cache(tomllib.loads)


def in_files(folder):
    pack, curves = (parsed((folder / name).read_text()) for name in (PACK, CURVES))
    rests = curves["4x4-2"].get("breathers", [])
    return {
        "title": pack["title"],
        "seed": pack["curve"]["seed"],
        "three": curves["stars"]["three"],
        "rest 12": 12 in rests,
        "rest 25": 25 in rests,
        "breather": pack["levels"]["4"].get("breather", False),
    } | {int(key): True for key in pack["levels"] if int(key) > 5}


def in_draft(tuning):
    source, rests = tuning.source("p"), tuning.source("4x4-2").breathers
    return {
        "title": source.title,
        "seed": source.stretches[0].curve.seed,
        "three": tuning.draft.stars.three,
        "rest 12": 12 in rests,
        "rest 25": 25 in rests,
        "breather": next(slot.breather for slot in source.slots if slot.key == 4),
    } | {slot.key: True for slot in source.slots if slot.key > 5}


def overlaid(files, edits):
    values = files | {thing: value for thing, (_, value) in edits.items()}
    return {thing: value for thing, value in values.items() if value is not None}


class Designer:
    """A tool, and what it should hold: each undo step's edits, as (value before, value)."""

    def __init__(self, folder):
        self.tuning, self.seen, self.steps = Tuning(folder), in_files(folder), [{}]

    @property
    def view(self):
        return overlaid(self.seen, self.steps[-1])

    @property
    def conflicts(self):
        return [thing for thing, (was, _) in self.steps[-1].items() if was != self.seen.get(thing)]

    def note(self, thing, value, was):
        edits = self.steps[-1] | {thing: (was, value)}
        if value in (was, self.seen.get(thing)):
            del edits[thing]
        if edits != self.steps[-1]:
            self.steps.append(edits)

    def edited(self, thing, value):
        self.note(thing, value, self.steps[-1].get(thing, [self.seen.get(thing)])[0])

    def read(self, files):
        self.seen = files
        self.steps = [{t: e for t, e in s.items() if e[1] != files.get(t)} for s in self.steps]

    def saved(self, files):
        """Each earlier step becomes an edit of the saved files. A conflict stays one."""
        for edits in self.steps:
            view = overlaid(self.seen, edits)
            open_ones = {t: e for t, e in edits.items() if e[0] != self.seen.get(t)}
            edits.clear()
            edits |= {t: (files.get(t), view.get(t)) for t in view | files} | open_ones
        self.read(files)


class Workshop:
    def __init__(self, folder, chance):
        self.folder, self.chance, self.comments, self.refusals = folder, chance, [], 0
        self.files = in_files(folder)
        self.designers = [Designer(folder), Designer(folder)]

    def edit(self, designer):
        (thing, value), tuning = self.chance.choice(EDITS), designer.tuning
        match thing.split():
            case ["title"]:
                tuning.set_text("p", title=value)
            case ["seed"]:
                tuning.retune("p", seed=value)
            case ["three"]:
                tuning.set_stars(three=value)
            case ["rest", number]:
                tuning.mark_breather("4x4-2", int(number), value)
            case ["breather"]:
                keys = [slot.key for slot in tuning.source("p").slots]
                tuning.mark_breather("p", keys.index(4) + 1, value)
        designer.edited(thing, value)

    def insert(self, designer):
        designer.tuning.insert("p", number := self.chance.randint(1, 6))
        designer.edited(designer.tuning.source("p").slot(number).key, True)

    def delete_an_inserted_level(self, designer):
        for slot in [slot for slot in designer.tuning.source("p").slots if slot.key > 5][:1]:
            designer.tuning.delete("p", f"p_{slot.key}")
            designer.edited(slot.key, None)

    def edit_by_hand(self, _designer):
        thing, value = self.chance.choice(EDITS)
        self.files[thing] = value
        rests = [number for number in (12, 25) if self.files[f"rest {number}"]]
        name, old, new = {
            "title": (PACK, r"^title = .*", f"title = '{value}'"),
            "seed": (PACK, r"^seed = .*", f"seed = {value}"),
            "three": (CURVES, r"^three = .*", f"three = {value}"),
            "breather": (PACK, r"^4 = .*", f"4 = {{ breather = {str(value).lower()} }}"),
        }.get(thing, (CURVES, r"^\[4x4-2\]\n", f"[4x4-2]\nbreathers = {rests}\n"))
        text = (self.folder / name).read_text()
        if "rest" in thing:
            text = re.sub(r"(?m)^breathers = .*\n", "", text)
        self.comments.append((name, comment := f"# note {len(self.comments)}\n"))
        text = re.sub(old, new, text, count=1, flags=re.MULTILINE)
        (self.folder / name).write_text(comment + text)

    def undo(self, designer):
        designer.tuning.undo()
        designer.steps = designer.steps[:-1] or designer.steps

    def reload(self, designer):
        designer.tuning.reload()
        designer.read(dict(self.files))

    def choose(self, designer):
        if not designer.conflicts:
            return
        conflict, side = designer.tuning.conflicts[0], self.chance.choice(["mine", "theirs"])
        thing, theirs = conflict.place[-1], designer.seen[conflict.place[-1]]
        assert (conflict.mine, conflict.theirs) == (designer.view[thing], theirs)
        designer.tuning.choose(conflict, side)
        designer.note(thing, designer.view[thing] if side == "mine" else theirs, theirs)

    def save(self, designer):
        designer.read(dict(self.files))
        if designer.conflicts:
            with pytest.raises(Conflicted):
                designer.tuning.save()
            self.refusals += 1
            return
        designer.tuning.save()
        self.files = designer.view
        designer.saved(dict(self.files))
        built = read_packs(self.folder)["p"]
        assert (built.title, built.thresholds.three) == (self.files["title"], self.files["three"])
        assert built == designer.tuning.after("p")

    def check(self):
        assert in_files(self.folder) == self.files
        assert all(comment in (self.folder / name).read_text() for name, comment in self.comments)
        for designer in self.designers:
            assert in_draft(designer.tuning) == designer.view
            assert {each.place[-1] for each in designer.tuning.conflicts} == set(designer.conflicts)
            assert designer.tuning.can_undo == (len(designer.steps) > 1)


@pytest.mark.parametrize("seed", range(3))
def test_no_edit_is_lost(tmp_path, seed):
    new_pack("p", Rules(4, 4), 5, folder=(folder := sample_folder(tmp_path)))
    shop = Workshop(folder, chance := random.Random(seed))
    weights = {shop.edit: 9, shop.edit_by_hand: 4, shop.save: 3, shop.undo: 2, shop.reload: 2}
    weights |= {shop.choose: 2, shop.insert: 1, shop.delete_an_inserted_level: 1}
    for act in chance.choices(list(weights), list(weights.values()), k=200):
        act(chance.choice(shop.designers))
        shop.check()
    assert shop.refusals
