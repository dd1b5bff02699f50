"""Choosing a board: of those with one par, the one whose figure is nearest an aim."""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from hashlib import blake2b
from itertools import islice
from math import fsum, isnan
from typing import NamedTuple

import numpy as np

from lightsout.board import Board, symmetries
from lightsout.design.building.measures import Aim, Measure, board_of, judged, measure_named
from lightsout.design.building.scrambles import candidates, class_keys
from lightsout.design.building.search import Sieve
from lightsout.errors import InputError
from lightsout.packs import Tier
from lightsout.play.sight import Weights
from lightsout.rules import Rules
from lightsout.solver import solve

_SCREENING_RUNS = 6  # by each simulated player, of every candidate
_FINAL_RUNS = 48  # of the finalists
_FINALISTS = 4
_ROUNDS = 3  # of finalists, until one is near enough
_NEAR_ENOUGH = 1.5  # steps of its measure
_SYMMETRY_WORTH = 2  # steps of its measure by which a symmetric board may be further from the aim
_UPRIGHT_WORTH = 1  # likewise a left-right mirror, which reads best, against other symmetries


class Pick(NamedTuple):
    excess: tuple[int, ...]  # the lights, counted from the goal
    par: int
    key: int  # shared with its rotations and reflections
    pinned: bool = False

    def board(self, rules: Rules) -> Board:
        return board_of(rules, self.excess)

    def by_shape(self, rules: Rules) -> "Pick":
        """With a key that it also shares with every shift of its lights."""
        return self._replace(key=_shape_key(rules, self.excess))


@lru_cache(maxsize=16384)
def _shape_key(rules: Rules, excess: tuple[int, ...]) -> int:
    """Each lit cell is seen from one of them. On a torus, any may be that one."""
    (width, height), centres, views = rules.layout.size, rules.layout.centres, []
    for order in symmetries(rules):
        lit = [
            (*centres[cell], excess[origin]) for cell, origin in enumerate(order) if excess[origin]
        ]
        for left, top, _ in lit if rules.wrap else lit[:1]:
            seen = [(x - left, y - top, state) for x, y, state in lit]
            if rules.wrap:
                seen = [(x % width, y % height, state) for x, y, state in seen]
            views.append(sorted((round(100 * x), round(100 * y), state) for x, y, state in seen))
    return int.from_bytes(blake2b(repr(min(views)).encode(), digest_size=8).digest())


@lru_cache(maxsize=4096)
def pinned_pick(board: Board) -> Pick:
    """A designer's own board, solved. Raises InputError where it cannot be a level."""
    if board.is_solved:
        raise InputError("the board is already solved, so it cannot be a level")
    key = int(class_keys(board.rules, np.array([board.excess], np.uint8))[0])
    return Pick(board.excess, solve(board).clicks, key, pinned=True)


class BoardFinder(NamedTuple):
    """One batch of candidates. Each `page` is another batch, for packs that need many."""

    rules: Rules
    par: int
    seed: int
    weights: Weights
    share: Tier | None = None
    page: int = 0
    no_shifts: bool = False

    def best(self, aim: Aim, taken: set[int], sieve: Sieve, *, symmetric: bool) -> Pick | None:
        options = self._finalists(aim, taken, sieve, symmetric=True) if symmetric else []
        if not any(miss <= _SYMMETRY_WORTH for miss, _ in options):
            free = self._finalists(aim, taken, sieve, symmetric=False)
            options += [(miss + _SYMMETRY_WORTH, pick) for miss, pick in free]
        return min(options)[1] if options else None

    def typical(self, measure: str) -> float | None:
        """The median among the candidates, or None where scrambling finds none."""
        figures = _screened(self, measure_named(measure), False).rough
        return float(np.median(figures)) if len(figures) else None

    def _finalists(
        self, aim: Aim, taken: set[int], sieve: Sieve, *, symmetric: bool
    ) -> list[tuple[float, Pick]]:
        """The nearest boards, each with how many steps of the measure it is off."""
        scale = measure_named(aim.measure)
        batch, step = _screened(self, scale, symmetric), scale.step
        boards, rough = batch.boards, batch.rough

        @cache
        def is_usable(row: int) -> bool:
            pick = batch.pick(row)
            return (
                not isnan(rough[row])
                and pick.key not in taken
                and sieve.passes(pick.board(self.rules))
            )

        mirrored = boards.cells[:, self.rules.layout.mirror]
        askew = _UPRIGHT_WORTH * symmetric * (boards.cells != mirrored).any(axis=1)
        figures: dict[int, float] = {}  # by row
        options, bias = list[tuple[float, Pick]](), 0.0
        for _ in range(_ROUNDS):
            order = np.argsort(np.abs(rough + bias - aim.value) / step + askew, kind="stable")
            fresh = (r for r in order.tolist() if r not in figures and is_usable(r))
            for row, figure in batch.final(list(islice(fresh, _FINALISTS))).items():
                figures[row] = figure
                options.append((abs(figure - aim.value) / step + askew[row], batch.pick(row)))
            if not options or min(options)[0] <= _NEAR_ENOUGH:
                break
            # Boards that are picked by a noisy figure tend to be off it in one direction.
            bias = fsum(figure - rough[row] for row, figure in figures.items()) / len(figures)
        return options


class _Screened:
    """A batch of candidates, with a rough figure for each, and a closer one for its finalists."""

    def __init__(self, search: BoardFinder, measure: Measure, symmetric: bool) -> None:
        rules, par, seed, weights, share, page, _ = self._search = search
        self.boards = candidates(rules, par, seed, share, symmetric, page=page)
        self._judged = partial(judged, rules, par=par, measure=measure.name, weights=weights)
        self.rough = self._judged(self.boards.cells, runs=_SCREENING_RUNS)
        self._final: dict[int, float] = {}

    def pick(self, row: int) -> Pick:
        pick = Pick(tuple(self.boards.cells[row].tolist()), self._search.par, self.boards.keys[row])
        return pick.by_shape(self._search.rules) if self._search.no_shifts else pick

    def final(self, rows: Sequence[int]) -> dict[int, float]:
        if new := [row for row in rows if row not in self._final]:
            figures = self._judged(self.boards.cells[new], runs=_FINAL_RUNS)
            self._final |= zip(new, figures.tolist(), strict=True)
        return {row: self._final[row] for row in rows}


_screened = lru_cache(maxsize=2048)(_Screened)
