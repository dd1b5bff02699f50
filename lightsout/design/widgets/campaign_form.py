"""The campaign editor's form: the grids of one level, and a control for each other field."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, get_args

from lightsout.campaign import TINT_SYMBOLS
from lightsout.campaign.level import Difficulty, ObjectiveType, RequirementType, UnlockType
from lightsout.campaign.moves import PIECES, cell_name
from lightsout.design.campaign.draft import CampaignDraft, LevelFields, value_of, with_value
from lightsout.design.widgets.controls import Field, read_optional, setter
from lightsout.design.widgets.parts import choices, command
from lightsout.formats.campaign_level import MAX_SIDE, TINT_MARKS, respelt, tidy_row
from lightsout.rules import Rules
from lightsout.ui.runtime.markup import Content, Html, action, button, tag

_OVERLAYS = {"locked": ".x", "tints": "".join(TINT_MARKS)}  # the layers that are not lights
_STATES = {".": 0, "0": 0, "#": 1, "1": 1, "2": 2}

# Each list's title, its kinds of row, and how many rows it may have.
_LISTS = {
    "objectives": ("Objectives", ObjectiveType, 4),
    "twoStars": ("Two stars", RequirementType, 4),
    "threeStars": ("Three stars", RequirementType, 4),
    "unlock": ("Opens with any of", UnlockType, 3),
}
# What a row's second box takes, where that is not a number. For these it takes nothing:
_BARE = ("", "createPattern", "clearAllBlocks", "always", "premium")
_HINTS = dict.fromkeys((*_BARE, "noHoldsUsed", "noUndosUsed", "noBombsUsed"), "") | {
    "clearSpecificColor": "red, green or blue",
    "useOnlyPieces": "piece names",
    "levelCompleted": "a level's id",
    "packCompleted": "pack, then levels",
    "specificObjective": "such as: clearLines 5",
}


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _groups(text: str) -> list[str]:
    return [group.strip() for group in text.split(",") if group.strip()]


# Each typed field's label, placeholder and reader, and each chosen field's options.
_TYPED: dict[str, tuple[str, str, Callable[[str], object]]] = {
    "title": ("Title", "", str.strip),
    "description": ("Description", "", str.strip),
    "teach": ("Teaching line", "only for a new mechanic", str.strip),
    "sketch": ("Its picture", ".#./#@#/.#. > .../.../...", str.strip),
    "moveLimit": ("Move limit", "none", read_optional),
    "timeLimit": ("Time limit", "none", read_optional),
    "pieces": ("Piece queue", "only the plus, and no tray", _words),
    "sparks.lights": ("Sparks", "groups of cells: a1 b1, c3", _groups),
    "sparks.every": ("Every (s)", "", read_optional),
    "sparks.maxLit": ("Most lit", "", read_optional),
    "run": ("Three-star run", "found for you, or typed: c2 2:b4 h1 +2", str.strip),
}
_CHOSEN = {"difficulty": get_args(Difficulty), "states": (2, 3), "tray": (1, 2, 3)}
_SIDES = range(2, MAX_SIDE + 1)


class Form:
    """The controls of the level that it last took up. `layer` is the grid that a click changes."""

    def __init__(self, draft: CampaignDraft) -> None:
        self._draft, self.layer = draft, "board"

    def take_up(self, level_id: int, fault: str) -> None:
        """The control of the field that `fault` begins with is marked."""
        self._id, self._fields, self._fault = level_id, self._draft.fields(level_id), fault
        self._layers = _layers(self._fields)
        self._size = {"width": len(self._layers["board"][0]), "height": len(self._layers["board"])}
        self.layer = self.layer if self.layer in self._layers else "board"

    def drawing(self, *, presses: bool) -> Content:
        """A click steps one cell on to its next mark, or else `presses` a plus into the layer."""
        names = {layer: layer.capitalize() for layer in self._layers}
        columns = f"--columns:{self._size['width']};--side:{max(self._size.values())}"
        commands = (
            command("Clear", action(self._clear)),
            command("Add wave", action(self._add_wave), once=True),
            command("Remove wave", action(self._remove_wave), "wave" in self.layer, once=True),
        )
        return (
            self._line("width", "height", "states", "wrap"),
            choices("Layer", setter(self, "layer"), names, self.layer),
            tag("div.wb-cells", self._cells(presses), style=columns),
            tag("div.wb-row", commands),
        )

    def _cells(self, presses: bool) -> Iterator[Html]:
        """The lights of the layer, with the locks and tints that lie over every layer."""
        shown = "board" if self.layer in _OVERLAYS else self.layer
        grids = ("".join(self._layers[layer]) for layer in (shown, "tints", "locked"))
        names = ("off", "dim" if value_of(self._fields, "states") == 3 else "on", "on")
        for cell, (mark, tint_mark, lock_mark) in enumerate(zip(*grids, strict=True)):
            name = cell_name(divmod(cell, self._size["width"]))
            light = names[_STATES[mark]] if mark in _STATES else "any"
            tint, lock = TINT_MARKS.get(tint_mark, ""), "locked" * (lock_mark == "x")
            signs = "?" * (light == "any"), "✕" * bool(lock)
            face = tag("small", name), tag("b", TINT_SYMBOLS.get(tint)), signs
            label = ", ".join(filter(None, (name, light, tint, lock)))
            does = action(self._click, cell, presses)
            yield button("", does, face, data_light=light, data_tint=tint, aria_label=label)

    def _click(self, cell: int, presses: bool) -> None:
        lights = ".12" if value_of(self._fields, "states") == 3 else ".#"
        width, height = self._size.values()
        rules = Rules(width, height, wrap=value_of(self._fields, "wrap"))
        marks, is_picture = list("".join(self._layers[self.layer])), self.layer == "picture"
        if presses and self.layer not in _OVERLAYS:  # toward a picture, and away from a board
            for n in (n for n in rules.effects[cell] if marks[n] in _STATES):
                marks[n] = lights[(_STATES[marks[n]] + (1 if is_picture else -1)) % len(lights)]
        else:
            cycle = _OVERLAYS.get(self.layer, lights + "?" * is_picture)
            place = cycle.find(marks[cell]) if marks[cell] in cycle else _STATES[marks[cell]]
            marks[cell] = cycle[(place + 1) % len(cycle)]
        self._draw({self.layer: list(map("".join, rules.layout.rows(marks)))})

    def _clear(self) -> None:
        self._draw({self.layer: _fitted([], **self._size)})

    def _draw(self, grids: dict[str, list[str]]) -> None:
        fields = self._fields
        for layer, rows in grids.items():
            if layer.startswith("wave"):
                fields["waves"][int(layer.split()[1]) - 2] = rows
            elif layer == "picture":
                shown = _pictures(fields)[0]["pattern"]
                for goal in _pictures(fields):
                    goal["pattern"] = rows if goal["pattern"] == shown else goal["pattern"]
            else:
                is_blank = layer in _OVERLAYS and set("".join(rows)) == {"."}
                fields = with_value(fields, layer, None if is_blank else rows)
        self._draft.set_level(fields)

    def _add_wave(self) -> None:
        """It starts as a copy of the board."""
        waves = [*self._fields.get("waves", ()), self._fields["board"]]
        self._put("waves", waves)
        self.layer = f"wave {len(waves) + 1}"

    def _remove_wave(self) -> None:
        waves = enumerate(self._fields["waves"], 2)
        self._put("waves", [rows for n, rows in waves if f"wave {n}" != self.layer])

    def _put(self, name: str, value: object) -> None:
        self._draft.set_level(respelt(with_value(self._fields, name, value)))

    def details(self) -> Html:
        return tag(
            "div.wb-form.wb-details",
            self._line("title", "difficulty", "moveLimit", "timeLimit"),
            self._line("description"),
            self._line("teach", "sketch"),
            tag("div.wb-lists", map(self._list, _LISTS)),
            self._line("pieces", "tray", "hold"),
            self._line("sparks.lights", "sparks.every", "sparks.maxLit"),
            self._line("run"),
        )

    def _line(self, *names: str) -> Html:
        return tag("div.wb-line", map(self._control, names))

    def _control(self, name: str) -> Html:
        does = partial(self._set, self._id, name)
        value = self._size.get(name) or value_of(self._fields, name)
        if isinstance(value, bool):
            return Field(name.capitalize(), does).checkbox(value)
        if name not in _TYPED:
            options = {option: str(option) for option in _CHOSEN.get(name, _SIDES)}
            return Field(name.capitalize(), does).select(value, options)
        if isinstance(value, list):
            value = (", " if name == "sparks.lights" else " ").join(value)
        (label, hint, _read), text = _TYPED[name], "" if value is None else str(value)
        is_faulty = self._fault.startswith((name, f"{name.partition('.')[0]}:"))
        tip = ", ".join(PIECES) * (name == "pieces")
        return Field(label, does, faulty=is_faulty, tip=tip).text(text, hint)

    def _set(self, _level_id: int, name: str, value: Any) -> None:
        """The level's id tells the control from another level's, which may hold a refused text."""
        layers = self._layers.items()
        if name in self._size:
            self._draw({n: _fitted(rows, **self._size | {name: value}) for n, rows in layers})
        elif name != "states":
            self._put(name, _TYPED[name][2](value) if name in _TYPED else value)
        elif value != value_of(self._fields, name):  # every light that is on becomes fully on
            self._fields, on = with_value(self._fields, name, value), "2" if value == 3 else "#"
            self._draw({n: [re.sub("[#12]", on, row) for row in rows] for n, rows in layers})

    def _list(self, name: str) -> Html:
        is_faulty = self._fault.startswith(("objective", "also") if name == "objectives" else name)
        title = tag("b", _LISTS[name][0])
        return tag(f"div.wb-list{'.wb-faulty' * is_faulty}", title, self._rows(name))

    def _rows(self, name: str) -> Iterator[Html]:
        """A row for each entry, and an empty one while there is room."""
        title, kinds, most = _LISTS[name]
        words = {kind: re.sub("([A-Z])", r" \1", kind).capitalize() for kind in get_args(kinds)}
        for index, entry in enumerate([*(value_of(self._fields, name) or ()), {"type": ""}][:most]):
            kind, label, place = entry["type"], f"{title} {index + 1}", (self._id, name, index)
            options = {"": "Remove" if kind else "Add…"} | words
            choose, type_in = partial(self._set_kind, *place), partial(self._set_row, *place, kind)
            row = [Field(label, choose, hide_label=True).select(kind, options)]
            text, label = _argument(entry), f"{label}, value"
            if kind == "levelCompleted":
                places = enumerate(self._draft.levels.items(), 1)
                levels = {str(key): f"{n}. {level['title']}" for n, (key, level) in places}
                levels = levels if text in levels else {text: text or "Choose…"} | levels
                row.append(Field(label, type_in, hide_label=True).select(text, levels))
            elif hint := _HINTS.get(kind, "a number"):
                row.append(Field(label, type_in, hide_label=True).text(text, hint))
            yield tag("div.wb-line", row)

    def _set_kind(self, level_id: int, name: str, index: int, kind: str) -> None:
        """The row keeps its value if the new kind takes the same sort."""
        rows = (value_of(self._fields, name) or [])[index : index + 1]
        alike = (_argument(row) for row in rows if _HINTS.get(row["type"]) == _HINTS.get(kind))
        self._set_row(level_id, name, index, kind, next(alike, ""))

    def _set_row(self, _level_id: int, name: str, index: int, kind: str, argument: str) -> None:
        entries = value_of(self._fields, name) or []
        entries[index : index + 1] = [self._entry(kind, argument)] if kind else []
        self._put(name, entries)

    def _entry(self, kind: str, argument: str) -> LevelFields:
        """An objective, requirement or unlock. A pattern is drawn, so it carries over."""
        entry: LevelFields = respelt({"type": kind})
        first, _, rest = argument.strip().partition(" ")
        match entry["type"]:
            case "createPattern":
                return entry | {"pattern": self._layers.get("picture") or _fitted([], **self._size)}
            case "useOnlyPieces":
                return entry | {"pieces": _words(argument)}
            case "clearSpecificColor":
                return entry | {"color": argument.strip()}
            case "specificObjective":
                return with_value(entry, "objective", first and self._entry(first, rest))
            case "packCompleted" if rest:
                return entry | {"value": read_optional(first), "levels": read_optional(rest)}
        name = "target" if entry["type"] in get_args(ObjectiveType) else "value"
        return with_value(entry, name, read_optional(argument))


def _argument(entry: LevelFields) -> str:
    if bonus := entry.get("objective"):
        return f"{bonus['type']} {_argument(bonus)}".strip()
    parts = [entry[key] for key in ("target", "value", "levels", "color") if entry.get(key)]
    return " ".join(map(str, [*parts, *entry.get("pieces", ())]))


def _pictures(fields: LevelFields) -> list[LevelFields]:
    wanted = (each for name in ("twoStars", "threeStars") for each in fields[name])
    bonuses = (each.get("objective") or {} for each in wanted)
    return [goal for goal in (*value_of(fields, "objectives"), *bonuses) if goal.get("pattern")]


def _layers(fields: LevelFields) -> dict[str, list[str]]:
    """The grids that can be drawn on, each of the board's size. The board is wave 1."""
    grids = {"board": fields["board"]}
    grids |= {f"wave {n}": rows for n, rows in enumerate(fields.get("waves", ()), 2)}
    if pictures := _pictures(fields):
        grids["picture"] = pictures[0]["pattern"]
    grids |= {name: fields.get(name, []) for name in _OVERLAYS}
    width, height = len(tidy_row(fields["board"][0])), len(fields["board"])
    return {name: _fitted(rows, width, height) for name, rows in grids.items()}


def _fitted(rows: list[str], width: int, height: int) -> list[str]:
    return [tidy_row(row).ljust(width, ".")[:width] for row in [*rows, *[""] * height][:height]]
