"""Boards from whatever a person has: typed text, a text file, a CSV, JSON, Flip or a level file."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from lightsout.board import SPREADSHEET_ADVICE, Board, Size, StraySymbol, parse_rows
from lightsout.errors import InputError, located
from lightsout.formats import flip
from lightsout.formats.board_text import boards_between_gaps, typed_boards
from lightsout.formats.csv_table import SWITCHES, switch, whole_number
from lightsout.formats.files import MIB, read_text
from lightsout.formats.graphs import graph_board
from lightsout.formats.level_lists import (
    JSON_START,
    MAY_BE_TOTALS,
    LevelList,
    ListedLevel,
    board_column,
    json_documents,
    way_around,
)
from lightsout.formats.notation import (
    LIST_START,
    SYMBOLS_ADVICE,
    board_texts,
    checked_symbols,
    parse_list,
    plain_cells,
)
from lightsout.formats.pack_file import parse_pack
from lightsout.formats.rules_schema import parse_size, read_rules, written_rules
from lightsout.packs import Pack
from lightsout.rules import Rules

MAX_BYTES = 16 * MIB
MAX_BOARDS = 200_000

_UNSOLVABLE = {"-1", "unsolvable", "not solvable", "impossible", "no solution"}
_NO_PAR = {"", "-", "na", "n/a", "nan", "none", "null", *_UNSOLVABLE}
_RULES = ("shape", "wrap", "lit_only", "wiring", "locked", "holes")  # which hold on a graph too
# A column of such a name may be about something else.
_COMMON_WORDS = ("shape", "wrap", "goal", "locked", "holes", "edges")
_SPREADSHEET_DIGITS = 15  # a number keeps this many; the rest become zeros


@dataclass(frozen=True)
class BoardOptions:
    """How to read boards whose file does not say. These are the flags of `lightsout solve`."""

    shape: str = "plus"
    wrap: bool = False
    goal: str = ""  # `on`, or a board
    size: Size | None = None
    symbols: str = ""  # the characters for states 0, 1, and so on
    ignore_columns: tuple[str, ...] = ()  # headings, or keys of JSON
    layout: str = "square"
    lit_only: bool = False

    def __post_init__(self) -> None:
        if self.symbols:
            object.__setattr__(self, "symbols", checked_symbols(self.symbols))


NO_OPTIONS = BoardOptions()


@dataclass(frozen=True)
class Entry:
    """A board from a file, with what the file says about it."""

    board: Board
    place: str  # for messages, such as "line 7"
    name: str = ""
    par: int | None = None
    said_unsolvable: bool = False


def read_boards(
    path: Path, states: int = 2, options: BoardOptions = NO_OPTIONS, encoding: str | None = None
) -> list[Entry]:
    """Every board of a file, with its rules, name and stated par."""
    text = read_text(path, MAX_BYTES, encoding)
    with located(path):
        return parse_boards(text, states, options)


def parse_boards(text: str, states: int = 2, options: BoardOptions = NO_OPTIONS) -> list[Entry]:
    """Read every board of a text. `states` and `options` hold unless the text gives its own."""
    entries = list(islice(_entries(text, states, options), MAX_BOARDS + 1))
    if len(entries) > MAX_BOARDS:
        raise InputError(f"there are more boards than the limit of {MAX_BOARDS:,}")
    if not entries:
        raise InputError(
            "no board was found; a CSV or JSON list needs a column named 'board', "
            "cells that are letters need --symbols, and a graph needs its 'nodes'"
        )
    return entries


def parse_board(text: str, states: int = 2, options: BoardOptions = NO_OPTIONS) -> Board:
    """One typed board, list or Flip game ID."""
    return _board({"board": text}, states, options)


def own_level_set(text: str) -> Pack | None:
    """The text's levels, if it is one of our classic sets or packs."""
    match json_documents(text) if JSON_START.match(text) else None:
        case [{"format": _, "levels": _}]:
            return parse_pack(text)
    return None


def set_entries(level_set: Pack) -> list[Entry]:
    return [
        Entry(level.board, f"level {level.number}", level.id, level.optimal)
        for level in level_set.levels
    ]


def _entries(text: str, states: int, options: BoardOptions) -> Iterator[Entry]:
    if flip.is_save(text):
        board = parse_board(flip.saved_game_id(text), states, options)
        yield Entry(board, "DESC", "start of the saved game")
    elif level_set := own_level_set(text):
        yield from set_entries(level_set)
    elif JSON_START.match(text):
        for place, level in LevelList(options.ignore_columns).in_json(text):
            yield _entry(place, level, states, options)
    else:
        if column := board_column(text):
            levels = LevelList(options.ignore_columns).in_csv(text, column)
        else:
            lines = (
                typed_boards(text, states, options.size, options.symbols)
                if options.layout == "square"
                else boards_between_gaps(text, options.symbols)
            )
            levels = ((f"line {b.number}", {"board": b.text, "name": b.name}) for b in lines)
        flat: list[str] = []
        for place, level in levels:
            with suppress(InputError) if MAY_BE_TOTALS in level else nullcontext():
                yield _entry(place, level, states, options)
                flat += filter(str.isdigit, [level["board"]])
        if column or not LIST_START.search(text):
            _refuse_if_rounded(flat)


def _entry(place: str, level: ListedLevel, states: int, options: BoardOptions) -> Entry:
    with located(place):
        stated = level.get("par", "")
        par = None if stated.lower() in _NO_PAR else whole_number(stated, "optimal")
        solvable = SWITCHES.get(level.get("solvable", "").lower(), True)
        states = whole_number(level["states"], "states") if "states" in level else states
        try:
            board = _board(level, states, options)
        except InputError as error:
            if not (culprits := _culprits(level, states, options)):
                raise
            raise InputError(
                f"{error}; if the file means something else by {' and '.join(culprits)}, "
                f"{way_around(culprits)}"
            ) from None
        said_unsolvable = stated.lower() in _UNSOLVABLE or not solvable
        return Entry(board, place, level.get("name", ""), par, said_unsolvable)


def _culprits(level: ListedLevel, states: int, options: BoardOptions) -> list[str]:
    """Those fields with a common word for a name that keep a sound board from being read."""

    def reads_with(*kept: str) -> bool:
        own = {name: level[name] for name in level if name in kept or name not in _COMMON_WORDS}
        with suppress(InputError):
            return bool(_board(own, states, options))
        return False

    suspects = [name for name in _COMMON_WORDS if name in level]
    return [name for name in suspects if not reads_with(name)] if suspects and reads_with() else []


def _board(level: ListedLevel, states: int, options: BoardOptions) -> Board:
    """What a level says of itself comes before the options."""
    said, symbols = vars(options) | level, options.symbols
    rules = {name: said[name] for name in _RULES if name in said}
    rules["wrap"] = switch(str(said["wrap"]), "wrap")
    rules["lit_only"] = switch(str(said["lit_only"]), "lit-only")
    has_sides = "width" in level and "height" in level
    own_size = f"{level['width']}x{level['height']}" if has_sides else level.get("size")
    size, layout = parse_size(own_size) if own_size else options.size, said["layout"].lower()
    if "nodes" in level or "edges" in level:
        board = graph_board(_node_link(level, symbols), states)
        board = Board(read_rules(written_rules(board.rules) | rules), board.cells)
    elif flip.is_game_id(text := level["board"].strip()):
        board = flip.parse_game_id(text)  # which keeps its own presses, but may be played lit-only
        if layout != "square":
            raise InputError(f"a game of Flip is played on squares, not on the layout {layout}")
        if rules["lit_only"]:
            board = Board(replace(board.rules, lit_only=True), board.cells)
    else:
        rows = _rows(text, symbols, size if layout == "square" else None, even=layout == "square")
        rules |= {"rows": tuple(map(len, rows)), "states": max(states, len(symbols))}
        board = Board.from_rows(rows, rules=_rules(layout=layout, **rules))
    if (goal := said["goal"]).lower() not in ("", "on", "off"):
        with located("the goal"):
            goal = plain_cells(goal, symbols if set(goal) & set(symbols) else "")
    return board.with_goal(goal) if goal else board


@lru_cache(maxsize=64)
def _rules(**fields: object) -> Rules:
    return read_rules(fields)


def _rows(text: str, symbols: str, size: Size | None, *, even: bool) -> list[list[int | None]]:
    if listed := LIST_START.match(text):
        text = "/".join(board_texts(parse_list(text[listed.end() :])))
    try:
        return parse_rows(plain_cells(text, symbols), size, even=even)
    except StraySymbol as error:
        raise InputError(f"{error}; for others, {SYMBOLS_ADVICE} '.X'") from None


def _node_link(level: ListedLevel, symbols: str) -> dict[str, object]:
    """The graph of a level that has nodes, or else a list of states beside its edges."""
    data = {name: json_documents(level[name])[0] for name in ("nodes", "edges") if name in level}
    if "nodes" not in data:
        cells = chain(*parse_rows(plain_cells(level["board"], symbols), even=False))
        data["nodes"] = [{"id": cell, "state": state} for cell, state in enumerate(cells)]
    if isinstance(edges := data.get("edges"), list):
        ends = ("source", "target")
        data["edges"] = [
            dict(zip(ends, e, strict=False)) if isinstance(e, list) else e for e in edges
        ]
    return data | {"directed": switch(level.get("directed", "no"), "directed")}


def _refuse_if_rounded(flat: list[str]) -> None:
    """One board may well end in dark rows, but not every board of several."""
    spans = [len(board.strip("0")) for board in flat]
    long = [span for span, board in zip(spans, flat, strict=True) if len(board) > 4 * 4]
    if max(long or spans, default=0) > _SPREADSHEET_DIGITS:
        return
    lost_zeros = not any(board.startswith("0") for board in flat)
    # A number format can put the leading zeros back, and a 4×4 board loses just one cell.
    cut_short = sum(span >= _SPREADSHEET_DIGITS - 1 for span in long or spans)
    if (lost_zeros and (len(long) >= 3 or 0 < len(long) < len(flat))) or cut_short >= 12:
        raise InputError(
            f"the boards go dark within {_SPREADSHEET_DIGITS} cells of their first light, as when "
            f"a spreadsheet has rounded them as numbers. {SPREADSHEET_ADVICE}"
        )
