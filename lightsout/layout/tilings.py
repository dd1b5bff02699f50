"""Flat boards whose cells fit together: squares, hexagons and triangles."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise
from math import sqrt

from lightsout.errors import InputError
from lightsout.layout.base import Layout, Order, Outline, check_count, squares_at


@dataclass(frozen=True)
class Grid(Layout):
    """Squares in rows and columns."""

    kind = "square"
    width: int
    height: int

    @property
    def title(self) -> str:
        return f"{self.width}×{self.height}"

    @cached_property
    def lengths(self) -> tuple[int, ...]:
        return (self.width,) * self.height

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:
        return squares_at(self.places)

    @cached_property
    def symmetries(self) -> tuple[Order, ...]:
        # Simulated players take these in turn, so built levels depend on their order.
        rows, images = self.rows(range(self.cell_count)), []
        for image in (rows, tuple(zip(*rows, strict=True))):
            for _turn in range(4):
                images += [tuple(chain(*image))] * (len(image) == self.height)
                image = tuple(zip(*image, strict=True))[::-1]
        return tuple(images)

    @property
    def patterns(self) -> list[list[Order]]:
        rows = self.rows(range(self.cell_count))
        upside_down, half_turn = tuple(chain(*rows[::-1])), tuple(chain(*rows))[::-1]
        is_square = self.width == self.height
        other = tuple(chain(*zip(*rows, strict=True))) if is_square else upside_down
        return [[self.mirror], [self.mirror], [self.mirror, upside_down], [half_turn], [other]]


@dataclass(frozen=True)
class Hexagons(Layout):
    """Rows of hexagons. A row is centred under one whose length differs by an odd number, and
    lies half a cell to the right of one as long.

    >>> Hexagons((2, 3, 2)).neighbours[0]
    (1, 2, 3)
    """

    kind = "hex"
    row_lengths: tuple[int, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "row_lengths", tuple(self.row_lengths))
        check_count(sum(self.lengths) if min(self.lengths, default=0) > 0 else 0)
        for row, (above, length) in enumerate(pairwise(self.lengths), 2):
            if length != above and not (length - above) % 2:
                raise InputError(
                    f"row {row} has {length} hexagons under {above}; a row is as long as the one "
                    "above, or differs from it by an odd number"
                )

    @property
    def title(self) -> str:
        return f"{self.cell_count}-hexagon"

    @property
    def lengths(self) -> tuple[int, ...]:
        return self.row_lengths

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:
        # In whole steps, so that cells which share a corner agree on it exactly.
        shifts = (above - length or 1 for above, length in pairwise(self.lengths))
        starts = list(accumulate(shifts, initial=0))
        corners = (1, 0), (2, 1), (2, 3), (1, 4), (0, 3), (0, 1)
        lefts = ((starts[row] - min(starts) + 2 * n, 3 * row) for row, n in self.places)
        return tuple(
            tuple(((left + x) / 2, (top + y) / sqrt(12)) for x, y in corners) for left, top in lefts
        )


@dataclass(frozen=True)
class Triangles(Layout):
    """A triangle cut into rows of 1, 3, 5, … smaller ones, of which the first points up."""

    kind = "triangles"
    side: int

    def __post_init__(self) -> None:
        check_count(self.side * abs(self.side))

    @property
    def title(self) -> str:
        return f"{self.cell_count}-triangle"

    @property
    def lengths(self) -> tuple[int, ...]:
        return tuple(range(1, 2 * self.side, 2))

    @property
    def across(self) -> float:
        return 1.25 * self.side

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:
        up, down = ((1, 0), (2, 1), (0, 1)), ((0, 0), (2, 0), (1, 1))
        return tuple(
            tuple(
                ((self.side - 1 - row + n + x) * sqrt(3) / 2, (row + y) * 1.5)
                for x, y in (down if n % 2 else up)
            )
            for row, n in self.places
        )
