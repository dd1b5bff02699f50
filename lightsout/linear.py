"""Elimination modulo the number of states, n, done once for each rule set.

Presses commute, and n presses of a cell undo each other, so a plan is a vector x of press counts
and its effect is A·x modulo n. Clearing the board b means solving A·x = −b.

Where n is prime, Gaussian elimination does it all. Otherwise some equations may be left that have
no invertible entry, such as 2x = b modulo 4. Row and column operations make those diagonal. Then
d·x = b, where d divides n, can be solved just when (n/d)·b = 0, and has d solutions, n/d apart.

A vector is `bytes`. To add vectors, each is read as one Python integer with a byte for each entry,
so that the loop over the entries runs in C, and a player's Python needs no numpy.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from math import gcd, prod
from typing import TypeAlias

from lightsout.errors import SearchTooLarge
from lightsout.rules import Rules

Vector: TypeAlias = bytes

# Presses that reach far fill the matrix in, and the work then grows as the cube of the cells.
MAX_DENSE_CELLS = 2**10
_SMALL_BOARD = 2**8  # cells up to which each light's share of the answer is worth keeping
_NOT_ZERO = re.compile(rb"[^\0]")  # passes over the long gaps of a wrapped board's rows in C


@cache
def mapping(n: int, factor: int = 1, shift: int = 0) -> bytes:
    """For `bytes.translate`: takes each entry v to factor·v + shift, modulo n."""
    return bytes((factor * value + shift) % n for value in range(256))


def packed(vector: Vector) -> int:
    return int.from_bytes(vector, "little")


def _reduced(number: int, n: int, factor: int = 1) -> int:
    """A packed vector times `factor`, with each entry brought below n."""
    entries = number.to_bytes((number.bit_length() + 7) // 8, "little")
    return int.from_bytes(entries.translate(mapping(n, factor)), "little")


def _sum(numbers: list[int], n: int, factor: int = 1) -> int:
    """The sum of packed vectors, reduced often enough that no entry outgrows its byte."""
    room = 255 // (n - 1)
    while len(numbers) > room:
        numbers = [_reduced(sum(numbers[at : at + room]), n) for at in range(0, len(numbers), room)]
    return _reduced(sum(numbers), n, factor)


def _combined(terms: Iterable[tuple[int, Vector]], n: int, length: int) -> Vector:
    """The sum of each factor times its vector."""
    multiples = [packed(vector.translate(mapping(n, factor))) for factor, vector in terms if factor]
    return _sum(multiples, n).to_bytes(length, "little")


def transposed(rows: Sequence[Vector], width: int) -> list[Vector]:
    whole = b"".join(rows)
    return [whole[column::width] for column in range(width)]


class Elimination:
    """The row operations that bring packed rows to reduced echelon form, to replay on any others.

    A column with no invertible entry is passed over. Clearing below every pivot first, and above
    them afterwards from the last, keeps a press matrix banded, so each operation takes about one
    grid row of equations instead of all of them.
    """

    def __init__(self, rows: Sequence[int], n: int, columns: int) -> None:
        self.n, self.order = n, list(range(len(rows)))  # the pivots' rows come first
        self.pivots: dict[int, int] = {}  # each one's row, by its column
        # In each, a row becomes a sum of rows, among them itself, which are listed by their factor.
        self._operations: list[tuple[int, dict[int, list[int]]]] = []
        tails, pivots = self._clear_below(rows, columns), self.pivots
        for column, tail in reversed(tails.items()):
            beside = [column + found.start() for found in _NOT_ZERO.finditer(tail, 1)]
            terms = [(n - tail[at - column], pivots[at]) for at in beside if at in pivots]
            self._record(pivots[column], terms)

    def _record(self, row: int, terms: list[tuple[int, int]], scale: int = 1) -> None:
        n, sources = self.n, defaultdict(list, {scale: [row]})
        for factor, source in terms:
            sources[factor * scale % n].append(source)
        self._operations.append((row, sources))

    def _clear_below(self, rows: Sequence[int], columns: int) -> dict[int, Vector]:
        """Gives each pivot's row from its column on."""
        n, order, tails = self.n, self.order, dict[int, Vector]()
        units = {entry for entry in range(n) if gcd(entry, n) == 1}
        places = list(order)  # of each row in `order`, which would be slow to search
        added: dict[int, list[tuple[int, int]]] = defaultdict(list)  # (factor, pivot's row)
        starting: dict[int, dict[int, int]] = defaultdict(dict)
        for row, number in enumerate(rows):
            first = ((number & -number).bit_length() - 1) // 8  # −1 for a row of zeros
            starting[first][row] = number and number >> 8 * first
        # Each row that has begun, from this column on. Entries are reduced only now and then.
        begun: dict[int, int] = {}
        for column in range(columns):
            begun |= starting.pop(column, {})
            if not column % (255 // (n - 1) - 1):
                begun = {row: rest for row in begun if (rest := _reduced(begun[row], n))}
            entries = {row: entry for row in begun if (entry := (begun[row] & 255) % n)}
            if usable := [row for row in entries if entries[row] in units]:
                top, at = len(tails), min(map(places.__getitem__, usable))
                order[top], order[at] = order[at], order[top]
                places[order[at]] = at
                self.pivots[column] = pivot = order[top]
                self._record(pivot, added.pop(pivot, []), inverse := pow(entries.pop(pivot), -1, n))
                rest = _reduced(begun.pop(pivot), n, inverse)
                tails[column] = tail = rest.to_bytes((rest.bit_length() + 7) // 8, "little")
                minus = {v: packed(tail.translate(mapping(n, -v))) for v in set(entries.values())}
                for row, entry in entries.items():
                    begun[row] += minus[entry]
                    added[row].append((n - entry, pivot))
            begun = {row: rest >> 8 for row, rest in begun.items()}
        for row in order[len(tails) :]:
            self._record(row, added[row])
        return tails

    def replay(self, rows: Iterable[int], width: int, *, upward: bool = True) -> list[Vector]:
        """What the operations make of other packed rows, in `order`."""
        n, numbers = self.n, list(rows)
        # The way down has one operation for each row, and finishes those that have no pivot.
        for row, sources in self._operations if upward else self._operations[: len(numbers)]:
            parts = [_sum([numbers[r] for r in sources[f]], n, f) for f in sources]
            numbers[row] = _sum(parts, n) if len(parts) > 1 else parts[0]
        return [numbers[row].to_bytes(width, "little") for row in self.order]


def row_reduce(rows: Sequence[Vector], n: int) -> tuple[list[int], list[Vector]]:
    """The pivots' columns, and the reduced echelon form.

    >>> pivots, rows = row_reduce([bytes([0, 2, 1]), bytes([1, 1, 0])], 3)
    >>> pivots, [list(row) for row in rows]
    ([0, 1], [[1, 0, 1], [0, 1, 2]])
    """
    numbers, width = list(map(packed, rows)), len(rows[0])
    done = Elimination(numbers, n, width)
    return list(done.pivots), done.replay(numbers, width)


class System:
    """All that elimination learns about a rule set.

    Each quiet plan, which changes nothing, is a sum of multiples of `null_space` in just one way,
    and `orders` says how many different multiples each of those has.
    """

    def __init__(self, rules: Rules) -> None:
        self.states = n = rules.states
        self.cell_count = count = rules.cell_count
        self._is_asked = [state is not None for state in rules.goal or (0,) * count]
        self._elimination = Elimination(self._rows(rules.effects), n, count)
        self._mixing: list[Vector] = []  # makes the last rows of `transform` of those left over
        self.divisors: list[int] = []

        # A press of each free cell, with the presses of pivots that cancel it in their equations.
        free = [cell for cell in rules.buttons if cell not in self._elimination.pivots]
        presses = self._rows(rules.effects[cell] for cell in free)
        rows = self._solved(presses, len(free)) if free else []
        for column, cell in enumerate(free):
            rows[cell] = (1 << 8 * column).to_bytes(len(free), "little")
        plans = transposed(rows[:count], len(free))
        if any(map(any, rows[count:])):
            self.divisors, mixing = _diagonalise(rows[count:], plans, n)
            pairs = zip(mixing, self.divisors, strict=False)
            checks = [row.translate(mapping(n, n // divisor)) for row, divisor in pairs]
            self._mixing = mixing[: len(checks)] + checks + mixing[len(checks) :]
        self.divisor_plans = plans[: len(self.divisors)]
        orders = [*self.divisors, *[n] * (len(free) - len(self.divisors))]
        quiet = [(plan, order) for plan, order in zip(plans, orders, strict=True) if order > 1]
        self.null_space = [plan.translate(mapping(n, n // order)) for plan, order in quiet]
        self.orders = tuple(order for _, order in quiet)
        # How many plans change nothing, which is also how many clear each solvable board.
        self.quiet_count = prod(self.orders)

    def _rows(self, presses: Iterable[Iterable[int]]) -> list[int]:
        """An equation for each light, packed, with 1 for each of `presses` that changes it."""
        rows = [0] * self.cell_count
        for column, changed in enumerate(presses):
            for cell in changed:
                rows[cell] += self._is_asked[cell] << 8 * column
        return rows

    def _solved(self, rows: Iterable[int], width: int, *, upward: bool = True) -> list[Vector]:
        """What `transform` makes of the boards in the columns of packed `rows`."""
        n, pivots = self.states, self._elimination.pivots
        vectors = self._elimination.replay(rows, width, upward=upward)
        plans, left = [bytes(width)] * self.cell_count, vectors[len(pivots) :]
        for cell, vector in zip(pivots, vectors, strict=False):
            plans[cell] = vector.translate(mapping(n, -1))
        mixed = [_combined(zip(shares, left, strict=True), n, width) for shares in self._mixing]
        return plans + (mixed or left)

    @cached_property
    def transform(self) -> list[Vector]:
        """The matrix that takes a board to a plan, the b of each divisor d, and its checks."""
        return self._solved(self._rows([cell] for cell in range(self.cell_count)), self.cell_count)

    @cached_property
    def checks(self) -> list[Vector]:
        """A board can be solved exactly when its product with each of these is 0."""
        count = self.cell_count
        rows = self._solved(self._rows([cell] for cell in range(count)), count, upward=False)
        return list(filter(any, rows[count + len(self.divisors) :]))

    @cached_property
    def _shares(self) -> list[list[int]]:
        """Each column of `transform`, packed, times each state."""
        n, columns = self.states, transposed(self.transform, self.cell_count)
        return [[packed(column.translate(mapping(n, v))) for v in range(n)] for column in columns]

    def plan(self, board: Sequence[int]) -> Vector | None:
        """One plan that turns a board dark, though not the shortest; None if there is none."""
        n, count = self.states, self.cell_count
        if count <= _SMALL_BOARD:
            total = _sum(list(map(list.__getitem__, self._shares, board)), n)
            solved = total.to_bytes(len(self.transform), "little")
        else:
            solved = b"".join(self._solved(board, 1))
        plan, left = solved[:count], solved[count:]
        if any(left[len(self.divisors) :]):
            return None
        if not self.divisors:
            return plan
        times = (-entry % n // divisor for entry, divisor in zip(left, self.divisors, strict=False))
        return _combined([(1, plan), *zip(times, self.divisor_plans, strict=True)], n, count)


@lru_cache(maxsize=64)
def system(rules: Rules) -> System:
    goal = rules.goal or ()
    if any(goal):  # the elimination only depends on which cells the goal leaves open
        return system(replace(rules, goal=tuple(state and 0 for state in goal)))
    is_near = rules.offsets and not rules.wiring and all(abs(y) <= 2 for y, _ in rules.offsets)
    if rules.cell_count > MAX_DENSE_CELLS and not is_near:
        raise SearchTooLarge(
            f"a grid of more than {MAX_DENSE_CELLS:,} cells is solved only for a fixed shape "
            "that reaches two rows at most, so not for lines or a wiring"
        )
    return System(rules)


def _diagonalise(
    block: list[Vector], plans: list[Vector], n: int
) -> tuple[list[int], list[Vector]]:
    """Make `block` diagonal. Gives its non-zero entries, which all divide n, and the matrix of the
    row operations. Each column operation is done to `plans`, in place.

    As in Euclid's algorithm, the least entry leaves smaller remainders, until it leaves none.
    """
    height, width = len(block), len(plans)
    mixing = [(1 << 8 * row).to_bytes(height, "little") for row in range(height)]
    divisors: list[int] = []
    while entries := set(b"".join(block[(top := len(divisors)) :])) - {0}:
        entry = min(entries)
        row, column = divmod(b"".join(block).index(entry, top * width), width)
        divisor = gcd(entry, n)
        unit = next(u for u in range(1, n) if gcd(u, n) == 1 and u * entry % n == divisor)
        for rows in (block, mixing):
            rows[row], rows[top] = rows[top], rows[row].translate(mapping(n, unit))
        _cancel(block, mixing, top, column, n)
        columns = transposed(block, width)
        for rows in (columns, plans):
            rows[column], rows[top] = rows[top], rows[column]
        _cancel(columns, plans, top, top, n)
        block = transposed(columns, height)
        if not any(block[top][top + 1 :] + columns[top][top + 1 :]):
            divisors.append(divisor)
    return divisors, mixing


def _cancel(rows: list[Vector], others: list[Vector], top: int, column: int, n: int) -> None:
    """Take the row `top` from those below as often as `column` allows, and alike in `others`."""
    for row in range(top + 1, len(rows)):
        if times := rows[row][column] // rows[top][column]:
            for side in (rows, others):
                side[row] = _combined([(1, side[row]), (-times, side[top])], n, len(side[row]))
