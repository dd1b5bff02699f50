"""A position of Grav-85, which is valid from the moment it exists."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple, Self, TypeAlias

from lightsout.errors import InputError
from lightsout.gravity.picture import Drawing, levels_svg

Place: TypeAlias = tuple[int, int]  # (x, y) from the top left, such as (3, 1)

MIN_SIDE = 3
MAX_SIDE = 15
MAX_PIECES = 32  # of crates, and of gems

# What a cell holds. A gem is its colour plus 1.
EMPTY, CRATE, WALL = 0, 4, 5
_SYMBOLS = ".rgbc#"


class Direction(IntEnum):
    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3

    @property
    def letter(self) -> str:
        return self.name[0]

    @property
    def step(self) -> Place:
        return ((0, -1), (1, 0), (0, 1), (-1, 0))[self]

    @classmethod
    def parse(cls, letter: str) -> Self:
        for direction in cls:
            if direction.letter == letter.upper():
                return direction
        raise InputError(f"a move is U, R, D or L, not {letter!r}")


class Colour(IntEnum):
    RED = 0
    GREEN = 1
    BLUE = 2


class Gem(NamedTuple):
    place: Place
    colour: Colour


@dataclass(frozen=True, repr=False)
class GravityLevel:
    """A position, whose `width` and `height` include the border. Pieces keep their order."""

    width: int
    height: int
    gravity: Direction
    walls: frozenset[Place]
    crates: tuple[Place, ...]
    gems: tuple[Gem, ...]

    def __post_init__(self) -> None:
        check_shape(self.width, self.height, len(self.crates), len(self.gems))
        size = f"{self.width}×{self.height}"
        if outside := self.walls - _places(self.width, self.height):
            raise InputError(f"the wall at {_name(min(outside))} is outside the {size} grid")
        pieces = [(f"crate {number}", place) for number, place in enumerate(self.crates, 1)]
        pieces += [(f"gem {number}", gem.place) for number, gem in enumerate(self.gems, 1)]
        taken: dict[Place, str] = {}
        for piece, place in pieces:
            if place not in _places(self.width, self.height):
                raise InputError(f"{piece} at {_name(place)} is outside the {size} grid")
            if place in self.walls:
                raise InputError(f"{piece} at {_name(place)} is in a wall")
            if place in taken:
                raise InputError(f"{taken[place]} and {piece} are in one cell, {_name(place)}")
            taken[place] = piece
        if (gaps := _border(self.width, self.height) - self.walls) and (ways := gaps & self.room):
            raise InputError(f"pieces have a way off the grid: {_name(min(ways))} is not a wall")

    @classmethod
    def parse(cls, text: str, gravity: Direction | str = Direction.DOWN) -> Self:
        """Read rows split by `/` or spaces: `#` wall, `.` empty, `c` crate, `r` `g` `b` gems."""
        rows = text.lower().replace("/", " ").split()
        for number, row in enumerate(rows, 1):
            if strange := set(row) - set(_SYMBOLS):
                raise InputError(f"row {number}: {min(strange)!r} is none of {' '.join(_SYMBOLS)}")
            if len(row) != len(rows[0]):
                raise InputError(f"row {number} has {len(row)} cells, and row 1 has {len(rows[0])}")
        cells = {
            (x, y): _SYMBOLS.index(symbol)
            for y, row in enumerate(rows)
            for x, symbol in enumerate(row)
        }
        gravity = Direction.parse(gravity) if isinstance(gravity, str) else gravity
        return cls.from_cells(len(rows[0]) if rows else 0, len(rows), gravity, cells)

    @classmethod
    def from_cells(
        cls, width: int, height: int, gravity: Direction, cells: dict[Place, int]
    ) -> Self:
        """Gems are listed a colour at a time in turn, as generated levels have them."""
        held: list[list[Place]] = [[] for _ in _SYMBOLS]
        for place, content in cells.items():
            held[content].append(place)
        turns = sorted(
            (turn, colour, place)
            for colour in Colour
            for turn, place in enumerate(held[colour + 1])
        )
        gems = tuple(Gem(place, colour) for _, colour, place in turns)
        return cls(width, height, gravity, frozenset(held[WALL]), tuple(held[CRATE]), gems)

    @property
    def is_solved(self) -> bool:
        return not self.gems

    @cached_property
    def cells(self) -> bytes:
        """What each cell holds, row by row."""
        cells = bytearray(self.width * self.height)
        for x, y in self.walls:
            cells[y * self.width + x] = WALL
        for x, y in self.crates:
            cells[y * self.width + x] = CRATE
        for (x, y), colour in self.gems:
            cells[y * self.width + x] = colour + 1
        return bytes(cells)

    @property
    def interior(self) -> bytes:
        """`cells` without the border, where no piece ever is."""
        starts = range(self.width, self.width * (self.height - 1), self.width)
        return b"".join(self.cells[start + 1 : start + self.width - 1] for start in starts)

    @cached_property
    def room(self) -> frozenset[Place]:
        """The cells that no wall parts from a piece."""
        free = _places(self.width, self.height) - self.walls
        found = edge = {*self.crates, *(gem.place for gem in self.gems)}
        while edge:
            near = {p for x, y in edge for p in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))}
            edge = (near & free) - found
            found = found | edge
        return frozenset(found)

    @property
    def drawing(self) -> Drawing:
        return Drawing(str(self).split("/"), self.gravity.step)

    def __str__(self) -> str:
        text = "".join(_SYMBOLS[content] for content in self.cells)
        return "/".join(text[at : at + self.width] for at in range(0, len(text), self.width))

    def __repr__(self) -> str:
        return f"GravityLevel.parse({str(self)!r}, gravity={self.gravity.letter!r})"

    def _repr_svg_(self) -> str:
        return levels_svg([self.drawing])


def check_shape(width: int, height: int, crates: int, gems: int) -> None:
    if not (MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE):
        raise InputError(f"a grid is {MIN_SIDE} to {MAX_SIDE} cells a side, not {width}×{height}")
    for name, count in (("crates", crates), ("gems", gems)):
        if count > MAX_PIECES:
            raise InputError(f"a level has at most {MAX_PIECES} {name}, not {count}")


def from_interior(width: int, height: int, gravity: Direction, interior: bytes) -> GravityLevel:
    """The level that has a solid border around `interior`."""
    cells = dict(zip(interior_places(width, height), interior, strict=True))
    cells |= dict.fromkeys(_border(width, height), WALL)
    return GravityLevel.from_cells(width, height, gravity, cells)


def canonical(level: GravityLevel) -> tuple[int, bytes]:
    """The same for a level's rotations and reflections, whatever their colours and gravity."""
    width, height, cells = level.width - 2, level.height - 2, level.interior
    rows = [cells[at : at + width] for at in range(0, len(cells), width)]
    columns = [cells[at::width] for at in range(width)]
    images = [
        (side, b"".join(lines[::order])[::turn])
        for side, lines in ((width, rows), (height, columns))
        if side == min(width, height)
        for order in (1, -1)
        for turn in (1, -1)
    ]
    return min((side, _recoloured(image)) for side, image in images)


def _recoloured(cells: bytes) -> bytes:
    """Colours numbered in the order of their first appearance."""
    order = bytes(dict.fromkeys(cells.translate(None, bytes([EMPTY, CRATE, WALL]))))
    return cells.translate(bytes.maketrans(order, b"\1\2\3"[: len(order)]))


@lru_cache(maxsize=MAX_SIDE**2)
def interior_places(width: int, height: int) -> tuple[Place, ...]:
    """The place of each cell of `GravityLevel.interior`."""
    return tuple((x, y) for y in range(1, height - 1) for x in range(1, width - 1))


@lru_cache(maxsize=MAX_SIDE**2)
def _places(width: int, height: int) -> frozenset[Place]:
    return frozenset((x, y) for y in range(height) for x in range(width))


@lru_cache(maxsize=MAX_SIDE**2)
def _border(width: int, height: int) -> frozenset[Place]:
    return _places(width, height).difference(interior_places(width, height))


def _name(place: Place) -> str:
    return f"x={place[0]}, y={place[1]}"
