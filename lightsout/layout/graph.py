"""Lights anywhere, joined by lines."""

from cmath import rect
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, product
from math import dist, pi
from operator import index

from lightsout.errors import InputError
from lightsout.layout.base import Layout, Outline, check_count

MAX_COORDINATE = 999  # of a graph's points
_GAP = 1.5  # between the centres of a graph's two nearest lights
_DISC = [rect(0.5, corner * pi / 12) for corner in range(24)]


@dataclass(frozen=True)
class Graph(Layout):
    """Round lights at `points`, which are whole (x, y) from the top left, joined by `edges`.

    Only the proportions of the points count. Its text is one row.

    >>> Graph(((0, 0), (2, 0), (1, 1)), ((0, 2), (2, 1))).neighbours
    ((2,), (2,), (0, 1))
    """

    kind = "graph"
    points: tuple[tuple[int, int], ...]
    edges: tuple[tuple[int, int], ...]

    def __post_init__(self) -> None:
        try:
            points = tuple((index(x), index(y)) for x, y in self.points)
            edges = {(index(min(a, b)), index(max(a, b))) for a, b in self.edges}
        except (TypeError, ValueError):
            raise InputError("a graph's points and edges are pairs of whole numbers") from None
        object.__setattr__(self, "points", points)
        object.__setattr__(self, "edges", tuple(sorted(edges)))
        check_count(len(points))
        if not all(0 <= coordinate <= MAX_COORDINATE for coordinate in chain(*points)):
            raise InputError(f"a graph's points lie from 0 to {MAX_COORDINATE}")
        if shared := [point for point, count in Counter(points).items() if count > 1]:
            raise InputError(f"two lights of the graph lie at {shared[0]}")
        if wrong := [(a, b) for a, b in self.edges if not 0 <= a < b < len(points)]:
            raise InputError(
                f"the edge {wrong[0]} must join two lights, numbered 0 to {len(points) - 1}"
            )

    @property
    def title(self) -> str:
        return f"{self.cell_count}-light graph"

    @property
    def lengths(self) -> tuple[int, ...]:
        return (len(self.points),)

    @property
    def across(self) -> float:
        return max(self.size) / 1.3  # a finger may land in the gaps too

    @property
    def lines(self) -> tuple[tuple[int, int], ...]:  # type: ignore[override]
        return self.edges

    def name(self, cell: int) -> str:
        return f"light {cell + 1}"

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:
        scale = _GAP / min((dist(*pair) for pair in combinations(self.points, 2)), default=1)
        left, top = map(min, zip(*self.points, strict=True))
        centres = (complex(x - left, y - top) * scale + (0.5 + 0.5j) for x, y in self.points)
        return tuple(tuple(((at + c).real, (at + c).imag) for c in _DISC) for at in centres)

    @cached_property
    def _corners(self) -> Sequence[Sequence[Hashable]]:
        """Joined lights meet as cells do that share an edge: at two corners."""
        corners: list[list[Hashable]] = [[] for _ in self.points]
        for edge, end in product(self.edges, range(2)):
            corners[edge[end]] += [(edge, 0), (edge, 1)]
        return corners
