"""Three ways to count the boards of each par exactly, and to draw boards of one par uniformly."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from math import gcd, prod
from operator import add, sub
from random import Random
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout import Rules, SearchTooLarge
from lightsout.batches import Matrix, lit_only_table, matrix_of, press_matrix, span
from lightsout.linear import row_reduce, system

Profile: TypeAlias = tuple[int, ...]  # a group's cost when moved by 0, 1, ..., such as (1, 3, 2)

_MAX_PRICES = 2**36  # sums of profiles, times the length of a profile
_MAX_SUMS = 2**29
_MAX_QUIET_PLANS = 2**12
_MAX_GROUP_STEPS = 2**17
_MAX_HALF_ENTRIES = 2**26
_MAX_RIGHT_ROWS = 2**20
_LEFT_ROWS = 2**11
_BLOCK = 2**17  # sums worked on at once, to stay in the processor's cache
_LIMB_BITS = 32  # _MAX_RIGHT_ROWS limbs add up exactly in a float
_FEW_QUIET_PLANS = 2**6  # up to here, groups of cells beat a table of boards
_MAX_TABLE_BOARDS = 2**26
_MAX_TABLE_UPDATES = 2**30

_TOO_LARGE = "an exact census of these rules is out of reach; estimate_census samples them instead"


@lru_cache(maxsize=8)
def exact_count(rules: Rules) -> "GroupCount | TableCount | LitOnlyCount":
    """Raises SearchTooLarge before any long work.

    In each, `counts[n]` boards have the par n, and `draw` gives plans in rows, whose boards are
    uniform among those of one par.
    """
    if rules.lit_only:
        return LitOnlyCount(rules)
    p, nullity = rules.states, len(system(rules).orders)
    boards = p ** (len(rules.buttons) - nullity)
    fits = boards <= _MAX_TABLE_BOARDS and boards * nullity * (p - 1) <= _MAX_TABLE_UPDATES
    if fits and p in (2, 3, 5, 7) and system(rules).quiet_count > _FEW_QUIET_PLANS:
        return TableCount(rules)
    return GroupCount(rules)


class _Group:
    """Cells that every quiet plan moves together, each at its own rate."""

    def __init__(self, column: tuple[int, ...], rates: dict[int, int], states: int) -> None:
        self.column, self.cells = column, list(rates)
        self.choices = [
            [tuple((count + rate * t) % states for t in range(states)) for count in range(states)]
            for rate in rates.values()
        ]
        self.layers = [Counter({(0,) * states: 1})]  # plans by profile, after each further cell
        for choices in self.choices:
            if sum(map(len, self.layers)) * states > _MAX_GROUP_STEPS:
                raise SearchTooLarge(_TOO_LARGE)
            layer: Counter[Profile] = Counter()
            for profile, plans in self.layers[-1].items():
                for choice in choices:
                    layer[tuple(map(add, profile, choice))] += plans
            self.layers.append(layer)
        self.weights = self.layers[-1]

    def merge_rotations(self) -> None:
        self.weights = Counter()
        for profile, plans in self.layers[-1].items():
            self.weights[min(profile[t:] + profile[:t] for t in range(len(profile)))] += plans

    def draw(self, profile: Profile, rng: Random) -> list[int]:
        """Press counts, uniform among those with this profile."""
        presses = []
        for layer, choices in zip(self.layers[-2::-1], self.choices[::-1], strict=True):
            before = [tuple(map(sub, profile, choice)) for choice in choices]
            presses.append(_draw_index((layer[earlier] for earlier in before), rng))
            profile = before[presses[-1]]
        return presses[::-1]


class _Half:
    """Every choice of one profile from each of some groups: `costs[quiet plan, choice]`."""

    def __init__(self, groups: list[_Group], quiet: Matrix, p: int, kind: type) -> None:
        self.groups = groups
        self.costs: NDArray[np.unsignedinteger] = np.zeros((len(quiet), 1), kind)
        self.weights = np.ones(1, object)
        for group in groups:
            moves = quiet @ np.array(group.column) % p
            costs: NDArray[np.unsignedinteger] = np.array(list(group.weights), kind).T[moves]
            self.costs = (self.costs[:, :, None] + costs[:, None, :]).reshape(len(quiet), -1)
            weights = np.array(list(group.weights.values()), object)
            self.weights = np.outer(self.weights, weights).ravel()

    def draw_into(self, plan: Matrix, choice: int, rng: Random) -> None:
        for group in reversed(self.groups):
            choice, index = divmod(choice, len(group.weights))
            plan[group.cells] = group.draw(list(group.weights)[index], rng)


class GroupCount:
    """A census that never visits the boards, for rules with a small null space.

    A solvable board is one plan plus every quiet plan. Its par is the least of the costs of those
    plans, so a board is described well enough by its *profile*, the list of those costs.

    Cells whose columns in the null space are invertible multiples of each other form a *group*. A
    quiet plan moves a whole group by one amount, so the group has few profiles, however many plans
    it has, and a plan's profile is the sum of its groups'. Cells with a zero column cost the same
    in every plan of a board, and are convolved in at the end. Adding a quiet plan rotates the
    profiles of independent groups at will, so those need only one profile out of each rotation.

    For 5×5 with 3 states, 3^25 plans shrink to a few million sums, each with a whole-number weight.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        p, reduced = rules.states, system(rules)
        if reduced.quiet_count > _MAX_QUIET_PLANS:
            raise SearchTooLarge(_TOO_LARGE)
        self.plain_cells, groups = _groups(rules)
        self.depth = (p - 1) * sum(len(group.cells) for group in groups) + 1
        quiet = span(np.eye(len(reduced.orders), dtype=np.uint8), p, reduced.orders)
        kind = np.uint8 if self.depth <= 2**8 else np.uint16
        self.left, self.right = (_Half(half, quiet, p, kind) for half in _halve(groups, len(quiet)))

        self.by_left = self._tally() * self.left.weights[:, None]
        self.grouped = tuple(plans // len(quiet) for plans in self.by_left.sum(axis=0))
        self.plain = plan_counts(len(self.plain_cells), p)
        counts = np.convolve(np.array(self.grouped, object), np.array(self.plain, object))
        self.counts: list[int] = np.trim_zeros(counts.tolist(), "b")

    def _optima(self, rows: slice) -> NDArray[np.unsignedinteger]:
        """The least cost of each sum, indexed [left choice, right choice]."""
        left, right = self.left.costs[:, rows, None], self.right.costs
        best = left[0] + right[0]
        cost = np.empty_like(best)
        for ours, theirs in zip(left[1:], right[1:], strict=True):
            np.minimum(best, np.add(ours, theirs, out=cost), out=best)
        return best  # type: ignore[no-any-return]

    def _tally(self) -> NDArray[np.object_]:
        """The weight of the right choices, indexed [left choice, optimum of the sum]."""
        weights, rows = self.right.weights, len(self.left.weights)
        shifts = range(0, weights.max().bit_length(), _LIMB_BITS)
        limbs = [((weights >> shift) % 2**_LIMB_BITS).astype(float) for shift in shifts]
        tally = np.empty((len(limbs), rows, self.depth), np.int64)
        step = max(1, _BLOCK // len(weights))
        for start in range(0, rows, step):
            for row, optima in enumerate(self._optima(slice(start, start + step)), start):
                tally[:, row] = [np.bincount(optima, limb, self.depth) for limb in limbs]
        parts = [part.astype(object) << shift for part, shift in zip(tally, shifts, strict=True)]
        return np.array(sum(parts), object)

    def draw(self, optimal: int, count: int, rng: Random) -> Matrix:
        plans, plain = np.zeros((count, self.rules.cell_count), np.uint8), self.plain_cells
        for plan in plans:
            clicks = _draw_split(self.grouped, self.plain, optimal, rng)
            left = _draw_index(self.by_left[:, clicks], rng)
            fitting = np.flatnonzero(self._optima(slice(left, left + 1))[0] == clicks)
            right = int(fitting[_draw_index(self.right.weights[fitting], rng)])
            self.left.draw_into(plan, left, rng)
            self.right.draw_into(plan, right, rng)
            plan[plain] = draw_plan(len(plain), self.rules.states, optimal - clicks, rng)
        return plans


def _groups(rules: Rules) -> tuple[list[int], list[_Group]]:
    """The cells that no quiet plan presses, and the groups of the others."""
    p, null_space = rules.states, system(rules).null_space
    plain: list[int] = []
    rates: dict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
    units = [unit for unit in range(1, p) if gcd(unit, p) == 1]
    for cell in rules.buttons:
        entries = [plan[cell] for plan in null_space]
        if any(entries):
            least, unit = min((tuple(entry * u % p for entry in entries), u) for u in units)
            rates[least][cell] = pow(unit, -1, p)
        else:
            plain.append(cell)
    groups: list[_Group] = []
    for column in sorted(rates, key=lambda column: -len(rates[column])):
        groups.append(_Group(column, rates[column], p))
        if prod(len(group.weights) for group in groups) > _MAX_SUMS * system(rules).quiet_count:
            raise SearchTooLarge(_TOO_LARGE)
    if groups:
        columns = list(map(bytes, zip(*(group.column for group in groups), strict=True)))
        for independent in row_reduce(columns, p)[0]:
            groups[independent].merge_rotations()
    return plain, groups


def _halve(groups: list[_Group], quiet_plans: int) -> tuple[list[_Group], list[_Group]]:
    """A short left half, because its rows are tallied one by one, and a long right half."""
    sums = prod(len(group.weights) for group in groups)
    left: list[_Group] = []
    rows = 1
    for group in sorted(groups, key=lambda group: -len(group.weights)):
        more = rows * len(group.weights)
        if more <= _LEFT_ROWS and more * more <= sums:
            left.append(group)
            rows = more
    if sums > min(_MAX_SUMS, _MAX_PRICES // quiet_plans) or sums // rows > min(
        _MAX_RIGHT_ROWS, _MAX_HALF_ENTRIES // quiet_plans
    ):
        raise SearchTooLarge(_TOO_LARGE)
    return left, [group for group in groups if group not in left]


class TableCount:
    """A census from a table of every board's par, for few boards and a prime number of states.

    The pivot cells of the elimination reach each solvable board in exactly one way, so their press
    counts number the boards, and the digit sum of that number is a first cost. Each further cell is
    worth some combination of pivots, and one pass over the table lets every board use it.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules, p = rules, rules.states
        self.pivots, rows = row_reduce(list(map(bytes, press_matrix(rules))), p)
        rank, reduced = len(self.pivots), matrix_of(rows, rules.cell_count)
        # A board's number is split into a high and a low half, to keep the index arrays small.
        cut = rank // 2
        self.digits = high, low = [span(np.eye(n, dtype=np.uint8), p) for n in (cut, rank - cut)]
        self.optima = high.sum(axis=1, dtype=np.uint8)[:, None] + low.sum(axis=1, dtype=np.uint8)
        for worth in np.delete(reduced[:rank], self.pivots, axis=1).T:
            if not worth.any():
                continue
            across, down = _moved(high, worth[:cut], p), _moved(low, worth[cut:], p)
            for _ in range(p - 1):
                pressed = self.optima[across].take(down, axis=1)
                pressed += 1
                np.minimum(self.optima, pressed, out=self.optima)
        depth = int(self.optima.max()) + 1
        self.by_row = np.array([np.bincount(row, minlength=depth) for row in self.optima])
        self.counts: list[int] = self.by_row.sum(axis=0).tolist()

    def draw(self, optimal: int, count: int, rng: Random) -> Matrix:
        plans = np.zeros((count, self.rules.cell_count), np.uint8)
        high, low = self.digits
        rows = rng.choices(range(len(high)), self.by_row[:, optimal].tolist(), k=count)
        for plan, row in zip(plans, rows, strict=True):
            column = rng.choice(np.flatnonzero(self.optima[row] == optimal).tolist())
            plan[self.pivots] = np.concatenate([high[row], low[column]])
        return plans


def _moved(digits: Matrix, worth: Matrix, p: int) -> NDArray[np.int64]:
    """The number of each row of `digits`, once `worth` is taken from it."""
    return (digits + (p - worth)) % p @ p ** np.arange(len(worth))


class LitOnlyCount:
    """A census of lit-only play, from a search of every board."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.pars = rules, lit_only_table(rules)
        self.counts: list[int] = np.bincount(self.pars[self.pars >= 0]).tolist()

    def draw(self, optimal: int, count: int, rng: Random) -> Matrix:
        cells, fitting = range(self.rules.cell_count), np.flatnonzero(self.pars == optimal)
        boards = (int(fitting[rng.randrange(len(fitting))]) for _ in range(count))
        plans = (system(self.rules).plan([board >> n & 1 for n in cells]) for board in boards)
        return matrix_of([plan for plan in plans if plan], len(cells))


@lru_cache(maxsize=256)
def plan_counts(cells: int, states: int) -> tuple[int, ...]:
    """How many plans on `cells` cells have 0, 1, 2, ... clicks.

    These are the coefficients of (1 + x + ... + x^(states − 1))^cells, by Miller's recurrence.
    """
    counts = [1]
    for n in range(1, cells * (states - 1) + 1):
        terms = (((cells + 1) * k - n) * counts[n - k] for k in range(1, min(n + 1, states)))
        counts.append(sum(terms) // n)
    return tuple(counts)


def draw_plan(cells: int, states: int, clicks: int, rng: Random) -> list[int]:
    """Press counts for `cells` cells, uniform among those that add up to `clicks`."""
    if cells <= 1:
        return [clicks] * cells
    half, rest = cells // 2, cells - cells // 2
    first = _draw_split(plan_counts(half, states), plan_counts(rest, states), clicks, rng)
    return draw_plan(half, states, first, rng) + draw_plan(rest, states, clicks - first, rng)


def _draw_split(first: tuple[int, ...], second: tuple[int, ...], clicks: int, rng: Random) -> int:
    """How many of `clicks` go to the first of two parts, given each part's counts by clicks."""
    shares = range(max(0, clicks - len(second) + 1), min(clicks, len(first) - 1) + 1)
    return shares[_draw_index((first[n] * second[clicks - n] for n in shares), rng)]


def _draw_index(weights: Iterable[int], rng: Random) -> int:
    """An index in proportion to its weight. Floats would lose the tails, so none are used."""
    totals = list(accumulate(weights))
    return bisect_right(totals, rng.randrange(totals[-1]))
