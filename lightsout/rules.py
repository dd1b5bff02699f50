"""What a press does and what wins, as data."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from numbers import Integral
from typing import Any, Self, TypeAlias

from lightsout.errors import InputError
from lightsout.layout import Grid, Layout, grid

Cell: TypeAlias = tuple[int, int]  # (row, column) from the top left, such as (0, 3)
Shape: TypeAlias = tuple[Cell, ...]  # offsets from the pressed cell, such as ((0, 0), (0, 1))
Wiring: TypeAlias = tuple[tuple[int, ...], ...]  # for each cell number, the numbers it changes
Goal: TypeAlias = tuple[int | None, ...]  # each cell's wanted state, row by row; None for any

MAX_SIDE = 64
STATE_COUNTS = tuple(range(2, 10))

SHAPES: dict[str, Shape] = {
    "plus": ((-1, 0), (0, -1), (0, 0), (0, 1), (1, 0)),
    "diagonal": ((-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)),
    "square": tuple((row, column) for row in (-1, 0, 1) for column in (-1, 0, 1)),
    "neighbours": ((-1, 0), (0, -1), (0, 1), (1, 0)),
    "knight": ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (0, 0), (1, -2), (1, 2), (2, -1), (2, 1)),
}
SHAPE_NAMES = (*SHAPES, "lines", "merlin")  # the last two depend on the place of the press
LAYOUT_SHAPES = ("plus", "neighbours")  # those that mean something on any layout

_BY_SIZE = Grid(0, 0)  # any grid stands for the one of the rules' own width and height


@dataclass(frozen=True, repr=False)
class Rules:
    """A grid on which a press adds 1, modulo `states`, to every cell under `shape`.

    `shape` is a name from SHAPE_NAMES or a tuple of offsets. With `wrap` the edges join up. A
    `locked` cell cannot be pressed, though presses nearby still change it. `wiring` replaces shape
    and wrap where every cell has an effect of its own. `holes` have no light and no button; a press
    changes the other cells under its shape as usual. `goal` is the board that wins, if that is not
    the dark one. `locked` and `holes` are given as (row, column) pairs, and `locked_cells` and
    `hole_cells` have them as indexes into the `layout`.

    `Rules.on` takes any other layout, where the plus changes a cell and its neighbours. With
    `lit_only`, only a light that is on can be pressed.

    >>> Rules(3, 3, shape="lines", holes={(0, 1)}).effects[0]
    (0, 2, 3, 6)
    """

    width: int
    height: int
    states: int = 2
    shape: str | Shape = "plus"
    wrap: bool = False
    locked: frozenset[Cell] = frozenset()
    wiring: Wiring | None = None
    holes: frozenset[Cell] = frozenset()
    goal: Goal | None = None
    layout: Layout = _BY_SIZE
    lit_only: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.layout, Layout):
            raise InputError(f"layout must be a Layout, such as Cube(3), not {self.layout!r:.40}")
        if not self.is_grid:
            object.__setattr__(self, "width", max(self.layout.lengths))
            object.__setattr__(self, "height", len(self.layout.lengths))
        elif not all(
            isinstance(n, Integral) and 1 <= n <= MAX_SIDE for n in (self.width, self.height)
        ):
            raise InputError(
                f"a grid is 1 to {MAX_SIDE} cells a side, not {self.width}×{self.height}"
            )
        else:
            object.__setattr__(self, "layout", grid(int(self.width), int(self.height)))
        # Any collection is welcome; equal rules must hash alike, because they key the caches.
        object.__setattr__(self, "holes", frozenset(_pairs(self.holes, "holes")))
        object.__setattr__(self, "locked", frozenset(_pairs(self.locked, "locked")) - self.holes)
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
        if self.goal is not None:
            object.__setattr__(self, "goal", self._checked_goal(self.goal))
        if self.lit_only and (problem := self._lit_only_problem()):
            raise InputError(f"lit-only play {problem}")

    @classmethod
    def on(cls, layout: Layout, states: int = 2, **others: Any) -> Self:
        """Rules on any layout.

        >>> from lightsout import Hexagons
        >>> Rules.on(Hexagons((2, 3, 2))).effects[0]
        (0, 1, 2, 3)
        """
        return cls(max(layout.lengths), len(layout.lengths), states, layout=layout, **others)

    def _lit_only_problem(self) -> str | None:
        if self.states != 2:
            return f"needs two states, not {self.states}"
        if self.goal:
            return "turns every light off, so it takes no goal"
        if idle := [cell for cell in self.buttons if cell not in self.effects[cell]]:
            name = self.layout.name(idle[0])
            return f"needs presses that flip their own light, and that of {name} does not"
        return None

    def _checked_goal(self, goal: Goal) -> Goal | None:
        """The goal with 0 in its holes, or None where that makes it the dark board."""
        if not isinstance(goal, Collection) or len(goal) != self.cell_count:
            raise InputError(f"the goal must list {self.cell_count} cells, row by row")
        for state in goal:
            if state is not None and not (isinstance(state, Integral) and 0 <= state < self.states):
                raise InputError(f"a cell of the goal is 0 to {self.states - 1}, not {state!r}")
        wanted = [None if state is None else int(state) for state in goal]
        for cell in self.hole_cells:
            wanted[cell] = 0
        return None if set(wanted) == {0} else tuple(wanted)

    def _problem(self) -> str | None:
        if not isinstance(self.states, Integral) or self.states not in STATE_COUNTS:
            return f"the number of states must be 2 to 9, not {self.states!r}"
        if not self.shape or (isinstance(self.shape, str) and self.shape not in SHAPE_NAMES):
            return f"the press shape must be offsets or one of {', '.join(SHAPE_NAMES)}"
        if not self.is_grid and (self.wrap or self.shape not in LAYOUT_SHAPES):
            return (
                f"the layout {self.layout.kind} has no wrap, "
                f"and its press shape is {' or '.join(LAYOUT_SHAPES)}"
            )
        if self.shape == "merlin" and (self.width, self.height) != (3, 3):
            return f"the shape merlin needs a 3×3 grid, not {self.width}×{self.height}"
        for kind, cells in (("locked cell", self.locked), ("hole", self.holes)):
            if outside := sorted(cell for cell in cells if not self.contains(cell)):
                return f"the {kind} {outside[0]} is outside the {self.layout.title} grid"
        if self.wiring is not None and (
            len(self.wiring) != self.cell_count
            or any(not 0 <= number < self.cell_count for wires in self.wiring for number in wires)
        ):
            return f"the wiring must list cells of the grid for each of {self.cell_count} cells"
        return None

    @property
    def is_grid(self) -> bool:
        return isinstance(self.layout, Grid)

    @cached_property
    def cell_count(self) -> int:
        return self.layout.cell_count

    @cached_property
    def hole_cells(self) -> frozenset[int]:
        return self._cells_at(self.holes)

    @cached_property
    def locked_cells(self) -> frozenset[int]:
        return self._cells_at(self.locked)

    def _cells_at(self, places: Iterable[Cell]) -> frozenset[int]:
        return frozenset(cell for at in places if (cell := self.layout.cell_at(*at)) is not None)

    @cached_property
    def lights(self) -> tuple[int, ...]:
        """Every cell but the holes."""
        return tuple(cell for cell in range(self.cell_count) if cell not in self.hole_cells)

    @cached_property
    def buttons(self) -> tuple[int, ...]:
        """Every light that is not locked."""
        return tuple(cell for cell in self.lights if cell not in self.locked_cells)

    def with_holes(self, cells: Iterable[int]) -> Self:
        return replace(self, holes=frozenset(self.layout.places[cell] for cell in cells))

    def with_locked(self, cells: Iterable[int]) -> Self:
        return replace(self, locked=frozenset(self.layout.places[cell] for cell in cells))

    def contains(self, cell: Cell) -> bool:
        return self.layout.cell_at(*cell) is not None

    def can_press(self, cell: Cell) -> bool:
        return self.contains(cell) and cell not in self.locked and cell not in self.holes

    @cached_property
    def effects(self) -> Wiring:
        """For each cell number, the cells that pressing it changes: none if it has no button."""
        return tuple(self._effect(number) for number in range(self.cell_count))

    @cached_property
    def surroundings(self) -> Wiring:
        """For each cell, the others that touch it, if only at a corner."""
        if not self.wrap:
            return self.layout.surroundings
        around = Rules(self.width, self.height, shape="square", wrap=True).effects
        return tuple(tuple(c for c in cells if c != cell) for cell, cells in enumerate(around))

    def _effect(self, cell: int) -> tuple[int, ...]:
        if cell in self.hole_cells or cell in self.locked_cells:
            return ()
        if self.wiring is not None:
            changed = frozenset(self.wiring[cell])
        elif self.is_grid:
            changed = self._cells_at(self._reach(*self.layout.places[cell]))
        else:
            changed = frozenset(self.layout.neighbours[cell] + (cell,) * (self.shape == "plus"))
        return tuple(sorted(changed - self.hole_cells))

    def _reach(self, row: int, column: int) -> set[Cell]:
        """The places of a grid under a press, with any that are holes or lie off it."""
        if self.shape == "lines":
            across = {(row, c) for c in range(self.width)}
            return across | {(r, column) for r in range(self.height)}
        if self.shape == "merlin":
            if (row, column) == (1, 1):
                return {(1 + down, 1 + right) for down, right in SHAPES["plus"]}
            near = {(row + down, column + right) for down, right in SHAPES["square"]}
            if 1 not in (row, column):
                return near
            return {(r, c) for r, c in near if (c == column if row == 1 else r == row)}
        offsets = SHAPES[self.shape] if isinstance(self.shape, str) else self.shape
        cells = {(row + down, column + right) for down, right in offsets}
        return {(r % self.height, c % self.width) for r, c in cells} if self.wrap else cells

    @property
    def is_classic(self) -> bool:
        """Whether the size and the number of states say everything about these rules."""
        extras = (self.wrap, self.locked, self.wiring, self.holes, self.goal, self.lit_only)
        return self.is_grid and self.shape == "plus" and not any(extras)

    def __repr__(self) -> str:
        given = {f.name: v for f in fields(self) if (v := getattr(self, f.name)) != f.default}
        if self.holes:
            given["holes"] = sorted(self.holes)
        for name in ("layout",) if self.is_grid else ("width", "height", "layout"):
            del given[name]
        named = [f"{name}={value!r}" for name, value in given.items()]
        if self.is_grid:
            return f"Rules({', '.join(named)})"
        return f"Rules.on({', '.join([repr(self.layout), *named])})"


def _pairs(cells: frozenset[Cell] | Shape, name: str) -> Shape:
    try:
        return tuple(sorted({(int(row), int(column)) for row, column in cells}))
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold (row, column) pairs, not {cells!r}") from None
