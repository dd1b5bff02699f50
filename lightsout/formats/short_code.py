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
from typing import TypeVar
from unicodedata import normalize
from urllib.parse import parse_qsl

from lightsout.board import Board
from lightsout.formats.board_link import Unshareable, board_link, read_board_link, shared_par
from lightsout.formats.bundle_file import BUNDLE_TIERS, BundleTier
from lightsout.formats.rules_schema import StoredRules, rules_from, stored_rules
from lightsout.layout import grid
from lightsout.notation import ANY_STATE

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
_KINDS, _BOARD, _RACE = 4, 1, 2  # the kind is also the version; 3 is for later ones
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
        found = _read_board(digits) if kind == _BOARD else _read_race(digits)
        if digits.rest or kind not in (_BOARD, _RACE):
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
    yield from ((_BOARD, _KINDS), (stored.width - 1, _SIDES), (stored.height - 1, _SIDES))
    yield states - 2, _STATES
    yield _SHAPES.index(shape if isinstance(shape, str) else "drawn"), len(_SHAPES)
    if not isinstance(shape, str):
        yield from _chosen(_OFFSETS, shape)
    yield stored.wrap, 2
    for marked in (stored.holes, stored.locked):
        yield bool(marked), 2
        yield from _chosen(places if marked else (), marked)
    yield bool(stored.goal), 2
    for wanted in stored.goal.replace("/", ""):
        yield _goal_symbols(states).index(wanted), states + 1
    yield bool(stored.wiring), 2
    for wires in stored.wiring or ():
        yield from _chosen(range(len(places)), wires)
    yield from ((state, states) for state in board.cells)


def _read_board(digits: _Digits) -> Board:
    width, height = digits.take(_SIDES) + 1, digits.take(_SIDES) + 1
    states, layout = digits.take(_STATES) + 2, grid(width, height)
    cells, symbols = range(layout.cell_count), _goal_symbols(states)
    name = _SHAPES[digits.take(len(_SHAPES))]
    shape = digits.chosen(_OFFSETS) if name == "drawn" else name
    wrap = bool(digits.take(2))
    holes, locked = (digits.chosen(layout.places if digits.take(2) else ()) for _ in range(2))
    goal = layout.text(symbols[digits.take(states + 1)] for _ in cells) if digits.take(2) else ""
    wiring = tuple(digits.chosen(cells) for _ in cells) if digits.take(2) else None
    stored = StoredRules(width, height, states, shape, wrap, locked, wiring, holes, goal)
    return Board(rules_from(stored), tuple(digits.take(states) for _ in cells))


def _chosen(choices: Iterable[T], chosen: Container[T]) -> Iterator[tuple[int, int]]:
    return ((choice in chosen, 2) for choice in choices)


def _goal_symbols(states: int) -> str:
    return "012345678"[:states] + ANY_STATE


def _read_race(digits: _Digits) -> str:
    tier = BUNDLE_TIERS[digits.take(len(BUNDLE_TIERS))]
    return f"{tier}-{_FIRST_DAY + timedelta(digits.take(_DAYS))}"
