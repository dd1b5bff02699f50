"""The plans that clear one board: any one of them, plus each quiet plan, which changes nothing.

A plan's cost is a sum over cells. So what one cell costs under thousands of quiet plans is kept as
one integer, with two bytes for each, and adding a board's worth of those prices them all.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import count, islice, pairwise
from math import prod
from struct import Struct

from lightsout.errors import SearchTooLarge
from lightsout.linear import System, Vector, mapping, packed, transposed

MAX_COMBINATIONS = 2**24
_AT_ONCE = 2**12  # quiet plans


def parts(system: System, size: int) -> list[slice]:
    """The null space's rows in runs, each of which spans `size` plans at most."""
    orders, starts = system.orders, [0]
    for row in range(1, len(orders)):
        if prod(orders[starts[-1] : row + 1]) > size:
            starts.append(row)
    return [slice(*ends) for ends in pairwise([*starts, len(orders)])]


def check_searchable(system: System) -> None:
    if system.quiet_count > MAX_COMBINATIONS:
        powers = sorted(Counter(system.orders).items())
        raise SearchTooLarge(
            "these rules give a solvable board "
            f"{' × '.join(f'{order}^{times}' for order, times in powers)} solutions, and the "
            f"search for the shortest is limited to 2^{MAX_COMBINATIONS.bit_length() - 1}"
        )


class _Span:
    """The sums of some rows of the null space, numbered with the first row as the lowest digit."""

    def __init__(self, system: System, rows: slice) -> None:
        self.n, self.length = system.states, system.cell_count
        self.basis, self.orders = system.null_space[rows], system.orders[rows]
        self.count = prod(self.orders)
        self._format = Struct(f"<{self.count}H")

    @cached_property
    def _columns(self) -> list[Vector]:
        """For each cell, how often each plan presses it. Many cells are alike in this."""

        @cache
        def column(entries: Vector) -> Vector:
            presses = bytes(1)
            for entry, order in zip(entries, self.orders, strict=True):
                shifts = (mapping(self.n, 1, times * entry) for times in range(order))
                presses = b"".join(map(presses.translate, shifts))
            return presses

        return list(map(column, transposed(self.basis, self.length)))

    def _widened(self, column: Vector, table: bytes) -> int:
        wide = bytearray(2 * self.count)
        wide[::2] = column.translate(table)
        return int.from_bytes(wide, "little")

    @cached_property
    def _prices(self) -> list[list[int]]:
        """For each cell and each count of presses on it, its cost once each plan is added."""
        tables = [mapping(self.n, 1, presses) for presses in range(self.n)]
        prices = {c: [self._widened(c, table) for table in tables] for c in set(self._columns)}
        return [prices[column] for column in self._columns]

    def _narrowed(self, total: int) -> tuple[int, ...]:
        return self._format.unpack(total.to_bytes(self._format.size, "little"))

    def costs(self, plan: Vector) -> tuple[int, ...]:
        """What `plan` costs with each of these plans added."""
        return self._narrowed(sum(map(list.__getitem__, self._prices, plan)))

    def excesses(self, plan: Vector, limits: Vector) -> tuple[int, ...]:
        """With each of these plans added, how many cells are pressed more than their limit."""
        kinds = Counter(zip(self._columns, plan, limits, strict=True))
        total = 0
        for (column, presses, limit), cells in kinds.items():
            is_over = bytes((presses + more) % self.n > limit for more in range(self.n))
            total += cells * self._widened(column, is_over.ljust(256))
        return self._narrowed(total)

    def added(self, plan: Vector, number: int) -> Vector:
        total = packed(plan)
        for vector, order in zip(self.basis, self.orders, strict=True):
            number, times = divmod(number, order)
            total += packed(vector.translate(mapping(self.n, times)))
        return total.to_bytes(self.length, "little").translate(mapping(self.n))


class QuietPlans:
    """Each method takes a plan, and gives others of the same effect. Of equals, it is the first."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._parts = [_Span(system, rows) for rows in parts(system, _AT_ONCE)]
        self._inner = self._parts[0]

    def every(self, plan: Vector, first_row: int = 0) -> Iterator[Vector]:
        """The plan plus each sum of the null space's rows, and the plan itself first."""
        span = _Span(self._system, slice(first_row, None))
        return (span.added(plan, number) for number in range(span.count))

    def _starts(self, plan: Vector) -> Iterator[Vector]:
        """The plan plus each sum of the rows that the inner span leaves out."""
        yield plan
        if len(self._parts) > 1:
            check_searchable(self._system)
            yield from islice(self.every(plan, first_row=len(self._inner.basis)), 1, None)

    def shortest(self, plan: Vector) -> Vector:
        priced = ((self._inner.costs(start), start) for start in self._starts(plan))
        costs, start = min(priced, key=lambda pair: min(pair[0]))
        return self._inner.added(start, costs.index(min(costs)))

    def as_short(self, plan: Vector) -> list[Vector]:
        """All that cost the same, and the plan itself first."""
        cost, found = sum(plan), list[Vector]()
        for start in self._starts(plan):
            if cost in (costs := self._inner.costs(start)):
                found += [self._inner.added(start, n) for n, own in enumerate(costs) if own == cost]
        return found

    def short(self, plan: Vector) -> Vector:
        """A cheap one, from one part of the null space after another."""
        for part in self._parts:
            costs = part.costs(plan)
            plan = part.added(plan, costs.index(min(costs)))
        return plan

    def shortest_within(self, plan: Vector) -> Vector:
        """The cheapest that presses no cell more often than `plan` does."""
        best, inner = plan.translate(mapping(self._system.states)), self._inner
        for start in self._starts(best):
            if min(costs := inner.costs(start)) < sum(best):
                over, cost, number = min(
                    zip(inner.excesses(start, plan), costs, count(), strict=False)
                )
                if not over and cost < sum(best):
                    best = inner.added(start, number)
        return best


quiet_plans = lru_cache(maxsize=16)(QuietPlans)
