"""Outlines that a board can be cut to, at any size."""

from collections.abc import Callable

from lightsout.layout import Layout


def _in_heart(x: float, y: float) -> bool:
    """Two round lobes above a point."""
    return (abs(x) - 0.5) ** 2 + (y + 0.42) ** 2 <= 0.28 if y < -0.3 else abs(x) + y <= 1.01


# Whether a cell's middle is inside, where the grid runs from -1 to 1, rightward and downward.
OUTLINES: dict[str, Callable[[float, float], bool]] = {
    "full": lambda _x, _y: True,
    "heart": _in_heart,
    "diamond": lambda x, y: abs(x) + abs(y) <= 1.01,
    "circle": lambda x, y: x * x + y * y <= 1,
    "cross": lambda x, y: min(abs(x), abs(y)) < 0.39,
    "ring": lambda x, y: max(abs(x), abs(y)) > 0.39,
}


def holes_of(outline: str, layout: Layout) -> frozenset[int]:
    """The cells that lie outside the named outline."""
    width, height = layout.size
    return frozenset(
        cell
        for cell, (x, y) in enumerate(layout.centres)
        if not OUTLINES[outline](2 * x / width - 1, 2 * y / height - 1)
    )
