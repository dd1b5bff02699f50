"""A board or a day's race as a few letters, for places where a link cannot be passed on.

A code is one number in Crockford's base 32. Its last three characters bring it to 1 modulo a prime
just under 32³. A wrong character or two wrong or swapped neighbours change the number by a power
of 32 times less than 32², which that prime cannot divide, so they are always caught. Any other slip
gets past once in 32,749 times.

The rest is a list of picks, each a digit in the base of its choices, which earlier picks settle.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache, partial
from itertools import chain
from typing import Any, TypeVar
from unicodedata import normalize
from urllib.parse import parse_qsl

from lightsout import Board, Rules
from lightsout.formats.bundle_file import BUNDLE_TIERS, BundleTier
from lightsout.formats.links import Unshareable, board_link, read_board_link, shared_par
from lightsout.layout import Graph, Layout, grid, layout_of

T = TypeVar("T")

MAX_CODE = 1000  # characters, which is more than any board that a link can carry needs

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OILU", "011V")
_PRIME, _CHECK = 32_749, 32**3
_QUERY = re.compile(r"\?([\w%-]+=[\w%&=/+.#;?-]*)", re.ASCII)
_WORD = re.compile(r"[0-9A-Za-z]+(?:[-\u2010-\u2015][0-9A-Za-z]+)+|[0-9A-Za-z]{6,}")
_DESTINATIONS = {"level", "pack", "race"}
_UNREAD = Board.dark(Rules(1, 1))  # stands in for the board that a code is about to give

# These are the format: codes that people have kept must go on meaning the same.
_KINDS = ("", "square", "race", "later")  # the kind is also the version
_LATER_KINDS = ("any layout", *[""] * 7)
_LAYOUTS = ("square", "hex", "triangles", "cube", "graph", "", "", "")
_ROWS, _NODES, _COORDINATES = range(32), range(256), range(1000)
_SIDES, _STATES = range(1, 11), range(2, 10)
_SHAPES = ("plus", "diagonal", "square", "neighbours", "knight", "lines", "merlin", "drawn")
_OFFSETS = tuple((down, right) for down in range(-9, 10) for right in range(-9, 10))
_FIRST_DAY, _DAYS = date(2000, 1, 1), range(2**16)


@lru_cache(maxsize=16)  # a board's screen asks after every press
def board_code(board: Board) -> str:
    """Write a board of up to 10×10, with all of its rules, as a code.

    >>> board_code(Board.parse("00100/01110/00100/00000/00000"))
    '3F14-05HH-R8'
    """
    is_plain = board.rules.is_grid and not board.rules.lit_only
    digits = _Digits()
    _board(digits, digits.pick(_KINDS, "square" if is_plain else "later"), board)
    return digits.code()


def race_code(tier: BundleTier, day: date) -> str:
    digits = _Digits()
    digits.pick(_KINDS, "race")
    _race(digits, tier, day)
    return digits.code()


def read_code(text: str) -> Board | str:
    """Read a code, whatever its case, spaces and dashes, as a board or as the name of a race."""
    letters = re.sub(r"[\W_]", "", normalize("NFKC", text[: 2 * MAX_CODE])).upper()
    with suppress(ValueError):
        number = 0
        for letter in letters.translate(_LOOKALIKES):
            number = 32 * number + _ALPHABET.index(letter)
        if len(letters) <= MAX_CODE and number % _PRIME == 1:
            digits = _Digits(number // _CHECK, is_read=True)
            kind = digits.pick(_KINDS, None)
            found = _race(digits) if kind == "race" else _board(digits, kind)
            if not digits.number:
                return found
    raise Unshareable("mistyped", "that is no code of this game")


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


@dataclass
class _Digits:
    """A number that is being written or read, from its lowest digit.

    Each method writes the value that it is given, or else reads one in its place, and returns
    that. So one function sets out a format for both directions.
    """

    number: int = 0
    is_read: bool = False
    _scale: int = 1

    def pick(self, choices: Sequence[T], value: object) -> T:
        if self.is_read:
            self.number, digit = divmod(self.number, len(choices))
        elif value in choices:
            digit = choices.index(value)
            self.number, self._scale = self.number + digit * self._scale, self._scale * len(choices)
        else:
            raise Unshareable("large", "this board is too large for a code")
        return choices[digit]

    def flag(self, value: object) -> bool:
        return self.pick((False, True), bool(value))

    def picks(self, choices: Sequence[T], count: int, values: Iterable[object]) -> tuple[T, ...]:
        given = iter(values)
        return tuple(self.pick(choices, next(given, None)) for _ in range(count))

    def subset(self, choices: Iterable[T], chosen: Collection[object]) -> tuple[T, ...]:
        return tuple(choice for choice in choices if self.flag(choice in chosen))

    def code(self) -> str:
        number = self.number * _CHECK
        number += (1 - number) % _PRIME
        shifts = reversed(range(0, number.bit_length(), 5))
        return "-".join(re.findall(".{1,4}", "".join(_ALPHABET[number >> n & 31] for n in shifts)))


def _race(digits: _Digits, tier: str = "", day: date = _FIRST_DAY) -> str:
    tier = digits.pick(BUNDLE_TIERS, tier)
    days = digits.pick(_DAYS, (day - _FIRST_DAY).days % len(_DAYS))
    return f"{tier}-{_FIRST_DAY + timedelta(days)}"


def _board(digits: _Digits, kind: str, board: Board = _UNREAD) -> Board:
    own, rules = board.rules, dict[str, Any]()
    if kind == "later" and digits.pick(_LATER_KINDS, "any layout"):
        rules["lit_only"], kind = digits.flag(own.lit_only), digits.pick(_LAYOUTS, own.layout.kind)
    layout = _layout(digits, kind, own.layout)
    states, count = range(digits.pick(_STATES, own.states)), layout.cell_count
    rules["shape"] = digits.pick(_SHAPES, own.shape if isinstance(own.shape, str) else "drawn")
    if rules["shape"] == "drawn":
        rules["shape"] = digits.subset(_OFFSETS, set(own.shape))
    rules["wrap"] = digits.flag(own.wrap)
    for name, places in (("holes", own.holes), ("locked", own.locked)):
        rules[name] = digits.subset(layout.places, places) if digits.flag(places) else ()
    if digits.flag(own.goal):
        rules["goal"] = digits.picks([*states, None], count, own.goal or ())
    if digits.flag(own.wiring):
        rules["wiring"] = [digits.subset(range(count), to) for to in own.wiring or [()] * count]
    return Board(Rules.on(layout, len(states), **rules), digits.picks(states, count, board.cells))


def _layout(digits: _Digits, kind: str, own: Layout) -> Layout:
    """Raises InputError for a kind that this release does not know."""
    if kind == "square":
        return grid(*digits.picks(_SIDES, 2, (own.lengths[0], len(own.lengths))))
    if kind != "graph":
        rows = digits.picks(_ROWS, digits.pick(_ROWS, len(own.lengths)), own.lengths)
        return layout_of(kind, rows or (0,))
    count = digits.pick(_NODES, len(own.points)) or 1
    extent = digits.pick(_COORDINATES, max(chain(*own.points), default=0))
    edges = digits.pick(range(count**2), len(own.lines))
    points = digits.picks(range(extent + 1), 2 * count, chain(*own.points))
    ends = digits.picks(range(count), 2 * edges, chain(*own.lines))
    return Graph(*(zip(flat[::2], flat[1::2], strict=True) for flat in (points, ends)))
