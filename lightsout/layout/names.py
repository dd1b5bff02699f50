"""Layouts by their names and sizes, as files, flags and links give them."""

from functools import lru_cache

from lightsout.errors import InputError
from lightsout.layout.base import Layout, listed
from lightsout.layout.cube import Cube
from lightsout.layout.tilings import Grid, Hexagons, Triangles

LAYOUT_NAMES = ("square", "hex", "triangles", "cube", "graph")


@lru_cache(maxsize=64)
def grid(width: int, height: int) -> Grid:
    """One object for each size, so that its geometry is worked out once."""
    return Grid(width, height)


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
            raise InputError(f"triangles lie in rows of 1, 3, 5 and so on, not {listed(lengths)}")
        case "cube" if height % 3 == 0 and lengths == Cube(height // 3).lengths:
            return Cube(height // 3)
        case "cube":
            raise InputError(
                "a cube of side n is written as its net, 4n wide and 3n high, "
                f"such as _1__/1111/_1__; these rows have {listed(lengths)} cells"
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


def side_of(layout: Layout) -> int:
    """The size that `sized_layout` was given."""
    return layout.side if isinstance(layout, Triangles | Cube) else layout.lengths[0]
