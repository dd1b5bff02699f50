"""The level editor: draw a board, and see at once what kind of puzzle it is."""

from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from lightsout.board import Board
from lightsout.design.building import sketch
from lightsout.design.building.nearby import SortOrder, ranked
from lightsout.design.building.tuning import Tuning, classic_variant
from lightsout.design.widgets import editor_views as views
from lightsout.design.widgets.markup import Tone, button, choices, notice
from lightsout.design.widgets.surface import Tool, box, level_number, number_below, one_of
from lightsout.errors import InputError, located
from lightsout.formats.boards import MAX_BYTES, Entry, parse_boards
from lightsout.formats.files import MIB, decode
from lightsout.levels import Variant
from lightsout.rules import SHAPES, STATE_COUNTS, Cell
from lightsout.solver import Solution
from lightsout.ui import BoardView, Playground

_BRUSHES = {
    "press": (sketch.pressed, "Each click adds a press, so a solvable board stays solvable"),
    "paint": (sketch.painted, "Each click changes one light, which can make the board unsolvable"),
    "lock": (
        sketch.lock_toggled,
        "A locked cell cannot be pressed, though presses nearby change it",
    ),
}
_TABS = {"variants": "Variants", "levels": "Levels", "files": "Import and export"}
_CUSTOM = "custom"


class Editor(Tool):
    """Edits `board`. Only pinning and unpinning write to the `levels` folder."""

    title = "Level editor"

    def __init__(self, board: Board | None = None, folder: Path | str | None = None) -> None:
        super().__init__(
            {
                "brush": lambda name: setattr(self, "_brush", one_of(name, [*_BRUSHES, "play"])),
                "solution": lambda _: setattr(self, "_show_solution", not self._show_solution),
                "rank": lambda name: setattr(self, "_ranking", one_of(name, views.RANKINGS)),
                "slot": lambda number: setattr(self, "_slot", level_number(number)),
                "tab": self._open_tab,
                "undo": lambda _: self._step(self._past, self._future),
                "redo": lambda _: self._step(self._future, self._past),
                "clear": lambda _: self._edit(Board.dark(self.board.rules)),
                "random": lambda _: self._edit(sketch.scrambled(self.board, len(self._past))),
                "variant": lambda text: self._edit(Board.parse(text, rules=self.board.rules)),
                "open": self._open_level,
                "pin": self._pin,
                "unpin": self._unpin,
                "import": lambda _: self._import(self.source.value),
                "entry": self._open_entry,
                "page": self._turn_page,
            }
        )
        self._tuning = Tuning(folder)
        self.board = sketch.editable(board or Board.dark(Variant(5, 2).rules))
        self._past: list[Board] = []
        self._future: list[Board] = []
        self._brush, self._show_solution, self._tab, self._slot = "press", True, "variants", 1
        self._ranking: SortOrder = "closest"
        self._entries: list[Entry] = []
        self._page, self._news_is_below = 0, False

        self._canvas = BoardView(self.board, self.click)
        self._playground: Any = None
        self._playing: Board | None = None
        self._header, self._status = self._surface("wb-header"), self._surface()
        self._tools, self._verdict = self._surface("wb-row"), self._surface("wb-analysis")
        self._tabs, self._panel, self._gallery = self._surface(), self._surface(), self._surface()
        self._drawer_status = self._surface()
        self._stage, self._drawer = box("wb-stage"), box("wb-drawer")
        self._files = box("wb-files", self._import_controls(), self._panel)
        rules = box("wb-rules", *self._rule_controls())
        desk = box("wb-desk", self._stage, self._verdict)
        details = [self._tabs, self._drawer_status, self._drawer]
        self._lay_out([self._header, self._status, rules, desk, *details])

    def _rule_controls(self) -> list[Any]:
        sides = range(1, sketch.MAX_SIDE + 1)
        self.controls = {
            "width": ipywidgets.Dropdown(description="Width", options=sides),
            "height": ipywidgets.Dropdown(description="Height", options=sides),
            "states": ipywidgets.Dropdown(description="States", options=STATE_COUNTS),
            "shape": ipywidgets.Dropdown(description="Press shape", options=list(SHAPES)),
            "wrap": ipywidgets.Checkbox(description="Wrap around", indent=False),
        }
        return [self._watch(c, partial(self._set_rule, name)) for name, c in self.controls.items()]

    def _import_controls(self) -> Any:
        self.source = ipywidgets.Textarea(
            description="Import", rows=5, placeholder="010/111/010, CSV, or a Flip game ID"
        )
        self.upload = self._watch(
            ipywidgets.FileUpload(description="Open a file", icon=""), self._read
        )
        start = self._surface()
        start.html = button("Import", "import", kind="wb-primary")
        return box("wb-import", self.source, box("wb-row", start, self.upload))

    def click(self, cell: Cell) -> None:
        """Use the chosen brush on a cell, as a click on the canvas does."""
        if self._brush in _BRUSHES and self.board.rules.contains(cell):
            self.attempt(lambda: self._edit(_BRUSHES[self._brush][0](self.board, cell)))

    def _edit(self, board: Board) -> None:
        if sketch.editable(board) != self.board:
            self._past.append(self.board)
            self._future.clear()
            self.board = board

    def _step(self, source: list[Board], target: list[Board]) -> None:
        if source:
            target.append(self.board)
            self.board = source.pop()

    def _set_rule(self, name: str, value: object) -> None:
        self._edit(sketch.with_rules(self.board, **{name: value}))

    def _open_tab(self, name: str) -> None:
        self._tab = one_of(name, _TABS)
        if self._tab == "levels":
            self._slot = self._reread().best_slot(self.board) or self._slot

    def _reread(self) -> Tuning:
        """The tuner may have saved since."""
        self._tuning = Tuning(self._tuning.folder)
        return self._tuning

    def _open_level(self, _: str) -> None:
        self._edit(self._tuning.after(classic_variant(self.board)).levels[self._slot - 1].board)

    def _pin(self, _: str) -> None:
        self._news_is_below = True
        tuning = Tuning(self._tuning.folder)
        tuning.pin(self._slot, self.board)
        self._save(tuning, f"Pinned as level {self._slot}")

    def _unpin(self, _: str) -> None:
        self._news_is_below = True
        tuning = Tuning(self._tuning.folder)
        tuning.change(tuning.draft.with_pin(classic_variant(self.board), self._slot, None))
        self._save(tuning, f"Unpinned level {self._slot}")

    def _save(self, tuning: Tuning, done: str) -> None:
        names = ", ".join(path.name for path in tuning.save()) or "nothing new"
        self._news = ("good", f"{done}. Written in {self._reread().folder}: {names}")

    def _read(self, files: tuple[Any, ...]) -> None:
        self._news_is_below = True
        for file in files:
            with located(file["name"]):
                if len(file["content"]) > MAX_BYTES:
                    raise InputError(f"the file is larger than the limit of {MAX_BYTES // MIB} MiB")
                self._import(decode(bytes(file["content"])))

    def _import(self, text: str) -> None:
        self._news_is_below = True
        entries = parse_boards(text, self.board.rules.states)
        for entry in entries:
            with located(entry.place):
                sketch.editable(entry.board)
        self._entries, self._page = entries, 0
        self._edit(entries[0].board)
        many = f"{len(entries):,} boards; the first is open" if entries[1:] else "the board"
        self._news = ("good", f"Imported {many}")

    def _open_entry(self, index: str) -> None:
        self._edit(self._entries[number_below(index, len(self._entries))].board)

    def _turn_page(self, page: str) -> None:
        self._page = number_below(page, -(-len(self._entries) // views.PAGE))

    def _draw(self) -> None:
        found = views.answer(self.board)
        playable = isinstance(found, Solution) and found.clicks > 0
        if self._brush == "play" and not playable:
            self._brush = "press"
            self._news = self._news or (
                "caution",
                "Only a solvable board with a light on can be played",
            )
        self._stage.children = self._stage_parts(found if isinstance(found, Solution) else None)
        self._verdict.html = views.verdict(found, self._tuning.draft.stars)
        # News goes beside the button that caused it, since the two ends may not fit one screen.
        below, self._news_is_below = self._news if self._news_is_below else None, False
        self._status.html = notice(*self._advice()) if below else self._notice(self._advice())
        self._drawer_status.html = notice(*below) if below else ""
        self._header.html = self._header_html()
        self._show_rules()
        self._tabs.html = choices("Details", "tab", _TABS, self._tab, "wb-tabs")
        try:
            self._drawer.children = self._drawer_parts()
        except InputError as error:
            self._panel.html = notice("caution", str(error))
            self._drawer.children = [self._panel]

    def _advice(self) -> tuple[Tone, str]:
        playing = "Playing does not change the design. Choose Press or Paint to edit again"
        return "plain", playing if self._brush == "play" else _BRUSHES[self._brush][1]

    def _header_html(self) -> str:
        brushes = {name: name.capitalize() for name in [*_BRUSHES, "play"]}
        return (
            f"<h2>{self.title}</h2>{choices('Brush', 'brush', brushes, self._brush)}"
            f'<span class="wb-gap"></span>{button("Undo", "undo", enabled=bool(self._past))}'
            f"{button('Redo', 'redo', enabled=bool(self._future))}"
        )

    def _stage_parts(self, solution: Solution | None) -> list[Any]:
        if self._brush == "play":
            if self._playground is None:
                self._playground = Playground(self.board)
            elif self._playing != self.board:
                self._playground.load(self.board)
            self._playing = self.board
            return [self._playground]
        self._playing = None
        cells = solution.cells if solution and self._show_solution else []
        self._canvas.show(self.board, marks={cell: str(cells.count(cell)) for cell in cells})
        self._tools.html = (
            button(f"{'Hide' if self._show_solution else 'Show'} solution", "solution")
            + button("Random", "random")
            + button("Clear", "clear")
        )
        return [self._canvas, self._tools]

    def _show_rules(self) -> None:
        rules = self.board.rules
        shape = rules.shape if rules.shape in SHAPES and not rules.wiring else _CUSTOM
        self.controls["shape"].options = [*SHAPES, *[_CUSTOM] * (shape == _CUSTOM)]
        for name, control in self.controls.items():
            control.value = shape if name == "shape" else getattr(rules, name)
        # Otherwise choosing the same file again would not count as a change.
        self.upload.value = ()

    def _drawer_parts(self) -> list[Any]:
        if self._tab == "files":
            self._panel.html = views.exports(self.board)
            self._gallery.html = views.imported(self._entries, self._page)
            return [self._files, self._gallery]
        if self._tab == "levels":
            self._panel.html = views.levels_panel(self._tuning, self.board, self._slot)
        else:
            variants = ranked(views.cached_neighbours(self.board), self._ranking)
            self._panel.html = views.variants_panel(variants, self._ranking)
        return [self._panel]
