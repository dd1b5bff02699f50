"""Drawing a board's rules: the lists for them, a painter for holes and goals, and a graph's pad."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product, starmap
from math import dist
from typing import Any

from lightsout import Board, InputError
from lightsout.design.widgets.controls import Field
from lightsout.design.widgets.parts import choices
from lightsout.layout import Graph, Grid, Hexagons, Layout, Outline, Point, grid, sized_layout
from lightsout.picture import INK_ON_DARK, PANEL, light_colour
from lightsout.play import edits
from lightsout.rules import LAYOUT_SHAPES, SHAPE_NAMES, STATE_COUNTS, Rules, Wiring
from lightsout.ui.runtime.markup import Content, Html, action, button, flag, tag

_HOUSE = Graph(
    ((5, 2), (3, 4), (7, 4), (3, 8), (7, 8)), ((0, 1), (0, 2), (1, 2), (1, 3), (2, 4), (3, 4))
)
# Each kind of layout by its side, and the side with which it starts.
_KINDS: dict[str, tuple[Callable[[int], Layout], int]] = {
    "Squares": (lambda side: grid(side, side), 5),
    "Hexagon": (lambda side: sized_layout("hex", side, side), 3),
    "Hex rhombus": (lambda side: Hexagons((side,) * side), 4),
    "Hex triangle": (lambda side: Hexagons(tuple(range(1, side + 1))), 5),
    "Triangles": (lambda side: sized_layout("triangles", side, side), 4),
    "Cube": (lambda side: sized_layout("cube", side, side), 3),
    "Graph": (lambda _side: _HOUSE, 2),
}
_MOST_CELLS = 150
_SPOTS = 11  # along each side of a graph's pad
_PENS = {
    "Add": "Click a spot to add a light, or a light to remove it.",
    "Move": "Click a light, and then the spot for it.",
    "Join": "Click two lights to join them, or to part them.",
}


@lru_cache(maxsize=32)
def _sizes(kind: str, widest: int) -> dict[int, Layout]:
    layouts: dict[int, Layout] = {}
    for side in range(2, widest + 1):
        if (layout := _KINDS[kind][0](side)).across > widest or layout.cell_count > _MOST_CELLS:
            break
        layouts[side] = layout
    return layouts


def _kind_of(layout: Layout, widest: int) -> tuple[str, int | None]:
    """Its name in the list, and its side if it has just one."""
    if isinstance(layout, Grid | Graph):
        return "Squares" if isinstance(layout, Grid) else "Graph", None
    found = ((k, n) for k in _KINDS for n, each in _sizes(k, widest).items() if each == layout)
    return next(found, (layout.title, None))


def rule_controls(
    change: Callable[[dict[str, Any]], object], rules: Rules, sides: range
) -> Iterator[Html]:
    """A control for each rule that is not painted. `change` gets settings for `with_rules`."""
    kind, side = _kind_of(rules.layout, sides[-1])

    def set_rule(name: str, value: Any) -> None:
        if name == "side":
            name, value = "layout", _KINDS[kind][0](value)
        elif name == "layout":
            make, first = _KINDS[value]
            value = make(first)
        settings = {name: value} | ({"width": 3, "height": 3} if value == "merlin" else {})
        if name == "layout" and not isinstance(value, Grid):
            shape = rules.shape if rules.shape in LAYOUT_SHAPES else "plus"
            settings |= {"wrap": False, "shape": shape}
        change(settings)

    def select(label: str, name: str, value: object, options: Iterable[object]) -> Html:
        texts = {option: str(option) for option in (*options, value)}
        return Field(label, partial(set_rule, name)).select(value, texts)

    yield select("Layout", "layout", kind, _KINDS)
    if rules.is_grid:
        yield select("Width", "width", rules.width, sides)
        yield select("Height", "height", rules.height, sides)
    elif side:
        yield select("Side", "side", side, _sizes(kind, sides[-1]))
    yield select("States", "states", rules.states, STATE_COUNTS)
    shape = rules.shape if rules.shape in SHAPE_NAMES and not rules.wiring else "custom"
    yield select("Press shape", "shape", shape, SHAPE_NAMES if rules.is_grid else LAYOUT_SHAPES)
    if rules.is_grid:
        yield Field("Wrap around", partial(set_rule, "wrap")).checkbox(rules.wrap)
    tip = "Only a light that is on can be pressed"
    yield Field("Lit only", partial(set_rule, "lit_only"), tip=tip).checkbox(rules.lit_only)


def painter(board: Board, click: Callable[[int], None]) -> Html:
    """Unlike on the game's board, a hole takes clicks."""
    layout = board.rules.layout
    places = (_placed(outline, layout.size) for outline in layout.outlines)
    return _sheet(board, layout.size, layout.centres, _lights(board, places, click))


def _sheet(board: Board, size: Point, centres: Sequence[Point], *buttons: Content) -> Html:
    ends = ((*centres[a], *centres[b]) for a, b in board.rules.layout.lines)
    path = tag("path", d="".join("M{:g} {:g}L{:g} {:g}".format(*each) for each in ends))
    wires = tag("svg", path, viewBox=f"0 0 {size[0]:g} {size[1]:g}", aria_hidden="true")
    style = f"--columns:{size[0]:g};--rows:{size[1]:g}"
    return tag("div.wb-painter", tag("div", wires, buttons), style=style)


def _placed(outline: Outline, size: Point) -> str:
    """The style of a button that covers `outline`, and takes no click outside it."""
    xs, ys = zip(*outline, strict=True)
    left, top, width, height = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
    corners = ",".join(f"{(x - left) / width:.0%} {(y - top) / height:.0%}" for x, y in outline)
    middle = (sum(xs) / len(xs) - left) / width, (sum(ys) / len(ys) - top) / height
    return (
        f"left:{left / size[0]:.2%};top:{top / size[1]:.2%};"
        f"width:{width / size[0]:.2%};height:{height / size[1]:.2%};"
        f"clip-path:polygon({corners});transform-origin:{middle[0]:.0%} {middle[1]:.0%}"
    )


def _lights(
    board: Board, places: Iterable[str], click: Callable[[int], None], held: Sequence[bool] = ()
) -> Iterator[Html]:
    rules = board.rules
    for cell, (state, place) in enumerate(zip(board.cells, places, strict=True)):
        hole, ink = cell in rules.hole_cells, PANEL if state else INK_ON_DARK
        name = f"{rules.layout.name(cell).capitalize()}, {'hole' if hole else f'state {state}'}"
        style = f"{place};--light:{light_colour(state, rules.states)};--on-light:{ink}"
        does, face = action(click, cell), state if state and rules.states > 2 else None
        down = flag(held[cell]) if held else None
        yield button(
            "", does, face, style=style, aria_label=name, aria_pressed=down, data_hole=hole
        )


class GraphPad:
    """Adds, moves and joins the lights of a graph. `change` gets the board after each edit."""

    def __init__(self, change: Callable[[Board], object]) -> None:
        self._change, self._pen = change, "Add"
        self._held: tuple[Board, int] | None = None  # the first light of a move or a join

    def _choose(self, pen: str) -> None:
        self._pen, self._held = pen, None

    def view(self, board: Board, graph: Graph) -> Iterator[Html]:
        held = self._held[1] if self._held and self._held[0] == board else None
        points, edges = dict(enumerate(graph.points)), set(graph.edges)

        def click_light(cell: int) -> None:
            self._held = None
            if self._pen == "Add":
                self._change(_redrawn(board, {n: p for n, p in points.items() if n != cell}, edges))
            elif self._pen == "Join" and held not in (None, cell):
                self._change(_redrawn(board, points, edges ^ {(min(held, cell), max(held, cell))}))
            elif held != cell:
                self._held = board, cell

        def click_spot(x: int, y: int) -> None:
            if self._pen == "Add":
                self._change(_redrawn(board, points | {len(points): (x, y)}, edges))
            elif self._pen == "Move" and held is not None:
                self._change(_redrawn(board, points | {held: (x, y)}, edges))

        pitch = max(_SPOTS - 1, *map(max, graph.points)) / (_SPOTS - 1)
        centres = [(x / pitch + 0.5, y / pitch + 0.5) for x, y in graph.points]
        spots = (
            button(
                ".wb-spot",
                action(click_spot, round(x * pitch), round(y * pitch)),
                aria_label=f"Spot {x + 1} across, {y + 1} down",
                style=_square(x + 0.5, y + 0.5),
            )
            for y, x in product(range(_SPOTS), repeat=2)
            if all(dist((x + 0.5, y + 0.5), centre) > 0.9 for centre in centres)
        )
        is_held = [cell == held for cell in points]
        lights = _lights(board, starmap(_square, centres), click_light, is_held)
        yield choices("Pen", self._choose, {pen: pen for pen in _PENS}, self._pen)
        yield _sheet(board, (_SPOTS, _SPOTS), centres, spots, lights)
        yield tag("small", _PENS[self._pen])


def _square(x: float, y: float) -> str:
    corners = (x - 0.5, y - 0.5), (x + 0.5, y - 0.5), (x + 0.5, y + 0.5), (x - 0.5, y + 0.5)
    return _placed(corners, (_SPOTS, _SPOTS))


def _redrawn(
    board: Board, points: Mapping[int, tuple[int, int]], edges: Collection[tuple[int, int]]
) -> Board:
    """The board on another graph. `points` and `edges` go by the lights' present numbers."""
    if not points:
        raise InputError("a board needs at least one light")
    old, numbers = board.rules, {cell: number for number, cell in enumerate(points)}
    kept = tuple((numbers[a], numbers[b]) for a, b in edges if a in numbers and b in numbers)
    graph, lines = Graph(tuple(points.values()), kept), old.layout.lines

    def carried(values: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(values[cell] if cell < len(values) else 0 for cell in points)

    def renumbered(cells: Iterable[int]) -> tuple[int, ...]:
        return tuple(numbers[cell] for cell in cells if cell in numbers)

    def wires(cell: int, wiring: Wiring) -> tuple[int, ...]:
        """A line that is drawn or taken away counts both ways, and the others stay as they were."""
        before, after = ({a + b - cell for a, b in s if cell in (a, b)} for s in (lines, edges))
        own = set(wiring[cell]) if cell < len(wiring) else {cell}
        return renumbered(own - (before - after) | (after - before))

    wiring = old.wiring and tuple(wires(cell, old.wiring) for cell in points)
    bare = replace(old, locked=frozenset(), holes=frozenset(), goal=None, wiring=None)
    rules = replace(bare, layout=graph, wiring=wiring, goal=old.goal and carried(old.goal))
    rules = rules.with_locked(renumbered(old.locked_cells))
    return edits.with_holes(Board(rules, carried(board.cells)), renumbered(old.hole_cells))
