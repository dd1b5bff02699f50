"""Edits to a level's JSON fields. Each returns new fields, which may be faulty for the moment."""

import re
from copy import deepcopy
from typing import Any, TypeAlias

import msgspec

from lightsout.campaign.pieces import PLUS, footprints
from lightsout.rules import Rules

Fields: TypeAlias = dict[str, Any]  # a level as its file has it, or a part of one

OVERLAYS = {"locked": ".x", "tints": ".rgb"}  # the marks of the layers that are not lights
STATES = {".": 0, "0": 0, "#": 1, "1": 1, "2": 2}

_DEFAULTS = {"states": 2, "wrap": False, "tray": 3, "hold": True, "difficulty": "easy"}
_ALWAYS_WRITTEN = ("title", "description", "difficulty", "twoStars", "threeStars")


def value_of(fields: Fields, name: str) -> Any:
    """`sparks.every` names a field inside a field, and `objectives` is `objective` with `also`."""
    outer, _, inner = name.partition(".")
    if name == "objectives":
        return [fields["objective"], *fields.get("also", ())] if "objective" in fields else []
    if name in _DEFAULTS:  # a file may have "3" for 3
        default = _DEFAULTS[name]
        return msgspec.convert(fields.get(name, default), type(default), strict=False)
    return (fields.get(outer) or {}).get(inner) if inner else fields.get(name)


def with_value(fields: Fields, name: str, value: Any) -> Fields:
    """An empty or default value is left out, as in the shipped files."""
    outer, _, inner = name.partition(".")
    if name == "objectives":
        fields = with_value(fields, "objective", value[0] if value else None)
        return with_value(fields, "also", value[1:])
    if inner:
        return with_value(fields, outer, with_value(fields.get(outer) or {}, inner, value))
    is_default = value == _DEFAULTS[name] if name in _DEFAULTS else value in ("", [], {}, None)
    if is_default and name not in _ALWAYS_WRITTEN:
        return {key: kept for key, kept in fields.items() if key != name}
    return fields | {name: value}


def _pictures(fields: Fields) -> list[Fields]:
    wanted = (each for name in ("twoStars", "threeStars") for each in fields[name])
    bonuses = (each.get("objective") or {} for each in wanted)
    return [goal for goal in (*value_of(fields, "objectives"), *bonuses) if goal.get("pattern")]


def layers(fields: Fields) -> dict[str, list[str]]:
    """The grids that can be drawn on, each of the board's size. The board is wave 1."""
    grids = {"board": fields["board"]}
    grids |= {f"wave {n}": rows for n, rows in enumerate(fields.get("waves", ()), 2)}
    if pictures := _pictures(fields):
        grids["picture"] = pictures[0]["pattern"]
    grids |= {name: fields.get(name, []) for name in OVERLAYS}
    width, height = len("".join(fields["board"][0].split())), len(fields["board"])
    return {name: _fitted(rows, width, height) for name, rows in grids.items()}


def _fitted(rows: list[str], width: int, height: int) -> list[str]:
    tidy = ("".join(row.lower().split()) for row in [*rows, *[""] * height][:height])
    return [row.ljust(width, ".")[:width] for row in tidy]


def with_layers(fields: Fields, grids: dict[str, list[str]]) -> Fields:
    fields = deepcopy(fields)
    for layer, rows in grids.items():
        if layer.startswith("wave"):
            fields["waves"][int(layer.split()[1]) - 2] = rows
        elif layer == "picture":
            shown = _pictures(fields)[0]["pattern"]
            for goal in _pictures(fields):
                goal["pattern"] = rows if goal["pattern"] == shown else goal["pattern"]
        else:
            is_blank = layer in OVERLAYS and set("".join(rows)) == {"."}
            fields = with_value(fields, layer, None if is_blank else rows)
    return fields


def _lights(fields: Fields) -> str:
    return ".12" if value_of(fields, "states") == 3 else ".#"


def clicked(fields: Fields, layer: str, cell: int, *, press: bool) -> Fields:
    """Step one cell on to its next mark, or else add a plus to the layer's solution."""
    rows, lights = layers(fields)[layer], _lights(fields)
    rules = Rules(len(rows[0]), len(rows), len(lights), wrap=value_of(fields, "wrap"))
    marks = list("".join(rows))
    if press and layer not in OVERLAYS:
        step = 1 if layer == "picture" else -1  # a picture is pressed toward, a board away from
        for n in footprints(rules, PLUS)[cell]:
            if marks[n] in STATES:
                marks[n] = lights[(STATES[marks[n]] + step) % len(lights)]
    else:
        cycle = OVERLAYS.get(layer, lights + "?" * (layer == "picture"))
        place = cycle.find(marks[cell]) if marks[cell] in cycle else STATES[marks[cell]]
        marks[cell] = cycle[(place + 1) % len(cycle)]
    return with_layers(fields, {layer: list(map("".join, rules.layout.rows(marks)))})


def cleared(fields: Fields, layer: str) -> Fields:
    return with_layers(fields, {layer: ["." * len(row) for row in layers(fields)[layer]]})


def resized(fields: Fields, width: int, height: int) -> Fields:
    grids = {name: _fitted(rows, width, height) for name, rows in layers(fields).items()}
    return with_layers(fields, grids)


def with_states(fields: Fields, states: int) -> Fields:
    """Every light that is on becomes fully on."""
    if states == value_of(fields, "states"):
        return fields
    fields = with_value(fields, "states", states)
    grids, on = layers(fields), _lights(fields)[-1]
    return with_layers(fields, {n: [re.sub("[#12]", on, row) for row in grids[n]] for n in grids})


def with_wave(fields: Fields) -> Fields:
    """One more wave, which starts as a copy of the board."""
    return with_value(fields, "waves", [*fields.get("waves", ()), fields["board"]])


def without_wave(fields: Fields, layer: str) -> Fields:
    waves = enumerate(fields.get("waves", ()), 2)
    return with_value(fields, "waves", [rows for n, rows in waves if f"wave {n}" != layer])
