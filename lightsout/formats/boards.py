"""Boards from whatever a person has: typed text, a text file, a CSV, JSON, Flip or a level file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from lightsout.board import SPREADSHEET_ADVICE, Board, Size, StraySymbol, parse_rows
from lightsout.errors import InputError, located, warn
from lightsout.formats import flip
from lightsout.formats.board_lists import LIST_START, board_texts, parse_list
from lightsout.formats.board_text import boards_between_gaps, typed_boards
from lightsout.formats.csv_table import SWITCHES, switch, whole_number
from lightsout.formats.files import MIB, read_text
from lightsout.formats.graphs import graph_board
from lightsout.formats.level_lists import (
    JSON_START,
    MAY_BE_TOTALS,
    Fields,
    Headings,
    board_column,
    csv_levels,
    json_documents,
    json_levels,
)
from lightsout.formats.pack_file import parse_pack
from lightsout.formats.rules_schema import parse_size, read_rules, written_rules
from lightsout.formats.symbols import SYMBOLS_ADVICE, checked_symbols, plain_cells
from lightsout.packs import Pack
from lightsout.rules import Rules

MAX_BYTES = 16 * MIB
MAX_BOARDS = 200_000

_UNSOLVABLE = {"-1", "unsolvable", "not solvable", "impossible", "no solution"}
_NO_PAR = {"", "-", "na", "n/a", "nan", "none", "null", *_UNSOLVABLE}
_OWN_RULES = ("wiring", "locked", "holes")  # that no flag can give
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
    own_rules: tuple[tuple[str, str], ...] = ()  # other fields of the schema, which a file gave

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
    text, symbols = text.strip(), options.symbols
    if flip.is_game_id(text):
        board = _flip_board(flip.parse_game_id(text), options)
    else:
        if listed := LIST_START.match(text):
            text = "/".join(board_texts(parse_list(text[listed.end() :])))
        try:
            is_grid = options.layout == "square"
            rows = parse_rows(
                plain_cells(text, symbols), (is_grid and options.size) or None, even=is_grid
            )
        except StraySymbol as error:
            raise InputError(f"{error}; for others, {SYMBOLS_ADVICE} '.X'") from None
        states = max(states, len(symbols))
        board = Board.from_rows(rows, rules=_rules(tuple(map(len, rows)), states, options))
    return _with_goal(board, options)


@lru_cache(maxsize=64)
def _rules(lengths: tuple[int, ...], states: int, options: BoardOptions) -> Rules:
    flags = {name: getattr(options, name) for name in ("shape", "wrap", "layout", "lit_only")}
    return read_rules({"rows": lengths, "states": states, **flags, **dict(options.own_rules)})


def _flip_board(board: Board, options: BoardOptions) -> Board:
    """A game of Flip keeps its own presses, but may be played lit-only."""
    if options.layout != "square":
        raise InputError(f"a game of Flip is played on squares, not on the layout {options.layout}")
    return Board(replace(board.rules, lit_only=True), board.cells) if options.lit_only else board


def _graph(fields: Fields, states: int, options: BoardOptions) -> Board:
    """A level that has nodes, or else a list of states beside its edges."""
    data: dict[str, object]
    data = {name: json_documents(fields[name])[0] for name in ("nodes", "edges") if name in fields}
    if "nodes" not in data:
        cells = chain(*parse_rows(plain_cells(fields["board"], options.symbols), even=False))
        data["nodes"] = [{"id": cell, "state": state} for cell, state in enumerate(cells)]
    if isinstance(edges := data.get("edges"), list):
        ends = ("source", "target")
        data["edges"] = [
            dict(zip(ends, e, strict=False)) if isinstance(e, list) else e for e in edges
        ]
    data["directed"] = switch(fields.get("directed", "no"), "directed")
    board = graph_board(data, states)
    flags = {"shape": options.shape, "wrap": options.wrap, "lit_only": options.lit_only}
    rules = read_rules({**written_rules(board.rules), **flags, **dict(options.own_rules)})
    return _with_goal(Board(rules, board.cells), options)


def _with_goal(board: Board, options: BoardOptions) -> Board:
    goal = options.goal
    if goal and goal.lower() not in ("on", "off"):
        with located("the goal"):
            goal = plain_cells(goal, options.symbols if set(goal) & set(options.symbols) else "")
    return board.with_goal(goal) if goal else board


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
    headings = Headings(options.ignore_columns)
    if flip.is_save(text):
        board = _with_goal(_flip_board(flip.parse_save(text), options), options)
        yield Entry(board, "DESC", "start of the saved game")
    elif level_set := own_level_set(text):
        yield from set_entries(level_set)
    elif JSON_START.match(text):
        for place, fields in _noted(json_levels(json_documents(text), headings), headings, "keys"):
            yield _entry(place, fields, states, options)
    else:
        if column := board_column(text):
            levels = _noted(csv_levels(text, column, headings), headings, "columns")
        else:
            lines = (
                typed_boards(text, states, options.size, options.symbols)
                if options.layout == "square"
                else boards_between_gaps(text, options.symbols)
            )
            levels = ((f"line {b.number}", {"board": b.text, "name": b.name}) for b in lines)
        flat: list[str] = []
        for place, fields in levels:
            try:
                yield _entry(place, fields, states, options)
            except InputError:
                if MAY_BE_TOTALS in fields:
                    continue
                raise
            if fields["board"].isdigit():
                flat.append(fields["board"])
        if column or not LIST_START.search(text):
            _refuse_if_rounded(flat)


def _noted(
    levels: Iterator[tuple[str, Fields]], headings: Headings, noun: str
) -> Iterator[tuple[str, Fields]]:
    """The levels; and after the last, a warning of whatever the list said in vain."""
    used: set[str] = set()
    shapes: set[str] = set()
    for place, fields in levels:
        used.update(fields)
        shapes.add(fields.get("shape", "").lower())
        yield place, fields
    if not {"width", "height"} <= used:
        used -= {"width", "height"}  # one alone gives no size
    if used and (unread := headings.unread(used)):
        warn(f"these {noun} were ignored: {unread}")
    if shapes - {""} == {"square"}:
        warn(
            "the shape 'square' was read as a press that changes 3×3 cells; if it describes the "
            f"board, {_way_around(['shape'])}"
        )


def _entry(place: str, fields: Fields, states: int, options: BoardOptions) -> Entry:
    with located(place):
        stated = fields.get("par", "")
        par = None if stated.lower() in _NO_PAR else whole_number(stated, "optimal")
        solvable = SWITCHES.get(fields.get("solvable", "").lower(), True)
        if "states" in fields:
            states = whole_number(fields["states"], "states")
        try:
            board = _board(fields, states, options)
        except InputError as error:
            if culprits := _culprits(fields, states, options):
                raise InputError(
                    f"{error}; if the file means something else by {' and '.join(culprits)}, "
                    f"{_way_around(culprits)}"
                ) from None
            raise
        said_unsolvable = stated.lower() in _UNSOLVABLE or not solvable
        return Entry(board, place, fields.get("name", ""), par, said_unsolvable)


def _board(fields: Fields, states: int, options: BoardOptions) -> Board:
    own = _own_options(fields, options)
    if "nodes" in fields or "edges" in fields:
        return _graph(fields, states, own)
    return parse_board(fields["board"], states, own)


def _culprits(fields: Fields, states: int, options: BoardOptions) -> list[str]:
    """Those fields with a common word for a name that keep a sound board from being read."""

    def reads_with(*kept: str) -> bool:
        own = {name: fields[name] for name in fields if name in kept or name not in _COMMON_WORDS}
        try:
            _board(own, states, options)
        except InputError:
            return False
        return True

    suspects = [name for name in _COMMON_WORDS if name in fields]
    return [name for name in suspects if not reads_with(name)] if suspects and reads_with() else []


def _way_around(columns: list[str]) -> str:
    flags = " ".join(f"--ignore-column {column}" for column in columns)
    return f"rename the heading, or give {flags}"


def _own_options(fields: Fields, options: BoardOptions) -> BoardOptions:
    """The options, with what a level says of itself in their place."""
    size = fields.get("size")
    if "width" in fields and "height" in fields:
        size = f"{fields['width']}x{fields['height']}"
    return replace(
        options,
        shape=fields.get("shape", options.shape).lower(),
        wrap=switch(fields.get("wrap", str(options.wrap)), "wrap"),
        goal=fields.get("goal", options.goal),
        size=parse_size(size) if size else options.size,
        layout=fields.get("layout", options.layout).lower(),
        lit_only=switch(fields.get("lit_only", str(options.lit_only)), "lit-only"),
        own_rules=tuple((name, fields[name]) for name in _OWN_RULES if name in fields),
    )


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
