"""Built files as a save finds them, and which of their boards may stay.

Each level of a built file has a mark in two parts. The first says what the level asked for, so its
board can stay until the source asks for something else. The second is a seal over the level and its
place, which a change by hand breaks. Both stand on the level's own line, so git merges them too.

Earlier releases wrote no marks. A source of format 2 still builds its boards, and so knows them.
The players who chose those of format 1 are gone, so these boards are read from the built files
instead, once, and `kept.toml` then records them.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product
from typing import TypeAlias

import msgspec

from lightsout import Board, InputError
from lightsout.design.building.generator import aims_of, build_pack, forms_of, par_of
from lightsout.design.building.search import candidates
from lightsout.design.building.source import Curves, Kept, PackSlot, PackSource, Stretch, digest
from lightsout.fingerprints import board_form
from lightsout.formats.pack_file import is_merged, parse_pack
from lightsout.packs import LEVELS_PER_SET, Level, Pack
from lightsout.play.sight import DEFAULT_WEIGHTS

_Pairs: TypeAlias = list[tuple[PackSlot, Level]]  # what a source asks, and what was built

_SPOT_CHECKS = 10  # a curve's first levels, which come from the first batches of candidates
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
        if self.pack and (lost := dict(self.broken_seals.items() - _seals(pack).items())):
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
        for new in (pack.levels[number - 1] for number in source.pins):
            old = earlier.get(new.id, new)
            if old.board.cells == new.board.cells and old.optimal != new.optimal:
                raise InputError(
                    f"level {new.number}: its board was pinned under other rules with par "
                    f"{old.optimal}, and would now have par {new.optimal}. Draw it again or unpin "
                    "it, or run `lightsout levels build --force` to accept that"
                )

    def adopted(self, pack_id: str, saved: Curves) -> Kept | None:
        """An unmarked file's boards, if its source builds them, or did before calibrating."""
        if not (self.pack and self.is_unmarked and (source := saved.packs.get(pack_id))):
            return None
        for weights in dict.fromkeys((saved.weights, DEFAULT_WEIGHTS)):
            with suppress(InputError):
                packs = self.pack, build_pack(source, replace(saved, weights=weights))
                # Earlier releases did not always write which levels are breathers.
                found, fresh = ([replace(v, breather=False) for v in p.levels] for p in packs)
                if found == fresh:
                    pairs = zip(source.slots, found, strict=True)
                    return {source.asked(slot): str(v.board) for slot, v in pairs if not slot.board}
        return None


@lru_cache(maxsize=256)
def parse_built(text: str, pack_id: str) -> Built:
    try:
        pack, head = parse_pack(text), msgspec.json.decode(text, type=_Marked)
        if pack.id != pack_id:
            raise InputError(f"the file holds the pack {pack.id}")
    except (InputError, msgspec.DecodeError) as fault:
        # Where git has left both sides' lines in the file, the merged source chooses among them.
        found = []
        for line in text.splitlines():
            with suppress(msgspec.DecodeError):
                found.append(msgspec.json.decode(line.rstrip(", "), type=_Marked))
        is_damaged = text.strip() and not is_merged(text)
        return Built(kept=_kept(found), damage=str(fault) if is_damaged else "")
    lines = {level.id: line for level, line in zip(pack.levels, head.levels, strict=True)}
    marks = {"": head.mark} | {name: line.mark for name, line in lines.items()}
    if not any(marks.values()):
        return Built(pack, marks)
    broken = {name: seal for name, seal in _seals(pack).items() if not marks[name].endswith(seal)}
    return Built(pack, marks, _kept(lines[name] for name in lines if name not in broken), broken)


def _kept(lines: Iterable[_Marked]) -> Kept:
    return {(line.id, line.mark.rpartition("-")[0]): line.board for line in lines}


def _seals(pack: Pack) -> dict[str, str]:
    stars = pack.thresholds.three, pack.thresholds.two
    rules, previous = board_form(Board.dark(pack.rules), sort_locks=True), None
    seals = {"": digest(pack.title, pack.description, *stars, rules)}
    for level in pack.levels:
        board, is_last = board_form(level.board, sort_locks=True), level is pack.levels[-1]
        seals[level.id] = digest(level.id, board, level.optimal, level.breather, previous, is_last)
        previous = level.id
    return seals


def marks_of(pack: Pack, source: PackSource, curves: Curves) -> dict[str, str]:
    """The marks for a built file. A board that stands in the source has only a seal."""
    marks = _seals(pack)
    for name, mark in (source.asked(slot) for slot in source.slots if not slot.board):
        if (name, mark) not in curves.kept:
            marks[name] = f"{mark}-{marks[name]}"
    return marks


def earlier_boards(built: Pack, source: PackSource, curves: Curves) -> Kept:
    """The boards that the first generator chose, for each curve that has not changed since."""
    of_stretch = _of_tier if source.variant else _of_curve
    found = (of_stretch(built.levels, source, curves, each) for each in source.stretches)
    return {source.asked(slot): str(old.board) for pairs in found for slot, old in pairs}


def _of_tier(levels: Sequence[Level], source: PackSource, curves: Curves, tier: Stretch) -> _Pairs:
    levels = [levels[key - 1] for key in tier.keys if len(levels) == LEVELS_PER_SET]
    if shipped := _SHIPPED_MARKS.get(digest(*(old.board for old in levels))):
        return [(PackSlot(v.number, v.number), v) for v in levels if shipped == tier.curve.mark()]
    pairs = [(slot, old) for old in levels if not (slot := source.slot(old.number)).board]
    drawn = _drawn(pairs, tier)
    rising = [(slot, old) for slot, old in drawn if not slot.breather]
    if any(old.optimal not in tier.allowed(slot.key) for slot, old in rising):
        return []
    # A pin could once pull its neighbours' pars toward its own.
    if len(pairs) == len(levels) and _wrong_pars(rising, source, curves):
        return []
    return [(slot, v) for slot, v in drawn if not slot.breather or v.optimal < tier.pars[slot.key]]


def _of_curve(levels: Sequence[Level], source: PackSource, curves: Curves, only: Stretch) -> _Pairs:
    stored = {level.id: level for level in levels}
    pairs = [
        (slot, old)
        for slot in source.slots
        if not slot.board and (old := stored.get(source.id_of(slot)))
        if (old.breather, old.board.rules) == (slot.breather, slot.rules or source.rules)
    ]
    if shipped := _SHIPPED_MARKS.get(digest(*(old.board for old in levels))):
        return pairs if shipped == only.curve.mark(len(only.keys)) else []
    is_drawn = _drawn(pairs[:_SPOT_CHECKS], only)
    # A few pars depend on which boards were chosen.
    return pairs if is_drawn and 10 * _wrong_pars(pairs, source, curves) <= len(pairs) else []


def _drawn(pairs: _Pairs, stretch: Stretch) -> _Pairs:
    """Those whose boards scrambling offers from the curve's seed, unless they are under half."""

    def is_offered(board: Board) -> bool:
        kinds, par = product((stretch.tier, None), (False, True)), par_of(board)
        batches = (candidates(board.rules, par, stretch.curve.seed, *kind) for kind in kinds)
        return any(forms_of(board) in map(forms_of, batch) for batch in batches)

    drawn = [pair for pair in pairs if stretch.curve.aim == "effort" and is_offered(pair[1].board)]
    return drawn if 2 * len(drawn) >= len(pairs) else []


def _wrong_pars(pairs: _Pairs, source: PackSource, curves: Curves) -> int:
    if all(aims_of(slot, source.stretch_of(slot))[0] == old.optimal for slot, old in pairs):
        return 0
    # Where boards are scarce, levels take other pars than they ask for.
    fresh = {level.id: level.optimal for level in build_pack(source, curves).levels}
    return sum(old.optimal != fresh[old.id] for _, old in pairs)
