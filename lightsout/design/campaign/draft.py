"""Edits to a level's JSON fields. Each returns new fields, which may be faulty for the moment."""

import re
from copy import deepcopy
from typing import Any, TypeAlias

import msgspec

from lightsout.campaign.pieces import footprints
from lightsout.rules import Cell, Rules

Fields: TypeAlias = dict[str, Any]  # a level as its file has it
Row: TypeAlias = tuple[str, str]  # an objective, requirement or unlock, such as ("score", "500")

LISTS = {"objectives": 4, "twoStars": 4, "threeStars": 4, "unlock": 3}  # the most rows in each
BONUS = "specificObjective"

_DEFAULTS = {"states": 2, "wrap": False, "tray": 3, "hold": True}
_REQUIRED = ("title", "description", "twoStars", "threeStars")


def value_of(fields: Fields, name: str) -> Any:
    """`sparks.every` names a field inside a field."""
    outer, _, inner = name.partition(".")
    if name in _DEFAULTS:  # a file may have "3" for 3
        return msgspec.convert(
            fields.get(name, _DEFAULTS[name]), type(_DEFAULTS[name]), strict=False
        )
    return (fields.get(outer) or {}).get(inner) if inner else fields.get(name)


def with_value(fields: Fields, name: str, value: object) -> Fields:
    """An empty or default value is left out, as in the shipped files."""
    outer, _, inner = name.partition(".")
    if inner:
        return with_value(fields, outer, with_value(fields.get(outer) or {}, inner, value))
    is_default = value == _DEFAULTS[name] if name in _DEFAULTS else value in ("", [], {}, None)
    if is_default and name not in _REQUIRED:
        return {key: kept for key, kept in fields.items() if key != name}
    return fields | {name: value}


def number(text: str) -> int | str:
    """Anything but a number stays text, for `parse_level` to refuse by its field's name."""
    digits = text.strip().replace(",", "")
    return int(digits) if re.fullmatch("-?[0-9]{1,9}", digits) else text.strip()


def words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def rows_of(fields: Fields, name: str) -> list[Row]:
    return [(entry["type"], _argument(entry)) for entry in _entries(fields, name)]


def _entries(fields: Fields, name: str) -> list[Fields]:
    if name == "objectives":
        return [fields["objective"], *fields.get("also", ())] if "objective" in fields else []
    return list(fields.get(name, ()))


def _argument(entry: Fields) -> str:
    if bonus := entry.get("objective"):
        return f"{bonus['type']} {_argument(bonus)}".strip()
    parts = [entry[key] for key in ("target", "value", "levels", "color") if key in entry]
    return " ".join(map(str, [*parts, *entry.get("pieces", ())]))


def with_rows(fields: Fields, name: str, rows: list[Row]) -> Fields:
    """Rows with no type are dropped. A pattern is drawn, not typed, so it carries over."""
    kept = [row for row in rows if row[0]]
    if name != "objectives":
        return with_value(fields, name, [_condition(fields, *row) for row in kept])
    objectives = [_objective(fields, *row) for row in kept]
    fields = with_value(fields, "objective", objectives[0] if objectives else None)
    return with_value(fields, "also", objectives[1:])


def _objective(fields: Fields, kind: str, argument: str) -> Fields:
    if kind == "createPattern":
        return {"type": kind, "pattern": grid(fields, "picture")}
    if kind == "clearAllBlocks":
        return {"type": kind}
    if kind == "useOnlyPieces":
        return {"type": kind, "pieces": words(argument)}
    if kind == "clearSpecificColor":
        return {"type": kind, "color": argument.strip()}
    return with_value({"type": kind}, "target", number(argument))


def _condition(fields: Fields, kind: str, argument: str) -> Fields:
    first, _, rest = argument.strip().partition(" ")
    if kind == BONUS and first:
        return {"type": kind, "objective": _objective(fields, first, rest)}
    if kind == "packCompleted" and rest:
        return {"type": kind, "value": number(first), "levels": number(rest)}
    return with_value({"type": kind}, "value", number(argument))


def _pictures(fields: Fields) -> list[Fields]:
    bonuses = (
        e.get("objective", {}) for n in ("twoStars", "threeStars") for e in _entries(fields, n)
    )
    return [goal for goal in (*_entries(fields, "objectives"), *bonuses) if "pattern" in goal]


def layers(fields: Fields) -> list[str]:
    """The grids that can be drawn on. The board is wave 1."""
    waves = (f"wave {n + 2}" for n in range(len(fields.get("waves", ()))))
    return ["board", *waves, *["picture"] * bool(_pictures(fields)), "locked", "tints"]


def grid(fields: Fields, layer: str) -> list[str]:
    if layer.startswith("wave"):
        rows = fields["waves"][int(layer.split()[1]) - 2]
    elif layer == "picture":
        rows = next((goal["pattern"] for goal in _pictures(fields)), None)
    else:
        rows = fields.get(layer)
    if not rows:
        return ["." * len(row) for row in grid(fields, "board")]
    return ["".join(row.lower().split()) for row in rows]


def _with_grid(fields: Fields, layer: str, rows: list[str]) -> Fields:
    fields = deepcopy(fields)
    if layer.startswith("wave"):
        fields["waves"][int(layer.split()[1]) - 2] = rows
    elif layer == "picture":
        for goal in _pictures(fields):
            goal["pattern"] = rows
    else:
        is_blank = layer != "board" and set("".join(rows)) == {"."}
        return with_value(fields, layer, None if is_blank else rows)
    return fields


def state_of(mark: str) -> int | None:
    return {".": 0, "0": 0, "#": 1, "1": 1, "2": 2}.get(mark)


def _lights(fields: Fields) -> str:
    return ".12" if value_of(fields, "states") == 3 else ".#"


def clicked(fields: Fields, layer: str, cell: Cell, *, press: bool) -> Fields:
    """Step one cell on to its next mark, or else add a plus to the layer's solution."""
    rows, lights = grid(fields, layer), _lights(fields)
    width, marks = len(rows[0]), list("".join(rows))
    at = cell[0] * width + cell[1]
    if press and layer not in ("locked", "tints"):
        rules = Rules(width, len(rows), len(lights), wrap=value_of(fields, "wrap"))
        step = 1 if layer == "picture" else -1  # a picture is pressed toward, a board away from
        for n in footprints(rules, "plus")[at]:
            if (state := state_of(marks[n])) is not None:
                marks[n] = lights[(state + step) % len(lights)]
    else:
        cycle = {"locked": ".x", "tints": ".rgb", "picture": lights + "?"}.get(layer, lights)
        place = cycle.find(marks[at]) if marks[at] in cycle else state_of(marks[at]) or 0
        marks[at] = cycle[(place + 1) % len(cycle)]
    text = "".join(marks)
    return _with_grid(fields, layer, [text[n : n + width] for n in range(0, len(text), width)])


def cleared(fields: Fields, layer: str) -> Fields:
    return _with_grid(fields, layer, ["." * len(row) for row in grid(fields, layer)])


def resized(fields: Fields, width: int, height: int) -> Fields:
    result = fields
    for layer in layers(fields):
        rows = [*grid(fields, layer), *[""] * height][:height]
        result = _with_grid(result, layer, [row.ljust(width, ".")[:width] for row in rows])
    return result


def with_states(fields: Fields, states: int) -> Fields:
    """Every light that is on becomes fully on."""
    result = with_value(fields, "states", states)
    for layer in layers(fields)[:-2]:
        rows = [re.sub("[#12]", _lights(result)[-1], row) for row in grid(fields, layer)]
        result = _with_grid(result, layer, rows)
    return result


def with_wave(fields: Fields) -> Fields:
    """One more wave, which starts as a copy of the board."""
    return with_value(fields, "waves", [*fields.get("waves", ()), grid(fields, "board")])


def without_wave(fields: Fields, layer: str) -> Fields:
    waves = enumerate(fields.get("waves", ()), 2)
    return with_value(fields, "waves", [rows for n, rows in waves if f"wave {n}" != layer])
