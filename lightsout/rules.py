"""What a press does and what wins, as data."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from numbers import Integral
from typing import Any, Self, TypeAlias

from lightsout.errors import InputError
from lightsout.layout import HOLE, Grid, Layout, Place, grid

Shape: TypeAlias = tuple[Place, ...]  # offsets from the pressed cell, such as ((0, 0), (0, 1))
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

# What each of Merlin's nine keys changes.
_MERLIN = ("0134", "012", "1245", "036", "13457", "258", "3467", "678", "4578")
_BY_SIZE = grid(1, 1)  # any grid stands for the one of the rules' own width and height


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
    locked: frozenset[Place] = frozenset()
    wiring: Wiring | None = None
    holes: frozenset[Place] = frozenset()
    goal: Goal | None = None
    layout: Layout = field(default=_BY_SIZE, hash=False)  # slow to hash, and the size is in already
    lit_only: bool = False

    def __post_init__(self) -> None:
        # Any collection is welcome; equal rules must hash alike, because they key the caches.
        settle, layout = vars(self).update, self._checked_layout()
        settle(layout=layout, width=max(layout.lengths), height=len(layout.lengths))
        settle(wrap=bool(self.wrap), lit_only=bool(self.lit_only))
        settle(holes=frozenset(_pairs(self.holes, "holes")))
        settle(locked=frozenset(_pairs(self.locked, "locked")) - self.holes)
        if not isinstance(self.shape, str):
            offsets = _pairs(self.shape, "shape")
            settle(shape=next((name for name in SHAPES if SHAPES[name] == offsets), offsets))
        if self.wiring is not None:
            settle(wiring=tuple(tuple(sorted(set(wires))) for wires in self.wiring))
        self._check_presses()
        settle(states=int(self.states), goal=None if self.goal is None else self._checked_goal())
        if self.lit_only:
            self._check_lit_only()

    @classmethod
    def on(cls, layout: Layout, states: int = 2, **others: Any) -> Self:
        """Rules on any layout.

        >>> from lightsout import Hexagons
        >>> Rules.on(Hexagons((2, 3, 2))).effects[0]
        (0, 1, 2, 3)
        """
        return cls(max(layout.lengths), len(layout.lengths), states, layout=layout, **others)

    def _checked_layout(self) -> Layout:
        if not isinstance(self.layout, Layout):
            raise InputError(f"layout must be a Layout, such as Cube(3), not {self.layout!r:.40}")
        if not self.is_grid:
            return self.layout
        width, height = self.width, self.height
        if not all(isinstance(n, Integral) and 1 <= n <= MAX_SIDE for n in (width, height)):
            raise InputError(f"a grid is 1 to {MAX_SIDE} cells a side, not {width}×{height}")
        return grid(int(width), int(height))

    def _check_presses(self) -> None:
        layout, count = self.layout, self.cell_count
        if not isinstance(self.states, Integral) or self.states not in STATE_COUNTS:
            raise InputError(f"the number of states must be 2 to 9, not {self.states!r}")
        if not self.shape or (isinstance(self.shape, str) and self.shape not in SHAPE_NAMES):
            raise InputError(f"the press shape must be offsets or one of {', '.join(SHAPE_NAMES)}")
        if not self.is_grid and (self.wrap or self.shape not in LAYOUT_SHAPES):
            raise InputError(
                f"the layout {layout.kind} has no wrap, "
                f"and its press shape is {' or '.join(LAYOUT_SHAPES)}"
            )
        if self.shape == "merlin" and layout != grid(3, 3):
            raise InputError(f"the shape merlin needs a 3×3 grid, not {layout.title}")
        for kind, places in (("locked cell", self.locked), ("hole", self.holes)):
            if outside := [place for place in places if layout.cell_at(*place) is None]:
                raise InputError(f"the {kind} {min(outside)} is outside the {layout.title} grid")
        if self.wiring is not None and (
            len(self.wiring) != count or any(not 0 <= n < count for n in chain(*self.wiring))
        ):
            raise InputError(f"the wiring must list cells of the grid for each of {count} cells")

    def _checked_goal(self) -> Goal | None:
        """The goal with 0 in its holes, or None where that makes it the dark board."""
        if not isinstance(self.goal, Collection) or len(self.goal) != self.cell_count:
            raise InputError(f"the goal must list {self.cell_count} cells, row by row")
        wanted: list[int | None] = []
        for cell, state in enumerate(self.goal):
            if state is not None and not (isinstance(state, Integral) and 0 <= state < self.states):
                raise InputError(f"a cell of the goal is 0 to {self.states - 1}, not {state!r}")
            wanted.append(0 if cell in self.hole_cells else None if state is None else int(state))
        return None if set(wanted) == {0} else tuple(wanted)

    def _check_lit_only(self) -> None:
        if self.states != 2:
            raise InputError(f"lit-only play needs two states, not {self.states}")
        if self.goal:
            raise InputError("lit-only play turns every light off, so it takes no goal")
        if idle := [cell for cell in self.buttons if cell not in self.effects[cell]]:
            raise InputError(
                "lit-only play needs presses that flip their own light, "
                f"and that of {self.layout.name(idle[0])} does not"
            )

    @property
    def is_grid(self) -> bool:
        return isinstance(self.layout, Grid)

    @cached_property
    def cell_count(self) -> int:
        return self.layout.cell_count

    @cached_property
    def hole_cells(self) -> frozenset[int]:
        return self.layout.cells_at(self.holes)

    @cached_property
    def locked_cells(self) -> frozenset[int]:
        return self.layout.cells_at(self.locked)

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

    @property
    def offsets(self) -> Shape:
        """Of the shape; none where they depend on the place of the press."""
        return SHAPES.get(self.shape, ()) if isinstance(self.shape, str) else self.shape

    @cached_property
    def effects(self) -> Wiring:
        """For each cell number, the cells that pressing it changes: none if it has no button."""
        cells = range(self.cell_count)
        return tuple(tuple(sorted(self._reach(cell) - self.hole_cells)) for cell in cells)

    @cached_property
    def surroundings(self) -> Wiring:
        """For each cell, the others that touch it, if only at a corner."""
        if not self.wrap:
            return self.layout.surroundings
        around = Rules(self.width, self.height, shape="square", wrap=True).effects
        return tuple(tuple(c for c in cells if c != cell) for cell, cells in enumerate(around))

    def _reach(self, cell: int) -> frozenset[int]:
        """The cells under a press, with any that are holes."""
        if cell in self.hole_cells or cell in self.locked_cells:
            return frozenset()
        if self.wiring or self.shape == "merlin":
            return frozenset(map(int, (self.wiring or _MERLIN)[cell]))
        if not isinstance(self.layout, Grid):
            return frozenset(self.layout.neighbours[cell] + (cell,) * (self.shape == "plus"))
        if self.shape == "lines":
            return self.layout.in_line_with(cell)
        return self.layout.around(cell, self.offsets, wrap=self.wrap)

    def text(self, symbols: Iterable[object]) -> str:
        """A character for each cell, on one line, with `_` in the holes."""
        return self.layout.text(HOLE if n in self.hole_cells else s for n, s in enumerate(symbols))

    @property
    def is_classic(self) -> bool:
        """Whether the size and the number of states say everything about these rules."""
        extras = (self.wrap, self.locked, self.wiring, self.holes, self.goal, self.lit_only)
        return self.is_grid and self.shape == "plus" and not any(extras)

    def __repr__(self) -> str:
        hidden = ("layout",) if self.is_grid else ("width", "height", "layout")
        given = {f.name: v for f in fields(self) if (v := getattr(self, f.name)) != f.default}
        given |= {"holes": sorted(self.holes)} if self.holes else {}
        named = "".join(f", {name}={given[name]!r}" for name in given if name not in hidden)
        return f"Rules({named[2:]})" if self.is_grid else f"Rules.on({self.layout}{named})"


def _pairs(cells: frozenset[Place] | Shape, name: str) -> Shape:
    try:
        return tuple(sorted({(int(row), int(column)) for row, column in cells}))
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold (row, column) pairs, not {cells!r}") from None
