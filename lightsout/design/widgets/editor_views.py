"""The editor's markup: the verdict on a board, and the panels under its tabs."""

import json
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import quote

from lightsout.board import Board
from lightsout.design.building.measures import board_features, measured
from lightsout.design.building.nearby import SortOrder, leading_neighbours
from lightsout.design.building.source import PackSource
from lightsout.design.building.tuning import Tuning
from lightsout.design.widgets import parts
from lightsout.design.widgets.parts import notice, picture
from lightsout.design.words import counted, rules_text
from lightsout.errors import InputError, SearchTooLarge
from lightsout.formats import flip
from lightsout.formats.boards import Entry
from lightsout.formats.csv_table import table_text
from lightsout.formats.rules_schema import rules_texts
from lightsout.layout import Graph
from lightsout.packs import Level, Pack, plays_alike
from lightsout.play.sight import Weights
from lightsout.scoring import Thresholds
from lightsout.solver import Solution, Unsolvable, solve
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, join, tag

_ORDERS: dict[SortOrder, str] = {
    "closest": "Closest",
    "easiest": "Easiest",
    "hardest": "Hardest",
    "symmetric": "Most symmetric",
}
_PAGE = 16  # boards in a gallery


def answer(board: Board) -> Solution | Unsolvable | SearchTooLarge:
    try:
        return solve(board)
    except (Unsolvable, SearchTooLarge) as obstacle:
        return obstacle


def verdict(
    found: Solution | Unsolvable | SearchTooLarge, thresholds: Thresholds, weights: Weights
) -> Content:
    if isinstance(found, SearchTooLarge):
        return tag("h3.wb-verdict", "Solvable, par unknown"), notice("caution", str(found))
    if isinstance(found, Unsolvable):
        repairs = tag("b", "Variants"), ", below, lists the nearest boards that can be solved."
        proof = tag("h4", "The proof"), tag("p", f"{str(found).capitalize()}.")
        words = tag("div", proof, tag("p", "The numbers mark that pattern. ", repairs))
        title = tag("h3.wb-verdict.wb-no", "✕ Unsolvable")
        return title, tag("div.wb-proof", picture(found.board, found.weights), words)
    if not found.clicks:
        ways = "Click the board to begin, start from a random one, or open one of the game's under "
        state = "At its goal" if found.board.rules.goal else "All dark"
        return tag("h3.wb-verdict", state), tag("p", ways, tag("b", "Levels"), ".")
    runs, features = measured(found.board, weights), parts.feature_list(board_features(found.board))
    title = tag("h3.wb-verdict.wb-yes", "✓ Solvable")
    return (
        title,
        parts.headline(found.board, weights),
        features,
        parts.player_table(runs, thresholds),
        parts.chase_notice(found.board, thresholds),
    )


def variants_panel(
    board: Board,
    weights: Weights,
    order: SortOrder,
    sort: Callable[[SortOrder], None],
    edit: Callable[[Board], None],
) -> Html:
    variants, total = leading_neighbours(board, weights, order, _PAGE)
    tiles = (
        _tile(action(edit, v.board), v.board, f"Par {v.optimal}", f"effort ≈{v.effort:.0f}", v.edit)
        for v in variants
    )
    remark = f"{counted(total, 'solvable board')} one small edit away. Click one to take it."
    top = tag("div.wb-row", parts.choices("Ranking", sort, _ORDERS, order), tag("small", remark))
    return join(top, tag("div.wb-gallery", tiles))


def found_boards(boards: Sequence[Board], weights: Weights, edit: Callable[[Board], None]) -> Html:
    def tile(board: Board) -> Html:
        runs = measured(board, weights)
        return _tile(
            action(edit, board), board, f"Par {runs.optimal}", f"{runs.won_by_sight:.0%} by sight"
        )

    return tag("div.wb-gallery", map(tile, boards))


def _tile(does: Action, board: Board, title: str, *lines: str) -> Html:
    return button("", does, picture(board), tag("b", title), (tag("small", line) for line in lines))


def slots(
    source: PackSource,
    levels: Sequence[Level],
    board: Board,
    chosen: int,
    choose: Callable[[int], None],
) -> Html:
    """The levels whose place `board` could take. Those that need another par are faded."""
    par, cards = found.clicks if isinstance(found := answer(board), Solution) else 0, []
    for level in levels:
        n, is_pinned = level.number, level.number in parts.held(source)
        shown = action(choose, n), n == chosen, ", pinned" * is_pinned
        is_unfit = bool(par and source.variant) and par not in source.allowed(n)
        cards.append(
            parts.card(level, *shown, parts.PIN if is_pinned else None, data_unfit=is_unfit)
        )
    return tag("div.wb-cards.wb-slots", cards)


def outcome(tuning: Tuning, pack: Pack, board: Board, slot: int) -> tuple[Pack | None, str]:
    """The set with `board` pinned as level `slot`, and what else that does; or None, and why."""
    try:
        pinned = tuning.with_pinned(slot, board, pack.id)
    except InputError as error:
        return None, parts.without_key(error)
    pairs = zip(pack.levels, pinned.levels, strict=True)
    if moved := [new.number for old, new in pairs if old.board != new.board and new.number != slot]:
        return pinned, f"So that par does not fall, {parts.levels_text(moved)} will change too"
    if not plays_alike(board.rules, pack.rules):
        return pinned, f"The level will have rules of its own: {rules_text(board.rules)}"
    return pinned, "No other level changes"


def exports(board: Board, copied: Action) -> Iterator[Content]:
    def export(title: str, name: str, text: str) -> Content:
        copy = button(".wb-link", copied, "Copy", data_copy=text)
        href, label = f"data:text/plain;charset=utf-8,{quote(text)}", f"Download {title}"
        link = tag("a.wb-link", "Download", download=name, href=href, aria_label=label)
        return tag("h4", title, copy, link), tag("pre", text.strip(), tabindex="0")

    rules, found = board.rules, answer(board)
    size = {"size": f"{rules.width}x{rules.height}"} if rules.is_grid else {}
    row = {"board": str(board), **size, "states": rules.states, **rules_texts(rules)}
    row["optimal"] = found.clicks if isinstance(found, Solution) else ""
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
        lost = (
            "Text holds only lights and holes. CSV, JSON, Python and Copy link hold all the rules"
        )
        yield notice("caution", lost), export("Python", "board.py", repr(board))


def _node_link(board: Board, graph: Graph) -> dict[str, object]:
    """As networkx has it, with y upward."""
    nodes = [
        {"id": n, "state": None if n in board.rules.hole_cells else board.cells[n], "pos": (x, -y)}
        for n, (x, y) in enumerate(graph.points)
    ]
    edges = [{"source": a, "target": b} for a, b in graph.edges]
    return {"multigraph": False, "nodes": nodes, "edges": edges}


def imported(
    entries: Sequence[Entry],
    number: int,
    turn: Callable[[int], None],
    edit: Callable[[Board], None],
) -> Html:
    """The page of a file's boards that has board `number`, from 1."""
    page = parts.page_of(number, len(entries), _PAGE)
    shown = entries[page[0] - 1 : page[-1]]
    tiles = (_tile(action(edit, e.board), e.board, e.name[:40] or e.place) for e in shown)
    title = tag("div.wb-row", tag("h4", "Boards"), parts.pager(page, len(entries), turn))
    return join(title, tag("div.wb-gallery", tiles))
