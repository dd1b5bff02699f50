from random import Random

import pytest

from lightsout import InputError
from lightsout.gravity import Direction, GravityLevel, level_bytes, parse_level, read_levels
from lightsout.gravity.level import canonical
from tests.gravity import reference

LEVEL = GravityLevel.parse("#####/#b.c#/#.#b#/#####", "L")
# Worked out from the format's table: 20 cells of walls are 11111 10001 10101 11111.
BYTES = (
    bytes([0x54, 3, 1, 2])
    + bytes([0b1010]).ljust(8, b"\0")
    + bytes([0x31]).ljust(32, b"\0")
    + bytes([0x11, 0x32]).ljust(32, b"\0")
    + bytes([0b00111111, 0b11010110, 0b1111]).ljust(32, b"\0")
)


def changed(offset, value):
    return BYTES[:offset] + bytes([value]) + BYTES[offset + 1 :]


def test_the_bytes_follow_the_format():
    assert level_bytes(LEVEL) == BYTES
    assert parse_level(BYTES) == LEVEL
    assert LEVEL.gravity is Direction.LEFT
    assert eval(repr(LEVEL)) == LEVEL


def test_gems_keep_the_order_of_their_file():
    swapped = BYTES[:44] + bytes([0x32, 0x11]) + BYTES[46:]
    assert level_bytes(parse_level(swapped)) == swapped


def test_the_largest_level_survives_a_round_trip():
    level = reference.random_level(Random(1), (15, 15), (32, 32), (32, 32), (3, 3))
    assert (level.width, len(level.gems), len(level.crates)) == (15, 32, 32)
    assert parse_level(level_bytes(level)) == level


def test_a_border_may_be_irregular():
    level = GravityLevel.parse("..###./###.#./#r.r#./#####.")
    assert parse_level(level_bytes(level)) == level


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"# Bundle metadata\n", "this is text"),
        (BYTES + BYTES[:107], "level 2: it is truncated: a level is 108 bytes, not 107"),
        (bytes(108), "level 1: a grid is 3 to 15 cells a side, not 0×0"),
        (changed(1, 4), "its gravity is 4"),
        (changed(2, 33), "at most 32 crates, not 33"),
        (changed(3, 200), "at most 32 gems, not 200"),
        (changed(4, 0b1110), "gem 2 has colour 3"),
        (changed(12, 0x22), "crate 1 at x=2, y=2 is in a wall"),
        (changed(45, 0x51), "gem 2 at x=5, y=1 is outside the 5×4 grid"),
        (changed(44, 0x31), "crate 1 and gem 1 are in one cell, x=3, y=1"),
        (changed(76, 0b00111011), "a way off the grid: x=2, y=0 is not a wall"),
        (BYTES * 40_000, "larger than the limit of 4 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_impossible_file_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "bad.bin").write_bytes(data)
    with pytest.raises(InputError, match=f"bad.bin: .*{cause}"):
        read_levels(tmp_path / "bad.bin")


@pytest.mark.parametrize(
    ("text", "cause"), [("###/#x#/###", "row 2: 'x'"), ("###/#.#/##", "row 3 has 2 cells")]
)
def test_mistyped_text_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        GravityLevel.parse(text)


def test_copies_share_a_canonical_form_and_other_levels_do_not():
    levels = [reference.random_level(Random(seed)) for seed in range(30)]
    for level in levels:
        for rows in reference.images(str(level).split("/")):
            copy = GravityLevel.parse("/".join(rows).translate(str.maketrans("rgb", "gbr")), "U")
            assert canonical(copy) == canonical(level)
    assert len(set(map(canonical, levels))) == len(levels)
