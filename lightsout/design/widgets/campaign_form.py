"""The campaign editor's form: a control for each field that is not a grid."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias, get_args

import ipywidgets

from lightsout.campaign.level import Difficulty, ObjectiveType, RequirementType, UnlockType
from lightsout.campaign.pieces import PIECES
from lightsout.design.campaign import draft
from lightsout.design.campaign.draft import Fields
from lightsout.design.widgets.old_tool import Watch, box
from lightsout.formats.campaign_level import MAX_SIDE

Edit: TypeAlias = Callable[[Fields], Fields]

_LISTS = {
    "objectives": ("Objectives", ObjectiveType),
    "twoStars": ("Two stars", RequirementType),
    "threeStars": ("Three stars", RequirementType),
    "unlock": ("Opens with any of", UnlockType),
}
# What a row's second box takes, where that is not a number; None where it takes nothing.
_ARGUMENTS = {
    "clearSpecificColor": "red, green or blue",
    "useOnlyPieces": "piece names",
    "levelCompleted": "a level's id",
    "packCompleted": "pack, then levels",
    draft.BONUS: "such as: clearLines 5",
} | dict.fromkeys(
    (
        "",
        "createPattern",
        "clearAllBlocks",
        "noHoldsUsed",
        "noUndosUsed",
        "noBombsUsed",
        "always",
        "premium",
    )
)


def _in_words(name: str) -> str:
    return re.sub("([A-Z])", r" \1", name).capitalize()


def _groups(text: str) -> list[str]:
    return [group.strip() for group in text.split(",") if group.strip()]


# Each text field's label, placeholder and reader.
_TEXTS: dict[str, tuple[str, str, Callable[[str], object]]] = {
    "title": ("Title", "", str.strip),
    "description": ("Description", "", str.strip),
    "teach": ("Teaching line", "only for a new mechanic", str.strip),
    "moveLimit": ("Move limit", "none", draft.number),
    "timeLimit": ("Time limit", "none", draft.number),
    "pieces": ("Piece queue", "only the plus, and no tray", draft.words),
    "sparks.lights": ("Sparks", "groups of cells: a1 b1, c3", _groups),
    "sparks.every": ("Every (s)", "", draft.number),
    "sparks.maxLit": ("Most lit", "", draft.number),
    "run": ("Three-star run", "found for you, or typed: c2 2:b4 h1 +2", str.strip),
}


class Form:
    """`watch` ties a control to a reaction, and `edit` applies a change to the draft."""

    def __init__(self, watch: Watch, edit: Callable[[Edit], object]) -> None:
        self._edit = edit
        sides = range(2, MAX_SIDE + 1)
        self.controls: dict[str, Any] = {
            name: ipywidgets.Text(description=label, placeholder=hint, continuous_update=False)
            for name, (label, hint, _read) in _TEXTS.items()
        } | {
            "difficulty": ipywidgets.Dropdown(
                description="Difficulty", options=get_args(Difficulty)
            ),
            "width": ipywidgets.Dropdown(description="Width", options=sides),
            "height": ipywidgets.Dropdown(description="Height", options=sides),
            "states": ipywidgets.Dropdown(description="States", options=(2, 3)),
            "tray": ipywidgets.Dropdown(description="Tray", options=(1, 2, 3)),
            "wrap": ipywidgets.Checkbox(description="Wrap", indent=False),
            "hold": ipywidgets.Checkbox(description="Hold", indent=False),
        }
        self.controls["pieces"].tooltip = ", ".join(PIECES)
        for name, control in self.controls.items():
            watch(control, partial(self._set, name))
        self.rows = {name: self._list_rows(name, watch) for name in _LISTS}
        self._lists = {
            name: box("wb-list", ipywidgets.Label(_LISTS[name][0]), *rows)
            for name, rows in self.rows.items()
        }
        self.shape = self._line("width", "height", "states", "wrap")
        self.widget = box(
            "wb-form",
            self._line("title", "difficulty", "moveLimit", "timeLimit"),
            self._line("description"),
            self._line("teach"),
            box("wb-lists", *self._lists.values()),
            self._line("pieces", "tray", "hold"),
            self._line("sparks.lights", "sparks.every", "sparks.maxLit"),
            self._line("run"),
        )

    def _line(self, *names: str) -> Any:
        return box("wb-line", *(self.controls[name] for name in names))

    def _list_rows(self, name: str, watch: Watch) -> list[Any]:
        title, kinds = _LISTS[name]
        rows = []
        for index in range(draft.LISTS[name]):
            label = f"{title} {index + 1}"
            kind = ipywidgets.Dropdown(
                description=label,
                options={"(none)": "", **{_in_words(k): k for k in get_args(kinds)}},
            )
            argument = ipywidgets.Text(description=f"{label}, value", continuous_update=False)
            for control in (kind, argument):
                watch(control, lambda _value: self._set_rows(name))
            rows.append(box("wb-line", kind, argument))
        return rows

    def _set(self, name: str, value: Any) -> None:
        if name in ("width", "height"):
            size = self.controls["width"].value, self.controls["height"].value
            self._edit(lambda fields: draft.resized(fields, *size))
        elif name == "states":
            self._edit(lambda fields: draft.with_states(fields, value))
        else:
            value = _TEXTS[name][2](value) if name in _TEXTS else value
            self._edit(lambda fields: draft.with_value(fields, name, value))

    def _set_rows(self, name: str) -> None:
        pairs = (row.children for row in self.rows[name])
        rows = [(k.value, text.value if _ARGUMENTS.get(k.value, "?") else "") for k, text in pairs]
        self._edit(lambda fields: draft.with_rows(fields, name, rows))

    def show(self, fields: Fields, fault: str) -> None:
        """The control of the field that `fault` begins with is marked."""
        board = draft.grid(fields, "board")
        shown = {"width": len(board[0]), "height": len(board)}
        for name, control in self.controls.items():
            value = shown.get(name, draft.value_of(fields, name))
            if isinstance(value, list):
                value = (", " if name == "sparks.lights" else " ").join(value)
            if name in _TEXTS:
                value = "" if value is None else str(value)
            control.value = "easy" if value is None else value
            _mark(control, fault.startswith((name, f"{name.partition('.')[0]}:")))
        for name, rows in self.rows.items():
            used = draft.rows_of(fields, name)
            for index, row in enumerate(rows):
                kind, argument = row.children
                kind.value, argument.value = used[index] if index < len(used) else ("", "")
                hint = _ARGUMENTS.get(kind.value, "a number")
                argument.placeholder, argument.disabled = hint or "", hint is None
                row.layout.display = "none" if index > len(used) else None
            names = ("objective", "also") if name == "objectives" else name
            _mark(self._lists[name], fault.startswith(names))


def _mark(widget: Any, is_faulty: bool) -> None:
    (widget.add_class if is_faulty else widget.remove_class)("lo-wb-faulty")
