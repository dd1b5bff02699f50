"""Where a board's cells lie. Everything else knows a cell only by its index, from 0."""

from cmath import rect
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, combinations, pairwise, permutations, product
from math import dist, pi, sqrt
from operator import index, mul
from typing import ClassVar, TypeAlias, TypeVar

from lightsout.errors import InputError

Place: TypeAlias = tuple[int, int]  # (row, column) in a board's text, from the top left
Point: TypeAlias = tuple[float, float]  # (x, y) from the top left; a light is about 1 wide
Outline: TypeAlias = tuple[Point, ...]  # the corners of a regular polygon, clockwise
Order: TypeAlias = tuple[int, ...]  # a turn or a flip, as the cell that comes to each cell
Pairs: TypeAlias = tuple[tuple[int, int], ...]

T = TypeVar("T")

LAYOUT_NAMES = ("square", "hex", "triangles", "cube", "graph")
HOLE = "_"
MAX_CELLS = 2**10  # of any layout but the square one
MAX_COORDINATE = 999  # of a graph's points

_GAP = 1.5  # between the centres of a graph's two nearest lights
_DISC = [rect(0.5, corner * pi / 12) for corner in range(24)]
# Each face of a cube by where it lies in the net, with its outward, right and down in space.
_FACES = {
    (0, 1): ((0, -1, 0), (1, 0, 0), (0, 0, 1)),
    (1, 0): ((-1, 0, 0), (0, 0, 1), (0, 1, 0)),
    (1, 1): ((0, 0, 1), (1, 0, 0), (0, 1, 0)),
    (1, 2): ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    (1, 3): ((0, 0, -1), (-1, 0, 0), (0, 1, 0)),
    (2, 1): ((0, 1, 0), (1, 0, 0), (0, 0, -1)),
}


class Layout:
    """Cells are numbered in the order of the board's text. A hole is a cell like any other here.

    >>> layout = grid(3, 2)
    >>> layout.places[4], layout.cell_at(1, 1), layout.neighbours[4], layout.text("abcdef")
    ((1, 1), 4, (1, 3, 5), 'abc/def')
    """

    kind: ClassVar[str]
    points: Pairs = ()  # of a graph
    lines: Pairs = ()  # to be drawn between cells
    faces: tuple[tuple[int, ...], ...] = ()  # of a solid, each with its cells in reading order

    def __init__(self, title: str, lengths: Iterable[int], **arguments: Hashable) -> None:
        self.title = title  # the size as people write it, such as 5×5
        self.lengths = tuple(lengths)  # of the rows of the board's text
        self.side = self.lengths[0]  # the size that `sized_layout` was given
        self._arguments, self._hash = arguments, hash(tuple(arguments.values()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and other._arguments == self._arguments

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        given = (f"{name}={value}" for name, value in self._arguments.items())
        return f"{type(self).__name__}({', '.join(given)})"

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

    def cells_at(self, places: Iterable[Place]) -> frozenset[int]:
        return frozenset(self._cells[place] for place in places if place in self._cells)

    @cached_property
    def _cells(self) -> dict[Place, int]:
        return {place: cell for cell, place in enumerate(self.places)}

    def name(self, cell: int) -> str:
        """For a message to a designer, which counts from 1."""
        row, column = self.places[cell]
        return f"row {row + 1}, column {column + 1}"

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:
        """Where each cell lies in the board's picture. Unless a layout differs, it is a square."""
        return tuple(((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)) for y, x in self.places)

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
        xs, ys = zip(*chain(*self.outlines), strict=True)
        return max(xs), max(ys)

    @cached_property
    def across(self) -> float:
        """How many fingers' widths the board needs. On a graph they may land in the gaps too."""
        return max(self.size) / (1.3 if self.points else 1)

    def _corners(self) -> Sequence[Sequence[Hashable]]:
        """Of each cell, equal where cells meet."""
        return self.outlines

    def _sharing(self, least: int) -> tuple[tuple[int, ...], ...]:
        around, corners = defaultdict(list), self._corners()
        for cell, own in enumerate(corners):
            for corner in own:
                around[corner].append(cell)
        shared = (Counter(chain(*(around[corner] for corner in own))) for own in corners)
        return tuple(
            tuple(sorted(n for n, count in counts.items() if count >= least and n != cell))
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
        if self.faces:
            return self.symmetries[4]  # x changes its sign
        return self._moved(-1, flipped=True) or self.symmetries[0]

    @property
    def patterns(self) -> list[list[Order]]:
        """The kinds of symmetry to give to generated boards, each by the moves that keep it."""
        others = [[order] for order in self.symmetries[1:] if order != self.mirror]
        return [[self.mirror], [self.mirror], *others[:: len(others) // 3 or 1][:3]]

    @cached_property
    def _row_slices(self) -> list[slice]:
        counts = Counter(row for row, _ in self.places).values()
        return [slice(*ends) for ends in pairwise(accumulate(counts, initial=0))]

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
                f"the rows have {_listed(lengths)} cells, "
                f"but those of a {self.title} board have {_listed(self.lengths)}"
            )
        return [rows[row][column] for row, column in self.places]


class Grid(Layout):
    """Squares in rows and columns."""

    kind = "square"

    def __init__(self, width: int, height: int) -> None:
        super().__init__(f"{width}×{height}", [width] * height, width=width, height=height)
        self.width, self.height = width, height

    def around(self, cell: int, offsets: Iterable[Place], *, wrap: bool) -> frozenset[int]:
        """The cells at these (down, right) from `cell`. With `wrap`, opposite edges join."""
        (row, column), width, height = self.places[cell], self.width, self.height
        near = [(row + down, column + right) for down, right in offsets]
        return self.cells_at([(r % height, c % width) for r, c in near] if wrap else near)

    def in_line_with(self, cell: int) -> frozenset[int]:
        """Its whole row and column."""
        cells, (row, column) = range(self.cell_count), self.places[cell]
        return frozenset(chain(cells[self._row_slices[row]], cells[column :: self.width]))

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
        half_turn, upside_down = self.symmetries[0][::-1], self.mirror[::-1]
        other = self.symmetries[4] if self.width == self.height else upside_down  # on a diagonal
        return [[self.mirror], [self.mirror], [self.mirror, upside_down], [half_turn], [other]]


class Hexagons(Layout):
    """Rows of hexagons. A row is centred under one whose length differs by an odd number, and
    lies half a cell to the right of one as long.

    >>> Hexagons((2, 3, 2)).neighbours[0]
    (1, 2, 3)
    """

    kind = "hex"

    def __init__(self, row_lengths: Iterable[int]) -> None:
        lengths = tuple(row_lengths)
        _check_count(sum(lengths) if min(lengths, default=0) > 0 else 0)
        for row, (above, length) in enumerate(pairwise(lengths), 2):
            if length != above and not (length - above) % 2:
                raise InputError(
                    f"row {row} has {length} hexagons under {above}; a row is as long as the one "
                    "above, or differs from it by an odd number"
                )
        super().__init__(f"{sum(lengths)}-hexagon", lengths, row_lengths=lengths)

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


class Triangles(Layout):
    """A triangle cut into rows of 1, 3, 5, … smaller ones, of which the first points up."""

    kind = "triangles"

    def __init__(self, side: int) -> None:
        _check_count(side * abs(side))
        super().__init__(f"{side**2}-triangle", range(1, 2 * side, 2), side=side)
        self.side, self.across = side, 1.25 * side

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:
        up, down = ((1, 0), (2, 1), (0, 1)), ((0, 0), (2, 0), (1, 1))
        lefts = ((self.side - 1 - row + n, row, down if n % 2 else up) for row, n in self.places)
        return tuple(
            tuple(((left + x) * sqrt(3) / 2, (top + y) * 1.5) for x, y in corners)
            for left, top, corners in lefts
        )


class Cube(Layout):
    """The surface of a cube. Its text and its picture are the cross-shaped net.

    >>> Cube(1).text("TLFRBD"), Cube(1).neighbours[0]
    ('_T__/LFRB/_D__', (1, 2, 3, 4))
    """

    kind = "cube"

    def __init__(self, side: int) -> None:
        _check_count(6 * side * abs(side))
        super().__init__(f"{side}×{side}×{side}", [4 * side] * 3 * side, side=side)
        self.side, self.across = side, 2.5 * side
        self._net = list(product(range(3 * side), range(4 * side)))
        self.places = tuple(place for place in self._net if self._face(place) in _FACES)
        cells = list(enumerate(map(self._face, self.places)))
        self.faces = tuple(tuple(cell for cell, own in cells if own == face) for face in _FACES)

    def _face(self, place: Place) -> Place:
        return place[0] // self.side, place[1] // self.side

    def _in_space(self, place: Place, right: int, down: int) -> tuple[int, ...]:
        """A point of a cell, in half cells from the cube's centre."""
        n = self.side
        steps = n, 2 * (place[1] % n) + right - n, 2 * (place[0] % n) + down - n
        axes = zip(*_FACES[self._face(place)], strict=True)
        return tuple(sum(map(mul, steps, axis)) for axis in axes)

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

    def text(self, symbols: Iterable[object]) -> str:
        shown = dict(zip(self.places, symbols, strict=True))
        return grid(4 * self.side, 3 * self.side).text(shown.get(at, HOLE) for at in self._net)

    def values_in(self, rows: Sequence[Sequence[T | None]]) -> list[T | None]:
        values = super().values_in(rows)
        for row, column in self._net:
            if rows[row][column] is not None and self.cell_at(row, column) is None:
                raise InputError(
                    f"row {row + 1}, column {column + 1} is outside the cube's net, so it must "
                    "be _; the top and the bottom face lie on the second of the four"
                )
        return values


class Graph(Layout):
    """Round lights at `points`, which are whole (x, y) from the top left, joined by `edges`.

    Only the proportions of the points count. Its text is one row.

    >>> Graph(((0, 0), (2, 0), (1, 1)), ((0, 2), (2, 1))).neighbours
    ((2,), (2,), (0, 1))
    """

    kind = "graph"

    def __init__(self, points: Iterable[tuple[int, int]], edges: Iterable[tuple[int, int]]) -> None:
        try:
            self.points = tuple((index(x), index(y)) for x, y in points)
            self.lines = tuple(sorted({(index(min(a, b)), index(max(a, b))) for a, b in edges}))
        except (TypeError, ValueError):
            raise InputError("a graph's points and edges are pairs of whole numbers") from None
        _check_count(count := len(self.points))
        if not all(0 <= coordinate <= MAX_COORDINATE for coordinate in chain(*self.points)):
            raise InputError(f"a graph's points lie from 0 to {MAX_COORDINATE}")
        if shared := [point for point, times in Counter(self.points).items() if times > 1]:
            raise InputError(f"two lights of the graph lie at {shared[0]}")
        if wrong := [(a, b) for a, b in self.lines if not 0 <= a < b < count]:
            raise InputError(f"the edge {wrong[0]} must join two lights, numbered 0 to {count - 1}")
        super().__init__(f"{count}-light graph", [count], points=self.points, edges=self.lines)
        self.edges = self.lines

    def name(self, cell: int) -> str:
        return f"light {cell + 1}"

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:
        scale = _GAP / min((dist(*pair) for pair in combinations(self.points, 2)), default=1)
        left, top = map(min, zip(*self.points, strict=True))
        centres = (complex(x - left, y - top) * scale + (0.5 + 0.5j) for x, y in self.points)
        return tuple(tuple(((at + c).real, (at + c).imag) for c in _DISC) for at in centres)

    def _corners(self) -> Sequence[Sequence[Hashable]]:
        """Joined lights meet as cells do that share an edge: at two corners."""
        corners: list[list[Hashable]] = [[] for _ in self.points]
        for edge, end in product(self.edges, range(2)):
            corners[edge[end]] += [(edge, 0), (edge, 1)]
        return corners


grid = lru_cache(maxsize=64)(Grid)  # one object for each size, which works out its geometry once


@lru_cache(maxsize=64)
def layout_of(kind: str, lengths: tuple[int, ...]) -> Layout:
    """The layout whose text has rows of these lengths."""
    height = len(lengths)
    match kind:
        case "square":
            return grid(lengths[0], height)
        case "hex":
            return Hexagons(lengths)
        case "triangles" if lengths == Triangles(height).lengths:
            return Triangles(height)
        case "triangles":
            raise InputError(f"triangles lie in rows of 1, 3, 5 and so on, not {_listed(lengths)}")
        case "cube" if height % 3 == 0 and lengths == Cube(height // 3).lengths:
            return Cube(height // 3)
        case "cube":
            raise InputError(
                "a cube of side n is written as its net, 4n wide and 3n high, "
                f"such as _1__/1111/_1__; these rows have {_listed(lengths)} cells"
            )
        case "graph":
            raise InputError("a graph needs its points and edges, as from node-link JSON")
    raise InputError(f"the layout must be one of {', '.join(LAYOUT_NAMES)}, not {kind[:40]!r}")


def sized_layout(kind: str, width: int, height: int) -> Layout:
    """A layout by its side. Hexagons make a hexagon, or a rhombus if the sides differ."""
    if kind in ("triangles", "cube") and width != height:
        raise InputError(f"the size of the layout {kind} is one number, not {width}×{height}")
    lengths = {
        "hex": [*range(width, 2 * width), *range(2 * width - 2, width - 1, -1)] * (width == height),
        "triangles": list(range(1, 2 * width, 2)),
        "cube": [4 * width] * 3 * width,
    }
    return layout_of(kind, tuple(lengths.get(kind) or [width] * height))


def rows_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows of cells on one line, such as `010/111/010`."""
    lines = ["".join(map(str, row)) for row in rows]
    # Without its slash, a single row would read back as a flat square.
    return "/".join(lines) if len(lines) > 1 else f"{lines[0]}/"


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_CELLS:
        raise InputError(f"this layout has 1 to {MAX_CELLS:,} cells, not {count:,}")


def _listed(lengths: Sequence[int]) -> str:
    return ", ".join(map(str, lengths[:12])) + ", …" * (len(lengths) > 12)
