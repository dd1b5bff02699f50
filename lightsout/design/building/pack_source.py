"""What a designer asks of a pack: its rules, its curve, and its levels in the order of play."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

from lightsout.board import Board
from lightsout.design.building.curve import Curve
from lightsout.errors import InputError
from lightsout.packs import MAX_PACK_LEVELS, check_heading, level_id, plays_alike
from lightsout.rules import Rules

MAX_KEY = 999_999


@dataclass(frozen=True)
class Heading:
    name: str
    title: str
    rules: Rules
    description: str = ""

    def __post_init__(self) -> None:
        check_heading(self.name, self.title, self.description, self.rules)

    def level_id(self, key: int) -> str:
        return level_id(self.name, key)


@dataclass(frozen=True)
class Slot:
    """One level of a pack. Its `key` gives its id, and goes with it wherever it is moved."""

    key: int
    step: float | None = None  # where on the curve its board comes from
    board: Board | None = None  # a pin, which the curve leaves alone
    rules: Rules | None = None  # its own holes and goal, if not the pack's
    breather: bool = False


@dataclass(frozen=True)
class PackSource:
    """All of `levels/packs/ID.toml`. Methods count levels from 1, and return changed copies.

    The curve has `length` steps, one for each of the keys 1 to `length`, whatever their order.

    >>> pack, curve = Heading("torus", "Torus", Rules(5, 5, wrap=True)), Curve((1, 6), (1, 20))
    >>> source = PackSource.from_curve(pack, curve, 4).swapped(1, 2).without(4).with_inserted(2)
    >>> [slot.key for slot in source.slots]
    [2, 5, 1, 3]
    """

    pack: Heading
    slots: tuple[Slot, ...]
    curve: Curve | None = None
    length: int = 0
    deleted: frozenset[int] = frozenset()  # keys that no new level may have

    def __post_init__(self) -> None:
        check_length(len(self.slots))
        if self.rules.goal and None in self.rules.goal:
            raise InputError("a pack's goal must give every cell a state")

    @classmethod
    def from_curve(cls, pack: Heading, curve: Curve, length: int) -> Self:
        check_length(length)
        return cls(pack, tuple(Slot(key, key) for key in range(1, length + 1)), curve, length)

    @classmethod
    def from_boards(cls, pack: Heading, boards: Iterable[Board]) -> Self:
        slots = (_holding(Slot(key), board, pack.rules) for key, board in enumerate(boards, 1))
        return cls(pack, tuple(slots))

    @property
    def rules(self) -> Rules:
        return self.pack.rules

    @property
    def pins(self) -> dict[int, Board]:
        """The boards that a retuning leaves alone, by level number."""
        return {number: slot.board for number, slot in enumerate(self.slots, 1) if slot.board}

    @property
    def breathers(self) -> frozenset[int]:
        return frozenset(number for number, slot in enumerate(self.slots, 1) if slot.breather)

    @property
    def last_key(self) -> int:
        """The highest that a level of this pack has ever had."""
        return max(self.length, *self.deleted, *(slot.key for slot in self.slots))

    def slot(self, number: int) -> Slot:
        check_number(number, len(self.slots))
        return self.slots[number - 1]

    def with_curve(self, **settings: Any) -> Self:
        """Such as `with_curve(clicks=(1, 12), seed=2)`."""
        if self.curve is None:
            raise InputError(f"{self.pack.name} is a list of boards, so it has no curve to tune")
        return replace(self, curve=self.curve.retuned(**settings))

    def with_text(self, **texts: Any) -> Self:
        """Such as `with_text(title="Hearts", description="Every board is a heart.")`."""
        return replace(self, pack=replace(self.pack, **texts))

    def with_pin(self, number: int, board: Board | None) -> Self:
        """Hold `board` in level `number`; None hands the level back to the curve."""
        slot = self.slot(number)
        if board:
            return self._with_slot(number, _holding(slot, board, self.rules))
        step = self._step_before(number) if slot.step is None else slot.step
        return self._with_slot(number, replace(slot, board=None, step=step))

    def with_breather(self, number: int, breather: bool = True) -> Self:
        """Mark a level as a rest. Unless it is pinned, it gets an easier board."""
        return self._with_slot(number, replace(self.slot(number), breather=breather))

    def swapped(self, first: int, second: int) -> Self:
        return self._with_slot(first, self.slot(second))._with_slot(second, self.slot(first))

    def moved(self, number: int, to: int) -> Self:
        """Level `number` becomes level `to`, and those between shift by one."""
        check_number(to, len(self.slots))
        slot, rest = self.slot(number), self.slots[: number - 1] + self.slots[number:]
        return replace(self, slots=(*rest[: to - 1], slot, *rest[to - 1 :]))

    def with_inserted(self, number: int, board: Board | None = None, *, after: int = 0) -> Self:
        """A new level `number`: `board`, or else one from the curve, between its neighbours.

        Its key is above `after`, which is the last that another copy of the pack has given out.
        """
        check_number(number, len(self.slots) + 1)
        key = 1 + max(self.last_key, after)
        if board:
            slot = _holding(Slot(key), board, self.rules)
        else:
            slot = Slot(key, self._step_before(number))
        return replace(self, slots=(*self.slots[: number - 1], slot, *self.slots[number - 1 :]))

    def without(self, number: int) -> Self:
        """Delete a level. Its key is retired, so no later level inherits its stars."""
        deleted = self.deleted | {self.slot(number).key}
        return replace(self, slots=self.slots[: number - 1] + self.slots[number:], deleted=deleted)

    def with_changes(self, old: "PackSource", new: "PackSource") -> Self:
        """This source, changed in the ways in which `new` differs from `old`."""
        texts = {
            name: getattr(new.pack, name)
            for name in ("title", "description")
            if getattr(new.pack, name) != getattr(old.pack, name)
        }
        merged = self.with_text(**texts)
        if self.curve and old.curve and new.curve:
            merged = merged.with_curve(**new.curve.changes_from(old.curve))
        if new.slots != old.slots or new.deleted != old.deleted:
            # Where both have given out the same new key, it stays with the level that was saved.
            spare = count(1 + max(self.last_key, new.last_key))
            slots = tuple(
                replace(slot, key=next(spare)) if old.last_key < slot.key <= self.last_key else slot
                for slot in new.slots
            )
            keys = {slot.key for slot in self.slots} | self.deleted | new.deleted
            merged = replace(merged, slots=slots, deleted=frozenset(keys - {s.key for s in slots}))
        return merged

    def _with_slot(self, number: int, slot: Slot) -> Self:
        return replace(self, slots=(*self.slots[: number - 1], slot, *self.slots[number:]))

    def _step_before(self, number: int) -> float:
        """A step of the curve between those of level `number` and the level before."""
        if self.curve is None:
            raise InputError(
                f"{self.pack.name} is a list of boards with no curve, so each level needs a board"
            )
        earlier = [slot.step for slot in self.slots[: number - 1] if slot.step] or [1]
        later = [slot.step for slot in self.slots[number - 1 :] if slot.step] or [self.length]
        return round((earlier[-1] + later[0]) / 2, 2)


def check_length(length: int) -> None:
    if not 1 <= length <= MAX_PACK_LEVELS:
        raise InputError(f"a pack holds 1 to {MAX_PACK_LEVELS:,} levels, not {length:,}")


def check_number(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise InputError(f"levels are numbered 1 to {count}, not {number}")


def fits(board: Board, rules: Rules) -> bool:
    """Whether `board` can be a level of a pack with these rules."""
    return plays_alike(board.rules, rules)


def _holding(slot: Slot, board: Board, rules: Rules) -> Slot:
    own = board.rules
    if own != rules and not fits(board, rules):
        raise InputError("only a board's holes and its goal may differ from the pack's rules")
    if own.goal and None in own.goal:
        raise InputError("a pack's goal must give every cell a state")
    return replace(slot, board=board, rules=None if own == rules else own)
