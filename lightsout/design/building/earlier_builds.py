"""Opening a folder whose levels an earlier generator built, without changing their boards.

That generator's players are gone, so its choices cannot be made again. They are read from the built
files instead, once, and `levels/kept.toml` then records them. Only sources of format 1 need this.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import tomlkit

from lightsout.design.building.curves import Curves, numbers_of
from lightsout.design.building.finder import pinned_pick
from lightsout.design.building.generator import build_set, level_mark
from lightsout.design.building.kept import KeptBoard, digest, mark_of, parse_kept
from lightsout.design.building.keys import known_table
from lightsout.design.building.pack_generator import aims, build_pack, slot_mark
from lightsout.design.building.pack_source import PackSource, Slot
from lightsout.design.building.scrambles import candidates
from lightsout.errors import InputError, located
from lightsout.formats.files import MIB, decode_toml, read_toml_text
from lightsout.formats.level_file import read_set, set_path
from lightsout.formats.pack_file import pack_path, read_pack
from lightsout.formats.schema import check_format, converted
from lightsout.packs import LEVELS_PER_SET, TIERS, Level, Tier, Variant

FORMAT = 1
MAX_BYTES = 16 * MIB
_SPOT_CHECKS = 10  # a pack's first levels, which come from the first batches of candidates

_HEADER = """\
# Boards that an earlier release built. Each stays in its level until that level's curve changes.
# `lightsout levels build` writes this file. To let a board go, delete its line. See docs/levels.md.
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


@dataclass
class EarlierBuilds:
    """What `kept.toml` holds."""

    read: set[str] = field(default_factory=set)  # sets and packs whose old files were looked at
    kept: dict[str, KeptBoard] = field(default_factory=dict)

    @property
    def text(self) -> str:
        kept = {level: list(entry) for level, entry in self.kept.items()}
        return _HEADER + tomlkit.dumps({"format": FORMAT, "read": sorted(self.read), "kept": kept})

    def take_set(self, folder: Path, curves: Curves, variant: Variant) -> None:
        if variant.name not in self.read:
            self.read.add(variant.name)
            with suppress(InputError):  # a file that is missing or damaged has nothing to keep
                self.kept |= _of_set(folder, curves, variant)

    def take_pack(self, folder: Path, source: PackSource) -> None:
        if source.pack.name not in self.read:
            self.read.add(source.pack.name)
            with suppress(InputError):
                self.kept |= _of_pack(folder, source)


def kept_path(folder: Path) -> Path:
    return folder / "kept.toml"


def read_earlier_builds(folder: Path) -> EarlierBuilds:
    if not (path := kept_path(folder)).exists():
        return EarlierBuilds()
    text = read_toml_text(path, MAX_BYTES)
    with located(path):
        document = decode_toml(text)
        check_format(document.get("format", FORMAT), FORMAT)
        top = known_table(document, "", ["format", "read"], ["kept"])
        return EarlierBuilds(
            converted(top["read"], set[str], "read"), parse_kept(top.get("kept", {}))
        )


def _of_set(folder: Path, curves: Curves, variant: Variant) -> Iterator[tuple[str, KeptBoard]]:
    built, source = read_set(set_path(folder, variant)), curves.sets[variant]
    if built.variant != variant or len(built.levels) != LEVELS_PER_SET:
        return
    for tier in TIERS:
        whole = [built.levels[number - 1] for number in numbers_of(tier)]
        if shipped_mark := _SHIPPED_MARKS.get(boards_digest(whole)):
            is_current = shipped_mark == mark_of(source.tiers[tier])
            kept = {
                level.id: KeptBoard(mark_of(source.tiers[tier], False), str(level.board))
                for level in whole
            }
            yield from kept.items() if is_current else ()
            continue
        levels = [level for level in whole if level.number not in source.pins]
        for level in _fitting_tier(curves, variant, tier, levels):
            yield level.id, KeptBoard(level_mark(source, level.number), str(level.board))


def _fitting_tier(curves: Curves, variant: Variant, tier: Tier, levels: list[Level]) -> list[Level]:
    """Those of `levels` that the tier's curve may have built; none if it has changed since."""
    source = curves.sets[variant]
    curve, steps = source.tiers[tier], numbers_of(tier)
    if curve.aim != "effort":
        return []
    drawn = [level for level in levels if _is_candidate(level, curve.seed, tier)]
    rising = [level for level in drawn if level.number not in source.breathers]
    if 2 * len(drawn) < len(levels) or any(
        v.optimal not in curve.allowed(v.number) for v in rising
    ):
        return []
    # A pin could once pull its neighbours' pars toward its own.
    if source.pins.keys().isdisjoint(steps):
        pars = dict(zip(steps, curve.pars(variant, tier), strict=True))
        if any(level.optimal != pars[level.number] for level in rising):  # scarce boards do this
            pars = {level.number: level.optimal for level in build_set(curves, variant).levels}
        if any(level.optimal != pars[level.number] for level in rising):
            return []
    own = dict(zip(steps, curve.pars(variant, tier), strict=True))
    return [level for level in drawn if level in rising or level.optimal < own[level.number]]


def _is_candidate(level: Level, seed: int, tier: Tier | None) -> bool:
    """Whether scrambling from this seed offers the level's board. That has never changed."""
    pick, rules = pinned_pick(level.board), level.board.rules
    return any(
        pick.key in candidates(rules, pick.par, seed, share, symmetric).keys
        for share in dict.fromkeys((tier, None))
        for symmetric in (False, True)
    )


def _of_pack(folder: Path, source: PackSource) -> Iterator[tuple[str, KeptBoard]]:
    built, curve = read_pack(pack_path(folder, source.pack.name)), source.curve
    if curve is None or curve.aim != "effort":
        return
    stored = {level.id: level for level in built.levels}
    pairs = [
        (slot, old)
        for slot in source.slots
        if not slot.board and (old := stored.get(source.pack.level_id(slot.key)))
        if (old.breather, old.board.rules) == (slot.breather, slot.rules or source.rules)
    ]
    if shipped_mark := _SHIPPED_MARKS.get(boards_digest(built.levels)):
        is_current = shipped_mark == mark_of(curve, source.length)
    else:
        first = [old for _, old in pairs[:_SPOT_CHECKS]]
        drawn = sum(_is_candidate(old, curve.seed, None) for old in first)
        is_current = 2 * drawn >= len(first) and _has_pars(source, pairs)
    for slot, old in pairs if is_current else ():
        yield old.id, KeptBoard(slot_mark(source, curve, slot), str(old.board))


def _has_pars(source: PackSource, pairs: list[tuple[Slot, Level]]) -> bool:
    if all((aim := aims(source, slot)) and aim[0] == old.optimal for slot, old in pairs):
        return True
    # Where boards are scarce, levels take other pars; a few depend on which boards were chosen.
    fresh = {level.id: level.optimal for level in build_pack(source).levels}
    return 10 * sum(old.optimal != fresh[old.id] for _, old in pairs) <= len(pairs)


def boards_digest(levels: Sequence[Level]) -> str:
    return digest(*(level.board for level in levels))
