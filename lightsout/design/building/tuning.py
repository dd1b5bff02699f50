"""A retuning in progress: the curves as saved, as drafted, and the levels before and after."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lightsout.board import Board
from lightsout.design.building import saving
from lightsout.design.building.curves import Curves, numbers_of, span_text
from lightsout.design.building.curves_file import curves_path, read_curves
from lightsout.design.building.generator import build_set
from lightsout.design.players.trials import Trial, trial
from lightsout.errors import InputError, located
from lightsout.formats.level_file import read_set, set_path
from lightsout.levels import LEVELS_PER_SET, TIERS, VARIANTS, Level, LevelSet, Variant, tier_of
from lightsout.paths import levels_folder
from lightsout.solver import Unsolvable, solve
from lightsout.symmetry import canonical

_TOLERANCE = 5  # clicks of effort by which a level may miss its curve unremarked


@lru_cache(maxsize=4096)
def measured(board: Board) -> Trial:
    """The simulated runs behind every figure that the tuner and the editor show."""
    return trial(board)


def classic_variant(board: Board) -> Variant:
    variant = Variant(board.rules.width, board.rules.states)
    if variant not in VARIANTS or board.rules != variant.rules:
        raise InputError(
            "the game's sets hold 4×4, 5×5 and 6×6 boards with 2 or 3 states, the plus shape, "
            "no wrap-around and no locks; any other board can still be played and exported"
        )
    return variant


@dataclass(frozen=True)
class Change:
    before: Level
    after: Level
    moved_from: int | None  # the level that the new board was before, if any


class Tuning:
    """Retunes a `levels` folder, which changes only on `save`. "Before" is how it was opened."""

    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder or levels_folder())
        self.saved = self.draft = read_curves(self.folder)
        self.before = {variant: self._built(self.saved, variant) for variant in VARIANTS}
        self._history: list[tuple[Curves, object]] = []

    def reload(self) -> None:
        """Start again from the files. One `undo` brings back the changes that were not saved."""
        fresh = Tuning(self.folder)
        unsaved = fresh.saved.with_changes(self.saved, self.draft)
        self._history = [(unsaved, None)] if unsaved != fresh.saved else []
        self.saved, self.draft, self.before = fresh.saved, fresh.saved, fresh.before

    def _built(self, curves: Curves, variant: Variant) -> LevelSet:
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
        return self.draft == self.saved

    def after(self, variant: Variant) -> LevelSet:
        """The drafted set. Raises InputError, saying why, where the draft cannot be built."""
        return build_set(self.draft, variant)

    def changes(self, after: LevelSet) -> list[Change]:
        before = self.before[after.classic].levels
        places = {canonical(level.board): level.number for level in before}
        return [
            Change(old, new, places.get(canonical(new.board)))
            for old, new in zip(before, after.levels, strict=True)
            if old.board != new.board
        ]

    def best_slot(self, board: Board) -> int | None:
        """Among the levels of `board`'s par, the one nearest to it in effort."""
        with suppress(InputError):
            runs, levels = measured(board), self.after(classic_variant(board)).levels
            gaps = {
                level.number: abs(measured(level.board).effort - runs.effort)
                for level in levels
                if level.optimal == runs.optimal
            }
            return min(gaps, key=gaps.__getitem__, default=None)
        return None

    def with_pinned(self, number: int, board: Board) -> LevelSet:
        """The set as it would be with `board` pinned; InputError where that cannot be done."""
        variant = classic_variant(board)
        try:
            par = solve(board).clicks
        except Unsolvable:
            raise InputError("an unsolvable board cannot be a level") from None
        tier = tier_of(number)
        if par not in (allowed := self.draft.sets[variant].tiers[tier].allowed(number)):
            raise InputError(
                f"this board has par {par}, and level {number} needs {span_text(allowed)}"
            )
        # A board that the draft has moved may always come home; its new level is then refilled.
        if board != self.before[variant].levels[number - 1].board:
            for level in self.after(variant).levels:
                if level.number != number and canonical(level.board) == canonical(board):
                    raise InputError(f"this board is already level {level.number}, maybe turned")
        return build_set(self.draft.with_pin(variant, number, board), variant)

    def pin(self, number: int, board: Board) -> None:
        """Pin `board` into its set, unless that would break a rule or repeat another level."""
        self.change(self.draft.with_pin(self.with_pinned(number, board).classic, number, board))

    def save(self) -> list[Path]:
        """Write curves.toml and the sets; the files that changed."""
        written = saving.save(self.folder, self.saved, self.draft)
        saved = read_curves(self.folder)
        if saved != self.draft:
            # Someone else has saved too. Undoing past that would take their work back.
            self._history.clear()
        self.saved = self.draft = saved
        return written


def strays(curves: Curves, level_set: LevelSet) -> tuple[list[int], list[int]]:
    """The unpinned levels that are much harder, and much easier, than their effort curve asks."""
    source = curves.sets[level_set.classic]
    misses = {
        number: measured(level_set.levels[number - 1].board).effort - aim
        for tier in TIERS
        for number, aim in zip(numbers_of(tier), source.tiers[tier].efforts, strict=True)
        if number not in source.pins
    }
    return (
        [number for number, miss in misses.items() if miss > _TOLERANCE],
        [number for number, miss in misses.items() if miss < -_TOLERANCE],
    )
