"""Finding boards by idea, which is a range for each of some measures."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from lightsout.board import Board
from lightsout.design.building.measures import board_of, measure_named, refresh_measures
from lightsout.design.building.scrambles import candidates, typical_par
from lightsout.design.players.weights_file import read_weights
from lightsout.design.words import counted
from lightsout.errors import InputError, check_whole
from lightsout.play.sight import Weights
from lightsout.rules import Rules

MAX_FOUND = 200
_BOARDS_TRIED = 3000
_SIMULATED_TRIED = 300  # each takes as long as dozens of the others
_MAX_BATCHES = 96


class Bounds(NamedTuple):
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


def requirements(given: Mapping[str, Any]) -> tuple[Bounds, ...]:
    """From a number, or a (low, high) pair with None for an open end, for each measure."""
    found = []
    for name, wanted in sorted(given.items()):
        match wanted if isinstance(wanted, list | tuple) else (wanted, wanted):
            case (Real() | None as low, Real() | None as high):
                ends = _end(low, -math.inf), _end(high, math.inf)
            case _:
                ends = math.nan, math.nan
        if not ends[0] <= ends[1]:
            raise InputError(f"{name} must be a number or [low, high], not {str(wanted)[:40]}")
        found.append(Bounds(name, *ends))
    return tuple(found)


def _end(given: Any, open_end: float) -> float:
    """As a number of Python's own, though it may come from a table of numpy's."""
    return open_end if given is None else np.asarray(given).item()


class Sieve:
    """Tests boards against requirements, and learns which of those is the tight one."""

    def __init__(self, wanted: tuple[Bounds, ...], weights: Weights) -> None:
        self._wanted = sorted(wanted, key=lambda each: measure_named(each.measure).is_simulated)
        self._weights = weights
        self._failures: Counter[Bounds] = Counter()
        self._near_misses: dict[Bounds, dict[Board, float]] = defaultdict(dict)
        self.simulated = 0  # how many simulated figures it has needed

    @property
    def has_refused(self) -> bool:
        return bool(self._failures)

    def passes(self, board: Board) -> bool:
        misses: dict[Bounds, float] = {}
        for each in self._wanted:
            if len(misses) > 1:
                break
            scale = measure_named(each.measure)
            self.simulated += scale.is_simulated
            if not each.low <= (figure := scale.figure(board, self._weights)) <= each.high:
                misses[each] = figure
        self._failures.update(misses.keys())
        if len(misses) == 1:
            ((each, figure),) = misses.items()
            self._near_misses[each][board] = figure
        return not misses

    def tight_one(self) -> str:
        """The requirement without which the most boards would have passed, in words."""
        if not self._near_misses:
            first, second = (each for each, _ in self._failures.most_common(2))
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


def _scrambled(rules: Rules, par: Bounds | None, seed: int) -> Iterator[Board]:
    """Boards of each par in turn, symmetric ones among them, until they run out."""
    pars = [
        each
        for each in range(1, len(rules.buttons) * (rules.states - 1) + 1)
        if not par or par.low <= each <= par.high
    ]
    usual, most = 2 * typical_par(rules), _MAX_BATCHES  # scrambling seldom gets further
    if rules.lit_only:  # each board takes a search, and a long one takes a long search
        usual, most = usual // 2, most // 8
    pars, seen = [each for each in pars if each <= usual] or pars[:1], set[int]()
    for page in range(max(1, most // (2 * len(pars) or 1))):
        known = len(seen)
        batches = [
            candidates(rules, each, seed, None, symmetric, page=page)
            for each, symmetric in product(pars, (True, False))
        ]
        for row in range(max((len(batch.keys) for batch in batches), default=0)):
            for batch in batches:
                if row < len(batch.keys) and batch.keys[row] not in seen:
                    seen.add(batch.keys[row])
                    yield board_of(rules, batch.cells[row].tolist())
        if len(seen) == known:
            return
