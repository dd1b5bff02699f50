"""Finding boards: press a solved one at random, solve the result, and sieve it by its measures."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import chain, product, zip_longest
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lightsout.batches import modulo, optimal_clicks, press_matrix
from lightsout.board import Board, canonical, symmetries
from lightsout.design.building.measures import measure_named, refresh_measures
from lightsout.design.players.weights_file import read_weights
from lightsout.design.random_streams import draws, mix
from lightsout.design.words import counted
from lightsout.errors import InputError, check_whole
from lightsout.linear import system
from lightsout.packs import TIERS, Tier
from lightsout.play.sight import Weights
from lightsout.rules import Rules

MAX_CANDIDATES = 48  # of each kind, free and symmetric
_BATCHES = (256, 1024, 8192)  # scrambles to try, while more candidates are wanted
_BATCH_WORK = 2**28  # cells that the solver may price for one batch
_SMALLEST_BATCH = 5  # one for each kind of symmetry
_LONGEST_ORBIT = 6
_EASY_ONLY = 2  # boards of so few clicks are too scarce to share out


def class_keys(rules: Rules, cells: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """A number for each board, which it shares with its rotations and reflections.

    It is the board read as digits where that fits 64 bits, and else a hash. Two boards that shared
    a hash would only pass for repeats, and one of them would go unused.
    """
    if rules.states**rules.cell_count <= 2**64:
        places = np.array([rules.states**n for n in range(rules.cell_count)], np.uint64)
    else:
        places = draws(rules.cell_count, "keys")
    keys: NDArray[np.uint64] = (cells @ places[symmetries(rules)].T).min(axis=1)
    return keys


@lru_cache(maxsize=1024)
def candidates(
    rules: Rules, par: int, seed: int, share: Tier | None, symmetric: bool, page: int = 0
) -> tuple[Board, ...]:
    """Boards of `par`, no two alike when turned, from one tier's share of all boards or from any.

    Every board belongs to one tier for good, by a hash of its class. Tiers that keep to their own
    shares cannot pick the same board, so none needs to know what the others picked.
    """
    states, grid = rules.states, f"{rules.width}x{rules.height}-{rules.states}"
    effects = press_matrix(rules).T.astype(np.float32)
    goal = np.array(Board.dark(rules).goal.cells, np.uint8)
    orbits = _orbits(rules) if symmetric else np.arange(rules.cell_count)[None]
    found: dict[int, NDArray[np.uint8]] = {}
    # Symmetric boards are a preference, and often scarce: they get no long search.
    for count in _BATCHES[:2] if symmetric else _BATCHES:
        name = ("scrambles", seed, grid, par, str(share), int(symmetric), count)
        lots = draws(count * rules.cell_count * (states - 1), *name, *([page] if page else []))
        presses = _scrambles(rules, orbits, par, lots.reshape(count, -1))
        if rules.lit_only and par > 2:  # where a board may need one light lit and pressed again
            shorter = _scrambles(rules, orbits, par - 2, lots.reshape(count, -1))
            presses[::2] = 0
            presses[::2][: len(shorter)] = shorter[: len(presses[::2])]
        presses = presses[: _affordable(rules)]
        excess = modulo((presses.astype(np.float32) @ effects).astype(np.uint16), states)
        excess = excess[optimal_clicks(modulo(excess + goal, states), rules=rules) == par]
        keys = class_keys(rules, excess)
        owners = mix(keys) % np.uint64(len(TIERS)) * (par > _EASY_ONLY)
        for row in np.flatnonzero(owners == TIERS.index(share)) if share else range(len(keys)):
            found.setdefault(int(keys[row]), excess[row])
        if len(found) >= MAX_CANDIDATES or (found and len(presses) == _affordable(rules)):
            break
    rows = [*found.values()][:MAX_CANDIDATES]
    return tuple(Board(rules, ((row + goal) % states).tolist()) for row in rows)


def typical_par(rules: Rules) -> int:
    """The median par of the solvable boards, from a small sample, with every press allowed."""
    count = min(_BATCHES[0], _affordable(rules))
    lots = draws(count * rules.cell_count, "typical") % np.uint64(rules.states)
    sums = lots.astype(np.int64).reshape(count, -1) @ press_matrix(rules).T
    boards = (sums + Board.dark(rules).goal.cells) % rules.states
    pars = optimal_clicks(boards, rules=replace(rules, lit_only=False))
    return int(np.sort(pars)[count // 2])


def _affordable(rules: Rules) -> int:
    """How many boards to solve at a time: few, where each has a great many solutions."""
    if rules.lit_only:  # each takes a search
        return _BATCHES[0]
    work = system(rules).quiet_count * rules.cell_count * (rules.states - 1)
    return max(_SMALLEST_BATCH, _BATCH_WORK // work)


def _orbits(rules: Rules) -> NDArray[np.int64]:
    """For each kind of symmetry, the first cell of each cell's orbit. Upright ones read best."""
    kinds = []
    for moves in rules.layout.patterns:
        first = np.arange(rules.cell_count)
        for move in moves * _LONGEST_ORBIT:
            first = np.minimum(first, first[list(move)])
        kinds.append(first)
    return np.array(kinds)


def _scrambles(
    rules: Rules, orbits: NDArray[np.int64], par: int, lots: NDArray[np.uint64]
) -> NDArray[np.uint8]:
    """Plans that clear in `par` clicks, each pressing all cells of an orbit equally often."""
    states, (count, slots), cell_count = rules.states, lots.shape, rules.cell_count
    buttons = np.tile([bool(changed) for changed in rules.effects], states - 1)
    if par > buttons.sum():
        return np.zeros((0, cell_count), np.uint8)
    kinds = np.tile(orbits[np.arange(count) % len(orbits)], states - 1)
    # Each cell offers states − 1 clicks. Those of an orbit draw one lot, and the lowest are made.
    lots = np.take_along_axis(lots, kinds + np.arange(slots) // cell_count * cell_count, axis=1)
    lots[:, ~buttons] = np.iinfo(np.uint64).max
    chosen = lots <= np.sort(lots, axis=1)[:, par - 1 : par]
    plans = chosen[chosen.sum(axis=1) == par].reshape(-1, states - 1, cell_count).sum(axis=1)
    # The scramble is the plan's opposite: with three states, two clicks are undone by one.
    return modulo(states - plans, states)


MAX_FOUND = 200
_BOARDS_TRIED = 3000
_SIMULATED_TRIED = 300  # each takes as long as dozens of the others
_MAX_BATCHES = 96


class MeasureRange(NamedTuple):
    """What is required of one measure."""

    measure: str
    low: float
    high: float

    def __str__(self) -> str:
        """Such as `decoys = 1`, or `symmetry of 2 or more`."""
        if self.low == self.high:
            return f"{self.measure} = {self.low:g}"
        if self.high == math.inf:
            return f"{self.measure} of {self.low:g} or more"
        if self.low == -math.inf:
            return f"{self.measure} of {self.high:g} or less"
        return f"{self.measure} of {self.low:g} to {self.high:g}"


def requirements(given: Mapping[str, Any]) -> tuple[MeasureRange, ...]:
    """From a number, or a (low, high) pair with None for an open end, for each measure."""
    return tuple(_required(name, given[name]) for name in sorted(given))


def _required(name: str, wanted: object) -> MeasureRange:
    match wanted if isinstance(wanted, list | tuple) else (wanted, wanted):
        case (Real() | None as low, Real() | None as high):
            ends = -math.inf if low is None else low, math.inf if high is None else high
            # As numbers of Python's own, though they may come from a table of numpy's.
            found = MeasureRange(name, *(np.asarray(end).item() for end in ends))
            if found.low <= found.high:
                return found
    raise InputError(f"{name} must be a number or [low, high], not {str(wanted)[:40]}")


class Sieve:
    """Tests boards against requirements, and learns which of those is the tight one."""

    def __init__(self, wanted: tuple[MeasureRange, ...], weights: Weights) -> None:
        self._wanted = sorted(wanted, key=lambda each: measure_named(each.measure).is_simulated)
        self._weights = weights
        self.failures: Counter[MeasureRange] = Counter()
        self._near_misses: dict[MeasureRange, dict[Board, float]] = defaultdict(dict)
        self.simulated = 0  # how many simulated figures it has needed

    def passes(self, board: Board) -> bool:
        misses: dict[MeasureRange, float] = {}
        for each in self._wanted:
            if len(misses) > 1:
                break
            scale = measure_named(each.measure)
            self.simulated += scale.is_simulated
            if not each.low <= (figure := scale.figure(board, self._weights)) <= each.high:
                misses[each] = figure
        self.failures.update(misses.keys())
        if len(misses) == 1:
            ((each, figure),) = misses.items()
            self._near_misses[each][board] = figure
        return not misses

    def tight_one(self) -> str:
        """The requirement without which the most boards would have passed, in words."""
        if not self._near_misses:
            first, second = (each for each, _ in self.failures.most_common(2))
            return f"the tightest requirements are {first} and {second}; dropping one is not enough"
        tight = max(self._near_misses, key=lambda each: len(self._near_misses[each]))
        figures = [figure for figure in self._near_misses[tight].values() if not math.isnan(figure)]
        if not figures:
            return f"the tight requirement is {tight}, which does not apply to these boards"
        nearest = min(figures, key=lambda figure: max(tight.low - figure, figure - tight.high))
        return (
            f"the tight requirement is {tight}: {counted(len(figures), 'board')} met all the "
            f"others, and the nearest has {round(nearest, 2):g}"
        )


def find_boards(
    rules: Rules, count: int = 8, *, seed: int = 1, weights: Weights | None = None, **wanted: Any
) -> list[Board]:
    """Find up to `count` boards whose measures are as `wanted`, no two alike when turned.

    Each measure is given a number, or (low, high) with None for an open end. A few thousand boards
    are tried. If none will do, the InputError says which requirement is the tight one.

    >>> from lightsout import solve
    >>> found = find_boards(Rules(5, 5), 3, par=6, symmetry=(2, None), one_chase=0, decoys=1)
    >>> [solve(board).clicks for board in found]
    [6, 6, 6]
    """
    check_whole(count, "count", 1, MAX_FOUND)
    if not isinstance(rules, Rules):
        raise InputError(f"give the rules to search under, such as Rules(5, 5), not {rules!r}")
    refresh_measures(wanted)
    asked = requirements(wanted)
    par = next((each for each in asked if each.measure == "par"), None)
    sieve = Sieve(tuple(each for each in asked if each != par), weights or read_weights())
    found, tried = list[Board](), 0
    for tried, board in enumerate(_scrambled(rules, par, seed), 1):
        if sieve.passes(board):
            found.append(board)
        if len(found) == count or tried == _BOARDS_TRIED or sieve.simulated >= _SIMULATED_TRIED:
            break
    if found:
        return found
    if not tried:
        raise InputError(f"the tight requirement is {par or 'par'}: scrambling finds no such board")
    raise InputError(f"nothing will do among {counted(tried, 'board')}; {sieve.tight_one()}")


def _scrambled(rules: Rules, par: MeasureRange | None, seed: int) -> Iterator[Board]:
    """Boards of each par in turn, symmetric ones among them, until they run out."""
    possible = range(1, len(rules.buttons) * (rules.states - 1) + 1)
    pars = [each for each in possible if not par or par.low <= each <= par.high]
    usual, most = 2 * typical_par(rules), _MAX_BATCHES  # scrambling seldom gets further
    if rules.lit_only:  # each board takes a search, and a long one takes a long search
        usual, most = usual // 2, most // 8
    pars, seen = [each for each in pars if each <= usual] or pars[:1], set[Board]()
    for page in range(max(1, most // (2 * len(pars) or 1))):
        known, kinds = len(seen), product(pars, (True, False))
        batches = (candidates(rules, n, seed, None, symmetric, page) for n, symmetric in kinds)
        for board in filter(None, chain(*zip_longest(*batches))):
            if (key := canonical(board)) not in seen:
                seen.add(key)
                yield board
        if len(seen) == known:
            return
