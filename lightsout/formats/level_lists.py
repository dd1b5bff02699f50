"""Another game's list of levels, as CSV or JSON. Both are read by the same headings."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import TypeAlias

import msgspec

from lightsout.errors import InputError, located
from lightsout.formats.board_lines import holds_cells, row_width
from lightsout.formats.board_lists import board_texts
from lightsout.formats.csv_table import SWITCHES, find_header, table_rows
from lightsout.formats.files import MAX_DEPTH, is_too_deep, numbered_lines, syntax_problem
from lightsout.layout import LAYOUT_NAMES

Fields: TypeAlias = dict[str, str]  # what a list says of one level, by the keys of HEADINGS

MAY_BE_TOTALS = "totals"  # marks a row to pass over if it holds no board
_SETTINGS = ("rules", "settings", "config", "options")
_LISTS_OF_BOARDS = ("levels", "stages", "boards", "puzzles")
_FOUR_CELLS = re.compile(r"^(?:[\d.#] ?){4}$", re.MULTILINE)  # a row, sooner than a 2×2 board
JSON_START = re.compile(r"\s*+(?://.*\s*+)*+(?:\[\s*+)*+\{(?!\s*+\{)")

# Each field's headings, the likeliest first. Case, spaces and punctuation do not count.
HEADINGS = {
    "board": ("board", "cells", "grid", "lights", "layout", "puzzle"),
    "name": ("id", "name", "title", "levelid", "levelname", "level"),
    "par": (
        "optimal",
        "par",
        "optimum",
        *(
            least + count
            for least in ("optimal", "par", "min", "minimum", "fewest")
            for count in ("moves", "clicks", "presses")
        ),
    ),
    "solvable": ("solvable", "issolvable"),
    "states": ("states", "numstates", "statecount", "numberofstates", "nstates"),
    "size": ("size", "side", "gridsize", "boardsize"),
    "width": ("width", "columns", "cols"),
    "height": ("height", "rows"),
    "shape": ("shape", "pressshape"),
    "wrap": ("wrap", "wraparound", "torus"),
    "goal": ("goal",),
    "wiring": ("wiring", "wires", "adjacency", "adjacencylist"),
    "locked": ("locked", "lockedcells"),
    "holes": ("holes",),
    # And `layout` itself, where it holds a layout's name and not a board.
    "layout": ("tiling", "topology"),
    "lit_only": ("litonly", "onlylit"),
    "nodes": ("nodes",),
    "edges": ("edges", "links"),
    "directed": ("directed",),
}
_FIELDS = {
    heading: (rank, field)
    for field, headings in HEADINGS.items()
    for rank, heading in enumerate(headings)
}
_MOST_NAMED = 50


@lru_cache(maxsize=256)
def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def field_of(heading: str) -> str | None:
    return _FIELDS.get(plain(heading), (0, None))[1]


class Headings:
    """Reads the records of one file, and remembers which of their headings it had no use for."""

    def __init__(self, ignored: Iterable[str] = ()) -> None:
        self._ignored = {*map(plain, ignored), "multigraph"}
        self._seen: dict[str, None] = {}  # in the file's order
        self._read: dict[str, str] = {}  # each heading's field

    def read(self, record: Mapping[str, object]) -> dict[str, object]:
        """A record's values by field, from the likeliest heading that has one."""
        chosen = self.chosen(record)
        self._read.update((heading, field) for field, heading in chosen.items())
        self._seen.update(
            (key, None) for key, value in record.items() if value not in (None, "", {})
        )
        return {field: record[heading] for field, heading in chosen.items()}

    def unread(self, fields: Iterable[str]) -> str:
        """List the headings that held something and went unused, given the `fields` that were."""
        used = set(fields)
        names = [
            repr(heading[:40]) if heading else "one with no heading"
            for heading in self._seen
            if plain(heading) not in self._ignored and self._read.get(heading) not in used
        ]
        more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
        return ", ".join(names[:_MOST_NAMED]) + more

    def chosen(self, record: Mapping[str, object]) -> dict[str, str]:
        known = (
            (*_FIELDS["tiling" if _names_a_layout(name, value) else name], heading)
            for heading, value in record.items()
            if (name := plain(heading)) in _FIELDS
            and name not in self._ignored
            and value not in (None, "")
            and not (
                name == "locked" and str(value).lower() in SWITCHES
            )  # the level, not its cells
        )
        return {field: heading for _, field, heading in sorted(known, reverse=True)}


def _names_a_layout(heading: str, value: object) -> bool:
    return heading == "layout" and isinstance(value, str) and value.lower() in LAYOUT_NAMES


def board_column(text: str) -> str | None:
    """The heading of the boards, if this is a CSV."""
    if header := find_header(text, "board"):
        return "board" if _is_table(text, *header) else None
    for column in HEADINGS["board"][1:]:
        if header := find_header(text, column):
            # These are common words in a title too, so the line must clearly head a table.
            index, separator = header
            *above, heading, below = f"{text}\n".split("\n", index + 1)
            is_known = len(set(map(field_of, heading.split(separator))) - {None}) > 1
            has_columns = separator in below.lstrip().partition("\n")[0]
            if is_known and has_columns and not any(map(holds_cells, above)):
                return column
    return None


def _is_table(text: str, index: int, separator: str) -> bool:
    """A text file may have "Board" as a heading, with boards above it or a grid below."""
    *above, heading, below = f"{text}\n".split("\n", index + 1)
    if separator in heading.strip():
        return True
    widths = [row_width(line) for _, line in islice(numbered_lines(below), 2)]
    starts_with_grid = len(widths) == 2 and 0 < widths[0] == widths[1] < 9
    return not (starts_with_grid or _FOUR_CELLS.search(below) or any(map(holds_cells, above)))


def csv_levels(text: str, column: str, headings: Headings) -> Iterator[tuple[str, Fields]]:
    """Each level's place in the file, and its fields."""
    for line, row in table_rows(text, column, keep_case=True):
        board = next((cell for heading, cell in row.items() if heading.lower() == column), "")
        fields = {field: str(value) for field, value in headings.read(row).items()}
        if next(iter(row.values())).lower() in ("total", "totals") and "/" not in board:
            fields[MAY_BE_TOTALS] = "yes"
        yield f"line {line}", fields | {"board": board}


def json_documents(text: str) -> list[object]:
    """One JSON document, or one a line."""
    if is_too_deep(text):
        raise InputError(f"the JSON is nested more than {MAX_DEPTH} deep")
    try:
        return msgspec.json.Decoder().decode_lines(text)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(syntax_problem(text, error)) from None


def json_levels(documents: list[object], headings: Headings) -> Iterator[tuple[str, Fields]]:
    """Each level's place in the file, and its fields."""
    for number, record in enumerate(_records(documents, {}, headings), 1):
        with located(place := f"level {number}"):
            if "board" not in record and "nodes" not in record:
                raise InputError(f"none of its keys is {', '.join(HEADINGS['board'])}")
            yield place, {field: _as_text(field, value) for field, value in record.items()}


def _records(
    items: list[object], shared: dict[str, object], headings: Headings
) -> Iterator[dict[str, object]]:
    """The levels among `items`, however deep. Rules that stand above a list hold for all of it."""
    has_levels = any(isinstance(item, dict) and _is_level(item, headings) for item in items)
    for item in items:
        if isinstance(item, list):
            yield from _records(item, shared, headings)
        elif isinstance(item, dict) and has_levels:
            yield shared | _level(item, headings)
        elif isinstance(item, dict):
            rules = _rules_above(item, headings)
            for key, value in item.items():
                inner = value if isinstance(value, list) else [value]
                if isinstance(value, dict) and all(isinstance(v, dict) for v in value.values()):
                    inner = [{"name": name} | level for name, level in value.items()]
                elif isinstance(value, list) and plain(key) in _LISTS_OF_BOARDS:
                    inner = [v if isinstance(v, dict) else {"board": v} for v in value]
                yield from _records(inner, shared | rules, headings)


def _level(record: dict[str, object], headings: Headings) -> dict[str, object]:
    """Its rules may stand in an object of their own, as a networkx graph's do under `graph`."""
    inner: dict[str, object] = {}
    outer: dict[str, object] = {}
    for key, value in record.items():
        if isinstance(value, dict) and plain(key) in (*_SETTINGS, "graph"):
            inner |= value
        else:
            outer[key] = value
    return headings.read(inner | outer)


def _rules_above(group: dict[str, object], headings: Headings) -> dict[str, object]:
    settings = [v for key, v in group.items() if isinstance(v, dict) and plain(key) in _SETTINGS]
    fields: dict[str, object] = {}
    for record in (group, *settings):
        fields |= headings.read({k: v for k, v in record.items() if _may_be_a_rule(k, v)})
    return fields


def _may_be_a_rule(key: str, value: object) -> bool:
    """A group's other lists and objects are searched for levels, and its name is no level's."""
    if field := field_of(key):
        return field not in ("board", "name", "par", "solvable") or _names_a_layout(
            plain(key), value
        )
    return not isinstance(value, list | dict)


def _is_level(record: dict[str, object], headings: Headings) -> bool:
    holds_levels = any(plain(key) in _LISTS_OF_BOARDS for key in record)
    chosen = headings.chosen(record)
    heading = chosen.get("board") or chosen.get("nodes")
    return bool(heading and not holds_levels and isinstance(record[heading], str | list))


def _as_text(field: str, value: object) -> str:
    if field in ("board", "goal") and isinstance(value, list):
        return "/".join(board_texts(value))
    if isinstance(value, list | dict):
        return msgspec.json.encode(value).decode()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
