"""A position: the rules, and the state of every light."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

from lightsout.errors import InputError, located
from lightsout.layout import HOLE, layout_of
from lightsout.notation import ANY_STATE, parse_rows, rows_on
from lightsout.picture import Picture
from lightsout.rules import Goal, Rules

Rows: TypeAlias = tuple[tuple[int, ...], ...]  # such as ((0, 1), (1, 1))


@dataclass(frozen=True, repr=False)
class Board:
    """An immutable board. `cells` runs row by row, and is 0 for a light that is off or a hole.

    >>> print(Board.parse("000/000/000").press(1, 1))
    010/111/010
    """

    rules: Rules
    cells: tuple[int, ...]

    def __post_init__(self) -> None:
        rules, cells = self.rules, tuple(map(int, self.cells))
        object.__setattr__(self, "cells", cells)
        if len(cells) != rules.cell_count:
            raise InputError(f"{len(cells)} cells do not make a {rules.layout.title} board")
        if min(cells) < 0 or max(cells) >= rules.states:
            cell = next(n for n, value in enumerate(cells) if not 0 <= value < rules.states)
            raise InputError(
                f"{rules.layout.name(cell)} is {cells[cell]}, "
                f"but with {rules.states} states a cell is 0 to {rules.states - 1}"
            )
        if lit_holes := [cell for cell in rules.hole_cells if cells[cell]]:
            raise InputError(f"{rules.layout.name(min(lit_holes))} is a hole, so it has no light")

    @classmethod
    def parse(
        cls, text: str, states: int = 2, *, rules: Rules | None = None, layout: str = "square"
    ) -> Self:
        """Read digits or `.#`, in rows split by `/`, spaces or lines, or as one flat square.

        `rules`, where given, settle the size and the number of states. Each `_` adds a hole.
        `layout` may be hex, triangles or cube.

        >>> print(Board.parse("0/00/000", layout="hex").press(0, 0))
        1/11/000
        >>> print(Board.parse("_#_ ### _#_").press(0, 1))
        _0_/101/_1_
        """
        rows = rows_on(text, rules.layout) if rules else parse_rows(text, even=layout == "square")
        rules = rules or Rules.on(layout_of(layout, tuple(map(len, rows))), states)
        return cls.from_rows(rows, states, rules=rules)

    @classmethod
    def from_rows(
        cls, rows: Iterable[Iterable[int | None]], states: int = 2, *, rules: Rules | None = None
    ) -> Self:
        """Build a board from nested lists or a two-dimensional array. Each None adds a hole."""
        grid = [list(row) for row in rows]
        rules = rules or Rules(len(grid[0]) if grid else 0, len(grid), states)
        if rules.is_grid and any(len(row) != rules.width for row in grid):
            raise InputError(f"every row must have {rules.width} cells")
        cells = rules.layout.values_in(grid)
        holes = {cell for cell, value in enumerate(cells) if value is None}
        if not holes <= rules.hole_cells:
            rules = rules.with_holes(rules.hole_cells | holes)
        return cls(rules, tuple(value or 0 for value in cells))

    @classmethod
    def dark(cls, rules: Rules) -> Self:
        return cls(rules, (0,) * rules.cell_count)

    @property
    def rows(self) -> Rows:
        return self.rules.layout.rows(self.cells)

    @property
    def lit(self) -> int:
        """How many lights are not off."""
        return len(self.cells) - self.cells.count(0)

    @property
    def goal(self) -> Self:
        """The board that wins, dark wherever any state will do."""
        wanted = self.rules.goal or (0,) * len(self.cells)
        return type(self)(self.rules, tuple(state or 0 for state in wanted))

    def with_goal(self, text: str) -> Self:
        """The same lights, to be made into `text`: a board, `off`, or `on` for the last state.

        A light that is `?` in the text may end in any state.

        >>> Board.parse("101/000/101").with_goal("on").press(1, 1).is_solved
        True
        """
        rules, word = self.rules, text.strip().lower()
        goal: Goal = (rules.states - 1 if word == "on" else 0,) * rules.cell_count
        if word not in ("on", "off"):
            with located("the goal"):
                drawn, or_lit = (
                    Board.parse(text.replace(ANY_STATE, state), rules=rules.with_holes(()))
                    for state in "01"
                )
                if strays := drawn.rules.hole_cells - rules.hole_cells:
                    raise InputError(f"{rules.layout.name(min(strays))} is no hole on the board")
            pairs = zip(drawn.cells, or_lit.cells, strict=True)
            goal = tuple(state if state == other else None for state, other in pairs)
        return type(self)(replace(rules, goal=goal), self.cells)

    @property
    def excess(self) -> tuple[int, ...]:
        """How many states each light is past its goal. To clear these is to solve the board."""
        goal, states = self.rules.goal, self.rules.states
        if goal is None:
            return self.cells
        pairs = zip(self.cells, goal, strict=True)
        return tuple(0 if wanted is None else (state - wanted) % states for state, wanted in pairs)

    @property
    def is_solved(self) -> bool:
        return not any(self.excess)

    def can_press(self, cell: int) -> bool:
        """Whether the rules allow a press of this cell now."""
        rules = self.rules
        is_light = 0 <= cell < len(self.cells) and cell not in rules.hole_cells
        is_button = is_light and cell not in rules.locked_cells
        return is_button and (self.cells[cell] > 0 or not rules.lit_only)

    def after(self, *presses: int) -> Self:
        """The board that results from pressing these cells, given by index.

        >>> print(Board.parse("000/000/000").after(0, 8))
        110/101/011
        """
        rules, cells = self.rules, list(self.cells)
        for pressed in presses:
            if not 0 <= pressed < len(cells):
                raise InputError(f"the cell {pressed} is outside the board")
            if pressed in rules.hole_cells or pressed in rules.locked_cells:
                cause = "a hole" if pressed in rules.hole_cells else "locked"
                raise InputError(f"the cell {rules.layout.places[pressed]} is {cause}")
            if rules.lit_only and not cells[pressed]:
                place = rules.layout.places[pressed]
                raise InputError(f"the cell {place} is off, and only a lit light can be pressed")
            for cell in rules.effects[pressed]:
                cells[cell] = (cells[cell] + 1) % rules.states
        return type(self)(rules, tuple(cells))

    def press(self, row: int, column: int) -> Self:
        """Press a cell, and give the board that results. Rows and columns count from 0."""
        if (cell := self.rules.layout.cell_at(row, column)) is None:
            raise InputError(f"the cell ({row}, {column}) is outside the board")
        return self.after(cell)

    def picture(self, marks: Sequence[object] = ()) -> Picture:
        """What there is to draw. `marks` has something to write on each cell."""
        return Picture.of(self.rules, self.cells, marks)

    def __str__(self) -> str:
        holes = self.rules.hole_cells
        return self.rules.layout.text(HOLE if n in holes else v for n, v in enumerate(self.cells))

    def __repr__(self) -> str:
        rules = self.rules
        how = f"states={rules.states}" if rules.is_classic else f"rules={rules!r}"
        return f"Board.parse({str(self)!r}, {how})"

    def _repr_svg_(self) -> str:
        return self.picture().svg()
