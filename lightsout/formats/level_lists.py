"""Another game's list of levels, as CSV or JSON. Both are read by the same headings."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice, product
from typing import Any, TypeAlias

import msgspec

from lightsout.errors import InputError, located, warn
from lightsout.formats.board_text import holds_cells, row_width
from lightsout.formats.csv_table import SWITCHES, find_header, table_cells, unguarded
from lightsout.formats.files import MAX_DEPTH, is_too_deep, numbered_lines, syntax_problem
from lightsout.formats.notation import board_texts
from lightsout.layout import LAYOUT_NAMES

ListedLevel: TypeAlias = dict[str, str]  # what a list says of one level, by the keys of _HEADINGS

MAY_BE_TOTALS = "totals"  # marks a row to pass over if it holds no board
_SETTINGS = ("rules", "settings", "config", "options")
_LISTS_OF_BOARDS = ("levels", "stages", "boards", "puzzles")
_FOUR_CELLS = re.compile(r"^(?:[\d.#] ?){4}$", re.MULTILINE)  # a row, sooner than a 2×2 board
JSON_START = re.compile(r"\s*+(?://.*\s*+)*+(?:\[\s*+)*+\{(?!\s*+\{)")
_LEAST, _COUNTS = ("optimal", "par", "min", "minimum", "fewest"), ("moves", "clicks", "presses")

# Each field's headings, the likeliest first. Case, spaces and punctuation do not count.
_HEADINGS = {
    "board": "board cells grid lights layout puzzle",
    "name": "id name title levelid levelname level",
    "par": f"optimal par optimum {' '.join(map(''.join, product(_LEAST, _COUNTS)))}",
    "solvable": "solvable issolvable",
    "states": "states numstates statecount numberofstates nstates",
    "size": "size side gridsize boardsize",
    "width": "width columns cols",
    "height": "height rows",
    "shape": "shape pressshape",
    "wrap": "wrap wraparound torus",
    "goal": "goal",
    "wiring": "wiring wires adjacency adjacencylist",
    "locked": "locked lockedcells",
    "holes": "holes",
    "layout": "tiling topology",  # and `layout`, where it holds a layout's name and not a board
    "lit_only": "litonly onlylit",
    "nodes": "nodes",
    "edges": "edges links",
    "directed": "directed",
}
_FIELDS = {name: field for field, names in _HEADINGS.items() for name in names.split()}
_RANKS = {name: rank for rank, name in enumerate(_FIELDS)}
_BOARD_HEADINGS = _HEADINGS["board"].split()
_MOST_NAMED = 50


@lru_cache(maxsize=256)
def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _meaning(heading: str, value: object) -> str:
    """The plain heading, unless its value shows that it means something else."""
    name = _plain(heading)
    if name == "layout" and str(value).lower() in LAYOUT_NAMES:
        return "tiling"
    # It may be the level that is locked, and not its cells.
    return "" if name == "locked" and str(value).lower() in SWITCHES else name


def way_around(columns: Iterable[str]) -> str:
    return f"rename the heading, or give {' '.join(f'--ignore-column {name}' for name in columns)}"


class LevelList:
    """Reads the levels of one file, and remembers which of their headings it had no use for."""

    def __init__(self, ignored: Iterable[str] = ()) -> None:
        self._ignored = {*map(_plain, ignored), "multigraph"}
        self._seen: dict[str, None] = {}  # in the file's order
        self._fields: dict[str, str] = {}  # of each heading that was read
        self._used: set[str] = set()  # the fields that reached a level
        self._shapes: set[str] = set()

    def in_csv(self, text: str, column: str) -> Iterator[tuple[str, ListedLevel]]:
        """Each level's place in the file, and its fields."""
        rows = table_cells(text, column)
        _, headings = next(rows)
        for line, cells in rows:
            row = dict(zip(headings, map(unguarded, cells), strict=False))
            board = next((cell for heading, cell in row.items() if heading.lower() == column), "")
            level = {field: str(value) for field, value in self._read(row).items()}
            if next(iter(row.values())).lower() in ("total", "totals") and "/" not in board:
                level[MAY_BE_TOTALS] = "yes"
            yield f"line {line}", self._noted(level | {"board": board})
        self._warn("columns")

    def in_json(self, text: str) -> Iterator[tuple[str, ListedLevel]]:
        for number, record in enumerate(self._records(json_documents(text), {}), 1):
            with located(place := f"level {number}"):
                if "board" not in record and "nodes" not in record:
                    raise InputError(f"none of its keys is {', '.join(_BOARD_HEADINGS)}")
                yield place, self._noted({key: _as_text(key, record[key]) for key in record})
        self._warn("keys")

    def _chosen(self, record: Mapping[str, object]) -> dict[str, str]:
        """For each field, the likeliest heading that has a value."""
        known = (
            (_RANKS[name], _FIELDS[name], heading)
            for heading, value in record.items()
            if (name := _meaning(heading, value)) in _FIELDS
            and _plain(heading) not in self._ignored
            and value not in (None, "")
        )
        return {field: heading for _, field, heading in sorted(known, reverse=True)}

    def _read(self, record: Mapping[str, object]) -> dict[str, object]:
        chosen = self._chosen(record)
        self._fields.update((heading, field) for field, heading in chosen.items())
        self._seen.update((key, None) for key in record if record[key] not in (None, "", {}))
        return {field: record[heading] for field, heading in chosen.items()}

    def _noted(self, level: ListedLevel) -> ListedLevel:
        self._used.update(level)
        self._shapes.add(level.get("shape", "square").lower())
        return level

    def _warn(self, noun: str) -> None:
        """Tell of whatever the list said in vain."""
        sides = {"width", "height"}  # of which one alone gives no size
        used = self._used if sides <= self._used else self._used - sides
        names = [
            repr(heading[:40]) if heading else "one with no heading"
            for heading in self._seen
            if _plain(heading) not in self._ignored and self._fields.get(heading) not in used
        ]
        if used and names:
            more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
            warn(f"these {noun} were ignored: {', '.join(names[:_MOST_NAMED])}{more}")
        if "shape" in used and self._shapes == {"square"}:
            warn(
                "the shape 'square' was read as a press that changes 3×3 cells; if it describes "
                f"the board, {way_around(['shape'])}"
            )

    def _records(self, items: list[Any], shared: dict[str, object]) -> Iterator[dict[str, object]]:
        """The levels among `items`, however deep. Rules above a list hold for all of it."""
        has_levels = any(isinstance(item, dict) and self._is_level(item) for item in items)
        for item in items:
            if isinstance(item, list):
                yield from self._records(item, shared)
            elif isinstance(item, dict) and has_levels:
                # Its rules may stand in an object of their own, as a networkx graph's do.
                nests = _nests(item, *_SETTINGS, "graph")
                inner = {key: value for nest in nests.values() for key, value in nest.items()}
                yield shared | self._read(inner | {k: v for k, v in item.items() if k not in nests})
            elif isinstance(item, dict):
                rules = dict(shared)
                for record in (item, *_nests(item, *_SETTINGS).values()):
                    rules |= self._read({k: v for k, v in record.items() if _may_be_a_rule(k, v)})
                for key, value in item.items():
                    yield from self._records(_items_under(key, value), rules)

    def _is_level(self, record: dict[str, object]) -> bool:
        holds_levels = any(_plain(key) in _LISTS_OF_BOARDS for key in record)
        chosen = self._chosen(record)
        heading = chosen.get("board") or chosen.get("nodes")
        return bool(heading and not holds_levels and isinstance(record[heading], str | list))


def board_column(text: str) -> str | None:
    """The heading of the boards, if this is a CSV."""
    if header := find_header(text, "board"):
        return "board" if _is_table(text, *header) else None
    for column in _BOARD_HEADINGS[1:]:
        if header := find_header(text, column):
            # These are common words in a title too, so the line must clearly head a table.
            index, separator = header
            *above, heading, below = f"{text}\n".split("\n", index + 1)
            fields = {_FIELDS.get(_plain(name)) for name in heading.split(separator)} - {None}
            has_columns = separator in below.lstrip().partition("\n")[0]
            if len(fields) > 1 and has_columns and not any(map(holds_cells, above)):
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


def json_documents(text: str) -> list[object]:
    """One JSON document, or one a line."""
    if is_too_deep(text):
        raise InputError(f"the JSON is nested more than {MAX_DEPTH} deep")
    try:
        return msgspec.json.Decoder().decode_lines(text)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(syntax_problem(text, error)) from None


def _nests(record: dict[str, Any], *names: str) -> dict[str, dict[str, object]]:
    return {k: v for k, v in record.items() if isinstance(v, dict) and _plain(k) in names}


def _items_under(key: str, value: object) -> list[Any]:
    """Levels may also be keyed by their names, or be bare boards."""
    if isinstance(value, dict) and all(isinstance(level, dict) for level in value.values()):
        return [{"name": name} | level for name, level in value.items()]
    if isinstance(value, list) and _plain(key) in _LISTS_OF_BOARDS:
        return [level if isinstance(level, dict) else {"board": level} for level in value]
    return value if isinstance(value, list) else [value]


def _may_be_a_rule(key: str, value: object) -> bool:
    """A group's other lists and objects are searched for levels, and its name is no level's."""
    if field := _FIELDS.get(_meaning(key, value)):
        return field not in ("board", "name", "par", "solvable")
    return not isinstance(value, list | dict)


def _as_text(field: str, value: object) -> str:
    if field in ("board", "goal") and isinstance(value, list):
        return "/".join(board_texts(value))
    if isinstance(value, list | dict):
        return msgspec.json.encode(value).decode()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
