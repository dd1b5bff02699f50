"""A board or a day's race as a few letters, for places where a link cannot be passed on.

A code is one number in Crockford's base 32. Its last three characters bring it to 1 modulo a prime
just under 32³. A wrong character or two wrong or swapped neighbours change the number by a power
of 32 times less than 32², which that prime cannot divide, so they are always caught. Any other slip
gets past once in 32,749 times.

The rest is a list of small whole numbers, each in a base that those before it settle.
"""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from datetime import date, timedelta
from functools import lru_cache, partial
from itertools import chain
from typing import TypeVar
from unicodedata import normalize
from urllib.parse import parse_qsl

import msgspec

from lightsout.board import ANY_STATE, Board
from lightsout.formats.bundle_file import BUNDLE_TIERS, BundleTier
from lightsout.formats.links import Unshareable, board_link, read_board_link, shared_par
from lightsout.formats.rules_schema import StoredRules, layout_fields, rules_from, stored_rules
from lightsout.layout import Graph, Layout, grid, layout_of

T = TypeVar("T")

MAX_CODE = 1000  # characters, which is more than any board that a link can carry needs

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OILU", "011V")
_PRIME, _CHECK = 32_749, 32**3
_GROUP = 4
_QUERY = re.compile(r"\?([\w%-]+=[\w%&=/+.#;?-]*)", re.ASCII)
_WORD = re.compile(r"[0-9A-Za-z]+(?:[-\u2010-\u2015][0-9A-Za-z]+)+|[0-9A-Za-z]{6,}")
_DESTINATIONS = {"level", "pack", "race"}

# These are the format: codes that people have kept must go on meaning the same.
_KINDS, _BOARD, _RACE, _LATER = 4, 1, 2, 3  # the kind is also the version
_LATER_KINDS, _ANY_LAYOUT = 8, 0  # which follow _LATER
_LAYOUTS, _LAYOUT_KINDS = ("square", "hex", "triangles", "cube", "graph"), 8
_ROWS, _NODES, _COORDINATES = 32, 256, 1000
_SIDES, _STATES = 10, 8
_SHAPES = ("plus", "diagonal", "square", "neighbours", "knight", "lines", "merlin", "drawn")
_OFFSETS = tuple((down, right) for down in range(-9, 10) for right in range(-9, 10))
_FIRST_DAY, _DAYS = date(2000, 1, 1), 2**16


@lru_cache(maxsize=16)  # a board's screen asks after every press
def board_code(board: Board) -> str:
    """Write a board of up to 10×10, with all of its rules, as a code.

    >>> board_code(Board.parse("00100/01110/00100/00000/00000"))
    '3F14-05HH-R8'
    """
    return _written(_board_digits(board))


def race_code(tier: BundleTier, day: date) -> str:
    days = (day - _FIRST_DAY).days % _DAYS
    return _written([(_RACE, _KINDS), (BUNDLE_TIERS.index(tier), len(BUNDLE_TIERS)), (days, _DAYS)])


def read_code(text: str) -> Board | str:
    """Read a code, whatever its case, spaces and dashes, as a board or as the name of a race."""
    letters = re.sub(r"[\W_]", "", normalize("NFKC", text[: 2 * MAX_CODE])).upper()
    try:
        number = 0
        for letter in letters.translate(_LOOKALIKES):
            number = 32 * number + _ALPHABET.index(letter)
        if len(letters) > MAX_CODE or number % _PRIME != 1:
            raise ValueError("the check fails")
        digits = _Digits(number // _CHECK)
        kind = digits.take(_KINDS)
        found = _read_race(digits) if kind == _RACE else _read_board(digits, kind)
        if digits.rest or not kind:
            raise ValueError("it holds something else")
    except ValueError:
        raise Unshareable("mistyped", "that is no code of this game") from None
    return found


def link_in(message: str) -> dict[str, str]:
    """The link that a friend's message holds, as an address or as a code, among other words.

    >>> link_in("try this: 3F14-05HH-R8!")
    {'board': '00100/01110/00100/00000/00000'}
    """
    message, refusals = normalize("NFKC", message[: 2 * MAX_CODE]), []
    queries = [query.replace("&amp;", "&") for query in _QUERY.findall(message)]
    for query in queries:
        if (link := dict(parse_qsl(query.rstrip(".;?")))).keys() & _DESTINATIONS:
            return link
    attempts: list[Callable[[], Board | str]] = [
        *(partial(read_board_link, link) for query in queries for link in _readings(query)),
        *(partial(read_code, text) for text in _possible_codes(message)),
    ]
    for attempt in attempts:
        try:
            found = attempt()
        except Unshareable as refusal:
            refusals.append(refusal)
            continue
        if isinstance(found, str):
            return {"race": found}
        shared_par(found)
        return board_link(found)
    raise refusals[0]


def _readings(query: str) -> list[dict[str, str]]:
    """A full stop at the end may be the sentence's, or a light that is off."""
    ends = range(len(query), len(query.rstrip(".;?")) - 1, -1)
    return [dict(parse_qsl(query[:end])) for end in ends]


def _possible_codes(message: str) -> list[str]:
    """Few and the likeliest first, since each could pass the check by chance."""
    words = sorted(_WORD.findall(message), key=lambda word: (word.isalnum(), -len(word)))
    lines = [line.rpartition(":")[2] for line in reversed(message.strip().split("\n"))]
    return list(dict.fromkeys([lines[0], *words, *lines]))


class _Digits:
    def __init__(self, number: int) -> None:
        self.rest = number

    def take(self, base: int) -> int:
        self.rest, digit = divmod(self.rest, base)
        return digit

    def chosen(self, choices: Iterable[T]) -> tuple[T, ...]:
        """A bit for each of `choices` says whether it is among them."""
        return tuple(choice for choice in choices if self.take(2))


def _written(digits: Iterable[tuple[int, int]]) -> str:
    """`digits` are pairs of a value and its base, the lowest first."""
    number = 0
    for value, base in reversed(list(digits)):
        number = number * base + value
    number *= _CHECK
    number += (1 - number) % _PRIME
    letters = "".join(_ALPHABET[number >> shift & 31] for shift in range(0, number.bit_length(), 5))
    letters = letters[::-1]
    return "-".join(letters[start : start + _GROUP] for start in range(0, len(letters), _GROUP))


def _board_digits(board: Board) -> Iterator[tuple[int, int]]:
    stored, places = stored_rules(board.rules), board.rules.layout.places
    states, shape = stored.states, stored.shape
    if stored.layout == "square" and not stored.lit_only:
        yield _BOARD, _KINDS
    else:
        yield from ((_LATER, _KINDS), (_ANY_LAYOUT, _LATER_KINDS), (stored.lit_only, 2))
        yield _LAYOUTS.index(stored.layout), _LAYOUT_KINDS
    yield from _layout_digits(stored)
    yield states - 2, _STATES
    yield _SHAPES.index(shape if isinstance(shape, str) else "drawn"), len(_SHAPES)
    if not isinstance(shape, str):
        yield from _chosen(_OFFSETS, shape)
    yield stored.wrap, 2
    for marked in (stored.holes, stored.locked):
        yield bool(marked), 2
        yield from _chosen(places if marked else (), marked)
    yield bool(stored.goal), 2
    for wanted in filter(_goal_symbols(states).__contains__, stored.goal):
        yield _goal_symbols(states).index(wanted), states + 1
    yield bool(stored.wiring), 2
    for wires in stored.wiring or ():
        yield from _chosen(range(len(places)), wires)
    yield from ((state, states) for state in board.cells)


def _layout_digits(stored: StoredRules) -> Iterator[tuple[int, int]]:
    if stored.layout == "square":
        yield from ((stored.width - 1, _SIDES), (stored.height - 1, _SIDES))
    elif stored.layout == "graph":
        count, extent = len(stored.points), max(chain(*stored.points))
        yield from ((count, _NODES), (extent, _COORDINATES), (len(stored.edges), count**2))
        yield from ((coordinate, extent + 1) for coordinate in chain(*stored.points))
        yield from ((end, count) for end in chain(*stored.edges))
    else:
        yield from ((number, _ROWS) for number in (len(stored.rows), *stored.rows))


def _read_layout(digits: _Digits, kind: str) -> Layout:
    if kind == "square":
        return grid(digits.take(_SIDES) + 1, digits.take(_SIDES) + 1)
    if kind != "graph":
        return layout_of(kind, tuple(digits.take(_ROWS) for _ in range(digits.take(_ROWS))) or (0,))
    count, base = digits.take(_NODES) or 1, digits.take(_COORDINATES) + 1
    edges = range(digits.take(count**2))
    points = tuple((digits.take(base), digits.take(base)) for _ in range(count))
    return Graph(points, tuple((digits.take(count), digits.take(count)) for _ in edges))


def _read_board(digits: _Digits, kind: int) -> Board:
    lit_only, name = False, "square"
    if kind == _LATER:
        if digits.take(_LATER_KINDS) != _ANY_LAYOUT:
            raise ValueError("it holds something else")
        lit_only, name = bool(digits.take(2)), (*_LAYOUTS, "", "", "")[digits.take(_LAYOUT_KINDS)]
    layout = _read_layout(digits, name)
    states = digits.take(_STATES) + 2
    cells, symbols = range(layout.cell_count), _goal_symbols(states)
    name = _SHAPES[digits.take(len(_SHAPES))]
    shape = digits.chosen(_OFFSETS) if name == "drawn" else name
    wrap = bool(digits.take(2))
    holes, locked = (digits.chosen(layout.places if digits.take(2) else ()) for _ in range(2))
    goal = layout.text(symbols[digits.take(states + 1)] for _ in cells) if digits.take(2) else ""
    wiring = tuple(digits.chosen(cells) for _ in cells) if digits.take(2) else None
    stored = StoredRules(0, 0, states, shape, wrap, locked, wiring, holes, goal, lit_only=lit_only)
    stored = msgspec.structs.replace(stored, **layout_fields(layout))
    return Board(rules_from(stored), tuple(digits.take(states) for _ in cells))


def _chosen(choices: Iterable[T], chosen: Container[T]) -> Iterator[tuple[int, int]]:
    return ((choice in chosen, 2) for choice in choices)


def _goal_symbols(states: int) -> str:
    return "012345678"[:states] + ANY_STATE


def _read_race(digits: _Digits) -> str:
    tier = BUNDLE_TIERS[digits.take(len(BUNDLE_TIERS))]
    return f"{tier}-{_FIRST_DAY + timedelta(digits.take(_DAYS))}"
