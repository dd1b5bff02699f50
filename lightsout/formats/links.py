"""A board, or a short pack, as the query of a link that any copy of the game opens.

A board has a parameter for each of its rules, as in `?board=010/111/010&wrap=1`.

A pack is one word, which may be typed as a code or given as `?pack=WORD`. The word is `PACK`, the
format's digit, and the pack in base 32. That is MessagePack under zlib, whose checksum catches a
word that was cut short or mistyped. Pars do not travel: the game solves each board. The pack's id
is a digest of its boards, so stars stay with those puzzles.
"""

import re
import zlib
from base64 import b32decode, b32encode
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Literal, TypeAlias
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec

from lightsout import Rules, Unsolvable, solve
from lightsout.board import ANY_STATE, Board, parse_rows
from lightsout.errors import InputError, SearchTooLarge, located
from lightsout.formats.rules_schema import (
    RULE_NAMES,
    StoredRules,
    reach,
    read_rules,
    rules_from,
    rules_texts,
    stored_rules,
)
from lightsout.linear import system
from lightsout.lit_only import MAX_QUIET_PLANS
from lightsout.packs import MAX_PACK_SIDE, Level, Pack, level_id
from lightsout.scoring import Thresholds

Fault: TypeAlias = Literal[
    "unreadable", "mistyped", "large", "loose", "deep", "unsolvable", "solved"
]

LINK_RULES = {name.replace("_", "-"): name for name in RULE_NAMES}  # by their names in a link
MAX_SIDE = MAX_PACK_SIDE
MAX_SOLUTIONS = 2**16  # play needs a par after each press
MAX_VALUE = 499  # characters; the page cuts a value off at 500
MAX_WIRED_CELLS = 44  # whose wiring just fits into that
MAX_REACH = MAX_SIDE - 1
MAX_LEVELS = 50
MAX_LENGTH = 1800  # characters, so that a link fits into one message of a chat

_PREFIX = "PACK1"
_CODE = re.compile(r"PACK\d[A-Z2-7]{30,}", re.IGNORECASE | re.ASCII)
_MAX_UNPACKED = 2**17  # bytes
_ANY = "x"  # stands for the ? of a goal, which an address would have to escape


class Unshareable(InputError):
    """A link or a code gives no board to play. The game has a sentence for each `fault`."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


def address_of(page: str, link: Mapping[str, str]) -> str:
    """The address of the game at `page`, with `link` added to its query."""
    parts = urlsplit(page)
    query = urlencode({**dict(parse_qsl(parts.query)), **link}, safe="/")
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


class _SentLevel(msgspec.Struct, array_like=True):
    rules: Annotated[int, msgspec.Meta(ge=0)]  # its place in the pack's list of them
    lights: bytes  # one number, with a digit for each cell in the base of the states
    breather: bool


class _SentPack(msgspec.Struct, array_like=True):
    title: str
    description: str
    stars: tuple[int, int]
    rules: list[StoredRules]
    levels: Annotated[list[_SentLevel], msgspec.Meta(min_length=1, max_length=MAX_LEVELS)]


@lru_cache(maxsize=8)
def pack_code(pack: Pack) -> str:
    """Raises InputError if the pack is too long for a code, or has a board that none can carry."""
    if len(pack.levels) > MAX_LEVELS:
        raise InputError(f"a link carries up to {MAX_LEVELS} levels, not {len(pack.levels):,}")
    rules, levels = list(dict.fromkeys(level.board.rules for level in pack.levels)), []
    for level in pack.levels:
        with located(f"level {level.number}"):
            shared_par(board := level.board)
        number = int("".join(map(str, board.cells)), board.rules.states)
        lights = number.to_bytes((number.bit_length() + 7) // 8)
        levels.append(_SentLevel(rules.index(board.rules), lights, level.breather))
    stars = pack.thresholds.three, pack.thresholds.two
    sent = _SentPack(pack.title, pack.description, stars, list(map(stored_rules, rules)), levels)
    packed = zlib.compress(msgspec.msgpack.encode(sent), 9)
    if len(code := _PREFIX + b32encode(packed).decode().rstrip("=")) > MAX_LENGTH:
        raise InputError(
            f"a link carries up to {MAX_LENGTH:,} characters, and this pack takes {len(code):,}"
        )
    return code


def pack_code_in(message: str) -> str | None:
    found = _CODE.search(message)
    return found[0].upper() if found else None


@lru_cache(maxsize=32)
def read_pack_code(code: str) -> Pack:
    try:
        if not code.startswith(_PREFIX) or len(code) > MAX_LENGTH:
            raise ValueError("it is of another format")
        letters, unpacker = code.removeprefix(_PREFIX), zlib.decompressobj()
        data = unpacker.decompress(b32decode(letters + "=" * (-len(letters) % 8)), _MAX_UNPACKED)
        if not unpacker.eof:
            raise ValueError("it is cut short")
        return _pack(msgspec.msgpack.decode(data, type=_SentPack))
    except (ValueError, IndexError, zlib.error, msgspec.MsgspecError):
        raise Unshareable("mistyped", "that is no pack's code of this game") from None


def _pack(sent: _SentPack) -> Pack:
    digest = zlib.crc32(msgspec.msgpack.encode([sent.rules, sent.levels]))
    pack_id, levels = f"sent-{digest:08x}", []
    for number, entry in enumerate(sent.levels, 1):
        rules, rest, cells = rules_from(sent.rules[entry.rules]), int.from_bytes(entry.lights), []
        for _ in range(rules.cell_count):
            rest, state = divmod(rest, rules.states)
            cells.append(state)
        board, own_id = Board(rules, tuple(reversed(cells))), level_id(pack_id, number)
        levels.append(
            Level(number, board, shared_par(board), own_id=own_id, breather=entry.breather)
        )
    rules, stars = levels[0].board.rules, Thresholds(*sent.stars)
    return Pack(pack_id, sent.title, rules, tuple(levels), sent.description, stars)
