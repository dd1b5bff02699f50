"""A retuning in progress: the sources as saved, as drafted, and the levels before and after."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from lightsout.board import Board
from lightsout.design.building import saving
from lightsout.design.building.curves import Curves, span_text
from lightsout.design.building.curves_file import curves_path
from lightsout.design.building.finder import pinned_pick
from lightsout.design.building.generator import build_set
from lightsout.design.building.measures import figure_of
from lightsout.design.building.new_packs import new_pack
from lightsout.design.building.pack_source import PackSource, check_number
from lightsout.design.building.pack_source_file import read_pack_source, source_path
from lightsout.design.building.sources import read_sources
from lightsout.design.players.weights_file import read_weights
from lightsout.errors import InputError, located
from lightsout.formats.level_file import read_set, set_path
from lightsout.formats.pack_file import pack_path, read_pack
from lightsout.packs import LEVELS_PER_SET, VARIANTS, Level, Pack, Variant
from lightsout.paths import levels_folder
from lightsout.rules import Rules
from lightsout.solver import Unsolvable, solve
from lightsout.symmetry import canonical

SetName: TypeAlias = Variant | str  # a str is an id, such as "5x5-2" or "torus"


def classic_variant(board: Board) -> Variant:
    variant = Variant(board.rules.width, board.rules.states)
    if variant not in VARIANTS or board.rules != variant.rules:
        raise InputError(
            "the game's sets hold 4×4, 5×5 and 6×6 boards with 2 or 3 states, the plus shape, "
            "no wrap-around and no locks; any other board can go into a pack"
        )
    return variant


@dataclass(frozen=True)
class Change:
    before: Level
    after: Level
    moved_from: int | None  # the level that the new board was before, if any


class Tuning:
    """Retunes and sequences the classic sets and the packs of a `levels` folder.

    The files change only on `save` and `new_pack`. "Before" is how they were opened. A set is named
    by its id or its `Variant`, and levels count from 1. An edit that cannot be built is refused
    with an InputError, except in `change`, so that a slider may pass through such a draft.

    >>> tuning = Tuning()
    >>> before = tuning.after("5x5-2").levels
    >>> tuning.swap("5x5-2", 12, 17)
    >>> tuning.after("5x5-2").levels[11].board == before[16].board
    True
    >>> tuning.mark_breather("5x5-2", 19)
    >>> [change.after.number for change in tuning.changes(tuning.after("5x5-2"))]
    [12, 17, 19]
    """

    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder or levels_folder())
        self.saved = self.draft = self._read()
        self._built_by = self.saved.weights
        self.before = {variant: self._built(self.saved, variant) for variant in VARIANTS}
        self._packs_before: dict[str, Pack] = {}
        self._history: list[tuple[Curves, object]] = []

    def _read(self) -> Curves:
        return read_sources(self.folder).curves

    def reload(self) -> None:
        """Start again from the files. One `undo` brings back the changes that were not saved."""
        fresh = Tuning(self.folder)
        unsaved = fresh.saved.with_changes(self.saved, self.draft)
        self._history = [(unsaved, None)] if unsaved != fresh.saved else []
        self.saved, self.draft, self.before = fresh.saved, fresh.saved, fresh.before
        self._packs_before, self._built_by = {}, fresh.saved.weights

    def reload_weights(self) -> None:
        """Take the folder's weights anew. The draft, its undo steps and "before" all stay."""
        reweighted = partial(replace, weights=read_weights(self.folder))
        self.saved, self.draft = reweighted(self.saved), reweighted(self.draft)
        self._history = [(reweighted(past), gesture) for past, gesture in self._history]

    @property
    def is_reweighted(self) -> bool:
        """Whether the weights have changed since the levels were last read or written."""
        return self.saved.weights != self._built_by

    def new_pack(
        self, pack_id: str, rules: Rules | None = None, length: int | None = None, **others: Any
    ) -> Pack:
        """Write a pack, as `lightsout.design.new_pack` does, and open it. Drafts stay drafts."""
        built = new_pack(pack_id, rules, length, folder=self.folder, **others)
        source = read_pack_source(source_path(self.folder, pack_id))
        self.saved, self.draft = self.saved.with_pack(source), self.draft.with_pack(source)
        self._history = [(past.with_pack(source), gesture) for past, gesture in self._history]
        self._packs_before[pack_id] = built
        return built

    def _find(self, name: SetName) -> Variant | PackSource:
        wanted = name if isinstance(name, str) else name.name
        known: dict[str, Variant | PackSource] = {variant.name: variant for variant in VARIANTS}
        known |= self.draft.packs
        if wanted not in known:
            raise InputError(f"{wanted[:40]!r} is not one of {', '.join(known)}")
        return known[wanted]

    def _pack(self, name: SetName) -> PackSource:
        if isinstance(found := self._find(name), Variant):
            raise InputError(
                f"a classic set always has {LEVELS_PER_SET} levels in three tiers; "
                "this can only be done to a pack"
            )
        return found

    def opened(self, name: SetName) -> Pack:
        """The set or pack as it was before this retuning."""
        if isinstance(found := self._find(name), Variant):
            return self.before[found]
        pack_id = found.pack.name
        if pack_id not in self._packs_before:
            self._packs_before[pack_id] = self._built_pack(pack_id)
        return self._packs_before[pack_id]

    def _built_pack(self, pack_id: str) -> Pack:
        with suppress(InputError):
            found = read_pack(pack_path(self.folder, pack_id))
            for level in found.levels:
                pinned_pick(level.board)
            return found
        with located(source_path(self.folder, pack_id)):
            return saving.pack_of(self.saved, pack_id)

    def _built(self, curves: Curves, variant: Variant) -> Pack:
        """The set's file; where that is missing or damaged, what a rebuild would put there."""
        with suppress(InputError):
            found = read_set(set_path(self.folder, variant))
            if found.variant == variant and len(found.levels) == LEVELS_PER_SET:
                for level in found.levels:
                    solve(level.board)
                return found
        with located(curves_path(self.folder)):
            return build_set(curves, variant)

    def change(self, draft: Curves, gesture: object = None) -> None:
        """Changes in a row by the same `gesture`, such as one slider's, are undone together."""
        packs, saved = {**self.draft.packs, **draft.packs}, self.saved
        draft = replace(draft, packs=packs, weights=saved.weights, kept=saved.kept)
        if draft == self.draft:
            return
        if gesture is None or not self._history or self._history[-1][1] != gesture:
            self._history.append((self.draft, gesture))
        self.draft = draft

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def undo(self) -> None:
        if self._history:
            self.draft = self._history.pop()[0]

    @property
    def is_saved(self) -> bool:
        return self.draft == self.saved and not self.is_reweighted

    def after(self, variant: SetName) -> Pack:
        """The drafted set or pack. Raises InputError, saying why, where it cannot be built."""
        return self._build(self.draft, variant)

    def _build(self, draft: Curves, name: SetName) -> Pack:
        if isinstance(found := self._find(name), Variant):
            return build_set(draft, found)
        return saving.pack_of(draft, found.pack.name)

    def _take(self, name: SetName, draft: Curves | PackSource) -> None:
        """Make a change, unless the set could not be built after it."""
        whole = self.draft.with_pack(draft) if isinstance(draft, PackSource) else draft
        self._build(whole, name)
        self.change(whole)

    def changes(self, after: Pack) -> list[Change]:
        """The levels with another board than before. A pack's are followed by id when they move."""
        before = self.opened(after.id).levels
        by_id = {level.id: level for level in before}
        pairs = [(by_id.get(new.id, new), new) for new in after.levels]
        if not (pairs := [(old, new) for old, new in pairs if old.board != new.board]):
            return []
        places = {canonical(level.board): level.number for level in before}
        return [Change(old, new, places.get(canonical(new.board))) for old, new in pairs]

    def retune(self, pack: SetName, **settings: Any) -> None:
        """Change a pack's curve, such as `retune("torus", clicks=(1, 9), bend=0.3)`."""
        self._take(pack, self._pack(pack).with_curve(**settings))

    def swap(self, name: SetName, first: int, second: int) -> None:
        """Let two levels change places. In a classic set, this pins both."""
        if isinstance(found := self._find(name), Variant):
            self._rearrange(found, {first: second, second: first})
        else:
            self._take(name, found.swapped(first, second))

    def move(self, name: SetName, number: int, to: int) -> None:
        """Make level `number` level `to`; those between shift. In a classic set, this pins them."""
        if isinstance(found := self._find(name), Variant):
            for each in (number, to):
                check_number(each, LEVELS_PER_SET)
            step = 1 if to > number else -1
            self._rearrange(found, {n: n + step for n in range(number, to, step)} | {to: number})
        else:
            self._take(name, found.moved(number, to))

    def _rearrange(self, variant: Variant, origins: dict[int, int]) -> None:
        """Pin in each of these levels the board that its origin has now."""
        draft, levels = self.draft, self.after(variant).levels
        for number in origins:
            check_number(number, LEVELS_PER_SET)
        for number, origin in origins.items():
            if number != origin:
                level, is_breather = levels[origin - 1], origin in self.breathers(variant)
                draft = draft.with_breather(variant, number, is_breather)
                draft = draft.with_pin(variant, number, level.board)
                if level.optimal not in (allowed := draft.sets[variant].allowed(number)):
                    raise InputError(
                        f"level {origin} has par {level.optimal}, and level {number} needs "
                        f"{span_text(allowed)}; widen that tier's range first"
                    )
        self._take(variant, draft)

    def insert(self, pack: SetName, number: int, board: Board | None = None) -> None:
        """Give a pack a new level `number`: `board`, or else one that suits its neighbours."""
        source = self._pack(pack)
        saved = self.saved.packs.get(source.pack.name, source)  # an undo may have gone back past it
        draft = source.with_inserted(number, board, after=saved.last_key)
        if board:
            _check_solvable(board)
            _check_new(board, self.after(pack))
        self._take(pack, draft)

    def delete(self, pack: SetName, number: int) -> None:
        """Take a level out of a pack. Its id is never used again."""
        self._take(pack, self._pack(pack).without(number))

    def mark_breather(self, name: SetName, number: int, breather: bool = True) -> None:
        """Mark a level as a rest. Unless it is pinned, it gets an easier board."""
        if isinstance(found := self._find(name), Variant):
            self._take(name, self.draft.with_breather(found, number, breather))
        else:
            self._take(name, found.with_breather(number, breather))

    def breathers(self, name: SetName) -> frozenset[int]:
        found = self._find(name)
        return (self.draft.sets[found] if isinstance(found, Variant) else found).breathers

    def pins(self, name: SetName) -> dict[int, Board]:
        found = self._find(name)
        return dict((self.draft.sets[found] if isinstance(found, Variant) else found).pins)

    def best_slot(self, board: Board, name: SetName | None = None) -> int | None:
        """Among the levels of `board`'s par, the one nearest to it in surprisal."""
        with suppress(InputError):
            par, levels = solve(board).clicks, self.after(name or classic_variant(board)).levels
            bits = partial(figure_of, measure="surprisal", weights=self.draft.weights)
            gaps = {
                level.number: abs(bits(level.board) - bits(board))
                for level in levels
                if level.optimal == par
            }
            return min(gaps, key=gaps.__getitem__, default=None)
        return None

    def with_pinned(self, number: int, board: Board, name: SetName | None = None) -> Pack:
        """The set as it would be with `board` pinned; InputError where that cannot be done."""
        name = name or classic_variant(board)
        return self._build(self._pinning(name, number, board), name)

    def pin(self, number: int, board: Board, name: SetName | None = None) -> None:
        """Pin `board` into the set `name`, or else its classic one, unless it cannot be a level."""
        name = name or classic_variant(board)
        self._take(name, self._pinning(name, number, board))

    def unpin(self, name: SetName, number: int) -> None:
        """Hand a level back to its curve."""
        self._take(name, self._with_pin(name, number, None))

    def _with_pin(self, name: SetName, number: int, board: Board | None) -> Curves:
        if isinstance(found := self._find(name), Variant):
            return self.draft.with_pin(found, number, board)
        return self.draft.with_pack(found.with_pin(number, board))

    def _pinning(self, name: SetName, number: int, board: Board) -> Curves:
        draft, found = self._with_pin(name, number, board), self._find(name)
        par, drafted = _check_solvable(board), self.after(name)
        if isinstance(found, Variant) and par not in (span := draft.sets[found].allowed(number)):
            raise InputError(
                f"this board has par {par}, and level {number} needs {span_text(span)}"
            )
        # A board that the draft has moved may always come home; its new level is then refilled.
        level_id = drafted.levels[number - 1].id
        if not any((old.id, old.board) == (level_id, board) for old in self.opened(name).levels):
            _check_new(board, drafted, number)
        return draft

    def save(self) -> list[Path]:
        """Write the sources and the built levels; the files that changed."""
        for name in self.saved.packs:
            with suppress(InputError):
                self.opened(name)  # its file may be replaced, even if only the weights are new
        written = saving.save(self.folder, self.saved, self.draft)
        saved = self._read()
        if saved != self.draft:
            # Someone else has saved too. Undoing past that would take their work back.
            self._history.clear()
        self.saved = self.draft = saved
        self._built_by = saved.weights
        return written


def _check_solvable(board: Board) -> int:
    """The board's par."""
    try:
        return solve(board).clicks
    except Unsolvable:
        raise InputError("an unsolvable board cannot be a level") from None


def _check_new(board: Board, level_set: Pack, replacing: int = 0) -> None:
    key = canonical(board)
    twins = [level.number for level in level_set.levels if canonical(level.board) == key]
    if twins and replacing not in twins:
        raise InputError(f"this board is already level {twins[0]}, maybe turned")
