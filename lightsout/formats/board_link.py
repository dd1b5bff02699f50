"""A board and its rules as the query of a link, such as `?board=010/111/010&wrap=1`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Literal, TypeAlias
from urllib.parse import parse_qsl, urlencode, urlsplit

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.layout import grid, rows_text
from lightsout.linear import system
from lightsout.notation import parse_rows
from lightsout.packs import MAX_PACK_SIDE
from lightsout.rules import Rules, Shape, Wiring
from lightsout.solver import Unsolvable, solve

Fault: TypeAlias = Literal["unreadable", "mistyped", "large", "loose", "unsolvable", "solved"]

RULE_NAMES = ("states", "shape", "wrap", "locked", "goal", "wiring")
MAX_SIDE = MAX_PACK_SIDE
MAX_SOLUTIONS = 2**16  # play needs a par after each press
MAX_VALUE = 499  # characters; the page cuts a value off at 500
MAX_WIRED_CELLS = 44  # whose wiring just fits into that
MAX_REACH = MAX_SIDE - 1

_ANY = "x"  # in a goal, a light that may end in any state
_SWITCH = {"1": True, "true": True, "0": False, "false": False}


class Unshareable(InputError):
    """A link or a code gives no board to play. The game has a sentence for each `fault`."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


def address_of(page: str, link: Mapping[str, str]) -> str:
    """The address of the game at `page`, with `link` added to its query."""
    return _address_of(page, *link.items())


@lru_cache(maxsize=16)  # a board's screen asks after every press
def _address_of(page: str, *link: tuple[str, str]) -> str:
    parts = urlsplit(page)
    query = urlencode(dict([*parse_qsl(parts.query), *link]), safe="/")
    return parts._replace(query=query).geturl()


def board_link(board: Board) -> dict[str, str]:
    """Write a board as a link's parameters, leaving out whatever is as in the classic game.

    >>> board_link(Board.parse("12/_0", states=3))
    {'board': '12/_0', 'states': '3'}
    """
    rules = board.rules
    cells = [divmod(number, rules.width) for number in range(rules.cell_count)]
    shape = rules.shape if isinstance(rules.shape, str) else _shape_text(rules.shape)
    locked = (int(cell in rules.locked) for cell in cells)
    goal = (_ANY if state is None else state for state in rules.goal or ())
    link = {
        "board": str(board),
        "states": "" if rules.states == 2 else str(rules.states),
        "shape": "" if shape == "plus" else shape,
        "wrap": "1" if rules.wrap else "",
        "locked": _grid_text(locked, rules.width) if rules.locked else "",
        "goal": _grid_text(goal, rules.width) if rules.goal else "",
        "wiring": _wiring_text(rules.wiring) if rules.wiring else "",
    }
    return {name: value for name, value in link.items() if value}


def read_board_link(link: Mapping[str, str]) -> Board:
    """Read the board that a link's parameters describe. `shared_par` says if it can be played."""
    values = {name: link.get(name, "").strip().lower() for name in ("board", *RULE_NAMES)}
    if max(map(len, values.values())) > MAX_VALUE:
        raise Unshareable("large", f"a value in a link has at most {MAX_VALUE} characters")
    try:
        rows = parse_rows(values["board"])
        _check_size(len(rows[0]), len(rows))
        board = Board.from_rows(rows, int(values["states"] or 2))
        rules, shape = board.rules, values["shape"] or "plus"
        rules = replace(
            rules,
            shape=_read_shape(shape) if "/" in shape else shape,
            wrap=_SWITCH[values["wrap"] or "0"],
            locked=frozenset(_marked(values["locked"], rules)),
            wiring=_read_wiring(values["wiring"], rules.cell_count) if values["wiring"] else None,
        )
        return _with_goal(Board(rules, board.cells), values["goal"] or "off")
    except Unshareable:
        raise
    except (KeyError, ValueError) as error:
        raise Unshareable("unreadable", f"the link describes no board: {error}") from None


def shared_par(board: Board) -> int:
    """The par of a board that a link may carry. The cheapest checks come first."""
    check_rules(board.rules)
    if board.is_solved:
        raise Unshareable("solved", "the board is already solved")
    try:
        return solve(board).clicks
    except Unsolvable:
        raise Unshareable("unsolvable", "the board cannot be solved") from None


def check_rules(rules: Rules) -> None:
    """Raise Unshareable unless a link can carry these rules, and the game can play them."""
    _check_size(rules.width, rules.height)
    if rules.wiring and rules.cell_count > MAX_WIRED_CELLS:
        raise Unshareable("large", f"a link carries a wiring of up to {MAX_WIRED_CELLS} cells")
    if not isinstance(rules.shape, str) and _reach(rules.shape) > MAX_REACH:
        raise Unshareable("large", f"a link carries a press that reaches up to {MAX_REACH} cells")
    if system(rules).quiet_count > MAX_SOLUTIONS:
        raise Unshareable("loose", f"the game plays boards with up to {MAX_SOLUTIONS:,} solutions")


def _check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise Unshareable("large", f"the game plays boards up to {MAX_SIDE}×{MAX_SIDE}")


def _grid_text(values: Iterable[object], width: int) -> str:
    return rows_text(zip(*[iter(values)] * width, strict=True))


def _marked(text: str, rules: Rules | None = None) -> list[tuple[int, int]]:
    """The cells that are 1 in a picture of 0s and 1s, which has the size of `rules` if given."""
    if not text:
        return []
    rows = Board.parse(text, rules=rules and Rules(rules.width, rules.height)).rows
    return [(r, c) for r, row in enumerate(rows) for c, value in enumerate(row) if value]


def _with_goal(board: Board, text: str) -> Board:
    if _ANY not in text:
        return board.with_goal(text)
    low, high = (board.with_goal(text.replace(_ANY, digit)).goal.cells for digit in "01")
    goal = tuple(a if a == b else None for a, b in zip(low, high, strict=True))
    return Board(replace(board.rules, goal=goal), board.cells)


def _reach(shape: Shape) -> int:
    return max(abs(step) for offset in shape for step in offset)


def _shape_text(shape: Shape) -> str:
    """A square picture of the press, with the pressed cell in its middle."""
    steps = range(-_reach(shape), _reach(shape) + 1)
    return rows_text([int((down, right) in shape) for right in steps] for down in steps)


def _read_shape(text: str) -> Shape:
    picture = Board.parse(text).rules
    if not picture.width % 2 or not picture.height % 2:
        raise InputError("the picture of a press needs a middle cell")
    return tuple((r - picture.height // 2, c - picture.width // 2) for r, c in _marked(text))


def _wiring_text(wiring: Wiring) -> str:
    """In hexadecimal, a bit for each pair of a pressed cell and a light."""
    count = len(wiring)
    bits = sum(1 << (cell * count + light) for cell, wires in enumerate(wiring) for light in wires)
    return f"{bits:x}"


def _read_wiring(text: str, count: int) -> Wiring:
    bits = int(text, 16)
    if bits >> count**2:
        raise InputError("the wiring is of a larger board")
    rows = grid(count, count).rows(bits >> place & 1 for place in range(count**2))
    return tuple(tuple(light for light, is_wired in enumerate(row) if is_wired) for row in rows)
