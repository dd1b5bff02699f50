"""Built files as a save finds them, and how a pack differs from the one that was built before.

Each level of a built file has a mark in two parts. The first says what the level asked for, so its
board can stay until the source asks for something else. The second is a seal over the level and its
place, which a change by hand breaks. Both stand on the level's own line, so git merges them too.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

import msgspec
import tomlkit

from lightsout.board import Board, canonical
from lightsout.design.building.generator import aims_of, build_pack, pinned_pick
from lightsout.design.building.search import candidates
from lightsout.design.building.source import (
    Curves,
    Kept,
    PackSlot,
    PackSource,
    Stretch,
    curve_mark,
    digest,
)
from lightsout.design.building.source_files import kept_of, kept_table, stated_format, top_table
from lightsout.errors import InputError
from lightsout.fingerprints import board_form
from lightsout.formats.files import MIB, converted
from lightsout.formats.pack_file import is_merged, parse_pack
from lightsout.packs import LEVELS_PER_SET, Level, Pack, Tier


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


KEPT = "kept.toml"
KEPT_LIMIT = 16 * MIB
FORMAT = 1
_SPOT_CHECKS = 10  # a pack's first levels, which come from the first batches of candidates

_HEADER = """\
# Boards that an earlier release built. Each stays in its level until that level's curve changes.
# `lightsout levels build` writes this file. To let a board go, delete its line.
"""
# The tiers and packs that earlier releases shipped: a digest of the boards, and their curve's mark.
# Under another curve these boards are out of date, which nothing else in the files could show.
_SHIPPED_MARKS = {
    "d7eb9971": "c74cb492",  # 4x4-2, easy
    "2b5d02d7": "76795393",  # 4x4-2, medium
    "663eb3e7": "7ce9ab4f",  # 4x4-2, hard
    "88dd3906": "5cd976a6",  # 5x5-2, easy
    "1a9827f7": "4369ad22",  # 5x5-2, medium
    "b638b6d7": "c41fe64f",  # 5x5-2, hard
    "686b50a1": "8c7f55b6",  # 6x6-2, easy
    "5b2eee48": "902023d8",  # 6x6-2, medium
    "0d7317f4": "54d00c4d",  # 6x6-2, hard
    "746fc376": "7dd767a0",  # 4x4-3, easy
    "23b10d5c": "79baef3d",  # 4x4-3, medium
    "0c5f159a": "0da7bf8b",  # 4x4-3, hard
    "5dd6ea73": "764dd48c",  # 5x5-3, easy
    "97bf5d33": "a588104e",  # 5x5-3, medium
    "6396eaa2": "f4222e41",  # 5x5-3, hard
    "46ca5df9": "5bf06e6e",  # 6x6-3, easy
    "60c47d7c": "27ef5868",  # 6x6-3, medium
    "d2760b12": "c9f23204",  # 6x6-3, hard
    "dcfb016f": "9c6fbbb2",  # diagonals
    "e5f2ec14": "943834ab",  # four-states
    "8cc4b220": "ca5086f7",  # pictures
    "e88944cc": "f69402f7",  # shapes
    "006e03f9": "0f698f08",  # wrap-around
}


def earlier_boards(
    text: str, curves: Curves, unmarked: Mapping[str, tuple[Pack, str]]
) -> tuple[Kept, str]:
    """The boards to keep, and the new text of `kept.toml` if more files had to be looked at.

    `text` is that file so far. `unmarked` has each unmarked built pack, with its source's text.
    """
    top = top_table(text, FORMAT, ["read"], ["kept"]) if text else {"read": []}
    read, kept = converted(top["read"], set[str], "read"), dict(kept_of(top.get("kept", {})))
    new = [n for n, (_, source) in unmarked.items() if n not in read and stated_format(source) == 1]
    for name in new:
        source = curves.packs[name]
        with suppress(InputError):  # a damaged file has nothing to keep
            kept |= (_of_set if source.variant else _of_pack)(unmarked[name][0], source, curves)
    table = {"format": FORMAT, "read": sorted(read.union(new)), "kept": kept_table(kept)}
    return kept, _HEADER + tomlkit.dumps(table) if new else ""


def _of_set(built: Pack, source: PackSource, curves: Curves) -> Kept:
    kept = {}
    for tier in source.stretches if len(built.levels) == LEVELS_PER_SET else ():
        whole = [built.levels[number - 1] for number in tier.keys]
        if shipped_mark := _SHIPPED_MARKS.get(_boards_digest(whole)):
            for level in whole if shipped_mark == curve_mark(tier.curve) else ():
                kept[level.id, curve_mark(tier.curve, False)] = str(level.board)
        else:
            levels = [level for level in whole if level.number not in source.pins]
            for level in _fitting_tier(source, curves, tier, levels):
                kept[level.id, source.mark(source.slot(level.number))] = str(level.board)
    return kept


def _fitting_tier(
    source: PackSource, curves: Curves, tier: Stretch, levels: list[Level]
) -> list[Level]:
    """Those of `levels` that the tier's curve may have built; none if it has changed since."""
    if tier.curve.aim != "effort":
        return []
    drawn = [level for level in levels if _is_candidate(level, tier.curve.seed, tier.tier)]
    rising = [level for level in drawn if level.number not in source.breathers]
    if 2 * len(drawn) < len(levels) or any(v.optimal not in tier.allowed(v.number) for v in rising):
        return []
    # A pin could once pull its neighbours' pars toward its own.
    if source.pins.keys().isdisjoint(tier.keys):
        pars = tier.pars
        if any(level.optimal != pars[level.number] for level in rising):  # scarce boards do this
            pars = {level.number: level.optimal for level in build_pack(source, curves).levels}
        if any(level.optimal != pars[level.number] for level in rising):
            return []
    return [level for level in drawn if level in rising or level.optimal < tier.pars[level.number]]


def _is_candidate(level: Level, seed: int, tier: Tier | None) -> bool:
    """Whether scrambling from this seed offers the level's board. That has never changed."""
    pick, rules = pinned_pick(level.board), level.board.rules
    return any(
        pick.key in candidates(rules, pick.par, seed, share, symmetric).keys
        for share in dict.fromkeys((tier, None))
        for symmetric in (False, True)
    )


def _of_pack(built: Pack, source: PackSource, curves: Curves) -> Kept:
    stretch = next(iter(source.stretches), None)
    if stretch is None or stretch.curve.aim != "effort":
        return {}
    stored = {level.id: level for level in built.levels}
    pairs = [
        (slot, old)
        for slot in source.slots
        if not slot.board and (old := stored.get(source.id_of(slot)))
        if (old.breather, old.board.rules) == (slot.breather, slot.rules or source.rules)
    ]
    if shipped_mark := _SHIPPED_MARKS.get(_boards_digest(built.levels)):
        is_current = shipped_mark == curve_mark(stretch.curve, stretch.length)
    else:
        first = [old for _, old in pairs[:_SPOT_CHECKS]]
        drawn = sum(_is_candidate(old, stretch.curve.seed, None) for old in first)
        is_current = 2 * drawn >= len(first) and _has_pars(source, curves, pairs)
    return {(old.id, source.mark(slot)): str(old.board) for slot, old in pairs if is_current}


def _has_pars(source: PackSource, curves: Curves, pairs: list[tuple[PackSlot, Level]]) -> bool:
    if all(aims_of(slot, source.stretch_of(slot))[0] == old.optimal for slot, old in pairs):
        return True
    # Where boards are scarce, levels take other pars; a few depend on which boards were chosen.
    fresh = {level.id: level.optimal for level in build_pack(source, curves).levels}
    return 10 * sum(old.optimal != fresh[old.id] for _, old in pairs) <= len(pairs)


def _boards_digest(levels: Sequence[Level]) -> str:
    return digest(*(level.board for level in levels))
