"""Boards on graphs, from networkx or its node-link JSON. No player's Python imports this."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import dist, isfinite
from typing import Any

import msgspec

from lightsout import Board, Rules
from lightsout.errors import InputError, located
from lightsout.formats.files import converted
from lightsout.layout import MAX_CELLS, MAX_COORDINATE, Graph, Point

_STEPS_APART = 10  # of the whole numbers that points are rounded to, between the two nearest
_MOST_TO_ARRANGE = 200  # nodes that networkx lays out in about a second; more go on a spiral


class _Node(msgspec.Struct):
    id: Any
    state: int | bool | None
    pos: tuple[float, float] | None = None
    locked: int | bool = False
    goal: int | bool | None = 0


class _Edge(msgspec.Struct):
    source: Any
    target: Any


def graph_board(graph: Any, states: int = 2, *, lit_only: bool = False) -> Board:
    """Make a board of a networkx graph, or of its node-link data.

    A node has a `state`, which is None for a hole, and may have a `pos`, with y upward. Without
    those, networkx lays the graph out. A node may also be `locked`, or have a `goal`. In a directed
    graph a press follows the arrows.

    >>> import networkx
    >>> ring = networkx.cycle_graph(4)
    >>> networkx.set_node_attributes(ring, 1, "state")
    >>> print(graph_board(ring).after(0))
    0010/
    """
    data = graph if isinstance(graph, Mapping) else _node_link(graph)
    nodes = converted(data.get("nodes"), list[_Node], "nodes")
    if not 1 <= len(nodes) <= MAX_CELLS:
        raise InputError(f"a graph has 1 to {MAX_CELLS:,} nodes, not {len(nodes):,}")
    if len(keys := [key for key in ("edges", "links") if key in data]) != 1:
        raise InputError("a graph has one list of edges, under the key edges or links")
    cells = {repr(node.id): cell for cell, node in enumerate(nodes)}
    if len(cells) < len(nodes):
        twice = next(node.id for n, node in enumerate(nodes) if cells[repr(node.id)] != n)
        raise InputError(f"two nodes have the id {twice!r:.40}")
    arrows = set()
    for number, edge in enumerate(converted(data[keys[0]], list[_Edge], keys[0])):
        if strays := [end for end in (edge.source, edge.target) if repr(end) not in cells]:
            raise InputError(f"{keys[0]}[{number}]: no node has the id {strays[0]!r:.40}")
        arrows.add((cells[repr(edge.source)], cells[repr(edge.target)]))
    # A press changes its own light anyway.
    edges = tuple(sorted((a, b) for a, b in arrows if a != b))
    with located("pos"):
        layout = Graph(_whole_points(_positions(nodes, edges)), edges)
    wiring = None
    if data.get("directed"):
        wiring = tuple((n, *(b for a, b in edges if a == n)) for n in range(len(nodes)))
    goal = tuple(None if node.goal is None else int(node.goal) for node in nodes)
    rules = Rules.on(layout, states, wiring=wiring, goal=goal, lit_only=lit_only)
    rules = rules.with_locked(cell for cell, node in enumerate(nodes) if node.locked)
    return Board.from_rows([[node.state for node in nodes]], rules=rules)


def _node_link(graph: Any) -> Mapping[str, Any]:
    import networkx as nx

    if not isinstance(graph, nx.Graph):
        raise InputError(
            f"a graph is networkx's, or its node-link data, not {type(graph).__name__}"
        )
    data: dict[str, Any] = nx.node_link_data(graph, edges="edges")
    for node in data["nodes"]:  # numpy's numbers and arrays, as networkx's layouts give them
        node |= {key: value.tolist() for key, value in node.items() if hasattr(value, "tolist")}
    return data


def _positions(nodes: Sequence[_Node], edges: Sequence[tuple[int, int]]) -> list[Point]:
    if given := [node.pos for node in nodes if node.pos]:
        if len(given) < len(nodes) or not all(isfinite(x) and isfinite(y) for x, y in given):
            raise InputError("give every node a position of two numbers, or none")
        return given
    import networkx as nx

    graph = nx.empty_graph(len(nodes))
    graph.add_edges_from(edges)
    is_easy = len(nodes) <= _MOST_TO_ARRANGE and nx.is_connected(graph)
    found = nx.kamada_kawai_layout(graph) if is_easy else nx.spiral_layout(graph, equidistant=True)
    points = [(float(x), float(y)) for x, y in found.values()]
    nearest = min((dist(*pair) for pair in combinations(points, 2)), default=1)
    if is_easy and nearest < 0.5 / len(nodes) ** 0.5:  # some lights would lie on each other
        points = [(float(x), float(y)) for x, y in nx.circular_layout(graph).values()]
    return points


def _whole_points(points: Sequence[Point]) -> tuple[tuple[int, int], ...]:
    left, top = min(x for x, _ in points), max(y for _, y in points)
    moved = [(x - left, top - y) for x, y in points]
    nearest = min((dist(*pair) for pair in combinations(moved, 2)), default=1)
    if not nearest:
        raise InputError("two nodes have the same position")
    scale = min(_STEPS_APART / nearest, MAX_COORDINATE / (max(map(max, moved)) or 1))
    return tuple((round(x * scale), round(y * scale)) for x, y in moved)
