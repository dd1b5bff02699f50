"""The level editor: draw a board, and see at once what kind of puzzle it is."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import ipywidgets

from lightsout.board import Board
from lightsout.design.building import sketch
from lightsout.design.building.nearby import SortOrder
from lightsout.design.building.tuning import Tuning, classic_variant
from lightsout.design.widgets import editor_views as views
from lightsout.design.widgets.board_links import copy_link_command
from lightsout.design.widgets.editor_packs import PacksTab
from lightsout.design.widgets.new_pack_form import NewPackForm
from lightsout.design.widgets.old_tool import Panel, Tool, box, uploaded_text
from lightsout.design.widgets.painter import painter
from lightsout.design.widgets.parts import choices, command, notice
from lightsout.design.widgets.rule_controls import rule_controls
from lightsout.design.widgets.sending import copied
from lightsout.errors import InputError, located
from lightsout.formats.board_link import read_board_link
from lightsout.formats.boards import Entry, parse_boards
from lightsout.packs import Variant
from lightsout.play import edits
from lightsout.rules import SHAPE_NAMES, Cell
from lightsout.solver import Solution
from lightsout.ui import BoardView, Playground
from lightsout.ui.runtime.markup import Content, action, tag, text_action

_BRUSHES = {
    "press": edits.pressed,
    "paint": edits.painted,
    "lock": edits.lock_toggled,
    "hole": edits.hole_toggled,
    "goal": edits.goal_painted,
}
_ADVICE = {
    "press": "Each click adds a press, so a solvable board stays solvable",
    "paint": "Each click changes one light, which can make the board unsolvable",
    "lock": "A locked cell cannot be pressed, though presses nearby change it",
    "hole": "Each click takes a cell out of the board, or puts it back",
    "goal": "This is the picture that wins. Each click changes one of its lights",
    "play": "Playing does not change the design. Choose Press or Paint to edit again",
}
_TABS = {"variants": "Variants", "levels": "Levels", "packs": "Packs", "files": "Import and export"}
_CUSTOM = "custom"


class Editor(Tool):
    """Edits `board`. Only Unpin, Create pack and the buttons that say "save" write any file."""

    title = "Level editor"

    def __init__(self, board: Board | None = None, folder: Path | str | None = None) -> None:
        super().__init__()
        self._tuning = Tuning(folder)
        self.board = sketch.editable(board or Board.dark(Variant(5, 2).rules))
        self._past: list[Board] = []
        self._future: list[Board] = []
        self._brush, self._show_solution, self._tab, self._slot = "press", True, "variants", 1
        self._order: SortOrder = "closest"
        self._entries: list[Entry] = []
        self._first_entry, self._news_is_below = 0, False

        self._canvas = BoardView(self.board, self.click)
        self._playground: Any = None
        self._playing: Board | None = None
        self._tools, self._verdict, self._tabs = (Panel(self.attempt) for _ in range(3))
        self._panel, self._gallery, self._painter = (Panel(self.attempt) for _ in range(3))
        self._stage, self._drawer = box("wb-stage"), box("wb-drawer")
        self._files = box("wb-files", self._import_controls(), self._panel)
        desk = box("wb-desk", self._stage, self._verdict)
        self.form = NewPackForm(self._tuning, self.attempt, self._watch, self._open_new_pack)
        self.packs = PacksTab(self._tuning, self._attempt_below, self._watch, self._edit)
        rules = box("wb-rules", *self._rule_controls())
        self._work = box("wb-block", rules, desk, self._tabs, self._drawer)
        self._body = box("wb-block")
        self._lay_out(self._body)

    def _attempt_below(self, work: Callable[..., object]) -> None:
        self._news_is_below = True
        self.attempt(work)

    def _start_pack(self) -> None:
        self.form.open(self.board.rules)

    def _open_new_pack(self, pack_id: str) -> None:
        self.packs.open(pack_id, is_new=True)
        self._tab = "packs"
        if self.board.is_solved:  # nothing is drawn yet
            self._edit(self._tuning.after(pack_id).levels[0].board)

    def _rule_controls(self) -> list[Any]:
        self.controls = rule_controls(range(1, sketch.MAX_SIDE + 1))
        return [self._watch(c, partial(self._set_rule, name)) for name, c in self.controls.items()]

    def _import_controls(self) -> Any:
        self.source = ipywidgets.Textarea(
            description="Import", rows=5, placeholder="010/111/010, CSV, or a Flip game ID"
        )
        self.upload = ipywidgets.FileUpload(description="Open a file", icon="")
        self._watch(self.upload, self._read)
        start = ipywidgets.Button(description="Import", button_style="primary")
        start.on_click(lambda _: self.attempt(self._import, self.source.value))
        return box("wb-import", self.source, box("wb-row", start, self.upload))

    def click(self, cell: Cell) -> None:
        """Use the chosen brush on a cell, as a click on the canvas does."""
        index = self.board.rules.layout.cell_at(*cell)
        if self._brush in _BRUSHES and index is not None:
            self.attempt(self._use_brush, index)

    def _use_brush(self, cell: int) -> None:
        self._edit(_BRUSHES[self._brush](self.board, cell))

    def _edit(self, board: Board) -> None:
        if sketch.editable(board) != self.board:
            self._past.append(self.board)
            self._future.clear()
            self.board = board

    def _undo(self) -> None:
        self._future.append(self.board)
        self.board = self._past.pop()

    def _redo(self) -> None:
        self._past.append(self.board)
        self.board = self._future.pop()

    def _scramble(self) -> None:
        self._edit(sketch.scrambled(self.board, len(self._past)))

    def _set_rule(self, name: str, value: object) -> None:
        self._edit(edits.with_rules(self.board, **{name: value}))

    def _choose_brush(self, name: str) -> None:
        self._brush = name

    def _toggle_solution(self) -> None:
        self._show_solution = not self._show_solution

    def _sort(self, order: SortOrder) -> None:
        self._order = order

    def _choose_slot(self, number: int) -> None:
        self._slot = number

    def _open_tab(self, name: str) -> None:
        self._tab = name
        if name in ("levels", "packs"):
            self._tuning.reload()  # the tuner may have saved since
        if name == "levels":
            self._slot = self._tuning.best_slot(self.board) or self._slot

    def _save_pin(self, *, pinned: bool) -> str:
        self._news_is_below, tuning = True, Tuning(self._tuning.folder)
        if pinned:
            tuning.pin(self._slot, self.board)
        else:
            tuning.change(tuning.draft.with_pin(classic_variant(self.board), self._slot, None))
        names = ", ".join(path.name for path in tuning.save()) or "nothing new"
        self._tuning.reload()
        done = "Pinned as" if pinned else "Unpinned"
        return f"{done} level {self._slot}. Written in {tuning.folder}: {names}"

    def _read(self, files: tuple[Any, ...]) -> str | None:
        self._news_is_below = True
        for file in files:
            text = uploaded_text(file)
            with located(file["name"]):
                return self._import(text)
        return None

    def _import(self, text: str) -> str:
        self._news_is_below = True
        address = re.fullmatch(r"\s*https?://\S*?\?([^\s#]*)\S*\s*", text)
        if address and "board" in (link := dict(parse_qsl(address[1]))):
            self._entries = []
            self._edit(read_board_link(link))
            return "Imported the board of that link"
        entries = parse_boards(text, self.board.rules.states)
        for entry in entries:
            with located(entry.place):
                sketch.editable(entry.board)
        self._entries, self._first_entry = entries, 0
        self._open_entry(0)
        many = f"{len(entries):,} boards; the first is open" if entries[1:] else "the board"
        return f"Imported {many}"

    def _open_entry(self, index: int) -> None:
        self._edit(self._entries[index].board)

    def _turn_page(self, first_entry: int) -> None:
        self._first_entry = first_entry

    def _copied(self, outcome: str) -> str:
        self._news_is_below = True
        return copied(outcome)

    def _draw(self) -> None:
        found = views.answer(self.board)
        solution = found if isinstance(found, Solution) else None
        if self._brush == "play" and not (solution and solution.clicks):
            refusal = "Only a solvable board that is not yet solved can be played"
            self._brush, self._news = "press", self._news or ("caution", refusal)
        brushes = {name: name.capitalize() for name in _ADVICE}
        self._body.children = [self.form.widget if self.form.is_open else self._work]
        if self.form.is_open:
            self._show_header(None)
            self._status.show(notice(*(self._news or self.form.advice)))
            self.form.draw()
            return
        self._show_header(
            choices("Brush", self._choose_brush, brushes, self._brush),
            copy_link_command(self.board),
            command("New pack", action(self._start_pack)),
            command("Undo", action(self._undo), bool(self._past)),
            command("Redo", action(self._redo), bool(self._future)),
        )
        self._stage.children = self._stage_parts(solution)
        verdict = views.verdict(found, self._tuning.draft.stars, self._tuning.draft.weights)
        self._verdict.show(tag("div.wb-analysis", verdict))
        # News goes beside the button that caused it, since the two ends may not fit one screen.
        news = notice(*self._news) if self._news else None
        above, below = (None, news) if self._news_is_below else (news, None)
        self._status.show(above or notice("plain", _ADVICE[self._brush]))
        self._tabs.show(choices("Details", self._open_tab, _TABS, self._tab, "tabs"), below)
        self._news_is_below = False
        self._show_rules()
        if self._tab == "packs":
            self.packs.draw(self.board)
            self._drawer.children = [self.packs.widget]
            return
        try:
            self._panel.show(self._panel_content())
        except InputError as error:
            self._panel.show(notice("caution", str(error)))
        pack = views.imported(self._entries, self._first_entry, self._turn_page, self._open_entry)
        self._gallery.show(pack if len(self._entries) > 1 else None)
        is_files = self._tab == "files"
        self._drawer.children = [self._files, self._gallery] if is_files else [self._panel]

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
        toggle = "Hide solution" if self._show_solution else "Show solution"
        commands = (
            command(toggle, action(self._toggle_solution)),
            command("Random", action(self._scramble)),
            command("Clear", action(self._edit, self.board.goal)),
        )
        self._tools.show(tag("div.wb-row", commands))
        if self._brush in ("hole", "goal"):
            shown = self.board.goal if self._brush == "goal" else self.board
            self._painter.show(painter(shown, self._use_brush))
            return [self._painter, self._tools]
        return [self._canvas, self._tools]

    def _show_rules(self) -> None:
        rules = self.board.rules
        shape = rules.shape if rules.shape in SHAPE_NAMES and not rules.wiring else _CUSTOM
        self.controls["shape"].options = [*SHAPE_NAMES, *[_CUSTOM] * (shape == _CUSTOM)]
        for name, control in self.controls.items():
            control.value = shape if name == "shape" else getattr(rules, name)
        # Otherwise choosing the same file again would not count as a change.
        self.upload.value = ()

    def _panel_content(self) -> Content:
        tuning, board, slot = self._tuning, self.board, self._slot
        if self._tab == "variants":
            weights = self._tuning.draft.weights
            return views.variants_panel(board, weights, self._order, self._sort, self._edit)
        if self._tab == "files":
            return tag("div.wb-exports", views.exports(board, text_action(self._copied)))
        variant = classic_variant(board)
        level = tuning.after(variant).levels[slot - 1]
        commands = [command("Edit this level", action(self._edit, level.board))]
        if slot in tuning.draft.sets[variant].pins:
            commands.append(command("Unpin", action(self._save_pin, pinned=False)))
        offer = views.offer(tuning, board, slot, action(self._save_pin, pinned=True), commands)
        return tag("div.wb-pinning", views.slots(tuning, board, slot, self._choose_slot), offer)
