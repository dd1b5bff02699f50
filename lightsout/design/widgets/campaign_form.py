"""The campaign editor's form: a control for each field of a level that is not a grid."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, get_args

from lightsout.campaign.level import Difficulty, ObjectiveType, RequirementType, UnlockType
from lightsout.campaign.pieces import PIECES
from lightsout.design.campaign.draft import CampaignDraft
from lightsout.design.campaign.fields import (
    Fields,
    layers,
    resized,
    value_of,
    with_states,
    with_value,
)
from lightsout.design.widgets.controls import Controls, read_number
from lightsout.formats.campaign_level import MAX_SIDE, respelt
from lightsout.ui.runtime.markup import Html, tag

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


def _number(text: str) -> float | None:
    return read_number(text) if text.strip() else None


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
    "moveLimit": ("Move limit", "none", _number),
    "timeLimit": ("Time limit", "none", _number),
    "pieces": ("Piece queue", "only the plus, and no tray", _words),
    "sparks.lights": ("Sparks", "groups of cells: a1 b1, c3", _groups),
    "sparks.every": ("Every (s)", "", _number),
    "sparks.maxLit": ("Most lit", "", _number),
    "run": ("Three-star run", "found for you, or typed: c2 2:b4 h1 +2", str.strip),
}
_CHOSEN = {"difficulty": get_args(Difficulty), "states": (2, 3), "tray": (1, 2, 3)}
_SIDES = range(2, MAX_SIDE + 1)


class Form:
    """The controls of one level. That of the field which `fault` begins with is marked."""

    def __init__(self, controls: Controls, draft: CampaignDraft, level_id: int, fault: str) -> None:
        self._controls, self._draft, self._id, self._fault = controls, draft, level_id, fault
        self._fields = draft.fields(level_id)
        board = layers(self._fields)["board"]
        self._size = {"width": len(board[0]), "height": len(board)}

    def shape(self) -> Html:
        return self._line("width", "height", "states", "wrap")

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
            return self._controls.checkbox(name.capitalize(), does, value)
        if name not in _TYPED:
            options = {option: str(option) for option in _CHOSEN.get(name, _SIDES)}
            return self._controls.select(name.capitalize(), does, value, options)
        if isinstance(value, list):
            value = (", " if name == "sparks.lights" else " ").join(value)
        (label, hint, _read), text = _TYPED[name], "" if value is None else str(value)
        is_faulty = self._fault.startswith((name, f"{name.partition('.')[0]}:"))
        tip = ", ".join(PIECES) * (name == "pieces")
        return self._controls.text(label, does, text, hint, faulty=is_faulty, tip=tip)

    def _set(self, level_id: int, name: str, value: Any) -> None:
        fields = self._draft.fields(level_id)
        if name in self._size:
            fields = resized(fields, **self._size | {name: value})
        elif name == "states":
            fields = with_states(fields, value)
        else:
            fields = with_value(fields, name, _TYPED[name][2](value) if name in _TYPED else value)
        self._draft.set_level(respelt(fields))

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
            row = [self._controls.select(label, choose, kind, options, hide_label=True)]
            text, label = _argument(entry), f"{label}, value"
            if kind == "levelCompleted":
                places = enumerate(self._draft.levels.items(), 1)
                levels = {str(key): f"{n}. {level['title']}" for n, (key, level) in places}
                levels = levels if text in levels else {text: text or "Choose…"} | levels
                row.append(self._controls.select(label, type_in, text, levels, hide_label=True))
            elif hint := _HINTS.get(kind, "a number"):
                row.append(self._controls.text(label, type_in, text, hint, hide_label=True))
            yield tag("div.wb-line", row)

    def _set_kind(self, level_id: int, name: str, index: int, kind: str) -> None:
        """The row keeps its value if the new kind takes the same sort."""
        rows = (value_of(self._draft.fields(level_id), name) or [])[index : index + 1]
        alike = (_argument(row) for row in rows if _HINTS.get(row["type"]) == _HINTS.get(kind))
        self._set_row(level_id, name, index, kind, next(alike, ""))

    def _set_row(self, level_id: int, name: str, index: int, kind: str, argument: str) -> None:
        fields = self._draft.fields(level_id)
        entries = value_of(fields, name) or []
        entries[index : index + 1] = [_entry(fields, kind, argument)] if kind else []
        self._draft.set_level(respelt(with_value(fields, name, entries)))


def _argument(entry: Fields) -> str:
    if bonus := entry.get("objective"):
        return f"{bonus['type']} {_argument(bonus)}".strip()
    parts = [entry[key] for key in ("target", "value", "levels", "color") if entry.get(key)]
    return " ".join(map(str, [*parts, *entry.get("pieces", ())]))


def _entry(fields: Fields, kind: str, argument: str) -> Fields:
    """An objective, requirement or unlock. A pattern is drawn, not typed, so it carries over."""
    entry: Fields = respelt({"type": kind})
    first, _, rest = argument.strip().partition(" ")
    match entry["type"]:
        case "createPattern":
            grids = layers(fields)
            return entry | {
                "pattern": grids.get("picture") or ["." * len(r) for r in grids["board"]]
            }
        case "useOnlyPieces":
            return entry | {"pieces": _words(argument)}
        case "clearSpecificColor":
            return entry | {"color": argument.strip()}
        case "specificObjective":
            return with_value(entry, "objective", first and _entry(fields, first, rest))
        case "packCompleted" if rest:
            return entry | {"value": _number(first), "levels": _number(rest)}
    name = "target" if entry["type"] in get_args(ObjectiveType) else "value"
    return with_value(entry, name, _number(argument))
