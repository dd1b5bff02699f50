"""A position: the rules, and the state of every light."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, TypeAlias

from lightsout.errors import InputError
from lightsout.notation import parse_rows
from lightsout.picture import board_svg
from lightsout.rules import Rules

Rows: TypeAlias = tuple[tuple[int, ...], ...]  # such as ((0, 1), (1, 1))


@dataclass(frozen=True, repr=False)
class Board:
    """An immutable board. `cells` runs row by row, and 0 is off."""

    rules: Rules
    cells: tuple[int, ...]

    def __post_init__(self) -> None:
        rules, cells = self.rules, tuple(map(int, self.cells))
        object.__setattr__(self, "cells", cells)
        if len(cells) != rules.cell_count:
            raise InputError(f"{len(cells)} cells do not make a {rules.width}×{rules.height} board")
        if min(cells) < 0 or max(cells) >= rules.states:
            number = next(n for n, value in enumerate(cells) if not 0 <= value < rules.states)
            row, column = divmod(number, rules.width)
            raise InputError(
                f"row {row + 1}, column {column + 1} is {cells[number]}, "
                f"but with {rules.states} states a cell is 0 to {rules.states - 1}"
            )

    @classmethod
    def parse(cls, text: str, states: int = 2, *, rules: Rules | None = None) -> Self:
        """Read digits or `.#`, in rows split by `/`, spaces or lines, or as one flat square.

        `rules`, where given, settle the size and the number of states.
        """
        rows = parse_rows(text, (rules.width, rules.height) if rules else None)
        return cls.from_rows(rows, states, rules=rules)

    @classmethod
    def from_rows(
        cls, rows: Iterable[Iterable[int]], states: int = 2, *, rules: Rules | None = None
    ) -> Self:
        """Build a board from nested lists or a two-dimensional array."""
        grid = [list(row) for row in rows]
        rules = rules or Rules(len(grid[0]) if grid else 0, len(grid), states)
        if any(len(row) != rules.width for row in grid):
            raise InputError(f"every row must have {rules.width} cells")
        return cls(rules, tuple(value for row in grid for value in row))

    @classmethod
    def dark(cls, rules: Rules) -> Self:
        return cls(rules, (0,) * rules.cell_count)

    @property
    def rows(self) -> Rows:
        return as_rows(self.cells, self.rules.width)

    @property
    def lit(self) -> int:
        """How many lights are not off."""
        return len(self.cells) - self.cells.count(0)

    @property
    def is_solved(self) -> bool:
        return not any(self.cells)

    def press(self, row: int, column: int) -> Self:
        """The board after one press; rows and columns count from 0."""
        rules = self.rules
        if not rules.can_press((row, column)):
            cause = "locked" if rules.contains((row, column)) else "outside the board"
            raise InputError(f"the cell ({row}, {column}) is {cause}")
        cells = list(self.cells)
        for number in rules.effects[row * rules.width + column]:
            cells[number] = (cells[number] + 1) % rules.states
        return type(self)(rules, tuple(cells))

    def __str__(self) -> str:
        return rows_text(self.rows)

    def __repr__(self) -> str:
        rules = self.rules
        how = f"states={rules.states}" if rules.is_classic else f"rules={rules!r}"
        return f"Board.parse({str(self)!r}, {how})"

    def _repr_svg_(self) -> str:
        return board_svg(self.rules, self.cells)


def as_rows(values: Iterable[int], width: int) -> Rows:
    return tuple(zip(*[iter(values)] * width, strict=True))


def rows_text(rows: Rows) -> str:
    text = "/".join("".join(map(str, row)) for row in rows)
    # Without its slash, a single row would read back as a flat square.
    return text if len(rows) > 1 else f"{text}/"
