"""A board and its rules as the query of a link, such as `?board=010/111/010&wrap=1`."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, TypeAlias
from urllib.parse import parse_qsl, urlencode, urlsplit

from lightsout.board import Board
from lightsout.errors import InputError, SearchTooLarge
from lightsout.formats.rules_schema import RULE_NAMES, reach, read_rules, rules_texts
from lightsout.linear import system
from lightsout.lit_only import MAX_QUIET_PLANS
from lightsout.notation import ANY_STATE, parse_rows
from lightsout.packs import MAX_PACK_SIDE
from lightsout.rules import Rules
from lightsout.solver import Unsolvable, solve

Fault: TypeAlias = Literal[
    "unreadable", "mistyped", "large", "loose", "deep", "unsolvable", "solved"
]

LINK_RULES = {name.replace("_", "-"): name for name in RULE_NAMES}  # by their names in a link
MAX_SIDE = MAX_PACK_SIDE
MAX_SOLUTIONS = 2**16  # play needs a par after each press
MAX_VALUE = 499  # characters; the page cuts a value off at 500
MAX_WIRED_CELLS = 44  # whose wiring just fits into that
MAX_REACH = MAX_SIDE - 1

_ANY = "x"  # stands for the ? of a goal, which an address would have to escape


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
    texts = {"board": str(board), **rules_texts(board.rules)}
    return {name.replace("_", "-"): text.replace(ANY_STATE, _ANY) for name, text in texts.items()}


def read_board_link(link: Mapping[str, str]) -> Board:
    """Read the board that a link's parameters describe. `shared_par` says if it can be played."""
    names = {"board": "board", **LINK_RULES}
    values = {name: link.get(key, "").strip().lower() for key, name in names.items()}
    if max(map(len, values.values())) > MAX_VALUE:
        raise Unshareable("large", f"a value in a link has at most {MAX_VALUE} characters")
    try:
        is_grid = values["layout"] in ("", "square") and not values["points"]
        rows = parse_rows(text := values.pop("board"), even=is_grid)
        if is_grid:
            _check_size(max(len(rows[0]), len(rows)))
        values["goal"] = values["goal"].replace(_ANY, ANY_STATE)
        rules = read_rules({**values, "outline": text})
        return Board.from_rows(rows, rules=rules)
    except Unshareable:
        raise
    except InputError as error:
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
    except SearchTooLarge as limit:
        raise Unshareable("deep", str(limit)) from None


@lru_cache(maxsize=16)
def can_share(board: Board) -> bool:
    """Whether the game would open this board's link and its code."""
    try:
        return shared_par(board) > 0
    except Unshareable:
        return False


def check_rules(rules: Rules) -> None:
    """Raise Unshareable unless a link can carry these rules, and the game can play them."""
    _check_size(rules.layout.across)
    if max(map(len, rules_texts(rules).values()), default=0) > MAX_VALUE:
        raise Unshareable("large", f"a value in a link has at most {MAX_VALUE} characters")
    if rules.wiring and rules.cell_count > MAX_WIRED_CELLS:
        raise Unshareable("large", f"a link carries a wiring of up to {MAX_WIRED_CELLS} cells")
    if not isinstance(rules.shape, str) and reach(rules.shape) > MAX_REACH:
        raise Unshareable("large", f"a link carries a press that reaches up to {MAX_REACH} cells")
    if system(rules).quiet_count > (most := MAX_QUIET_PLANS if rules.lit_only else MAX_SOLUTIONS):
        raise Unshareable("loose", f"the game plays boards with up to {most:,} solutions")


def _check_size(across: float) -> None:
    if across > MAX_SIDE:
        raise Unshareable("large", f"the game plays boards up to {MAX_SIDE}×{MAX_SIDE}")
