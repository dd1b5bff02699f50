"""The one written form of `Rules`. Packs, their sources, logs, links, codes and flags all use it.

Programs store `StoredRules` as it is. People and links may spell some of its fields in another way,
which `read_rules` accepts wherever they come from:

    size = "7x5"              width and height
    outline = "_#_/###/_#_"   holes
    locked = "000/010/000"    locked cells, in place of a list of [row, column]
    shape = "000/111/000"     offsets, with the pressed cell in the middle
    wiring = "2d"             in hexadecimal, where bit cell × cells + light joins the two
    points = "0x0/2x0/1x1"    a graph's, in place of a list of [x, y]
    edges = "0-2/1-2"         likewise

On another layout than the square one, `size` is the side of a hexagon, a triangle or a cube, and
hexagons may instead take their rows from `outline`.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import compress
from typing import Any

import msgspec

from lightsout.board import ANY_STATE, Board, Size, parse_rows, rows_on, split_rows
from lightsout.errors import InputError, located
from lightsout.formats.csv_table import switch, whole_number
from lightsout.formats.files import converted
from lightsout.layout import Graph, Layout, Pairs, grid, layout_of, rows_text, sized_layout
from lightsout.rules import Rules, Shape, Wiring

# What a board's text does not show.
RULE_NAMES = (
    *("states", "shape", "wrap", "locked", "goal", "wiring"),
    *("layout", "points", "edges", "lit_only"),
)
_SOURCE_ORDER = (
    *("layout", "size", "points", "edges", "states", "shape", "wrap"),
    *("outline", "goal", "locked", "wiring", "lit_only"),
)


class StoredRules(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`goal` is as `Board.with_goal` takes it."""

    width: int
    height: int
    states: int
    shape: str | Shape = "plus"
    wrap: bool = False
    locked: Pairs = ()
    wiring: Wiring | None = None
    holes: Pairs = ()
    goal: str = ""
    layout: str = "square"
    rows: tuple[int, ...] = ()  # their lengths in the text, for hexagons, triangles and the cube
    points: Pairs = ()
    edges: Pairs = ()
    lit_only: bool = False


@lru_cache(maxsize=64)
def stored_rules(rules: Rules) -> StoredRules:
    goal = [ANY_STATE if state is None else state for state in rules.goal or ()]
    return StoredRules(
        states=rules.states,
        # msgspec leaves out a default only if it is the same object, and a parsed text is not.
        shape="plus" if rules.shape == "plus" else rules.shape,
        wrap=rules.wrap,
        locked=tuple(sorted(rules.locked)),
        wiring=rules.wiring,
        holes=tuple(sorted(rules.holes)),
        goal=rules.layout.text(goal) if goal else "",
        lit_only=rules.lit_only,
        **_layout_fields(rules.layout),
    )


def _layout_fields(layout: Layout) -> dict[str, Any]:
    rows = () if layout.kind in ("square", "graph") else layout.lengths
    size = {"width": max(layout.lengths), "height": len(layout.lengths), "rows": rows}
    return size | {"layout": layout.kind, "points": layout.points, "edges": layout.lines}


@lru_cache(maxsize=256)
def rules_from(stored: StoredRules) -> Rules:
    """Levels that play alike share one value, and with it the table of what each press does."""
    fields = msgspec.structs.asdict(stored)
    goal = fields.pop("goal").strip() or "off"
    kind, rows, points, edges = map(fields.pop, ("layout", "rows", "points", "edges"))
    if (points or edges) and kind != "graph":
        raise InputError("points and edges belong to the layout graph")
    if kind != "square":
        fields["layout"] = Graph(points, edges) if points else layout_of(kind, rows or (0,))
    return Board.dark(Rules(**fields)).with_goal(goal).rules


def read_rules(given: Mapping[str, Any]) -> Rules:
    """Rules from fields in any spelling. One that is empty or None is as in the classic game.

    >>> read_rules({"size": "3x2", "wrap": "yes", "outline": "_##/###", "shape": "000/011/000"})
    Rules(width=3, height=2, shape=((0, 0), (0, 1)), wrap=True, holes=[(0, 0)])
    """
    fields = {name: value for name, value in given.items() if value not in (None, "", [])}
    fields.setdefault("states", 2)
    layout = _read_layout(fields)
    if "outline" in fields:
        with located("the outline"):
            fields["holes"] = holes_in(converted(fields.pop("outline"), str), layout)
    for name, value in fields.items():
        if isinstance(value, str):
            fields[name] = _from_text(name, value.strip().lower(), layout)
    return rules_from(converted(fields | _layout_fields(layout), StoredRules))


def _read_layout(fields: dict[str, Any]) -> Layout:
    """Takes its fields out of `fields`."""
    is_graph = "points" in fields or "edges" in fields
    kind = converted(fields.pop("layout", "graph" if is_graph else "square"), str, "layout")
    kind, size = kind.strip().lower(), fields.pop("size", None)
    if is_graph:
        if kind != "graph":
            raise InputError("points and edges belong to the layout graph")
        return Graph(*(_pairs(fields.pop(name, ()), name) for name in ("points", "edges")))
    if "rows" in fields:
        layout = layout_of(kind, converted(fields.pop("rows"), tuple[int, ...], "rows"))
    elif "outline" in fields and (size is None or kind != "square"):
        with located("the outline"):
            rows = parse_rows(converted(fields["outline"], str), even=kind == "square")
            layout = layout_of(kind, tuple(map(len, rows)))
    elif size is None and kind != "graph":
        raise InputError("size is missing")
    else:
        return sized_layout(kind, *parse_size(str(size or 1)))
    if size is not None and layout != sized_layout(kind, *parse_size(str(size))):
        raise InputError(f"this is a {layout.title} board, but its size says {size}")
    return layout


def _pairs(value: object, name: str) -> Pairs:
    if isinstance(value, str):
        is_list = value.lstrip().startswith("[")
        value = _list(value, name) if is_list else [re.split("[x-]", p) for p in value.split("/")]
    return converted(value, Pairs, name)


def _list(text: str, name: str) -> object:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        raise InputError(f"{name} must be a list such as [[0, 1], [2, 3]]") from None


def _from_text(name: str, text: str, layout: Layout) -> object:
    match name:
        case "states":
            return whole_number(text, name)
        case "wrap" | "lit_only":
            return switch(text, name)
        case "locked" | "holes" | "shape" | "wiring" if text.startswith("["):
            return _list(text, name)
        case "locked":
            with located(name):
                return _places(layout, text, bool)
        case "shape" if "/" in text:
            return _read_shape(text)
        case "wiring":
            return _read_wiring(text, layout.cell_count)
    return text


def written_rules(rules: Rules) -> dict[str, Any]:
    """The fields as a design source has them, which `read_rules` reads back."""
    stored, layout = stored_rules(rules), rules.layout
    # Hexagons may lie in any rows, so their outline is their size.
    side = None if layout.kind in ("hex", "graph") else layout.side
    size = f"{stored.width}x{stored.height}" if rules.is_grid else side
    fields = msgspec.structs.asdict(stored) | {
        "layout": not rules.is_grid and stored.layout,
        "size": size,
        "outline": (stored.holes or not (size or stored.points)) and outline_text(rules),
        "locked": list(stored.locked),
    }
    return {name: fields[name] for name in _SOURCE_ORDER if fields[name] or name == "wrap"}


def level_rules(shared: Rules, own: Mapping[str, Any]) -> Rules:
    """The rules of a level that sets some fields for itself. Its goal is for the caller to add."""
    return read_rules({**_inherited(shared, own), **own})


def level_fields(shared: Rules, own: Rules) -> dict[str, Any]:
    """The fields that `level_rules` needs to give `own`, but for its holes and its goal."""
    written, fields = written_rules(own), dict[str, Any]()
    if own.layout != shared.layout:
        kind = {} if own.layout.kind == shared.layout.kind else {"layout": own.layout.kind}
        named = [name for name in written if name in ("size", "points", "edges")] or ["outline"]
        fields = kind | {name: written[name] for name in named}
    # `written_rules` leaves out those that are not in use, which a level must spell out to undo.
    unused: dict[str, Any] = {"locked": [], "wiring": [], "lit_only": False}
    inherited = {"shape": "plus", "wrap": False} | unused | _inherited(shared, fields)
    for name in ("states", "shape", "wrap", *unused):
        if (value := (unused | written)[name]) != inherited[name]:
            fields[name] = value
    return fields


def _inherited(shared: Rules, own: Mapping[str, Any]) -> dict[str, Any]:
    """On a board of its own, a level inherits nothing that is drawn on the pack's."""
    dropped, outline = {"goal"}, own.get("outline")
    is_redrawn = outline and tuple(map(len, split_rows(str(outline)))) != shared.layout.lengths
    if own.keys() & {"layout", "size", "points"} or (is_redrawn and not shared.is_grid):
        dropped |= {"size", "outline", "locked", "wiring"}
        dropped |= {"points", "edges"} if own.keys() & {"layout", "points"} else set()
    if own.keys() & {"layout", "points"}:
        dropped |= {"layout", "shape", "wrap"}
    return {name: value for name, value in written_rules(shared).items() if name not in dropped}


def rules_texts(rules: Rules) -> dict[str, str]:
    """Each of RULE_NAMES that is not as in the classic game, as a short text."""
    stored = stored_rules(rules)
    locked = (int(cell in rules.locked_cells) for cell in range(rules.cell_count))
    shape = stored.shape if isinstance(stored.shape, str) else _shape_text(stored.shape)
    texts = {
        "states": stored.states != 2 and stored.states,
        "shape": shape != "plus" and shape,
        "wrap": int(stored.wrap),
        "locked": stored.locked and rules.layout.text(locked),
        "goal": stored.goal,
        "wiring": stored.wiring and _wiring_text(stored.wiring),
        "layout": not rules.is_grid and stored.layout,
        "points": "/".join(f"{x}x{y}" for x, y in stored.points),
        "edges": "/".join(f"{a}-{b}" for a, b in stored.edges),
        "lit_only": int(stored.lit_only),
    }
    return {name: str(text) for name, text in texts.items() if text}


def parse_size(text: str) -> Size:
    """Read `5` or `5x4`, which is width by height."""
    sides = [whole_number(side.strip(), "size") for side in re.split("[xX×]", text, maxsplit=1)]
    Rules(sides[0], sides[-1])  # which refuses a size that no grid has
    return sides[0], sides[-1]


def holes_in(drawing: str, layout: Layout) -> Pairs:
    """Where a board or an outline has `_`."""
    return _places(layout, drawing, lambda value: value is None)


def _places(layout: Layout, drawing: str, is_marked: Callable[[int | None], bool]) -> Pairs:
    values = layout.values_in(rows_on(drawing, layout))
    return tuple(compress(layout.places, map(is_marked, values)))


def outline_text(rules: Rules) -> str:
    return rules.text("#" * rules.cell_count)


def reach(shape: Shape) -> int:
    return max(abs(step) for offset in shape for step in offset)


def _shape_text(shape: Shape) -> str:
    steps = range(-reach(shape), reach(shape) + 1)
    return rows_text([int((down, right) in shape) for right in steps] for down in steps)


def _read_shape(text: str) -> Shape:
    rows = parse_rows(text)
    width, height = len(rows[0]), len(rows)
    if not width % 2 or not height % 2:
        raise InputError("the picture of a press needs a middle cell")
    marked = _places(grid(width, height), text, bool)
    return tuple((row - height // 2, column - width // 2) for row, column in marked)


def _wiring_text(wiring: Wiring) -> str:
    count = len(wiring)
    bits = sum(1 << (cell * count + light) for cell, wires in enumerate(wiring) for light in wires)
    return f"{bits:x}"


def _read_wiring(text: str, count: int) -> Wiring:
    if not re.fullmatch("[0-9a-f]+", text) or (bits := int(text, 16)) >> count**2:
        raise InputError(f"the wiring must list the lights that each of {count} cells changes")
    rows = (bits >> cell * count & (1 << count) - 1 for cell in range(count))
    return tuple(tuple(light for light in range(count) if row >> light & 1) for row in rows)
