"""Built files as a save finds them, and how a pack differs from the one that was built before.

Each level of a built file has a mark in two parts. The first says what the level asked for, so its
board can stay until the source asks for something else. The second is a seal over the level and its
place, which a change by hand breaks. Both stand on the level's own line, so git merges them too.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

import msgspec

from lightsout.board import Board, canonical
from lightsout.design.building.source import Curves, Kept, PackSource, digest
from lightsout.errors import InputError
from lightsout.fingerprints import board_form
from lightsout.formats.pack_file import is_merged, parse_pack
from lightsout.packs import Level, Pack


class _Marked(msgspec.Struct):
    """The head of a built file, or one of its levels."""

    id: str = ""
    board: str = ""
    mark: str = ""
    levels: list["_Marked"] = []


@dataclass(frozen=True)
class Built:
    pack: Pack | None = None  # None if the file is missing or cannot be used
    marks: dict[str, str] = field(default_factory=dict)  # by level id, and "" for the head
    kept: Kept = field(default_factory=dict)  # the boards that may stay
    broken_seals: dict[str, str] = field(default_factory=dict)  # each as it would be now
    damage: str = ""

    @property
    def is_unmarked(self) -> bool:
        """Whether an earlier release built it."""
        return self.pack is not None and not any(self.marks.values())

    def check_replaceable(self, pack: Pack) -> None:
        """Refuse a rebuilt pack that would undo what someone has changed in the file by hand."""
        advice = "or run `lightsout levels build --force` to overwrite it"
        if self.damage:
            raise InputError(f"{self.damage}. Mend the file, {advice}")
        seals = _seals(pack) if self.broken_seals else {}
        lost = {name for name, seal in self.broken_seals.items() if seals.get(name) != seal}
        if self.pack and lost:
            places = [f"level {level.number}" for level in self.pack.levels if level.id in lost]
            raise InputError(
                f"it was changed by hand at {', '.join(places[:5]) or 'its first line'}, and a "
                "build would undo that. Make the same change in its source, where a board is a "
                f"pin, {advice}"
            )

    def check_pins(self, source: PackSource, pack: Pack) -> None:
        """Refuse new rules that would make another puzzle of a board that was pinned before."""
        if not self.pack or self.pack.rules == pack.rules:
            return
        earlier = {level.id: level for level in self.pack.levels}
        for number in source.pins:
            new = pack.levels[number - 1]
            old = earlier.get(new.id, new)
            if old.board.cells == new.board.cells and old.optimal != new.optimal:
                raise InputError(
                    f"level {number}: its board was pinned under other rules with par "
                    f"{old.optimal}, and would now have par {new.optimal}. Draw it again or unpin "
                    "it, or run `lightsout levels build --force` to accept that"
                )


@lru_cache(maxsize=256)
def parse_built(text: str, pack_id: str) -> Built:
    try:
        pack, head = parse_pack(text), msgspec.json.decode(text, type=_Marked)
        if pack.id != pack_id:
            raise InputError(f"the file holds the pack {pack.id}")
    except (InputError, msgspec.DecodeError) as fault:
        return _salvaged(text, str(fault))
    lines = {level.id: line for level, line in zip(pack.levels, head.levels, strict=True)}
    marks = {"": head.mark} | {name: line.mark for name, line in lines.items()}
    if not any(marks.values()):
        return Built(pack, marks)
    broken = {name: seal for name, seal in _seals(pack).items() if not marks[name].endswith(seal)}
    kept = _kept([line for name, line in lines.items() if name not in broken])
    return Built(pack, marks, kept, broken)


def _salvaged(text: str, fault: str) -> Built:
    """Where git has left both sides' lines in the file, the merged source chooses among them."""
    lines = []
    for line in text.splitlines():
        with suppress(msgspec.DecodeError):
            lines.append(msgspec.json.decode(line.rstrip(", "), type=_Marked))
    return Built(kept=_kept(lines), damage="" if is_merged(text) or not text.strip() else fault)


def _kept(lines: list[_Marked]) -> Kept:
    return {(line.id, line.mark.rpartition("-")[0]): line.board for line in lines}


def _seals(pack: Pack) -> dict[str, str]:
    def form(board: Board) -> str:
        return board_form(board, sort_locks=True)

    stars = pack.thresholds.three, pack.thresholds.two
    seals = {"": digest(pack.title, pack.description, *stars, form(Board.dark(pack.rules)))}
    for previous, level in pairwise([None, *pack.levels]):
        assert level
        place = previous and previous.id, level is pack.levels[-1]
        seals[level.id] = digest(level.id, form(level.board), level.optimal, level.breather, *place)
    return seals


def marks_of(pack: Pack, source: PackSource, curves: Curves) -> dict[str, str]:
    """The marks for a built file. A board that stands in the source has only a seal."""
    marks = _seals(pack)
    for slot in source.slots:
        if not slot.board and not curves.is_kept(source, slot):
            marks[source.id_of(slot)] = f"{source.mark(slot)}-{marks[source.id_of(slot)]}"
    return marks


def boards_of(pack: Pack, source: PackSource) -> Kept:
    """The boards of a pack that `source` has built."""
    pairs = zip(source.slots, pack.levels, strict=True)
    return {(v.id, source.mark(slot)): str(v.board) for slot, v in pairs if not slot.board}


def has_same_levels(found: Pack, pack: Pack) -> bool:
    """Stars and breathers aside, which earlier releases did not always write."""
    first, second = ([replace(v, breather=False) for v in each.levels] for each in (found, pack))
    return first == second


@dataclass(frozen=True)
class Change:
    """A level that has another board, is new, or is gone."""

    before: Level | None
    after: Level | None
    moved_from: int | None = None  # the level that the new board was before, if any


@dataclass(frozen=True)
class PackChange:
    id: str
    before: Pack | None
    after: Pack | None
    changes: list[Change]


def compared(before: Pack | None, after: Pack | None) -> PackChange:
    """How the boards of one pack differ. Levels are followed by id when they move."""
    either = after or before
    assert either
    old, new = ({v.id: v for v in pack.levels} if pack else {} for pack in (before, after))
    changed = [v for name, v in new.items() if name not in old or old[name].board != v.board]
    places = {canonical(level.board): level.number for level in old.values()} if changed else {}
    changes = [Change(old.get(v.id), v, places.get(canonical(v.board))) for v in changed]
    gone = [Change(level, None) for name, level in old.items() if name not in new]
    return PackChange(either.id, before, after, changes + gone)
