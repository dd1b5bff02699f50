"""A board or a day's race as a few letters, for places where a link cannot be passed on.

A code is one number in Crockford's base 32. Its last three characters bring it to 1 modulo a prime
just under 32³. A wrong character or two wrong or swapped neighbours change the number by a power
of 32 times less than 32², which that prime cannot divide, so they are always caught. Any other slip
gets past once in 32,749 times.

The rest is a list of small whole numbers, each in a base that those before it settle.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache
from unicodedata import normalize

from lightsout.board import Board
from lightsout.formats.board_link import Unshareable
from lightsout.formats.bundle_file import BUNDLE_TIERS, BundleTier
from lightsout.rules import Rules, Shape

MAX_CODE = 1000  # characters, which is more than any board that a link can carry needs

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OILU", "011V")
_PRIME, _CHECK = 32_749, 32**3
_GROUP = 4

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


class _Digits:
    def __init__(self, number: int) -> None:
        self.rest = number

    def take(self, base: int) -> int:
        self.rest, digit = divmod(self.rest, base)
        return digit

    def chosen(self, count: int) -> list[int]:
        """Which of the next `count` bits are set."""
        return [place for place in range(count) if self.take(2)]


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
    rules, numbers = board.rules, range(board.rules.cell_count)
    yield from ((_BOARD, _KINDS), (rules.width - 1, _SIDES), (rules.height - 1, _SIDES))
    yield rules.states - 2, _STATES
    yield _SHAPES.index(rules.shape if isinstance(rules.shape, str) else "drawn"), len(_SHAPES)
    if not isinstance(rules.shape, str):
        yield from ((offset in rules.shape, 2) for offset in _OFFSETS)
    yield bool(rules.wrap), 2
    for cells in (rules.holes, rules.locked):
        yield bool(cells), 2
        yield from ((divmod(number, rules.width) in cells, 2) for number in numbers if cells)
    yield bool(rules.goal), 2
    for wanted in rules.goal or ():
        yield rules.states if wanted is None else wanted, rules.states + 1
    yield bool(rules.wiring), 2
    yield from ((light in wires, 2) for wires in rules.wiring or () for light in numbers)
    yield from ((state, rules.states) for state in board.cells)


def _read_board(digits: _Digits) -> Board:
    width, height = digits.take(_SIDES) + 1, digits.take(_SIDES) + 1
    states, count = digits.take(_STATES) + 2, width * height
    shape: str | Shape = _SHAPES[digits.take(len(_SHAPES))]
    if shape == "drawn":
        shape = tuple(offset for offset in _OFFSETS if digits.take(2))
    wrap = bool(digits.take(2))
    holes, locked = (
        frozenset(divmod(number, width) for number in digits.chosen(count * digits.take(2)))
        for _ in range(2)
    )
    rules = Rules(width, height, states, shape, wrap, locked, holes=holes)
    if digits.take(2):
        goal = (digits.take(states + 1) for _ in range(count))
        rules = replace(rules, goal=tuple(None if state == states else state for state in goal))
    if digits.take(2):
        rules = replace(rules, wiring=tuple(tuple(digits.chosen(count)) for _ in range(count)))
    return Board(rules, tuple(digits.take(states) for _ in range(count)))


def _read_race(digits: _Digits) -> str:
    tier = BUNDLE_TIERS[digits.take(len(BUNDLE_TIERS))]
    return f"{tier}-{_FIRST_DAY + timedelta(digits.take(_DAYS))}"
