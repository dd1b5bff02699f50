"""Where a board's cells lie. Everything else knows a cell only by its index, from 0."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, groupby, pairwise
from typing import TypeAlias, TypeVar

Place: TypeAlias = tuple[int, int]  # (row, column) in a board's text, from the top left
Point: TypeAlias = tuple[float, float]  # (x, y) from the top left; a square cell is 1 wide
Outline: TypeAlias = tuple[Point, ...]  # the corners of a regular polygon, clockwise

T = TypeVar("T")


class Layout(ABC):
    """Cells are numbered in the order of the board's text. A hole is a cell like any other here.

    >>> layout = grid(3, 2)
    >>> layout.places[4], layout.cell_at(1, 1), layout.neighbours[4], layout.text("abcdef")
    ((1, 1), 4, (1, 3, 5), 'abc/def')
    """

    @property
    @abstractmethod
    def title(self) -> str:
        """The size as people write it, such as `5×5`."""

    @property
    @abstractmethod
    def places(self) -> tuple[Place, ...]:
        """Where each cell stands in the board's text."""

    @property
    @abstractmethod
    def outlines(self) -> tuple[Outline, ...]:
        """Where each cell lies in the board's picture."""

    @property
    @abstractmethod
    def symmetries(self) -> tuple[tuple[int, ...], ...]:
        """Each turn or flip, as the cell that comes to each cell. The identity is first."""

    @property
    def cell_count(self) -> int:
        return len(self.places)

    def cell_at(self, row: int, column: int) -> int | None:
        """None where the board's text has no such place."""
        return self._cells.get((row, column))

    @cached_property
    def _cells(self) -> dict[Place, int]:
        return {place: cell for cell, place in enumerate(self.places)}

    def name(self, cell: int) -> str:
        """For a message to a designer, which counts from 1."""
        row, column = self.places[cell]
        return f"row {row + 1}, column {column + 1}"

    @cached_property
    def centres(self) -> tuple[Point, ...]:
        sides = (zip(*outline, strict=True) for outline in self.outlines)
        return tuple((sum(xs) / len(xs), sum(ys) / len(ys)) for xs, ys in sides)

    @cached_property
    def shapes(self) -> tuple[Outline, ...]:
        """Each cell's outline about its centre, which is equal for cells that look alike."""
        return tuple(
            tuple((round(x - across, 6), round(y - down, 6)) for x, y in outline)
            for outline, (across, down) in zip(self.outlines, self.centres, strict=True)
        )

    @cached_property
    def size(self) -> Point:
        """The width and height of the picture."""
        xs, ys = zip(*(corner for outline in self.outlines for corner in outline), strict=True)
        return max(xs), max(ys)

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the others that share an edge with it."""
        edges = [list(map(frozenset, pairwise((*o, o[0])))) for o in self.outlines]
        beside = defaultdict(set)
        for cell, own in enumerate(edges):
            for edge in own:
                beside[edge].add(cell)
        return tuple(
            tuple(sorted({other for edge in own for other in beside[edge]} - {cell}))
            for cell, own in enumerate(edges)
        )

    @cached_property
    def _row_slices(self) -> list[slice]:
        rows = groupby(range(self.cell_count), lambda cell: self.places[cell][0])
        starts = [next(cells) for _, cells in rows]
        return [slice(*ends) for ends in pairwise([*starts, self.cell_count])]

    def rows(self, values: Iterable[T]) -> tuple[tuple[T, ...], ...]:
        """A value for each cell, in the rows of the board's text."""
        flat = tuple(values)
        return tuple([flat[row] for row in self._row_slices])

    def text(self, symbols: Iterable[object]) -> str:
        """A character for each cell, on one line, such as `010/111/010`."""
        return rows_text(self.rows(symbols))


@dataclass(frozen=True)
class Grid(Layout):
    """Squares in rows and columns."""

    width: int
    height: int

    @property
    def title(self) -> str:
        return f"{self.width}×{self.height}"

    @cached_property
    def places(self) -> tuple[Place, ...]:
        return tuple(divmod(cell, self.width) for cell in range(self.width * self.height))

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:
        return tuple(((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)) for y, x in self.places)

    @cached_property
    def symmetries(self) -> tuple[tuple[int, ...], ...]:
        rows, images = self.rows(range(self.cell_count)), []
        for image in (rows, tuple(zip(*rows, strict=True))):
            for _turn in range(4):
                images += [tuple(chain(*image))] * (len(image) == self.height)
                image = tuple(zip(*image, strict=True))[::-1]
        return tuple(images)


@lru_cache(maxsize=64)
def grid(width: int, height: int) -> Grid:
    """One object for each size, so that its geometry is worked out once."""
    return Grid(width, height)


def rows_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows of cells on one line, such as `010/111/010`."""
    lines = ["".join(map(str, row)) for row in rows]
    # Without its slash, a single row would read back as a flat square.
    return "/".join(lines) if len(lines) > 1 else f"{lines[0]}/"
