"""A position of Grav-85, which is valid from the moment it exists, as text and in a file.

A file holds levels of 108 bytes, end to end. It has no magic number and no checksum.
"""

import struct
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

from lightsout.errors import InputError, located, warn
from lightsout.formats.files import MIB, read_bytes
from lightsout.gravity.picture import Sketch, levels_svg

Spot: TypeAlias = tuple[int, int]  # (x, y) from the top left, such as (3, 1)

MIN_SIDE = 3
MAX_SIDE = 15
MAX_PIECES = 32  # of crates, and of gems

# What a cell holds. A gem is its colour plus 1.
EMPTY, CRATE, WALL = 0, 4, 5
_SYMBOLS = ".rgbc#"

# Size, gravity, crate count, gem count, gem colours, crate places, gem places, walls.
_STORED = struct.Struct("<BBBBQ32s32s32s")
MAX_BYTES = 4 * MIB


class Direction(IntEnum):
    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3

    @property
    def letter(self) -> str:
        return self.name[0]

    @property
    def step(self) -> Spot:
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
    place: Spot
    colour: Colour


@dataclass(frozen=True, repr=False)
class GravityLevel:
    """A position, whose `width` and `height` include the border. Pieces keep their order."""

    width: int
    height: int
    gravity: Direction
    walls: frozenset[Spot]
    crates: tuple[Spot, ...]
    gems: tuple[Gem, ...]

    def __post_init__(self) -> None:
        _check_shape(self.width, self.height, len(self.crates), len(self.gems))
        size, (places, border) = f"{self.width}×{self.height}", _grid(self.width, self.height)
        if outside := self.walls - places:
            raise InputError(f"the wall at {_name(min(outside))} is outside the {size} grid")
        pieces = [(f"crate {number}", place) for number, place in enumerate(self.crates, 1)]
        pieces += [(f"gem {number}", gem.place) for number, gem in enumerate(self.gems, 1)]
        taken: dict[Spot, str] = {}
        for piece, place in pieces:
            if place not in places:
                raise InputError(f"{piece} at {_name(place)} is outside the {size} grid")
            if place in self.walls:
                raise InputError(f"{piece} at {_name(place)} is in a wall")
            if place in taken:
                raise InputError(f"{taken[place]} and {piece} are in one cell, {_name(place)}")
            taken[place] = piece
        gaps = border - self.walls
        if gaps and (ways := gaps & _room(set(taken), places - self.walls)):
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
        gravity = Direction.parse(gravity) if isinstance(gravity, str) else gravity
        cells = bytes(map(_SYMBOLS.index, "".join(rows)))
        return cls.from_cells(len(rows[0]) if rows else 0, len(rows), gravity, cells)

    @classmethod
    def from_cells(cls, width: int, height: int, gravity: Direction, cells: bytes) -> Self:
        """Gems are listed a colour at a time in turn, as generated levels have them."""
        held: list[list[Spot]] = [[] for _ in _SYMBOLS]
        for number, content in enumerate(cells):
            held[content].append((number % width, number // width))
        turns = [(n, Gem(place, c)) for c in Colour for n, place in enumerate(held[c + 1])]
        gems = tuple(gem for _, gem in sorted(turns, key=lambda turn: turn[0]))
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

    @property
    def sketch(self) -> Sketch:
        return Sketch(str(self).split("/"), self.gravity.step)

    def __str__(self) -> str:
        text = "".join(_SYMBOLS[content] for content in self.cells)
        return "/".join(text[at : at + self.width] for at in range(0, len(text), self.width))

    def __repr__(self) -> str:
        return f"GravityLevel.parse({str(self)!r}, gravity={self.gravity.letter!r})"

    def _repr_svg_(self) -> str:
        return levels_svg([self.sketch])


def _check_shape(width: int, height: int, crates: int, gems: int) -> None:
    if not (MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE):
        raise InputError(f"a grid is {MIN_SIDE} to {MAX_SIDE} cells a side, not {width}×{height}")
    for name, count in (("crates", crates), ("gems", gems)):
        if count > MAX_PIECES:
            raise InputError(f"a level has at most {MAX_PIECES} {name}, not {count}")


@cache
def _grid(width: int, height: int) -> tuple[frozenset[Spot], frozenset[Spot]]:
    """All the places, and those of the border."""
    places = frozenset((x, y) for y in range(height) for x in range(width))
    return places, places - {(x, y) for y in range(1, height - 1) for x in range(1, width - 1)}


def _room(pieces: set[Spot], free: frozenset[Spot]) -> set[Spot]:
    """The `free` places that no wall parts from a piece."""
    near = {p for x, y in pieces for p in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))} & free
    return pieces if near <= pieces else _room(pieces | near, free)


def _name(place: Spot) -> str:
    return f"x={place[0]}, y={place[1]}"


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


def read_levels(path: Path | str) -> list[GravityLevel]:
    """Read every level of a `.bin` file: one, a bundle's five, or more."""
    data = read_bytes(Path(path), MAX_BYTES)
    with located(path):
        return parse_levels(data)


def parse_levels(data: bytes) -> list[GravityLevel]:
    if not data:
        raise InputError(f"the file is empty; a level is {_STORED.size} bytes")
    if len(data) > MAX_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_BYTES // MIB} MiB")
    if data.isascii() and b"\0" not in data:
        raise InputError("this is text, not a Grav-85 level or bundle (.bin)")
    levels = []
    for number, start in enumerate(range(0, len(data), _STORED.size), 1):
        with located(f"level {number}"):
            levels.append(parse_level(data[start : start + _STORED.size]))
    if full := [number for number, level in enumerate(levels, 1) if len(level.gems) == MAX_PIECES]:
        others = f", as do {len(full) - 1:,} more" if full[1:] else ""
        warn(
            f"level {full[0]} has {MAX_PIECES} gems{others}; Grav-85 starts such a level with "
            f"none, so keep to {MAX_PIECES - 1}"
        )
    return levels


def parse_level(data: bytes) -> GravityLevel:
    """Unpack one level. Like the game, this ignores the bytes that the counts leave unused."""
    if len(data) != _STORED.size:
        fault = "truncated" if len(data) < _STORED.size else "too long"
        raise InputError(f"it is {fault}: a level is {_STORED.size} bytes, not {len(data)}")
    size, gravity, crate_count, gem_count, colours, crates, places, walls = _STORED.unpack(data)
    width, height = divmod(size, 16)
    _check_shape(width, height, crate_count, gem_count)
    if gravity >= len(Direction):
        raise InputError(f"its gravity is {gravity}, and must be 0 to 3 (up, right, down, left)")
    gems, solid = [], int.from_bytes(walls, "little")
    for n, place in enumerate(places[:gem_count]):
        if (colour := colours >> 2 * n & 3) >= len(Colour):
            raise InputError(f"gem {n + 1} has colour {colour}; the colours are 0 to 2")
        gems.append(Gem(divmod(place, 16), Colour(colour)))
    walls = frozenset((n % width, n // width) for n in range(width * height) if solid >> n & 1)
    crates = tuple(divmod(place, 16) for place in crates[:crate_count])
    return GravityLevel(width, height, Direction(gravity), walls, crates, tuple(gems))


def level_bytes(level: GravityLevel) -> bytes:
    """Pack a level as the game stores it."""
    return _STORED.pack(
        16 * level.width + level.height,
        level.gravity,
        len(level.crates),
        len(level.gems),
        sum(gem.colour << 2 * n for n, gem in enumerate(level.gems)),
        bytes(16 * x + y for x, y in level.crates),
        bytes(16 * x + y for (x, y), _ in level.gems),
        sum(1 << y * level.width + x for x, y in level.walls).to_bytes(32, "little"),
    )
