"""Outlines that a board can be cut to, at any size."""

from collections.abc import Callable
from itertools import product

from lightsout.rules import Cell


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


def holes_of(outline: str, width: int, height: int) -> frozenset[Cell]:
    """The cells that lie outside the named outline."""
    return frozenset(
        (row, column)
        for row, column in product(range(height), range(width))
        if not OUTLINES[outline]((2 * column + 1) / width - 1, (2 * row + 1) / height - 1)
    )
