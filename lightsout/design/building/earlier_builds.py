"""Opening a folder whose levels an earlier generator built, without changing their boards.

That generator's players are gone, so its choices cannot be made again. They are read from the built
files instead, once, and `levels/kept.toml` then records them. Only sources of format 1 need this.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import tomlkit

from lightsout.design.building.finder import pinned_pick
from lightsout.design.building.generator import aims_of, build_pack
from lightsout.design.building.scrambles import candidates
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
from lightsout.formats.files import MIB, converted
from lightsout.packs import LEVELS_PER_SET, Level, Pack, Tier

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
