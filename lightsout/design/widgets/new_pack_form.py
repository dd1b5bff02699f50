"""The New pack form, which the tuner and the level editor share."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets

from lightsout.board import Board
from lightsout.design.building.outlines import OUTLINES, holes_of
from lightsout.design.building.pack_generator import DEFAULT_LENGTH
from lightsout.design.building.tuning import Tuning
from lightsout.design.widgets.old_tool import Panel, Watch, box, uploaded_text
from lightsout.design.widgets.painter import painter
from lightsout.design.widgets.parts import Tone, choices, command, heading, picture
from lightsout.design.widgets.rule_controls import rule_controls
from lightsout.design.words import counted
from lightsout.errors import InputError, located
from lightsout.formats.boards import BoardOptions, Entry, parse_boards
from lightsout.levels import MAX_PACK_LEVELS, MAX_PACK_SIDE, PACK_ID
from lightsout.picture import Picture
from lightsout.play import edits
from lightsout.rules import Rules
from lightsout.ui.runtime.markup import Content, Html, action, button, flag, tag

_BRUSHES = {"Paint holes": edits.hole_toggled, "Paint the goal": edits.goal_painted}
_ID_LENGTH = 24
_SAMPLES = 9  # boards of a file that are shown


def free_id(title: str, folder: Path) -> str:
    """An id that reads like the title, and that no pack of the folder has."""
    plain = unicodedata.normalize("NFKD", title.casefold()).encode("ascii", "ignore").decode()
    stem = "-".join(re.findall("[a-z0-9]+", plain))[:_ID_LENGTH].rstrip("-") or "pack"
    names = (stem if n == 1 else f"{stem}-no{n}" for n in count(1))
    taken = {path.stem for path in (folder / "packs").glob("*")}
    return next(name for name in names if name not in taken and PACK_ID.fullmatch(name))


class NewPackForm:
    """`created` is given the id of the pack, once its files are written."""

    advice: tuple[Tone, str] = (
        "plain",
        "Name the pack and shape its board. Its levels are made for you",
    )

    def __init__(
        self,
        tuning: Tuning,
        attempt: Callable[..., None],
        watch: Watch,
        created: Callable[[str], object],
    ) -> None:
        self._tuning, self._created = tuning, created
        self.is_open = False
        self._board = Board.dark(Rules(7, 7))
        self._outline, self._brush = "", next(iter(_BRUSHES))
        self._file: tuple[str, str] | None = None  # its name and its text
        self._entries: list[Entry] = []

        self.title = ipywidgets.Text(description="Title", placeholder="what players will see")
        self.length = ipywidgets.BoundedIntText(
            DEFAULT_LENGTH, description="Levels", min=1, max=MAX_PACK_LEVELS
        )
        self.description = ipywidgets.Text(description="Description", placeholder="optional")
        self.controls = rule_controls(range(2, MAX_PACK_SIDE + 1))
        for name, control in self.controls.items():
            watch(control, partial(self._set_rule, name))
        self.upload = watch(
            ipywidgets.FileUpload(description="Take boards from a file", icon=""), self._read
        )
        self._outlines, self._commands, self._canvas = (Panel(attempt) for _ in range(3))
        fields = box(
            "wb-form",
            box("wb-line", self.title, self.length),
            box("wb-line", self.description),
            box("wb-line", *self.controls.values()),
            self._outlines,
            box("wb-row", self.upload, self._commands),
        )
        self.widget = box("wb-new-pack", fields, self._canvas)

    def open(self, rules: Rules | None = None) -> None:
        """Start from `rules`, as far as a pack's form can show them."""
        if rules:
            shape = rules.shape if isinstance(rules.shape, str) else "plus"
            sides = {"width": rules.width, "height": rules.height}
            fitted = {name: min(max(side, 2), MAX_PACK_SIDE) for name, side in sides.items()}
            self._board = edits.with_rules(Board.dark(rules), shape=shape, **fitted)
            self._outline = ""
        self.is_open = True

    def close(self) -> None:
        self.is_open = False

    def _set_rule(self, name: str, value: object) -> None:
        settings: dict[str, Any] = {name: value}
        if value == "merlin":
            settings |= {"width": 3, "height": 3}
        board = edits.with_rules(self._board, **settings)
        if self._file:
            self._entries = _entries(*self._file, board.rules)
        self._board = self._cut(board, self._outline) if self._outline else board

    def _cut(self, board: Board, outline: str) -> Board:
        return edits.with_holes(board, holes_of(outline, board.rules.layout))

    def _choose_outline(self, outline: str) -> None:
        self._board, self._outline = self._cut(self._board, outline), outline

    def _choose_brush(self, name: str) -> None:
        self._brush = name

    def _paint(self, cell: int) -> None:
        board = _BRUSHES[self._brush](self._board, cell)
        if board.rules.holes != self._board.rules.holes:
            self._outline = ""
        self._board = board

    def _set_goal(self, word: str) -> None:
        self._board = self._board.with_goal(word)

    def _read(self, files: tuple[Any, ...]) -> str | None:
        for file in files:
            source = file["name"], uploaded_text(file)
            self._entries, self._file = _entries(*source, self._board.rules), source
            self.length.value = min(len(self._entries), MAX_PACK_LEVELS)
            return f"Read {counted(len(self._entries), 'board')}. They become the levels, in order"
        return None

    def _drop_file(self) -> None:
        self._entries, self._file, self.length.value = [], None, DEFAULT_LENGTH

    def _create(self) -> str:
        if not (title := self.title.value.strip()):
            raise InputError("give the pack a title")
        pack = self._tuning.new_pack(
            free_id(title, self._tuning.folder),
            None if self._file else self._board.rules,
            self.length.value,
            boards=self._entries or None,
            title=title,
            description=self.description.value,
        )
        self.title.value = self.description.value = ""
        self._drop_file()
        self.close()
        self._created(pack.id)
        return f"Made and saved the pack {title}, with {counted(len(pack.levels), 'level')}"

    def draw(self) -> None:
        for name, control in self.controls.items():
            control.value = getattr(self._board.rules, name)
        for name in ("width", "height"):
            self.controls[name].disabled = bool(self._file)
        self.upload.value = ()  # otherwise choosing the same file again would not be a change
        commands = (
            command("Drop the file", action(self._drop_file)) if self._file else None,
            tag("span.wb-gap"),
            command("Cancel", action(self.close)),
            command("Create pack", action(self._create), primary=True),
        )
        self._commands.show(tag("div.wb-row", commands))
        if self._file:
            self._outlines.show(tag("p", "The boards bring their own size, holes and goals."))
            samples = (picture(entry.board) for entry in self._entries[:_SAMPLES])
            title = heading(self._file[0], counted(len(self._entries), "board"))
            self._canvas.show(title, tag("div.wb-gallery", samples))
        else:
            title = heading("Outline", "or paint your own")
            self._outlines.show(title, tag("div.wb-outlines", self._outline_tiles()))
            self._canvas.show(tag("div.wb-drawing", self._drawing()))

    def _outline_tiles(self) -> Iterator[Html]:
        rules = self._board.rules
        for name in OUTLINES:
            holes = holes_of(name, rules.layout)
            face = Html(Picture(rules.layout, 2, (1,) * rules.cell_count, holes=holes).svg())
            is_chosen = name == self._outline or (name == "full" and not rules.holes)
            does, label = action(self._choose_outline, name), name.capitalize()
            yield button("", does, face, label, aria_label=label, aria_pressed=flag(is_chosen))

    def _drawing(self) -> Iterator[Content]:
        yield choices("Brush", self._choose_brush, {name: name for name in _BRUSHES}, self._brush)
        yield painter(self._board.goal, self._paint)
        goals = (
            command(text, action(self._set_goal, word))
            for text, word in (("All off", "off"), ("All on", "on"))
        )
        yield tag(
            "div.wb-row", tag("small", "This is the board that wins."), tag("span.wb-gap"), goals
        )


def _entries(name: str, text: str, rules: Rules) -> list[Entry]:
    with located(name):
        return parse_boards(text, rules.states, BoardOptions(str(rules.shape), rules.wrap))
