"""A position, which is the rules and the state of every light, and its text as people type it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import isqrt
from typing import Self, TypeAlias

from lightsout.errors import InputError, located
from lightsout.layout import HOLE, Grid, Layout, layout_of
from lightsout.picture import Picture
from lightsout.rules import MAX_SIDE, Goal, Rules

Rows: TypeAlias = tuple[tuple[int, ...], ...]  # such as ((0, 1), (1, 1))
Size: TypeAlias = tuple[int, int]  # (width, height)

MAX_TEXT = 8 * MAX_SIDE**2

ANY_STATE = "?"  # in a goal, a light that may end as it likes

_VALUES = {".": 0, "#": 1} | {str(digit): digit for digit in range(10)}
_STRAY = re.compile(rf"[^0-9.#{HOLE}]")
_FORMATTED_NUMBER = re.compile(
    r"\d+([.,]\d+)?e[+-]?\d+"  # 1.01011E+24
    r"|[1-9]\d{0,2}(,\d{3}){4,}(\.0+)?"  # 1,010,110,101,000,...
    r"|[1-9]\d{0,2}(\.\d{3}){4,}(,0+)?"
    r"|\d{5,}[.,]0{1,2}",  # 1010110101.0
    re.IGNORECASE,
)
SPREADSHEET_ADVICE = "Keep the column as text, or put / between the rows"

# Thousands of boards then share one value, and all that it has worked out.
_plain_rules = lru_cache(maxsize=64, typed=True)(Rules.on)


class StraySymbol(InputError):
    """A board has a character that stands for no state."""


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
        rules = rules or _plain_rules(layout_of(layout, tuple(map(len, rows))), states)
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
        return self.rules.text(self.cells)

    def __repr__(self) -> str:
        rules = self.rules
        how = f"states={rules.states}" if rules.is_classic else f"rules={rules!r}"
        return f"Board.parse({str(self)!r}, {how})"

    def _repr_svg_(self) -> str:
        return self.picture().svg()


@lru_cache(maxsize=64)
def symmetries(rules: Rules) -> list[list[int]]:
    """Each turn or flip that keeps presses, holes and goal, as cell numbers; the identity first."""
    wanted, effects = rules.goal or (0,) * rules.cell_count, rules.effects
    marks = [(state, cell in rules.hole_cells) for cell, state in enumerate(wanted)]

    def keeps(order: tuple[int, ...]) -> bool:
        return [marks[cell] for cell in order] == marks and all(
            effects[source] == tuple(sorted(order[light] for light in lights))
            for source, lights in zip(order, effects, strict=True)
        )

    return [list(order) for order in rules.layout.symmetries if keeps(order)]


def canonical(board: Board) -> Board:
    """The one board that stands for `board` and all its rotations and reflections."""
    images = ([board.cells[cell] for cell in order] for order in symmetries(board.rules))
    return Board(board.rules, tuple(min(images)))


def is_flat(width: int, smallest: int = 4) -> bool:
    """Whether a line of this many cells could be a whole square board."""
    return (side := isqrt(width)) >= smallest and side * side == width


def split_rows(text: str) -> list[str]:
    """The rows of `text`, one character a cell. A flat board stays one row."""
    rows: list[str] = []
    for line in re.split(r"[/\r\n]", text):
        words = line.split()
        rows += ["".join(words)] if max(map(len, words), default=0) == 1 else words
    return rows


def parse_rows(text: str, size: Size | None = None, *, even: bool = True) -> list[list[int | None]]:
    """Read rows split by `/`, spaces or lines, or one flat string. A hole is None.

    Rows that need not be `even`, as on other layouts than the grid, are taken as they come.
    """
    if len(text) > MAX_TEXT:
        raise InputError(f"the board is too long; the limit is {MAX_SIDE}×{MAX_SIDE} cells")
    text = text.strip()
    if _FORMATTED_NUMBER.fullmatch(text):
        raise InputError(
            f"a spreadsheet has turned this board into the number {text}, which can lose cells. "
            + SPREADSHEET_ADVICE
        )
    rows = split_rows(text)
    if not rows:
        raise InputError("the board is empty; type its rows like 010/111/010")
    for number, row in enumerate(rows, 1):
        if stray := _STRAY.search(row):
            raise StraySymbol(
                f"row {number}, column {stray.end()} is {stray[0]!r}; "
                "a cell is a digit, or . for off, # for on and _ for a hole"
            )
        if even and len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} cells, but row 1 has {len(rows[0])}")
    if even and len(rows) == 1 and "/" not in text:
        rows = _fold(rows[0], size)
    if size and (len(rows[0]), len(rows)) != size:
        raise InputError(
            f"the board is {len(rows[0])}×{len(rows)}, but its size says {size[0]}×{size[1]}"
        )
    return [list(map(_VALUES.get, row)) for row in rows]


def rows_on(text: str, layout: Layout) -> list[list[int | None]]:
    """The rows of a text that is meant for this layout."""
    if isinstance(layout, Grid):
        return parse_rows(text, (layout.width, layout.height))
    return parse_rows(text, even=False)


def _fold(flat: str, size: Size | None) -> list[str]:
    width, height = size or (isqrt(len(flat)),) * 2
    if len(flat) == width * height:
        return [flat[start : start + width] for start in range(0, len(flat), width)]
    wanted = f"a {width}×{height} board" if size else "a square board"
    problem = f"{len(flat)} cells do not make {wanted}"
    is_number = flat.isdigit() and (flat == "0" or not flat.startswith("0"))
    if is_number and (not size or len(flat) < width * height):
        raise InputError(
            f"{problem}; a spreadsheet may have read it as a number and dropped its leading zeros. "
            + SPREADSHEET_ADVICE
        )
    raise InputError(problem if size else f"{problem}; put / between the rows")
