"""Grav-85's files: levels of 108 bytes, end to end. There is no magic number and no checksum."""

import struct
from collections.abc import Iterable
from pathlib import Path

from lightsout.errors import InputError, located, warn
from lightsout.formats.files import MIB, read_bytes
from lightsout.gravity.level import (
    MAX_PIECES,
    Colour,
    Direction,
    Gem,
    GravityLevel,
    Place,
    check_shape,
)

# Size, gravity, crate count, gem count, gem colours, crate places, gem places, walls.
_LAYOUT = struct.Struct("<BBBBQ32s32s32s")

LEVEL_BYTES = _LAYOUT.size
MAX_BYTES = 4 * MIB


def read_levels(path: Path | str) -> list[GravityLevel]:
    """Read every level of a `.bin` file: one, a bundle's five, or more."""
    data = read_bytes(Path(path), MAX_BYTES)
    with located(path):
        return parse_levels(data)


def parse_levels(data: bytes) -> list[GravityLevel]:
    if not data:
        raise InputError(f"the file is empty; a level is {LEVEL_BYTES} bytes")
    if len(data) > MAX_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_BYTES // MIB} MiB")
    if data.isascii() and b"\0" not in data:
        raise InputError("this is text, not a Grav-85 level or bundle (.bin)")
    levels = []
    for number, start in enumerate(range(0, len(data), LEVEL_BYTES), 1):
        with located(f"level {number}"):
            levels.append(parse_level(data[start : start + LEVEL_BYTES]))
    if full := [number for number, level in enumerate(levels, 1) if len(level.gems) == MAX_PIECES]:
        others = f", as do {len(full) - 1:,} more" if full[1:] else ""
        warn(
            f"level {full[0]} has {MAX_PIECES} gems{others}; Grav-85 starts such a level with "
            f"none, so keep to {MAX_PIECES - 1}"
        )
    return levels


def parse_level(data: bytes) -> GravityLevel:
    """Unpack one level. Like the game, this ignores the bytes that the counts leave unused."""
    if len(data) != LEVEL_BYTES:
        fault = "truncated" if len(data) < LEVEL_BYTES else "too long"
        raise InputError(f"it is {fault}: a level is {LEVEL_BYTES} bytes, not {len(data)}")
    size, gravity, crate_count, gem_count, colours, crates, gems, walls = _LAYOUT.unpack(data)
    width, height = _place(size)
    check_shape(width, height, crate_count, gem_count)
    if gravity >= len(Direction):
        raise InputError(f"its gravity is {gravity}, and must be 0 to 3 (up, right, down, left)")
    solid = int.from_bytes(walls, "little")
    return GravityLevel(
        width,
        height,
        Direction(gravity),
        frozenset((n % width, n // width) for n in range(width * height) if solid >> n & 1),
        tuple(map(_place, crates[:crate_count])),
        tuple(Gem(_place(gems[n]), _colour(colours, n)) for n in range(gem_count)),
    )


def level_bytes(level: GravityLevel) -> bytes:
    """Pack a level as the game stores it."""
    return _LAYOUT.pack(
        level.width << 4 | level.height,
        level.gravity,
        len(level.crates),
        len(level.gems),
        sum(gem.colour << 2 * n for n, gem in enumerate(level.gems)),
        _packed(level.crates),
        _packed(gem.place for gem in level.gems),
        sum(1 << y * level.width + x for x, y in level.walls).to_bytes(32, "little"),
    )


def _place(byte: int) -> Place:
    return byte >> 4, byte & 15


def _packed(places: Iterable[Place]) -> bytes:
    return bytes(x << 4 | y for x, y in places)


def _colour(colours: int, gem: int) -> Colour:
    if (colour := colours >> 2 * gem & 3) >= len(Colour):
        raise InputError(f"gem {gem + 1} has colour {colour}; the colours are 0 to 2")
    return Colour(colour)
