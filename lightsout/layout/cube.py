"""The surface of a cube."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product
from operator import mul

from lightsout.errors import InputError
from lightsout.layout.base import (
    HOLE,
    Layout,
    Order,
    Outline,
    Place,
    T,
    check_count,
    rows_text,
    squares_at,
)

# Each face by where it lies in the net, with its outward, its right and its down in space.
_FACES = {
    (0, 1): ((0, -1, 0), (1, 0, 0), (0, 0, 1)),
    (1, 0): ((-1, 0, 0), (0, 0, 1), (0, 1, 0)),
    (1, 1): ((0, 0, 1), (1, 0, 0), (0, 1, 0)),
    (1, 2): ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    (1, 3): ((0, 0, -1), (-1, 0, 0), (0, 1, 0)),
    (2, 1): ((0, 1, 0), (1, 0, 0), (0, 0, -1)),
}


@dataclass(frozen=True)
class Cube(Layout):
    """The surface of a cube. Its text and its picture are the cross-shaped net.

    >>> Cube(1).text("TLFRBD"), Cube(1).neighbours[0]
    ('_T__/LFRB/_D__', (1, 2, 3, 4))
    """

    kind = "cube"
    side: int

    def __post_init__(self) -> None:
        check_count(6 * self.side * abs(self.side))

    @property
    def title(self) -> str:
        return f"{self.side}×{self.side}×{self.side}"

    @property
    def lengths(self) -> tuple[int, ...]:
        return (4 * self.side,) * 3 * self.side

    @property
    def across(self) -> float:
        return 2.5 * self.side

    def _face(self, place: Place) -> Place:
        return place[0] // self.side, place[1] // self.side

    @cached_property
    def places(self) -> tuple[Place, ...]:
        every = product(range(3 * self.side), range(4 * self.side))
        return tuple(place for place in every if self._face(place) in _FACES)

    @cached_property
    def faces(self) -> tuple[tuple[int, ...], ...]:  # type: ignore[override]
        """The top, left, front, right, back and bottom."""
        cells = list(enumerate(map(self._face, self.places)))
        return tuple(tuple(cell for cell, own in cells if own == face) for face in _FACES)

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:
        return squares_at(self.places)

    def _in_space(self, place: Place, right: int, down: int) -> tuple[int, ...]:
        """A point of a cell, in half cells from the cube's centre."""
        n = self.side
        steps = n, 2 * (place[1] % n) + right - n, 2 * (place[0] % n) + down - n
        axes = zip(*_FACES[self._face(place)], strict=True)
        return tuple(sum(map(mul, steps, axis)) for axis in axes)

    @cached_property
    def _corners(self) -> Sequence[Sequence[Hashable]]:
        return [[self._in_space(at, *c) for c in product((0, 2), repeat=2)] for at in self.places]

    @cached_property
    def symmetries(self) -> tuple[Order, ...]:
        cells = {self._in_space(place, 1, 1): cell for cell, place in enumerate(self.places)}
        return tuple(
            tuple(cells[tuple(map(mul, signs, (point[axis] for axis in axes)))] for point in cells)
            for axes in permutations(range(3))
            for signs in product((1, -1), repeat=3)
        )

    @cached_property
    def mirror(self) -> Order:
        return self.symmetries[4]  # x changes its sign

    def text(self, symbols: Iterable[object]) -> str:
        shown = dict(zip(self.places, symbols, strict=True))
        rows, columns = range(3 * self.side), range(4 * self.side)
        return rows_text([shown.get((row, n), HOLE) for n in columns] for row in rows)

    def values_in(self, rows: Sequence[Sequence[T | None]]) -> list[T | None]:
        every = dict(enumerate(super().values_in(rows)))
        values = [every.pop(row * 4 * self.side + n) for row, n in self.places]
        if stray := [at for at, value in every.items() if value is not None]:
            row, column = divmod(stray[0], 4 * self.side)
            raise InputError(
                f"row {row + 1}, column {column + 1} is outside the cube's net, so it must be _; "
                "the top and the bottom face lie on the second of the four"
            )
        return values
