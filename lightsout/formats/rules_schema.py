"""The one written form of `Rules`. Packs, their sources, logs, links, codes and flags all use it.

Programs store `StoredRules` as it is. People and links may spell some of its fields in another way,
which `read_rules` accepts wherever they come from:

    size = "7x5"              width and height
    outline = "_#_/###/_#_"   holes
    locked = "000/010/000"    locked cells, in place of a list of [row, column]
    shape = "000/111/000"     offsets, with the pressed cell in the middle
    wiring = "2d"             in hexadecimal, where bit cell × cells + light joins the two
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from lightsout.board import Board
from lightsout.errors import InputError, located
from lightsout.formats.schema import converted
from lightsout.formats.table import switch, whole_number
from lightsout.layout import Place, rows_text
from lightsout.notation import ANY_STATE, HOLE, Size, parse_rows
from lightsout.rules import Rules, Shape, Wiring

RULE_NAMES = ("states", "shape", "wrap", "locked", "goal", "wiring")  # what a board does not show


class StoredRules(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`goal` is as `Board.with_goal` takes it."""

    width: int
    height: int
    states: int
    shape: str | Shape = "plus"
    wrap: bool = False
    locked: tuple[Place, ...] = ()
    wiring: Wiring | None = None
    holes: tuple[Place, ...] = ()
    goal: str = ""


@lru_cache(maxsize=64)
def stored_rules(rules: Rules) -> StoredRules:
    goal = [ANY_STATE if state is None else state for state in rules.goal or ()]
    return StoredRules(
        rules.width,
        rules.height,
        rules.states,
        rules.shape,
        bool(rules.wrap),
        tuple(sorted(rules.locked)),
        rules.wiring,
        tuple(sorted(rules.holes)),
        rules.layout.text(goal) if goal else "",
    )


@lru_cache(maxsize=256)
def rules_from(stored: StoredRules) -> Rules:
    """Levels that play alike share one value, and with it the table of what each press does."""
    fields = msgspec.structs.asdict(stored)
    goal = fields.pop("goal").strip() or "off"
    return Board.dark(Rules(**fields)).with_goal(goal).rules


def read_rules(given: Mapping[str, Any]) -> Rules:
    """Rules from fields in any spelling. One that is empty or None is as in the classic game.

    >>> read_rules({"size": "3x2", "wrap": "yes", "outline": "_##/###", "shape": "000/011/000"})
    Rules(width=3, height=2, shape=((0, 0), (0, 1)), wrap=True, holes=[(0, 0)])
    """
    fields = {name: value for name, value in given.items() if value not in (None, "", [])}
    fields.setdefault("states", 2)
    if "size" in fields:
        fields["width"], fields["height"] = parse_size(str(fields.pop("size")))
    size = fields["width"], fields["height"]
    if "outline" in fields:
        with located("the outline"):
            fields["holes"] = holes_in(converted(fields.pop("outline"), str), size)
    for name, value in fields.items():
        if isinstance(value, str):
            fields[name] = _from_text(name, value.strip().lower(), size)
    return rules_from(converted(fields, StoredRules))


def _from_text(name: str, text: str, size: Size) -> object:
    match name:
        case "states":
            return whole_number(text, name)
        case "wrap":
            return switch(text, name)
        case "locked":
            with located(name):
                return _marked(parse_rows(text, size))
        case "shape" if "/" in text:
            return _read_shape(text)
        case "wiring":
            return _read_wiring(text, size[0] * size[1])
    return text


def written_rules(rules: Rules) -> dict[str, Any]:
    """The fields as a design source has them, which `read_rules` reads back."""
    stored = stored_rules(rules)
    fields = {
        "size": f"{stored.width}x{stored.height}",
        "states": stored.states,
        "shape": stored.shape,
        "wrap": stored.wrap,
        "outline": outline_text(rules) if stored.holes else None,
        "goal": stored.goal or None,
        "locked": list(stored.locked) or None,
        "wiring": stored.wiring,
    }
    return {name: value for name, value in fields.items() if value is not None}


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
    }
    return {name: str(text) for name, text in texts.items() if text}


def parse_size(text: str) -> Size:
    """Read `5` or `5x4`, which is width by height."""
    sides = [whole_number(side.strip(), "size") for side in re.split("[xX×]", text, maxsplit=1)]
    rules = rules_from(StoredRules(sides[0], sides[-1], 2))
    return rules.width, rules.height


def holes_in(drawing: str, size: Size) -> list[Place]:
    """Where a board or an outline has `_`."""
    return _marked([[cell is None for cell in row] for row in parse_rows(drawing, size)])


def outline_text(rules: Rules) -> str:
    cells = range(rules.cell_count)
    return rules.layout.text(HOLE if cell in rules.hole_cells else "#" for cell in cells)


def reach(shape: Shape) -> int:
    return max(abs(step) for offset in shape for step in offset)


def _marked(rows: list[list[int | None]]) -> list[Place]:
    return [(r, c) for r, row in enumerate(rows) for c, value in enumerate(row) if value]


def _shape_text(shape: Shape) -> str:
    steps = range(-reach(shape), reach(shape) + 1)
    return rows_text([int((down, right) in shape) for right in steps] for down in steps)


def _read_shape(text: str) -> Shape:
    rows = parse_rows(text)
    width, height = len(rows[0]), len(rows)
    if not width % 2 or not height % 2:
        raise InputError("the picture of a press needs a middle cell")
    return tuple((row - height // 2, column - width // 2) for row, column in _marked(rows))


def _wiring_text(wiring: Wiring) -> str:
    count = len(wiring)
    bits = sum(1 << (cell * count + light) for cell, wires in enumerate(wiring) for light in wires)
    return f"{bits:x}"


def _read_wiring(text: str, count: int) -> Wiring:
    if not re.fullmatch("[0-9a-f]+", text) or (bits := int(text, 16)) >> count**2:
        raise InputError(f"the wiring must list the lights that each of {count} cells changes")
    rows = (bits >> cell * count & (1 << count) - 1 for cell in range(count))
    return tuple(tuple(light for light in range(count) if row >> light & 1) for row in rows)
