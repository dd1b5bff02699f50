"""The level editor: draw a board, and see at once what kind of puzzle it is."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from lightsout.board import Board
from lightsout.design.building.nearby import SortOrder
from lightsout.design.building.search import find_boards
from lightsout.design.building.source import PackSource
from lightsout.design.random_streams import draws
from lightsout.design.waiting import announce
from lightsout.design.widgets import editor_views as views
from lightsout.design.widgets.chart import NOVICE, Marks, chart
from lightsout.design.widgets.controls import Upload
from lightsout.design.widgets.curve_form import Ranges, range_controls
from lightsout.design.widgets.drawing import GraphPad, painter, rule_controls
from lightsout.design.widgets.pack_form import reading_options
from lightsout.design.widgets.pack_tool import PackTool
from lightsout.design.widgets.parts import (
    before_and_after,
    chased,
    choices,
    command,
    held,
    notice,
    page_of,
    pager,
    solution_marks,
)
from lightsout.design.widgets.sharing import copied, copy_link_command
from lightsout.design.widgets.tool import View
from lightsout.design.words import counted, rules_text
from lightsout.errors import InputError, located
from lightsout.formats.boards import Entry, parse_boards
from lightsout.formats.links import read_board_link
from lightsout.formats.short_code import link_in
from lightsout.layout import Graph, Place
from lightsout.packs import Pack, plays_alike
from lightsout.play import edits
from lightsout.rules import Rules
from lightsout.solver import Solution
from lightsout.ui import BoardView, Playground
from lightsout.ui.runtime.markup import Content, Html, action, tag, text_action

MAX_SIDE = 12  # beyond this, simulated players cannot keep up with a designer's clicks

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
    "graph": "Add, move and join the lights. A press changes its own light and those joined to it",
    "goal": "This is the picture that wins. Each click changes one of its lights",
    "play": "Playing does not change the design. Choose Press or Paint to edit again",
}
_SIDES = range(1, MAX_SIDE + 1)
_FOUND = 12  # boards that a search offers
_TABS = {
    "variants": "Variants",
    "search": "Search",
    "levels": "Levels",
    "files": "Import and export",
}


class Editor(PackTool):
    """Edits `board`, and drafts it as a level of any set. Only Save writes a file."""

    title = "Level editor"

    def __init__(self, board: Board | None = None, folder: Path | str | None = None) -> None:
        super().__init__(folder)
        self.board = _editable(board or Board.dark(Rules(5, 5)))
        self._past: list[Board] = []
        self._future: list[Board] = []
        self._brush, self._show_solution, self._tab = "press", True, "variants"
        self._order: SortOrder = "closest"
        self._chosen_set, self._slot = "", 1  # until a set is chosen, the first that the board fits
        self._pasted, self._on_page = "", 1
        self._entries: list[Entry] = []
        self._idea: Ranges = {"par": (None, None)}
        self._found: list[Board] = []
        self._searches = 0  # for this idea; each takes another seed
        self._canvas = BoardView(self.board, self.click)
        self._pad = GraphPad(self._edit)
        self._playground: Playground | None = None
        self.redraw()

    def click(self, place: Place) -> None:
        """Use the chosen brush on the cell at (row, column), as a click on the canvas does."""
        cell = self.board.rules.layout.cell_at(*place)
        if self._brush in _BRUSHES and cell is not None:
            self.attempt(self._use_brush, cell)

    def open_drafted(self, pack_id: str) -> None:
        self._tab, self._chosen_set, self._slot = "levels", pack_id, 1
        if self.board.is_solved:  # nothing is drawn yet
            self._edit(self.tuning.after(pack_id).levels[0].board)

    def _use_brush(self, cell: int) -> None:
        self._edit(_BRUSHES[self._brush](self.board, cell))

    def _edit(self, board: Board) -> None:
        if _editable(board) != self.board:
            self._past.append(self.board)
            self._future.clear()
            self._put(board)

    def _step_back(self) -> None:
        self._future.append(self.board)
        self._put(self._past.pop())

    def _step_forward(self) -> None:
        self._past.append(self.board)
        self._put(self._future.pop())

    def _put(self, board: Board) -> None:
        self.board = board
        if self._brush not in _brushes_for(board):
            self._brush = "press"
        if self._brush == "play":
            self._brush = "press"
            with suppress(InputError):
                self._choose_brush("play")

    def _scramble(self) -> None:
        self._edit(scrambled(self.board, len(self._past)))

    def _set_rules(self, settings: dict[str, Any]) -> None:
        board = self.board
        if settings.get("layout", board.rules.layout).kind != board.rules.layout.kind:
            board = Board.dark(board.rules.with_holes(()).with_locked(()))  # no light would line up
        self._edit(edits.with_rules(board, **settings))

    def _choose_brush(self, name: str) -> None:
        if name == "play":
            if not (isinstance(found := views.answer(self.board), Solution) and found.clicks):
                raise InputError("only a solvable board that is not yet solved can be played")
            self._playground = self._playground or Playground(self.board)
            self._playground.load(self.board)
        self._brush = name

    def _toggle_solution(self) -> None:
        self._show_solution = not self._show_solution

    def _sort(self, order: SortOrder) -> None:
        self._order = order

    def _open_tab(self, name: str) -> None:
        self._tab = name
        if name == "levels":
            self._slot = self.tuning.best_slot(self.board, self._set_id) or self._slot

    @property
    def _set_id(self) -> str:
        sources = self.tuning.draft.packs
        if self._chosen_set in sources:
            return self._chosen_set
        return max(sources, key=lambda name: _kinship(self.board, sources[name]))

    def _choose_set(self, set_id: str) -> None:
        self._chosen_set, self._slot = set_id, self.tuning.best_slot(self.board, set_id) or 1

    def _choose_slot(self, number: int) -> None:
        self._slot = number

    def _pin(self, set_id: str, number: int) -> str:
        self.tuning.pin(number, self.board, set_id)
        return f"Pinned as level {number}. Not saved yet"

    def _unpin(self, set_id: str, number: int) -> str:
        self.tuning.unpin(set_id, number)
        return f"Unpinned level {number}. Not saved yet"

    def _insert(self, set_id: str, number: int) -> str:
        self.tuning.insert(set_id, number, self.board)
        self._slot = number
        return f"Inserted as level {number}. Not saved yet"

    def _set_idea(self, idea: Ranges) -> None:
        self._idea, self._found, self._searches = idea, [], 0

    def _find(self) -> str:
        if refusal := self.controls.refusal:
            raise InputError(refusal)
        announce("Searching for boards")
        self._found, self._searches = [], self._searches + 1
        rules, weights = self.board.rules, self.tuning.draft.weights
        self._found = find_boards(rules, _FOUND, seed=self._searches, weights=weights, **self._idea)
        return f"Found {counted(len(self._found), 'board')}. Click one to take it"

    def _paste(self, text: str) -> None:
        self._pasted = text

    def _import_pasted(self) -> str:
        return self._import(self._pasted)

    def _read(self, files: list[Upload]) -> str:
        text = files[0].text()
        with located(files[0].name):
            return self._import(text)

    def _import(self, text: str) -> str:
        if text.lstrip().startswith(("http://", "https://")) and "board" in (link := link_in(text)):
            self._entries = []
            self._edit(read_board_link(link))
            return "Imported the board of that link"
        rules = self.board.rules
        entries = parse_boards(text, rules.states, reading_options(rules))
        for entry in entries:
            with located(entry.place):
                _editable(entry.board)
        self._entries, self._on_page = entries, 1
        self._edit(entries[0].board)
        many = f"{len(entries):,} boards; the first is open" if entries[1:] else "the board"
        return f"Imported {many}"

    def _turn_to(self, number: int) -> None:
        self._on_page = number

    def desk(self) -> View:
        found, draft = views.answer(self.board), self.tuning.draft
        rules = rule_controls(self.controls, self._set_rules, self.board.rules, _SIDES)
        stage = tag("div.wb-stage", self._stage(found if isinstance(found, Solution) else None))
        verdict = tag("div.wb-analysis", views.verdict(found, draft.stars, draft.weights))
        try:
            details = self._details()
        except InputError as error:
            details = notice("caution", str(error))
        body = (
            tag("div.wb-row.wb-rules", rules),
            tag("div.wb-desk", stage, verdict),
            choices("Details", self._open_tab, _TABS, self._tab, "tabs"),
            tag("div.wb-drawer", details, data_key=self._tab),
        )
        new_pack = command("New pack", action(self.form.start_pack, self.board.rules))
        commands = copy_link_command(self.board), new_pack
        if problem := self.obstacle():
            return View(body, ("problem", problem), None, commands, can_save=False)
        advice = _ADVICE[self._brush] + ". Your levels are not saved yet" * (
            not self.draft.is_saved
        )
        return View(body, ("plain", advice), None, commands)

    def _stage(self, solution: Solution | None) -> Iterator[Html]:
        layout = self.board.rules.layout
        yield choices("Brush", self._choose_brush, _brushes_for(self.board), self._brush)
        if self._brush == "play":
            yield self.embed(self._playground)
            return
        if self._brush == "graph" and isinstance(layout, Graph):
            yield from self._pad.view(self.board, layout)
        elif self._brush in ("hole", "goal"):
            yield painter(self.board.goal if self._brush == "goal" else self.board, self._use_brush)
        else:
            marks = solution_marks(solution) if solution and self._show_solution else ()
            self._canvas.show(self.board, {layout.places[n]: m for n, m in enumerate(marks) if m})
            yield self.embed(self._canvas)
        yield tag(
            "div.wb-row",
            command("Step back", action(self._step_back), bool(self._past)),
            command("Step forward", action(self._step_forward), bool(self._future)),
        )
        toggle = "Hide solution" if self._show_solution else "Show solution"
        yield tag(
            "div.wb-row",
            command(toggle, action(self._toggle_solution)),
            command("Random", action(self._scramble)),
            command("Clear", action(self._edit, self.board.goal)),
        )

    def _details(self) -> Content:
        if self._tab == "variants":
            weights = self.tuning.draft.weights
            return views.variants_panel(self.board, weights, self._order, self._sort, self._edit)
        return {"search": self._search, "levels": self._levels, "files": self._files}[self._tab]()

    def _search(self) -> Content:
        ranges = range_controls(self.controls, partial(self._set_idea), self._idea)
        find = command(
            "Find others" if self._found else "Find boards",
            action(self._find),
            primary=True,
            once=True,
        )
        about = (
            "The boards have the canvas's rules. For a symmetric one, ask for a Symmetry of 2 or "
            "more; for one on which chasing fails, a One chase of 0 at most."
        )
        form = tag("div.wb-form", ranges, tag("div.wb-row", find), tag("small", about))
        found = views.found_boards(self._found, self.tuning.draft.weights, self._edit)
        return tag("div.wb-search", form, found)

    def _files(self) -> Content:
        hint = "010/111/010, CSV, node-link JSON, a board's link, or a Flip game ID"
        box = self.controls.text("Boards to import", self._paste, self._pasted, hint, lines=5)
        start = command("Import", action(self._import_pasted), primary=True)
        commands = tag("div.wb-row", start, self.controls.upload("Open a file", self._read))
        exports = tag("div.wb-exports", views.exports(self.board, text_action(copied)))
        both = tag("div.wb-files", tag("div.wb-form", box, commands), exports)
        if len(self._entries) < 2:
            return both
        return both, views.imported(self._entries, self._on_page, self._turn_to, self._edit)

    def _levels(self) -> Content:
        tuning, source = self.tuning, self.tuning.source(self._set_id)
        chooser = self.controls.select("Set", self._choose_set, source.id, self.titles())
        try:
            pack = tuning.after(source.id)
        except InputError as error:
            return tag("div.wb-form", tag("div.wb-row", chooser), notice("caution", str(error)))
        count = len(pack.levels)
        self._slot = min(self._slot, count)
        page = page_of(self._slot, count)
        levels = pack.levels[page[0] - 1 : page[-1]]
        about = f"{counted(count, 'level')}, {rules_text(pack.rules)}"
        about += "; faded levels need another par" * bool(pack.variant)
        top = tag("div.wb-row", chooser, tag("small", about), pager(page, count, self._choose_slot))
        slots = views.slots(source, levels, self.board, self._slot, self._choose_slot)
        pinned, outcome = views.outcome(tuning, pack, self.board, self._slot)
        after = (pinned or pack).levels[page[0] - 1 : page[-1]]
        fallen = chased(after, pack.thresholds)
        marks = Marks(held(source), (), self._slot, self._choose_slot, fallen)
        curves = tag(
            "div.wb-scroller", chart(levels, after, (), marks, NOVICE, tuning.draft.weights)
        )
        both = tag(
            "div.wb-pinning",
            tag("div.wb-form", top, slots),
            self._offer(pack, bool(pinned), outcome),
        )
        return both, curves, None if pack.variant else self.sender.view(pack)

    def _offer(self, pack: Pack, ok: bool, outcome: str) -> Html:
        """Each button holds the set and the level that it names, whatever is chosen afterward."""
        number, level = self._slot, pack.levels[self._slot - 1]
        pin = action(self._pin, pack.id, number)
        commands = [command(f"Pin as level {number}", pin, ok, primary=True, once=True)]
        if not pack.variant:
            insert = action(self._insert, pack.id, number + 1)
            commands.append(command("Insert after", insert, ok, once=True))
        commands.append(command("Edit this level", action(self._edit, level.board)))
        if number in held(self.tuning.source(pack.id)):
            commands.append(command("Unpin", action(self._unpin, pack.id, number), once=True))
        return tag(
            "div.wb-offer",
            tag("h4", f"Level {number}"),
            before_and_after(level.board, self.board),
            notice("plain" if ok else "caution", outcome),
            tag("div.wb-row", commands),
        )


def _brushes_for(board: Board) -> dict[str, str]:
    unused = {"hole" if isinstance(board.rules.layout, Graph) else "graph"}
    unused |= {"goal"} if board.rules.lit_only else set()
    return {name: name.capitalize() for name in _ADVICE if name not in unused}


def _kinship(board: Board, source: PackSource) -> tuple[bool, ...]:
    """How well the board suits a set. A pack's level may have rules of its own."""
    own, shared = board.rules, source.rules
    alike = own.lit_only == shared.lit_only, own.layout.kind == shared.layout.kind
    return (True,) * 4 if plays_alike(board.rules, shared) else (False, not source.variant, *alike)


def scrambled(board: Board, seed: int) -> Board:
    """A solvable board with the same rules, from presses on about a quarter of the cells."""
    rules, board = board.rules, board.goal
    order = draws(rules.cell_count, "sketch", seed).argsort().tolist()
    for cell in [cell for cell in order if cell in rules.buttons][: 1 + rules.cell_count // 4]:
        board = edits.pressed(board, cell)
    return board


def _editable(board: Board) -> Board:
    if board.rules.layout.across > MAX_SIDE:
        size = board.rules.layout.title
        raise InputError(f"the editor takes boards up to {MAX_SIDE}×{MAX_SIDE}, not {size}")
    return board
