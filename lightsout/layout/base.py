"""What every layout tells of its cells."""

from abc import ABC, abstractmethod
from cmath import rect
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import chain, groupby, pairwise
from math import pi
from typing import ClassVar, TypeAlias, TypeVar

from lightsout.errors import InputError

Place: TypeAlias = tuple[int, int]  # (row, column) in a board's text, from the top left
Point: TypeAlias = tuple[float, float]  # (x, y) from the top left; a light is about 1 wide
Outline: TypeAlias = tuple[Point, ...]  # the corners of a regular polygon, clockwise
Order: TypeAlias = tuple[int, ...]  # a turn or a flip, as the cell that comes to each cell

T = TypeVar("T")

HOLE = "_"
MAX_CELLS = 2**10  # of any layout but the square one


class Layout(ABC):
    """Cells are numbered in the order of the board's text. A hole is a cell like any other here.

    >>> from lightsout.layout import grid
    >>> layout = grid(3, 2)
    >>> layout.places[4], layout.cell_at(1, 1), layout.neighbours[4], layout.text("abcdef")
    ((1, 1), 4, (1, 3, 5), 'abc/def')
    """

    kind: ClassVar[str]
    lines: tuple[tuple[int, int], ...] = ()  # to be drawn between cells
    faces: tuple[tuple[int, ...], ...] = ()  # of a solid, each with its cells in reading order

    @property
    @abstractmethod
    def title(self) -> str:
        """The size as people write it, such as `5×5`."""

    @property
    @abstractmethod
    def lengths(self) -> tuple[int, ...]:
        """Of the rows of the board's text."""

    @property
    @abstractmethod
    def outlines(self) -> tuple[Outline, ...]:
        """Where each cell lies in the board's picture."""

    @cached_property
    def places(self) -> tuple[Place, ...]:
        """Where each cell stands in the board's text."""
        return tuple((row, n) for row, length in enumerate(self.lengths) for n in range(length))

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

    @property
    def across(self) -> float:
        """How many fingers' widths the board needs."""
        return max(self.size)

    @property
    def _corners(self) -> Sequence[Sequence[Hashable]]:
        """Of each cell, equal where cells meet."""
        return self.outlines

    def _sharing(self, corners: int) -> tuple[tuple[int, ...], ...]:
        around = defaultdict(list)
        for cell, own in enumerate(self._corners):
            for corner in own:
                around[corner].append(cell)
        shared = (Counter(chain(*(around[corner] for corner in own))) for own in self._corners)
        return tuple(
            tuple(sorted(n for n, count in counts.items() if count >= corners and n != cell))
            for cell, counts in enumerate(shared)
        )

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the others that share an edge with it."""
        return self._sharing(2)

    @cached_property
    def surroundings(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the others that touch it, if only at a corner."""
        return self._sharing(1)

    def _moved(self, turn: complex, *, flipped: bool) -> Order | None:
        """The picture turned about its middle, if its cells then lie on each other."""
        points = [complex(*centre) for centre in self.centres]
        middle = sum(points) / len(points)

        def key(point: complex) -> tuple[int, int]:
            # The odd offset keeps the points of a lattice away from where rounding changes.
            return round(point.real * 20 + 0.137), round(point.imag * 20 + 0.137)

        cells = {key(point - middle): cell for cell, point in enumerate(points)}
        images = ((p - middle).conjugate() if flipped else p - middle for p in points)
        order = tuple(cells.get(key(image * turn), -1) for image in images)
        return order if len(set(order) - {-1}) == len(order) else None

    @cached_property
    def symmetries(self) -> tuple[Order, ...]:
        """Each turn or flip. The identity is first."""
        turns = [rect(1, step * pi / 6) for step in range(12)]
        orders = (self._moved(turn, flipped=flip) for flip in (False, True) for turn in turns)
        return tuple(dict.fromkeys(filter(None, orders)))

    @cached_property
    def mirror(self) -> Order:
        """The flip from left to right, which reads best; the identity where there is none."""
        return self._moved(-1, flipped=True) or self.symmetries[0]

    @property
    def patterns(self) -> list[list[Order]]:
        """The kinds of symmetry to give to generated boards, each by the moves that keep it."""
        others = [[order] for order in self.symmetries[1:] if order != self.mirror]
        return [[self.mirror], [self.mirror], *others[:: len(others) // 3 or 1][:3]]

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

    def values_in(self, rows: Sequence[Sequence[T | None]]) -> list[T | None]:
        """Each cell's value, from the rows of a text. Where there is no cell, they hold None."""
        if (lengths := tuple(map(len, rows))) != self.lengths:
            raise InputError(
                f"the rows have {listed(lengths)} cells, "
                f"but those of a {self.title} board have {listed(self.lengths)}"
            )
        return list(chain(*rows))


def rows_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows of cells on one line, such as `010/111/010`."""
    lines = ["".join(map(str, row)) for row in rows]
    # Without its slash, a single row would read back as a flat square.
    return "/".join(lines) if len(lines) > 1 else f"{lines[0]}/"


def squares_at(places: Iterable[Place]) -> tuple[Outline, ...]:
    return tuple(((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)) for y, x in places)


def check_count(count: int) -> None:
    if not 1 <= count <= MAX_CELLS:
        raise InputError(f"this layout has 1 to {MAX_CELLS:,} cells, not {count:,}")


def listed(lengths: Sequence[int]) -> str:
    return ", ".join(map(str, lengths[:12])) + ", …" * (len(lengths) > 12)
