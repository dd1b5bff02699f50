"""Two drafts and a text editor work on one folder in any order, and no edit is lost.

The reference knows nothing of documents or merging: it keeps a value for each thing.
"""

import re
import shutil
import tempfile
import tomllib
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from lightsout import Rules
from lightsout.design import Tuning, new_pack, read_packs
from lightsout.design.building.draft import Conflicted
from tests.design.sample_levels import sample_folder

PACK, CURVES = "packs/p.toml", "curves.toml"
VALUES = {
    "title": ["P", "Q", "R"],
    "seed": [1, 2, 3],
    "three": [90, 85, 80],
    "rest 12": [False, True],
    "rest 25": [False, True],
    "breather": [False, True],
}
EDITS = st.sampled_from([(thing, value) for thing, values in VALUES.items() for value in values])
WHO = st.integers(0, 1)


@cache
def template():
    scratch = tempfile.TemporaryDirectory()
    folder = sample_folder(Path(scratch.name))
    new_pack("p", Rules(4, 4), 5, folder=folder)
    return scratch, folder


def in_files(folder):
    pack, curves = (tomllib.loads((folder / name).read_text()) for name in (PACK, CURVES))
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
    source, rests = tuning.source("p"), tuning.breathers("4x4-2")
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


class Workshop(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = shutil.copytree(template()[1], Path(self.scratch.name, "levels"))
        self.files, self.comments = in_files(self.folder), []
        self.designers = [Designer(self.folder), Designer(self.folder)]

    def teardown(self):
        self.scratch.cleanup()

    @rule(who=WHO, edit=EDITS)
    def edit(self, who, edit):
        (thing, value), tuning = edit, self.designers[who].tuning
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
        self.designers[who].edited(thing, value)

    @rule(who=WHO, number=st.integers(1, 6))
    def insert(self, who, number):
        designer = self.designers[who]
        designer.tuning.insert("p", number)
        designer.edited(designer.tuning.source("p").slot(number).key, True)

    @rule(who=WHO)
    def delete_an_inserted_level(self, who):
        designer = self.designers[who]
        for slot in [slot for slot in designer.tuning.source("p").slots if slot.key > 5][:1]:
            designer.tuning.delete("p", f"p_{slot.key}")
            designer.edited(slot.key, None)

    @rule(edit=EDITS)
    def edit_by_hand(self, edit):
        thing, value = edit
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

    @rule(who=WHO)
    def undo(self, who):
        designer = self.designers[who]
        designer.tuning.undo()
        designer.steps = designer.steps[:-1] or designer.steps

    @rule(who=WHO)
    def reload(self, who):
        self.designers[who].tuning.reload()
        self.designers[who].read(dict(self.files))

    @precondition(lambda self: any(designer.conflicts for designer in self.designers))
    @rule(side=st.sampled_from(["mine", "theirs"]))
    def choose(self, side):
        designer = next(designer for designer in self.designers if designer.conflicts)
        conflict = designer.tuning.conflicts[0]
        thing, theirs = conflict.place[-1], designer.seen[conflict.place[-1]]
        assert (conflict.mine, conflict.theirs) == (designer.view[thing], theirs)
        designer.tuning.choose(conflict, side)
        designer.note(thing, designer.view[thing] if side == "mine" else theirs, theirs)

    @rule(who=WHO)
    def save(self, who):
        designer = self.designers[who]
        designer.read(dict(self.files))
        if designer.conflicts:
            with pytest.raises(Conflicted):
                designer.tuning.save()
            return
        designer.tuning.save()
        self.files = designer.view
        designer.saved(dict(self.files))
        built = read_packs(self.folder)["p"]
        assert (built.title, built.thresholds.three) == (self.files["title"], self.files["three"])
        assert built == designer.tuning.after("p")

    @invariant()
    def nothing_is_lost_or_invented(self):
        assert in_files(self.folder) == self.files
        assert all(comment in (self.folder / name).read_text() for name, comment in self.comments)
        for designer in self.designers:
            assert in_draft(designer.tuning) == designer.view
            assert {each.place[-1] for each in designer.tuning.conflicts} == set(designer.conflicts)
            assert designer.tuning.can_undo == (len(designer.steps) > 1)


TestWorkshop = Workshop.TestCase
TestWorkshop.settings = settings(max_examples=20, stateful_step_count=40)
