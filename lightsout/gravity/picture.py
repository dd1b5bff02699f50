"""How a level looks, as shapes measured in cells. SVG pictures and the canvas both draw these."""

from collections.abc import Container, Iterator, Sequence
from html import escape
from math import ceil
from typing import NamedTuple, TypeAlias

Corners: TypeAlias = Sequence[tuple[float, float]]  # the corners of a polygon
Patch: TypeAlias = tuple[str, Corners]  # a colour, and where it goes
Spots: TypeAlias = Container[tuple[int, int]]

BACKGROUND = "#10142b"
TILE = 0.94  # the side of a tile; the rest of its cell is grout

_COLUMNS = 5  # levels in a row
_WALL, _FLOOR, _PULL = "#565f85", "#1b2040", "#ffd84d"


class Sketch(NamedTuple):
    """What there is to see of a level."""

    rows: Sequence[str]  # `#` wall, `.` empty, `c` crate, `r` `g` `b` gems
    gravity: tuple[int, int]  # a step to the right and down


def _square(half: float) -> Corners:
    return ((-half, -half), (half, -half), (half, half), (-half, half))


def _gem(body: str, facet: str, outline: Corners) -> Sequence[Patch]:
    return (body, outline), (facet, [(x * 0.5, y * 0.5 - 0.03) for x, y in outline])


# Around a cell's centre. Each colour has an outline of its own, for colour-blind players.
_HEXAGON = ((-0.2, -0.35), (0.2, -0.35), (0.4, 0), (0.2, 0.35), (-0.2, 0.35), (-0.4, 0))
_PIECES = {
    "r": _gem("#f0503c", "#ffa394", ((0, -0.42), (0.42, 0), (0, 0.42), (-0.42, 0))),
    "g": _gem("#1fbf86", "#93f0cd", ((0, -0.38), (0.4, 0.33), (-0.4, 0.33))),
    "b": _gem("#3f9bf5", "#abd5ff", _HEXAGON),
    "c": (
        ("#c99a5b", _square(0.4)),
        ("#7d5a2e", _square(0.29)),
        ("#c99a5b", ((-0.36, 0.25), (0.25, -0.36), (0.36, -0.25), (-0.25, 0.36))),
    ),
}


def _symbols(sketch: Sketch) -> Iterator[tuple[tuple[int, int], str]]:
    return (((x, y), symbol) for y, row in enumerate(sketch.rows) for x, symbol in enumerate(row))


def tiles(sketch: Sketch) -> dict[str, Corners]:
    """By colour, the top left corners of the squares."""
    margin = (1 - TILE) / 2
    corners = {(x + margin, y + margin): symbol for (x, y), symbol in _symbols(sketch)}
    walls = [corner for corner, symbol in corners.items() if symbol == "#"]
    return {_WALL: walls, _FLOOR: [corner for corner in corners if corners[corner] != "#"]}


def shapes(
    sketch: Sketch, falling: Spots = (), vanishing: Spots = (), progress: float = 0
) -> Iterator[Patch]:
    """The pieces, `progress` (0 to 1) of the way through a step, and an arrow for gravity."""
    (right, down), width, height = sketch.gravity, len(sketch.rows[0]), len(sketch.rows)
    for place, symbol in _symbols(sketch):
        fallen = progress * (place in falling)
        size = 1 + progress * (1.5 - 2.5 * progress) * (place in vanishing)  # swells, then goes
        x, y = place[0] + 0.5 + right * fallen, place[1] + 0.5 + down * fallen
        for colour, outline in _PIECES.get(symbol, ()):
            yield colour, [(x + across * size, y + along * size) for across, along in outline]
    x, y = (width + right * (width - 1)) / 2, (height + down * (height - 1)) / 2
    arrow = ((0.28, 0), (-0.04, 0.36), (-0.26, 0.36), (0.04, 0), (-0.26, -0.36), (-0.04, -0.36))
    yield _PULL, [(x + on * right + off * down, y + on * down + off * right) for on, off in arrow]


def levels_svg(levels: Sequence[Sketch], captions: Sequence[str] = ()) -> str:
    """Levels side by side, each under its caption."""
    pitch_x = max(len(level.rows[0]) for level in levels) + 0.8
    heading = pitch_x * 0.14 if captions else 0
    pitch_y = max(len(level.rows) for level in levels) + heading + 0.8
    width = min(len(levels), _COLUMNS) * pitch_x
    height = ceil(len(levels) / _COLUMNS) * pitch_y
    scale = min(28, 860 / width)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-0.8 -0.8 {width + 0.8:g} '
        f'{height + 0.8:g}" width="{width * scale:.0f}" height="{height * scale:.0f}" role="img" '
        f'aria-label="Grav-85" font-family="sans-serif" font-size="{heading * 0.6:.2f}">'
        f'<rect x="-0.8" y="-0.8" width="100%" height="100%" rx="0.4" fill="{BACKGROUND}"/>'
    ]
    for number, level in enumerate(levels):
        row, column = divmod(number, _COLUMNS)
        parts.append(f'<g transform="translate({column * pitch_x:g} {row * pitch_y + heading:g})">')
        if captions:
            caption = escape(captions[number])
            parts.append(f'<text y="{-heading * 0.4:.2f}" fill="#f4f1e8">{caption}</text>')
        parts.extend([*_paths(level), "</g>"])
    return "".join(parts) + "</svg>"


def _paths(level: Sketch) -> Iterator[str]:
    for colour, squares in tiles(level).items():
        path = "".join(f"M{x:g} {y:g}h{TILE}v{TILE}h-{TILE}z" for x, y in squares)
        yield f'<path fill="{colour}" d="{path}"/>'
    for colour, outline in shapes(level):
        corners = " ".join(f"{x:.2f} {y:.2f}" for x, y in outline)
        yield f'<path fill="{colour}" d="M{corners}z"/>'
