"""The editor's ways in and out: to the levels of a set, and to and from text and files."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from urllib.parse import quote

from lightsout import Board, Graph
from lightsout.design.building.source import PackSource
from lightsout.design.widgets import parts
from lightsout.design.widgets.chart import SetChart
from lightsout.design.widgets.controls import Field, Upload, setter
from lightsout.design.widgets.pack_form import reading_options
from lightsout.design.widgets.pack_tool import PackTool, copier
from lightsout.design.widgets.parts import command, held, notice, page_of, pager
from lightsout.design.words import counted, rules_text
from lightsout.errors import InputError, located
from lightsout.formats import flip
from lightsout.formats.boards import Entry, parse_boards
from lightsout.formats.csv_table import table_text
from lightsout.formats.links import read_board_link
from lightsout.formats.rules_schema import rules_texts
from lightsout.formats.short_code import link_in
from lightsout.packs import Level, Pack, plays_alike
from lightsout.ui.runtime.markup import Content, Html, action, tag

MAX_SIDE = 12  # beyond this, simulated players cannot keep up with a designer's clicks
_LOST = "Text holds only lights and holes. CSV, JSON, Python and Copy link hold all the rules"


def editable(board: Board) -> Board:
    if board.rules.layout.across > MAX_SIDE:
        size = board.rules.layout.title
        raise InputError(f"the editor takes boards up to {MAX_SIDE}×{MAX_SIDE}, not {size}")
    return board


class LevelsTab:
    """Drafts the board as a level of any set. `edit` puts another board on the canvas."""

    def __init__(self, tool: PackTool, edit: Callable[[Board], None]) -> None:
        self._tool, self._tuning, self._edit = tool, tool.tuning, edit
        self.chosen_set, self.slot = "", 1  # until a set is chosen, the first that the board fits

    def _source(self, board: Board) -> PackSource:
        packs = self._tuning.draft.packs
        return packs.get(self.chosen_set) or max(packs.values(), key=partial(_kinship, board))

    def suggest_slot(self, board: Board) -> None:
        self.slot = self._tuning.best_slot(board, self._source(board).id) or self.slot

    def view(self, board: Board) -> Content:
        source, par, choose = self._source(board), parts.known_par(board), setter(self, "slot")

        def choose_set(set_id: str) -> None:
            self.chosen_set, self.slot = set_id, self._tuning.best_slot(board, set_id) or 1

        def card(level: Level) -> Html:
            n, is_pinned = level.number, level.number in held(source)
            state = action(choose, n), n == self.slot, ", pinned" * is_pinned
            is_unfit = bool(par and source.variant) and par not in source.allowed(n)
            return parts.card(level, *state, parts.PIN if is_pinned else None, data_unfit=is_unfit)

        chooser = Field("Set", choose_set).select(source.id, self._tool.titles())
        try:
            pack = self._tuning.after(source.id)
        except InputError as error:
            return tag("div.wb-form", tag("div.wb-row", chooser), notice("caution", str(error)))
        count, weights = len(pack.levels), self._tuning.draft.weights
        self.slot = min(self.slot, count)
        page = page_of(self.slot, count)
        about = f"{counted(count, 'level')}, {rules_text(pack.rules)}"
        about += "; faded levels need another par" * bool(pack.variant)
        top = tag("div.wb-row", chooser, tag("small", about), pager(page, count, choose))
        pinned, outcome = self._outcome(pack, board)
        before, after = (each.levels[page[0] - 1 : page[-1]] for each in (pack, pinned or pack))
        slots = tag("div.wb-form", top, tag("div.wb-cards.wb-slots", map(card, before)))
        chased = parts.chased(after, pack.thresholds)
        return (
            tag("div.wb-pinning", slots, self._offer(pack, board, bool(pinned), outcome)),
            SetChart(source, before, after, weights, self.slot, choose, chased).view(),
            None if pack.variant else self._tool.sender.view(pack),
        )

    def _outcome(self, pack: Pack, board: Board) -> tuple[Pack | None, str]:
        """The set with `board` pinned in the slot, and what else that does; or None, and why."""
        try:
            pinned = self._tuning.with_pinned(self.slot, board, pack.id)
        except InputError as error:
            return None, parts.without_key(error)
        pairs = zip(pack.levels, pinned.levels, strict=True)
        changed = (new.number for old, new in pairs if old.board != new.board)
        if moved := [number for number in changed if number != self.slot]:
            return pinned, f"So that par does not fall, {parts.levels_text(moved)} will change too"
        if not plays_alike(board.rules, pack.rules):
            return pinned, f"The level will have rules of its own: {rules_text(board.rules)}"
        return pinned, "No other level changes"

    def _offer(self, pack: Pack, board: Board, ok: bool, outcome: str) -> Html:
        """Each button holds the set and the level that it names, whatever is chosen afterward."""

        def pin(set_id: str, number: int) -> str:
            self._tuning.pin(number, board, set_id)
            return f"Pinned as level {number}. Not saved yet"

        def unpin(set_id: str, number: int) -> str:
            self._tuning.unpin(set_id, number)
            return f"Unpinned level {number}. Not saved yet"

        def insert(set_id: str, number: int) -> str:
            self._tuning.insert(set_id, number, board)
            self.slot = number
            return f"Inserted as level {number}. Not saved yet"

        n, level = self.slot, pack.levels[self.slot - 1]
        inserting = command("Insert after", action(insert, pack.id, n + 1), ok, once=True)
        unpinning = command("Unpin", action(unpin, pack.id, n), once=True)
        commands = (
            command(f"Pin as level {n}", action(pin, pack.id, n), ok, primary=True, once=True),
            None if pack.variant else inserting,
            command("Edit this level", action(self._edit, level.board)),
            unpinning if n in held(self._tuning.source(pack.id)) else None,
        )
        return tag(
            "div.wb-form.wb-offer",
            tag("h4", f"Level {n}"),
            parts.before_and_after(level.board, board),
            notice("plain" if ok else "caution", outcome),
            tag("div.wb-row", commands),
        )


def _kinship(board: Board, source: PackSource) -> tuple[bool, ...]:
    """How well the board suits a set. A pack's level may have rules of its own."""
    own, shared = board.rules, source.rules
    alike = own.lit_only == shared.lit_only, own.layout.kind == shared.layout.kind
    return (True,) * 4 if plays_alike(board.rules, shared) else (False, not source.variant, *alike)


class FilesTab:
    """Imports boards, of which `edit` gets the first, and exports the one on the canvas."""

    def __init__(self, edit: Callable[[Board], None]) -> None:
        self._edit = edit
        self._pasted, self._entries, self._on_page = "", list[Entry](), 1

    def view(self, board: Board) -> Content:
        def import_pasted() -> str:
            return self._import(self._pasted, board)

        def read(files: list[Upload]) -> str:
            text = files[0].text()
            with located(files[0].name):
                return self._import(text, board)

        hint = "010/111/010, CSV, node-link JSON, a board's link, or a Flip game ID"
        box = Field("Boards to import", setter(self, "_pasted")).text(self._pasted, hint, lines=5)
        start = command("Import", action(import_pasted), primary=True)
        commands = tag("div.wb-row", start, Field("Open a file", read).upload())
        halves = tag("div.wb-form", box, commands), tag("div.wb-exports", exports(board))
        return tag("div.wb-files", halves), self._gallery() if self._entries[1:] else None

    def _import(self, text: str, drawn: Board) -> str:
        if text.lstrip().startswith(("http://", "https://")) and "board" in (link := link_in(text)):
            self._entries = []
            self._edit(read_board_link(link))
            return "Imported the board of that link"
        entries = parse_boards(text, drawn.rules.states, reading_options(drawn.rules))
        for entry in entries:
            with located(entry.place):
                editable(entry.board)
        self._entries, self._on_page = entries, 1
        self._edit(entries[0].board)
        many = f"{len(entries):,} boards; the first is open" if entries[1:] else "the board"
        return f"Imported {many}"

    def _gallery(self) -> Content:
        count = len(self._entries)
        page = page_of(self._on_page, count, parts.GALLERY)
        shown = self._entries[page[0] - 1 : page[-1]]
        tiles = (parts.tile(self._edit, each.board, each.name[:40] or each.place) for each in shown)
        title = tag("div.wb-row", tag("h4", "Boards"), pager(page, count, setter(self, "_on_page")))
        return title, tag("div.wb-gallery", tiles)


def exports(board: Board) -> Iterator[Content]:
    def export(title: str, name: str, text: str) -> Content:
        href, label = f"data:text/plain;charset=utf-8,{quote(text)}", f"Download {title}"
        link = tag("a.wb-link", "Download", download=name, href=href, aria_label=label)
        return tag("h4", title, copier("Copy", text), link), tag("pre", text.strip(), tabindex="0")

    rules, par = board.rules, parts.known_par(board)
    size = {"size": f"{rules.width}x{rules.height}"} if rules.is_grid else {}
    row = {"board": str(board), **size, "states": rules.states, **rules_texts(rules)}
    row["optimal"] = "" if par is None else par
    yield export("Text", "board.txt", str(board))
    if isinstance(rules.layout, Graph):
        drawn = ("board", "layout", "points", "edges")
        data = _node_link(board, rules.layout) | {k: v for k, v in row.items() if k not in drawn}
        yield export("Node-link JSON", "graph.json", json.dumps(data))
    else:
        yield export("CSV", "board.csv", table_text(list(row), [list(row.values())]))
    try:
        yield export("Flip game ID", "flip.txt", flip.game_id(board))
    except InputError as error:
        yield tag("h4", "Flip game ID"), tag("small", f"{error}.")
    if not rules.is_classic:
        yield notice("caution", _LOST), export("Python", "board.py", repr(board))


def _node_link(board: Board, graph: Graph) -> dict[str, object]:
    """As networkx has it, with y upward."""
    nodes = [
        {"id": n, "state": None if n in board.rules.hole_cells else board.cells[n], "pos": (x, -y)}
        for n, (x, y) in enumerate(graph.points)
    ]
    edges = [{"source": a, "target": b} for a, b in graph.edges]
    return {"multigraph": False, "nodes": nodes, "edges": edges}
