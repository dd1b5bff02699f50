"""The level editor: draw a board, and see at once what kind of puzzle it is."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from lightsout import Board, InputError, Rules, SearchTooLarge, Unsolvable, solve
from lightsout.design.building.measures import measured
from lightsout.design.building.nearby import SortOrder, leading_neighbours
from lightsout.design.building.search import find_boards
from lightsout.design.random_streams import draws
from lightsout.design.waiting import announce
from lightsout.design.widgets import parts
from lightsout.design.widgets.controls import setter
from lightsout.design.widgets.drawing import GraphPad, painter, rule_controls
from lightsout.design.widgets.editor_tabs import MAX_SIDE, FilesTab, LevelsTab, editable
from lightsout.design.widgets.pack_tool import PackTool, Ranges, copy_link_command, range_controls
from lightsout.design.widgets.parts import choices, command, embed, known_par, notice, tile
from lightsout.design.widgets.tool import View
from lightsout.design.words import counted
from lightsout.layout import Graph, Place
from lightsout.play import edits
from lightsout.ui import BoardView, Playground
from lightsout.ui.runtime.markup import Content, Html, action, tag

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
_ORDERS: dict[SortOrder, str] = {
    "closest": "Closest",
    "easiest": "Easiest",
    "hardest": "Hardest",
    "symmetric": "Most symmetric",
}
_WAYS_IN = "Click the board to begin, start from a random one, or open one of the game's under "
_FOUND = 12  # boards that a search offers
_TABS = {name: name for name in ("Variants", "Search", "Levels", "Import and export")}


class Editor(PackTool):
    """Edits `board`, and drafts it as a level of any set. Only Save writes a file."""

    title = "Level editor"

    def __init__(self, board: Board | None = None, folder: Path | str | None = None) -> None:
        super().__init__(folder)
        self._boards = [editable(board or Board.dark(Rules(5, 5)))]  # as drawn so far
        self._step = 0
        self._brush, self._show_solution, self._tab = "press", True, "Variants"
        self._order: SortOrder = "closest"
        self._set_idea({"par": (None, None)})
        self._levels, self._files = LevelsTab(self, self._edit), FilesTab(self._edit)
        self._canvas, self._pad = BoardView(self.board, self.click), GraphPad(self._edit)
        self._playground: Playground | None = None
        self.redraw()

    @property
    def board(self) -> Board:
        return self._boards[self._step]

    def click(self, place: Place) -> None:
        """Use the chosen brush on the cell at (row, column), as a click on the canvas does."""
        cell = self.board.rules.layout.cell_at(*place)
        if self._brush in _BRUSHES and cell is not None:
            self.attempt(self._use_brush, cell)

    def open_drafted(self, pack_id: str) -> None:
        self._tab, self._levels.chosen_set, self._levels.slot = "Levels", pack_id, 1
        if self.board.is_solved:  # nothing is drawn yet
            self._edit(self.tuning.after(pack_id).levels[0].board)

    def _use_brush(self, cell: int) -> None:
        self._edit(_BRUSHES[self._brush](self.board, cell))

    def _edit(self, board: Board) -> None:
        if editable(board) != self.board:
            self._boards[self._step + 1 :] = [board]
            self._step_by(1)

    def _step_by(self, steps: int) -> None:
        self._step += steps
        if (brush := self._brush) == "play" or brush not in self._brushes():
            self._brush = "press"
        if brush == "play":
            with suppress(InputError):
                self._choose_brush("play")

    def _scramble(self) -> None:
        self._edit(scrambled(self.board, self._step))

    def _set_rules(self, settings: dict[str, Any]) -> None:
        board = self.board
        if settings.get("layout", board.rules.layout).kind != board.rules.layout.kind:
            board = Board.dark(board.rules.with_holes(()).with_locked(()))  # no light would line up
        self._edit(edits.with_rules(board, **settings))

    def _brushes(self) -> dict[str, str]:
        unused = {"hole" if isinstance(self.board.rules.layout, Graph) else "graph"}
        unused |= {"goal"} if self.board.rules.lit_only else set()
        return {name: name.capitalize() for name in _ADVICE if name not in unused}

    def _choose_brush(self, name: str) -> None:
        if name == "play":
            if not known_par(self.board):
                raise InputError("only a solvable board that is not yet solved can be played")
            self._playground = self._playground or Playground(self.board)
            self._playground.load(self.board)
        self._brush = name

    def _open_tab(self, name: str) -> None:
        self._tab = name
        if name == "Levels":
            self._levels.suggest_slot(self.board)

    def _set_idea(self, idea: Ranges) -> None:
        self._idea, self._found = idea, list[Board]()
        self._searches = 0  # for this idea; each takes another seed

    def _find(self) -> str:
        self.refusals.check()
        announce("Searching for boards")
        self._found, self._searches = [], self._searches + 1
        rules, weights = self.board.rules, self.tuning.draft.weights
        self._found = find_boards(rules, _FOUND, seed=self._searches, weights=weights, **self._idea)
        return f"Found {counted(len(self._found), 'board')}. Click one to take it"

    def view(self) -> View:
        rules = rule_controls(self._set_rules, self.board.rules, range(1, MAX_SIDE + 1))
        halves = tag("div.wb-form.wb-stage", self._stage()), tag("div.wb-analysis", self._verdict())
        try:
            details = self._details()
        except InputError as error:
            details = notice("caution", str(error))
        tabs = parts.tabs(self._open_tab, _TABS, self._tab, details)
        body = tag("div.wb-row.wb-rules", rules), tag("div.wb-desk", halves), tabs
        new_pack = command("New pack", action(self.form.start_pack, self.board.rules))
        commands = copy_link_command(self.board), new_pack
        if problem := self.obstacle():
            return View(body, ("problem", problem), None, commands, can_save=False)
        unsaved = "" if self.draft.is_saved else ". Your levels are not saved yet"
        return View(body, ("plain", _ADVICE[self._brush] + unsaved), None, commands)

    def _stage(self) -> Iterator[Html]:
        board, layout, is_shown = self.board, self.board.rules.layout, self._show_solution
        yield choices("Brush", self._choose_brush, self._brushes(), self._brush)
        if self._brush == "play":
            yield embed(self._playground)
            return
        if self._brush == "graph" and isinstance(layout, Graph):
            yield from self._pad.view(board, layout)
        elif self._brush in ("hole", "goal"):
            yield painter(board.goal if self._brush == "goal" else board, self._use_brush)
        else:
            marks = parts.solution_marks(solve(board)) if is_shown and known_par(board) else ()
            self._canvas.show(board, {layout.places[n]: m for n, m in enumerate(marks) if m})
            yield embed(self._canvas)
        back = command("Step back", action(self._step_by, -1), self._step > 0)
        has_later = self._step < len(self._boards) - 1
        yield tag("div.wb-row", back, command("Step forward", action(self._step_by, 1), has_later))
        toggle = action(setter(self, "_show_solution"), not is_shown)
        yield tag(
            "div.wb-row",
            command("Hide solution" if is_shown else "Show solution", toggle),
            command("Random", action(self._scramble)),
            command("Clear", action(self._edit, board.goal)),
        )

    def _verdict(self) -> Content:
        board, draft = self.board, self.tuning.draft
        try:
            solve(board)
        except SearchTooLarge as limit:
            return tag("h3.wb-verdict", "Solvable, par unknown"), notice("caution", str(limit))
        except Unsolvable as found:
            repairs = tag("b", "Variants"), ", below, lists the nearest boards that can be solved."
            proof = tag("h4", "The proof"), tag("p", f"{str(found).capitalize()}.")
            words = tag("div", proof, tag("p", "The numbers mark that pattern. ", repairs))
            title = tag("h3.wb-verdict.wb-no", "✕ Unsolvable")
            return title, tag("div.wb-proof", parts.picture(board, tuple(found.weights)), words)
        if board.is_solved:
            state = "At its goal" if board.rules.goal else "All dark"
            return tag("h3.wb-verdict", state), tag("p", _WAYS_IN, tag("b", "Levels"), ".")
        return (
            tag("h3.wb-verdict.wb-yes", "✓ Solvable"),
            parts.headline(board, draft.weights),
            parts.feature_list(board),
            parts.player_table(board, draft.stars, draft.weights),
        )

    def _details(self) -> Content:
        if self._tab in ("Variants", "Search"):
            return self._variants() if self._tab == "Variants" else self._search()
        return (self._levels if self._tab == "Levels" else self._files).view(self.board)

    def _variants(self) -> Content:
        weights = self.tuning.draft.weights
        variants, total = leading_neighbours(self.board, weights, self._order, parts.GALLERY)
        tiles = (
            tile(self._edit, v.board, f"Par {v.optimal}", f"effort ≈{v.effort:.0f}", v.edit)
            for v in variants
        )
        remark = f"{counted(total, 'solvable board')} one small edit away. Click one to take it."
        ranking = choices("Ranking", setter(self, "_order"), _ORDERS, self._order)
        return tag("div.wb-row", ranking, tag("small", remark)), tag("div.wb-gallery", tiles)

    def _search(self) -> Content:
        def found(board: Board) -> Html:
            won = measured(board, self.tuning.draft.weights).won_by_sight
            return tile(self._edit, board, f"Par {known_par(board)}", f"{won:.0%} by sight")

        ranges = range_controls(partial(self._set_idea), self._idea)
        text = "Find others" if self._found else "Find boards"
        find = command(text, action(self._find), primary=True, once=True)
        about = (
            "The boards have the canvas's rules. For a symmetric one, ask for a Symmetry of 2 or "
            "more; for one on which chasing fails, a One chase of 0 at most."
        )
        form = tag("div.wb-form", ranges, tag("div.wb-row", find), tag("small", about))
        return tag("div.wb-search", form, tag("div.wb-gallery", map(found, self._found)))


def scrambled(board: Board, seed: int) -> Board:
    """A solvable board with the same rules, from presses on about a quarter of the cells."""
    rules, board = board.rules, board.goal
    order = draws(rules.cell_count, "sketch", seed).argsort().tolist()
    for cell in [cell for cell in order if cell in rules.buttons][: 1 + rules.cell_count // 4]:
        board = edits.pressed(board, cell)
    return board
