"""What a press does, as data."""

from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral
from typing import TypeAlias

from lightsout.errors import InputError

Cell: TypeAlias = tuple[int, int]  # (row, column) from the top left, such as (0, 3)
Shape: TypeAlias = tuple[Cell, ...]  # offsets from the pressed cell, such as ((0, 0), (0, 1))
Wiring: TypeAlias = tuple[tuple[int, ...], ...]  # for each cell number, the numbers it changes

MAX_SIDE = 32
STATE_COUNTS = (2, 3, 5, 7)

SHAPES: dict[str, Shape] = {
    "plus": ((-1, 0), (0, -1), (0, 0), (0, 1), (1, 0)),
    "diagonal": ((-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)),
    "square": tuple((row, column) for row in (-1, 0, 1) for column in (-1, 0, 1)),
    "neighbours": ((-1, 0), (0, -1), (0, 1), (1, 0)),
    "knight": ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (0, 0), (1, -2), (1, 2), (2, -1), (2, 1)),
}


@dataclass(frozen=True, repr=False)
class Rules:
    """A grid on which a press adds 1, modulo `states`, to every cell under `shape`.

    `shape` is a name from SHAPES or a tuple of offsets. With `wrap` the edges join up. A `locked`
    cell cannot be pressed, though presses nearby still change it. `wiring` replaces shape and wrap
    where every cell has an effect of its own. Cells are numbered row by row from 0.
    """

    width: int
    height: int
    states: int = 2
    shape: str | Shape = "plus"
    wrap: bool = False
    locked: frozenset[Cell] = frozenset()
    wiring: Wiring | None = None

    def __post_init__(self) -> None:
        # Any collection is welcome; equal rules must hash alike, because they key the caches.
        object.__setattr__(self, "locked", frozenset(_pairs(self.locked, "locked")))
        if not isinstance(self.shape, str):
            offsets = _pairs(self.shape, "shape")
            names = (name for name, shape in SHAPES.items() if shape == offsets)
            object.__setattr__(self, "shape", next(names, offsets))
        if self.wiring is not None:
            object.__setattr__(self, "wiring", tuple(tuple(sorted(set(w))) for w in self.wiring))
        if problem := self._problem():
            raise InputError(problem)
        for name in ("width", "height", "states"):
            object.__setattr__(self, name, int(getattr(self, name)))

    def _problem(self) -> str | None:
        sides = (self.width, self.height)
        if not all(isinstance(side, Integral) and 1 <= side <= MAX_SIDE for side in sides):
            return f"a grid is 1 to {MAX_SIDE} cells a side, not {self.width}×{self.height}"
        if not isinstance(self.states, Integral) or self.states not in STATE_COUNTS:
            return f"the number of states must be 2, 3, 5 or 7, not {self.states!r}"
        if not self.shape or (isinstance(self.shape, str) and self.shape not in SHAPES):
            return f"the press shape must be offsets or one of {', '.join(SHAPES)}"
        if outside := sorted(cell for cell in self.locked if not self.contains(cell)):
            return f"the locked cell {outside[0]} is outside the {self.width}×{self.height} grid"
        if self.wiring is not None and (
            len(self.wiring) != self.cell_count
            or any(not 0 <= number < self.cell_count for wires in self.wiring for number in wires)
        ):
            return f"the wiring must list cells of the grid for each of {self.cell_count} cells"
        return None

    @property
    def cell_count(self) -> int:
        return self.width * self.height

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width

    def can_press(self, cell: Cell) -> bool:
        return self.contains(cell) and cell not in self.locked

    @cached_property
    def effects(self) -> Wiring:
        """For each cell number, the cells that pressing it changes: none if it is locked."""
        return tuple(self._effect(number) for number in range(self.cell_count))

    def _effect(self, number: int) -> tuple[int, ...]:
        row, column = divmod(number, self.width)
        if (row, column) in self.locked:
            return ()
        if self.wiring is not None:
            return self.wiring[number]
        offsets = SHAPES[self.shape] if isinstance(self.shape, str) else self.shape
        cells = {(row + down, column + right) for down, right in offsets}
        if self.wrap:
            cells = {(r % self.height, c % self.width) for r, c in cells}
        return tuple(sorted(r * self.width + c for r, c in cells if self.contains((r, c))))

    @property
    def is_classic(self) -> bool:
        """Whether the size and the number of states say everything about these rules."""
        return self.shape == "plus" and not (self.wrap or self.locked or self.wiring)

    def __repr__(self) -> str:
        given = (f.name for f in fields(self) if getattr(self, f.name) != f.default)
        return f"Rules({', '.join(f'{name}={getattr(self, name)!r}' for name in given)})"


def _pairs(cells: frozenset[Cell] | Shape, name: str) -> Shape:
    try:
        return tuple(sorted({(int(row), int(column)) for row, column in cells}))
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold (row, column) pairs, not {cells!r}") from None
